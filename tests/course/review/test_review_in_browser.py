import json

import psutil
import pytest
from playwright.sync_api import expect

from course.feedback.write import write_feedback
from course.review.page import student_alias
from tests.classroom import (
    EVE,
    MARKUP,
    answer_id,
    assert_sound,
    assessment_of,
    edit,
    graded_class,
    items_of,
    mark_of,
    offline_page,
    open_answer,
    serving,
    with_mark_scheme,
)
from tests.courses import by_student, make_course, run, write

pytestmark = pytest.mark.slow

REVIEW = ("course", "review", "tiny", "--no-browser")


@pytest.fixture
def tiny(tmp_path):
    return graded_class(tmp_path)


@pytest.fixture
def server(tiny):
    with serving(tiny.course.root, *REVIEW) as address:
        yield address


def show(page, server, tiny, student, cell="why"):
    origin, token = server
    answer = answer_id(student, cell)
    page.goto(f"{origin}/question/sums/{cell}?answer={answer}&token={token}")


def test_a_ta_marks_a_question_by_keyboard(tiny, server, browser):
    write_feedback(tiny)
    with offline_page(browser, server[0]) as page:
        show(page, server, tiny, "ada")
        expect(page.locator(".guide")).to_contain_text("Two minus signs cancel.")
        expect(page.locator("#rubric")).to_contain_text("1: signs")
        expect(page.locator("#answer math")).to_be_visible()
        assert page.locator("#answer .prose img").evaluate("image => image.naturalWidth") == 1
        assert "Lovelace" not in page.content()
        page.get_by_role("button", name="Show names").click()
        expect(page.locator("#answer h2")).to_have_text("Ada Lovelace")
        page.wait_for_load_state()
        page.keyboard.type("Worth 1, and a bit.")
        page.keyboard.press("Escape")
        page.keyboard.press("Alt+q")
        for left in (3, 2, 1):  # bob and cy are one pile; dee has no answer
            expect(page.locator(".progress")).to_contain_text(f"{left} to read")
            page.wait_for_timeout(900)  # no key counts until the answer could have been read
            page.keyboard.press("Alt+a")
            page.keyboard.type("1\n")
        expect(page.locator(".progress")).to_have_text("5 of 5 marked")
        page.keyboard.press("Alt+u")
        expect(page.locator("#comment")).to_have_value("Worth 1, and a bit.")
    assert [mark_of(tiny, name).score for name in ("ada", "bob", "cy", EVE)] == [0.5, 1, 1, 1]
    report = tiny.course.feedback("ada", "tiny") / "report.html"
    assert not report.exists() or "Worth 1, and a bit." in report.read_text()


def test_two_tas_see_a_clash_and_lose_nothing(tiny, browser):
    report = write_feedback(tiny)[0]
    with offline_page(browser, "http://127.0.0.1") as second:
        with (
            serving(tiny.course.root, *REVIEW) as server,
            offline_page(browser, server[0]) as first,
        ):
            for page, comment in ((first, "Good."), (second, f"Mine. {MARKUP}")):
                show(page, server, tiny, "ada")
                page.fill("#comment", comment)
                page.keyboard.press("Escape")
            first.keyboard.type("1\n")
            expect(first.get_by_role("status").first).to_contain_text("Saved: 1 / 1")
            second.keyboard.type("0\n")
            expect(second.get_by_role("alert")).to_contain_text("It now has 1 / 1 and this comment")
            expect(second.locator("#comment")).to_have_value(f"Mine. {MARKUP}")
            second.keyboard.type("0\n")  # a quick finger must not settle a clash
            assert_sound(second)
            assert mark_of(tiny, "ada").score == 1
            second.wait_for_timeout(900)
            second.get_by_role("button", name="Save mine instead").click()
            expect(second.get_by_role("status").first).to_contain_text("Saved: 0 / 1")
        assert '"total">5<small> / 6</small>' in report.read_text()  # rewritten before the exit

        second.fill("#comment", "Typed after the server stopped.")
        second.locator(".scores button").first.click()
        expect(second.get_by_role("alert")).to_contain_text("did not go through")
        expect(second.locator("#comment")).to_have_value("Typed after the server stopped.")


@pytest.mark.parametrize("width", [1280, 360])
def test_decisions_and_overrides_on_sound_pages(tiny, server, browser, width):
    origin, token = server
    options = {"viewport": {"width": width, "height": 800}, "bypass_csp": True}
    with offline_page(browser, origin, **options) as page:
        page.goto(f"{origin}/overview?token={token}")
        page.get_by_role("row").filter(has_text="flagged").get_by_role("link").click()
        expect(page.locator("[open] .side-by-side")).to_contain_text(MARKUP)
        assert_sound(page)
        page.get_by_role("button", name="clear the flag").click()
        expect(page.get_by_text("flagged", exact=True)).to_have_count(0)
        assert not assessment_of(tiny, "fay").flagged

        page.context.add_cookies([{"name": "review-names", "value": "shown", "url": origin}])
        page.goto(f"{origin}/overview?find=EVE")
        assert_sound(page)
        page.locator("#found a").click()
        page.get_by_role("link", name="Exercise 2: Means").click()
        page.wait_for_load_state()
        assert_sound(page)
        page.fill("[name=score]", "7")
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_contain_text("Give a score from 0 to 3")
        page.fill("[name=score]", "1,25")
        page.keyboard.press("Enter")
        expect(page.locator("main")).to_contain_text("automatic: 3")
        assert mark_of(tiny, EVE, "test-mean").score == 1.25
        show(page, server, tiny, EVE)
        expect(page.locator("#answer")).to_contain_text("<script>window.ran=1</script>")
        assert_sound(page)


