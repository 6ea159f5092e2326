"""Finds the exercises that a notebook declares with `Exercise.here`, and adds the cells they need.

`Assignment.load` calls this, so every later stage sees a notebook like one whose author wrote those
cells by hand. They are a *self-check* for each exercise, which students run to try their answer,
its hints, and the *set-up cell*, which loads the code for both.
"""

import ast
import re
import zlib
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from course.model.errors import CourseError
from course.model.notebook import (
    COLLAPSED,
    DEFAULT_MARKERS,
    NOTEBOOK_ONLY,
    SELF_CHECK,
    SET_UP,
    SHOW_ONLY,
    Cell,
    DeclaredExercise,
    Json,
    Notebook,
    NotebookCode,
    Role,
    repeated_name,
)
from course.model.regions import HIDDEN_TESTS, SOLUTION, Markers, line_numbers_in
from course.text.names import DEFINITIONS, IMPORTS, bindings, nodes_in_scope
from course.text.syntax import bound_names, needed_names, nodes_of, parse, statements

AUTHORS_PACKAGE = "course.exercises"
GIVEN_TITLE = "# @title Run this cell too: the self-check needs it. You need not read it."
DECLARING = re.compile(r"^[^#\n]*\bExercise\.here\(|^\s*@\w+\.mistake\(", re.MULTILINE)
MAKES_SELF_CHECK = re.compile(r"^check *= *SelfCheck\(", re.MULTILINE)
# This finds "2.5a" at the start of a heading, or after one word, as in "Exercise 2.5a: Means".
NUMBER_IN_HEADING = re.compile(r"^(?:[^\W\d]+\.? ?)?(\d+(?:\.\d+)*[a-z]?)\b")


def may_declare_exercises(notebook: Notebook) -> bool:
    """Says, without parsing, whether a cell seems to declare an exercise or a mistake."""
    return any(cell.is_code and DECLARING.search(cell.source) for cell in notebook.cells)


def _declaring_calls(source: str) -> list[ast.Call]:
    """Returns the calls of `Exercise.here` in a cell."""
    calls = []
    for node in nodes_of(source):
        match node:
            case ast.Call(ast.Attribute(ast.Name("Exercise"), "here")):
                calls.append(node)
    return calls


def named_answer(source: str) -> str | None:
    """Returns the name in a call such as `Exercise.here(mean)`, if the cell has one."""
    for call in _declaring_calls(source):
        match call.args:
            case [ast.Name(name)]:
                return name
    return None


def _statements_students_write(source: str, markers: Markers) -> list[ast.stmt]:
    """Returns the statements of an answer cell that make up the answer, which imports do not."""
    solution_lines = line_numbers_in(source, markers.of(SOLUTION))
    if not solution_lines:  # then the whole cell is the solution
        solution_lines = set(range(1, source.count("\n") + 2))
    in_solution = []
    with_given_head: list[ast.stmt] = []
    for statement in statements(source):
        lines = range(statement.lineno, (statement.end_lineno or 0) + 1)
        if solution_lines.isdisjoint(lines) or isinstance(statement, IMPORTS):
            continue
        in_solution.append(statement)
        if isinstance(statement, DEFINITIONS) and statement.lineno not in solution_lines:
            with_given_head.append(statement)
    # If students are given the first line of a definition, that is the answer, and anything else
    # is the model answer's helper.
    return with_given_head or in_solution


def answer_name(source: str, markers: Markers = DEFAULT_MARKERS) -> str:
    """Returns the one name that an answer cell asks students to define.

    Raises CourseError if there is none, or if there are several.
    """
    names = sorted(set(bindings(_statements_students_write(source, markers))))
    if len(names) == 1:
        return names[0]
    if not names:
        raise CourseError("the answer cell above defines nothing that could be checked.")
    defined = ", ".join(f"`{name}`" for name in names)
    raise CourseError(
        f"the answer cell above defines {defined}. Say which is the answer, as in "
        f"`Exercise.here({names[-1]}, ...)`."
    )


def _is_entirely_hidden(cell: Cell) -> bool:
    """Says whether a cell declares an exercise and marks no part, so that all of it is hidden."""
    return bool(DECLARING.search(cell.source)) and not any(line.kinds for line in cell.lines)


