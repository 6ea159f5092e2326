"""Find the slip by mending it: try small edits of the student's code until one is right.

This needs no solving code and no list of mistakes, so it works for any exercise.
"""

import ast
import copy
import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np

from course.exercises.clock import OutOfTime
from course.exercises.evidence.candidates import all_edits
from course.exercises.evidence.declared import by_numbers
from course.exercises.evidence.edit import LIKELY, REMOTE, Edit, applied, outermost
from course.exercises.evidence.failure import Failure
from course.exercises.evidence.tracing import traced
from course.exercises.examination import Examination
from course.exercises.finding import Finding
from course.exercises.reading import Parts, parts_agree
from course.exercises.wording import listed

# An edit can make a loop endless, or make an array double in each round.
SLOWDOWN_ALLOWED, SECONDS_AT_LEAST = 10, 0.03
MOST_FIRST_STEPS = 6
LONGEST_QUOTE = 60  # characters
LONGEST_CODE = 1500  # nodes


def variant(exam: Examination, edit: Edit) -> Any:
    """The student's function with the edit made, or None. It gets copies of the data it names."""
    code = exam.code
    try:
        namespace = code.notebook | copy.deepcopy(code.notebook_containers)
        edited = compile(applied(edit, code.lines, code.definitions), "<edited>", "exec")
        exam.runner.call(exec, edited, namespace)
    except (Exception, OutOfTime):
        return None
    return namespace[code.definitions[0].name]


def outcome(exam: Examination, function: Any, case: int) -> Parts | None:
    """What an edited function gives for one case, if it gives a result in time."""
    usual = max(trial.seconds for trial in exam.trials)
    # A function that raised has not shown how long it takes to finish.
    usual = max(usual, SECONDS_AT_LEAST) if exam.raising else usual
    allowed = SLOWDOWN_ALLOWED * usual + SECONDS_AT_LEAST
    # An edit can send inf into LAPACK, which then prints past Python, or never comes back.
    with exam.runner.limited_to(allowed), np.errstate(all="raise", under="ignore"):
        trial = exam.runner.run(function, exam.cases[case])
    if isinstance(trial.error or trial.reading_error, FloatingPointError) and exam.meets_infinity:
        with exam.runner.limited_to(allowed), np.errstate(all="ignore"):
            trial = exam.runner.run(function, exam.cases[case])
    return trial.parts


def in_context(exam: Examination, edit: Edit) -> tuple[str, str]:
    """The old and the new text. A lone name or number comes with the expression around it."""
    around: ast.AST = edit.changes[0][0]
    while isinstance(around, ast.Name | ast.Constant | ast.Tuple | ast.Slice):
        parents = [p for p in exam.code.nodes(ast.expr) if around in ast.iter_child_nodes(p)]
        if not parents or len(ast.unparse(parents[0])) > LONGEST_QUOTE:
            break
        around = parents[0]
    # deepcopy takes its memo as "already copied", which swaps those nodes.
    values = [(node, new) for node, new in edit.changes if isinstance(node, ast.expr)]
    swaps = {id(node): ast.parse(new, mode="eval").body for node, new in values}
    return ast.unparse(around), ast.unparse(copy.deepcopy(around, swaps))


def finding_for(exam: Examination, edit: Edit) -> Finding:
    """What the edit says about the code. It keeps the new text back if that is the answer."""
    node, advice = edit.changes[0][0], edit.advice
    if isinstance(node, ast.expr) and edit.name != "Uses a notebook variable":
        old, new = in_context(exam, edit)
        needs = f" where it needs `{new}`" if exam.spec["show_expected"] else ", which is not right"
        advice += f" Line {edit.line} has `{old}`{needs}."
    lines = sorted({node.lineno for node, _ in edit.changes} - {edit.line})
    if lines and edit.group:
        advice += f" The same goes for line {listed(list(map(str, lines)))}."
    advice = " ".join(advice.split()) or f"Look again at line {edit.line}."
    return Finding(edit.name, advice, line=exam.code.quote(edit.line))


def finding_for_both(exam: Examination, first: Edit, second: Edit) -> Finding:
    """Two edits. If one lies inside the other, they are told as one change."""
    both = first.joined([second])
    merged = tuple(outermost(both))
    if len(merged) == len(both.changes):
        return finding_for(exam, first).also(finding_for(exam, second), again=True)
    name = "; ".join(dict.fromkeys([first.name, second.name]))
    return finding_for(exam, Edit(name, both.rank, merged, f"{first.advice} {second.advice}"))


