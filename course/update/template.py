"""Reads the files that this package puts in a course folder, and a folder's record of them.

Those files are the *template*, and the record is the folder's `Baseline`.
"""

import bz2
from pathlib import Path
from typing import Any, Literal

import tomlkit
from pydantic import BaseModel, ValidationError

import course
from course.format_numbers import VERSION_FILE_FORMAT
from course.model.digests import digest
from course.model.errors import CourseError
from course.model.files import files_in, write_atomically
from course.model.folder import SETTINGS_FILE, VERSION_FILE

FIRST_BASELINE = Path(__file__).with_name("baseline-0.1.0.json.bz2")
GITIGNORE = ".gitignore"
# A course folder's .gitignore lets only the lesson in, so it is not the repository's own.
GITIGNORE_TEMPLATE = Path(__file__).with_name("course-folder.gitignore")
# An update merges these files and folders. release/ is not among them, as it is generated.
MERGED_PATHS = (
    "source",
    "helpers",
    "docs",
    "autograded/README.md",
    "nbgrader_config.py",
    SETTINGS_FILE,
    GITIGNORE,
)
LESSON_FOLDERS = ("source/", "helpers/")  # an empty course gets nothing from these
BYTE_ORDER_MARK = "\ufeff"
Files = dict[str, str]  # by relative path; bytes that are not UTF-8 are held as surrogates


def lesson_root() -> Path:
    """Returns the folder that holds the installed lesson."""
    package = Path(course.__file__).parent
    if (package / "lesson").is_dir():  # a wheel carries the lesson inside the package
        return package / "lesson"
    return package.parent  # the root of a checkout


def is_clone(root: Path) -> bool:
    """Returns whether the course folder is a clone of this project's repository."""
    return (root / "course/cli").is_dir()


def read_text(path: Path) -> str:
    """Reads any file, even a picture, as text that `write_text` turns into the same bytes."""
    return path.read_bytes().decode(errors="surrogateescape")


def write_text(path: Path, text: str) -> None:
    """Writes text from `read_text`, whole or not at all."""
    write_atomically(path, text.encode(errors="surrogateescape"))


def find_files(root: Path, within: tuple[str, ...] = MERGED_PATHS) -> dict[str, Path]:
    """Returns, by relative path, each file of `root` that is at or below a path in `within`."""
    paths = {start: root / start for start in within}
    for start in within:
        if (root / start).is_dir():
            for name, path in files_in(root / start).items():
                paths[f"{start}/{name}"] = path
    return {name: path for name, path in paths.items() if path.is_file()}


def read_files(root: Path, within: tuple[str, ...] = MERGED_PATHS) -> Files:
    """Returns the text of each file that `find_files` finds."""
    return {name: read_text(path) for name, path in find_files(root, within).items()}


def template_files(with_lesson: bool) -> Files:
    """Returns the files that this package gives a course folder, and later updates there."""
    files = read_files(lesson_root())
    files[GITIGNORE] = read_text(GITIGNORE_TEMPLATE)
    if with_lesson:
        return files
    files = {name: text for name, text in files.items() if not name.startswith(LESSON_FOLDERS)}
    files[SETTINGS_FILE] = with_own_site(files[SETTINGS_FILE], title="")
    return files


def with_own_site(settings: str, title: str) -> str:
    """Returns the text of course.toml for a site that has this title and nothing on it yet."""
    document = tomlkit.parse(settings)
    site: Any = document["site"]
    site["assignments"] = []
    site["title"] = title
    site["summary"] = ""
    return tomlkit.dumps(document)


def with_site_as_before(settings: str, baseline: Files) -> str:
    """Returns the text of course.toml for a folder that got `baseline`, with no new public page.

    Only the instructor decides when an assignment goes on their site.
    """
    document = tomlkit.parse(settings)
    site: Any = document["site"]
    earlier_settings = tomlkit.parse(baseline.get(SETTINGS_FILE, "")).unwrap()
    earlier_site = earlier_settings.get("site", {})
    # The first versions had no list, and showed every assignment that they had.
    known = [name for name in site["assignments"] if name in assignments_among(baseline)]
    site["assignments"] = earlier_site.get("assignments", known)
    site["summary"] = earlier_site.get("summary", site["summary"])
    return tomlkit.dumps(document)


def assignments_among(files: Files) -> set[str]:
    """Returns the names of the assignments that have a file among these."""
    assignments = set()
    for path in files:
        match path.split("/"):
            case ["source", assignment, _, *_]:
                assignments.add(assignment)
    return assignments


def comparable(text: str) -> str:
    """Returns text without what Windows editors add to it, or the digest of a binary file."""
    is_binary = "\0" in text
    if is_binary:
        return digest([text])
    return text.removeprefix(BYTE_ORDER_MARK).replace("\r\n", "\n")


class Baseline(BaseModel):
    """Holds the template as a folder got it. Whatever differs is the instructor's own edit."""

    format: Literal[1] = VERSION_FILE_FORMAT
    version: str
    files: Files  # in their `comparable` form
    has_lesson: bool = True  # False for a folder that `course init --empty` made

    @classmethod
    def of_lesson(cls, lesson: Files, has_lesson: bool = True) -> "Baseline":
        """Returns the baseline of a folder that is given these files by the installed version."""
        files = {name: comparable(text) for name, text in lesson.items()}
        return cls(version=course.__version__, files=files, has_lesson=has_lesson)

    @classmethod
    def of_folder(cls, root: Path) -> "Baseline | None":
        """Reads a folder's baseline, or returns None if the folder never held our lesson.

        Raises CourseError if the record cannot be read.
        """
        if (root / VERSION_FILE).exists():
            try:
                return cls.model_validate_json((root / VERSION_FILE).read_bytes())
            except ValidationError:
                raise CourseError(
                    f"{VERSION_FILE} is damaged, or from a newer version of `course`. "
                    "Nothing was changed."
                ) from None
        if (root / "helpers/reference.py").exists():  # the first version left no record
            return cls.model_validate_json(bz2.decompress(FIRST_BASELINE.read_bytes()))
        return None

    def as_text(self) -> str:
        """Returns the content of `VERSION_FILE`."""
        return self.model_dump_json(indent=1) + "\n"
