"""After an ordinary edit a slide follows its content, or the build stops and names the cell."""

import pytest
from typer.testing import CliRunner

from course.cli.app import app
from course.cli.site import build_site
from course.model.errors import CourseError
from tests.course.site.building import page, released
from tests.courses import cell, prose, write

TWO_LISTS = "# Title\n\nBring:\n\n- a pencil\n\nYou will:\n\n- fit a line\n- test it"
RIDGE = r"$$\mathbf{w} = (X^\top X + \lambda I)^{-1} X^\top \mathbf{y}%s$$"
PLAIN = r"$$\mathbf{w} = (X^\top X)^{-1} X^\top \mathbf{y}%s$$"
LOSS = r"$$\lVert \mathbf{y} - X\mathbf{w} \rVert^2 + \lambda \lVert \mathbf{w} \rVert^2%s$$"
ONE = r" \tag{1}"
TWO = r" \tag{2}"
STEPS = "- Shuffle the rows.\n- Cut them into five folds.\n- Average the errors."
TABLE = "| Name | Meaning |\n| - | - |\n| prior | belief before |\n| posterior | belief after |"
RECORD = "source/.tiny.slides.json"


def text_cell(name, text, **metadata):
    cell = prose(name, text)
    cell["metadata"] |= metadata
    return cell


def parts_on_slide(root, text, *show):
    cell = text_cell("text", text, slides=[{"title": "A", "show": list(show)}])
    build_site(released(root, [cell]).course)
    deck = page(root / "site/meetings/1-slides.html")
    return [part.text.strip() for part in deck.select(".cell > *")]


@pytest.mark.parametrize("gap", ["\n\n", "\n", " "])
def test_a_displayed_formula_is_a_part_with_or_without_empty_lines(tmp_path, unrun, gap):
    text = gap.join(["They are", "$$a = b$$", "and so on."])
    assert parts_on_slide(tmp_path, text, "maths") == ["a=b"]


def test_a_formula_that_became_inline_stops_the_build(tmp_path, unrun):
    with pytest.raises(CourseError, match="cell 'text': its slide shows 'maths: a=b', but no part"):
        parts_on_slide(tmp_path, "$a = b$\n\n$$c = d$$", "maths: a=b", "maths: c=d")


def test_a_paragraph_that_was_split_stays_whole(tmp_path, unrun):
    text = "Before.\n\nFit a line.\n\nReturn its slope.\n\nAfter."
    shown = parts_on_slide(tmp_path, text, "paragraph: Fit a ... its slope")
    assert shown == ["Fit a line.", "Return its slope."]


def test_the_aims_are_the_list_that_is_quoted(tmp_path, unrun):
    build_site(released(tmp_path, [text_cell("top", TWO_LISTS, aims="fit a ... test it")]).course)
    front = page(tmp_path / "site/index.html").text
    assert "fit a line" in front and "pencil" not in front


def test_the_aims_are_not_guessed_among_two_lists(tmp_path, unrun):
    with pytest.raises(CourseError, match="cell 'top': it has 2 lists.*\"aims\""):
        build_site(released(tmp_path, [prose("top", TWO_LISTS)]).course)


def test_a_split_cell_that_has_its_slide_twice_stops_the_build(tmp_path, unrun):
    slides = [{"title": "Folds", "minutes": 12}]
    halves = [text_cell(name, "Half.", slides=slides) for name in ("upper", "lower")]
    with pytest.raises(CourseError, match="cell 'lower': .*'Folds' is a copy .* 'upper'.*`also`"):
        build_site(released(tmp_path, halves).course)


def slide_cell(text, *show, name="text", title="A", **settings):
    slide = {"title": title, **settings}
    if show:
        slide["show"] = list(show)
    return text_cell(name, text, slides=[slide])


def build(root, *cells):
    """Gives the text of the deck's cells."""
    build_site(released(root, list(cells)).course)
    deck = page(root / "site/meetings/1-slides.html")
    return " ".join(" ".join(part.text for part in deck.select(".cell")).split())


def stop(root, *cells):
    """Gives the message with which the build stops, and sees that it has changed nothing."""
    kept = [root / RECORD, root / "site/meetings/1-slides.html"]
    before = [path.read_bytes() for path in kept]
    with pytest.raises(CourseError) as error:
        build(root, *cells)
    assert [path.read_bytes() for path in kept] == before
    return str(error.value)


