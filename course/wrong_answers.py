"""Sorts a class's wrong answers into groups by what they do, and matches them to named mistakes.

The grader records a `Behaviour` for each wrong answer: the results or the error that it gave in a
test. Answers that behave alike form a group. A teaching assistant (TA) can give a group a title,
advice and a share of the points, which are stored as a `NamedMistake`. `course review` and the
class report show the groups, and `course grade` matches new work to the named mistakes.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from course.model.named_mistakes import Likeness, NamedMistake
from course.model.notebook import CellKey
from course.model.runs import Run
from course.model.status import StudentStatus
from course.records import UNRECOGNISED, Behaviour
from course.store.decisions import named_mistake_row
from course.store.record import ClassRecord

TITLES_READ = 9  # of a group's members; reading more would make a large group slow to open


def common_title(titles: Sequence[str]) -> str:
    """Returns a title that is true of a whole group, given the grader's title for each member.

    The grader reads the code too, so it can name a cause that only some of the members have.
    """
    ((commonest, count),) = Counter(titles).most_common(1)
    if count == len(titles) or commonest == UNRECOGNISED:
        return commonest
    return f"Behaves like “{commonest}”"


def behave_alike(one: Behaviour, other: Behaviour) -> bool:
    """Returns whether two wrong answers belong in one group.

    They do if they fail for the same cause, with nearly the same results for the hidden inputs.
    """
    if one.id == other.id:
        return True
    if one.cause != other.cause:
        return False
    from course.exercises.answer_results import are_same_results  # NumPy is slow to load

    return are_same_results(one.hidden, other.hidden)


def compare_with_example(behaviour: Behaviour, example: Behaviour) -> Likeness:
    """Returns how a behaviour compares with the example that defines a named mistake.

    A *lookalike* has the example's results only for the public inputs, which the self-check uses.
    """
    from course.exercises.answer_results import are_same_results  # NumPy is slow to load

    if behave_alike(behaviour, example):
        return Likeness.SAME
    if are_same_results(behaviour.public, example.public):
        return Likeness.LOOKALIKE
    return Likeness.OTHER


class WrongSubmission(NamedTuple):
    """Stands for one version of a student's work whose answer lost points in one test."""

    status: StudentStatus
    run: Run
    behaviour_id: str

    @property
    def digest(self) -> str:
        """Returns the digest of the submitted files, by which a named mistake lists its members."""
        return self.run.submission_digest

    def is_taken_out_of(self, named: NamedMistake) -> bool:
        """Returns whether a TA has decided that this named mistake is not for this student."""
        return named.id in self.status.facts.decisions.taken_out_of

    def behaves_like(self, named: NamedMistake) -> bool:
        """Returns whether the answer has been found to behave as the mistake's example does."""
        return named.likeness.get(self.behaviour_id) is Likeness.SAME

    def is_member_of(self, named: NamedMistake) -> bool:
        """Returns whether the answer was put in this named group, and still belongs there."""
        if self.digest not in named.members or self.is_taken_out_of(named):
            return False
        return self.behaves_like(named)


def find_wrong_submissions(
    statuses: Iterable[StudentStatus], key: CellKey
) -> list[WrongSubmission]:
    """Returns every version of these students' work that fails this test, as the test is now."""
    submissions = []
    for status in statuses:
        for version in status.versions:
            if version.run is None:
                continue
            behaviour_id = version.run.behaviour_in(key)
            if behaviour_id:
                submissions.append(WrongSubmission(status, version.run, behaviour_id))
    return submissions


@dataclass
class WrongAnswerGroup:
    """Holds the wrong answers to one test that behave alike."""

    id: str  # that of its named mistake, or else that of its example
    example: Behaviour
    named: NamedMistake | None = None
    members: list[WrongSubmission] = field(default_factory=list)
    taken_out: list[WrongSubmission] = field(default_factory=list)  # by a TA
    former_members: list[WrongSubmission] = field(default_factory=list)  # until the test changed

    @property
    def answer_count(self) -> int:
        """Returns how many wrong answers are listed here, with those that were taken out."""
        return len(self.members) + len(self.taken_out)


def largest_group_first(group: WrongAnswerGroup) -> tuple[int, str]:
    """Returns a sort key that puts large groups first, and that naming a group does not change."""
    if not group.members:
        return 0, group.id
    return -len(group.members), group.members[0].behaviour_id


def is_former_member(submission: WrongSubmission, named: NamedMistake) -> bool:
    """Returns whether the answer was a member of the named mistake until the test changed.

    It returns False once a TA has scored it or taken it out, or it has another named mistake.
    """
    if submission.digest not in named.members:
        return False
    if submission.is_taken_out_of(named) or submission.behaves_like(named):
        return False
    score = submission.status.assessment.scores[named.key]
    return not score.named_mistake and score.manual is None


