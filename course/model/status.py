"""Works out which attempt counts, and each student's state and grade, from the stored facts.

`course.store` gathers the facts and calls `student_status`, which stores nothing. Every command and
page goes by its result. A *version* is the whole of a student's work after one of their attempts,
and a *run* is one grading of a version.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum

from course.model.assignment import Assignment
from course.model.attempts import Attempt, WorkVersion
from course.model.deadlines import Deadlines, Lateness, MissingFact, NbgraderTerms
from course.model.marks import Assessment, Decisions, Question, assess_run, run_of_nothing
from course.model.named_mistakes import NamedMistakes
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
    """Says whether a student has a grade, or why not. Only GRADED has one."""

    GRADED = "graded"
    UNMARKED = "not yet marked"
    UNREADABLE = "unreadable"
    FAULT = "grader fault"
    MISSING = "missing"


@dataclass(frozen=True)
class GradingRules:
    """Holds what is the same for the whole class."""

    assignment: Assignment
    change_since: Callable[[Run], str]  # a sentence if the tests, or what they read, have changed
    questions: dict[CellKey, Question]
    rubrics: Rubrics
    named_mistakes: NamedMistakes  # the mistakes that TAs have named
    deadlines: Deadlines
    is_class_weeks_late: Callable[[], bool]  # asked only about work that is itself so late


@dataclass
class StudentFacts:
    """Holds all that is on record for one student in one assignment."""

    student: str
    name: str
    attempts: list[Attempt]
    versions: list[WorkVersion]
    runs: dict[str, Run]  # by the digest of the files that were graded
    decisions: Decisions
    terms: NbgraderTerms  # an extension and a penalty that were given through nbgrader
    read_result: Callable[[Run], Result]  # loads the answers and verdicts, which no grade needs
    # Each of these is a sentence that names a stored file which cannot be read, if there is one.
    damaged_attempt: str = ""
    damaged_run: str = ""


@dataclass(frozen=True)
class VersionGrade:
    """Says what one version of a student's work is worth, or at most can be."""

    version: WorkVersion
    last_run: Run | None  # under any tests
    run: Run | None  # under the tests as they are
    assessment: Assessment
    lateness: Lateness
    ceiling: float  # the most that it can come to, after its late penalty
    is_final: bool  # `ceiling` is its grade
    is_complete: bool  # False while a notebook that is missing or unreadable has no score


@dataclass
class StudentStatus:
    """Holds one student's state and grade in one assignment, and what they follow from."""

    rules: GradingRules = field(repr=False, compare=False)
    facts: StudentFacts = field(repr=False, compare=False)
    student: str
    name: str
    state: State = State.GRADED
    reason: str = ""  # why there is no grade yet
    concerns: list[str] = field(default_factory=list)  # why a person is needed, beyond marking
    assessment: Assessment = field(default_factory=Assessment)
    lateness: Lateness = Lateness()
    versions: list[VersionGrade] = field(default_factory=list)  # the latest last
    counted: VersionGrade | None = None  # the version that counts
    is_chosen: bool = False  # staff chose that version
    time_problem: str = ""  # the concern about a time or date that withholds the grade

    def withhold_grade(self, state: State, reason: str, is_concern: bool = True) -> None:
        """Gives the student no grade. Of several reasons, the first is the one that is shown."""
        if self.state is State.GRADED:
            self.state = state
            self.reason = reason
        if is_concern:
            self.concerns.append(reason)

    @property
    def handed_in(self) -> bool:
        """Says whether the student has a folder in `submitted/`."""
        return bool(self.counted or self.facts.damaged_attempt)

    @property
    def run(self) -> Run | None:
        """Returns the run of the work that counts, if it was made under the tests as they are."""
        return self.counted.run if self.counted else None

    @property
    def last_run(self) -> Run | None:
        """Returns the run that `assessment` is from, even if the tests have changed since."""
        return self.counted.last_run if self.counted else None

    @property
    def result(self) -> Result | None:
        """Returns the answers and verdicts of `last_run`. It reads their file each time."""
        return self.facts.read_result(self.last_run) if self.last_run else None

    @property
    def outdated(self) -> bool:
        """Says whether the work or the tests have changed since grading."""
        return self.counted is not None and self.run is None

    @property
    def tests_changed(self) -> str:
        """Returns a sentence if the tests, or a file that they read, changed after `last_run`."""
        return self.rules.change_since(self.last_run) if self.last_run else ""

    @property
    def waits_for_grader(self) -> bool:
        """Says whether `course grade` is the next step for this work."""
        return self.outdated or self.state is State.FAULT

    @property
    def notes(self) -> list[Note]:
        """Returns what the grader noted about the current work."""
        return self.run.notes if self.run else []

    @property
    def points_so_far(self) -> float:
        """Returns the sum of the scores that there are, before any late penalty."""
        scores = [cell.score or 0 for cell in self.assessment.scores.values()]
        return round(sum(scores), 6)

    @property
    def penalty(self) -> float:
        """Returns the points that are lost for lateness, which are never more than were earned."""
        if not self.lateness.cost:
            return 0.0
        return max(0.0, min(self.lateness.cost, self.points_so_far))

    @property
    def grade(self) -> float | None:
        """Returns the final grade. Only graded work has one, so a 0 was earned."""
        if self.state is not State.GRADED:
            return None
        return round(self.points_so_far - self.penalty, 6)

    @property
    def unmarked(self) -> list[CellKey]:
        """Returns the cells that staff can mark now and have not."""
        run = self.run
        if run is None:
            return []
        keys = []
        for (notebook, name), cell in self.assessment.scores.items():
            if notebook in run.answers and cell.score is None:
                keys.append((notebook, name))
        return keys


