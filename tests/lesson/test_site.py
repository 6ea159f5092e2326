"""The lesson's whole site, built once and opened from files in a browser."""

import re
import shutil
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from course.cli.site import build_site
from course.model.folder import Course
from tests.courses import ROOT

pytestmark = pytest.mark.slow
LESSONS = [
    "notebooks/regularization/1-overfitting.html",
    "notebooks/regularization/2-ridge.html",
    "notebooks/ridge-in-practice/ridge-in-practice.html",
    "notebooks/towards-networks/towards-networks.html",
]
DECKS = [f"meetings/{number}-slides.html" for number in range(1, 6)]
PLANS = [f"meetings/{number}-plan.html" for number in range(1, 6)]
STAFF_PAGES = [
    "../staff/ridge-in-practice-solutions.html",
    "../staff/ridge-in-practice-questions.html",
    "../staff/towards-networks-solutions.html",
    "../staff/quiz-2-key.html",
]
PHONE, LAPTOP = {"width": 390, "height": 844}, {"width": 1280, "height": 720}
CUT_OFF = """() => [...document.querySelectorAll(
        "html, main :is(.formula, .inline-formula, table, pre, svg, label)")]
    .filter((part) => part.getBoundingClientRect().right > innerWidth
        || part.matches("html, table") && part.scrollWidth > part.clientWidth + 1)
    .map((part) => part.textContent.slice(0, 60))"""
# "Above the median" and "below it" compare numbers, and the valley is seen "from above".
POINTS_ELSEWHERE = re.compile(r"(?<![Ff]rom )\b(above|below)\b(?! (the median|zero|it\b|\d))")
UNFOLD = """() => document.querySelectorAll(".cell details, .spoiler")
    .forEach((part) => part.open = true)"""
