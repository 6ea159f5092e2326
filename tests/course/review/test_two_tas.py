"""The marking page as two TAs use it, while the work and the rubric change under them."""

import re
from base64 import b64decode

import pytest
from playwright.sync_api import expect

from course.feedback.write import write_feedback
from course.grade.batch import grade
from course.model.rubric import RubricItem
from course.review.saving import give_zero
from tests.classroom import (
    PIXEL,
    RUBRIC,
    answer_id,
    assert_sound,
    assessment_of,
    change_item,
    edit,
    graded_class,
    in_formgrader,
    items_of,
    mark_of,
    open_answer,
    open_submission,
    report,
    two_tas,
    with_mark_scheme,
    words,
)
from tests.courses import RIGHT, hand_in, write
from tests.downloads import take, work

EXAMPLE = RubricItem(0.5, "Gives an example.", "Show one.")


@pytest.fixture
def tiny(tmp_path):
    return with_mark_scheme(graded_class(tmp_path / "course"))


@pytest.fixture
def tas(tiny, browser):
    with two_tas(tiny, browser) as pages:
        yield pages


def show(page, student):
    page.goto(f"/question/sums/why?answer={answer_id(student)}")


def save(page, keys=""):
    page.wait_for_function("!isTooSoonToSave()")
    page.keyboard.type(keys)
    with page.expect_response(lambda response: response.request.method == "POST"):
        page.keyboard.press("Control+Enter")
    page.wait_for_function("!document.body.inert")


def rewrite(tiny, student, text):
    edit(tiny, student, lambda by_id, _: by_id["why"].update(source=text))


def test_an_added_item_that_is_copied_into_the_source_counts_once(tiny):
    change_item(tiny, None, EXAMPLE)
    open_answer(tiny, "ada")(missed=[2])
    tiny = with_mark_scheme(tiny, f"{RUBRIC}\n- 0.5: Gives an example\n  If missed: Show one.")
    for _ in range(2):
        assert (len(items_of(tiny)), mark_of(tiny, "ada").score) == (3, 0.5)
        grade(tiny)
    assert in_formgrader(tiny, "ada") == 0.5


def test_the_class_reports_chart_and_table_count_the_same_students(tiny):
    open_answer(tiny, "dee", "test-mean")(3)  # the rest of it is unreadable
    open_submission(tiny, "zed")(give_zero)
    path = write_feedback(tiny)[-1]
    in_chart = sum(map(int, re.findall(r"<li>\s*<b>(\d+)</b>", path.read_text("utf-8"))))
    assert in_chart == 5
    assert re.findall(r"code \d+% of (\d+)", words(path)) == ["5", "5"]


@pytest.mark.slow
def test_a_blank_answer_keeps_its_zero_and_shows_no_old_marks(tiny, tas):
    open_answer(tiny, "ada")(comment="Nearly.", missed=[1])
    rewrite(tiny, "ada", "")
    grade(tiny, jobs=1)
    page = tas[0]
    show(page, "ada")
    expect(page.locator("#running")).to_have_text("0 / 1")
    expect(page.locator("#comment")).to_have_value("")
    assert "Nearly." not in report(tiny, "ada")
    save(page, "do try it")
    assert mark_of(tiny, "ada").score == 0
    assert assessment_of(tiny, "ada").comments == {("sums", "why"): "do try it"}


@pytest.mark.slow
def test_letters_typed_outside_the_box_are_a_comment(tiny, tas):
    open_answer(tiny, "bob")(comment="Someone else's.", missed=[])
    page = tas[0]
    for text in ("add 1 example", "say why", "not quite", "use signs", "just so", "check it"):
        show(page, "ada")
        page.keyboard.type(text)
        expect(page.locator("#comment")).to_have_value(text)
        page.evaluate("localStorage.clear()")


@pytest.mark.slow
def test_an_item_form_that_was_left_open_overwrites_nothing(tiny, tas):
    for page in tas:
        show(page, "ada")
        page.locator("#change-items summary").click()
    first, second = (page.locator("#change-items form").first for page in tas)
    first.get_by_label("Points").fill("0.5")
    first.get_by_role("button").click()
    expect(tas[0].get_by_role("status").first).to_contain_text("The item is changed.")
    second.get_by_label("For a student").fill("Mine.")
    second.get_by_role("button").click()
    expect(tas[1].get_by_role("alert")).to_contain_text("is worth 0.5")
    expect(second.get_by_label("For a student")).to_have_value("Mine.")
    assert_sound(tas[1])
    assert (items_of(tiny)[0].points, items_of(tiny)[0].advice) == (0.5, "Try a negative number.")


