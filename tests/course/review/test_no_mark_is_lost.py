"""Marks stay with their answers through clashes, second passes and slips of the hand."""

import pytest
from playwright.sync_api import expect

from course.feedback.write import write_feedback
from course.grade.batch import grade
from course.model.rubric import RubricItem
from tests.classroom import (
    MARKUP,
    answer_id,
    assert_sound,
    assessment_of,
    change_item,
    edit,
    give,
    graded_class,
    items_of,
    mark_of,
    open_answer,
    two_tas,
    with_mark_scheme,
)

pytestmark = pytest.mark.slow
EXAMPLE = RubricItem(0.5, "Gives an example.", "Show one.")


@pytest.fixture
def tiny(tmp_path):
    return with_mark_scheme(graded_class(tmp_path / "course"))


@pytest.fixture
def tas(tiny, browser):
    with two_tas(tiny, browser) as pages:
        yield pages


def show(page, student, cell="why"):
    page.goto(f"/question/sums/{cell}?answer={answer_id(student, cell)}")


def press(page, key):
    """Presses a key that brings up another page, and waits until that page takes keys."""
    page.wait_for_function("!isTooSoonToSave()")
    body = page.query_selector("body")
    page.keyboard.press(key)
    page.wait_for_function("body => !body.isConnected && !isTooSoonToSave()", arg=body)


def save(page, keys=""):
    page.keyboard.type(keys)
    press(page, "Control+Enter")


def given(tiny, student, cell="why"):
    """Returns the score and the comment that are on record."""
    comments = list(assessment_of(tiny, student).comments.values())
    return mark_of(tiny, student, cell).score, "".join(comments)


def clash(tas, keys="2mine"):
    first, second = tas
    for page in tas:
        show(page, "ada")
    save(first, "1theirs")
    save(second, keys)
    expect(second.get_by_role("alert")).to_contain_text("It now has 0.25 / 1")
    return second


def test_a_form_that_was_given_up_after_a_clash_is_gone(tiny, tas):
    page = clash(tas)
    page.get_by_role("link", name="leave it as it is").click()
    expect(page.get_by_role("alert")).to_be_hidden()
    show(page, "ada")
    expect(page.locator("#comment")).to_have_value("theirs")
    expect(page.locator("#stale-draft")).to_be_hidden()
    press(page, "Enter")
    assert given(tiny, "ada") == (0.25, "theirs")


def test_a_form_from_before_a_colleagues_mark_is_only_offered(tiny, tas):
    first, second = tas
    for page in tas:
        show(page, "ada")
    second.keyboard.type("2mine")
    save(first, "1theirs")
    second.reload()
    expect(second.locator("#comment")).to_have_value("theirs")
    expect(second.locator("#running")).to_have_text("0.25 / 1")
    second.get_by_role("button", name="Bring it back").click()
    press(second, "Enter")
    assert given(tiny, "ada") == (0.75, "mine")


def test_only_the_button_settles_a_clash_and_an_untouched_comment_stays(tiny, tas):
    page = clash(tas, "2")
    page.locator("#comment").focus()
    press(page, "Control+Enter")
    assert given(tiny, "ada") == (0.25, "theirs")
    page.get_by_role("button", name="Save mine instead").focus()
    press(page, "Enter")
    assert given(tiny, "ada") == (0.75, "theirs")


def test_a_score_out_of_range_does_not_hide_a_clash(tiny, tas):
    first, second = tas
    for page in tas:
        show(page, "ada")
    save(first, "1theirs")
    for score, problem in (("7", "Give a score"), ("1", "marked by someone else")):
        second.fill("[name=score]", score)
        press(second, "Enter")
        expect(second.get_by_role("alert")).to_contain_text(problem)
    assert given(tiny, "ada") == (0.25, "theirs")


def test_a_replaced_mark_is_put_back_with_its_items_and_comment(tiny, tas):
    page = tas[0]
    open_answer(tiny, "ada")(comment=MARKUP, missed=[0])
    open_answer(tiny, "ada")(1, "Mine.")
    show(page, "ada")
    expect(page.locator("#replaced")).to_contain_text("0.25 / 1, missed 1")
    expect(page.locator("#replaced")).to_contain_text(MARKUP)
    assert_sound(page)
    page.keyboard.press("Alt+b")
    press(page, "Enter")
    assert given(tiny, "ada") == (0.25, MARKUP)
    assert not mark_of(tiny, "ada").mark.is_free
    show(page, "ada")
    expect(page.locator("#replaced li")).to_have_count(1)
    expect(page.locator("#replaced")).to_contain_text("Mine.")


