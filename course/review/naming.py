"""Stores what a teaching assistant (TA) decides about a group of wrong answers.

To name a group is to give it a title, advice and perhaps a share of the test's points. These are
stored as a `NamedMistake`, which then holds for every answer that behaves in the same way. As in
`saving.py`, a save first checks that the group is still at the `version` that the page showed.
"""

from typing import NamedTuple
from uuid import uuid4

from course.exercises.answer_results import are_same_results
from course.model.assignment import Assignment
from course.model.digests import digest
from course.model.errors import CourseError
from course.model.marks import UNKNOWN
from course.model.named_mistakes import Likeness, NamedMistake
from course.model.notebook import Cell, CellKey
from course.records import Behaviour
from course.release.leaks import secret_in_advice
from course.review.saving import EditConflict
from course.store.decisions import named_mistake_row, taken_out_row
from course.store.record import ClassRecord
from course.wrong_answers import (
    BehaviourSorter,
    WrongAnswerGroup,
    behave_alike,
    find_wrong_submissions,
    match_mistakes_of_one_test,
    with_comparisons,
)

LONGEST_TITLE = 80
LONGEST_ADVICE = 1000
# Someone who types 0.5 means a half, or half a point, and hardly half of one per cent.
SMALLEST_SHARE = 0.02
CHANGED = "Someone else has named or changed this group while you had it open."
GONE = "This group is no longer there. It has been regraded, or its name has been withdrawn."


class GroupName(NamedTuple):
    """Holds what a TA enters to name a group."""

    title: str
    advice: str
    share: float | None  # of the test's points; with None, the test's own score stands


def parse_share(per_cent: str) -> float | None:
    """Reads a percentage as a share from 0 to 1, or an empty field as None. Raises CourseError."""
    number = per_cent.replace(",", ".").replace("%", "").strip()
    if not number:
        return None
    message = "Give the share in per cent, such as 50, or leave it empty."
    try:
        share = float(number) / 100
    except ValueError:
        raise CourseError(message) from None
    if share == 0 or SMALLEST_SHARE <= share <= 1:
        return share
    raise CourseError(message)


def parse_group_name(title: str, advice: str, per_cent: str) -> GroupName:
    """Returns the name that a TA typed. Raises CourseError if a part of it is not acceptable."""
    title = " ".join(title.split())
    advice = " ".join(advice.split())
    is_title_valid = 0 < len(title) <= LONGEST_TITLE
    is_advice_valid = 0 < len(advice) <= LONGEST_ADVICE
    if not is_title_valid or not is_advice_valid:
        raise CourseError(
            f"Give a title of up to {LONGEST_TITLE} characters, and advice of up to "
            f"{LONGEST_ADVICE:,}."
        )
    return GroupName(title, advice, parse_share(per_cent))


def group_version(group: WrongAnswerGroup) -> str:
    """Returns a digest of the group's name, by which a save notices that it has been changed."""
    if group.named is None:
        return ""
    return digest(group.named.entered_by_ta)[:16]


def find_group(groups: list[WrongAnswerGroup], group_id: str) -> WrongAnswerGroup | None:
    """Returns the group with this id, or the one that a behaviour with this id is now in."""
    for group in groups:
        if group.id == group_id:
            return group
        if any(member.behaviour_id == group_id for member in group.members):
            return group
    return None


def _unchanged_group(
    record: ClassRecord, sorter: BehaviourSorter, key: CellKey, group_id: str, version: str
) -> WrongAnswerGroup:
    """Returns the group with this id. Raises EditConflict unless it is as the page showed it."""
    group = find_group(sorter.groups(record, key), group_id)
    if group is None:
        raise EditConflict(GONE)
    if group_version(group) != version:
        raise EditConflict(CHANGED)
    return group


def most_typical_behaviour(
    group: WrongAnswerGroup, key: CellKey, sorter: BehaviourSorter
) -> Behaviour:
    """Returns the behaviour by which a self-check would recognise most of the group's members.

    Members behave alike on the grader's inputs, but can differ on the self-check's public ones.
    """
    subgroups: list[list[Behaviour]] = []  # each has the same results on the public inputs
    for member in group.members:
        behaviour = sorter.read_behaviour(member, key)
        for subgroup in subgroups:
            first = subgroup[0]
            if first is behaviour or are_same_results(first.public, behaviour.public):
                subgroup.append(behaviour)
                break
        else:
            subgroups.append([behaviour])

    usable = [subgroup for subgroup in subgroups if not subgroup[0].why_not_taught]
    largest = max(usable or subgroups, key=len)
    return largest[0]


