"""One class in a course that uses nbgrader's features, and files beside the notebook."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import nbgrader
import pytest

from course.cli.release import publish
from course.grade.batch import grade
from course.model.errors import CourseError
from tests.courses import (
    RIGHT,
    automatic,
    by_student,
    cell,
    configure,
    graded,
    hand_in,
    make_course,
    notebook,
    prose,
    run,
    tiny_cells,
    write,
)

TEMPLATES = Path(nbgrader.__file__).parent / "docs/source/user_guide/autotests.yml"
SHAPES = "def area(r):\n    ### BEGIN SOLUTION\n    return 3 * r * r\n    ### END SOLUTION\n"
OWN_SHAPES = "def area(r):\n    return r * r * 3"
USES_FILES = {
    "square": "from my.tools import times\ndef square(x):\n    return times(x, x)",
    "mean": "def mean(values):\n    return np.mean(values) * np.loadtxt('data/mine.csv')",
}
FILES = {"my/tools.py": "from operator import mul as times", "data/mine.csv": "1"}
PEEKS = "def square(x):\n    assert '3 * r' in open('shapes.py').read()\n    return x * x"
# A student's answers, their files, and what the tests of square, mean, area and data then give.
CLASS = {
    "right": (RIGHT, {"shapes.py": OWN_SHAPES, "notes.txt": "done"}, (2, 3, 1, 1)),
    "own-files": (USES_FILES, FILES | {"shapes.py": OWN_SHAPES, "notes.txt": "done"}, (2, 3, 1, 1)),
    "edits-data": (RIGHT, {"data/given.csv": "0", "notes.txt": "done"}, (2, 3, 0, 1)),
    "no-files": (RIGHT | {"square": PEEKS}, {}, (0, 3, 0, 0)),
    "shadows": (RIGHT | {"mean": "mean = min"}, {"numpy.py": "allclose = max"}, (2, 0, 0, 0)),
}


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    root = tmp_path_factory.mktemp("ordinary")
    data = "assert open('data/given.csv').read() + open('notes.txt').read() == '7done'"
    extra = [
        prose("ask-area", "### Exercise 3: Files\n\nFinish shapes.py and notes.txt."),
        graded("test-area", 1, "import shapes\nassert shapes.area(2) == 12"),
        graded("test-data", 1, data),
        cell("draw", "Draw a circle below.", "markdown", task=True, locked=True, points=2),
    ]
    write(root / "source/header.ipynb", notebook([cell("name", "NAME = ''")]))
    for name, text in {"shapes.py": SHAPES, "data/given.csv": "7", "notes.txt": ""}.items():
        write(root / "source/tiny" / name, text)
    tiny = configure(
        make_course(root, tiny_cells() + extra),
        "c.IncludeHeaderFooter.header = 'source/header.ipynb'",
        "c.Autograde.exclude_overwriting = {'tiny': ['notes.txt']}",
    )
    publish(tiny)
    for student, (answers, files, _) in CLASS.items():
        hand_in(tiny, student, answers)
        for name, text in files.items():
            write(tiny.course.submitted(student, "tiny") / name, text)
    grade(tiny, jobs=1)
    return tiny


@pytest.mark.slow
@pytest.mark.parametrize("student", CLASS)
def test_a_students_files_are_there_and_ours_are_restored(tiny, student):
    scores = automatic(by_student(tiny)[student])
    found = tuple(scores[f"test-{name}"] for name in ("square", "mean", "area", "data"))
    assert found == CLASS[student][2]


def test_a_file_that_was_left_out_or_is_lacking_is_flagged(tiny):
    everyone = by_student(tiny)
    assert "numpy.py would hide the installed `numpy`" in everyone["shadows"].reason
    assert "own shapes.py is lacking" in everyone["edits-data"].reason
    assert everyone["right"].reason == "2 to mark." and not everyone["right"].result.notes


def test_a_modules_solution_is_not_released(tiny):
    released = (tiny.course.release("tiny") / "shapes.py").read_text()
    assert released == "def area(r):\n    # YOUR CODE HERE\n    raise NotImplementedError()\n"


def test_each_cell_is_timed(tiny):
    seconds = by_student(tiny)["right"].result.notebooks["sums"].seconds
    assert {"square", "test-square", "imports"} <= seconds.keys()


@pytest.mark.slow
def test_autotest_lines_are_written_out_for_release_and_grading(tmp_path):
    tests = graded("test-auto", 1, "### HASHED AUTOTEST square(-7)", "### AUTOTEST square(1)")
    writes = cell("writes", "open('answers.txt', 'w').write(str(square(9)))")
    shutil.copy(TEMPLATES, tmp_path)
    tiny = make_course(tmp_path, [*tiny_cells(), writes, tests])
    publish(tiny)
    (released,) = tiny.course.release("tiny").iterdir()
    text = "".join(json.loads(released.read_bytes())["cells"][-1]["source"])
    assert 'assert str(square(1)) == """1"""' in text and "-7" not in text
    for student, square in {"right": "x * x", "visible-only": "x"}.items():
        hand_in(tiny, student, {"square": f"def square(x):\n    return {square}"})
    hand_in(tiny, "untouched", {})
    grade(tiny, jobs=1)
    scores = {s: automatic(status)["test-auto"] for s, status in by_student(tiny).items()}
    assert scores == {"right": 1, "visible-only": 0, "untouched": 0}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("extra", "message"),
    [
        (graded("a", 1, "pass", "### AUTOTEST square(1)"), "there is no autotests.yml"),
        (cell("a", "### begin solution\nx = 1"), "misspelt"),
    ],
)
def test_nothing_is_graded_against_a_source_that_release_refuses(tmp_path, extra, message):
    tiny = make_course(tmp_path, [*tiny_cells(), extra])
    hand_in(tiny, "a", {})
    for command in (publish, grade):
        with pytest.raises(CourseError, match=message):
            command(tiny)
    assert not list((tmp_path / "autograded").glob("[!.]*"))  # the release keeps its proof there


@pytest.mark.slow
def test_validate_tells_an_answered_notebook_from_an_untouched_one(tmp_path):
    tiny = make_course(tmp_path)
    publish(tiny)
    hand_in(tiny, "right", RIGHT)
    files = "release/tiny/sums.ipynb", "submitted/right/tiny/sums.ipynb"
    untouched, answered = (run(tmp_path, "nbgrader", "validate", file).stdout for file in files)
    assert "VALIDATION FAILED" in untouched and "Success!" in answered


@pytest.mark.slow
def test_collect_before_duedate_goes_by_course_toml(tmp_path):
    configure(make_course(tmp_path), f"c.Exchange.root = {str(tmp_path / 'exchange')!r}")
    deadlines = "[deadlines.due]\ntiny = 2027-03-05\n[deadlines.extensions]\ntiny.extended = 2"
    write(tmp_path / "course.toml", deadlines)
    for student in ("plain", "extended"):
        for day in (4, 5, 7, 9):
            stamp = f"2027-03-0{day} 12:00:00.000000 UTC"
            folder = tmp_path / f"exchange/regularization/inbound/{student}+tiny+{stamp}+x"
            write(folder / "timestamp.txt", stamp)
    assert run(tmp_path, "nbgrader", "collect", "tiny", "--before-duedate").returncode == 0
    stamps = {p.parts[-3]: p.read_text()[:10] for p in tmp_path.glob("submitted/*/*/timestamp.txt")}
    assert stamps == {"plain": "2027-03-05", "extended": "2027-03-07"}


@pytest.mark.slow
def test_a_plain_script_can_use_nbgraders_api(tmp_path):
    hand_in(tiny := make_course(tmp_path), "a", RIGHT)
    script = (
        "from nbgrader.apps import NbGrader, NbGraderAPI\n"
        "app = NbGrader()\n"
        "app.load_config_file()\n"
        "api = NbGraderAPI(config=app.config)\n"
        "print(api.generate_assignment('tiny'), api.autograde('tiny', 'a'))"
    )
    command = [sys.executable, write(tmp_path / "script.py", script)]
    said = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    assert said.count("'success': True") == 2 and "no effect" not in said, said
    assert by_student(tiny)["a"].points_so_far == 5


@pytest.mark.slow
def test_nbgrader_writes_solutions_without_the_rubrics(tmp_path):
    make_course(tmp_path)
    for command in ("generate_assignment", "generate_solution"):
        finished = run(tmp_path, "nbgrader", command, "tiny")
        assert finished.returncode == 0, finished.stderr
    solution = (tmp_path / "solution/tiny/sums.ipynb").read_text("utf-8")
    assert "Two minus signs cancel" in solution and "1: signs" not in solution
