"""Weekly grids as a workbook, after a sheet that lists every meeting. Text stays text."""

import io
import re
import unicodedata
from collections.abc import Iterable
from functools import cache
from typing import Any

from xlsxwriter import Workbook

from scheduler.formats import table
from scheduler.formats.printing.pages import Cell, Layout, Page, Pages, row_heights
from scheduler.problem import Index, Placement

LANE, LINE, TALLEST = 24, 13, 409  # a lane's letters; a line's points; the most that a row can be
WALL_LANES = 2000
ABOVE = 3  # rows: the title, the subtitle and the columns' labels


def write_workbook(index: Index, placements: Iterable[Placement], layout: Layout) -> bytes:
    file, placements = io.BytesIO(), list(placements)
    with Workbook(file, {"in_memory": True}) as book:
        style, taken = cache(lambda **own: book.add_format(own)), {"meetings", "history"}
        sheet = book.add_worksheet("Meetings")
        sheet.write_row(0, 0, table.COLUMNS, style(bold=True))
        for row, cells in enumerate(table.rows(index, placements, displayed_numbers=True), 1):
            for column, own in enumerate(cells):
                (sheet.write_string if isinstance(own, str) else sheet.write_number)(
                    row, column, own
                )
        sheet.set_column(0, 2, 1.5 * LANE)
        sheet.set_column(3, len(table.COLUMNS) - 1, LANE / 2)
        sheet.autofilter(0, 0, len(placements), len(table.COLUMNS) - 1)
        sheet.freeze_panes(1, 0)
        for page in Pages(index, placements, layout).all(WALL_LANES):
            _draw(book.add_worksheet(_sheet_name(page.title, taken)), page, style)
        book.worksheets()[1].activate()
    return file.getvalue()


def _sheet_name(title: str, taken: set[str]) -> str:
    """Within Excel's rules. The whole title is in the sheet's first cell."""
    base = " ".join(re.sub(r"[][:*?/\\'\x00-\x1f]", " ", title).split())[:25] or "Sheet"
    name, number = base, 1
    while name.lower() in taken:
        name = f"{base} {(number := number + 1)}"
    taken.add(name.lower())
    return name


def _draw(sheet: Any, page: Page, style: Any) -> None:
    def put(rows: range, columns: range, text: str, **look: Any) -> None:
        form = style(
            text_wrap=True, valign="top", font_size=9, border=1, border_color="#BEC6D0", **look
        )
        if len(rows) * len(columns) > 1:
            sheet.merge_range(rows[0], columns[0] + 1, rows[-1], columns[-1] + 1, "", form)
        sheet.write_string(rows[0], columns[0] + 1, text, form)

    lanes, labels = page.columns[-1][1].stop, range(-1, 0)
    sheet.write_string(0, 0, page.title, style(bold=True, font_size=14))
    sheet.write_string(1, 0, page.subtitle)
    for name, own in page.columns:
        put(range(ABOVE - 1, ABOVE), own, name, bold=True)
    sheet.set_row(ABOVE - 1, LINE * max(_lines(name, own) for name, own in page.columns) + 4)
    least = {"period": 2.0 * LINE, "break": LINE + 2, "heading": LINE + 2}
    heights = row_heights(page, least, map(_height, page.cells))
    for number, (row, height) in enumerate(zip(page.rows, heights, strict=True), ABOVE):
        shade = {} if row.kind == "period" else {"bg_color": "#F1F3F6"}
        put(range(number, number + 1), labels, row.label, bold=row.kind == "heading", **shade)
        sheet.set_row(number, min(height, TALLEST))
    for cell in page.cells:
        rows = range(cell.rows.start + ABOVE, cell.rows.stop + ABOVE)
        put(rows, cell.lanes, "\n".join(cell.lines), bg_color=f"#{bytes(cell.colour).hex()}")
    sheet.set_column(0, 0, 13)
    sheet.set_column(1, lanes, LANE)
    sheet.freeze_panes(ABOVE, 1)
    sheet.set_landscape()
    sheet.fit_to_pages(1 + lanes // 20, 1)


def _height(cell: Cell) -> float:
    return LINE * sum(_lines(line, cell.lanes) for line in cell.lines) + 4


def _lines(text: str, lanes: range) -> int:
    """Excel fits no merged cell to its text, so this errs on the generous side."""
    width = sum(1 + (unicodedata.east_asian_width(letter) == "W") for letter in text)
    return 1 + width // (LANE * len(lanes))
