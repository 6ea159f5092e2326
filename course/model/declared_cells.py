"""Finds the exercises that a notebook declares with `Exercise.here`, and adds the cells they need.

From there on, such a notebook is like one whose author wrote the set-up cell, each self-check and
the hints by hand.
"""

import ast
import re
import zlib
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from course.model.errors import CourseError
from course.model.notebook import (
    COLLAPSED,
    NOTEBOOK_ONLY,
    SELF_CHECK,
    SET_UP,
    SHOW_ONLY,
    USUAL_MARKERS,
    Cell,
    Declares,
    Json,
    Notebook,
    NotebookCode,
    Role,
)
from course.model.regions import HIDDEN_TESTS, SOLUTION, Markers, line_numbers_in
from course.text.names import DEFINITIONS, IMPORTS, bindings, nodes_in_scope
from course.text.syntax import bound_names, needed_names, nodes_of, parse, statements

AUTHORS_PACKAGE = "course.exercises"
GIVEN_TITLE = "# @title Run this cell too: the self-check needs it. You need not read it."
DECLARING = re.compile(r"^[^#\n]*\bExercise\.here\(|^\s*@\w+\.mistake\(", re.MULTILINE)
NUMBER_IN_HEADING = re.compile(r"^(?:[^\W\d]+\.? ?)?(\d+(?:\.\d+)*[a-z]?)\b")


def may_declare_exercises(notebook: Notebook) -> bool:
    """Says at a glance whether any of the notebook's cells declares an exercise or a mistake."""
    return any(cell.is_code and DECLARING.search(cell.source) for cell in notebook.cells)


def declaring_calls(source: str) -> list[ast.Call]:
    """Returns the calls of `Exercise.here` in a cell."""
    calls = []
    for node in nodes_of(source):
        match node:
            case ast.Call(ast.Attribute(ast.Name("Exercise"), "here")):
                calls.append(node)
    return calls


def named_answer(source: str) -> str | None:
    """Returns the name in a call such as `Exercise.here(mean)`, if the cell has one."""
    for call in declaring_calls(source):
        match call.args:
            case [ast.Name(name)]:
                return name
    return None


def answer_name(source: str, markers: Markers = USUAL_MARKERS) -> str:
    """Returns the one thing that an answer cell asks students for. Raises CourseError otherwise."""
    every_line = set(range(1, source.count("\n") + 2))
    asked_lines = line_numbers_in(source, markers.of(SOLUTION)) or every_line
    asked = []
    for statement in statements(source):
        lines = range(statement.lineno, (statement.end_lineno or 0) + 1)
        if asked_lines.intersection(lines) and not isinstance(statement, IMPORTS):
            asked.append(statement)
    # What students are given the head of is the answer, and anything beside it is a helper.
    begun = [one for one in asked if isinstance(one, DEFINITIONS) and one.lineno not in asked_lines]
    names = sorted(set(bindings(begun or asked)))
    if len(names) == 1:
        return names[0]
    if not names:
        raise CourseError("the answer cell above defines nothing that could be checked.")
    defined = ", ".join(f"`{name}`" for name in names)
    raise CourseError(
        f"the answer cell above defines {defined}. Say which is the answer, as in "
        f"`Exercise.here({names[-1]}, ...)`."
    )


def is_hidden_whole(cell: Cell) -> bool:
    """Says whether a cell declares an exercise and marks no part, so that all of it is hidden."""
    return bool(DECLARING.search(cell.source)) and not any(line.kinds for line in cell.lines)


def hidden_line_numbers(cell: Cell) -> set[int]:
    """Returns the numbers of the lines that students do not get of an exercise's test cell."""
    if is_hidden_whole(cell):
        return set(range(1, len(cell.lines) + 1))
    return line_numbers_in(cell.source, cell.markers.of(HIDDEN_TESTS))


def public_text(cell: Cell) -> str:
    """Returns the lines of a cell that students get as they are."""
    if is_hidden_whole(cell):
        return ""
    return "\n".join(line.text for line in cell.lines if not line.kinds)


def has_assertion(source: str) -> bool:
    """Says whether running the cell asserts something, by a statement or a library's function."""
    for node in nodes_in_scope(statements(source)):
        if isinstance(node, ast.Assert):
            return True
        if isinstance(node, ast.Call) and "assert" in ast.unparse(node.func).lower():
            return True
    return False


