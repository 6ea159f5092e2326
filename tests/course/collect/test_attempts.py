"""Which attempt counts, and with what time."""

import json
import shutil
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from course.collect.attempts import use_attempt
from course.grade.batch import grade
from course.model.assignment import Assignment
from course.model.errors import CourseError
from course.model.folder import Course
from course.model.rubric import RubricItem
from course.model.status import State
from course.review.saving import set_time
from course.store.record import ClassRecord
from tests.classroom import change_item, give, open_answer
from tests.courses import by_student, write
from tests.downloads import FRIDAY, command, entries, set_deadlines, take, work

SUNDAY = FRIDAY + timedelta(days=2)
POLICY = "percent_per_day = 20\ndue.tiny = 2027-03-05 17:00:00"
FIRST, SECOND = work(why="First thoughts."), work(why="Second thoughts.")
WEAK = work(mean="def mean(values):\n    return 0", why="First thoughts.")


def send(tiny, content, time=FRIDAY, lms="Blackboard", number=101, **more):
    return take(tiny, entries(lms, number, {"a.ipynb": content} | more, time, late=time > FRIDAY))


def only(tiny):
    (status,) = by_student(tiny).values()
    return status


def shown(tiny):
    return (tiny.course.submitted(only(tiny).student, "tiny") / "sums.ipynb").read_bytes()


def run_and_saved_again(content):
    notebook = json.loads(content)
    notebook["cells"][1]["execution_count"] = 7
    notebook["cells"].append({"cell_type": "code", "metadata": {}, "source": ""})
    return json.dumps(notebook, indent=1).encode()


@pytest.mark.parametrize("lms", ["Canvas", "Blackboard", "Brightspace"])
def test_the_same_work_sent_again_keeps_its_first_time(tiny, lms):
    set_deadlines(tiny, POLICY)
    send(tiny, FIRST, lms=lms)
    send(tiny, run_and_saved_again(FIRST), SUNDAY, lms, **{"plot.pdf": "%PDF"})
    assert only(tiny).lateness.remark == ""
    send(tiny, SECOND, SUNDAY + timedelta(hours=1), lms)
    assert "late" in only(tiny).lateness.remark
    send(tiny, FIRST, SUNDAY + timedelta(hours=2), lms)
    assert (shown(tiny), only(tiny).lateness.remark) == (FIRST, "")


def test_moodle_work_keeps_its_first_time_and_can_come_back(tiny, tmp_path):
    set_deadlines(tiny, POLICY)
    for content, day, cost in [(FIRST, 5, 0), (FIRST, 7, 0), (SECOND, 8, 3.6), (FIRST, 9, 0)]:
        roster = write(
            tmp_path / "worksheet.csv",
            "Identifier,Full name,Grade,Last modified (submission)\n"
            f'Participant 101,Ana Lima,,"{day} March 2027, 1:20 PM"',
        )
        take(tiny, entries("Moodle", 101, {"a.ipynb": content}), roster=roster)
        assert (shown(tiny), only(tiny).lateness.cost) == (content, cost)


@pytest.mark.parametrize(("name", "cost"), [("utils.py", 2.4), ("data.txt", 2.4), ("sorry.txt", 0)])
def test_a_file_sent_late_is_late_work_if_the_code_could_use_it(tiny, name, cost):
    set_deadlines(tiny, POLICY)
    send(tiny, work(square="open('data.txt')"), **{name: "x = 1"})
    take(tiny, entries("Blackboard", 101, {name: "x = 2"}, SUNDAY))
    assert only(tiny).lateness.cost == cost


@pytest.mark.slow
@settings(derandomize=True, deadline=None, database=None, max_examples=25)
@given(st.lists(st.sampled_from([FIRST, SECOND, WEAK]), min_size=1, max_size=5), st.randoms())
def test_the_order_of_collecting_does_not_matter(template, sent, random):
    with TemporaryDirectory() as folder:
        tiny = Assignment.load(Course(shutil.copytree(template, Path(folder, "course"))), "tiny")
        set_deadlines(tiny, POLICY)
        for day in random.sample(range(len(sent)), len(sent)):
            send(tiny, sent[day], FRIDAY + timedelta(days=day))
        assert shown(tiny) == sent[-1]
        assert only(tiny).lateness.cost == pytest.approx(1.2 * sent.index(sent[-1]))


