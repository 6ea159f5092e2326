"""Describes the mistakes that teaching assistants (TAs) have named, and finds an answer's one.

A *behaviour* is what a wrong answer did in a test. In `course review`, a TA gives a group of
answers that behave alike a title, advice and perhaps a share of the points. `marks.py` applies
those. `course release` copies them to `source/`, and *teaches* them to the *self-check*, which
students run in their notebooks on public inputs.
"""

from collections.abc import Collection, Sequence
from enum import StrEnum
from pathlib import Path
from typing import Literal, NamedTuple

from pydantic import BaseModel, ValidationError

from course.model.assignment import Assignment
from course.model.errors import CourseError
from course.model.files import write_atomically
from course.model.notebook import CellKey
from course.records import Behaviour

RELEASED_FILE = "source/.{}.mistakes.json"
# These are two of the reasons why a self-check may not name a mistake.
ORDINARY_TEST = "an ordinary test has no self-check"
TOO_PERSONAL = "only one student made it, and its results hold text that may be their own"


class Likeness(StrEnum):
    """Says how a behaviour compares with that of a named mistake."""

    SAME = "same"
    LOOKALIKE = "lookalike"  # only the self-check's inputs give the same results
    OTHER = "other"


class NamedMistake(BaseModel):
    """Holds a TA's words for every answer that behaves as the `example` does."""

    id: str
    key: CellKey  # of the test
    title: str
    advice: str
    share: float | None  # of the test's points; with None, the test's own score stands
    example: Behaviour
    is_shared: bool = False  # different students have made it, with different files
    is_withdrawn: bool = False
    members: set[str] = set()  # the digests of the submissions that were found to make it
    likeness: dict[str, Likeness] = {}  # by the id of each behaviour that it was compared with

    @property
    def entered_by_ta(self) -> tuple[str, str, float | None]:
        """Returns all that a TA has entered, as a plain tuple of which callers take a digest."""
        return self.title, self.advice, self.share

    @property
    def is_of_ordinary_test(self) -> bool:
        """Says whether its answers are known only to fail at one line of an ordinary test."""
        return self.example.why_not_taught == ORDINARY_TEST

    @property
    def is_personal(self) -> bool:
        """Says whether its results could hold something of one student's own, such as a name."""
        return self.example.has_text and not self.is_shared

    @property
    def why_not_taught(self) -> str:
        """Returns why no self-check may name it, or "" if one may."""
        if self.share == 1:
            return "it earns full marks"
        if self.example.why_not_taught:
            return self.example.why_not_taught
        if self.is_personal:
            return TOO_PERSONAL
        return ""

    def without_students(self) -> "NamedMistake":
        """Returns a copy that may leave the gradebook, as it holds nothing of any student."""
        for_staff = {"evidence": "", "every_input": [], "secret_inputs": []}
        example = self.example.model_copy(update=for_staff)
        if self.is_personal:
            example.hidden = ""
        if self.why_not_taught:
            example.public = ""
        return self.model_copy(update={"example": example, "members": set(), "likeness": {}})


class ReleasedMistakes(BaseModel):
    """Holds the content of `RELEASED_FILE`."""

    format: Literal[1] = 1
    mistakes: list[NamedMistake]


def released_file(assignment: Assignment) -> Path:
    """Returns the file that has the named mistakes as they were at the last release."""
    return assignment.course.root / RELEASED_FILE.format(assignment.name)


def released_mistakes(assignment: Assignment) -> list[NamedMistake]:
    """Returns the named mistakes of the last release. Raises CourseError for a damaged file."""
    path = released_file(assignment)
    if not path.exists():
        return []
    try:
        return ReleasedMistakes.model_validate_json(path.read_bytes()).mistakes
    except ValidationError:
        name = RELEASED_FILE.format(assignment.name)
        raise CourseError(f"{name} is damaged, or from a newer version of `course`.") from None


