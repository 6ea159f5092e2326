"""Wrong code in groups: a TA names one, and the name reaches grades, reports and self-checks."""

import json
import shutil

import pytest
from nbgrader.api import Gradebook
from playwright.sync_api import expect

from course.cli.init import copy_last_term
from course.cli.release import publish
from course.exercises.answer_results import results_from
from course.feedback.freshness import class_report_path
from course.grade.batch import grade
from course.gradescope.options import Visibility
from course.gradescope.results import FLAGGED, gradescope_results
from course.model import named_mistakes
from course.model.assignment import Assignment
from course.model.errors import CourseError
from course.model.folder import Course
from course.model.named_mistakes import released_file
from course.release.set_up import packed_files
from course.review import naming
from course.review.naming import GroupName
from course.review.saving import EditConflict
from course.store.record import ClassRecord
from course.wrong_answers import BehaviourSorter
from tests.classroom import (
    MARKUP,
    assert_sound,
    give,
    in_formgrader,
    open_answer,
    report,
    two_tas,
    words,
)
from tests.courses import (
    answer,
    by_student,
    cell,
    graded,
    hand_in,
    make_course,
    printed_by,
    prose,
    write,
)
from tests.downloads import command

KEY = ("sums", "test-spread")
INPUTS = "[[1.5, 4.0], *(list(rng.rand(n).round(2)) for n in range(3, 27)), [*range(100, 127)]]"
MODEL = (
    "def spread(values):\n"
    "    return sum((value - sum(values) / len(values)) ** 2 for value in values) / len(values)"
)
START = "import numpy as np\ndef spread(values):\n    "
SPREADS = {
    "ada": MODEL,
    "bob": START + "return np.var(values, ddof=1)",
    "cy": START + "return np.std(values, ddof=1) ** 2 * 1.0001",
    "dee": START + "return np.var(values) * len(values) / (len(values) - 1)  # by Dee",
    "eve": START + "return max(values) - min(values)",
    "fay": START + "return np.ptp(values)",
    "gus": START + "return values.var()",
    "hal": START + "return values.variance()",
    "ida": START + "print(np.var(values))",
    "jo": START + "np.var(values)",
    "kim": START + "return 0.5 + 0 * len(values)",
    "lee": START + "return f'Lee says {len(values)}'",
}
HALVES = {
    "bob": "def half(n):\n    return n // 2",
    "cy": "def half(n):\n    return int(n / 2)",
    "dee": "def half(n):\n    return n * 2",
}
ONE_FEWER = GroupName("Divides by one fewer", "Count all the values.", 0.5)


def course_with(root, inputs=INPUTS):
    declaration = f"Exercise.here(inputs=lambda rng: {inputs}, tolerance=1e-3)"
    cells = [prose("ask", "## Exercise 1: Spread"), answer("spread", MODEL)]
    cells += [graded("test-spread", 4, declaration), prose("ask-half", "## Exercise 2: Half")]
    cells.append(answer("half", "def half(n):\n    return n / 2"))
    cells.append(graded("test-half", 1, "assert half(4) == 2\nassert half(3) == 1.5"))
    return make_course(root, cells)


@pytest.fixture(scope="module")
def graded_root(tmp_path_factory):
    tiny = course_with(tmp_path_factory.mktemp("groups"))
    for student, spread in SPREADS.items():
        half = {"half": HALVES[student]} if student in HALVES else {}
        hand_in(tiny, student, {"spread": spread} | half)
    hand_in(tiny, "max", {})
    grade(tiny)
    return tiny.course.root


@pytest.fixture
def tiny(graded_root, tmp_path):
    return Assignment.load(Course(shutil.copytree(graded_root, tmp_path / "course")), "tiny")


def groups_of(tiny, key=KEY):
    record = ClassRecord(tiny)
    record.read()
    return BehaviourSorter().groups(record, key)


def students_in(group):
    return sorted(work.status.student for work in group.members)


def group_with(tiny, student, key=KEY):
    (group,) = [group for group in groups_of(tiny, key) if student in students_in(group)]
    return group


def name(tiny, student, words, key=KEY):
    group = group_with(tiny, student, key)
    version = naming.group_version(group)
    return naming.save_name(ClassRecord(tiny), BehaviourSorter(), key, group.id, version, words)


