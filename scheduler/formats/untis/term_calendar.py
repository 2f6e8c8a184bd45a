"""Maps the dates, week names and occurrence strings of Untis to the weeks of a term."""

import re
from collections.abc import Collection, Iterator
from datetime import date
from functools import cache
from itertools import groupby

from scheduler import limits
from scheduler.basics import folded
from scheduler.dates import DAY, WEEK, SpecialDay, week_start
from scheduler.formats.assembly.builder import SourceBuilder
from scheduler.weeks import ODD, all_weeks

WEEK_NAME = re.compile(r"(?:w|week|woche)?[ _-]?([a-z])(?:[ _-]?(?:week|woche))?")
WEDNESDAY_OFFSET = 2 * DAY

NO_DATES = "The files give no usable dates, so the term has {items} weeks until its dates are set."
UNKNOWN_WEEK_NAMES = (
    "The files do not define these lesson groups, so their lessons run in every week of their "
    "dates: {items}."
)
WEEK_A_IS_ODD = "Week A was taken as the term's first week."


class TermCalendar:
    def __init__(
        self, builder: SourceBuilder, start: date | None, end: date | None, cycle_length: int = 2
    ) -> None:
        self._notes, self._cycle_length = builder.notes, cycle_length
        self._dates: tuple[date, date] | None = None
        self._mondays: list[date] = []
        count = (end - week_start(start, ())) // WEEK + 1 if start and end and start <= end else 0
        if start and end and 0 < count <= limits.WEEKS:
            self._dates = start, end
            self._mondays = [week_start(start, ()) + index * WEEK for index in range(count)]
            builder.problem_fields |= {"starts_on": start, "ends_on": end}
            builder.week_count = count
        else:
            builder.notes.add(NO_DATES, builder.week_count)
        self.all_weeks = all_weeks(builder.week_count)
        self.get_date_weeks = cache(self._compute_date_weeks)
        self.get_occurrence_weeks = cache(self._compute_occurrence_weeks)

    def _compute_date_weeks(self, start: date | None, end: date | None) -> int:
        """The weeks from `start` to `end`. A week that two ranges share goes by its Wednesday."""
        if self._dates is None:
            return self.all_weeks
        first, last = self._dates
        start, end = max(start or first, first), min(end or last, last)
        by_wednesday = touched = 0
        for index, monday in enumerate(self._mondays):
            by_wednesday |= (
                start <= min(max(monday + WEDNESDAY_OFFSET, first), last) <= end
            ) << index
            touched |= (start <= end and start < monday + WEEK and monday <= end) << index
        return by_wednesday or touched

    def get_named_weeks(self, name: str) -> int:
        """The weeks of a name such as A, B or “Woche A”. Any other name means every week."""
        match = WEEK_NAME.fullmatch(folded(name))
        offset = ord(match[1]) - ord("a") if match else self._cycle_length
        if offset >= self._cycle_length:
            self._notes.add(UNKNOWN_WEEK_NAMES, *filter(None, [name]))
            return self.all_weeks
        self._notes.add(WEEK_A_IS_ODD)
        weeks = range(offset, limits.WEEKS, self._cycle_length)
        return sum(1 << week for week in weeks) & self.all_weeks

    def _compute_occurrence_weeks(
        self, occurrence: str, origin: date, days: frozenset[int], date_weeks: int
    ) -> int | None:
        """The `date_weeks` in which a lesson is held on `days`; None if `occurrence` has none.

        `occurrence` has a character for each date from `origin`: 1 held, 0 not held, F free.
        Free weeks count as held if that gives all, the odd or the even weeks.
        """
        held = skipped = 0
        for index, monday in enumerate(self._mondays):
            offsets = ((monday - origin).days + day - 1 for day in days or range(1, 8))
            marks = {occurrence[offset] for offset in offsets if 0 <= offset < len(occurrence)}
            held |= ("1" in marks) << index
            skipped |= ("0" in marks and "1" not in marks) << index
        held &= date_weeks
        patterns = (date_weeks & pattern for pattern in (-1, ODD, ~ODD))
        regular = (weeks for weeks in patterns if weeks & held == held and not weeks & skipped)
        return next(regular, held) if held else None

    def find_holidays(
        self, occurrences: Collection[str], origin: date, teaching_days: Collection[int]
    ) -> Iterator[SpecialDay]:
        """The ranges of teaching dates that all `occurrences` mark as free."""
        if self._dates is None or not occurrences:
            return
        first, last = self._dates
        dates = (first + offset * DAY for offset in range((last - first).days + 1))

        def is_free(day: date) -> bool:
            offset = (day - origin).days
            return offset >= 0 and all(marks[offset : offset + 1] == "F" for marks in occurrences)

        for free, run in groupby((d for d in dates if d.isoweekday() in teaching_days), is_free):
            if free:
                days = list(run)
                yield SpecialDay(first_day=days[0], last_day=days[-1])
