import re

import pytest

from course.cli.grade import grade_and_report
from course.cli.status import show_status
from course.feedback.chart import BOTTOM, LEFT, RIGHT, TOP, Chart
from course.feedback.freshness import class_report_path
from course.feedback.refresh import refresh_reports
from course.feedback.similar_answers import group_similar_answers, phrases_in_texts
from course.feedback.write import write_feedback
from course.grade.batch import grade
from course.model.errors import CourseError
from course.records import Comparison, Note, Result
from course.store.gradebook import open_gradebook
from tests.classroom import (
    ANSWERS,
    EVE,
    MARKUP,
    assert_sound,
    edit,
    give,
    graded_class,
    offline_page,
    replace_run,
    report,
    words,
)
from tests.courses import SQUARE, answer, configure, graded, hand_in, make_course, prose
from tests.downloads import command as printed_by


@pytest.fixture
def tiny(tmp_path):
    return graded_class(tmp_path)


def report_path(tiny, student):
    return tiny.course.feedback(student, "tiny") / "report.html"


def test_everyone_who_handed_in_gets_one_file_and_the_class_report_is_elsewhere(tiny):
    *reports, staff = write_feedback(tiny)
    assert reports == [report_path(tiny, student) for student in sorted(ANSWERS)]
    feedback = tiny.course.root / "feedback"
    assert {path for path in feedback.rglob("*") if path.is_file()} == set(reports)
    assert staff.exists() and not staff.is_relative_to(feedback)


def test_an_empty_class_is_an_error(tmp_path):
    with pytest.raises(CourseError, match="Nobody has handed in"):
        write_feedback(make_course(tmp_path))


def test_it_opens_with_the_score_and_the_costliest_exercise(tiny):
    give(tiny, "bob", 0.5, comment="Say *why*.")
    text = report(tiny, "bob")
    assert text.startswith("Feedback on tiny bob 1 / 6 What to work on Exercise 2: Means")
    assert "Exercise 1: Squares Doubled. Reread Sums." in text
    assert "✓ It squares 0 and 2 0.5 / 0.5 ✗ It is the square 0 / 1.5" in text
    assert "return x * 2" in text and "From your teaching assistant Say why." in text


def test_unmarked_work_is_not_a_zero(tiny):
    text = report(tiny, "ada")
    assert "5 / 6 so far You have no final grade yet. Work worth 1 point is not yet marked." in text
    assert "Your written answer Not yet marked" in text


def test_an_unreadable_notebook_has_a_reason_and_no_score(tiny):
    text = report(tiny, "dee")
    [note] = Result.load(tiny.course.autograded("dee", "tiny")).noted("unreadable")
    assert note.text.replace("`", "") in text
    assert not re.search(r"\d / \d", text)


def test_nothing_hidden_reaches_a_student(tiny):
    folder = tiny.course.autograded("bob", "tiny")
    result = Result.load(folder)
    result.notes.append(Note(kind="fault", text="Traceback: the reference says 42"))
    replace_run(tiny, "bob", result)
    for path in write_feedback(tiny)[:-1]:
        for secret in ("1234", "9.5", "minus signs", "1: signs", "allclose", "Traceback: the"):
            assert secret not in words(path)
    assert "The grader had a problem" in words(report_path(tiny, "bob"))
    assert "Traceback: the reference" in words(class_report_path(tiny.course, "tiny"))


def test_an_override_is_explained_and_ends_the_blame(tiny):
    give(tiny, "cy", 2, "test-square")
    text = report(tiny, "cy")
    assert "Checks0.5 / 2 ✓" in text
    assert "0 / 1.5 The checks gave 0.5. A teaching assistant changed that to 2." in text
    assert "Doubled" not in text


def test_extra_credit_on_a_test_is_explained_right_below_its_checks(tiny):
    with open_gradebook(tiny.course) as db:  # as the formgrader sets it
        db.execute("UPDATE grade SET extra_credit = 1 WHERE auto_score = 0.5")
    text = report(tiny, "cy")
    assert "Checks0.5 / 2 ✓" in text
    assert "0 / 1.5 A teaching assistant added 1 of extra credit." in text


def test_work_that_carries_no_points_is_shown_without_a_score(tmp_path):
    cells = [
        prose("ask", "## The task"),
        answer("square", SQUARE),
        prose("warm-up", "## A free test"),
        graded("test-free", 0, "assert square(1) == 1"),
        prose("check", "## The check"),
        graded("test-square", 2, "assert square(3) == 9"),
    ]
    tiny = make_course(tmp_path, cells)
    hand_in(tiny, "ada", {"square": SQUARE})
    grade(tiny, jobs=1)
    text = report(tiny, "ada")
    assert "All exercises The check 2 / 2 The task Your code def square" in text
    assert "A free test Checks ✓" in text and "/ 0" not in text
    page = report_path(tiny, "ada").read_text("utf-8")
    assert '<a href="#exercise-3">The check</a>' in page and 'id="exercise-3"' in page


