"""Two students never become one, and no student's name costs the class what the LMS says."""

import pytest

from course.grade.batch import grade
from course.model.assignment import Assignment
from course.store.attempts import remember_email
from tests.classroom import open_answer
from tests.courses import by_student, notebook, tiny_cells, write
from tests.downloads import command, set_deadlines, take, work

FIRST, SECOND = work(why="First thoughts."), work(why="Second thoughts.")


@pytest.fixture
def earlier(tiny):
    write(tiny.course.source("earlier") / "sums.ipynb", notebook(tiny_cells()))
    return Assignment.load(tiny.course, "earlier")


def from_moodle(number, name="Ana Lima", content=FIRST):
    return {f"{name}_{number}_assignsubmission_file/a.ipynb": content}


def worksheet(assignment, addresses):
    """Everyone in it is called Ana Lima. `addresses` are by participant's number."""
    lines = [
        "Identifier,Full name,Email address,Grade,Maximum grade,Last modified (submission),"
        "Last modified (grade)"
    ]
    for number, address in addresses.items():
        lines.append(f"Participant {number},Ana Lima,{address},,6.00,2027-03-07 12:00,-")
    return write(assignment.course.root / "lms.csv", "\n".join(lines))


def export(assignment, addresses):
    roster = worksheet(assignment, addresses)
    return command(assignment, "export", assignment.name, "--into", roster, "--to", "up.csv")


def with_work(assignment):
    return [student for student, one in by_student(assignment).items() if one.handed_in]


def test_a_namesake_takes_her_work_marks_and_extension_to_an_id_of_her_own(tiny, earlier):
    set_deadlines(tiny, "percent_per_day = 20\ndue.tiny = 2027-03-05\nextensions.tiny.ana-lima = 1")
    take(earlier, from_moodle(11), roster=worksheet(earlier, {11: "one@example.edu"}))
    take(tiny, from_moodle(22))
    command(
        tiny, "deadlines", "tiny", write(tiny.course.root / "t.csv", "id,time\n22,2027-03-07 9:00")
    )
    grade(tiny)
    open_answer(tiny, "ana-lima")(0.5)
    command(tiny, "feedback", "tiny")

    assert "is now ana-lima-22" in export(tiny, {22: "two@example.edu"})
    assert "Participant 22,Ana Lima,4.3," in (tiny.course.root / "up.csv").read_text()
    assert by_student(tiny)["ana-lima"].reason == "Nothing was handed in."
    assert (tiny.course.feedback("ana-lima-22", "tiny") / "report.html").exists()
    assert "is now" not in export(tiny, {22: "two@example.edu"})
    command(tiny, "drop", "ana-lima")
    assert (with_work(earlier), by_student(tiny)["ana-lima-22"].grade) == ([], 4.3)


@pytest.mark.parametrize(
    "addresses", [{21: "a@example.edu", 22: "b@example.edu"}, {21: "", 22: ""}]
)
@pytest.mark.parametrize("step", ["collect", "export"])
def test_a_name_that_two_turn_out_to_share_joins_no_work(tiny, earlier, addresses, step):
    take(earlier, from_moodle(11))
    take(tiny, from_moodle(22))
    if step == "collect":
        take(tiny, from_moodle(22), roster=worksheet(tiny, addresses))
    else:
        export(tiny, addresses)
    assert (with_work(earlier), with_work(tiny)) == (["ana-lima"], ["ana-lima-22"])


def test_a_namesake_who_handed_nothing_in_is_remembered_from_an_export(tiny, earlier):
    take(earlier, from_moodle(11))
    export(earlier, {11: "one@example.edu", 12: "two@example.edu"})
    assert take(tiny, from_moodle(22)).changed == ["ana-lima-22"]


def test_one_student_keeps_her_id_even_if_her_address_changes(tiny, earlier):
    for assignment, number in [(earlier, 11), (tiny, 21)]:
        take(assignment, from_moodle(number))
        export(assignment, {number: "One@example.edu" if number == 11 else "one@example.edu"})
    for _ in range(2):
        export(tiny, {21: "married@example.edu"})
    assert with_work(earlier) == with_work(tiny) == ["ana-lima"]


