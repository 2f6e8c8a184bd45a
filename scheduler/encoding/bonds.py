"""The checks as each meeting and each room sees them."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property

from scheduler.basics import Record
from scheduler.encoding.checks import Check, Checks
from scheduler.encoding.tracks import Track
from scheduler.rules import Covers
from scheduler.rules.families import PairRelation


class Cause(Record):
    """A rule as it bears on one teacher, group, room, course, lesson or meeting."""

    rule: int | None  # its place among the problem's rules; None: always in force
    covers: Covers
    subject: str
    sentence: str


@dataclass(eq=False, slots=True)
class Bond:
    check: Check
    track: Track


class Bonds:
    def __init__(self, checks: Checks) -> None:
        self.checks, self.index = checks, checks.index
        self.of_room: dict[int, list[Check]] = defaultdict(list)
        for check in (own for own in checks.all if own.covers == "rooms" and own.weight != 0):
            for track in check.tracks:
                self.of_room[self.index.room_numbers[track.subject]].append(check)

    @cached_property
    def hard(self) -> list[Bond]:
        return self._merged(check for check in self.checks.all if check.weight is None)

    @cached_property
    def hard_of(self) -> list[list[Bond]]:
        return self._by_meeting(self.hard)

    @cached_property
    def soft_of(self) -> list[list[Bond]]:
        return self._by_meeting(self._merged(check for check in self.checks.all if check.weight))

    def cause(self, check: Check, subject: str) -> Cause:
        label = self.index.labels[check.covers][subject]
        sentence = f"{label} {check.predicate}" if check.predicate else check.sentence
        return Cause(rule=check.rule, covers=check.covers, subject=subject, sentence=sentence)

    @cached_property
    def locked(self) -> set[int]:
        hard = (check for check in self.checks.all if check.weight is None)
        locks = (check for check in hard if check.source and check.source.kind == "lock")
        return {number for check in locks for track in check.tracks for number in track.meetings}

    def _merged(self, checks: Iterable[Check]) -> list[Bond]:
        """Many leaves of a group attend the same, and then one track stands for them all."""
        bonds = []
        for check in (check for check in checks if check.covers != "rooms"):
            if check.covers != "groups":
                bonds += [Bond(check, track) for track in check.tracks]
                continue
            alike: dict[Hashable, Track] = {}
            for track in check.tracks:
                known = alike.get(key := (track.subject, self.checks.likeness(track)))
                alike[key] = track._replace(share=known.share + track.share) if known else track
            bonds += [Bond(check, track) for track in alike.values()]
        return bonds

    def _by_meeting(self, bonds: list[Bond]) -> list[list[Bond]]:
        of_meeting: list[list[Bond]] = [[] for _ in self.index.sittings]
        for bond in bonds:
            family, meetings = bond.check.families[0], bond.track.meetings
            if isinstance(family, PairRelation) and bond.check.looks_beyond:
                pairs = self.checks.pairs(family, bond.track)
                meetings = tuple({number for pair in pairs for number in pair})
            for number in meetings:
                of_meeting[number].append(bond)
        return of_meeting
