"""Telling a table's records from its headings, sums, signatures and repeated headers."""

import re
from collections.abc import Iterator
from itertools import pairwise

from scheduler.formats.sheets.cells.notation import find_hours, find_number
from scheduler.formats.sheets.cells.patterns import (
    has_signature_label,
    has_total_label,
    is_ditto_mark,
)
from scheduler.formats.sheets.cells.times import split_day_and_time
from scheduler.formats.sheets.report import Cell
from scheduler.formats.sheets.shapes.headings import Heading, apply_headings
from scheduler.formats.sheets.shapes.table import AMOUNTS, TIMES, Row, Table, get_text
from scheduler.formats.sheets.words import IGNORE, find_meaning

NUMBERS = (*AMOUNTS, "students", "duration", "capacity")
SUBJECTS = ("course", "course_code", "lesson_text", "name")


def read_rows(table: Table, has_twin: bool) -> None:
    """Fill `table.rows`. `has_twin` says that another sheet has the same headers."""
    columns = [column for column in table.columns if column.meaning != IGNORE and not column.labels]
    numbers = [number for number in table.body_rows if any(table.grid.rows[number - 1])]
    for number in _select_visible(table, numbers):
        row = Row(table, number)
        for column in columns:
            text = get_text(row.raw_cells, column.index)
            is_ditto = (
                len(text) <= 8 and table.rows and not table.is_exported and is_ditto_mark(text)
            )
            row.add_text(column.meaning, table.rows[-1][column.meaning] if is_ditto else text)
        table.rows.append(row)
    items = list(_classify(table))
    table.rows = [item for item in items if isinstance(item, Row)]
    apply_headings(table, items, has_twin)


def _select_visible(table: Table, numbers: list[int]) -> list[int]:
    hidden = [number for number in numbers if number in table.grid.hidden_rows]
    if hidden:
        cells = (
            Cell(table.name, number, "", " | ".join(filter(None, table.grid.rows[number - 1])))
            for number in hidden
        )
        effects = {
            "skip": "The hidden rows are left out.",
            "read": "They are read like the others.",
        }
        text = "Some rows are hidden or filtered out in the workbook. Do they count?"
        if table.report.ask("hidden-rows", text, cells, effects) == "skip":
            table.add_remark("This is hidden, and is left out.", *hidden)
            return [number for number in numbers if number not in table.grid.hidden_rows]
    return numbers


def _classify(table: Table) -> Iterator[Row | Heading]:
    """Yield the records and the headings. The other rows are listed as left out."""
    footer_start = _find_footer(table)
    is_pivoted = any(column.labels for column in table.columns)
    for row in table.rows:
        texts = list(dict.fromkeys(filter(None, row.raw_cells)))
        if row["ref"] or (table.is_exported and table.kind != "lessons"):
            yield row
        elif (corner := _find_repeated_header(row)) is not None:
            yield from [Heading(row.number, corner)] if corner else []
        elif _is_numbering(row):
            row.add_remark("This looks like the columns' numbers, and is left out.")
        elif _is_sum(row, texts, is_pivoted):
            row.add_remark("This looks like a sum, and is left out.")
        elif _is_break(row, texts):
            row.add_remark("This looks like a break, and is left out.")
        elif row.number >= footer_start or _is_signature(row, texts):
            row.add_remark("This looks like a signature or a note, and is left out.")
        elif _is_heading(row, texts):
            meanings = [meaning for meaning, text in row.cells.items() if text]
            yield Heading(row.number, " | ".join(texts), meanings[0] if meanings else "")
        elif row.cells or is_pivoted:
            yield row


def _find_repeated_header(row: Row) -> str | None:
    """Return None for any other row; else its one cell that differs, such as a grid's class."""
    table, cells = row.table, row.raw_cells
    for number in table.header_rows:
        header = table.grid.rows[number - 1]
        if not any(text and text == title for text, title in zip(cells, header, strict=False)):
            continue
        differing = [
            text for index, text in enumerate(cells) if text and text != get_text(header, index)
        ]
        equal_count = len(cells) - cells.count("") - len(differing)
        if not differing and (equal_count > 1 or len(table.columns) == 1):
            return ""
        if len(differing) == 1 and equal_count > 2 and not all(map(find_number, header[1:3])):
            return differing[0]
    return None


