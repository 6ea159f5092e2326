"""`course site` on a tiny course of ordinary nbgrader cells, with and without slides."""

import json

import nbformat
import pytest
from bs4 import BeautifulSoup

from course.commands.site import build_site
from course.model.errors import CourseError
from course.model.folder import Course
from course.release.handout import make_handout
from course.release.output import release_files, write_release
from course.release.set_up import loader_code
from course.site.audit import leaks
from course.site.lessons import make_lesson
from course.site.meetings import meetings_of
from course.site.output import write_site
from course.site.prose import prose_html
from course.site.settings import SiteSettings
from course.site.solutions import solutions_in
from tests.classroom import PIXEL
from tests.courses import cell, configure, make_course, notebook, prose, run, tiny_cells, write

SUM = "return np.sum(values) / len(values)"


def released(root, cells=None):
    assignment = make_course(root, cells)
    handouts = [make_handout(assignment, each) for each in assignment.notebooks]
    write_release(assignment, release_files(assignment, handouts))
    return assignment


def page(path):
    return BeautifulSoup(path.read_text("utf-8"), "html.parser")


@pytest.fixture
def unrun(monkeypatch):
    monkeypatch.setattr("course.site.lessons.run_untouched", lambda *_: None)


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("course")
    write(root / "source/tiny/data set.txt", "<b>12</b>")
    released(root, [*tiny_cells(), cell("read", "print(open('data set.txt').read())")])
    write(root / "course.toml", '[site]\ntitle = "<Sums>"\naddress = "https://github.com/a/b"')
    write(root / "site/CNAME", "sums.example")
    build_site(Course(root))
    return root


def test_a_page_shows_what_the_untouched_notebook_shows(root):
    sums = page(root / "site/notebooks/tiny/sums.html")
    assert [heading.text for heading in sums("h1")] == ["Sums"]
    printed = [output.text for output in sums.select(".printed")]
    assert printed == ["NotImplementedError", "NotImplementedError", "<b>12</b>\n"]
    assert "YOUR CODE HERE" in sums.text and "x * x" not in sums.text


def test_the_front_page_links_to_each_notebook_and_to_colab(root):
    front = page(root / "site/index.html")
    assert front.h1.text == "<Sums>" and "Teach it" not in front.text
    colab = "https://colab.research.google.com/github/a/b/blob/main/notebooks/tiny/sums.ipynb"
    assert front.find("a", string="Open in Colab")["href"] == colab
    download = root / "site" / front.select_one("a[download]")["href"]
    assert download.read_bytes() == (root / "release/tiny/sums.ipynb").read_bytes()
    assert (download.parent / "data set.txt").exists()


def test_staff_get_the_answers_and_rubrics_outside_the_site(root):
    handout = page(root / "staff/tiny-solutions.html").text
    assert all(text in handout for text in (SUM, "Two minus signs cancel.", "1: signs"))
    assert not list(root.glob("site/**/*solutions*"))


def test_a_new_build_drops_old_pages_and_keeps_what_the_instructor_added(root, tmp_path):
    assert (root / "site/CNAME").read_text() == "sums.example"
    write_site(tmp_path, {"index.html": b"", "notebooks/old.html": b""})
    write_site(tmp_path, {"index.html": b"", "notebooks/new.html": b""})
    assert [path.name for path in (tmp_path / "notebooks").iterdir()] == ["new.html"]


def test_a_site_made_by_something_else_is_left_alone(tmp_path):
    write(tmp_path / "site/index.html", "Mine")
    with pytest.raises(CourseError, match="did not make"):
        build_site(released(tmp_path).course)
    assert (tmp_path / "site/index.html").read_text() == "Mine"


def test_an_answer_in_release_stops_the_build(tmp_path, unrun):
    course = released(tmp_path).course
    write(tmp_path / "release/tiny/sums.ipynb", notebook(tiny_cells()))
    with pytest.raises(CourseError, match="(?s)hidden tests could be read.*cell 'mean'"):
        build_site(course)
    assert not (tmp_path / "site").exists()


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.html", "<span>return</span> np.<i>sum</i>(values) &#47; len(values)"),
        ("a.html", f'<img alt="{SUM}">'),
        ("a.js", json.dumps({"lines": [SUM]})),
        ("a.ipynb", json.dumps(notebook([cell("set-up", loader_code({"m.py": SUM}))]))),
    ],
)
def test_the_audit_reads_pages_frames_and_packed_modules(tmp_path, name, text):
    (fault,) = leaks({name: text.encode()}, [make_course(tmp_path)])
    assert fault == f"sums.ipynb, cell 'mean': its solution could be read in site/{name}."


