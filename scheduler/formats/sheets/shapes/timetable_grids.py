"""Timetables drawn as grids, in which days, periods or classes head the columns."""

import re

from scheduler.formats.sheets.cells.notation import find_number
from scheduler.formats.sheets.cells.patterns import is_group_name, is_person
from scheduler.formats.sheets.cells.times import find_weekdays, split_day_and_time
from scheduler.formats.sheets.shapes.meanings import (
    CELL_PARTS,
    find_day_label,
    get_free_label,
    guess_cell_meaning,
)
from scheduler.formats.sheets.shapes.table import Column, Table
from scheduler.formats.sheets.words import IGNORE, find_meaning


def label_timetable_grid(table: Table) -> bool:
    """Days or periods head the columns; or they head the rows, and classes the columns."""
    candidates = [
        column
        for column in table.columns
        if column.parts
        and column.meaning in (IGNORE, "lesson_text", *CELL_PARTS)
        and not (column.meaning == IGNORE and column.is_given)
    ]
    labels = {column: _read_time_labels(column) for column in candidates}
    days = {label["day"] for label in labels.values() if "day" in label}
    weekdays = {find_weekdays(day)[0] for day in days}
    # Letters such as T and U, or FR and MA, are days only in a whole week of them.
    has_day_headers = len(weekdays) >= (2 if all(len(day) > 2 for day in days) else 4)
    has_days = has_day_headers or table.has_any(("day", "date"))
    has_time_headers = has_days and sum("time" in label for label in labels.values()) >= 3
    has_times = has_time_headers or table.has_any(("periods", "time", "starts_at"))
    has_course = any(
        not get_free_label(column) for column in table.find_columns("course", "lesson_text", "name")
    )
    if has_course:
        return has_day_headers and _label_day_columns(labels)
    if not has_times or "availability" in table:
        return False
    axes = {"day"} if has_day_headers else set[str]()
    axes |= {"time"} if has_time_headers else set()
    if axes:
        columns = [column for column in candidates if axes <= labels[column].keys()]
    else:
        columns = [column for column in candidates if get_free_label(column) and column.values]
        is_list = any(not get_free_label(column) for column in table.find_columns(*CELL_PARTS))
        if is_list and not all(is_group_name(get_free_label(column)) for column in columns):
            return False
    cells = [cell for column in columns for cell in column.values]
    if len(columns) < 2 or all(_is_mark(cell) or find_number(cell) is not None for cell in cells):
        return False
    for column in columns:
        column.labels = {axis: labels[column][axis] for axis in axes}
        column.meaning = "lesson_text" if column.meaning == IGNORE else column.meaning
    subjects = {column: labels[column].get("subject", "") for column in columns}
    if not axes:
        subjects = {column: get_free_label(column) for column in columns}
    if len(set(subjects.values())) > 1:
        meaning = _ask_subject(table, subjects)
        for column, subject in subjects.items():
            column.labels[meaning] = subject
    return True


def _read_time_labels(column: Column) -> dict[str, str]:
    labels = {}
    for part in column.parts:
        parsed = split_day_and_time(part)
        if day := find_day_label(part) or (parsed.days if parsed else ""):
            labels["day"] = day
        if parsed and (parsed.periods or parsed.clock) and not re.search(r"\d[./]\d+[./]", part):
            labels["time"] = " ".join(filter(None, [labels.get("time"), *parsed[1:]]))
        elif not day and not guess_cell_meaning(part):
            labels["subject"] = part
    return labels


def _is_mark(cell: str) -> bool:
    return len(cell) == 1 or bool(find_meaning("flags", cell) or find_meaning("availability", cell))


def _label_day_columns(labels: dict[Column, dict[str, str]]) -> bool:
    """Each row is a lesson, and a column for each day holds its time or a mark."""
    columns = [column for column in labels if "day" in labels[column] and column.is_unknown]
    for column in columns:
        is_time = not column.holds_mostly(_is_mark) or column.holds_mostly(str.isdecimal)
        column.meaning = "time" if is_time else "enabled"
        column.labels = {"day": labels[column]["day"]}
    return bool(columns)


def _is_class(name: str) -> bool:
    is_labelled = any(find_meaning("columns", word) in ("groups", "year") for word in name.split())
    return is_labelled or (is_group_name(name) and not re.fullmatch(r"\w?-?\d{3}", name))


def _ask_subject(table: Table, subjects: dict[Column, str]) -> str:
    meanings = [meaning for meaning in ("groups", "teachers", "rooms") if meaning not in table]
    names = list(subjects.values())
    assumed = None
    if all(map(is_person, names)):
        assumed = "teachers"
    elif all(_is_class(name) for name in names):
        assumed = "groups"
    return table.report.ask(
        "column-headers",
        "Whose lessons does each column hold?",
        table.iterate_headers(list(subjects)),
        {meaning: f"“{names[0]}” is one of the {meaning}." for meaning in meanings or ["groups"]},
        assumed if assumed in meanings else None,
    )
