"""The files that this package puts in a course folder, and a folder's record of which it got."""

import bz2
from pathlib import Path
from typing import Any, Literal

import tomlkit
from pydantic import BaseModel, ValidationError

import course
from course.model.digests import digest
from course.model.errors import CourseError
from course.model.files import files_in, write_atomically
from course.model.folder import SETTINGS_FILE, VERSION_FILE

FIRST_VERSION = Path(__file__).with_name("baseline-0.1.0.json.bz2")
GITIGNORE = ".gitignore"
# A course folder's .gitignore lets only the lesson in, so it is not the repository's own.
GITIGNORE_TEMPLATE = Path(__file__).with_name("course-folder.gitignore")
# release/ is not among them, because `course release` makes it.
MERGED_PARTS = (
    *("source", "helpers", "docs", "autograded/README.md"),
    *("nbgrader_config.py", "course.toml", ".gitignore"),
)
OF_THE_LESSON = ("source/", "helpers/")
Files = dict[str, str]  # by relative path; bytes that are not UTF-8 are held as surrogates


def lesson_root() -> Path:
    """A wheel carries the lesson inside the package; in a checkout it lies around it."""
    package = Path(course.__file__).parent
    return package / "lesson" if (package / "lesson").is_dir() else package.parent


def is_clone(root: Path) -> bool:
    """Returns whether the course folder is a clone of this project's repository."""
    return (root / "course/cli").is_dir()


def read_text(path: Path) -> str:
    """Any file as text, from which `write_text` gives the same bytes back."""
    return path.read_bytes().decode(errors="surrogateescape")


def write_text(path: Path, text: str) -> None:
    """Writes text from `read_text`, whole or not at all."""
    write_atomically(path, text.encode(errors="surrogateescape"))


def find_files(root: Path, parts: tuple[str, ...] = MERGED_PARTS) -> dict[str, Path]:
    """The files of `root` that lie in these folders or have these paths, by relative path."""
    paths = {part: root / part for part in parts}
    for part in parts:
        if (root / part).is_dir():
            paths |= {f"{part}/{name}": path for name, path in files_in(root / part).items()}
    return {name: path for name, path in paths.items() if path.is_file()}


def read_files(root: Path, parts: tuple[str, ...] = MERGED_PARTS) -> Files:
    """The text of each of `find_files`."""
    return {name: read_text(path) for name, path in find_files(root, parts).items()}


def template_files(with_lesson: bool) -> Files:
    """Returns the files that this package gives a course folder, and later updates there."""
    files = read_files(lesson_root())
    files[GITIGNORE] = read_text(GITIGNORE_TEMPLATE)
    if with_lesson:
        return files
    files = {name: text for name, text in files.items() if not name.startswith(OF_THE_LESSON)}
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
    earlier = tomlkit.parse(baseline.get(SETTINGS_FILE, "")).unwrap().get("site", {})
    # The first versions had no list, and showed every assignment that they had.
    known = [name for name in site["assignments"] if name in assignments_among(baseline)]
    site["assignments"] = earlier.get("assignments", known)
    site["summary"] = earlier.get("summary", site["summary"])
    return tomlkit.dumps(document)


def assignments_among(files: Files) -> set[str]:
    """Returns the names of the assignments that have a file among these."""
    paths = [path.split("/") for path in files]
    return {parts[1] for parts in paths if parts[0] == "source" and len(parts) > 2}


def comparable(text: str) -> str:
    """Text with one kind of line ending; for a picture or other binary file, its digest."""
    return digest([text]) if "\0" in text else text.removeprefix("\ufeff").replace("\r\n", "\n")


class Baseline(BaseModel):
    """The lesson as a folder got it. Whatever differs from this is the instructor's own edit."""

    format: Literal[1] = 1
    version: str
    files: Files
    has_lesson: bool = True  # False for a folder that `course init --empty` made

    @classmethod
    def of_lesson(cls, lesson: Files, has_lesson: bool = True) -> "Baseline":
        """For the files of the lesson that came with this package."""
        files = {name: comparable(text) for name, text in lesson.items()}
        return cls(version=course.__version__, files=files, has_lesson=has_lesson)

    @classmethod
    def of_folder(cls, root: Path) -> "Baseline | None":
        """None for a folder that never held our lesson. Raises CourseError if it is unreadable."""
        if (root / VERSION_FILE).exists():
            try:
                return cls.model_validate_json((root / VERSION_FILE).read_bytes())
            except ValidationError:
                cause = "is damaged, or from a newer version of `course`"
                raise CourseError(f"{VERSION_FILE} {cause}. Nothing was changed.") from None
        if (root / "helpers/reference.py").exists():  # the first version left no record
            return cls.model_validate_json(bz2.decompress(FIRST_VERSION.read_bytes()))
        return None

    def as_text(self) -> str:
        """The content of `VERSION_FILE`."""
        return self.model_dump_json(indent=1) + "\n"