@pytest.mark.parametrize(
    ("content", "message"), [(None, "Run `course release` first"), ("{", "not a readable notebook")]
)
def test_a_missing_or_damaged_release_is_named(tmp_path, content, message):
    if content:
        write(tmp_path / "release/tiny/sums.ipynb", content)
    with pytest.raises(CourseError, match=message):
        build_site(make_course(tmp_path).course)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "message"),
    [("1 / 0", "cell 'picture' fails"), ("__import__('os')._exit(1)", "did not run to its end")],
)
def test_a_broken_picture_is_named_with_no_traceback(tmp_path, code, message):
    released(tmp_path, [*tiny_cells(), cell("picture", code, tags=["show-only"])])
    finished = run(tmp_path, "course", "site")
    assert finished.returncode == 1 and message in finished.stderr
    assert "Traceback" not in finished.stderr and not (tmp_path / "site").exists()


@pytest.mark.parametrize(
    ("address", "folder"),
    [
        ("https://github.com/Ann/ridge", "Ann/ridge/blob/main"),
        (" github.com/ann/ridge.git ", "ann/ridge/blob/main"),
        ("https://github.com/ann/ridge/tree/gh-pages/docs/", "ann/ridge/blob/gh-pages/docs"),
        ("https://ann.github.io/ridge/", "ann/ridge/blob/main"),
        ("https://ann.github.io", "ann/ann.github.io/blob/main"),
    ],
)
def test_colab_links_follow_from_the_address(address, folder):
    link = SiteSettings(address=address).colab_link("a b.ipynb")
    assert link == f"https://colab.research.google.com/github/{folder}/a%20b.ipynb"


def test_an_address_that_colab_cannot_open_is_refused(tmp_path):
    write(tmp_path / "course.toml", '[site]\naddress = "https://example.edu/ridge"')
    with pytest.raises(CourseError, match="only from GitHub"):
        Course(tmp_path).settings("site", SiteSettings)


def test_a_formula_can_break_between_its_terms_but_not_inside_brackets(tmp_path):
    html = prose_html(r"$$y = (a + b)^2 + \text{<c>}$$ and $x_1 * x_2$", tmp_path)
    pieces = [maths.text for maths in BeautifulSoup(html, "html.parser")("math")]
    assert pieces == ["y", "=(a+b)2", "+<c>", "x1*x2"]


def test_a_folded_answer_stays_folded(tmp_path):
    html = prose_html("<details><summary>Why?</summary>\n\nBecause.\n\n</details>", tmp_path)
    assert BeautifulSoup(html, "html.parser").details.p.text == "Because."


def meetings_with(tmp_path, *slides):
    text = prose("text", "# Title\n\nFirst.\n\n$$a = b$$\n\nSecond, with $c$.\n\n- item")
    text["metadata"]["slides"] = list(slides)
    content = nbformat.from_dict(notebook([text, cell("work", "pass", solution=True)]))
    return meetings_of([make_lesson(tmp_path / "n.ipynb", content)])


def test_slides_take_the_blocks_that_they_name_and_add_up_their_minutes(tmp_path, unrun):
    first, second = meetings_with(
        tmp_path,
        {"title": "A", "minutes": 5, "show": ["maths", "paragraph 2"]},
        {"title": "B", "minutes": 10, "also": ["work"]},
        {"title": "C", "meeting": "Later"},
    )
    assert [(first.title, first.minutes), second.title] == [("Title", 15), "Later"]
    assert [(slide.start, slide.is_exercise) for slide in first.slides] == [(0, False), (5, True)]
    assert first.slides[0].views[0].text.striptags() == "a=bSecond, with c."


@pytest.mark.parametrize(
    ("slide", "message"),
    [
        ({"titel": "A"}, "slides.0.title"),
        ({"title": "A", "show": ["table"]}, "shows 'table'"),
        ({"title": "A", "also": ["gone"]}, "also shows 'gone'"),
    ],
)
def test_a_wrong_slide_is_named_by_its_cell(tmp_path, unrun, slide, message):
    with pytest.raises(CourseError, match=f"n.ipynb, cell 'text': .*{message}"):
        meetings_with(tmp_path, slide)


def test_the_solutions_show_a_picture_that_was_pasted_into_a_header(tmp_path):
    question = prose("ask", "What is this? ![A dot](attachment:dot.gif)")
    question["attachments"] = {"dot.gif": {"image/gif": PIXEL}}
    written = cell("what", "A dot.", "markdown", grade=True, solution=True, points=1)
    write(tmp_path / "source/header.ipynb", notebook([question, written]))
    tiny = configure(make_course(tmp_path), "c.IncludeHeaderFooter.header = 'source/header.ipynb'")
    assert PIXEL in next(solutions_in(tiny.notebooks[0], {})).question
