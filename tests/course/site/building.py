"""Release a tiny course, and read the pages of its site."""

from contextlib import contextmanager

import pytest
from bs4 import BeautifulSoup

from course.release.handout import make_handout
from course.release.output import release_files, write_release
from course.release.proof import ReleasedCode, code_as_released
from tests.courses import make_course, write

PUBLIC = '[site]\nassignments = ["tiny"]\n'


def released(root, cells=None):
    assignment = make_course(root, cells)
    write(root / "course.toml", PUBLIC)
    handouts = [make_handout(assignment, each) for each in assignment.notebooks]
    write_release(assignment, release_files(assignment, handouts))
    return assignment


@contextmanager
def without_processes():
    """A site that is built in the block starts no kernel and no worker, and so has no outputs."""

    def released_code_of(assignment, cache):
        code = [code_as_released(make_handout(assignment, one)) for one in assignment.notebooks]
        return ReleasedCode(code=code, mistakes={})

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("course.site.lessons.Lesson.outputs", lambda *_: {})
        patch.setattr("course.cli.site.released_code_of", released_code_of)
        yield


def page(path):
    return BeautifulSoup(path.read_text("utf-8"), "html.parser")
