import io
import os
import shutil
import subprocess
import sys
import unicodedata
from datetime import datetime, timedelta
from zipfile import ZipFile, ZipInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from course.collect.batch import collect
from course.export.batch import export
from course.lms import archive
from course.lms.dates import read_clock
from course.lms.people import SAFE_ID, safe_id
from course.model.assignment import Assignment
from course.model.attempts import free_name
from course.model.errors import CourseError
from course.model.files import files_in
from course.model.folder import Course
from course.rebuild.submission import MOST_FILES
from course.store.attempts import receipts_of
from course.store.gradebook import open_gradebook, read_names
from course.store.record import student_statuses
from tests.courses import ROOT, answer, graded, notebook, prose, write
from tests.downloads import FRIDAY, SYSTEMS, command, entries, set_deadlines, take, work, zip_of

SATURDAY = FRIDAY + timedelta(days=1)
FIRST, SECOND = work(why="First thoughts."), work(why="Second thoughts.")
CUBES = [
    prose("cubes", "### Exercise 3: Cubes\n\nNow raise a number to the third power, please."),
    answer("cube", "def cube(x):\n    return x**3"),
    graded("test-cube", 1, "assert cube(2) == 8"),
]
IDS = {
    "Canvas": ["canvas-101", "canvas-102", "canvas-103"],
    "Moodle": ["ana-lima-101", "ana-lima-102", "jose-oneil"],
    "Blackboard": ["alima", "alima2", "j_oneil"],
    "Brightspace": ["brightspace-101", "brightspace-102", "brightspace-103"],
    "": ["alima", "alima2", "j_oneil"],
}


def in_view(assignment, student):
    files = files_in(assignment.course.submitted(student, assignment.name))
    return {name: path.read_bytes() for name, path in files.items() if name != "timestamp.txt"}


