"""Meetings that together need more slots, or more time in rooms, than they share."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache, partial
from typing import NamedTuple

from scheduler.basics import listing, plural
from scheduler.diagnosis.facts import Facts, Proof, bits, fewest_to_leave, union
from scheduler.diagnosis.matching import overflowing
from scheduler.encoding.bonds import Bond
from scheduler.rules import Covers
from scheduler.weeks import week_classes


class Claim(NamedTuple):
    meeting: int
    places: int  # a mask
    taken: int  # so many of them


Claims = Callable[[Facts, Sequence[int]], list[Claim]]


class Crowd(NamedTuple):
    meetings: list[int]
    wanted: int
    places: int
    least: int  # of the meetings must stay out
    shortfall: Callable[[Facts], int]

    def proof(self, sentence: str, covers: Covers, subject: str, around: Sequence[int]) -> Proof:
        return Proof(sentence, self.meetings, covers, subject, self.shortfall, self.least, around)


def crowded_times(facts: Facts, possible: set[int]) -> Iterator[Proof]:
    seen = set()
    for bond in (bond for bond in facts.bonds.hard if _is_a_row(facts, bond)):
        for weeks in facts.checks.week_classes(bond.check, bond.track):
            row = tuple(
                n for n in bond.track.meetings if n in possible and facts.is_certain(n, weeks)
            )
            if row[1:] and row not in seen:
                seen.add(row)
                yield from _crowds_of_row(facts, bond, weeks, row)


def _is_a_row(facts: Facts, bond: Bond) -> bool:
    """The row of a lesson adds nothing to those of its teachers and groups."""
    check, meetings = bond.check, bond.track.meetings
    if not (check.keeps_apart and meetings[1:]):
        return False
    lesson = facts.index.sittings[meetings[0]].lesson
    is_own = check.covers == "lessons" and check.rule is None
    return not (is_own and (lesson.teachers or lesson.groups))


def _crowds_of_row(facts: Facts, bond: Bond, weeks: int, row: Sequence[int]) -> Iterator[Proof]:
    check, subject, when = bond.check, bond.track.subject, facts.when(weeks)
    who = facts.index.labels[check.covers][subject]
    longest = max(map(facts.duration, row))
    # Wherever the others are, each rules out only so many of a meeting's starts.
    ruled_out = sum(map(facts.duration, row)) + (longest - 1) * len(row)
    if min(facts.starts(number).bit_count() for number in row) >= ruled_out:
        return
    for length in sorted({1, *map(facts.duration, row)}):

        def claims(facts: Facts, meetings: Sequence[int], length: int = length) -> list[Claim]:
            return [] if check in facts.waived else _time_claims(facts, meetings, length)

        for crowd in _crowds(facts, claims, row):
            wanted, count = _amount(crowd.wanted, length), crowd.places.bit_count()
            sentence = f"{who} has {wanted} {when}, but only {count} open."
            if check.rule is not None or len(crowd.meetings) < len(claims(facts, row)):
                lessons = listing(facts.index.lesson_labels(crowd.meetings), 4)
                whose = f" of {who}" if check.rule is None else ""
                sentence = f"{lessons}: {wanted}{whose} {when} must fit into {count} open."
            yield crowd.proof(sentence, check.covers, subject, bond.track.meetings)


def crowded_rooms(facts: Facts, possible: set[int]) -> Iterator[Proof]:
    index = facts.index
    housed = [number for number in sorted(possible) if index.sittings[number].needs]
    sets = {weeks for number in housed for weeks in index.sittings[number].choices}
    sets.update(check.weeks for checks in facts.bonds.of_room.values() for check in checks)
    for weeks in week_classes(index.all_weeks, sets):
        meetings = [number for number in housed if facts.is_certain(number, weeks)]
        for length in sorted({1, *map(facts.duration, meetings)}):
            claims = partial(_room_claims, length=length, weeks=weeks)
            for crowd in _crowds(facts, claims, meetings):
                yield _proof_of_rooms(facts, crowd, length, weeks)


def _proof_of_rooms(facts: Facts, crowd: Crowd, length: int, weeks: int) -> Proof:
    index = facts.index
    rooms = [index.rooms[room] for room in sorted({n // facts.slots for n in bits(crowd.places)})]
    where = listing([index.labels["rooms"][room.id] for room in rooms], 4, "or")
    kind = rooms[0].type
    if kind and rooms[1:] and rooms == [room for room in index.rooms if room.type == kind]:
        where = f"the {len(rooms)} rooms of the type “{kind}”"
    lessons = listing(index.lesson_labels(crowd.meetings), 4)
    wanted, count = f"{_amount(crowd.wanted, length)} {facts.when(weeks)}", crowd.places.bit_count()
    sentence = f"{lessons}: {wanted} must fit into {count} open in {where}."
    return crowd.proof(sentence, "rooms", rooms[0].id, crowd.meetings)


def _amount(count: int, length: int) -> str:
    return (
        plural(count, "period") if length == 1 else f"{plural(count, 'block')} of {length} periods"
    )


def _crowds(facts: Facts, claims_of: Claims, meetings: Sequence[int]) -> Iterator[Crowd]:
    claims, demands = claims_of(facts, meetings), Counter[int]()
    for claim in claims:
        demands[claim.places] += claim.taken
    for masks in overflowing(demands):
        places, counts = union(masks), Counter[int]()
        for claim in (claim for claim in claims if not claim.places & ~places):
            counts[claim.meeting] += claim.taken
        wanted, own = counts.total(), list(counts)
        if least := fewest_to_leave(counts.values(), places.bit_count()):
            yield Crowd(own, wanted, places, least, partial(_shortfall, claims_of, own))


def _shortfall(claims_of: Claims, meetings: Sequence[int], facts: Facts) -> int:
    return sum(c.wanted - c.places.bit_count() for c in _crowds(facts, claims_of, meetings))


def _time_claims(facts: Facts, meetings: Sequence[int], length: int) -> list[Claim]:
    """A meeting of `length` periods holds exactly one of every so many, so those are counted."""
    covers = {n: facts.cover(n) for n in meetings if facts.duration(n) >= length}
    marks = _marks(union(covers.values()), length, facts.index.periods)
    return [Claim(n, cover & marks, facts.duration(n) // length) for n, cover in covers.items()]


@lru_cache(maxsize=4096)
def _marks(slots: int, length: int, periods: int) -> int:
    """Every so many slots of each unbroken run."""
    if length == 1:
        return slots
    marks = run = 0
    for slot in bits(slots):
        run = run + 1 if slot % periods and slots >> slot - 1 & 1 else 1
        marks |= (run % length == 0) << slot
    return marks


def _room_claims(facts: Facts, meetings: Sequence[int], length: int, weeks: int) -> list[Claim]:
    """A place is a slot of a room: the slots of the first room, then of the second, and so on."""

    @cache
    def hours(rooms: int) -> tuple[int, int]:
        firsts = {room: room * facts.slots for room in bits(rooms)}
        opened = (facts.room_starts(1 << room, 1, (weeks,)) << at for room, at in firsts.items())
        return union(1 << at for at in firsts.values()), union(opened)

    @cache
    def places(rooms: int, slots: int) -> int:
        firsts, opened = hours(rooms)
        return firsts * slots & opened

    return [
        Claim(claim.meeting, places(rooms, claim.places), claim.taken)
        for claim in _time_claims(facts, meetings, length)
        for rooms in facts.rooms(claim.meeting)
        if not rooms & facts.unbooked
    ]
