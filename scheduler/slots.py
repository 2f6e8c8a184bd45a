"""Places in the week. Days and periods count from 1, and day 1 is Monday."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Annotated, Protocol

from pydantic import Field

from scheduler import limits
from scheduler.basics import listing
from scheduler.weeks import describe_ranges

WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
BREAK_LABEL = "Break"

Day = Annotated[int, Field(ge=1, le=limits.DAYS)]
Period = Annotated[int, Field(ge=1, le=limits.PERIODS)]
Slot = tuple[Day, Period]
DayMasks = tuple[int, ...]  # one a day; bit 0 is period 1


class SlotRecord(Protocol):
    """The attributes that the engine's `TimeSlot` and its database row share."""

    @property
    def day(self) -> int: ...
    @property
    def period(self) -> int: ...
    @property
    def is_break(self) -> bool: ...


class PeriodNumbering:
    """Maps a slot's `period` (a 1-based index that includes breaks) to its displayed number.

    Each day is numbered from `first_number`, skipping its breaks. An index that a day lacks
    keeps its number, so a day that starts late agrees with the others. It is skipped only if it
    is a break on every day that has it.
    """

    def __init__(self, time_slots: Iterable[SlotRecord] = (), first_number: int = 1) -> None:
        self.first_number = first_number
        self._is_break = {(slot.day, slot.period): slot.is_break for slot in time_slots}
        self.slots = sorted(self._is_break)
        self.days = sorted({day for day, _ in self.slots})
        flags = defaultdict(list)
        for (_, period), is_break in self._is_break.items():
            flags[period].append(is_break)
        self._common_breaks = {period for period, values in flags.items() if all(values)}
        self._teaching_periods: dict[int, list[int]] = {}

    def get_number(self, day: int, period: int) -> int | None:
        """The displayed number of a slot, or None for a break."""
        periods = self._get_teaching_periods(day)
        return periods.index(period) + self.first_number if period in periods else None

    def get_period(self, day: int, number: int) -> int | None:
        """The `period` that is displayed as `number` on `day`, or None if there is no such slot."""
        periods, index = self._get_teaching_periods(day), number - self.first_number
        if 0 <= index < len(periods) and (day, periods[index]) in self._is_break:
            return periods[index]
        return None

    def get_numbers(self, day: int, periods: Iterable[int]) -> list[int]:
        """The displayed numbers of those `periods` that are not breaks."""
        numbers = (self.get_number(day, period) for period in periods)
        return [number for number in numbers if number is not None]

    def get_row_label(self, period: int, days: Sequence[int] = ()) -> str:
        """The heading of a grid's row: "4", "Break", or "3/4" if its days (default all) differ."""
        days = days or self.days
        days = [day for day in days if (day, period) in self._is_break] or days
        numbers = {number for day in days for number in self.get_numbers(day, [period])}
        return "/".join(map(str, sorted(numbers))) or BREAK_LABEL

    def has_row_conflict(self, period: int) -> bool:
        """Whether days give this index different numbers, so that cells must show their own."""
        return "/" in self.get_row_label(period)

    def describe_periods(self, day: int, periods: Sequence[int]) -> str:
        """Ascending indexes as "periods 1-3,5". Breaks are named only if all are breaks."""
        if numbers := self.get_numbers(day, periods):
            return f"{'periods' if numbers[1:] else 'period'} {describe_ranges(numbers)}"
        return listing(list(dict.fromkeys(self._describe_break(day, p) for p in periods)))

    def _describe_break(self, day: int, period: int) -> str:
        if earlier := self.get_numbers(day, range(1, period)):
            return f"break after period {earlier[-1]}"
        return f"break before period {self.first_number}"

    def _get_teaching_periods(self, day: int) -> list[int]:
        if day not in self._teaching_periods:
            self._teaching_periods[day] = [
                period
                for period in range(1, limits.PERIODS + 1)
                if not self._is_break.get((day, period), period in self._common_breaks)
            ]
        return self._teaching_periods[day]


def day_name(day: int, own_names: Sequence[str] = ()) -> str:
    if day <= len(own_names):
        return own_names[day - 1]
    return WEEKDAYS[day - 1] if day <= len(WEEKDAYS) else f"Day {day}"


def get_period_name(period: int, row_label: str, period_names: Sequence[str]) -> str:
    """The term's own name for an index, or "" if it only repeats the label or the index."""
    name = period_names[period - 1] if period <= len(period_names) else ""
    return "" if name.casefold() in (row_label.casefold(), str(period)) else name


def day_masks(slots: Iterable[Slot], days: int) -> DayMasks:
    masks = [0] * days
    for day, period in slots:
        masks[day - 1] |= 1 << period - 1
    return tuple(masks)


def other_slots(slots: Iterable[Slot], days: int) -> DayMasks:
    return tuple(~mask for mask in day_masks(slots, days))


def describe_days(days: Sequence[int], day_names: Sequence[str] = ()) -> list[str]:
    """The names of ascending days, with a run of three or more as "Monday to Wednesday"."""
    parts = []
    for _, run in groupby(enumerate(days), lambda pair: pair[1] - pair[0]):
        names = [day_name(day, day_names) for _, day in run]
        parts += [f"{names[0]} to {names[-1]}"] if names[2:] else names
    return parts


def describe_slots(
    slots: Iterable[Slot], day_names: Sequence[str] = (), numbering: PeriodNumbering | None = None
) -> str:
    """Without `numbering` the indexes are shown, as an error in a JSON file or request needs."""
    numbering = numbering or PeriodNumbering()
    descriptions = {
        day: numbering.describe_periods(day, [period for _, period in day_slots])
        for day, day_slots in groupby(sorted(set(slots)), lambda slot: slot[0])
    }
    parts = [
        f"{days} {description}"
        for description, alike in groupby(descriptions, descriptions.__getitem__)
        for days in describe_days(list(alike), day_names)
    ]
    return listing(parts, most=len(WEEKDAYS))


def describe_window(
    first: int | None, last: int | None, day_names: Sequence[str], numbering: PeriodNumbering
) -> str:
    """A rule's `first_period` and `last_period`; day by day if their numbers differ by day."""
    periods = range(first or 1, (last or limits.PERIODS) + 1)
    ranges = set()
    for day in numbering.days or [1]:
        numbers = numbering.get_numbers(day, periods)
        ranges.add((numbers[0], numbers[-1] if last else "the last") if numbers else None)
    if len(ranges) == 1 and (bounds := ranges.pop()):
        return f"periods {bounds[0]} to {bounds[1]}"
    slots = [slot for slot in numbering.slots if slot[1] in periods]
    return describe_slots(slots, day_names, numbering) or "no periods"
