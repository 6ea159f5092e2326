"""A mark belongs to the answer that it was given for."""

import os
import shutil
from pathlib import Path
from urllib.request import ProxyHandler, build_opener
from zipfile import ZipFile

import pytest

from course.feedback.write import write_feedback
from course.grade.batch import grade
from course.model.assignment import Assignment
from course.model.folder import Course
from course.model.status import GONE, State
from course.review.saving import clear_flag, give_zero
from course.store import attempts
from course.store.gradebook import open_gradebook
from tests.classroom import (
    answer_id,
    assessment_of,
    edit,
    give,
    graded_class,
    mark_of,
    open_answer,
    open_submission,
    report,
    serving,
    submitted_file,
    with_mark_scheme,
)
from tests.courses import (
    RIGHT,
    answer,
    by_student,
    cell,
    graded,
    hand_in,
    make_course,
    notebook,
    prose,
    tiny_cells,
    write,
)

STORED = Path(__file__).parents[2] / "stored"


@pytest.fixture
def tiny(tmp_path):
    return with_mark_scheme(graded_class(tmp_path))


def rewrite(tiny, student, text):
    edit(tiny, student, lambda by_id, _: by_id["why"].update(source=text))


def grades(tiny, *students):
    everyone = by_student(tiny)
    return [everyone[student].grade for student in students]


@pytest.mark.slow
def test_zeros_for_absent_work_lapse_and_a_renamed_folder_keeps_its_marks(tiny):
    for student in ("dee", "zed"):
        open_submission(tiny, student)(give_zero)
    open_answer(tiny, "ada")(comment="Nearly.", missed=[1])
    assert grades(tiny, "dee", "zed", "ada") == [0, 0, 5.75]
    write_feedback(tiny)
    for student in ("dee", "zed"):
        hand_in(tiny, student, RIGHT)
    submitted = tiny.course.root / "submitted"
    (submitted / "ada").rename(submitted / "augusta")
    assert by_student(tiny)["ada"].concerns == [GONE]
    assert grade(tiny, jobs=1).renamed == {"ada": "augusta"}
    assert open_answer(tiny, "dee")(1) == ["bob", "cy", "dee", "zed"]
    assert grades(tiny, "dee", "zed", "ada", "augusta") == [6, 6, None, 5.75]
    assert "neither positive nor negative.−0.25 From your teaching assistant Nearly." in report(
        tiny, "augusta"
    )
    assert not (tiny.course.feedback("ada", "tiny") / "report.html").exists()


@pytest.mark.slow
def test_work_filed_under_the_wrong_name_replaces_its_owners_zero(tiny):
    open_submission(tiny, "zed")(give_zero)
    open_answer(tiny, "ada")(1)
    (tiny.course.root / "submitted/ada").rename(tiny.course.root / "submitted/zed")
    grade(tiny, jobs=1)
    assert grades(tiny, "ada", "zed") == [None, 6]


@pytest.mark.slow
def test_with_autograded_deleted_only_a_changed_answer_returns_to_the_ta(tiny):
    open_answer(tiny, "bob")(1)
    open_answer(tiny, "ada", "test-mean", alone=True)(1)
    shutil.rmtree(tiny.course.root / "autograded")
    rewrite(tiny, "bob", "No idea.")
    edit(tiny, "ada", lambda by_id, _: by_id["mean"].update(source="mean = np.mean"))
    grade(tiny, ["ada", "bob", "cy"], jobs=1)
    assert grades(tiny, "bob", "cy") == [None, 4.5]
    assert mark_of(tiny, "ada", "test-mean").score is None


@pytest.mark.slow
def test_a_restored_gradebook_gives_no_grade_for_newer_work(tiny):
    open_answer(tiny, "bob")(1)
    older = tiny.course.gradebook.read_bytes()
    rewrite(tiny, "bob", "No idea.")
    grade(tiny, jobs=1)
    open_answer(tiny, "bob")(0)
    tiny.course.gradebook.write_bytes(older)
    assert grades(tiny, "bob", "cy") == [None, 4.5]
    assert grade(tiny, jobs=1).graded == []
    assert grades(tiny, "bob") == [None]


@pytest.mark.slow
def test_a_comment_is_labelled_until_confirmed_and_a_mark_returns_with_its_answer(tiny):
    open_answer(tiny, "ada")(comment="Say more.", missed=[0])
    first = submitted_file(tiny, "ada").read_bytes()
    rewrite(tiny, "ada", "No idea.")
    grade(tiny, jobs=1)
    text = report(tiny, "ada")
    assert "on an earlier attempt Say more." in text and "Try a negative" not in text
    open_answer(tiny, "ada")(comment="Say more. Much more.", missed=[0, 1])
    assert "earlier attempt" not in report(tiny, "ada")
    submitted_file(tiny, "ada").write_bytes(first)
    grade(tiny, jobs=1)
    status = by_student(tiny)["ada"]
    assert (status.grade, status.concerns) == (5.25, [])
    assert (status.assessment.comments, status.assessment.earlier_comments) == (
        {("sums", "why"): "Say more."},
        set(),
    )


