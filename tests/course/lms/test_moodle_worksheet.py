"""What Moodle's worksheet says holds, and what cannot be read in it is asked about."""

import csv
import io
import shutil
from datetime import UTC, datetime, timedelta

import pytest

from course.grade.batch import grade
from course.model.assignment import Assignment
from course.model.errors import CourseError
from course.model.folder import Course
from course.store.gradebook import open_gradebook
from tests.classroom import open_answer
from tests.courses import by_student, make_course, tiny_cells, write
from tests.downloads import command, entries, set_deadlines, take, work

CELLS = [cell for cell in tiny_cells() if cell["id"] != "why"]  # 5 points, and nothing to mark
FULL = work(CELLS)
PART = work(CELLS, mean="def mean(values):\n    return 0")
POLICY = "percent_per_day = 20\ndue.tiny = 2027-03-05 17:00:00\n"
ENGLISH = [
    *("Identifier", "Full name", "Email address", "Status", "Grade", "Maximum grade"),
    *("Grade can be changed", "Last modified (submission)", "Last modified (grade)"),
]
POLISH = ["Id", "Nazwa", "E-mail", "Stan", "Ocena", "Maks.", "Zmiana", "Praca", "Oceniono"]
SUBMITTED = "Submitted for grading"
EXTENDED = f"{SUBMITTED} - Extension granted until: "
UNREADABLE = "Zur Bewertung abgegeben - Verlängertes Abgabeende bis: Montag, 8. März 2027, 17:00"


def march(day, time="5:00 PM"):
    return f"{datetime(2027, 3, day):%A}, {day} March 2027, {time}"


def worksheet(tiny, status=SUBMITTED, day=7, headings=ENGLISH, changeable="Yes", **more):
    """Mei Wu's work came on `day`, and Dev Roy's two days late. `more` has further columns."""
    rows = [
        list(headings),
        ["Participant 104", "Mei Wu", "mwu@example.edu", status, "", "5.00", changeable],
        ["Participant 105", "Dev Roy", "droy@example.edu", SUBMITTED, "", "5.00", "Yes"],
    ]
    rows[1] += [march(day, "1:20 PM"), "-"]
    rows[2] += [march(7, "1:20 PM"), "-"]
    for heading, cells in reversed(more.items()):
        for row, cell in zip(rows, [heading.replace("_", " "), *cells], strict=True):
            row.insert(4, cell)
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return write(tiny.course.root / "lms.csv", text.getvalue())


def collect(tiny, roster, content=FULL, **options):
    files = [
        entries("Moodle", 104, {"a.ipynb": content}),
        entries("Moodle", 105, {"a.ipynb": FULL}),
    ]
    return take(tiny, *files, roster=roster, **options)


def grades(tiny):
    """Of Mei Wu and Dev Roy."""
    everyone = by_student(tiny)
    return [everyone["mei-wu"].grade, everyone["dev-roy"].grade]


def export(tiny, *options):
    said = command(tiny, "export", "tiny", "--into", "lms.csv", "--to", "up.csv", *options)
    rows = list(csv.reader((tiny.course.root / "up.csv").read_text().splitlines()))
    return {row[1]: row[2] for row in rows[1:]}, " ".join(said.split())


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    tiny = make_course(tmp_path_factory.mktemp("moodle") / "course", CELLS)
    set_deadlines(tiny, POLICY)
    collect(tiny, None)
    grade(tiny)
    return tiny.course.root


@pytest.fixture
def untimed(graded, tmp_path):
    """Graded work, for which no worksheet has been read."""
    return Assignment.load(Course(shutil.copytree(graded, tmp_path / "course")), "tiny")


@pytest.mark.parametrize(
    ("status", "expected"),
    [
        (f"{SUBMITTED} - 1 day 20 hours late", 3),
        (EXTENDED + march(8), 5),
        (f"{EXTENDED}{march(8)} - ", 5),
        (f"{SUBMITTED} - 20 hours late - Graded - Extension granted until: {march(6)}", 4),
        (f"{SUBMITTED} - Graded - resubmitted - Extension granted until: 2027-03-08 17:00", 5),
        (f"{SUBMITTED}. – Graded – Extension granted until: {march(8)}", 5),
        (EXTENDED + march(1), 3),
    ],
)
def test_an_extension_in_the_status_holds(untimed, status, expected):
    collect(untimed, worksheet(untimed, status))
    assert grades(untimed) == [expected, 3]