def scores(tiny, *students, key=KEY):
    everyone = by_student(tiny)
    return [everyone[student].assessment.scores[key].score for student in students]


def on_gradescope(tiny, student):
    status = by_student(tiny)[student]
    results = gradescope_results(tiny, status.assessment, status.result, [], Visibility.VISIBLE)
    return results["tests"]


def released_code(tiny):
    released = json.loads((tiny.course.release("tiny") / "sums.ipynb").read_text())
    return ["".join(raw["source"]) for raw in released["cells"] if raw["cell_type"] == "code"]


def self_check(tiny, folder, code):
    cells = released_code(tiny)
    return printed_by(folder, [cells[0], code, cells[2]])[-1]


def test_answers_are_grouped_by_their_results_and_crashes_by_their_cause(tiny):
    groups = groups_of(tiny)
    assert [students_in(group) for group in groups[:2]] == [["bob", "cy", "dee"], ["eve", "fay"]]
    assert sorted(map(students_in, groups[2:])) == [[one] for one in list(SPREADS)[6:]]
    assert groups[1].example.every_input[0] == "✗ ([1.5, 4.0]) gives 2.5, not 1.5625"
    evidence = "Called with\n  values = [1.5, 4.0]\nIt gave\n  2.5\nExpected\n  1.5625"
    assert groups[1].example.evidence == f"{evidence}\nIt is wrong for 26 of 26 inputs."


def test_a_group_lists_every_input_whole(tiny):
    lines = group_with(tiny, "eve").example.every_input
    assert len(lines) == 26
    assert lines[-1] == f"✗ ({list(range(100, 127))}) gives 26, not 60.667"


def test_a_groups_share_is_not_shown_as_what_the_checks_gave(tiny):
    name(tiny, "bob", ONE_FEWER)
    text = report(tiny, "bob")
    assert "Exercise 1: Spread 2 / 4 Your code" in text and "Checks0 / 4 ✗" in text
    explanation = "The checks gave 0. A teaching assistant gives 2 to every answer that behaves as"
    assert explanation in text
    entry = on_gradescope(tiny, "bob")[0]
    assert entry["score"] == 2 and explanation in " ".join(entry["output"].split())


def test_gradescope_flags_a_score_that_is_to_be_confirmed_and_does_not_make_it_zero(tiny):
    status = by_student(tiny)["ada"]
    status.assessment.scores[KEY] = status.assessment.scores[KEY]._replace(
        recheck="it may fit a group"
    )
    results = gradescope_results(tiny, status.assessment, status.result, [], Visibility.VISIBLE)
    assert (results["tests"][0]["name"], results["score"]) == (FLAGGED, 4)


def test_an_ordinary_test_groups_by_the_line_that_failed(tiny):
    key = ("sums", "test-half")
    assert list(map(students_in, groups_of(tiny, key))) == [["bob", "cy"], ["dee"]]
    name(tiny, "bob", GroupName("Rounds down", "Keep the half.", 0.5), key)
    assert scores(tiny, "bob", "cy", "dee", "max", key=key) == [0.5, 0.5, 0, 0]


def test_a_name_reaches_grades_reports_and_late_work_until_it_is_withdrawn(tiny):
    named = name(tiny, "bob", ONE_FEWER)
    hand_in(tiny, "late", {"spread": START + "return np.var(values, ddof=1) * 1.0002"})
    assert grade(tiny, jobs=1).graded == ["late"]
    assert scores(tiny, "bob", "cy", "dee", "late", "eve") == [2, 2, 2, 2, 0]
    assert in_formgrader(tiny, "late", "test-spread") == 2
    assert "Divides by one fewer Count all the values." in report(tiny, "late")
    assert "Divides by one fewer4 of 13" in words(class_report_path(tiny.course, "tiny"))

    name(tiny, "bob", GroupName("One too few", "Count them all.", 0.25))
    assert scores(tiny, "bob", "late") == [1, 1]
    assert "One too few" in report(tiny, "bob")
    version = naming.group_version(group_with(tiny, "bob"))
    naming.withdraw_name(ClassRecord(tiny), BehaviourSorter(), KEY, named.id, version)
    assert scores(tiny, "bob", "late") == [0, 0]
    assert "One too few" not in report(tiny, "bob")


