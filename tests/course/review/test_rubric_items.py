"""Rubric items, from the mark scheme to the reports."""

import re
import sqlite3
from contextlib import closing

import pytest

from course.feedback.refresh import refresh_reports
from course.feedback.write import write_feedback
from course.grade.batch import grade
from course.model.assignment import Assignment
from course.model.errors import CourseError
from course.model.folder import Course
from course.model.marks import CellScore, Mark
from course.model.rubric import RubricItem, rubric_of
from course.review.answers import answers_to_mark_together
from course.review.marking_order import MarkingOrder
from course.review.overview_page import student_matches_query
from course.review.replaced import earlier_forms
from course.review.saving import give_zero, parse_item
from course.store.gradebook import open_gradebook
from tests.classroom import (
    RUBRIC,
    answer_id,
    answers_of,
    change_item,
    edit,
    give,
    graded_class,
    items_of,
    mark_of,
    open_answer,
    open_submission,
    question_of,
    report,
    with_mark_scheme,
    words,
)
from tests.courses import ROOT, cell, hand_in, make_course

pytestmark = pytest.mark.slow


@pytest.fixture
def tiny(tmp_path):
    return with_mark_scheme(graded_class(tmp_path))


def read(tmp_path, scheme, kind="markdown"):
    source = f"x = 1\n# BEGIN MARK SCHEME\n{scheme}\n# END MARK SCHEME"
    written = cell("why", source, kind, grade=True, solution=True, points=2)
    return rubric_of(make_course(tmp_path, [written]).notebooks[0].cells[0])


@pytest.mark.parametrize(
    "item",
    [
        "- 1.5: Has it.\n  If missed: Look again.",
        "* 1,5 points: Has\nit.\nif missed: Look\n  again.",
        "- 1.5: Has it.\n    - If missed: Look again.",
    ],
)
def test_an_item_as_authors_type_it(tmp_path, item):
    rubric = read(tmp_path, f"{item}\n\nBe kind.\n- 1: a plain line")
    assert rubric.items == (RubricItem(1.5, "Has it.", "Look again."),)
    assert rubric.guidance == "Be kind.\n- 1: a plain line"


@pytest.mark.parametrize("head", ["- Has it.", "- 3: Has it.", "- 1:", "- 1: Has it.\n"])
def test_a_broken_item_is_refused(tmp_path, head):
    with pytest.raises(CourseError, match="cell 'why' has an item that cannot be read"):
        read(tmp_path, f"{head}\n  If missed: Look again.")


def test_a_mark_scheme_of_comment_lines_is_kept_whole(tmp_path):
    rubric = read(
        tmp_path, "# 1 for a loop\n# 1 for a name\n# - 1: Short.\n#   If missed: Cut.", "code"
    )
    assert (rubric.guidance, len(rubric.items)) == ("1 for a loop  \n1 for a name", 1)


@pytest.mark.parametrize("name", ["regularization", "ridge-in-practice", "towards-networks"])
def test_every_written_question_of_the_lesson_has_items_worth_its_points(name):
    cells = [c for _, c in Assignment.load(Course(ROOT), name).graded_cells if c.is_answer]
    assert cells
    for written in cells:
        assert sum(item.points for item in rubric_of(written).items) == written.points


def test_the_score_follows_the_items_and_the_student_reads_only_their_sentences(tiny):
    open_answer(tiny, "ada")(missed=[1])
    text = report(tiny, "ada")
    assert mark_of(tiny, "ada").score == 0.75
    assert "What was missing One number is neither positive nor negative.−0.25" in text
    assert "Covers zero" not in text and "Try a negative" not in text


def test_a_changed_item_reaches_every_answer_and_report_that_has_it(tiny):
    open_answer(tiny, "bob")(missed=[0])
    open_answer(tiny, "ada")(0.1, missed=[0])
    open_answer(tiny, "fay")(missed=[1])
    write_feedback(tiny)
    changed = change_item(tiny, 0, RubricItem(0.5, "Signs.", "Square minus two."))
    assert (len(changed.affected), len(changed.rescored)) == (3, 2)
    assert [mark_of(tiny, s).score for s in ("ada", "bob", "cy", "fay")] == [0.1, 0.5, 0.5, 0.75]
    refresh_reports(tiny)
    assert "Square minus two." in words(tiny.course.feedback("ada", "tiny") / "report.html")


def test_an_edit_to_the_source_is_followed_and_keeps_a_tas_wording(tiny):
    open_answer(tiny, "ada")(missed=[0])
    change_item(tiny, 0, RubricItem(0.75, "Speaks of the signs.", "Square minus two."))
    first, second = RUBRIC.replace("0.75", "0.5").split("\n-")
    tiny = with_mark_scheme(tiny, f"-{second}\n{first}")
    assert mark_of(tiny, "ada").score == 0.5
    assert "Square minus two." in report(tiny, "ada")


