"""Brightspace. A folder is named like `1042-77 - Ana Lima - Mar 5, 2027 120 PM`."""

from functools import cached_property

from course.lms.base import Expected, Lms, NamedFile
from course.lms.people import Person
from course.lms.sheet import Sheet

# In any language: a year with a few words around it, then the minutes and perhaps a PM.
ANY_TIME = r"((?!- )[^/_]){0,30}?(?<!\d)20\d\d(?!\d)((?! - )[^/_]){1,30}?\d(_\d\d)?[^\d/_]{0,8}?"


class BrightspaceSheet(Sheet):
    """The export of grades. It lacks the number that the download gives."""

    lms = "Brightspace"
    known_by = "End-of-Line Indicator"
    signs = ("orgdefinedid|username", "end.of.line indicator")
    other_id_headings = ("username", "orgdefinedid", "email")
    grade_heading = r"(?P<title>.+) points grade( <numeric maxpoints:(?P<points>[\d.,]+).*>)?"
    kept_headings = "orgdefinedid|username|end.of.line indicator"

    def person(self, row: int) -> Person | None:
        """Brightspace starts each id and ends each row with #. A row such as a total has none."""
        if self.has_hash_signs and not any(text.startswith("#") for text in self.rows[row]):
            return None
        return super().person(row)

    @cached_property
    def has_hash_signs(self) -> bool:
        """Whether the rows have kept the # at their end."""
        end = self.column_among(("end-of-line indicator", "end of line indicator"))
        return any(self.cell(row, end) == "#" for row in self.body)


class Brightspace(Lms):
    """The zip of an assignment's submissions. Some sites put a login before the name."""

    name = "Brightspace"
    pattern = (
        r"index\.html|(?P<label>(?P<lms_id>\d+)-\d+ - ((?P<login>[^\s/_]*\d[^\s/_]*)( - |_))?"
        rf"(?P<name>[^/]+?)( ?- |_)(?P<time>{ANY_TIME})(/| - |_))(?P<own_name>.+)"
    )
    prefix = "brightspace-"
    sheet = BrightspaceSheet

    def complete(self, named: list[NamedFile], expected: Expected) -> None:
        for one in named:
            one.name = one.name.replace("_", " ")
