"""The zip that Gradescope takes: two scripts, a list of libraries, this package, one assignment."""

import io
import json
import stat
import sys
from collections.abc import Iterable, Mapping
from importlib import metadata
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from course.gradescope.options import COURSE_FOLDER, OPTIONS_FILE, Options, Visibility
from course.gradescope.proof import prove
from course.model.assignment import Assignment
from course.model.errors import CourseError
from course.model.files import files_in, write_atomically
from course.model.folder import SETTINGS_FILE
from course.model.limits import Limits
from course.model.modules import local_modules
from course.model.named_mistakes import released_file
from course.model.nbgrader_settings import CONFIG_FILE
from course.model.notebook import Role
from course.release.prose_record import RECORD, record_text
from course.run.libraries import PACKAGE_FOLDER
from course.text.syntax import imported_modules

DISTRIBUTION = "regularization-course"
SCRIPTS = ("setup.sh", "run_autograder")
GRADER_MB = 400  # of the container's memory, for the grader and the libraries that it loads


def installed_versions() -> dict[str, str]:
    """By name, less those from a folder or a URL: an index may hold another of the same name."""
    versions: dict[str, str] = {}
    for found in metadata.distributions():
        if found.name and found.name != DISTRIBUTION and not is_direct_install(found):
            versions.setdefault(found.name, found.version.partition("+")[0])
    return versions


def is_direct_install(distribution: metadata.Distribution) -> bool:
    """Whether it came from a folder or a URL, and not from an index."""
    by_conda = (distribution.read_text("INSTALLER") or "").strip() == "conda"  # it names a folder
    return bool(distribution.read_text("direct_url.json")) and not by_conda


def requirement_files(sources: Iterable[str]) -> dict[str, str]:
    """By file name: what this package and `sources` need, and the version of all that is here."""
    versions, providers = installed_versions(), metadata.packages_distributions()
    imported = {name.partition(".")[0] for source in sources for name in imported_modules(source)}
    others = {name for module in imported for name in providers.get(module, ()) if name in versions}
    ours = [line for line in metadata.requires(DISTRIBUTION) or () if "extra ==" not in line]
    pins = [f"{name}=={version}" for name, version in sorted(versions.items())]
    return {
        "requirements.txt": "\n".join([*ours, *sorted(others), ""]),
        "versions.txt": "\n".join([*pins, ""]),
    }


def tested_points(assignment: Assignment) -> float:
    """What the test cells are worth. Gradescope asks for this number."""
    return sum(cell.points for _, cell in assignment.graded_cells if cell.role is Role.TEST)


def limits_within(assignment: Assignment, container_mb: int, confine: bool) -> Limits:
    """The course's limits, with no more memory than a container of this size has to spare."""
    limits = assignment.course.grading
    memory_mb = min(limits.memory_mb, container_mb - GRADER_MB)
    return limits.model_copy(update={"memory_mb": memory_mb, "confine": confine})


def python_texts(files: Mapping[str, bytes]) -> list[str]:
    """The text of each module among the files."""
    return [text.decode(errors="replace") for name, text in files.items() if name.endswith(".py")]


def code_cells(assignment: Assignment) -> list[str]:
    """The source of every code cell, solutions and hidden tests included."""
    return [cell.source for nb in assignment.notebooks for cell in nb.cells if cell.is_code]


def folder_files(assignment: Assignment, limits: Limits) -> dict[str, bytes]:
    """A course folder with this assignment alone, and nothing about any student, by path."""
    root, source = assignment.course.root, assignment.course.source(assignment.name)
    paths = [root / CONFIG_FILE, *assignment.course_files]
    paths += [notebook.path for notebook in assignment.notebooks]
    paths += [source / name for name in assignment.side_files]
    if released_file(assignment).exists():  # or the self-check would promise other points
        paths.append(released_file(assignment))
    if outside := [path for path in paths if not path.is_relative_to(root) or ".." in path.parts]:
        raise CourseError(f"{outside[0]} has to go into the zip. Move it into the course folder.")
    files = {path.relative_to(root).as_posix(): path.read_bytes() for path in paths}
    modules = local_modules(root, [*code_cells(assignment), *python_texts(files)])
    # A package goes in whole, since its modules may read data that lies beside them.
    for top in {module.path.relative_to(root).parts[0] for module in modules} - {"course"}:
        if (root / top).is_dir():
            for name, path in files_in(root / top, follow_links=True).items():
                files[f"{top}/{name}"] = path.read_bytes()
        else:
            files[top] = (root / top).read_bytes()
    files[RECORD.format(assignment.name)] = record_text(assignment).encode()
    settings = [f"{name} = {json.dumps(value)}" for name, value in limits.model_dump().items()]
    return files | {SETTINGS_FILE: "\n".join(["[grading]", *settings, ""]).encode()}


def zipped(files: Mapping[str, bytes]) -> bytes:
    """A zip of `files`, by path, in which the two scripts are executable."""
    archive = io.BytesIO()
    with ZipFile(archive, "w") as entries:
        for name in sorted(files):
            entry = ZipInfo(name)
            entry.create_system = 3  # Unix, or the modes would be ignored
            entry.external_attr = (stat.S_IFREG | (0o755 if name in SCRIPTS else 0o644)) << 16
            entries.writestr(entry, files[name], ZIP_DEFLATED)
    return archive.getvalue()


def build_autograder(
    assignment: Assignment, target: Path, limits: Limits, visibility: Visibility
) -> None:
    """Writes the zip to `target`. Raises CourseError, and writes nothing, if it could not grade."""
    if target.suffix.lower() != ".zip" or target.is_dir():
        raise CourseError(f"Gradescope takes a zip file, and {target} is not the name of one.")
    assignment.course.check_private(target, "the answers")
    if not tested_points(assignment):
        raise CourseError(f"'{assignment.name}' has no test cell with points, so nothing to grade.")
    folder = folder_files(assignment, limits)
    with TemporaryDirectory() as trial:
        for name, content in folder.items():
            write_atomically(Path(trial, name), content)
        prove(Path(trial))
    options = Options(assignment=assignment.name, visibility=visibility)
    texts = requirement_files([*code_cells(assignment), *python_texts(folder)])
    texts[".python-version"] = f"{sys.version_info.major}.{sys.version_info.minor}\n"
    texts[OPTIONS_FILE] = options.model_dump_json()
    for name in SCRIPTS:
        texts[name] = (Path(__file__).parent / "templates" / name).read_text("utf-8")
    files = {name: text.encode() for name, text in texts.items()}
    files |= {f"{COURSE_FOLDER}/{name}": content for name, content in folder.items()}
    for name, path in files_in(PACKAGE_FOLDER).items():
        if not name.startswith("lesson/"):  # what `course init` copies
            files[f"package/course/{name}"] = path.read_bytes()
    write_atomically(target, zipped(files))
