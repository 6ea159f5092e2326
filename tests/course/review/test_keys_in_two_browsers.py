"""Marking by keyboard, in Chromium and in Firefox."""

import os
import shutil
import time
from contextlib import suppress

import pytest
from playwright.sync_api import Error

from tests.classroom import (
    EVE,
    answer_id,
    assessment_of,
    graded_class,
    items_of,
    mark_of,
    offline_page,
    serving,
    with_mark_scheme,
)
from tests.firefox import firefox_tab

pytestmark = pytest.mark.slow
MARKED = ("ada", "bob", "cy", EVE, "fay")
READING_SECONDS = 1.6  # longer than any of the page's pauses


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def tab(request, tmp_path_factory):
    if request.param == "chromium":
        with offline_page(request.getfixturevalue("browser"), "http://127.0.0.1") as page:
            named = {"\x1b": "Escape"}
            page.type = lambda text: [page.keyboard.press(named.get(key, key)) for key in text]
            page.press_with_alt = lambda key: page.keyboard.press(f"Alt+{key}")
            yield page
        return
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if program is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Firefox is not on PATH")
    with firefox_tab(program, tmp_path_factory.mktemp("firefox") / "profile") as opened:
        yield opened


@pytest.fixture
def tiny(tmp_path):
    return graded_class(tmp_path)


@pytest.fixture
def start(tab, tiny):
    """Opens the question with no answer in the address, as the overview's link does."""
    with serving(tiny.course.root, "course", "review", "tiny", "--no-browser") as (origin, token):

        def start(student=None):
            tab.goto(f"{origin}/overview?token={token}")
            answer = f"?answer={answer_id(student)}" if student else ""
            tab.goto(f"{origin}/question/sums/why{answer}")

        yield start


def wait_until(tab, condition):
    deadline = time.monotonic() + 60
    while time.monotonic() < deadline:
        with suppress(Error, RuntimeError):  # while a page loads
            if tab.evaluate(f"document.readyState == 'complete' && ({condition})"):
                return
        time.sleep(0.05)
    pytest.fail(f"Never true: {condition}\n{tab.evaluate('document.body.innerText')}")


ANSWER = "document.querySelector('#answer')?.dataset.answer"
COMMENT = "document.querySelector('#comment').value"


def go_on(tab, keys, with_alt=False):
    """Types the keys, waits for another answer, and takes the time to read it."""
    before = tab.evaluate(ANSWER) or ""
    tab.press_with_alt(keys) if with_alt else tab.type(keys)
    wait_until(tab, f"({ANSWER} ?? '') != {before!r}")
    time.sleep(READING_SECONDS)
    return before


def test_items_a_repeat_and_undo_through_all(tab, tiny, start):
    tiny = with_mark_scheme(tiny)
    start("ada")
    tab.type("2")
    assert tab.evaluate("document.querySelector('#running').textContent") == "0.75 / 1"
    seen = [go_on(tab, "and so, good start, 1 gap.\x1b\n"), go_on(tab, "="), go_on(tab, "0\n")]
    seen.append(go_on(tab, "\n"))
    marks = {answer_id(student): mark_of(tiny, student) for student in MARKED}
    assert [marks[answer].score for answer in seen] == [0.75, 0.75, 0, 1]
    assert marks[seen[1]].missed == (items_of(tiny)[1].id,)
    comments = [assessment_of(tiny, student).comments for student in MARKED]
    assert comments == [{("sums", "why"): "and so, good start, 1 gap."}, {}, {}, {}, {}]
    for answer in reversed(seen):
        tab.press_with_alt("u")
        wait_until(tab, f"{ANSWER} == {answer!r}")
    assert tab.evaluate(COMMENT) == "and so, good start, 1 gap."


def test_a_comment_stays_with_its_answer_through_reload_and_back(tab, start):
    start()
    first = tab.evaluate(ANSWER)
    tab.type("Only for this one.\x1b")
    for _ in range(3):
        tab.reload()
        wait_until(tab, ANSWER)
        assert tab.evaluate(f"[{ANSWER}, {COMMENT}]") == [first, "Only for this one."]
    go_on(tab, "n", with_alt=True)
    assert tab.evaluate(COMMENT) == ""
    tab.go_back()
    wait_until(tab, f"{ANSWER} == {first!r} && {COMMENT} == 'Only for this one.'")


def test_a_word_that_begins_with_a_digit_ticks_no_item(tab, tiny, start):
    with_mark_scheme(tiny)
    running = "document.querySelector('#running').textContent"
    for student, typed, comment, score in [
        ("ada", "2D arrays too.", "2D arrays too.", "1 / 1"),
        ("bob", "1e-3 is small.", "1e-3 is small.", "1 / 1"),
        ("fay", "2Do say why.", "Do say why.", "0.75 / 1"),
    ]:
        start(student)
        tab.type(typed)
        assert tab.evaluate(f"[{COMMENT}, {running}]") == [comment, score]


def test_a_comment_that_begins_with_a_digit_scores_no_answer(tab, tiny, start):
    start("ada")
    tab.type("1 of 1, for 0 errors q f")
    assert [mark_of(tiny, student).score for student in MARKED] == [None] * 5
    assert tab.evaluate(COMMENT) == "1 of 1, for 0 errors q f"
    tab.type("\x1b0.25\n")
    wait_until(tab, f"{ANSWER} != {answer_id('ada')!r}")
    assert mark_of(tiny, "ada").score == 0.25
