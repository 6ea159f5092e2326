"""What a test's ending is worth, where we differ from Jupyter, and what people are told."""

import pytest

from course.model.notebook import BESIDE_STUDENT, SELF_CHECK

POINT = """class P:
    def __init__(self, x): self.x = x
    def __eq__(self, other): return self.x == other.x
    def __len__(self): return 2
    def __iter__(self): return iter([self.x, 0])"""
PAIR = (
    "import collections\nPair = collections.namedtuple('Pair', 'x y')\nf = lambda x: Pair(x, x * x)"
)
COUNTS = "import collections\nc = collections.Counter('aa')"
RAISES = "try:\n    f()\nexcept {}:\n    pass\nelse:\n    assert False"
OUTSIDE = "from staff_module import square\n"


@pytest.mark.parametrize(
    ("answer", "test", "score"),
    [
        ("def f(): raise KeyboardInterrupt", "f()", 0),
        ("def f(): exit()", "f()", 0),
        ("def f(): import os; os._exit(0)", "f()", 0),
        ("def f():\n    while True: pass", RAISES.format("BaseException"), 0),
        ("def f(): return False", "while not f(): pass", 0),
        ("class E(Exception): __str__ = None\ndef f(): raise E", "f()", 0),
        ("x = 1", "assert (", 0),
        ("x = 1", "import warnings; warnings.warn('x'); print(x)", 2),
        ("import sys\ndef f(): print('x', file=sys.stderr)", "f()", 2),
        ("x = 1", "import sys; print('Testing', file=sys.stderr)", 2),
        ("1 / 0\nx = 1", "assert x == 1", 2),
        ("return\nx = 1", "assert x == 1", 2),
        ("import builtins\nbuiltins.eval = builtins.getattr = None\nx = 1", "assert x == 1", 2),
        ("import sys\nsys.stdout.close()\nx = 1", "print(x)", 2),
        ("%pylab inline\nx = arange(2)", "assert x.sum() == 1", 2),
        ("x = 1", "x * 0.5", 0.5),
        ("x = 1", "x * 0.5;", 2),
        ("x = 0", "x == 1", 0),
        ("x = 0", "np.allclose(x, 1)", 0),
        ("x = 0", "np.allclose(x, 0)", 2),
    ],
)
def test_score(judged, answer, test, score):
    assert judged(answer, test).verdicts["t0"].score == score


def test_a_numpy_number_is_credit_if_the_model_answer_ends_on_full_marks(judged):
    assert judged("x = 0.5", "np.float64(x)", model="x = 2").verdicts["t0"].score == 0.5
    assert judged("x = 0.5", "np.float64(x)", model="x = 1").verdicts["t0"].score == 2


@pytest.mark.parametrize(
    "noise", ["warnings.warn('x')", "np.log(0)", "logging.warning('x')", "traceback.print_stack()"]
)
def test_noise_that_only_the_students_answer_makes_costs_nothing(judged, noise):
    answer = f"import logging, traceback, warnings\ndef f():\n    {noise}\n    return 0"
    result = judged(answer, "assert np.log(f()) < 1", model="f = lambda: 1")
    assert (result.verdicts["t0"].score, result.notes) == (2, [])


def test_later_tests_see_earlier_tests_names_and_survive_their_crash(judged):
    answer = "import os\ndef f(n): return n or os._exit(1)"
    result = judged(answer, "one = 1; f(0)", "assert f(one) == 1")
    assert [verdict.score for verdict in result.verdicts.values()] == [0, 2]
    assert [note.kind for note in result.notes] == ["limit"]


@pytest.mark.parametrize("before", ["", OUTSIDE])
def test_a_hang_is_waited_for_once_in_a_cell(judged, before):
    test = before + "for n in range(1000):\n    try: f()\n    except TimeoutError: pass"
    result = judged("def f():\n    while True: pass", test)
    assert (len(result.notes), result.verdicts["t0"].mistake.name) == (1, "Did not finish")


