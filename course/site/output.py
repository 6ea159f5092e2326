"""Put the site's files in site/."""

from collections.abc import Mapping
from pathlib import Path

from course.model.errors import CourseError
from course.model.files import files_in, write_atomically

OUR_MARK = b'<meta name="generator" content="course site">'  # in templates/layout.html
OUR_FOLDERS = ("assets", "meetings", "notebooks")


def require_replaceable(folder: Path) -> None:
    """Raises CourseError if writing the site would replace files that it did not make."""
    index = folder / "index.html"
    is_ours = index.is_file() and OUR_MARK in index.read_bytes()
    if not is_ours and any((folder / name).exists() for name in (index.name, *OUR_FOLDERS)):
        raise CourseError(f"{folder} holds a site that `course site` did not make. Move it away.")


def write_site(folder: Path, files: Mapping[str, bytes]) -> None:
    """Replaces an earlier build. Anything else at the top, such as .git or CNAME, stays."""
    for name in sorted(files, key=lambda name: name != "index.html"):  # the mark goes first
        write_atomically(folder / name, files[name])
    for top in (folder / name for name in OUR_FOLDERS if (folder / name).is_dir()):
        for name, path in files_in(top).items():
            if f"{top.name}/{name}" not in files:
                path.unlink()
