"""A page that leaves the self-checks out does not speak of them."""

from pathlib import Path

import pytest

from course.cli.site import build_site
from course.site.prose import Prose
from course.site.self_checks import without_self_checks
from tests.course.site.building import page, released
from tests.courses import cell, prose


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        ("Dash it. The self-check looks for that. Add `x`.", "Dash it. Add `x`."),
        ("Use $a.b$. The **self-check** tries `f(1. )`, e.g. on 2.5. Go!", "Use $a.b$. Go!"),
        ("The self-check tries 3. It then tries 4. Sum them. It is 7.", "Sum them. It is 7."),
        ("*Stay with `C`. Self-checks accept both.* Go.", "*Stay with `C`.* Go."),
        ("**Note.** Run the self-check. Go.", "**Note.** Go."),
        ("- Sum.\n- Run the self-check.\n\nRun the self-check again.", "- Sum."),
        ("Check your sum. Then check it again.", "Check your sum. Then check it again."),
    ],
)
def test_only_the_sentences_about_a_self_check_go(typed, kept):
    markdown = Prose(Path())
    shown = without_self_checks(markdown.html(typed)).html
    assert "".join(shown.split()) == "".join(markdown.html(kept).split())


def built(root, cells):
    build_site(released(root, cells).course)
    return page(root / "site/notebooks/tiny/sums.html").text


def test_the_notebook_keeps_the_sentence_and_a_heading_is_named(tmp_path, unrun, capsys):
    cells = [
        prose("task", "Add them. The self-check tries two."),
        cell("check", "pass", tags=["self-check"]),
        prose("heading", "## Reading a self-check"),
    ]
    shown = built(tmp_path, cells)
    assert "Add them." in shown and "tries two" not in shown
    assert "tries two" in (tmp_path / "site/notebooks/tiny/sums.ipynb").read_text("utf-8")
    said = capsys.readouterr().out
    assert "cell 'heading' speaks of a self-check" in said
    assert "cell 'task': the page and the slides leave out \"The self-check tries two.\"" in said


def test_a_demand_that_goes_with_its_self_check_is_named(tmp_path, unrun, capsys):
    task = prose("task", "- Use each row once, and the self-check draws this.\n- Return a list.")
    built(tmp_path, [task, cell("check", "pass", tags=["self-check"])])
    said = " ".join(capsys.readouterr().out.split())
    assert "cell 'task'" in said and "Use each row once" in said and "Return a list" not in said


def test_a_notebook_with_no_self_check_keeps_the_word(tmp_path, unrun):
    assert "As a self-check, add" in built(tmp_path, [prose("task", "As a self-check, add them.")])
