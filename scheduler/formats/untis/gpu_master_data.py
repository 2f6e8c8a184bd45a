"""The classes, teachers, rooms, subjects and time requests of GPU003 to GPU006 and GPU016."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from scheduler import limits
from scheduler.basics import InputError
from scheduler.formats.assembly.builder import SourceBuilder
from scheduler.formats.assembly.registry import Registry
from scheduler.formats.assembly.time_grid import SourceSlot
from scheduler.formats.untis.gpu_rows import GpuFiles, Row
from scheduler.formats.untis.lines import MAX_PERIOD_COUNT, UNASSIGNED

# Untis weighs these limits and does not enforce them, so they are soft rules.
LIMIT_WEIGHT = 2
BLOCKED, MAX_REQUEST = -3, 3
PREFERENCE_WEIGHT = 0.25  # for each level of a positive request
REQUEST_KINDS = {"L": "teachers", "K": "groups", "R": "rooms", "F": "courses"}

MINIMUM_GAPS = "A minimum number of gaps has no rule, and was not read for: {items}."
INVERTED_LIMITS = "A daily minimum above the maximum was not read for: {items}."
UNKNOWN_SUBJECTS = "Time requests for these unknown short names were left out: {items}."


class RoomChoices:
    """The rooms of subjects, and the alternatives of rooms."""

    def __init__(self) -> None:
        self.subject_rooms: dict[str, tuple[str, ...]] = {}
        self.alternatives: dict[str, str] = {}

    def list_alternatives(self, room: str) -> tuple[str, ...]:
        """`room` and its chain of alternative rooms, which is usually a ring."""
        chain: dict[str, None] = {}
        while room and room not in chain:
            chain[room] = None
            room = self.alternatives.get(room, "")
        return tuple(chain)


def read_master_data(files: GpuFiles, builder: SourceBuilder) -> RoomChoices:
    choices = RoomChoices()
    for key, row in _list_keyed_rows(files, 5):
        with row.locate_errors():
            capacity = row.get_integer(8, limits.STUDENTS) or None
            builder.rooms.add(key, row.get_text(2), key, capacity=capacity)
            choices.alternatives[key] = row.get_text(3)
    for key, row in _list_keyed_rows(files, 6):
        with row.locate_errors():
            builder.courses.add(key, row.get_text(2), key)
            choices.subject_rooms[key] = row.get_names(4)
    for key, row in _list_keyed_rows(files, 3):
        with row.locate_errors():
            size = sum(row.get_integer(column, limits.STUDENTS) or 0 for column in (17, 18))
            builder.groups.add(key, row.get_text(2), key, size=size or None)
            if rooms := row.get_names(4):
                builder.home_rooms[key] = [
                    builder.rooms.ensure(builder.rooms.resolve_case(r)) for r in rooms
                ]
            _add_daily_limits(builder, "groups", row, 7)
    for key, row in _list_keyed_rows(files, 4):
        with row.locate_errors():
            builder.teachers.add(key, f"{row.get_text(29)} {row.get_text(2)}".strip(), key)
            _add_daily_limits(builder, "teachers", row, 8)
            if row.get_integer(10, MAX_PERIOD_COUNT):
                builder.notes.add(MINIMUM_GAPS, key)
            if (max_gaps := row.get_integer(11, MAX_PERIOD_COUNT)) is not None:
                builder.add_rule("gaps", "teachers", key, LIMIT_WEIGHT, most=max_gaps)
            if max_run := _read_period_limit(row, 14):
                builder.add_rule("periods_in_a_row", "teachers", key, LIMIT_WEIGHT, most=max_run)
    return choices


def read_time_requests(files: GpuFiles, builder: SourceBuilder) -> None:
    """-3 is a hard rule. Other negative and positive requests are soft ones."""
    requests: dict[tuple[str, str, int], set[SourceSlot]] = defaultdict(set)
    registries: dict[str, Registry[Any]] = {k: getattr(builder, k) for k in REQUEST_KINDS.values()}
    for row in files.get_rows(16):
        with row.locate_errors():
            kind, key = row.get_text(1), row.get_text(2)
            if kind.upper() not in REQUEST_KINDS:
                raise InputError(f"Column 1 must be L, K, R or F, and not “{kind}”.")
            level = row.get_required_integer(5, MAX_REQUEST, BLOCKED)
            covers = REQUEST_KINDS[kind.upper()]
            requests[covers, registries[covers].resolve_case(key), level].add(read_slot(row, 3))
    for (covers, key, level), slots in sorted(requests.items()):
        if key not in registries[covers].records:
            builder.notes.add(UNKNOWN_SUBJECTS, key)
        elif level > 0:
            weight = level * PREFERENCE_WEIGHT
            builder.add_rule("preferred_times", covers, key, weight, slots=tuple(sorted(slots)))
        elif level < 0:
            cost = None if level == BLOCKED else -level
            builder.add_rule("unavailable", covers, key, cost, slots=tuple(sorted(slots)))


def read_slot(row: Row, day_column: int) -> SourceSlot:
    day = row.get_required_integer(day_column, limits.DAYS, minimum=1)
    return day, row.get_required_integer(day_column + 1, limits.PERIODS - 1)


def _list_keyed_rows(files: GpuFiles, number: int) -> Iterator[tuple[str, Row]]:
    for row in files.get_rows(number):
        if not (key := row.get_text(1)):
            raise InputError(f"{row.location}: Column 1 must have a short name, but it is empty.")
        if key != UNASSIGNED:
            yield key, row


def _read_period_limit(row: Row, column: int) -> int | None:
    """None for 0, and for a value such as 99 that no day reaches."""
    limit = row.get_integer(column, MAX_PERIOD_COUNT)
    return limit if limit and limit <= limits.PERIODS else None


def _add_daily_limits(builder: SourceBuilder, covers: str, row: Row, minimum_column: int) -> None:
    least, most = (_read_period_limit(row, minimum_column + offset) for offset in (0, 1))
    if least and most and least > most:
        builder.notes.add(INVERTED_LIMITS, row.get_text(1))
        least = None
    least = None if least == 1 else least  # every working day has one period
    if least or most:
        key = row.get_text(1)
        builder.add_rule("periods_a_day", covers, key, LIMIT_WEIGHT, least=least, most=most)
