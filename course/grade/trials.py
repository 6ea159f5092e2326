"""Tries the tests on the model answers and on an untouched notebook, and reports to the author."""

from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path

from course.exercises.declaration import holds_answers
from course.exercises.proving import problems_of
from course.grade.grader import Grader
from course.judge.declared import BrokenDeclaration, declared_test
from course.judge.notebook import Judged
from course.model.handed_in import SubmittedCell
from course.model.notebook import SELF_CHECK, SET_UP, Cell, Notebook, Role
from course.model.recorder import RECORDER
from course.rebuild.notebook import Rebuilt, Step, rebuild
from course.release.audit import audit
from course.release.handout import Handout, pack_of
from course.release.notebook_exercises import exercise_of
from course.release.pack import DECLARING_PACKAGE, try_import
from course.release.proof import Mistakes, Proof, ReleasedCode, code_as_released, outline_of
from course.release.self_checks import keys_checked
from course.run.session import Session
from course.text.syntax import bound_names, imported_modules


@dataclass
class Findings:
    """Holds sentences for the author. A fault stops the command, and a warning does not."""

    faults: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def place_of(notebook: Notebook, cell_name: str) -> str:
    """Returns the words that tell the author where a cell is."""
    return f"{notebook.path.name}, cell '{cell_name}'"


def passes_fully(test: Cell, judged: Judged) -> bool:
    """Says whether the test gave all of its points, and raised no error."""
    verdict = judged.verdicts.get(test.name)
    if not verdict or judged.errors[test.name]:
        return False
    return not verdict.falls_short_of(test.points)


def cause_of_failure(test: Cell, judged: Judged) -> str:
    """Returns why the test broke, or else its error, or else the name of the mistake."""
    cause = judged.broken.get(test.name) or judged.errors[test.name]
    verdict = judged.verdicts.get(test.name)
    if not cause and verdict and verdict.mistake:
        return verdict.mistake.name
    return cause


def model_answer_failures(notebook: Notebook, judged: Judged) -> Iterator[str]:
    """Gives a sentence for each limit that the model answers reach, and each test they fail."""
    for note in judged.notes:
        yield f"{notebook.path.name}, with the model answers: {note.text}"
    errors = {step.cell.name: output.error for step, output in judged.outputs.items() if step.cell}
    error_above = ""  # the last since the previous test, which is often why this one fails
    for cell in notebook.cells:
        if error := errors.get(cell.name):
            error_above = f" Before it, cell '{cell.name}' ended with {error.splitlines()[0]}"
        if cell.role is not Role.TEST:
            continue
        if not passes_fully(cell, judged):
            cause = cause_of_failure(cell, judged)
            failure = f"the model answer does not earn full marks ({cause}).{error_above}"
            yield f"{place_of(notebook, cell.name)}: {failure}"
        error_above = ""


def untouched_warnings(notebook: Notebook, judged: Judged) -> Iterator[str]:
    """Gives a sentence for each test that gives an untouched notebook points."""
    for name, verdict in judged.verdicts.items():
        if verdict.score:
            yield f"{place_of(notebook, name)}: an untouched notebook earns {verdict.score:g}."


def as_handed_in(handout: Handout, solved: bool) -> Rebuilt:
    """Returns the notebook with the model answers in it if it is `solved`, or else untouched."""
    cells = []
    for cell in handout.cells:
        text = cell.source if solved and cell.is_answer else handout.texts[cell.name]
        cells.append(SubmittedCell(cell.is_code, text, (cell.name,)))
    return rebuild(handout, cells)


def is_for_staff(name: str, path: Path) -> bool:
    """Says whether the Python file with this relative `name` must not reach students.

    That includes one that declares exercises and cannot be loaded, since it may hold an answer.
    """
    module = name.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
    source = path.read_text("utf-8-sig", errors="replace")
    if DECLARING_PACKAGE in imported_modules(source):
        loading_error = try_import(module)  # `holds_answers` sees only a loaded module
        if loading_error:
            return True
    return holds_answers(module) or "STAFF_ONLY" in bound_names(source)


