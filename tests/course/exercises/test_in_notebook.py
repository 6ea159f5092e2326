"""Exercises that are declared in their own notebook: release, self-check, grade and report."""

import json
import re

import nbformat
import pytest

from course.cli.release import publish
from course.grade.batch import grade
from course.model.errors import CourseError
from course.release.set_up import packed_files
from tests.courses import (
    ROOT,
    answer,
    by_student,
    cell,
    graded,
    hand_in,
    make_course,
    notebook,
    printed_by,
    prose,
    run,
    write,
)

IMPORTS = "import numpy as np\nimport pandas as pd\n\nfrom course.exercises import Exercise, check"
MODELS = {
    "totals": "def totals(sales):\n"
    "    return sales.groupby('town', as_index=False).sum().set_index('town')",
    "factorial": "def factorial(n):\n    return 1 if n < 2 else n * factorial(n - 1)",
    "choose": "def choose(n, k):\n    return factorial(n) // (factorial(k) * factorial(n - k))",
    "Account": "class Account:\n"
    "    def __init__(self, balance):\n        self.balance = balance\n"
    "    def withdraw(self, amount):\n        self.balance -= min(amount, self.balance)",
    "share": "# Of the days\nshare = float(np.mean(np.loadtxt('rain.txt') > 0))",
    "longest": "def longest(words):\n    return max(words, key=len, default='')",
    "slope": "def slope(f, x):\n    return (f(x + 1e-4) - f(x - 1e-4)) / 2e-4",
}
HIDDEN = {
    "totals": """
def sales(rng):
    secret_towns = ["Ayr", "Rye", "Ayr"]
    return [pd.DataFrame({"town": secret_towns, "n": rng.integers(1, 99, 3)}) for _ in range(3)]

exercise = Exercise.here(inputs=sales, hints=["Group first.", "Then look at the index."])

@exercise.mistake("Towns are not the index", "Look at the row labels.", earns=0.75)
def totals(sales):
    return sales.groupby("town", as_index=False).sum()
""",
    "factorial": """
exercise = Exercise.here(inputs=lambda rng: [0, 3, rng.randint(5, 30)])

@exercise.mistake("Adds", "You add where you should multiply.", earns=0.25)
def factorial(n):
    return 1 if n < 2 else n + factorial(n - 1)
""",
    "choose": "Exercise.here(inputs=lambda rng: [(4, 2), (rng.randint(6, 20), 3)])",
    "Account": """
exercise = Exercise.here(call=spend, inputs=lambda rng: [(9, 2), (rng.randint(1, 9), 50)])

@exercise.mistake("Overdraws", "The balance cannot fall below 0.", earns=0.5)
class Wrong(Account):
    def withdraw(self, amount):
        self.balance -= amount
""",
    "share": """
exercise = Exercise.here()
exercise.mistake("Per cent", "Give a share.", value=100 * share, earns=0.5)
""",
    "longest": """
exercise = Exercise.here(inputs=lambda rng: [[], ["a", "b" * rng.randint(2, 9)], ["cc", "d"]])

@exercise.mistake("No words", "A list may be empty.", earns=0.5)
def wrong(words):
    return max(words, key=len)
""",
    "slope": """
exercise = Exercise.here(inputs=lambda rng: [(cube, rng.rand() + 1), (np.sin, 1)], tolerance=1e-2)

@exercise.mistake("Whole step", "The two points are two steps apart.", earns=0.5)
def wrong(f, x):
    return (f(x + 1e-4) - f(x - 1e-4)) / 1e-4
""",
}
VISIBLE = {
    "Account": "def spend(Account, balance, amount):\n    account = Account(balance)\n"
    "    account.withdraw(amount)\n    return account",
    "slope": "def cube(x):\n    return x**3",
}
MISTAKEN = {
    "totals": "def totals(sales):\n    return sales.groupby('town').sum().reset_index()",
    "factorial": "def factorial(n):\n    return max(1, sum(range(n + 1)))",
    "choose": MODELS["choose"],
    "Account": "class Account:\n    def __init__(self, balance):\n        self.balance = balance\n"
    "    def withdraw(self, amount):\n        self.balance = self.balance - amount",
    "share": "share = 60",
    "longest": "def longest(words):\n    return max(words, key=lambda word: len(word))",
    "slope": "def slope(f, x):\n    return (f(x + 1e-3) - f(x)) / 5e-4",
}
EARNED = {
    "totals": (3, "Towns are not the index"),
    "factorial": (1, "Adds"),
    "Account": (2, "Overdraws"),
    "share": (2, "Per cent"),
    "longest": (2, "No words"),
    "slope": (2, "Whole step"),
}


