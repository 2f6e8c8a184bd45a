"""Pack a problem into the arrays of a Model, and read its chromosomes as placements."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from functools import reduce
from operator import itemgetter, or_
from typing import Any

import numpy as np

from scheduler.encoding.checks import Checks
from scheduler.encoding.gathering import Gathered, Row
from scheduler.encoding.implying import rows_of_fixed_rooms, with_needed_periods
from scheduler.encoding.tables import Numbering, Tables
from scheduler.encoding.ties import Ties
from scheduler.kernels import model as layouts
from scheduler.kernels.model import LOCKED, NONE, Array, Model
from scheduler.problem.index import Spot, Spots
from scheduler.slots import DayMasks
from scheduler.weeks import week_classes

Span = tuple[int, int]


class Encoding:
    def __init__(self, checks: Checks) -> None:
        self.index = checks.index
        self.gathered = gathered = Gathered(checks)
        self.tables = tables = Tables(gathered)
        self.ties = Ties(gathered)
        self._masks = Numbering[DayMasks]()
        self._lists: list[int] = []
        self._spans: dict[tuple[int, ...], Span] = {}
        self._pack_rows()
        self._pack_pairs()
        self._pack_needs()
        self._pack_tallies()
        self._find_starts()
        self.model = Model(
            slots=self._slots(),
            meetings=self._meetings(),
            variants=self._variants(),
            rows=np.array(self._rows, layouts.ROW),
            terms=np.array(self._terms, layouts.TERM),
            pairs=np.array(self._pairs, layouts.PAIR),
            tallies=np.array(self._tallies, layouts.TALLY),
            rooms=self._rooms(),
            needs=np.array(self._needs, layouts.NEED),
            room_sets=np.array(self._room_sets, layouts.ROOM_SET),
            lists=np.array(self._lists, np.uint32),
            start_costs=tables.start_costs,
            room_costs=tables.room_costs,
            room_hours=tables.room_hours,
            day_masks=np.array(list(self._masks), np.int64).reshape(-1, self.index.days),
            placeable=self._placeable(),
        )

    def spots(self, genes: Array) -> Spots:
        fields = (genes[name].tolist() for name in ("start", "variant", "rooms"))
        return {
            meeting: Spot(
                start // self.index.periods,
                start % self.index.periods,
                self.gathered.variants[variant].weeks,
                tuple(rooms[: len(self.tables.room_tables[variant])]),
            )
            for meeting, (start, variant, rooms) in enumerate(zip(*fields, strict=True))
            if start != NONE
        }

    def genes(self, spots: Spots) -> Array:
        """The reverse. A spot may break rules, and may lack its rooms."""
        genes, variants = layouts.blank_chromosome(self.model), self.gathered.variants
        starts, chosen, rooms = genes["start"], genes["variant"], genes["rooms"]
        for meeting, spot in spots.items():
            own = [v for v in self.gathered.variants_of[meeting] if variants[v].weeks == spot.weeks]
            combined = (v for v in own if variants[v].combined in spot.rooms[:1])
            starts[meeting] = spot.day * self.index.periods + spot.period
            chosen[meeting] = next(combined, own[0])
            rooms[meeting, : len(spot.rooms)] = spot.rooms
        return genes

    def _listed(self, numbers: Iterable[int]) -> Span:
        numbers = tuple(numbers)
        if numbers not in self._spans:
            self._spans[numbers] = _extend(self._lists, numbers)
        return self._spans[numbers]

    def _pack_rows(self) -> None:
        self._rows: list[tuple[Span, Span]] = []
        self._terms: list[tuple[int, ...]] = []
        self._clash_rows: dict[int, list[int]] = defaultdict(list)
        self._pattern_rows: dict[int, list[int]] = defaultdict(list)
        self._strict_rows: dict[int, set[int]] = defaultdict(set)
        for row in rows_of_fixed_rooms(self.gathered, self.tables):
            self.gathered.rows.setdefault(row, {})
        patterns = Numbering[Hashable]()
        covering = _covering(self.gathered.rows)
        for row, weights in self.gathered.rows.items():
            if not weights and row not in covering:
                continue
            number = len(self._rows)
            weights = with_needed_periods(self.gathered, row)
            terms = [
                (weight, *pattern[:-1], self._masks[pattern.skipped], number, patterns[pattern])
                for (pattern, _), weight in weights.items()
            ]
            self._rows.append((_extend(self._terms, terms), self._listed(row)))
            for variant in row if row in covering else ():
                self._clash_rows[variant].append(number)
            for variant in row if weights else ():
                self._pattern_rows[variant].append(number)
            for variant in row if any(hard for _, hard in weights) else ():
                self._strict_rows[self.gathered.variants[variant].meeting].add(number)

    def _pack_pairs(self) -> None:
        variants = self.gathered.variants
        pairs_of: list[list[tuple[int, ...]]] = [[] for _ in variants]
        for ((one, other, (relation, *bounds)), _), weight in self.gathered.pairs.items():
            pairs_of[one].append((weight, relation, False, *bounds, other, variants[other].meeting))
            pairs_of[other].append((weight, relation, True, *bounds, one, variants[one].meeting))
        self._pairs: list[tuple[int, ...]] = []
        self._pair_spans = [
            _extend(self._pairs, sorted(own, key=itemgetter(1))) for own in pairs_of
        ]

    def _pack_needs(self) -> None:
        self._room_sets: list[tuple[int, int, Span]] = []
        sets_of: dict[tuple[int, int], list[int]] = defaultdict(list)
        for ((members, need, family), _), weight in self.gathered.room_sets.items():
            for variant in members:
                sets_of[variant, need].append(len(self._room_sets))
            self._room_sets.append((weight, family.most, self._listed(members)))
        candidates = [self._listed(rooms) for rooms in self.tables.candidates]
        self._needs: list[tuple[int, Span, Span, int, int]] = []
        self._first_needs = [
            _extend(
                self._needs,
                [
                    (t, candidates[t], self._listed(sets_of[variant, n]), NONE, 0)
                    for n, t in enumerate(own)
                ],
            )[0]
            for variant, own in enumerate(self.tables.room_tables)
        ]

    def _pack_tallies(self) -> None:
        self._tallies: list[tuple[Any, ...]] = []
        self._tallies_of: dict[int, list[int]] = defaultdict(list)
        for ((members, tally, counted), _), weight in self.gathered.tallies.items():
            for variant in members:
                self._tallies_of[variant].append(len(self._tallies))
            what = (tally.measure, tally.takes_places, tally.by_building, tally.daily, tally.weekly)
            self._tallies.append((weight, *what, self._masks[counted], self._listed(members)))

    def _find_starts(self) -> None:
        """A variant has no start if a need has no room; nor a leader where others can't follow."""
        tables, ties, variants_of = self.tables, self.ties, self.gathered.variants_of
        self._starts = [
            tables.starts[table] if all(tables.candidates[need] for need in needs) else ()
            for table, needs in zip(tables.start_table, tables.room_tables, strict=True)
        ]
        self._positions = self._starts.copy()
        for leader, *others in (members for members in ties.members.values() if members[1:]):
            own = ties.starts(leader)
            possible = set(range(len(own)))
            for other in others:
                allowed = {
                    start for variant in variants_of[other] for start in self._starts[variant]
                }
                possible &= {n for n, start in enumerate(ties.starts(other)) if start in allowed}
            for variant in variants_of[leader]:
                allowed = set(self._starts[variant])
                self._positions[variant] = tuple(n for n in sorted(possible) if own[n] in allowed)
                self._starts[variant] = tuple(sorted({own[n] for n in self._positions[variant]}))

    def _start_count(self, meeting: int) -> int:
        return sum(len(self._starts[variant]) for variant in self.gathered.variants_of[meeting])

    def _slots(self) -> Array:
        days, periods = enumerate(self.index.teaching), range(self.index.periods)
        slots = [(day, period, teaching) for day, teaching in days for period in periods]
        return np.array(slots, layouts.SLOT)

    def _rooms(self) -> Array:
        index = self.index
        rooms = [
            (0 if number in index.unbooked else -1, number, NONE if building is None else building)
            for number, building in enumerate(index.buildings)
        ]
        return np.array([*rooms[: index.no_room], (0, NONE, NONE)], layouts.ROOM)

    def _meetings(self) -> Array:
        ties = self.ties
        meetings = [
            (
                self.index.sittings[number].meeting.duration,
                LOCKED * (self._start_count(number) == 1),
                ties.leaders[number],
                self._listed(ties.members[ties.leaders[number]]),
                self._listed(ties.starts(number))[0],
                (variants.start, variants.stop),
                self._listed(sorted(self._strict_rows[number])),
            )
            for number, variants in enumerate(self.gathered.variants_of)
        ]
        return np.array(meetings, layouts.MEETING)

    def _variants(self) -> Array:
        tables, sittings, gathered = self.tables, self.index.sittings, self.gathered
        twins = Numbering[tuple[str | int, int, int]]()
        week_sets = {variant.weeks for variant in gathered.variants}
        layers = week_classes(self.index.all_weeks, week_sets)
        masks = {w: sum(1 << n for n, layer in enumerate(layers) if layer & w) for w in week_sets}
        variants = [
            (
                meeting,
                sittings[meeting].meeting.duration,
                len(tables.room_tables[variant]),
                twins[
                    meeting if meeting in gathered.singled_out else sittings[meeting].lesson.id,
                    weeks,
                    tables.start_table[variant],
                ],
                tables.start_table[variant],
                tables.hours_table[variant],
                self._first_needs[variant],
                masks[weeks],
                self._listed(self._starts[variant]),
                self._listed(self._positions[variant]),
                self._listed(self._clash_rows[variant]),
                self._listed(self._pattern_rows[variant]),
                self._pair_spans[variant],
                self._listed(self._tallies_of[variant]),
            )
            for variant, (meeting, weeks, _) in enumerate(gathered.variants)
        ]
        return np.array(variants, layouts.VARIANT)

    def _placeable(self) -> Array:
        """A meeting is hard if its fullest row is large beside its number of starts."""
        sizes = [end - first for _, (first, end) in self._rows]

        def load(meeting: int) -> int:
            rows = self._clash_rows[self.gathered.variants_of[meeting][0]]
            fullest = max((sizes[row] for row in rows), default=1)
            return fullest * self.index.sittings[meeting].meeting.duration

        hardness = {
            leader: (starts == 1, sum(map(load, members)) / starts)
            for leader, members in self.ties.members.items()
            if (starts := self._start_count(leader))
        }
        return np.array(sorted(hardness, key=hardness.__getitem__), np.int64)


def _extend(items: list[Any], more: Sequence[Any]) -> Span:
    items += more
    return len(items) - len(more), len(items)


def _covering(rows: Iterable[Row]) -> set[Row]:
    """Enough of the rows that any two variants which share a row share one of these."""
    covering = set()
    masks_of: dict[int, list[int]] = defaultdict(list)  # its chosen rows, as sets of bits
    for row in sorted(rows, key=len, reverse=True):
        mask = sum(1 << variant for variant in row)
        if row[1:] and any(mask & ~reduce(or_, masks_of[variant], 0) for variant in row):
            covering.add(row)
            for variant in row:
                masks_of[variant].append(mask)
    return covering
