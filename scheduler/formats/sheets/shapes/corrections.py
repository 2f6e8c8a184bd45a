"""The user's corrections of single rows and cells.

A correction is remembered under a row key, which is a hash of the row's content. So it follows the
row when other rows are inserted, and lapses when the row is changed in the file.
"""

import hashlib
import re
from collections import Counter
from functools import cached_property

from scheduler.formats.sheets.files.grids import Grid
from scheduler.formats.sheets.options import Options
from scheduler.formats.sheets.shapes.table import get_column_letter


def strip_sheet(reference: str, grid: Grid) -> str | None:
    """Return `reference` without its `SHEET!`, or None if that is not `grid`."""
    sheet, separator, rest = reference.rpartition("!")
    return rest if not separator or sheet in (grid.title, grid.name) else None


class CorrectedGrid:
    def __init__(self, original: Grid, options: Options) -> None:
        self.original = original
        self.references: dict[str, str] = {}  # of the options that apply: the same, by row key
        self.skipped_rows: set[int] = set()
        self.corrected_cells: set[tuple[int, int]] = set()  # row numbers and column indexes
        rows = original.rows.copy()
        for reference, text in options.cells.items():
            if position := self._find_cell(reference):
                number, index = position
                cells = rows[number - 1] + [""] * (index + 1 - len(rows[number - 1]))
                if cells[index].split() != text.split():
                    rows[number - 1] = [*cells[:index], text.strip(), *cells[index + 1 :]]
                    self.corrected_cells.add(position)
                self.references[reference] = self.get_cell_key(number, index)
        for reference in options.skip_rows:
            if skipped := self._find_row(strip_sheet(reference, original) or ""):
                rows[skipped - 1] = []
                self.skipped_rows.add(skipped)
                self.references[reference] = self.row_keys[skipped - 1]
        self.grid = original._replace(rows=rows)

    @cached_property
    def row_keys(self) -> list[str]:
        """Equal rows are told apart by their order."""
        keys, counts = [], Counter[str]()
        for cells in self.original.rows:
            content = "\t".join(cells).rstrip("\t")
            counts[content] += 1
            digest = hashlib.sha256(f"{counts[content]}\t{content}".encode()).hexdigest()
            keys.append(f"#{digest[:12]}")
        return keys

    def get_cell_key(self, number: int, index: int) -> str:
        return f"{self.row_keys[number - 1]}:{get_column_letter(index)}"

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {key: number for number, key in enumerate(self.row_keys, 1)}

    @cached_property
    def _indexes(self) -> dict[str, int]:
        width = max(map(len, self.original.rows), default=0)
        return {get_column_letter(index): index for index in range(width)}

    def _find_row(self, reference: str) -> int | None:
        if re.fullmatch(r"[0-9]{1,6}", reference):
            return int(reference) if int(reference) <= len(self.original.rows) else None
        return self._numbers.get(reference)

    def _find_cell(self, reference: str) -> tuple[int, int] | None:
        local = strip_sheet(reference, self.original) or ""
        row, _, letter = re.sub(r"^([A-Za-z]+)(\d+)$", r"\2:\1", local).partition(":")
        number, index = self._find_row(row), self._indexes.get(letter.upper())
        return (number, index) if number and index is not None else None
