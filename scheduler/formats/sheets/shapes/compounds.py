"""Values that a sheet spreads over several columns."""

from collections import defaultdict

from scheduler.formats.sheets.shapes.group_names import expand_kinds, qualify_groups
from scheduler.formats.sheets.shapes.table import Table
from scheduler.formats.sheets.shapes.week_columns import resolve_weeks, split_timed_entries
from scheduler.formats.sheets.words import find_meaning

BUILDING_SEPARATOR = " / "  # between a campus and its building


def join_compounds(table: Table) -> None:
    is_lessons = table.kind == "lessons"
    if table.has_any(("last_name", "first_name")):
        name = "teachers" if is_lessons else "name"
        table.join_columns(name, ("first_name", name, "last_name"), " ")
    if "course_number" in table:
        code = "course_code" if is_lessons else "code"
        table.join_columns(code, (code, "course_number"), " ")
    if "campus" in table:
        table.join_columns("building", ("campus", "building"), BUILDING_SEPARATOR)
    if table.is_exported:
        return
    _complete_days(table)
    if is_lessons:
        expand_kinds(table)
        split_timed_entries(table)
        resolve_weeks(table)
    if table.kind in ("lessons", "groups"):
        qualify_groups(table, "groups" if is_lessons else "name")
    if table.kind in ("lessons", "rooms") and "building" in table:
        _qualify_rooms(table, "rooms" if is_lessons else "name")


def _complete_days(table: Table) -> None:
    """A day's name may begin in the header: “Thứ” over “2” is Monday."""
    if column := table.meanings.get("day"):
        for row in table.rows:
            if row["day"] and find_meaning("days", name := f"{column.header} {row['day']}"):
                row.cells["day"] = name


def _qualify_rooms(table: Table, target: str) -> None:
    """If a room's number recurs in several buildings, the building becomes part of each name."""
    rows = [row for row in table.rows if row[target] and row["building"]]
    buildings = defaultdict(set)
    for row in rows:
        buildings[row[target]].add(row["building"])
    is_shared = any(
        len(names) > 1 and any(map(str.isdigit, name)) for name, names in buildings.items()
    )
    if is_shared and not (table.kind == "rooms" and "code" in table):
        for row in (row for row in rows if any(map(str.isdigit, row[target]))):
            row.cells[target] = f"{row['building']} {row[target]}"
        table.add_remark(
            "Rooms are named with their building, since their numbers repeat.", meaning=target
        )
