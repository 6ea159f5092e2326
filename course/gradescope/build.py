"""Writes the zip that an instructor uploads to Gradescope. This is `course gradescope`.

The zip holds Gradescope's two scripts, the list of libraries to install, a copy of this package,
and a course folder that has one assignment, with its answers, and nothing about any student.
"""

import io
import json
import stat
import sys
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from course.gradescope.options import COURSE_FOLDER, OPTIONS_FILE, Options, Visibility
from course.gradescope.proof import check_folder_can_grade
from course.gradescope.requirements import requirement_files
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

SCRIPTS = ("setup.sh", "run_autograder")
GRADER_MB = 400  # of the container's memory, for the grader and the libraries that it loads
ZIP_SYSTEM_UNIX = 3


def tested_points(assignment: Assignment) -> float:
    """Returns what the test cells are worth together. Gradescope asks for this number."""
    return sum(cell.points for _, cell in assignment.graded_cells if cell.role is Role.TEST)


def limits_within(assignment: Assignment, container_mb: int, confine: bool) -> Limits:
    """Returns the course's limits, with no more memory than a container of this size can spare.

    `confine` says whether student code is to run in our sandbox there.
    """
    limits = assignment.course.grading
    memory_mb = min(limits.memory_mb, container_mb - GRADER_MB)
    return limits.model_copy(update={"memory_mb": memory_mb, "confine": confine})


def python_sources(assignment: Assignment, files: Mapping[str, bytes]) -> list[str]:
    """Returns the code of the notebooks' cells, hidden parts included, and of the .py files."""
    sources = []
    for notebook in assignment.notebooks:
        sources += [cell.source for cell in notebook.cells if cell.is_code]
    for name, content in files.items():
        if name.endswith(".py"):
            sources.append(content.decode(errors="replace"))
    return sources


def read_assignment_files(assignment: Assignment) -> dict[str, bytes]:
    """Returns the notebooks and the files that go with them, by their paths in the course folder.

    Raises CourseError if one of them is outside that folder.
    """
    root = assignment.course.root
    source_folder = assignment.course.source(assignment.name)
    # The course files are the header, the footer and the AUTOTEST templates. The side files are the
    # data and modules next to the notebooks.
    paths = [root / CONFIG_FILE, *assignment.course_files]
    paths += [notebook.path for notebook in assignment.notebooks]
    paths += [source_folder / name for name in assignment.side_files]
    # Without the mistakes that TAs have named, the self-check would promise other points.
    named_mistakes_file = released_file(assignment)
    if named_mistakes_file.exists():
        paths.append(named_mistakes_file)

    for path in paths:
        if not path.is_relative_to(root) or ".." in path.parts:
            raise CourseError(f"{path} has to go into the zip. Move it into the course folder.")
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in paths}


def read_imported_modules(root: Path, sources: list[str]) -> dict[str, bytes]:
    """Returns the files of the course folder's modules that this code imports, by their paths.

    A package is taken whole, since its modules may read data that lies next to them.
    """
    modules = local_modules(root, sources)
    top_level_names = {module.path.relative_to(root).parts[0] for module in modules}
    top_level_names.discard("course")  # this package has a place of its own in the zip
    files = {}
    for top_level_name in top_level_names:
        top_level_path = root / top_level_name
        if top_level_path.is_dir():
            for name, path in files_in(top_level_path, follow_links=True).items():
                files[f"{top_level_name}/{name}"] = path.read_bytes()
        else:
            files[top_level_name] = top_level_path.read_bytes()
    return files


def grading_settings_text(limits: Limits) -> str:
    """Returns a course.toml with these limits alone. The course's own one can name students."""
    lines = ["[grading]"]
    for name, value in limits.model_dump().items():
        lines.append(f"{name} = {json.dumps(value)}")
    return "\n".join(lines) + "\n"


def course_folder_files(assignment: Assignment, limits: Limits) -> dict[str, bytes]:
    """Returns, by path, the files of a course folder that can grade this one assignment."""
    files = read_assignment_files(assignment)
    sources = python_sources(assignment, files)
    files |= read_imported_modules(assignment.course.root, sources)
    # With this record, text from an earlier release is not taken for a student's own.
    files[RECORD.format(assignment.name)] = record_text(assignment).encode()
    files[SETTINGS_FILE] = grading_settings_text(limits).encode()
    return files


def top_level_files(sources: list[str], options: Options) -> dict[str, bytes]:
    """Returns the files at the top of the zip: the scripts, and the settings that they read."""
    texts = requirement_files(sources)
    texts[".python-version"] = f"{sys.version_info.major}.{sys.version_info.minor}\n"
    texts[OPTIONS_FILE] = options.model_dump_json()
    for name in SCRIPTS:
        script = Path(__file__).parent / "templates" / name
        texts[name] = script.read_text("utf-8")
    return {name: text.encode() for name, text in texts.items()}


def zip_with_executable_scripts(files: Mapping[str, bytes]) -> bytes:
    """Returns a zip of the files, which are given by path. Only the `SCRIPTS` are executable."""
    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name in sorted(files):
            mode = 0o755 if name in SCRIPTS else 0o644
            entry = ZipInfo(name)
            entry.create_system = ZIP_SYSTEM_UNIX  # or the mode would be ignored
            entry.external_attr = (stat.S_IFREG | mode) << 16  # a zip keeps it in the upper bits
            archive.writestr(entry, files[name], ZIP_DEFLATED)
    return buffer.getvalue()


def build_autograder(
    assignment: Assignment, target: Path, limits: Limits, visibility: Visibility
) -> None:
    """Writes the zip to `target`. Raises CourseError, and writes nothing, if it could not grade."""
    if target.suffix.lower() != ".zip" or target.is_dir():
        raise CourseError(f"Gradescope takes a zip file, and {target} is not the name of one.")
    assignment.course.check_private(target, "the answers")
    if not tested_points(assignment):
        raise CourseError(f"'{assignment.name}' has no test cell with points, so nothing to grade.")

    folder_files = course_folder_files(assignment, limits)
    with TemporaryDirectory() as scratch_folder:
        for name, content in folder_files.items():
            write_atomically(Path(scratch_folder, name), content)
        check_folder_can_grade(Path(scratch_folder))

    options = Options(assignment=assignment.name, visibility=visibility)
    files = top_level_files(python_sources(assignment, folder_files), options)
    for name, content in folder_files.items():
        files[f"{COURSE_FOLDER}/{name}"] = content
    for name, path in files_in(PACKAGE_FOLDER).items():
        if not name.startswith("lesson/"):  # only `course init` needs that
            files[f"package/course/{name}"] = path.read_bytes()
    write_atomically(target, zip_with_executable_scripts(files))
