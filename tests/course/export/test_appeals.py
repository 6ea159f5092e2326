"""An export replaces our own grades in the LMS, and nobody else's."""

import csv
import os
import shutil
from datetime import UTC, datetime, timedelta

import pytest

from course.grade.batch import grade
from course.lms.gradebook import LmsGradebook
from course.model.assignment import Assignment
from course.model.errors import CourseError
from course.model.folder import Course
from tests.classroom import open_answer
from tests.courses import make_course, write
from tests.downloads import command, take, work

pytestmark = pytest.mark.slow

STUDENTS = ("ana", "bo")


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    """Two students with 6 of 6 points, of which the last is a TA's."""
    tiny = make_course(tmp_path_factory.mktemp("appeals") / "course")
    take(tiny, {f"{student}/a.ipynb": work() for student in STUDENTS})
    grade(tiny)
    for student in STUDENTS:
        regrade(tiny, student, 6)
    return tiny.course.root


@pytest.fixture
def tiny(graded, tmp_path):
    return Assignment.load(Course(shutil.copytree(graded, tmp_path / "course")), "tiny")


def regrade(tiny, student, points):
    open_answer(tiny, student, alone=True)(round(points - 5, 2))


def download(tiny, ana="", bo=""):
    text = f"Username,tiny [Total Pts: 6] |7,Quiz [Total Pts: 6] |8\nana,{ana},1\nbo,{bo},1"
    return write(tiny.course.root / "lms.csv", text)


def worksheet(tiny, ana, maximum="6.0", modified="4:22 PM"):
    headings = "Identifier,Full name,Username,Grade,Maximum grade,Last modified (grade)"
    row = f'Participant 1,Ana,ana,"{ana}","{maximum}","5 March 2027, {modified}"'
    write(tiny.course.root / "lms.csv", f"{headings}\n{row}")


def export(tiny, *options):
    """The grades in the upload, and what the command said."""
    said = command(tiny, "export", "tiny", "--into", "lms.csv", "--to", "up.csv", *options)
    with (tiny.course.root / "up.csv").open() as file:
        rows = list(csv.DictReader(file))
    sent = {}
    for row in rows:
        student = row.get("Username") or row["Full name"].lower()
        sent[student] = row.get("Grade") or list(row.values())[-1]
    return sent, " ".join(said.split())


def lower_both(tiny):
    """Exports 6, sees that in the LMS, and exports 5."""
    download(tiny)
    export(tiny)
    for student in STUDENTS:
        regrade(tiny, student, 5)
    download(tiny, 6, 6)
    return export(tiny)


def test_our_own_grade_is_replaced_and_listed(tiny):
    sent, said = lower_both(tiny)
    assert sent == {"ana": "5", "bo": "5"}
    assert "ana 6 5 exported earlier bo 6 5 exported earlier" in said


def test_a_grade_that_was_put_back_stays_although_it_was_once_ours(tiny):
    lower_both(tiny)
    for _ in range(2):
        download(tiny, 6, 5)
        sent, said = export(tiny)
        assert sent == {"bo": "5"}
        assert "The LMS's '6' stays. It is from before we exported 5." in said


def test_a_grade_that_the_lms_has_moved_on_from_is_ours_no_longer(tiny):
    lower_both(tiny)
    download(tiny, 5, 5.5)
    export(tiny)
    regrade(tiny, "bo", 5.25)
    download(tiny, 6, 5)
    sent, said = export(tiny)
    assert sent == {}
    assert said.count("changed in the LMS") == 2


def test_an_export_that_may_not_have_been_uploaded_is_asked_about(tiny):
    lower_both(tiny)
    download(tiny, 6, 6)
    sent, said = export(tiny)
    assert sent == {}
    assert "was never uploaded, add: --overwrite ana bo" in said
    assert export(tiny, "--overwrite", "ana", "bo")[0] == {"ana": "5", "bo": "5"}


def test_the_same_download_gives_the_same_upload(tiny):
    sent, _ = lower_both(tiny)
    again, said = export(tiny)
    assert again == sent
    assert "the file that the last export read" in said


def test_an_export_that_is_uploaded_late_is_still_ours(tiny):
    download(tiny)
    export(tiny)
    download(tiny)
    export(tiny)
    regrade(tiny, "ana", 5)
    download(tiny, 6, 6)
    assert export(tiny)[0] == {"ana": "5", "bo": "6"}


def test_a_file_that_could_not_be_written_was_not_exported(tiny):
    download(tiny)
    (tiny.course.root / "up.csv").mkdir()
    with pytest.raises(CourseError, match="cannot be written"):
        export(tiny)
    (tiny.course.root / "up.csv").rmdir()
    regrade(tiny, "ana", 5)
    download(tiny, 6)
    assert export(tiny)[0] == {"bo": "6"}


def test_overwrite_takes_students_and_names_what_it_replaces(tiny):
    download(tiny, 0, 5.5)
    assert "To send 6 instead, add --overwrite ana" in export(tiny)[1]
    sent, said = export(tiny, "--overwrite", "ana")
    assert sent == {"ana": "6"}
    assert "ana 0 6 changed in the LMS" in said
    sent, said = export(tiny, "--overwrite")
    assert sent == {"ana": "6", "bo": "6"}
    assert "bo 5.5 6 changed in the LMS" in said
    assert export(tiny)[0] == {}  # whoever regrets it has only to leave it out


@pytest.mark.parametrize(
    ("options", "cause"),
    [(["--overwrite", "cy"], "'cy': No student"), (["ana"], "only after --overwrite")],
)
def test_a_slip_in_naming_students_overwrites_nothing(tiny, options, cause):
    download(tiny, 0, 5.5)
    with pytest.raises(CourseError, match=cause):
        export(tiny, *options)
    assert not (tiny.course.root / "up.csv").exists()


