"""Reads `nbgrader_config.py` without importing nbgrader, which is slow to load.

`course` takes over nbgrader's releasing and grading. It honours the settings for those that are in
`NbgraderSettings`, and names each of the others, so that none is ignored in silence.
"""

import io
import sys
from contextlib import chdir, redirect_stdout
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from jupyter_core.paths import jupyter_config_path
from pydantic import TypeAdapter, ValidationError
from traitlets.config.loader import Config, LazyConfigValue, PyFileConfigLoader

from course.model.errors import CourseError
from course.model.limits import SECONDS_IN_A_DAY
from course.model.regions import HIDDEN_TESTS, MARK_SCHEME, SOLUTION, Delimiters, Markers

CONFIG_FILE = "nbgrader_config.py"
EXECUTOR_CLASSES = ("NotebookClient", "ExecutePreprocessor", "Execute")  # a later one overrides
# These settings of `CourseDirectory` must keep these values, as `course` looks nowhere else.
FIXED_LAYOUT = {
    "directory_structure": "{nbgrader_step}/{student_id}/{assignment_id}",
    "source_directory": "source",
    "release_directory": "release",
    "submitted_directory": "submitted",
    "autograded_directory": "autograded",
    "feedback_directory": "feedback",
}
# `course` takes over the work of these classes of nbgrader. The others read their own settings.
REPLACED_CLASSES = {
    *("BaseConverter", "GenerateAssignment", "Assign", "Autograde", "GenerateFeedback", "Feedback"),
    *("CourseDirectory", "NbGraderPreprocessor", "IncludeHeaderFooter", "InstantiateTests"),
    *("ClearSolutions", "ClearHiddenTests", "ClearMarkScheme", "ClearOutput", "LockCells"),
    *("CheckCellMetadata", "ComputeChecksums", "SaveCells", "DeduplicateIds", "OverwriteCells"),
    *("OverwriteKernelspec", "IgnorePattern", "ClearMetadataPreprocessor", "LimitOutput"),
    *("SaveAutoGrades", "AssignLatePenalties", "LateSubmissionPlugin", "GetGrades"),
    *EXECUTOR_CLASSES,
}
# These are honoured by nbgrader's own code, which `course` calls or is called by.
HONOURED_BY_NBGRADER = {
    "LockCells.lock_solution_cells",
    "LockCells.lock_grade_cells",
    "LockCells.lock_readonly_cells",
    "LockCells.lock_all_cells",
    "InstantiateTests.hashed_delimiter",
    "InstantiateTests.use_salt",
    "InstantiateTests.enforce_metadata",
    "InstantiateTests.comment_strs",
    "InstantiateTests.sanitizers",
    "GenerateAssignment.exporter_class",
    "Autograde.exporter_class",
    "GenerateFeedback.exporter_class",
    "CourseDirectory.course_id",
}
REPLACEMENTS_IN_COURSE_TOML = {
    "AssignLatePenalties": "[deadlines]",
    "LateSubmissionPlugin": "[deadlines]",
    "LimitOutput": "`output_characters`",
}


class EditedFile(NamedTuple):
    """Names a file that students edit, and of which their own copy is graded."""

    assignment: str
    path: str  # from the assignment's folder


@dataclass(frozen=True)
class NbgraderSettings:
    """Holds the settings of nbgrader that `course` honours. The defaults are nbgrader's."""

    markers: Markers = Markers()
    header: str = ""  # a path from the course folder, as is the footer
    footer: str = ""
    autotest_marker: str = "AUTOTEST"
    autotest_file: str = "autotests.yml"
    seconds: float | None = None  # None leaves the limit to course.toml
    ignore: tuple[str, ...] = ()
    include: tuple[str, ...] = ("*",)
    edited_files: tuple[EditedFile, ...] = ()
    not_honoured: tuple[str, ...] = ()  # a sentence for each setting that has no effect

    def files_edited_in(self, assignment: str) -> list[str]:
        """Returns the paths that `exclude_overwriting` lists for an assignment."""
        return [file.path for file in self.edited_files if file.assignment == assignment]


