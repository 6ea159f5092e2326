"""Makes three-way merges of text, notebooks and settings.

Each merge is given the `base` that both sides started from, the instructor's version `mine`, and
the lesson's version `new`.
"""

import json
import tomllib
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from typing import Any, Literal, NamedTuple

from course.model.notebook import Json

Side = Literal["mine", "new"]
FIRST_MINOR_FORMAT_WITH_IDS = 5  # cells have had ids since nbformat 4.5


@dataclass(frozen=True)
class Conflict:
    """Describes one part that the instructor and the new lesson changed in different ways."""

    place: str  # a file's path, and perhaps a cell's id
    mine: str
    new: str


# Lines of text


class LineEdit(NamedTuple):
    """Says that one side replaced the lines `base[start:end]` with `lines`."""

    start: int
    end: int
    lines: list[str]
    side: Side


def find_edits(base: list[str], changed: list[str], side: Side) -> list[LineEdit]:
    """Returns the edits by which one side turned the lines `base` into the lines `changed`."""
    matcher = SequenceMatcher(a=base, b=changed, autojunk=False)
    edits = []
    for kind, base_start, base_end, changed_start, changed_end in matcher.get_opcodes():
        if kind != "equal":
            lines = changed[changed_start:changed_end]
            edits.append(LineEdit(base_start, base_end, lines, side))
    return edits


def overlaps(later: LineEdit, earlier: LineEdit) -> bool:
    """Returns whether an edit begins inside an earlier one, or makes the very same change."""
    if later.start < earlier.end:
        return True
    has_same_place = later.start == earlier.start and later.end == earlier.end
    return has_same_place and later.lines == earlier.lines


def group_overlapping(edits: list[LineEdit]) -> list[list[LineEdit]]:
    """Returns the edits from top to bottom, with those that overlap together in one list."""
    groups: list[list[LineEdit]] = []
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.end)):
        if groups and any(overlaps(edit, earlier) for earlier in groups[-1]):
            groups[-1].append(edit)
        else:
            groups.append([edit])
    return groups


def end_of(group: list[LineEdit]) -> int:
    """Returns the position in the base of the first line after all of these edits."""
    return max(edit.end for edit in group)


def apply_edits_of_side(base: list[str], group: list[LineEdit], side: Side) -> list[str]:
    """Returns the lines of `base` that the group covers, with only this side's edits made."""
    lines = []
    position = group[0].start
    for edit in group:
        if edit.side == side:
            lines += base[position : edit.start]
            lines += edit.lines
            position = edit.end
    return lines + base[position : end_of(group)]


# Notebooks


class SplitNotebook(NamedTuple):
    """Holds a notebook in the form in which it is merged."""

    header: Json  # everything but the cells
    cells: dict[str, Json]  # by id, in order, without outputs, and with the source as one string


def split_notebook(text: str) -> SplitNotebook:
    """Reads a notebook, and gives an id to each cell without one. Raises ValueError."""
    header = json.loads(text)
    cells: dict[str, Json] = {}
    try:
        for number, cell in enumerate(header.pop("cells")):
            cell_id = cell.get("id") or cell["metadata"].get("id")  # Colab keeps it there
            if cell_id is None or cell_id in cells:
                cell_id = f"cell-{number}"
            cell.pop("outputs", None)
            cell.pop("execution_count", None)
            cell["id"] = cell_id
            cell["source"] = "".join(cell["source"])
            cells[cell_id] = cell
    except (KeyError, TypeError, AttributeError) as error:
        raise ValueError(repr(error)) from None
    header["nbformat_minor"] = max(FIRST_MINOR_FORMAT_WITH_IDS, header.get("nbformat_minor", 0))
    return SplitNotebook(header, cells)


def cell_for_saving(cell: Json) -> Json:
    """Returns a cell of a `SplitNotebook` as Jupyter saves one that has not been run."""
    saved = dict(cell)
    saved["source"] = cell["source"].splitlines(keepends=True)
    if cell["cell_type"] == "code":
        saved["outputs"] = []
        saved["execution_count"] = None
    return saved


def notebook_text(notebook: Json) -> str:
    """Returns a notebook's JSON, laid out as Jupyter saves it."""
    return json.dumps(notebook, indent=1, sort_keys=True, ensure_ascii=False) + "\n"


def interleave(leading: list[str], other: list[str]) -> list[str]:
    """Returns the ids of both lists, in the order of `leading`.

    An id that only `other` has goes right after the id that comes before it in `other`.
    """
    ids = list(leading)
    position = 0
    for cell_id in other:
        if cell_id not in ids:
            ids.insert(position, cell_id)
        position = ids.index(cell_id) + 1
    return ids


def merge_cell_order(base: list[str], mine: list[str], new: list[str]) -> list[str]:
    """Returns both sides' cell ids, in the lesson's order unless the instructor has moved cells."""
    in_my_order = [cell_id for cell_id in mine if cell_id in base]
    in_base_order = [cell_id for cell_id in base if cell_id in mine]
    if in_my_order == in_base_order:
        return interleave(new, mine)
    return interleave(mine, new)


def merge_lists(base: list[Any], mine: list[Any], new: list[Any]) -> list[Any]:
    """Returns the items that either side added or that both kept. It suits a cell's tags."""
    kept = [item for item in mine if item in new or item not in base]
    added_by_lesson = [item for item in new if item not in mine and item not in base]
    return kept + added_by_lesson


