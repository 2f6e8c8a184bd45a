"""Reduces the placements of an imported timetable to those that satisfy the hard rules."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from heapq import heappop, heappush
from typing import NamedTuple

from scheduler.basics import InputError
from scheduler.editing.arranging import Arranger, Wish
from scheduler.editing.board import Board
from scheduler.editing.settling import settle
from scheduler.encoding.bonds import Bonds
from scheduler.encoding.checks import Checks
from scheduler.problem import Index, Placement, Problem
from scheduler.problem.index import Sitting, Spot, Spots
from scheduler.weeks import week_choices

RULE_VIOLATED = "{meeting} cannot stay on {time}: {violation}"
OUTSIDE_WEEK = "{meeting} cannot stay on {time}, because it does not fit in the term's week there."
INACTIVE = "{meeting} cannot stay on {time}, because the meeting is inactive."
DUPLICATE = "{meeting} cannot also be on {time}, because an earlier placement gives its time."
OTHER_WEEKS = "{meeting} cannot stay on {time} in weeks “{weeks}”, which are not its own weeks."


class SourceConflict(NamedTuple):
    """A placement of the source that was not kept."""

    placement: Placement
    reason: str


def resolve_source_placements(
    problem: Problem, placements: Iterable[Placement]
) -> tuple[tuple[Placement, ...], list[SourceConflict]]:
    """Return the placements that are kept, and a conflict for each of the others.

    No placement changes its time or a room that it names. Missing rooms are chosen among the free
    ones, and rooms beyond the lesson's needs are dropped. `InputError` is raised only for a
    meeting or a room that `problem` does not have.
    """
    index = Index(problem)
    spots, conflicts = resolve_source_spots(Bonds(Checks(index)), placements)
    return index.placements(spots), conflicts


def resolve_source_spots(
    bonds: Bonds, placements: Iterable[Placement]
) -> tuple[Spots, list[SourceConflict]]:
    """`resolve_source_placements` for a problem that is indexed already."""
    index, conflicts = bonds.index, []
    sources: dict[int, Placement] = {}
    for placement in placements:
        if template := _find_structural_error(index, placement, sources):
            conflicts.append(_create_conflict(index, placement, template))
        else:
            sources[index.meeting_numbers[placement.meeting]] = placement
    wishes = {number: _create_wish(index, number, source) for number, source in sources.items()}
    board = Board(bonds, {})
    arranger = Arranger(board)
    complete = {number for number, wish in wishes.items() if _is_complete(index, number, wish)}
    for number, wish in wishes.items():
        if wish.weeks:
            rooms = wish.rooms if wish.rooms and number in complete else ()
            board.put(number, Spot(wish.day, wish.period, wish.weeks, rooms))
    # What is illegal by itself goes first, which spares the meetings that it clashes with.
    removed = set(settle(board, lambda check: check.tracks if check.is_table else ()))
    removed |= _remove_clashes(board)
    removed.update(
        settle(board, lambda check: () if check.is_table or check.keeps_apart else check.tracks)
    )

    def rank_incomplete(number: int) -> tuple[bool, int, int]:
        return not wishes[number].rooms, arranger.count_suitable_rooms(number), number

    # A removed meeting is tried again, since what it clashed with may have been removed later.
    incomplete = sorted(wishes.keys() - complete - removed, key=rank_incomplete)
    for number in (*incomplete, *sorted(removed)):
        outcome = arranger.arrange({number: wishes[number]}, priced=False)
        board.put(number, outcome.moves.get(number))
        if outcome.breaches:
            violation = outcome.breaches[0].sentence
            conflicts.append(_create_conflict(index, sources[number], RULE_VIOLATED, violation))
    conflicts.sort(key=lambda conflict: (conflict.placement.day, conflict.placement.period))
    return board.spots, conflicts


def _remove_clashes(board: Board) -> set[int]:
    """Unplace meetings until none overlaps another, starting with those that overlap the most."""
    neighbors: dict[int, set[int]] = defaultdict(set)
    for check in (check for check in board.checks.all if check.keeps_apart):
        for track in check.tracks:
            numbers = board.in_room[track.subject] if check.covers == "rooms" else track.meetings
            for first, second in _list_overlaps(board, numbers, check.weeks):
                neighbors[first].add(second)
                neighbors[second].add(first)

    def rank_for_removal(number: int) -> tuple[bool, int, int]:
        return number in board.bonds.locked, -len(neighbors[number]), -number

    queue, removed = sorted(map(rank_for_removal, neighbors)), set[int]()
    while queue:
        rank = heappop(queue)
        number = -rank[-1]
        if neighbors[number] and rank != rank_for_removal(number):
            heappush(queue, rank_for_removal(number))
        elif neighbors[number]:
            for other in neighbors.pop(number) - {number}:
                neighbors[other].remove(number)
            board.put(number, None)
            removed.add(number)
    return removed


def _list_overlaps(board: Board, numbers: Iterable[int], weeks: int) -> Iterator[tuple[int, int]]:
    """The pairs of placed meetings among `numbers` that share a period in one of `weeks`."""
    earlier: dict[int, list[int]] = defaultdict(list)  # by day
    occupied: dict[int, int] = defaultdict(int)  # a mask of periods, by day
    for number in numbers:
        if spot := board.spots.get(number):
            periods = board.covered[number]
            for other in earlier[spot.day] if occupied[spot.day] & periods else ():
                if board.covered[other] & periods and board.spots[other].weeks & spot.weeks & weeks:
                    yield other, number
            earlier[spot.day].append(number)
            occupied[spot.day] |= periods


def _find_structural_error(
    index: Index, placement: Placement, accepted: dict[int, Placement]
) -> str | None:
    """The message template for a placement that is invalid regardless of the rules."""
    if placement.meeting not in index.labels["meetings"]:
        raise InputError(f"There is no meeting “{placement.meeting}”.", "placements")
    number = index.meeting_numbers.get(placement.meeting)
    if number is None:
        return INACTIVE
    if number in accepted:
        return DUPLICATE
    last_period = placement.period + index.durations[number] - 1
    if (placement.day, placement.period) not in index.time_slots or last_period > index.periods:
        return OUTSIDE_WEEK
    return None if _match_weeks(index, index.sittings[number], placement) else OTHER_WEEKS


def _match_weeks(index: Index, sitting: Sitting, placement: Placement) -> tuple[int, ...]:
    """The meeting's week masks that `placement.weeks` allows."""
    if not placement.weeks:
        return sitting.choices
    try:
        allowed = week_choices(placement.weeks, index.problem.weeks)
    except InputError:
        return ()
    return tuple(weeks for weeks in sitting.choices if weeks in allowed)