def student_status(rules: GradingRules, facts: StudentFacts) -> StudentStatus:
    """Returns the student's state, and their grade or the reason why they have none."""
    status = StudentStatus(rules, facts, facts.student, facts.name)
    if facts.damaged_attempt:
        status.withhold_grade(State.UNREADABLE, facts.damaged_attempt)
        return status
    if not facts.versions:
        _score_absent_work(status)
        return status

    status.versions = [_grade_version(rules, facts, version) for version in facts.versions]
    chosen = _version_chosen_by_staff(status)
    counted = chosen or _version_by_policy(status)
    status.is_chosen = chosen is not None
    status.counted = counted
    status.assessment = counted.assessment
    status.lateness = counted.lateness

    _withhold_for_missing_scores(status)
    status.time_problem = _find_time_problem(status, counted)
    if status.time_problem:
        status.withhold_grade(State.UNMARKED, status.time_problem)
    _note_better_attempt(status, counted)
    return status


def _assessment_of_run(rules: GradingRules, facts: StudentFacts, run: Run) -> Assessment:
    return assess_run(rules.questions, rules.rubrics, rules.named_mistakes, run, facts.decisions)


def _score_absent_work(status: StudentStatus) -> None:
    """Fills in the status of a student with no work, who has a grade only if a person gave one."""
    facts = status.facts
    empty_run = run_of_nothing(status.rules.assignment, list(facts.runs))
    status.assessment = _assessment_of_run(status.rules, facts, empty_run)
    scores = [cell.score for cell in status.assessment.scores.values()]
    if not scores or None in scores:
        reason = GONE if facts.runs else NOTHING_HANDED_IN
        status.withhold_grade(State.MISSING, reason)


# Which version counts


def _grade_version(rules: GradingRules, facts: StudentFacts, version: WorkVersion) -> VersionGrade:
    """Returns the most that a version can be worth. What is not yet settled counts in full."""
    last_run = facts.runs.get(version.digest)
    run = None
    if last_run and not rules.change_since(last_run):
        run = last_run
    lateness = rules.deadlines.lateness(facts.student, version.timed_attempt, facts.terms)
    assessment = Assessment()
    if last_run and not last_run.noted("fault"):
        assessment = _assessment_of_run(rules, facts, last_run)

    is_complete = True
    if run is None or run.noted("fault"):
        points = rules.deadlines.points
        is_final = False
    else:
        points = 0.0
        is_final = not assessment.flagged and not lateness.undecided
        for key, cell in assessment.scores.items():
            notebook, _ = key
            score = cell.score
            if score is not None and notebook not in assessment.flagged:
                points += score
            elif notebook in run.answers:  # a person has still to mark or confirm it
                points += rules.questions[key].cell.points
                is_final = False
            else:  # its notebook is missing or unreadable
                is_final = False
                is_complete = False
    ceiling = max(0, round(points - lateness.cost, 6))
    return VersionGrade(
        version, last_run, run, assessment, lateness, ceiling, is_final, is_complete
    )


