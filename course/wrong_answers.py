"""Sorts a class's wrong answers into groups by what they do, and fits TAs' names to them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from course.model.named_mistakes import Likeness, NamedMistake
from course.model.notebook import CellKey
from course.model.runs import Run
from course.model.status import StudentStatus
from course.records import Behaviour
from course.store.decisions import named_mistake_row
from course.store.record import ClassRecord


def are_alike(one: Behaviour, other: Behaviour) -> bool:
    """Says whether two answers belong in one group."""
    if one.id == other.id or one.cause != other.cause:
        return one.id == other.id
    from course.exercises.answer_results import are_same_results  # NumPy is slow to load

    return are_same_results(one.hidden, other.hidden)


def likeness_of(behaviour: Behaviour, example: Behaviour) -> Likeness:
    """Returns how a behaviour compares with that of a named mistake."""
    from course.exercises.answer_results import are_same_results  # NumPy is slow to load

    if are_alike(behaviour, example):
        return Likeness.SAME
    is_lookalike = are_same_results(behaviour.public, example.public)
    return Likeness.LOOKALIKE if is_lookalike else Likeness.OTHER


class WrongWork(NamedTuple):
    """A submission whose answer lost points in a test."""

    status: StudentStatus
    run: Run
    behaviour_id: str

    @property
    def files(self) -> str:
        """The submission's digest."""
        return self.run.submission_digest

    def is_taken_out_of(self, named: NamedMistake) -> bool:
        """Says whether a TA has decided that this name is not for this student."""
        return named.id in self.status.facts.decisions.taken_out_of


def wrong_work_in(statuses: Iterable[StudentStatus], key: CellKey) -> list[WrongWork]:
    """Returns every attempt that is wrong in this test, as the test is now."""
    found = []
    for status in statuses:
        for version in status.versions:
            if version.run and (behaviour := version.run.behaviour_in(key)):
                found.append(WrongWork(status, version.run, behaviour))
    return found


@dataclass
class Group:
    """Wrong answers that behave alike."""

    id: str  # that of its name, or else that of its example
    example: Behaviour
    named: NamedMistake | None = None
    members: list[WrongWork] = field(default_factory=list)
    taken_out: list[WrongWork] = field(default_factory=list)
    misfits: list[WrongWork] = field(default_factory=list)  # members before the test changed

    @property
    def rank(self) -> tuple[int, str]:
        """What puts the largest first, in an order that naming a group does not change."""
        return -len(self.members), self.members[0].behaviour_id if self.members else self.id


class Sorter:
    """Puts behaviours into groups. Each is read from its run, and compared, only once."""

    def __init__(self) -> None:
        self.behaviours: dict[str, Behaviour] = {}  # by id
        self.told: dict[str, str] = {}  # what the grader called the mistake, likewise
        self.examples: dict[str, list[Behaviour]] = {}  # one for each group, by cause
        self.example_of: dict[str, Behaviour] = {}  # by the id of each behaviour

    def behaviour_of(self, work: WrongWork, key: CellKey) -> Behaviour:
        """Returns what the answer did."""
        if work.behaviour_id not in self.behaviours:
            notebook, cell = key
            result = work.status.facts.read_result(work.run).notebooks[notebook]
            mistake = result.verdicts[cell].mistake
            self.behaviours[work.behaviour_id] = result.behaviours[cell]
            self.told[work.behaviour_id] = mistake.name if mistake else ""
        return self.behaviours[work.behaviour_id]

    def name_told(self, group: Group, key: CellKey) -> str:
        """Returns what the grader itself called the mistake of one of the group's members."""
        if not group.members:
            return ""
        return self.told[self.behaviour_of(group.members[0], key).id]

    def example_for(self, behaviour: Behaviour) -> Behaviour:
        """Returns the behaviour that stands for this one's group, which may be a new one."""
        if behaviour.id not in self.example_of:
            examples = self.examples.setdefault(behaviour.cause, [])
            example = next((one for one in examples if are_alike(behaviour, one)), behaviour)
            if example is behaviour:
                examples.append(behaviour)
            self.example_of[behaviour.id] = example
        return self.example_of[behaviour.id]

    def groups(self, record: ClassRecord, key: CellKey) -> list[Group]:
        """Returns a test's groups, largest first. A named one is there even if it is empty."""
        names = record.rules.names.by_test.get(key, [])
        groups = {named.id: Group(named.id, named.example, named) for named in names}
        everyone = wrong_work_in(record.statuses.values(), key)
        counting = [work for work in everyone if work.run is work.status.run]
        for work in sorted(counting, key=lambda work: (work.behaviour_id, work.files)):
            score = work.status.sheet.scores[key]
            fitting = [one for one in names if one.likeness.get(work.behaviour_id) is Likeness.SAME]
            for named in names:
                is_former = work.files in named.members and not work.is_taken_out_of(named)
                if is_former and not score.named and score.manual is None and named not in fitting:
                    groups[named.id].misfits.append(work)
            if score.named:
                groups[score.named.id].members.append(work)
            elif fitting and work.is_taken_out_of(fitting[0]):
                groups[fitting[0].id].taken_out.append(work)
            else:
                example = self.example_for(self.behaviour_of(work, key))
                groups.setdefault(example.id, Group(example.id, example)).members.append(work)
        return sorted(groups.values(), key=lambda group: group.rank)


