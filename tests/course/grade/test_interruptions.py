"""Kills, a full disk and two runs at once: the next run ends with right scores and all marks."""

import errno
import os
import random
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from course.grade.batch import grade
from course.records import Result
from course.store.gradebook import open_gradebook
from tests.courses import RIGHT, by_student, cell, graded, hand_in, make_course, run, write

pytestmark = pytest.mark.slow

CLASS = [f"s{number:02}" for number in range(40)]


def hand_in_round(assignment, number):
    """In every round each student's score changes. Returns the grades to expect."""
    expected = {}
    for place, student in enumerate(CLASS):
        right = (place + number) % 2
        square = f"def square(x):\n    return x * x + {1 - right}  # round {number}"
        hand_in(assignment, student, RIGHT | {"square": square})
        expected[student] = 3.5 + 2 * right
    return expected


def grades(assignment):
    return {student: status.grade for student, status in by_student(assignment).items()}


def mark_written_answers(assignment):
    marked = "manual_score = 0.5, needs_manual_grade = 0"
    with open_gradebook(assignment.course) as db:
        db.execute(f"UPDATE grade SET {marked} WHERE auto_score IS NULL")


def start(assignment):
    command = [sys.executable, "-P", "-m", "course", "grade", "tiny"]
    return psutil.Popen(command, cwd=assignment.course.root, stdout=subprocess.DEVNULL)


@pytest.fixture
def tiny(tmp_path):
    assignment = make_course(tmp_path / "course")
    hand_in_round(assignment, 0)
    grade(assignment)
    mark_written_answers(assignment)
    return assignment


def test_repeated_kills_at_random_points(tiny):
    rng, cut_short = random.Random(0), 0
    for number in range(1, 21):
        expected = hand_in_round(tiny, number)
        running = start(tiny)
        if number % 5:  # otherwise during start-up
            watched = tiny.course.autograded(rng.choice(CLASS[:30]), "tiny") / "result.json"
            before = watched.read_bytes()
            while running.poll() is None and watched.read_bytes() == before:
                time.sleep(0.002)
        time.sleep(rng.random() * (0.05 if number % 5 else 1.5))
        family = running.children(recursive=True)
        victims = rng.choice([[running], [running, *family], rng.sample(family, len(family) // 2)])
        for victim in victims:
            with suppress(psutil.NoSuchProcess):
                victim.send_signal(signal.SIGKILL)
        running.wait(120)
        _, alive = psutil.wait_procs(family, timeout=1)
        deadline = time.monotonic() + 30
        while alive and time.monotonic() < deadline:
            with suppress(psutil.NoSuchProcess):
                alive = [p for p in alive if p.is_running() and p.status() != psutil.STATUS_ZOMBIE]
        assert alive == []
        meanwhile = grades(tiny)
        assert all(meanwhile[student] in (None, expected[student]) for student in CLASS)
        cut_short += None in meanwhile.values()
        if number % 2 == 0:
            grade(tiny)
            assert grades(tiny) == expected
    assert cut_short >= 10


def test_a_worker_that_dies_half_way_through_a_reply(tmp_path):
    cut_off = "import gc, os\nfrom multiprocessing.connection import Connection as C\n"
    cut_off += "gc.unfreeze()\n"
    cut_off += "pipe = next(o for o in gc.get_objects() if isinstance(o, C) and not o.closed)\n"
    cut_off += "os.write(pipe.fileno(), bytes([0, 9, 9, 9, 0]))\nos._exit(1)"
    tiny = make_course(tmp_path, [graded("t", 0, cut_off, tags=["self-check"])])
    hand_in(tiny, "a", {})
    assert "was killed" in run(tmp_path, "course", "grade", "tiny", timeout=300).stderr


@pytest.mark.parametrize("tags", [["set-up"], ["self-check"]])
def test_a_module_that_ends_python_does_not_leave_the_command_waiting(tmp_path, tags):
    write(tmp_path / "quits.py", "import sys\nSTAFF_ONLY = True\nsys.exit('no data')")
    source = "from quits import VALUE"
    own = graded("t", 1, f"{source}\nVALUE.grade(f)", tags=tags)
    tiny = make_course(tmp_path, [cell("s", source, tags=tags) if "set-up" in tags else own])
    hand_in(tiny, "a", {})
    finished = run(tmp_path, "course", "grade", "tiny", timeout=120)
    assert finished.returncode == 1 and "no data" in finished.stderr


def test_two_at_once(tiny):
    expected = hand_in_round(tiny, 1)
    assert [running.wait(300) for running in [start(tiny), start(tiny)]] == [0, 0]
    assert grades(tiny) == expected


def test_a_write_that_fails_half_way(tiny, monkeypatch):
    write_bytes = Path.write_bytes
    importing = 2 * len(CLASS)  # writes, before the first run is stored
    for number, writes in enumerate([0, 1, importing, importing + 1, importing + 2], start=1):
        expected, allowed = hand_in_round(tiny, number), iter(range(writes))

        def nearly_full(path, content, allowed=allowed):
            if next(allowed, None) is None:
                write_bytes(path, content[:10])
                raise OSError(errno.ENOSPC, "No space left on device")
            return write_bytes(path, content)

        with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
            patch.setattr(Path, "write_bytes", nearly_full)
            grade(tiny)
        assert all(Result.load(tiny.course.autograded(student, "tiny")) for student in CLASS)
        assert all(grade in (None, expected[student]) for student, grade in grades(tiny).items())
        grade(tiny)
        assert grades(tiny) == expected


def test_a_disk_that_really_fills(tmp_path):
    mount = ["mount", "-t", "tmpfs", "-o", "size=4m", "tmpfs", tmp_path]
    if os.geteuid() or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("mounting a small disk needs root")
    try:
        tiny = make_course(tmp_path)
        for number, room in enumerate([0, 5_000, 75_000, 100_000]):
            expected = hand_in_round(tiny, number)
            for student in CLASS if number else ():  # results grow, and need new space
                (tiny.course.autograded(student, "tiny") / "sums.ipynb").unlink()
            free = psutil.disk_usage(str(tmp_path)).free
            (tmp_path / "ballast").write_bytes(bytes(max(free - room, 0)))
            finished = run(tmp_path, "course", "grade", "tiny")
            assert finished.returncode and "Traceback" not in finished.stderr, finished.stderr
            (tmp_path / "ballast").unlink()
            grade(tiny)
            if not number:
                mark_written_answers(tiny)
            assert grades(tiny) == expected
    finally:
        subprocess.run(["umount", "--lazy", tmp_path], check=True)