def test_a_tas_own_score_wins_and_one_student_can_be_taken_out(tiny):
    open_answer(tiny, "bob", "test-spread", alone=True)(3)
    named = name(tiny, "bob", ONE_FEWER)
    open_answer(tiny, "cy", "test-spread", alone=True)(0)
    naming.set_taken_out(ClassRecord(tiny), KEY, named.id, "dee", True)
    assert [by_student(tiny)[student].grade for student in ("bob", "cy", "dee")] == [3, 0, 0]
    assert "Count all" not in report(tiny, "dee")
    naming.set_taken_out(ClassRecord(tiny), KEY, named.id, "dee", False)
    assert scores(tiny, "dee") == [2]


@pytest.mark.slow
def test_a_new_answer_of_a_student_who_was_taken_out_returns_to_a_ta(tiny):
    named = name(tiny, "bob", ONE_FEWER)
    for student in ("bob", "cy", "dee"):
        naming.set_taken_out(ClassRecord(tiny), KEY, named.id, student, True)
    hand_in(tiny, "bob", {"spread": SPREADS["bob"], "half": HALVES["dee"]})
    hand_in(tiny, "cy", {"spread": SPREADS["eve"]})
    hand_in(tiny, "dee", {"spread": SPREADS["bob"]})
    grade(tiny, jobs=1)
    assert scores(tiny, "bob", "cy", "dee") == [0, 0, None]
    assert "changed after a TA took it out" in by_student(tiny)["dee"].concerns[0]
    naming.set_taken_out(ClassRecord(tiny), KEY, named.id, "dee", False)
    assert scores(tiny, "dee") == [2]


@pytest.mark.slow
def test_naming_a_group_takes_nobody_from_another_named_group(tiny, tmp_path):
    times = START + "return np.var(values) * "  # only neighbours are within the tolerance
    hand_in(tiny, "low", {"spread": times + "2.9975"})
    grade(tiny, jobs=1)
    name(tiny, "low", GroupName("Low", "Look again.", 0.25))
    hand_in(tiny, "middle", {"spread": times + "3"})
    hand_in(tiny, "high", {"spread": times + "3.0025"})
    grade(tiny, jobs=1)
    high = name(tiny, "high", GroupName("High", "Look again.", 0.75))
    assert len(high.members) == 1
    assert scores(tiny, "low", "middle", "high") == [1, 1, 3]
    publish(tiny)
    assert "earns at least 0 of 4" in self_check(tiny, tmp_path, times + "3")


def test_the_second_of_two_tas_overwrites_nothing(tiny):
    seen = group_with(tiny, "bob")
    name(tiny, "cy", ONE_FEWER)
    with pytest.raises(EditConflict, match="Someone else"):
        naming.save_name(
            ClassRecord(tiny), BehaviourSorter(), KEY, seen.id, "", GroupName("B", "b", 0)
        )
    assert scores(tiny, "bob") == [2]


@pytest.mark.slow
def test_after_a_change_of_the_test_a_name_follows_its_members_or_is_listed(tiny):
    hand_in(tiny, "nan", {"spread": START + "return abs(max(values)) - abs(min(values))"})
    grade(tiny)
    name(tiny, "bob", ONE_FEWER)
    name(tiny, "eve", GroupName("The range", "Use every value.", 0.25))
    assert scores(tiny, "nan") == [1]
    tiny = course_with(tiny.course.root, INPUTS.replace("1.5", "-1.5"))
    grade(tiny)
    assert scores(tiny, "bob", "cy", "eve", "fay", "nan") == [2, 2, None, None, None]
    assert "no longer fits the group 'The range'" in by_student(tiny)["eve"].concerns[0]
    name(tiny, "eve", GroupName("Range", "Use every value.", 0.25))
    (old,) = [group for group in groups_of(tiny) if group.former_members]
    naming.withdraw_name(
        ClassRecord(tiny), BehaviourSorter(), KEY, old.id, naming.group_version(old)
    )
    assert scores(tiny, "eve", "fay", "nan") == [1, 1, 0]