def test_an_extension_granted_after_collecting_reaches_the_export_and_nbgrader(untimed):
    collect(untimed, worksheet(untimed))
    worksheet(untimed, EXTENDED + march(8))
    sent, said = export(untimed)
    assert sent == {"Mei Wu": "5", "Dev Roy": "3"}
    assert "Moodle gives an extension to mei-wu, until 2027-03-08 17:00." in said
    with open_gradebook(untimed.course) as db:
        copied = dict(db.execute("SELECT student_id, extension FROM submitted_assignment"))
    assert copied == {"mei-wu": "1970-01-04 00:00:00.000000", "dev-roy": None}


def test_a_worksheet_that_is_given_for_its_times_gives_its_extensions_too(untimed):
    command(untimed, "deadlines", "tiny", worksheet(untimed, EXTENDED + march(8)))
    assert grades(untimed) == [5, 3]


def test_the_longer_of_moodles_extension_and_ours_holds(untimed):
    collect(untimed, worksheet(untimed, EXTENDED + march(6)))
    for days, expected in [(0, 4), (2, 5)]:
        set_deadlines(untimed, f"{POLICY}extensions.tiny.mei-wu = {days}")
        assert grades(untimed) == [expected, 3]


def test_an_extension_waits_for_work_that_comes_another_way(tiny):
    set_deadlines(tiny, POLICY)
    roster = worksheet(tiny, f"No submission - Extension granted until: {march(8)}")
    take(tiny, entries("Moodle", 105, {"a.ipynb": work()}), roster=roster)
    take(tiny, {"mei-wu/a.ipynb": work()})
    write(tiny.course.submitted("mei-wu", "tiny") / "timestamp.txt", "2027-03-09 12:00:00 UTC")
    assert by_student(tiny)["mei-wu"].lateness.remark == "19 hours late"


def test_a_members_extension_is_the_teams(tiny):
    set_deadlines(tiny, POLICY)
    roster = worksheet(tiny, EXTENDED + march(8), Group=["Team Red"] * 2)
    take(tiny, {"Team Red_7_assignsubmission_file/a.ipynb": work()}, roster=roster)
    assert by_student(tiny)["team-red"].lateness.cost == 0


@pytest.mark.parametrize("headings", [ENGLISH, POLISH], ids=["English", "translated"])
@pytest.mark.parametrize(
    ("due", "expected"), [(march(8), 5), ("", 3), ("8 marca 2027, 17:00", None)]
)
def test_an_overridden_due_date_is_an_extension(untimed, headings, due, expected):
    names = ["Allow_submissions_from", "Due_date", "Cut-off_date"]
    if headings is POLISH:
        names = ["Od", "Termin", "Do"]
    dates = dict(zip(names, [["", ""], [due, march(5)], ["", ""]], strict=True))
    collect(untimed, worksheet(untimed, headings=headings, **dates))
    assert grades(untimed) == [expected, 3]


def test_an_extension_whose_date_cannot_be_read_is_asked_about(untimed):
    outcome = collect(untimed, worksheet(untimed, UNREADABLE))
    [(question, students)] = outcome.held.items()
    assert students == ["mei-wu"]
    assert "8. März 2027" in question
    assert "tiny.mei-wu = " in question
    assert grades(untimed) == [None, 3]
    assert by_student(untimed)["mei-wu"].lateness.seconds == 0  # so her report claims nothing
    set_deadlines(untimed, f"{POLICY}extensions.tiny.mei-wu = 2027-03-06")
    assert grades(untimed) == [4, 3]


@pytest.mark.parametrize(
    ("policy", "day"), [(POLICY, 5), ("due.tiny = 2027-03-05", 7)], ids=["on time", "no penalty"]
)
def test_nobody_is_asked_about_an_extension_that_changes_nothing(untimed, policy, day):
    set_deadlines(untimed, policy)
    assert collect(untimed, worksheet(untimed, UNREADABLE, day)).held == {}
    assert grades(untimed)[0] == 5


