"""Columns of hours that are headed by a course, a group, a kind of lesson or a term."""

import re
from statistics import median

from scheduler.formats.sheets.cells.notation import find_hours, find_number
from scheduler.formats.sheets.cells.patterns import has_total_label
from scheduler.formats.sheets.shapes.meanings import get_free_label, guess_cell_meaning, split_kind
from scheduler.formats.sheets.shapes.table import AMOUNTS, TIMES, Column, Table, get_text
from scheduler.formats.sheets.words import IGNORE, find_meaning

MIN_NUMERIC_SHARE = 0.5  # a column with a few faulty cells is still one of hours
MAX_USUAL_HOURS = 8  # a week, for most lessons of a matrix


def _is_hours(cell: str) -> bool:
    return find_hours(cell) is not None


def _holds_hours(column: Column) -> bool:
    is_open = column.meaning in AMOUNTS or (column.meaning == IGNORE and not column.is_given)
    return is_open and column.holds_mostly(_is_hours, MIN_NUMERIC_SHARE)


def _find_matrix_columns(table: Table) -> list[Column]:
    """Return the columns of hours whose headers could be names."""
    numeric = [
        column
        for column in table.columns
        if column.holds_mostly(_is_hours, MIN_NUMERIC_SHARE)
        and not any(map(has_total_label, column.parts))
        and (column.meaning in AMOUNTS or not column.is_given)
    ]
    columns = [
        column
        for column in numeric
        if get_free_label(column)
        and (column.is_unknown or column.meaning in (*AMOUNTS, "groups", "year", "course"))
    ]
    # The name of a course may be a header in another language, as “Art” is in German.
    for column in numeric if columns[1:] else ():
        is_between = columns[0].index < column.index < columns[-1].index
        is_name = column.meaning in ("kind", "type") or (
            is_between and column.meaning not in ("sum", "rooms", *AMOUNTS)
        )
        if is_name and column not in columns:
            column.guess, column.meaning = None, IGNORE
            columns = sorted([*columns, column], key=lambda column: column.index)
    return columns


def label_matrix(table: Table) -> None:
    """Classes by courses, or courses by classes."""
    plain = {
        column.meaning for column in table.columns if not get_free_label(column) or column.is_given
    }
    if (
        table.has_any(TIMES)
        or {"course", "groups"} <= plain
        or not (columns := _find_matrix_columns(table))
    ):
        return
    names = [get_free_label(column) for column in columns]
    are_groups = sum(bool(re.search(r"\d", name)) for name in names) > len(names) / 2
    are_groups |= columns[0].meaning in ("groups", "year")
    axis = _find_row_axis(table, columns[0], are_groups)
    if axis is None or (axis[1] == "course" and any(map(split_kind, names)) and not are_groups):
        return
    is_given = all(column.meaning in AMOUNTS for column in columns) and bool(columns[1:])
    hours = [find_hours(cell) or 0 for column in columns for cell in column.values]
    if axis[1] == "course":
        is_evident = are_groups
    else:
        is_evident = len(columns) >= 3 and median(hours) <= MAX_USUAL_HOURS
    if not is_given and not is_evident:
        is_list = table.has_any(("students", "home_room", "class_teacher", "credits", "teachers"))
        if (
            not columns[1:]
            or is_list
            or table.has_any(AMOUNTS)
            or guess_cell_meaning(table.grid.title)
        ):
            return
        noun = "group" if axis[1] == "course" else "course"
        effects = {
            "hours": f"“{names[0]}” is a {noun}, with its hours.",
            IGNORE: "They are not read.",
        }
        text = "Do these columns hold the hours of a curriculum?"
        if table.report.ask("matrix", text, table.iterate_headers(columns), effects) == IGNORE:
            return
    for total in table.find_columns(*AMOUNTS):
        total.meaning = total.meaning if total in columns else IGNORE
    axis[0].meaning = axis[1]
    meaning = "groups" if axis[1] == "course" else "course"
    for column in table.columns:
        is_detail = column.meaning in ("teachers", "rooms") and get_free_label(column) in names
        if column in columns or is_detail:
            column.meaning = column.meaning if is_detail or column.meaning in AMOUNTS else "hours"
            column.labels[meaning] = get_free_label(column)
    table.index_meanings()


def _find_row_axis(table: Table, first: Column, are_groups: bool) -> tuple[Column, str] | None:
    """Return the column that names each row, and its meaning. `first` is the first of hours."""
    for meaning in ("course", "groups"):
        if columns := [
            c
            for c in table.find_columns(meaning)
            if c.index != first.index and not (c.parts[1:] and get_free_label(c))
        ]:
            return columns[0], meaning
    corners = [
        column
        for column in table.columns
        if column.index < first.index
        and (column.is_unknown or column.meaning in ("lesson_text", "name", "year"))
        and column.values
    ]
    if corners and are_groups != corners[-1].holds_mostly(re.compile(r"\d").search):
        return corners[-1], "course" if are_groups else "groups"
    return None


def label_kinds(table: Table) -> None:
    """A column of hours for each kind of lesson. They outrank a column that adds them up."""
    if not table.has_any(("course", "name")) or table.has_any(TIMES):
        return
    unlabelled = [column for column in table.columns if not column.labels]
    given = [column for column in unlabelled if column.is_given and column.meaning in AMOUNTS]
    kinds = {
        column: kind
        for column in unlabelled
        if _holds_hours(column) or (not column.values and not column.is_given)
        for kind in [next(filter(None, map(split_kind, reversed(column.parts))), None)]
        if kind
    }
    if len({column.meaning for column in given}) == 1 < len(given):
        kinds = {column: (column.header, None) for column in given} | kinds
    totals = [column for column in unlabelled if column.meaning in AMOUNTS and column not in kinds]
    if not any(column.values for column in kinds) or (
        totals and not _outrank(table, [*kinds], totals)
    ):
        return
    units = [column.meaning for column in given]
    units += [total.meaning for total in totals if _add_up(table, [*kinds], total)]
    for column, (kind, unit) in kinds.items():
        if column.meaning not in AMOUNTS or column.meaning == "hours":
            column.meaning = next(
                u for u in (unit, *units, "hours") if u and (u != "hours" or not units)
            )
        column.labels["kind"] = kind
    for total in totals:
        total.meaning = IGNORE


def _outrank(table: Table, kinds: list[Column], totals: list[Column]) -> bool:
    if "kind" in table or any(total.is_given for total in totals):
        return False
    weekly = [total for total in totals if total.meaning in ("per_week", "weekly_hours")]
    return any(_add_up(table, kinds, total) for total in weekly) if weekly else bool(kinds[1:])


def _add_up(table: Table, columns: list[Column], total: Column) -> bool:
    matches = [
        number == sum(find_number(get_text(cells, column.index)) or 0 for column in columns)
        for cells in (table.grid.rows[row - 1] for row in table.body_rows)
        if (number := find_number(get_text(cells, total.index)))
    ]
    return sum(matches) > len(matches) / 2


def label_terms(table: Table) -> None:
    """Columns of hours under headers such as “Semester 1” and “Semester 2”."""
    terms = {
        column: part
        for column in table.columns
        if column.meaning in (*AMOUNTS, "term") or (column.parts[1:] and column.meaning != IGNORE)
        for part in column.parts
        if any(find_meaning("columns", word) == "term" for word in part.split())
        and find_meaning("columns", part) is None
    }
    if len(set(terms.values())) > 1:
        for column, term in terms.items():
            column.meaning = "hours" if column.meaning == "term" else column.meaning
            column.labels["term"] = term
