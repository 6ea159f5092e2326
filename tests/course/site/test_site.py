"""`course site` on a tiny course of ordinary nbgrader cells, with and without slides."""

import json
import shutil

import pytest
from bs4 import BeautifulSoup

from course.cli.release import publish
from course.cli.site import build_site
from course.model.errors import CourseError
from course.model.files import files_in
from course.model.folder import Course
from course.release.set_up import loader_code
from course.site.audit import leaks
from course.site.output import write_site
from course.site.prose import Prose
from course.site.settings import SiteSettings
from course.site.staff import solutions_in
from tests.classroom import PIXEL
from tests.course.site.building import PUBLIC, page, released, without_processes
from tests.courses import (
    answer,
    cell,
    configure,
    make_course,
    notebook,
    prose,
    run,
    tiny_cells,
    write,
)

SUM = "return np.sum(values) / len(values)"
QUESTION = "Is it even?\n\n<details><summary>No, $2x$</summary>\n\n> Halve it.\n\n</details>"


def contents(folder):
    return {name: path.read_bytes() for name, path in files_in(folder).items()}


def shown_cells():
    return [
        *tiny_cells(),
        cell("read", "print(open('data set.txt').read())"),
        cell("nine", "print(square(3))", tags=["spoiler"]),
        cell("own", "### BEGIN SOLUTION\nprint(6 * 7)\n### END SOLUTION", solution=True),
        cell("hand-in", "Press Shift + Enter.", "markdown", tags=["notebook-only"]),
    ]


def built_course(root):
    write(root / "source/tiny/data set.txt", "<b>12</b>")
    released(root, shown_cells())
    write(root / "source/exam/exam.ipynb", notebook([prose("title", "# Next week's exam")]))
    write(root / "source/quiz-1.md", "# Quiz\n\nWhat is $2^3$?\n\n> Eight, of course.")
    write(root / "course.toml", f'{PUBLIC}title = "<Sums>"\naddress = "https://github.com/a/b"')
    write(root / "site/CNAME", "sums.example")
    build_site(Course(root))
    return root


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    with without_processes():
        return built_course(tmp_path_factory.mktemp("course"))


@pytest.fixture(scope="module")
def with_outputs(tmp_path_factory):
    """The same course, whose notebook has run in a kernel."""
    return built_course(tmp_path_factory.mktemp("course"))


@pytest.mark.slow
def test_a_page_shows_what_the_model_answers_give_and_not_their_code(with_outputs):
    sums = page(with_outputs / "site/notebooks/tiny/sums.html")
    assert [heading.text for heading in sums("h1")] == ["Sums"]
    assert [output.text for output in sums.select(".printed")] == ["<b>12</b>\n", "9\n"]
    assert sums.select_one("details.spoiler:not([open]) .printed").text == "9\n"
    assert "YOUR CODE HERE" in sums.text
    assert not any(text in sums.text for text in ("x * x", "YOUR ANSWER HERE", "Shift + Enter"))


def test_an_exercise_runs_from_its_question_to_a_link_to_the_notebook(root):
    first = page(root / "site/notebooks/tiny/sums.html").select_one(".task")
    assert first.h3.text == "Exercise 1: Squares" and "import numpy" not in first.text
    assert first.select("a")[-1]["href"].endswith("sums.ipynb")


def test_an_assignment_is_public_only_once_it_is_listed(root):
    assert not any(
        b"exam" in text.replace(b".example", b"") for text in contents(root / "site").values()
    )
    assert (root / "staff/exam-solutions.html").exists()


@pytest.mark.slow
def test_a_draft_that_cannot_run_does_not_hold_the_site_up(tmp_path, capsys):
    write(tmp_path / "secret.py", "STAFF_ONLY = True")
    draft = notebook([cell("set-up", "import secret", tags=["set-up"])])
    write(tmp_path / "source/draft/draft.ipynb", draft)
    build_site(released(tmp_path).course)
    assert "'draft' list no common mistakes" in capsys.readouterr().out
    assert (tmp_path / "site/notebooks/tiny/sums.html").exists()


def test_with_no_list_nothing_is_public_and_the_command_says_so(tmp_path, unrun, capsys):
    course = released(tmp_path).course
    build_site(course)
    write(tmp_path / "course.toml", "")
    build_site(course)
    assert not list(tmp_path.glob("site/notebooks/*/*"))
    assert "Not on the site: tiny" in capsys.readouterr().out
    write(tmp_path / "course.toml", PUBLIC.replace("tiny", "tinny"))
    with pytest.raises(CourseError, match="names 'tinny'"):
        build_site(course)


