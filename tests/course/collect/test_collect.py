"""Uploads become attempts in `submitted/`, and no work is lost on the way."""

import os
import subprocess
import sys
from datetime import timedelta

import pytest

from course.collect.batch import collect
from course.model.assignment import Assignment
from course.model.errors import CourseError
from course.model.folder import Course
from course.rebuild.submission import MOST_FILES
from course.store.attempts import receipts_of
from course.store.record import student_statuses
from tests.course.collect.collected import IDS, everything, in_view, names, packed
from tests.courses import ROOT, answer, graded, notebook, prose, write
from tests.downloads import FRIDAY, SYSTEMS, command, entries, take, work, zip_of

SATURDAY = FRIDAY + timedelta(days=1)
FIRST, SECOND = work(why="First thoughts."), work(why="Second thoughts.")
CUBES = [
    prose("cubes", "### Exercise 3: Cubes\n\nNow raise a number to the third power, please."),
    answer("cube", "def cube(x):\n    return x**3"),
    graded("test-cube", 1, "assert cube(2) == 8"),
]


@pytest.mark.parametrize("lms", IDS)
def test_the_latest_attempt_counts_and_the_earlier_is_kept(tiny, lms):
    old = entries(lms, 103, {"sums.ipynb": FIRST})
    take(tiny, old)
    take(tiny, entries(lms, 103, {"sums-1.ipynb": SECOND}, SATURDAY))
    assert take(tiny, old).changed == []
    assert in_view(tiny, IDS[lms][2]) == {"sums.ipynb": SECOND}
    assert FIRST in everything(tiny.course.submitted(IDS[lms][2], "tiny")).values()


@pytest.mark.parametrize("lms", ["Canvas", "Blackboard", "Brightspace"])
def test_an_older_download_collected_later_does_not_win(tiny, lms):
    take(tiny, entries(lms, 101, {"a.ipynb": SECOND}, SATURDAY))
    take(tiny, entries(lms, 101, {"a.ipynb": FIRST}))
    assert in_view(tiny, IDS[lms][0]) == {"sums.ipynb": SECOND}


def test_an_older_download_does_not_displace_dated_work_that_was_put_in_by_hand(tiny):
    folder = tiny.course.submitted("alima", "tiny")
    write(folder / "sums.ipynb", SECOND)
    write(folder / "timestamp.txt", f"{SATURDAY} UTC")
    take(tiny, entries("Blackboard", 101, {"a.ipynb": FIRST}))
    assert in_view(tiny, "alima") == {"sums.ipynb": SECOND}


def test_modules_and_data_keep_their_place_beside_the_notebook(tiny):
    uses = work(square="import utils")
    own = packed({"hw/a.ipynb": uses, "hw/data/x.csv": "1", "hw/pkg/__init__.py": "2"})
    take(tiny, entries("Canvas", 101, {"hw.zip": own, "utils-1.py": "3", "part-1.csv": "4"}))
    assert [*in_view(tiny, "canvas-101")] == [
        *("data/x.csv", "part-1.csv", "pkg/__init__.py", "sums.ipynb", "utils.py")
    ]


def test_a_later_attempt_replaces_only_the_notebooks_it_holds(tiny):
    write(tiny.course.source("tiny") / "cubes.ipynb", notebook(CUBES))
    both, better = Assignment.load(tiny.course, "tiny"), work(CUBES, cube="def cube(x): x * x * x")
    outcome = take(
        both,
        entries("Blackboard", 101, {"a.ipynb": FIRST, "b.ipynb": work(CUBES)}),
        entries("Blackboard", 101, {"a.ipynb": better}, SATURDAY),
        entries("Blackboard", 101, {"plot.pdf": b"%PDF"}, SATURDAY + timedelta(days=5)),
    )
    assert in_view(both, "alima") == {
        "sums.ipynb": FIRST,
        "cubes.ipynb": better,
        "plot.pdf": b"%PDF",
    }
    assert (
        "alima: plot.pdf",
        "Kept, but it cannot be read as one of the notebooks.",
    ) in outcome.remarks
    stamp = (both.course.submitted("alima", "tiny") / "timestamp.txt").read_text()
    assert stamp == "2027-03-06 13:20:00.000000 UTC"


