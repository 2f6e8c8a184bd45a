"""What differs between two timetables of a term. Their data may differ too."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from scheduler.basics import listing
from scheduler.ordering import get_natural_key, sort_names
from scheduler.problem import Index, Placement
from scheduler.scoring import RuleCost
from scheduler.slots import day_name


@dataclass
class Side:
    index: Index
    placements: Iterable[Placement]


class Place(NamedTuple):
    """All that those who attend a meeting would notice a change of."""

    day: int
    period: int
    clock: str
    weeks: str
    rooms: frozenset[str]
    teachers: frozenset[str]
    groups: frozenset[str]


class Moved(NamedTuple):
    meeting: str
    label: str
    before: str  # empty: it had no place
    after: str


class Affected(NamedTuple):
    covers: str  # teachers, groups or rooms
    subject: str
    label: str
    meetings: int


class Costs(NamedTuple):
    sentence: str
    before: float | None  # None: there was no such rule
    after: float | None


class Comparison:
    def __init__(self, before: Side, after: Side) -> None:
        self._indexes = before.index, after.index
        before, after = _without_the_same(before, after)
        old, new = _places(before), _places(after)
        self._changed = {
            key: (old.get(key), new.get(key)) for key in old | new if old.get(key) != new.get(key)
        }

    def moved(self) -> list[Moved]:
        moved = []
        for key, (was, now) in self._changed.items():
            people = [
                c
                for c in ("teachers", "groups")
                if was and now and getattr(was, c) != getattr(now, c)
            ]
            sides = zip(self._indexes, (was, now), strict=True)
            words = [_worded(index, place, people) if place else "" for index, place in sides]
            moved.append(Moved(key, self._label("meetings", key), *words))
        return sorted(moved, key=lambda own: get_natural_key(own.label))

    def affected(self) -> list[Affected]:
        counts = Counter(
            subject
            for places in self._changed.values()
            for subject in {
                (covers, key)
                for place in filter(None, places)
                for covers in ("teachers", "groups", "rooms")
                for key in getattr(place, covers)
            }
        )
        affected = (Affected(*own, self._label(*own), count) for own, count in counts.items())
        return sorted(
            affected,
            key=lambda own: (own.covers == "rooms", -own.meetings, get_natural_key(own.label)),
        )

    def _label(self, covers: str, key: str) -> str:
        old, new = (index.labels[covers] for index in self._indexes)
        return new.get(key) or old[key]


def costs_side_by_side(before: Iterable[RuleCost], after: Iterable[RuleCost]) -> list[Costs]:
    """The soft rules that cost something in either, the greatest difference first."""
    old, new = dict[str, float](), dict[str, float]()
    for totals, rules in ((old, before), (new, after)):
        for rule in (rule for rule in rules if rule.weight is not None):
            totals[rule.sentence] = totals.get(rule.sentence, 0) + rule.cost
    rows = [
        Costs(key, old.get(key), new.get(key)) for key in new | old if old.get(key) or new.get(key)
    ]
    return sorted(rows, key=lambda row: -abs((row.after or 0) - (row.before or 0)))


def describe_place(index: Index, placement: Placement) -> str:
    return _worded(index, _places(Side(index, [placement]))[placement.meeting], ())


def _without_the_same(*sides: Side) -> list[Side]:
    """Most meetings stay as they are, and need no closer look."""
    if sides[0].index.time_slots != sides[1].index.time_slots:
        return list(sides)

    def essence(index: Index, own: Placement) -> object:
        meeting, lesson, *_ = index.sittings[index.meeting_numbers[own.meeting]]
        return *vars(own).values(), meeting.duration, lesson.teachers, lesson.groups

    old, new = ({essence(side.index, own): own for own in side.placements} for side in sides)
    return [
        Side(side.index, [own for key, own in these.items() if key not in those])
        for side, these, those in zip(sides, (old, new), (new, old), strict=True)
    ]


def _places(side: Side) -> dict[str, Place]:
    index, places = side.index, {}
    for own in side.placements:
        meeting, lesson, *_ = index.sittings[index.meeting_numbers[own.meeting]]
        starts_at, ends_at = index.clock(own.day, own.period, meeting.duration)
        places[own.meeting] = Place(
            own.day,
            own.period,
            f"{starts_at.isoformat('minutes')}–{ends_at.isoformat('minutes')}",
            own.weeks,
            frozenset(filter(None, own.rooms)),
            frozenset(lesson.teachers),
            frozenset(lesson.groups),
        )
    return places


def _worded(index: Index, place: Place, people: Iterable[str]) -> str:
    parts = [f"{day_name(place.day, index.problem.day_names)} {place.clock}"]
    if place.weeks != index.every_week:
        parts.append(f"weeks: {place.weeks}")
    for covers in ("rooms", *people):
        parts.append(
            listing(sort_names(index.labels[covers][key] for key in getattr(place, covers)))
        )
    return ", ".join(filter(None, parts))