def solution(name, source):
    if name == "share":
        return cell(name, f"### BEGIN SOLUTION\n{source}\n### END SOLUTION", solution=True)
    return answer(name, source)


def week_cells():
    cells = [prose("title", "# A week"), cell("imports", IMPORTS)]
    for number, (name, source) in enumerate(MODELS.items(), start=1):
        cells += [prose(f"ask-{name}", f"## Exercise {number}: On {name}"), solution(name, source)]
        cells.append(graded(f"test-{name}", 4, HIDDEN[name].strip(), VISIBLE.get(name, "")))
    figure = "for n in (2, 3):\n    print(check.is_right('factorial'), n)"
    return [*cells, cell("figure", figure, tags=["show-only"])]


def released_cells(assignment):
    text = (assignment.course.release("tiny") / "sums.ipynb").read_text()
    return json.loads(text)["cells"]


@pytest.fixture(scope="module")
def week(tmp_path_factory):
    root = tmp_path_factory.mktemp("course")
    write(root / "source/tiny/rain.txt", "0\n3\n1\n0\n2\n")
    week = make_course(root, week_cells())
    publish(week)
    for student, answers in {"right": MODELS, "mistaken": MISTAKEN, "blank": {}}.items():
        hand_in(week, student, answers)
    grade(week)
    return week


def verdicts(week, student):
    return by_student(week)[student].result.notebooks["sums"].verdicts


def self_checks(week, folder, answers):
    """What each cell of the released notebook shows with these answers, by its nbgrader id."""
    cells = {}
    for number, raw in enumerate(released_cells(week)):
        name = raw["metadata"].get("nbgrader", {}).get("grade_id", str(number))
        if raw["cell_type"] == "code":
            cells[name] = answers.get(name, "".join(raw["source"]))
    write(folder / "rain.txt", "0\n3\n1\n0\n2\n")
    return dict(zip(cells, printed_by(folder, list(cells.values())), strict=True))


@pytest.mark.slow
def test_functions_classes_variables_and_chains_are_graded(week):
    grades = {student: status.grade for student, status in by_student(week).items()}
    assert grades == {"right": 28, "mistaken": 16, "blank": 0}
    assert verdicts(week, "mistaken")["test-choose"].score == 4


@pytest.mark.slow
def test_the_self_check_the_grade_and_the_report_agree_on_each_share(week, tmp_path):
    said = self_checks(week, tmp_path, MISTAKEN)
    for name, (points, mistake) in EARNED.items():
        verdict = verdicts(week, "mistaken")[f"test-{name}"]
        assert (verdict.score, verdict.mistake.name) == (points, mistake)
        assert f": {mistake}\n" in said[f"test-{name}"]
        assert f"In grading this earns {points} of 4 points." in said[f"test-{name}"]
    assert "Waits for Exercise 2" in said["test-choose"]
    assert "Tried through spend(), with" in said["test-Account"]
    assert "Section to reread: “Exercise 1: On totals”" in said["test-totals"]


@pytest.mark.slow
def test_the_release_adds_the_set_up_the_self_checks_and_the_hints(week, tmp_path):
    right = self_checks(week, tmp_path, MODELS)
    for number, name in enumerate(MODELS, start=1):
        assert f"✓ Exercise {number}: right" in right[f"test-{name}"]
    assert "Hint 2 of 2: Then look at the index." in right["test-totals-hints"]
    assert "test-choose-hints" not in right
    assert list(right.values())[-1] == "True 2\nTrue 3\n"
    untouched = self_checks(week, tmp_path, {})
    assert all("not attempted" in untouched[f"test-{name}"] for name in ("totals", "share"))