def test_a_quiz_has_its_answers_in_a_separate_key_and_stays_with_the_staff(root):
    paper, key = (page(root / f"staff/quiz-1{end}.html").main for end in ("", "-key"))
    assert paper.math and "Eight" not in str(paper) and "Eight, of course." in key.text
    for folder in ("site", "release"):
        assert not any(b"What is" in text for text in contents(root / folder).values())


@pytest.mark.slow
def test_new_prose_runs_nothing_and_gives_what_a_first_build_gives(
    with_outputs, tmp_path, monkeypatch
):
    shutil.copytree(with_outputs, tmp_path, dirs_exist_ok=True)
    course = released(tmp_path, [prose("new", "A new first cell."), *shown_cells()]).course
    with monkeypatch.context() as patch:
        patch.delattr("course.site.lessons.run_cells")
        patch.delattr("course.grade.proof.start_workers")
        build_site(course)
    quick = contents(tmp_path / "site"), contents(tmp_path / "staff")
    assert b"A new first cell." in quick[0]["notebooks/tiny/sums.html"]
    shutil.rmtree(tmp_path / "staff")
    build_site(course)
    assert (contents(tmp_path / "site"), contents(tmp_path / "staff")) == quick


@pytest.mark.slow
def test_the_site_runs_no_trial_and_takes_the_code_from_a_proof_if_there_is_one(
    tmp_path, monkeypatch
):
    tiny = released(tmp_path)
    monkeypatch.setattr("course.site.lessons.Lesson.outputs", lambda *_: {})
    with monkeypatch.context() as patch:
        patch.delattr("course.grade.workers.server_links")
        build_site(tiny.course)
    without_proof = contents(tmp_path / "site")
    publish(tiny)
    monkeypatch.delattr("course.grade.proof.start_workers")
    build_site(tiny.course, force=True)
    assert contents(tmp_path / "site") == without_proof


@pytest.mark.slow
def test_a_new_model_answer_or_side_file_is_run(with_outputs, tmp_path):
    shutil.copytree(with_outputs, tmp_path, dirs_exist_ok=True)
    for name, old, new, printed in [
        ("sums.ipynb", "x * x", "x + x", "6\n"),
        ("data set.txt", "12", "13", "<b>13</b>\n"),
    ]:
        path = tmp_path / "source/tiny" / name
        write(path, path.read_text().replace(old, new))
        cells = json.loads((tmp_path / "source/tiny/sums.ipynb").read_text())["cells"]
        build_site(released(tmp_path, cells).course)
        assert printed in page(tmp_path / "site/notebooks/tiny/sums.html").text


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("sums.ipynb", notebook([*tiny_cells(), prose("more", "One more thing.")])),
        ("more.ipynb", notebook([prose("more", "One more notebook.")])),
        ("data.csv", "1,2"),
    ],
)
def test_a_release_that_is_older_than_its_source_is_refused(tmp_path, unrun, name, content):
    course = released(tmp_path).course
    write(tmp_path / "source/tiny" / name, content)
    with pytest.raises(CourseError, match=f"{name} is out of date. Run `course release tiny`"):
        build_site(course)


@pytest.mark.slow
def test_so_is_one_that_carries_an_older_helper(tmp_path):
    write(tmp_path / "tools.py", "WIDTH = 1")
    released(tmp_path, [cell("set-up", "from tools import WIDTH", tags=["set-up"]), *tiny_cells()])
    assert run(tmp_path, "course", "site").returncode == 0
    write(tmp_path / "tools.py", "WIDTH = 22")
    assert "sums.ipynb is out of date" in run(tmp_path, "course", "site").stderr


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
    solutions = page(root / "staff/tiny-solutions.html")
    entries = [(link["href"], link.text) for link in solutions.nav("a")]
    assert entries == [(f"#{heading['id']}", heading.text) for heading in solutions("h2")] != []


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
    with pytest.raises(CourseError, match="out of date"):
        build_site(course)
    assert not (tmp_path / "site").exists()


def test_an_output_that_shows_an_answer_stops_the_build(tmp_path, unrun, monkeypatch):
    printed = {"imports": [{"output_type": "stream", "name": "stdout", "text": SUM}]}
    monkeypatch.setattr("course.site.lessons.Lesson.outputs", lambda *_: printed)
    with pytest.raises(CourseError, match="cell 'mean': its solution could be read in"):
        build_site(released(tmp_path).course)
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


