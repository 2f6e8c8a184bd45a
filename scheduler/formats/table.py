"""A timetable as CSV, with a line for each placed meeting."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence

from scheduler.problem import Index, Placement
from scheduler.slots import day_name

COLUMNS = ("course", "teachers", "groups", "day", "period", "duration", "weeks", "room")


def rows(
    index: Index, placements: Iterable[Placement], displayed_numbers: bool = False
) -> Iterator[list[str | int]]:
    """With `displayed_numbers`, the period column agrees with the printed grids."""

    def names(kind: str, keys: Iterable[str]) -> str:
        return "; ".join([index.labels[kind][key] for key in keys])

    for placement in sorted(placements, key=lambda p: (p.day, p.period)):
        meeting, lesson, *_ = index.sittings[index.meeting_numbers[placement.meeting]]
        number = index.numbering.get_number(placement.day, placement.period)
        yield [
            names("courses", [lesson.course]),
            names("teachers", lesson.teachers),
            names("groups", lesson.groups),
            day_name(placement.day, index.problem.day_names),
            number if displayed_numbers and number is not None else placement.period,
            meeting.duration,
            placement.weeks,
            names("rooms", filter(None, placement.rooms)),
        ]


def write_placements(index: Index, placements: Iterable[Placement]) -> str:
    return write_csv(COLUMNS, rows(index, placements))


def write_csv(columns: Sequence[str], lines: Iterable[Iterable[object]]) -> str:
    output = io.StringIO()
    writer = csv.writer(output)
    writer.writerow(columns)
    writer.writerows(map(_as_text, line) for line in lines)
    return output.getvalue()


def _as_text(cell: object) -> object:
    """A leading apostrophe keeps a spreadsheet from running the cell as a formula."""
    is_risky = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if is_risky else cell
