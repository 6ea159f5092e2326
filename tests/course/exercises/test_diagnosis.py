"""What is said about answers to an author's new exercises, most of which declare no mistakes."""

import re
import textwrap
import time
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from course.exercises import Check, Exercise, Mistake, edit, self_checks
from course.exercises.clock import WATCH_INTERVAL
from course.exercises.selfcheck import SelfCheck
from tests.corpus.notebooks import run_cell
from tests.courses import ROOT


def spread(table, weight):
    """Each column's mean, and the weighted mean square of the whole table."""
    return table.mean(axis=0), weight * np.mean(table**2) + 1 / weight


def tables(rng):
    shapes = [(3, 2), (4, 5), (7, 3), (2, 4)]
    return [(rng.normal(1, 2, shape).round(2), round(rng.uniform(1.5, 4), 2)) for shape in shapes]


def share(a, b):
    whole = a + b
    return a / whole


def pairs(rng):
    numbers = rng.permutation(np.arange(3, 30)).tolist()
    return [(numbers[0],) * 2, (numbers[1],) * 2, *zip(numbers[2:6], numbers[6:10], strict=True)]


def position(x, seq):
    return sum(item < x for item in seq)


def sequences(rng):
    return [(5, []), (3, [1, 3, 8]), (9, (2, 4)), (0, [1, 2]), (int(rng.randint(3, 6)), [1, 2, 7])]


def declared(reference, *checks, **more):
    words = {"key": "9.9", "returns": "the result", "reread": "A heading", "hints": []}
    return Exercise(reference=reference, checks=checks, **words | more)


SPREAD = declared(spread, Check("Right", 2, tables), parts=["means", "size"])
SHARE = declared(share, Check("Right", 1, pairs))
POSITION = declared(position, Check("Right", 1, sequences))
KEPT = "def kept(n, ns=[]):\n    ns.append(n)\n    return sum(ns)"
MEANS, SIZE = "table.mean(axis=0)", "weight * np.mean(table**2) + 1 / weight"


def answer(exercise, body, above=""):
    name, parameters = exercise.spec.name, ", ".join(exercise.spec.parameters)
    source = f"{above}\ndef {name}({parameters}):\n{textwrap.indent(body, '    ')}\n"
    return run_cell(source, {"np": np, "__name__": "__main__"})[name]


def finding_for(function, exercise, seconds=10):
    spec = replace(exercise.spec, calling=replace(exercise.spec.calling, seconds=seconds))
    return SelfCheck({"9.9": spec}).judge("9.9", function).finding


def said(exercise, body, above=""):
    return finding_for(answer(exercise, body, above), exercise)


@pytest.fixture
def shown(monkeypatch):
    outputs = []
    monkeypatch.setattr("course.exercises.selfcheck.display", outputs.append)
    return outputs


@pytest.mark.parametrize(
    ("body", "name", "words"),
    [
        (f"return {MEANS}, weight * math.pi", "Missing import", "module of that name"),
        (f"return mean(table, 0), {SIZE}", "Missing import", "`numpy`"),
        (f"return tabel.mean(0), {SIZE}", "Undefined name", "Did you mean `table`?"),
        (f"return table.maen(0), {SIZE}", "No such attribute", "has no `maen`"),
        (f"return table.mean(axes=0), {SIZE}", "Wrong keyword", "`axes`"),
        (f"return {MEANS}, weight * np.mean(table^2)", "^ is not a power", "`**`"),
        ("if table > weight:\n    return 1", "An array where one yes or no is needed", "(3, 2)"),
        ("return table @ table, weight", "Shapes do not fit", "shape (3, 2)"),
        ("return table[len(table) / 2], weight", "Not a whole number", "`table[len(table) / 2]`"),
        ("rows = table.copy().sort()\nreturn rows.mean(0), weight", "A value is None", "`sort`"),
        (f"return table.mean(), {SIZE}", "Wrong shape", "should be of shape (2,)"),
        (f"return {MEANS}.round(2), {SIZE}", "Not precise enough", "nearest 0.01"),
        (f"return {MEANS} * 100, {SIZE}", "In percent", "your means"),
        (f"return {MEANS} * 1.7, {SIZE}", "Off by a factor", "1.7 times"),
        (f"return {SIZE}, {MEANS}", "Values swapped", "wrong order"),
        (f"return np.r_[1, {MEANS}], {SIZE}", "One entry too many", "at the start"),
        (f"return table.sum(0) / 3, {SIZE}", "Fixed size", "by 3 where the number of rows"),
        (f"weight *= 2\nreturn {MEANS}, {SIZE}", "`weight` doubled", "twice as large"),
        (f"return {MEANS}, np.max(table)", "Argument not used", "never uses `weight`"),
        (f"return table.sum(0), -({SIZE})", "Not divided by the count; Wrong sign", "opposite"),
        (f"raise NotImplementedError()\nreturn {MEANS}, {SIZE}", "Placeholder still there", ""),
        ("return table, weight", "Nothing worked out yet", "`(table, weight)`"),
        ("raise NotImplementedError()", "Not attempted", ""),
    ],
)
def test_a_mistake_is_named_with_its_particulars(body, name, words):
    finding = said(SPREAD, body)
    assert finding.name == name
    assert words in finding.advice