def test_an_item_replaced_by_another_sends_back_those_who_missed_it(tiny):
    open_answer(tiny, "ada")(missed=[0])
    open_answer(tiny, "bob")(missed=[1])
    other = RUBRIC.replace("Speaks of the signs", "Is brief").replace(
        "Try a negative number", "Cut"
    )
    tiny = with_mark_scheme(tiny, other)
    assert "has been taken out" in mark_of(tiny, "ada").recheck
    assert "has been added" in mark_of(tiny, "bob").recheck
    tiny = with_mark_scheme(tiny, RUBRIC[RUBRIC.index("- 0.25") :])
    assert (mark_of(tiny, "ada").score, mark_of(tiny, "bob").score) == (None, 0.75)


@pytest.mark.parametrize("advice", ["Give the number.", "Look at the held-out rows."])
def test_a_source_item_that_is_only_like_a_tas_is_another_item(tiny, advice):
    change_item(tiny, None, RubricItem(0.25, "Quotes the training error", "Give the number."))
    open_answer(tiny, "ada")(missed=[2])
    scheme = f"{RUBRIC}\n- 0.5: Quotes the test error\n  If missed: {advice}"
    tiny = with_mark_scheme(tiny, scheme)
    theirs = items_of(tiny)[-1]
    assert (len(items_of(tiny)), theirs.criterion) == (4, "Quotes the training error")
    assert (mark_of(tiny, "ada").missed, mark_of(tiny, "ada").manual) == ((theirs.id,), 0.75)


def test_a_source_item_that_is_only_like_a_tas_rewording_is_another_item(tiny):
    change_item(tiny, 0, RubricItem(0.75, "Quotes the training error", "Give the number."))
    open_answer(tiny, "ada")(missed=[0])
    tiny = with_mark_scheme(tiny, "- 0.5: Quotes the test error\n  If missed: Hold rows out.")
    assert "has been taken out" in mark_of(tiny, "ada").recheck


def test_a_copy_that_differs_by_a_capital_and_a_full_stop_counts_once(tiny):
    change_item(tiny, None, RubricItem(0.5, "is brief", "cut it"))
    open_answer(tiny, "ada")(missed=[2])
    with pytest.raises(CourseError, match="already has"):
        change_item(tiny, None, RubricItem(0.5, "Is brief.", "Shorten it."))
    tiny = with_mark_scheme(tiny, f"{RUBRIC}\n- 0.5: Is brief.\n  If missed: Cut it.")
    assert (len(items_of(tiny)), mark_of(tiny, "ada").score) == (3, 0.5)


@pytest.mark.parametrize("change", ["item added", "item deleted", "answer"])
def test_a_score_that_is_confirmed_in_the_formgrader_keeps_its_items(tiny, change):
    open_answer(tiny, "ada")(missed=[0, 1] if change == "item deleted" else [0])
    if change == "item added":
        change_item(tiny, None, RubricItem(0.5, "Is brief.", "Cut it."))
    elif change == "item deleted":
        tiny = with_mark_scheme(tiny, RUBRIC[: RUBRIC.index("- 0.25")])
    else:
        edit(tiny, "ada", lambda by_id, _: by_id["why"].update(source="Another answer."))
    grade(tiny, jobs=1)
    assert mark_of(tiny, "ada").score is None
    give(tiny, "ada", 0.25)
    assert "Try a negative number.−0.75" in report(tiny, "ada")
    change_item(tiny, 0, RubricItem(0.5, "Signs.", "Try a negative number."))
    assert mark_of(tiny, "ada").score == 0.5


def test_what_the_formgrader_replaces_stays_on_record_with_its_own_answer(tiny):
    def earlier():
        answers, question = answers_of(tiny), question_of(tiny)
        pile = answers_to_mark_together(answers.answers_to(question), answer_id("ada"), alone=True)
        forms = earlier_forms(answers.record, question, pile)
        return [(form.score, len(form.missed), form.comment) for form in forms]

    for _ in range(2):
        open_answer(tiny, "ada")(comment="Nearly.", missed=[0])
    assert earlier() == []
    give(tiny, "ada", 1, comment="Good.")
    grade(tiny, jobs=1)
    assert earlier() == [(0.25, 1, "Nearly.")]
    edit(tiny, "ada", lambda by_id, _: by_id["why"].update(source="Another answer."))
    grade(tiny, jobs=1)
    assert earlier() == []


def test_one_item_in_two_questions_has_a_rate_in_each(tmp_path):
    source = f"So.\n\n=== BEGIN MARK SCHEME ===\n{RUBRIC}\n=== END MARK SCHEME ==="
    cells = [
        cell(name, source, "markdown", grade=True, solution=True, points=1)
        for name in ("why", "how")
    ]
    tiny = make_course(tmp_path, cells)
    hand_in(tiny, "ada", {"why": "Because.", "how": "Thus."})
    grade(tiny, jobs=1)
    open_answer(tiny, "ada", "why")(missed=[0])
    open_answer(tiny, "ada", "how")(missed=[0, 1])
    rates = re.findall(r"(\d+)% missed it", words(write_feedback(tiny)[-1]))
    assert rates == ["100", "0", "100", "100"]


