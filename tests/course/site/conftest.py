import pytest

from course.release.handout import make_handout
from course.release.proof import Proof, code_as_released


@pytest.fixture
def unrun(monkeypatch):
    """No kernel and no other process is started."""

    def proof_of(assignment, try_faults_again):
        code = [code_as_released(make_handout(assignment, one)) for one in assignment.notebooks]
        return Proof(confined=True, faults=[], warnings=[], code=code, exercises=[], mistakes={})

    monkeypatch.setattr("course.site.lessons.Lesson.outputs", lambda *_: {})
    monkeypatch.setattr("course.cli.site.proof_of", proof_of)