def test_only_the_marking_pages_are_served_and_only_after_a_login_on_loopback(tiny, browser):
    careless = {"ServerApp": {"ip": "127.0.0.2"}, "IdentityProvider": {"token": ""}}
    write(tiny.course.root / ".jupyter/jupyter_server_config.json", json.dumps(careless))
    with serving(tiny.course.root, *REVIEW) as (origin, token), offline_page(browser) as page:
        request, question = page.request, f"{origin}/question/sums/why"
        for path in ("overview", "question/sums/why", f"submission/{student_alias('ada')}"):
            answer = request.get(f"{origin}/{path}", max_redirects=0)
            assert answer.headers["location"].startswith("/login")
        assert request.post(question).status == 403
        assert request.get(f"{question}?token={token}").ok
        assert "_xsrf" in request.post(question, form={"choice": "1"}).text()
        for path in ("api/kernels", "api/contents", "api/terminals", "files/sums.ipynb", "lab"):
            assert request.get(f"{origin}/{path}").status == 404
        listening = {
            connection.laddr.ip
            for child in psutil.Process().children()
            if "review" in child.cmdline()
            for connection in child.net_connections()
        }
        assert listening == {"127.0.0.1"}


def test_a_ta_adds_an_item_and_changes_another(tiny, server, browser):
    tiny = with_mark_scheme(tiny)
    open_answer(tiny, "bob")(missed=[0])
    with offline_page(browser, server[0], bypass_csp=True) as page:
        show(page, server, tiny, "ada")
        page.keyboard.type(f"2+Gives an example. {MARKUP}")
        for text in ("Try one.", "0,5"):
            page.keyboard.press("Tab")
            page.keyboard.type(text)
        page.keyboard.press("Enter")
        expect(page.get_by_role("status").first).to_contain_text("The item is added.")
        expect(page.locator("#running")).to_have_text("0.25 / 1")  # the new item and the second
        expect(page.get_by_role("status").first).to_contain_text(
            "Answers that now wait to be marked again: 2."
        )
        open_answer(tiny, "bob")(missed=[0])
        page.locator("#change-items summary").click()
        assert_sound(page)
        first = page.locator("#change-items form").first
        first.get_by_label("Points").fill("0.5")
        first.get_by_role("button").click()
        expect(page.get_by_role("status").first).to_contain_text("Scores that moved: 2.")
    assert [item.points for item in items_of(tiny)] == [0.5, 0.25, 0.5]
    assert [mark_of(tiny, student).score for student in ("ada", "bob", "cy")] == [None, 0.5, 0.5]


def test_review_settles_everyone_who_needs_a_person(tiny, server, browser):
    origin, token = server
    open_answer(tiny, "bob")(1)
    edit(tiny, "cy", lambda by_id, _: by_id["square"].update(source="square = abs"))
    for student in tiny.course.submitters("tiny"):
        time = "on Friday" if student == "bob" else "2026-02-27 12:00:00 UTC"
        write(tiny.course.submitted(student, "tiny") / "timestamp.txt", time)
    deadlines = (
        "[deadlines]\ntimezone = 'Europe/Paris'\npercent_per_day = 50\ndue.tiny = 2026-03-01"
    )
    settings = tiny.course.root / "course.toml"
    settings.write_text(settings.read_text().split("[deadlines]")[0] + deadlines)
    buttons = {"bob": "Record", "dee": "Give 0", "fay": "clear", "zed": "Give 0", "cy": "Grade"}
    with offline_page(browser, origin) as page:
        page.context.add_cookies([{"name": "review-names", "value": "shown", "url": origin}])
        for student, button in buttons.items():
            page.goto(f"{origin}/overview?token={token}")
            page.locator("#needs-a-person").get_by_role("link", name=student).click()
            if student == "bob":
                page.get_by_label("Handed in (Europe/Paris)").fill("2026-03-02T00:30")
            page.get_by_role("button", name=button).click()
            expect(page.get_by_role("heading", name="Needs a person")).to_be_hidden(timeout=120_000)
        page.goto(f"{origin}/overview")
        expect(page.locator("#needs-a-person")).to_have_text("Nobody.")
    everyone = by_student(tiny)
    assert [everyone[student].grade for student in ("dee", "zed")] == [0, 0]
    assert everyone["bob"].lateness.remark == "31 minutes late"


def test_a_zero_can_be_given_where_nobody_has_handed_anything_in(tmp_path, browser):
    tiny = make_course(tmp_path)
    assert run(tmp_path, "nbgrader", "db", "student", "add", "ada").returncode == 0
    with serving(tmp_path, *REVIEW) as (origin, token), offline_page(browser, origin) as page:
        page.goto(f"{origin}/?token={token}")
        page.get_by_role("link", name="Student").click()
        page.get_by_role("button", name="Give 0 for the assignment").click()
        expect(page.locator("main")).to_contain_text("These zeros lapse")
    assert by_student(tiny)["ada"].grade == 0
