"""The measures themselves. The search compiles them; scoring calls them as plain Python.

`periods` and `busy` are masks of one day. A term, link or tally is anything with its fields.
"""

from typing import Any

from scheduler.kernels.bits import bit_length, count_bits
from scheduler.kernels.compiling import shared, shared_apart
from scheduler.rules.families import DayMeasure, Relation, TallyMeasure

# Kernels compare plain integers, in the order in which the enumerations declare them.
(
    ISOLATED,
    WORKED,
    GAPS,
    OVER,
    UNDER,
    FILLED,
    LONG,
    OVERRUN,
    LONG_RUNS,
    SPAN,
    LATE,
    NO_PAUSE,
    NEEDED,
    NEEDED_EARLY,
) = map(int, DayMeasure)
DAYS, PERIODS, SAME_START, SAME_DAY, SAME_PERIOD, NEXT, BLOCK, BEFORE, THAT_DAY, PAUSE, REST = map(
    int, Relation
)
AT_ONCE, OVERLAPS, OCCUPIED, MEETINGS, CHANGES, HURRIES = map(int, TallyMeasure)


@shared_apart
def day_units(term: Any, busy: int, skipped: int) -> int:
    """Measure one day of a pattern."""
    busy &= term.window
    if term.measure == ISOLATED:
        skipped &= ~busy
        openers = busy & ~_next_periods(busy, skipped)
        return count_bits(openers) - count_bits(_next_periods(openers, skipped) & busy)
    if term.measure == WORKED:
        return -1 if busy else 0
    if term.measure == GAPS:
        holes = _span(busy) & ~busy & ~skipped
        gaps = count_bits(holes)
        if term.lunch:
            owed = max(0, term.spare - count_bits(term.lunch & skipped))
            gaps -= min(owed, count_bits(term.lunch & holes))
        return max(0, gaps - term.daily)
    return _worked_day_units(term, busy, skipped) if busy else int(term.if_free)


@shared
def _worked_day_units(term: Any, busy: int, skipped: int) -> int:
    measure, daily = term.measure, int(term.daily)
    if measure == OVER:
        return max(0, count_bits(busy) - daily)
    if measure == UNDER:
        return max(0, daily - count_bits(busy))
    if measure == FILLED:
        return -min(count_bits(busy), daily)
    if measure == LONG:
        return int(count_bits(busy) > daily)
    if measure == SPAN:
        return max(0, count_bits(_span(busy)) - daily)
    if measure == LATE:
        return int(count_bits(_before(busy) & term.window & ~skipped) > daily)
    if measure == NO_PAUSE:
        return int(_run_starts(term.window & ~busy, daily) == 0)
    if measure >= NEEDED:
        reach = _span(busy) | (_before(busy) if measure == NEEDED_EARLY else 0)
        holes = count_bits(reach & ~busy & ~skipped) - term.spare
        return max(0, holes, daily - count_bits(busy))
    overruns = _run_starts(busy, daily + 1)
    return count_bits(overruns if measure == OVERRUN else overruns & ~(overruns << 1))


@shared
def _span(busy: int) -> int:
    """From the first busy period to the last."""
    return ((1 << bit_length(busy)) - 1) & (busy | -busy)


@shared
def _before(busy: int) -> int:
    return ~busy & (busy - 1)


@shared
def _run_starts(periods: int, length: int) -> int:
    """The periods at which so many in a row begin."""
    for _ in range(length - 1):
        periods &= periods >> 1
    return periods


@shared
def _next_periods(periods: int, skipped: int) -> int:
    # The carry of the addition runs through a stretch of skipped periods.
    return ((periods << 1) + skipped) & ~skipped


@shared
def week_units(total: int, allowance: int) -> int:
    """The units of a week whose days sum to `total`. An empty week owes no minimum."""
    return max(0, total - allowance) if total else 0


@shared
def mendable(measure: int, meetings: int, periods: int) -> int:
    """The most units that unplaced meetings, of so many periods in all, could still mend.

    A hard pattern is forgiven this much. It then never rises when a meeting leaves, and it is
    exact once all are placed.
    """
    if measure in (GAPS, UNDER, FILLED) or measure >= NEEDED:
        return periods
    if measure in (WORKED, LATE):
        return meetings
    return 2 * meetings if measure == ISOLATED else 0


@shared
def outside(link: Any, distance: int) -> int:
    return max(0, link.least - distance, distance - link.most)


@shared_apart
def pair_units(link: Any, days_later: int, first: int, second: int, teaching: int) -> int:
    """Measure two meetings, given their periods and those of teaching on the first one's day."""
    relation = link.relation
    if relation == DAYS:
        return outside(link, abs(days_later))
    pause, pause_if_swapped = _periods_between(first, second), _periods_between(second, first)
    if relation == REST:
        units = 0
        if days_later == 1 or days_later == -link.most != 0:
            units += max(0, link.least - pause)
        if days_later == -1 or days_later == link.most != 0:
            units += max(0, link.least - pause_if_swapped)
        return units
    if relation == SAME_PERIOD or (relation == SAME_START and days_later == 0):
        return int(_before(first) != _before(second))
    if days_later:
        if relation == BEFORE:
            return int(days_later < 0)
        return int(relation != PERIODS and relation != THAT_DAY and relation != PAUSE)
    if relation == PERIODS:
        return outside(link, max(pause, pause_if_swapped))
    if relation == PAUSE:
        return max(0, link.least - pause) if pause >= 0 else 0
    both = first | second
    if relation == NEXT:
        return int(pause < 0 or _span(both) & ~both & teaching != 0)
    if relation == BLOCK:
        return int(first & second != 0 or count_bits(_span(both) & teaching) > link.most)
    return int(relation != SAME_DAY and pause < 0)


@shared
def _periods_between(first: int, second: int) -> int:
    """From the end of one meeting to the start of another, on the clock; below 0 if not later."""
    return count_bits(_before(second)) - bit_length(first)


@shared_apart
def tally_units(tally: Any, periods: Any, places: Any, counted: int) -> int:
    """Measure one day's meetings, given their periods and places; by start, if places count."""
    measure, daily, units, busy = tally.measure, int(tally.daily), 0, 0
    if measure == MEETINGS:
        return max(0, len(periods) - daily)
    if measure == CHANGES:
        for later in range(1, len(places)):
            units += places[later] != places[later - 1]
        return max(0, units - daily)
    if measure in (OVERLAPS, HURRIES):
        for later in range(len(periods)):
            for earlier in range(later):
                if measure == OVERLAPS:
                    units += count_bits(periods[earlier] & periods[later])
                elif places[earlier] != places[later]:
                    units += 0 <= _periods_between(periods[earlier], periods[later]) < daily
        return units
    for own in periods:
        busy |= own & counted
    if measure == OCCUPIED:
        return count_bits(busy)
    for period in range(bit_length(busy)):
        present = 0
        for own in periods:
            present += (own & counted) >> period & 1
        units += max(0, present - daily)
    return units