def refuse_use_of_hidden_names(cell: Cell, cells: list[Cell]) -> None:
    """Raises CourseError if a cell that students get uses what only this one's hidden part has."""
    hidden = set(bound_names(cell.source))
    for other in cells:
        if other.is_code:
            hidden -= bound_names(other.source if other.is_answer else public_text(other))
    for other in cells[cells.index(cell) + 1 :]:
        if other.is_code and (used := sorted(hidden & needed_names(public_text(other)))):
            raise CourseError(
                f"students do not get its `{used[0]}`, which cell '{other.name}' uses. Define "
                "that in a given cell."
            )


def declared_answer(cell: Cell, above: list[Cell]) -> str:
    """Returns the name of the answer that a test cell declares an exercise on.

    Raises CourseError with the end of a sentence about the cell.
    """
    hidden = cell.markers.of(HIDDEN_TESTS)
    if cell.role is not Role.TEST:
        raise CourseError("an exercise and its mistakes belong in one autograder test cell.")
    if DECLARING.search(public_text(cell)):
        raise CourseError(
            f"students would see its exercise. Put that between the lines ### {hidden.begin} "
            f"and ### {hidden.end}."
        )
    if parse(cell.source) is None:
        raise CourseError("Python cannot read it. Run it in Jupyter to see why.")
    calls = declaring_calls(cell.source)
    if len(calls) != 1:
        raise CourseError("it needs one call of `Exercise.here`, with that exercise's mistakes.")
    if has_assertion(cell.source):
        raise CourseError(
            "an `assert` beside an exercise would count for nothing. Put its case among the "
            "inputs, or move it to a test cell of its own."
        )
    answers = [one for one in above if one.is_answer and one.is_code]
    name = named_answer(cell.source)
    if calls[0].args and name is None:
        raise CourseError("write `inputs=` before the inputs.")
    if name and not any(name in bound_names(one.source) for one in answers):
        raise CourseError(f"no answer cell above it defines `{name}`.")
    if not answers:
        raise CourseError("there is no autograded answer cell above it.")
    return name or answer_name(answers[-1].source, cell.markers)


def keys_for(cells: Mapping[Cell, str]) -> dict[Cell, str]:
    """Returns what students' messages call each exercise: its heading's number, or its answer."""
    keys = {}
    for cell, name in cells.items():
        number = NUMBER_IN_HEADING.match(cell.exercise) if cell.exercise != cell.name else None
        keys[cell] = number[1] if number else name
    uses = Counter(keys.values())
    for cell, name in cells.items():
        if uses[keys[cell]] > 1 and keys[cell] != name:
            keys[cell] += f" ({name})"
    seen: Counter[str] = Counter()
    for cell, key in keys.items():
        seen[key] += 1
        if seen[key] > 1:
            keys[cell] += f", part {seen[key]}"
    return keys


def with_exercises_found(
    notebook: Notebook, side_files: Mapping[str, Path] | None = None
) -> Notebook:
    """Returns the notebook with `declares` set in each cell that declares an exercise.

    Raises CourseError for a cell that does so wrongly.
    """
    cells = list(notebook.cells)
    names = {}
    for position, cell in enumerate(cells):
        if DECLARING.search(cell.source):
            try:
                names[cell] = declared_answer(cell, cells[:position])
                refuse_use_of_hidden_names(cell, cells)
            except CourseError as error:
                raise CourseError(f"{notebook.path.name}, cell '{cell.name}': {error}") from None
    if not names:
        return notebook
    for cell, key in keys_for(names).items():
        heading = "" if cell.exercise == cell.name else cell.exercise
        cells[cells.index(cell)] = replace(cell, declares=Declares(names[cell], key, heading))
    code_cells = tuple(cell for cell in cells if cell.is_code)
    code = NotebookCode(notebook.path.name, code_cells, tuple((side_files or {}).items()))
    for position, cell in enumerate(cells):
        if cell.declares:
            cells[position] = replace(cell, notebook_code=code)
    return replace(notebook, cells=tuple(cells))


def self_checks_module(notebook: Notebook) -> str:
    """Returns the name of the module in which a set-up cell carries the notebook's self-checks."""
    return f"self_checks_{zlib.crc32(notebook.name.encode()):08x}"


def without_authors_imports(source: str) -> str:
    """Returns a cell's text without `from course.exercises import ...`, which students lack."""
    lines = source.split("\n")
    for node in reversed(statements(source) if AUTHORS_PACKAGE in source else []):
        if isinstance(node, ast.ImportFrom) and node.module == AUTHORS_PACKAGE:
            del lines[node.lineno - 1 : node.end_lineno]
    text = "\n".join(lines)
    return source if text == source else text.strip("\n")


