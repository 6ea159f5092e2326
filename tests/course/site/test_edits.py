"""After an ordinary edit a slide follows its content, or the build stops and names the cell."""

import pytest

from course.cli.site import build_site
from course.model.errors import CourseError
from tests.course.site.building import page, released
from tests.courses import prose

TWO_LISTS = "# Title\n\nBring:\n\n- a pencil\n\nYou will:\n\n- fit a line\n- test it"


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
    with pytest.raises(CourseError, match="cell 'text': its slide shows 'maths: a=b', which the"):
        parts_on_slide(tmp_path, "$a = b$\n\n$$c = d$$", "maths: a=b", "maths: c=d")


def test_a_paragraph_that_was_split_stays_whole(tmp_path, unrun):
    text = "Before.\n\nFit a line.\n\nReturn its slope.\n\nAfter."
    shown = parts_on_slide(tmp_path, text, "paragraph: Fit a ... its slope")
    assert shown == ["Fit a line.", "Return its slope."]


def test_a_second_list_stops_a_slide_that_does_not_say_which(tmp_path, unrun):
    with pytest.raises(CourseError, match="cell 'text': its slide shows 'list', which fits 2"):
        parts_on_slide(tmp_path, TWO_LISTS.removeprefix("# Title"), "list")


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