def hidden_line_numbers(cell: Cell) -> set[int]:
    """Returns the numbers of the lines that students do not get of an exercise's test cell."""
    if _is_entirely_hidden(cell):
        return set(range(1, len(cell.lines) + 1))
    return line_numbers_in(cell.source, cell.markers.of(HIDDEN_TESTS))


def _text_outside_regions(cell: Cell) -> str:
    """Returns the lines of a cell that students get as they are."""
    if _is_entirely_hidden(cell):
        return ""
    return "\n".join(line.text for line in cell.lines if not line.kinds)


def _has_assertion(source: str) -> bool:
    """Says whether running the cell asserts something, by a statement or a library's function."""
    for node in nodes_in_scope(statements(source)):
        if isinstance(node, ast.Assert):
            return True
        if isinstance(node, ast.Call) and "assert" in ast.unparse(node.func).lower():
            return True
    return False


def _check_hidden_names_are_unused(cell: Cell, cells: list[Cell]) -> None:
    """Raises CourseError if a cell that students get uses what only this one's hidden part has."""
    hidden_names = set(bound_names(cell.source))
    for other in cells:
        if other.is_code:
            # Students define for themselves what a model answer does.
            students_code = other.source if other.is_answer else _text_outside_regions(other)
            hidden_names -= bound_names(students_code)
    cells_below = cells[cells.index(cell) + 1 :]
    for other in cells_below:
        if not other.is_code:
            continue
        used = sorted(hidden_names & needed_names(_text_outside_regions(other)))
        if used:
            raise CourseError(
                f"students do not get its `{used[0]}`, which cell '{other.name}' uses. Define "
                "that in a given cell."
            )


def _check_declaring_cell(cell: Cell) -> None:
    """Raises CourseError, with the end of a sentence, if a cell declares its exercise wrongly."""
    if cell.role is not Role.TEST:
        raise CourseError("an exercise and its mistakes belong in one autograder test cell.")
    if DECLARING.search(_text_outside_regions(cell)):
        hidden = cell.markers.of(HIDDEN_TESTS)
        raise CourseError(
            f"students would see its exercise. Put that between the lines ### {hidden.begin} "
            f"and ### {hidden.end}."
        )
    if parse(cell.source) is None:
        raise CourseError("Python cannot read it. Run it in Jupyter to see why.")
    calls = _declaring_calls(cell.source)
    if len(calls) != 1:
        raise CourseError("it needs one call of `Exercise.here`, with that exercise's mistakes.")
    if _has_assertion(cell.source):
        raise CourseError(
            "an `assert` beside an exercise would count for nothing. Put its case among the "
            "inputs, or move it to a test cell of its own."
        )
    if calls[0].args and named_answer(cell.source) is None:
        raise CourseError("write `inputs=` before the inputs.")


def _answer_tested_by(cell: Cell, cells_above: list[Cell]) -> str:
    """Returns the name of the answer that a test cell declares an exercise on.

    Raises CourseError, with the end of a sentence about the cell, if no answer above has it.
    """
    answers = [other for other in cells_above if other.is_answer and other.is_code]
    name = named_answer(cell.source)
    if name:
        if not any(name in bound_names(answer.source) for answer in answers):
            raise CourseError(f"no answer cell above it defines `{name}`.")
        return name
    if not answers:
        raise CourseError("there is no autograded answer cell above it.")
    return answer_name(answers[-1].source, cell.markers)


def _heading_above(cell: Cell) -> str:
    """Returns the nearest heading above the cell, or "" if there is none."""
    if cell.exercise == cell.name:  # `exercise` falls back on the name where there is no heading
        return ""
    return cell.exercise


def _choose_exercise_keys(answer_names: Mapping[Cell, str]) -> dict[Cell, str]:
    """Returns what students' messages call each test cell's exercise, given its answer's name."""
    # A key is the number in the heading, such as "2.5a", or else the name of the answer.
    keys = {}
    for cell, name in answer_names.items():
        number = NUMBER_IN_HEADING.match(_heading_above(cell))
        keys[cell] = number.group(1) if number else name

    # Exercises that share a number are told apart by their answers, as in "2.5 (mean)".
    uses = Counter(keys.values())
    for cell, name in answer_names.items():
        if uses[keys[cell]] > 1 and keys[cell] != name:
            keys[cell] += f" ({name})"

    # Those that share the answer too are counted, as in "2.5 (mean), part 2".
    seen: Counter[str] = Counter()
    for cell, key in keys.items():
        seen[key] += 1
        if seen[key] > 1:
            keys[cell] += f", part {seen[key]}"
    return keys


