"""Group work, and every assignment side by side."""

import csv
import io
import shutil
from datetime import timedelta
from zipfile import ZipFile

import pytest

from course.collect.dates import import_dates
from course.export.batch import export, export_term
from course.export.reports import pack_feedback
from course.grade.batch import grade
from course.model.assignment import Assignment
from course.model.errors import CourseError
from course.model.folder import Course
from course.roster import remember_match
from course.store.gradebook import add_student, open_gradebook
from course.store.groups import load_groups
from tests.courses import ROOT, by_student, make_course, notebook, tiny_cells, write
from tests.downloads import FRIDAY, SYSTEMS, command, entries, set_deadlines, take, work

pytestmark = pytest.mark.slow

SAMPLES = ROOT / "tests/course/lms/samples"
CELLS = [cell for cell in tiny_cells() if cell["id"] != "why"]  # 5 points, and nothing to mark
FULL, PART = work(CELLS), work(CELLS, mean="def mean(values):\n    return 0")
WORKSHEET = """\
Identifier,Full name,Email address,Status,Group,Grade,Maximum grade,Last modified (submission),\
Last modified (grade)
Participant 11,Ana Lima,alima@example.edu,Submitted,Team: Red,,5.00,"5 March 2027, 4:22 PM",-
Participant 12,Mei Wu,mwu@example.edu,Submitted,Team_Blue,,5.00,"6 March 2027, 4:22 PM",-
Participant 13,Dev Roy,droy@example.edu,Submitted,Team: Red,,5.00,"5 March 2027, 4:22 PM",-
Participant 14,Ida Berg,iberg@example.edu,No submission,Team Green,,5.00,-,-
"""
TEAMS = {
    "Team Red_12_assignsubmission_file/a.ipynb": FULL,
    "Team Blue_7_assignsubmission_file/a.ipynb": PART,
}
GROUP_SET = """name,canvas_user_id,user_id,login_id,sections,group_name
"Lima, Ana",101,00501,alima,Section 1,Team Red
"Wu, Mei",104,00504,mwu,Section 2,Team Red
"Roy, Dev",105,00505,droy,Section 2,Team Blue
"Berg, Ida",106,00506,iberg,Section 2,
"""


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    made = {}

    def course_of(kind):
        if kind not in made:
            tiny = make_course(tmp_path_factory.mktemp("groups") / "course", CELLS)
            take(tiny, TEAMS if kind == "Moodle" else {"teamred_101_7_a.ipynb": FULL})
            grade(tiny)
            made[kind] = tiny.course.root
        return made[kind]

    return course_of


def copy(root, tmp_path):
    return Assignment.load(Course(shutil.copytree(root, tmp_path / "course")), "tiny")


def rows_of(path):
    return list(csv.reader(io.StringIO(path.read_text("utf-8-sig"))))[1:]


def upload(tiny, text, **options):
    root = tiny.course.root
    outcome = export(tiny, root / "up.csv", write(root / "lms.csv", text), **options)
    return rows_of(root / "up.csv"), outcome


@pytest.mark.parametrize("language", ["English", "German"])
def test_a_moodle_teams_grade_goes_to_its_members_and_not_to_its_number(graded, tmp_path, language):
    tiny, text, column = copy(graded("Moodle"), tmp_path), WORKSHEET, None
    if language == "German":
        headings = "ID,Name,E-Mail,Status,Gruppe,Bewertung,Bestwertung,Abgabe,Bewertet\n"
        text, column = headings + text.partition("\n")[2], "Bewertung"
    rows, outcome = upload(tiny, text, column=column)
    assert [row[1:3] for row in rows] == [["Ana Lima", "5"], ["Mei Wu", "2"], ["Dev Roy", "5"]]
    assert outcome.unmatched == []
    export(tiny, tmp_path / "plain.csv")
    assert [(row[0], row[3]) for row in rows_of(tmp_path / "plain.csv")] == [
        *[("ana-lima", "5"), ("dev-roy", "5"), ("ida-berg", ""), ("mei-wu", "2")]
    ]
    assert [*by_student(tiny)] == ["ida-berg", "team-blue", "team-red"]
    pack_feedback(tiny, tmp_path / "back.zip")
    with ZipFile(tmp_path / "back.zip") as packed:
        assert packed.namelist() == ["Team Blue_7_assignsubmission_file/feedback.html"]