def test_a_damaged_later_notebook_is_not_passed_over_for_the_earlier(tiny):
    take(tiny, entries("Canvas", 101, {"sums.ipynb": FIRST}))
    take(tiny, entries("Canvas", 101, {"sums-1.ipynb": b""}, SATURDAY))
    assert in_view(tiny, "canvas-101") == {"sums.ipynb": b""}


def test_a_repair_by_hand_outlives_the_same_download_and_is_kept_after_a_newer(tiny):
    download = entries("Canvas", 101, {"sums.ipynb": b"{"})
    take(tiny, download)
    folder = tiny.course.submitted("canvas-101", "tiny")
    (folder / "sums.ipynb").write_bytes(FIRST)
    write(folder / "timestamp.txt", "2027-03-05 10:00:00 UTC")
    assert take(tiny, download).changed == []
    assert in_view(tiny, "canvas-101") == {"sums.ipynb": FIRST}
    assert (folder / "timestamp.txt").exists()
    take(tiny, entries("Canvas", 101, {"sums.ipynb": SECOND}, SATURDAY))
    assert in_view(tiny, "canvas-101") == {"sums.ipynb": SECOND}
    assert FIRST in everything(folder).values()
    assert not (folder / "timestamp.txt").exists()


def test_a_new_download_can_lift_the_late_mark(tiny):
    take(tiny, entries("Canvas", 101, {"a.ipynb": FIRST}, late=True))
    assert "marked late by Canvas" in student_statuses(tiny)[0].lateness.remark
    take(tiny, entries("Canvas", 101, {"a.ipynb": FIRST}))
    assert student_statuses(tiny)[0].lateness.remark == ""


@pytest.mark.parametrize("lms", IDS)
def test_a_students_zip_is_opened_and_cannot_set_their_time(tiny, lms):
    forged = {"timestamp.txt": "2001-01-01 00:00:00 UTC", ".receipt.json": '{"lms_id": "9"}'}
    own = {"hw/é.ipynb": FIRST, "hw/.ipynb_checkpoints/é.ipynb": SECOND, "__MACOSX/._é": "x"}
    take(tiny, entries(lms, 103, {"hw.zip": packed(own | forged), "Timestamp.txt": "2001-01-01"}))
    folder = tiny.course.submitted(IDS[lms][2], "tiny")
    assert in_view(tiny, IDS[lms][2]) == {"sums.ipynb": FIRST}
    assert not any(b"2001-01" in content for content in everything(folder).values())
    assert receipts_of(tiny)[IDS[lms][2]].lms_id != "9"


def test_a_zip_of_many_files_can_still_be_graded(tiny):
    own = packed({f"{n}.png": "x" for n in range(MOST_FILES)} | {"z.ipynb": FIRST})
    assert len(take(tiny, {"ana/hw.zip": own}).remarks) == MOST_FILES
    assert "sums.ipynb" in in_view(tiny, "ana") and len(in_view(tiny, "ana")) < MOST_FILES


def test_the_least_nested_notebook_keeps_the_files_beside_it(tiny):
    own = {"homework1/a.ipynb": FIRST, "homework1/utils.py": "x = 1", "old/v1/a.ipynb": SECOND}
    take(tiny, {"ana/hw.zip": packed(own)})
    assert (tiny.course.submitted("ana", "tiny") / "utils.py").exists()


def test_two_copies_in_one_attempt_are_both_left_for_the_grader(tiny):
    take(tiny, {"ana/x/sums.ipynb": FIRST, "ana/y/sums.ipynb": SECOND, "bo/a.ipynb": FIRST})
    assert in_view(tiny, "ana") == {"sums.ipynb": FIRST, "sums (2).ipynb": SECOND}