def test_another_column_has_a_history_of_its_own(tiny):
    download(tiny)
    export(tiny)
    download(tiny, 6, 6)
    assert export(tiny, "--column", "Quiz")[0] == {}
    regrade(tiny, "ana", 5)
    assert export(tiny)[0] == {"ana": "5", "bo": "6"}


def test_a_download_from_before_an_earlier_export_is_refused(tiny, monkeypatch):
    path = download(tiny)
    export(tiny)
    tomorrow = datetime.now(UTC) + timedelta(days=1)
    with monkeypatch.context() as patch:
        patch.setattr("course.export.upload.now", lambda: tomorrow)
        with pytest.raises(CourseError, match="Download it again"):
            export(tiny)
    os.utime(path, (0, path.stat().st_mtime - 60))
    with pytest.raises(CourseError, match="Download it again"):
        export(tiny)


def test_an_export_under_a_clock_that_was_ahead_bars_no_later_one(tiny, monkeypatch):
    download(tiny)
    with monkeypatch.context() as patch:
        patch.setattr(LmsGradebook, "downloaded_at", datetime.now(UTC) + timedelta(days=30))
        export(tiny)
    download(tiny, 6, 6)
    assert export(tiny)[0] == {"ana": "6", "bo": "6"}


@pytest.mark.parametrize(
    ("ours", "shown", "maximum"),
    [(5.67, "5.7", "6.0"), (5.25, "5,3", "6,0"), (5.5, "6", "6"), (5.67, "5.670", "6.000")],
)
def test_our_grade_as_moodle_rounds_it_is_no_change(tiny, ours, shown, maximum):
    regrade(tiny, "ana", ours)
    worksheet(tiny, "", maximum)
    export(tiny)
    worksheet(tiny, shown, maximum)
    assert "changed in the LMS" not in export(tiny)[1]
    regrade(tiny, "ana", 5)
    assert export(tiny)[0] == {"ana": "5"}


@pytest.mark.parametrize(("shown", "maximum"), [("6.00", "6.00"), ("5.70", "6.00"), ("6", "6")])
def test_a_grade_that_a_person_rounded_up_stays(tiny, shown, maximum):
    regrade(tiny, "ana", 5.67)
    worksheet(tiny, "", maximum)
    export(tiny)
    worksheet(tiny, shown, maximum)
    assert export(tiny)[0] == {}


def test_a_change_too_small_for_moodle_to_show_is_sent(tiny):
    regrade(tiny, "ana", 5.67)
    worksheet(tiny, "")
    export(tiny)
    regrade(tiny, "ana", 5.72)
    worksheet(tiny, "5.7")
    assert export(tiny)[0] == {"ana": "5.72"}


@pytest.mark.parametrize(("modified", "sent"), [("4:22 PM", {"ana": "5"}), ("6:05 PM", {})])
def test_moodles_time_tells_whether_a_grade_was_put_back(tiny, modified, sent):
    worksheet(tiny, "")
    export(tiny)
    worksheet(tiny, "6.0")
    export(tiny)
    regrade(tiny, "ana", 5)
    export(tiny)
    worksheet(tiny, "6.0", modified=modified)
    assert export(tiny)[0] == sent


@pytest.mark.parametrize("is_seen_first", [True, False])
def test_a_persons_grade_stays_theirs_when_a_regrade_happens_to_agree(tiny, is_seen_first):
    regrade(tiny, "ana", 5)
    download(tiny)
    export(tiny)
    for points in [5, 6, 5] if is_seen_first else [6, 5]:
        regrade(tiny, "ana", points)
        download(tiny, 6, 6)
        sent, said = export(tiny)
    assert sent == {"bo": "6"}
    assert "ana changed in the LMS" in said


def test_a_grade_that_was_put_back_stays_when_a_regrade_happens_to_agree(tiny):
    lower_both(tiny)
    for points in (6, 5):
        regrade(tiny, "ana", points)
        download(tiny, 6, 5)
        sent, _ = export(tiny)
    assert sent == {"bo": "5"}


def test_overwrite_makes_an_equal_grade_ours(tiny):
    download(tiny, 6, 6)
    export(tiny, "--overwrite", "ana")
    for student in STUDENTS:
        regrade(tiny, student, 5)
    download(tiny, 6, 6)
    assert export(tiny)[0] == {"ana": "5"}


@pytest.mark.parametrize("seen_before", [[6], [6, 5.5], []], ids=["ours", "changed", "unseen"])
def test_a_grade_that_was_cleared_is_not_filled_in_again(tiny, seen_before):
    """Where the LMS was not seen to hold Ana's grade, Bo's shows that it was uploaded."""
    for held in ["", *seen_before]:
        download(tiny, held, held)
        export(tiny)
    for points in (5, 5.25):
        regrade(tiny, "bo", points)
        download(tiny, "", 6)
        sent, said = export(tiny)
        assert "ana" not in sent
        assert "ana blank after an upload" in said
    sent, said = export(tiny, "--overwrite", "ana")
    assert sent["ana"] == "6"
    assert "ana - 6 blank after an upload" in said


def test_a_blank_that_never_held_our_grade_is_filled(tiny):
    download(tiny, 0, "")
    export(tiny)
    for _ in range(2):  # the 0 for missing work has been cleared, and nothing more is uploaded
        download(tiny, "", 6)
        assert export(tiny)[0] == {"ana": "6", "bo": "6"}
