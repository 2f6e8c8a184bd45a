"""Derives a lesson's room needs from its candidate rooms and the rooms on its cards."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from scheduler import limits
from scheduler.formats.assembly.cards import SourceLesson
from scheduler.problem import Room, RoomNeed


class RoomPlan(NamedTuple):
    needs: tuple[RoomNeed, ...]
    card_rooms: list[tuple[str, ...]]  # for each card, a room id or "" for each need
    is_truncated: bool  # it had more than `limits.ROOMS_OF_A_LESSON` rooms


def plan_rooms(lesson: SourceLesson, student_count: int, rooms: Mapping[str, Room]) -> RoomPlan:
    """Needs that every card satisfies: they allow its rooms, their capacity, and their absence."""
    given = lesson.candidate_rooms
    full_count = max((len(card.rooms) for card in lesson.cards), default=0) or len(given)
    count = min(full_count, limits.ROOMS_OF_A_LESSON)
    candidates = [given[min(index, len(given) - 1)] if given else () for index in range(count)]
    card_rooms = [_align_rooms(card.rooms, candidates) for card in lesson.cards]
    needs, seats = [], []
    share = -(-student_count // max(1, count))
    for index, room_ids in enumerate(candidates):
        used = dict.fromkeys(aligned[index] for aligned in card_rooms)
        allowed = tuple(filter(None, dict.fromkeys((*room_ids, *used))))
        capacities = {key: rooms[key].capacity or share for key in allowed}
        used_capacities = (capacities[key] for key in used if key)
        seats.append(min(share, max(capacities.values()), *used_capacities))
        needs.append(RoomNeed(rooms=allowed, optional="" in used))
    if any(seat_count < share for seat_count in seats):
        needs = [n.model_copy(update={"seats": s}) for n, s in zip(needs, seats, strict=True)]
    return RoomPlan(tuple(needs), card_rooms, full_count > count)


def _align_rooms(room_ids: Sequence[str], candidates: Sequence[Sequence[str]]) -> tuple[str, ...]:
    """Assign `room_ids` to the needs, each to one whose `candidates` have it if possible."""
    remaining, aligned = list(room_ids), []
    for allowed in candidates:
        aligned.append(next((key for key in remaining if key in allowed), ""))
        if aligned[-1]:
            remaining.remove(aligned[-1])
    others = iter(remaining)
    return tuple(key or next(others, "") for key in aligned)
