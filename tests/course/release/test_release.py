import json
import shutil
from pathlib import Path

import nbgrader
import pytest

from course.cli.release import publish
from course.cli.simulate import model_answers
from course.grade.batch import grade
from course.model.assignment import Assignment
from course.model.errors import CourseError
from course.model.notebook import PUBLIC_ANSWER, SHOW_ONLY
from course.release.audit import audit, possible_leaks
from course.release.handout import make_handout
from course.release.leaks import quoted_answer
from course.release.output import release_files
from tests.courses import (
    answer,
    by_student,
    cell,
    graded,
    hand_in,
    make_course,
    notebook,
    prose,
    run,
    tiny_cells,
    write,
)

LONG = "def area(width, height):\n    return abs(width) * abs(height) * scale_factor"


def handouts(assignment):
    return [make_handout(assignment, each) for each in assignment.notebooks]


def test_students_get_stubs_starters_and_nothing_secret(tmp_path):
    starter = "### BEGIN SOLUTION\n### STARTER c = 1\nc = 2\n### END SOLUTION"
    cells = [*tiny_cells(), cell("c", starter, solution=True)]
    cells[6]["attachments"] = {"answer.png": {"image/png": "c2VjcmV0"}}
    cells[3]["outputs"] = [{"output_type": "stream", "name": "stdout", "text": "secret"}]
    tiny = make_course(tmp_path, cells)
    released = release_files(tiny, handouts(tiny))["sums.ipynb"].decode()
    sources = {raw["id"]: "".join(raw["source"]) for raw in json.loads(released)["cells"]}
    assert (
        sources["square"] == "def square(x):\n    # YOUR CODE HERE\n    raise NotImplementedError()"
    )
    assert (sources["why"], sources["c"]) == ("YOUR ANSWER HERE", "c = 1")
    assert not any(secret in released for secret in ("1234", "signs", "c2VjcmV0", "secret"))


@pytest.mark.parametrize(
    ("extra", "fault"),
    [
        ([answer("a", LONG), prose("hint", LONG)], "'a': its solution can be read in cell 'hint'"),
        ([cell("a", "### begin solution\nx = 1")], "misspelt"),
        ([cell("a", "x = 1", tags=[SHOW_ONLY]), cell("b", "x")], "`x`, which cell 'b' uses"),
        ([cell("a", "Why?", "markdown", solution=True)], "only a code cell"),
        ([cell("a", "x = 1", solution=True, schema_version=4)], "newer nbgrader"),
        ([cell("a", "from mine import x")], "tagged `set-up`"),
    ],
)
def test_the_audit_names_the_cell(tmp_path, extra, fault):
    write(tmp_path / "mine.py", "x = 1")
    tiny = make_course(tmp_path, tiny_cells() + extra)
    (found,) = audit(tiny, handouts(tiny))
    assert fault in found and "sums.ipynb, cell 'a'" in found


def test_an_answer_in_a_side_file_is_a_leak(tmp_path):
    tiny = make_course(tmp_path, [answer("a", LONG)])
    write(tiny.course.source("tiny") / "solutions.py", LONG)
    assert "the file solutions.py" in next(audit(tiny, handouts(tiny)))


@pytest.mark.parametrize("name", ["importance", "from_left"])
def test_a_line_that_only_starts_like_an_import_is_searched_for(tmp_path, name):
    line = f"{name} = np.abs(model.coef_) / np.abs(model.coef_).sum()"
    tiny = make_course(tmp_path, [cell("a", line, solution=True)])
    write(tiny.course.source("tiny") / "solutions.py", line)
    (fault,) = audit(tiny, handouts(tiny))
    assert "its solution can be read in the file solutions.py" in fault
    assert quoted_answer(f"Write `{line}`.", tiny.notebooks[0].cells) == line


def test_an_import_in_an_answer_is_no_secret(tmp_path):
    line = "from sklearn.model_selection import cross_val_score"
    tiny = make_course(tmp_path, [cell("a", line, solution=True)])
    write(tiny.course.source("tiny") / "tools.py", line)
    assert not [*audit(tiny, handouts(tiny)), *possible_leaks(tiny, handouts(tiny))]
    assert quoted_answer(f"Write `{line}`.", tiny.notebooks[0].cells) == ""