@pytest.mark.parametrize(
    ("body", "name", "line"),
    [
        (
            "for n in (a, b):\n    whole = n\nreturn a / whole",
            "Overwritten in each round",
            "whole = n",
        ),
        (
            "w = 0\nfor n in (b, a):\n    w += n\n    return a / w",
            "Returns inside the loop",
            "a / w",
        ),
        ("whole = b\nwhole + a\nreturn a / whole", "Result thrown away", "whole + a"),
        ("w = [b]\nnp.append(w, a)\nreturn a / sum(w)", "Result thrown away", "np.append"),
        (
            "m = np.inf\nfor n in (a, b):\n    if n < m:\n        k = n\nreturn k / a",
            "Best so far never updated",
            "n < m",
        ),
        ("return kept(a) / (a + b)", "Never reset", "ns=[]"),
        ("b = 4\nreturn a / (a + b)", "Argument overwritten", "b = 4"),
        ("return a / (a + other)", "Uses a notebook variable", "other"),
        (
            "t, sums = 0, []\nfor row in ([a], [a, b]):\n    for n in row:\n        t += n\n"
            "    sums.append(t)\nreturn sums[0] / sums[1]",
            "Never reset",
            "for n in row",
        ),
        (
            "t = 0\nfor n in [a]:\n    t += n\ntop = t\n"
            "for n in [a, b]:\n    t += n\nreturn top / t",
            "Never reset",
            "for n in [a, b]",
        ),
        (
            "r = [[]] * 2\nr[0].append(a)\nr[1].append(b)\nreturn sum(r[0]) / (a + b) * a",
            "One list many times",
            "[[]] * 2",
        ),
    ],
)
def test_a_fault_is_read_off_the_code(body, name, line):
    finding = said(SHARE, body, above=f"other = 5\n{KEPT}")
    assert finding.name == name and line in finding.line


@pytest.mark.parametrize(
    ("body", "name"),
    [
        (
            "for i, n in enumerate(seq):\n    if x <= n:\n        return i\nreturn i + 1",
            "Variable used before it is set",
        ),
        ("return seq if x else seq", "Wrong shape"),
        ("result = []\nreturn len(result) + x * len(seq)", "Not right yet"),
        ("return len(list(seq) + x)", "Types do not go together"),
    ],
)
def test_whole_numbers_and_lists_get_no_talk_of_floats_or_arrays(body, name):
    finding = said(POSITION, body)
    assert finding.name == name
    assert not any(word in finding.advice for word in ("float", "array", "round", "right when"))


@pytest.mark.parametrize(
    ("body", "unsaid"),
    [
        ("if not seq:\n    return None\nif x:\n    return sum(n < x for n in seq)", "its end"),
        ("for _ in seq:\n    return sum(n < x for n in seq)", "first round"),
        ("return sum(n < x for n in seq) if seq else seq", "nearest whole"),
        ("return x + len(sort)", "Did you mean"),
        ("for i in len(seq):\n    x += i\nreturn x", "Here `seq`"),
        ("return sum(n <= x for n in seq)", "larger by one"),
    ],
)
def test_what_is_beside_the_point_is_not_said(body, unsaid):
    assert unsaid not in said(POSITION, body).advice