@pytest.mark.slow
def test_the_next_release_and_the_next_term_teach_it(tiny, tmp_path, capsys):
    name(tiny, "bob", ONE_FEWER)
    for student in ("kim", "ida", "lee", "gus"):
        name(tiny, student, GroupName(f"Of {student.upper()}", "Look again.", 0.25))
    publish(tiny)
    said = " ".join(capsys.readouterr().out.split())
    assert "Exercise 1: Spread: 'Divides by one fewer', which earns 50%" in said
    assert said.count("because its results say too little") == 3
    assert "'Of LEE', because only one student made it" in said
    assert grade(tiny).graded == []
    another = START + "return np.cov(values)"
    shown = self_check(tiny, tmp_path, another)
    assert "Divides by one fewer" in shown and "earns 2 of 4" in shown
    assert "Of KIM" not in self_check(tiny, tmp_path, SPREADS["kim"])
    set_up = released_code(tiny)[0]
    travelled = released_file(tiny).read_text() + "".join(packed_files(set_up).values())
    assert "Count all the values" in travelled
    assert not any(word in travelled for word in ("Lee says", "ddof", "by Dee", '"bob"'))

    name(tiny, "eve", GroupName("The range", "Use every value.", 0.25))
    copy_last_term(tmp_path / "next", tiny.course.root)
    later = Assignment.load(Course(tmp_path / "next"), "tiny")
    hand_in(later, "new", {"spread": another})
    hand_in(later, "newer", {"spread": SPREADS["fay"]})
    publish(later)
    grade(later)
    assert scores(later, "new", "newer") == [2, 1]
    assert "The range" in self_check(later, tmp_path, SPREADS["fay"])


@pytest.mark.slow
def test_a_share_that_the_self_check_promised_is_not_lost_in_silence(tiny):
    name(tiny, "eve", GroupName("The range", "Use every value.", 0.25))
    publish(tiny)
    example = json.loads(released_file(tiny).read_text())["mistakes"][0]["example"]
    known = [round(float(parts[0]), 6) for parts in results_from(example["public"]).outcomes]
    code = START + f"gap = np.ptp(values)\n    return gap if round(gap, 6) in {known} else 9"
    hand_in(tiny, "odd", {"spread": code})
    grade(tiny, jobs=1)
    assert scores(tiny, "odd") == [None]
    assert "may have called it 'The range'" in by_student(tiny)["odd"].concerns[0]
    undecided = "The checks gave 0. A teaching assistant has still to decide the score."
    assert undecided in report(tiny, "odd")
    flag, spread, _ = on_gradescope(tiny, "odd")
    assert flag["name"] == FLAGGED and undecided in spread["output"]


@pytest.mark.slow
def test_a_students_own_text_is_released_only_once_another_student_has_it_too(tiny):
    def released_text():
        record = ClassRecord(tiny)
        record.read()
        return named_mistakes.released_text(record.rules.named_mistakes.all)

    name(tiny, "lee", GroupName("Returns text", "Return a number.", 0.25))
    hand_in(tiny, "lee", {"spread": SPREADS["lee"], "half": HALVES["bob"]})
    assert grade(tiny).graded == ["lee"]
    assert "Returns text" in released_text()
    assert "Lee says" not in released_text()

    hand_in(tiny, "other", {"spread": SPREADS["lee"], "half": HALVES["cy"]})
    grade(tiny)
    assert "Lee says" in released_text()


def test_advice_may_not_quote_a_model_answer(tiny):
    with pytest.raises(CourseError, match="quotes `return sum"):
        name(tiny, "bob", GroupName("Almost", f"Write `{MODEL.splitlines()[1]}`.", 0.5))
    name(tiny, "bob", GroupName("Almost", "Try `float(np.var(values))`.", 0.5))
    path = tiny.notebooks[0].path
    write(path, path.read_text().replace(MODEL.splitlines()[1], "    return float(np.var(values))"))
    with pytest.raises(CourseError, match="The advice for 'Almost' quotes"):
        publish(Assignment.load(tiny.course, "tiny"))


@pytest.mark.slow
def test_advice_may_not_quote_a_hidden_input(tiny):
    lines = group_with(tiny, "bob").example.every_input
    drawn = lines[1].partition("(")[2].partition(") gives")[0]
    with pytest.raises(CourseError, match="from a hidden test"):
        name(tiny, "bob", GroupName("Almost", f"Try {drawn.replace(' ', '')}.", 0.5))
    name(tiny, "bob", GroupName("Almost", "Try [1.5, 4.0], as the self-check does.", 0.5))
    publish(tiny)
    assert drawn not in released_file(tiny).read_text()


