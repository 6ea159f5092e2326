"""Release a tiny course, and read the pages of its site."""

from bs4 import BeautifulSoup

from course.release.handout import make_handout
from course.release.output import release_files, write_release
from tests.courses import make_course, write

PUBLIC = '[site]\nassignments = ["tiny"]\n'


def released(root, cells=None):
    assignment = make_course(root, cells)
    write(root / "course.toml", PUBLIC)
    handouts = [make_handout(assignment, each) for each in assignment.notebooks]
    write_release(assignment, release_files(assignment, handouts))
    return assignment


def page(path):
    return BeautifulSoup(path.read_text("utf-8"), "html.parser")