def test_undo_on_a_second_pass_opens_the_answer_that_was_just_saved(tiny, tas):
    page = tas[0]
    for order in (["ada", "bob", "fay"], ["fay", "ada", "bob"]):
        for student, following in zip(order, [*order[1:], order[0]], strict=True):
            show(page, student)
            saved = page.locator("#answer").get_attribute("data-answer")
            save(page)
            show(page, following)
            press(page, "Alt+u")
            expect(page.locator("#answer")).to_have_attribute("data-answer", saved)
    for student in ("ada", "fay"):
        page.reload()
        press(page, "Alt+u")
        expect(page.locator("#answer")).to_have_attribute("data-answer", answer_id(student))
    expect(page.locator("#undo")).to_be_hidden()


def test_deleting_an_item_counts_the_answers_that_are_left_to_mark_again(tiny, tas):
    page = tas[0]
    open_answer(tiny, "bob")(missed=[])
    change_item(tiny, None, EXAMPLE)
    open_answer(tiny, "ada")(missed=[2])
    show(page, "fay")
    page.once("dialog", lambda box: box.accept())
    page.locator("#change-items summary").click()
    page.get_by_role("button", name="Delete it").click()
    expect(page.get_by_role("status").first).to_contain_text(
        "Answers that now wait to be marked again: 1."
    )
    assert [mark_of(tiny, student).score for student in ("ada", "bob", "cy")] == [None, 1, 1]


@pytest.mark.parametrize("first_try", ["Mine.", " "], ids=["clash", "refusal"])
def test_fields_of_an_item_that_were_not_touched_keep_a_colleagues_change(tiny, tas, first_try):
    page = tas[0]
    show(page, "ada")
    page.locator("#change-items summary").click()
    change_item(tiny, 0, RubricItem(0.5, "Theirs.", "Their advice."))
    advice = page.locator("#change-items form").first.get_by_label("For a student")
    advice.fill(first_try)
    press(page, "Enter")
    if first_try != "Mine.":
        advice.fill("Mine.")
        press(page, "Enter")
    expect(page.get_by_role("alert")).to_contain_text("Someone else changed that item")
    advice.focus()
    press(page, "Enter")
    item = items_of(tiny)[0]
    assert (item.points, item.criterion, item.advice) == (0.5, "Theirs.", "Mine.")


def test_a_comment_that_begins_with_a_number_changes_no_score(tiny, tas):
    page = tas[0]
    comments = ["2 signs cancel", "1. Say why", "0.5 is too low", "10% off", "2nd line", "1/2, no"]
    for cell, score in (("why", 1), ("test-mean", 3)):
        for comment in comments:
            open_answer(tiny, "ada")(missed=[])
            open_answer(tiny, "ada", "test-mean")(3)
            show(page, "ada", cell)
            save(page, comment)
            assert given(tiny, "ada", cell) == (score, comment)


def test_a_number_that_is_typed_is_saved_whole(tiny, tas):
    page = tas[0]
    for cell, keys, score in [("test-mean", "2.5", 2.5), ("why", "0,5", 0.5), ("why", ".1", 0.1)]:
        show(page, "ada", cell)
        page.keyboard.type(keys)
        press(page, "Enter")
        assert given(tiny, "ada", cell) == (score, "")
        assert not mark_of(tiny, "ada", cell).missed
    show(page, "ada", "test-mean")
    page.keyboard.type("1.7")
    page.keyboard.press("Backspace")
    save(page, "25nearly")
    assert given(tiny, "ada", "test-mean") == (1.25, "nearly")


def test_right_to_left_text_keeps_its_direction(tiny, tas):
    hebrew = "מינוס כפול מינוס הוא פלוס."
    text = f"$x^2$ `abs` {hebrew}\n\nIn English.\n\n- {hebrew}\n\n- {hebrew}\n\n"
    text += f'<div dir="rtl">\n\nRidge {hebrew}\n\n</div>'
    edit(tiny, "ada", lambda by_id, _: by_id["why"].update(source=text))
    grade(tiny, jobs=1)
    give(tiny, "ada", 1, comment=hebrew)
    write_feedback(tiny)
    page = tas[0]
    read = "all => all.map(element => getComputedStyle(element).direction)"
    blocks = page.locator(".written").filter(has_text="In English").locator("p, ul, code")
    directions = ["rtl", "ltr", "ltr", "rtl", "rtl", "rtl", "rtl"]
    show(page, "ada")
    assert blocks.evaluate_all(read) == directions
    expect(page.locator("#comment")).to_have_css("direction", "rtl")
    page.set_content((tiny.course.feedback("ada", "tiny") / "report.html").read_text("utf-8"))
    assert blocks.evaluate_all(read) == directions
    expect(page.locator(".callout .prose p")).to_have_css("direction", "rtl")
