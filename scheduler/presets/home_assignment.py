"""Chooses a home room for each class that has none."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cache

from scheduler import limits
from scheduler.problem import Index, Room, RoomNeed
from scheduler.problem.classes import SchoolClass, find_classes
from scheduler.rules import Rule
from scheduler.rules.room_catalog import RoomCatalog, classify_text, meets_need

MIN_SUITED_SHARE = 0.5  # of the ordinary periods that the class's best room suits


class HomeRoomAssigner:
    """Assigns distinct ordinary rooms, except to the classes and from the rooms in `rules`."""

    def __init__(self, index: Index, rules: Sequence[Rule]) -> None:
        self._index = index
        self._catalog = RoomCatalog(index.problem.rooms, index.problem.lessons)
        self._find_rooms = cache(self._find_suitable_rooms)
        given = [rule for rule in rules if _is_home_room_rule(rule)]
        housed_leaves = index.tree.leaves_of(key for rule in given for key in rule.only)
        self._given_room_ids = {room_id for rule in given for room_id in rule.rooms}
        self._classes = {
            school_class.group_id: school_class
            for school_class in find_classes(index)
            if not index.tree.leaves_of([school_class.group_id]) <= housed_leaves
        }
        self._reserved_periods = _count_reserved_periods(index, rules)
        self._candidates = {
            key: self._find_candidates(school_class) for key, school_class in self._classes.items()
        }

    @property
    def class_ids(self) -> list[str]:
        """The classes that have ordinary lessons, and no given home room."""
        return [group_id for group_id, candidates in self._candidates.items() if candidates]

    def assign_rooms(self, previous: Mapping[str, str]) -> dict[str, str]:
        """Return a room id by class id. A class keeps its room in `previous` while that suits it.

        If rooms are scarce, the classes with the fewest ordinary periods get none.
        """
        home_room_ids: dict[str, str] = {}
        taken = set(self._given_room_ids)
        for group_id, room_id in previous.items():
            if room_id in self._candidates.get(group_id, ()) and room_id not in taken:
                home_room_ids[group_id] = room_id
                taken.add(room_id)
        pending = [group_id for group_id in self.class_ids if group_id not in home_room_ids]
        free_ids = {room_id for key in pending for room_id in self._candidates[key]} - taken
        by_periods = sorted(pending, key=lambda key: -max(self._candidates[key].values()))
        surplus = set(by_periods[len(free_ids) :])
        # A class with few candidates chooses first, so that a small class takes no large room.
        for group_id in sorted(pending, key=lambda k: (k in surplus, len(self._candidates[k]))):
            if chosen_id := self._choose_room(group_id, taken):
                home_room_ids[group_id] = chosen_id
                taken.add(chosen_id)
        return {
            group_id: home_room_ids[group_id]
            for group_id in self._classes
            if group_id in home_room_ids
        }

    def _choose_room(self, group_id: str, taken: set[str]) -> str | None:
        periods = self._candidates[group_id]
        special_periods = self._count_special_periods(self._classes[group_id])
        class_periods = _count_named_periods(self._index, self._classes[group_id].meetings)

        def rank_room(room: Room) -> tuple[int, ...]:
            is_hall = classify_text(room.type or room.name) == "hall"
            capacity = limits.STUDENTS if room.capacity is None else room.capacity
            usable_periods = (
                periods[room.id] - self._reserved_periods[room.id] + class_periods[room.id]
            )
            return is_hall, -usable_periods, -special_periods[room.building], capacity

        free_rooms = [self._catalog.rooms[key] for key in periods if key not in taken]
        return min(free_rooms, key=rank_room).id if free_rooms else None

    def _find_candidates(self, school_class: SchoolClass) -> dict[str, int]:
        """The ordinary rooms that suit `school_class`, with the periods that each can hold."""
        need_periods = self._count_periods(school_class, is_ordinary=True)
        if all(len(need.rooms) == 1 for need in need_periods):  # no room is left to choose
            return {}
        periods = Counter[str]()
        for need, count in need_periods.items():
            periods.update(dict.fromkeys((room.id for room in self._find_rooms(need)), count))
        counts = {room.id: periods[room.id] for room in self._catalog.ordinary_rooms}
        minimum = max(1, MIN_SUITED_SHARE * max(counts.values(), default=0))
        return {room_id: count for room_id, count in counts.items() if count >= minimum}

    def _count_special_periods(self, school_class: SchoolClass) -> Counter[str]:
        """For each building, the periods of the class's special lessons that it can hold."""
        periods = Counter[str]()
        for need, count in self._count_periods(school_class, is_ordinary=False).items():
            periods.update(dict.fromkeys((room.building for room in self._find_rooms(need)), count))
        return periods

    def _count_periods(self, school_class: SchoolClass, is_ordinary: bool) -> Counter[RoomNeed]:
        periods = Counter[RoomNeed]()
        for number in school_class.meetings:
            for need in self._index.sittings[number].needs[:1]:
                if self._catalog.is_ordinary_need(need) == is_ordinary:
                    periods[need] += self._index.durations[number]
        return periods

    def _find_suitable_rooms(self, need: RoomNeed) -> list[Room]:
        return [room for room in self._index.problem.rooms if meets_need(room, need)]


def _count_reserved_periods(index: Index, rules: Sequence[Rule]) -> Counter[str]:
    """For each room id, the periods in which it is unavailable, or that lessons name it for."""
    periods = _count_named_periods(index, range(len(index.sittings)))
    for rule in rules:
        if (rule.kind, rule.covers) == ("unavailable", "rooms") and rule.active:
            periods.update(dict.fromkeys(rule.only, len(rule.slots)))
    return periods


def _count_named_periods(index: Index, meetings: Iterable[int]) -> Counter[str]:
    """For each room id, the periods of the `meetings` that can use no other room."""
    periods = Counter[str]()
    for number in meetings:
        for need in index.sittings[number].needs:
            if len(need.rooms) == 1:
                periods[need.rooms[0]] += index.durations[number]
    return periods


def _is_home_room_rule(rule: Rule) -> bool:
    is_for_named_groups = rule.covers == "groups" and bool(rule.only) and not rule.tag
    return is_for_named_groups and rule.kind in ("home_room", "preferred_rooms")
