"""nbgrader's own pages and exchange, in a folder that `course` has graded."""

import subprocess
import sys
from urllib.parse import quote

import pytest
from nbgrader.api import Gradebook
from playwright.sync_api import expect

from course.cli.release import publish
from course.feedback.write import write_feedback
from course.grade.batch import grade
from course.model.rubric import RubricItem
from tests.classroom import (
    EVE,
    MARKUP,
    assert_inert,
    assessment_of,
    change_item,
    edit,
    give,
    graded_class,
    items_of,
    mark_of,
    offline_page,
    open_answer,
    serving,
    with_mark_scheme,
)
from tests.courses import SQUARE

pytestmark = pytest.mark.slow
JUPYTER = ("jupyter_server", "--allow-root", "--ip=127.0.0.1")
PATIENCE = 60_000  # milliseconds
JUPYTERLAB = (
    *("jupyterlab", "--allow-root", "--ip=127.0.0.1", "--no-browser"),
    # These keep the server from asking the internet for extensions, news and updates.
    *("--LabApp.extension_manager=readonly", "--LabApp.news_url=None"),
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
)


@pytest.fixture
def tiny(tmp_path):
    assignment = graded_class(tmp_path / "term")
    with (assignment.course.root / "nbgrader_config.py").open("a") as config:
        config.write(f"c.Exchange.root = {str(tmp_path / 'exchange')!r}\n")
        config.write(f"c.Exchange.cache = {str(tmp_path / 'cache')!r}\n")
    (tmp_path / "exchange").mkdir()
    return assignment


@pytest.fixture
def formgrader(request, tiny, browser):
    """Not strict about the network: the formgrader asks a CDN for MathJax."""
    root, started_above = tiny.course.root, getattr(request, "param", False)
    with (
        serving(root.parent if started_above else root, *JUPYTER) as (origin, token),
        offline_page(browser, origin, strict=False, base_url=f"{origin}/formgrader/") as page,
    ):
        page.goto(f"?token={token}&path={quote(str(root)) if started_above else ''}")
        yield page


@pytest.fixture
def lab(tiny, browser):
    """JupyterLab with nbgrader's extension, started in the course folder."""
    with (
        serving(tiny.course.root, *JUPYTERLAB) as (origin, token),
        offline_page(browser, origin, strict=False) as page,
    ):
        page.set_default_timeout(PATIENCE)
        page.goto(f"{origin}/lab?token={token}")
        yield page


def open_notebook(page, tiny, student):
    with Gradebook(f"sqlite:///{tiny.course.gradebook}") as book:
        copy = book.find_submission_notebook("sums", "tiny", student).id
    page.goto(f"submissions/{copy}/")
    page.wait_for_load_state("networkidle")


@pytest.mark.parametrize("formgrader", [False, True], ids=["inside", "above"], indirect=True)
def test_students_markup_is_inert_in_the_formgrader(tiny, formgrader):
    give(tiny, EVE, 0, comment=MARKUP)
    open_notebook(formgrader, tiny, EVE)
    assert_inert(formgrader)
    expect(formgrader.locator("a.name-shown")).to_have_text(f"{MARKUP}, Eve")
    expect(formgrader.locator("#why-comment")).to_have_value(MARKUP)
    expect(formgrader.locator(".prose").last).to_contain_text("<script>window.ran=1</script>")
    expect(formgrader.locator(".output_text").filter(has_text=MARKUP).first).to_be_visible()
    lists = ["gradebook/tiny/sums", "manage_submissions/tiny", "manage_students"]
    for path in [*lists, f"manage_students/{quote(EVE)}", f"manage_students/{quote(EVE)}/tiny"]:
        formgrader.goto(path)
        expect(formgrader.locator("#main-table a").first).to_be_attached()
        assert_inert(formgrader)