def test_worksheets_that_disagree_on_an_extension_are_asked_about(untimed):
    for status, expected in [
        (EXTENDED + march(8), 5),
        (UNREADABLE, 5),
        (SUBMITTED, None),  # an older file, or the extension was taken back
        (SUBMITTED, None),
        (EXTENDED + march(8), 5),
        (EXTENDED + march(6), None),
    ]:
        collect(untimed, worksheet(untimed, status))
        assert grades(untimed) == [expected, 3]
    assert "until 2027-03-08 17:00" in by_student(untimed)["mei-wu"].reason
    set_deadlines(untimed, f"{POLICY}extensions.tiny.mei-wu = 0")
    assert grades(untimed) == [4, 3]


@pytest.mark.parametrize("headings", [ENGLISH, POLISH], ids=["English", "translated"])
@pytest.mark.parametrize(
    "status", ["Bozza (non consegnato)", "Черновик (не отправлен на проверку) - Оценено"]
)
def test_a_draft_is_known_in_other_languages(tiny, headings, status):
    assert collect(tiny, worksheet(tiny, status, headings=headings)).changed == ["dev-roy"]


@pytest.mark.parametrize(("meaning", "collected"), [("draft", 1), ("submitted", 2)])
@pytest.mark.parametrize("headings", [ENGLISH, POLISH], ids=["English", "translated"])
def test_a_status_that_cannot_be_read_is_asked_about_once(tiny, headings, meaning, collected):
    roster = worksheet(tiny, 'Wersja "robocza" - 2 dni', headings=headings)
    with pytest.raises(CourseError, match="cannot be read") as refusal:
        collect(tiny, roster)
    assert by_student(tiny) == {}
    answer = str(refusal.value).partition("\n\n")[2].replace('"?"', f'"{meaning}"')
    settings = tiny.course.root / "course.toml"
    write(settings, f"{settings.read_text()}\n{answer}")
    assert len(collect(tiny, roster).changed) == collected


def test_the_status_is_found_in_a_language_of_which_no_word_is_known(tiny):
    roster = worksheet(tiny, "Wersja robocza", headings=POLISH)
    write(roster, roster.read_text().replace(SUBMITTED, "Przesłane do oceny"))
    with pytest.raises(CourseError) as refusal:
        collect(tiny, roster)
    assert str(refusal.value).endswith('"Wersja robocza" = "?"\n"Przesłane do oceny" = "?"')
    assert len(collect(tiny, roster, drafts=True).changed) == 2


def test_a_translated_status_is_found_under_anonymous_marking(tiny, tmp_path):
    def collect_with(status):
        row = f"Uczestnik 7,{status},,5.00,Tak,2027-03-05 12:00,-"
        roster = write(tmp_path / "lms.csv", f"Id,Stan,Ocena,Maks.,Zmiana,Praca,Oceniono\n{row}")
        return take(tiny, {"Uczestnik_7_assignsubmission_file/a.ipynb": FULL}, roster=roster)

    assert collect_with("Bozza (non consegnato)").changed == []
    with pytest.raises(CourseError, match='"Szkic" = '):
        collect_with("Szkic")


@pytest.mark.parametrize(
    ("cells", "word", "meaning", "sent"),
    [
        ({"status": "Oddane"}, "Oddane", "submitted", True),
        ({"status": "Szkic"}, "Szkic", "draft", False),
        ({"changeable": "Tak"}, "Tak", "yes", True),
        ({"changeable": "Nie"}, "Nie", "no", False),
    ],
)
def test_an_export_leaves_out_only_the_row_that_it_cannot_read(untimed, cells, word, meaning, sent):
    set_deadlines(untimed, "")
    worksheet(untimed, **cells)
    uploaded, said = export(untimed)
    assert list(uploaded) == ["Dev Roy"]
    assert f'[moodle] "{word}" = "?"' in said
    set_deadlines(untimed, f'[moodle]\n"{word}" = "{meaning}"')
    uploaded, said = export(untimed)
    assert ("Mei Wu" in uploaded) == sent
    assert "[moodle]" not in said


