"""What the author should hear of two trial runs: with the model answers, and untouched."""

from collections.abc import Iterator
from contextlib import closing, suppress

from course.exercises.declaration import holds_answers
from course.exercises.proving import problems_of
from course.grade.grader import Grader
from course.grade.replies import Findings
from course.judge.declared import BrokenDeclaration, declared_test
from course.judge.notebook import Judged
from course.model.handed_in import SubmittedCell
from course.model.notebook import SELF_CHECK, Notebook, Role
from course.model.recorder import RECORDER
from course.rebuild.notebook import Rebuilt, Step, rebuild
from course.release.audit import audit
from course.release.handout import Handout, pack_of
from course.release.notebook_exercises import exercise_of
from course.release.pack import DECLARING_PACKAGE, load_to_look
from course.release.proof import Mistakes, Proof, code_as_released, outline_of
from course.release.self_checks import keys_checked
from course.run.session import Session
from course.text.syntax import bound_names, imported_modules


def model_answer_failures(notebook: Notebook, judged: Judged) -> Iterator[str]:
    """A sentence for each limit that the model answers reach, and each test that they fail."""
    file = notebook.path.name
    yield from (f"{file}, with the model answers: {note.text}" for note in judged.notes)
    raised = ""  # by the nearest cell above, which is often why a test fails
    outputs = {step.cell.name: output for step, output in judged.outputs.items() if step.cell}
    for cell in notebook.cells:
        if cell.name in outputs and (error := outputs[cell.name].error):
            raised = f" Before it, cell '{cell.name}' ended with {error.splitlines()[0]}"
        if cell.role is not Role.TEST:
            continue
        verdict = judged.verdicts.get(cell.name)
        if not verdict or verdict.score < round(cell.points, 6) or judged.errors[cell.name]:
            cause = judged.broken.get(cell.name) or judged.errors[cell.name]
            if not cause and verdict and verdict.mistake:
                cause = verdict.mistake.name
            failure = f"the model answer does not earn full marks ({cause}).{raised}"
            yield f"{file}, cell '{cell.name}': {failure}"
        raised = ""


def untouched_warnings(notebook: Notebook, judged: Judged) -> list[str]:
    """A sentence for each test that an untouched notebook passes."""
    return [
        f"{notebook.path.name}, cell '{name}': an untouched notebook earns {verdict.score:g}."
        for name, verdict in judged.verdicts.items()
        if verdict.score
    ]


def as_handed_in(handout: Handout, solved: bool) -> Rebuilt:
    """The notebook with the model answers in it, or else untouched."""
    cells = []
    for cell in handout.cells:
        text = cell.source if solved and cell.is_answer else handout.texts[cell.name]
        cells.append(SubmittedCell(cell.is_code, text, (cell.name,)))
    return rebuild(handout, cells)


class ProvingGrader(Grader):
    """A grader that can also show whether the source is fit to grade against."""

    def trial(self, handout: Handout, solved: bool) -> Judged:
        """Judges the notebook with the model answers in it, or else untouched."""
        files = self.model_files if solved else {}
        judged = self.judge(as_handed_in(handout, solved), files, is_ours=True)
        RECORDER.seen.add(judged.observed)
        return judged

    def self_check_failures(self, handout: Handout) -> Iterator[str]:
        """A sentence for each self-check that does not give the model answer ✓ in the notebook."""
        if not any(SELF_CHECK in cell.tags for cell in handout.cells):
            return
        with closing(Session(self.launcher.with_files(self.model_files))) as session:
            for step in as_handed_in(handout, solved=True).steps:
                if step.runs:
                    session.run(step)
                elif step.cell and SELF_CHECK in step.cell.tags and any(keys_checked(step.cell)):
                    shown = session.run(Step(step.source, is_code=True))
                    if shown.error or "✓ Exercise" not in shown.text:
                        said = (shown.error or shown.text or "nothing").splitlines()[0]
                        place = f"{handout.notebook.path.name}, cell '{step.cell.name}'"
                        yield f"{place}: with the model answer, the self-check says: {said}"

    def model_answer_findings(self) -> Findings:
        """What running the model answers shows."""
        failures: list[str] = []
        for handout in self.handouts:
            failures += model_answer_failures(handout.notebook, self.trial(handout, solved=True))
        unsolved = self.assignment.edited_by_students - self.model_files.keys()
        if failures and unsolved:
            excuse = f"Students write {min(unsolved)}, of which source/ has no model answer."
            return Findings([], [f"{failure} {excuse}" for failure in failures])
        return Findings(failures, [])

    def source_faults(self) -> list[str]:
        """Why the source is unfit to grade against; empty if it is fit."""
        faults = [*audit(self.assignment, self.handouts), *self.model_answer_findings().faults]
        return faults + self.side_files_with_answers()

    def side_files_with_answers(self) -> list[str]:
        """Returns a sentence for each module beside the notebooks that holds an answer."""
        faults = []
        for name, path in self.assignment.side_files.items():
            if path.suffix != ".py":
                continue
            module = name.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
            source = path.read_text("utf-8-sig", errors="replace")
            cannot_be_seen = DECLARING_PACKAGE in imported_modules(source) and load_to_look(module)
            if cannot_be_seen or holds_answers(module) or "STAFF_ONLY" in bound_names(source):
                faults.append(
                    f"The file {name} is staff-only or holds an answer, and every file beside a "
                    "notebook goes to students. Move it to helpers/."
                )
        return faults

    def exercise_findings(self) -> Findings:
        """Returns what the author should know about each exercise's comparison and mistakes."""
        findings = Findings([], [])
        for notebook, cell in self.assignment.graded_cells:
            test = declared_test(cell) if cell.role is Role.TEST else None
            if test is None:
                continue
            place = f"{notebook.path.name}, cell '{cell.name}'"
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

    def proof(self) -> Proof:
        """All that a release learns by running code."""
        confined = self.confine_if_possible()
        faults, warnings = self.model_answer_findings()
        for handout in self.handouts:
            warnings += untouched_warnings(handout.notebook, self.trial(handout, solved=False))
        if not faults:
            findings = self.exercise_findings()
            faults += findings.faults
            warnings += findings.warnings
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
