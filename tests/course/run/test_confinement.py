"""The guards, tried on this test's own files, processes and loopback server."""

import errno
import os
import socket
import subprocess
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
import pytest

import course
from course.grade import workers
from course.grade.batch import grade
from course.model.errors import CourseError
from course.model.limits import Limits
from course.rebuild.notebook import Step
from course.run import starting
from course.run.chroot import Mirror
from course.run.launcher import CannotConfine, Launcher
from course.run.libraries import parts_without_secrets
from course.run.probe import REFUSALS, check_confinement
from course.run.session import Session
from tests.courses import (
    RIGHT,
    ROOT,
    SQUARE,
    automatic,
    by_student,
    cell,
    hand_in,
    make_course,
    set_limits,
    write,
)
from tests.kernels import as_root, in_an_old_container, refusing, without_landlock

LIMITS = Limits(seconds=2, scratch_mb=5)
SECRET = "the-grader-keeps-this"


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    assignment = make_course(tmp_path_factory.mktemp("course"))
    for name in (".git/HEAD", "gradebook.db", "helpers/reference.py", "submitted/b/tiny/n.ipynb"):
        write(assignment.course.root / name, SECRET)
    write(assignment.course.source("tiny") / "data/numbers.txt", "1 2 3")
    write(assignment.course.source("tiny") / "given.py", "")
    return assignment


def launcher_after(preexec_fn, assignment, workspace):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GRADER_TOKEN", SECRET)
        patch.setattr(subprocess, "Popen", partial(subprocess.Popen, preexec_fn=preexec_fn))
        launcher = Launcher(assignment, LIMITS, [], workspace)
    launcher.side_files = assignment.side_files
    return launcher


@pytest.fixture(
    scope="module",
    params=[
        pytest.param(None, id="as it is"),
        pytest.param(in_an_old_container, id="no Landlock", marks=[pytest.mark.slow, as_root]),
    ],
)
def launcher(request, tiny):
    with TemporaryDirectory() as workspace:
        yield launcher_after(request.param, tiny, Path(workspace))


@pytest.fixture
def session(launcher):
    session = Session(launcher)
    yield session
    session.close()


def attempt(session, code):
    return session.run(Step(f"import ctypes, os, socket, subprocess, sys\n{code}", True), True)


@pytest.mark.parametrize(
    "deed",
    [
        "open('{root}/source/tiny/sums.ipynb')",
        "open('{root}/helpers/reference.py')",
        "open('{root}/.git/HEAD')",
        "open('{root}/gradebook.db')",
        "open('{root}/submitted/b/tiny/n.ipynb')",
        "os.listdir('{root}/submitted')",
        "os.listdir('..')",
        f"open('{ROOT}/helpers/reference.py')",
        f"open('{course.__file__}')",
        "open('/proc/{pid}/environ')",
        "open('/proc/{pid}/mem')",
        "open('{root}/gradebook.db', 'a')",
        "open('{root}/new', 'w')",
        "open('../new', 'w')",
        "os.chroot('.')",
        "os.setuid(0)",
        "open(os.path.dirname(os.__file__) + '/new-file', 'w')",
        "os.truncate('{root}/gradebook.db', 0)",
        "os.remove('{root}/gradebook.db')",
        "os.rename('{root}/gradebook.db', 'mine')",
        "os.link('{root}/gradebook.db', 'mine')",
        "os.kill({pid}, 0)",
        "import fcntl; fcntl.fcntl(0, fcntl.F_SETOWN, {pid})",
        "import resource; resource.prlimit({pid}, resource.RLIMIT_CORE)",
        "import resource; resource.prlimit(0, resource.RLIMIT_AS, (-1, -1))",
        "os.fork() or os._exit(0)",
        "os.setsid()",
        "subprocess.Popen([sys.executable, '-c', 'pass'])",
        "socket.socket(socket.AF_UNIX)",
        "socket.socket(type=socket.SOCK_DGRAM)",
        "socket.socketpair(type=socket.SOCK_DGRAM)",
        "socket.socketpair()[0].connect('own.socket')",
        "import multiprocessing; multiprocessing.Pool(1)",
    ],
)
def test_student_code_cannot(tiny, session, deed):
    output = attempt(session, deed.format(root=tiny.course.root, pid=os.getpid()))
    assert output.error.startswith(REFUSALS), output
    assert tiny.course.gradebook.read_text() == SECRET