def test_a_lock_is_known_in_other_languages(untimed):
    set_deadlines(untimed, "")
    worksheet(untimed, changeable="Нет")
    assert "Mei Wu locked" in export(untimed)[1]


def test_an_answer_that_is_left_open_is_named(tiny):
    set_deadlines(tiny, '[moodle]\n"Oddane" = "?"')
    with pytest.raises(CourseError, match="course.toml: moodle.Oddane: .*'submitted'"):
        collect(tiny, worksheet(tiny, "Oddane"))


def test_the_time_of_reopening_is_not_the_time_of_the_work(untimed):
    collect(untimed, worksheet(untimed, "Reopened", day=20))
    assert by_student(untimed)["mei-wu"].lateness.seconds == 0


def shown(tiny):
    return (tiny.course.submitted("mei-wu", "tiny") / "sums.ipynb").read_bytes()


def test_an_older_download_collected_second_does_not_displace_newer_work(tiny):
    newer, older = work(why="Newer."), work(why="Older.")
    collect(tiny, worksheet(tiny, day=7), newer)
    outcome = collect(tiny, worksheet(tiny, day=5), older)
    assert shown(tiny) == newer
    assert [why for _, why in outcome.remarks] == ["Kept. The work that came after it stays."]
    for content, day in [(newer, 7), (older, 5)]:
        assert collect(tiny, worksheet(tiny, day=day), content).changed == []
    assert shown(tiny) == newer


def test_the_order_is_put_right_when_the_times_come_later(tiny, tmp_path):
    set_deadlines(tiny, 'timezone = "America/Chicago"')
    newer, older = work(why="Newer."), work(why="Older.")
    collect(tiny, worksheet(tiny, day=7), newer)
    collect(tiny, None, older)
    assert shown(tiny) == older
    times = write(tmp_path / "times.csv", "student,submitted\nmei-wu,2027-03-07T18:00Z")  # noon
    command(tiny, "deadlines", "tiny", times)
    assert shown(tiny) == newer


def test_forgiving_lateness_does_not_bring_older_work_back(tiny, tmp_path):
    newer = work(why="Newer.")
    collect(tiny, worksheet(tiny, day=6), work(why="Older."))
    collect(tiny, worksheet(tiny, day=7), newer)
    times = write(tmp_path / "times.csv", "student,submitted\nmei-wu,2027-03-05 12:00")
    command(tiny, "deadlines", "tiny", times)
    assert shown(tiny) == newer


def test_a_fresh_worksheet_mends_the_order_that_an_old_one_gave(tiny):
    newer = work(why="Newer.")
    collect(tiny, worksheet(tiny, day=6), work(why="Older."))
    collect(tiny, worksheet(tiny, day=5), newer)
    collect(tiny, worksheet(tiny, day=8), newer)
    assert shown(tiny) == newer
    assert by_student(tiny)["mei-wu"].counted.version.timed_attempt.clock.day == 8


A, B, C = FULL, PART, work(CELLS, square="def square(x):\n    return 0")
WHICH = "does not show which attempt is the latest"


def collect_each(tiny, *steps):
    """Each step is Mei Wu's work, and its day in the worksheet: a number, words, or None."""
    for content, day in steps:
        roster = None if day is None else worksheet_of(tiny, day)
        outcome = collect(tiny, roster, content)
    return outcome


def worksheet_of(tiny, day):
    if isinstance(day, int):
        return worksheet(tiny, day=day)
    roster = worksheet(tiny, day=1)
    return write(roster, roster.read_text().replace(march(1, "1:20 PM"), f"{day} 2027, 13:20"))


@pytest.fixture
def empty(untimed):
    """Nothing is in `submitted/`, lateness is free, and work A has been graded before."""
    shutil.rmtree(untimed.course.root / "submitted")
    set_deadlines(untimed, "")
    return untimed


