"""Grades one submission after another, inside a worker process."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from course.grade.autograded import autograded_notebook, pictures_named, task_work
from course.grade.notes import final_notes, notes_of_run
from course.grade.replies import Graded
from course.judge.declared import declared_test
from course.judge.notebook import Judged, judge_notebook
from course.model.assignment import Assignment
from course.model.files import write_atomically
from course.model.marks import questions_of
from course.model.notebook import SELF_CHECK, SHOW_ONLY, Notebook, Role
from course.model.recorder import RECORDER, Observed
from course.rebuild.notebook import Rebuilt, rebuild
from course.rebuild.submission import RebuiltSubmission, own_files, read_submission
from course.records import ADDED_CELLS, Behaviour, NotebookResult
from course.release.handout import Handout, make_handout
from course.release.side_files import released_side_files
from course.run.launcher import CannotConfine, Launcher, carried_modules
from course.run.probe import check_confinement
from course.run.starting import ServerLink


def seconds_by_cell(judged: Judged) -> dict[str, float]:
    """Returns the processor time of each of our cells, and of all the added cells together."""
    seconds: dict[str, float] = {}
    for step, spent in judged.seconds.items():
        name = step.cell.name if step.cell else ADDED_CELLS
        seconds[name] = round(seconds.get(name, 0) + spent, 3)
    return seconds


def attach_pictures(rebuilt: Rebuilt, files: dict[str, Path], limit_mb: int) -> None:
    """Attaches to each text cell of the student's those of their picture files that it names."""
    for step in rebuilt.steps:
        if step.is_code or not step.is_students:
            continue
        for name, picture in pictures_named(step.source, files, limit_mb).items():
            step.attachments.setdefault(name, picture)
        if step.cell and step.cell.is_answer:
            rebuilt.answers[step.cell.name].attachments = step.attachments


def attach_outputs(rebuilt: Rebuilt, judged: Judged) -> None:
    """Gives each answer the output of its cell."""
    for step, output in judged.outputs.items():
        if step.cell and step.cell.is_answer:
            rebuilt.answers[step.cell.name].output = output


class Grader:
    """Runs an assignment's tests. The working directory must be a scratch folder of its own."""

    def __init__(self, assignment: Assignment, workspace: Path) -> None:
        self.assignment = assignment
        self.workspace = workspace
        self.limits = assignment.limits
        self.link: ServerLink | None = None  # without one, it starts a fork server of its own

    @cached_property
    def handouts(self) -> list[Handout]:
        """Returns the assignment's notebooks as students get them."""
        return [make_handout(self.assignment, notebook) for notebook in self.assignment.notebooks]

    @cached_property
    def model_files(self) -> dict[str, Path]:
        """Returns the modules that hold model answers, by relative path."""
        return self.assignment.solved_modules

    @cached_property
    def launcher(self) -> Launcher:
        """Returns what starts the students' processes. The first use may raise CannotConfine."""
        link = self.link
        self.link = None  # a link serves once, even if this fails
        launcher = Launcher(self.assignment, self.limits, self.given_code(), link or self.workspace)
        launcher.side_files = self.write_side_files()
        if self.limits.confine:
            check_confinement(self.assignment, launcher)
        return launcher

    def write_side_files(self) -> dict[str, Path]:
        """Writes the assignment's data and modules as released, and returns their paths."""
        edited_by_students = self.assignment.edited_by_students
        paths = {}
        for name, content in released_side_files(self.assignment).items():
            # A test reads the given files too, but must not take our copy for the student's.
            folder = self.workspace / "edited" if name in edited_by_students else Path.cwd()
            paths[name] = folder / name
            write_atomically(paths[name], content)
        return paths

    def given_code(self) -> list[str]:
        """Returns the released text of each cell that runs and is no test."""
        texts = []
        for handout in self.handouts:
            for cell in handout.cells:
                if cell.is_code and cell.role is not Role.TEST and SHOW_ONLY not in cell.tags:
                    texts.append(handout.texts[cell.name])
        return texts

    def fill_caches(self) -> None:
        """Works out what all workers share, before they are forked from this one.

        An error is passed over, since it comes up again where the same thing is next needed.
        """
        with suppress(Exception, SystemExit):
            self.write_side_files()
            for handout in self.handouts:
                for cell in handout.cells:
                    if SELF_CHECK in cell.tags:
                        declared_test(cell)
            carried_modules(self.assignment)

    def confine_if_possible(self) -> bool:
        """Turns confinement off if this system has none, and says whether it is on.

        Call this only before running the course's own code, which any system may run.
        """
        try:
            return self.launcher.limits.confine
        except CannotConfine:
            self.limits = self.limits.model_copy(update={"confine": False})
            return False

    def observed(self) -> Observed:
        """Returns all that the course's own code has read so far."""
        return RECORDER.observed()

    def judge(
        self, rebuilt: Rebuilt, files: Mapping[str, Path], is_trusted: bool = False
    ) -> Judged:
        """Runs and tests a notebook, with a student's `files` in place of the given ones.

        `is_trusted` says that it holds no student's code, so its list of files read is believed.
        """
        launcher = self.launcher.with_files(files)
        return judge_notebook(rebuilt, launcher, self.model_files, is_trusted)

    def attempted_behaviours(
        self, notebook: Notebook, rebuilt: Rebuilt, judged: Judged
    ) -> dict[str, Behaviour]:
        """Returns what each wrong answer did, by test.

        An untouched answer is left out, so that it cannot get the points of a named mistake.
        """
        questions = questions_of(self.assignment)
        behaviours = {}
        for name, behaviour in judged.behaviours.items():
            cells = questions[notebook.name, name].answer_cells
            if not cells or any(rebuilt.answers[cell.name].attempted for cell in cells):
                behaviours[name] = behaviour
        return behaviours

    def grade_notebook(
        self, notebook: Notebook, submission: RebuiltSubmission, graded: Graded
    ) -> None:
        """Adds one notebook's result, notes and autograded file to `graded`."""
        file, rebuilt = submission.notebooks[notebook.name]
        student_files, file_notes = own_files(self.assignment, submission.files, file)
        judged = self.judge(rebuilt, student_files)
        attach_pictures(rebuilt, student_files, self.limits.value_mb)
        attach_outputs(rebuilt, judged)
        notes = [*rebuilt.notes, *file_notes, *notes_of_run(judged, self.assignment.course.root)]
        graded.notes.extend(final_notes(notebook, judged, notes, rebuilt.doubts_if_points_lost))
        graded.observed.add(judged.observed)
        graded.notebooks[notebook.name] = NotebookResult(
            file=file,
            answers=rebuilt.answers,
            verdicts=judged.verdicts,
            behaviours=self.attempted_behaviours(notebook, rebuilt, judged),
            seconds=seconds_by_cell(judged),
            task_work=task_work(rebuilt.steps, judged.outputs),
        )
        graded.files[notebook.path.name] = autograded_notebook(
            notebook, rebuilt.steps, judged.outputs, judged.verdicts
        )

    def grade(self, student: str) -> Graded:
        """Grades what is in the student's folder of submitted/. It stores nothing."""
        submission = read_submission(self.assignment, self.handouts, student)
        graded = Graded(notes=submission.notes)
        for handout in self.handouts:
            notebook = handout.notebook
            if notebook.name in submission.notebooks:
                self.grade_notebook(notebook, submission, graded)
            else:
                # The formgrader needs a notebook in which to enter a score, so it gets a blank one.
                blank = rebuild(handout, []).steps
                graded.files[notebook.path.name] = autograded_notebook(notebook, blank, {}, {})
        graded.observed.add(self.observed())
        return graded
