"""CSV files. They are read as people save them, and written so that text stays text."""

import csv
import io
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

from course.model.errors import CourseError

TABLE_MB = 20
MOST_TITLE_ROWS = 50
BOM = "\ufeff"
RESAVE = "Export it again, or save it as 'CSV UTF-8'."
NOT_UTF8 = re.compile("[\udc80-\udcff]")
# A spreadsheet that splits at semicolons or tabs starts a new cell there too.
FORMULA = re.compile(r"(^|[;\t\r\n])(?=[\s\"]*[=+\-@])")


def plain(heading: str) -> str:
    """One spelling for a heading, whatever its case, spaces and underscores."""
    heading = unicodedata.normalize("NFKC", heading)
    return " ".join(heading.replace("_", " ").casefold().split())


def plain_id(text: str) -> str:
    """Brightspace starts an id with #, and a spreadsheet drops a number's leading zeros."""
    text = unicodedata.normalize("NFKC", text).strip().casefold().removeprefix("#")
    return re.sub(r"^0*(\d+)([.,]0+)?$", r"\1", text)


def encoding_of(path: Path) -> str:
    """Blackboard's .xls is text. Elsewhere, bytes that are not UTF-8 pass through unchanged."""
    return "utf-16" if path.suffix.lower() == ".xls" else "utf-8"


@dataclass
class Table:
    """The rows of a file. Rows and columns are counted from 0."""

    path: Path
    text: str
    delimiter: str
    rows: list[list[str]]
    top: int  # the row of headings

    @property
    def headings(self) -> list[str]:
        """As the file spells them."""
        return self.rows[self.top]

    @cached_property
    def columns(self) -> dict[str, int]:
        """The first column under each heading, by its `plain` spelling."""
        columns: dict[str, int] = {}
        for index, heading in enumerate(self.headings):
            columns.setdefault(plain(heading), index)
        return columns

    @cached_property
    def body(self) -> list[int]:
        """The rows below the headings that hold something else than the headings again."""
        below = range(self.top + 1, len(self.rows))
        return [i for i in below if "".join(self.rows[i]).strip() and self.rows[i] != self.headings]

    def cell(self, row: int, column: str | int | None) -> str:
        """The text under a `plain` heading or in a numbered column; nothing if there is none."""
        index = self.columns.get(column) if isinstance(column, str) else column
        if index is None or index >= len(self.rows[row]):
            return ""
        return self.rows[row][index].strip()

    def column_among(self, headings: Collection[str]) -> str | None:
        """The first of these `plain` headings that the file has."""
        return next((heading for heading in headings if heading in self.columns), None)

    def where(self, row: int) -> str:
        """The row's place, for a message."""
        return f"{self.path.name}, row {row + 1}"

    def check_widths(self, rows: Iterable[int]) -> None:
        """Raise CourseError if one of the rows was split where it should not have been."""
        for row in rows:
            if any(map(str.strip, self.rows[row][len(self.headings) :])):
                raise CourseError(f"{self.where(row)}, has more cells than headings. {RESAVE}")

    def check_names(self) -> None:
        """Raise CourseError if the file's accents are lost."""
        if NOT_UTF8.search(self.text):
            raise CourseError(
                f"{self.path.name} is not UTF-8, so names cannot be matched. {RESAVE}"
            )


def readings(path: Path) -> Iterator[Table]:
    """The file with each usual separator, and each row that could hold the headings."""
    try:
        if path.stat().st_size > TABLE_MB * 2**20:
            raise CourseError(f"{path.name} is larger than the limit of {TABLE_MB} MB.")
        text = path.read_bytes().decode(encoding_of(path), "surrogateescape")
    except OSError as error:
        raise CourseError(f"{path} cannot be read: {error.strerror}.") from None
    except UnicodeError:
        raise CourseError(f"{path.name} is not the text that Blackboard writes. {RESAVE}") from None
    if "\0" in text:
        raise CourseError(f"{path.name} is a zip, a workbook or UTF-16 text. {RESAVE}")
    for delimiter in ",;\t":
        lines = io.StringIO(text.removeprefix(BOM), newline="")
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        try:
            rows = list(reader)
        except csv.Error as error:
            raise CourseError(f"{path.name}, line {reader.line_num}: {error}. {RESAVE}") from None
        filled = (index for index, row in enumerate(rows) if sum(map(bool, row)) > 1)
        for top in islice(filled, MOST_TITLE_ROWS):
            yield Table(path, text, delimiter, rows, top)


def read_table(path: Path, wanted: str, *choices: Collection[str]) -> Table:
    """The table under the first row that has a `plain` heading from each of the `choices`.

    Raises CourseError if the file cannot be read, or says that it lacks the columns `wanted`.
    """
    for table in readings(path):
        if all(map(table.column_among, choices)):
            table.check_names()
            table.check_widths(table.body)
            return table
    raise CourseError(f"{path.name} has no row of headings with {wanted}.")


def number(value: float, places: int = 6) -> str:
    """Rounded, with no zeros at the end."""
    return f"{value:.{places}f}".rstrip("0").rstrip(".")


def as_text(value: str) -> str:
    """With a `'` wherever a spreadsheet could start a formula."""
    return FORMULA.sub(r"\1'", value)


def as_csv(rows: Iterable[Sequence[str | float | None]]) -> str:
    """Text stays text, and None is a blank cell."""

    def cell(value: str | float | None) -> str:
        if isinstance(value, str):
            return as_text(value)
        return "" if value is None else number(value)

    out = io.StringIO(newline="")
    csv.writer(out).writerows(map(cell, row) for row in rows)
    return out.getvalue()
