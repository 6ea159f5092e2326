import pytest

from course.release.handout import make_handout
from course.release.proof import ReleasedCode, code_as_released


@pytest.fixture
def unrun(monkeypatch):
    """No kernel and no other process is started."""

    def released_code_of(assignment, cache):
        code = [code_as_released(make_handout(assignment, one)) for one in assignment.notebooks]
        return ReleasedCode(code=code, mistakes={})

    monkeypatch.setattr("course.site.lessons.Lesson.outputs", lambda *_: {})
    monkeypatch.setattr("course.cli.site.released_code_of", released_code_of)