def idle_lines_last(edits: list[Edit], matters: dict[int, bool]) -> Iterator[Edit]:
    """The edits, but last those of lines found not to matter. `matters` may grow meanwhile."""
    postponed = []
    for edit in edits:
        if any(matters.get(node.lineno, True) for node, _ in edit.changes):
            yield edit
        else:
            postponed.append(edit)
    yield from postponed


def repair(exam: Examination, failure: Failure | None, has_name: bool) -> Finding | None:
    """The edit, or the two, after which the function is right on every case.

    Failing that, an edit that puts one part of the result right, or leaves a declared mistake.
    If the symptom `has_name` already, a slow function is only given the likely edits.
    """
    if not exam.code.definitions or len(list(exam.code.nodes(ast.AST))) > LONGEST_CODE:
        return None
    spec, order, probe = exam.spec, exam.order, (exam.raising or exam.wrong)[0]
    right, before = exam.right[probe], exam.outcomes[probe]
    spoilt = [p for p in range(len(right)) if not parts_agree(before, right, spec, [p])]
    declared = [gives[probe] for mistake in spec["mistakes"] for gives in mistake["gives"]]

    def is_right(function: Any, parts: list[int] | None = None) -> bool:
        return all(
            parts_agree(outcome(exam, function, c), exam.right[c], spec, parts) for c in order
        )

    def distance(parts: Parts | None) -> float:
        if not parts or [p.shape for p in parts] != [p.shape for p in right]:
            return np.inf
        gaps = (abs(theirs - wanted).sum() for theirs, wanted in zip(parts, right, strict=True))
        return float(np.nan_to_num(sum(gaps), nan=np.inf))

    unedited = variant(exam, Edit("", REMOTE, ()))
    if not unedited or is_right(unedited):  # what runs is not the code that we have read
        return None
    trace = traced(exam, probe)
    edits = all_edits(exam, failure, trace)
    if has_name and trace.is_slow:
        edits = [edit for edit in edits if edit.rank == LIKELY]
    matters: dict[int, bool] = {}  # by line: whether an edit of it has changed a wrong part
    second_steps: list[Edit] = []
    first_steps: list[tuple[int, float, Edit]] = []  # how promising, how far off, and the edit
    partly: Finding | None = None
    with_declared: Finding | None = None
    in_order = idle_lines_last(edits, matters)
    for edit in itertools.takewhile(lambda _: exam.runner.has_time, in_order):
        function = variant(exam, edit)
        after = function and outcome(exam, function, probe)
        mended = [part for part in spoilt if parts_agree(after, right, spec, [part])]
        if len(mended) == len(spoilt) and is_right(function):
            return finding_for(exam, edit)
        if after and trace.is_slow and not matters.get(edit.line):
            matters[edit.line] = not parts_agree(after, before, spec, spoilt)
        if after or not before:  # one that breaks working code is no second step either
            second_steps.append(edit)
        some = before and 0 < len(mended) < len(spoilt) and not spec["reader"]
        if some and is_right(function, mended):
            first_steps.append((0, 0, edit))
            partly = partly or (None if exam.raising else finding_for(exam, edit))
        elif after and edit.rank < REMOTE and not parts_agree(after, before, spec):
            is_declared = any(parts_agree(after, given, spec) for given in declared)
            if edit.keeps_the_rest or is_declared or distance(after) < distance(before):
                first_steps.append((2 - edit.keeps_the_rest - is_declared, distance(after), edit))
            if edit.keeps_the_rest and is_declared and not with_declared:
                outcomes = [outcome(exam, function, case) for case in range(len(exam.cases))]
                known = by_numbers(outcomes, spec, exam.code.words)
                with_declared = known and known.also(finding_for(exam, edit))
    # Code that is right wherever it does not raise has a sound method. Two edits would make it
    # another one, and blame steps that are not at fault.
    if with_declared or set(exam.wrong) == set(exam.raising) != set(order):
        return with_declared
    if trace.is_slow:
        return partly
    first_steps.sort(key=lambda step: step[:2])
    pairs = itertools.product([edit for *_, edit in first_steps[:MOST_FIRST_STEPS]], second_steps)
    for first, second in itertools.takewhile(lambda _: exam.runner.has_time, pairs):
        if (function := variant(exam, first.joined([second]))) and is_right(function):
            return finding_for_both(exam, first, second)
    return partly
