"""What the author should hear of two trial runs: with the model answers, and untouched."""

from collections.abc import Iterator

from course.grade.grader import Grader
from course.grade.replies import Findings
from course.judge.notebook import Judged
from course.model.handed_in import SubmittedCell
from course.model.notebook import Notebook, Role
from course.rebuild.notebook import rebuild
from course.release.audit import audit, feedback_faults, possible_leaks
from course.release.handout import Handout, pack_of

FIRST_ENGINE = "helpers/selfcheck.py"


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
    """A sentence for each test that an untouched notebook passes or breaks."""
    scored = {name: f"earns {v.score:g}" for name, v in judged.verdicts.items() if v.score}
    broken = {name: f"breaks the test ({why})" for name, why in judged.broken.items()}
    return [
        f"{notebook.path.name}, cell '{name}': an untouched notebook {outcome}."
        for name, outcome in (scored | broken).items()
    ]


class ProvingGrader(Grader):
    """A grader that can also show whether the source is fit to grade against."""

    def trial(self, handout: Handout, solved: bool) -> Judged:
        """Judges the notebook with the model answers in it, or else untouched."""
        cells = [
            SubmittedCell(
                c.is_code, c.source if solved and c.is_answer else handout.texts[c.name], (c.name,)
            )
            for c in handout.cells
        ]
        return self.judge(rebuild(handout, cells), self.model_files if solved else {})

    def check_source(self, wording_too: bool) -> Findings:
        """What reading the release and running the model answers show."""
        faults = list(audit(self.assignment, self.handouts))
        faults += feedback_faults(self.assignment) if wording_too else []
        failures = [
            failure
            for handout in self.handouts
            for failure in model_answer_failures(handout.notebook, self.trial(handout, solved=True))
        ]
        unsolved = self.assignment.edited_by_students - self.model_files.keys()
        if failures and unsolved:
            excuse = f"Students write {min(unsolved)}, of which source/ has no model answer."
            return Findings(faults, [f"{failure} {excuse}" for failure in failures])
        return Findings(faults + failures, [])

    def source_faults(self) -> list[str]:
        """Why the source is unfit to grade against; empty if it is fit."""
        # Version 0.1.0 never looked at the wording, and a folder that it made has to keep grading.
        return self.check_source(FIRST_ENGINE not in pack_of(self.assignment).files).faults

    def release_findings(self) -> Findings:
        """The source's faults and warnings, with those that no score depends on."""
        untouched = [
            warning
            for handout in self.handouts
            for warning in untouched_warnings(handout.notebook, self.trial(handout, solved=False))
        ]
        faults, warnings = self.check_source(wording_too=True)
        leaks = possible_leaks(self.assignment, self.handouts)
        return Findings(faults, warnings + leaks + untouched)