@pytest.mark.slow
def test_a_check_that_earns_some_points_is_not_called_failed(tmp_path):
    test = graded("test-square", 2, "2 if square(3) == 9 else 1")
    tiny = make_course(tmp_path, [answer("square", SQUARE), test])
    hand_in(tiny, "ada", {"square": "def square(x):\n    return x"})
    grade(tiny, jobs=1)
    assert "1 / 2" in report(tiny, "ada")
    page = report_path(tiny, "ada").read_text("utf-8")
    assert 'aria-label="Some points"' in page and 'aria-label="Failed"' not in page


def test_an_outdated_result_is_not_shown(tiny):
    assert "Doubled" in report(tiny, "cy")
    edit(tiny, "cy", lambda by_id, _: by_id["square"].update(source="square = abs"))
    text = report(tiny, "cy")
    assert "still to be graded" in text and "Doubled" not in text and "/ 6" not in text


def test_a_late_penalty_is_shown(tiny):
    give(tiny, "ada", 1)
    (tiny.course.submitted("ada", "tiny") / "timestamp.txt").write_text("2026-03-01 14:30:00 UTC")
    settings = tiny.course.root / "course.toml"
    deadlines = "[deadlines]\npercent_per_day = 50\ndue.tiny = 2026-03-01 12:00:00"
    settings.write_text(settings.read_text().split("[deadlines]")[0] + deadlines)
    text = report(tiny, "ada")
    assert "Ada Lovelace 3 / 6 Handed in 2 hours 30 minutes late." in text
    assert "You earned 6, and the late penalty took off 3." in text


def test_refreshing_rewrites_only_what_had_been_written(tiny):
    refresh_reports(tiny)
    assert not (tiny.course.root / "feedback").exists()
    write_feedback(tiny, ["ada"])
    give(tiny, "ada", 1)
    refresh_reports(tiny)
    assert "Ada Lovelace 6 / 6 What to work on Nothing" in words(report_path(tiny, "ada"))
    assert not report_path(tiny, "bob").exists()


def test_the_class_report_counts(tiny):
    give(tiny, "ada", 1)
    give(tiny, "bob", 0)
    text = words(write_feedback(tiny)[-1])
    assert "median 3.25 / 6" in text
    assert "Students: 7 · 2 graded · 1 missing · 3 not yet marked · 1 unreadable" in text
    assert re.search(r"Scores 1 0% 20% .* 1 100%", text)
    assert re.search(r"What to reteach Doubled\s?3 of 5 In the code for Exercise 1", text)
    assert "Exercise 1: Squares written 50% of 2" in text
    assert "Exercise 2: Means code 80% of 5" in text
    held = text.split("Who needs a person")[1].split("Worth a look")[0]
    assert re.search(r"dee unreadable.*fay not yet marked.*zed missing Nothing was handed in", held)


@pytest.mark.parametrize("height", [0, 1e300, -1e300, 1e-300])
def test_a_wild_curve_cannot_squash_the_right_one(height):
    curves = {"points": [], "right": [(0, 1), (2, 5)], "theirs": [(0, height), (2, height)]}
    chart = Chart.for_comparison(Comparison(title="", x_label="", y_label="", **curves))
    assert LEFT < chart.x.coordinate(0) < chart.x.coordinate(2) < RIGHT
    assert TOP < chart.y.coordinate(5) < (TOP + BOTTOM) / 2 < chart.y.coordinate(1) < BOTTOM
    assert chart.off_scale == (abs(height) > 1)
    assert (chart.y.coordinate(3), "3") in chart.y.ticks


@pytest.mark.slow
@pytest.mark.parametrize("width", [1100, 360])
def test_the_pages_work_offline_in_a_browser(tiny, browser, width):
    give(tiny, "bob", 0.5, comment=MARKUP)
    staff = write_feedback(tiny)[-1]
    # Without the page's own policy, so that this tests the escaping and not the second guard.
    with offline_page(browser, viewport={"width": width, "height": 800}, bypass_csp=True) as page:
        page.goto(staff.as_uri())
        assert_sound(page)
        page.get_by_role("link", name=f"Eve {MARKUP}").last.click()
        assert page.url == report_path(tiny, EVE).as_uri()
        assert_sound(page)
        assert page.locator("pre.output").first.inner_text().startswith(MARKUP)
        page.goto(report_path(tiny, "bob").as_uri())
        assert_sound(page)
        assert page.locator("figure polyline").count() == 2
        page.goto(report_path(tiny, "ada").as_uri())
        base, power = (
            page.locator("msup").last.locator(tag).bounding_box() for tag in ("mi", "mn")
        )
        assert power["y"] < base["y"]
        pasted_and_plotted = page.evaluate("[...document.images].map(i => i.naturalWidth > 0)")
        assert pasted_and_plotted == [True, True]