class _ConfigFile(NamedTuple):
    """Holds a config file's path with its content, so that a cache misses after an edit."""

    path: Path
    content: bytes


@lru_cache(maxsize=8)
def _run_config_files(root: Path, files: tuple[_ConfigFile, ...]) -> Config:
    """Runs the files in the course folder, and merges what they set. A later file overrides."""
    config = Config()
    for file in files:
        import_path = list(sys.path)
        sys.path.append(str(root))  # as under nbgrader, it may import a module of the course
        try:
            with chdir(root), redirect_stdout(io.StringIO()):
                loader = PyFileConfigLoader(file.path.name, str(file.path.parent))
                config.merge(loader.load_config())
        except Exception as error:  # it is the instructor's own code
            raise CourseError(f"{file.path} cannot be read: {error!r}") from None
        finally:
            sys.path[:] = import_path
    return config


def read_config(root: Path) -> Config:
    """Returns the course's config merged over those in Jupyter's folders, as nbgrader reads them.

    Raises CourseError if one of the files fails.
    """
    jupyter_folders = [Path(folder) for folder in reversed(jupyter_config_path())]
    files = []
    for folder in (*jupyter_folders, root):
        path = folder / CONFIG_FILE
        if path.is_file():
            files.append(_ConfigFile(path, path.read_bytes()))
    return _run_config_files(root, tuple(files))


def replaced_settings(config: Config) -> dict[str, Any]:
    """Returns the settings that are meant for one of the REPLACED_CLASSES, by `Class.name`."""
    return _replaced_settings_in(config, class_name="")


def _replaced_settings_in(section: Config, class_name: str) -> dict[str, Any]:
    """Returns the `replaced_settings` in one class's section, and in the sections inside it."""
    settings = {}
    for name, value in section.items():
        if isinstance(value, Config):  # they may be nested, as in c.Autograde.Execute.timeout
            settings.update(_replaced_settings_in(value, class_name=name))
        elif class_name in REPLACED_CLASSES:
            settings[f"{class_name}.{name}"] = value
    return settings


def moved_folders(root: Path, config: Config) -> list[str]:
    """Returns the settings that put a folder or the gradebook where `course` does not look."""
    chosen = config.CourseDirectory
    moved = []
    for name, usual in FIXED_LAYOUT.items():
        place = str(chosen.get(name, usual))
        if Path(place) != Path(usual):
            moved.append(f"CourseDirectory.{name}")
    database_url = str(chosen.get("db_url") or "gradebook.db")
    database = root / database_url.removeprefix("sqlite:///")
    if database.resolve() != (root / "gradebook.db").resolve():
        moved.append("CourseDirectory.db_url")
    return moved


def _describe_ignored_setting(name: str) -> str:
    """Returns a sentence that names a setting with no effect, and any of ours that replaces it."""
    sentence = f"nbgrader's setting {name} has no effect on releasing and grading here."
    class_name, _, _ = name.partition(".")
    if class_name in REPLACEMENTS_IN_COURSE_TOML:
        sentence += f" Use {REPLACEMENTS_IN_COURSE_TOML[class_name]} in course.toml."
    return sentence