def test_a_chosen_attempt_brings_its_time_and_holds_until_another_arrives(tiny):
    set_deadlines(tiny, POLICY)
    send(tiny, FIRST)
    send(tiny, SECOND, SUNDAY)
    table = command(tiny, "attempts", "tiny", "alima", "--use", "1")
    assert [" ".join(line.split()) for line in table.splitlines()[3:5]] == [
        "1 2027-03-05 13:20:00 UTC at most 6 counts",
        "2 2027-03-07 13:20:00 UTC 1 day 20 hours 20 minutes late at most 3.6",
    ]
    assert send(tiny, SECOND, SUNDAY).changed == []
    assert (shown(tiny), only(tiny).lateness.cost) == (FIRST, 0)
    command(tiny, "attempts", "tiny", "alima", "--reset")
    assert (shown(tiny), only(tiny).lateness.cost) == (SECOND, 2.4)
    use_attempt(tiny, "alima", 1)
    remarks = send(tiny, WEAK, SUNDAY + timedelta(hours=1)).remarks
    assert (shown(tiny), remarks) == (
        WEAK,
        [("alima", "A new attempt replaces the one that you chose.")],
    )
    with pytest.raises(CourseError, match="Theirs are: 1, 2, 3"):
        use_attempt(tiny, "alima", 4)


def test_a_time_and_a_repair_made_by_hand_stay_with_their_attempt(tiny):
    set_deadlines(tiny, POLICY)
    folder = tiny.course.submitted("canvas-101", "tiny")
    send(tiny, FIRST, SUNDAY, "Canvas")
    write(folder / "timestamp.txt", "2027-03-05 18:00:00 UTC")
    send(tiny, b"{", SUNDAY + timedelta(hours=1), "Canvas")
    (folder / "sums.ipynb").write_bytes(SECOND)
    use_attempt(tiny, "canvas-101", 1)
    assert (shown(tiny), only(tiny).lateness.remark) == (FIRST, "1 hour late")
    use_attempt(tiny, "canvas-101", None)
    assert (shown(tiny), only(tiny).lateness.undecided) == (SECOND, True)


@pytest.mark.slow
def test_the_order_of_attempts_whose_times_cannot_be_read_is_not_guessed(tiny):
    french = {
        f"101-77 - Ana Lima - {day} mars 2027 1320/a.ipynb": content
        for day, content in [(10, SECOND), (9, FIRST)]
    }
    take(tiny, french)
    grade(tiny)
    give(tiny, "brightspace-101", 1)
    assert only(tiny).grade is None and "Which attempt is the latest" in only(tiny).reason
    send(tiny, FIRST, FRIDAY + timedelta(days=4), "Brightspace")
    send(tiny, SECOND, FRIDAY + timedelta(days=5), "Brightspace")
    grade(tiny)
    give(tiny, "brightspace-101", 1)
    assert (shown(tiny), only(tiny).grade) == (SECOND, 6)


def test_a_time_entered_in_review_stays_with_its_attempt(tiny):
    set_deadlines(tiny, POLICY)
    take(tiny, {"101-77 - Ana Lima - 6 mars 2027 1320/a.ipynb": FIRST})
    grade(tiny)
    give(tiny, "brightspace-101", 1)
    assert "The late penalty is unknown" in only(tiny).reason
    with pytest.raises(CourseError, match="no time of day"):
        set_time(ClassRecord(tiny), only(tiny).student, "2027-03-06")
    set_time(ClassRecord(tiny), only(tiny).student, "2027-03-06T13:20")
    assert only(tiny).grade == 4.8
    # Only with that time on record can an attempt that is collected later be the earlier one.
    send(tiny, SECOND, FRIDAY, "Brightspace")
    assert (shown(tiny), only(tiny).grade) == (FIRST, 4.8)