ELSE = "would show something else"
LOSES = "would lose text"
GAINS = "would gain text"
SPOILING = {
    "a number goes to a new formula": (
        "maths: (1)",
        RIDGE % ONE,
        LOSS % ONE + "\n\n" + RIDGE % TWO,
        ELSE,
    ),
    "a number goes to a formula that is nearly the same": (
        "maths: (1)",
        RIDGE % ONE,
        PLAIN % ONE + "\n\n" + RIDGE % TWO,
        LOSES,
    ),
    "a formula goes, and the next takes its number": (
        "maths: (1)",
        PLAIN % ONE + "\n\n" + RIDGE % TWO,
        RIDGE % ONE,
        GAINS,
    ),
    "a quote comes to fit another formula": (
        r"maths: $\lambda$",
        RIDGE % "",
        RIDGE.replace("lambda", "alpha") % "" + "\n\n" + LOSS % "",
        ELSE,
    ),
    "a formula is added above a counted one": (
        "maths 1",
        RIDGE % "",
        LOSS % "" + "\n\n" + RIDGE % "",
        ELSE,
    ),
    "a formula is replaced": ("maths", RIDGE % "", LOSS % "", ELSE),
    "half a formula goes into the text": (
        "maths",
        r"$$y = w_0 + w_1 x + w_2 x^2, \qquad x > 0$$",
        "$$y = w_0 + w_1 x + w_2 x^2$$\n\nHere $x > 0$.",
        LOSES,
    ),
    "a list is replaced": ("list", STEPS, "- Bring a pencil.\n- Close the door.", ELSE),
    "a second list is added": ("list", STEPS, f"- a pencil\n\nThen:\n\n{STEPS}", ELSE),
    "an item leaves its list": ("list", STEPS, STEPS.replace("- Average", "\nAverage"), LOSES),
    "a table is replaced": ("table", TABLE, "| Day | Room |\n| - | - |\n| Monday | 12 |", ELSE),
    "a table is cut in two": ("table", TABLE, TABLE.replace("| post", "\n| post"), LOSES),
    "a paragraph is cut short": (
        "paragraph: Fit a",
        "Fit a line. Return its slope.",
        "Fit a line.\n\nReturn its slope.",
        LOSES,
    ),
    "a paragraph is cut short, and its end is reworded": (
        "paragraph: Fit a",
        "Fit a line. Return its slope.",
        "Fit a line.\n\nThen return its slope.",
        LOSES,
    ),
    "a sentence is cut in two": (
        "paragraph 1",
        "Fit a line to the points, and return its slope.",
        "Fit a line to the points.\n\nReturn its slope.",
        LOSES,
    ),
    "an item becomes a sentence": (
        "list",
        STEPS,
        STEPS.replace("- Average", "\nFinally, average"),
        LOSES,
    ),
}


@pytest.mark.parametrize("edit", SPOILING)
def test_an_edit_that_spoils_a_slide_stops_the_build(tmp_path, unrun, edit):
    show, before, after, fault = SPOILING[edit]
    build(tmp_path, slide_cell(before, show))
    message = stop(tmp_path, slide_cell(after, show))
    assert f"sums.ipynb, cell 'text': the slide 'A' {fault}" in message


HARMLESS = {
    "a typo": ("list", STEPS.replace("folds", "flods"), STEPS, "five folds."),
    "a typo in the only word": ("paragraph", "Regularizaton", "Regularization", "Regularization"),
    "a typo in the quoted words": (
        "list: Shufle the rows ... the errors",
        STEPS.replace("Shuffle", "Shufle"),
        STEPS,
        "Shuffle the rows.",
    ),
    "a typo in a formula": ("maths", RIDGE.replace("+", "-") % "", RIDGE % "", "X+λ"),
    "a new number": ("maths", RIDGE % ONE, RIDGE % TWO, "(2)"),
    "more items": ("list", STEPS, STEPS + "\n- Then fit again on all of the data." * 4, "again"),
    "an item less": ("list", STEPS, STEPS.partition("\n")[2], "Cut them"),
    "a list in two halves": ("list", STEPS, STEPS.replace("- Av", "\nSo:\n\n- Av"), "Average"),
    "a new word, and new text that echoes the slide": (
        "list",
        STEPS,
        STEPS.replace("five folds", "five parts") + "\n\nWhy cut them into five?",
        "five parts",
    ),
    "a new row": ("table", TABLE, TABLE + "\n| evidence | the data's chance |", "evidence"),
    "other text around it": ("list", f"First:\n\n{STEPS}", f"Do this.\n\n{STEPS}\n\nDone.", "Cut"),
}


