"""A CSV file that we write is safe to open in a spreadsheet."""

import csv
import io

import pytest

from course.lms.tables import format_csv


@pytest.mark.parametrize("text", ["=1", "+1", "-1", "@A", " =1", "\t=1", "\r=1", "a;=1", "a\n=1"])
@pytest.mark.parametrize("delimiter", ",;\t")
def test_text_is_no_formula_however_a_spreadsheet_splits_it(text, delimiter):
    written = format_csv([["x", text]])
    rows = list(csv.reader(io.StringIO(written, newline=""), delimiter=delimiter))
    assert not any(cell.lstrip().startswith(tuple("=+-@")) for row in rows for cell in row)
