"""Which attempt counts, and each student's state and grade: one pure function of the facts."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum

from course.model.assignment import Assignment
from course.model.attempts import Attempt, WorkVersion
from course.model.deadlines import Deadlines, Doubt, Lateness, NbgraderTerms
from course.model.marks import Decisions, Question, ScoreSheet, run_of_nothing, score_sheet
from course.model.named_mistakes import MistakeNames
from course.model.notebook import CellKey
from course.model.rubric import Rubrics
from course.model.runs import Run
from course.model.settings_text import extension_line
from course.records import Note, Result

NOTHING_HANDED_IN = "Nothing was handed in."
OUTDATED = "New or changed: run `course grade`."
TESTS_CHANGED = "The tests have changed since grading: run `course grade`."
FILE_CHANGED = "{} has changed since grading: run `course grade`."
GONE = "The work that was graded is no longer in submitted/. Its marks are kept."


class State(StrEnum):
    """Only GRADED has a grade."""

    GRADED = "graded"
    UNMARKED = "not yet marked"
    UNREADABLE = "unreadable"
    FAULT = "grader fault"
    MISSING = "missing"


@dataclass(frozen=True)
class GradingRules:
    """What is the same for the whole class."""

    assignment: Assignment
    change_since: Callable[[Run], str]  # a sentence if the tests, or what they read, have changed
    questions: dict[CellKey, Question]
    rubrics: Rubrics
    names: MistakeNames
    deadlines: Deadlines
    is_class_weeks_late: Callable[[], bool]  # asked only about work that is itself so late


@dataclass
class StudentFacts:
    """All that is on record for one student in one assignment."""

    student: str
    name: str
    attempts: list[Attempt]
    versions: list[WorkVersion]
    runs: dict[str, Run]  # by the digest of the files that were graded
    decisions: Decisions
    terms: NbgraderTerms
    read_result: Callable[[Run], Result]  # the answers and verdicts, which no grade needs
    damaged_attempt: str = ""  # a sentence that names a stored file which cannot be read
    damaged_run: str = ""


@dataclass(frozen=True)
class VersionGrade:
    """What one version of a student's work is worth after its penalty, or at most can be."""

    version: WorkVersion
    last_run: Run | None  # under any tests
    run: Run | None  # under the tests as they are
    sheet: ScoreSheet
    lateness: Lateness
    ceiling: float
    is_final: bool  # whether `ceiling` is its grade
    is_complete: bool  # False while a notebook that is missing or unreadable has no score


@dataclass
class StudentStatus:
    """One student in one assignment."""

    rules: GradingRules = field(repr=False, compare=False)
    facts: StudentFacts = field(repr=False, compare=False)
    student: str
    name: str
    state: State = State.GRADED
    reason: str = ""  # why there is no grade yet
    concerns: list[str] = field(default_factory=list)  # why a person is needed, beyond marking
    sheet: ScoreSheet = field(default_factory=ScoreSheet)
    lateness: Lateness = Lateness()
    versions: list[VersionGrade] = field(default_factory=list)  # the latest last
    counted: VersionGrade | None = None
    is_chosen: bool = False  # staff chose the version that counts
    time_problem: str = ""  # the concern about a time or date that withholds the grade

    def withhold(self, state: State, reason: str, *concerns: str) -> None:
        """Gives the student no grade. Of several reasons, the first is the one that is shown."""
        if self.state is State.GRADED:
            self.state, self.reason = state, reason
        self.concerns += concerns

    @property
    def handed_in(self) -> bool:
        """Whether they have a folder in `submitted/`."""
        return bool(self.counted or self.facts.damaged_attempt)

    @property
    def run(self) -> Run | None:
        """The run of the work that counts, under the tests as they are."""
        return self.counted.run if self.counted else None

    @property
    def last_run(self) -> Run | None:
        """The run that `sheet` is from, even if the tests have changed since."""
        return self.counted.last_run if self.counted else None

    @property
    def result(self) -> Result | None:
        """`last_run` in full. It is read from its file each time."""
        return self.facts.read_result(self.last_run) if self.last_run else None

    @property
    def outdated(self) -> bool:
        """Whether the work or the tests have changed since grading."""
        return bool(self.counted) and self.run is None

    @property
    def tests_changed(self) -> str:
        """A sentence if only the tests have, or a file that they read."""
        return self.rules.change_since(self.last_run) if self.last_run else ""

    @property
    def waits_for_grader(self) -> bool:
        """Whether `course grade` is the next step for this work."""
        return self.outdated or self.state is State.FAULT

    @property
    def notes(self) -> list[Note]:
        """What the grader noted about the current work."""
        return self.run.notes if self.run else []

    @property
    def points_so_far(self) -> float:
        """The sum of the scores that stand."""
        return round(sum([cell.score or 0 for cell in self.sheet.scores.values()]), 6)

    @property
    def penalty(self) -> float:
        """The points that `grade` has lost for lateness, never more than were earned."""
        return max(0.0, min(self.lateness.cost, self.points_so_far)) if self.lateness.cost else 0.0

    @property
    def grade(self) -> float | None:
        """The final grade. Only graded work has one, so a 0 was earned."""
        return round(self.points_so_far - self.penalty, 6) if self.state is State.GRADED else None

    @property
    def unmarked(self) -> list[CellKey]:
        """The cells that a TA can mark now and has not."""
        read = self.run.answers if self.run else {}
        return [k for k, cell in self.sheet.scores.items() if k[0] in read and cell.score is None]