@pytest.mark.parametrize("edit", HARMLESS)
def test_a_slide_follows_a_harmless_edit(tmp_path, unrun, edit):
    show, before, after, shown = HARMLESS[edit]
    build(tmp_path, slide_cell(before, show))
    assert shown in build(tmp_path, slide_cell(after, show))


def test_a_slide_of_a_whole_cell_follows_any_rewriting(tmp_path, unrun):
    build(tmp_path, slide_cell(STEPS))
    assert build(tmp_path, slide_cell("Bring a pencil.")) == "Bring a pencil."
    assert "'A' would show none of its text" in stop(tmp_path, slide_cell("## A heading"))


def test_a_sentence_that_the_notebook_has_twice_may_change_on_the_slide_alone(tmp_path, unrun):
    again = prose("again", "Fit a line.")
    build(tmp_path, slide_cell("Fit a line. Test it."), again)
    assert build(tmp_path, slide_cell("Fit a curve. Test it."), again) == "Fit a curve. Test it."


def test_a_slide_may_get_a_new_title_or_a_new_cell_id_or_another_place(tmp_path, unrun):
    other = slide_cell("Other.", name="other", title="Other")
    build(tmp_path, slide_cell(STEPS, "list"), other)
    build(tmp_path, slide_cell(STEPS, "list", title="B"), other)
    assert build(tmp_path, other, slide_cell(STEPS, "list", title="B", name="new")).startswith("O")


def test_an_author_who_changes_show_is_not_asked_again(tmp_path, unrun):
    text = f"{STEPS}\n\n$$a = b$$"
    build(tmp_path, slide_cell(text, "list"))
    assert build(tmp_path, slide_cell(text, "maths")) == "a=b"


def test_a_cell_that_is_deleted_or_merged_away_or_hidden_is_named(tmp_path, unrun):
    above = prose("above", "We start.")
    build(tmp_path, above, slide_cell(STEPS))
    hidden = slide_cell(STEPS)
    hidden["metadata"]["tags"] = ["notebook-only"]
    for cells in ([above], [prose("above", f"We start.\n\n{STEPS}")], [above, hidden]):
        message = stop(tmp_path, *cells)
        assert "cell 'text': the slide 'A' is gone.\n  Removed:\n    Shuffle the rows." in message


def test_so_is_a_concept_question(tmp_path, unrun):
    build(tmp_path, cell("ask", "Is it even?", "markdown", ["question"]), slide_cell(STEPS, "list"))
    message = stop(tmp_path, slide_cell(f"Is it even?\n\n{STEPS}", "list"))
    assert "cell 'ask': the slide 'A question for the room' is gone" in message


def test_a_slide_that_takes_in_the_next_cell_is_named(tmp_path, unrun):
    later = prose("later", "Answer: it is one.")
    build(tmp_path, slide_cell("Guess the slope."), prose("below", "Answer: it is two."), later)
    merged = slide_cell("Guess the slope.\n\nAnswer: it is two.", name="new-id")
    assert f"cell 'new-id': the slide 'A' {GAINS}" in stop(tmp_path, merged, later)


def test_a_split_cell_is_named_until_its_slide_shows_both_halves(tmp_path, unrun):
    build(tmp_path, slide_cell("Fit a line.\n\nTest it."))
    lower = prose("lower", "Test it.")
    assert LOSES in stop(tmp_path, slide_cell("Fit a line."), lower)
    shown = build(tmp_path, slide_cell("Fit a line.", also=["lower"]), lower)
    assert shown == "Fit a line. Test it."


def test_so_is_a_split_code_cell_that_a_slide_also_shows(tmp_path, unrun):
    slide = slide_cell("Look.", also=["code"])
    build(tmp_path, slide, cell("code", "model = fit()\ndraw(model)"))
    halves = [cell("code", "model = fit()"), cell("draw", "draw(model)")]
    assert LOSES in stop(tmp_path, slide, *halves)


def test_a_cell_in_also_that_a_tag_hides_is_not_called_unknown(tmp_path, unrun):
    hidden = cell("keys", "Press Enter.", "markdown", ["notebook-only"])
    with pytest.raises(CourseError, match="'keys', but the tag `notebook-only`.* remove the tag"):
        build(tmp_path, slide_cell("Look.", also=["keys"]), hidden)