def test_the_formgrader_shows_reviews_marks_and_keeps_the_report_current(tiny, formgrader):
    open_notebook(formgrader, tiny, "ada")
    open_answer(tiny, "ada")(0.5, "Nearly.")
    report = write_feedback(tiny)[0]
    formgrader.reload()
    expect(formgrader.locator("input#why")).to_have_value("0.5")
    expect(formgrader.locator("#why-comment")).to_have_value("Nearly.")
    expect(formgrader.locator(".prose math")).to_be_visible()
    with formgrader.expect_response(lambda response: response.request.method == "PUT"):
        formgrader.locator(".nbgrader_cell:has(input#why) .full-credit").click()
    for _ in range(600):
        if report.exists() and '"total">6<small> / 6</small>' in report.read_text():
            return
        formgrader.wait_for_timeout(100)
    pytest.fail("The report was not rewritten.")


def test_a_page_left_open_does_not_undo_a_mark_from_review(tiny, formgrader):
    # Without MathJax, which is on a CDN, the page never sets its keys up.
    formgrader.add_init_script("MathJax = {Hub: {Startup: {signal: {Interest() {}}}}}")
    open_notebook(formgrader, tiny, "ada")
    open_answer(tiny, "ada")(0.5, "Nearly.")
    refusals = formgrader.locator("#course-refused li")
    for field, text in (("input#why_extra_credit", "1"), ("#why-comment", "Mine.")):
        formgrader.locator(field).fill(text)
        formgrader.locator(field).blur()
    expect(refusals).to_have_count(2)
    formgrader.get_by_role("button", name="Dismiss").click()
    formgrader.locator("input#why").focus()
    with formgrader.expect_navigation():
        formgrader.keyboard.press("Control+.")
    assert mark_of(tiny, "ada").score == 0.5
    assert assessment_of(tiny, "ada").comments == {("sums", "why"): "Nearly."}

    open_notebook(formgrader, tiny, "ada")
    formgrader.locator("input#why").fill("0.25")  # the click saves twice, in quick succession
    formgrader.locator(".nbgrader_cell:has(input#why) .no-credit").click()
    formgrader.wait_for_function("!$.active")
    assert (mark_of(tiny, "ada").score, refusals.count()) == (0, 0)


def open_in_jupyterlab(page, student):
    """Clicks from JupyterLab's menu to the student's notebook, and gives the tab's frame."""
    page.get_by_role("menuitem", name="Nbgrader").click()
    page.get_by_role("menuitem", name="Formgrader").click()
    frame = page.frame_locator(".jp-IFrame iframe")
    frame.locator(".num-submissions a").click()
    frame.locator("tr", has_text=student).locator(".student-name a").click()
    frame.get_by_role("link", name="sums").click()
    frame.locator("#why-comment[placeholder^='Type any']").wait_for()
    frame.locator("input#why.needs_manual_grade").wait_for()
    return frame


def type_score(page, frame, text):
    frame.locator("input#why").select_text()
    page.keyboard.type(text)
    page.keyboard.press("Tab")


def test_a_refused_save_is_seen_inside_jupyterlab_until_it_is_dismissed(tiny, lab, tmp_path):
    frame = open_in_jupyterlab(lab, "Lovelace")
    alert = frame.get_by_role("alert")
    with lab.expect_response(lambda response: response.request.method == "PUT"):
        type_score(lab, frame, "0,75")
    assert mark_of(tiny, "ada").score == 0.75
    for typed in ("5", "-1", "1/2"):
        type_score(lab, frame, typed)
        expect(alert).to_contain_text(f"score {typed}")
        expect(frame.locator("input#why")).to_have_value("0.75")
    expect(alert).to_contain_text("Give a score from 0 to 1.")
    lab.screenshot(path=tmp_path / "out-of-range.png")
    assert mark_of(tiny, "ada").score == 0.75
    alert.get_by_role("button", name="Dismiss").click()

    lab.route("**/api/grade/*", lambda route: route.abort(), times=1)
    frame.locator(".nbgrader_cell:has(input#why) .full-credit").click()
    expect(alert).to_contain_text("did not go through")
    alert.get_by_role("button", name="Dismiss").click()

    open_answer(tiny, "ada")(0.5, "Nearly.")
    type_score(lab, frame, "0.25")
    frame.locator("#why-comment").fill(MARKUP)
    expect(alert).to_contain_text("Not saved, in cell 'why'. It was marked or regraded elsewhere.")
    expect(alert).to_contain_text("score 0.25")
    expect(alert).to_be_in_viewport()
    expect(frame.locator(".glyphicon-refresh:visible")).to_have_count(0)
    lab.screenshot(path=tmp_path / "marked-elsewhere.png")
    # In one step, so that the click comes while the comment is still on its way.
    frame.locator(".next a").evaluate("link => { document.activeElement.blur(); link.click(); }")
    expect(alert).to_contain_text(MARKUP)
    alert.get_by_role("link").first.click()
    expect(frame.locator("input#why")).to_have_value("0.5", timeout=PATIENCE)
    expect(alert).to_contain_text(MARKUP)
    assert_inert(lab.frames[1])
    alert.get_by_role("button", name="Dismiss").click()
    expect(alert).to_be_hidden()