@pytest.mark.slow
def test_a_comment_that_meets_a_clash_outlives_a_reload(tiny, tas):
    first, second = tas
    for page in tas:
        show(page, "ada")
    save(first, "1")
    save(second, "my long comment")
    expect(second.get_by_role("alert")).to_contain_text("It now has 0.25 / 1")
    second.reload()
    second.get_by_role("button", name="Bring it back").click()
    expect(second.locator("#comment")).to_have_value("my long comment")
    assert mark_of(tiny, "ada").score == 0.25


@pytest.mark.slow
def test_an_added_item_brings_marked_answers_back_and_undo_follows_the_saves(tiny, tas):
    first, second = tas
    show(first, "bob")
    save(first)
    show(second, "fay")
    show(first, "ada")
    first.keyboard.type("+Gives an example.")
    first.locator("#add-item").get_by_label("For a student").fill("Show one.")
    first.locator("#add-item").get_by_label("Points").fill("0.5")
    first.keyboard.press("Enter")
    expect(first.get_by_role("status").first).to_contain_text(
        "Answers that now wait to be marked again: 2."
    )
    save(second)
    expect(second.get_by_role("alert")).to_contain_text("The rubric gained or lost an item")

    save(first, "3")  # Ada has it after all
    first.keyboard.press("Alt+u")
    expect(first.locator("#answer")).to_have_attribute("data-answer", answer_id("ada"))
    expect(first.locator("#running")).to_have_text("1 / 1")
    show(first, "bob")
    expect(first.locator("#recheck")).to_contain_text("an item has been added")
    save(first, "3")
    first.keyboard.press("Alt+u")
    expect(first.locator("#answer h2")).to_have_text("2 identical answers")
    assert [mark_of(tiny, student).score for student in ("ada", "bob")] == [1, 0.5]

    asked = []
    for answer in ("dismiss", "accept"):
        first.once(
            "dialog", lambda box, how=answer: (asked.append(box.message), getattr(box, how)())
        )
        first.locator("#change-items").evaluate("details => details.open = true")
        assert len(items_of(tiny)) == 3
        first.get_by_role("button", name="Delete it").click()
    expect(first.locator("#recheck")).to_contain_text("an item that it missed has been taken out")
    assert len(asked) == 2 and asked[0].endswith("marked again: 2.")
    assert [mark_of(tiny, student).score for student in ("ada", "bob")] == [1, None]


@pytest.mark.slow
def test_new_points_and_new_work_show_at_once(tiny, tas):
    page = tas[0]
    open_answer(tiny, "ada")(missed=[])
    source = tiny.notebooks[0].path
    source.write_text(source.read_text().replace('"points": 1}', '"points": 4}'))
    show(page, "ada")
    expect(page.locator("#recheck")).to_contain_text("marked out of 1, and is now worth 4")
    source.write_text(source.read_text().replace('"points": 4}', '"points": 1}'))
    page.goto("/overview")
    expect(page.locator(".pill").first).to_have_text("1 of 5 marked")
    take(tiny, {"ada/a.ipynb": work(why="Again.")}, {"new/a.ipynb": work()})
    page.reload()
    expect(page.locator(".pill").first).to_have_text("0 of 4 marked")
    expect(page.locator("#ungraded")).to_contain_text("not counted below: 2.")
    grade(tiny, jobs=1)
    page.goto("/question/sums/why")
    expect(page.locator(".progress")).to_contain_text("0 of 6 marked")


@pytest.mark.slow
def test_a_picture_beside_the_notebook_and_struck_out_maths_are_shown(tiny, tas):
    text = r"See ![fit](./my%20plot.gif): \(\cancel{x} x^2\) so $\boxed{y}$."
    hand_in(tiny, "gil", RIGHT | {"why": text})
    write(tiny.course.submitted("gil", "tiny") / "my plot.gif", b64decode(PIXEL))
    grade(tiny, jobs=1)
    page = tas[0]
    show(page, "gil")
    assert page.locator("#answer .prose img").evaluate("image => image.naturalWidth") == 1
    expect(page.locator("#answer .tml-cancel")).to_have_css("clip-path", re.compile("polygon"))
    boxed = page.locator("#answer mrow[style]")
    expect(boxed).to_have_css("border-top-width", "1px")
    write_feedback(tiny)
    assert PIXEL in (tiny.course.feedback("gil", "tiny") / "report.html").read_text("utf-8")
