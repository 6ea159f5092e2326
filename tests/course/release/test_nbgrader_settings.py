import json

import nbformat
import pytest
from nbgrader.nbgraderformat import MetadataValidator
from nbgrader.preprocessors import (
    ClearHiddenTests,
    ClearMarkScheme,
    ClearSolutions,
    IncludeHeaderFooter,
)

from course.model.assignment import Assignment
from course.model.digests import tests_digest as digest_of_tests
from course.model.errors import CourseError
from course.model.nbgrader_settings import read_config
from course.release.handout import make_handout, pack_of
from course.release.output import release_files
from tests.courses import cell, configure, make_course, notebook, prose, tiny_cells, write

CUSTOM = [
    "c.ClearSolutions.begin_solution_delimeter = 'DEBUT'",
    "c.ClearSolutions.end_solution_delimeter = 'FIN'",
    "c.ClearSolutions.code_stub = {'python': '# ICI\\npass'}",
    "c.ClearSolutions.text_stub = 'RÉPONSE'",
    "c.ClearSolutions.enforce_metadata = False",
    "c.ClearHiddenTests.begin_test_delimeter = '<secret>'",
    "c.ClearHiddenTests.end_test_delimeter = '</secret>'",
    "c.ClearMarkScheme.begin_mark_scheme_delimeter = '[[['",
    "c.ClearMarkScheme.end_mark_scheme_delimeter = ']]]'",
    "c.IncludeHeaderFooter.header = 'source/header.ipynb'",
    "c.IncludeHeaderFooter.footer = 'footer.ipynb'",
]


def released(assignment):
    handouts = [make_handout(assignment, each) for each in assignment.notebooks]
    return release_files(assignment, handouts)


def test_students_get_the_text_that_nbgrader_gives_them(tmp_path, monkeypatch):
    twice = "def f():\n    # DEBUT\n    a = 1\n    # FIN\n    b = 2\n    # DEBUT\n    c = 3\n# FIN"
    cells = [
        cell("twice", twice, solution=True),
        cell("whole", "x = 1", solution=True),
        cell("unmarked", "y = 0\n# DEBUT\ny = 1\n# FIN"),
        cell("test", "assert x\n# <secret>\nassert y\n# </secret>\n", grade=True, points=1),
        cell("words", "So:\nDEBUT\nyes\nFIN", "markdown", solution=True, grade=True, points=1),
        cell("task", "Draw.\n[[[\n1: a line\n]]]", "markdown", task=True, points=1),
    ]
    write(tmp_path / "source/header.ipynb", notebook([prose("top", "Name:")]))
    write(tmp_path / "footer.ipynb", notebook([cell("bottom", "print('done')")]))
    tiny = configure(make_course(tmp_path, cells), *CUSTOM)
    monkeypatch.chdir(tmp_path)
    stock = nbformat.read(tiny.notebooks[0].path, 4)
    for step in (IncludeHeaderFooter, ClearSolutions, ClearHiddenTests, ClearMarkScheme):
        stock, _ = step(config=read_config(tmp_path)).preprocess(stock, {})
    ours = nbformat.reads(released(tiny)["sums.ipynb"].decode(), 4)
    assert [raw.source for raw in ours.cells] == [raw.source for raw in stock.cells]
    by_name = {each.name: each for each in tiny.notebooks[0].cells}
    assert (by_name["task"].rubric, by_name["words"].model_answer) == ("1: a line", "So:\nyes")
    assert by_name["unmarked"].is_answer


@pytest.mark.parametrize("minor", [2, 5])
def test_a_header_in_another_format_gives_a_valid_and_repeatable_release(tmp_path, minor):
    top = prose("title", "Name:")  # the id of a cell of the notebook too
    bare = {key: value for key, value in top.items() if key != "id"}
    write(tmp_path / "source/header.ipynb", notebook([top, bare]))
    tiny = make_course(tmp_path)
    write(tiny.notebooks[0].path, notebook(tiny_cells()) | {"nbformat_minor": minor})
    tiny = configure(tiny, "c.IncludeHeaderFooter.header = 'source/header.ipynb'")
    assert released(tiny) == released(tiny)
    nbformat.validate(json.loads(released(tiny)["sums.ipynb"]))