def test_advice_may_not_quote_a_call_from_an_ordinary_hidden_test(tmp_path):
    hidden = "### BEGIN HIDDEN TESTS\nassert half(-77) == -38.5\n### END HIDDEN TESTS"
    cells = [answer("half", "def half(n):\n    return n / 2")]
    cells.append(cell("test", f"assert half(4) == 2\n{hidden}", grade=True, points=1))
    tiny = make_course(tmp_path, cells)
    hand_in(tiny, "bob", {"half": HALVES["bob"]})
    grade(tiny, jobs=1)
    key = ("sums", "test")
    with pytest.raises(CourseError, match=r"quotes `half\(-77\)` from a hidden test"):
        name(tiny, "bob", GroupName("Rounds", "Try `half( -77 )`.", 0.5), key)
    name(tiny, "bob", GroupName("Rounds", "`half(4)` is right, but not `half(3)`.", 0.5), key)
    assert scores(tiny, "bob", key=key) == [0.5]


def test_a_test_whose_groups_have_names_cannot_vanish_unnoticed(tiny):
    name(tiny, "bob", ONE_FEWER)
    path = tiny.notebooks[0].path
    write(path, path.read_text().replace("test-spread", "renamed"))
    with pytest.raises(CourseError, match="TAs have marked cell 'test-spread'"):
        grade(Assignment.load(tiny.course, "tiny"))


def test_a_name_with_full_marks_is_still_in_the_report(tiny):
    name(tiny, "bob", GroupName("The sample variance", "That is right too.", 1))
    assert "The sample variance. That is right too." in report(tiny, "bob")
    assert scores(tiny, "bob") == [4]


def test_untouched_starter_code_is_in_no_group_and_an_ordinary_name_stays_behind(tmp_path):
    model = "### BEGIN SOLUTION\n### STARTER rate = None\nrate = 3 / 8\n### END SOLUTION"
    cells = [cell("rate", model, solution=True), graded("test", 2, "assert rate == 0.375")]
    tiny = make_course(tmp_path / "course", cells)
    hand_in(tiny, "blank", {})
    hand_in(tiny, "near", {"rate": "rate = 0.38"})
    grade(tiny, jobs=1)
    key = ("sums", "test")
    name(tiny, "near", GroupName("Rounded", "Keep every digit.", 0.5), key)
    assert scores(tiny, "blank", "near", key=key) == [0, 1]
    copy_last_term(tmp_path / "next", tiny.course.root)
    assert (
        ClassRecord(Assignment.load(Course(tmp_path / "next"), "tiny")).rules.named_mistakes.all
        == []
    )


@pytest.mark.parametrize(("typed", "share"), [("", None), ("50 %", 0.5), ("12,5", 0.125), ("0", 0)])
def test_a_share_is_typed_in_per_cent(typed, share):
    assert naming.parse_group_name("A", "b", typed).share == share


@pytest.mark.parametrize("typed", ["0.5", "1", "101", "half", "nan", "-5"])
def test_any_other_share_is_refused(typed):
    with pytest.raises(CourseError, match="in per cent"):
        naming.parse_group_name("A", "b", typed)


def fill_in(page, *texts):
    for text, key in zip(texts, ("Tab", "Tab", "Enter"), strict=True):
        page.keyboard.type(text)
        page.keyboard.press(key)


