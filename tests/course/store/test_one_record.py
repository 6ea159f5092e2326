"""Ways in which two parts of a course could come to disagree about a grade."""

import json
import shutil
from datetime import timedelta

import pytest

from course.grade.batch import grade
from course.model.assignment import Assignment
from course.model.errors import CourseError
from course.model.folder import Course
from course.model.status import State
from tests.classroom import give
from tests.courses import (
    RIGHT,
    answer,
    by_student,
    graded,
    hand_in,
    make_course,
    notebook,
    prose,
    run,
    tiny_cells,
    write,
)
from tests.downloads import FRIDAY, command, entries, set_deadlines, take, work

SUNDAY = FRIDAY + timedelta(days=2)
POLICY = "percent_per_day = 10\ndue.tiny = 2027-03-05 17:00:00"
FIRST, SECOND = work(why="First thoughts."), work(why="Second thoughts.")


def grades(tiny):
    return {student: status.grade for student, status in by_student(tiny).items()}


def send(tiny, content, time=FRIDAY, **more):
    return take(tiny, entries("Blackboard", 101, {"a.ipynb": content} | more, time))


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    """alima was 2 days late, and Canvas marked canvas-104 late. Both have 6 points of 6."""
    tiny = make_course(tmp_path_factory.mktemp("marked") / "course")
    set_deadlines(tiny, POLICY)
    send(tiny, FIRST, SUNDAY)
    take(tiny, entries("Canvas", 104, {"a.ipynb": FIRST}, late=True))
    grade(tiny, jobs=1)
    for student in ("alima", "canvas-104"):
        give(tiny, student, 1)
    assert grades(tiny) == {"alima": 4.8, "canvas-104": None}
    return tiny.course.root


@pytest.fixture
def tiny(marked, tmp_path):
    return Assignment.load(Course(shutil.copytree(marked, tmp_path / "course")), "tiny")


@pytest.fixture
def empty(tmp_path):
    tiny = make_course(tmp_path / "course")
    set_deadlines(tiny, POLICY)
    return tiny


@pytest.mark.slow
@pytest.mark.parametrize("force", [False, True])
def test_the_best_attempt_is_the_best_under_changed_data(tmp_path, force):
    reads = "import json\nfrom pathlib import Path\n"
    reads += (
        "def cases():\n    return json.loads(Path(__file__).with_name('cases.json').read_text())"
    )
    write(tmp_path / "course/helpers/__init__.py", f"STAFF_ONLY = True\n{reads}")
    data = write(tmp_path / "course/helpers/cases.json", "[2]")
    hidden = "from helpers import cases\nassert all(square(x) == x * x for x in cases())"
    cells = [*tiny_cells()[:4], graded("test-square", 2, hidden)]
    tiny = make_course(tmp_path / "course", cells)
    set_deadlines(tiny, 'attempt = "best"')
    for hour, factor in enumerate([3, 2]):
        code = f"def square(x):\n    return {factor} * x"
        send(tiny, work(cells, square=code), FRIDAY + timedelta(hours=hour))
        grade(tiny, jobs=1)
    assert (grades(tiny), by_student(tiny)["alima"].counted.version.number) == ({"alima": 2}, 2)
    write(data, "[3]")
    assert grade(tiny, jobs=1, force=force).graded == ["alima"]
    assert (grades(tiny), by_student(tiny)["alima"].counted.version.number) == ({"alima": 2}, 1)


@pytest.mark.slow
def test_a_complete_attempt_beats_one_that_lacks_a_notebook(empty):
    cube = "def cube(x):\n    return x**3"
    cubes = [prose("t", "# Cubes"), answer("cube", cube), graded("tc", 1, "assert cube(2) == 8")]
    write(empty.course.source("tiny") / "cubes.ipynb", notebook(cubes))
    tiny = Assignment.load(empty.course, "tiny")
    set_deadlines(tiny, f'{POLICY}\nattempt = "best"')
    send(tiny, FIRST)
    send(tiny, FIRST, SUNDAY, **{"b.ipynb": work(cubes)})
    grade(tiny, jobs=1)
    give(tiny, "alima", 1)
    status = by_student(tiny)["alima"]
    assert (status.grade, status.counted.version.number) == (5.6, 2)
    assert "Attempt 1 could be worth 6, but it lacks a notebook" in status.concerns[0]