@pytest.mark.parametrize(
    "steps",
    [
        [(A, 4), (B, 4)],
        [(A, 4), (B, 4), (B, 4)],
        [(A, 4), (B, 4), (A, 4), (B, 4)],
        [(A, 4), (B, None)],
        [(A, None), (B, 4), (A, 4)],
        [(A, 3), (A, 4), (B, 4)],
        [(A, 2), (A, 4), (B, 3)],
        [(A, 2), (B, 3), (C, 2)],
        [(A, 2), (B, 3), (A, 4), (B, 4)],
        [(A, 2), (B, 3), (B, 4), (A, 4)],
        [(A, "4. März"), (B, "4. März")],
    ],
)
def test_work_that_no_worksheet_shows_to_be_the_latest_is_asked_about(empty, steps):
    [(question, students)] = collect_each(empty, *steps).held.items()
    assert WHICH in question
    assert students == ["mei-wu"]
    assert by_student(empty)["mei-wu"].grade is None
    command(empty, "attempts", "tiny", "mei-wu", "--use", 1)
    assert by_student(empty)["mei-wu"].grade == 5


@pytest.mark.parametrize(
    ("steps", "latest"),
    [
        ([(A, 4), (B, 4), (A, 4)], A),
        ([(A, 4), (B, 4), (A, 4), (A, 4)], A),
        ([(A, 4), (B, 4), (C, 4), (A, 4)], A),
        ([(A, 4), (B, None), (A, 4)], A),
        ([(A, 3), (A, 4), (B, 4), (A, 4)], A),
        ([(A, 4), (B, 4), (A, 5)], A),
        ([(A, 4), (B, 4), (B, 5)], B),
        ([(A, 4), (B, 4), (A, 4), (B, 5)], B),
        ([(A, 4), (B, 4), (C, 5)], C),
        ([(A, 3), (B, 4), (A, 4)], B),
        ([(A, 2), (B, 3), (B, 5), (A, 4)], B),
        ([(A, None), (B, None)], B),
        ([(A, None), (B, 4)], B),
        ([(A, "4. März"), (B, "5. März")], B),
        ([(A, "4. März"), (B, "5. März"), (A, "5. März")], B),
        ([(A, "4. März"), (B, "4. März"), (A, "4. März")], A),
        ([(A, "4. März"), (B, "4. März"), (B, "5. März")], B),
    ],
)
def test_the_right_download_or_a_later_time_settles_which_is_the_latest(empty, steps, latest):
    assert collect_each(empty, *steps).held == {}
    assert shown(empty) == latest


@pytest.mark.parametrize(("day", "latest"), [(3, A), (5, B)])
def test_a_time_from_staff_settles_which_is_the_latest(empty, tmp_path, day, latest):
    collect_each(empty, (A, 4), (B, 4))
    times = write(tmp_path / "times.csv", f"student,submitted\nmei-wu,2027-03-0{day} 12:00")
    command(empty, "deadlines", "tiny", times)
    assert by_student(empty)["mei-wu"].time_problem == ""
    assert shown(empty) == latest


def test_work_from_elsewhere_and_the_best_attempt_raise_no_question(empty):
    collect_each(empty, (A, 4))
    assert take(empty, {"mei-wu/a.ipynb": C}).held == {}
    set_deadlines(empty, 'attempt = "best"')
    assert collect_each(empty, (B, 4)).held == {}


def test_an_attempt_that_is_not_known_to_be_late_is_not_called_late(empty):
    collect_each(empty, (A, "4. März"), (B, "5. März"))
    said = command(empty, "grade", "tiny")
    assert "The latest attempt lowered the grade from 5 to 2" in said


@pytest.mark.parametrize(
    ("collected", "listed"), [(3, 4), ("3. März", "4. März")], ids=["English", "translated"]
)
@pytest.mark.parametrize("options", [[], ["--overwrite"]])
def test_a_grade_is_not_sent_for_work_that_has_changed_since(empty, collected, listed, options):
    collect_each(empty, (A, collected))
    assert export(empty)[0] == {"Mei Wu": "5", "Dev Roy": "5"}
    worksheet_of(empty, listed)
    sent, said = export(empty, *options)
    assert sent == {"Dev Roy": "5"}
    assert "Mei Wu not collected" in said
    collect_each(empty, (A, listed))  # she has sent the same files again
    assert export(empty)[0] == {"Mei Wu": "5", "Dev Roy": "5"}


