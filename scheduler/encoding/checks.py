"""Everything that a timetable is held to, lowered to families.

The search, the score and the explanations all start from this one list.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import combinations, pairwise, product
from typing import NamedTuple

import numpy as np

from scheduler import limits
from scheduler.encoding.tracks import Person, Track, Tracks
from scheduler.kernels.bits import run_of
from scheduler.kernels.model import Array
from scheduler.problem import Index, Room, RoomNeed
from scheduler.rules import KINDS, Covers, Rule
from scheduler.rules.families import (
    TYING,
    DayMeasure,
    DayPattern,
    Family,
    Fellows,
    PairRelation,
    RoomCount,
    RoomTable,
    SlotCapacity,
    StartTable,
    Tagged,
    Tally,
    TallyMeasure,
)
from scheduler.rules.kind import Setting
from scheduler.rules.room_catalog import RoomCatalog
from scheduler.slots import DayMasks
from scheduler.weeks import describe_weeks, week_classes, week_set


@dataclass(eq=False)
class Check:
    sentence: str
    predicate: str  # the sentence without its subject; empty if it is about all of them at once
    unit: str
    covers: Covers
    tracks: list[Track]
    families: list[Family]
    weeks: int
    weight: float | None = None  # None: hard
    rule: int | None = None  # its place among the problem's rules; None: always in force
    window: int = -1  # the mask of the periods that count
    singles_out: bool = False  # it may treat two meetings of one lesson differently
    source: Rule | None = None  # stated or implied; None: built in

    @cached_property
    def identity(self) -> str:
        """The same for the same rule, wherever it stands among other rules."""
        return self.source.model_dump_json() if self.source else self.sentence

    @cached_property
    def is_table(self) -> bool:
        """Each meeting has its own cost, whatever else is placed."""
        return isinstance(self.families[0], StartTable | RoomTable)

    @cached_property
    def only_adds(self) -> bool:
        """More meetings never make it cost less."""
        return self.is_table or isinstance(self.families[0], SlotCapacity | RoomCount)

    @cached_property
    def keeps_apart(self) -> bool:
        """No two meetings of a track may overlap."""
        apart = self.families[0] in (SlotCapacity(), Tally(TallyMeasure.OVERLAPS))
        return apart and self.weight is None

    @cached_property
    def ties(self) -> bool:
        """The meetings of a track move as one."""
        family = self.families[0]
        return isinstance(family, PairRelation) and family.relation in TYING and self.weight is None

    @cached_property
    def looks_beyond(self) -> bool:
        """It also measures meetings that are not in its tracks."""
        family = self.families[0]
        return isinstance(family, PairRelation) and isinstance(family.pairs, Fellows)

    @cached_property
    def takes_rooms(self) -> bool:
        last = self.families[-1]
        is_about_places = isinstance(last, Tally) and last.takes_places
        return is_about_places or isinstance(last, RoomTable | RoomCount)


class Pattern(NamedTuple):
    """A day pattern with all that it needs to know about one track in one week."""

    measure: int
    spare: int
    if_free: int
    daily: int
    weekly: int
    window: int
    lunch: int  # the window in which so many free periods are lunch, and not gaps
    skipped: DayMasks  # periods that are passed over as if they were not there


class Link(NamedTuple):
    """A pair relation with all that it needs to know about one track."""

    relation: int
    least: int
    most: int


class Checks:
    def __init__(self, index: Index, tracks: Tracks | None = None) -> None:
        self.index = index
        self._tracks = tracks or Tracks(index)
        self.room_catalog = RoomCatalog(index.problem.rooms, index.problem.lessons)
        self._week_classes = cache(self._split_weeks)
        self.start_units = cache(self._count_start_units)
        self.room_units = cache(self._count_room_units)
        rules = index.problem.rules
        stated = [(rule, self.lowered(rule, n)) for n, rule in enumerate(rules) if rule.active]
        implied = [self.lowered(rule) for rule in self._implied(stated)]
        self.all = [*self._built_in(), *implied, *(check for _, check in stated)]
        self._closures: dict[Person, list[tuple[int, DayMasks]]] = defaultdict(list)
        self._lunches: dict[Person, list[tuple[int, int, int]]] = defaultdict(list)
        for rule, check in stated:
            if not rule.tag:
                self._note_time_off(check)

    def _note_time_off(self, check: Check) -> None:
        for person in (track.person for track in check.tracks if track.person is not None):
            match check.families[0]:
                case StartTable(avoided, starts_only=False) if check.weight is None:
                    self._closures[person].append((check.weeks, avoided))
                case DayPattern(DayMeasure.NO_PAUSE, int(periods)) if check.weight != 0:
                    self._lunches[person].append((check.weeks, check.window, periods))

    def _count_start_units(self, family: StartTable, duration: int) -> Array:
        """A meeting's units at each start."""
        length = 1 if family.starts_only else duration
        runs = [run_of(period, length) for period in range(self.index.periods)]
        return np.array([(run & avoided).bit_count() for avoided in family.avoided for run in runs])

    def _count_room_units(self, family: RoomTable, need: RoomNeed) -> Array:
        """A need's units in each room."""
        return np.array([family.units(need, room) for room in self.index.rooms], np.int64)

    def likeness(self, track: Track) -> Hashable:
        """Equal for tracks that every check measures alike."""
        return track.meetings, self.time_off(track.person)

    def time_off(self, person: Person) -> Hashable:
        """All that one rule can mean for the measure of another."""
        return tuple(self._closures.get(person, ())), tuple(self._lunches.get(person, ()))

    def week_classes(self, check: Check, track: Track) -> list[int]:
        """The check's weeks, split wherever the track's meetings or availability differ."""
        return self._week_classes(check.weeks, track.meetings, track.person)

    def _split_weeks(self, whole: int, meetings: tuple[int, ...], person: Person) -> list[int]:
        sittings = self.index.sittings
        sets = {weeks for number in meetings for weeks in sittings[number].choices}
        sets.update(weeks for weeks, _ in self._closures.get(person, ()))
        sets.update(weeks for weeks, *_ in self._lunches.get(person, ()))
        return week_classes(whole, sets)

    def open_periods(self, track: Track, weeks: int) -> DayMasks:
        """The teaching periods that no hard rule closes to the track's person, in a week class."""
        masks = self.index.teaching
        for closed_weeks, closed in self._closures.get(track.person, ()):
            if closed_weeks & weeks:
                masks = tuple(mask & ~shut for mask, shut in zip(masks, closed, strict=True))
        return masks

    def pattern(self, check: Check, family: DayPattern, track: Track, weeks: int) -> Pattern:
        measure, daily, weekly = family.measure, family.daily, family.weekly
        if daily is None or weekly is None:
            open_days = sum(map(bool, self.open_periods(track, weeks)))
        if daily is None:
            sittings = (self.index.sittings[number] for number in track.meetings)
            load = sum(s.meeting.duration for s in sittings if sum(s.choices) & weeks)
            # No day reaches the cap, which keeps the number within the kernels' field.
            daily = min(-(-load // max(1, open_days)), 2 * limits.PERIODS)
        if weekly is None:
            weekly = -daily * open_days
        lunches = self._lunches.get(track.person, ()) if measure == DayMeasure.GAPS else ()
        _, lunch, periods = next((own for own in lunches if own[0] & weeks), (0, 0, 0))
        is_personal = measure in (DayMeasure.GAPS, DayMeasure.LATE)
        counted = self.open_periods(track, weeks) if is_personal else self.index.teaching
        whole_day = (1 << self.index.periods) - 1
        skipped = tuple([whole_day & ~mask for mask in counted])
        return Pattern(int(measure), periods, 0, daily, weekly, check.window, lunch, skipped)

    def counted(self, check: Check, family: Tally) -> DayMasks:
        return tuple([mask & check.window for mask in family.counted or [-1] * self.index.days])

    def link(self, family: PairRelation, track: Track) -> Link:
        most = family.most
        if most is None:
            most = min(sum(self.index.sittings[n].meeting.duration for n in track.meetings), 127)
        return Link(int(family.relation), family.least, most)

    def pairs(self, family: PairRelation, track: Track) -> Iterable[tuple[int, int]]:
        """The meetings that a relation holds between, each pair with its first one first."""
        meetings, tracks = track.meetings, self._tracks
        match family.pairs:
            case Tagged(first, second):
                pairs = product(tracks.tagged(meetings, first), tracks.tagged(meetings, second))
                return [(one, other) for one, other in pairs if one != other]
            case Fellows(through, come_first):
                return [
                    (fellow, own) if come_first else (own, fellow)
                    for own in meetings
                    for fellow in tracks.sharing(own, through)
                ]
            case "in turn":
                return pairwise(meetings)
        return combinations(meetings, 2)

    def lowered(self, rule: Rule, number: int | None = None) -> Check:
        index, tracks = self.index, self._tracks.of_rule(rule)
        if rule.terms.ordinary_only:
            tracks = [t._replace(meetings=self._filter_ordinary(t.meetings)) for t in tracks]
            tracks = [track for track in tracks if track.meetings]
        setting = Setting(index.days, index.periods, rule.weight is None, self.room_catalog)
        return Check(
            rule.sentence(index.wording),
            rule.predicate(index.wording) if rule.is_for_each else "",
            rule.terms.unit,
            rule.covers,
            tracks,
            rule.terms.lower(setting),
            week_set(rule.weeks, index.problem.weeks),
            rule.weight,
            number,
            rule.window if rule.has_window else -1,
            rule.terms.singles_out(rule.covers),
            rule,
        )

    def _filter_ordinary(self, meetings: Iterable[int]) -> tuple[int, ...]:
        """The `meetings` whose first room need is ordinary."""
        sittings, is_ordinary = self.index.sittings, self.room_catalog.is_ordinary_need
        return tuple([n for n in meetings if any(map(is_ordinary, sittings[n].needs[:1]))])

    def _implied(self, stated: list[tuple[Rule, Check]]) -> Iterator[Rule]:
        """What a lesson asks of its rooms is a must wherever no rule says otherwise."""
        problem, all_weeks = self.index.problem, self.index.all_weeks
        for name in (name for name, kind in KINDS.items() if kind.implied):
            bare = {lesson.id: all_weeks for lesson in problem.lessons}
            for rule, check in stated:
                if rule.kind == name:
                    for track in check.tracks:
                        bare[track.subject] &= ~check.weeks
            for weeks in sorted(set(bare.values()) - {0}):
                only = tuple(lesson for lesson, own in bare.items() if own == weeks)
                yield Rule(
                    kind=name,
                    covers="lessons",
                    only=only if len(only) < len(bare) else (),
                    weeks="all" if weeks == all_weeks else describe_weeks(weeks, problem.weeks),
                )

    def _built_in(self) -> Iterator[Check]:
        closed = StartTable(tuple(~mask for mask in self.index.teaching))
        unlisted = RoomTable(_is_unlisted)
        combined = [room.id for room in self.index.rooms if room.parts]
        clash = SlotCapacity()
        demands: list[tuple[Covers, str, str, Family]] = [
            ("teachers", "be in one place at a time", "double booking", clash),
            ("groups", "be in one place at a time", "double booking", clash),
            ("rooms", "hold one meeting at a time", "double booking", clash),
            ("lessons", "have one meeting at a time", "double booking", clash),
            ("lessons", "keep to teaching periods", "period in a break or after hours", closed),
            ("lessons", "keep to the rooms that it names", "other room", unlisted),
        ]
        for covers, demand, unit, family in demands:
            words = f"Every {covers[:-1]} must {demand}.", f"must {demand}."
            tracks = self._tracks.covered(covers, exempt=combined if covers == "rooms" else ())
            yield Check(*words, unit, covers, tracks, [family], self.index.all_weeks)


def _is_unlisted(need: RoomNeed, room: Room) -> bool:
    if not room.id:
        return not need.optional
    return bool(need.rooms or room.parts) and room.id not in need.rooms