class ProvingGrader(Grader):
    """Adds to the grader the checks of whether the source is fit to grade against."""

    def trial(self, handout: Handout, solved: bool) -> Judged:
        """Judges the notebook with the model answers in it if it is `solved`, or else untouched."""
        files = self.model_files if solved else {}
        judged = self.judge(as_handed_in(handout, solved), files, is_trusted=True)
        # It ran in another process. What it read there is an input of this worker's results too.
        RECORDER.seen.add(judged.observed)
        return judged

    def self_check_failures(self, handout: Handout) -> Iterator[str]:
        """Gives a sentence for each self-check in the notebook that denies the model answer a ✓.

        If the set-up cell fails, they all would, so only its error is given.
        """
        if not any(SELF_CHECK in cell.tags for cell in handout.cells):
            return
        with closing(Session(self.launcher.with_files(self.model_files))) as session:
            for step in as_handed_in(handout, solved=True).steps:
                if step.runs:
                    error = session.run(step).error
                    if error and step.cell and SET_UP in step.cell.tags:
                        place = place_of(handout.notebook, step.cell.name)
                        yield f"{place}: the set-up cell ends with {error.splitlines()[0]}"
                        return
                elif step.cell and SELF_CHECK in step.cell.tags and any(keys_checked(step.cell)):
                    # A test does not count among the steps that run. Its visible part, which
                    # calls the self-check, is run here as a student would run it.
                    output = session.run(Step(step.source, is_code=True))
                    if output.error or "✓ Exercise" not in output.text:
                        said = (output.error or output.text or "nothing").splitlines()[0]
                        place = place_of(handout.notebook, step.cell.name)
                        yield f"{place}: with the model answer, the self-check says: {said}"

    def model_answer_findings(self) -> Findings:
        """Returns where the model answers fail.

        That is only a warning if students write a file for which there is no model answer.
        """
        failures: list[str] = []
        for handout in self.handouts:
            judged = self.trial(handout, solved=True)
            failures += model_answer_failures(handout.notebook, judged)
        unsolved = self.assignment.edited_by_students - self.model_files.keys()
        if failures and unsolved:
            excuse = f"Students write {min(unsolved)}, of which source/ has no model answer."
            return Findings(warnings=[f"{failure} {excuse}" for failure in failures])
        return Findings(faults=failures)

    def source_faults(self) -> list[str]:
        """Returns the reasons why the source is unfit to grade against, if there are any."""
        faults = list(audit(self.assignment, self.handouts))
        faults += self.model_answer_findings().faults
        faults += self.side_files_with_answers()
        return faults

    def side_files_with_answers(self) -> list[str]:
        """Returns a sentence for each module beside the notebooks that holds an answer."""
        faults = []
        for name, path in self.assignment.side_files.items():
            if path.suffix == ".py" and is_for_staff(name, path):
                faults.append(
                    f"The file {name} is staff-only or holds an answer, and every file beside a "
                    "notebook goes to students. Move it to helpers/."
                )
        return faults

    def exercise_findings(self) -> Findings:
        """Returns what the author should know about each exercise's comparison and mistakes."""
        findings = Findings()
        for notebook, cell in self.assignment.graded_cells:
            test = declared_test(cell) if cell.role is Role.TEST else None
            if test is None:
                continue
            place = place_of(notebook, cell.name)
            for notice in test.exercise.recording.notices:
                findings.warnings.append(f"{place}, `{test.name}`: {notice}")
            problems = exercise_of(cell).problems if cell.declares else problems_of(test.exercise)
            for problem in problems:
                sentences = findings.faults if problem.is_fault else findings.warnings
                sentences.append(f"{place}: {problem.text}")
        return findings

    def declared_mistakes(self) -> Mistakes:
        """Returns the mistakes that each declared exercise can name."""
        mistakes: Mistakes = {}
        for notebook, cell in self.assignment.graded_cells:
            with suppress(BrokenDeclaration):  # which is among the faults
                if cell.role is Role.TEST and (test := declared_test(cell)):
                    advice = {mistake.name: mistake.advice for mistake in test.exercise.mistakes}
                    mistakes[f"{notebook.name}/{cell.name}"] = advice
        return mistakes

    def released_code(self) -> ReleasedCode:
        """Returns the code that students get, and the declared mistakes. It runs no trial."""
        code = [code_as_released(handout) for handout in self.handouts]
        return ReleasedCode(code=code, mistakes=self.declared_mistakes())

    def proof(self) -> Proof:
        """Returns all that a release learns by running code."""
        confined = self.confine_if_possible()
        of_model_answers = self.model_answer_findings()
        faults = of_model_answers.faults
        warnings = of_model_answers.warnings
        for handout in self.handouts:
            judged = self.trial(handout, solved=False)
            warnings += untouched_warnings(handout.notebook, judged)
        if not faults:
            of_exercises = self.exercise_findings()
            faults += of_exercises.faults
            warnings += of_exercises.warnings
            for handout in self.handouts:
                faults += self.self_check_failures(handout)
        faults += self.side_files_with_answers()
        faults += pack_of(self.assignment).faults_once_loaded()
        code = [code_as_released(handout) for handout in self.handouts]
        exercises = [outline_of(spec) for spec in pack_of(self.assignment).specs]
        return Proof(
            confined=confined,
            faults=faults,
            warnings=warnings,
            code=code,
            exercises=exercises,
            mistakes=self.declared_mistakes(),
            taught=sorted(pack_of(self.assignment).taught),
        )