def test_a_copy_of_an_answer_under_the_same_id_in_another_notebook_is_a_leak(tmp_path):
    write(tmp_path / "source/tiny/two.ipynb", notebook([cell("a", LONG, locked=True)]))
    tiny = make_course(tmp_path, [answer("a", LONG)])
    (fault,) = audit(tiny, handouts(tiny))
    assert "its solution can be read in cell 'a' of two.ipynb" in fault


def test_a_line_of_an_answer_shown_on_purpose_is_only_pointed_out(tmp_path):
    hint = prose("hint", f"End with `{LONG.splitlines()[1]}`.")
    tiny = make_course(tmp_path, [answer("a", LONG), hint])
    assert not list(audit(tiny, handouts(tiny)))
    (warning,) = possible_leaks(tiny, handouts(tiny))
    assert "can be read in cell 'hint'" in warning
    shown = answer("a", LONG)
    shown["metadata"]["tags"] = [PUBLIC_ANSWER]
    tiny = make_course(tmp_path, [shown, cell("again", LONG)])
    assert not [*audit(tiny, handouts(tiny)), *possible_leaks(tiny, handouts(tiny))]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("query.sql", b"-- BEGIN SOLUTION\nSELECT 1\n-- END SOLUTION"),
        ("cut.sql", b"-- BEGIN SOLUTION\nSELECT 1"),
        ("a.py", "# BEGIN SOLUTION\nx = 1\n# END SOLUTION".encode("utf-16")),
        ("a.py", b"# BEGIN SOLUTION\nx = 1"),
        ("a.py", b"# begin solution\nx = 1"),
        ("a.py", b"# BEGIN HIDDEN TESTS\nassert x\n# END HIDDEN TESTS"),
    ],
)
def test_a_region_that_cannot_be_taken_out_of_a_side_file_is_refused(tmp_path, name, content):
    tiny = make_course(tmp_path)
    write(tiny.course.source("tiny") / name, content)
    try:
        (fault,) = audit(tiny, handouts(tiny))
    except CourseError as error:
        fault = str(error)
    assert fault.startswith(f"The file {name}")


def test_a_side_module_may_have_the_name_of_one_in_the_course_folder(tmp_path):
    tiny = make_course(tmp_path, [cell("a", "import tools")])
    for folder in (tmp_path, tiny.course.source("tiny")):
        write(folder / "tools.py", "x = 1")
    assert not list(audit(tiny, handouts(tiny)))


@pytest.mark.parametrize(
    "broken", [cell("a", "### BEGIN SOLUTION", solution=True), cell("a", "### BEGIN HIDDEN TESTS")]
)
def test_a_broken_region_names_the_cell(tmp_path, broken):
    with pytest.raises(CourseError, match="Cell 'a'"):
        handouts(make_course(tmp_path, [broken]))


@pytest.mark.slow
def test_a_failed_proof_names_each_cell_and_keeps_the_last_release(tmp_path):
    tiny = make_course(tmp_path)
    assert run(tmp_path, "nbgrader", "generate_assignment", "tiny").returncode == 0
    released = tiny.course.release("tiny") / "sums.ipynb"
    before = released.read_bytes()
    extra = [graded("too-hard", 1, "assert square(2) == 5")]
    make_course(tmp_path, tiny_cells() + extra)
    finished = run(tmp_path, "nbgrader", "generate_assignment", "tiny", "--force")
    assert finished.returncode == 1 and "Traceback" not in finished.stderr
    assert "'too-hard': the model answer" in finished.stderr
    assert released.read_bytes() == before


@pytest.mark.slow
def test_nbgraders_quickstart_example(tmp_path):
    course = make_course(tmp_path).course
    example = Path(nbgrader.__file__).parent / "docs/source/user_guide/source/ps1"
    shutil.copytree(example, course.source("ps1"))
    ps1 = Assignment.load(course, "ps1")
    publish(ps1)
    assert (course.release("ps1") / "jupyter.png").exists()
    alone = "def sum_of_squares(n):\n    return n * (n + 1) * (2 * n + 1) // 6"
    hand_in(ps1, "right", model_answers(ps1))
    hand_in(ps1, "alone", model_answers(ps1) | {"sum_of_squares": alone})
    grade(ps1, jobs=1)
    everyone = by_student(ps1)
    assert (everyone["right"].points_so_far, everyone["alone"].points_so_far) == (3, 2.5)
    assert everyone["right"].reason == "5 to mark." and not everyone["right"].result.notes
