"""Writes the site's files to site/ and the staff's pages to staff/, over those of an earlier build.

Files that a person has put in either folder are kept.
"""

import html
import re
from collections.abc import Mapping
from pathlib import Path

from course.model.errors import CourseError
from course.model.files import write_atomically

OUR_MARK = b'<meta name="generator" content="course site">'  # templates/layout.html has it
PAGE_TITLE = re.compile(r"<title>(.*?)</title>")
FRONT_PAGE = "index.html"
OUR_FOLDERS = ("assets", "meetings", "notebooks")


def require_replaceable(site_folder: Path) -> None:
    """Raises CourseError if writing the site would replace files that it did not make."""
    front_page = site_folder / FRONT_PAGE
    if front_page.is_file() and OUR_MARK in front_page.read_bytes():
        return
    for name in (FRONT_PAGE, *OUR_FOLDERS):
        if (site_folder / name).exists():
            raise CourseError(
                f"{site_folder} holds a site that `course site` did not make. Move it away."
            )


def _remove_stale(folder: Path, path_in_site: str, files: Mapping[str, bytes]) -> None:
    """Removes what is in this folder of the site and not among its `files`, at any depth."""
    for path in list(folder.iterdir()):
        name = f"{path_in_site}/{path.name}"
        if path.is_dir() and not path.is_symlink():
            _remove_stale(path, name, files)
        elif name not in files:
            path.unlink()
    # An empty folder's name alone would tell of an assignment that was taken off the site.
    if not folder.is_symlink() and not any(folder.iterdir()):
        folder.rmdir()


def write_site(site_folder: Path, files: Mapping[str, bytes]) -> None:
    """Replaces an earlier build. Anything else at the top, such as .git or CNAME, stays."""
    # This comes first, since some disks take a name that differs only in case for the same file.
    for name in OUR_FOLDERS:
        if (site_folder / name).is_dir():
            _remove_stale(site_folder / name, name, files)
    # The front page has our mark, so that even an interrupted build is known to be ours.
    write_atomically(site_folder / FRONT_PAGE, files[FRONT_PAGE])
    for name, content in files.items():
        if name != FRONT_PAGE:
            write_atomically(site_folder / name, content)


def _sorted_words(text: str) -> list[str]:
    """Returns the words of a text, in lower case and in alphabetical order."""
    return sorted(re.findall(r"\w+", text.lower()))


def _is_our_staff_page(path: Path) -> bool:
    """Says whether a build wrote this page under this name, so that it is nobody's own copy."""
    content = path.read_bytes()
    title = PAGE_TITLE.search(content.decode(errors="replace"))
    if OUR_MARK not in content or not title:
        return False
    # The page titled "Solutions: week-1" is week-1-solutions.html.
    return _sorted_words(html.unescape(title[1])) == _sorted_words(path.stem)


def write_staff_pages(staff_folder: Path, pages: Mapping[str, str]) -> None:
    """Replaces an earlier build's pages. Files that staff have put there stay."""
    for path in list(staff_folder.glob("*.html")):
        if path.name not in pages and path.is_file() and _is_our_staff_page(path):
            path.unlink()
    for name, page in pages.items():
        write_atomically(staff_folder / name, page)