@pytest.mark.parametrize(("old", "new"), [("Group", "Cohort"), ("Team Green", "team red")])
def test_a_team_that_the_worksheet_does_not_settle_is_nobodys(graded, tmp_path, old, new):
    rows, outcome = upload(copy(graded("Moodle"), tmp_path), WORKSHEET.replace(old, new))
    assert "5" not in [row[2] for row in rows]
    assert "Participant 12 is not named 'Team Red'" in outcome.unmatched[-1][2]


def test_a_team_gets_its_own_time_and_a_members_extension(graded, tmp_path):
    tiny = copy(graded("Moodle"), tmp_path)
    set_deadlines(tiny, "percent_per_day = 20\ndue.tiny = 2027-03-05")
    take(tiny, TEAMS, roster=write(tmp_path / "worksheet.csv", WORKSHEET))
    teams = by_student(tiny)
    assert [(teams[t].name, teams[t].grade) for t in ("team-red", "team-blue")] == [
        *[("Team Red", 5), ("Team Blue", 1)]
    ]
    import_dates(tiny, write(tmp_path / "dates.csv", "email,extension\nmwu@example.edu,1"))
    assert by_student(tiny)["team-blue"].grade == 2
    set_deadlines(tiny, "percent_per_day = 20\ndue.tiny = 2027-03-04\nextensions.tiny.mei-wu = 2")
    assert [by_student(tiny)[team].grade for team in ("team-red", "team-blue")] == [4, 2]


@pytest.mark.parametrize(
    "extensions",
    [
        "canvas-101 = 1, canvas-104 = 3",
        "canvas-104 = 2027-03-08, canvas-101 = 1",
        "canvas-104 = 1, canvas-101 = 3",
        'canvas-101 = 1, canvas-104 = "waived"',
    ],
)
def test_a_group_gets_the_longest_of_its_members_extensions(graded, tmp_path, extensions):
    tiny = copy(graded("Canvas"), tmp_path)
    export(tiny, tmp_path / "out.csv", groups=write(tmp_path / "groups.csv", GROUP_SET))
    write(tiny.course.submitted("canvas-101", "tiny") / "timestamp.txt", "2027-03-08 12:00:00 UTC")
    policy = "percent_per_day = 20\ndue.tiny = 2027-03-05"
    set_deadlines(tiny, f"{policy}\nextensions.tiny = {{{extensions}}}")
    assert by_student(tiny)["canvas-101"].grade == 5


def test_a_group_keeps_its_extension_when_hidden_files_are_not_restored(graded, tmp_path):
    tiny = copy(graded("Canvas"), tmp_path)
    submitted = tiny.course.root / "submitted"
    export(tiny, tmp_path / "out.csv", groups=write(tmp_path / "groups.csv", GROUP_SET))
    write(submitted / "canvas-101/tiny/timestamp.txt", "2027-03-08 12:00:00 UTC")
    policy = "percent_per_day = 20\ndue.tiny = 2027-03-05"
    set_deadlines(tiny, f"{policy}\nextensions.tiny.canvas-104 = 3")
    backup = submitted.rename(tmp_path / "backup")
    shutil.copytree(backup, submitted, ignore=shutil.ignore_patterns(".*"))
    export(tiny, tmp_path / "out.csv")
    grades = {row[0]: row[3] for row in rows_of(tmp_path / "out.csv")}
    assert grades["canvas-101"] == grades["canvas-104"] == "5"


