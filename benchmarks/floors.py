"""A soft cost that no complete timetable of a FET file can go below.

It adds up the least that each of these must cost if nothing else were in its way: a meeting's
start and rooms, a rule of days between meetings, and a limit on long days.
"""

from collections.abc import Iterable
from functools import cache
from itertools import combinations, combinations_with_replacement, product
from math import ceil, comb, prod
from pathlib import Path

from scheduler import read_problem
from scheduler.encoding.checks import Check, Checks
from scheduler.encoding.packing import Encoding
from scheduler.encoding.tracks import Track
from scheduler.kernels.model import SCALE
from scheduler.problem import Index
from scheduler.rules.families import DayMeasure, DayPattern, PairRelation, Relation

MOST_TRIED = 20_000  # ways to spread one rule's meetings over the days


def floor(file: Path) -> float:
    checks = Checks(Index(read_problem(file)))
    encoding = Encoding(checks)
    tables, total, days = encoding.tables, 0.0, []
    for variants in encoding.gathered.variants_of:
        costs = (
            tables.start_costs[tables.start_table[variant]].min()
            + sum(tables.room_costs[need].min() for need in tables.room_tables[variant])
            for variant in variants
        )
        total += min(costs) / SCALE
        starts = tables.starts[tables.start_table[variants[0]]]
        days.append(frozenset(start // checks.index.periods for start in starts))
    for check in checks.all:
        if check.weight:
            units = (track.share * _units(checks, check, track, days) for track in check.tracks)
            total += check.weight * sum(units)
    return round(total, 4)


def _units(checks: Checks, check: Check, track: Track, days: list[frozenset[int]]) -> int:
    own = tuple(days[meeting] for meeting in track.meetings)
    match check.families[0]:
        case PairRelation(Relation.DAYS, least):
            return _too_close(own, least)
        case DayPattern(DayMeasure.LONG, int(daily), int(weekly)) if check.window == -1:
            load = sum(checks.index.sittings[n].meeting.duration for n in track.meetings)
            excess = load - daily * len(frozenset().union(*own))
            return max(0, ceil(excess / max(1, checks.index.periods - daily)) - weekly)
    return 0


@cache
def _too_close(days: tuple[frozenset[int], ...], least: int) -> int:
    any_day = sorted(frozenset().union(*days))
    ways: Iterable[tuple[int, ...]] = ()
    if prod(map(len, days)) <= MOST_TRIED:
        ways = product(*days)
    elif comb(len(any_day) + len(days) - 1, len(days)) <= MOST_TRIED:
        ways = combinations_with_replacement(any_day, len(days))
    costs = (sum(max(0, least - abs(a - b)) for a, b in combinations(way, 2)) for way in ways)
    return min(costs, default=0)
