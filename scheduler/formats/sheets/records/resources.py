"""The sheets of the term's details, and of its courses, teachers, groups and rooms."""

from collections.abc import Callable
from typing import Any

from scheduler import limits
from scheduler.basics import InputError, listing
from scheduler.dates import SpecialDay
from scheduler.formats.sheets.cells.notation import parse_integer, parse_list, parse_text
from scheduler.formats.sheets.cells.patterns import is_placeholder
from scheduler.formats.sheets.cells.times import parse_date
from scheduler.formats.sheets.records.draft import Draft
from scheduler.formats.sheets.shapes.table import Row
from scheduler.formats.sheets.words import strip_punctuation
from scheduler.problem.problem import NAMED

DETAILS: dict[str, Callable[[str], Any]] = {
    "name": parse_text,
    "starts_on": parse_date,
    "ends_on": parse_date,
    "weeks": lambda cell: parse_integer(cell, 1, limits.WEEKS),
    "time_zone": parse_text,
    "day_names": lambda cell: (parse_text(cell),),
    "period_names": lambda cell: (parse_text(cell),),
    "first_period_number": lambda cell: parse_integer(cell, 0, 1),
    "special_days": lambda cell: (SpecialDay.model_validate_json(parse_text(cell)),),
    "notes": parse_text,
}
CONTINUED = ("day_names", "period_names", "special_days", "notes")  # in further rows


def read_details(draft: Draft) -> None:
    names = {strip_punctuation(name): name for name in DETAILS}
    for row in draft.iterate_rows("term"):
        name = names.get(strip_punctuation(row["setting"]))
        if name is None:
            known = listing([name.replace("_", " ") for name in DETAILS], len(DETAILS), "or")
            row.add_error(f"“{row['setting']}” is not {known}.", "setting")
        elif (value := row.read("value", DETAILS[name])) is not None:
            is_continued = name in draft.details and name in CONTINUED
            draft.details[name] = draft.details[name] + value if is_continued else value
            draft.sources[name] = row


def read_named_records(draft: Draft) -> None:
    """A column that a sheet does not have leaves that field as it is."""
    entered = []
    for kind in NAMED:
        register = draft.registers[kind]
        for row in draft.iterate_rows(kind):
            fields = _read_fields(draft, row)
            with row.catch_errors():
                if not row["name"]:
                    raise InputError(f"The {register.noun} has no name.", "name")
                name, code = row.read_text("name"), row.read_text("code")
                key = register.enter(name, code, is_listed=True, **fields)
                entered.append((key, row))
                draft.sources[kind, key] = row
    for key, row in entered:  # now that all are there to be named
        _link(draft, key, row)


def read_head_count(row: Row, meaning: str) -> int | None:
    if is_placeholder(row[meaning]):
        return None
    return row.read(meaning, parse_integer, 0, limits.STUDENTS)


def _read_fields(draft: Draft, row: Row) -> dict[str, Any]:
    values = {
        ("students", "size"): read_head_count(row, "students"),
        ("capacity", "capacity"): read_head_count(row, "capacity"),
        ("split", "split"): row.read_text("split"),
        ("room_type", "type"): row.read_text("room_type"),
        ("building", "building"): row.read_text("building"),
        ("features", "features"): tuple(draft.read_list(row, "features")),
    }
    return row.select_stated(values)


def _link(draft: Draft, key: str, row: Row) -> None:
    groups, rooms = draft.registers["groups"], draft.registers["rooms"]
    if "parents" in row.table:
        with row.catch_errors("parents"):
            parents = tuple(map(groups.enter, draft.read_list(row, "parents", "groups")))
            groups.change(key, parents=parents)
    if "parts" in row.table:
        with row.catch_errors("parts"):
            lines = filter(None, map(parse_list, row["parts"].splitlines()))
            rooms.change(key, parts=tuple(tuple(map(rooms.require, line)) for line in lines))
    read_home_room(draft, row, [key])


def read_home_room(draft: Draft, row: Row, groups: list[str]) -> None:
    if row["home_room"] and not is_placeholder(row["home_room"]):
        register = draft.registers["rooms"]
        find = register.require if draft.has_table("rooms") else register.enter
        with row.catch_errors("home_room"):
            rooms = tuple(map(find, draft.read_list(row, "home_room", "rooms")))
            draft.home_rooms |= dict.fromkeys(groups, rooms)