def _refuse_quoted_secret(name: GroupName, behaviour: Behaviour, assignment: Assignment) -> None:
    """Raises CourseError if the title or the advice quotes a model answer or a hidden input."""
    cells: list[Cell] = []
    for notebook in assignment.notebooks:
        cells += notebook.cells
    secret = secret_in_advice(f"{name.title} {name.advice}", cells, behaviour.secret_inputs)
    if secret:
        raise CourseError(f"Students read this, and it quotes {secret}.")


def _refuse_second_name(group: WrongAnswerGroup, named_mistakes: list[NamedMistake]) -> None:
    """Raises EditConflict if one of the named mistakes already describes the group's behaviour."""
    for named in named_mistakes:
        if behave_alike(named.example, group.example):
            raise EditConflict(
                f"These answers behave as those of '{named.title}' do. "
                "Save that group again to take them in."
            )


def save_name(
    record: ClassRecord,
    sorter: BehaviourSorter,
    key: CellKey,
    group_id: str,
    version: str,
    name: GroupName,
) -> NamedMistake:
    """Names a group of wrong answers to the test `key`, or changes its name.

    Raises EditConflict, or CourseError if the name quotes a model answer or a hidden input.
    """
    with record.deciding(None) as rows:
        group = _unchanged_group(record, sorter, key, group_id, version)
        # A name from an earlier term has an example without inputs, so a member's are used.
        shown = sorter.read_behaviour(group.members[0], key) if group.members else group.example
        _refuse_quoted_secret(name, shown, record.assignment)
        named_mistakes = record.rules.named_mistakes.by_test.get(key, [])
        others = [other for other in named_mistakes if other.id != group.id]
        if group.named:
            named = group.named.model_copy(update=name._asdict(), deep=True)
        else:
            _refuse_second_name(group, others)
            example = most_typical_behaviour(group, key, sorter)
            named = NamedMistake(id=uuid4().hex[:16], key=key, example=example, **name._asdict())

        statuses = list(record.statuses.values())
        submissions = find_wrong_submissions(statuses, key)
        named = with_comparisons(named, submissions, sorter)
        # The name holds for all whom the TA saw, even one whose results are far from the example's.
        for member in group.members:
            named.likeness[member.behaviour_id] = Likeness.SAME
        # It also takes in those whom a changed test has driven out of another named group. One
        # that is within the tolerance of both groups stays where a TA saw it.
        for submission in submissions:
            has_another_name = any(submission.is_member_of(other) for other in others)
            if submission.behaves_like(named) and not has_another_name:
                named.members.add(submission.digest)

        for updated in match_mistakes_of_one_test([named, *others], statuses, sorter):
            rows.append(named_mistake_row(updated))
    return named


def withdraw_name(
    record: ClassRecord, sorter: BehaviourSorter, key: CellKey, group_id: str, version: str
) -> None:
    """Gives a named group's members the test's own score and message again. Raises EditConflict."""
    with record.deciding(None) as rows:
        group = _unchanged_group(record, sorter, key, group_id, version)
        if group.named:
            withdrawn = group.named.model_copy(update={"is_withdrawn": True})
            rows.append(named_mistake_row(withdrawn))


def set_taken_out(
    record: ClassRecord, key: CellKey, group_id: str, student: str, is_taken_out: bool
) -> None:
    """Takes one student out of a named group, or puts them back. Raises EditConflict."""
    with record.deciding([student]) as rows:
        named_by_id = {
            named.id: named for named in record.rules.named_mistakes.by_test.get(key, [])
        }
        if group_id not in named_by_id:
            raise EditConflict(GONE)
        answer = ""
        if is_taken_out:
            answer = record.statuses[student].assessment.answer_digests.get(key, UNKNOWN)
        rows.append(taken_out_row(student, named_by_id[group_id], answer))
