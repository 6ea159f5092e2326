"""Reads CSV files however people have saved them, and writes CSV files that hold no formulas.

Every table that the course takes in comes through here: an LMS's gradebook file, a file of groups
and a file of dates.
"""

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

LARGEST_TABLE_MB = 20
MOST_TITLE_ROWS = 50  # how far down a file the headings are looked for
BYTE_ORDER_MARK = "\ufeff"
RESAVE_ADVICE = "Export it again, or save it as 'CSV UTF-8'."
# Decoding with "surrogateescape" turns each byte that is not UTF-8 into one of these characters.
NOT_UTF8 = re.compile("[\udc80-\udcff]")
# A spreadsheet that splits at semicolons or tabs starts a new cell there too.
FORMULA_START = re.compile(r"(^|[;\t\r\n])(?=[\s\"]*[=+\-@])")

CsvCell = str | float | None


def normalize_words(text: str) -> str:
    """Returns the text in lower case, with one space for each run of spaces or underscores."""
    text = unicodedata.normalize("NFKC", text)
    words = text.replace("_", " ").casefold().split()
    return " ".join(words)


def normalize_id(text: str) -> str:
    """Returns a student's id in a form that is the same whichever file it came from."""
    text = unicodedata.normalize("NFKC", text).strip().casefold()
    # Brightspace starts each id with #.
    text = text.removeprefix("#")
    # A spreadsheet may have turned 0101 into 101 or 101.0.
    return re.sub(r"^0*(\d+)([.,]0+)?$", r"\1", text)


def encoding_of(path: Path) -> str:
    """Returns the encoding in which a table with this file name is read and written."""
    if path.suffix.lower() == ".xls":
        # What Blackboard calls an .xls file is text, and no workbook.
        return "utf-16"
    return "utf-8"


@dataclass
class CsvTable:
    """Holds the cells of a CSV file. Rows and columns are counted from 0.

    A column is asked for by its number, or by its heading as `normalize_words` spells it.
    """

    path: Path
    text: str  # the whole file
    delimiter: str
    rows: list[list[str]]
    heading_row: int

    @property
    def headings(self) -> list[str]:
        """Returns the headings as the file spells them."""
        return self.rows[self.heading_row]

    @cached_property
    def columns(self) -> dict[str, int]:
        """Maps each normalized heading to the number of the first column that has it."""
        columns: dict[str, int] = {}
        for column, heading in enumerate(self.headings):
            columns.setdefault(normalize_words(heading), column)
        return columns

    @cached_property
    def data_rows(self) -> list[int]:
        """Lists the rows below the headings, except blank ones and repeats of the headings."""
        data_rows = []
        for row in range(self.heading_row + 1, len(self.rows)):
            cells = self.rows[row]
            if "".join(cells).strip() and cells != self.headings:
                data_rows.append(row)
        return data_rows

    def cell(self, row: int, column: str | int | None) -> str:
        """Returns a cell's text without the spaces around it, or "" if there is no such cell."""
        if isinstance(column, str):
            column = self.columns.get(column)
        if column is None or column >= len(self.rows[row]):
            return ""
        return self.rows[row][column].strip()

    def first_heading_among(self, headings: Collection[str]) -> str | None:
        """Returns the first of these normalized headings that the file has, if it has any."""
        for heading in headings:
            if heading in self.columns:
                return heading
        return None

    def describe_row(self, row: int) -> str:
        """Returns the file's name and the row's number as a spreadsheet shows it, for a message."""
        return f"{self.path.name}, row {row + 1}"

    def check_row_lengths(self, rows: Iterable[int]) -> None:
        """Raises CourseError if one of the rows has text beyond the last heading."""
        for row in rows:
            extra_cells = self.rows[row][len(self.headings) :]
            if "".join(extra_cells).strip():
                raise CourseError(
                    f"{self.describe_row(row)}, has more cells than headings. {RESAVE_ADVICE}"
                )

    def check_is_utf8(self) -> None:
        """Raises CourseError if the file is not UTF-8, so that the accents in names are lost."""
        if NOT_UTF8.search(self.text):
            raise CourseError(
                f"{self.path.name} is not UTF-8, so names cannot be matched. {RESAVE_ADVICE}"
            )