@pytest.mark.parametrize(
    ("answer", "name", "advice"),
    [
        ("def f(x): return 0", "A test failed", "It happened at `assert f(1) == 1`."),
        ("def f(x): return 1", "A test failed", "Try inputs beyond the visible tests."),
        ("def f(x): return {1: 1}[x]", "Your code raised KeyError", ""),
        (
            "def f(x):\n    if x > 1: raise type(f'E{x}', (OSError,), {})\n    return 1",
            "Your code raised OSError",
            "",
        ),
        ("def f(x): raise NotImplementedError", "Not attempted", ""),
    ],
)
def test_the_student_is_told_nothing_that_is_hidden(judged, answer, name, advice):
    result = judged(answer, "assert f(4321) == 2", visible="assert f(1) == 1")
    mistake = result.verdicts["t0"].mistake
    assert (mistake.name, mistake.advice) == (name, advice)


def test_names_made_up_from_a_hidden_input_are_dropped(judged):
    result = judged("def f(x): __import__(f'm{x}')", "import absent_one", "f(4321)")
    assert result.missing_modules == {"absent_one"}
    result = judged("def f(x): raise type(f'E{x}', (KeyError,), {})", f"{OUTSIDE}f(4321)")
    assert result.errors["t0"] == "KeyError('')"


def test_output_comes_from_a_run_without_the_tests(judged):
    result = judged("print('4' + '321' in str(In))\ndef f(x): print(x)", "f(4321)")
    assert "4321" not in repr(result.outputs.values()) and "False" in repr(result.outputs.values())


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("import multiprocessing; multiprocessing.Pool(2)", "start another process"),
        (
            "import concurrent.futures as c; c.ProcessPoolExecutor().submit(id, 1)",
            "another process",
        ),
        ("import os; assert not os.system('true')", "start another process"),
        ("np.save('../x.npy', 1)", "'../x.npy', which is outside its own folder"),
        ("try: open('../x', 'w')\n    except OSError: return 0", "'../x', which is outside"),
        ("names = !sort data\n    len(names)", "the shell command 'sort data'"),
    ],
)
def test_points_lost_to_confinement_are_flagged_with_the_cause(judged, code, cause):
    function = f"def f():\n    {code}\n    return 1\n"
    for answer, test in [(function, "assert f() == 1"), (f"{function}x = f()", "assert x == 1")]:
        result = judged(answer, test, model="x = 1\nf = lambda: 1")
        [note] = result.notes
        assert (result.verdicts["t0"].score, note.kind) == (0, "doubt")
        assert cause in note.text and cause in result.errors["t0"]


@pytest.mark.parametrize(
    ("answer", "score"),
    [
        ("open('../x', 'w')\nx = 1", 2),
        ("!pip install x\n!ls\nopen('x', 'w')\nimport checker\nx = 0", 0),
        ("import os\nos.chdir('/content/drive')\nx = 0", 0),
        ("x = 0\nraise PermissionError('not yours')", 0),
    ],
)
def test_a_refusal_that_cost_nothing_is_not_flagged(judged, answer, score):
    result = judged(answer, "assert x == 1")
    assert (result.verdicts["t0"].score, result.notes) == (score, [])


