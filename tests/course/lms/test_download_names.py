"""The names in each LMS's download say whose each file is."""

import shutil
import unicodedata
from datetime import datetime

import pytest

from course.collect.batch import collect
from course.model.errors import CourseError
from course.roster.students import known_people
from course.store.attempts import receipts_of
from course.store.record import student_statuses
from tests.course.collect.collected import IDS, everything, in_view, names
from tests.courses import by_student
from tests.downloads import FRIDAY, entries, set_deadlines, take, work, zip_of

FIRST = work(why="First thoughts.")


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


@pytest.mark.parametrize(
    ("folder", "name", "login"),
    [
        ("Y__ld__z_Ali_ayildiz_13", "Ali Y__ld__z", "ayildiz"),
        ("__ahin_Ay__e_a_sahin_13", "Ay__e __ahin", "a_sahin"),
        ("Yaz__c___Ali_ayazici_13", "Ali Yaz__c__", "ayazici"),
        ("___________wli_13", "______ ___", "wli"),
        ("Nguy___n_An_nan_13", "An Nguy___n", ""),  # the login could be An_nan
        ("Sukarno__sukarno_13", "Sukarno__sukarno", ""),
    ],
)
@pytest.mark.parametrize("team", ["", "Team 5/"])
def test_a_name_that_ilias_cannot_spell_costs_nobody_anything(tiny, folder, name, login, team):
    files = {
        f"{team}{folder}/a.ipynb": FIRST,
        f"{team.replace('5', '6')}Wu_Mei_mwu_8/Late Submission - a.ipynb": FIRST,
    }
    outcome = take(tiny, {f"Sheet 1/Submissions/{path}": text for path, text in files.items()})
    assert (outcome.lms.name, outcome.remarks) == ("ILIAS", [])
    assert "marked late" in by_student(tiny)["team-6" if team else "Wu_Mei_mwu_8"].lateness.remark
    [person] = [one for one in known_people(tiny).values() if one.lms_id == folder]
    assert person.login == login
    assert sorted(person.name.replace("_", " ").split()) == sorted(name.replace("_", " ").split())


def test_a_folder_that_is_not_ilias_s_does_not_wipe_out_the_late_marks(tiny):
    files = {"Wu_Mei_mwu_8/Late Submission - a.ipynb": FIRST, "by e-mail/a.ipynb": FIRST}
    with pytest.raises(CourseError, match="--lms ilias"):
        take(tiny, files)
    outcome = take(tiny, files, lms="ilias")
    assert [path for path, _ in outcome.remarks] == ["by e-mail/a.ipynb"]
    assert "marked late" in by_student(tiny)["Wu_Mei_mwu_8"].lateness.remark