def _is_numbering(row: Row) -> bool:
    texts = [text for text in row.raw_cells if text]
    if len(texts) < 3 or not all(map(str.isdecimal, texts)) or texts[0] != "1":
        return False
    steps = [int(second) - int(first) for first, second in pairwise(texts)]
    return min(steps) == 1 and (max(steps) == 1 or (len(texts) >= 5 and max(steps) <= 3))


def _is_sum(row: Row, texts: list[str], is_pivoted: bool) -> bool:
    table = row.table
    if table.kind not in ("lessons", "courses", "teachers", "groups", "rooms"):
        return False
    words = {meaning for meaning, text in row.cells.items() if text and meaning not in NUMBERS}
    if not words:
        return any(find_number(text) is not None for text in texts) and bool(
            row.cells or (is_pivoted and table.has_any(AMOUNTS))
        )
    labels = [text for text in texts if has_total_label(text)]
    if not labels:
        return False
    subjects = [row[meaning] for meaning in SUBJECTS if row[meaning]]
    others = {meaning for meaning in words if row[meaning] not in labels}
    if not subjects:
        return True
    # A course may well be called Total Quality Management.
    is_exact = any(find_meaning("others", text) == "total" for text in labels)
    has_people = table.has_any(("teachers", "groups")) or table.kind != "lessons"
    is_alone = others <= {"course", "kind"} and (has_people or is_exact)
    return is_alone or (is_exact and subjects[0] in labels and table.kind == "lessons")


def _is_break(row: Row, texts: list[str]) -> bool:
    """A row of a timetable that has only times and a word such as “Lunch”."""
    if row.table.kind != "lessons" or not row.table.has_any(TIMES):
        return False
    words = [text for text in texts if not split_day_and_time(text)]
    spelled = "".join(filter(str.isalpha, row.raw_cells))  # a letter in each column
    return bool(words) and (
        all(find_meaning("others", word) == "break" for word in words)
        or find_meaning("others", spelled) == "break"
    )


def _has_quantity(row: Row) -> bool:
    """Whether the row has hours, a size or a time, as a record would."""
    return any(
        (find_hours(text) is not None if column.meaning in NUMBERS else split_day_and_time(text))
        for column in row.table.columns
        if column.meaning in (*NUMBERS, *TIMES) and (text := get_text(row.raw_cells, column.index))
    )


def _is_signature(row: Row, texts: list[str]) -> bool:
    is_sparse = len(texts) <= 4 and row.table.kind != "teachers"
    return (
        is_sparse
        and not _has_quantity(row)
        and any(map(has_signature_label, texts))
        and (row.table.has_any(NUMBERS) or has_signature_label(texts[0]))
    )


def _find_footer(table: Table) -> int:
    """Return the row number at which the notes under the last lesson begin.

    They have no hours or time, and an empty row or a sum sets them off.
    """
    rows = table.rows
    if table.kind == "lessons" and table.has_any((*AMOUNTS, *TIMES)) and not table.is_exported:
        last = next((i for i in reversed(range(len(rows))) if _has_quantity(rows[i])), len(rows))
        for above, row in pairwise(rows[last:]):
            if row.number > above.number + 1 or any(map(has_total_label, above.raw_cells)):
                is_record = len(row.cells) > max(2, 0.7 * len(table.meanings))
                return table.body_rows.stop if is_record else row.number
    return table.body_rows.stop


def _is_heading(row: Row, texts: list[str]) -> bool:
    if row.table.kind != "lessons":
        return False
    has_label = any(re.search(r"[^\W\d] ?[:：]", text) for text in texts[:2])
    if (
        has_label
        and len(texts) <= 4
        and (texts[0].endswith((":", "：")) or (len(texts) <= 2 and not _has_quantity(row)))
    ):
        return True
    if (
        row.has_any(("periods", "time"))
        and (parts := split_day_and_time(texts[0]))
        and any(parts[1:])
    ):
        return False  # a free period
    return len(texts) == 1 and len(row.table.meanings) > 2
