"""When the rows of a finished timetable take place, in the slots of the week."""

import re
from collections import defaultdict
from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from itertools import pairwise
from typing import NamedTuple

from scheduler import limits
from scheduler.basics import InputError
from scheduler.formats.sheets.cells.patterns import is_placeholder
from scheduler.formats.sheets.cells.times import (
    ClockRange,
    DayAndTime,
    find_length,
    parse_clock,
    parse_clock_range,
    parse_periods,
    split_day_and_time,
)
from scheduler.formats.sheets.records import week
from scheduler.formats.sheets.records.draft import Draft
from scheduler.formats.sheets.records.meetings import read_duration
from scheduler.formats.sheets.shapes.meanings import find_day_label
from scheduler.formats.sheets.shapes.table import TIMES, Row
from scheduler.formats.sheets.words import find_meaning
from scheduler.slots import Slot

# Of a period whose end is not given.
USUAL_LENGTH, MAX_LENGTH = timedelta(minutes=60), timedelta(minutes=120)
MIN_LENGTH = timedelta(minutes=25)  # shorter ones are pieces of periods that overlap


class RowTime(NamedTuple):
    row: Row
    day: int
    numbers: Sequence[int]  # of periods, as the sheet has them
    clock: ClockRange | None


def read_slots(draft: Draft, rows: Sequence[Row]) -> dict[Row, list[Slot]]:
    """Return the slots of the rows that have a time. A term with no week gets one that fits."""
    times = []
    for row in rows:
        if row.has_any(TIMES):
            with row.catch_errors():
                times += _read_times(draft, row)
    if times and not draft.has_table("time slots") and not _fits_week(draft, times):
        _derive_week(draft, times)
    if not draft.time_slots:
        week.set_plain_week(draft)
    slots: dict[Row, list[Slot]] = defaultdict(list)
    for row_time in times:
        slots[row_time.row] += _find_slots(draft, row_time)
    return {row: row_slots for row, row_slots in slots.items() if row_slots}


def _is_blank(text: str) -> bool:
    return not text or is_placeholder(text) or find_meaning("others", text) == "no_room"


def _read_times(draft: Draft, row: Row) -> list[RowTime]:
    for meaning in TIMES:
        if _is_blank(row[meaning]):
            row.cells.pop(meaning, None)
    if not row.has_any(TIMES):
        return []
    days = row.read("day", lambda cell: week.parse_term_days(find_day_label(cell) or cell, draft))
    numbers = row.read("periods", parse_periods) or []
    starts_at, ends_at = (row.read(name, parse_clock) for name in ("starts_at", "ends_at"))
    clock = ClockRange(starts_at, ends_at) if starts_at else None
    if starts_at and ends_at and ends_at <= starts_at:
        raise InputError("The lesson must end after it starts.", "ends_at")
    times = []
    for parts in row.read("time", _parse_times) or [DayAndTime("", "", "")]:
        part_numbers = parse_periods(parts.periods) if parts.periods else numbers
        part_clock = parse_clock_range(parts.clock) if parts.clock else clock
        part_days = week.parse_term_days(parts.days, draft) if parts.days else days
        if part_days and (part_numbers or part_clock):
            if part_clock and not part_clock.ends_at and (length := find_length(row["duration"])):
                part_clock = _extend_clock(part_clock, length)
            times += [RowTime(row, day, part_numbers, part_clock) for day in part_days]
        elif part_days:
            row.cells["day_count"] = str(len(part_days))
            row.add_remark(
                "With no period or time, these days only give the number of meetings.", "day"
            )
        elif not row.has_failed:
            row.add_remark(
                "With no day, this time is not read.", "time" if row["time"] else "periods"
            )
    return [] if row.has_failed else times


def _extend_clock(clock: ClockRange, length: timedelta) -> ClockRange:
    """Give `clock` an end if it has none, within the same day."""
    end = min(
        datetime.combine(date.min, clock.starts_at) + length,
        datetime.combine(date.min, time(23, 59)),
    )
    return ClockRange(clock.starts_at, clock.ends_at or end.time())