def test_resolve_keeps_the_items_that_were_missed(tiny, formgrader):
    tiny = with_mark_scheme(tiny)
    open_answer(tiny, "ada")(missed=[0])
    change_item(tiny, None, RubricItem(0.5, "Is brief.", "Cut it."))
    open_notebook(formgrader, tiny, "ada")
    expect(formgrader.get_by_text("Missed in the rubric: Try a negative")).to_be_visible()
    with formgrader.expect_response(lambda response: response.request.method == "PUT"):
        formgrader.get_by_role("button", name="Resolve").click()
    mark = mark_of(tiny, "ada")
    assert (mark.score, list(mark.missed)) == (0.25, [items_of(tiny)[0].id])


def test_the_formgrader_tells_of_unreadable_and_late_work(tiny, formgrader):
    give(tiny, "ada", 1)
    for place in (tiny.course.submitted, tiny.course.autograded):
        (place("ada", "tiny") / "timestamp.txt").write_text("2026-03-01 14:30:00 UTC")
    settings = tiny.course.root / "course.toml"
    deadlines = "[deadlines]\npercent_per_day = 50\ndue.tiny = 2026-03-01 12:00:00"
    settings.write_text(settings.read_text().split("[deadlines]")[0] + deadlines)
    for student, said in {"dee": "is unreadable", "ada": "penalty 3, final grade 3"}.items():
        open_notebook(formgrader, tiny, student)
        expect(formgrader.locator("#course-notice")).to_contain_text(said)
    for path in ("manage_submissions/tiny", "gradebook/tiny/sums"):
        formgrader.goto(path)
        expect(formgrader.locator("#main-table")).to_contain_text("unreadable, so no grade")
        expect(formgrader.locator("#main-table")).to_contain_text("late penalty 3")


def test_the_formgraders_buttons_grade_and_write_our_report(tiny, formgrader):
    student = "cy"
    edit(tiny, student, lambda by_id, _: by_id["square"].update(source=SQUARE))
    for button in ("autograde", "generate-feedback"):
        formgrader.goto("manage_submissions/tiny")
        row = formgrader.locator("tr", has=formgrader.get_by_text(student, exact=True))
        row.locator(f".{button} a").click()
        expect(formgrader.locator(".modal")).to_contain_text("Successfully", timeout=90_000)
    assert mark_of(tiny, student, "test-square").score == 2
    assert "What to work on" in (tiny.course.feedback(student, "tiny") / "report.html").read_text()


def test_the_report_reaches_a_student_through_the_exchange(tiny):
    root = tiny.course.root
    home = root / "home"
    (home / "tiny").mkdir(parents=True)
    (home / "tiny/sums.ipynb").write_bytes((root / "submitted/cy/tiny/sums.ipynb").read_bytes())
    (home / "nbgrader_config.py").write_text((root / "nbgrader_config.py").read_text())

    def nbgrader(folder, *arguments):
        command = [sys.executable, "-m", "nbgrader", *arguments]
        subprocess.run(command, cwd=folder, check=True)

    publish(tiny)
    nbgrader(root, "release_assignment", "tiny")
    nbgrader(home, "submit", "tiny")
    nbgrader(root, "collect", "tiny")
    grade(tiny)  # the rest of the class did not come through the exchange
    nbgrader(root, "generate_feedback", "tiny")
    nbgrader(root, "release_feedback", "tiny")
    nbgrader(home, "fetch_feedback", "tiny")
    [fetched] = home.glob("tiny/feedback/*/sums.html")
    assert "Doubled" in fetched.read_text("utf-8")