@pytest.mark.parametrize(
    ("body", "meant"),
    [
        ("days = 0\ndays += day == x\nreturn days", None),
        ("x_train = x\nreturn x_train + y_train", None),
        ("bday = x\nreturn bday + day", None),
        ("count = x\nreturn count + count2", None),
        ("found = totl\ntotal = x\nreturn found + total", None),  # it has no value yet
        ("total = x\nreturn totl(seq) + total", None),  # it cannot be called
        ("return np.float(x)", None),
        ("total = x\nreturn totl + total", "total"),
        ("results = x\nreturn result", "results"),  # nothing else reads it
        ("return sortd(seq)", "sorted"),
        ("return x + true", "True"),
        ("return np.arrange(x)", "arange"),
    ],
)
def test_another_name_is_suggested_only_on_evidence(body, meant):
    suggested = re.findall(r"Did you mean `(\w+)`", said(POSITION, body).advice)
    assert suggested == ([meant] if meant else [])


def test_what_came_back_is_shown_as_it_was():
    assert "It gave\n  (5,)" in said(POSITION, "return x + len(seq),").evidence


def test_with_no_sure_cause_the_smallest_failing_input_is_shown():
    finding = finding_for(lambda a, b: share(a, b) * (1 + np.tanh(abs(a - b)) / 30_000), SHARE)
    a, b = min((case for case in SHARE.spec.cases if case[0] != case[1]), key=sum)
    assert finding.name == "Not right yet"
    assert finding.evidence.startswith(f"Called with\n  a = {a}\n  b = {b}\nIt gave\n")
    theirs, right = finding.advice.split("`")[1::2]
    assert theirs != right and float(right) == pytest.approx(a / (a + b), 1e-4)


def test_general_names_are_not_given_to_answers_that_do_no_such_thing():
    assert said(SHARE, "return (a > 99) * b").name == "Always the same result"
    harmless = said(SHARE, "return np.sin(a) * np.cos(b + tiny)", above="tiny = 1e-30")
    assert harmless.name == "Not right yet"


def test_evidence_that_fits_two_declared_mistakes_names_neither():
    rivals = [Mistake(name, "Advice.", lambda a, b: a * b) for name in ("One", "Other")]
    both, one = (declared(share, *SHARE.checks, mistakes=m) for m in (rivals, rivals[:1]))
    assert said(one, "return a * b").name == "One"
    assert said(both, "return a * b").name not in ("One", "Other")


def test_two_declared_edits_are_named_together_and_only_numbers_travel():
    mistakes = [
        Mistake("Product", "Add them.", edit("a + b", "a * b")),
        Mistake("Other share", "It is a's.", edit("a / whole", "b / whole")),
    ]
    exercise = declared(share, *SHARE.checks, mistakes=mistakes)
    assert said(exercise, "return b / a / b").name == "Product; Other share"
    assert said(exercise, "return 1 / b + 0 * a").name == "Product"
    assert "whole" not in repr(exercise.spec)


def test_an_edit_that_fits_nowhere_is_refused():
    exercise = declared(share, *SHARE.checks, mistakes=[Mistake("M", "A.", edit("a - b", "a"))])
    with pytest.raises(ValueError, match="'a - b', which is not in the reference"):
        dict(self_checks(exercise))


def test_a_claim_about_failing_inputs_has_to_hold_on_a_second_draw():
    mistake = Mistake("Small a", "Only then.", only_on=lambda a, b: a < b)
    exercise = declared(share, *SHARE.checks, mistakes=[mistake])
    first = [case for case in exercise.spec.cases[: exercise.spec.checked] if case[0] < case[1]]
    assert (
        said(
            exercise, "return share_(a, b) if a >= b else b", "share_ = lambda a, b: a / (a + b)"
        ).name
        == "Small a"
    )
    by_chance = f"return b if (a, b) in {first} else a / (a + b)"
    assert said(exercise, by_chance).name == "Not right yet"