def test_the_audit_reads_quotes_and_line_breaks_in_a_script(tmp_path):
    body = '    label = "even"\n    return label * 2'
    tiny = make_course(tmp_path, [answer("a", f"def twice():\n{body}")])
    script = f"receiveFrames({json.dumps({'lines': [body]})});"
    (fault,) = leaks({"a.js": script.encode()}, [tiny])
    assert fault == "sums.ipynb, cell 'a': its solution could be read in site/a.js."


@pytest.mark.parametrize(
    ("content", "message"),
    [(None, "Run `course release tiny` first"), ("{", "not a readable notebook")],
)
def test_a_missing_or_damaged_release_is_named(tmp_path, unrun, content, message):
    course = released(tmp_path).course
    shutil.rmtree(tmp_path / "release")
    if content:
        write(tmp_path / "release/tiny/sums.ipynb", content)
    with pytest.raises(CourseError, match=message):
        build_site(course)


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


@pytest.mark.slow
def test_a_cell_that_has_lost_its_variable_stops_the_build(tmp_path):
    course = released(tmp_path, [cell("use", "print(slope)"), cell("make", "slope = 2")]).course
    with pytest.raises(CourseError, match="(?s)'use' fails.*NameError.*`raises-exception`"):
        build_site(course)


@pytest.mark.slow
def test_a_cell_may_fail_on_purpose_or_off_the_site_and_may_have_widgets(tmp_path):
    cells = [
        cell("meant", "1 / 0", tags=["raises-exception"]),
        cell("ask", "input()", tags=["notebook-only"]),
        cell("slider", "import ipywidgets\nipywidgets.interact(lambda n: print(n), n=3);"),
    ]
    build_site(released(tmp_path, cells).course)
    outputs = page(tmp_path / "site/notebooks/tiny/sums.html").select(".outputs")
    shown = [output.text.strip() for output in outputs]
    assert shown == ["ZeroDivisionError", "The controls here need a running notebook."]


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
    html = Prose(tmp_path).html(r"$$y = (a + b)^2 + \text{<c>}$$ and $x_1 * x_2$")
    pieces = [maths.text for maths in BeautifulSoup(html, "html.parser")("math")]
    assert pieces == ["y", "=(a+b)2", "+<c>", "x1∗x2"]


def test_a_folded_answer_stays_folded(tmp_path):
    html = Prose(tmp_path).html("<details><summary>Why?</summary>\n\nBecause.\n\n</details>")
    assert BeautifulSoup(html, "html.parser").details.p.text == "Because."


@pytest.mark.parametrize(
    ("markdown", "shown"),
    [
        (r"\begin{equation} a = b \end{equation}", "a=b"),
        (r"\begin{align} a &= b \tag{3} \\ c &= d \end{align}", "a=b(3)c=d"),
        (r"$\newcommand{\R}{r}\DeclareMathOperator{\sgn}{sgn}$ $\R \sgn$", "rsgn"),
        ("<center>$x^2$ <code>$a and $b</code></center>", "x2"),
    ],
)
def test_maths_is_found_wherever_jupyter_finds_it(tmp_path, markdown, shown):
    formulas = BeautifulSoup(Prose(tmp_path).html(markdown), "html.parser")("math")
    assert "".join(formula.text for formula in formulas).replace("\u2061", "") == shown


@pytest.mark.parametrize("formula", [r"$\argle x$", r"$$\frac{1$$"])
def test_a_formula_that_cannot_be_typeset_stops_the_build(tmp_path, unrun, formula):
    course = released(tmp_path, [*tiny_cells(), prose("odd", formula)]).course
    with pytest.raises(CourseError, match="sums.ipynb, cell 'odd': the formula .* cannot be"):
        build_site(course)


def meetings_with(tmp_path, *slides):
    """The pages of the plans, and the first deck."""
    text = prose("text", "# Title\n\nFirst.\n\n$$a = b$$\n\nSecond, with $c$.\n\n- item")
    text["metadata"]["slides"] = list(slides)
    before, after = (cell(name, QUESTION, "markdown", ["question"]) for name in ("one", "two"))
    cells = [before, text, cell("work", "pass", solution=True), after]
    build_site(released(tmp_path, cells).course)
    plans = sorted(tmp_path.glob("site/meetings/*-plan.html"))
    return list(map(page, plans)), page(tmp_path / "site/meetings/1-slides.html")


