"""A spreadsheet file as grids of text."""

import csv
import io
import pickle
import re
import subprocess
import sys
import zipfile
from collections.abc import Collection, Iterator, Mapping
from datetime import date, datetime, time, timedelta
from pathlib import Path, PurePath
from typing import NamedTuple

from scheduler import limits
from scheduler.basics import InputError
from scheduler.formats.sheets.files.hidden_rows import find_hidden_rows
from scheduler.formats.sheets.words import find_meaning
from scheduler.formats.text import decode_text

DELIMITERS = ",;\t|"
HEADER_ROWS = 50  # among which the first header is sought
WORKBOOK_SCRIPT = Path(__file__).with_name("workbook_process.py")
WORKBOOK_TIMEOUT = 60  # seconds
SIZE_LIMITS = (
    f"A sheet may have at most {limits.SHEET_ROWS:,} rows and {limits.SHEET_COLUMNS:,} columns, "
    f"and a file {limits.CELLS:,} cells."
)
# No-break spaces are spaces; zero-width spaces and direction marks are dropped.
INVISIBLE = str.maketrans("\xa0\u2007\u202f", "   ", "\u200b\u200e\u200f\ufeff")


class ErrorCell(str):
    """A cell that holds a spreadsheet's error, such as #REF!."""


class DateCell(str):
    """A cell that the spreadsheet holds as a date, in ISO form."""


class Grid(NamedTuple):
    name: str  # the file's, and then the sheet's
    rows: list[list[str]]
    title: str  # the sheet's or else the file's own name, which may say what it lists
    is_hidden: bool = False  # then it has no rows
    encoding: str = ""
    hidden_rows: Collection[int] = ()  # row numbers, from 1
    merged_widths: Mapping[tuple[int, int], int] = {}  # by row number and column index


def read_grids(name: str, data: bytes, encoding: str = "") -> list[Grid]:
    if name.lower().endswith(".csv"):
        return [_read_csv(name, data, encoding)]
    try:
        return list(_read_workbook(name, data))
    except zipfile.BadZipFile as error:
        raise InputError(f"This cannot be read as a workbook: {error}.") from error


def _read_csv(name: str, data: bytes, encoding: str) -> Grid:
    text, encoding = decode_text(data, encoding or None)
    text = text.translate(INVISIBLE)
    delimiter = max(DELIMITERS, key=lambda candidate: _rate_delimiter(text, candidate))
    # If it were not strict, a quote that is never closed would swallow the rows below.
    lines, rows, first_line = io.StringIO(text, newline=""), list[list[str]](), 1
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        for row in reader:
            _check_size(len(rows) + 1, len(row))
            rows.append([cell.strip() for cell in row])
            first_line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"line {first_line}: This is not valid CSV: {error}.") from error
    if rows and re.fullmatch("sep=.?", "".join(rows[0])):  # Excel's hint at the delimiter
        rows[0] = []
    return Grid(name, rows, PurePath(name).stem, encoding="" if data.isascii() else encoding)


def _rate_delimiter(text: str, delimiter: str) -> tuple[int, int]:
    """Return the most known headers in one of the first lines, and the number of cells."""
    unquoted = re.sub(r'"[^"]*"', lambda match: match[0].replace(delimiter, " "), text[:50_000])
    lines = [line.split(delimiter) for line in unquoted.splitlines()[:HEADER_ROWS]]
    counts = (sum(find_meaning("columns", cell) is not None for cell in line) for line in lines)
    return max((count for count in counts if count > 1), default=0), sum(map(len, lines))


def _read_workbook(name: str, data: bytes) -> Iterator[Grid]:
    has_merges = not name.lower().endswith(".ods")  # the library cannot read those of ODS
    if zipfile.is_zipfile(io.BytesIO(data)):
        size = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist())
        if size > limits.UNPACKED_BYTES:
            raise InputError(f"A workbook may unpack to at most {limits.UNPACKED_BYTES >> 20} MB.")
    command = [sys.executable, "-P", str(WORKBOOK_SCRIPT), str(has_merges), str(limits.CELLS)]
    try:
        process = subprocess.run(
            command, input=data, capture_output=True, timeout=WORKBOOK_TIMEOUT, check=True
        )
    except subprocess.SubprocessError as error:
        raise InputError(f"The workbook is too large, or damaged. {SIZE_LIMITS}") from error
    if isinstance(sheets := pickle.loads(process.stdout), str):
        raise InputError(sheets)
    row_counts = {title: len(cells) for title, _, cells, _ in sheets if cells}
    hidden_rows = find_hidden_rows(data, row_counts)
    for title, is_hidden, cells, merged_widths in sheets:
        _check_size(len(cells), max(map(len, cells), default=0))
        rows = [[_format_cell(cell) if cell != "" else "" for cell in row] for row in cells]
        hidden = hidden_rows.get(title, ())
        yield Grid(f"{name}, {title}", rows, title, is_hidden, "", hidden, merged_widths)


def _check_size(row_count: int, column_count: int) -> None:
    if (
        row_count > limits.SHEET_ROWS
        or column_count > limits.SHEET_COLUMNS
        or row_count * column_count > limits.CELLS
    ):
        raise InputError(SIZE_LIMITS)


def _format_cell(cell: object) -> str:
    match cell:
        case str():
            return (cell if cell.isascii() else cell.translate(INVISIBLE)).strip()
        case float():
            return f"{cell:.15g}"
        case (error,):
            return ErrorCell(error)
        case datetime():
            return DateCell(cell.date())
        case date():
            return DateCell(cell)
        case time() | timedelta():
            return str(cell)
    return str(cell).strip()