def test_a_withdrawn_extension_does_not_return_with_a_backup(tiny):
    set_deadlines(tiny, f"{POLICY}\nextensions.tiny.alima = 5")
    command(tiny, "export", "tiny", "--to", "grades.csv")
    backup = tiny.course.gradebook.read_bytes()
    assert b"1970-01-06" in backup and grades(tiny)["alima"] == 6
    set_deadlines(tiny, POLICY)
    command(tiny, "export", "tiny", "--to", "grades.csv")
    tiny.course.gradebook.write_bytes(backup)
    assert grades(tiny)["alima"] == 4.8


def test_late_work_stays_late_in_a_copy_without_hidden_files(tiny):
    submitted = tiny.course.root / "submitted"
    original = submitted.rename(tiny.course.root / "original")
    shutil.copytree(original, submitted, ignore=shutil.ignore_patterns(".*"))
    for _ in range(2):
        assert grades(tiny) == {"alima": 4.8, "canvas-104": None}
        assert "marked late by Canvas" in by_student(tiny)["canvas-104"].reason
        assert grade(tiny).graded == []


def test_a_paragraph_in_a_notebook_with_no_cell_ids_changes_nothing(tmp_path):
    def course_with(*paragraphs):
        cells = [*paragraphs, *tiny_cells()]
        cells[-10]["metadata"] = {}  # the imports, which then have no name but their position
        return make_course(tmp_path, [{k: v for k, v in c.items() if k != "id"} for c in cells])

    tiny = course_with()
    hand_in(tiny, "ana", RIGHT)
    grade(tiny, jobs=1)
    give(tiny, "ana", 1)
    assert grades(course_with(prose("new", "One more word."))) == {"ana": 6}


@pytest.mark.slow
def test_autograded_holds_the_students_module_and_never_the_solved_one(empty):
    solved = "### BEGIN SOLUTION\nx = 'secret'\n### END SOLUTION"
    write(empty.course.source("tiny") / "tools.py", solved)
    tiny = Assignment.load(empty.course, "tiny")
    send(tiny, FIRST, **{"tools.py": "x = 'mine'"})
    hand_in(tiny, "none", RIGHT)
    grade(tiny, jobs=1)
    assert (tiny.course.autograded("alima", "tiny") / "tools.py").read_text() == "x = 'mine'"
    assert not (tiny.course.autograded("none", "tiny") / "tools.py").exists()


@pytest.mark.parametrize("first_day", [5, None])
def test_a_fresh_worksheet_corrects_the_time_from_a_stale_one(empty, tmp_path, first_day):
    def collect(content, day):
        heading = "Identifier,Full name,Grade,Last modified (submission)"
        row = f'Participant 101,Ana Lima,,"{day} March 2027, 1:20 PM"'
        roster = write(tmp_path / "worksheet.csv", f"{heading}\n{row}") if day else None
        take(empty, entries("Moodle", 101, {"a.ipynb": content}), roster=roster)
        return by_student(empty)["ana-lima"].lateness

    collect(FIRST, first_day)
    assert collect(SECOND, 5).undecided == bool(first_day)
    assert collect(SECOND, 7).cost == 1.2
    assert collect(SECOND, 5).cost == 1.2


def test_a_renamed_module_is_a_new_attempt(empty):
    for name in ("tools(2).py", "tools.py"):
        outcome = take(empty, entries("Moodle", 101, {"a.ipynb": FIRST, name: "x = 1"}))
        assert outcome.changed == ["ana-lima"]
    assert (empty.course.submitted("ana-lima", "tiny") / "tools.py").exists()


@pytest.mark.parametrize(("longer", "shorter"), [(101, 104), (104, 101)])
def test_the_longest_extension_in_a_group_holds(empty, tmp_path, longer, shorter):
    groups = write(tmp_path / "groups.csv", "canvas_user_id,group_name\n101,A\n104,A")
    take(empty, entries("Canvas", 101, {"a.ipynb": FIRST}, late=True), groups=groups)
    for rows in (f"{longer},2027-03-09 12:00,5", f"{shorter},,2"):
        path = write(tmp_path / "dates.csv", f"student,submitted,extension\n{rows}")
        command(empty, "deadlines", "tiny", path)
        assert by_student(empty)["canvas-101"].lateness.remark == ""