def test_a_title_that_keeps_an_exercises_old_number_is_named(tmp_path, unrun):
    def exercise(heading, title):
        return prose("top", f"## {heading}"), slide_cell("Fit a line.", title=title)

    build(tmp_path, *exercise("Exercise 2.4: Lines", "Exercise 2.4: Explain it"))
    build(tmp_path, *exercise("Exercise 2.4: Straight lines", "Exercise 2.4: Explain it"))
    message = stop(tmp_path, *exercise("Exercise 2.5: Lines", "Exercise 2.4: Explain it"))
    assert "Explain it' would keep its number, though its heading now has 2.5" in message
    build(tmp_path, *exercise("Exercise 2.5: Lines", "Exercise 2.5: Explain it"))
    build(tmp_path, *exercise("Exercise 2.5: Lines", "Degree 9"))
    assert build(tmp_path, *exercise("Exercise 2.6: Lines", "Degree 9")) == "Fit a line."


def test_a_question_that_comes_to_follow_its_result_is_named(tmp_path, unrun):
    even = cell("even", "Is it even?", "markdown", ["question"])
    large = cell("large", "Is it large?", "markdown", ["question"])
    result = slide_cell("It is 1,000.", title="Result")
    result["metadata"]["tags"] = ["spoiler"]
    other = slide_cell(STEPS, name="other")
    build(tmp_path, even, other, large, result)
    build(tmp_path, other, even, large, result)
    message = stop(tmp_path, other, large, result, even)
    assert "cell 'even'" in message and "would come after its result, 'Result'" in message
    assert "cell 'large'" not in message


def test_a_slide_above_the_start_of_a_meeting_makes_no_meeting_of_its_own(tmp_path, unrun):
    news = slide_cell("No class on Friday.", name="news", title="News")
    with pytest.raises(CourseError, match="cell 'text': its slide starts meeting 1, so the slides"):
        build(tmp_path, news, slide_cell(STEPS, number=1))
    assert build(tmp_path, news, slide_cell(STEPS, number=2)) == "No class on Friday."


def test_the_stop_shows_what_differs_and_a_command_that_accepts(tmp_path, unrun, monkeypatch):
    build(tmp_path, slide_cell("$$x$$\n\n$$a = b$$", "maths"))
    edited = slide_cell("$$x$$\n\n$$c < d$$", "maths")
    message = stop(tmp_path, edited)
    assert "  Removed:\n    $$a = b$$\n  Added:\n    $$c < d$$\n" in message
    assert "run `course site --accept-slides`" in message
    monkeypatch.chdir(tmp_path)
    assert CliRunner().invoke(app, ["site", "--accept-slides"]).exit_code == 0
    assert build(tmp_path, edited) == "xc<d"


@pytest.mark.parametrize(
    ("text", "message"),
    [("<<<<<<< HEAD", "damaged. Restore it, or delete it"), ('{"format": 2}', "a newer version")],
)
def test_a_record_that_cannot_be_read_is_named(tmp_path, unrun, text, message):
    write(tmp_path / RECORD, text)
    with pytest.raises(CourseError, match=f"slides.json .*{message}"):
        build(tmp_path, slide_cell(STEPS))


@pytest.mark.parametrize(
    "words", [r"\lambda I", r"\tag{1}", r"$\lambda I$", "λI", RIDGE % ONE, r"$\lambda I)^{$"]
)
def test_a_formula_is_quoted_as_it_is_typed_or_as_it_reads(tmp_path, unrun, words):
    (shown,) = parts_on_slide(tmp_path, PLAIN % "" + "\n\n" + RIDGE % ONE, f"maths: {words}")
    assert shown.endswith("(1)")


def test_words_that_are_not_found_come_with_the_parts_to_quote_from(tmp_path, unrun):
    with pytest.raises(CourseError) as error:
        parts_on_slide(tmp_path, RIDGE % ONE, r"maths: \alpha I")
    assert str(error.value).endswith(f"quote from one of these:\n  {RIDGE % ONE}")


def test_requests_as_version_0_3_0_took_them_build(tmp_path, unrun):
    text = "First.\n\n$$a = b$$\n\nSecond.\n\n$$c = d$$"
    assert parts_on_slide(tmp_path, text, "maths", "paragraph 2") == ["a=b", "Second.", "c=d"]
