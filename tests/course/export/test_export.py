import csv
import io
import shutil
import subprocess
import sys
from zipfile import ZipFile

import pytest

from course.collect.batch import collect
from course.export.batch import export
from course.export.reports import pack_feedback
from course.grade.batch import grade
from course.model.assignment import Assignment
from course.model.errors import CourseError
from course.model.folder import Course
from course.records import Note, Result
from course.roster import remember_match
from course.store.gradebook import open_gradebook
from course.store.record import ClassRecord
from tests.classroom import replace_run
from tests.courses import ROOT, by_student, make_course, write
from tests.downloads import SYSTEMS, command, entries, set_deadlines, work, zip_of

SAMPLES = ROOT / "tests/course/lms/samples"
WRONG = {"square": "def square(x):\n    return 0", "mean": "def mean(values):\n    return 0"}
WORK = {
    101: {"a.ipynb": work()},
    102: {"a.ipynb": work(**WRONG, why="No idea.")},
    103: {"a.ipynb": work(mean=WRONG["mean"])},
    104: {"a.pdf": b"%PDF-1.4"},
    105: {"a.ipynb": work(why="Nobody has marked this.")},
}
WRITTEN_MARKS = {0: 1, 1: 0, 2: 1}  # by place in WORK
# The places of the id and the grade in an upload.
UPLOAD_COLUMNS = {"Canvas": (1, 5), "Moodle": (0, 2), "Blackboard": (2, 4), "Brightspace": (1, 2)}
# Full marks, an earned zero, half, unreadable, unmarked and missing.
GRADES = ["15", "0", "7.5", None, None, None]


@pytest.fixture(scope="module")
def classes(tmp_path_factory):
    """The same simulated class from each LMS, graded on first use."""
    made = {}

    def graded(lms):
        if lms not in made:
            folder = tmp_path_factory.mktemp("class")
            tiny = make_course(folder / "course")
            download = zip_of(folder / "in.zip", *(entries(lms, *one) for one in WORK.items()))
            students = collect(tiny, download).changed
            grade(tiny)
            with open_gradebook(tiny.course) as db:
                for place, mark in WRITTEN_MARKS.items():
                    db.execute(MARK, (mark, students[place]))
            made[lms] = tiny.course.root
        return made[lms]

    return graded


MARK = """
    UPDATE grade SET manual_score = ?, needs_manual_grade = 0
    WHERE auto_score IS NULL AND notebook_id IN (
        SELECT copy.id FROM submitted_notebook copy
        JOIN submitted_assignment handed ON handed.id = copy.assignment_id WHERE student_id = ?)
"""


@pytest.fixture
def course_from(classes, tmp_path):
    def copy(lms, tell_namesakes_apart=True):
        tiny = Assignment.load(Course(shutil.copytree(classes(lms), tmp_path / "course")), "tiny")
        if lms == "Brightspace" and tell_namesakes_apart:
            remember_match(tiny.course, "brightspace-101=alima")
            remember_match(tiny.course, "brightspace-102=00502")
        return tiny

    return copy


def sql(tiny, statement, *values):
    with open_gradebook(tiny.course) as db:
        db.execute(statement, values)


def sample(lms):
    return (SAMPLES / f"{lms.lower()}.csv").read_text("utf-8")


def cells(text, delimiter=","):
    return list(
        csv.reader(io.StringIO(text.removeprefix("\ufeff"), newline=""), delimiter=delimiter)
    )


def filled(tiny, text, column=None, encoding="utf-8", ending=".csv", **options):
    into, to = (tiny.course.root / f"{name}{ending}" for name in ("lms", "out"))
    into.write_bytes(text.encode(encoding))
    outcome = export(tiny, to, into, column, **options)
    return to.read_bytes().decode(encoding), outcome


def grades(text, lms, delimiter=","):
    """In the order of the sample's six students; None for one whose row was left out."""
    key, column = UPLOAD_COLUMNS[lms]
    found = {row[key].split()[-1]: row[column] for row in cells(text, delimiter)[1:]}
    ids = {"Blackboard": "alima alima2 j_oneil mwu droy iberg"}.get(lms, "101 102 103 104 105 106")
    if lms == "Brightspace":
        ids = "#alima #alima2 #joneil #mwu #droy #iberg"
    found = {key.removeprefix("Teilnehmer/in"): grade for key, grade in found.items()}
    return [found.get(student) for student in ids.split()]


