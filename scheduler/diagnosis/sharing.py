"""A search through every way to give a few meetings their days."""

from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

from scheduler.diagnosis.facts import bits
from scheduler.encoding.checks import Link
from scheduler.kernels.measures import outside
from scheduler.rules.families import Relation

MOST_STEPS = 2000  # before it is given up
ANY = 10**6


class Limits(NamedTuple):
    """On the days of meetings that cannot overlap, in one class of weeks."""

    periods: int = ANY
    meetings: int = ANY
    days: int = ANY
    in_a_row: int = ANY
    # Only all the meetings of a track can be held to these two.
    least_periods: int = 0
    least_days: int = 0

    def tightened(self, other: "Limits") -> "Limits":
        return Limits(*map(min, self[:4], other[:4]), *map(max, self[4:], other[4:]))


class Sharing(NamedTuple):
    """Meetings go by their place in `lengths`."""

    lengths: tuple[int, ...]
    days: tuple[int, ...]  # a mask for each
    limits: tuple[tuple[tuple[int, ...], Limits], ...]  # each with the meetings that it is on
    links: tuple[tuple[int, int, Link], ...]


@lru_cache(maxsize=4096)  # many lessons are alike
def is_impossible(sharing: Sharing) -> bool:
    partial: list[tuple[int, ...]] = [()]
    for _ in range(MOST_STEPS):
        if not partial:
            return True
        days = partial.pop()
        if not days or _holds(sharing, days):
            if len(days) == len(sharing.lengths):
                break
            partial += [(*days, day) for day in bits(sharing.days[len(days)])]
    return False


def _holds(sharing: Sharing, days: tuple[int, ...]) -> bool:
    last = len(days) - 1
    for one, other, link in sharing.links:
        if one < other == last:
            apart = abs(days[one] - days[other])
            if outside(link, apart) if link.relation == Relation.DAYS else apart:
                return False
    return all(_is_within(sharing, days, *own) for own in sharing.limits if last in own[0])


def _is_within(
    sharing: Sharing, days: tuple[int, ...], part: tuple[int, ...], limits: Limits
) -> bool:
    loads = defaultdict(list)
    for place in part:
        loads[days[place] if place < len(days) else None].append(sharing.lengths[place])
    waiting = loads.pop(None, [])
    return (
        limits.least_days - len(waiting) <= len(loads) <= limits.days
        and all(
            sum(own) <= limits.periods and len(own) <= limits.meetings for own in loads.values()
        )
        and sum(max(0, limits.least_periods - sum(own)) for own in loads.values()) <= sum(waiting)
    )
