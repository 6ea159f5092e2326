"""Random terms. After every step the status, reports and export agree with a plain model."""

import csv
import itertools
import json
import os
import shutil
import sqlite3
import sys
from concurrent.futures import Future
from contextlib import closing, contextmanager, nullcontext
from copy import deepcopy
from dataclasses import dataclass, field
from datetime import timedelta
from functools import cache
from math import ceil
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from course.grade.replies import Graded
from course.model.assignment import Assignment
from course.model.errors import CourseError
from course.model.folder import SETTINGS_COPY, Course
from course.model.recorder import Observed
from course.records import Answer, CheckResult, NotebookResult, Verdict
from course.store.attempts import receipts_of
from course.store.gradebook import add_student, create, open_gradebook, update
from course.store.record import ClassRecord
from tests.classroom import give, open_answer, words
from tests.courses import by_student, graded, make_course, notebook, tiny_cells, write
from tests.downloads import FRIDAY, command, entries, set_deadlines, work, zip_of

NUMBERS = {"alima": 101, "mwu": 104}
TEAM = "student,group\nalima,Red\ndroy,Red"  # whose work is under alima's id
WORKSHEET = (
    "Identifier,Full name,Email address,Status,Grade,Maximum grade,Last modified (submission),"
    "Last modified (grade)\nParticipant 104,Mei Wu,mwu@example.edu,{status},,6.00,{time},-"
)
START = FRIDAY.replace(year=2021)  # so that whatever has no time is first seen after the deadline
DUE = START + timedelta(days=1)
CODE = {
    "right": "def square(x):\n    return x * x",
    "doubles": "def square(x):\n    return x * 2",
    "wrong": "def square(x):\n    return 0",
}
TESTS = {"strict": "assert square(3) == 9", "lax": "assert square(2) == 4"}
PASSES = {("right", "strict"), ("right", "lax"), ("doubles", "lax")}

students = st.sampled_from(sorted(NUMBERS))
works = st.tuples(st.sampled_from(sorted(CODE)), st.sampled_from(["Signs.", "Areas."]))
hours = st.sampled_from([1, 13, 30])
policies = st.fixed_dictionaries(
    {
        "attempt": st.sampled_from(["latest", "best"]),
        "percent": st.sampled_from([0, 10]),
        "extension": st.sampled_from([None, "alima", "droy"]),  # who gets 2 days
    }
)


@dataclass
class Student:
    """The model. A piece of work is a pair: a key of CODE, and the written answer."""

    attempts: list = field(default_factory=list)  # the work of each
    times: dict = field(default_factory=dict)  # by work, the latest last; None if unknown
    chosen: tuple | None = None
    graded: dict = field(default_factory=dict)  # the tests that each work was last graded with
    marks: dict = field(default_factory=dict)  # by written answer
    overrides: dict = field(default_factory=dict)  # by code: the score, and the automatic one
    is_dropped: bool = False
    exported: list = field(default_factory=list)  # since the LMS last held one, which is first
    exports: tuple = ()  # the numbers of the first and the last export with the latest of those
    was_uploaded: bool = False

    def arrives(self, work, time, sets_time):
        first = self.times.pop(work, time)
        self.times[work] = time if sets_time else first
        self.attempts.append(work)
        self.chosen = None


