"""The days and time slots of the week: from their sheet, or from the times of a timetable."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from itertools import pairwise
from typing import NamedTuple

from scheduler import limits
from scheduler.basics import InputError
from scheduler.dates import first_weekday, teaching_weeks
from scheduler.formats.sheets.cells.notation import parse_flag
from scheduler.formats.sheets.cells.times import (
    WEEK_LENGTH,
    ClockRange,
    find_weekdays,
    is_periods,
    parse_clock,
    parse_clock_range,
    parse_days,
    parse_periods,
    split_day_and_time,
)
from scheduler.formats.sheets.records.draft import Draft
from scheduler.formats.sheets.report import Cell
from scheduler.formats.sheets.shapes.meanings import find_day_label
from scheduler.formats.sheets.shapes.table import Row
from scheduler.formats.sheets.words import find_meaning
from scheduler.problem import TimeSlot, plain_week
from scheduler.slots import WEEKDAYS

MONDAY, SATURDAY, SUNDAY = 1, 6, 7
LONG_GAP = timedelta(minutes=40)  # between two periods; it is a break
SHORT_GAP = timedelta(minutes=20)  # within a double period; it is no period


class Bell(NamedTuple):
    """A period or break of one day."""

    starts_at: time
    ends_at: time
    row: Row
    number: int | None = None  # as the sheet numbers it
    is_break: bool = False


def subtract_times(end: time, start: time) -> timedelta:
    return datetime.combine(date.min, end) - datetime.combine(date.min, start)


def choose_first_weekday(draft: Draft) -> None:
    """A week whose days run from Saturday or Sunday into Monday begins on that day."""
    rows = list(draft.iterate_rows("time slots")) or list(draft.iterate_rows("lessons"))
    texts = dict.fromkeys(
        row["day"] or (parts.days if (parts := split_day_and_time(row["time"])) else "")
        for row in rows
    )
    weekdays = [day for text in texts for day in find_weekdays(find_day_label(text) or text)]
    has_sunday = any(slot.day == SUNDAY for slot in draft.stored.time_slots)
    if draft.get_detail("day_names") or has_sunday or not {MONDAY, SUNDAY} <= set(weekdays):
        return
    if set(weekdays) >= {MONDAY, 5, SATURDAY} and weekdays[0] not in (SATURDAY, SUNDAY):
        return
    first = SATURDAY if SATURDAY in weekdays and weekdays[0] != SUNDAY else SUNDAY
    if any(rule.slots for rule in draft.stored.rules):
        rows[0].add_error(
            f"This week begins on {WEEKDAYS[first - 1]}, but the term's rules count days from "
            "Monday. Change the term's day names first.",
            "day",
        )
    rows[0].table.add_remark(f"The week begins on {WEEKDAYS[first - 1]}.", meaning="day")
    names = draft.details["day_names"] = (WEEKDAYS * 2)[first - 1 :][:WEEK_LENGTH]
    if (starts_on := draft.get_detail("starts_on")) and (ends_on := draft.get_detail("ends_on")):
        special_days = draft.get_detail("special_days")
        draft.details["weeks"] = len(teaching_weeks(starts_on, ends_on, names, special_days))


def parse_term_days(cell: str, draft: Draft) -> list[int]:
    names = draft.get_detail("day_names")
    first = find_weekdays(names[0]) if names else []
    return parse_days(cell, names, first[0] if first else (first_weekday(names) or 0) + 1)


def is_plain_week(slots: Sequence[TimeSlot]) -> bool:
    """Whether `slots` are default periods, and no bell times that somebody has entered."""
    days, periods = max(slot.day for slot in slots), max(slot.period for slot in slots)
    return set(slots) == set(plain_week(days, periods))


def set_plain_week(draft: Draft, day_count: int = 1, period_count: int = 1) -> None:
    options = draft.options
    draft.time_slots = plain_week(max(options.days, day_count), max(options.periods, period_count))


def read_time_slots(draft: Draft) -> None:
    """Without a day a row is for every day, and without a period it follows the one before."""
    every_day = sorted({slot.day for slot in draft.time_slots}) or range(1, draft.options.days + 1)
    bells: dict[int, list[Bell]] = defaultdict(list)
    for row in draft.iterate_rows("time slots"):
        days = row.read("day", parse_term_days, draft) or every_day
        if bell := _read_bell(row):
            for day in days:
                bells[day].append(bell)
        draft.sources["time_slots"] = row
    if bells:
        set_bells(draft, bells)
        if not any(row["periods"] for row in draft.iterate_rows("time slots")):
            draft.numbered_periods = None


def _read_bell(row: Row) -> Bell | None:
    clock = row.read("time", parse_clock_range)
    starts_at = row.read("starts_at", parse_clock) or (clock and clock.starts_at)
    ends_at = row.read("ends_at", parse_clock) or (clock and clock.ends_at)
    is_named = bool(row["periods"]) and not is_periods(row["periods"])  # “Lunch”, “Assembly”
    numbers = [] if is_named else row.read("periods", parse_periods) or []
    if numbers[1:]:
        row.add_error("A time slot is one period.", "periods")
    is_break = find_meaning("others", row["is_break"]) == "break" or bool(
        row["is_break"]
        and find_meaning("columns", row["is_break"]) is None
        and row.read("is_break", parse_flag)
    )
    has_numbers = any(is_periods(other["periods"]) for other in row.table.rows[:3])
    if (
        not is_break
        and not numbers
        and (has_numbers or find_meaning("others", row["periods"]) == "break")
    ):
        is_break = True
        row.add_remark("This has no period number, and is read as a break.", "periods")
    if starts_at is None or ends_at is None:
        if not row.has_failed:
            row.add_error(
                "A time slot needs its start and its end.", "ends_at" if starts_at else "starts_at"
            )
        return None
    return (
        None
        if row.has_failed
        else Bell(starts_at, ends_at, row, next(iter(numbers), None), is_break)
    )


def set_bells(draft: Draft, bells: dict[int, list[Bell]]) -> None:
    """Make the week's slots. A slot's period counts breaks too, and counts from 1."""
    numbers = {bell.number for day_bells in bells.values() for bell in day_bells}
    offset = int(0 in numbers)
    is_exported = any(table.is_exported for table in draft.tables)
    if not is_exported and offset != 1 - draft.get_detail("first_period_number"):
        draft.details["first_period_number"] = 1 - offset
    bells = {day: _trim_overlaps(day_bells) for day, day_bells in bells.items()}
    _number_slots(draft, bells, offset)
    # New breaks would shift the periods under the rules and timetables that the term has.
    if not is_exported and set(draft.time_slots) != set(draft.stored.time_slots):
        _number_slots(
            draft, {day: _add_breaks(draft, day_bells) for day, day_bells in bells.items()}, offset
        )


def _number_slots(draft: Draft, bells: dict[int, list[Bell]], offset: int) -> None:
    slots, draft.numbered_periods = [], {}
    for day, day_bells in sorted(bells.items()):
        number, inserted_count = -offset, 0
        for bell in day_bells:
            if bell.is_break and bell.number is None:
                inserted_count += 1
            else:
                number = number + 1 if bell.number is None else bell.number
            period = number + offset + inserted_count
            draft.numbered_periods.setdefault((day, number), period)
            with bell.row.catch_errors():
                times = {"starts_at": bell.starts_at, "ends_at": bell.ends_at}
                slots.append(TimeSlot(day=day, period=period, is_break=bell.is_break, **times))
    draft.time_slots = sorted(slots, key=lambda slot: (slot.day, slot.period))


def _trim_overlaps(bells: list[Bell]) -> list[Bell]:
    bells = sorted(bells, key=lambda bell: bell.starts_at)
    for index, (bell, following) in enumerate(pairwise(bells)):
        if bell.starts_at < following.starts_at < bell.ends_at:
            bells[index] = bell._replace(ends_at=following.starts_at)
            bell.row.add_remark("This period overlaps the next, and is cut short at its start.")
    return bells


def _add_breaks(draft: Draft, bells: list[Bell]) -> list[Bell]:
    result = bells[:1]
    for first, second in pairwise(bells):
        is_adjacent = (
            None in (first.number, second.number) or second.number == (first.number or 0) + 1
        )
        is_long = subtract_times(second.starts_at, first.ends_at) >= LONG_GAP
        if is_long and is_adjacent and not first.is_break and not second.is_break:
            gap = Cell(
                second.row.table.name,
                second.row.number,
                "",
                f"{first.ends_at:%H:%M}-{second.starts_at:%H:%M}",
            )
            effects = {
                "break": "No double period runs across it.",
                "none": "A double period may run across it.",
            }
            text = "Is the long gap between two periods a break?"
            if draft.report.ask("long-gap", text, [gap], effects, "break") == "break":
                result.append(Bell(first.ends_at, second.starts_at, second.row, is_break=True))
        result.append(second)
    return result


def derive_bells(ranges: dict[ClockRange, Row], first_number: int) -> list[Bell]:
    """Return periods such that each of `ranges` is a run of them. All must have an end."""
    starts, ends = {clock.starts_at for clock in ranges}, {clock.ends_at for clock in ranges}
    bells: list[Bell] = []
    for start, end in pairwise(sorted(starts | set(filter(None, ends)))):
        rows = (
            row
            for clock, row in ranges.items()
            if clock.starts_at <= start < (clock.ends_at or start)
        )
        is_pause = (
            start not in starts and end not in ends and subtract_times(end, start) <= SHORT_GAP
        )
        if (row := next(rows, None)) and not is_pause:
            bells.append(Bell(start, end, row, first_number + len(bells)))
    return bells


def find_periods(draft: Draft, row: Row, day: int, numbers: Sequence[int]) -> list[int | None]:
    """Return the slots' periods for the sheet's period `numbers`; None where `day` has none."""
    if draft.numbered_periods is not None:
        return [draft.numbered_periods.get((day, number)) for number in numbers]
    numbering = draft.numbering
    shown = [numbering.get_period(day, number) for number in numbers]
    indexes = [number + 1 - numbering.first_number for number in numbers]
    counted = [index if (day, index) in numbering.slots else None for index in indexes]
    if shown == counted:
        return shown
    effects = {
        "shown": "Breaks have no number, as on Termweave's pages.",
        "counting-breaks": "Breaks are numbered too, as in Termweave's API and CSV files.",
    }
    cells = [row.get_cell("periods" if row["periods"] else "time")]
    text = "The term's days have breaks. How does the sheet number the periods?"
    return shown if draft.report.ask("period-numbers", text, cells, effects) == "shown" else counted


def check_period_count(count: int) -> None:
    if count > limits.PERIODS:
        raise InputError(
            f"The times of one day make {count} periods, and at most {limits.PERIODS} can be. "
            "Add a sheet of time slots."
        )
