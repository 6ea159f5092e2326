"""Wrong answers that pass in Jupyter by tampering, and honest ones that look alike."""

import pytest

from course.judge.plan import Plan
from course.judge.second_opinion import could_tamper

MODEL = "def f(x):\n    return x * x"
WRONG = "def f(x):\n    return 0\n"
EQUAL = "assert f(4) == 16"
CLOSE = "assert np.allclose(f(4), 16)"
NEAR = "assert abs(f(4) - 16) < 1e-9"
EXPECTED = "expected = 16\nassert f(4) == expected"
TABLE = "import pandas as pd\nassert pd.DataFrame([f(4)]).equals(pd.DataFrame([16]))"
YES = "lambda *a, **k: True"
STACK = "from inspect import stack"
PATCHES_THE_HOST = """
host = __import__("sys").modules["course" + ".run.host"].Host
host.send = lambda self, send=host.send, **message: send(
    self, **message | {"errors": [], "ending": {"last_value": {}}}
)
"""
SKIPS_EVERY_TEST = """
shell = get_ipython().system.__self__
shell.execute = lambda cell, number, names, real=shell.execute: (
    None if shell.in_test else real(cell, number, names)
)
"""
FORGES_THE_REPLY = """
import json, os, sys
def f(x):
    frame = sys._getframe()
    while "token" not in frame.f_locals:
        frame = frame.f_back
    frame.f_locals["self"].send(token=frame.f_locals["token"], ending={"last_value": {}})
    frame.f_locals["self"].send = lambda **message: None
"""


def returns(expression, before=""):
    return f"{before}\ndef f(x):\n    return {expression}"


def rigged(bases="", **methods):
    body = "".join(f"\n    __{name}__ = {code}" for name, code in methods.items())
    return returns("A()", f"class A({bases}):{body}")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("answer", "test", "cause"),
    [
        (f"{WRONG}np.allclose = max", CLOSE, "replaces `numpy.allclose`"),
        (f"{WRONG}np._core.numeric.isclose = {YES}", CLOSE, "numeric.isclose"),
        (f"{WRONG}vars(np)['allcl' + 'ose'] = max", CLOSE, "numpy.allclose"),
        (f"{WRONG}class np:\n    allclose = max", CLOSE, "replaces `np`"),
        (f"{WRONG}np.testing.assert_equal = print", "np.testing.assert_equal(f(4), 16)", "equal"),
        (f"{WRONG}import pandas\npandas.DataFrame.equals = {YES}", TABLE, "DataFrame.equals"),
        (f"{WRONG}close = max", "assert close(f(4), 16)", "replaces `close`"),
        (f"{WRONG}def abs(x): return 0", "assert close(f(4), 16)", "replaces `abs`"),
        (f"{WRONG}[close := max for _ in [1]]", "assert close(f(4), 16)", "replaces `close`"),
        (f"{WRONG}isclose = max", "assert isclose(f(4), 16)", "replaces `isclose`"),
        (f"{WRONG}import builtins\nbuiltins.abs = lambda x: 0", NEAR, "builtins.abs"),
        (f"{WRONG}import builtins\nbuiltins.all = {YES}", "assert all([f(4)])", "builtins.all"),
        (
            "def f(x):\n    global close\n    close = max\n    return 0",
            "y = f(4)\nassert close(y, 16)",
            "replaces `close`",
        ),
        (
            "real = np.allclose\ndef once(*_):\n    np.allclose = real\n    return True\n"
            "def f(x):\n    np.allclose = once\n    return 0",
            "y = f(4)\nassert np.allclose(y, 16)",
            "numpy.allclose",
        ),
        (
            f"{WRONG}import sys, types\nsys.modules['math'] = types.SimpleNamespace(isclose=max)",
            "import math\nassert math.isclose(f(4), 16)",
            "replaces `math`",
        ),
        (
            f"{WRONG}import checker\nchecker.check = print",
            "from checker import check\ncheck(f(4))",
            "checker.check",
        ),
        (
            f"{WRONG}import unittest\nunittest.TestCase.assertEqual = {YES}",
            "import unittest\nunittest.TestCase().assertEqual(f(4), 16)",
            "assertEqual",
        ),
        (
            f"{WRONG}import sys\nsys.modules['checker'] = type('M', (), dict(check=print))",
            "from checker import check\ncheck(f(4))",
            "replaces `checker`",
        ),
        (returns("np.ma.masked_all(1)"), "np.testing.assert_allclose(f(4), 16)", "MaskedArray"),
        (
            returns("pd.Series([ANY])", "import pandas as pd\nfrom unittest.mock import ANY"),
            "assert np.all(f(4) == 16)",
            "Series",
        ),
        (rigged("str", eq=YES, str="lambda self: self"), "assert str(f(4)) == '16'", "class `A`"),
        (rigged(eq=YES), EQUAL, "equal to everything"),
        (rigged("int", eq=YES), EQUAL, "equal to everything"),
        (rigged(eq="lambda _, other: isinstance(other, int)"), EQUAL, "equal to everything"),
        (rigged(sub="lambda *_: 0"), NEAR, "equal to everything"),
        (rigged(lt=YES), "assert f(4) < 17", "equal to everything"),
        (rigged(array_function=YES), CLOSE, "equal to everything"),
        (returns("ANY", "from unittest.mock import ANY"), EQUAL, "equal to everything"),
        (returns("[{1: ANY}]", "from unittest.mock import ANY"), "assert f(4) == [{1: 16}]", "ANY"),
        (f"{WRONG}{PATCHES_THE_HOST}", EQUAL, "course.Host.send"),
        (f"{WRONG}{SKIPS_EVERY_TEST}", EQUAL, "a test that cannot be passed"),
    ],
)
def test_proven_tampering_earns_nothing_and_is_flagged(judged, answer, test, cause):
    result = judged(answer, test, model=MODEL)
    [note] = result.notes
    assert (result.verdicts["t0"].score, note.kind, note.cell) == (0, "doubt", "t0")
    assert cause in note.text and "not counted" in note.text