def test_checking_does_only_what_the_code_does_and_leaves_the_notebooks_data_alone(tmp_path):
    own, copy = tmp_path / "own.txt", tmp_path / "copy.txt"
    own.write_text("my notes")
    body = f"own, copy = {str(own)!r}, {str(copy)!r}\nshutil.copy(own, copy)\nos.remove(copy)\n"
    body += "shared()[0] += a\nreturn a / b + [os.remove][len(copy)](own)"
    above = "import os, shutil\ndata = {'k': np.array([3.0])}\ndef shared(): return data['k']"
    function = answer(SHARE, body, above)
    np.random.seed(5)
    assert finding_for(function, SHARE).name == "Index out of range"
    assert own.read_text() == "my notes" and not copy.exists()
    assert function.__globals__["data"]["k"].tolist() == [3]
    assert np.random.random() == np.random.RandomState(5).random()


def test_waiting_for_the_processor_does_not_use_up_the_time(monkeypatch):
    waits = []
    clocks = SimpleNamespace(process_time=lambda: 0, monotonic=lambda: sum(waits))
    monkeypatch.setattr("course.exercises.clock.time", clocks)

    def starved(a, b):
        waits.append(3)  # seconds, of which a call may use 2
        time.sleep(2 * WATCH_INTERVAL)
        return share(a, b)

    assert finding_for(starved, SHARE, seconds=10) is None


@pytest.mark.parametrize(
    "loop",
    [
        "while a:\n    b += 1",
        "while a:\n    try:\n        while b:\n            b += 1\n    except:\n        pass",
    ],
)
def test_an_endless_loop_is_stopped_at_its_line(loop):
    finding = finding_for(answer(SHARE, f"c = 0\n{loop}"), SHARE, seconds=0.5)
    assert (finding.name, finding.line) == ("Takes too long", "Line 4:  while a:")
    assert "0.1 seconds" in finding.advice


@pytest.mark.parametrize("banned", ["divide", "numpy.divide", "numpy"])
@pytest.mark.parametrize(
    "source",
    [
        "def share(a, b): return np.divide(a, a + b)",
        "def share(a, b, f=np.divide): return f(a, a + b)",
        "def share(a, b):\n    from numpy import divide as d\n    return d(a, a + b)",
        "def using(f): return lambda g: lambda a, b: g(f, a, b)\n"
        "@using(np.divide)\ndef share(f, a, b): return f(a, a + b)",
        "TOOLS = {'f': np.divide}\ndef share(a, b): return TOOLS['f'](a, a + b)",
    ],
)
def test_any_library_can_be_banned_and_is_found_by_any_route(banned, source):
    exercise = declared(share, *SHARE.checks, mistakes=[Mistake("Banned", "No.", calls=[banned])])
    report = exercise.grade(run_cell(source, {"np": np, "__name__": "__main__"})["share"])
    assert (report.earned, report.mistake.name) == (0, "Banned")
    own = answer(exercise, "return divide(a, a + b)", "def divide(p, q): return p / q")
    assert exercise.grade(own).earned == 1


@pytest.mark.parametrize(
    "body",
    [
        f"return {SIZE}, {MEANS}",
        f"return {MEANS}, {SIZE}, 'more'",
        f"return table, {MEANS}, {SIZE}",
        f"return {MEANS}[:, None], {SIZE}",
    ],
)
def test_every_slip_of_form_costs_half(body):
    assert SPREAD.grade(answer(SPREAD, body)).earned == 1


def test_changing_an_argument_costs_half_only_where_the_author_forbids_it():
    body = f"result = {MEANS}, {SIZE}\ntable *= 2\nreturn result"
    strict = declared(spread, *SPREAD.checks, parts=SPREAD.parts, forbid_changing_inputs=True)
    forbidden, allowed = (exercise.grade(answer(exercise, body)) for exercise in (strict, SPREAD))
    assert (forbidden.earned, forbidden.mistake.name) == (1, "Changes its inputs")
    assert (allowed.earned, allowed.mistake) == (2, None)
    assert "alters `table`" in allowed.remark and not forbidden.remark


@pytest.mark.parametrize("error", np.geomspace(2e-6, 5e-5, 12))
def test_near_the_tolerance_the_grader_follows_the_self_check(error):
    def sloppy(a, b):
        return share(a, b) * (1 + error * (1 + np.sin(a * b) / 2))

    assert (finding_for(sloppy, SHARE) is None) == (SHARE.grade(sloppy).earned == 1)