def test_a_time_or_an_attempt_that_staff_chose_is_no_sign_of_newer_work(empty, tmp_path):
    collect_each(empty, (A, 4))
    times = write(tmp_path / "times.csv", "student,submitted\nmei-wu,2027-03-01 12:00")
    command(empty, "deadlines", "tiny", times)
    assert "Mei Wu" in export(empty)[0]
    for day in (5, 6):
        collect_each(empty, (A, day), (B, day))
        command(empty, "attempts", "tiny", "mei-wu", "--use", 1)
        assert export(empty)[0]["Mei Wu"] == "5"


def test_work_with_no_time_is_older_than_a_change_after_it_was_collected(empty, monkeypatch):
    collect_each(empty, (A, None))
    today = datetime.now(UTC)
    monkeypatch.setattr("course.export.upload.now", lambda: today + timedelta(days=3))
    for days, is_sent in [(-2, True), (2, False)]:
        roster = worksheet(empty, day=1)
        time = f"{today + timedelta(days=days):%Y-%m-%d %H:%M}"
        text = roster.read_text().replace(march(1, "1:20 PM"), time)
        write(roster, text)
        assert ("Mei Wu" in export(empty)[0]) == is_sent


def test_a_zero_for_missing_work_is_not_sent_once_moodle_has_work(tiny):
    take(tiny, entries("Moodle", 105, {"a.ipynb": work()}), roster=worksheet(tiny))
    for cell in ("test-square", "why", "test-mean"):
        open_answer(tiny, "mei-wu", cell, alone=True)(0)
    assert by_student(tiny)["mei-wu"].grade == 0
    sent, said = export(tiny)
    assert "Mei Wu" not in sent
    assert "Mei Wu not collected" in said


def test_an_earlier_download_does_not_undo_the_attempt_that_staff_chose(empty):
    collect_each(empty, (A, 4), (B, 4))
    command(empty, "attempts", "tiny", "mei-wu", "--use", 2)
    assert collect_each(empty, (A, 4)).held == {}
    assert shown(empty) == B


def test_downloads_can_be_collected_again_with_their_own_worksheets(empty):
    assert collect_each(empty, (A, None), (B, None), (A, 3)).held
    assert collect_each(empty, (B, 4), (A, 3)).held == {}
    assert shown(empty) == B


def with_columns(roster, order):
    rows = list(csv.reader(roster.read_text().splitlines()))
    text = io.StringIO()
    csv.writer(text).writerows([row[column] for column in order] for row in rows)
    return write(roster, text.getvalue())


@pytest.mark.parametrize(
    "order",
    [
        [8, 7, 6, 5, 4, 3, 2, 1, 0],
        [1, 0, 2, 3, 4, 5, 6, 7, 8],
        [0, 1, 2, 3, 4, 5, 6, 8, 7],
        [0, 1, 2, 4, 5, 6, 7, 8, 3],
    ],
    ids=["reversed", "name first", "times swapped", "status last"],
)
def test_moved_columns_are_read_in_english_and_named_as_the_cause_otherwise(untimed, order):
    with pytest.raises(CourseError, match="translated Moodle worksheet whose columns have been"):
        collect(untimed, with_columns(worksheet(untimed, headings=POLISH), order))
    collect(untimed, with_columns(worksheet(untimed), order))
    assert grades(untimed) == [3, 3]


def test_a_worksheet_without_its_names_is_refused_for_that(tiny):
    with pytest.raises(CourseError, match="Participant 104 has no name in the worksheet"):
        collect(tiny, with_columns(worksheet(tiny), [0, *range(2, 9)]))


def test_work_whose_row_has_another_name_is_listed(tiny):
    roster = worksheet(tiny)
    write(roster, roster.read_text().replace("Mei Wu", "Mei Roy"))
    [(name, remark)] = collect(tiny, roster).remarks
    assert name == "Mei Wu"
    assert "no time or status from lms.csv. Participant 104 is not named 'Mei Wu'" in remark