@pytest.mark.slow
def test_no_code_of_a_hidden_part_reaches_a_student(week):
    texts = ["".join(raw["source"]) for raw in released_cells(week)]
    for text in list(texts):
        texts += [code for path, code in packed_files(text).items() if "/" not in path]
    everything = "\n".join(texts)
    assert "Towns are not the index" in everything
    for word in (
        "secret_towns",
        "Exercise.here",
        "groupby",
        "randint",
        "Wrong(",
        "import Exercise",
    ):
        assert word not in everything


@pytest.mark.slow
def test_in_jupyter_the_author_sees_what_a_student_would(week):
    # In this process, nbclient would leave an event loop open.
    command = ["nbconvert", "sums.ipynb", "--execute", "--to=notebook", "--stdout"]
    notebook = nbformat.reads(run(week.course.source("tiny"), *command).stdout, 4)
    shown = {one.id: one.outputs for one in notebook.cells if one.cell_type == "code"}
    for name, (points, mistake) in EARNED.items():
        text = shown[f"test-{name}"][-1].data["text/plain"].replace("\u00a0", " ")
        assert f"The exercise on `{name}` is ready" in text
        assert re.search(rf"✗ Exercise \d: {mistake}\n.*earns {points} of 4", text, re.DOTALL)
    assert len(shown["test-choose"]) == 1
    assert shown["figure"][0].text == "True 2\nTrue 3\n"


@pytest.mark.slow
def test_a_cell_that_has_not_been_saved_belongs_to_the_answer_that_ran_last(tmp_path):
    cells = [IMPORTS, answer("f", MODELS["factorial"])["source"], HIDDEN["factorial"]]
    assert "✗ Exercise factorial: Adds" in printed_by(tmp_path, cells)[-1]


def doubling(root, hidden, source="def double(x):\n    return 2 * x", **more):
    cells = [cell("imports", IMPORTS), answer("double", source)]
    return make_course(root, [*cells, graded("test-double", 1, hidden, **more)])


HERE = "exercise = Exercise.here(inputs=lambda rng: [2, rng.randint(3, 1000)])\n"


def mistake(name, body, more=""):
    return f"@exercise.mistake({name!r}, 'Look again.'{more})\ndef wrong(x):\n    {body}\n"


@pytest.mark.slow
def test_each_mistake_that_could_never_be_named_is_refused_with_what_to_do(tmp_path):
    hidden = HERE + mistake("Same", "return x + x") + mistake("Typo", "return 2 * y")
    hidden += mistake("One", "return 3 * x") + mistake("Two", "return x + x + x")
    hidden += mistake("Rare", "return 2 * x + (x not in PUBLIC)")
    hidden += mistake("Constant", "return 7", ", earns=0.5")
    hidden += "exercise.mistake('Bare', 'Look again.')\n"
    hidden += "from course.exercises.cases import public_cases\n"
    hidden += "PUBLIC = [x for (x,) in public_cases(exercise).arguments]"
    with pytest.raises(CourseError) as refusal:
        publish(doubling(tmp_path, hidden))
    for name, words in [
        ("Same", "gives the right result for every input"),
        ("Typo", "cannot run (NameError: name 'y' is not defined)"),
        ("One", "gives the same results as 'Two'"),
        ("Rare", "is caught only by the grader's inputs"),
        ("Constant", "cannot earn its share. The function gave the same result"),
    ]:
        start = f"sums.ipynb, cell 'test-double': the mistake '{name}' in `double`"
        assert f"{start} {words}" in str(refusal.value)
    assert not (tmp_path / "release").exists()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("audience", "words"),
    [("public", "is not caught by the grader's"), ("hidden", "is caught only by the grader's")],
)
def test_an_edit_that_only_one_side_catches_is_refused_beside_one_that_works(
    tmp_path, audience, words
):
    hidden = HERE + "from course.exercises import edit, cases\n"
    hidden += f"_, (drawn,) = cases.{audience}_cases(exercise).arguments\n"
    hidden += "exercise.mistake('Off', 'Look.', edit('2 * x', '3 * x', f'2 * x + (x == {drawn})'))"
    with pytest.raises(CourseError, match=f"the mistake 'Off' in `double` {words}"):
        publish(doubling(tmp_path, hidden))