def _version_chosen_by_staff(status: StudentStatus) -> VersionGrade | None:
    """Returns the version that staff chose to count, unless another attempt has come since."""
    attempt_count = len(status.facts.attempts)
    for graded in reversed(status.versions):
        for attempt in graded.version.attempts:
            if attempt.chosen_among == attempt_count:
                return graded
    return None


def _version_by_policy(status: StudentStatus) -> VersionGrade:
    """Returns the latest version or the best one, as `course.toml` asks."""
    if status.rules.deadlines.policy.attempt == "latest":
        return status.versions[-1]
    # The best is the one that could still score highest, so that nobody marks an attempt that
    # cannot win. Of two that tie, the later counts.
    return max(
        reversed(status.versions),
        key=lambda graded: (graded.is_complete, graded.ceiling, graded.is_final),
    )


# Why a grade is withheld


def _withhold_for_missing_scores(status: StudentStatus) -> None:
    """Withholds the grade unless the work is graded, every cell has a score and no flag is set."""
    run = status.run
    if run is None:
        reason = status.tests_changed or status.facts.damaged_run or OUTDATED
        status.withhold_grade(State.UNMARKED, reason)
        return
    faults = run.noted("fault")
    if faults:
        status.withhold_grade(State.FAULT, faults[0].text)
        return

    assessment = status.assessment
    unscored = [key for key, cell in assessment.scores.items() if cell.score is None]
    unread_notebooks = {notebook for notebook, _ in unscored if notebook not in run.answers}
    if unread_notebooks:
        _withhold_for_unread_notebooks(status, run, unread_notebooks)
    if assessment.flagged:
        reason = " ".join(["Flagged.", *assessment.concerns])
        status.withhold_grade(State.UNMARKED, reason, is_concern=False)
    if unscored:
        reason = _describe_unscored(status, unscored)
        status.withhold_grade(State.UNMARKED, reason, is_concern=False)
    status.concerns.extend(assessment.concerns)


def _withhold_for_unread_notebooks(status: StudentStatus, run: Run, notebooks: set[str]) -> None:
    """Withholds the grade, with the grader's words on why it could not read these notebooks."""
    notes = [note for note in run.noted("unreadable", "missing") if note.notebook in notebooks]
    distinct_sentences = dict.fromkeys(note.text for note in notes)
    is_unreadable = any(note.kind == "unreadable" for note in notes)
    state = State.UNREADABLE if is_unreadable else State.MISSING
    status.withhold_grade(state, " ".join(distinct_sentences))


def _describe_unscored(status: StudentStatus, unscored: list[CellKey]) -> str:
    """Returns sentences on how many cells are left to mark, and why any has to be marked again."""
    sentences = [f"{len(unscored)} to mark."]
    for key in unscored:
        score = status.assessment.scores[key]
        if score.recheck and not score.is_earlier:  # a changed answer is among the concerns
            exercise = status.rules.questions[key].cell.exercise
            sentences.append(f"{exercise}: {score.recheck}.")
    return " ".join(sentences)


def _order_decides(status: StudentStatus) -> bool:
    """Says whether the order of the attempts decides which of several versions counts."""
    if len(status.versions) < 2 or status.is_chosen:
        return False
    return status.rules.deadlines.policy.attempt == "latest"


def _is_latest_disputed(status: StudentStatus) -> bool:
    """Says whether the latest attempt counts, and Moodle's worksheets leave open which that is."""
    if not _order_decides(status):
        return False
    return any(attempt.is_disputed for attempt in status.facts.attempts)


def _is_order_unknown(status: StudentStatus) -> bool:
    """Says whether the latest attempt counts, and an unreadable time leaves open which that is."""
    if not _order_decides(status):
        return False
    return any(graded.version.timed_attempt.order_unknown for graded in status.versions)


def _may_be_last_terms_due_date(status: StudentStatus, counted: VersionGrade) -> bool:
    """Says whether the student would lose points to a date that the whole class missed by weeks."""
    deadlines = status.rules.deadlines
    if not deadlines.lateness_has_cost or not status.lateness.cost:
        return False
    if status.student in deadlines.extensions:
        return False
    return (
        deadlines.is_weeks_late(counted.version.timed_attempt)
        and status.rules.is_class_weeks_late()
    )


def _advice_to_give_times(assignment: Assignment) -> str:
    return f"Give times with `{assignment.command('deadlines', 'FILE')}`"