@dataclass
class StudentCells:
    """Builds the cells of a notebook whose exercises have been found, with the JSON of each."""

    check: str  # what the students' self-check is called
    cells: list[Cell]
    raws: list[Json]

    def keep(self, cell: Cell, raw: Json, source: str, *tags: str) -> None:
        """Adds one of the author's cells, with this text and these further tags."""
        metadata = dict(raw["metadata"])
        if tags:
            metadata["tags"] = sorted(cell.tags.union(tags))
        self.cells.append(replace(cell, source=source, tags=cell.tags.union(tags)))
        self.raws.append(raw | {"source": source, "metadata": metadata})

    def add(self, beside: Cell, name: str, source: str, *tags: str) -> None:
        """Adds a given cell of our own, under the heading of the cell `beside` it."""
        marks = {"schema_version": 3, "grade_id": name, "locked": True}
        marks |= {"grade": False, "solution": False, "task": False}
        metadata = {"nbgrader": marks, "tags": list(tags)}
        raw: Json = {
            "cell_type": "code",
            "metadata": metadata,
            "outputs": [],
            "execution_count": None,
        }
        cell = Cell(name, Role.GIVEN, True, "", 0, frozenset(tags), beside.exercise, "")
        self.keep(replace(cell, question=beside.question, markers=beside.markers), raw, source)

    def add_test(self, cell: Cell, raw: Json) -> None:
        """Adds the test's visible part as a folded cell, then the self-check and the hints."""
        assert cell.declares
        # The checks may call a function of that part, so it has to run as a given cell does.
        if given := without_authors_imports(public_text(cell)).strip():
            self.add(cell, f"{cell.name}-given", f"{GIVEN_TITLE}\n{given}", NOTEBOOK_ONLY)
            self.raws[-1]["metadata"] |= COLLAPSED
        markers = cell.markers.of(HIDDEN_TESTS)
        key = f'"{cell.declares.key}"'
        lines = [f"{self.check}({key})  # Run this cell to check `{cell.declares.name}`."]
        lines.append(f"### {markers.begin}")
        if is_hidden_whole(cell):
            lines.append(cell.source)
        else:
            lines += [line.text for line in cell.lines if line.kinds and not line.opens]
        lines.append(f"### {markers.end}")
        self.keep(cell, raw, "\n".join(lines), SELF_CHECK)
        (call,) = declaring_calls(cell.source)
        if any(keyword.arg == "hints" for keyword in call.keywords):
            self.add(cell, f"{cell.name}-hints", f"{self.check}.hints({key})", SHOW_ONLY)


def set_up_lines(notebook: Notebook, check: str, extends: bool) -> str:
    """Returns the code that makes the self-check, or `extends` one that the author has made."""
    earlier = f", {check}" if extends else ""
    return (
        "from course.exercises.selfcheck import SelfCheck\n"
        f"from {self_checks_module(notebook)} import STORED_SELF_CHECKS\n"
        f"{check} = SelfCheck(STORED_SELF_CHECKS{earlier})"
    )


def with_student_cells(notebook: Notebook) -> Notebook:
    """Returns a notebook from `with_exercises_found`, with all the cells that students get."""
    if not any(cell.declares for cell in notebook.cells):
        return notebook
    code = [cell for cell in notebook.cells if cell.is_code]
    set_up = next((cell for cell in code if SET_UP in cell.tags), None)
    extends = bool(set_up and re.search(r"^check *= *SelfCheck\(", set_up.source, re.MULTILINE))
    public = [without_authors_imports(public_text(cell)) for cell in code]
    is_taken = not extends and any("check" in bound_names(text) for text in public)
    is_taken |= any(cell.declares and cell.declares.name == "check" for cell in code)
    built = StudentCells("self_check" if is_taken else "check", [], [])
    lines = set_up_lines(notebook, built.check, extends)
    for cell, raw in zip(notebook.cells, notebook.content["cells"], strict=True):
        if cell is code[0] and set_up is None:
            built.add(cell, "self-check-set-up", lines, SET_UP)
        source = without_authors_imports(cell.source) if cell.is_code else cell.source
        if cell.declares:
            built.add_test(cell, raw)
        elif cell is set_up:
            built.keep(cell, raw, f"{source}\n{lines}")
        elif source or not cell.source:
            built.keep(cell, raw, source)
    names = Counter(cell.name for cell in built.cells)
    if repeated := [name for name, uses in names.items() if uses > 1]:
        raise CourseError(f"{notebook.path.name}: the release needs the id '{repeated[0]}' itself.")
    content = notebook.content | {"cells": built.raws}
    return replace(notebook, cells=tuple(built.cells), content=content)
