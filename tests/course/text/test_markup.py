from html.parser import HTMLParser

import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st

from course.text.markup import LONGEST_MARKDOWN, TAGS, to_html

BOXES = ["formula", "inline-formula"]
PIXEL = "iVBORw0KGgo="
PICTURES = {"a b.png": {"image/png": PIXEL}, "": {"image/png": "/onfocus=a/"}}


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = [], [], ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.attributes += attrs

    def handle_data(self, data):
        self.text += data


def test_maths_is_not_read_as_markdown():
    page = Parsed(to_html("*So* $a_1 * b_2 * c$ and\n$$\nx\n- \\frac{1}{2}\n$$", {}))
    assert [page.tags.count(tag) for tag in ("em", "math", "msub", "mfrac", "li")] == [
        1,
        2,
        2,
        1,
        0,
    ]


@pytest.mark.parametrize(
    "typed",
    ["It costs $5 or $6.", "train<test error", "<script>go()</script>", r"$\frac{1$ x^", "a & b"],
)
def test_nothing_that_was_typed_disappears(typed):
    assert Parsed(to_html(typed, {})).text.strip() == typed


@pytest.mark.parametrize("typed", [r"\(a_1\)", r"\\(a_1\\)", r"\[a_1\]", r"\\[a_1\\]"])
def test_maths_in_brackets(typed):
    page = Parsed(to_html(f"So {typed}.", {}))
    assert page.text == "So a1." and "msub" in page.tags


def test_typed_mathml_cannot_borrow_the_typesetters_styles():
    typed = '<math style="color:red"><mrow class="tml-cancel">a</mrow></math>'
    page = Parsed(to_html(typed, {}))
    assert "math" not in page.tags and page.text.strip() == typed


def test_a_dollar_in_code_is_no_maths():
    assert ">$a$</code>" in to_html("`$a$`", {})


@pytest.mark.parametrize(
    "markdown",
    [
        "![fit](attachment:a%20b.png)",
        "![fit](<attachment:a b.png>)",
        '<img src="attachment:a b.png" alt="fit">',
        f"![fit](data:image/png;base64,{PIXEL})",
    ],
)
def test_pasted_pictures_are_shown(markdown):
    assert f'<img src="data:image/png;base64,{PIXEL}" alt="fit">' in to_html(markdown, PICTURES)


def test_a_large_pasted_picture_does_not_count_as_long_text():
    html = to_html(f"*see* ![](data:image/png;base64,{'A' * 50 * LONGEST_MARKDOWN})", {})
    assert {"em", "img"} <= set(Parsed(html).tags)


@pytest.mark.parametrize(
    "source", ["https://example.org/a.png", "a.png", "attachment:v", "data:image/svg+xml;base64,AA"]
)
def test_other_pictures_are_named_but_not_shown(source):
    page = Parsed(to_html(f"![]({source})", {"v": {"image/svg+xml": "AA"}}))
    assert "img" not in page.tags and "Picture not shown" in page.text


def test_a_picture_cannot_be_multiplied():
    assert to_html("![](attachment:a%20b.png)" * 100, PICTURES).count(PIXEL) == 1


def test_very_long_text_is_kept_as_typed():
    typed = "*[<b>" * LONGEST_MARKDOWN
    page = Parsed(to_html(typed, {}))
    assert page.tags == ["div", "pre"] and page.text == typed


PIECES = [
    *("<script>", "<svg onload=go()>", "<img src=x onerror=go()>", "<img>", "</div>", "<style>"),
    *('<a href="http://x/', '">', "[a](javascript:go())", "![", "](attachment:)", "<math>", "<!--"),
    *("$", "$$", r"\href{javascript:go()}{a}", r"\text{", "}", r"\def\a{\a\a}\a", r"\style{a}{b}"),
    *("`", "```", "\n", "\n\n", "> " * 200, "{" * 500, "\ud800", "\ue0009\ue001", "&#xe000;", "\0"),
]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=12).map("".join))
def test_any_text_gives_one_line_of_inert_html(markdown):
    html = to_html(markdown, PICTURES)
    page = Parsed(html)
    soup = BeautifulSoup(html, "html.parser")
    assert b"\n" not in html.encode()
    assert set(page.tags) <= set(TAGS)
    assert all(tag.find_parent(class_=BOXES) for tag in soup.select("[style]"))
    for name, value in page.attributes:
        assert not name.startswith("on")
        assert name != "style" or "go()" not in value
        assert name != "src" or value.startswith("data:image/png;")
        assert name != "href" or value.startswith("http:")
