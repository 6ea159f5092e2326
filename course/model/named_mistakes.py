"""The names that TAs give to groups of wrong answers, and which of them holds for a student."""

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
ORDINARY_TEST = "an ordinary test has no self-check"
TOO_PERSONAL = "only one student made it, and its results hold text that may be their own"


class Likeness(StrEnum):
    """How a behaviour compares with that of a named mistake."""

    SAME = "same"
    LOOKALIKE = "lookalike"  # only the self-check's inputs give the same results
    OTHER = "other"


class NamedMistake(BaseModel):
    """A TA's words for every answer that behaves as the `example` does."""

    id: str
    key: CellKey  # of the test
    title: str
    advice: str
    share: float | None  # of the test's points; with None, the test's own score stands
    example: Behaviour
    is_shared: bool = False  # different submissions have made it
    is_withdrawn: bool = False
    members: set[str] = set()  # the digests of the submissions that were found to make it
    likeness: dict[str, Likeness] = {}  # by the id of each behaviour that it was compared with

    @property
    def words(self) -> tuple[str, str, float | None]:
        """All that a TA has entered."""
        return self.title, self.advice, self.share

    @property
    def is_of_ordinary_test(self) -> bool:
        """Whether its members are known only to fail at the same line."""
        return self.example.why_not_taught == ORDINARY_TEST

    @property
    def is_personal(self) -> bool:
        """Whether its results could hold something of one student's own, such as their name."""
        return self.example.has_text and not self.is_shared

    @property
    def why_not_taught(self) -> str:
        """Why no self-check may name it. It is empty if one may."""
        if self.share == 1:
            return "it earns full marks"
        return self.example.why_not_taught or (TOO_PERSONAL if self.is_personal else "")

    def without_students(self) -> "NamedMistake":
        """Returns what may leave the gradebook: the results, and the TA's words."""
        example = self.example.model_copy(update={"evidence": "", "every_input": []})
        if self.is_personal:
            example.hidden = ""
        if self.why_not_taught:
            example.public = ""
        return self.model_copy(update={"example": example, "members": set(), "likeness": {}})


class ReleasedMistakes(BaseModel):
    """The content of `RELEASED_FILE`."""

    format: Literal[1] = 1
    mistakes: list[NamedMistake]


def released_file(assignment: Assignment) -> Path:
    """Returns the file that has the names as they were at the last release."""
    return assignment.course.root / RELEASED_FILE.format(assignment.name)


def released_mistakes(assignment: Assignment) -> list[NamedMistake]:
    """Returns the names as they were at the last release. Raises CourseError."""
    path = released_file(assignment)
    if not path.exists():
        return []
    try:
        return ReleasedMistakes.model_validate_json(path.read_bytes()).mistakes
    except ValidationError:
        name = RELEASED_FILE.format(assignment.name)
        raise CourseError(f"{name} is damaged, or from a newer version of `course`.") from None


def released_text(mistakes: Sequence[NamedMistake]) -> str:
    """Returns the content of `RELEASED_FILE` for these names.

    A line of an ordinary test can fail for any reason, so its name holds only for one class.
    """
    public = [mistake.without_students() for mistake in mistakes if not mistake.is_of_ordinary_test]
    return ReleasedMistakes(mistakes=public).model_dump_json(indent=1) + "\n"


def record_as_released(assignment: Assignment, mistakes: Sequence[NamedMistake]) -> None:
    """Writes the file from which the next release takes the names."""
    if mistakes:
        write_atomically(released_file(assignment), released_text(mistakes))
    else:
        released_file(assignment).unlink(missing_ok=True)


class MistakeNames(NamedTuple):
    """The names that are in force for one assignment."""

    by_test: dict[CellKey, list[NamedMistake]]
    taught: frozenset[str]  # the ids of those that a released self-check may name

    @classmethod
    def of(cls, released: list[NamedMistake], stored: list[NamedMistake]) -> "MistakeNames":
        """Puts what is in the gradebook over what was released, perhaps in an earlier term."""
        latest = {mistake.id: mistake for mistake in released + stored}
        by_test: dict[CellKey, list[NamedMistake]] = {}
        for mistake in latest.values():
            if not mistake.is_withdrawn:
                by_test.setdefault(mistake.key, []).append(mistake)
        return cls(by_test, frozenset(one.id for one in released if not one.why_not_taught))

    @property
    def all(self) -> list[NamedMistake]:
        """The names of all the tests, in an order that does not change."""
        return sorted((one for own in self.by_test.values() for one in own), key=lambda m: m.id)


class Naming(NamedTuple):
    """The name that holds for one answer, or what keeps it from being known."""

    mistake: NamedMistake | None = None
    problem: str = ""
    holds_score: bool = False  # the problem may bear on the points


def naming_of(
    names: MistakeNames, key: CellKey, files: str, behaviour: str, taken_out: Collection[str]
) -> Naming:
    """Returns the name for a wrong answer, given the digest of its submission."""
    candidates = [one for one in names.by_test.get(key, ()) if one.id not in taken_out]
    for one in candidates:
        if files in one.members and one.likeness.get(behaviour) is Likeness.SAME:
            return Naming(one)
    for one in candidates:
        if behaviour not in one.likeness:
            problem = "it has not been compared with the named groups: run `course grade`"
            return Naming(problem=problem, holds_score=one.share is not None)
        if files in one.members and one.likeness[behaviour] is not Likeness.SAME:
            problem = f"since the test changed, it no longer fits the group '{one.title}'"
            return Naming(problem=problem, holds_score=one.share is not None)
    for one in candidates:
        if one.likeness[behaviour] is Likeness.SAME:
            return Naming(one)
    for one in candidates:
        if one.share and one.id in names.taught and one.likeness[behaviour] is Likeness.LOOKALIKE:
            problem = f"the self-check may have called it '{one.title}', but other inputs disagree"
            return Naming(problem=problem, holds_score=True)
    return Naming()
