"""Finding the tables in a grid by their headers, which may take several rows or none."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from scheduler.formats.sheets.cells.notation import find_number
from scheduler.formats.sheets.cells.times import is_clock_range
from scheduler.formats.sheets.files.grids import HEADER_ROWS, Grid
from scheduler.formats.sheets.report import Cell, Report
from scheduler.formats.sheets.shapes.meanings import (
    find_day_label,
    get_given_meanings,
    get_header_key,
    get_layout,
    guess_cell_meaning,
    guess_meaning,
    split_kind,
)
from scheduler.formats.sheets.shapes.table import Column, Table, get_column_letter, get_text
from scheduler.formats.sheets.words import find_meaning, get_column_names

MAX_HEADER_HEIGHT = 4


class Header(NamedTuple):
    rows: range  # row numbers
    parts: list[tuple[str, ...]]  # for each column, from the top

    @property
    def texts(self) -> list[str]:
        return [" ".join(parts) for parts in self.parts]

    @property
    def width(self) -> int:
        return sum(map(bool, self.parts))


def find_tables(grid: Grid, report: Report, is_exported: bool) -> list[Table]:
    """Return tables with columns that have no meaning yet. The grid must not be empty.

    An exported sheet is one table, even if its names are the words of headers.
    """
    if is_exported and set(grid.rows[0]) & set(get_column_names().values()):
        header = Header(range(1, 2), [(cell,) if cell else () for cell in grid.rows[0]])
    else:
        header = _find_first_header(grid, report)
    title_start, tables = 1, []
    while True:
        following = None if is_exported else _find_next_header(grid, header)
        stop = _find_title_start(grid, following, header) if following else len(grid.rows) + 1
        titles, body = range(title_start, header.rows.start), range(header.rows.stop, stop)
        table = Table(
            grid, report, titles, header.rows, body, get_layout(header.texts), is_exported
        )
        table.columns = list(_create_columns(table, header))
        tables.append(table)
        if following is None:
            return tables
        header, title_start = following, stop


def _create_columns(table: Table, header: Header) -> Iterator[Column]:
    body = table.grid.rows[table.body_rows.start - 1 : table.body_rows.stop - 1]
    if header.width > 2:  # headings and signatures say nothing of a column
        body = [cells for cells in body if len(cells) - cells.count("") > 1]
    keys = Counter(map(get_header_key, header.texts))
    # Beside other weekdays, “Mon” is not the Vietnamese for course.
    has_days = (
        len({find_meaning("days", part) for parts in header.parts for part in parts} - {None}) > 1
    )
    columns = zip_longest(header.parts, zip_longest(*body, fillvalue=""), fillvalue=())
    for index, (parts, cells) in enumerate(columns):
        key = get_header_key(" ".join(parts))
        values = [cell for cell in cells if cell and cell not in parts and cell not in "-–—"]
        if parts or values:
            is_unique = key and keys[key] == 1
            key = key if is_unique else get_column_letter(index).lower()
            words = [part for part in parts if not (has_days and find_meaning("days", part))]
            yield Column(index, parts, key, values, guess_meaning(words))


def _find_first_header(grid: Grid, report: Report) -> Header:
    given_rows = report.options.header_rows
    number = given_rows.get(grid.title, given_rows.get(""))
    if number is not None and number <= len(grid.rows):
        return _stack_rows(grid, number) if number else Header(range(1, 1), [])
    numbers = (number for number, cells in enumerate(grid.rows, 1) if any(cells))
    headers = [
        _stack_rows(grid, number) for _, number in zip(range(HEADER_ROWS), numbers, strict=False)
    ]
    max_width, earlier_width, ratings = max(header.width for header in headers), 0, []
    for header in headers:
        known_count, is_wide = _count_known(grid, header, report), header.width >= 0.6 * max_width
        # One known word may be a cell of data, such as the teacher “Staff”.
        is_credible = known_count > 1 or (
            is_wide and (header.width > earlier_width or max_width == 1)
        )
        ratings.append((known_count if is_credible else 0, is_wide))
        earlier_width = max(earlier_width, header.width)
    header = headers[ratings.index(best := max(ratings))]
    if not best[0] and not _confirm_header(grid, header, report):
        return Header(range(header.rows.start, header.rows.start), [])
    return _extend_upwards(grid, header)


def _count_known(grid: Grid, header: Header, report: Report) -> int:
    given = get_given_meanings(report.options, grid, get_layout(header.texts))
    meanings = {
        given.get(get_header_key(text))
        if len(text) > 2 and get_header_key(text) in given
        else guess_meaning(parts)
        for text, parts in zip(header.texts, header.parts, strict=True)
        if text
    }
    cells = {part for parts in header.parts for part in parts}
    days = {find_meaning("days", find_day_label(cell)) for cell in cells} - {None}
    kind_count = sum(split_kind(cell) is not None for cell in cells)
    clock_count = sum(map(is_clock_range, cells))
    label_count = sum(cell.endswith((":", "：")) for cell in cells)  # “Class:” beside “7a”
    known_count = len(meanings - {None}) - (label_count if label_count < len(cells) else 0)
    return (
        known_count
        + len(days) * (len(days) > 1)
        + kind_count * (kind_count > 1)
        + clock_count * (clock_count > 2)
    )


def _confirm_header(grid: Grid, header: Header, report: Report) -> bool:
    """Whether a row with no known word is a header, and not the first record."""
    first, *body = grid.rows[header.rows.start - 1 : header.rows.stop + HEADER_ROWS]
    width = max(map(len, body), default=0)
    start = next(index for index, text in enumerate(first) if text)
    if header.rows[1:] or any(any(row[:start]) for row in body):
        return True  # the corner of a matrix is often empty
    has_text_over_numbers = False
    for index, text in enumerate(first[:width]):
        below = [cell for row in body if (cell := get_text(row, index))]
        if text and (find_number(text) is not None or is_clock_range(text) or text in below):
            return False
        has_text_over_numbers |= bool(text and below) and None not in map(find_number, below)
    references = (reference.rpartition("!")[2] for reference in report.options.columns)
    has_letters = any(re.fullmatch("[A-Za-z]{1,2}", reference) for reference in references)
    if has_text_over_numbers or not (has_letters or "first-row" in report.options.answers):
        return True
    example = Cell(grid.name, header.rows.start, "", " | ".join(first))
    effects = {"header": "It names the columns.", "data": "It is the first record."}
    return report.ask("first-row", "Is this row a header?", [example], effects) == "header"


def _stack_rows(grid: Grid, number: int) -> Header:
    """Return the header that begins in row `number`, with the rows that subdivide its cells."""
    parts: list[tuple[str, ...]] = [(cell,) if cell else () for cell in grid.rows[number - 1]]
    stop = number + 1
    while stop <= len(grid.rows) and stop - number < MAX_HEADER_HEIGHT:
        if not _subdivides(grid.rows[stop - 1], grid.rows[stop - 2], parts):
            break
        parts, stop = _append_row(parts, grid.rows[stop - 2], grid.rows[stop - 1]), stop + 1
    return Header(range(number, stop), parts)


def _subdivides(lower: list[str], upper: list[str], parts: list[tuple[str, ...]]) -> bool:
    """Whether each new cell of `lower` stands under a cell of `upper` that spans columns.

    Some column must also keep its header from above, which a record would not leave empty.
    """
    new = {index for index, cell in enumerate(lower) if cell and cell != get_text(upper, index)}
    has_anchor = any(header and index not in new for index, header in enumerate(parts))
    if len(new) < 2 or not has_anchor or sum(map(bool, parts)) < 2:
        return False
    # Only a header repeats the cells that are merged down from above.
    has_anchor_cells = any(cell and index not in new for index, cell in enumerate(lower))
    under_spans = {
        index
        for index in new
        if not get_text(upper, index)
        or (index + 1 in new and get_text(upper, index + 1) in ("", upper[index]))
        or (index + 1 < len(parts) and not parts[index + 1] and has_anchor_cells)
        or (index - 1 in new and get_text(upper, index - 1) == upper[index])
    }
    words = [index for index in new if guess_cell_meaning(lower[index]) or split_kind(lower[index])]
    return under_spans == new or (len(words) == len(new) and bool(under_spans))


def _append_row(
    parts: list[tuple[str, ...]], upper: list[str], lower: list[str]
) -> list[tuple[str, ...]]:
    stacked: list[tuple[str, ...]] = []
    span: tuple[str, ...] = ()
    for index in range(max(len(parts), len(lower))):
        above, cell = parts[index] if index < len(parts) else (), get_text(lower, index)
        is_new = cell not in ("", get_text(upper, index))
        if is_new and not get_text(upper, index) and span[: len(above)] == above:
            above = span
        span = above if is_new else ()
        stacked.append((*above, cell) if is_new else above)
    return stacked


def _extend_upwards(grid: Grid, header: Header) -> Header:
    """Add the row above if it tells repeated headers apart, or gives the unit of hours."""
    if header.rows.start == 1 or header.rows[1:]:
        return header
    upper, lower = grid.rows[header.rows.start - 2 : header.rows.start]
    labels = [(index, cell) for index, cell in enumerate(upper) if cell]
    repeated = {cell for cell, count in Counter(filter(None, lower)).items() if count > 1}
    spanning = [
        cell
        for index, cell in labels
        if get_text(lower, index) in repeated or split_kind(get_text(lower, index))
    ]
    if not spanning or (len(spanning) < 2 and not guess_cell_meaning(spanning[0])):
        return header
    parts = _append_row([(cell,) if cell in spanning else () for cell in upper], upper, lower)
    return Header(range(header.rows.start - 1, header.rows.stop), parts)


def _find_next_header(grid: Grid, current: Header) -> Header | None:
    """Find a header that differs from `current`, further down after an empty row or a title."""
    first_text = next((parts[0] for parts in current.parts if parts), "")
    for number in range(current.rows.stop + 1, len(grid.rows) + 1):
        previous = grid.rows[number - 2]
        if len(previous) - previous.count("") > 1:
            continue
        texts = [cell for cell in grid.rows[number - 1] if cell]
        if len(texts) < 2 or current.width < 2 or any(find_number(text) for text in texts):
            continue
        known_count = len(set(map(guess_cell_meaning, texts)) - {None})
        if known_count >= max(2, 0.6 * len(texts)) or (known_count and texts[0] == first_text):
            header = _stack_rows(grid, number)
            if list(filter(None, header.texts)) != list(filter(None, current.texts)):
                return header
    return None


def _find_title_start(grid: Grid, header: Header, previous: Header) -> int:
    number = header.rows.start
    while number > previous.rows.stop and len(set(grid.rows[number - 2]) - {""}) <= 1:
        number -= 1
    return number
