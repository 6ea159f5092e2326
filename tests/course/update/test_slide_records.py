"""A new folder, an update and a new term keep the slides guarded, and stop no build themselves."""

import pytest

from course.cli.init import copy_last_term, copy_template
from course.cli.site import build_site
from course.cli.update import run_update
from course.model.assignment import Assignment
from course.model.errors import CourseError
from course.model.folder import Course
from course.release.handout import make_handout
from course.release.output import release_files, write_release
from course.update.merge import notebook_text
from tests.course.site.building import page, released, without_processes
from tests.courses import ROOT, notebook, prose, write

OLD = "- Shuffle the rows.\n- Cut them into five folds."
NEW = "- Hold one part back.\n- Train on what is left."
MINE = "- Bring a pencil."


def listing(name, text, *slides):
    cell = prose(name, text)
    slides = slides or [{"title": name}]
    cell["metadata"]["slides"] = [{"show": ["list"], **slide} for slide in slides]
    return cell


def build(root, *cells):
    """Releases the folder, with these cells if any are given, and gives the text of its deck."""
    if cells:
        write(root / "source/tiny/sums.ipynb", notebook_text(notebook(list(cells))))
    tiny = Assignment.load(Course(root), "tiny")
    write_release(tiny, release_files(tiny, [make_handout(tiny, one) for one in tiny.notebooks]))
    build_site(tiny.course, accept_slides=bool(cells))
    return page(root / "site/meetings/1-slides.html").main.text


@pytest.fixture
def lesson(tmp_path, monkeypatch):
    """The installed lesson, which has the slides 'one' and 'two'."""
    root = tmp_path / "lesson"
    released(root)
    write(root / "course.toml", '[site]\nassignments = ["tiny"]\nsummary = ""\n')
    for module in ("cli.init", "update.template", "update.slide_records", "update.next_term"):
        monkeypatch.setattr(f"course.{module}.lesson_root", lambda: root)
    with without_processes():
        build(root, listing("one", OLD), listing("two", "- Test once."))
        yield root


@pytest.fixture
def folder(lesson, tmp_path):
    copy_template(tmp_path / "folder")
    return tmp_path / "folder"


def update(folder, conflicts=None):
    run_update(folder, yes=True, dry_run=False, preferred=conflicts)


def assert_guarded(root):
    write(root / "source/tiny/sums.ipynb", notebook([listing("one", MINE)]))
    with pytest.raises(CourseError, match="'one' would show something else"):
        build(root)


def test_a_new_folder_is_guarded_before_its_first_build(folder):
    assert_guarded(folder)


def test_the_next_term_builds_and_is_guarded_with_last_terms_slides(folder, tmp_path):
    build(folder, listing("one", NEW))
    for name in ("built", "edited"):
        copy_last_term(tmp_path / name, folder)
    assert "Hold one part back" in build(tmp_path / "built")
    assert_guarded(tmp_path / "edited")


@pytest.mark.parametrize("has_record", [True, False])
def test_slides_that_the_lesson_replaces_or_removes_stop_no_build(lesson, folder, has_record):
    if not has_record:
        (folder / "source/.tiny.slides.json").unlink()
    build(lesson, listing("one", NEW))
    update(folder)
    assert "Hold one part back" in build(folder)


def test_a_slide_that_the_lesson_changed_is_guarded_at_once(lesson, folder):
    build(lesson, listing("one", NEW))
    update(folder)
    assert_guarded(folder)


@pytest.mark.parametrize(("side", "shown"), [("mine", "pencil"), ("new", "Hold one")])
def test_nor_does_a_slide_that_both_changed_or_the_instructor_deleted(lesson, folder, side, shown):
    build(folder, listing("one", MINE))
    build(lesson, listing("one", NEW), listing("two", "- Test once.", {"title": "Renamed"}))
    update(folder, side)
    assert shown in build(folder)


def test_a_slide_whose_settings_both_changed_stays_one_slide(lesson, folder):
    build(folder, listing("one", OLD, {"title": "one", "minutes": 7}))
    build(lesson, listing("one", NEW, {"title": "one", "point": "So test."}))
    update(folder)
    deck = build(folder)
    assert deck.count("Hold one") == 1 and "So test." in deck
    assert "7 minutes" in page(folder / "site/meetings/1-plan.html").text


def test_the_instructors_own_slide_is_named_if_the_update_spoils_it(lesson, folder):
    build(folder, listing("one", OLD, {"title": "one"}, {"title": "Five folds"}))
    build(lesson, listing("one", NEW))
    update(folder)
    with pytest.raises(CourseError, match="'Five folds' would show something else") as error:
        build(folder)
    assert "slide 'one'" not in str(error.value)


def test_a_record_of_format_1_still_guards(folder):
    stored = ROOT / "tests/stored/slides-format-1.json"
    write(folder / "source/.tiny.slides.json", stored.read_bytes())
    with pytest.raises(CourseError, match="(?s)'Folds' is gone.*Shuffle the rows.*draw"):
        build(folder)
