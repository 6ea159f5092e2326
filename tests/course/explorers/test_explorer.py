import re

import pytest
from matplotlib.figure import Figure

from course.explorers.explorer import Control, Explorer
from helpers.style import drawing


@drawing
def draw_settings(lam, penalty, show_test, author="nobody"):
    return Figure(figsize=(1, 1)), f"{lam} {penalty} {show_test} {author}"


EXPLORER = Explorer(
    draw_settings,
    {
        "lam": Control("λ", (0, 0.01, 100), 0.01),
        "penalty": Control("Penalty", ("L1", "<L2>"), "L1"),
        "show_test": Control("Test points", (False, True), False),
    },
    stills=[{}, {"lam": 100, "penalty": "<L2>", "show_test": True}],
)


def alt_texts(html):
    return re.findall(r'alt="([^"]*)"', html)


@pytest.fixture
def shown(monkeypatch):
    outputs = []
    monkeypatch.setattr("course.explorers.explorer.display", outputs.append)
    EXPLORER(author="reader")
    return outputs


def test_every_kind_of_control_redraws_the_picture(shown):
    row, canvas = shown[0].children
    assert alt_texts(canvas.value) == ["0.01 L1 False reader"]
    seen = []
    for widget, value in zip(row.children, [0, "<L2>", True], strict=True):
        widget.value = value
        seen += alt_texts(canvas.value)
    assert seen == ["0 L1 False reader", "0 &lt;L2&gt; False reader", "0 &lt;L2&gt; True reader"]


def test_each_still_picture_stands_under_its_settings(shown):
    stills = shown[1].data
    assert alt_texts(stills) == ["0.01 L1 False reader", "100 &lt;L2&gt; True reader"]
    assert "λ: 100; Penalty: &lt;L2&gt;; Test points: on" in stills


def test_the_site_gets_a_frame_for_every_setting():
    data = EXPLORER.frames(author="reader")
    pages = ["\n".join(data["lines"][line] for line in frame) for frame in data["frames"]]
    assert len(set(pages)) == 3 * 2 * 2
    assert alt_texts(pages[7]) == ["0.01 &lt;L2&gt; True reader"]
    described = [(each["kind"], each["readouts"][each["start"]]) for each in data["controls"]]
    assert described == [("slider", "0.01"), ("buttons", "L1"), ("box", "off")]