def test_a_canvas_group_upload_asks_for_the_groups_and_then_reaches_each_member(graded, tmp_path):
    tiny, gradebook = copy(graded("Canvas"), tmp_path), (SAMPLES / "canvas.csv").read_text("utf-8")
    rows, outcome = upload(tiny, gradebook)
    assert [row[1] for row in rows] == ["101"] and "--groups" in outcome.remarks[-1]
    for options in ({"groups": write(tmp_path / "groups.csv", GROUP_SET)}, {}):
        rows, outcome = upload(tiny, gradebook, **options)
        assert [(row[1], row[5]) for row in rows] == [("101", "15"), ("104", "15")]
        assert "--groups" not in outcome.remarks[-1]
    assert take(tiny, {"teamred_104_8_a.ipynb": PART}).changed == ["canvas-101"]
    assert upload(tiny, gradebook)[0] == []


def test_a_groups_later_upload_under_another_member_replaces_the_earlier(graded, tmp_path):
    tiny = copy(graded("Canvas"), tmp_path)
    take(tiny, {"teamred_104_8_a.ipynb": PART})
    export(tiny, tmp_path / "plain.csv", groups=write(tmp_path / "groups.csv", GROUP_SET))
    states = {row[0]: row[2] for row in rows_of(tmp_path / "plain.csv")}
    assert states["canvas-101"] == states["canvas-104"] == "not yet marked"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (GROUP_SET + "x,101,,,,Team Blue", "canvas-101 is in two groups"),
        ("login_id,group_name\nalima,Team Red", "needs the number in canvas_user_id"),
        ("student,group\n105,Team Blue", "No group in groups.csv"),
        ("student,section\n101,A", "no row of headings with 'student' and 'group'"),
    ],
)
def test_a_groups_file_that_cannot_be_used(graded, tmp_path, text, cause):
    with pytest.raises(CourseError, match=cause):
        export(
            copy(graded("Canvas"), tmp_path),
            tmp_path / "x.csv",
            groups=write(tmp_path / "groups.csv", text),
        )


def test_groups_of_any_other_download_are_known_by_a_member_or_by_name(tmp_path):
    tiny = make_course(tmp_path / "course", CELLS)
    groups = write(tmp_path / "groups.csv", "Student;Team\nalima;Red\nmwu;Red\ndroy;Team 2")
    take(tiny, {"alima/a.ipynb": FULL, "team_2/a.ipynb": PART}, groups=groups)
    _, outcome = upload(tiny, (SAMPLES / "blackboard.csv").read_text("utf-8"))
    waiting = [who for who, state, _ in outcome.blank if state == "not yet marked"]
    assert (waiting, outcome.unmatched) == (["Ana Lima", "Mei Wu", "Dev Roy"], [])
    with pytest.raises(CourseError, match="Both alima and mwu handed in"):
        take(tiny, {"mwu/a.ipynb": PART}, groups=groups)


def test_brightspace_namesakes_are_told_apart_by_the_id_in_their_files_names(tmp_path):
    tiny = make_course(tmp_path / "course", CELLS)
    take(tiny, {"7-9 - 00502_Ana_Lima_Oct 5, 2024 1005 AM_a.ipynb": FULL})
    _, outcome = upload(tiny, (SAMPLES / "brightspace.csv").read_text("utf-8"))
    assert [state for _, state, _ in outcome.blank[:2]] == ["missing", "not yet marked"]


def second_assignment(tiny):
    write(tiny.course.source("later") / "sums.ipynb", notebook(CELLS))
    return Assignment.load(tiny.course, "later")


