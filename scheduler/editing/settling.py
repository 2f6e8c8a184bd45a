"""Unplacing as little as it takes for placements to keep the hard rules."""

from collections.abc import Callable, Iterable
from operator import attrgetter

from scheduler.editing.board import Board, Breach
from scheduler.encoding.bonds import Bonds, Cause
from scheduler.encoding.checks import Check
from scheduler.encoding.tracks import Track
from scheduler.problem.index import Spots
from scheduler.rules.families import PairRelation

Doubts = Callable[[Check], Iterable[Track]]  # the tracks that may break a check
ALL: Doubts = attrgetter("tracks")


def settle(board: Board, in_doubt: Doubts = ALL) -> dict[int, Breach]:
    """Returns the meetings that had to leave. No leaving breaks a rule, so one pass is enough."""
    gone: dict[int, Breach] = {}
    hard = [check for check in board.checks.all if check.weight is None]
    # What is wrong by itself goes first, which may spare the meetings that it clashes with.
    for check in sorted(hard, key=lambda check: not check.is_table):
        for track in in_doubt(check):
            while board.amount(check, track):
                number, breach = _culprit(board, check, track)
                gone[number] = breach
                board.put(number, None)
    return gone


def settled(
    bonds: Bonds, carried: Spots, in_doubt: Doubts = ALL
) -> tuple[Spots, dict[int, Breach]]:
    """Likewise for placements from before a change of the data, which may have lost their rooms."""
    board, gone = Board(bonds, carried), {}
    for number, spot in carried.items():
        lesson = board.index.sittings[number].lesson
        if lesson.room_needs and not spot.rooms:
            sentence = "The rooms that it had are gone, or it needs others now."
            cause = Cause(rule=None, covers="lessons", subject=lesson.id, sentence=sentence)
            gone[number] = Breach(cause, sentence)
            board.put(number, None)
    gone |= settle(board, in_doubt)
    return board.spots, gone


def _culprit(board: Board, check: Check, track: Track) -> tuple[int, Breach]:
    """The meeting whose leaving mends most; if it can be helped, not a locked one."""
    family, before = check.families[0], board.amount(check, track)
    suspects = board.in_room[track.subject] if check.covers == "rooms" else track.meetings
    if isinstance(family, PairRelation):
        suspects = [n for pair in board.broken_pairs(family, track) for n in pair.meetings]
    breaches = {
        number: breach
        for number in set(suspects)
        if number in board.spots and (breach := board.breach(number, check, track))
    }
    days = [board.spots[number].day for number in breaches]

    def reluctance(number: int) -> tuple[object, ...]:
        is_locked = number in board.bonds.locked
        company = days.count(board.spots[number].day)  # a day too many is emptied one by one
        if check.is_table or check.keeps_apart:
            return is_locked, -len(breaches[number].others), -number
        with board.lifted([number]):
            left = board.amount(check, track)
        return left >= before, is_locked, left, company, -number

    culprit = min(breaches, key=reluctance)
    return culprit, breaches[culprit]