def test_status_rewrites_the_reports_that_a_new_deadline_outdates(tiny):
    give(tiny, "ada", 1)
    (tiny.course.submitted("ada", "tiny") / "timestamp.txt").write_text("2026-03-01 14:30:00 UTC")
    write_feedback(tiny)
    untouched = report_path(tiny, "bob").stat().st_mtime_ns
    with open_gradebook(tiny.course) as db:  # as the formgrader sets it
        db.execute("UPDATE assignment SET duedate = '2026-03-01 12:00:00.000000'")
    show_status(tiny)
    for page in (report_path(tiny, "ada"), class_report_path(tiny.course, "tiny")):
        assert "2 hours 30 minutes late" in words(page)
    assert report_path(tiny, "bob").stat().st_mtime_ns == untouched


def test_every_list_of_who_needs_a_person_is_the_same(tiny, capsys):
    edit(tiny, "cy", lambda by_id, _: by_id["square"].update(source="square = abs"))
    (tiny.course.submitted("bob", "tiny") / "timestamp.txt").write_text("on Friday")
    settings = tiny.course.root / "course.toml"
    deadlines = "[deadlines]\npercent_per_day = 50\ndue.tiny = 2099-03-01"
    settings.write_text(settings.read_text().split("[deadlines]")[0] + deadlines)
    expected = ["bob", "cy", "dee", "fay", "zed"]
    for command in (show_status, lambda tiny: grade_and_report(tiny, ["ada"], 1, False)):
        command(tiny)
        listed = capsys.readouterr().out.split("Needs a person: 5")[1]
        assert re.findall(r"^  (\w+), ", listed, re.MULTILINE) == expected
    table = write_feedback(tiny)[-1].read_text("utf-8").split('id="needs-a-person"')[1]
    assert re.findall(r'30%">(?:<a [^>]*>)?(\w+)', table) == expected


def test_long_answers_that_are_nearly_the_same_are_grouped():
    question = " ".join(f"asked{n}" for n in range(60))
    own = [f"word{n}" for n in range(60)]
    reworded = ["other" if n % 15 == 7 else word.upper() for n, word in enumerate(own)]
    answers = [
        " ".join(own),
        f"{question} I think so.",
        "Too short to tell.",
        "As I see it: " + ", ".join(reworded),
        f"{question} I think so.",
        "Too short to tell.",
        question + " ".join(reversed(own)),
    ]
    assert group_similar_answers(answers, phrases_in_texts([question])) == [[0, 3]]


def test_the_class_report_shows_alike_answers_and_slow_cells_to_staff_alone(tiny):
    for student in ("ada", "bob"):
        folder = tiny.course.autograded(student, "tiny")
        result = Result.load(folder)
        result.notebooks["sums"].answers["why"].source = " ".join(f"w{n}" for n in range(40))
        result.notebooks["sums"].seconds = {"mean": 1000}
        replace_run(tiny, student, result)
    text = words(write_feedback(tiny)[-1])
    assert re.search(r"Squares: 2 students Ada Lovelacew0 .* w39 bobw0 ", text)
    assert re.search(r"Longest mean in sums [\d.]+ 1000.00", text)
    assert "bob" not in words(report_path(tiny, "ada"))


def test_a_solution_in_the_questions_own_cell_is_not_quoted_to_a_student(tiny):
    path = tiny.notebooks[0].path
    region = r"one sentence.\nBEGIN SOLUTION\n# Parity\nThink of parity.\nEND SOLUTION"
    path.write_text(path.read_text().replace("one sentence.", region))
    tiny = configure(tiny, "c.ClearSolutions.enforce_metadata = False")
    grade(tiny, ["cy"])
    text = report(tiny, "cy")
    assert "Answer in one sentence." in text and "parity" not in text.lower()


def test_a_change_of_the_tests_is_said_once_and_blamed_on_no_student(tiny):
    edit(tiny, "cy", lambda by_id, _: by_id["why"].update(source="Signs."))
    path = tiny.notebooks[0].path
    path.write_text(path.read_text().replace("mean([1, 3])", "mean([0, 4])"))
    waiting = printed_by(tiny, "status", "tiny").partition("Needs a person")[2]
    assert waiting.count("The tests have changed") == waiting.count("New or changed") == 1
    assert "cy, not yet marked" in waiting and "bob" not in waiting