class _SettingsReader:
    """Takes settings from a config one by one, so that the unused ones are left at the end."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.config = read_config(root)
        self.unused = replaced_settings(self.config)

    def take(self, name: str, expected_type: Any, default: Any) -> Any:
        """Returns a setting's value, or the default. Raises CourseError for one of another type."""
        if name not in self.unused:
            return default
        value = self.unused.pop(name)
        if isinstance(value, LazyConfigValue):  # such as c.CourseDirectory.ignore.append(...)
            value = value.get_value(default)
        try:
            return TypeAdapter(expected_type).validate_python(value)
        except ValidationError as error:
            first_error = error.errors()[0]
            raise CourseError(f"{CONFIG_FILE}: {name}: {first_error['msg']}") from None

    def take_delimiters(self, default: Delimiters, class_name: str, word: str) -> Delimiters:
        """Returns the delimiters of the kind of region that nbgrader's settings call `word`."""
        # The spelling of "delimeter" is nbgrader's.
        begin = self.take(f"{class_name}.begin_{word}_delimeter", str, default.begin)
        end = self.take(f"{class_name}.end_{word}_delimeter", str, default.end)
        needs_metadata = self.take(f"{class_name}.enforce_metadata", bool, True)
        return Delimiters(default.kind, begin, end, any_cell=not needs_metadata)

    def take_markers(self) -> Markers:
        """Returns how regions are marked, and what students get in place of a solution."""
        default = Markers()
        delimiters = (
            self.take_delimiters(default.of(SOLUTION), "ClearSolutions", "solution"),
            self.take_delimiters(default.of(HIDDEN_TESTS), "ClearHiddenTests", "test"),
            self.take_delimiters(default.of(MARK_SCHEME), "ClearMarkScheme", "mark_scheme"),
        )
        code_stub = self.take("ClearSolutions.code_stub", str | dict[str, str], {})
        if isinstance(code_stub, dict):  # by language
            code_stub = code_stub.get("python", default.code_stub)
        text_stub = self.take("ClearSolutions.text_stub", str, default.text_stub)
        return Markers(delimiters, code_stub, text_stub)

    def take_timeout(self) -> float | None:
        """Returns the time limit in seconds, which is at most a day, or None if none is set."""
        seconds = None
        for class_name in EXECUTOR_CLASSES:
            name = f"{class_name}.timeout"
            if name not in self.unused:
                continue
            timeout = self.take(name, float | None, None)
            if timeout is not None and 0 < timeout < SECONDS_IN_A_DAY:
                seconds = float(timeout)
            else:  # to nbgrader, None and -1 mean that there is no limit
                seconds = float(SECONDS_IN_A_DAY)
        return seconds

    def take_edited_files(self) -> tuple[EditedFile, ...]:
        """Returns the files of which the student's copy is graded."""
        by_assignment = self.take("Autograde.exclude_overwriting", dict[str, list[str]], {})
        files = []
        for assignment, paths in by_assignment.items():
            for path in paths:
                files.append(EditedFile(assignment, Path(path).as_posix()))
        return tuple(files)

    def describe_ignored(self) -> tuple[str, ...]:
        """Returns a sentence for each setting that has not been taken, and has no effect."""
        ignored = self.unused.keys() - HONOURED_BY_NBGRADER
        # A setting that only repeats where `course` keeps something needs no warning.
        moved = moved_folders(self.root, self.config)
        for name in (*FIXED_LAYOUT, "db_url"):
            if f"CourseDirectory.{name}" not in moved:
                ignored.discard(f"CourseDirectory.{name}")
        chosen_root = self.root / str(self.unused.get("CourseDirectory.root", ""))
        if chosen_root.resolve() == self.root.resolve():
            ignored.discard("CourseDirectory.root")
        return tuple(_describe_ignored_setting(name) for name in sorted(ignored))


def read_settings(root: Path) -> NbgraderSettings:
    """Returns the settings of the course in `root`. Raises CourseError for one of a wrong type."""
    reader = _SettingsReader(root)
    default = NbgraderSettings()
    return NbgraderSettings(
        markers=reader.take_markers(),
        seconds=reader.take_timeout(),
        edited_files=reader.take_edited_files(),
        header=reader.take("IncludeHeaderFooter.header", str, ""),
        footer=reader.take("IncludeHeaderFooter.footer", str, ""),
        autotest_marker=reader.take(
            "InstantiateTests.autotest_delimiter", str, default.autotest_marker
        ),
        autotest_file=reader.take("InstantiateTests.autotest_filename", str, default.autotest_file),
        ignore=tuple(reader.take("CourseDirectory.ignore", list[str], [])),
        include=tuple(reader.take("CourseDirectory.include", list[str], ["*"])),
        not_honoured=reader.describe_ignored(),  # last, once all the others have been taken
    )