def released_text(mistakes: Sequence[NamedMistake]) -> str:
    """Returns the content of `RELEASED_FILE` for these named mistakes.

    A line of an ordinary test can fail for any reason, so its name holds only for one class.
    """
    public = [mistake.without_students() for mistake in mistakes if not mistake.is_of_ordinary_test]
    return ReleasedMistakes(mistakes=public).model_dump_json(indent=1) + "\n"


def record_as_released(assignment: Assignment, mistakes: Sequence[NamedMistake]) -> None:
    """Writes the file from which the next release takes the named mistakes."""
    if mistakes:
        write_atomically(released_file(assignment), released_text(mistakes))
    else:
        released_file(assignment).unlink(missing_ok=True)


class NamedMistakes(NamedTuple):
    """Holds the named mistakes that are in force for one assignment."""

    by_test: dict[CellKey, list[NamedMistake]]
    taught: frozenset[str]  # the ids of those that a released self-check may name

    @classmethod
    def of(cls, released: list[NamedMistake], stored: list[NamedMistake]) -> "NamedMistakes":
        """Combines those that were released, perhaps in an earlier term, with the gradebook's.

        Where both have the same mistake, the gradebook's is used.
        """
        latest = {mistake.id: mistake for mistake in released + stored}
        by_test: dict[CellKey, list[NamedMistake]] = {}
        for mistake in latest.values():
            if not mistake.is_withdrawn:
                by_test.setdefault(mistake.key, []).append(mistake)
        taught = frozenset(mistake.id for mistake in released if not mistake.why_not_taught)
        return cls(by_test, taught)

    @property
    def all(self) -> list[NamedMistake]:
        """Returns the named mistakes of all the tests, in an order that does not change."""
        mistakes = []
        for of_one_test in self.by_test.values():
            mistakes.extend(of_one_test)
        return sorted(mistakes, key=lambda mistake: mistake.id)


class NamedMistakeMatch(NamedTuple):
    """Holds the named mistake that an answer makes, or why that is unknown, or neither."""

    mistake: NamedMistake | None = None
    problem: str = ""
    may_change_score: bool = False  # settling the problem may change the answer's points


def find_named_mistake(
    named_mistakes: NamedMistakes,
    test: CellKey,
    submission_digest: str,
    behaviour_id: str,
    excluded_ids: Collection[str],
) -> NamedMistakeMatch:
    """Finds the named mistake that a wrong answer makes in a test.

    `excluded_ids` are the mistakes that a TA has said this student did not make.
    """
    mistakes = named_mistakes.by_test.get(test, ())
    candidates = [mistake for mistake in mistakes if mistake.id not in excluded_ids]

    # A mistake that the submission was found to make before comes first, if it still fits.
    for mistake in candidates:
        fits = mistake.likeness.get(behaviour_id) is Likeness.SAME
        if fits and submission_digest in mistake.members:
            return NamedMistakeMatch(mistake)

    # Nothing is guessed while a comparison is missing, or an earlier one no longer holds.
    for mistake in candidates:
        has_own_score = mistake.share is not None
        if behaviour_id not in mistake.likeness:
            problem = "it has not been compared with the named groups: run `course grade`"
            return NamedMistakeMatch(problem=problem, may_change_score=has_own_score)
        if submission_digest in mistake.members:
            problem = f"since the test changed, it no longer fits the group '{mistake.title}'"
            return NamedMistakeMatch(problem=problem, may_change_score=has_own_score)

    for mistake in candidates:
        if mistake.likeness[behaviour_id] is Likeness.SAME:
            return NamedMistakeMatch(mistake)

    # The student may have been told of a mistake that earns points, which they did not make.
    for mistake in candidates:
        is_lookalike = mistake.likeness[behaviour_id] is Likeness.LOOKALIKE
        if is_lookalike and mistake.share and mistake.id in named_mistakes.taught:
            title = mistake.title
            problem = f"the self-check may have called it '{title}', but other inputs disagree"
            return NamedMistakeMatch(problem=problem, may_change_score=True)
    return NamedMistakeMatch()