def test_the_term_has_a_column_each_and_no_total_while_a_part_is_blank(graded, tmp_path):
    tiny = copy(graded("Moodle"), tmp_path)
    upload(tiny, WORKSHEET)
    later = second_assignment(tiny)
    alone = {"Mei Wu_22": FULL, "Dev Roy_23": b"{"}
    take(later, {f"{name}_assignsubmission_file/a.ipynb": work for name, work in alone.items()})
    grade(later)
    command(tiny, "export", "--to", "term.csv")
    assert rows_of(tiny.course.root / "term.csv") == [
        ["ana-lima", "Ana Lima", "", "5", "", "10", "later: missing"],
        ["dev-roy", "Dev Roy", "", "5", "", "10", "later: unreadable"],
        ["ida-berg", "Ida Berg", "", "", "", "10", "later: missing, tiny: missing"],
        ["mei-wu", "Mei Wu", "5", "2", "7", "10", ""],
    ]
    lines = [" ".join(line.split()) for line in command(tiny, "status").splitlines()]
    assert {"Mei Wu (mei-wu) 5 2 7", "Dev Roy (dev-roy) unreadable 5"} <= {*lines}
    with pytest.raises(CourseError, match="need an assignment's name"):
        command(tiny, "export", "--to", "term.csv", "--into", "lms.csv")


def test_no_total_is_counted_before_anything_is_handed_in(tmp_path):
    tiny = make_course(tmp_path)
    with open_gradebook(tiny.course) as db:
        add_student(db, "ana", "Ana Lima", "", rename=False)
    outcome = export_term(tiny.course, tmp_path / "term.csv")
    assert outcome.written == 0 and len(outcome.blank) == 1


def term_states(tiny):
    outcome = export_term(tiny.course, tiny.course.root / "term.csv")
    return sorted(row[-1] for row in rows_of(tiny.course.root / "term.csv")), outcome.remarks


BOTH = "later: not yet marked, tiny: not yet marked"
ONE_EACH = ["later: missing, tiny: not yet marked", "later: not yet marked, tiny: missing"]


@pytest.mark.parametrize(
    ("first", "second", "expected"), [("12", "21", [BOTH] * 2), ("1", "2", ONE_EACH)]
)
def test_moodles_namesakes_are_a_row_each_once_the_worksheets_are_seen(
    tmp_path, first, second, expected
):
    tiny = make_course(tmp_path / "course", CELLS)
    for week, (assignment, people) in enumerate(
        [(tiny, first), (second_assignment(tiny), second)], 1
    ):
        take(
            assignment, {f"Ana Lima_{week}{n}_assignsubmission_file/a.ipynb": FULL for n in people}
        )
        rows = "".join(f"\nParticipant {week}{n},Ana Lima,ana{n}@example.edu,,5,-" for n in people)
        upload(
            assignment,
            f"Identifier,Full name,Email address,Grade,Maximum grade,Last modified (grade){rows}",
        )
    assert term_states(tiny)[0] == expected


def test_two_ids_of_one_student_can_be_joined(tmp_path):
    tiny = make_course(tmp_path / "course", CELLS)
    take(tiny, entries("Blackboard", 104, {"a.ipynb": FULL}))
    take(second_assignment(tiny), {"Mei Wu_7_assignsubmission_file/a.ipynb": FULL})
    states, remarks = term_states(tiny)
    assert states == ONE_EACH and "mei-wu, mwu" in remarks[0]
    remember_match(tiny.course, "mei-wu=mwu")
    assert term_states(tiny) == ([BOTH], [])


def test_an_assignment_that_has_not_been_taught_is_no_part_of_the_total(graded, tmp_path):
    tiny = copy(graded("Canvas"), tmp_path)
    second_assignment(tiny)
    assert "nobody has handed it in: later" in command(tiny, "export", "--to", "term.csv")
    assert rows_of(tiny.course.root / "term.csv") == [["canvas-101", "teamred", "5", "5", "5", ""]]


def test_a_group_keeps_its_grade_until_its_last_member_is_dropped(graded, tmp_path):
    tiny, gradebook = copy(graded("Canvas"), tmp_path), (SAMPLES / "canvas.csv").read_text("utf-8")
    upload(tiny, gradebook, groups=write(tmp_path / "groups.csv", GROUP_SET))
    command(tiny, "drop", "canvas-101")  # under whose id the work is
    assert [(row[1], row[5]) for row in upload(tiny, gradebook)[0]] == [("104", "15")]
    command(tiny, "drop", "Mei Wu")
    assert upload(tiny, gradebook)[0] == [] and "canvas-101" not in by_student(tiny)