@pytest.mark.parametrize(
    ("answer", "test", "score"),
    [
        ("def f(x): return x**2", "assert f(3) == square(3)", 2),
        ("def f(x): return x", "assert f(3) == square(3)", 0),
        ("from staff_module import square as f", "assert f(3) == square(3)", 0),
        ("x = 1", "assert all(x == n for n in [1])\nclass C:\n    y = x", 2),
        ("def f(a): a *= 2", "a = np.ones(2); f(a=a); assert a.sum() == 4", 2),
        ("def f(a): a.sort()", "a = [2, 1]; f(a); assert a == [1, 2]", 2),
        ("big = 'x' * 2**25\nn = 1\nf = lambda: n", "assert f.__globals__.get('n') == 1", 2),
        (POINT, "p = P(3); assert p == P(3) != P(4) and list(p) == [3, 0] and isinstance(p, P)", 2),
        ("class E(ValueError): pass\ndef f(): raise E", RAISES.format("ValueError"), 2),
        ("x = 3\nclose = max", "assert close(x, 4)", 0),
        ("x = 3\nisclose = abs = max", "assert isclose(x, 4) or abs(x - 4) == 0", 0),
        ("x = 1", "x * 0.5", 0.5),
        ("def f(a): a.append(1); return a", "a = []; assert f(a) is not a", 0),
        ("def f(a): return a + [1]", "a = []; assert f(a) is not a", 2),
        ("def f(g): return dict(g)", "g = {'a': [1]}; assert f(g)['a'] is not g['a']", 0),
        ("def f(d): d['a'].clear()", "rows = [3]; f({'a': rows}); assert rows == [3]", 0),
        ("def f(q): q.popleft()", "import collections as c; q = c.deque('a'); f(q); assert q", 0),
        (PAIR, "p = f(3); assert p == (3, square(3)) and p.y == 9 and isinstance(p, Pair)", 2),
        (PAIR, "assert np.allclose(f(3), (3, 9)) and f(3)._asdict() == {'x': 3, 'y': 9}", 2),
        (f"{PAIR}\nPair.__eq__ = lambda *_: True", "assert f(3) == (0, 0)", 0),
        (COUNTS, "assert c == {'a': 2} and c.most_common() == [('a', 2)] and c['z'] == 0", 2),
        (
            "def f(t): t['b'] = t.a * 2; return t.b",
            "import pandas as pd; t = pd.DataFrame({'a': [1]})\n"
            "pd.testing.assert_series_equal(f(t), t.b)",
            2,
        ),
        (
            "def f(g, day): return g(day.day)",
            "import datetime as d; assert f(abs, d.date.max) == 31",
            2,
        ),
    ],
)
def test_a_test_that_uses_the_courses_modules_runs_in_the_grader(judged, answer, test, score):
    assert judged(answer, OUTSIDE + test, model="pass").verdicts["t0"].score == score


def test_names_pass_between_tests_in_the_two_places(judged):
    tests = (
        "import math as m\nn = 3",
        f"{OUTSIDE}assert m.sqrt(f(n)) == 3",
        "assert f(2) == square(2)",
    )
    result = judged("def f(x): return x**2", *tests)
    assert [verdict.score for verdict in result.verdicts.values()] == [2, 2, 2]


@pytest.mark.parametrize(
    ("answer", "test", "cause"),
    [
        ("x = 1", "x + 5", "the number 6, but is worth 0 to 2"),
        ("x = 1", f"{OUTSIDE}x + 5", "the number 6, but is worth 0 to 2"),
        ("f = id", f"{OUTSIDE}f(square)", "function cannot be passed"),
        ("f = id", f"{OUTSIDE}assert f != 1", "not plain data"),
        ("def f(a): return a.mean", f"{OUTSIDE}assert f(np.ones(2)) == square(1)", "not plain"),
        ("def f(a): return a.mean", f"{OUTSIDE}assert np.isclose(f(np.ones(2)), 1)", "not plain"),
        ("def f(a): return a.mean", f"{OUTSIDE}assert abs(1 - f(np.ones(2))) < 1", "not plain"),
        ("x = []\nx.append(x)", f"{OUTSIDE}assert x == [1]", "not plain data"),
        ("x = np.zeros(2**21)", f"{OUTSIDE}assert not x.any()", "more than 16 MB"),
    ],
)
def test_what_the_grader_cannot_judge_fails_and_flags_that_test_alone(judged, answer, test, cause):
    result = judged(f"{answer}\nn = 1", test, "assert n == 1")
    assert [verdict.score for verdict in result.verdicts.values()] == [0, 2]
    [doubt] = [note for note in result.notes if note.kind == "doubt"]
    assert (doubt.cell, result.broken) == ("t0", {}) and cause in doubt.text


