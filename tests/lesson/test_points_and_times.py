"""The points and minutes that the prose and the manual name are those of the tests and slides."""

import re

import nbformat
import pytest

from course.model.notebook import headings
from tests.lesson.reading import SOURCE

NOTEBOOKS = {path.stem: nbformat.read(path, 4).cells for path in sorted(SOURCE.glob("*/*.ipynb"))}
ANNOUNCED = re.compile(r"\((\d+) points?\)")


def points_of(cell):
    return cell.metadata.get("nbgrader", {}).get("points", 0)


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_each_task_names_the_points_of_the_cell_that_scores_it(name):
    cells, announced = NOTEBOOKS[name], []
    for cell in cells:
        if points_of(cell):
            assert announced == [points_of(cell)], cell.id
            announced = []
        else:
            announced += map(int, ANNOUNCED.findall(cell.source))
    assert announced == []
    assert f"**Points:** {sum(map(points_of, cells)):g}," in cells[0].source


def test_the_manual_gives_each_exercises_points():
    manual = (SOURCE.parent / "docs/lesson.md").read_text("utf-8")
    rows = re.findall(r"^\| (2\.\d+) \|.*\| (\d+) \| (\d+) \|$", manual, re.MULTILINE)
    wanted = {}
    for cell in (cell for cells in NOTEBOOKS.values() for cell in cells if points_of(cell)):
        kind, number = re.fullmatch(r"(test|written)-2-(\d+)[a-c]?", cell.id).groups()
        wanted.setdefault(f"2.{number}", [0, 0])[kind == "written"] += points_of(cell)
    assert {key: [int(code), int(written)] for key, code, written in rows} == wanted


def test_five_meetings_of_ninety_minutes_hold_every_explorer_and_exercise():
    minutes = []
    for cells in NOTEBOOKS.values():
        slides = [slide for cell in cells for slide in cell.metadata.get("slides", [])]
        for slide in slides:
            minutes += [0] if "meeting" in slide else []
            minutes[-1] += slide["minutes"]
        shown = {name for slide in slides for name in slide.get("also", [])}
        assert {cell.id for cell in cells if cell.id.startswith("ex-")} <= shown
        is_asked = False
        for cell in cells:
            is_asked |= "question" in cell.metadata.get("tags", [])
            if re.search("^explore_", cell.source, re.MULTILINE):
                assert is_asked or cell.metadata.slides[0]["ask"].endswith("?"), cell.id
            is_asked &= "slides" not in cell.metadata
    assert minutes == [90] * 5


def test_each_meeting_ends_with_its_quiz_and_says_what_is_left_for_home():
    meetings = []
    for cell in (cell for cells in NOTEBOOKS.values() for cell in cells):
        for slide in cell.metadata.get("slides", []):
            if "meeting" in slide:
                meetings.append([])
            meetings[-1].append(slide)
    for slides in meetings:
        assert (slides[-1]["title"], slides[-1]["minutes"]) == ("Paper quiz", 10)
    assert "in words for Exercises 2.2, 2.3 and 2.4" in meetings[0][-2]["point"]
    for part in ["in words of Exercise 2.5", "200 samples", "elastic net", "look ahead"]:
        assert part in meetings[1][-2]["point"]


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_all_points_stand_under_the_heading_of_their_exercise(name):
    # The export and the reports add points up by the nearest heading.
    heading = ""
    for cell in NOTEBOOKS[name]:
        if cell.cell_type == "markdown":
            heading = [heading, *headings(cell.source)][-1]
        if points_of(cell):
            number = re.fullmatch(r"(?:test|written)-2-(\d+)[a-c]?", cell.id)[1]
            assert re.match(rf"Exercise 2\.{number}\D", heading), cell.id