@pytest.mark.slow
def test_two_tas_name_groups_by_keyboard(tiny, browser):
    with two_tas(tiny, browser) as (first, second):
        for page in (first, second):
            page.locator("#wrong-code a").first.press("Enter")
            expect(page.locator("#groups tr")).to_have_count(8)
            assert_sound(page)
            page.keyboard.press("Enter")
            expect(page.locator("#group h2")).to_have_text("3 answers that behave alike")
            page.keyboard.press("Alt+t")
        fill_in(first, "One fewer", MARKUP, "50")
        expect(first.locator("[role=status]")).to_contain_text("Saved.")
        fill_in(second, "Mine", "Other advice.", "0")
        expect(second.locator("#problem")).to_contain_text("It is now called One fewer")
        expect(second.locator("#title")).to_have_value("Mine")
        assert_sound(second)
        second.locator("summary", has_text="Who is in it").press("Enter")
        second.get_by_role("button", name="Take out").first.press("Enter")
        second.get_by_role("button", name="Put back").press("Enter")
        expect(second.get_by_role("button", name="Put back")).to_have_count(0)
        expect(second.locator("#title")).to_have_value("Mine")
        first.keyboard.press("Enter")
        expect(first.locator("#group h2")).to_have_text("2 answers that behave alike")
    assert scores(tiny, "bob", "cy", "dee") == [2, 2, 2]


def open_largest_group(page):
    page.locator("#wrong-code a").first.press("Enter")
    page.locator("#groups a").first.press("Enter")
    expect(page.locator("#group h2")).to_be_visible()


@pytest.mark.slow
def test_fields_of_a_name_that_were_not_touched_keep_a_colleagues_change(tiny, browser):
    name(tiny, "bob", ONE_FEWER)
    with two_tas(tiny, browser) as (first, second):
        open_largest_group(first)
        open_largest_group(second)
        name(tiny, "bob", ONE_FEWER._replace(advice="Count again.", share=0.75))
        for page in (first, second):
            page.locator("#title").fill("Mine")
            page.keyboard.press("Enter")
            expect(page.locator("#problem")).to_contain_text("Count again.")
        first.keyboard.press("Alt+l")
        expect(first.locator("#title")).to_have_value(ONE_FEWER.title)
        second.get_by_role("button", name="Save mine instead").press("Enter")
        expect(second.locator("[role=status]")).to_contain_text("Saved.")
    named = group_with(tiny, "bob").named
    assert (named.title, named.advice, named.share) == ("Mine", "Count again.", 0.75)


@pytest.mark.slow
def test_the_pages_count_answers_that_were_taken_out_or_are_not_graded(tiny, browser):
    named = name(tiny, "bob", ONE_FEWER)
    naming.set_taken_out(ClassRecord(tiny), KEY, named.id, "dee", True)
    hand_in(tiny, "late", {"spread": SPREADS["bob"]})
    with two_tas(tiny, browser) as (page, _):
        expect(page.locator("#wrong-code tr").first).to_contain_text("2 of 11 named")
        page.locator("#wrong-code a").first.press("Enter")
        expect(page.locator("h2")).to_contain_text("11 wrong answers")
        expect(page.locator("#groups")).to_contain_text("and 1 taken out")
        expect(page.locator("#ungraded")).to_contain_text("in no group yet: 1.")


@pytest.mark.slow
def test_a_cause_that_only_some_members_have_is_not_said_of_the_group(tiny):
    dead_code = SPREADS["eve"] + "\n    return np.var(values)"
    for student in ("one", "two", "three"):
        hand_in(tiny, student, {"spread": f"{dead_code}  # {student}"})
    grade(tiny, jobs=1)
    group = group_with(tiny, "eve")
    assert len(group.members) == 5
    title = "Behaves like “Code that never runs”"
    assert BehaviourSorter().grader_title(group, KEY) == title
    report(tiny, "eve")
    assert f"{title}5 of 15" in words(class_report_path(tiny.course, "tiny"))


def test_the_terminal_sums_up_routine_states(tiny):
    said = command(tiny, "status", "tiny")
    assert "13 graded" in said and "bob" not in said
    assert "bob" in command(tiny, "status", "tiny", "--all")


def test_a_comment_is_listed_once_the_score_beside_it_has_moved(tiny):
    open_answer(tiny, "bob", "test-spread", alone=True)(0, "This earns nothing.")
    with Gradebook(f"sqlite:///{tiny.course.gradebook}") as gradebook:
        gradebook.find_comment("spread", "sums", "tiny", "cy").manual_comment = "Nothing."
        gradebook.db.commit()
    name(tiny, "bob", ONE_FEWER)
    listed = {student: one.concerns for student, one in by_student(tiny).items() if one.concerns}
    assert sorted(listed) == ["bob", "cy"]
    assert "moved from 0 to 2 after a TA wrote a comment" in listed["cy"][0]
    open_answer(tiny, "bob", "test-spread", alone=True)(2, "Half.")
    assert (by_student(tiny)["bob"].concerns, by_student(tiny)["bob"].grade) == ([], 2)