def are_slides(value: Any) -> bool:
    """Returns whether a JSON value is a cell's slides, each with a title of its own."""
    if not isinstance(value, list):
        return False
    if not all(isinstance(item, dict) and isinstance(item.get("title"), str) for item in value):
        return False
    return 0 < len(by_title(value)) == len(value)


def by_title(slides: list[Json]) -> Json:
    """Returns a cell's slides by title, so that one which both sides changed stays one slide."""
    return {slide["title"]: slide for slide in slides}


def describe_value(value: Any) -> str:
    """Returns one side of a conflict as text."""
    return "(removed)" if value is None else str(value)


@dataclass
class Merger:
    """Merges versions. Where they conflict, it takes the `preferred` side and notes that."""

    preferred: Side = "mine"
    conflicts: list[Conflict] = field(default_factory=list)

    def note_conflict(self, place: str, mine: Any, new: Any) -> None:
        """Adds a conflict, with what the instructor is to be shown of each side."""
        self.conflicts.append(Conflict(place, describe_value(mine), describe_value(new)))

    def choose(self, mine: Any, new: Any) -> Any:
        """Returns the preferred side's value."""
        return mine if self.preferred == "mine" else new

    def merge_text(self, place: str, base: str, mine: str, new: str) -> str:
        """Merges text line by line. Unlike in git, edits to neighbouring lines are no conflict."""
        base_lines = base.split("\n")
        edits = find_edits(base_lines, mine.split("\n"), "mine")
        edits += find_edits(base_lines, new.split("\n"), "new")

        merged = []
        position = 0
        for group in group_overlapping(edits):
            merged += base_lines[position : group[0].start]
            merged += self._merge_edits(place, base_lines, group)
            position = end_of(group)
        merged += base_lines[position:]
        return "\n".join(merged)

    def _merge_edits(self, place: str, base: list[str], group: list[LineEdit]) -> list[str]:
        """Returns the lines that replace those which a group of overlapping edits covers."""
        sides = {edit.side for edit in group}
        if len(sides) == 1:
            return apply_edits_of_side(base, group, group[0].side)
        my_lines = apply_edits_of_side(base, group, "mine")
        new_lines = apply_edits_of_side(base, group, "new")
        if my_lines != new_lines:
            self.note_conflict(place, "\n".join(my_lines), "\n".join(new_lines))
        return self.choose(my_lines, new_lines)

    def merge_json(self, place: str, base: Any, mine: Any, new: Any) -> Any:
        """Merges any JSON values. None stands for a part that is absent."""
        if mine in (base, new):
            return new
        if new == base:
            return mine
        if mine is None and isinstance(base, dict):  # a cell that was deleted stays deleted
            return None

        if isinstance(mine, dict) and isinstance(new, dict):
            return self._merge_dicts(place, base or {}, mine, new)
        if are_slides(mine) and are_slides(new):
            merged = self._merge_dicts(place, by_title(base or []), by_title(mine), by_title(new))
            return list(merged.values())
        if isinstance(mine, list) and isinstance(new, list):
            return merge_lists(base or [], mine, new)
        if isinstance(base, str) and isinstance(mine, str) and isinstance(new, str):
            return self.merge_text(place, base, mine, new)
        self.note_conflict(place, mine, new)
        return self.choose(mine, new)

    def _merge_dicts(self, place: str, base: Json, mine: Json, new: Json) -> Json:
        """Merges JSON objects key by key."""
        merged = {}
        for key in mine | new:
            value = self.merge_json(place, base.get(key), mine.get(key), new.get(key))
            if value is not None:
                merged[key] = value
        return merged

    def merge_notebook(self, place: str, base: str, mine: str, new: str) -> str:
        """Merges notebooks cell by cell, by id, and drops their outputs.

        Raises ValueError if one of the texts is no notebook.
        """
        base_header, base_cells = split_notebook(base)
        my_header, my_cells = split_notebook(mine)
        new_header, new_cells = split_notebook(new)

        cells = []
        for cell_id in merge_cell_order(list(base_cells), list(my_cells), list(new_cells)):
            cell = self.merge_json(
                f"{place}, cell '{cell_id}'",
                base_cells.get(cell_id),
                my_cells.get(cell_id),
                new_cells.get(cell_id),
            )
            if cell:
                cells.append(cell_for_saving(cell))
        header = self.merge_json(place, base_header, my_header, new_header)
        return notebook_text(header | {"cells": cells})


# Settings


def has_all_settings(settings: Json, wanted: Json) -> bool:
    """Returns whether `settings` has every value that is in `wanted`, at any depth."""
    for key, value in wanted.items():
        if isinstance(value, dict):
            if not has_all_settings(settings.get(key, {}), value):
                return False
        elif settings.get(key) != value:
            return False
    return True


def merge_settings(base: str, mine: str, new: str) -> str:
    """Returns the merged course.toml if it has all the instructor's values, and else their own.

    That is never a conflict: every setting has a default, so only new comments can be missed.
    """
    merged = Merger(preferred="mine").merge_text("", base, mine, new)
    try:
        keeps_my_values = has_all_settings(tomllib.loads(merged), tomllib.loads(mine))
    except tomllib.TOMLDecodeError:
        return mine
    return merged if keeps_my_values else mine