def compared(named: NamedMistake, everyone: Sequence[WrongWork], sorter: Sorter) -> NamedMistake:
    """Returns the name with a likeness for each behaviour in this work."""
    likeness = dict(named.likeness)
    for work in everyone:
        if work.behaviour_id not in likeness:
            behaviour = sorter.behaviour_of(work, named.key)
            likeness[work.behaviour_id] = likeness_of(behaviour, named.example)
    return named.model_copy(update={"likeness": likeness})


def followed(
    named: NamedMistake, everyone: Sequence[WrongWork], others: set[str], sorter: Sorter
) -> NamedMistake:
    """Returns the name moved to what its members do now, if a changed test has left them alike.

    That must not take in the members of another name, whose digests are `others`.
    """
    members = [work for work in everyone if work.files in named.members]
    if not members or any(named.likeness[work.behaviour_id] is Likeness.SAME for work in members):
        return named
    example = sorter.behaviour_of(members[0], named.key)
    moved = named.model_copy(update={"example": example, "likeness": {}})
    moved = compared(moved, everyone, sorter)
    alike = {work.files for work in everyone if moved.likeness[work.behaviour_id] is Likeness.SAME}
    is_whole = alike.issuperset(work.files for work in members)
    return moved if is_whole and alike.isdisjoint(others) else named


def with_teachable_example(
    named: NamedMistake, everyone: Sequence[WrongWork], sorter: Sorter
) -> NamedMistake:
    """Returns the name with an example that a self-check can know, if only a member has one."""
    if not named.example.why_not_taught or named.is_of_ordinary_test:
        return named
    same = {one: likeness for one, likeness in named.likeness.items() if likeness is Likeness.SAME}
    for work in everyone:
        if work.behaviour_id in same:
            example = sorter.behaviour_of(work, named.key)
            if not example.why_not_taught:
                return named.model_copy(update={"example": example, "likeness": same})
    return named


def fitted(
    names: Sequence[NamedMistake], statuses: Sequence[StudentStatus], sorter: Sorter
) -> list[NamedMistake]:
    """Returns the names of one test, each compared with all the work and with its members noted."""
    everyone = wrong_work_in(statuses, names[0].key)
    names = list(names)
    for position, named in enumerate(names):
        others = set().union(*(other.members for other in names if other.id != named.id))
        named = compared(named, everyone, sorter)
        own = [work for work in everyone if not work.is_taken_out_of(named)]
        named = compared(followed(named, own, others, sorter), everyone, sorter)
        named = compared(with_teachable_example(named, own, sorter), everyone, sorter)
        members = set(named.members)
        for work in own:
            if named.likeness[work.behaviour_id] is Likeness.SAME and work.files not in others:
                members.add(work.files)
        is_shared = named.is_shared or len(members) > 1
        names[position] = named.model_copy(update={"members": members, "is_shared": is_shared})
    return names


def refitted(record: ClassRecord, sorter: Sorter) -> list[NamedMistake]:
    """Returns those names that have to change to fit the work as it is now."""
    changed = []
    for names in record.rules.names.by_test.values():
        after = fitted(names, list(record.statuses.values()), sorter)
        changed += [new for old, new in zip(names, after, strict=True) if new != old]
    return changed


def fit_names(record: ClassRecord) -> None:
    """After grading, with everyone read: gives new and regraded work the names that fit it."""
    sorter = Sorter()
    changed = refitted(record, sorter)
    if not changed:
        return
    before = {named.id: named for named in record.rules.names.all}
    reached = set()
    for named in changed:
        for work in wrong_work_in(record.statuses.values(), named.key):
            was = before[named.id].likeness.get(work.behaviour_id)
            if was != named.likeness.get(work.behaviour_id):
                reached.add(work.status.student)
    with record.deciding(reached) as rows:  # in which a TA's latest words are read again
        rows += map(named_mistake_row, refitted(record, sorter))