def _find_time_problem(status: StudentStatus, counted: VersionGrade) -> str:
    """Returns why a time or a date keeps the grade from being known, and what to do, or ""."""
    assignment = status.rules.assignment
    if _is_latest_disputed(status):
        return (
            "The worksheet does not show which attempt is the latest. Collect a fresh download "
            "with a fresh worksheet. If that does not settle it, choose with "
            f"`{assignment.command('attempts', status.student)}`."
        )
    if _may_be_last_terms_due_date(status, counted):
        due = status.rules.deadlines.due
        return (
            f"The whole class is weeks late, so the due date, {due:%Y-%m-%d}, may be "
            "last term's. Change it in course.toml. If it is right, give an extension of 0 days."
        )
    if status.lateness.undecided:
        advice = _advice_on_unknown_penalty(status)
        return f"The late penalty is unknown: {status.lateness.remark}. {advice}"
    if _is_order_unknown(status):
        choose = assignment.command("attempts", status.student)
        return (
            "Which attempt is the latest is unknown, because a time cannot be read. "
            f"{_advice_to_give_times(assignment)}, or choose with `{choose}`."
        )
    return ""


def _advice_on_unknown_penalty(status: StudentStatus) -> str:
    """Returns a sentence on how staff can supply the fact that the late penalty depends on."""
    assignment = status.rules.assignment
    missing = status.lateness.doubt
    if missing is MissingFact.DUE_DATE:
        return "Set one in course.toml, or waive the deadline there."
    if missing is MissingFact.EXTENSION:
        line = extension_line(assignment.name, status.student, "DATE")
        return (
            f"Write `{line}` under [deadlines.extensions] in course.toml, with their "
            "due date, or with 0 for no extension."
        )
    give_times = _advice_to_give_times(assignment)
    if missing is MissingFact.WHETHER_LATE:
        command = assignment.command("deadlines", "--on-time")
        return f"{give_times}, or count all such work as on time with `{command}`."
    return f"{give_times}, or waive the deadline in course.toml."


# What staff are told about the versions that do not count


def _note_better_attempt(status: StudentStatus, counted: VersionGrade) -> None:
    """Tells staff if they might prefer another version to the one that counts. The grade stays."""
    if len(status.versions) < 2 or status.is_chosen or _is_latest_disputed(status):
        return
    others = [graded for graded in status.versions if graded is not counted]
    best_other = max(others, key=lambda graded: (graded.ceiling, graded.is_final))
    command = status.rules.assignment.command("attempts", status.student)
    if status.rules.deadlines.policy.attempt == "best":
        notice = _notice_if_best_counts(status, counted, best_other)
        advice = f"See `{command}`."
    else:
        notice = _notice_if_latest_counts(status, counted, best_other)
        advice = f"To go back: `{command} --use {best_other.version.number}`"
    if notice:
        status.concerns.append(f"{notice} {advice}")


def _has_damaged_notebook(version: WorkVersion) -> bool:
    """Says whether one of the version's notebooks could be recognised only by its file's name."""
    for copies in version.notebooks.values():
        for copy in copies:
            if not copy.content.notebook:
                return True
    return False


def _notice_if_best_counts(
    status: StudentStatus, counted: VersionGrade, best_other: VersionGrade
) -> str:
    """Returns a sentence if a version was passed over for a damaged or missing notebook, or ""."""
    latest = status.versions[-1]
    if latest is not counted and _has_damaged_notebook(latest.version):
        return "The latest attempt cannot be read, so an earlier one counts."
    grade = status.grade
    if grade is not None and best_other.ceiling > grade:
        number = best_other.version.number
        return f"Attempt {number} could be worth {best_other.ceiling:g}, but it lacks a notebook."
    return ""


def _notice_if_latest_counts(
    status: StudentStatus, counted: VersionGrade, best_other: VersionGrade
) -> str:
    """Returns a sentence if work that may be late has cost the student a better grade, or ""."""
    if not counted.lateness.remark:
        return ""
    is_late = counted.lateness.seconds or counted.version.timed_attempt.late
    subject = "A late attempt" if is_late else "The latest attempt"
    other_points = f"{best_other.ceiling:g}"
    grade = status.grade
    if grade is None:
        return f"{subject} withdrew the grade of {other_points}." if best_other.is_final else ""
    if best_other.ceiling <= grade:
        return ""
    if best_other.is_final:
        return f"{subject} lowered the grade from {other_points} to {grade:g}."
    number = best_other.version.number
    return f"{subject} replaced attempt {number}, which could be worth {other_points}."
