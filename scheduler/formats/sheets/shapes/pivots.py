"""Tables whose headers are data: curriculum matrices, hours by kind, and timetable grids.

Such a column gets `labels`, and each row of the sheet becomes one row for each set of labels.
"""

from collections import defaultdict
from collections.abc import Iterator

from scheduler.formats.sheets.cells.notation import find_number, parse_text, split_hours
from scheduler.formats.sheets.shapes.matrices import label_kinds, label_matrix, label_terms
from scheduler.formats.sheets.shapes.table import AMOUNTS, Column, Row, Table, get_text
from scheduler.formats.sheets.shapes.timetable_grids import label_timetable_grid
from scheduler.formats.sheets.words import IGNORE


def assign_labels(table: Table) -> None:
    if not label_timetable_grid(table):
        label_matrix(table)
        label_kinds(table)
        label_terms(table)
    table.index_meanings()


def unpivot(table: Table) -> None:
    """Replace each row by one for each set of labels under which it has a cell."""
    by_labels: dict[tuple[tuple[str, str], ...], list[Column]] = defaultdict(list)
    for column in table.columns:
        if column.labels and column.meaning != IGNORE:
            by_labels[tuple(column.labels.items())].append(column)
    if by_labels:
        table.rows = [new for row in table.rows for new in _unpivot_row(row, by_labels)]


def _unpivot_row(
    row: Row, by_labels: dict[tuple[tuple[str, str], ...], list[Column]]
) -> Iterator[Row]:
    cells, is_empty = row.raw_cells.copy(), True
    for index, text in enumerate(row.raw_cells):  # a merged cell holds for all its columns
        if width := row.table.grid.merged_widths.get((row.number, index)):
            cells[index : index + width] = [text] * width
    for labels, columns in by_labels.items():
        texts = {column: get_text(cells, column.index) for column in columns}
        hours = [text for column, text in texts.items() if column.meaning in AMOUNTS]
        if not any(parse_text(text) and find_number(text) != 0 for text in hours or texts.values()):
            continue
        new, is_empty = row.copy(), False
        new.cells |= labels
        for column, text in texts.items():
            if column.meaning in AMOUNTS and not row["teachers"]:
                text, teacher = split_hours(text)
                if teacher:
                    new.cells["teachers"], new.columns["teachers"] = teacher, column
                    row.table.meanings.setdefault("teachers", column)
            new.columns |= dict.fromkeys((column.meaning, *column.labels), column)
            new.add_text(column.meaning, text)
        yield new
    if is_empty and row.table.has_any(AMOUNTS):
        row.add_remark("It has no hours, and is left out.")
