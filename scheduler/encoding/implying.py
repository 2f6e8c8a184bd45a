"""What follows from the hard rules together. It forbids nothing new, but shows dead ends sooner."""

from collections import defaultdict
from collections.abc import Iterator

from scheduler.encoding.checks import Pattern
from scheduler.encoding.gathering import Gathered, Row, Weights
from scheduler.encoding.tables import Tables
from scheduler.kernels.model import BANNED
from scheduler.rules.families import DayMeasure
from scheduler.weeks import week_classes


def rows_of_fixed_rooms(gathered: Gathered, tables: Tables) -> Iterator[Row]:
    """Meetings that can only have one and the same room clash, as a teacher's do."""
    index, variants = gathered.index, gathered.variants
    bound: dict[int, dict[int, None]] = defaultdict(dict)
    for variant, needs in enumerate(tables.room_tables):
        for room, *others in filter(None, (tables.candidates[need] for need in needs)):
            if not others and room not in index.unbooked:
                bound[room][variant] = None
    for own in bound.values():
        for weeks in week_classes(index.all_weeks, (variants[variant].weeks for variant in own)):
            yield tuple([variant for variant in own if variants[variant].weeks & weeks])


def with_needed_periods(gathered: Gathered, row: Row) -> Weights[Pattern]:
    """A row's patterns, with one more if gaps, late starts and short days compete.

    Each of these is forgiven all that the unplaced meetings could mend, but a meeting can only
    be in one place. So the periods that the days need for all of them are counted together.
    """
    weights, index = gathered.rows[row], gathered.index
    hard: dict[int, list[Pattern]] = defaultdict(list)
    for pattern, is_hard in weights:
        if is_hard and pattern.window == -1 and not pattern.lunch:
            hard[pattern.measure].append(pattern)
    if not hard[DayMeasure.GAPS]:
        return weights
    gaps = min(hard[DayMeasure.GAPS], key=lambda own: own.daily * index.days + own.weekly)
    least = max((own.daily for own in hard[DayMeasure.UNDER] + hard[DayMeasure.FILLED]), default=0)
    late = _periods_late([own for own in hard[DayMeasure.LATE] if own.skipped == gaps.skipped])
    if not least and late is None:
        return weights
    closed_days = gaps.skipped.count((1 << index.periods) - 1)
    worked = [-own.weekly for own in hard[DayMeasure.WORKED]]
    worked += [-own.weekly // own.daily for own in hard[DayMeasure.FILLED]]
    is_certain = all(len(index.sittings[gathered.variants[v].meeting].choices) == 1 for v in row)
    if_free = least * (is_certain and max(worked, default=0) >= index.days - closed_days)
    needed = gaps._replace(
        measure=int(DayMeasure.NEEDED if late is None else DayMeasure.NEEDED_EARLY),
        daily=least,
        weekly=gaps.weekly + (late or 0) + if_free * closed_days,
        spare=gaps.daily,
        if_free=if_free,
    )
    return weights | {(needed, True): BANNED}


def _periods_late(patterns: list[Pattern]) -> int | None:
    """The most periods that a week's days may start late by, if they are limited."""
    if not any(own.daily <= 1 and own.weekly == 0 for own in patterns):
        return None
    return min((own.weekly for own in patterns if own.daily == 0), default=None)