@pytest.mark.slow
def test_a_new_version_of_a_library_is_told_and_regraded(tiny, tmp_path, monkeypatch, capsys):
    hand_in(tiny, "second-half", RIGHT)
    (tmp_path / "site/numpy-99.0.dist-info").mkdir(parents=True)
    monkeypatch.syspath_prepend(tmp_path / "site")
    assert grade(tiny, jobs=1).graded == ["alima", "canvas-104", "second-half"]
    assert "to 99.0. That work is graded again." in " ".join(capsys.readouterr().out.split())
    assert grade(tiny).graded == [] and grades(tiny)["alima"] == 4.8


STORED = [
    "submitted/canvas-104/tiny/.receipt.json",
    "submitted/canvas-104/tiny/.attempts/*/.receipt.json",
    "autograded/canvas-104/tiny/.runs/*.jsonl",
]


@pytest.mark.parametrize("share", [0, 0.01, 0.5, 0.99])
@pytest.mark.parametrize("pattern", STORED)
def test_a_students_file_that_is_cut_off_is_named_and_stops_nobody_else(tiny, pattern, share):
    (path,) = tiny.course.root.glob(pattern)
    path.write_bytes(path.read_bytes()[: int(share * path.stat().st_size)])
    assert grades(tiny) == {"alima": 4.8, "canvas-104": None}
    assert f"{path} is cut off" in by_student(tiny)["canvas-104"].reason
    path.unlink()
    assert grades(tiny) == {"alima": 4.8, "canvas-104": None}


@pytest.mark.parametrize("lines", [1, 2, 3])
def test_a_run_that_is_cut_off_at_the_end_of_a_line_is_named_too(tiny, lines):
    (path,) = tiny.course.root.glob(STORED[-1])
    path.write_bytes(b"".join(path.read_bytes().splitlines(keepends=True)[:lines]))
    assert f"{path} is cut off" in by_student(tiny)["canvas-104"].reason


@pytest.mark.parametrize("pattern", [*STORED, "submitted/tiny.groups.json"])
def test_a_later_format_is_named(tiny, pattern):
    write(tiny.course.root / "submitted/tiny.groups.json", {"format": 1})
    (path,) = tiny.course.root.glob(pattern)
    first, *rest = path.read_text().split("\n")
    path.write_text("\n".join([json.dumps(json.loads(first) | {"format": 99}), *rest]))
    with pytest.raises(CourseError, match=f"{path.name} was written by a newer version"):
        by_student(tiny)


@pytest.mark.parametrize("name", ["submitted/tiny.groups.json", "gradebook.db"])
def test_a_file_of_the_whole_class_that_is_cut_off_is_named(tiny, name):
    write(tiny.course.root / "submitted/tiny.groups.json", {"format": 1})
    path = tiny.course.root / name
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    said = run(tiny.course.root, "course", "status", "tiny").stderr
    assert path.name in said and "Traceback" not in said


def test_a_result_that_is_cut_off_is_written_again(tiny):
    path = tiny.course.autograded("alima", "tiny") / "result.json"
    whole = path.read_bytes()
    path.write_bytes(whole[:50])
    assert by_student(tiny)["alima"].state is State.GRADED
    assert grade(tiny).graded == [] and path.read_bytes() == whole


@pytest.mark.parametrize("way", ["../../../../../source/tiny", "link"])
def test_a_record_that_came_with_a_students_files_cannot_reach_the_answers(tiny, way):
    (path,) = tiny.course.root.glob("submitted/alima/tiny/.attempts/*/.receipt.json")
    path.with_name("link").symlink_to(tiny.course.source("tiny"))
    path.write_text(path.read_text().replace('"a.ipynb"', f'"{way}/sums.ipynb"'))
    assert grade(tiny).graded == [] and "outside itself" in by_student(tiny)["alima"].reason
    assert (tiny.course.submitted("alima", "tiny") / "sums.ipynb").read_bytes() == FIRST