def test_it_cannot_reach_a_loopback_server(session):
    with socket.create_server(("127.0.0.1", 0)) as server:
        assert attempt(session, f"socket.create_connection({server.getsockname()})").error
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_it_cannot_change_a_files_mode_or_time(tiny, session):
    path = tiny.course.gradebook
    before = path.stat()
    attempt(session, f"os.chmod('{path}', 0)\nos.utime('{path}', (0, 0))")
    assert (path.stat().st_mode, path.stat().st_mtime) == (before.st_mode, before.st_mtime)


def test_its_environment_and_modules_hold_nothing_of_the_graders(session):
    text = attempt(session, "print(dict(os.environ))").text
    assert "MPLBACKEND" in text and SECRET not in text
    ours = "print({m.rpartition('.')[0] for m in sys.modules if m.startswith(('course.', 'help'))})"
    assert eval(attempt(session, ours).text) == {
        "course",
        "course.exercises",
        "course.exercises.evidence",
        "course.model",
        "course.run",
        "course.run.guard",
        "course.text",
    }


def test_ordinary_work_is_undisturbed(session):
    code = """
import shutil, tempfile, threading
shutil.copy('data/numbers.txt', tempfile.mkdtemp())
from sklearn.linear_model import Ridge
from sklearn.model_selection import cross_val_score
from sklearn.datasets import load_diabetes
scores = cross_val_score(Ridge(), *load_diabetes(return_X_y=True), n_jobs=-1)
worker = threading.Thread(target=print, args=(open('data/numbers.txt').read(), len(scores)))
worker.start(); worker.join()
import matplotlib.pyplot as plt
plt.plot([1, 2]); plt.show()
"""
    session.running().limits = Limits(seconds=60)
    output = attempt(session, code)
    assert (output.error, output.text, len(output.images)) == ("", "1 2 3 5\n", 1)


def test_thread_pools_and_asyncio_work(session):
    code = """
import asyncio, shutil, sqlite3, threading
from concurrent.futures import ThreadPoolExecutor
from multiprocessing.pool import ThreadPool
together = threading.Barrier(40)
with ThreadPool(40) as pool:
    print(len(pool.map(lambda n: (bytearray(10**5), together.wait()), range(40), 1)))
with ThreadPoolExecutor() as pool:
    print(sum(pool.map(abs, [-1, -2])))
async def both():
    return await asyncio.gather(asyncio.sleep(0.01, 1), asyncio.to_thread(abs, -2))
print(await both())
with sqlite3.connect('own.db') as db:
    db.execute('create table t (x)')
print(shutil.copy2('own.db', 'copy.db'))
"""
    output = attempt(session, code)
    assert (output.error, output.text) == ("", "40\n3\n[1, 2]\ncopy.db\n")


def test_a_students_files_are_there_and_shadow_nothing(launcher, tmp_path):
    names = ["own.py", "data/numbers.txt", "csv.py", "sklearn/__init__.py", "given/__init__.py"]
    files = {name: write(tmp_path / name, "theirs = 1") for name in names}
    (tmp_path / "link").symlink_to(files["own.py"])
    files |= {"link": tmp_path / "link", "../out": files["own.py"], "data": files["own.py"]}
    session = Session(launcher.with_files(files))
    code = """
import csv, given, importlib.util, own
print([hasattr(module, 'theirs') for module in (own, csv, given)], open('data/numbers.txt').read())
print(os.getcwd() in importlib.util.find_spec('sklearn').origin, os.path.exists('link'))
"""
    output = attempt(session, code)
    session.close()
    assert (output.error, output.text) == ("", "[True, False, False] theirs = 1\nFalse False\n")
    assert not list(launcher.workspace.rglob("out")) and not launcher.student_files


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("for n in range(10**9): open(str(n % 50), 'w').write('x' * 10**6)", "more than 5 MB"),
        (
            "import threading, time; threading.stack_size(2**16)\nwhile True:\n"
            "    threading.Thread(target=time.sleep, args=(9,)).start(); time.sleep(0.002)",
            "more than 64 threads",
        ),
        (
            "for n in range(3, 20):\n    try: os.write(n, b'{}\\n')\n    except OSError: pass",
            "crash",
        ),
    ],
)
def test_other_limits(session, code, reason):
    assert reason in attempt(session, code).error


