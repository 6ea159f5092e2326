"""Put the site's files in site/ and the staff's pages in staff/, in place of an earlier build's."""

import html
import re
from collections.abc import Mapping
from pathlib import Path

from course.model.errors import CourseError
from course.model.files import write_atomically

OUR_MARK = b'<meta name="generator" content="course site">'  # in templates/layout.html
TITLE = re.compile(r"<title>(.*?)</title>")
OUR_FOLDERS = ("assets", "meetings", "notebooks")


def require_replaceable(folder: Path) -> None:
    """Raises CourseError if writing the site would replace files that it did not make."""
    index = folder / "index.html"
    is_ours = index.is_file() and OUR_MARK in index.read_bytes()
    if not is_ours and any((folder / name).exists() for name in (index.name, *OUR_FOLDERS)):
        raise CourseError(f"{folder} holds a site that `course site` did not make. Move it away.")


def remove_stale(folder: Path, place: str, files: Mapping[str, bytes]) -> None:
    """Removes whatever is in the folder at this place of the site and not among its files."""
    for path in list(folder.iterdir()):
        name = f"{place}/{path.name}"
        if path.is_dir() and not path.is_symlink():
            remove_stale(path, name, files)
            if not any(path.iterdir()):
                path.rmdir()  # its name alone would tell of an assignment that was taken off
        elif name not in files:
            path.unlink()


def write_site(folder: Path, files: Mapping[str, bytes]) -> None:
    """Replaces an earlier build. Anything else at the top, such as .git or CNAME, stays."""
    # Before writing, since some disks take a name that differs only in case for the same file.
    for name in OUR_FOLDERS:
        top = folder / name
        if top.is_dir():
            remove_stale(top, name, files)
            if not top.is_symlink() and not any(top.iterdir()):
                top.rmdir()
    for name in sorted(files, key=lambda name: name != "index.html"):  # the mark goes first
        write_atomically(folder / name, files[name])


def is_our_staff_page(path: Path) -> bool:
    """Whether a build wrote this page under this name, so that it is nobody's own copy."""
    content = path.read_bytes()
    title = TITLE.search(content.decode(errors="replace"))
    if OUR_MARK not in content or not title:
        return False
    # The page titled "Solutions: week-1" is week-1-solutions.html.
    title_words = re.findall(r"\w+", html.unescape(title[1]).lower())
    return sorted(title_words) == sorted(re.findall(r"\w+", path.stem.lower()))


def write_staff_pages(folder: Path, pages: Mapping[str, str]) -> None:
    """Replaces an earlier build's pages. Files that staff have put there stay."""
    for path in list(folder.glob("*.html")):
        if path.name not in pages and path.is_file() and is_our_staff_page(path):
            path.unlink()
    for name, page in pages.items():
        write_atomically(folder / name, page)