def _parse_times(cell: str) -> list[DayAndTime]:
    for texts in (
        [cell],
        re.split(r"[;；\n]", cell),
        re.split(r"[;；\n]|(?<=[\dm节])[,，/]\s*(?=\D)", cell),
    ):
        parts = [split_day_and_time(text) for text in texts if text.strip()]
        if all(parts):
            return list(filter(None, parts))
    raise InputError(f"“{cell}” is not a time. Write it like 08:30-09:15 or Tue 08:30.")


def _fits_week(draft: Draft, times: Sequence[RowTime]) -> bool:
    """A week of default periods gives way to the timetable's. Bells that were entered stay."""
    slots = draft.time_slots
    if not slots:
        return False
    if not week.is_plain_week(slots):
        return True
    days, periods = max(slot.day for slot in slots), max(slot.period for slot in slots)
    starts = {slot.starts_at for slot in slots}
    return all(
        day <= days
        and (
            clock.starts_at in starts
            if clock
            else numbers[-1] <= periods - 1 + draft.get_detail("first_period_number")
        )
        for _, day, numbers, clock in times
    )


def _derive_week(draft: Draft, times: Sequence[RowTime]) -> None:
    day_count = max(draft.options.days, *(row_time.day for row_time in times))
    numbers = [number for row_time in times for number in row_time.numbers]
    first_number = 0 if 0 in numbers else 1
    if all(row_time.numbers for row_time in times) and not all(
        row_time.clock for row_time in times
    ):
        if first_number != draft.get_detail("first_period_number"):
            draft.details["first_period_number"] = first_number
        week.set_plain_week(draft, day_count, min(max(numbers) + 1 - first_number, limits.PERIODS))
        return
    timed = [(row, day, clock) for row, day, _, clock in times if clock]
    length = _get_period_length({clock.starts_at for _, _, clock in timed})
    ranges: dict[int, dict[ClockRange, Row]] = defaultdict(dict)
    for row, day, clock in timed:
        ranges[day].setdefault(_extend_clock(clock, length), row)
    every_day = {clock: row for of_day in ranges.values() for clock, row in of_day.items()}
    common = week.derive_bells(every_day, first_number)
    bells = dict.fromkeys(range(1, day_count + 1), common)
    if any(week.subtract_times(bell.ends_at, bell.starts_at) < MIN_LENGTH for bell in common):
        bells = {day: week.derive_bells(of_day, first_number) for day, of_day in ranges.items()}
    with timed[0][0].catch_errors():
        week.check_period_count(max(map(len, bells.values())))
        week.set_bells(draft, bells)
        timed[0][0].table.add_remark("The week's periods are taken from these times.")
        draft.sources["time_slots"] = timed[0][0]


def _get_period_length(starts: set[time]) -> timedelta:
    gaps = [week.subtract_times(second, first) for first, second in pairwise(sorted(starts))]
    return min(gaps) if gaps and min(gaps) <= MAX_LENGTH else USUAL_LENGTH


def _find_slots(draft: Draft, row_time: RowTime) -> list[Slot]:
    row, day, numbers, clock = row_time
    if clock and not (numbers and draft.has_table("time slots")):
        periods = _match_clock(draft, row, day, clock)
    else:
        periods = week.find_periods(draft, row, day, numbers)
    if len(periods) == 1 and periods[0] and not (clock and clock.ends_at):
        duration = read_duration(draft, row)
        periods = [*range(periods[0], min(periods[0] + duration, limits.PERIODS + 1))]
    if not periods or None in periods:
        draft.report.warnings.append(
            row.create_finding("The week has no such time, so this is left unplaced.")
        )
        return []
    return [(day, period) for period in periods if period]


def _match_clock(draft: Draft, row: Row, day: int, clock: ClockRange) -> list[int | None]:
    """Return the periods of which `clock` covers more than half, or else the one it starts in."""
    slots = [slot for slot in draft.time_slots if slot.day == day and not slot.is_break]
    end = clock.ends_at or clock.starts_at
    covered = [
        slot
        for slot in slots
        if 2 * week.subtract_times(min(slot.ends_at, end), max(slot.starts_at, clock.starts_at))
        > week.subtract_times(slot.ends_at, slot.starts_at)
    ] or [slot for slot in slots if slot.starts_at <= clock.starts_at < slot.ends_at]
    if covered and covered[0].starts_at != clock.starts_at:
        row.add_remark("No period starts at this time, so the one that overlaps it is taken.")
    return [slot.period for slot in covered]