def test_the_plain_csv_has_each_exercise_and_each_state(course_from, tmp_path):
    tiny = course_from("Blackboard")
    sql(tiny, "INSERT INTO student (id, first_name) VALUES ('iberg', '=HYPERLINK(\"x\")')")
    outcome = export(tiny, tmp_path / "grades.csv")
    assert [row[:7] for row in cells((tmp_path / "grades.csv").read_text("utf-8"))] == [
        ["student", "name", "state", "grade", "out of", "Exercise 1: Squares", "Exercise 2: Means"],
        ["alima", "Ana Lima", "graded", "6", "6", "3", "3"],
        ["alima2", "Ana Lima", "graded", "0", "6", "0", "0"],
        ["droy", "Dev Roy", "not yet marked", "", "6", "", "3"],
        ["iberg", '\'=HYPERLINK("x")', "missing", "", "6", "", ""],
        ["j_oneil", "José O'Neil", "graded", "3", "6", "3", "0"],
        ["mwu", "Mei Wu", "unreadable", "", "6", "", ""],
    ]
    assert [state for _, state, _ in outcome.blank] == ["not yet marked", "missing", "unreadable"]


def test_work_that_changed_since_grading_has_no_scores(course_from, tmp_path):
    tiny = course_from("Canvas")
    write(tiny.course.submitted("canvas-101", "tiny") / "sums.ipynb", work(**WRONG).decode())
    export(tiny, tmp_path / "grades.csv")
    assert cells((tmp_path / "grades.csv").read_text("utf-8"))[1][2:7] == [
        "not yet marked",
        "",
        "6",
        "",
        "",
    ]


UPLOADS = {
    "Canvas": """Student,ID,SIS User ID,SIS Login ID,Section,Tiny (71)
"Lima, Ana",101,00501,alima,Section 1,15
"Lima, Ana",102,00502,alima2,Section 1,0
"O'Neil, José",103,00503,joneil,Section 2,7.5
""",
    "Moodle": """Identifier,Full name,Grade,Last modified (grade)
Participant 101,Ana Lima,15,-
Participant 102,Ana Lima,0,-
Participant 103,José O'Neil,7.5,-
""",
    "Blackboard": """"Last Name","First Name","Username","Student ID",\
"Tiny [Total Pts: 15 Score] |71"
"Lima","Ana","alima","00501","15"
"Lima","Ana","alima2","00502","0"
"O'Neil","José","j_oneil","00503","7.5"
""",
    "Brightspace": """OrgDefinedId,Username,Tiny Points Grade <Numeric MaxPoints:15 Weight:10>,\
End-of-Line Indicator
#00501,#alima,15,#
#00502,#alima2,0,#
#00503,#joneil,7.5,#
""",
}


@pytest.mark.parametrize("lms", SYSTEMS)
def test_the_upload_holds_only_who_a_row_is_and_the_grades_that_we_have(course_from, lms):
    text, outcome = filled(course_from(lms), sample(lms))
    assert text == UPLOADS[lms]
    assert outcome.remarks == ["Scaled from 6 points to 15."]
    assert [row[:2] for row in outcome.blank] == [
        ("Mei Wu", "unreadable"),
        ("Dev Roy", "not yet marked"),
        ("Ida Berg", "missing"),
    ]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252"])
