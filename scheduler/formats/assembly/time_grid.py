"""Builds time slots from bell times, which may be missing or overlap."""

from collections.abc import Iterable
from datetime import time

from scheduler.formats.assembly.notes import Notes
from scheduler.problem import TimeSlot, plain_week

DEFAULT_DAY_COUNT, DEFAULT_PERIOD_COUNT, DEFAULT_MINUTES = 5, 8, 45
MIN_PERIOD_COUNT = 6  # of a day that is known only by the periods in use
MINUTES_PER_DAY = 24 * 60

NO_BELL_TIMES = "The files have no bell times, so the periods have default ones from 08:00."
ADJUSTED_TIMES = (
    "These periods had missing or overlapping clock times, which were adjusted: {items}."
)

SourceSlot = tuple[int, int]  # the day from 1, and the period as the source numbers it
Interval = tuple[int, int]  # minutes since midnight


class TimeGrid:
    def __init__(self) -> None:
        self.day_count = 0
        self._intervals: dict[SourceSlot, Interval | None] = {}

    def add_period(self, day: int, period: int, start: time | None, end: time | None) -> None:
        is_valid = start is not None and end is not None and start < end
        interval = (_to_minutes(start), _to_minutes(end)) if is_valid else None
        self._intervals.setdefault((day, period), interval)

    def complete(self, used_slots: Iterable[SourceSlot]) -> None:
        """Add `used_slots`. If no period was declared, every day gets all the used periods."""
        slots = set(used_slots)
        if not self._intervals:
            day_count = max((self.day_count or DEFAULT_DAY_COUNT, *(day for day, _ in slots)))
            periods = {period for _, period in slots} or {DEFAULT_PERIOD_COUNT}
            periods.add(MIN_PERIOD_COUNT)
            slots = {(day, period) for day in range(1, day_count + 1) for period in periods}
        self._intervals = dict.fromkeys(slots) | self._intervals

    @property
    def first_period_number(self) -> int:
        return min(1, *(period for _, period in self._intervals))

    def build_time_slots(self, notes: Notes) -> tuple[TimeSlot, ...]:
        first_number, slots = self.first_period_number, []
        period_counts = {day: period - first_number + 1 for day, period in sorted(self._intervals)}
        default_slots = plain_week(1, max(period_counts.values()))
        defaults = [
            (_to_minutes(entry.starts_at), _to_minutes(entry.ends_at)) for entry in default_slots
        ]
        has_bell_times = any(self._intervals.values())
        if not has_bell_times:
            notes.add(NO_BELL_TIMES)
        for day, count in period_counts.items():
            given = [self._intervals.get((day, first_number + index)) for index in range(count)]
            for index, interval in enumerate(_remove_overlaps(given) or defaults[:count]):
                if has_bell_times and interval != given[index]:
                    notes.add(ADJUSTED_TIMES, first_number + index)
                start, end = (time(*divmod(minutes, 60)) for minutes in interval)
                slots.append(TimeSlot(day=day, period=index + 1, starts_at=start, ends_at=end))
        return tuple(slots)


def _to_minutes(value: time | None) -> int:
    return value.hour * 60 + value.minute if value else 0


def _remove_overlaps(given: list[Interval | None]) -> list[Interval] | None:
    """Consecutive intervals close to `given`, or None if it has none or they exceed the day.

    An interval that overlaps the next is shortened. One that is missing or out of order starts
    when the previous one ends.
    """
    starts = (entry[0] - index * DEFAULT_MINUTES for index, entry in enumerate(given) if entry)
    previous_end = next(starts, -1)
    if previous_end < 0:
        return None
    result: list[Interval] = []
    for interval in given:
        start, end = interval or (previous_end, previous_end + DEFAULT_MINUTES)
        if result and start <= result[-1][0]:
            start, end = previous_end, previous_end + end - start
        elif result and start < previous_end:
            result[-1] = result[-1][0], start
        result.append((start, end))
        previous_end = end
    return result if previous_end < MINUTES_PER_DAY else None
