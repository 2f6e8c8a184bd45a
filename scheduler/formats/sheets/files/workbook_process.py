"""A script that reads a workbook from its input, and writes its sheets to its output, pickled.

It runs as a process of its own with capped memory, since the library allocates a sheet's whole
rectangle, which a tiny file can make vast, and then aborts. It imports nothing of the engine, so
that it starts at once.
"""

import io
import pickle
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import python_calamine as calamine

MEMORY_BYTES = 2**30


def read_sheets(data: bytes, has_merges: bool, max_cells: int) -> Iterator[tuple[Any, ...]]:
    """Yield each sheet's name, whether it is hidden, its rows and the widths of merged cells.

    A hidden sheet is not loaded. A cell with an error is a 1-tuple.
    """
    book = calamine.load_workbook(io.BytesIO(data))
    for metadata in book.sheets_metadata:
        if metadata.typ != calamine.SheetTypeEnum.WorkSheet:
            continue
        if metadata.visible != calamine.SheetVisibleEnum.Visible:
            yield metadata.name, True, [], {}
            continue
        sheet = book.get_sheet_by_name(metadata.name, load_merged_cells=has_merges)
        last_row, last_column = sheet.end or (0, 0)
        if (max_cells := max_cells - (last_row + 1) * (last_column + 1)) < 0:
            raise MemoryError
        rows = [
            [(cell.value,) if type(cell) is calamine.CellError else cell for cell in row]
            for row in sheet.to_python(skip_empty_area=False, preserve_errors=True)
        ]
        widths = {}
        for (top, left), (bottom, right) in sheet.merged_cell_ranges if has_merges else ():
            for index, row in enumerate(rows[top : bottom + 1], top):
                row[left : left + 1] = rows[top][left : left + 1]
                if right > left:
                    widths[index + 1, left] = right - left + 1
        yield metadata.name, False, rows, widths


def main(has_merges: str, max_cells: str) -> None:
    """Write the list of sheets, or else an error message."""
    with suppress(ImportError, ValueError):  # not every system can cap it
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
    try:
        result: object = list(
            read_sheets(sys.stdin.buffer.read(), has_merges == "True", int(max_cells))
        )
    except calamine.PasswordError:
        result = "The workbook has a password. Save a copy without one."
    except calamine.CalamineError as error:
        result = f"This cannot be read as a workbook: {error}."
    pickle.dump(result, sys.stdout.buffer)


if __name__ == "__main__":
    main(*sys.argv[1:])
