"""How a timetable feels to each teacher and group, and how full it keeps the rooms."""

from typing import Literal, NamedTuple

import numpy as np

from scheduler.encoding.checks import Checks
from scheduler.kernels.model import Array
from scheduler.problem import Index
from scheduler.problem.index import Spots
from scheduler.rules import Rule
from scheduler.scoring import DIGITS, Scorer

# Each figure is what a rule that allows none of it would count.
COUNTED_BY = {"periods": "periods_a_day", "days": "days_a_week", "gaps": "gaps"}


class Week(NamedTuple):
    """Means over the term's weeks, and over the parts of a split group."""

    subject: str
    label: str
    periods: float
    days: float
    gaps: float


def weeks_of(checks: Checks, spots: Spots, covers: Literal["teachers", "groups"]) -> list[Week]:
    index, scorer, figures = checks.index, Scorer(checks, spots), []
    for kind in COUNTED_BY.values():
        check = checks.lowered(Rule(kind=kind, covers=covers, parameters={"most": 0}, weight=1))
        # Without the unplaced meetings, or gaps that they could fill would be forgiven.
        placed = [
            t._replace(meetings=tuple(n for n in t.meetings if n in spots)) for t in check.tracks
        ]
        found = scorer.violations(check, placed)
        figures.append({own.subject: round(own.units, DIGITS) for own in found})
    labels = index.labels[covers]
    return [
        Week(key, labels[key], *(own.get(key, 0) for own in figures))
        for key in (labels if covers == "teachers" else index.tree.roots)
    ]


def room_use(index: Index, spots: Spots) -> Array:
    """[room, day, period]: the share of the term's weeks in which it is taken."""
    use = np.zeros((len(index.rooms), index.days, index.periods))
    for number, (day, period, weeks, rooms) in spots.items():
        for room in rooms:
            use[room, day, period : period + index.durations[number]] += weeks.bit_count()
    return np.minimum(use[: index.no_room] / index.problem.weeks, 1)
