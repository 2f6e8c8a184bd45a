"""Meetings that have no room or no start, even in an empty timetable."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from scheduler.basics import plural
from scheduler.diagnosis.facts import Facts, Proof, bits, union
from scheduler.problem import RoomNeed


def stranded(facts: Facts) -> Iterator[Proof]:
    for lesson, own in facts.index.of_lesson.items():
        alike = defaultdict(list)
        for number in (number for number in own if is_stranded(facts, number)):
            alike[_why(facts, number)].append(number)
        for why, meetings in alike.items():
            sentence = f"{facts.index.labels['lessons'][lesson]} {why}"
            again = partial(is_stranded, number=meetings[0])
            yield Proof(sentence, meetings, "lessons", lesson, again, len(meetings))


def is_stranded(facts: Facts, number: int) -> bool:
    if not facts.starts(number):
        return True
    rooms = _booked(facts, number)
    return union(rooms).bit_count() < len(rooms)


def _booked(facts: Facts, number: int) -> list[int]:
    return [rooms for rooms in facts.rooms(number) if not rooms & facts.unbooked]


def _why(facts: Facts, number: int) -> str:
    for need, rooms in zip(facts.index.sittings[number].needs, facts.rooms(number), strict=True):
        if not rooms:
            return _no_room(facts, number, need)
    length = plural(facts.duration(number), "period")
    if not facts.times(number):
        return f"needs {length} in a row, and no day has that open to it and all who attend."
    if not facts.starts(number):
        return "has no suitable room that is open at a time when it can meet."
    booked = _booked(facts, number)
    return f"needs {len(booked)} rooms at once, and only {union(booked).bit_count()} would do."


def _no_room(facts: Facts, number: int, need: RoomNeed) -> str:
    rooms, rules = facts.index.problem.rooms, facts.index.problem.rules
    if not rooms:
        return "needs a room, and the term has none."
    if too_small := facts.fitting(number, need.model_copy(update={"seats": 0})):
        largest = max(rooms[room].capacity or 0 for room in bits(too_small))
        return f"needs {need.seats} seats, and the largest suitable room has {largest}."
    stated = (bond.check.rule for bond in facts.bonds_of(number))
    if any(rule is not None and rules[rule].rooms for rule in stated):
        return "has no room that suits both it and its rules."
    wanted = [f"is of the type “{need.type}”"] if need.type else []
    wanted += [f"has “{feature}”" for feature in need.features]
    among = "none that it names" if need.rooms else "none"
    return f"needs a room that {' and '.join(wanted)}, and {among} does."