@pytest.mark.slow
def test_a_report_says_why_a_check_earns_half(tmp_path):
    hidden = "Exercise.here(inputs=lambda rng: [([2, 1],), ([rng.randint(3, 99), 0],)], "
    hidden += "forbid_changing_inputs=True)"
    assignment = doubling(tmp_path, hidden, "def least(x):\n    return min(x)")
    publish(assignment)
    hand_in(assignment, "ada", {"double": "def least(x):\n    x.sort()\n    return x[0]"})
    grade(assignment)
    run(tmp_path, "course", "feedback", assignment.name)
    (report,) = assignment.course.feedback("ada", assignment.name).glob("*.html")
    assert "earns only half because the inputs are changed" in report.read_text()


@pytest.mark.slow
def test_two_mistakes_that_are_edits_of_the_answer_are_both_named(tmp_path):
    hidden = HERE + "from course.exercises import edit\n"
    hidden += "exercise.mistake('Cubes', 'Look again.', edit('x**2', 'x**3'), earns=0.5)\n"
    hidden += "exercise.mistake('Subtracts', 'Look again.', edit('+ 1', '- 1'), earns=0.5)"
    model = answer("f", "def f(x):\n    return x**2 + 1")
    assignment = make_course(tmp_path, [cell("imports", IMPORTS), model, graded("t", 2, hidden)])
    publish(assignment)
    hand_in(assignment, "one", {"f": "def f(x):\n    return 1 + x * x * x"})
    hand_in(assignment, "two", {"f": "def f(x):\n    return x * x * x - 1"})
    grade(assignment)
    statuses = by_student(assignment)
    one, two = (statuses[name].result.notebooks["sums"].verdicts["t"] for name in ("one", "two"))
    assert (one.score, one.mistake.name) == (1, "Cubes")
    assert two.mistake.name == "Cubes; Subtracts"


@pytest.mark.slow
def test_the_visible_part_of_a_test_is_folded_and_stays_off_the_site(tmp_path):
    hidden = "Exercise.here(call=use, inputs=lambda rng: [2, rng.randint(3, 1000)])"
    assignment = doubling(tmp_path, hidden, visible="def use(f, x):\n    return f(x)")
    publish(assignment)
    (given,) = (one for one in released_cells(assignment) if "def use" in "".join(one["source"]))
    assert given["metadata"]["jupyter"]["source_hidden"]
    assert "notebook-only" in given["metadata"]["tags"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("hidden", "words"),
    [
        ("Exercise.here()", "It needs `inputs`"),
        (HERE + "exercise.mistake('Half', 'Look again.', 0.5)", "takes only edits"),
        ("Exercise.here(inputs=lambda rng: [(1, 2), None])", "TypeError.*line 3 of cell 'double'"),
        ("Exercise.here(inputs=[1], hint='x')", "unexpected keyword argument 'hint'"),
        ("Exercise.here(inputs=[1], call=lambda f, x: f(x))", "above the line ### BEGIN"),
        (
            "def use(f, x): return f(x)\nExercise.here(inputs=[1], call=use)",
            "do not get your `use`",
        ),
        (HERE + mistake("Half", "return x", ", earns=50"), "Give a share"),
    ],
)
def test_a_refusal_names_the_function_and_the_cell(tmp_path, hidden, words):
    start = "sums.ipynb, cell 'test-double', the exercise on `double`: "
    with pytest.raises(CourseError, match=f"{start}.*{words}"):
        publish(doubling(tmp_path, hidden))


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        ([graded("t", 1, "pass", visible=HERE)], "students would see its exercise"),
        ([graded("t", 1, HERE, visible="assert double(0) == 0")], "would count for nothing"),
        ([graded("t", 1, f"{HERE}\nnp.testing.assert_equal(1, 1)")], "would count for nothing"),
        ([graded("t", 1, f"n = 3\n{HERE}"), cell("use", "n")], "`n`, which cell 'use' uses"),
        ([prose("t", HERE), graded("u", 1, HERE)], "belong in one autograder test cell"),
        ([cell("t", HERE)], "belong in one autograder test cell"),
        ([graded("t", 1, "Exercise.here([1, 2])")], "write `inputs=`"),
        ([graded("t", 1, "Exercise.here(triple)")], "no answer cell above it defines `triple`"),
        (
            [cell("two", "a = 1\nb = 2", solution=True), graded("t", 1, "Exercise.here()")],
            r"defines `a`, `b`. Say which is the answer, as in `Exercise.here\(b, ...\)`",
        ),
    ],
)
def test_an_exercise_in_the_wrong_place_is_refused(tmp_path, cells, words):
    with pytest.raises(CourseError, match=f"sums.ipynb, cell 't': .*{words}"):
        make_course(tmp_path, [answer("double", "def double(x):\n    return 2 * x"), *cells])


