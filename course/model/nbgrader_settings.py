"""What `nbgrader_config.py` asks for: the settings that are honoured, and the names of the rest."""

import io
import sys
from collections.abc import Iterator
from contextlib import chdir, redirect_stdout
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from jupyter_core.paths import jupyter_config_path
from pydantic import TypeAdapter, ValidationError
from traitlets.config.loader import Config, LazyConfigValue, PyFileConfigLoader

from course.model.errors import CourseError
from course.model.limits import SECONDS_IN_A_DAY
from course.model.regions import HIDDEN_TESTS, MARK_SCHEME, SOLUTION, Delimiters, Markers

CONFIG_FILE = "nbgrader_config.py"
REGION_SETTINGS = {
    SOLUTION: ("ClearSolutions", "solution"),
    HIDDEN_TESTS: ("ClearHiddenTests", "test"),
    MARK_SCHEME: ("ClearMarkScheme", "mark_scheme"),
}
EXECUTORS = ("NotebookClient", "ExecutePreprocessor", "Execute")  # a later one overrides
FOLDERS = ("source", "release", "submitted", "autograded", "feedback")
LAYOUT = {
    "directory_structure": "{nbgrader_step}/{student_id}/{assignment_id}",
    **{f"{folder}_directory": folder for folder in FOLDERS},
}
# The parts of nbgrader whose work `course` takes over. The others read their own settings.
REPLACED = {
    *("BaseConverter", "GenerateAssignment", "Assign", "Autograde", "GenerateFeedback", "Feedback"),
    *("CourseDirectory", "NbGraderPreprocessor", "IncludeHeaderFooter", "InstantiateTests"),
    *("ClearSolutions", "ClearHiddenTests", "ClearMarkScheme", "ClearOutput", "LockCells"),
    *("CheckCellMetadata", "ComputeChecksums", "SaveCells", "DeduplicateIds", "OverwriteCells"),
    *("OverwriteKernelspec", "IgnorePattern", "ClearMetadataPreprocessor", "LimitOutput"),
    *("SaveAutoGrades", "AssignLatePenalties", "LateSubmissionPlugin", "GetGrades", *EXECUTORS),
}
# Honoured by nbgrader's own code, which `course` calls or is called by.
PASSED_ON = {
    *(f"LockCells.lock_{cells}_cells" for cells in ("solution", "grade", "readonly", "all")),
    *(f"InstantiateTests.{name}" for name in ("hashed_delimiter", "use_salt", "enforce_metadata")),
    *(f"InstantiateTests.{name}" for name in ("comment_strs", "sanitizers")),
    *(f"{name}.exporter_class" for name in ("GenerateAssignment", "Autograde", "GenerateFeedback")),
    "CourseDirectory.course_id",
}
INSTEAD = {
    "AssignLatePenalties": "[deadlines]",
    "LateSubmissionPlugin": "[deadlines]",
    "LimitOutput": "`output_characters`",
}


@dataclass(frozen=True)
class NbgraderSettings:
    """The defaults are nbgrader's. Paths are relative to the course folder."""

    markers: Markers = Markers()
    header: str = ""
    footer: str = ""
    autotest_marker: str = "AUTOTEST"
    autotest_file: str = "autotests.yml"
    seconds: float | None = None  # None leaves the limit to course.toml
    ignore: tuple[str, ...] = ()
    include: tuple[str, ...] = ("*",)
    students_edit: tuple[tuple[str, str], ...] = ()  # assignment, file
    not_honoured: tuple[str, ...] = ()  # a sentence for each such setting


@lru_cache(maxsize=8)
def run_config_files(root: Path, files: tuple[tuple[Path, bytes], ...]) -> Config:
    """Runs the files in order. Each comes with its content, so that an edit is seen."""
    config = Config()
    for path, _ in files:
        import_path = list(sys.path)
        sys.path.append(str(root))  # as under nbgrader, it may import a module of the course
        try:
            with chdir(root), redirect_stdout(io.StringIO()):
                config.merge(PyFileConfigLoader(path.name, str(path.parent)).load_config())
        except Exception as error:  # it is the instructor's own code
            raise CourseError(f"{path} cannot be read: {error!r}") from None
        finally:
            sys.path[:] = import_path
    return config


def read_config(root: Path) -> Config:
    """The course's config over Jupyter's own, as nbgrader reads them. Raises CourseError."""
    paths = [folder / CONFIG_FILE for folder in [*map(Path, jupyter_config_path()[::-1]), root]]
    return run_config_files(root, tuple((p, p.read_bytes()) for p in paths if p.is_file()))


