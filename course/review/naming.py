"""Puts on record what a TA decides about a group of wrong answers.

Each function first checks, inside its transaction, that what the TA saw is what is still there.
"""

from typing import NamedTuple
from uuid import uuid4

from course.exercises.answer_results import are_same_results
from course.model.digests import digest
from course.model.errors import CourseError
from course.model.named_mistakes import Likeness, NamedMistake
from course.model.notebook import CellKey
from course.records import Behaviour
from course.release.leaks import quoted_answer
from course.review.saving import Clash
from course.store.decisions import named_mistake_row, taken_out_row
from course.store.record import ClassRecord
from course.wrong_answers import (
    Group,
    Sorter,
    are_alike,
    compared,
    fitted,
    wrong_work_in,
)

LONGEST_TITLE = 80
LONGEST_ADVICE = 1000
CHANGED = "Someone else has named or changed this group while you had it open."
GONE = "This group is no longer there. It has been regraded, or its name has been withdrawn."


class Words(NamedTuple):
    """What a TA enters for a group."""

    title: str
    advice: str
    share: float | None


def parse_words(title: str, advice: str, per_cent: str) -> Words:
    """Returns what was typed. Raises CourseError if a part is lacking, too long or no share."""
    title = " ".join(title.split())
    advice = " ".join(advice.split())
    if not (0 < len(title) <= LONGEST_TITLE and 0 < len(advice) <= LONGEST_ADVICE):
        raise CourseError(
            f"Give a title of up to {LONGEST_TITLE} characters, and advice of up to "
            f"{LONGEST_ADVICE:,}."
        )
    number = per_cent.replace(",", ".").replace("%", "").strip()
    if not number:
        return Words(title, advice, None)
    try:
        share = float(number) / 100
    except ValueError:
        share = -1
    # Someone who types 0.5 means a half, or half a point, and hardly half of one per cent.
    if not (share == 0 or 0.02 <= share <= 1):
        raise CourseError("Give the share in per cent, such as 50, or leave it empty.")
    return Words(title, advice, share)


def version_of(group: Group) -> str:
    """Returns what changes whenever someone changes the group's name."""
    return digest(group.named.words)[:16] if group.named else ""


def find_group(groups: list[Group], wanted: str) -> Group | None:
    """Returns the group with this id, or the one that a behaviour with this id is now in."""
    for group in groups:
        if wanted == group.id or any(work.behaviour_id == wanted for work in group.members):
            return group
    return None


def unchanged_group(
    record: ClassRecord, sorter: Sorter, key: CellKey, wanted: str, version: str
) -> Group:
    """Returns the group as it is now. Raises Clash unless that is as the TA saw it."""
    group = find_group(sorter.groups(record, key), wanted)
    if group is None:
        raise Clash(GONE)
    if version_of(group) != version:
        raise Clash(CHANGED)
    return group


def most_typical(group: Group, key: CellKey, sorter: Sorter) -> Behaviour:
    """Returns a member whose results on the self-check's inputs most members share."""
    piles: list[list[Behaviour]] = []
    for work in group.members:
        behaviour = sorter.behaviour_of(work, key)
        for pile in piles:
            if pile[0] is behaviour or are_same_results(pile[0].public, behaviour.public):
                pile.append(behaviour)
                break
        else:
            piles.append([behaviour])
    return max(piles, key=lambda pile: (not pile[0].why_not_taught, len(pile)))[0]


def save_name(
    record: ClassRecord, sorter: Sorter, key: CellKey, wanted: str, version: str, words: Words
) -> NamedMistake:
    """Names a group, or changes its name. Raises Clash, or CourseError for a leak."""
    cells = [cell for notebook in record.assignment.notebooks for cell in notebook.cells]
    if line := quoted_answer(f"{words.title} {words.advice}", cells):
        raise CourseError(f"Students read this, and it quotes `{line}` from a model answer.")
    with record.deciding(None) as rows:
        group = unchanged_group(record, sorter, key, wanted, version)
        others = [one for one in record.rules.names.by_test.get(key, []) if one.id != group.id]
        if group.named:
            named = group.named.model_copy(update=words._asdict(), deep=True)
        elif twins := [one for one in others if are_alike(one.example, group.example)]:
            raise Clash(
                f"These answers behave as those of '{twins[0].title}' do. "
                "Save that group again to take them in."
            )
        else:
            example = most_typical(group, key, sorter)
            named = NamedMistake(id=uuid4().hex[:16], key=key, example=example, **words._asdict())
        statuses = list(record.statuses.values())
        everyone = wrong_work_in(statuses, key)
        named = compared(named, everyone, sorter)
        for work in group.members:  # all that the TA saw, though two may be far apart
            named.likeness[work.behaviour_id] = Likeness.SAME
        for work in everyone:  # even those that a changed test has driven out of another group
            if named.likeness[work.behaviour_id] is Likeness.SAME:
                named.members.add(work.files)
        rows += map(named_mistake_row, fitted([named, *others], statuses, sorter))
    return named


def withdraw_name(
    record: ClassRecord, sorter: Sorter, key: CellKey, wanted: str, version: str
) -> None:
    """Gives a group's members the tests' own score and message again. Raises Clash."""
    with record.deciding(None) as rows:
        named = unchanged_group(record, sorter, key, wanted, version).named
        if named:
            rows.append(named_mistake_row(named.model_copy(update={"is_withdrawn": True})))


def set_taken_out(
    record: ClassRecord, key: CellKey, wanted: str, student: str, is_taken_out: bool
) -> None:
    """Takes one student out of a named group, or puts them back. Raises Clash."""
    with record.deciding([student]) as rows:
        names = [one for one in record.rules.names.by_test.get(key, []) if one.id == wanted]
        if not names:
            raise Clash(GONE)
        rows.append(taken_out_row(student, names[0], is_taken_out))