@pytest.mark.parametrize("version", [None, 1, 2])
def test_old_metadata_is_read_and_released_as_new(tmp_path, version):
    cells = tiny_cells()
    for marks in filter(None, (raw["metadata"].get("nbgrader") for raw in cells)):
        del marks["task"], marks["schema_version"]
        if version:
            marks["schema_version"] = version
        else:
            marks["points"] = str(marks.get("points", ""))
    tiny = make_course(tmp_path, cells)
    MetadataValidator().validate_nb(nbformat.reads(released(tiny)["sums.ipynb"].decode(), 4))
    assert tiny.points == 6


def test_each_setting_that_is_not_honoured_is_named(tmp_path):
    tiny = configure(
        make_course(tmp_path),
        "c.LimitOutput.max_lines = 5",
        "c.Autograde.Execute.startup_timeout = 5",
        "c.CourseDirectory.source_directory = 'master'",
        "c.CourseDirectory.release_directory = './release'",
        "c.Exchange.root = 'exchange'",
        "c.LockCells.lock_all_cells = True",
    )
    named = [sentence.split()[2] for sentence in tiny.settings.not_honoured]
    assert named == [
        "CourseDirectory.source_directory",
        "Execute.startup_timeout",
        "LimitOutput.max_lines",
    ]
    assert json.loads(released(tiny)["sums.ipynb"])["cells"][0]["metadata"]["editable"] is False


@pytest.mark.parametrize(
    ("line", "seconds"),
    [
        ("", 10),
        ("c.Execute.timeout = 90", 90),
        ("c.Execute.timeout = 90; c.ExecutePreprocessor.timeout = 300", 90),
        ("c.ExecutePreprocessor.timeout = None", 86_400),
        ("c.Execute.timeout = -1", 86_400),
    ],
)
def test_nbgraders_timeout_is_the_limit_and_a_change_regrades(tmp_path, line, seconds):
    before = digest_of_tests(make_course(tmp_path))
    tiny = configure(make_course(tmp_path), line)
    assert tiny.limits.seconds == seconds
    assert pack_of(tiny).seconds == seconds
    assert (digest_of_tests(tiny) == before) == (not line)


def test_ignored_files_stay_back(tmp_path):
    tiny = configure(make_course(tmp_path), "c.CourseDirectory.ignore.extend(['staff', '*.key'])")
    for name in ("data/a.csv", "data/a.key", "staff/b.csv"):
        write(tiny.course.source("tiny") / name, "1")
    assert sorted(released(tiny)) == ["data/a.csv", "sums.ipynb"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("import not_installed", "nbgrader_config.py cannot be read: ModuleNotFoundError"),
        ("c.Execute.timeout = 'long'", "nbgrader_config.py: Execute.timeout"),
        ("c.IncludeHeaderFooter.header = 'gone.ipynb'", "gone.ipynb as a header"),
    ],
)
def test_a_bad_config_is_named(tmp_path, line, message):
    with pytest.raises(CourseError, match=message):
        configure(make_course(tmp_path), line)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"cells": ["é"]}'.encode("latin-1"), "not saved as UTF-8"),
        ({"nbformat": 3, "worksheets": []}, "not a notebook in format 4"),
        (notebook([cell("a", "", grade=True, points=-1)]), "cannot be worth -1"),
    ],
)
def test_a_bad_source_notebook_is_named(tmp_path, content, message):
    tiny = make_course(tmp_path)
    write(tiny.notebooks[0].path, content)
    with pytest.raises(CourseError, match=message):
        Assignment.load(tiny.course, "tiny")
