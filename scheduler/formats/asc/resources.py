"""aSc's days, periods, subjects, teachers, classrooms, classes and groups."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from scheduler import limits
from scheduler.dates import first_weekday
from scheduler.formats.asc.tables import Row, Tables
from scheduler.formats.assembly.builder import SourceBuilder
from scheduler.formats.assembly.divisions import Subgroup, add_divisions
from scheduler.formats.assembly.notes import Notes
from scheduler.formats.assembly.time_grid import DEFAULT_DAY_COUNT
from scheduler.formats.assembly.values import parse_clock_time, parse_integer, parse_period
from scheduler.slots import WEEKDAYS, day_name

UNKNOWN_IDS = "References to undeclared ids were left out: {items}."
UNUSED_DIVISIONS = "Divisions of these classes that no lesson uses were left out: {items}."


def get_known_ids(
    row: Row, attribute: str, known: Collection[str], notes: Notes
) -> tuple[str, ...]:
    ids = row.get_list(attribute)
    unknown = [f"{attribute} “{key}” in {row.location}" for key in ids if key not in known]
    if not unknown:
        return ids
    notes.add(UNKNOWN_IDS, *unknown)
    return tuple(key for key in ids if key in known)


def read_day(row: Row, tables: Tables) -> int | None:
    """The `day` attribute of the 2008 form, counted from 1."""
    first_number = int("daynumbering1" in tables.options)
    day = parse_integer(row.get_text("day"), "day", limits.DAYS - 1 + first_number, first_number)
    return None if day is None else day - first_number + 1


def read_week(tables: Tables, builder: SourceBuilder, used_days: Iterable[int]) -> None:
    names: dict[int, str] = {}
    day_count = 0
    for row in tables.get_rows("days"):
        with row.locate_errors():
            names[read_day(row, tables) or len(names) + 1] = row.get_text("name")
    for row in tables.get_rows("daysdefs"):
        with row.locate_errors():
            masks = row.get_masks("days")
        day_count = max((day_count, *map(len, masks)))
        if "".join(masks).count("1") == 1:
            names.setdefault(masks[0].find("1") + 1, row.get_text("name"))
    day_count = max((max((day_count, *names)) or DEFAULT_DAY_COUNT, *used_days))
    builder.grid.day_count = day_count = min(day_count, limits.DAYS)
    day_names = [names.get(day) or day_name(day) for day in range(1, day_count + 1)]
    if first_weekday(day_names) or day_count > len(WEEKDAYS):
        builder.problem_fields["day_names"] = day_names
    for row in tables.get_rows("periods"):
        with row.locate_errors():
            period = parse_period(row.get_text("period"))
        start, end = (parse_clock_time(row.get_text(name)) for name in ("starttime", "endtime"))
        if period is not None:
            for day in range(1, day_count + 1):
                builder.grid.add_period(day, period, start, end)


def read_resources(tables: Tables, builder: SourceBuilder) -> None:
    buildings = {row.get_text("id"): row.get_text("name") for row in tables.get_rows("buildings")}
    for row in tables.get_rows("subjects"):
        with row.locate_errors():
            builder.courses.add(*_read_identity(row))
    for row in tables.get_rows("teachers"):
        with row.locate_errors():
            row_id, name, short = _read_identity(row)
            full_name = f"{row.get_text('firstname')} {row.get_text('lastname')}".strip()
            builder.teachers.add(row_id, name or full_name, short)
    for row in tables.get_rows("classrooms"):
        with row.locate_errors():
            building = buildings.get(row.get_text("buildingid"), "")
            capacity = _read_count(row, "capacity")
            builder.rooms.add(*_read_identity(row), capacity=capacity, building=building)
    for row in tables.get_rows("classes"):
        with row.locate_errors():
            class_id = builder.groups.add(*_read_identity(row))
        if rooms := get_known_ids(row, "classroomids", builder.rooms.records, builder.notes):
            builder.home_rooms[class_id] = rooms


def read_groups(tables: Tables, builder: SourceBuilder) -> dict[str, tuple[str, str]]:
    """Add the divisions that lessons use. Returns each aSc group's class id and group id."""
    used_ids = {key for row in tables.get_rows("lessons") for key in row.get_list("groupids")}
    classes = dict(builder.groups.records)
    divisions: dict[str, dict[str, dict[str, Subgroup]]] = defaultdict(lambda: defaultdict(dict))
    groups = {}
    for row in tables.get_rows("groups"):
        with row.locate_errors():
            row_id, name, size = (
                row.get_id(),
                row.get_text("name"),
                _read_count(row, "studentcount"),
            )
        split = f"Division {row.get_text('divisiontag')[:20]}".strip()
        for class_id in get_known_ids(row, "classid", classes, builder.notes):
            if row.get_text("entireclass").lower() in ("1", "true"):
                groups[row_id] = class_id, class_id
                builder.groups.records[class_id] = classes[class_id].model_copy(
                    update={"size": size}
                )
            else:
                # In the 2008 form, a group may have the same id as a class.
                subgroup = Subgroup(f"{class_id}:{row_id}", name or row_id, size)
                groups[row_id] = class_id, subgroup.id
                divisions[class_id][split][row_id] = subgroup
    for class_id, splits in divisions.items():
        used = {
            name: [*parts.values()] for name, parts in splits.items() if used_ids & parts.keys()
        }
        add_divisions(builder.groups, class_id, used, builder.notes)
        if len(used) < len(splits):
            builder.notes.add(UNUSED_DIVISIONS, classes[class_id].name)
    return groups


def _read_identity(row: Row) -> tuple[str, str, str]:
    return row.get_id(), row.get_text("name"), row.get_text("short")


def _read_count(row: Row, attribute: str) -> int | None:
    """A positive number of students, or None where aSc writes *, 0 or -1 for an unset one."""
    text = row.get_text(attribute)
    count = None if text == "*" else parse_integer(text, attribute, limits.STUDENTS, minimum=-1)
    return count if count and count > 0 else None
