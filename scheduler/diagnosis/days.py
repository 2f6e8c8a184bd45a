"""Meetings that cannot be shared out among the days, even if any order within a day would do."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import accumulate
from typing import NamedTuple

from scheduler.basics import listing, plural
from scheduler.diagnosis.facts import Facts, Proof, fewest_to_leave, union
from scheduler.diagnosis.matching import overflowing
from scheduler.diagnosis.pairs import related
from scheduler.diagnosis.sharing import Limits, Sharing, is_impossible
from scheduler.encoding.bonds import Bond
from scheduler.encoding.checks import Check
from scheduler.rules.families import (
    TYING,
    DayMeasure,
    DayPattern,
    PairRelation,
    Relation,
    Tally,
    TallyMeasure,
)

MOST_SEARCHED = 10  # meetings; more are only counted
FREE = Limits()

Part = tuple[int, ...]  # meetings


class Fault(NamedTuple):
    words: str  # that follow the subject
    least: int = 1  # of the meetings must stay out


class Days:
    def __init__(self, facts: Facts) -> None:
        self._facts, self._index = facts, facts.index
        self._checks = set(filter(_is_about_days, facts.checks.all))
        self._limits = cache(self._find_limits)

    def contradictions(self, possible: set[int]) -> Iterator[Proof]:
        facts, seen = self._facts, set()
        for bond in (bond for bond in facts.bonds.hard if bond.check in self._checks):
            track, covers = bond.track, bond.check.covers
            for weeks in facts.checks.week_classes(bond.check, track):
                own = tuple(
                    n for n in track.meetings if n in possible and facts.is_certain(n, weeks)
                )
                if own and (own, weeks) not in seen:
                    seen.add((own, weeks))
                    again = partial(self._least_unplaced, bond, own, weeks)
                    if fault := self._fault(bond, own, weeks, facts):
                        who = self._index.labels[covers][track.subject]
                        who = (
                            who
                            if bond.check.predicate
                            else listing(self._index.lesson_labels(own), 4)
                        )
                        yield Proof(
                            f"{who}{fault.words}.",
                            own,
                            covers,
                            track.subject,
                            again,
                            fault.least,
                            track.meetings,
                        )

    def _least_unplaced(self, bond: Bond, meetings: Part, weeks: int, facts: Facts) -> int:
        fault = self._fault(bond, meetings, weeks, facts)
        return fault.least if fault else 0

    def _fault(self, about: Bond, meetings: Part, weeks: int, facts: Facts) -> Fault | None:
        is_small, when = len(meetings) <= MOST_SEARCHED, facts.when(weeks)
        limits = self._gathered(facts, meetings, weeks, whole_only=not is_small)
        if meetings in limits and (fault := _miscount(facts, meetings, limits[meetings], when)):
            return fault
        if _parts_days(about.check.families[0]) and about.check not in facts.waived:
            days = Counter(_open_days(facts, number) for number in meetings)
            for masks in overflowing(days):
                count, opened = sum(days[mask] for mask in masks), union(masks).bit_count()
                words = f"{count} meetings {when} must be on different days"
                return Fault(f": {words}, of {plural(opened, 'day')} open", count - opened)
        if is_small and is_impossible(_sharing(facts, meetings, limits)):
            lengths = listing([str(facts.duration(number)) for number in meetings], MOST_SEARCHED)
            return Fault(f": no days for meetings of {lengths} periods {when} keep all their rules")
        return None

    def _gathered(
        self, facts: Facts, meetings: Part, weeks: int, whole_only: bool
    ) -> dict[Part, Limits]:
        """The limits on these meetings, and on parts of them."""
        parts: dict[Bond, list[int]] = {}
        for number in meetings[:1] if whole_only else meetings:
            for bond in (own for own in facts.bonds_of(number) if own.check in self._checks):
                parts.setdefault(bond, []).append(number)
        gathered: dict[Part, Limits] = {}
        week = weeks & -weeks  # any one of the class
        for bond, part in parts.items():
            if not bond.check.weeks & week or isinstance(bond.check.families[0], PairRelation):
                continue
            limits, everyone = self._limits(bond, week)
            own = tuple(n for n in meetings if n in everyone) if whole_only else tuple(part)
            if len(own) < len(everyone):
                limits = limits._replace(least_periods=0, least_days=0)
            gathered[own] = limits.tightened(gathered.get(own, limits))
        return gathered

    def _find_limits(self, bond: Bond, week: int) -> tuple[Limits, set[int]]:
        """With the meetings that may fall in that week."""
        limits, sittings = Limits(), self._index.sittings
        for family in bond.check.families:
            if isinstance(family, DayPattern):
                pattern = self._facts.checks.pattern(bond.check, family, bond.track, week)
                limits = limits.tightened(
                    _limits_of(pattern.measure, pattern.daily, pattern.weekly)
                )
            elif isinstance(family, Tally):
                limits = limits._replace(meetings=family.daily)
        return limits, {n for n in bond.track.meetings if sum(sittings[n].choices) & week}


def _limits_of(measure: int, daily: int, weekly: int) -> Limits:
    match measure:
        case DayMeasure.OVER | DayMeasure.SPAN:
            return Limits(periods=daily + weekly)
        case DayMeasure.LONG if not daily:
            return Limits(days=weekly)
        case DayMeasure.LONG if not weekly:
            return Limits(periods=daily)
        case DayMeasure.OVERRUN:
            return Limits(in_a_row=daily)
        case DayMeasure.UNDER:
            return Limits(least_periods=daily)
        case DayMeasure.FILLED if weekly:
            return Limits(least_periods=daily, least_days=-weekly // daily)
        case DayMeasure.WORKED:
            return Limits(least_days=-weekly)
    return Limits()


def _is_about_days(check: Check) -> bool:
    family = check.families[0]
    if isinstance(family, PairRelation):
        return family.relation == Relation.DAYS
    is_count = isinstance(family, Tally) and family.measure == TallyMeasure.MEETINGS
    return check.window == -1 and (is_count or isinstance(family, DayPattern))


def _parts_days(family: object) -> bool:
    return isinstance(family, PairRelation) and family.least > 0


def _open_days(facts: Facts, number: int) -> int:
    return union(1 << day for day, starts in enumerate(facts.days(facts.starts(number))) if starts)


def _miscount(facts: Facts, meetings: Part, limits: Limits, when: str) -> Fault | None:
    """Where the totals alone do not add up."""
    lengths, longest = [facts.duration(n) for n in meetings], min(limits.periods, limits.in_a_row)
    if too_long := sum(length > longest for length in lengths):
        meeting = f"a meeting of {plural(max(lengths), 'period')}"
        return Fault(f" has {meeting}, but may have only {longest} at a time", too_long)
    opened = [day for day in facts.days(union(map(facts.cover, meetings))) if day]
    days, count, load = min(len(opened), limits.days), len(meetings), sum(lengths)
    has, in_days = f" has {plural(load, 'period')} {when}", f"fit into {plural(days, 'day')}"
    if days and count > (room := days * limits.meetings):
        return Fault(f" has {count} meetings {when}, but at most {room} {in_days}", count - room)
    if limits.least_days > (possible := min(days, count)):
        on_days = f"on at most {plural(possible, 'day')}"
        return Fault(f"{has} {on_days}, but must have {limits.least_days}")
    if limits._replace(meetings=FREE.meetings) == FREE:
        return None  # such meetings may even overlap
    rooms = (min(limits.periods, _fitting(day, limits.in_a_row)) for day in opened)
    most = [0, *accumulate(sorted(rooms, reverse=True))][: days + 1]
    if least := fewest_to_leave(lengths, most[-1]):
        return Fault(f"{has}, but at most {most[-1]} {in_days}", least)
    fewest = max(limits.least_days, next(n for n, room in enumerate(most) if room >= load))
    if load < fewest * limits.least_periods:
        needed = f"at least {limits.least_periods} on each of {plural(fewest, 'day')}"
        return Fault(f"{has}, but must have {needed}")
    return None


def _fitting(periods: int, in_a_row: int) -> int:
    """The most periods of a day that can be taken, with a pause after each run of so many."""
    return sum(len(run) - len(run) // (in_a_row + 1) for run in f"{periods:b}".split("0"))


def _sharing(facts: Facts, meetings: Sequence[int], limits: dict[Part, Limits]) -> Sharing:
    order = sorted(meetings, key=facts.duration, reverse=True)
    bonds = dict.fromkeys(bond for number in order for bond in facts.bonds_of(number))
    ties = related(facts, filter(_bears_on_days, bonds), order)
    return Sharing(
        tuple(map(facts.duration, order)),
        tuple(_open_days(facts, number) for number in order),
        tuple((tuple(map(order.index, part)), own) for part, own in limits.items() if own != FREE),
        tuple(
            (order.index(one), order.index(other), tie[0])
            for one, others in ties.items()
            for other, own in others.items()
            for tie in own
            if tie
        ),
    )


def _bears_on_days(bond: Bond) -> bool:
    family = bond.check.families[0]
    relations = (Relation.DAYS, Relation.SAME_DAY, *TYING)
    return isinstance(family, PairRelation) and family.relation in relations
