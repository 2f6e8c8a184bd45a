"""Splits the GPU files of Untis into rows. Columns count from 1, as in the Untis manual."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from pathlib import PurePath
from typing import NamedTuple

from scheduler.basics import InputError, folded
from scheduler.formats.assembly.notes import Notes
from scheduler.formats.assembly.values import NUMBER, locate_errors, normalize_text, parse_integer
from scheduler.formats.text import UNICODE_ENCODINGS, at_line, decode_text
from scheduler.weeks import describe_ranges

FILE_NAME = re.compile(r"gpu[ _-]?([0-9]{3})", re.IGNORECASE)
SEPARATORS = ",;\t"
# A GPU file has too little text to tell code pages apart, and its keys must match across files.
ENCODINGS = (*UNICODE_ENCODINGS, "cp1252")
MAX_HEADER_ROWS = 5
KEY_HEADERS = {"name", "short", "short name", "shortname", "kurzname", "kürzel", "abbreviation"}
KEY_HEADERS |= {"class", "klasse", "teacher", "lehrer", "room", "raum", "subject", "fach", "id"}
TOTAL_LABELS = {"total", "summe", "gesamt"}

SKIPPED_ROWS = "These rows were taken as titles, headers or totals: {items}."
EMPTY_FILES = "These files have no rows: {items}."
LEGACY_ENCODING = (
    "These files were read as Windows-1252; if letters are wrong, give the encoding: {items}."
)


class Layout(NamedTuple):
    numeric_columns: tuple[int, ...]
    is_master_data: bool = False  # each row declares the short name in its first column


LAYOUTS = {
    1: Layout((1, 6, 7)),
    2: Layout((1, 2)),
    3: Layout((7, 8, 17, 18), is_master_data=True),
    4: Layout((8, 9, 10, 11, 14), is_master_data=True),
    5: Layout((8,), is_master_data=True),
    6: Layout((), is_master_data=True),
    16: Layout((3, 4, 5)),
}


class Row(NamedTuple):
    location: str
    cells: list[str]
    read_columns: set[int]  # shared by the rows of a file

    def get_text(self, column: int) -> str:
        self.read_columns.add(column)
        return self.cells[column - 1] if column <= len(self.cells) else ""

    def get_integer(self, column: int, maximum: int, minimum: int = 0) -> int | None:
        return parse_integer(self.get_text(column), f"value in column {column}", maximum, minimum)

    def get_required_integer(self, column: int, maximum: int, minimum: int = 0) -> int:
        value = self.get_integer(column, maximum, minimum)
        if value is None:
            raise InputError(f"Column {column} must have a number, but it is empty.")
        return value

    def get_names(self, column: int) -> tuple[str, ...]:
        """The short names in a list such as ~172~230."""
        return tuple(dict.fromkeys(filter(None, map(str.strip, self.get_text(column).split("~")))))

    def locate_errors(self) -> AbstractContextManager[None]:
        return locate_errors(self.location)


class GpuFiles:
    def __init__(
        self, files: Sequence[tuple[str, bytes]], encoding: str | None, notes: Notes
    ) -> None:
        self._rows: dict[int, list[Row]] = {}
        self._unread_files = []
        for name, data in files:
            with locate_errors(name):
                number = _parse_file_number(name)
                if number in self._rows:
                    raise InputError(f"Another of the files is GPU{number:03} too.")
                if number not in LAYOUTS:
                    self._unread_files.append(f"GPU{number:03}")
                    continue
                text, used_encoding = decode_text(data, encoding, ENCODINGS)
                rows = _split_rows(name, text)
            if not encoding and used_encoding == "cp1252" and not text.isascii():
                notes.add(LEGACY_ENCODING, f"GPU{number:03}")
            skipped = _find_added_rows(rows, LAYOUTS[number])
            notes.add(SKIPPED_ROWS, *(row.location for row in rows if row.cells in skipped))
            self._rows[number] = [row for row in rows if row.cells not in skipped]
            if not self._rows[number]:
                notes.add(EMPTY_FILES, f"GPU{number:03}")
        if not any(self._rows.values()):
            names = ", ".join(name for name, _ in files)
            raise InputError(f"{names}: There is no row of GPU001 to GPU006 or GPU016 here.")

    def get_rows(self, number: int) -> list[Row]:
        return self._rows.get(number, [])

    def list_unread(self) -> Iterator[str]:
        """The files that have no reader, and the filled columns that were not read."""
        yield from sorted(self._unread_files)
        for number, rows in sorted(self._rows.items()):
            filled = {n for row in rows for n, cell in enumerate(row.cells, 1) if cell.strip("0.,")}
            if unread := sorted(filled - rows[0].read_columns) if rows else []:
                yield f"GPU{number:03} (columns {describe_ranges(unread)})"


def _parse_file_number(name: str) -> int:
    if match := FILE_NAME.search(PurePath(name).name):
        return int(match[1])
    raise InputError(
        "A .txt file must be from Untis, with a name such as GPU001.TXT. "
        "Save any other table as .csv."
    )


def _split_rows(name: str, text: str) -> list[Row]:
    unquoted = re.sub(r'"[^"\r\n]*"', "", text)
    reader = csv.reader(
        io.StringIO(text.rstrip("\x1a"), newline=""),
        delimiter=max(SEPARATORS, key=unquoted.count),
        skipinitialspace=True,
    )
    rows, read_columns, line = [], set[int](), 1
    try:
        for cells in reader:
            if reader.line_num > line and any(cell.count("\n") > 0 for cell in cells[:8]):
                raise at_line(line, "A quotation mark is not closed in this row.")
            if any(cells := [normalize_text(cell) for cell in cells]):
                rows.append(Row(f"{name}: line {line}", cells, read_columns))
            line = reader.line_num + 1
    except csv.Error as error:
        raise at_line(line, f"This row cannot be read: {error}.") from error
    return rows


def _find_added_rows(rows: list[Row], layout: Layout) -> list[list[str]]:
    """The cells of the titles, headers and total that were added by hand. Untis writes none."""
    header_count = 0
    has_details = any(any(row.cells[1:]) for row in rows)
    for index, (_, cells, _) in enumerate(rows[:MAX_HEADER_ROWS]):
        values = [cells[n - 1] for n in layout.numeric_columns if n <= len(cells) and cells[n - 1]]
        if any(NUMBER.fullmatch(value) for value in values):
            break
        is_title = index == header_count and has_details and not any(cells[1:])
        if not layout.is_master_data or values or is_title or folded(cells[0]) in KEY_HEADERS:
            header_count = index + 1
    totals = [row for row in rows[-1:] if folded(row.cells[0]).rstrip(":") in TOTAL_LABELS]
    return [row.cells for row in (*rows[:header_count], *totals)]