@pytest.mark.slow
def test_a_fixed_list_stays_with_the_grader_but_for_its_first_input(tmp_path, capsys):
    hidden = "exercise = Exercise.here(inputs=[2, 987654])\n"
    tiny = doubling(tmp_path, hidden + mistake("Squares", "return x * x", ", earns=0.5"))
    publish(tiny)
    assert "hear of it only in their reports" in " ".join(capsys.readouterr().out.split())
    set_up = "".join(released_cells(tiny)[0]["source"])
    assert "987654" not in "".join(packed_files(set_up).values())
    hand_in(tiny, "ana", {"double": "def double(x):\n    return x**2"})
    grade(tiny, jobs=1)
    assert by_student(tiny)["ana"].grade == 0.5
    assert verdicts(tiny, "ana")["test-double"].mistake.name == "Squares"


@pytest.mark.slow
def test_a_reader_shows_what_came_back_and_what_was_expected(tmp_path):
    visible = "def size(result, x):\n    return {'length': len(result)}"
    hidden = "Exercise.here(inputs=lambda rng: [2, 3], reader=size, parts=['length'])"
    tiny = doubling(tmp_path, hidden, "def double(x):\n    return 'ab' * x", visible=visible)
    publish(tiny)
    said = self_checks(tiny, tmp_path / "home", {"double": "def double(x):\n    return 'a' * x"})
    shown = "It gave\n  'aa'\nWhich is read as\n  length = 2\nExpected\n  length = 4"
    assert shown in said["test-double"]


@pytest.mark.slow
def test_an_answer_may_be_called_check_and_may_have_starter_code(tmp_path):
    source = "def check(x):\n    ### STARTER return x > 0\n    return x > 5"
    tiny = doubling(tmp_path, "Exercise.here(inputs=lambda rng: [-1, 3, 9])", source)
    publish(tiny)
    assert "not attempted" in self_checks(tiny, tmp_path / "home", {})["test-double"]
    assert "✓" in self_checks(tiny, tmp_path / "home", {"double": source})["test-double"]


@pytest.mark.slow
def test_a_rubric_that_is_worth_more_than_its_question_is_pointed_out(tmp_path, capsys):
    item = "- 1: Says so.\n  If missed: Say so.\n"
    text = f"Because.\n\n=== BEGIN MARK SCHEME ===\n{item}{item}=== END MARK SCHEME ==="
    publish(
        make_course(tmp_path, [cell("why", text, "markdown", grade=True, solution=True, points=1)])
    )
    assert "worth 2 points together, and the question 1" in " ".join(
        capsys.readouterr().out.split()
    )


@pytest.mark.slow
@pytest.mark.parametrize("left_out", ["smallest", "with_mistake"])
def test_the_manuals_page_releases_as_it_is_written(tmp_path, capsys, left_out):
    page = (ROOT / "docs/exercises.md").read_text("utf-8")
    blocks = re.findall(r"```python\n(.*?)\n```", page, re.DOTALL)
    del blocks[{"smallest": 2, "with_mistake": 3}[left_out]]
    cells = []
    for number, code in enumerate(blocks):
        if "Exercise.here" in code:
            cells.append(cell(f"test-{number}", code, grade=True, locked=True, points=1))
        else:
            cells.append(cell(f"cell-{number}", code, solution="SOLUTION" in code))
    publish(make_course(tmp_path, cells))
    assert capsys.readouterr().out.startswith("Released 'tiny' (4 points). The model answers pass")