def test_blank_and_absent_work_is_in_no_rate(tiny):
    hand_in(tiny, "gil", {})
    grade(tiny, jobs=1)
    open_answer(tiny, "ada")(missed=[])
    open_answer(tiny, "fay")(missed=[0])
    open_answer(tiny, "gil")(missed=[0, 1])
    for student in ("dee", "zed"):
        open_submission(tiny, student)(give_zero)
        open_answer(tiny, student)(missed=[0, 1])
    text = words(write_feedback(tiny)[-1])
    assert "signs.1 of 2" in text and "Covers zero.0% missed it" in text
    assert "Doubled3 of 5" in text


def test_an_added_item_is_offered_to_earlier_answers_and_no_score_is_negative(tiny):
    open_answer(tiny, "bob")(missed=[])
    open_answer(tiny, "fay")(0.5)
    added = change_item(tiny, None, parse_item(question_of(tiny), "0,5", "Brief.", "Cut."))
    assert added.rescored == ["bob", "cy"]
    open_answer(tiny, "ada")(missed=[0, 1, 2])
    assert (mark_of(tiny, "ada").score, mark_of(tiny, "bob").score) == (0, None)
    change_item(tiny, 2, None)
    assert [mark_of(tiny, one).score for one in ("ada", "bob", "fay")] == [None, 1, 0.5]
    with pytest.raises(CourseError, match="Delete it there"):
        change_item(tiny, 0, None)


def test_a_score_from_the_formgrader_replaces_the_items(tiny):
    open_answer(tiny, "ada")(missed=[0])
    give(tiny, "ada", 1)
    assert change_item(tiny, 0, RubricItem(0.5, "Signs.", "Try a negative number.")).affected == []
    assert "Try a negative" not in report(tiny, "ada")


def test_the_class_report_ranks_missed_items_with_mistakes(tiny):
    for student, missed in {"ada": [0], "bob": [0], "fay": [0, 1]}.items():
        open_answer(tiny, student)(missed=missed)
    text = words(write_feedback(tiny)[-1])
    reteach = text.split("What to reteach")[1]
    assert (
        reteach.index("signs.4 of 4")
        < reteach.index("Doubled3 of 5")
        < reteach.index("zero.1 of 4")
    )
    assert "Covers zero.25% missed it" in text and "Doubled60% did this" in text


def test_the_next_answer_is_the_most_alike_that_nobody_has_open(tiny):
    responses = answers_of(tiny).answers_to(question_of(tiny))[:6]
    texts = ["Signs cancel out.", "It is an area.", "Both signs cancel.", "", "The signs.", "Area."]
    responses = [one._replace(text=text) for one, text in zip(responses, texts, strict=True)]
    order = MarkingOrder()
    assert order.choose(responses, responses[1:], responses[0]) == responses[2]
    order.note_shown(responses[2])
    assert order.choose(responses, responses[1:], responses[0]) == responses[4]


def test_earlier_marks_say_which_words_make_answers_alike(tiny):
    responses = answers_of(tiny).answers_to(question_of(tiny))[:6]
    texts = ["As I see it, signs", "As I see it, area", "Area", "Signs"]
    texts += ["As I see it, an area", "Because of signs"]
    responses = [one._replace(text=text) for one, text in zip(responses, texts, strict=True)]
    assert MarkingOrder().choose(responses, responses[4:], responses[0]) == responses[4]
    for place, missed in enumerate([[], ["item"], ["item"], []]):
        score = CellScore(None, 0, Mark(0, 1, seen=["item"], missed=missed))
        responses[place] = responses[place]._replace(score=score)
    assert MarkingOrder().choose(responses, responses[4:], responses[0]) == responses[5]


@pytest.mark.parametrize("query", ["zoe", "MULLER, Zoë", "Müller Zoe", "soren", "o'neil", "s-17"])
def test_a_name_is_found_as_people_type_it(query):
    assert student_matches_query(query, "s-17", "Zoë Søren O’Neil-Müller")
    assert not student_matches_query(query, "t-2", "Ada Lovelace")


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("UPDATE alembic_version SET version_num = '724cde206c17'", "nbgrader db upgrade"),
        ("DROP TABLE alembic_version", "nbgrader db upgrade"),
        ("UPDATE alembic_version SET version_num = 'abc'", "newer nbgrader"),
        ("UPDATE course_format SET version = 99", "newer version of `course`"),
        ("DROP TABLE grade", "not an nbgrader gradebook"),
    ],
)
def test_a_gradebook_of_another_version_is_named(tmp_path, statement, message):
    course = graded_class(tmp_path).course
    with closing(sqlite3.connect(course.gradebook, isolation_level=None)) as db:
        db.execute(statement)
    with pytest.raises(CourseError, match=message), open_gradebook(course):
        pass
