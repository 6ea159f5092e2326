"""What students read has one spelling, and no figures of speech about money."""

import re

import pytest

from tests.courses import ROOT

FILES = [
    *ROOT.glob("source/*.md"),
    *ROOT.glob("source/*/*.ipynb"),
    *ROOT.glob("helpers/**/*.py"),
    ROOT / "docs/lesson.md",
]
ENDS_IN_ISE = r"\b[a-z_]{3,}is(?:e|ed|es|er|ing|ation)(?![a-z])"
ALWAYS_WITH_AN_S = r"(exerc|no|ra|pra|prec|prom|surpr|adv|comprom|w|sunr|\b_?r|_r)is"
MONEY = r"\b(?:pric|pay|paid|cheap|expensive|budget|afford|buy|tax|bargain|dollar)\w*"


def words_like(pattern):
    found = set()
    for path in FILES:
        found.update(re.findall(pattern, path.read_text("utf-8").lower()))
    return found


def test_verbs_end_in_ize_as_regularize_does():
    words = words_like(ENDS_IN_ISE)
    assert "exercise" in words
    assert [word for word in words if not re.search(ALWAYS_WITH_AN_S, word)] == []


@pytest.mark.parametrize("pattern", [MONEY, "much less say|the same news"], ids=["money", "idioms"])
def test_the_words_are_literal(pattern):
    assert words_like(pattern) == set()
