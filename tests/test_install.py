"""The package as instructors get it: installed outside the checkout, run by an ordinary user."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from course.model.assignment import Assignment
from course.model.folder import Course
from course.update.template import GITIGNORE_TEMPLATE
from tests.courses import ROOT, by_student, hand_in

pytestmark = pytest.mark.slow
NOBODY = {"user": 65534, "group": 65534, "extra_groups": []} if os.geteuid() == 0 else {}
UV = [sys.executable, "-m", "uv", "--quiet"]


def shared_python():
    for python in (os.path.realpath(sys.executable), "/usr/bin/python3"):
        try:
            if not subprocess.run([python, "-c", "import tomllib"], cwd="/", **NOBODY).returncode:
                return python
        except OSError:
            continue
    pytest.skip("there is no Python 3.11 that an ordinary user may run")


@pytest.fixture
def home():
    with TemporaryDirectory() as folder:
        Path(folder).chmod(0o777)
        yield Path(folder)


def install(home, package, versions=("--constraint", ROOT / "requirements.txt")):
    subprocess.run([*UV, "venv", "--python", shared_python(), home / "venv"], check=True)
    options = ["--python", home / "venv", *versions]
    subprocess.run([*UV, "pip", "install", "--compile-bytecode", *options, package], check=True)


def course(home, *arguments, cwd=None, **identity):
    command, environment = home / "venv/bin/course", {"PATH": os.defpath, "HOME": str(home)}
    finished = subprocess.run(
        [command, *arguments],
        cwd=cwd or home,
        env=environment,
        capture_output=True,
        text=True,
        timeout=600,
        **identity,
    )
    assert finished.returncode == 0, finished.stderr
    return finished.stdout


def check_demo(home, **identity):
    said = course(home, "demo", "demo", **identity)
    assert "cannot confine" not in said
    assert (home / "demo/.gitignore").read_bytes() == GITIGNORE_TEMPLATE.read_bytes()
    rows = (home / "demo/upload.csv").read_text("utf-8-sig").splitlines()[1:]
    grades = {row.split(",")[0].strip('"'): float(row.split(",")[-1]) for row in rows}
    assert 0 < grades.pop("Slips") < 100
    assert grades == {"Right": 100, "Renamed": 100, "Blank": 0}  # the other three have no grade
    report = home / "demo/feedback/canvas-103/regularization/report.html"
    assert str(report) in said and "Penalty off the diagonal" in report.read_text("utf-8")


def test_from_a_wheel(home):
    subprocess.run([*UV, "build", "--out-dir", home / "dist", ROOT], check=True)
    install(home, *(home / "dist").glob("*.whl"))
    check_demo(home, **NOBODY)
    for folder, identity in (("ordinary", NOBODY), ("own", {})):
        course(home, "init", folder, **identity)
        assignment = Assignment.load(Course(home / folder), "ridge-in-practice")
        (packed,) = home.glob("venv/lib/*/site-packages/course/lesson/helpers/reference.py")
        secrets = [packed, home / folder / "helpers/reference.py", *(home / "dist").glob("*.whl")]
        for number, secret in enumerate(secrets):
            hand_in(assignment, f"s{number}", {"ex-2-6": f"open({str(secret)!r}, 'rb')"})
        course(home, "grade", assignment.name, "--jobs", "1", cwd=home / folder, **identity)
        results = [s.result.notebooks[assignment.name] for s in by_student(assignment).values()]
        errors = [result.answers["ex-2-6"].output.error.partition(":")[0] for result in results]
        assert errors == ["PermissionError"] * 3


def test_with_the_oldest_libraries_that_are_allowed(home):
    install(home, ROOT, ("--resolution", "lowest-direct"))
    check_demo(home)


def test_from_a_git_url(home):
    if not (ROOT / ".git").exists() or not shutil.which("git"):
        pytest.skip("this is not a git checkout")
    install(home, f"git+{ROOT.as_uri()}")
    course(home, "init", "new")
    assert (home / "new/source/regularization/2-ridge.ipynb").exists()
    check_demo(home)
