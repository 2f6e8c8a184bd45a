"""Tables with the same headers that stand beside each other in one sheet."""

from scheduler.formats.sheets.files.grids import HEADER_ROWS, Grid
from scheduler.formats.sheets.shapes.meanings import guess_cell_meaning
from scheduler.formats.sheets.shapes.table import AMOUNTS, TIMES

MAX_TABLES = 30


def split_side_by_side(grid: Grid) -> list[Grid]:
    """Return a copy of `grid` for each such table, in which the other columns are empty."""
    for cells in grid.rows[:HEADER_ROWS]:
        meanings = [guess_cell_meaning(cell) if cell else None for cell in cells]
        if meanings.count("course") < 2 or not set(meanings) & {"teachers", "groups", *AMOUNTS}:
            continue
        first = next(filter(None, cells))
        starts = [index for index, cell in enumerate(cells) if cell == first]
        if len(starts) == meanings.count("course") <= MAX_TABLES and set(meanings).isdisjoint(
            TIMES
        ):
            spans = zip([0, *starts[1:]], [*starts[1:], None], strict=True)
            return [
                grid._replace(rows=[[""] * start + row[start:stop] for row in grid.rows])
                for start, stop in spans
            ]
    return [grid]