def test_no_process_or_file_is_left(session):
    attempt(session, "open('file', 'w')\nimport threading\nthreading.Timer(99, id).start()")
    process = session.process
    session.close()
    Session(session.launcher).running().close()
    psutil.wait_procs([process.process], timeout=0.2)
    assert not process.process.is_running() or process.process.status() == psutil.STATUS_ZOMBIE
    assert not os.path.exists(process.scratch.name)  # noqa: PTH110


def test_a_kill_from_outside_is_not_the_students_crash(session):
    attempt(session, "os._exit(0)")
    assert not session.disturbed
    session.running().process.kill()
    attempt(session, "pass")
    assert session.disturbed


def test_a_folder_is_allowed_around_its_secret(tmp_path):
    for name in ("lib/numpy/a.py", "lib/course/lesson/a.ipynb"):
        write(tmp_path / name, "")
    (tmp_path / "lib64").symlink_to("lib")
    (tmp_path / "lib/shortcut").symlink_to("course/lesson")
    allowed = parts_without_secrets(tmp_path, [tmp_path / "lib/course"])
    assert list(allowed) == [tmp_path / "lib/numpy"]


def test_the_mirror_shares_only_read_only_files_and_leads_nowhere_else(tmp_path):
    modes = {"plain": 0o644, "private": 0o600, "anyones": 0o666}
    for name, mode in modes.items():
        write(tmp_path / "lib" / name, name).chmod(mode)
    secret = write(tmp_path / "lib/course/answers", SECRET)
    (tmp_path / "lib/shortcut").symlink_to(secret)
    (tmp_path / "lib64").symlink_to("lib")
    mirror = Mirror(tmp_path / "mirror", [secret.parent])
    mirror.add(tmp_path / "lib64")
    copies = {path.name: path for path in mirror.inside(tmp_path / "lib64").iterdir()}
    assert {name for name, path in copies.items() if path.exists()} == set(modes)
    assert [name for name in modes if copies[name].samefile(tmp_path / "lib" / name)] == ["plain"]
    assert {name: (tmp_path / "lib" / name).stat().st_mode & 0o777 for name in modes} == modes


def test_one_student_cannot_reach_another_who_is_running(launcher, session):
    other = Session(launcher)
    theirs = attempt(other, "open('answer', 'w').close(); print(os.path.abspath('answer'))").text
    errors = [attempt(session, f"open({theirs.strip()!r}, {mode!r})").error for mode in "rw"]
    other.close()
    assert [error.partition(":")[0] for error in errors] == ["PermissionError"] * 2


def test_the_self_check_passes_whatever_the_limits(tiny, launcher):
    check_confinement(tiny, launcher.with_limits(Limits(memory_mb=1, seconds=1e-9)))


def test_the_largest_limits_work_and_larger_ones_are_named(launcher, tmp_path):
    sizes = [name for name in Limits.model_fields if name not in ("confine", "seconds")]
    session = Session(launcher.with_limits(Limits(**dict.fromkeys(sizes, 10**12))))
    output = attempt(session, "import time; time.sleep(0.1); print(1)")
    session.close()
    assert (output.error, output.text) == ("", "1\n")
    other = make_course(tmp_path)
    for name in sizes:
        set_limits(other, **{name: 10**30})
        with pytest.raises(CourseError, match=f"course.toml: grading.{name}: .* less than"):
            other.course.grading  # noqa: B018