def everything(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def names(assignment):
    with open_gradebook(assignment.course) as db:
        return read_names(db)


def packed(files):
    return zip_of(io.BytesIO(), files).getvalue()


@pytest.mark.parametrize("form", ["zip", "folder", "rezipped on a Mac"])
@pytest.mark.parametrize("lms", IDS)
def test_each_download_is_recognised_and_a_second_run_changes_nothing(tiny, tmp_path, lms, form):
    files = {}
    for number in (101, 102, 103):
        files |= entries(lms, number, {"Copy of my_work (1).ipynb": work(why=str(number))})
    if form == "rezipped on a Mac":
        files = {unicodedata.normalize("NFD", f"week 1/{k}"): v for k, v in files.items()}
        files |= {f"__MACOSX/{name}": "x" for name in files} | {"week 1/.DS_Store": "x"}
    path = zip_of(tmp_path / "in.zip", files)
    if form == "folder":
        shutil.unpack_archive(path, path := tmp_path / "unzipped")
    outcome = collect(tiny, path)
    assert (outcome.lms.name, sorted(outcome.changed), outcome.remarks) == (lms, IDS[lms], [])
    for number, student in zip((101, 102, 103), IDS[lms], strict=True):
        assert in_view(tiny, student) == {"sums.ipynb": work(why=str(number))}
    name = {"Canvas": "oneiljosé", "": "j_oneil"}.get(lms, "José O'Neil")
    assert names(tiny)[IDS[lms][2]] == name

    before = everything(tiny.course.root)
    times = [path.stat().st_mtime_ns for path in before if "submitted" in path.parts]
    assert collect(tiny, path).changed == []
    assert everything(tiny.course.root) == before
    assert [path.stat().st_mtime_ns for path in before if "submitted" in path.parts] == times


@pytest.mark.parametrize(
    ("name", "student"),
    [
        ("Ana Lima_7_assignsubmission_file_/a.ipynb", "ana-lima"),
        ("Ana Lima_7_assignsubmission_file_a_1_2_b.ipynb", "ana-lima"),
        ("7-9 - Ana Lima - Mar 5, 2027 120 PM - a - b 12.ipynb", "brightspace-7"),
        ("7-9 - Ana Lima-Roy - 5 March 2027 1320/a.ipynb", "brightspace-7"),
        ("Week 1_a.lima_poging_2027-03-05-13-20-00_a.ipynb", "a.lima"),
        ("limaana_LATE_7_9_hw_1_2_b.ipynb", "canvas-7"),
        ("LATE_anon_x7Kp2_9_a.ipynb", "canvas-anon_x7Kp2"),
        ("anon_12345_9_a.ipynb", "canvas-anon_12345"),
        ("ana/tiny/a.ipynb", "ana"),
        ("in/ana/a.ipynb", "ana"),
        ("ana\\a.ipynb", "ana"),
        ("Sheet 1/Submissions/ana/a.ipynb", "ana"),
    ],
)
def test_other_forms_of_name(tiny, name, student):
    assert take(tiny, {name: FIRST}).changed == [student]
    assert in_view(tiny, student) == {"sums.ipynb": FIRST}
    assert receipts_of(tiny)[student].late == ("LATE" in name)


@pytest.mark.parametrize(
    ("text", "hour", "minute"),
    [
        ("Mar 5, 2027 120 AM", 1, 20),
        ("Mar 5, 2027 1201 AM", 0, 1),
        ("Mar 5, 2027 1022\u202fPM", 22, 22),
        ("5 March 2027 1320", 13, 20),
        ("Mar 5, 2027 120 p. m.", 13, 20),
        ("05.03.2027 13:20", 13, 20),
        ("2027/03/05 13:20:00", 13, 20),
        ("Friday, 5 March 2027, 4:22 PM", 16, 22),
    ],
)
def test_times(text, hour, minute):
    assert read_clock(text) == datetime(2027, 3, 5, hour, minute)


@pytest.mark.parametrize(
    "text",
    [
        "05/03/2027 1320",
        "5 mars 2027 1320",
        "March 5, 2027",
        "March 2027 13:20",
        "Mar 5, 2027 1:20 EM",
    ]
    + ["2027-03-05 13:20 CST", "13:20", "46451", "2027-02-30 13:20"],
)
def test_an_uncertain_time_is_refused(text):
    with pytest.raises(CourseError, match="cannot be read for certain|in two ways"):
        read_clock(text)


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


@pytest.mark.parametrize(
    ("name", "login", "time"),
    [
        ("N0123456 - Ana Lima- 5 March 2027 1320 - ", "N0123456", FRIDAY),
        ("A00123456_Ana_Lima_Oct 5, 2024 1005 AM_", "A00123456", datetime(2024, 10, 5, 10, 5)),
        ("Ana Lima - Mar 5, 2027 1_20 PM_", "", FRIDAY),
        ("Ana Lima - 5 mars 2027 13 h 20 - ", "", None),
        ("Ana Lima - 5 de marzo de 2027 1320/", "", None),
        ("Ana Lima - 5. März 2027 1320 Uhr/", "", None),
        ("Ana Lima - 2027年3月5日 下午120/", "", None),
        ("Ana Lima - 05-03-2027 1320/", "", None),
    ],
)
def test_brightspaces_other_names(tiny, name, login, time):
    set_deadlines(tiny, "percent_per_day = 20\ndue.tiny = 2027-03-06")
    outcome = take(tiny, {f"123456-12345 - {name}my_work - 2.ipynb": FIRST})
    receipt = receipts_of(tiny)["brightspace-123456"]
    assert (receipt.login, receipt.clock, receipt.label) == (login, time, f"123456-12345 - {name}")
    assert names(tiny) == {"brightspace-123456": "Ana Lima"}
    assert bool(outcome.held) == student_statuses(tiny)[0].lateness.undecided == (not time)


@pytest.mark.parametrize(
    ("paths", "students"),
    [
        ("Sheet 1/Submissions/ana/hw.ipynb; Sheet 1/Submissions/bo/hw.ipynb", "ana bo"),
        ("B/Abgaben/ana/a.ipynb; B/Abgaben/bo/a.ipynb; B/B.xlsx; B/Aufgabe/a.ipynb", "ana bo"),
        ("x/y/z/ana/a.ipynb; x/y/z/bo/a.ipynb; x/list.xlsx", "ana bo"),
        ("submitted/ana/tiny/a.ipynb; submitted/bo/tiny/a.ipynb", "ana bo"),
        ("ana/one/a.ipynb; ana/two/a.ipynb; bo/one/a.ipynb; bo/two/a.ipynb", "ana bo"),
        ("ana/submission/hw/a.ipynb; bo/a.ipynb; cy/a.ipynb", "ana bo cy"),
        ("ana/submission/hw/a.ipynb; bo/submission/hw/a.ipynb", "ana bo"),
        ("ana/a.ipynb; ana/data/x.csv; ana/figures/x.png", "ana"),
        ("ana/a.ipynb; ana/old/a.ipynb", "ana"),
        ("A/ana/a.ipynb; A/bo/a.ipynb; B/cy/a.ipynb; B/di/a.ipynb", None),
        ("A/ana/a.ipynb; A/bo/a.ipynb; B/cy/a.ipynb", None),
        ("Abgaben/T1/ana/a.ipynb; Abgaben/T1/bo/a.ipynb; Abgaben/T2/cy/a.ipynb", None),
        ("B/Abgaben/ana/a.ipynb; B/Aufgabe/a.ipynb", None),
        ("Week 1/ana/a.ipynb", None),
    ],
)
def test_one_student_a_folder_or_a_refusal(tiny, paths, students):
    files = dict.fromkeys(paths.split("; "), FIRST)
    if students:
        assert take(tiny, files).changed == students.split()
        return
    with pytest.raises(CourseError, match="whose own subfolders are the students"):
        take(tiny, files)
    assert names(tiny) == {}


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


def test_two_copies_in_one_attempt_are_both_left_for_the_grader(tiny):
    take(tiny, {"ana/x/sums.ipynb": FIRST, "ana/y/sums.ipynb": SECOND, "bo/a.ipynb": FIRST})
    assert in_view(tiny, "ana") == {"sums.ipynb": FIRST, "sums (2).ipynb": SECOND}


def test_nothing_lands_outside_submitted_and_the_rest_is_listed(tiny, tmp_path):
    strays = ["../evil.ipynb", f"{tmp_path}/evil.ipynb", "ana/../../evil.ipynb", "notes.txt"]
    own = packed({"../../../../evil.ipynb": FIRST})
    path = zip_of(
        tmp_path / "in.zip", dict.fromkeys(strays, FIRST), {"ana/a.ipynb": FIRST, "bo/b.zip": own}
    )
    with ZipFile(path, "a") as download:
        link = ZipInfo("cy/sums.ipynb")
        link.external_attr = 0o120777 << 16
        download.writestr(link, "../../../source/tiny/sums.ipynb")
    before = everything(tmp_path)
    listed = {name for name, _ in collect(tiny, path).remarks}
    assert listed >= {*strays, "bo/b.zip", "cy/sums.ipynb"}
    new = {p for p in everything(tmp_path).keys() - before.keys() if p.name != ".course.lock"}
    assert {p.relative_to(tiny.course.root / "submitted").parts[0] for p in new} == {"ana", "bo"}


def test_a_link_in_a_folder_is_not_followed(tiny, tmp_path):
    write(tmp_path / "in/ana/a.ipynb", FIRST.decode())
    (tmp_path / "in/ana/b.ipynb").symlink_to(tiny.notebooks[0].path)
    (tmp_path / "in/ana/more").symlink_to(tiny.course.source("tiny"))
    assert len(collect(tiny, tmp_path / "in").remarks) == 2
    assert in_view(tiny, "ana") == {"sums.ipynb": FIRST}


@pytest.mark.parametrize("files", [{"a/big": bytes(2**20 + 1)}, {f"a/{n}": "" for n in range(4)}])
def test_a_download_past_the_limits_is_refused_before_anything_is_written(tiny, monkeypatch, files):
    monkeypatch.setattr(archive, "DOWNLOAD_LIMITS", (3, 1))
    with pytest.raises(CourseError, match="past the limit of 3 files or 1 MB"):
        take(tiny, files)
    assert not (tiny.course.root / "submitted").exists()


@pytest.mark.parametrize(
    "own", [b"PK cut off", packed({f"{n}": "" for n in range(1001)})], ids="ab"
)
def test_one_students_bad_zip_does_not_stop_the_class(tiny, own):
    outcome = take(tiny, {"ana/hw.zip": own, "bo/a.ipynb": FIRST})
    assert outcome.changed == ["ana", "bo"]
    assert in_view(tiny, "ana") == {"hw.zip": own}
    assert outcome.remarks[0][1].startswith("Kept unopened.")


def test_what_is_no_download_is_named(tiny, tmp_path):
    cut = tmp_path / "cut.zip"
    cut.write_bytes(packed({"ana/a.ipynb": FIRST})[:-30])
    clash = {"ana_2027_3_hw.ipynb": FIRST, "bo_2027_3_hw.ipynb": SECOND}
    for path, cause in [
        (cut, "not a whole zip"),
        (tmp_path / "gone.zip", "There is no zip or folder"),
        (zip_of(tmp_path / "empty.zip"), "holds no submissions"),
        (zip_of(tmp_path / "flat.zip", {"a.ipynb": FIRST}), "holds no submissions"),
        (zip_of(tmp_path / "clash.zip", clash), "both have the id 2027"),
        (tiny.course.root, "outside submitted/"),
    ]:
        with pytest.raises(CourseError, match=cause):
            collect(tiny, path)


def test_another_assignments_download_is_refused(tiny):
    write(tiny.course.source("draft") / "next.ipynb", "{")
    write(tiny.course.source("later") / "cubes.ipynb", notebook(CUBES))
    with pytest.raises(CourseError, match="work for 'later'"):
        take(tiny, *(entries("Canvas", n, {"a.ipynb": work(CUBES)}) for n in (101, 102)))
    assert names(tiny) == {}


def test_names_that_are_utf8_without_saying_so(tiny, tmp_path):
    path = zip_of(tmp_path / "in.zip", {"josXX_7_9_a.ipynb": FIRST})
    path.write_bytes(path.read_bytes().replace(b"josXX", "josé".encode()))
    collect(tiny, path)
    assert names(tiny) == {"canvas-7": "josé"}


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
    roster = ROOT / "tests/course/export/samples/moodle.csv"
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
    take(tiny, download, roster=ROOT / "tests/course/export/samples/canvas.csv")
    take(tiny, download)
    assert names(tiny)["canvas-103"] == "José O'Neil"
    missing = [one.student for one in student_statuses(tiny) if one.state == "missing"]
    assert "canvas-101" in missing and "canvas-103" not in missing


@pytest.mark.parametrize("row", ['"Student, Test",1099,,', f"Teststudent,1099,,{'9f' * 20}"])
def test_canvas_s_test_student_is_not_missing(tiny, tmp_path, row):
    listed = (ROOT / "tests/course/export/samples/canvas.csv").read_text("utf-8")
    roster = write(tmp_path / "roster.csv", f"{listed}{row},Section 1,,,\n")
    take(tiny, entries("Canvas", 103, {"a.ipynb": FIRST}), roster=roster)
    assert sorted(names(tiny)) == [f"canvas-{number}" for number in range(101, 107)]
    assert len(export(tiny, tmp_path / "out.csv", roster).blank) == 6


@pytest.mark.parametrize("lms", SYSTEMS[2:])
def test_a_time_zone_set_after_collecting_applies(tiny, lms):
    take(tiny, entries(lms, 101, {"a.ipynb": FIRST}))
    settings = '[deadlines]\ntimezone = "America/Chicago"\ndue.tiny = 2027-03-05 13:00:00'
    write(tiny.course.root / "course.toml", settings)
    assert student_statuses(tiny)[0].lateness.seconds == 20 * 60


@settings(derandomize=True, deadline=None, database=None)
@given(st.text(min_size=1), st.text(min_size=1))
def test_any_name_gives_a_safe_id_and_file_name(one, other):
    assert SAFE_ID.fullmatch(safe_id(one))
    assert (safe_id(one) == safe_id(other)) == (one == other)
    name = free_name(one * 50, [other])
    assert name not in (other, "timestamp.txt") and name[0] != "." and "/" not in name
    assert len(name.encode()) < 230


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