def test_namesakes_whom_an_earlier_version_joined_are_parted_before_one_is_dropped(tiny, earlier):
    take(earlier, from_moodle(11), roster=worksheet(earlier, {11: "one@example.edu"}))
    take(tiny, from_moodle(22))
    remember_email(tiny, "ana-lima", "two@example.edu")
    command(tiny, "drop", "one@example.edu")
    assert (with_work(earlier), with_work(tiny)) == ([], ["ana-lima-22"])


def test_a_dropped_students_name_does_not_drop_new_work(tiny, earlier):
    take(earlier, from_moodle(11))
    command(tiny, "drop", "ana-lima")
    assert take(tiny, from_moodle(22)).changed == ["ana-lima-22"]
    assert take(earlier, from_moodle(11)).unchanged == []


def test_dropping_says_when_only_the_name_joins_the_work(tiny, earlier):
    take(earlier, from_moodle(11))
    take(tiny, from_moodle(22))
    assert "Only the name joins the work of ana-lima" in command(tiny, "drop", "ana-lima")
    export(tiny, {21: "one@example.edu", 22: "two@example.edu"})
    assert (with_work(earlier), with_work(tiny)) == ([], ["ana-lima-22"])


def test_names_that_differ_only_outside_the_latin_alphabet_are_two(tiny, earlier):
    take(earlier, from_moodle(11, "Ana 李"))
    assert take(tiny, from_moodle(22, "Ana 王")).changed == ["ana-22"]


def test_names_with_no_latin_letters_are_not_all_one_name(tiny, earlier):
    [student] = take(earlier, from_moodle(11, "李明")).changed
    roster = worksheet(tiny, {21: "a@example.edu", 22: "b@example.edu"})
    write(roster, roster.read_text().replace("Ana Lima", "李明", 1).replace("Ana Lima", "王芳"))
    take(tiny, from_moodle(21, "李明"))
    take(tiny, from_moodle(21, "李明"), roster=roster)
    assert with_work(tiny) == [student]


def test_a_row_with_another_id_is_not_taken_for_its_namesake(tiny, tmp_path):
    take(tiny, {"Lima_Ana_alima_7/a.ipynb": FIRST})
    rows = "student id,name,days\nalima,Ana Lima,1\nalima2,Ana Lima,1"
    said = command(tiny, "deadlines", "tiny", write(tmp_path / "days.csv", rows))
    assert "alima2 (row 3)" in said


def test_ids_that_differ_only_in_case_are_pointed_out(tiny):
    outcome = take(tiny, {"alima/a.ipynb": FIRST, "ALima/a.ipynb": SECOND})
    sentence = "The ids ALima and alima differ only in case"
    assert sentence in outcome.advice[0]
    assert sentence in command(tiny, "export", "tiny", "--to", "all.csv")


def test_a_folder_that_is_taken_for_an_id_in_another_case_is_pointed_out(tiny):
    take(tiny, {"alima/a.ipynb": FIRST})
    outcome = take(tiny, {"ALima/a.ipynb": SECOND})
    assert outcome.changed == ["alima"]
    assert "differs only in case" in dict(outcome.remarks)["ALima"]


@pytest.mark.parametrize(
    ("name", "student"),
    [("Jose Diaz", "jose-diaz-22"), ("JOSÉ DÍAZ", "jose-diaz"), ("Jose\u0301 Díaz", "jose-diaz")],
)
def test_names_that_differ_in_an_accent_are_two_students(tiny, earlier, name, student):
    take(earlier, from_moodle(11, "José Díaz"))
    assert take(tiny, from_moodle(22, name)).changed == [student]


def test_one_address_joins_two_spellings_of_a_name(tiny, earlier):
    for assignment, number, name in [(earlier, 11, "José Díaz"), (tiny, 22, "Jose Diaz")]:
        roster = worksheet(assignment, {number: "jd@example.edu"})
        write(roster, roster.read_text().replace("Ana Lima", name))
        assert take(assignment, from_moodle(number, name), roster=roster).changed == ["jose-diaz"]


def test_a_folder_named_with_another_spelling_of_an_id_is_not_the_students_name(tiny):
    take(tiny, {"alima/a.ipynb": FIRST, "Mei Wu/a.ipynb": FIRST})
    take(tiny, {"ALima/a.ipynb": SECOND})
    assert [one.name for one in by_student(tiny).values()] == ["alima", "Mei Wu"]