def version_grade(rules: GradingRules, facts: StudentFacts, version: WorkVersion) -> VersionGrade:
    """Whatever is still to be graded, marked or settled counts in full."""
    last_run = facts.runs.get(version.digest)
    run = last_run if last_run and not rules.change_since(last_run) else None
    lateness = rules.deadlines.lateness(facts.student, version.timed, facts.terms)
    sheet = ScoreSheet()
    if last_run and not last_run.noted("fault"):
        sheet = score_sheet(rules.questions, rules.rubrics, rules.names, last_run, facts.decisions)
    points, is_final, is_complete = rules.deadlines.points, False, True
    if run and not run.noted("fault"):
        points, is_final = 0.0, not (sheet.flagged or lateness.undecided)
        for key, cell in sheet.scores.items():
            score = cell.score
            if score is not None and key[0] not in sheet.flagged:
                points += score
            elif key[0] in run.answers:
                points, is_final = points + rules.questions[key].cell.points, False
            else:
                is_final = is_complete = False
    ceiling = max(0, round(points - lateness.cost, 6))
    return VersionGrade(version, last_run, run, sheet, lateness, ceiling, is_final, is_complete)


def student_status(rules: GradingRules, facts: StudentFacts) -> StudentStatus:
    """Where the student stands. Every command and page goes by this."""
    status = StudentStatus(rules, facts, facts.student, facts.name)
    if facts.damaged_attempt:
        status.withhold(State.UNREADABLE, facts.damaged_attempt, facts.damaged_attempt)
        return status
    if not facts.versions:
        nothing = run_of_nothing(rules.assignment, list(facts.runs))
        status.sheet = score_sheet(
            rules.questions, rules.rubrics, rules.names, nothing, facts.decisions
        )
        scores = [cell.score for cell in status.sheet.scores.values()]
        if None in scores or not scores:  # only a person gives a grade for nothing
            reason = GONE if facts.runs else NOTHING_HANDED_IN
            status.withhold(State.MISSING, reason, reason)
        return status

    status.versions = [version_grade(rules, facts, version) for version in facts.versions]
    counted = status.versions[-1]
    if rules.deadlines.policy.attempt == "best":
        # The one that could still score highest, so that nobody marks an attempt that cannot win.
        counted = max(
            reversed(status.versions), key=lambda one: (one.is_complete, one.ceiling, one.is_final)
        )
    for one in status.versions:
        if any(attempt.chosen_among == len(facts.attempts) for attempt in one.version.attempts):
            counted, status.is_chosen = one, True
    status.counted, status.sheet, status.lateness = counted, counted.sheet, counted.lateness
    _check_scores(status)
    _check_times(status, counted)
    if len(status.versions) > 1 and not (status.is_chosen or _is_latest_disputed(status)):
        _compare_attempts(status, counted)
    return status


def _check_scores(status: StudentStatus) -> None:
    run, sheet = status.run, status.sheet
    if run is None:
        reason = status.tests_changed or status.facts.damaged_run or OUTDATED
        status.withhold(State.UNMARKED, reason, reason)
        return
    if faults := run.noted("fault"):
        status.withhold(State.FAULT, faults[0].text, faults[0].text)
        return
    unscored = {key: cell for key, cell in sheet.scores.items() if cell.score is None}
    if unread := {notebook for notebook, _ in unscored} - run.answers.keys():
        notes = [note for note in run.noted("unreadable", "missing") if note.notebook in unread]
        reason = " ".join(dict.fromkeys(note.text for note in notes))
        is_unreadable = any(note.kind == "unreadable" for note in notes)
        status.withhold(State.UNREADABLE if is_unreadable else State.MISSING, reason, reason)
    if sheet.flagged:
        status.withhold(State.UNMARKED, " ".join(["Flagged.", *sheet.concerns]))
    if unscored:
        sentences = [f"{len(unscored)} to mark."]
        for key, cell in unscored.items():
            if cell.recheck and not cell.is_earlier:
                sentences.append(f"{status.rules.questions[key].cell.exercise}: {cell.recheck}.")
        status.withhold(State.UNMARKED, " ".join(sentences))
    status.concerns += sheet.concerns