class BehaviourSorter:
    """Sorts behaviours into groups. It reads each from disk, and compares it, only once."""

    def __init__(self) -> None:
        self._grader_titles: dict[tuple[str, CellKey], str] = {}  # by a run's verdicts, and test
        # These two go by the id of a behaviour.
        self._behaviours: dict[str, Behaviour] = {}
        self._group_examples: dict[str, Behaviour] = {}
        # Only behaviours with the same cause can be alike, so only those are compared.
        self._examples_by_cause: dict[str, list[Behaviour]] = {}

    def read_behaviour(self, submission: WrongSubmission, key: CellKey) -> Behaviour:
        """Returns what the submission's answer did in the test `key`."""
        behaviour_id = submission.behaviour_id
        if behaviour_id not in self._behaviours:
            self._read(submission, key)
        return self._behaviours[behaviour_id]

    def _read(self, submission: WrongSubmission, key: CellKey) -> None:
        """Reads from disk what the answer did, and what the grader called its mistake."""
        notebook_name, cell_name = key
        result = submission.status.facts.read_result(submission.run)
        notebook_result = result.notebooks[notebook_name]
        mistake = notebook_result.verdicts[cell_name].mistake
        self._behaviours.setdefault(submission.behaviour_id, notebook_result.behaviours[cell_name])
        self._grader_titles[submission.run.verdicts, key] = mistake.name if mistake else ""

    def grader_title(self, group: WrongAnswerGroup, key: CellKey) -> str:
        """Returns what the grader itself called the mistake of the group's first few members."""
        if not group.members:
            return ""
        titles = []
        for member in group.members[:TITLES_READ]:
            if (member.run.verdicts, key) not in self._grader_titles:
                self._read(member, key)
            titles.append(self._grader_titles[member.run.verdicts, key])
        return common_title(titles)

    def group_example(self, behaviour: Behaviour) -> Behaviour:
        """Returns the behaviour that stands for this one's group, which is the first one seen."""
        if behaviour.id not in self._group_examples:
            self._group_examples[behaviour.id] = self._find_or_add_example(behaviour)
        return self._group_examples[behaviour.id]

    def _find_or_add_example(self, behaviour: Behaviour) -> Behaviour:
        """Returns a known example that behaves alike, or else makes this behaviour a new one."""
        examples = self._examples_by_cause.setdefault(behaviour.cause, [])
        for example in examples:
            if behave_alike(behaviour, example):
                return example
        examples.append(behaviour)
        return behaviour

    def groups(self, record: ClassRecord, key: CellKey) -> list[WrongAnswerGroup]:
        """Returns a test's groups, largest first. A named one is there even if it is empty."""
        named_mistakes = record.rules.named_mistakes.by_test.get(key, [])
        groups = {}
        for named in named_mistakes:
            groups[named.id] = WrongAnswerGroup(named.id, named.example, named)

        # Of a student's attempts, only the one that counts for the grade is shown.
        submissions = find_wrong_submissions(record.statuses.values(), key)
        submissions = [one for one in submissions if one.run is one.status.run]
        submissions.sort(key=lambda one: (one.behaviour_id, one.digest))

        for submission in submissions:
            for named in named_mistakes:
                if is_former_member(submission, named):
                    groups[named.id].former_members.append(submission)

            score = submission.status.assessment.scores[key]
            # An answer that behaves like a named mistake lacks its name if a TA has taken it out.
            matching = [named for named in named_mistakes if submission.behaves_like(named)]
            if score.named_mistake:
                groups[score.named_mistake.id].members.append(submission)
            elif matching and submission.is_taken_out_of(matching[0]):
                groups[matching[0].id].taken_out.append(submission)
            else:
                example = self.group_example(self.read_behaviour(submission, key))
                if example.id not in groups:
                    groups[example.id] = WrongAnswerGroup(example.id, example)
                groups[example.id].members.append(submission)
        return sorted(groups.values(), key=largest_group_first)


def with_comparisons(
    named: NamedMistake, submissions: Sequence[WrongSubmission], sorter: BehaviourSorter
) -> NamedMistake:
    """Returns a copy of the named mistake that records how each submission compares with it."""
    likeness = dict(named.likeness)
    for submission in submissions:
        if submission.behaviour_id not in likeness:
            behaviour = sorter.read_behaviour(submission, named.key)
            likeness[submission.behaviour_id] = compare_with_example(behaviour, named.example)
    return named.model_copy(update={"likeness": likeness})


