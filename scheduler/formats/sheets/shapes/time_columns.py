"""Columns of days, periods and times, which show in their cells whatever the header says."""

import re

from scheduler.formats.sheets.cells.times import (
    find_dates,
    is_clock_range,
    is_periods,
    split_day_and_time,
)
from scheduler.formats.sheets.shapes.meanings import find_day_label
from scheduler.formats.sheets.shapes.table import AMOUNTS, TIMES, Column, Table
from scheduler.formats.sheets.words import IGNORE, find_meaning


def recognize_times(table: Table) -> None:
    day_headed = [column for column in table.columns if any(map(find_day_label, column.parts))]
    is_grid = len(day_headed) > 1
    columns = [c for c in table.columns if not c.is_given and not (is_grid and c in day_headed)]
    for column in columns:
        if column.is_unknown or column.meaning in (*TIMES, "hours"):
            column.meaning = _find_time_meaning(table, column)
    times = table.find_columns("time")
    if len(times) == 2 and all(
        column.holds_mostly(lambda cell: "-" not in cell) for column in times
    ):
        times[0].meaning, times[1].meaning = "starts_at", "ends_at"
    has_days = is_grid or bool(table.find_columns("day", "date"))
    for column in columns:
        if column.meaning == "is_break" and not column.holds_mostly(_is_break_mark):
            column.meaning = IGNORE if column.values else column.meaning  # such as “10 min”
        elif column.meaning == "periods" and not has_days and _is_load(table):
            column.meaning = "hours"
        elif not table.find_columns("periods") and _numbers_periods(
            table, column, has_days, is_grid
        ):
            column.meaning = "periods"
    if (
        has_days
        and (periods := table.find_columns("periods"))
        and periods[0].holds_mostly(str.isdecimal)
    ):
        for column in table.find_columns("hours")[:1]:
            _ask_about_length(table, column)


def _find_time_meaning(table: Table, column: Column) -> str:
    if column.holds_mostly(lambda cell: find_meaning("days", find_day_label(cell))):
        return "day" if column.meaning == "day" or not table.find_columns("day") else IGNORE
    if column.holds_mostly(find_dates):
        return "date" if column.meaning in ("date", "day") else IGNORE
    if column.meaning not in ("starts_at", "ends_at") and column.holds_mostly(_is_time):
        return "time"
    if column.key == "tag" and not column.holds_mostly(str.isdecimal):
        return "tags"  # the English word, and not the German for day
    return column.meaning


def _is_time(cell: str) -> bool:
    """Whether `cell` has a clock time, or a day together with a period."""
    parts = split_day_and_time(cell.splitlines()[0]) or split_day_and_time(cell)
    if parts is None or not parts.clock:
        return bool(parts and parts.days and parts.periods and find_meaning("days", parts.days))
    return bool(re.search("[:h–-]", cell)) or not is_clock_range(cell)  # 1030 may be a room


def _is_break_mark(cell: str) -> bool:
    return bool(find_meaning("flags", cell)) or find_meaning("others", cell) == "break"


def _is_load(table: Table) -> bool:
    """Whether “Periods” counts periods. With days in heading rows, it is a period's number."""
    first_row = table.grid.rows[table.body_rows.start - 1] if table.body_rows else []
    has_day_headings = any(find_meaning("days", text) for text in (table.grid.title, *first_row))
    has_others = table.find_columns("time", "starts_at", *AMOUNTS)
    return bool(table.find_columns("course")) and not has_day_headings and not has_others


def _numbers_periods(table: Table, column: Column, has_days: bool, is_grid: bool) -> bool:
    """Whether a column under another header, or none, holds the numbers of periods."""
    numbers = [cell for cell in column.values[:200] if is_periods(cell)]
    has_clock = bool(table.find_columns("time", "starts_at"))
    if len(numbers) <= len(column.values[:200]) / 2 or not (has_days or has_clock):
        return False
    is_leading = (
        column.meaning == IGNORE
        and column in table.columns[:2]
        and not table.find_columns("course")
    )
    if not is_leading and column.meaning not in ("hours", "row_number", "rooms"):
        return False
    if not any(map(str.isdecimal, numbers)) and all(
        re.search(r"[^\d.-]", cell) for cell in numbers
    ):
        return True  # “1ª”, “Period 2”
    is_counter = (
        column.meaning == "row_number" and not is_grid and len(set(numbers)) == len(numbers)
    )
    return (
        column.meaning != "rooms" and not is_counter and (is_grid or (has_days and not has_clock))
    )


def _ask_about_length(table: Table, column: Column) -> None:
    """Beside a day and a first period, “Hours” may be the length of that meeting."""
    if column.values and not column.is_given:
        effects = {
            "duration": f"“{column.values[0]}” is the number of periods that the meeting lasts.",
            IGNORE: "It is not read, and each row is one period.",
        }
        text = f"What does column {column.name} hold?"
        column.meaning = table.report.ask(
            f"column-{column.key}", text, table.iterate_cells(column), effects
        )
