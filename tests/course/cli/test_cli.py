import pytest
from typer.testing import CliRunner

import course
from course.cli.app import COMMANDS, app
from course.cli.init import copy_template
from course.model.errors import CourseError
from course.model.folder import Course
from course.text.terminal import say
from tests.courses import ROOT, make_course, run, write


@pytest.mark.parametrize(
    ("settings", "arguments", "message"),
    [
        ("", ["grade", "nope"], "no assignment 'nope' in source/. There is: tiny"),
        ("[grading]\nseconds = -1", ["grade", "tiny"], "course.toml: grading.seconds"),
        ("[grading]\nsecond = 1", ["grade", "tiny"], "course.toml: grading.second"),
        ("[grading]\nseconds = 1e12", ["grade", "tiny"], "course.toml: grading.seconds"),
        ("seconds = 1", ["grade", "tiny"], "belongs under [grading]"),
        ("[grading", ["grade", "tiny"], "course.toml cannot be read"),
        ("", ["demo", "."], "is not empty"),
    ],
)
def test_bad_input_gets_a_message_and_no_traceback(tmp_path, settings, arguments, message):
    make_course(tmp_path)
    write(tmp_path / "course.toml", settings)
    finished = run(tmp_path, "course", *arguments)
    assert finished.returncode == 1 and message in finished.stderr
    assert "Traceback" not in finished.stderr


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_that_is_listed_has_its_own_help(name):
    assert COMMANDS[name][:30] in CliRunner().invoke(app, ["--help"]).output
    said = CliRunner().invoke(app, [name, "--help"], catch_exceptions=False).output
    assert f" {name} [OPTIONS]" in said and COMMANDS[name][:30] in said


def test_version(tmp_path):
    assert run(tmp_path, "course", "--version").stdout == f"course {course.__version__}\n"


def test_the_defaults_are_those_of_course_toml(tmp_path):
    assert repr(Course(tmp_path).grading) == repr(Course(ROOT).grading)


def test_outside_a_course_folder(tmp_path):
    with pytest.raises(CourseError, match="course init"):
        Course.around(tmp_path)


def test_init_never_overwrites(tmp_path):
    write(tmp_path / "course.toml", "mine")
    with pytest.raises(CourseError, match="already has course.toml"):
        copy_template(tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["course.toml"]


def test_users_text_stays_text_in_the_terminal(capsys):
    say("[bold]x[/] :smile: \x1b[2J")
    assert capsys.readouterr().out == "[bold]x[/] :smile: ?[2J\n"


@pytest.mark.slow
def test_nbgrader_stops_rather_than_grade_without_us(tmp_path):
    tiny = make_course(tmp_path)
    write(tiny.course.submitted("a", "tiny") / "sums.ipynb", tiny.notebooks[0].path.read_text())
    config = (ROOT / "nbgrader_config.py").read_text().replace("course.doors", "not_installed")
    write(tmp_path / "nbgrader_config.py", config)
    assert run(tmp_path, "nbgrader", "autograde", "tiny").returncode != 0
    assert not (tmp_path / "autograded").exists()