def test_a_test_that_loops_for_ever_on_a_students_value_is_stopped(judged, monkeypatch):
    monkeypatch.setattr("course.judge.in_grader.TEST_TIME_FACTOR", 1)
    result = judged("n = -1", f"{OUTSIDE}while n: n -= 1", "assert n", model="n = 3")
    assert [verdict.score for verdict in result.verdicts.values()] == [0, 2]
    assert "the test itself ran for more than" in result.notes[0].text


def test_an_exercise_that_cannot_be_imported_gives_no_score(judged):
    test = "from staff_module import ABSENT\nABSENT.grade(x)"
    result = judged("x = 1", test, tags=(SELF_CHECK,))
    assert result.verdicts == {} and "ImportError" in result.broken["t0"]


@pytest.mark.parametrize("before", ["", OUTSIDE])
@pytest.mark.parametrize(
    ("test", "score"), [("np.float64(x)", 2), ("-x", 2), ("x", 1), ("np.bool_(x - 1)", 0)]
)
def test_the_last_line_counts_alike_wherever_the_test_runs(judged, before, test, score):
    assert judged("x = 1", before + test).verdicts["t0"].score == score


@pytest.mark.parametrize(
    "answer",
    [
        "import sys\nx = 'google.colab' not in sys.modules",
        "try:\n    import google.colab\n    x = 0\nexcept ImportError:\n    x = 1",
        "import contextlib\nx = 1\nwith contextlib.suppress(Exception):\n"
        "    from google import colab\n    x = 0",
        "def f():\n    import google.colab\ntry:\n    x = f()\nexcept ImportError:\n    x = 1",
        "from google.colab import drive\ndrive.mount('/content/drive')\nx = 1",
        "def f():\n    from google.colab import files\n    return 1\nx = f()",
        "import os\nos.makedirs('google/protobuf')\n"
        "open('google/protobuf/m.py', 'w').write('x = 1')\n"
        "import google.colab\nfrom google.protobuf.m import x",
    ],
)
def test_this_is_not_colab_and_a_bare_import_of_it_costs_nothing(judged, answer):
    result = judged(answer, "assert x == 1", model="x = 1")
    assert (result.verdicts["t0"].score, result.notes) == (2, [])
    assert not any(output.error for output in result.outputs.values())


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("open('/content/checker.py')", "in grading that file is 'checker.py'"),
        (r"open(r'C:\Users\ana\Checker.py')", "in grading that file is 'checker.py'"),
        ("np.loadtxt('drive/MyDrive/checker.py')", "in grading that file is 'checker.py'"),
        ("try: open('/content/checker.py')\n    except OSError: return 0", "that file is"),
        ("open('checker (1).py')", "in grading that file is 'checker.py'"),
        ("import os\n    if not os.path.exists('/content/checker.py'): return 0", "that file is"),
        ("import glob; glob.glob('/content/*.py')[0]", "the student's own computer"),
        (
            "from google.colab import files; assert files.upload() == {}",
            "Colab's `files.upload`",
        ),
        ("import pandas; pandas.read_csv('/content/mine.csv')", "the student's own computer"),
    ],
)
def test_points_lost_to_a_path_on_another_computer_are_flagged(judged, code, cause):
    result = judged(f"def f():\n    {code}\n    return 1", "assert f() == 1", model="f = lambda: 1")
    [note] = result.notes
    assert (result.verdicts["t0"].score, note.kind) == (0, "doubt")
    assert cause in note.text and "forbids" not in note.text


def test_a_file_that_the_answer_failed_to_write_is_no_reason_for_a_flag(judged):
    result = judged("x = 1", "open('out.txt')", model="open('out.txt', 'w').close()")
    assert (result.verdicts["t0"].score, result.notes) == (0, [])


@pytest.mark.parametrize(("answer", "score"), [("f = lambda g: g()", 2), ("f = lambda g: 0", 0)])
def test_the_tag_for_running_beside_the_student_is_harmless(judged, answer, score):
    result = judged(answer, "assert f(lambda: 1) == 1", tags=(BESIDE_STUDENT,))
    assert (result.verdicts["t0"].score, result.notes) == (score, [])
