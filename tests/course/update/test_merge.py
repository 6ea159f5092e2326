import json
import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from course.update.imports import updated_code
from course.update.merge import Merger, merge_settings
from course.update.plan import make_plan
from tests.courses import cell, notebook, prose


@pytest.mark.parametrize(
    ("mine", "new", "merged"),
    [
        ("A b c", "a b C", "A b C"),
        ("A b c", "a B c", "A B c"),
        ("a B c", "a B c d", "a B c d"),
        ("a b c x", "a b c y", "a b c x y"),
        ("x a b c", "x a b C", "x a b C"),
        ("a c", "a b C", "a C"),
        ("a x b c", "a B c", "a x B c"),
        ("a X c", "a Y c", None),
        ("a c", "a Y c", None),
        ("a x b c", "Y c", None),
    ],
)
def test_only_overlapping_edits_conflict(mine, new, merged):
    merger = Merger()
    text = merger.merge_text("f", *("\n".join(words.split()) for words in ("a b c", mine, new)))
    assert (text.split(), bool(merger.conflicts)) == ((merged or mine).split(), merged is None)


texts = st.lists(st.sampled_from("abcde"), max_size=7).map("\n".join)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(texts, texts)
def test_a_change_on_one_side_or_alike_on_both_is_taken_whole(base, changed):
    merger = Merger()
    for sides in ((base, changed), (changed, base), (changed, changed)):
        assert merger.merge_text("f", base, *sides) == changed
    assert merger.conflicts == []


def merged_cells(*versions):
    merger = Merger()
    text = merger.merge_notebook("n", *(json.dumps(notebook(cells)) for cells in versions))
    found = [(raw["id"], "".join(raw["source"])) for raw in json.loads(text)["cells"]]
    return found, [conflict.place for conflict in merger.conflicts]


def test_cells_added_removed_moved_and_run():
    a, b, c, d = (cell(name, name) for name in "abcd")
    ran = b | {"execution_count": 3, "outputs": [{"output_type": "stream"}]}
    mine = [c, prose("own", "Mine."), a, ran]
    new = [a, cell("new", "new"), b | {"source": "B"}, c, d | {"source": "D"}]
    expected = [("c", "c"), ("own", "Mine."), ("a", "a"), ("new", "new"), ("b", "B")]
    assert merged_cells([a, b, c, d], mine, new) == (expected, [])


def test_an_edited_cell_that_the_lesson_dropped_is_a_conflict():
    a, b = cell("a", "a"), cell("b", "b")
    assert merged_cells([a, b], [a, b | {"source": "B"}], [a])[1] == ["n, cell 'b'"]


def test_settings_keep_their_values_and_their_section():
    base = "# old\nx = 1\n[late]\n"
    merged = merge_settings(
        base, "# old\nx = 2\n[late]\nana = 1\n", "# new\nx = 1\n[late]\n[site]\n"
    )
    assert tomllib.loads(merged) == {"x": 2, "late": {"ana": 1}, "site": {}} and "# new" in merged
    assert (
        merge_settings(base, f"y = 5\n{base}", "# old\nx = 1\ny = 0\n[late]\n") == f"y = 5\n{base}"
    )


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("from helpers.exercises.framework import Check", "from course.exercises import Check"),
        ("from .framework import Check as C", "from course.exercises import Check as C"),
        ("from helpers import selfcheck", "from course.exercises import selfcheck"),
        (
            "from helpers.figures import practice_coin",
            "from helpers.practice.figures import coin as practice_coin",
        ),
        *[
            (
                f"{start}from helpers import selfcheck",
                f"{start}from course.exercises import selfcheck",
            )
            for start in ("%matplotlib inline\n", "x = 'λ'; ")
        ],
        (
            "if x: from helpers import selfcheck, style",
            "if x: from course.exercises import selfcheck; from helpers import style",
        ),
        ("import helpers.figures.coin as c", "import helpers.regularization.figures.coin as c"),
        ("from helpers.figures.coins import x", "from helpers.figures.coins import x"),
        (
            "from helpers.exercises.framework import E\nE(reader='folds')",
            "from helpers.practice.readers import read_folds\n"
            "from course.exercises import E\nE(reader=read_folds)",
        ),
    ],
)
def test_imports_follow_the_modules(old, new):
    assert updated_code(old, "helpers.exercises") == new
    assert updated_code(new, "helpers.exercises") == new


def test_an_edit_moves_with_its_file_and_windows_line_endings_are_no_edit():
    old, new = "helpers/figures/coin.py", "helpers/regularization/figures/coin.py"
    baseline = {old: "a = 1\nb = 1\n", "docs/a.md": "one\n", "docs/deleted.md": "one\n"}
    folder = {old: "a = 2\nb = 1\n", "docs/a.md": "one\r\n"}
    lesson = {new: "a = 1\nb = 3\n", "docs/a.md": "two\n", "docs/deleted.md": "two\n"}
    plan = make_plan(baseline, folder, lesson)
    assert plan.files == {new: "a = 2\nb = 3\n", "docs/a.md": "two\n"}
    assert (plan.edited, plan.conflicts) == ({old}, [])


def test_work_that_rests_on_a_removed_module_is_a_conflict():
    baseline = {"helpers/gone.py": "a = 1\n", "helpers/edited.py": "a = 1\n"}
    folder = baseline | {"helpers/edited.py": "a = 2\n", "helpers/own.py": "from .gone import a\n"}
    places = [conflict.place for conflict in make_plan(baseline, folder, {}).conflicts]
    assert places == ["helpers/edited.py", "helpers/own.py"]


def test_work_that_rests_on_a_removed_package_is_a_conflict():
    baseline = {"helpers/gone/__init__.py": "a = 1\n"}
    folder = baseline | {"helpers/own.py": "from helpers.gone import a\n"}
    places = [conflict.place for conflict in make_plan(baseline, folder, {}).conflicts]
    assert places == ["helpers/own.py"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("helpers/data.py", "helpers/data/__init__.py"),
        ("helpers/data/__init__.py", "helpers/data.py"),
    ],
)
def test_a_module_that_keeps_its_name_in_another_file_is_not_called_removed(old, new):
    baseline = {old: "a = 1\n"}
    folder = baseline | {"helpers/own.py": "from helpers.data import a\n"}
    assert make_plan(baseline, folder, {new: "a = 1\n"}).conflicts == []
