"""Every answer of the corpus, in its notebook, through the self-check and the hidden test."""

import re

import pytest

from tests.corpus import answers
from tests.corpus.notebooks import tasks

QUICK_SAMPLE = 7  # one answer in so many is in `make test`
SLOW_TO_CALL = ("ex-2-5c", "ex-2-9b", "ex-2-11")
every_task = pytest.mark.parametrize("task", tasks().values(), ids=tasks())


def case(place, answer):
    marks = [pytest.mark.slow] if place % QUICK_SAMPLE or answer.cell_id in SLOW_TO_CALL else []
    return pytest.param(answer, id=f"{answer.cell_id}: {answer.name}", marks=marks)


@pytest.mark.parametrize("answer", [case(*numbered) for numbered in enumerate(answers())])
def test_an_answer_gets_its_name_and_its_points(answer):
    task = tasks()[answer.cell_id]
    limit = {"seconds": 0.3} if answer.name == "Takes too long" else {}
    namespace = task.answered(answer.source)
    said = task.self_check(namespace, **limit)
    promised, earned = task.points_on_both_sides(namespace, **limit)
    if answer.kind == "right":
        assert (said, promised, earned) == ("right", task.points, task.points)
        return
    assert earned < task.points and promised < task.points
    assert said.lower() == answer.name.lower()
    if re.match("Not attempted|Calls a library", answer.name):
        assert earned == 0


@every_task
def test_the_model_answer_earns_the_points_of_its_cell(task):
    namespace = task.answered(task.model_answer)
    assert task.self_check(namespace) == "right"
    assert task.grade(namespace).earned == task.points
    assert sum(check.points for check in task.exercise.checks) == pytest.approx(task.points)


def test_the_corpus_has_the_declared_mistakes_and_a_right_answer_to_each_exercise():
    assert {answer.cell_id for answer in answers() if answer.kind == "right"} == set(tasks())
    # test_declarations.py tries the mistakes that are known by their numbers.
    mistakes = [mistake for task in tasks().values() for mistake in task.exercise.mistakes]
    declared = {mistake.name for mistake in mistakes if mistake.seen or not mistake.made_by}
    assert declared <= {name for answer in answers() for name in answer.name.split("; ")}


@every_task
def test_no_hint_or_advice_holds_a_line_of_the_model_answer(task):
    solution = re.split(r"### (?:BEGIN|END) SOLUTION", task.model_answer)[1]
    lines = [line.strip().removeprefix("return ") for line in solution.splitlines()]
    told = repr(task.exercise.spec)
    assert [line for line in lines if len(line) > 11 and line in told] == []


def copied_from(message, source):
    """The answers of a simulated student who pastes in each piece of code of the message."""
    head, *body = source.rstrip().split("\n")
    pieces = re.findall(r"`([^`]+)`", message) + re.findall(r"(?m)^Line \d+:  (.*)", message)
    pieces += re.findall(r"(?m)^Expected\n  (.*)", message)
    for piece in dict.fromkeys(pieces):
        yield f"{head}\n    return {piece}\n"
        for place in range(len(body)):
            for line in (f"    {piece}", f"    return {piece}"):
                yield "\n".join([head, *body[:place], line, *body[place + 1 :], ""])
            yield "\n".join([head, *body[:place], f"    {piece}", *body[place:], ""])
        for old in dict.fromkeys(pieces):
            yield f"{head}\n" + "\n".join(body).replace(old, piece) + "\n"


@pytest.mark.slow
@every_task
def test_copying_from_the_messages_never_reaches_full_marks(task):
    head = task.model_answer.split("\n")[0]
    first = [*task.spec.parameters, "0"][0]
    results = ["None", "0", first, f"{first}, {first}", f"{first} * 1", f"np.mean({first})"]
    waiting, seen = [f"{head}\n    return {result}\n" for result in results], set()
    while waiting and len(seen) < 150:
        if (source := waiting.pop(0)) not in seen:
            seen.add(source)
            message = task.message(task.answered(source))
            assert not message.startswith("✓"), source
            waiting += copied_from(message, source)
    assert len(seen) > len(results)


@pytest.mark.parametrize("cell_id", ["ex-2-9a", "ex-2-9b"])
def test_the_folds_are_drawn_with_alt_text(cell_id):
    task = tasks()[cell_id]
    shown = task.shown(task.answered(task.model_answer))
    assert re.search(
        r'role="img" aria-label="[^"]*(Fold 2 holds|Round 2 trained on) the', shown.markup
    )
    assert re.search(r"(?m)^(fold|round) 2 .*●", shown.text)
