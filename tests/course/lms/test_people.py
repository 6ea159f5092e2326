"""Each person gets an id that is safe and lasts, and a gradebook file adds their details."""

import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from course.export.batch import export
from course.lms.people import SAFE_ID, safe_id
from course.model.assignment import Assignment
from course.model.attempts import free_name
from course.store.record import student_statuses
from tests.course.collect.collected import in_view, names
from tests.courses import ROOT, write
from tests.downloads import entries, take, work

FIRST = work(why="First thoughts.")


@settings(derandomize=True, deadline=None, database=None)
@given(st.text(min_size=1), st.text(min_size=1))
def test_any_name_gives_a_safe_id_and_file_name(one, other):
    assert SAFE_ID.fullmatch(safe_id(one))
    assert (safe_id(one) == safe_id(other)) == (one == other)
    name = free_name(one * 50, [other])
    assert name not in (other, "timestamp.txt") and name[0] != "." and "/" not in name
    assert len(name.encode()) < 230


def test_moodle_ids_hold_when_a_namesake_turns_up_and_in_the_next_assignment(tiny):
    take(tiny, *(entries("Moodle", n, {"a.ipynb": FIRST}) for n in (101, 103)))
    take(tiny, *(entries("Moodle", n, {"a.ipynb": work(why=str(n))}) for n in (102, 101)))
    assert in_view(tiny, "ana-lima") == {"sums.ipynb": work(why="101")}
    assert in_view(tiny, "ana-lima-102") == {"sums.ipynb": work(why="102")}
    shutil.copytree(tiny.course.source("tiny"), tiny.course.source("later"))
    renumbered = {
        f"{name}_assignsubmission_file/a.ipynb": FIRST
        for name in ("José O'Neil_903", "Ana Lima_902")
    }
    outcome = take(Assignment.load(tiny.course, "later"), renumbered)
    assert outcome.changed == ["jose-oneil", "ana-lima-902"]


def test_a_roster_gives_moodle_times_and_tells_namesakes_apart_across_assignments(tiny, tmp_path):
    roster = ROOT / "tests/course/lms/samples/moodle.csv"
    write(tiny.course.root / "course.toml", "[deadlines.due]\ntiny = 2027-03-06 09:00:00")
    download = [entries("Moodle", n, {"a.ipynb": FIRST}) for n in (101, 102)]
    assert len(take(tiny, *download).untimed) == 2
    assert take(tiny, *download, roster=roster).untimed == []
    assert take(tiny, *download).changed == []
    assert [one.lateness.seconds for one in student_statuses(tiny)][:2] == [0, 300]
    shutil.copytree(tiny.course.source("tiny"), tiny.course.source("later"))
    roster = write(tmp_path / "later.csv", roster.read_text("utf-8").replace("ant 10", "ant 90"))
    later, files = (
        Assignment.load(tiny.course, "later"),
        {"Ana Lima_902_assignsubmission_file/a": "a"},
    )
    assert take(later, files, roster=roster).changed == ["ana-lima-102"]


def test_a_roster_gives_canvas_names_and_who_is_missing(tiny):
    download = entries("Canvas", 103, {"a.ipynb": FIRST})
    take(tiny, download)
    take(tiny, download, roster=ROOT / "tests/course/lms/samples/canvas.csv")
    take(tiny, download)
    assert names(tiny)["canvas-103"] == "José O'Neil"
    missing = [one.student for one in student_statuses(tiny) if one.state == "missing"]
    assert "canvas-101" in missing and "canvas-103" not in missing


@pytest.mark.parametrize("row", ['"Student, Test",1099,,', f"Teststudent,1099,,{'9f' * 20}"])
def test_canvas_s_test_student_is_not_missing(tiny, tmp_path, row):
    listed = (ROOT / "tests/course/lms/samples/canvas.csv").read_text("utf-8")
    roster = write(tmp_path / "roster.csv", f"{listed}{row},Section 1,,,\n")
    take(tiny, entries("Canvas", 103, {"a.ipynb": FIRST}), roster=roster)
    assert sorted(names(tiny)) == [f"canvas-{number}" for number in range(101, 107)]
    assert len(export(tiny, tmp_path / "out.csv", roster).blank) == 6
