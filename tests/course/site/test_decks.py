"""A deck in a browser: its keys and its print."""

import pytest
from playwright.sync_api import expect

from course.cli.site import build_site
from course.explorers.explorer import Control, Explorer
from course.explorers.for_site import FRAMES_TYPE
from course.model.errors import CourseError
from tests.course.site.building import released
from tests.courses import cell, prose

QUESTION = "Is it even?\n\n<details><summary>A. No</summary>\n\n> Halve it.\n\n</details>"


class Words:
    def __init__(self, **settings):
        self.settings = settings

    def _repr_html_(self):
        return f"<i>Drawn at {list(self.settings.values())}</i>"


@pytest.fixture
def deck(tmp_path, unrun, monkeypatch):
    """Builds a deck of a title, a question, an explorer and a long list, and gives its address."""
    controls = {
        "lam": Control("λ", (1e-5, 0.5, 2), 0.5),
        "kind": Control("Penalty", ("L1", "L2"), "L1"),
        "test": Control("Test points", (False, True), False),
    }
    output = {"data": {FRAMES_TYPE: Explorer(Words, controls, []).frames()}}
    monkeypatch.setattr("course.site.lessons.Lesson.outputs", lambda *_: {"explore": [output]})

    def build(**printed):
        explore = cell("explore", "explore()", tags=["show-only"])
        explore["metadata"]["slides"] = [{"title": "Zeros", "printed": printed}]
        long = prose("long", "- item\n" * 40)
        long["metadata"]["slides"] = [{"title": "Long"}]
        cells = [cell("ask", QUESTION, "markdown", ["question"]), explore, long]
        build_site(released(tmp_path, cells).course)
        return (tmp_path / "site/meetings/1-slides.html").as_uri()

    return build


@pytest.mark.slow
def test_a_print_shows_the_chosen_frame_and_no_reply_whatever_was_done_in_class(browser, deck):
    with browser.new_page() as page:
        page.goto(deck(**{"λ": 1e-5, "Test points": True}) + "#2")
        page.keyboard.press("a")
        expect(page.get_by_text("Halve it.")).to_be_visible()
        page.keyboard.press("PageDown")
        drawn = page.locator("i:visible")
        expect(drawn).to_have_text("Drawn at [0.5, 'L1', False]")
        page.get_by_role("slider").press("End")
        expect(drawn).to_have_text("Drawn at [2, 'L1', False]")
        page.emulate_media(media="print")
        expect(drawn).to_have_text("Drawn at [1e-05, 'L1', True]")
        expect(page.locator(".controls:visible")).to_have_text("λ 1e-05Penalty L1Test points on")
        expect(page.get_by_text("A. No")).to_be_visible()
        expect(page.get_by_text("Halve it.")).to_be_hidden()
        expect(page.locator(".keys")).to_be_hidden()


@pytest.mark.parametrize(
    ("printed", "message"),
    [
        ({"lam": 2}, "'lam', but has no such control. It has λ, Penalty, Test points"),
        ({"λ": 3}, "'λ' at 3, but that control has only 1e-05, 0.5, 2"),
    ],
)
def test_a_frame_that_is_not_there_stops_the_build(deck, printed, message):
    with pytest.raises(CourseError, match=f"cell 'explore': .*{message}"):
        deck(**printed)


@pytest.mark.slow
def test_up_and_down_turn_slides_even_from_a_slider_and_the_deck_says_so(browser, deck):
    with browser.new_page() as page:
        page.goto(deck())
        expect(page.locator(".keys")).to_be_in_viewport()
        expect(page.locator(".keys")).to_contain_text("an option’s letter shows its reply")
        expect(page.locator(".keys")).to_contain_text("↑ ↓ or Space turns the slide")
        page.keyboard.press("ArrowDown")
        page.keyboard.press("ArrowDown")
        expect(page.locator(".count")).to_have_text("3 / 4")
        page.get_by_role("slider").press("ArrowUp")
        expect(page.locator(".count")).to_have_text("2 / 4")
        assert page.locator("[type=range]").input_value() == "1"


@pytest.mark.slow
def test_in_a_narrow_window_up_and_down_scroll_a_long_slide_first(browser, deck):
    with browser.new_page(viewport={"width": 390, "height": 844}) as page:
        page.goto(deck() + "#4")
        for key, count in [("ArrowDown", "4 / 4"), ("ArrowUp", "4 / 4"), ("ArrowUp", "3 / 4")]:
            page.keyboard.press(key)
            expect(page.locator(".count")).to_have_text(count)