def with_exercises_found(
    notebook: Notebook, side_files: Mapping[str, Path] | None = None
) -> Notebook:
    """Returns the notebook with `declares` and `notebook_code` set in each declaring cell.

    Raises CourseError for a cell that declares an exercise wrongly.
    """
    cells = list(notebook.cells)
    answer_names = {}
    for position, cell in enumerate(cells):
        if not DECLARING.search(cell.source):
            continue
        try:
            _check_declaring_cell(cell)
            answer_names[cell] = _answer_tested_by(cell, cells[:position])
            _check_hidden_names_are_unused(cell, cells)
        except CourseError as error:
            raise CourseError(f"{notebook.path.name}, cell '{cell.name}': {error}") from None
    if not answer_names:
        return notebook

    for cell, key in _choose_exercise_keys(answer_names).items():
        exercise = DeclaredExercise(answer_names[cell], key, _heading_above(cell))
        cells[cells.index(cell)] = replace(cell, declares=exercise)

    # The release runs the whole notebook to get an exercise, so such a cell carries all the code.
    code_cells = tuple(cell for cell in cells if cell.is_code)
    files = tuple(side_files.items()) if side_files else ()
    code = NotebookCode(notebook.path.name, code_cells, files)
    for position, cell in enumerate(cells):
        if cell.declares:
            cells[position] = replace(cell, notebook_code=code)
    return replace(notebook, cells=tuple(cells))


def self_checks_module(notebook: Notebook) -> str:
    """Returns the name of the module in which a set-up cell carries the notebook's self-checks."""
    return f"self_checks_{zlib.crc32(notebook.name.encode()):08x}"


def _without_authors_imports(source: str) -> str:
    """Returns a cell's text without `from course.exercises import ...`, which students lack."""
    if AUTHORS_PACKAGE not in source:
        return source
    lines = source.split("\n")
    for node in reversed(statements(source)):  # from the end, so that the line numbers hold
        if isinstance(node, ast.ImportFrom) and node.module == AUTHORS_PACKAGE:
            del lines[node.lineno - 1 : node.end_lineno]
    text = "\n".join(lines)
    if text == source:
        return source
    return text.strip("\n")


@dataclass
class _CellListBuilder:
    """Collects the cells of a notebook, both the author's and ours, with the JSON of each."""

    check_name: str  # of the variable that holds the students' self-check
    cells: list[Cell] = field(default_factory=list)
    raw_cells: list[Json] = field(default_factory=list)

    def add_cell(self, cell: Cell, raw: Json, source: str, *more_tags: str) -> None:
        """Adds a cell and its JSON, with this text in place of their own, and with more tags."""
        tags = cell.tags.union(more_tags)
        metadata = dict(raw["metadata"])
        if more_tags:
            metadata["tags"] = sorted(tags)
        self.cells.append(replace(cell, source=source, tags=tags))
        self.raw_cells.append(raw | {"source": source, "metadata": metadata})

    def add_generated_cell(self, neighbour: Cell, name: str, source: str, *tags: str) -> None:
        """Adds a locked code cell that the author did not write, under its neighbour's heading."""
        nbgrader_metadata = {
            "schema_version": 3,
            "grade_id": name,
            "locked": True,
            "grade": False,
            "solution": False,
            "task": False,
        }
        raw: Json = {
            "cell_type": "code",
            "metadata": {"nbgrader": nbgrader_metadata, "tags": list(tags)},
            "outputs": [],
            "execution_count": None,
        }
        cell = Cell(
            name=name,
            role=Role.GIVEN,
            is_code=True,
            source=source,
            points=0,
            tags=frozenset(tags),
            exercise=neighbour.exercise,
            question=neighbour.question,
            markers=neighbour.markers,
        )
        self.add_cell(cell, raw, source)

    def add_test(self, cell: Cell, raw: Json) -> None:
        """Adds the test's visible part as a folded cell, then the self-check and the hints."""
        assert cell.declares
        # The checks may call a function of that part, so it has to run as a given cell does.
        given = _without_authors_imports(_text_outside_regions(cell)).strip()
        if given:
            titled = f"{GIVEN_TITLE}\n{given}"
            self.add_generated_cell(cell, f"{cell.name}-given", titled, NOTEBOOK_ONLY)
            self.raw_cells[-1]["metadata"] |= COLLAPSED

        key = f'"{cell.declares.key}"'
        hidden = cell.markers.of(HIDDEN_TESTS)
        lines = [
            f"{self.check_name}({key})  # Run this cell to check `{cell.declares.name}`.",
            f"### {hidden.begin}",
            *_hidden_lines(cell),
            f"### {hidden.end}",
        ]
        self.add_cell(cell, raw, "\n".join(lines), SELF_CHECK)

        (call,) = _declaring_calls(cell.source)
        if any(keyword.arg == "hints" for keyword in call.keywords):
            show_hints = f"{self.check_name}.hints({key})"
            self.add_generated_cell(cell, f"{cell.name}-hints", show_hints, SHOW_ONLY)


