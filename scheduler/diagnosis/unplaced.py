"""Why each meeting of a timetable is unplaced: a proof, or what is in the way of all its starts."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property

from scheduler.basics import Record
from scheduler.diagnosis.findings import Proofs
from scheduler.editing.arranging import Arranger, Outcome
from scheduler.editing.board import Board
from scheduler.encoding.bonds import Cause
from scheduler.problem.index import Spots

MOST_EXAMINED = 25  # meetings whose every start is tried; the others are explained on demand
NOT_FOUND = "No place was found for it, which is not to say that there is none."
HAS_A_PLACE = "There is a free place for it."


class LeftOut(Record):
    meeting: str
    lesson: str
    label: str
    is_proven: bool  # no timetable holds all the meetings of a finding that it is part of
    reason: str
    causes: tuple[Cause, ...]  # the rules of that finding, or else a few that bar every start
    source_conflict: str = ""  # why its placement in the imported files was not kept


def keeping_out(outcomes: Iterable[Outcome]) -> tuple[Cause, ...]:
    """A small set of rules, of which each illegal start breaks one."""
    left = [[breach.cause for breach in own.breaches] for own in outcomes if own.breaches]
    chosen = []
    while left:
        counts = Counter(cause for causes in left for cause in dict.fromkeys(causes))
        chosen.append(counts.most_common(1)[0][0])
        left = [causes for causes in left if chosen[-1] not in causes]
    return tuple(chosen)


class Unplaced:
    def __init__(self, proofs: Proofs, spots: Spots) -> None:
        self._proofs, self._spots, self._index = proofs, spots, proofs.facts.index

    def all(self, examine: bool) -> list[LeftOut]:
        """Starts can only be examined in a timetable that keeps the hard rules."""
        numbers = [n for n in range(len(self._index.sittings)) if n not in self._spots]
        if examine and len(numbers) <= MOST_EXAMINED and self._all_fit(numbers):
            return [self._left_out(number, HAS_A_PLACE) for number in numbers]
        unproven = [number for number in numbers if number not in self._proofs.of_meeting]
        examined = set(unproven[: MOST_EXAMINED * examine])
        return [self.explain(number, number in examined) for number in numbers]

    def _all_fit(self, numbers: list[int]) -> bool:
        """As after unplacing by hand. Then nothing is impossible, and no proof need be sought."""
        board = self._arranger.board
        with board.lifted(numbers):
            for number in numbers:
                outcomes = (own for _, own in self._arranger.starts(number, priced=False))
                if not (legal := next((own for own in outcomes if not own.breaches), None)):
                    return False
                board.put(number, legal.moves[number])
        return True

    def explain(self, number: int, examine: bool = True) -> LeftOut:
        if number in self._proofs.of_meeting:
            finding = self._proofs.finding(self._proofs.of_meeting[number])
            return self._left_out(number, finding.sentence, finding.causes, is_proven=True)
        if not examine:
            return self._left_out(number, NOT_FOUND)
        outcomes = [own for _, own in self._arranger.starts(number, priced=False)]
        if all(outcome.breaches for outcome in outcomes):
            return self._left_out(number, NOT_FOUND, keeping_out(outcomes))
        ties = self._ties(number)
        return self._left_out(number, NOT_FOUND if ties else HAS_A_PLACE, ties)

    def _left_out(
        self, number: int, reason: str, causes: tuple[Cause, ...] = (), is_proven: bool = False
    ) -> LeftOut:
        meeting, lesson, *_ = self._index.sittings[number]
        return LeftOut(
            meeting=meeting.id,
            lesson=lesson.id,
            label=self._index.labels["lessons"][lesson.id],
            is_proven=is_proven,
            reason=reason,
            causes=causes,
        )

    def _ties(self, number: int) -> tuple[Cause, ...]:
        """The search places tied meetings all or none, so one may be out for another's sake."""
        bonds = self._proofs.facts.bonds
        return tuple(
            bonds.cause(bond.check, bond.track.subject)
            for bond in bonds.hard_of[number]
            if bond.check.ties
            and sum(other not in self._spots for other in bond.track.meetings) > 1
        )

    @cached_property
    def _arranger(self) -> Arranger:
        return Arranger(Board(self._proofs.facts.bonds, self._spots))
