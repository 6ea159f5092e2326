"""Canvas. A file is named like `limaana_LATE_1042_5001_work.ipynb`: user 1042's upload 5001."""

import re
from pathlib import Path

from course.lms.base import Expected, Lms, NamedFile
from course.lms.people import Person, comparable, squashed
from course.lms.sheet import Sheet
from course.lms.tables import Table, plain, plain_id
from course.model.errors import CourseError

DATE = r"20\d\d_[01]?\d_[0-3]?\d(?!\d)"
AFTER_UPLOAD = re.compile(r"(?P<number>\d+)_(?P<rest>.+)|(text|link)\.html")


class CanvasSheet(Sheet):
    """The gradebook's export."""

    lms = "Canvas"
    known_by = "Student, ID and Section"
    signs = ("student|lastname", "id", "section")
    id_heading = "id"
    other_id_headings = ("sis user id", "sis login id")
    grade_heading = r"(?P<title>.+) \(\d+\)"
    kept_headings = (
        "student|lastname|firstname|id|sis (user|login) id|integration id|root account|section"
    )
    lists_class = True

    def person(self, row: int) -> Person | None:
        person = super().person(row)
        if person and not self.cell(row, "sis user id"):
            # Student View makes up a student, whose name is translated and whose login is a hash.
            login = self.cell(row, "sis login id")
            if person.name == "Test Student" or re.fullmatch(r"[0-9a-f]{40}", login):
                return None
        return person

    def points_text(self, column: int) -> str:
        for row, cells in enumerate(self.rows):
            if row not in self.people and "points possible" in map(plain, cells):
                return self.cell(row, column) or "nothing"
        return ""

    def separators(self, column: int) -> tuple[str, str]:
        if self.delimiter == "\t":  # which the importer does not read
            return ",", "."
        return super().separators(column)

    def advice(self, people: list[Person]) -> list[str]:
        """A group's work has the group's name and one member's id."""
        names = {listed.lms_id: listed.name for listed in self.people.values()}
        strangers = []
        for one in people:
            if one.lms == self.lms and one.sent_as and one.lms_id in names:
                ours, theirs = comparable(one.sent_as, names[one.lms_id])
                if sorted(squashed(ours)) != sorted(squashed(theirs)):
                    strangers.append(f"'{ours}', which came under the id of {names[one.lms_id]}")
        if not strangers:
            return []
        return [
            f"Uploads not named after their student: {len(strangers)}, such as {strangers[0]}. "
            "If this is group work, only one member of each group gets the grade. Add --groups "
            "with the CSV of the group set, which has the columns canvas_user_id and group_name."
        ]


class Canvas(Lms):
    """The zip from Download Submissions."""

    name = "Canvas"
    pattern = (
        rf"(?P<label>((?P<name>[^/\s]*?)_)??(?P<late>LATE_)?(?!{DATE})(?<!20\d\d_(?=\d\d?_\d\d?\D))"
        r"(?P<lms_id>\d+|anon_[A-Za-z0-9]+)_((?P<order>\d+)_|(?=(text|link)\.html$)))"
        r"(?P<own_name>[^/]+)"
    )
    prefix = "canvas-"
    sheet = CanvasSheet
    is_distinctive = False
    marks_all_late_work = True
    files_groups_under_member = True

    def complete(self, named: list[NamedFile], expected: Expected) -> None:
        numbers: dict[str, set[str]] = {}
        for one in named:
            numbers.setdefault(one.name, set()).add(one.lms_id)
        for one in named:
            after = AFTER_UPLOAD.fullmatch(one.own_name)
            if after and one.order and self._is_numbered_group(one, numbers[one.name], expected):
                one.name = f"{one.name}_{one.lms_id}"
                one.lms_id, one.order = one.order, after["number"] or ""
                if one.order:
                    one.label += f"{one.order}_"
                    one.own_name = after["rest"]
            if one.order:  # Canvas numbers uploads as they arrive
                one.order = one.order.zfill(30)

    def _is_numbered_group(self, one: NamedFile, namesakes: set[str], expected: Expected) -> bool:
        """Of three numbers in a row, either the first ends a name or the third begins a file's."""
        first, second, third = one.lms_id, one.order, one.own_name.partition("_")[0]
        if one.late or not (one.name and first.isdecimal()):
            return False
        is_user = [self.prefix + number in expected.students for number in (first, second)]
        if is_user[0] != is_user[1]:
            return is_user[1]
        # Groups have small numbers, and a site has more uploads than users.
        is_small = len(first) <= 2
        could_be_upload = not third.isdecimal() or int(third) > int(second)
        if is_small and could_be_upload:
            return True
        if not is_small and not (could_be_upload and len(namesakes) > 1):
            return False
        raise CourseError(
            f"In {one.file.path}, either {first} or {second} could be the student's id. Add "
            "--roster with Canvas's gradebook file."
        )

    def name_in_label(self, label: str, lms_id: str) -> str:
        return label.rpartition(f"_{lms_id}_")[0].removesuffix("_LATE")

    def restore_names(self, folder: Path, names: list[str]) -> None:
        """A second `utils.py` becomes `utils-1.py`, where the notebook would not find it."""
        for path in map(folder.joinpath, names):
            stem = re.sub(r"(?<=.)-\d+$", "", path.stem)
            if path.suffix == ".ipynb" or path.with_stem(stem).exists():
                continue
            code = b"".join(notebook.read_bytes() for notebook in folder.glob("*.ipynb"))
            if stem.encode() in code and f"{stem}-".encode() not in code:
                path.rename(path.with_stem(stem))

    def group_member(self, table: Table, row: int) -> Person:
        column = table.column_among(("canvas user id", "id", "student"))
        lms_id = plain_id(table.cell(row, column)).removeprefix(self.prefix)
        if not lms_id.isdecimal():
            raise CourseError(f"{table.where(row)} needs the number in canvas_user_id.")
        return Person(lms=self.name, lms_id=lms_id, student=self.prefix + lms_id)
