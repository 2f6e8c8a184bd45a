"""What is proven impossible before any search. A problem that can be solved has no finding."""

from collections.abc import Collection, Hashable, Iterable
from functools import cache, cached_property
from itertools import islice

from scheduler.basics import Record
from scheduler.diagnosis.crowding import crowded_rooms, crowded_times
from scheduler.diagnosis.days import Days
from scheduler.diagnosis.facts import Facts, Proof, bits, union
from scheduler.diagnosis.locks import clashing_locks
from scheduler.diagnosis.pairs import Pairs
from scheduler.diagnosis.stranded import stranded
from scheduler.encoding.bonds import Bonds, Cause
from scheduler.encoding.checks import Check
from scheduler.rules import Covers

MOST_RETRIALS = 3000  # meetings, summed over the times that one proof is tried again


class Finding(Record):
    sentence: str
    covers: Covers
    subject: str  # whose form is the likeliest to mend it
    meetings: tuple[str, ...]  # they cannot all be placed
    causes: tuple[Cause, ...]  # the stated rules that it rests on


class Proofs:
    def __init__(self, bonds: Bonds) -> None:
        self.facts, self.finding = Facts(bonds), cache(self._finding)

    @cached_property
    def all(self) -> list[Proof]:
        facts = self.facts
        alone = list(stranded(facts))
        possible = set(range(len(facts.index.sittings))).difference(*(p.meetings for p in alone))
        provers = (
            clashing_locks,
            crowded_times,
            crowded_rooms,
            lambda facts, meetings: Days(facts).contradictions(meetings),
            lambda facts, meetings: Pairs(facts).contradictions(meetings),
        )
        known: dict[frozenset[int], Proof] = {}
        for proof in (proof for prove in provers for proof in prove(facts, possible)):
            first = known.setdefault(key := frozenset(proof.meetings), proof)
            known[key] = first._replace(least=max(first.least, proof.least))
        return [*alone, *known.values()]

    def least_unplaced(self, among: Collection[int]) -> int:
        """How many of these meetings no timetable can place."""
        counted, least = set[int](), 0
        for proof in sorted(self.all, key=lambda proof: (-proof.least, len(proof.meetings))):
            if all(number in among and number not in counted for number in proof.meetings):
                counted.update(proof.meetings)
                least += proof.least
        return least

    @cached_property
    def of_meeting(self) -> dict[int, int]:
        """The place of the smallest proof that each meeting is in, which says most about it."""
        places = sorted(range(len(self.all)), key=lambda place: -len(self.all[place].meetings))
        return {number: place for place in places for number in self.all[place].meetings}

    @cached_property
    def findings(self) -> tuple[Finding, ...]:
        """Of those that recur, only the worst."""
        worst: dict[Hashable, int] = {}
        for place, proof in enumerate(self.all):
            key = (proof.covers, proof.subject) if proof.around else place
            if proof.least > self.all[worst.setdefault(key, place)].least:
                worst[key] = place
        return tuple(map(self.finding, worst.values()))

    def _finding(self, place: int) -> Finding:
        proof, sittings = self.all[place], self.facts.index.sittings
        return Finding(
            sentence=proof.sentence,
            covers=proof.covers,
            subject=proof.subject,
            meetings=tuple(sittings[number].meeting.id for number in sorted(proof.meetings)),
            causes=self._causes(proof),
        )

    def _causes(self, proof: Proof) -> tuple[Cause, ...]:
        facts, bonds = self.facts, self.facts.bonds
        rooms = union(rooms for number in proof.meetings for rooms in facts.rooms(number))
        suspects = dict.fromkeys(
            [(b.check, b.track.subject) for n in sorted(proof.meetings) for b in bonds.hard_of[n]]
            + [(c, facts.index.rooms[r].id) for r in bits(rooms) for c in bonds.of_room.get(r, ())]
        )
        stated = (check for check, _ in suspects if check.rule is not None and check.weight is None)
        needed = self._needed(proof, stated)
        causes: dict[Check, list[Cause]] = {check: [] for check in needed}
        for check, subject in (suspect for suspect in suspects if suspect[0] in needed):
            causes[check].append(bonds.cause(check, subject))
        # Of a rule for every teacher, the teacher in question is the one to name.
        return tuple(
            dict.fromkeys(
                cause
                for own in causes.values()
                for cause in [c for c in own if (c.covers, c.subject) == proof[2:4]] or own
            )
        )

    def _needed(self, proof: Proof, checks: Iterable[Check]) -> list[Check]:
        """Waive ever smaller parts of the rules, for as long as the shortfall stays the same."""
        shortfall, waived = proof.shortfall(self.facts), set[Check]()
        parts = [suspects := list(dict.fromkeys(checks))]
        for part in islice(parts, max(20, MOST_RETRIALS // len(proof.meetings))):
            if proof.shortfall(self.facts.without(waived.union(part))) >= shortfall:
                waived.update(part)
            elif part[1:]:
                parts += [part[: len(part) // 2], part[len(part) // 2 :]]
        return [check for check in suspects if check not in waived]