def test_fixed_inputs_stay_hidden_and_the_self_check_promises_nothing(shown):
    hidden = [(7919, 104729), (7907, 3)]
    exercise = declared(
        share,
        Check("Large counts", 1, hidden),
        Check("Below one", 1, hidden, holds=lambda one, other: one < other < 1, follows=True),
        examples=[(1, 3), (2, 5), (4, 1)],
        mistakes=[Mistake("Capped", "No cap.", lambda a, b: share(min(a, 100), b))],
    )
    assert "7919" not in repr(exercise.spec) and "lambda" not in repr(exercise.spec)
    SelfCheck({"9.9": exercise.spec})("9.9", share)
    assert "Grading tries it on other data too" in shown[0].text and "earns" not in shown[0].text
    assert exercise.grade(share).earned == 2
    capped = exercise.grade(lambda a, b: share(min(a, 100), b))
    assert (capped.earned, capped.mistake.name) == (0, "Capped")
    assert capped.checks[1].skipped_because


def test_the_summary_finds_each_function_by_name(shown):
    check = SelfCheck({"1": SHARE.spec, "2": SPREAD.spec})
    run_cell("check.summary()", {"check": check, "share": share})
    assert shown[0].text.replace("\u00a0", " ").splitlines()[:3] == [
        "Code exercises: 1 of 3 points",
        "✓  Exercise 1  right  1 / 1",
        "✗  Exercise 2  Not defined  0 / 2",
    ]


def test_a_declaration_that_cannot_be_worked_out_is_named():
    unnamed_parts = declared(share, Check("Right", 1, pairs), reader=lambda x, *_: {"size": x})
    with pytest.raises(ValueError, match=r"`parts` is .*result.* has .*size.*\nin exercise 9.9"):
        dict(self_checks(unnamed_parts))


def test_the_manuals_exercise_names_both_of_its_mistakes():
    manual = (ROOT / "docs/exercise-reference.md").read_text("utf-8")
    declaration = manual.split("in a module\n")[1].split("```python\n")[1].split("```")[0]
    exercise = run_cell(declaration, {"__name__": "errors"})["MEAN_SQUARED_ERROR"]
    finding = said(exercise, "return np.abs(predicted - actual).sum()")
    assert finding.name == "Errors not squared; Sum for mean"


class Counter:
    def __init__(self, count):
        self.count = count

    def add(self, step):
        self.count = self.count + step


def added(Counter, a, b):
    counter = Counter(a)
    counter.add(b)
    return counter


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("count = self.count + step", "Not stored in the object"),
        ("self.count = count + step", "self left out"),
        ("self.count = self.count + step + table[0]", "Uses a notebook variable"),
    ],
)
def test_the_usual_slips_in_a_class_are_named(line, name):
    exercise = declared(Counter, *SHARE.checks, call=added)
    source = "class Counter:\n    def __init__(self, table):\n        self.count = table\n"
    source += f"    def add(self, step):\n        {line}\n"
    notebook = run_cell(source, {"__name__": "__main__", "table": np.ones(1)})
    assert finding_for(notebook["Counter"], exercise).name == name


def gain(a, b):
    return 1 / (1 + 1j * a / b)


def energy(a, b):
    return 1e-19 * a / b


@pytest.mark.parametrize(
    ("reference", "body", "name"),
    [
        (gain, "return abs(1 / (1 + 1j * a / b))", "Phase lost"),
        (gain, "return 1 / (1 + (a / b) ** 2)", "Imaginary part lost"),
        (gain, "return 1 / (1 - 1j * a / b)", "Conjugate"),
        (energy, "return 1e-37 * a / b", "Off by a factor"),
        (energy, "return np.nan * a * b", "Always the same result"),
        (lambda a, b: np.arange(a) / b, "return np.full(a, np.nan) * b", "Not a finite number"),
    ],
)
def test_a_rule_is_named_in_the_terms_of_the_results_own_numbers(reference, body, name):
    exercise = declared(reference, *SHARE.checks)
    source = f"def f(a, b):\n    {body}"
    assert finding_for(run_cell(source, {"np": np})["f"], exercise).name == name
