from concurrent.futures import ThreadPoolExecutor

import pytest

from course.grade.batch import grade
from course.model.errors import CourseError
from course.model.status import State
from course.review.saving import EditConflict, clear_flag, give_zero, parse_score
from course.store.record import student_statuses
from tests.classroom import (
    assessment_of,
    edit,
    give,
    graded_class,
    mark_of,
    open_answer,
    open_submission,
)


@pytest.fixture
def tiny(tmp_path):
    return graded_class(tmp_path)


def status_of(tiny, student):
    return next(status for status in student_statuses(tiny) if status.student == student)


def test_identical_answers_are_marked_once_and_nbgrader_agrees(tiny):
    from nbgrader.api import Gradebook

    assert open_answer(tiny, "bob")(0.5, "Nearly.") == ["bob", "cy"]
    with Gradebook(f"sqlite:///{tiny.course.gradebook}") as gradebook:
        submission = gradebook.find_submission("tiny", "cy")
        assert (submission.score, submission.needs_manual_grade) == (4, False)
        assert gradebook.find_comment("why", "sums", "tiny", "cy").comment == "Nearly."
    assert mark_of(tiny, "ada").score is None


def test_a_mark_that_differs_on_purpose_stays(tiny):
    assert open_answer(tiny, "cy", alone=True)(0) == ["cy"]
    assert open_answer(tiny, "bob")(1) == ["bob"]
    assert (mark_of(tiny, "bob").score, mark_of(tiny, "cy").score) == (1, 0)


@pytest.mark.parametrize("other", ["bob", "cy"])
def test_a_mark_given_meanwhile_to_any_of_a_pile_is_a_clash(tiny, other):
    save = open_answer(tiny, "bob")
    give(tiny, other, 0)
    with pytest.raises(EditConflict):
        save(1)
    assert {mark_of(tiny, student).score for student in ("bob", "cy")} == {0, None}


def test_of_many_saves_at_once_exactly_one_stands(tiny):
    saves = {n / 8: open_answer(tiny, "ada") for n in range(8)}
    with ThreadPoolExecutor(8) as pool:
        tries = {score: pool.submit(save, score, str(score)) for score, save in saves.items()}
    [winner] = [
        score for score, done in tries.items() if not isinstance(done.exception(), EditConflict)
    ]
    assert mark_of(tiny, "ada").score == winner
    assert assessment_of(tiny, "ada").comments["sums", "why"] == str(winner)


def test_a_mark_never_lands_on_an_answer_that_the_ta_has_not_seen(tiny):
    save = open_answer(tiny, "ada")
    edit(tiny, "ada", lambda by_id, _: by_id["why"].update(source="No idea."))
    with pytest.raises(EditConflict):  # while the newer work waits to be graded
        save(1)
    grade(tiny)
    with pytest.raises(EditConflict):
        save(1)
    assert mark_of(tiny, "ada").score is None


def test_an_override_is_commented_on_the_answer_and_can_be_undone(tiny):
    open_answer(tiny, "bob", "test-mean")(2, "Close.")
    assert mark_of(tiny, "bob", "test-mean").score == 2
    assert assessment_of(tiny, "bob").comments == {("sums", "mean"): "Close."}
    open_answer(tiny, "bob", "test-mean")(None)
    assert mark_of(tiny, "bob", "test-mean").score == 0


def test_a_comment_alone_does_not_freeze_an_automatic_score(tiny):
    open_answer(tiny, "bob", "test-mean")(0, "See me.")
    assert mark_of(tiny, "bob", "test-mean").manual is None


def test_a_written_mark_taken_back_is_unmarked_again(tiny):
    open_answer(tiny, "ada")(1)
    open_answer(tiny, "ada")(None)
    assert status_of(tiny, "ada").state is State.UNMARKED


def test_an_unreadable_notebook_can_be_scored(tiny):
    assert open_answer(tiny, "dee", "test-mean")(3) == ["dee"]
    assert status_of(tiny, "dee").grade is None
    open_submission(tiny, "dee")(give_zero)
    assert status_of(tiny, "dee").grade == 3


def test_answers_that_can_be_read_cannot_be_zeroed_unseen(tiny):
    with pytest.raises(CourseError, match="cannot be done"):
        open_submission(tiny, "ada")(give_zero)


def test_clearing_a_flag_releases_the_grade(tiny):
    stale = open_submission(tiny, "fay")
    give(tiny, "fay", 1)
    with pytest.raises(EditConflict):
        stale(clear_flag)
    assert status_of(tiny, "fay").state is State.UNMARKED
    open_submission(tiny, "fay")(clear_flag)
    assert status_of(tiny, "fay").state is State.GRADED


@pytest.mark.parametrize("typed", ["", "nan", "inf", "-1", "2.5", "two"])
def test_a_score_out_of_range_is_refused(typed):
    with pytest.raises(CourseError, match="from 0 to 2"):
        parse_score(typed, 2)


def test_a_decimal_comma_is_a_point():
    assert parse_score(" 1,5", 2) == 1.5
