"""The class at a glance, in the terminal."""

from collections import Counter
from collections.abc import Sequence

from course.assignment import Assignment
from course.grade.batch import Outcome
from course.standing import Standing, State, standings
from course.terminal import say, show_table


def who(standing: Standing) -> str:
    named = standing.name != standing.student
    return f"{standing.name} ({standing.student})" if named else standing.student


def show_counts(everyone: Sequence[Standing]) -> None:
    counts = Counter(standing.state for standing in everyone)
    say("\n" + ", ".join(f"{counts[state]} {state}" for state in State) + ".")


def concerns(standing: Standing) -> list[str]:
    """What a person should look at, beyond ordinary marking."""
    if not standing.result or not standing.entry or standing.outdated:
        return []
    marks, flagged = standing.entry.marks, standing.entry.flagged
    notes = standing.result.noted("limit") + [
        note
        for note in standing.result.noted("doubt", "recheck")
        if note.notebook in flagged or (m := marks.get((note.notebook, note.cell))) and m.needs_ta
    ]
    stuck = standing.state in (State.UNREADABLE, State.FAULT, State.MISSING)
    return [standing.reason] * stuck + [note.text for note in notes]


def show_status(assignment: Assignment) -> None:
    def row(standing: Standing) -> list[str]:
        so_far = standing.state is State.UNMARKED and not standing.outdated
        points = f"{standing.points_so_far:g} so far" if so_far else ""
        late = f"{standing.seconds_late / 3600:.1f} h" if standing.seconds_late else ""
        return [
            who(standing),
            standing.state,
            points if standing.grade is None else f"{standing.grade:g}",
            late or standing.lateness.remark,
            standing.reason,
        ]

    everyone = list(standings(assignment))
    headers = ["Student", "State", f"Out of {assignment.points:g}", "Late", "Why"]
    show_table(assignment.name, headers, map(row, everyone))
    show_counts(everyone)


def show_outcome(assignment: Assignment, outcome: Outcome) -> None:
    everyone = list(standings(assignment))
    say(f"{assignment.name}: {len(outcome.graded)} graded now, {len(outcome.unchanged)} unchanged.")
    moved = [(who(s), *outcome.moved[s.student]) for s in everyone if s.student in outcome.moved]
    rows = [(name, f"{before:g}", f"{after:g}") for name, before, after in moved]
    show_table("Automatic scores that moved", ["Student", "Before", "Now"], rows)
    rows = [(who(s), s.state, "\n".join(why)) for s in everyone if (why := concerns(s))]
    show_table("Needs a person", ["Student", "State", "Why"], rows)
    show_counts(everyone)
    if repaired := sum(bool(s.result and s.result.noted("repair")) for s in everyone):
        say(f"Repaired on the way: {repaired}. The class report lists the repairs.")
    if any(standing.state is State.UNMARKED for standing in everyone):
        say(f"Next: course review {assignment.name}")