@pytest.mark.parametrize("lms", SYSTEMS)
def test_a_file_that_has_been_through_a_spreadsheet(course_from, lms, encoding):
    rows = [
        [cell.replace(".", ",").lstrip("0") if cell[:1].isdigit() else cell for cell in row]
        for row in cells(sample(lms))
    ]
    empty, out = [""] * len(rows[0]), io.StringIO(newline="")
    csv.writer(out, delimiter=";").writerows(
        [["Week 1", *empty[1:]], empty, rows[0], [], *rows[1:], empty]
    )
    if (lms, encoding) == ("Brightspace", "cp1252"):  # its names are all there is to match by
        with pytest.raises(CourseError, match="CSV UTF-8"):
            filled(course_from(lms), out.getvalue(), encoding=encoding)
        return
    text, _ = filled(course_from(lms), out.getvalue(), encoding=encoding)
    delimiter, half = (",", "7.5") if lms == "Moodle" else (";", "7,5")
    assert grades(text, lms, delimiter) == ["15", "0", half, None, None, None]
    assert cells(text, delimiter)[0] == cells(UPLOADS[lms])[0]
    assert "José" in text or lms == "Brightspace"


@pytest.mark.parametrize(
    ("points", "full"), [("1.5E+01", "15"), ("１５", "15"), ('"1.000,00"', "1000")]
)
def test_other_spellings_of_the_points(course_from, points, full):
    text, _ = filled(course_from("Canvas"), sample("Canvas").replace("15.00", points))
    assert grades(text, "Canvas")[0] == full


def test_blackboards_xls(course_from):
    text, _ = filled(
        course_from("Blackboard"),
        sample("Blackboard").replace('","', '"\t"'),
        None,
        "utf-16",
        ".xls",
    )
    assert grades(text, "Blackboard", "\t") == GRADES


def test_a_translated_moodle_worksheet_needs_only_the_columns_name(course_from):
    tiny = course_from("Moodle")
    german = "ID,Name,E-Mail,Status,Bewertung,Bestwertung,Änderbar,Abgabe,Bewertet,Kommentar\n"
    german += sample("Moodle").partition("\n")[2].replace("Participant ", "Teilnehmer/in")
    with pytest.raises(CourseError, match="(?s)--column.*Bewertung"):
        filled(tiny, german)
    text, _ = filled(tiny, german, "Bewertung")
    assert grades(text, "Moodle") == GRADES
    assert cells(text)[0] == ["ID", "Name", "Bewertung", "Bewertet"]


def test_a_shared_name_is_never_matched(course_from):
    tiny = course_from("Brightspace", tell_namesakes_apart=False)
    text, outcome = filled(tiny, sample("Brightspace"))
    assert grades(text, "Brightspace") == [None, None, *GRADES[2:]]
    assert [student for student, *_ in outcome.unmatched] == ["brightspace-101", "brightspace-102"]
    assert [state for _, state, _ in outcome.blank[:2]] == ["not matched"] * 2
    with pytest.raises(CourseError, match="a student's id"):
        remember_match(tiny.course, "nobody=alima")
    one_section = sample("Brightspace").replace("#00502,#alima2,Lima,Ana,7.25,,#\n", "")
    assert grades(filled(tiny, one_section)[0], "Brightspace")[0] is None


def test_an_id_that_is_absent_does_not_fall_back_on_the_name(course_from):
    text, outcome = filled(course_from("Moodle"), sample("Moodle").replace("ant 103", "ant 903"))
    assert grades(text, "Moodle")[2] is None
    assert outcome.unmatched == [("jose-oneil", "José O'Neil", "No row is theirs.")]


def test_folders_named_by_login_are_matched(course_from):
    text, _ = filled(course_from(""), sample("Canvas").replace("joneil", "J_ONEIL"))
    assert grades(text, "Canvas") == GRADES


def test_excused_and_ungraded_students_get_no_row(course_from):
    before = (
        sample("Canvas")
        .replace("9.50,,", "9.50,EX,")
        .replace("8.00,,", "8.00,12,")
        .replace("7.25,,", "7.25,3,")
    )
    text, outcome = filled(course_from("Canvas"), before, overwrite=True)
    assert grades(text, "Canvas") == [None, "0", "7.5", None, None, None]
    assert "'12' stays" in outcome.blank[1][2]


def test_the_column_can_be_chosen_and_the_penalty_is_scaled_too(course_from):
    tiny = course_from("Blackboard")
    set_deadlines(tiny, "percent_per_day = 10\ndue.tiny = 2027-03-04")
    rows = cells(filled(tiny, sample("Blackboard"), "quiz 1", overwrite=True)[0])
    assert [row[4:] for row in rows] == [["Quiz 1 [Total Pts: 10 Score] |70"], ["9"], ["0"], ["4"]]