@dataclass
class Model:
    students: dict = field(default_factory=lambda: {name: Student() for name in NUMBERS})
    tests: str = "strict"
    policy: dict = field(default_factory=dict)
    moodles_days: int = 0  # of mwu's extension, by the last worksheet that could be read
    moodles_longest: int = 0
    is_moodles_unread: bool = False
    own_days: int | None = None  # of her extension in course.toml

    def due(self, name):
        """The student's due date, and whether a later one is in question."""
        if name == "alima":
            return DUE + timedelta(days=2 if self.policy["extension"] else 0), False
        is_in_doubt = self.is_moodles_unread or self.moodles_days < self.moodles_longest
        days = max(self.moodles_days, self.own_days or 0)
        return DUE + timedelta(days=days), is_in_doubt and self.own_days is None

    def automatic(self, work):
        return 2 * ((work[0], self.tests) in PASSES)

    def worth(self, name, work):
        """The most that the work can come to, and whether that is its grade."""
        student = self.students[name]
        due, is_in_doubt = self.due(name)
        days = max(ceil(((student.times[work] or due) - due) / timedelta(days=1)), 0)
        is_held = self.policy["percent"] and student.times[work] is None
        if days and is_in_doubt:
            is_held, days = self.policy["percent"], 0
        cost = 6 * min(days * self.policy["percent"], 100) / 100
        square, why = self.automatic(work), student.marks.get(work[1])
        if student.overrides:
            square, seen = student.overrides.get(work[0], (None, square))
            if seen != self.automatic(work):  # flagged
                square = why = None
        if student.graded.get(work) != self.tests:
            square = why = None
        most = 3 + (2 if square is None else square) + (1 if why is None else why)
        return max(round(most - cost, 6), 0), None not in (square, why) and not is_held

    def counted(self, name):
        student = self.students[name]
        latest_first = list(reversed(student.times))
        if student.chosen or self.policy["attempt"] == "latest":
            return student.chosen or latest_first[0]
        return max(latest_first, key=lambda work: self.worth(name, work))

    def is_graded(self, name):
        student = self.students[name]
        return bool(student.attempts) and student.graded.get(self.counted(name)) == self.tests

    def grade(self):
        for name in self.in_class():
            while not self.is_graded(name):
                self.students[name].graded[self.counted(name)] = self.tests

    def in_class(self):
        return [name for name, one in self.students.items() if one.attempts and not one.is_dropped]

    def grades(self):
        worths = {name: self.worth(name, self.counted(name)) for name in self.in_class()}
        return {name: most if is_final else None for name, (most, is_final) in worths.items()}


def content(pair):
    return work(square=CODE[pair[0]], why=pair[1])


def grades_in(assignment):
    return {name: one.grade for name, one in by_student(assignment).items() if one.handed_in}


def files_in(root, *folders):
    paths = (path for folder in folders for path in [root / folder, *(root / folder).rglob("*")])
    return {
        path.relative_to(root): path.read_bytes()
        for path in paths
        if path.is_file() and not path.name.endswith("class-report.html")
    }


@cache
def empty_gradebook():
    with TemporaryDirectory() as folder:
        create(Path(folder, "gradebook.db"))
        return Path(folder, "gradebook.db").read_bytes()