@pytest.mark.parametrize("stamp", [None, "soon"])
def test_a_time_entered_in_review_keeps_a_repair_made_by_hand(tiny, stamp):
    set_deadlines(tiny, POLICY)
    send(tiny, FIRST, SUNDAY, "Canvas")
    folder = tiny.course.submitted(only(tiny).student, "tiny")
    write(folder / "sums.ipynb", SECOND)
    if stamp:
        write(folder / "timestamp.txt", stamp)
    grade(tiny)
    give(tiny, only(tiny).student, 1)
    set_time(ClassRecord(tiny), only(tiny).student, "2027-03-06T13:20")
    assert (shown(tiny), only(tiny).grade) == (SECOND, 4.8)


@pytest.mark.slow
def test_a_late_attempt_that_withdraws_or_lowers_a_grade_is_listed(tiny):
    set_deadlines(tiny, POLICY)
    send(tiny, FIRST)
    grade(tiny)
    give(tiny, "alima", 1)
    send(tiny, SECOND, SUNDAY)
    assert "withdrew the grade of 6" in command(tiny, "grade", "tiny")
    give(tiny, "alima", 0.5)
    said = command(tiny, "status", "tiny")
    assert "from 6 to 3.1" in said and "course attempts tiny alima --use 1" in said
    assert "from 6 to 3.1" in command(tiny, "export", "tiny", "--to", "grades.csv")
    use_attempt(tiny, "alima", 1)
    assert only(tiny).grade == 6
    assert "late attempt" not in command(tiny, "grade", "tiny")


@pytest.mark.slow
def test_the_best_attempt_after_penalties_counts_and_no_mark_is_lost(tiny):
    def grades():
        return {student: status.grade for student, status in by_student(tiny).items()}

    set_deadlines(tiny, f'{POLICY}\nattempt = "best"')
    saturday, better = FRIDAY + timedelta(days=1), work(why="Better.")
    for number, attempts in {
        101: [(FIRST, FRIDAY), (SECOND, SUNDAY)],  # the late one cannot win
        102: [(WEAK, FRIDAY), (SECOND, saturday)],  # it wins in spite of its penalty
        103: [(FIRST, FRIDAY - timedelta(hours=1)), (better, FRIDAY)],  # the marks decide
        104: [(FIRST, FRIDAY), (b"{", saturday)],
    }.items():
        for content, time in attempts:
            send(tiny, content, time, number=number)
    grade(tiny)
    assert set(grades().values()) == {None}
    for student, mark in {"alima": 1, "alima2": 1, "j_oneil": 0.5, "mwu": 1}.items():
        give(tiny, student, mark)
    assert grades() == {"alima": 6, "alima2": 4.8, "j_oneil": None, "mwu": 6}
    assert by_student(tiny)["j_oneil"].counted.version.number == 1
    assert "The latest attempt cannot be read" in command(tiny, "status", "tiny")
    grade(tiny)
    assert by_student(tiny)["j_oneil"].state is State.UNMARKED
    give(tiny, "j_oneil", 0)
    grade(tiny)
    assert grades()["j_oneil"] == 5.5
    assert grade(tiny).graded == []

    set_deadlines(tiny, POLICY)
    assert grades()["alima"] is None
    grade(tiny)
    assert by_student(tiny)["alima"].lateness.cost == 2.4


@pytest.mark.slow
def test_a_changed_rubric_reopens_the_comparison(tiny):
    set_deadlines(tiny, 'attempt = "best"')
    send(tiny, FIRST)
    grade(tiny)
    change_item(tiny, None, RubricItem(0.75, "Signs", "Mind the signs."))
    open_answer(tiny, "alima")(missed=[0])
    send(tiny, SECOND, SUNDAY)
    grade(tiny)
    give(tiny, "alima", 0.5)
    assert only(tiny).grade == 5.5
    change_item(tiny, 0, RubricItem(0.25, "Signs", "Mind the signs."))
    assert (shown(tiny), only(tiny).grade) == (FIRST, 5.75)