@pytest.mark.slow
def test_a_change_of_points_lists_a_named_groups_members_with_their_true_scores(tiny):
    name(tiny, "bob", ONE_FEWER)
    open_answer(tiny, "bob", "test-spread", alone=True)(2, "Half.")
    ClassRecord(tiny).sync()
    give(tiny, "dee", 3, "test-spread")
    source = tiny.notebooks[0].path
    source.write_text(source.read_text().replace('"points": 4', '"points": 8'))
    tiny = Assignment.load(tiny.course, "tiny")
    ClassRecord(tiny).refresh_tables()  # as the formgrader or an export may do before the regrade
    assert grade(tiny).moved == {"ada": (4, 8), "bob": (2, 4), "cy": (2, 4), "dee": (2, 4)}
    everyone = by_student(tiny)
    assert "moved from 2 to 4 after a TA wrote a comment" in everyone["bob"].concerns[0]
    assert "moved from 2 to 4 after a TA gave 3" in everyone["dee"].concerns[0]


@pytest.mark.slow
def test_an_answer_that_was_written_is_not_called_blank(tmp_path):
    cells = [answer("half", "def half(n):\n    return n / 2"), prose("ask", "## Exercise 2")]
    cells += [cell("rate", "rate = half(3)", solution=True)]
    cells += [graded("test-rate", 1, "Exercise.here(rate)"), prose("ask-more", "## Exercise 3")]
    cells += [answer("quarter", "def quarter(n):\n    return half(half(n))")]
    cells += [graded("test-quarter", 1, "assert quarter(2) == 0.5")]
    tiny = make_course(tmp_path, cells)
    waiting = {"rate": "rate = half(3)", "quarter": "def quarter(n):\n    return half(n) / 2"}
    hand_in(tiny, "waits", waiting)
    hand_in(tiny, "typo", {"rate": "rate = hlaf(3)"})
    hand_in(tiny, "zero", {"rate": "rate = 3 / 0"})
    hand_in(tiny, "misspelt", {"rate": "rat = 1.5"})
    hand_in(tiny, "blank", {})
    grade(tiny, jobs=1)
    said = {}
    for student, status in by_student(tiny).items():
        verdicts = status.result.notebooks["sums"].verdicts
        said[student] = [verdicts[test].mistake.name for test in ("test-rate", "test-quarter")]
    assert said == {
        "waits": ["Needs an unfinished function"] * 2,
        "typo": ["Your cell raised an error", "Not attempted"],
        "zero": ["Your cell raised an error", "Not attempted"],
        "misspelt": ["Not defined", "Not attempted"],
        "blank": ["Not attempted"] * 2,
    }
    groups = groups_of(tiny, ("sums", "test-rate"))
    assert sorted(map(students_in, groups)) == [["misspelt"], ["typo"], ["waits"], ["zero"]]


def test_a_group_shows_text_as_it_is_and_no_error_that_the_answer_did_not_raise(tmp_path):
    cells = [prose("ask", "## Exercise 1")]
    cells.append(answer("count", "def count(text):\n    return len(text.split())"))
    cells.append(graded("test", 1, "Exercise.here(inputs=lambda rng: ['a', 'a b', 'a  b'])"))
    tiny = make_course(tmp_path, cells)
    hand_in(tiny, "spaces", {"count": "def count(text):\n    return len(text.split(' '))"})
    hand_in(tiny, "renamed", {"count": "def cuont(text):\n    return 1"})
    hand_in(tiny, "number", {"count": "count = 3"})
    hand_in(tiny, "syntax", {"count": "def count(text):\n    return len(text.split()"})
    grade(tiny, jobs=1)
    key = ("sums", "test")
    assert group_with(tiny, "spaces", key).example.every_input[0] == "✗ ('a  b') gives 3, not 2"
    causes = {"renamed": "has no `count`", "number": "not a function", "syntax": "could not read"}
    for student, cause in causes.items():
        example = group_with(tiny, student, key).example
        assert cause in example.evidence and example.every_input == []