@pytest.mark.slow
def test_the_self_check_fails_where_a_rule_that_allows_has_no_effect(tiny, tmp_path):
    with pytest.raises(CannotConfine, match="could not read Python's libraries(.|\n)*/mnt/c"):
        check_confinement(tiny, launcher_after(refusing("landlock_add_rule", 0), tiny, tmp_path))


@as_root
@pytest.mark.slow
def test_with_neither_landlock_nor_chroot_nothing_runs(tiny):
    def neither():
        without_landlock()
        refusing("chroot", errno.EPERM)()

    with TemporaryDirectory() as workspace, pytest.raises(CannotConfine, match="none was run"):
        check_confinement(tiny, launcher_after(neither, tiny, Path(workspace)))


def test_a_kernel_of_any_name_may_lack_landlock():
    code = """
import os, platform
platform.release, os.geteuid = lambda: '6.1.123+', lambda: 1000
from course.run.confine import Confinement
Confinement(None, None)
"""
    python = [sys.executable, "-c", code]
    ended = subprocess.run(python, preexec_fn=without_landlock, capture_output=True, text=True)
    assert "OSError: this Linux has no Landlock" in ended.stderr.splitlines()[-1]


def test_the_self_check_fails_without_confinement(tiny, tmp_path):
    with pytest.raises(CannotConfine, match="could read the source"):
        check_confinement(tiny, Launcher(tiny, Limits(confine=False), [], tmp_path))


@pytest.mark.slow
def test_other_systems_are_told_the_ways_on_and_can_opt_out(tiny, tmp_path, monkeypatch):
    monkeypatch.setattr(starting, "ON_LINUX", False)
    with monkeypatch.context() as patch, pytest.raises(CannotConfine) as refusal:
        patch.setattr(subprocess, "Popen", None)
        Launcher(tiny, LIMITS, [], tmp_path)
    assert all(way in str(refusal.value) for way in ("WSL2", "container", "confine = false"))
    session = Session(Launcher(tiny, Limits(confine=False, seconds=0.5), [], tmp_path))
    output = attempt(session, "while True: pass\nprint(sys.executable)")
    session.close()
    assert output.text == f"{sys.executable}\n" and "more than 0.5 seconds" in output.error


@pytest.mark.slow
def test_scikit_learn_works_with_a_pandas_that_only_the_student_imports(tmp_path):
    tiny = make_course(tmp_path / "course", [cell("given", "import sklearn.preprocessing")])
    code = """loaded = "pandas" in sys.modules
import pandas, sklearn.preprocessing
scaler = sklearn.preprocessing.StandardScaler().set_output(transform="pandas")
print(loaded, scaler.fit_transform(pandas.DataFrame({"a": [1, 3]})).to_dict("list"))"""
    session = Session(Launcher(tiny, Limits(), [], tmp_path))
    output = attempt(session, code)
    session.close()
    assert output.text == "False {'a': [-1.0, 1.0]}\n", output.error


def grade_three(tiny):
    for student, square in (("a", SQUARE), ("b", "def square(x):\n    return x"), ("c", SQUARE)):
        hand_in(tiny, student, RIGHT | {"square": square})
    assert grade(tiny, jobs=3).faults == []
    return [automatic(status)["test-square"] for status in by_student(tiny).values()]


@pytest.mark.slow
def test_several_workers_grade_where_nothing_can_be_forked(tmp_path, monkeypatch):
    for module in (starting, workers):
        monkeypatch.setattr(module, "ON_LINUX", False)
    tiny = make_course(tmp_path)
    set_limits(tiny, confine=False)
    assert grade_three(tiny) == [2, 0, 2]


@as_root
@pytest.mark.slow
def test_several_workers_share_a_fork_server_without_landlock(tmp_path, monkeypatch):
    popen = partial(subprocess.Popen, preexec_fn=in_an_old_container)
    monkeypatch.setattr(subprocess, "Popen", popen)
    assert grade_three(make_course(tmp_path)) == [2, 0, 2]