@pytest.mark.parametrize(
    "own", [b"PK cut off", packed({f"{n}": "" for n in range(1001)})], ids="ab"
)
def test_one_students_bad_zip_does_not_stop_the_class(tiny, own):
    outcome = take(tiny, {"ana/hw.zip": own, "bo/a.ipynb": FIRST})
    assert outcome.changed == ["ana", "bo"]
    assert in_view(tiny, "ana") == {"hw.zip": own}
    assert outcome.remarks[0][1].startswith("Kept unopened.")


def test_another_assignments_download_is_refused(tiny):
    write(tiny.course.source("draft") / "next.ipynb", "{")
    write(tiny.course.source("later") / "cubes.ipynb", notebook(CUBES))
    with pytest.raises(CourseError, match="work for 'later'"):
        take(tiny, *(entries("Canvas", n, {"a.ipynb": work(CUBES)}) for n in (101, 102)))
    assert names(tiny) == {}


@pytest.mark.parametrize("lms", SYSTEMS[2:])
def test_a_time_zone_set_after_collecting_applies(tiny, lms):
    take(tiny, entries(lms, 101, {"a.ipynb": FIRST}))
    settings = '[deadlines]\ntimezone = "America/Chicago"\ndue.tiny = 2027-03-05 13:00:00'
    write(tiny.course.root / "course.toml", settings)
    assert student_statuses(tiny)[0].lateness.seconds == 20 * 60


KILLED = """
import itertools, os, shutil, sys
from pathlib import Path
from course.model.assignment import Assignment
from course.collect.batch import collect
from course.model.folder import Course

root, download = map(Path, sys.argv[1:])
for step in itertools.count():
    copy = shutil.copytree(root, root.with_name(f"killed-{step}"))
    if not os.fork():
        changes = itertools.count()
        sys.addaudithook(
            lambda event, _: event in ("os.rename", "os.remove", "os.mkdir")
            and next(changes) == step and os._exit(9)
        )
        collect(Assignment.load(Course(copy), "tiny"), download)
        os._exit(0)
    if not os.wait()[1]:
        break
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.slow
def test_after_a_kill_at_any_step_the_next_run_finishes_the_job(tiny, tmp_path):
    take(tiny, entries("Blackboard", 101, {"a.ipynb": FIRST, "old.pdf": b"%PDF"}))
    (tiny.course.submitted("alima", "tiny") / "sums.ipynb").write_bytes(
        mended := work(why="Mended.")
    )
    later = (entries("Blackboard", n, {"a.ipynb": SECOND}, SATURDAY) for n in (101, 102))
    path = zip_of(tmp_path / "later.zip", *later)
    subprocess.run(
        [sys.executable, "-c", KILLED, tiny.course.root, path], check=True, cwd=ROOT, timeout=120
    )
    copies = list(tmp_path.glob("killed-*"))
    assert len(copies) > 20
    for copy in copies:
        again = Assignment.load(Course(copy), "tiny")
        collect(again, path)
        for student in ("alima", "alima2"):
            assert in_view(again, student) == {"sums.ipynb": SECOND}
            assert (
                "03-06" in (again.course.submitted(student, "tiny") / "timestamp.txt").read_text()
            )
        assert {FIRST, mended, b"%PDF"} <= set(everything(copy / "submitted").values())


def test_a_module_that_students_write_is_not_listed_as_a_stray_file(tiny):
    write(tiny.course.source("tiny") / "tools.py", "### BEGIN SOLUTION\nx = 1\n### END SOLUTION")
    files = {"a.ipynb": FIRST, "tools.py": "x = 1", "other.py": ""}
    outcome = take(tiny, {f"ana/{name}": content for name, content in files.items()})
    assert [file for file, _ in outcome.remarks] == ["ana: other.py"]


def test_the_next_command_can_be_typed_as_it_is_shown(tiny, tmp_path):
    tiny.course.source("tiny").rename(tiny.course.source("week 1"))
    download = zip_of(tmp_path / "in.zip", entries("Canvas", 101, {"a.ipynb": FIRST}))
    assert "Next: course grade 'week 1'" in command(tiny, "collect", "week 1", download)
    assert "Next: course status 'week 1'" in command(tiny, "collect", "week 1", download)
    assert "Next: course grade 'week 1'" in command(tiny, "status", "week 1")