def test_moodle_is_not_given_more_than_its_maximum(course_from):
    tiny = course_from("Moodle")
    sql(tiny, "UPDATE grade SET extra_credit = 1 WHERE manual_score = 1")
    assert grades(filled(tiny, sample("Moodle"))[0], "Moodle")[:3] == ["15", "0", "10"]


@pytest.mark.parametrize(
    ("lms", "old", "new", "column", "cause"),
    [
        ("Canvas", "Tiny (71)", "Tiny 2 (71)", None, r"no grade column named 'tiny'"),
        ("Canvas", "Quiz 1", "TINY", None, "several columns"),
        ("Canvas", "15.00", "1.500", None, "two ways"),
        ("Canvas", "15.00", "0", None, "above 0"),
        ("Canvas", "15.00", "", None, "above 0"),
        ("Moodle", sample("Moodle").partition("\n")[2], "", None, "lists no students"),
        ("Canvas", "15.00", "nan", None, "above 0"),
        ("Canvas", "", "", "ID", "does not take points"),
        ("Canvas", "", "", "Current Score", "does not take points"),
        ("Canvas", '"Wu, Mei"', "Wu, Mei", None, "row 7, has more cells"),
        ("Canvas", "Student,ID", "Who,Number", None, "no row of headings"),
        ("Canvas", "Student", "PK\0", None, "workbook"),
        ("Moodle", "15.00", "Pass", None, "above 0"),
        ("Moodle", "Last modified (grade)", "Notes", None, "which Moodle requires"),
        (
            "Blackboard",
            "15 Score",
            "15 Letter",
            "Tiny [Total Pts: 15 Letter] |71",
            "not take points",
        ),
        ("Blackboard", "15 Score", "15 Percentage", None, "no grade column|not take points"),
    ],
)
def test_a_file_that_cannot_be_filled_is_refused_with_the_cause(
    course_from, lms, old, new, column, cause
):
    tiny = course_from(lms)
    with pytest.raises(CourseError, match=cause):
        filled(tiny, sample(lms).replace(old, new), column)
    assert not (tiny.course.root / "out.csv").exists()


def test_the_gradebook_cannot_be_overwritten(course_from):
    tiny = course_from("Canvas")
    with pytest.raises(CourseError, match="should end in .csv"):
        export(tiny, tiny.course.gradebook)
    with pytest.raises(CourseError, match="outside source/"):
        export(tiny, tiny.course.source("tiny") / "data.csv")
    with pytest.raises(CourseError, match="also a file to read"):
        export(tiny, tiny.course.root / "lms.csv", write(tiny.course.root / "lms.csv", "x"))


@pytest.mark.parametrize("folder", ["release", "site", "feedback", "submitted"])
def test_grades_are_not_written_where_students_would_get_them(course_from, folder):
    tiny = course_from("Canvas")
    with pytest.raises(CourseError, match=f"outside {folder}/"):
        export(tiny, tiny.course.root / folder / "grades.csv")


def test_a_fault_on_new_work_does_not_export_the_old_works_scores(course_from):
    tiny = course_from("Canvas")
    write(tiny.course.submitted("canvas-101", "tiny") / "sums.ipynb", work(**WRONG))
    status = by_student(tiny)["canvas-101"]
    digests = {
        "submission_digest": status.counted.version.digest,
        "tests_digest": ClassRecord(tiny).tests_digest,
    }
    failed = Result(**digests, notes=[Note(kind="fault", text="It broke.")])
    replace_run(tiny, "canvas-101", failed)
    export(tiny, tiny.course.root / "out.csv")
    row = cells((tiny.course.root / "out.csv").read_text("utf-8-sig"))[1]
    assert row[2:7] == ["grader fault", "", "6", "", ""]


def test_a_name_in_the_lms_file_is_no_formula_in_the_upload(course_from):
    text, _ = filled(course_from("Canvas"), sample("Canvas").replace("Lima, Ana", "=1+1"))
    assert cells(text)[1][:2] == ["'=1+1", "101"]