def test_slides_take_the_blocks_that_they_name_and_add_up_their_minutes(tmp_path, unrun):
    (first, second), deck = meetings_with(
        tmp_path,
        {"title": "1. On $x^2$", "minutes": 5, "show": ["maths", "paragraph: Second ... with $c$"]},
        {"title": "B", "minutes": 10, "also": ["work"]},
        {"title": "C", "meeting": "Later"},
    )
    assert [first.h1.text, second.h1.text] == ["Meeting 1: Title", "Meeting 2: Later"]
    assert "15 minutes" in first.text
    rows = [(row.td.text, row.get("class")) for row in first.tbody("tr")]
    assert rows == [("0:00", None), ("0:05", ["exercise"])]
    slide = deck.select(".slide")[2]
    assert slide.h2.text == "1. On x2" and slide.h2.msup
    assert slide.select_one(".cell").text.strip() == "a=bSecond, with c."


def test_a_slide_may_show_nothing_of_its_cell(tmp_path, unrun):
    (plan,), deck = meetings_with(tmp_path, {"title": "Quiz", "minutes": 10, "show": []})
    assert "10 minutes" in plan.text
    slide = deck.select(".slide")[2]
    assert slide.h2.text == "Quiz" and not slide.select(".cell")


def test_a_slide_keeps_its_formula_when_another_is_added_above(tmp_path, unrun):
    text = prose("text", "# Title\n\n$$a = b$$\n\n$$c = d \\tag{1}$$")
    text["metadata"]["slides"] = [{"title": "Equation (1)", "show": ["maths: (1)"]}]
    build_site(released(tmp_path, [text]).course)
    deck = page(tmp_path / "site/meetings/1-slides.html")
    assert [formula.text for formula in deck.select(".formula")] == ["c=d(1)"]


def test_prose_that_is_a_spoiler_is_folded_once_in_the_notebook_and_on_the_page(tmp_path, unrun):
    cells = [prose("title", "# Title"), cell("read", "It is *nine*.", "markdown", ["spoiler"])]
    build_site(released(tmp_path, cells).course)
    handed_out = json.loads((tmp_path / "release/tiny/sums.ipynb").read_text())
    folded = "".join(handed_out["cells"][1]["source"])
    assert folded.startswith("<details><summary>")
    assert folded.endswith("</summary>\n\nIt is *nine*.\n\n</details>")
    (fold,) = page(tmp_path / "site/notebooks/tiny/sums.html").select("details:has(em)")
    assert fold.em.text == "nine"


def test_a_question_in_the_notebook_is_a_slide_with_no_more_said(tmp_path, unrun):
    _, deck = meetings_with(tmp_path, {"title": "A"})
    slides = deck.select(".slide")
    assert ["question" in slide["class"] for slide in slides] == [False, True, False, True]
    assert slides[1].summary.math and slides[1].details.blockquote.text.strip() == "Halve it."


@pytest.mark.parametrize(
    ("slide", "message"),
    [
        ({"titel": "A"}, "slides.0.title"),
        ({"title": "A", "show": ["table"]}, "shows 'table'"),
        ({"title": "A", "show": ["paragraph: Third"]}, "no part of that kind reads 'Third'"),
        ({"title": "A", "show": ["paragraph: ."]}, "fits 2 parts"),
        ({"title": "A", "show": ["paragraph: Second ... First"]}, "last words come first"),
        ({"title": "A", "show": ["maths 2"]}, "which the cell does not have"),
        (
            {"title": "A", "also": ["gone"]},
            "also shows 'gone'.* out of `also`.* are: 'work', 'two'",
        ),
    ],
)
def test_a_wrong_slide_is_named_by_its_cell(tmp_path, unrun, slide, message):
    with pytest.raises(CourseError, match=f"sums.ipynb, cell 'text': .*{message}"):
        meetings_with(tmp_path, slide)


def test_the_solutions_show_a_picture_that_was_pasted_into_a_header(tmp_path):
    question = prose("ask", "What is this? ![A dot](attachment:dot.gif)")
    question["attachments"] = {"dot.gif": {"image/gif": PIXEL}}
    written = cell("what", "A dot.", "markdown", grade=True, solution=True, points=1)
    write(tmp_path / "source/header.ipynb", notebook([question, written]))
    tiny = configure(make_course(tmp_path), "c.IncludeHeaderFooter.header = 'source/header.ipynb'")
    assert PIXEL in solutions_in(tiny.notebooks[0], {})[0].question