def graded_with(tiny, rows):
    """Gives who is not missing after an export with these groups, and what the export said."""
    groups = write(tiny.course.root / "groups.csv", "\n".join(["student,group", *rows.split()]))
    said = command(tiny, "export", "tiny", "--to", "all.csv", "--groups", groups)
    states = {row[0]: row[2] for row in rows_of(tiny.course.root / "all.csv")}
    return {student for student, state in states.items() if state != "missing"}, said


@pytest.mark.parametrize(
    ("rows", "folder_by_member", "left"),
    [
        ("droy,Blue iberg,Blue", {"alima": "alima", "mwu": "alima", "iberg": "droy"}, None),
        ("droy,Blue mwu,Blue", {"alima": "alima", "mwu": "droy"}, None),
        ("alima,Red iberg,Red", {"alima": "alima", "iberg": "alima"}, "mwu"),
        ("mwu,", {"alima": "alima"}, "mwu"),
        ("alima,", {}, "mwu"),
    ],
)
def test_a_second_groups_file_changes_only_whom_it_names(tmp_path, rows, folder_by_member, left):
    tiny = make_course(tmp_path / "course", CELLS)
    take(tiny, {"alima/a.ipynb": FULL, "droy/a.ipynb": PART})
    graded_with(tiny, "alima,Red mwu,Red")
    with_work, said = graded_with(tiny, rows)
    assert with_work == {"alima", "droy", *folder_by_member}
    assert load_groups(tiny.course, "tiny").folder_by_member.items() >= folder_by_member.items()
    assert (f"{left} is no longer in a group" in said) if left else ("no longer" not in said)


def test_an_ilias_team_keeps_its_uploader_and_the_members_from_a_file(tmp_path):
    tiny = make_course(tmp_path / "course", CELLS)
    download = {"Team 12/Lima_Ana_alima_7/a.ipynb": FULL}
    take(tiny, download, groups=write(tmp_path / "groups.csv", "student,group\nmwu,Team 12"))
    expected = {"Lima_Ana_alima_7": "team-12", "mwu": "team-12"}
    assert load_groups(tiny.course, "tiny").folder_by_member == expected
    take(tiny, download)
    assert load_groups(tiny.course, "tiny").folder_by_member == expected


@pytest.mark.parametrize("lms", [*SYSTEMS, ""])
def test_a_member_who_holds_a_groups_work_is_known_in_the_next_download(tmp_path, lms):
    tiny = make_course(tmp_path / "course", CELLS)
    friend = entries(lms, 105, {"a.ipynb": FULL})
    take(tiny, entries(lms, 104, {"a.ipynb": PART}), friend)
    students = set(by_student(tiny))
    [sender] = [student for student in students if "104" in student or "wu" in student]
    groups = write(tmp_path / "groups.csv", f"student,group\n{sender},Red\n77,Red")
    take(tiny, entries(lms, 104, {"a.ipynb": PART}), friend, groups=groups)
    later = entries(lms, 104, {"a.ipynb": FULL}, time=FRIDAY + timedelta(hours=1))
    assert take(tiny, later, friend).changed == [sender]
    assert set(tiny.course.submitters("tiny")) == students
    assert list(load_groups(tiny.course, "tiny").folder_by_member.values()) == [sender, sender]


def test_students_with_a_placeholder_for_a_group_never_share_a_grade(tmp_path):
    tiny = make_course(tmp_path / "course")

    def collect_with(word):
        groups = write(tmp_path / "groups.csv", f"student,group\nmwu,{word}\ndroy,{word}")
        take(tiny, {"mwu/a.ipynb": work()}, groups=groups)
        return load_groups(tiny.course, "tiny").folder_by_member

    for word in ("N/A", "None", "#N/A", "#REF!", "NaN"):
        with pytest.raises(CourseError, match=f"row 2: '{word}' may mean that there is no group"):
            collect_with(word)
    assert collect_with("-") == {}
    assert collect_with("#1") == {"mwu": "mwu", "droy": "mwu"}