@pytest.mark.parametrize("lms", ["Moodle", "Canvas"])
def test_moodles_order_of_uploads_is_said_last(course_from, lms):
    tiny = course_from(lms)
    files = "--into", SAMPLES / f"{lms.lower()}.csv", "--to", "up.csv", "--feedback", "back.zip"
    lines = command(tiny, "export", "tiny", *files).splitlines()
    if lms == "Canvas":
        assert lines[-1].startswith("Reports packed")
        return
    assert "'Offline grading worksheet' and 'Feedback files'" in lines[-3]
    assert "up.csv first" in lines[-2] and "back.zip last" in lines[-1]


@pytest.mark.parametrize(
    ("lms", "name"),
    [
        ("Canvas", "oneiljosé_103_051320_feedback.html"),
        ("Moodle", "José O'Neil_103_assignsubmission_file/feedback.html"),
        ("Blackboard", "j_oneil_feedback.html"),
        ("Brightspace", "103-77 - José O'Neil - Mar 5, 2027 120 PM/feedback.html"),
    ],
)
def test_feedback_is_packed_fresh_under_the_lms_names(course_from, tmp_path, lms, name):
    tiny, to = course_from(lms), tmp_path / "feedback.zip"
    pack_feedback(tiny, to)
    sql(tiny, "UPDATE comment SET manual_comment = 'Written after the first packing.'")
    assert pack_feedback(tiny, to) == len(WORK)
    with ZipFile(to) as packed:
        assert len(set(packed.namelist())) == len(WORK)
        page = packed.read(name).decode()
    assert "after the first packing" in page and "jos" in page.lower()


@pytest.mark.slow
def test_nbgrader_export_gives_no_false_zero(course_from):
    tiny = course_from("Blackboard")
    sql(tiny, "INSERT INTO student (id, last_name) VALUES ('iberg', '=1+1, Jr')")
    subprocess.run([sys.executable, "-m", "nbgrader", "export"], cwd=tiny.course.root, check=True)
    rows = list(csv.DictReader(io.StringIO((tiny.course.root / "grades.csv").read_text("utf-8"))))
    assert {row["student_id"]: (row["raw_score"], row["score"], row["state"]) for row in rows} == {
        "alima": ("6", "6", "graded"),
        "alima2": ("0", "0", "graded"),
        "j_oneil": ("3", "3", "graded"),
        "mwu": ("", "", "unreadable"),
        "droy": ("", "", "not yet marked"),
        "iberg": ("", "", "missing"),
    }
    assert (rows[0]["timestamp"], rows[3]["last_name"]) == ("2027-03-05 13:20:00", "'=1+1, Jr")


def test_a_grade_that_moodle_has_locked_is_listed_and_not_counted(course_from):
    before = sample("Moodle").replace('Yes,"Saturday', 'No,"Saturday')
    text, outcome = filled(course_from("Moodle"), before)
    assert (grades(text, "Moodle")[:3], outcome.written) == (["15", None, "7.5"], 2)
    assert outcome.blank[0][:2] == ("Ana Lima", "locked")


def with_grades(lms, *texts):
    """The LMS's file, after these have become the grades of its first students."""
    rows = cells(sample(lms))
    column = next(n for n, heading in enumerate(rows[0]) if heading.startswith(("Tiny", "Grade")))
    for row, text in zip(rows[-6:], texts, strict=False):
        row[column] = text
    out = io.StringIO()
    csv.writer(out).writerows(rows)
    return out.getvalue()