@pytest.mark.slow
def test_a_cleared_flag_stays_cleared_until_its_own_answer_changes(tiny):
    cube = "def cube(x):\n    return x**3"
    cells = [prose("t", "# Cubes"), answer("cube", cube), graded("tc", 1, "assert cube(2) == 8")]
    write(tiny.course.source("tiny") / "cubes.ipynb", notebook(cells))
    tiny = Assignment.load(tiny.course, "tiny")
    other = tiny.course.submitted("fay", "tiny") / "cubes.ipynb"
    grade(tiny, ["fay"])
    open_submission(tiny, "fay")(clear_flag)
    write(other, notebook(cells))
    grade(tiny, ["fay"])
    assert assessment_of(tiny, "fay").flagged == set()
    edit(tiny, "fay", lambda by_id, _: by_id["copy"].update(source="def square(x):\n    return 3"))
    grade(tiny, ["fay"])
    assert assessment_of(tiny, "fay").flagged == {"sums"}


@pytest.mark.slow
def test_misplaced_answers_and_a_tasks_work_are_kept_apart_and_shown(tmp_path):
    task = cell("draw", "### Task\n\nPrint.", "markdown", task=True, locked=True, points=2)
    tiny = make_course(tmp_path, [*tiny_cells(), task])
    for student in ("a", "b"):
        hand_in(tiny, student, {name: RIGHT[name] for name in ("square", "mean")})
        astray = prose("astray", f"Student {student} says that the two signs cancel.")
        edit(tiny, student, lambda _, cells, astray=astray: cells.insert(1, astray))
        edit(tiny, student, lambda _, cells: cells.append(cell("work", "print(6 * 7)")))
    grade(tiny, jobs=1)
    assert open_answer(tiny, "a")(1) == ["a"]
    text = report(tiny, "b")
    assert "found in another cell: Student b says" in text and "print(6 * 7) 42" in text
    with serving(tmp_path, "course", "review", "tiny", "--no-browser") as (origin, token):
        for question, shown in {"why": "Student b says", "draw": '"output">42'}.items():
            place = f"{question}?answer={answer_id('b', question)}&token={token}"
            with build_opener(ProxyHandler({})).open(f"{origin}/question/sums/{place}") as page:
                assert shown in page.read().decode()


def test_a_change_that_keeps_the_size_and_the_time_is_seen(tiny, monkeypatch):
    monkeypatch.setattr(attempts, "COARSEST_CLOCK_NS", -(10**9))
    grade(tiny)
    with monkeypatch.context() as patch:
        patch.setattr(attempts, "handed_in_digest", None)  # nothing is read a second time
        assert not by_student(tiny)["bob"].outdated
    path = submitted_file(tiny, "bob")
    before = path.stat()
    path.write_bytes(path.read_bytes().replace(b"x * 2", b"x * x"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert [s for s, status in by_student(tiny).items() if status.outdated] == ["bob"]


@pytest.fixture
def old(tmp_path):
    """Graded and marked by version 0.1, whose gradebook does not say what its marks are for."""
    with ZipFile(STORED / "course-format-1.zip") as archive:
        archive.extractall(tmp_path)
    return Assignment.load(Course(tmp_path), "tiny")


@pytest.mark.slow
@pytest.mark.parametrize("changed", [False, True])
def test_a_gradebook_from_before_the_upgrade_is_restored(old, changed):
    older = old.course.gradebook.read_bytes()
    if changed:
        rewrite(old, "simulated", "No idea.")
    grade(old, force=True)
    old.course.gradebook.write_bytes(older)
    assert grades(old, "simulated") == [None if changed else 3.5]
    grade(old)
    assert grades(old, "simulated") == [None if changed else 3.5]


@pytest.mark.slow
def test_autograded_is_deleted_before_the_upgrade(old):
    shutil.rmtree(old.course.root / "autograded")
    rewrite(old, "simulated", "No idea.")
    grade(old)
    status = by_student(old)["simulated"]
    assert status.state is State.UNMARKED and "may have changed" in status.concerns[0]


@pytest.mark.slow
def test_marks_given_under_nbgraders_own_grader_stay_with_unchanged_answers(tiny):
    for student in ("bob", "cy"):
        give(tiny, student, 1)
        folder = tiny.course.autograded(student, "tiny")
        shutil.rmtree(folder)
        folder.mkdir()
        shutil.copy(submitted_file(tiny, student), folder)
    with open_gradebook(tiny.course) as db:
        db.execute("DELETE FROM course_view")
    rewrite(tiny, "bob", "No idea.")
    grade(tiny, jobs=1)
    assert grades(tiny, "bob", "cy") == [None, 4.5]
