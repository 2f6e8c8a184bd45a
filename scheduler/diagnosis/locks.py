"""Meetings with a single start that break a rule between them, or leave another no start."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cache, partial

from scheduler.basics import listing
from scheduler.diagnosis.facts import Facts, Proof, union
from scheduler.editing.board import Board, Breach
from scheduler.editing.settling import settle
from scheduler.encoding.bonds import Bond, Cause
from scheduler.problem.index import Spot, Spots


def clashing_locks(facts: Facts, possible: set[int]) -> Iterator[Proof]:
    fixed = _fixed(facts, possible)
    if not fixed:
        return
    index, board = facts.index, Board(facts.bonds, fixed)
    told: dict[Cause, set[int]] = defaultdict(set)
    for number, breach in settle(board).items():
        meetings, cause = [number, *breach.others], breach.cause
        is_a_crowd = cause.rule is None and facts.bonds.locked.isdisjoint(meetings)
        if is_a_crowd or told[cause].issuperset(meetings):
            continue
        told[cause].update(meetings)
        slots = index.wording.slots([(fixed[n].day + 1, fixed[n].period + 1) for n in meetings])
        names = listing([index.label(n) for n in sorted(meetings)], 4)
        sentence = f"{names} can only be at {slots}. But {cause.sentence}"
        again = partial(_still_breaks, meetings, breach)
        yield Proof(sentence, meetings, cause.covers, cause.subject, again)
    yield from _shut_out(facts, possible - set(fixed), board.spots)


def _fixed(facts: Facts, meetings: Collection[int]) -> Spots:
    index = facts.index
    return {
        number: Spot(*divmod(facts.starts(number).bit_length() - 1, index.periods), choices[0], ())
        for number in meetings
        if facts.starts(number).bit_count() == 1
        if len(choices := index.sittings[number].choices) == 1
    }


def _still_breaks(meetings: list[int], breach: Breach, facts: Facts) -> bool:
    board, number = Board(facts.bonds, _fixed(facts, meetings)), meetings[0]
    bonds = (bond for bond in facts.bonds_of(number) if bond.check.rule == breach.cause.rule)
    return len(board.spots) == len(meetings) and any(
        board.breach(number, bond.check, bond.track) for bond in bonds
    )


def _shut_out(facts: Facts, meetings: Collection[int], fixed: Collection[int]) -> Iterator[Proof]:
    @cache
    def taken(row: Bond, choices: tuple[int, ...]) -> tuple[list[int], int]:
        own = [
            other
            for other in row.track.meetings
            if other in fixed
            if all(facts.is_certain(other, weeks & row.check.weeks) for weeks in choices)
        ]
        return own, union(map(facts.cover, own))

    for number in sorted(meetings):
        sitting = facts.index.sittings[number]
        rows = [taken(b, sitting.choices) for b in facts.bonds_of(number) if b.check.keeps_apart]
        slots = union(slots for _, slots in rows)
        if not facts.starts(number) & ~union(slots >> n for n in range(facts.duration(number))):
            own = {n for others, _ in rows for n in others if facts.cover(n) & facts.cover(number)}
            names = listing(facts.index.lesson_labels(own), 4)
            sentence = (
                f"Every time that is open to {facts.index.label(number)} is taken "
                f"by meetings that cannot move: {names}."
            )
            again = partial(_is_still_shut_out, number, own)
            yield Proof(sentence, {number, *own}, "lessons", sitting.lesson.id, again)


def _is_still_shut_out(number: int, others: set[int], facts: Facts) -> bool:
    return any(_shut_out(facts, [number], _fixed(facts, others)))