def _is_latest_disputed(status: StudentStatus) -> bool:
    if status.is_chosen or status.rules.deadlines.policy.attempt != "latest":
        return False
    return len(status.versions) > 1 and any(one.is_disputed for one in status.facts.attempts)


def _check_times(status: StudentStatus, counted: VersionGrade) -> None:
    assignment, deadlines = status.rules.assignment, status.rules.deadlines
    lateness = status.lateness
    is_unordered = len(status.versions) > 1 and any(
        one.version.timed.order_unknown for one in status.versions
    )
    goes_by_order = deadlines.policy.attempt == "latest" and not status.is_chosen
    give_times = f"Give times with `{assignment.command('deadlines', 'FILE')}`"
    unknown = f"The late penalty is unknown: {lateness.remark}."
    if _is_latest_disputed(status):
        reason = (
            "The worksheet does not show which attempt is the latest. Collect a fresh download "
            "with a fresh worksheet. If that does not settle it, choose with "
            f"`{assignment.command('attempts', status.student)}`."
        )
    elif (
        deadlines.lateness_costs
        and lateness.cost
        and status.student not in deadlines.extensions
        and deadlines.is_weeks_late(counted.version.timed)
        and status.rules.is_class_weeks_late()
    ):
        reason = (
            f"The whole class is weeks late, so the due date, {deadlines.due:%Y-%m-%d}, may be "
            "last term's. Change it in course.toml. If it is right, give an extension of 0 days."
        )
    elif lateness.doubt is Doubt.DUE_DATE:
        reason = f"{unknown} Set one in course.toml, or waive the deadline there."
    elif lateness.doubt is Doubt.EXTENSION:
        line = extension_line(assignment.name, status.student, "DATE")
        reason = (
            f"{unknown} Write `{line}` under [deadlines.extensions] in course.toml, with their "
            "due date, or with 0 for no extension."
        )
    elif lateness.doubt is Doubt.WHETHER_LATE:
        settle = assignment.command("deadlines", "--on-time")
        reason = f"{unknown} {give_times}, or count all such work as on time with `{settle}`."
    elif lateness.doubt is Doubt.TIME:
        reason = f"{unknown} {give_times}, or waive the deadline in course.toml."
    elif is_unordered and goes_by_order:
        reason = (
            "Which attempt is the latest is unknown, because a time cannot be read. "
            f"{give_times}, or choose with `{assignment.command('attempts', status.student)}`."
        )
    else:
        return
    status.time_problem = reason
    status.withhold(State.UNMARKED, reason, reason)


def _compare_attempts(status: StudentStatus, counted: VersionGrade) -> None:
    """Tells staff where the rule for attempts may not give what they would. The grade stands."""
    command = status.rules.assignment.command("attempts", status.student)
    others = [one for one in status.versions if one is not counted]
    rival = max(others, key=lambda other: (other.ceiling, other.is_final))
    number, grade, most = rival.version.number, status.grade, f"{rival.ceiling:g}"
    could_be_better = grade is not None and rival.ceiling > grade
    notice = ""
    if status.rules.deadlines.policy.attempt == "best":
        latest = status.versions[-1]
        copies = [copy for copies in latest.version.notebooks.values() for copy in copies]
        if latest is not counted and not all(copy.content.notebook for copy in copies):
            notice = "The latest attempt cannot be read, so an earlier one counts."
        elif could_be_better:
            notice = f"Attempt {number} could be worth {most}, but it lacks a notebook."
        advice = f"See `{command}`."
    elif counted.lateness.remark:
        is_late = counted.lateness.seconds or counted.version.timed.late
        attempt = "A late attempt" if is_late else "The latest attempt"
        if grade is None and rival.is_final:
            notice = f"{attempt} withdrew the grade of {most}."
        elif could_be_better and rival.is_final:
            notice = f"{attempt} lowered the grade from {most} to {grade:g}."
        elif could_be_better:
            notice = f"{attempt} replaced attempt {number}, which could be worth {most}."
        advice = f"To go back: `{command} --use {number}`"
    if notice:
        status.concerns.append(f"{notice} {advice}")