# In pixels, leaving out the exponents of tick labels.
SMALLEST_TYPE = """(box) => Math.min(...[...box.querySelectorAll(".panels text:not(:has(tspan))")]
    .map((text) => parseFloat(getComputedStyle(text).fontSize)
        * Math.hypot(text.getScreenCTM().a, text.getScreenCTM().b)))"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    root = tmp_path_factory.mktemp("course")
    for name in ("source", "release", "helpers"):
        shutil.copytree(ROOT / name, root / name)
    for name in ("course.toml", "nbgrader_config.py"):
        shutil.copy(ROOT / name, root)
    build_site(Course(root))
    return root / "site"


def serious_faults(page):
    found = Axe().run(page).response["violations"]
    serious = (fault for fault in found if fault["impact"] in ("serious", "critical"))
    return [(fault["id"], fault["nodes"][0]["html"][:200]) for fault in serious]


def test_the_committed_records_of_the_slides_are_up_to_date(site):
    def records(root):
        return {path.name: path.read_text("utf-8") for path in root.glob("source/.*.slides.json")}

    assert records(ROOT) == records(site.parent) != {}, "Run `course site`, and commit them."


def test_the_site_is_small_and_every_link_stays_inside_it(site):
    assert sum(path.stat().st_size for path in site.rglob("*")) < 40e6
    for path in site.rglob("*.html"):
        page = BeautifulSoup(path.read_text("utf-8"), "html.parser")
        for tag in page.select("[href], [src]"):
            link = urlsplit(tag.get("href") or tag["src"])
            assert link.scheme == "data" or (path.parent / unquote(link.path)).exists(), tag
        for formula in page.select(".prose"):
            assert not re.search(r"\$|\\[a-z]+", formula.text), formula.text


@pytest.mark.parametrize("name", ["index.html", *LESSONS, *DECKS])
def test_the_first_screen_loads_under_a_megabyte_of_the_sites_own_files(browser, site, name):
    with browser.new_page(viewport=LAPTOP) as page:
        asked = []
        page.on("request", lambda request: asked.append(urlsplit(request.url)))
        page.goto((site / name).as_uri(), wait_until="networkidle")
        assert {url.scheme for url in asked} == {"file"}
        assert sum(Path(unquote(url.path)).stat().st_size for url in asked) < 1e6


@pytest.mark.parametrize(("name", "count"), list(zip(LESSONS, [2, 5, 2, 2], strict=True)))
def test_every_control_works_by_keyboard_touch_and_mouse(browser, site, name, count):
    with browser.new_page(viewport=PHONE, has_touch=True) as page:
        page.goto((site / name).as_uri())
        expect(page.locator(".explorer")).to_have_count(count)
        for explorer in page.locator(".explorer").all():
            explorer.scroll_into_view_if_needed()
            expect(explorer).to_contain_class("ready")
            canvas = explorer.locator(".canvas")
            first = canvas.inner_html()
            for slider in explorer.get_by_role("slider").all():
                start = slider.input_value()
                slider.press("End")
                last = canvas.inner_html()
                slider.tap(position={"x": 3, "y": 15})
                assert canvas.inner_html() != last
                slider.click(position={"x": slider.bounding_box()["width"] - 3, "y": 15})
                assert canvas.inner_html() == last
                slider.fill(start)
                assert canvas.inner_html() == first
            for choice in explorer.locator("[type=checkbox], [type=radio]:not(:checked)").all():
                before = canvas.inner_html()
                choice.tap()
                assert canvas.inner_html() != before


def test_the_controls_choose_the_frame_that_they_name(browser, site):
    with browser.new_page() as page:
        page.goto((site / LESSONS[0]).as_uri())
        explorer = page.locator(".explorer").first
        explorer.get_by_role("slider", name="Training points").press("End")
        explorer.get_by_role("slider", name="Degree").fill("9")
        explorer.get_by_role("checkbox").check()
        expect(explorer).to_contain_text("Degree 9 hits 10 of the 10 training points")
        expect(explorer).to_contain_text("training 0.00, test 0.57")


@pytest.mark.parametrize("name", ["index.html", *LESSONS, PLANS[1], *STAFF_PAGES])
def test_a_page_reads_well_on_a_phone_and_in_both_themes(browser, site, name):
    for viewport, scheme in [(PHONE, "dark"), (LAPTOP, "light")]:
        with browser.new_page(viewport=viewport, color_scheme=scheme) as page:
            page.goto((site / name).resolve().as_uri())
            page.evaluate(UNFOLD)
            assert page.evaluate(CUT_OFF) == []
            assert page.locator("main").evaluate(SMALLEST_TYPE) >= 8.2
            assert serious_faults(page) == []


@pytest.mark.parametrize("name", DECKS)
def test_every_slide_fits_and_its_explorers_are_live(browser, site, name):
    with browser.new_page(viewport=LAPTOP) as page:
        page.goto((site / name).as_uri())
        slide, count = page.locator(".slide.current"), page.locator(".slide").count()
        for number in range(1, count + 1):
            expect(page.locator(".count")).to_have_text(f"{number} / {count}")
            assert slide.evaluate("slide => slide.scrollHeight <= slide.clientHeight")
            assert slide.evaluate("slide => parseFloat(getComputedStyle(slide).fontSize)") >= 20
            for explorer in slide.locator(".explorer").all():
                expect(explorer).to_contain_class("ready")
                before = explorer.locator(".canvas").inner_html()
                explorer.get_by_role("slider").first.press("ArrowRight")
                assert explorer.locator(".canvas").inner_html() != before
                assert explorer.evaluate(SMALLEST_TYPE) >= 16
            for place, reply in enumerate(slide.locator("details blockquote").all()):
                page.keyboard.press("abcd"[place])
                expect(reply).to_be_in_viewport(ratio=1)
                expect(slide.locator("details[open]")).to_have_count(1)
            assert not POINTS_ELSEWHERE.search(slide.text_content())
            page.keyboard.press("PageDown")
        page.set_viewport_size(PHONE)
        page.evaluate("document.body.classList.remove('presenting')")  # all slides at once
        assert page.evaluate(CUT_OFF) == []
        assert serious_faults(page) == []


@pytest.mark.parametrize("name", DECKS)
def test_a_deck_prints_each_slide_whole_on_its_own_page(browser, site, name):
    with browser.new_page(viewport={"width": 1056, "height": 816}) as page:  # Letter, sideways
        page.goto((site / name).as_uri())
        slides = page.locator(".slide")
        pdf = page.pdf(prefer_css_page_size=True)
        assert len(re.findall(rb"/Type\s*/Page\b", pdf)) == slides.count()
        page.emulate_media(media="print")
        for slide in slides.all():
            assert slide.evaluate("slide => slide.scrollHeight <= slide.clientHeight")


@pytest.mark.parametrize(
    ("deck", "shown"),
    [
        (0, r"Degree 9 hits 10 of the 10 training points"),
        (0, r"Degree 9, 100 training points"),
        (1, r"MLE 0\.75.*MAP 0\.74"),
        (1, r"L1 \(lasso\): w = \(0\.\d\d, 0\.00\)"),
        (3, r"Lasso.*exactly 0"),
        (4, r"Training 100%, validation 62%"),
        (4, r"no penalty"),
    ],
)
def test_a_printed_explorer_makes_its_slides_point(site, deck, shown):
    page = BeautifulSoup((site / DECKS[deck]).read_text("utf-8"), "html.parser")
    assert any(re.search(shown, still.text, re.DOTALL) for still in page.select(".still"))


def test_the_keys_mark_one_right_answer_for_each_question_on_the_site(site):
    asked = []
    for path in site.glob("notebooks/*/*.html"):
        asked += BeautifulSoup(path.read_text("utf-8"), "html.parser").select(".question")
    answered = []
    for folder in site.glob("notebooks/*"):
        key = site.parent / f"staff/{folder.name}-questions.html"
        answered += BeautifulSoup(key.read_text("utf-8"), "html.parser")("article")
    assert asked and [len(question.select(".right")) for question in answered] == [1] * len(asked)


@pytest.mark.parametrize("name", PLANS)
def test_a_plan_prints_on_one_page_and_leads_to_each_question(browser, site, name):
    with browser.new_page() as page:
        page.goto((site / name).as_uri())
        assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format="Letter"))) == 1
        row = page.locator("tr:has(td p)").last
        question = row.locator("p").first.inner_text()
        row.get_by_role("link").click()
        expect(page.locator(".slide.current")).to_contain_text(question)


def test_the_staff_handout_has_rubrics_and_named_mistakes(site):
    handout = (site.parent / "staff/regularization-solutions.html").read_text("utf-8")
    text = BeautifulSoup(handout, "html.parser").text
    assert text.count("Rubric, out of") == 5 and "Penalty off the diagonal" in text


@pytest.mark.parametrize("name", [*LESSONS, *DECKS])
def test_a_page_has_no_holes_and_says_nothing_of_jupyters_controls(site, name):
    text = (site / name).read_text("utf-8")
    words = BeautifulSoup(text, "html.parser").get_text(" ")
    holes = r"Shift \+|not attempted|YOUR ANSWER|will appear|Handing in|[Dd]ouble-click|\bcells?\b"
    assert re.findall(holes, words) == []
    assert "self-check" not in words.lower()
    assert not any(
        sign in text for sign in ("will appear", "is_right", "scikit-learn&#x27;s ridge")
    )


@pytest.mark.parametrize("name", LESSONS)
def test_each_coding_exercise_has_its_hints_and_a_link(site, name):
    page = BeautifulSoup((site / name).read_text("utf-8"), "html.parser")
    answers = page.select(".answer")
    assert answers
    for answer in answers:
        task = answer.find_parent(class_="task")
        assert "Hint 1 of" in task.text and task.select_one("a[download]")


def test_a_question_and_its_result_open_by_keyboard(browser, site):
    with browser.new_page() as page:
        page.goto((site / LESSONS[0]).as_uri())
        question, result = page.locator(".question").nth(1), page.locator(".spoiler pre").first
        expect(question.get_by_text("Not quite.").first).to_be_hidden()
        expect(result).to_be_hidden()
        question.locator("summary").first.press("Enter")
        expect(question.get_by_text("Not quite.").first).to_be_visible()
        for key in ("Tab", "Tab", "Tab", "Space"):
            page.keyboard.press(key)
        expect(result).to_contain_text("training accuracy 1.00")
        expect(result).to_be_visible()
        expect(page.get_by_text("It is the U again")).to_be_hidden()  # it reads out a later result


def test_the_download_link_saves_the_notebook_from_a_file(browser, site):
    with browser.new_page() as page:
        page.goto((site / LESSONS[1]).as_uri())
        with page.expect_download() as download:
            page.get_by_role("link", name="Download the notebook").first.click()
        assert download.value.suggested_filename == "2-ridge.ipynb"
        released = ROOT / "release/regularization/2-ridge.ipynb"
        assert download.value.path().read_bytes() == released.read_bytes()


def test_an_explorer_whose_pictures_are_missing_says_so(browser, site, tmp_path):
    shutil.copytree(site, tmp_path / "site", ignore=shutil.ignore_patterns("frames"))
    with browser.new_page() as page:
        page.goto((tmp_path / "site/index.html").as_uri())
        expect(page.get_by_role("alert")).to_contain_text("did not load")
        expect(page.get_by_role("slider")).to_be_disabled()


def test_no_control_keeps_a_key_that_does_not_work_it(browser, site):
    with browser.new_page(viewport=LAPTOP) as page:
        page.goto((site / DECKS[0]).as_uri())
        place = page.evaluate("slides.findIndex((slide) => slide.querySelector('[type=checkbox]'))")

        def step_after(*keys):
            for key in keys:
                page.keyboard.press(key)
            return int(page.locator(".count").inner_text().split()[0]) - 1 - place

        assert step_after(*["Space"] * (place + 1)) == 1
        page.get_by_role("button", name="Previous slide").click()
        assert step_after("Space") == 1
        assert step_after("Shift+Space", "Tab", "ArrowRight") == 0  # the slider moves
        assert step_after("Escape", "ArrowRight") == 1
        assert step_after("ArrowLeft", "Tab", "Tab", "Tab", "Space") == 0
        expect(page.get_by_role("checkbox")).to_be_checked()
        assert step_after("ArrowRight") == 1


@pytest.mark.parametrize("number", range(1, 6))
@pytest.mark.parametrize("paper", ["Letter", "A4"])
def test_each_meetings_quiz_prints_on_one_page(browser, site, number, paper):
    with browser.new_page() as page:
        page.goto((site.parent / f"staff/quiz-{number}.html").as_uri())
        assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper))) == 1
        assert "point:" not in page.content()
