"""What the author should hear of two trial runs: with the model answers, and untouched."""

from collections.abc import Iterator

from course.judge.notebook import Judged
from course.model.notebook import Notebook, Role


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
