"""How full a teacher's, a group's or a room's week is, before anything is placed."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

from django.db.models import Count, Sum

from scheduler.basics import folded
from scheduler.problem.students import GroupTree
from scheduler.slots import Slot
from scheduler.weeks import week_choices, week_numbers
from timetable.models import Meeting, Named, RoomNeed, Term
from timetable.services.availability import covers_of
from timetable.services.problems import groups_of

Periods = dict[str, float]  # by the text of their weeks


class Load(NamedTuple):
    periods: float  # in the busiest week
    open: int

    @property
    def is_over(self) -> bool:
        return self.periods > self.open


class Closures:
    """The slots that hard rules of times close for the whole term."""

    def __init__(self, term: Term, covers: str) -> None:
        self.week = set(term.timeslots.filter(is_break=False).values_list("day", "period"))
        kinds = ("unavailable", "preferred_times")
        rules = term.rules.filter(kind__in=kinds, covers=covers, weight=None, active=True, tag="")
        rows = rules.filter(weeks__iexact="all").values_list("kind", "only", "exempt", "parameters")
        self._of: dict[int | None, list[tuple[str, list[int], Any]]] = defaultdict(list)
        for kind, only, exempt, parameters in rows:
            for key in only or [None]:
                self._of[key].append((kind, exempt, parameters["slots"]))

    def open_to(self, keys: Collection[int]) -> set[Slot]:
        """To somebody who is all of these."""
        slots = set(self.week)
        for kind, exempt, named in (rule for key in (None, *keys) for rule in self._of[key]):
            if not any(key in exempt for key in keys):
                listed = set(map(tuple, named))
                slots = slots - listed if kind == "unavailable" else slots & listed
        return slots


def loads(term: Term, records: Sequence[Named]) -> list[Load]:
    """For records of one kind, with as many queries for one as for many."""
    if not records:
        return []
    covers, keys = covers_of(records[0]), [record.pk for record in records]
    closures = Closures(term, covers)
    if covers == "groups":
        return _of_groups(term, keys, closures)
    periods = _of_teachers(keys) if covers == "teachers" else _of_rooms(term, keys)
    weeks = term.weeks
    return [Load(_busiest(periods[key], weeks), len(closures.open_to([key]))) for key in keys]


def _of_teachers(keys: list[int]) -> dict[int, Periods]:
    meetings = Meeting.objects.filter(active=True, lesson__teachers__in=keys).order_by()
    periods: dict[int, Periods] = defaultdict(dict)
    for key, weeks, total in meetings.values_list("lesson__teachers", "weeks").annotate(
        Sum("duration")
    ):
        periods[key][weeks] = total
    return periods


def _of_groups(term: Term, keys: list[int], closures: Closures) -> list[Load]:
    """That of the students who have the least time to spare."""
    count, tree = term.weeks, GroupTree(_families(groups_of(term), keys))
    leaves = {
        key: [set(map(int, tree.leaves[n])) for n in tree.leaves_of([str(key)])] for key in keys
    }
    meetings = Meeting.objects.filter(active=True, lesson__groups__in=list(map(int, tree.groups)))
    attended: dict[int, list[tuple[Any, ...]]] = defaultdict(list)
    for group, *meeting in meetings.order_by().values_list(
        "lesson__groups", "id", "weeks", "duration"
    ):
        attended[group].append(tuple(meeting))

    def load(leaf: set[int]) -> Load:
        periods: Periods = defaultdict(float)
        for _, weeks, duration in {meeting for group in leaf for meeting in attended[group]}:
            periods[weeks] += duration
        return Load(_busiest(periods, count), len(closures.open_to(leaf)))

    return [
        max(map(load, leaves[key]), key=lambda own: own.periods - own.open, default=Load(0, 0))
        for key in keys
    ]


def _families(groups: Sequence[Any], keys: Iterable[int]) -> list[Any]:
    """The groups that these are linked to by any number of parents and parts."""
    linked = defaultdict(set)
    for group in groups:
        for parent in group.parents:
            linked[parent].add(group.id)
            linked[group.id].add(parent)
    found = list(map(str, keys))
    seen = set(found)
    for key in found:
        found += linked[key] - seen
        seen |= linked[key]
    return [group for group in groups if group.id in seen]


def _of_rooms(term: Term, keys: list[int]) -> dict[int, Periods]:
    """An estimate: each need is shared evenly among the rooms that it names, or of its type."""
    types = {key: folded(own) for key, own in term.rooms.values_list("id", "type")}
    of_type = Counter(types.values()) | Counter({"": len(types)})
    needs = RoomNeed.objects.filter(lesson__term=term, lesson__meetings__active=True).order_by()
    weeks, duration = "lesson__meetings__weeks", Sum("lesson__meetings__duration")
    periods: dict[int, Periods] = defaultdict(lambda: defaultdict(float))
    for wanted, text, total in (
        needs.filter(rooms=None).values_list("type", weeks).annotate(duration)
    ):
        for key in (key for key in keys if folded(wanted) in ("", types[key])):
            periods[key][text] += total / of_type[folded(wanted)]
    named = RoomNeed.rooms.through.objects.filter(roomneed__lesson__term=term)
    choices = dict(named.values_list("roomneed").annotate(Count("room")))
    for need, key, text, total in (
        needs.filter(rooms__in=keys).values_list("id", "rooms", weeks).annotate(duration)
    ):
        periods[key][text] += total / choices[need]
    return periods


def _busiest(periods: Periods, weeks: int) -> float:
    """What runs every other week counts half in each."""
    by_week: dict[int, float] = defaultdict(float)
    for text, total in periods.items():
        choices = week_choices(text, weeks)
        for week in week_numbers(sum(choices)):
            by_week[week] += total / len(choices)
    return round(max(by_week.values(), default=0), 1)
