"""Settings cannot vanish, and extensions from a command and by hand stand together."""

import re
import shutil
import subprocess
import tomllib
from datetime import timedelta

import pytest

from course.cli.grade import grade_and_report
from course.model.errors import CourseError
from course.model.folder import Course
from course.model.policy import DeadlinePolicy
from tests.courses import ROOT, make_course, run, set_limits, write
from tests.downloads import command, take, work

PLAIN_CONFIG = "c.CourseDirectory.course_id = 'sums101'"
SHIPPED = (ROOT / "course.toml").read_text()
HEADING = "[deadlines.extensions]\n"
# As `course deadlines` of version 0.3.0 left the file.
OWN_TABLE = SHIPPED.replace("[site]", "[deadlines.extensions.tiny]\nana = 1  # ill\n\n[site]")


@pytest.fixture
def tiny(tmp_path):
    tiny = make_course(tmp_path / "course")
    take(tiny, {"ana/a.ipynb": work(), "bo/a.ipynb": work(), "j.doe/a.ipynb": work()})
    return tiny


@pytest.mark.parametrize(
    "arguments",
    ["status tiny", "status", "grade tiny", "export tiny --to a.csv", "site", "release", "update"],
)
def test_a_folder_that_has_lost_its_settings_is_refused(tiny, arguments):
    page = write(tiny.course.root / "site/index.html", "The lesson")
    (tiny.course.root / "course.toml").unlink()
    with pytest.raises(CourseError, match="course.toml is missing"):
        command(tiny, *arguments.split())
    assert page.read_text() == "The lesson"


@pytest.mark.slow
@pytest.mark.parametrize("arguments", ["autograde tiny", "export"])
def test_nbgraders_commands_are_refused_too(tiny, arguments):
    (tiny.course.root / "course.toml").unlink()
    finished = run(tiny.course.root, "nbgrader", *arguments.split())
    assert finished.returncode != 0
    assert "course.toml is missing" in finished.stderr
    assert "Traceback" not in finished.stderr


def test_the_next_term_is_not_started_from_lost_settings(tiny, tmp_path):
    (tiny.course.root / "course.toml").unlink()
    with pytest.raises(CourseError, match="course.toml is missing"):
        command(tiny, "init", tmp_path / "next", "--from", tiny.course.root)


def test_the_refusal_names_a_copy_with_the_latest_extensions(tiny):
    root = tiny.course.root
    write(root / "nbgrader_config.py", PLAIN_CONFIG)  # so the copy is the only sign
    command(tiny, "deadlines", "tiny", write(root / "days.csv", "student,days\nana,2"))
    (root / "course.toml").unlink()
    with pytest.raises(CourseError) as refusal:
        command(tiny, "status", "tiny")
    copy = re.search(r"\.course-backups\S+toml", str(refusal.value))[0]
    shutil.copy(root / copy, root)
    assert extensions(tiny) == {"ana": 2}


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_the_refusal_says_how_to_undo_what_git_pull_did(tmp_path):
    def git(folder, *arguments):
        person = ["-c", "user.name=Colleague", "-c", "user.email=colleague@example.edu"]
        line = ["git", *person, *arguments]
        return subprocess.run(line, cwd=folder, check=True, capture_output=True, text=True).stdout

    mine = make_course(tmp_path / "mine").course.root
    theirs = tmp_path / "theirs"
    for step in ["init", "add .", "commit -m Start", "clone . ../theirs"]:
        git(mine, *step.split())
    git(mine, "rm", "--cached", "course.toml")
    git(mine, "commit", "-m", "Upgrade")
    git(theirs, "pull")
    with pytest.raises(CourseError) as refusal:
        Course.around(theirs)
    find, restore = re.findall(r"`git (.*?)`", str(refusal.value))
    commit = git(theirs, *find.split()).split()[0]
    git(theirs, *restore.replace("COMMIT", commit).split())
    assert (Course.around(theirs).root / "course.toml").read_text() == SHIPPED


def test_a_plain_nbgrader_folder_needs_no_settings(tmp_path):
    tiny = make_course(tmp_path / "course")
    (tiny.course.root / "course.toml").unlink()
    write(tiny.course.root / "nbgrader_config.py", PLAIN_CONFIG)
    take(tiny, {"ana/a.ipynb": work()})
    assert "1 not yet marked" in command(tiny, "status", "tiny")


def extensions(tiny):
    given = DeadlinePolicy.load(tiny.course).extensions["tiny"]
    return {student: length / timedelta(days=1) for student, length in given.items()}


@pytest.mark.parametrize("before", [SHIPPED, OWN_TABLE], ids=["as shipped", "own table"])
@pytest.mark.parametrize("below", [HEADING, "2027-03-12\n", "ana = 1"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_an_extension_can_be_typed_beside_the_commands(tiny, tmp_path, before, below, line_end):
    path = write(tiny.course.root / "course.toml", before.replace("\n", line_end))
    if before == SHIPPED:
        command(tiny, "deadlines", "tiny", write(tmp_path / "days.csv", "student,days\nana,1"))
    text = path.read_text()
    place = text.index("\n", text.index(below)) + 1
    write(path, f'{text[:place]}tiny."j.doe" = 2\n{text[place:]}'.replace("\n", line_end))
    assert extensions(tiny) == {"ana": 1, "j.doe": 2}

    command(tiny, "deadlines", "tiny", write(tmp_path / "days.csv", "student,days\nana,4\nbo,3"))
    assert extensions(tiny) == {"ana": 4, "bo": 3, "j.doe": 2}
    settings = tomllib.loads(path.read_text())
    assert settings["site"] == tomllib.loads(SHIPPED)["site"]
    assert "tiny.bo = 3" in path.read_text().splitlines()
    assert ("# ill" in path.read_text()) == (before == OWN_TABLE)


def test_a_slip_in_the_settings_is_named_by_its_own_line(tiny):
    text = OWN_TABLE.replace("ana = 1", "ana = soon")
    write(tiny.course.root / "course.toml", text)
    line = text[: text.index("soon")].count("\n") + 1
    with pytest.raises(CourseError, match=f"course.toml cannot be read: .*line {line},"):
        extensions(tiny)


def test_grading_without_confinement_says_so(tmp_path, capsys):
    tiny = make_course(tmp_path / "course")
    grade_and_report(tiny, None, 1, False)
    assert "confine" not in capsys.readouterr().out
    set_limits(tiny, confine=False)
    assert "`confine = false`" in command(tiny, "grade", "tiny")


def test_the_next_term_is_confined_again(tiny, tmp_path):
    set_limits(tiny, confine=False, seconds=25)
    said = command(tiny, "init", tmp_path / "next", "--from", tiny.course.root)
    limits = Course(tmp_path / "next").grading
    assert (limits.confine, limits.seconds) == (True, 25)
    assert "`confine = false` was not carried" in said


@pytest.mark.parametrize(("replacement", "latest"), [("", OWN_TABLE), (SHIPPED, SHIPPED)])
def test_starting_again_does_not_destroy_the_copy_of_the_settings(tiny, replacement, latest):
    for settings in (OWN_TABLE, replacement):
        write(tiny.course.root / "course.toml", settings)
        command(tiny, "export", "tiny", "--to", "all.csv")
    copies = tiny.course.root / ".course-backups/latest"
    assert (copies / "course.toml").read_text() == latest
    assert OWN_TABLE in [copy.read_text() for copy in copies.glob("*.toml")]