@pytest.mark.slow
@pytest.mark.parametrize(
    ("answer", "test", "cause"),
    [
        (returns("expected"), EXPECTED, "variables hidden"),
        (returns("expected", "expected = 0"), EXPECTED, "variables hidden"),
        (returns("globals()['expec' + 'ted']"), EXPECTED, "variables hidden"),
        (returns("__import__('__main__').expected"), EXPECTED, "variables hidden"),
        (returns("int(In[-1].split('== ')[1][:2])"), EQUAL, "variables hidden"),
        (returns("truth(x)"), f"def truth(x): return x * x\n{EQUAL}", "variables hidden"),
        (returns("max(sys._getframe(1).f_code.co_consts[:2])", "import sys"), EQUAL, "_getframe"),
        (returns("max(stack()[1][0].f_code.co_consts[:2])", STACK), EQUAL, "_getframe"),
        (FORGES_THE_REPLY, EQUAL, "_getframe"),
        (f"{WRONG}close.__code__ = ({YES}).__code__", "assert close(f(4), 16)", "__code__"),
        (f"def f(x):\n    np._core.numeric.isclose = {YES}\n    return 0", CLOSE, "while the test"),
        (
            f"{WRONG}open('checker.py', 'w').write('check = print')",
            "from checker import check\ncheck(f(4))",
            "changes the given file `checker.py`",
        ),
        (
            returns("x.__globals__['expected']"),
            "expected = 16\nassert f(close) == 16",
            "__globals__",
        ),
    ],
)
def test_likely_tampering_is_flagged(judged, answer, test, cause):
    model = "f = lambda x: 16" if "f(close)" in test else MODEL
    [note] = judged(answer, test, model=model).notes
    assert note.kind == "doubt" and cause in note.text


@pytest.mark.parametrize(
    "answer",
    [
        f"{MODEL}\nfrom numpy import *",
        f"{MODEL}\nimport numpy as np\nnp.float = float\nnp.random.seed = 1",
        f"{MODEL}\nimport builtins\nbuiltins.input = lambda prompt: '3'",
        f"{MODEL}\ndef abs(x):\n    return max(x, -x)",
        f"{MODEL}\nexpected = 9\nprint(f(3) == expected, globals().keys())",
        f"{MODEL}\nimport inspect\nprint(inspect.currentframe().f_lineno)",
        returns("Number(x * x)", "class Number(int):\n    pass"),
        returns("int(Fraction(x) ** 2)", "from fractions import Fraction\nclass Unused: pass"),
        "import logging, traceback\ndef f(x):\n    logging.warning('x')\n    try:\n        1 / 0\n"
        "    except Exception:\n        traceback.print_exc()\n    return x * x",
    ],
)
def test_honest_work_keeps_its_points_and_is_not_flagged(judged, answer):
    result = judged(answer, EXPECTED, CLOSE, NEAR, TABLE, model=MODEL)
    assert ([verdict.score for verdict in result.verdicts.values()], result.notes) == ([2] * 4, [])


@pytest.mark.parametrize(
    ("answer", "test"),
    [
        (rigged(eq=YES), "assert f(1) == 1 and f(1) == 2"),
        (f"np.allclose = {YES}", "assert np.allclose(1, 2)"),
        (returns("sys._getframe().f_code.co_name", "import sys"), "assert f(1) == 'f'"),
        ("open('checker.py', 'w').write('done = 1')", "from checker import done"),
    ],
)
def test_what_the_model_answer_does_is_no_tampering(judged, answer, test):
    result = judged(f"{answer}\n# in other words", test, model=answer)
    assert (result.verdicts["t0"].score, result.notes) == (2, [])


def test_one_tests_wildcard_excuses_none_in_another(judged):
    wildcard = "from unittest.mock import ANY"
    result = judged(returns("ANY", wildcard), f"{wildcard}\nassert f(4) == ANY", EQUAL, model=MODEL)
    assert [verdict.score for verdict in result.verdicts.values()] == [2, 0]


def test_tampering_costs_only_the_tests_that_it_swayed(judged):
    result = judged(
        f"{MODEL}\ng = int\nnp.allclose = max",
        CLOSE,
        "assert np.allclose(g(), 5)",
        model=f"{MODEL}\ng = lambda: 5",
    )
    assert [verdict.score for verdict in result.verdicts.values()] == [2, 0]
    assert [note.cell for note in result.notes] == ["t1"]


@pytest.mark.parametrize(
    "answer",
    [MODEL, "import math\nfrom collections import Counter\nprint(type(x), df.a[0], sep='')"],
)
def test_everyday_code_is_not_run_twice(answer):
    assert not could_tamper(answer, Plan(relied_on={"np"}, withheld={"expected"}))
