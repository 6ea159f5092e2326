"""The site and the staff's pages, as assignments come onto the site and go off it."""

import json
import shutil

import pytest

from course.cli.site import build_site
from course.model.assignment import Assignment
from course.model.errors import CourseError
from course.model.folder import Course
from course.release.handout import make_handout
from course.release.output import release_files, write_release
from tests.course.site.building import page
from tests.courses import cell, make_course, notebook, prose, write

QUESTION = """Is ${n}$ even?

<details><summary>A. Yes</summary>

> **Not quite.** Yes is tempting, but halve it.

</details>

<details><summary>B. No</summary>

> **Yes.** One is left over.

</details>"""


def add_assignment(root, name, *numbers):
    """It has a meeting for each of `numbers`, which opens with a question. None states none."""
    cells = []
    for place, number in enumerate(numbers):
        cells.append(cell(f"q{place}", QUESTION.format(n=2 * place + 1), "markdown", ["question"]))
        cells.append(prose(f"text{place}", "Words."))
        slide = {"title": "A", "meeting": f"{name} {place}", "number": number}
        cells[-1]["metadata"]["slides"] = [slide]
    write(root / f"source/{name}/{name}.ipynb", notebook(cells))
    assignment = Assignment.load(Course(root), name)
    handouts = [make_handout(assignment, each) for each in assignment.notebooks]
    write_release(assignment, release_files(assignment, handouts))


def publish(root, *names):
    """Builds the site, and gives the meetings' titles by the numbers on the front page."""
    write(root / "course.toml", f"[site]\nassignments = {json.dumps(names)}")
    build_site(Course(root))
    rows = page(root / "site/index.html").select(".meetings li")
    titles = {int(row["value"]): row.b.text for row in rows}
    for number, title in titles.items():
        plan = page(root / f"site/meetings/{number}-plan.html")
        assert plan.h1.text == f"Meeting {number}: {title}"
    return titles


@pytest.fixture
def root(tmp_path, unrun):
    make_course(tmp_path)
    add_assignment(tmp_path, "first", None)
    add_assignment(tmp_path, "second", None, None)
    add_assignment(tmp_path, "third", None)
    return tmp_path


def test_a_meeting_keeps_its_number_whichever_others_are_on_the_site(root):
    assert publish(root, "first", "second") == {1: "first 0", 2: "second 0", 3: "second 1"}
    assert publish(root, "second") == {2: "second 0", 3: "second 1"}
    assert publish(root, "first", "third") == {1: "first 0", 4: "third 0"}
    assert list(publish(root, "third", "second", "first").values())[::3] == ["third 0", "first 0"]


def test_a_stated_number_holds_whatever_the_names_are(root):
    add_assignment(root, "first", 1)
    add_assignment(root, "a-draft", None)
    add_assignment(root, "an-extra", 9, None)
    assert publish(root, "first", "an-extra") == {1: "first 0", 9: "an-extra 0", 10: "an-extra 1"}


def test_two_meetings_on_the_site_cannot_share_a_number(root):
    add_assignment(root, "first", 2, 2)
    with pytest.raises(CourseError, match="cell 'text1': an earlier meeting has the number 2"):
        publish(root, "first")


def test_a_wrong_slide_that_is_off_the_site_does_not_hold_it_up(root):
    add_assignment(root, "third", "four")
    assert publish(root, "first") == {1: "first 0"}


def test_staff_get_a_key_to_the_questions_by_meeting_even_off_the_site(root):
    publish(root, "first")
    key = page(root / "staff/second-questions.html")
    assert [title.text for title in key("h2")] == ["Meeting 2: second 0", "Meeting 3: second 1"]
    assert [section.math.text for section in key("section")] == ["1", "3"]
    assert [option.p.text for option in key.select(".right")] == ["B. No ✓ Right answer"] * 2
    assert "halve it" in key.text and not key.details
    assert not (root / "staff/tiny-questions.html").exists()
    assert not list(root.glob("site/**/*questions*"))


def test_a_build_leaves_nothing_of_an_earlier_one(root):
    def names():
        return {path for top in ("site", "staff") for path in (root / top).rglob("*")}

    write(root / "source/quiz-1.md", "What is $2^3$?\n\n> Eight.")
    publish(root, "first", "second", "third")
    write(root / "site/notebooks/third/.third.html.12.draft", "Left by a kill.")
    (root / "source/quiz-1.md").unlink()
    shutil.rmtree(root / "source/third")
    publish(root, "first")
    after_changes = names()
    shutil.rmtree(root / "site")
    shutil.rmtree(root / "staff")
    publish(root, "first")
    assert after_changes == names()


def test_files_that_staff_have_added_stay(root):
    publish(root, "first")
    copy = shutil.copy(root / "staff/first-solutions.html", root / "staff/2026-solutions.html")
    write(root / "staff/quiz-9.html", "<title>quiz-9</title>Mine")
    publish(root, "first")
    assert copy.exists() and (root / "staff/quiz-9.html").exists()
