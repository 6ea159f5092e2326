"""One typesetter serves the site, the reports and the marking page."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from course.feedback.pages import prose, templates
from course.site.pages import style_sheet
from course.site.prose import Prose
from course.text.markup import MATHS_CHARACTERS, to_html
from course.text.maths import LatexError, Typesetter

EVERYDAY = Path(__file__).with_name("everyday_latex.txt").read_text("utf-8").splitlines()
PARTS = {"mfrac, mroot, msub, msup, munder, mover": 2, "msubsup, munderover": 3, "mi, mo, mtext": 0}
WIDE = r"\frac{" + " + ".join(f"w_{{{term}}}" for term in range(30)) + "}{2}"


def parsed(html):
    return BeautifulSoup(html, "html.parser")


def typeset(*formulas):
    """The last of the formulas of one document."""
    typesetter = Typesetter()
    return [parsed(typesetter.html(latex, block=True)) for latex in formulas][-1]


@pytest.mark.parametrize("latex", EVERYDAY)
def test_everyday_latex_is_typeset_alike_on_the_site_and_in_a_report(latex):
    formula = typeset(latex)
    assert formula.text.strip()
    for selector, count in PARTS.items():
        assert all(len(tag(recursive=False)) == count for tag in formula.select(selector))
    assert parsed(to_html(f"$${latex}$$", {})).select_one(".formula") == formula.span
    assert parsed(Prose(Path()).html(f"$${latex}$$")).select_one(".formula").text == formula.text


@pytest.mark.parametrize(
    ("latex", "selector", "text"),
    [
        (r"\mathop{\mathrm{argmin}}\limits_w f", "munder > :last-child", "w"),
        (r"\underset{w}{\operatorname{argmin}} f", "munder > :nth-child(2)", "w"),
        (r"a {\large b} c", "[mathsize^='1.2']", "b"),
        (r"\pmb{w} x", "[style*=bold]", "w"),
        (r"\hbox{if} x", "mtext", "if"),
        (r"\text{X_train}", "mtext", "X_train"),
        (r"\root 3 \of x", "mroot > :last-child", "3"),
        (r"\underbrace{a + b}_n", ".braced", "a+b"),
        (r"\begin{split} a &= b \end{split} \tag{2}", "math", "a=b(2)"),
        (r"\begin{eqnarray} a &=& b \end{eqnarray}", "mtd:nth-child(2)", "="),
    ],
)
def test_a_command_means_what_it_does_in_jupyter(latex, selector, text):
    assert typeset(latex).select_one(selector).text == text


def test_only_a_tag_numbers_an_equation_and_a_reference_shows_it():
    assert not typeset(r"\begin{equation} a \end{equation}").select(".tml-eqn")
    assert typeset(r"a \tag{7} \label{eq:a}", r"\eqref{eq:a}").text == "(7)"


def test_a_definition_holds_in_its_own_document_only():
    assert typeset(r"\newcommand{\twice}[1]{#1#1}", r"\twice{a}").text == "aa"
    assert typeset(r"\newcommand\R{a}", r"\newcommand\R{b}", r"\R").text == "b"
    with pytest.raises(LatexError, match=r"^Unsupported function name: \\twice$"):
        typeset(r"\twice{a}")


@pytest.mark.parametrize(
    "latex", [r"\def\a{\a}\a", r"\def\a#1{\a{#1#1}}\a{x}", "{" * 990 + "x" + "}" * 990, r"\argle"]
)
def test_a_formula_that_cannot_be_typeset_is_shown_as_typed_and_spoils_no_other(latex):
    page = parsed(to_html(f"${latex}$ and $y$", {}))
    assert page.code.text == f"${latex}$" and page.math.text == "y"


def test_a_defined_command_cannot_multiply_a_text():
    text = rf"$\def\a{{{'x+' * 900}}}$ " + r"$\a$ " * 1000
    assert len(to_html(text, {})) < 1.2 * MATHS_CHARACTERS


def test_threads_can_typeset_at_once():
    with ThreadPoolExecutor(4) as pool:
        texts = pool.map(lambda number: typeset(f"x_{{{number}}}").text, range(40))
    assert list(texts) == [f"x{number}" for number in range(40)]


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["site", "report"])
def test_a_wide_formula_scrolls_in_its_own_box_on_a_phone(browser, kind):
    text = f"So $${WIDE}$$ and ${WIDE}$, or $${WIDE} \\tag{{1}}$$ but not $x'$."
    if kind == "site":
        html = f"<!doctype html><style>{style_sheet()}</style><main>{Prose(Path()).html(text)}"
    else:
        source = '{% extends "page.html" %}{% block body %}<main>{{ text }}</main>{% endblock %}'
        html = templates().from_string(source).render(text=prose(text))
    scroll = "box => { box.scrollLeft = 50; return box.scrollLeft }"
    with browser.new_page(viewport={"width": 390, "height": 844}) as page:
        page.set_content(html)
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        boxes = page.locator(".formula, .inline-formula").all()
        assert all(box.locator("math").bounding_box()["x"] >= 0 for box in boxes)
        assert [box.evaluate(scroll) for box in boxes] == [50, 50, 50, 0]
        assert page.evaluate("document.fonts.load('1em Temml').then((fonts) => fonts.length)") == 1