@pytest.mark.parametrize("lms", SYSTEMS)
def test_a_grade_that_was_changed_in_the_lms_stays_unless_told(course_from, lms):
    tiny = course_from(lms)
    assert grades(filled(tiny, with_grades(lms, "", "-", "7,50"))[0], lms)[:2] == GRADES[:2]
    sql(tiny, "UPDATE grade SET manual_score = 0 WHERE manual_score = 1")  # a regrade
    after_an_appeal = with_grades(lms, "15.00", "0.00", "8")
    text, outcome = filled(tiny, after_an_appeal)
    assert grades(text, lms)[:3] == ["12.5", "0", None]
    student = {"Moodle": "jose-oneil", "Blackboard": "j_oneil"}.get(lms, f"{lms.lower()}-103")
    assert outcome.blank[0] == (
        "José O'Neil",
        "changed in the LMS",
        f"The LMS's '8' stays. To send 5 instead, add --overwrite {student}",
    )
    # One student's exported grade is not another's.
    assert grades(filled(tiny, with_grades(lms, "12.5", "15", "absent"))[0], lms)[:3] == [
        *("12.5", None, None)
    ]
    write(tiny.course.root / "lms.csv", after_an_appeal)
    command(tiny, "export", "tiny", "--into", "lms.csv", "--to", "out.csv", "--overwrite")
    assert grades((tiny.course.root / "out.csv").read_text("utf-8"), lms)[:3] == ["12.5", "0", "5"]


def test_blackboards_words_for_a_waiting_attempt_are_no_grade(course_from):
    before = with_grades("Blackboard", "Needs Grading", "In Progress", "Needs Grading(9.00)")
    text, _ = filled(course_from("Blackboard"), before)
    assert grades(text, "Blackboard")[:3] == ["15", "0", None]


def test_a_dropped_student_is_on_no_list_until_they_are_taken_back(course_from, tmp_path):
    tiny = course_from("Canvas")
    root, download = (
        tiny.course.root,
        zip_of(tmp_path / "in.zip", entries("Canvas", 103, WORK[103])),
    )
    write(root / "lms.csv", sample("Canvas"))

    def all_that_is_shown():
        said = command(tiny, "collect", "tiny", download, "--roster", "lms.csv")
        assert ("they have been dropped" in said) == ("canvas-103" in command(tiny, "drop"))
        said = command(tiny, "grade", "tiny") + command(tiny, "status", "tiny")
        said += command(tiny, "status") + command(tiny, "export", "--to", "term.csv")
        said += command(tiny, "export", "tiny", "--to", "all.csv", "--feedback", "back.zip")
        said += command(tiny, "export", "tiny", "--to", "up.csv", "--into", "lms.csv")
        files = [*root.glob("[tau]*.csv"), *root.glob("autograded/*.html")]
        said += "".join(path.read_text("utf-8") for path in files)
        said += " ".join(str(page.relative_to(root)) for page in root.glob("feedback/*/*/*.html"))
        with ZipFile(root / "back.zip") as packed:
            return said + " ".join(packed.namelist())

    assert "José" in all_that_is_shown()
    upload = (root / "up.csv").read_text("utf-8")
    assert "Dropped: canvas-103, canvas-106." in command(tiny, "drop", "jose oneil", "canvas-106")
    shown = all_that_is_shown().lower()
    assert not any(sign in shown for sign in ("josé", "canvas-103", "_103_", "ida berg"))
    for options in ([], ["--use", 1]):
        with pytest.raises(CourseError, match="have been dropped"):
            command(tiny, "attempts", "tiny", "canvas-103", *options)
    assert "Dropped: canvas-106." in command(tiny, "drop", "canvas-103", "--undo")
    assert "feedback/canvas-103" in all_that_is_shown()
    assert (root / "up.csv").read_text("utf-8") == upload
    for text, cause in [("Ana Lima", "canvas-101 or canvas-102"), ("bo", "No student is known")]:
        with pytest.raises(CourseError, match=cause):
            command(tiny, "drop", "canvas-104", text)
    assert command(tiny, "drop") == "Dropped: canvas-106.\n"


def test_a_column_of_dashes_does_not_make_a_file_a_translated_worksheet(course_from):
    before = sample("Brightspace").replace(",,#", ",-,#")
    assert filled(course_from("Brightspace"), before)[0] == UPLOADS["Brightspace"]


def test_a_total_under_brightspaces_rows_is_no_student(course_from):
    text, outcome = filled(course_from("Brightspace"), sample("Brightspace") + "Total,,,,30.75,,\n")
    assert text == UPLOADS["Brightspace"]
    assert [name for name, state, _ in outcome.blank if state == "missing"] == ["Ida Berg"]
