"""Rules between meetings that no starts can keep together, found by arc consistency."""

from collections import defaultdict, deque
from collections.abc import Collection, Iterable, Iterator
from functools import cache, lru_cache, partial, reduce
from operator import and_

from scheduler.basics import listing
from scheduler.diagnosis.facts import Facts, Proof, union
from scheduler.encoding.bonds import Bond
from scheduler.encoding.checks import Link
from scheduler.kernels.bits import run_of
from scheduler.kernels.measures import pair_units
from scheduler.rules.families import PairRelation

# A link, and whether the meeting is its second. None keeps the two from overlapping.
Tie = tuple[Link, bool] | None
Ties = dict[int, dict[int, set[Tie]]]  # by a meeting, and then by the other


def related(facts: Facts, bonds: Iterable[Bond], among: Collection[int]) -> Ties:
    """The hard relations that hold between meetings, whatever weeks the search picks."""
    ties: Ties = defaultdict(lambda: defaultdict(set))
    for bond in bonds:
        if isinstance(family := bond.check.families[0], PairRelation):
            link = facts.checks.link(family, bond.track)
            for one, other in facts.checks.pairs(family, bond.track):
                if (
                    one in among
                    and other in among
                    and facts.surely_meet(one, other, bond.check.weeks)
                ):
                    ties[one][other].add((link, False))
                    ties[other][one].add((link, True))
    return ties


class Pairs:
    def __init__(self, facts: Facts) -> None:
        self._facts, self._index = facts, facts.index
        self._partners, self._supported = cache(self._find_partners), cache(self._find_supported)

    def contradictions(self, possible: set[int]) -> Iterator[Proof]:
        index = self._index
        for meetings in self._dead_ends(self._facts, self._facts.bonds.hard, possible):
            names = listing([index.label(number) for number in sorted(meetings)], 4)
            sentence = f"No times for {names} keep all of their rules."
            lesson = index.sittings[min(meetings)].lesson.id
            yield Proof(sentence, meetings, "lessons", lesson, partial(self._is_stuck, meetings))

    def _is_stuck(self, meetings: set[int], facts: Facts) -> bool:
        bonds = dict.fromkeys(bond for number in meetings for bond in facts.bonds_of(number))
        return any(self._dead_ends(facts, bonds, meetings))

    def _dead_ends(
        self, facts: Facts, bonds: Iterable[Bond], among: set[int]
    ) -> Iterator[set[int]]:
        """Each meeting that is left with no start, with all that narrowed its choice."""
        ties = related(facts, bonds, among)
        rows = {n: {b for b in facts.bonds_of(n) if b.check.keeps_apart} for n in ties}
        for one, others in ties.items():
            for other, own in others.items():
                if any(
                    facts.surely_meet(one, other, row.check.weeks)
                    for row in rows[one] & rows[other]
                ):
                    own.add(None)
        starts = {number: facts.starts(number) for number in ties}
        blame = {number: {number} for number in ties}
        queue, queued, spent = deque(ties), set(ties), set[int]()
        while queue:
            queued.remove(one := queue.popleft())
            for other, own in ties[one].items():
                if other in spent or not spent.isdisjoint(blame[one]):
                    continue
                lengths = facts.duration(one), facts.duration(other)
                kept = self._supported(starts[other], starts[one], lengths, frozenset(own))
                if kept != starts[other]:
                    starts[other], blame[other] = kept, blame[other] | blame[one]
                    if not kept:
                        spent |= blame[other]
                        yield blame[other]
                    elif other not in queued:
                        queued.add(other)
                        queue.append(other)

    def _find_supported(
        self, wanted: int, starts: int, lengths: tuple[int, ...], ties: frozenset[Tie]
    ) -> int:
        """Those of the other meeting's starts that go with one of this one's."""
        left, from_the_end = wanted, False
        while starts and left:
            # The earliest and the latest start between them mostly allow everything.
            start = (starts if from_the_end else starts & -starts).bit_length() - 1
            starts, from_the_end = starts ^ 1 << start, not from_the_end
            left &= ~reduce(and_, (self._partners(tie, start, lengths) for tie in ties))
        return wanted & ~left

    def _find_partners(self, tie: Tie, start: int, lengths: tuple[int, ...]) -> int:
        """The starts of the other meeting that keep the tie."""
        periods, teaching = self._index.periods, self._index.teaching
        day, own = start // periods, run_of(start % periods, lengths[0])
        return union(
            _keeping(tie, own, other - day, lengths[1], periods, teaching[day]) << other * periods
            for other in range(self._index.days)
        )


@lru_cache(maxsize=2**16)
def _keeping(tie: Tie, own: int, days_later: int, length: int, periods: int, teaching: int) -> int:
    """The periods of one day at which the other meeting may start."""

    def breaks(other: int) -> int:
        if tie is None:
            return 0 if days_later else own & other
        if tie[1]:
            return pair_units(tie[0], -days_later, other, own, teaching)
        return pair_units(tie[0], days_later, own, other, teaching)

    return union(1 << period for period in range(periods) if not breaks(run_of(period, length)))