def replaced_settings(config: Config) -> dict[str, Any]:
    """The values, by `Class.name`, that are meant for a part of nbgrader which is replaced."""

    def flat(section: str, values: Config) -> Iterator[tuple[str, Any]]:
        for name, value in values.items():
            if isinstance(value, Config):  # such as c.Autograde.Execute.timeout
                yield from flat(name, value)
            elif section in REPLACED:
                yield f"{section}.{name}", value

    return dict(flat("", config))


def moved_folders(root: Path, config: Config) -> list[str]:
    """The settings that put a folder or the gradebook elsewhere than `course` keeps it."""
    chosen = config.CourseDirectory
    places = {name: Path(str(chosen.get(name, usual))) for name, usual in LAYOUT.items()}
    moved = [name for name, usual in LAYOUT.items() if places[name] != Path(usual)]
    database = root / str(chosen.get("db_url") or "gradebook.db").removeprefix("sqlite:///")
    if database.resolve() != (root / "gradebook.db").resolve():
        moved.append("db_url")
    return [f"CourseDirectory.{name}" for name in moved]


def why_not_honoured(name: str) -> str:
    """A sentence that names a setting, given as `Class.name`, and ours that does its work."""
    instead = INSTEAD.get(name.partition(".")[0])
    advice = f" Use {instead} in course.toml." if instead else ""
    return f"nbgrader's setting {name} has no effect on releasing and grading here.{advice}"


def read_settings(root: Path) -> NbgraderSettings:
    """The settings of the course in `root`. Raises CourseError for one of the wrong type."""
    config, usual = read_config(root), NbgraderSettings()
    left = replaced_settings(config)

    def take(name: str, kind: Any, default: Any) -> Any:
        if name not in left:
            return default
        value = left.pop(name)
        if isinstance(value, LazyConfigValue):  # such as c.CourseDirectory.ignore.append(...)
            value = value.get_value(default)
        try:
            return TypeAdapter(kind).validate_python(value)
        except ValidationError as error:
            raise CourseError(f"{CONFIG_FILE}: {name}: {error.errors()[0]['msg']}") from None

    delimiters = tuple(
        Delimiters(
            kind,
            take(f"{section}.begin_{word}_delimeter", str, usual.markers.of(kind).begin),
            take(f"{section}.end_{word}_delimeter", str, usual.markers.of(kind).end),
            not take(f"{section}.enforce_metadata", bool, True),
        )
        for kind, (section, word) in REGION_SETTINGS.items()
    )
    stub = take("ClearSolutions.code_stub", str | dict[str, str], {})
    code_stub = stub if isinstance(stub, str) else stub.get("python", usual.markers.code_stub)
    text_stub = take("ClearSolutions.text_stub", str, usual.markers.text_stub)
    seconds = None
    for name in (name for section in EXECUTORS if (name := f"{section}.timeout") in left):
        timeout = take(name, float | None, None) or -1  # which is nbgrader's "no limit"
        seconds = float(timeout if 0 < timeout < SECONDS_IN_A_DAY else SECONDS_IN_A_DAY)
    edited = take("Autograde.exclude_overwriting", dict[str, list[str]], {})
    honoured = PASSED_ON | {f"CourseDirectory.{name}" for name in (*LAYOUT, "db_url")}
    honoured -= set(moved_folders(root, config))
    if (root / str(left.get("CourseDirectory.root", ""))).resolve() == root.resolve():
        honoured.add("CourseDirectory.root")
    return NbgraderSettings(
        Markers(delimiters, code_stub, text_stub),
        header=take("IncludeHeaderFooter.header", str, ""),
        footer=take("IncludeHeaderFooter.footer", str, ""),
        autotest_marker=take("InstantiateTests.autotest_delimiter", str, usual.autotest_marker),
        autotest_file=take("InstantiateTests.autotest_filename", str, usual.autotest_file),
        seconds=seconds,
        ignore=tuple(take("CourseDirectory.ignore", list[str], [])),
        include=tuple(take("CourseDirectory.include", list[str], ["*"])),
        students_edit=tuple((a, Path(f).as_posix()) for a in edited for f in edited[a]),
        not_honoured=tuple(why_not_honoured(name) for name in sorted(left.keys() - honoured)),
    )
