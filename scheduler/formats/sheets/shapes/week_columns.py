"""Weeks that a sheet gives in another way than as a set of weeks."""

import re

from scheduler.formats.sheets.cells.notation import find_number
from scheduler.formats.sheets.shapes.table import Row, Table

TERM_LENGTHS = range(8, 54)  # in weeks


def split_timed_entries(table: Table) -> None:
    """Make a row of each entry in a cell such as “Mon 1-2 {1-16}; Wed 3-4 {odd}”."""
    table.rows = [entry for row in table.rows for entry in _split_entries(row)]


def _split_entries(row: Row) -> list[Row]:
    matches = [
        re.fullmatch(r"(.+?)[{\[](.+)[}\]]|(.+)", text.strip())
        for text in re.split("[;；]", row["time"])
    ]
    entries = [match for match in matches if match]
    rooms = re.split("[;；]", row["rooms"])
    if not any(entry[2] for entry in entries) and not 1 < len(entries) == len(rooms):
        return [row]
    rows = [row.copy() for _ in entries]
    for index, (new, entry) in enumerate(zip(rows, entries, strict=True)):
        new.cells["time"] = entry[1] or entry[3]
        if entry[2]:
            new.cells["weeks"] = entry[2]
            row.table.meanings.setdefault("weeks", row.table.meanings["time"])
        if len(rooms) == len(rows):
            new.cells["rooms"] = rooms[index].strip()
    return rows


def resolve_weeks(table: Table) -> None:
    """Rewrite counts, first and last weeks, and the two weeks of a fortnight as sets of weeks."""
    if "first_week" in table and "last_week" in table and "weeks" not in table:
        table.join_columns("weeks", ("first_week", "last_week"), "-")
    else:
        table.ignore("first_week")
        table.ignore("last_week")
    rows = [row for row in table.rows if row["weeks"]]
    texts = {row["weeks"] for row in rows}
    numbers = {find_number(text) for text in texts}
    cells = (row.get_cell("weeks") for row in rows)
    if numbers and all(number in TERM_LENGTHS for number in numbers):
        example = rows[0]["weeks"]
        effects = {
            "count": f"“{example}” is weeks 1 to {example}.",
            "number": f"“{example}” is week {example} alone.",
        }
        if table.report.ask("weeks", "Does this column count weeks?", cells, effects) == "count":
            for row in rows:
                row.cells["week_count"] = row.cells.pop("weeks")
    elif texts & {"1", "2", "I", "II"} and texts <= {"1", "2", "I", "II", "1,2", "1, 2", "1-2"}:
        effects = {
            "fortnight": "1 is the odd weeks, and 2 the even.",
            "number": "1 is week 1 alone.",
        }
        if (
            table.report.ask("weeks-1-2", "Do these weeks alternate?", cells, effects)
            == "fortnight"
        ):
            parities = {"1": "odd", "I": "odd", "2": "even", "II": "even"}
            for row in rows:
                row.cells["weeks"] = parities.get(row["weeks"], "all")
    for row in table.rows:
        if (count := row.cells.pop("week_count", "")) and not row["weeks"]:
            row.cells["weeks"] = f"1-{find_number(count) or 0:g}" if find_number(count) else count
            table.meanings.setdefault("weeks", table.meanings.get("week_count"))