def read_table(path: Path, description: str, *heading_sets: Collection[str]) -> CsvTable:
    """Reads the table under the first row that has a heading from each of the `heading_sets`.

    Raises CourseError if the file cannot be read or has no such row. `description` names the
    wanted columns in that message.
    """
    for table in candidate_tables(path):
        if all(table.first_heading_among(headings) for headings in heading_sets):
            table.check_is_utf8()
            table.check_row_lengths(table.data_rows)
            return table
    raise CourseError(f"{path.name} has no row of headings with {description}.")


def candidate_tables(path: Path) -> Iterator[CsvTable]:
    """Yields the file as a table for each usual delimiter and each row that could be the headings.

    The caller takes the first whose headings it knows. Raises CourseError if the file is no CSV.
    """
    text = _read_table_text(path)
    for delimiter in ",;\t":
        rows = _split_into_rows(path, text, delimiter)
        wide_rows = (row for row, cells in enumerate(rows) if _count_filled(cells) > 1)
        for heading_row in islice(wide_rows, MOST_TITLE_ROWS):
            yield CsvTable(path, text, delimiter, rows, heading_row)


def _read_table_text(path: Path) -> str:
    """Returns the file's text. Bytes that are not UTF-8 are kept, and can be written back."""
    try:
        if path.stat().st_size > LARGEST_TABLE_MB * 2**20:
            raise CourseError(f"{path.name} is larger than the limit of {LARGEST_TABLE_MB} MB.")
        text = path.read_bytes().decode(encoding_of(path), "surrogateescape")
    except OSError as error:
        raise CourseError(f"{path} cannot be read: {error.strerror}.") from None
    except UnicodeError:
        raise CourseError(
            f"{path.name} is not the text that Blackboard writes. {RESAVE_ADVICE}"
        ) from None
    if "\0" in text:
        raise CourseError(f"{path.name} is a zip, a workbook or UTF-16 text. {RESAVE_ADVICE}")
    return text


def _split_into_rows(path: Path, text: str, delimiter: str) -> list[list[str]]:
    """Splits the text of the file at `path` into rows of cells, or raises CourseError."""
    lines = io.StringIO(text.removeprefix(BYTE_ORDER_MARK), newline="")
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    try:
        return list(reader)
    except csv.Error as error:
        raise CourseError(
            f"{path.name}, line {reader.line_num}: {error}. {RESAVE_ADVICE}"
        ) from None


def _count_filled(cells: list[str]) -> int:
    """Counts the cells that are not empty."""
    return len(cells) - cells.count("")


def format_decimal(value: float, places: int = 6) -> str:
    """Returns the number rounded to so many decimal places, with no zeros at the end."""
    rounded = f"{value:.{places}f}"
    return rounded.rstrip("0").rstrip(".")


def escape_formulas(text: str) -> str:
    """Puts a `'` into the text wherever a spreadsheet could take it for the start of a formula."""
    return FORMULA_START.sub(r"\1'", text)


def format_csv(rows: Iterable[Sequence[CsvCell]]) -> str:
    """Returns the rows as the text of a CSV file. None becomes a blank cell."""
    output = io.StringIO(newline="")
    writer = csv.writer(output)
    for row in rows:
        writer.writerow([_format_csv_cell(value) for value in row])
    return output.getvalue()


def _format_csv_cell(value: CsvCell) -> str:
    """Returns the text that a value gets in a CSV file."""
    if value is None:
        return ""
    if isinstance(value, str):
        return escape_formulas(value)
    return format_decimal(value)