class Term(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.scratch = TemporaryDirectory()
        self.root, self.model = Path(self.scratch.name, "course"), Model()
        self.now, self.prose, self.backup = START, 0, None
        self.in_lms = {}  # the grades that the LMS has
        self.last_upload = {}  # which may not have reached it yet
        self.export_numbers = itertools.count()
        self.in_step = False  # whether the views are, so that a person sees what counts
        make_course(self.root)
        write(self.root / "gradebook.db", empty_gradebook())
        self.write_source()
        with open_gradebook(self.tiny.course) as db:
            add_student(db, "mwu", "Mei Wu", "mwu@example.edu", rename=True)
            # The gradebook file has only usernames, which her work from Moodle does not give.
            update(db, "student", "mwu", lms_user_id="mwu")

    def teardown(self):
        self.scratch.cleanup()

    def write_source(self):
        cells = tiny_cells()
        cells[4] = graded("test-square", 2, TESTS[self.model.tests])
        cells[:0] = [cells[0] | {"source": f"Paragraph {n}."} for n in range(self.prose)]
        for cell in cells:
            del cell["id"]
        write(self.root / "source/tiny/sums.ipynb", notebook(cells) | {"nbformat_minor": 4})
        self.tiny = Assignment.load(Course(self.root), "tiny")

    def run(self, *arguments, killed_at=None):
        """A command that writes. It may first be killed at one of its changes to the disk."""
        if killed_at is not None and hasattr(os, "fork"):
            if not (child := os.fork()):
                changes, events = itertools.count(), ("os.rename", "os.remove", "sqlite3.connect")
                sys.addaudithook(
                    lambda event, _: event in events and next(changes) == killed_at and os._exit(9)
                )
                try:
                    command(self.tiny, *arguments)
                finally:
                    os._exit(0)
            os.waitpid(child, 0)
            for name, grade in grades_in(self.tiny).items():
                assert grade in (None, self.before.get(name), self.model.grades()[name])
        said = command(self.tiny, *arguments)
        assert not list(self.root.rglob("*.draft"))
        return said

    kills = st.none() | st.integers(0, 24)

    @initialize(policy=policies, first=works, second=works)
    def begin(self, policy, first, second):
        self.change_policy(policy)
        self.collect("alima", first, 1, None)
        self.collect("mwu", second, 1, None)
        groups = write(self.root / "groups.csv", TEAM)
        self.run("export", "tiny", "--to", "all.csv", "--groups", groups)
        self.grade(None)
        self.mark("alima", 1, False)
        self.mark("mwu", 0.5, True)
        self.collect("alima", first, 30, None)  # the same work again, after the due date
        self.back_up()

    @rule(name=students, pair=works, wait=hours, killed_at=kills)
    def collect(self, name, pair, wait, killed_at):
        self.now += timedelta(hours=wait)
        sent = entries("Blackboard", NUMBERS[name], {"a.ipynb": content(pair)}, self.now)
        self.model.students[name].arrives(pair, self.now, sets_time=False)
        self.run("collect", "tiny", zip_of(self.root.parent / "in.zip", sent), killed_at=killed_at)
        self.in_step = True

    @precondition(lambda self: self.in_step)
    @rule(name=students, pair=works, wait=hours)
    def drop_in_by_hand(self, name, pair, wait):
        if pair != self.model.counted(name):
            self.now += timedelta(hours=wait)
            folder = self.tiny.course.submitted(name, "tiny")
            write(folder / "sums.ipynb", content(pair))
            write(folder / "timestamp.txt", f"{self.now} UTC")
            self.model.students[name].arrives(pair, self.now, sets_time=True)
            self.in_step = False

    @rule(name=students, pair=works)
    def collect_with_no_time(self, name, pair):
        student = self.model.students[name]
        sent = {f"{name}/copy {len(student.attempts)}.ipynb": content(pair)}
        student.arrives(pair, None, sets_time=False)
        self.run("collect", "tiny", zip_of(self.root.parent / "in.zip", sent))
        self.in_step = True

    @rule(killed_at=kills)
    def count_as_on_time(self, killed_at):
        for name in self.model.in_class() if self.model.policy["percent"] else ():
            times = self.model.students[name].times
            times |= {work: time or DUE for work, time in times.items()}
        self.run("deadlines", "tiny", "--on-time", killed_at=killed_at)
        self.in_step = True

    @rule()
    def drop_or_take_back(self):
        student = self.model.students["mwu"]
        self.run("drop", "mwu", *(["--undo"] if student.is_dropped else []))
        student.is_dropped = not student.is_dropped

    def worksheet(self, status="Submitted for grading", time="-"):
        """Writes Moodle's worksheet, which the next command is to read."""
        return write(self.root / "moodle.csv", WORKSHEET.format(status=status, time=time))

    @rule(newer=works, older=works)
    def collect_from_moodle_in_the_wrong_order(self, newer, older):
        student = self.model.students["mwu"]
        self.now += timedelta(hours=26)
        earlier = self.now - timedelta(hours=13)
        for number, (pair, time) in enumerate([(newer, self.now), (older, earlier)]):
            files = {f"copy {len(student.attempts) + number}.ipynb": content(pair)}
            sent = zip_of(self.root.parent / "in.zip", entries("Moodle", 104, files))
            self.run("collect", "tiny", sent, "--roster", self.worksheet(time=time))
        student.arrives(older, earlier, sets_time=False)
        student.arrives(newer, self.now, sets_time=False)
        student.attempts[-2:] = newer, older  # as they are numbered
        self.model.moodles_days = 0
        self.in_step = True

    def collect_from_moodle(self, tiny, pair, number):
        """Collects mwu's work with a worksheet that gives it the present time."""
        files = entries("Moodle", 104, {f"copy {number}.ipynb": content(pair)})
        sent = zip_of(self.root.parent / "in.zip", files)
        command(tiny, "collect", "tiny", sent, "--roster", self.worksheet(time=self.now))

    def hand_in_to_moodle(self, pair):
        """Gives the number of the download, which is collected at once."""
        student = self.model.students["mwu"]
        number = len(student.attempts)
        self.collect_from_moodle(self.tiny, pair, number)
        student.arrives(pair, self.now, sets_time=False)
        self.model.moodles_days = 0
        self.in_step = True
        return number

    @rule(pairs=st.lists(works, min_size=3, max_size=3, unique=True))
    def collect_older_zips_with_the_newer_worksheet(self, pairs):
        """One of them has been collected before, and the other has not."""
        older, forgotten, newer = pairs
        self.now += timedelta(hours=13)
        older_number = self.hand_in_to_moodle(older)
        self.now += timedelta(hours=13)
        newer_number = self.hand_in_to_moodle(newer)
        self.collect_from_moodle(self.tiny, older, older_number)
        if self.model.policy["attempt"] != "latest" or "mwu" not in self.model.in_class():
            return
        self.grade(None)
        # Nothing shows which of two new zips a time is for, so she has no grade until it is known.
        with self.in_a_copy() as tiny:
            self.collect_from_moodle(tiny, forgotten, newer_number + 1)
            assert "which attempt is the latest" in by_student(tiny)["mwu"].time_problem
            assert grades_in(tiny)["mwu"] is None
            self.collect_from_moodle(tiny, newer, newer_number)
            shown = tiny.course.submitted("mwu", "tiny") / "sums.ipynb"
            assert shown.read_bytes() == content(newer)
            assert grades_in(tiny) == self.model.grades()

    def sent_to_moodle(self, options):
        """Gives the grades that an export sends when Moodle has work from the present time."""
        with self.in_a_copy() as tiny:  # so that no export is on record
            roster = self.worksheet(time=self.now)
            command(tiny, "export", "tiny", "--into", roster, "--to", "up.csv", *options)
            rows = csv.DictReader((tiny.course.root / "up.csv").read_text().splitlines())
            return [float(row["Grade"]) for row in rows]

    @rule(first=works, second=works, options=st.sampled_from([[], ["--overwrite"]]))
    def export_when_moodle_has_newer_work(self, first, second, options):
        self.now += timedelta(hours=13)
        self.hand_in_to_moodle(first)
        self.mark("mwu", 1, False)
        self.now += timedelta(hours=13)  # when she hands in again
        assert self.sent_to_moodle(options) == []
        self.hand_in_to_moodle(second)
        self.mark("mwu", 1, False)
        grade = self.model.grades().get("mwu")
        assert self.sent_to_moodle(["--overwrite"]) == ([] if grade is None else [grade])

    @rule(pair=works)
    def collect_with_an_unknown_status(self, pair):
        sent = entries("Moodle", 104, {"new.ipynb": content(pair)})
        with pytest.raises(CourseError, match="Szkic"):
            roster = self.worksheet("Szkic", self.now)
            self.run(
                "collect", "tiny", zip_of(self.root.parent / "in.zip", sent), "--roster", roster
            )

    @rule(days=st.sampled_from([0, 1, 3, None]))
    def read_an_extension_from_moodle(self, days):
        """With 0 days there is none, and with None its date cannot be read."""
        model, status = self.model, "Submitted for grading"
        if days is None:
            status += " - Prolongation accordée jusqu’au : 8 mars 2021 17:00"
            model.is_moodles_unread = True
        else:
            model.moodles_days = days
        if days:
            status += f" - Extension granted until: {DUE + timedelta(days=days)}"
            model.moodles_longest = max(model.moodles_longest, days)
            model.is_moodles_unread = False
        self.run("export", "tiny", "--into", self.worksheet(status), "--to", "up.csv")
        self.in_step = False

    @rule(days=st.sampled_from([0, 2]), killed_at=kills)
    def extend_by_command_and_by_hand(self, days, killed_at):
        self.change_policy(self.model.policy | {"extension": None})
        self.before = self.model.grades()
        self.model.own_days = days
        extensions = write(self.root / "days.csv", f"student,days\nmwu,{days}")
        self.run("deadlines", "tiny", extensions, killed_at=killed_at)
        heading = "[deadlines.extensions]\n"
        text = (self.root / "course.toml").read_text()
        write(self.root / "course.toml", text.replace(heading, f"{heading}tiny.droy = 2\n"))
        self.model.policy["extension"] = "droy"

    @rule()
    def lose_the_settings_and_get_them_back(self):
        self.run("export", "tiny", "--to", "all.csv")
        (self.root / "course.toml").unlink()
        for arguments in (["status"], ["grade", "tiny"], ["export", "tiny", "--to", "all.csv"]):
            with pytest.raises(CourseError, match=SETTINGS_COPY):
                self.run(*arguments)
        shutil.copy(self.root / SETTINGS_COPY, self.root)

    @contextmanager
    def in_a_copy(self):
        copy = shutil.copytree(self.root, self.root.with_name("copy"))
        yield Assignment.load(Course(copy), "tiny")
        shutil.rmtree(copy)

    @precondition(lambda self: self.in_step)
    @rule()
    def restore_without_hidden_files(self):
        """Only the work that counts is left. A grade may then be asked about, but never differs."""
        with self.in_a_copy() as tiny:
            submitted = tiny.course.root / "submitted"
            shutil.rmtree(submitted)
            shutil.copytree(self.root / "submitted", submitted, ignore=shutil.ignore_patterns(".*"))
            command(tiny, "grade", "tiny", "--jobs", 1)
            restored = grades_in(tiny)
        for name, grade in self.model.grades().items():
            assert grade is None or restored[name] in (grade, None)

    @rule()
    def find_that_the_id_was_a_namesakes(self):
        if "mwu" not in self.model.in_class() or receipts_of(self.tiny)["mwu"].lms != "Moodle":
            return
        with self.in_a_copy() as tiny:
            with open_gradebook(tiny.course) as db:
                update(db, "student", "mwu", email="another@example.edu")
            command(tiny, "drop", "mwu")
            expected = self.model.grades()
            expected["mei-wu-104"] = expected.pop("mwu")
            assert grades_in(tiny) == expected

    @rule(name=students, grade=st.sampled_from([None, 5.75]))
    def appeal(self, name, grade):
        """With None, the instructor puts back the earliest grade that we know of."""
        self.in_lms[name] = grade or [*self.model.students[name].exported, 6][0]

    @rule(name=students)
    def clear_a_grade(self, name):
        self.in_lms.pop(name, None)

    def note_uploads(self):
        """One grade that has arrived shows that all of the same exports have."""
        in_class = {name: self.model.students[name] for name in self.model.in_class()}
        arrived = [
            one.exports
            for name, one in in_class.items()
            if one.exported[-1:] == [self.in_lms.get(name)]
        ]
        for one in in_class.values():
            one.was_uploaded |= one.exports in arrived

    @rule(overwrite=st.sampled_from([None, None, [], ["mwu"]]), is_uploaded=st.booleans())
    def export(self, overwrite, is_uploaded):
        rows = "".join(f"\n{name},{self.in_lms.get(name, '')}" for name in NUMBERS)
        write(self.root / "lms.csv", f"Username,tiny [Total Pts: 6] |7{rows}")
        expected = {}
        number = next(self.export_numbers)
        self.note_uploads()
        for name, grade in self.model.grades().items():
            student, held = self.model.students[name], self.in_lms.get(name)
            is_ours = [held] == student.exported[-1:]
            if held is not None and (is_ours or held not in student.exported):
                student.exported = [held] if is_ours else []
            is_forced = overwrite is not None and name in (overwrite or NUMBERS)
            is_blank = held is None and not student.was_uploaded
            if grade is not None and (is_ours or is_forced or is_blank):
                expected[name] = grade
                first = student.exports[0] if student.exported[-1:] == [grade] else number
                student.exports = first, number
                student.exported = [grade] if held == grade else [*student.exported, grade]
                student.was_uploaded |= held == grade
            elif grade is not None and held == grade:
                expected[name] = grade
        options = [] if overwrite is None else ["--overwrite", *overwrite]
        said = self.run("export", "tiny", "--into", "lms.csv", "--to", "up.csv", *options)
        _, *rows = csv.reader((self.root / "up.csv").read_text().splitlines())
        assert {name: float(grade) for name, grade in rows} == expected
        for name, grade in expected.items():
            if self.in_lms.get(name, grade) != grade:
                assert f"{name} {self.in_lms[name]} {grade:g} " in " ".join(said.split())
        self.last_upload = expected
        if is_uploaded:
            self.upload()

    @rule()
    def upload(self):
        self.in_lms |= self.last_upload
        self.last_upload = {}

    @rule(is_confined=st.booleans())
    def start_the_next_term(self, is_confined):
        settings = self.root / "course.toml"
        text = settings.read_text()
        write(settings, text if is_confined else text.replace("confine = true", "confine = false"))
        before, new = files_in(self.root, "."), self.root.with_name("next")
        self.run("init", new, "--from", self.root)
        assert files_in(self.root, ".") == before
        carried = b"".join(files_in(new, ".").values())
        assert not any(sign in carried for sign in (b"alima", b"mwu", b"droy", b"Signs.", b"2021"))
        assert Course(new).grading.confine
        shutil.rmtree(new)
        write(settings, text)

    @rule()
    def edit_a_test(self):
        self.model.tests = "lax" if self.model.tests == "strict" else "strict"
        self.write_source()
        self.in_step = False

    @rule()
    def edit_prose(self):
        self.prose += 1
        self.write_source()

    @rule(killed_at=kills)
    def grade(self, killed_at):
        self.model.grade()
        self.run("grade", "tiny", "--jobs", 1, killed_at=killed_at)
        self.in_step = True

    @rule(name=students, score=st.sampled_from([0, 0.5, 1]), in_formgrader=st.booleans())
    def mark(self, name, score, in_formgrader):
        if name not in self.model.in_class():
            return
        if not self.model.is_graded(name):
            self.grade(None)
        if in_formgrader and self.in_step:
            give(self.tiny, name, score)
        else:
            open_answer(self.tiny, name, alone=True)(score)
        counted = self.model.counted(name)
        self.model.students[name].marks[counted[1]] = score
        self.in_step &= counted == self.model.counted(name)

    @rule(name=students, score=st.sampled_from([0.5, 1.5]))
    def override(self, name, score):
        if name in self.model.in_class() and self.model.is_graded(name):
            open_answer(self.tiny, name, "test-square", alone=True)(score)
            counted = self.model.counted(name)
            self.model.students[name].overrides[counted[0]] = score, self.model.automatic(counted)

    @rule(name=students, number=st.integers(0, 3))
    def choose_an_attempt(self, name, number):
        if name not in self.model.in_class():
            return
        student = self.model.students[name]
        number = min(number, len(student.attempts))
        student.chosen = student.attempts[number - 1] if number else None
        self.run("attempts", "tiny", name, *(["--use", number] if number else ["--reset"]))

    @rule(policy=policies)
    def change_policy(self, policy):
        lines = [f'attempt = "{policy["attempt"]}"', f"percent_per_day = {policy['percent']}"]
        lines.append(f"due.tiny = {DUE}")
        if policy["extension"]:
            lines.append(f"extensions.tiny.{policy['extension']} = 2")
        set_deadlines(self.tiny, "\n".join(lines))
        self.model.policy, self.in_step = dict(policy), False
        self.model.own_days = None

    @rule()
    def back_up(self):
        self.backup = self.tiny.course.gradebook.read_bytes(), deepcopy(self.model.students)

    @rule()
    def restore_the_backup(self):
        self.tiny.course.gradebook.write_bytes(self.backup[0])
        for name, old in deepcopy(self.backup[1]).items():
            student = self.model.students[name]
            student.marks, student.overrides = old.marks, old.overrides
            student.is_dropped, student.exported = old.is_dropped, old.exported
            student.exports, student.was_uploaded = old.exports, old.was_uploaded
        self.in_step = False

    @invariant()
    def status_reports_and_export_agree_with_the_model(self):
        expected = self.before = self.model.grades()
        stored = files_in(self.root, "submitted", "autograded", "gradebook.db")
        assert grades_in(self.tiny) == expected
        command(self.tiny, "feedback", "tiny")
        assert files_in(self.root, "submitted", "autograded", "gradebook.db") == stored
        for name, grade in expected.items():
            text = words(self.tiny.course.feedback(name, "tiny") / "report.html")
            assert ("no final grade" if grade is None else f" {grade:g} / 6 ") in text

        # In a copy, because exporting brings nbgrader's tables in step.
        with self.in_a_copy() as other:
            decisions = self.decisions(other)
            command(other, "export", "tiny", "--to", "grades.csv")
            assert self.decisions(other) == decisions
            lines = (other.course.root / "grades.csv").read_text("utf-8-sig").splitlines()
            rows = csv.DictReader(lines)
            exported = {r["student"]: float(r["grade"]) if r["grade"] else None for r in rows}
            assert exported == expected | {"droy": expected["alima"]}
            self.check_views_and_rebuild_them(other, expected)

    def decisions(self, tiny):
        with closing(sqlite3.connect(tiny.course.gradebook)) as db:
            return db.execute("SELECT * FROM course_decision").fetchall()

    def check_views_and_rebuild_them(self, tiny, expected):
        def check():
            ClassRecord(tiny).sync()
            assert grades_in(tiny) == expected
            with closing(sqlite3.connect(tiny.course.gradebook)) as db:
                scores = dict(db.execute(NBGRADERS_GRADES))
            for name, grade in expected.items():
                shown = tiny.course.submitted(name, "tiny") / "sums.ipynb"
                assert shown.read_bytes() == content(self.model.counted(name))
                assert grade is None or scores[name] == pytest.approx(grade)

        check()
        for path in tiny.course.root.glob("[as]*ed/*/tiny/*"):
            if path.name not in (".attempts", ".runs"):
                path.unlink()
        with closing(sqlite3.connect(tiny.course.gradebook)) as db, db:
            for table in ("grade", "comment", "submitted_notebook", "submitted_assignment"):
                db.execute(f"DELETE FROM {table}")
        check()


NBGRADERS_GRADES = """
    SELECT student_id, total(coalesce(manual_score, auto_score))
        - coalesce(late_submission_penalty, 0)
    FROM grade JOIN submitted_notebook copy ON copy.id = grade.notebook_id
    JOIN submitted_assignment submission ON submission.id = copy.assignment_id GROUP BY student_id
"""


def finished(value):
    future = Future()
    future.set_result(value)
    return future


def grade_plainly(workers, students):
    """Stands in for the worker processes, which take seconds to start."""
    assignment = workers[0].assignment
    for student in students:
        path = assignment.course.submitted(student, "tiny") / "sums.ipynb"
        own = {cell["id"]: cell["source"] for cell in json.loads(path.read_bytes())["cells"]}
        answers = {n: Answer(source=own[n], attempted=True) for n in ("square", "mean", "why")}
        test = next(cell for _, cell in assignment.graded_cells if cell.name == "test-square")
        try:
            exec(f"{own['square']}\n{test.source}", {})
            earned = {"test-square": 2, "test-mean": 3}
        except AssertionError:
            earned = {"test-square": 0, "test-mean": 3}
        checks = {name: CheckResult(title="", earned=n, points=3) for name, n in earned.items()}
        verdicts = {name: Verdict(checks=[check]) for name, check in checks.items()}
        read = NotebookResult(file="sums.ipynb", answers=answers, verdicts=verdicts)
        yield student, finished(Graded({"sums": read}, [], {"sums.ipynb": path.read_text()}))


@pytest.fixture
def plain_grader(monkeypatch):
    def ask(question):
        return finished({"source_faults": [], "observed": Observed()}[question])

    def start_workers(assignment, *_):
        return nullcontext([SimpleNamespace(assignment=assignment, ask=ask)])

    monkeypatch.setattr("course.model.reads.Surroundings.find_providers", lambda _: None)

    monkeypatch.setattr("course.grade.batch.server_links", lambda jobs: nullcontext([]))
    monkeypatch.setattr("course.grade.workers.start_workers", start_workers)
    monkeypatch.setattr("course.grade.workers.grade_all", grade_plainly)


def run_terms(count, steps):
    options = settings(
        max_examples=count,
        stateful_step_count=steps,
        derandomize=True,
        database=None,
        deadline=None,
        phases=[Phase.generate],  # shrinking would take many minutes
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(Term, settings=options)


def test_a_few_short_terms(plain_grader):
    run_terms(2, 12)


@pytest.mark.parametrize(
    ("step", "arguments"),
    [
        (
            Term.collect_older_zips_with_the_newer_worksheet,
            [[("wrong", "Signs."), ("doubles", "Areas."), ("right", "Signs.")]],
        ),
        (
            Term.export_when_moodle_has_newer_work,
            [("wrong", "Signs."), ("right", "Areas."), ["--overwrite"]],
        ),
    ],
    ids=["older zips", "newer work"],
)
def test_a_term_in_which_moodle_and_a_download_disagree(plain_grader, step, arguments):
    term, right = Term(), ("right", "Signs.")
    term.begin({"attempt": "latest", "percent": 0, "extension": None}, right, right)
    step(term, *arguments)
    term.status_reports_and_export_agree_with_the_model()
    assert grades_in(term.tiny)["mwu"] is not None
    term.teardown()


@pytest.mark.slow
def test_a_term_with_the_steps_that_chance_seldom_puts_in_order(plain_grader):
    term, right = Term(), ("right", "Signs.")
    term.begin({"attempt": "latest", "percent": 10, "extension": None}, right, right)
    steps = [
        (term.mark, "mwu", 1, False),
        (term.export, None, True),
        (term.mark, "alima", 0.5, False),
        (term.appeal, "mwu", 5.75),
        (term.export, None, True),
        (term.appeal, "alima", None),
        (term.export, None, True),
        (term.drop_or_take_back,),
        (term.collect_with_no_time, "mwu", ("doubles", "Signs.")),
        (term.edit_a_test,),
        (term.grade, None),
        (term.export, [], True),
        (term.drop_or_take_back,),
        (term.grade, None),
        (term.count_as_on_time, 3),
        (term.export, None, True),
        (term.export, ["mwu"], False),
        (term.export, None, False),
        (term.export, ["mwu"], True),
        (term.clear_a_grade, "mwu"),
        (term.export, None, True),
        (term.export, ["mwu"], True),
        (term.collect_from_moodle_in_the_wrong_order, right, ("wrong", "Areas.")),
        (term.collect_with_an_unknown_status, right),
        (term.collect_from_moodle_in_the_wrong_order, ("wrong", "Signs."), right),
        (term.grade, None),
        (term.read_an_extension_from_moodle, None),
        (term.read_an_extension_from_moodle, 3),
        (term.find_that_the_id_was_a_namesakes,),
        (term.read_an_extension_from_moodle, 0),
        (term.extend_by_command_and_by_hand, 2, 1),
        (term.find_that_the_id_was_a_namesakes,),
        (term.collect, "alima", ("wrong", "Signs."), 1, None),
        (term.grade, None),
        (term.restore_without_hidden_files,),
        (term.lose_the_settings_and_get_them_back,),
        (term.start_the_next_term, False),
        (term.restore_the_backup,),
    ]
    for step, *arguments in steps:
        step(*arguments)
        term.status_reports_and_export_agree_with_the_model()
    assert term.in_lms == {"alima": 5.5, "mwu": 6}
    term.teardown()


@pytest.mark.slow
def test_many_long_terms(plain_grader):
    run_terms(int(os.environ.get("TERMS", 6)), 40)


@pytest.mark.slow
def test_terms_with_the_real_grader():
    run_terms(3, 15)