@pytest.mark.slow
def test_a_cell_without_markers_is_hidden_whole(tmp_path):
    code = "secret = 271828\nExercise.here(inputs=lambda rng: [1, 2, rng.randint(3, 9)])"
    model = answer("double", "def double(x):\n    return 2 * x")
    tiny = make_course(tmp_path, [model, cell("t", code, grade=True, locked=True, points=1)])
    publish(tiny)
    assert "secret" not in json.dumps(released_cells(tiny))
    hand_in(tiny, "ada", {"double": "def double(x):\n    return x + x"})
    hand_in(tiny, "bob", {"double": "def double(x):\n    return x * x"})
    grade(tiny, jobs=1)
    assert {name: one.grade for name, one in by_student(tiny).items()} == {"ada": 1, "bob": 0}


@pytest.mark.slow
def test_an_argument_that_never_varies_is_pointed_out(tmp_path, capsys):
    source = "def double(x, rate):\n    return x * rate"
    publish(doubling(tmp_path, "Exercise.here(inputs=lambda rng: [(1, 0.1), (2, 0.1)])", source))
    said = capsys.readouterr().out
    assert "`rate` is 0.1 in all of the grader's inputs" in said
    assert "`x`" not in said


def changing_cells():
    """A notebook in which given cells and answers change what earlier answers rest on."""
    cells = [cell("given", "RATE = 0.2\nprices = [10, 20]")]
    cells += [prose("1", "## Exercise 1"), answer("tax", "def tax(x):\n    return x * RATE")]
    cells += [graded("test-tax", 2, "Exercise.here(inputs=lambda rng: [1, 5 + rng.rand()])")]
    cells += [prose("2", "## Exercise 2"), cell("later", "RATE = 0.5\nfee = tax(8)")]
    for name, code in [
        ("total", "total = tax(prices[0]) + fee"),
        ("prices", "prices = prices * 2"),
    ]:
        source = f"### BEGIN SOLUTION\n{code}\n### END SOLUTION"
        cells += [cell(name, source, solution=True), graded(f"test-{name}", 2, "Exercise.here()")]
    return [*cells, cell("again", 'check("tax")', tags=["show-only"])]


@pytest.mark.slow
def test_later_cells_may_change_what_an_answer_rests_on(tmp_path):
    tiny = make_course(tmp_path / "course", changing_cells())
    publish(tiny)
    right = {"tax": "def tax(x):\n    return RATE * x", "prices": "prices = 2 * prices"}
    slip = right | {"tax": "def tax(x):\n    return x + RATE"}
    slip["total"] = "%%time\ntotal = fee + tax(prices[0])"
    own = right | {"total": "total = tax(prices[0])"}
    hand_in(tiny, "slip", slip)
    hand_in(tiny, "own", own)
    grade(tiny, jobs=1)
    assert {name: one.grade for name, one in by_student(tiny).items()} == {"own": 4, "slip": 4}
    assert "costs you points only once" in self_checks(tiny, tmp_path, slip)["test-total"]
    shown = self_checks(tiny, tmp_path, own)
    assert "earns 0 of 2" in shown["test-total"] and "Waits" not in shown["test-total"]
    assert "It was right before" in list(shown.values())[-1]


@pytest.mark.slow
def test_a_notebook_is_not_taken_for_one_that_it_extends(tmp_path):
    first = [prose("title", "# A week"), answer("double", "def double(x):\n    return 2 * x")]
    first.append(graded("test-double", 1, HERE))
    helped = "### BEGIN SOLUTION\ndef one():\n    return 1\nn = one()\n### END SOLUTION"
    more = [cell("n", helped, solution=True), graded("test-n", 1, "Exercise.here(n)")]
    write(tmp_path / "source/earlier/earlier.ipynb", notebook(first))
    write(tmp_path / "source/later/later.ipynb", notebook([*first, *more, prose("p", "More.")]))
    tiny = make_course(tmp_path, first + more)
    hand_in(tiny, "ada", {"double": "def double(x):\n    return x + x"})
    grade(tiny, jobs=1)
    assert by_student(tiny)["ada"].grade == 1