def _create_wish(index: Index, number: int, placement: Placement) -> Wish:
    sitting = index.sittings[number]
    for room in placement.rooms:
        if room not in index.room_numbers:
            raise InputError(f"There is no room “{room}”.", "placements")
    rooms = [index.room_numbers[room] for room in placement.rooms] if sitting.needs else []
    needs = index.needs_with(sitting, rooms[0]) if rooms else ()
    given = tuple(
        room
        for room, need in zip(rooms, needs, strict=False)
        if room != index.no_room or need.optional
    )
    weeks, *alternatives = _match_weeks(index, sitting, placement)
    return Wish(placement.day - 1, placement.period - 1, None if alternatives else weeks, given)


def _is_complete(index: Index, number: int, wish: Wish) -> bool:
    """Whether `wish` leaves neither the weeks nor a room to be chosen."""
    sitting, rooms = index.sittings[number], wish.rooms or ()
    needs = index.needs_with(sitting, rooms[0]) if rooms else sitting.needs
    return wish.weeks is not None and len(rooms) == len(needs)


def _create_conflict(
    index: Index, placement: Placement, template: str, violation: str = ""
) -> SourceConflict:
    reason = template.format(
        meeting=index.labels["meetings"][placement.meeting],
        time=index.wording.slots([(placement.day, placement.period)]),
        weeks=placement.weeks,
        violation=violation,
    )
    return SourceConflict(placement, reason)