def _hidden_lines(cell: Cell) -> list[str]:
    """Returns the text that students do not get of an exercise's test cell, without markers."""
    if _is_entirely_hidden(cell):
        return [cell.source]
    return [line.text for line in cell.lines if line.kinds and not line.opens]


def _set_up_code(notebook: Notebook, check_name: str, has_own_self_check: bool) -> str:
    """Returns the code that makes the self-check, or extends one that the author has made."""
    arguments = "STORED_SELF_CHECKS"
    if has_own_self_check:
        arguments += f", {check_name}"
    return (
        "from course.exercises.selfcheck import SelfCheck\n"
        f"from {self_checks_module(notebook)} import STORED_SELF_CHECKS\n"
        f"{check_name} = SelfCheck({arguments})"
    )


def _choose_check_name(code_cells: list[Cell], has_own_self_check: bool) -> str:
    """Returns "check" as the self-check's name, or "self_check" if that means something else."""
    texts = [_without_authors_imports(_text_outside_regions(cell)) for cell in code_cells]
    if not has_own_self_check and any("check" in bound_names(text) for text in texts):
        return "self_check"
    if any(cell.declares and cell.declares.name == "check" for cell in code_cells):
        return "self_check"
    return "check"


def with_student_cells(notebook: Notebook) -> Notebook:
    """Adds the set-up code, the self-checks and the hints to a result of `with_exercises_found`.

    Raises CourseError if the author has used an id that one of the new cells needs.
    """
    if not any(cell.declares for cell in notebook.cells):
        return notebook
    code_cells = [cell for cell in notebook.cells if cell.is_code]
    set_up_cells = [cell for cell in code_cells if SET_UP in cell.tags]
    set_up = set_up_cells[0] if set_up_cells else None
    has_own_self_check = bool(set_up and MAKES_SELF_CHECK.search(set_up.source))
    check_name = _choose_check_name(code_cells, has_own_self_check)
    set_up_code = _set_up_code(notebook, check_name, has_own_self_check)

    builder = _CellListBuilder(check_name)
    for cell, raw in zip(notebook.cells, notebook.content["cells"], strict=True):
        if set_up is None and cell is code_cells[0]:
            builder.add_generated_cell(cell, "self-check-set-up", set_up_code, SET_UP)
        source = _without_authors_imports(cell.source) if cell.is_code else cell.source
        held_only_authors_imports = bool(cell.source) and not source
        if cell.declares:
            builder.add_test(cell, raw)
        elif cell is set_up:
            builder.add_cell(cell, raw, f"{source}\n{set_up_code}")
        elif not held_only_authors_imports:
            builder.add_cell(cell, raw, source)

    repeated = repeated_name(builder.cells)
    if repeated is not None:
        raise CourseError(f"{notebook.path.name}: the release needs the id '{repeated}' itself.")
    content = notebook.content | {"cells": builder.raw_cells}
    return replace(notebook, cells=tuple(builder.cells), content=content)