def with_current_example(
    named: NamedMistake,
    submissions: Sequence[WrongSubmission],
    members_of_others: set[str],
    sorter: BehaviourSorter,
) -> NamedMistake:
    """Returns the named mistake with a new example, if a changed test has outdated the old one.

    A test with new inputs gives the same answers new behaviours. The mistake moves along with its
    members if they all still behave alike, and unlike the members of every other named mistake,
    whose digests are `members_of_others`. Otherwise it is returned as it is.
    """
    members = [one for one in submissions if one.digest in named.members]
    if not members:
        return named
    if any(member.behaves_like(named) for member in members):
        return named

    new_example = sorter.read_behaviour(members[0], named.key)
    candidate = named.model_copy(update={"example": new_example, "likeness": {}})
    candidate = with_comparisons(candidate, submissions, sorter)
    matching_digests = {one.digest for one in submissions if one.behaves_like(candidate)}
    keeps_all_members = matching_digests.issuperset(member.digest for member in members)
    if keeps_all_members and matching_digests.isdisjoint(members_of_others):
        return candidate
    return named


def with_example_for_self_check(
    named: NamedMistake, submissions: Sequence[WrongSubmission], sorter: BehaviourSorter
) -> NamedMistake:
    """Returns the named mistake with an example that a self-check can recognise, if it lacks one.

    An example's `why_not_taught` is empty if a self-check can. The new one comes from a submission
    that behaves alike. With none, nothing is changed.
    """
    if not named.example.why_not_taught:
        return named
    if named.is_of_ordinary_test:  # a plain nbgrader test has no self-check
        return named
    # The other comparisons were with the old example's public results, and have to be made again.
    still_valid = {
        behaviour_id: likeness
        for behaviour_id, likeness in named.likeness.items()
        if likeness is Likeness.SAME
    }
    for submission in submissions:
        if submission.behaves_like(named):
            example = sorter.read_behaviour(submission, named.key)
            if not example.why_not_taught:
                return named.model_copy(update={"example": example, "likeness": still_valid})
    return named


def match_mistakes_of_one_test(
    named_mistakes: Sequence[NamedMistake],
    statuses: Sequence[StudentStatus],
    sorter: BehaviourSorter,
) -> list[NamedMistake]:
    """Returns copies of a test's named mistakes, with their comparisons and members up to date.

    A submission becomes a member of one named mistake at most, so an earlier one has first claim.
    """
    submissions = find_wrong_submissions(statuses, named_mistakes[0].key)
    updated = list(named_mistakes)
    for position, named in enumerate(named_mistakes):
        members_of_others: set[str] = set()
        for other in updated:
            if other.id != named.id:
                members_of_others.update(other.members)
        eligible = [one for one in submissions if not one.is_taken_out_of(named)]

        # Each of the two steps may choose a new example, which needs comparisons of its own.
        named = with_comparisons(named, submissions, sorter)
        named = with_current_example(named, eligible, members_of_others, sorter)
        named = with_comparisons(named, submissions, sorter)
        named = with_example_for_self_check(named, eligible, sorter)
        named = with_comparisons(named, submissions, sorter)

        members = set(named.members)
        for submission in eligible:
            if submission.behaves_like(named) and submission.digest not in members_of_others:
                members.add(submission.digest)
        # A mistake is *shared* once different students have made it, with different files. Only
        # then may text in its results be released, since it cannot be one student's own words.
        students = {one.status.student for one in eligible if one.digest in members}
        is_shared = named.is_shared or (len(students) > 1 and len(members) > 1)
        updated[position] = named.model_copy(update={"members": members, "is_shared": is_shared})
    return updated


def named_mistakes_to_store(record: ClassRecord, sorter: BehaviourSorter) -> list[NamedMistake]:
    """Returns the new form of each named mistake that is changed by matching the class's work."""
    changed = []
    for stored in record.rules.named_mistakes.by_test.values():
        updated = match_mistakes_of_one_test(stored, list(record.statuses.values()), sorter)
        for old, new in zip(stored, updated, strict=True):
            if new != old:
                changed.append(new)
    return changed


def match_named_mistakes(record: ClassRecord) -> None:
    """Matches new and regraded work to the named mistakes, and stores what has changed.

    The record must have read the whole class.
    """
    sorter = BehaviourSorter()
    changed = named_mistakes_to_store(record, sorter)
    if not changed:
        return

    stored_by_id = {named.id: named for named in record.rules.named_mistakes.all}
    affected_students = set()
    for named in changed:
        old_likeness = stored_by_id[named.id].likeness
        for submission in find_wrong_submissions(record.statuses.values(), named.key):
            behaviour_id = submission.behaviour_id
            if old_likeness.get(behaviour_id) != named.likeness.get(behaviour_id):
                affected_students.add(submission.status.student)

    with record.deciding(affected_students) as rows:
        # This is worked out again inside the transaction, as a TA may have just changed a title.
        for named in named_mistakes_to_store(record, sorter):
            rows.append(named_mistake_row(named))
