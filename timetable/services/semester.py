"""A term's published versions, special days and dated changes, expanded into occurrences.

The pages, the API and the calendars all read `Semester.expand`.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime, time
from functools import cache, cached_property, lru_cache, partial
from typing import NamedTuple
from zoneinfo import ZoneInfo

from django.core.exceptions import ValidationError
from django.utils import timezone

from scheduler.dates import DAY, SpecialDay, week_start
from scheduler.ordering import sort_labels
from scheduler.problem import Index
from timetable.models import DatedChange, Term
from timetable.services.editions import Edition, published
from timetable.services.occurrences import Occurrence, Occurrences, OfDate, Status
from timetable.services.schedules import Mention, Selection
from timetable.services.versions import digest
from timetable.services.wording import labels

ByDay = Callable[[Edition], dict[int, list[tuple[int, int]]]]


class Plan(NamedTuple):
    """Which timetable a date follows."""

    edition: Edition
    week: int
    day: int
    tag: str  # in the ids of its occurrences: its week's first date, or a make-up day's own
    special: SpecialDay | None

    @property
    def is_closed(self) -> bool:
        return self.special is not None and self.special.kind != "make_up"

    @property
    def status(self) -> Status:
        return "holiday" if self.is_closed else "planned"


@dataclass(frozen=True, eq=False)
class Semester:
    term: Term
    editions: Sequence[Edition]  # the last one published first
    special_days: Sequence[SpecialDay]
    changes: Sequence[DatedChange] = ()
    # The present names of teachers and rooms: a substitute may be newer than every version.
    names: Mapping[str, Mapping[int, str]] = field(default_factory=dict)

    def expand(
        self,
        selection: Selection,
        first: date = date.min,
        last: date = date.max,
        with_absent: bool = False,
    ) -> Occurrences:
        """What takes place from one date to another; `with_absent`, also what would have."""
        by_day = cache(partial(_by_day, selection))
        days = (day for day in self.dates if first <= day <= last)
        return Occurrences([self._on(day, selection, by_day, with_absent) for day in days])

    def periods(self) -> Counter[tuple[int, Status]]:
        """By lesson and status: all that `expand` would give, counted without making it."""
        by_day, periods = cache(partial(_by_day, Selection())), Counter[tuple[int, Status]]()
        times: dict[tuple[Edition, Status], Counter[int]] = defaultdict(Counter)
        for day in self.dates:
            if plan := self.plan(day):
                times[plan.edition, plan.status].update(self._unchanged(day, plan, by_day))
            for own in self._outcome.by_date.get(day, ()):
                periods[own.meeting.lesson, own.status] += own.meeting.duration
        for (edition, status), counts in times.items():
            for number, count in counts.items():
                meeting, lesson, *_ = edition.schedule.index.sittings[number]
                periods[int(lesson.id), status] += count * meeting.duration
        return periods

    def _unchanged(self, day: date, plan: Plan, by_day: ByDay) -> list[int]:
        week, changed = 1 << plan.week - 1, self._outcome.numbers.get(day, ())
        own = by_day(plan.edition)[plan.day]
        return [number for number, weeks in own if weeks & week and number not in changed]

    def _on(self, day: date, selection: Selection, by_day: ByDay, with_absent: bool) -> OfDate:
        plan, numbers = self.plan(day), []
        if plan and (with_absent or not plan.is_closed):
            numbers = self._unchanged(day, plan, by_day)
        touched = self._outcome.by_date.get(day, ())
        extra = [o for o in touched if (with_absent or o.is_held) and self.selects(selection, o)]

        def make() -> list[Occurrence]:
            usual = self._occurrences(day, plan, numbers) if plan else []
            found = sorted(usual + extra, key=lambda o: o.meeting.starts_at) if extra else usual
            if plan is None or selection.group is None:
                return found
            adapt = plan.edition.schedule.adapt
            return [o._replace(meeting=adapt(o.meeting, selection)) for o in found]

        return OfDate(len(numbers) + len(extra), make)

    def _occurrences(self, day: date, plan: Plan, numbers: list[int]) -> list[Occurrence]:
        describe, stamp, status = plan.edition.schedule.describe, plan.edition.stamp, plan.status
        found = [
            Occurrence(f"{own.meeting}-{plan.tag}", day, plan.week, own, stamp, status)
            for own in map(describe, numbers)
        ]
        if again := self._again(day):
            found = [
                o._replace(id=f"{o.id}-{day:%d}") if o.meeting.meeting in again else o
                for o in found
            ]
        return found

    @cached_property
    def _again(self) -> Callable[[date], set[int]]:
        return cache(self._find_again)

    def _find_again(self, day: date) -> set[int]:
        """The meetings that an earlier version had on an earlier day of the same week."""
        plan, met = self.plan(day), set[int]()
        for earlier in (day - back * DAY for back in range(1, 7) if self.editions[1:]):
            was = self.plan(earlier)
            if plan and was and was.tag == plan.tag and was.edition is not plan.edition:
                schedule = was.edition.schedule
                own = (schedule.placed[n] for n in schedule.numbers(Selection(week=was.week)))
                met.update(int(placed.meeting) for placed in own if placed.day == was.day)
        return met

    def edition_on(self, day: date) -> Edition | None:
        return next((own for own in self.editions if own.effective_on <= day), None)

    def nearest_edition(self, day: date) -> Edition:
        """The one in force then; or before any is, the first to be."""
        return self.edition_on(day) or min(self.editions, key=lambda own: own.effective_on)

    def special_day(self, day: date) -> SpecialDay | None:
        found = [own for own in self.special_days if own.holds(day)]
        return max(found, key=lambda own: own.kind == "make_up", default=None)

    @cached_property
    def plan(self) -> Callable[[date], Plan | None]:
        return lru_cache(maxsize=1024)(self._plan)

    def _plan(self, day: date) -> Plan | None:
        if (edition := self.edition_on(day)) is None:
            return None
        special, (week, weekday) = self.special_day(day), edition.calendar.get(day, (0, 0))
        tag = f"{week_start(day, edition.schedule.index.problem.day_names):%Y%m%d}"
        if special and special.follows_day:
            week, weekday, tag = special.follows_week or week, special.follows_day, f"{day:%Y%m%d}x"
        return Plan(edition, week, weekday, tag, special) if week else None

    @cached_property
    def dates(self) -> list[date]:
        """The term's, and any others that the latest version or a change reaches."""
        if not self.editions:
            return []
        ends = [self.term.starts_on, self.term.ends_on, *self.editions[0].span]
        ends += [own.effective_on for own in self.editions]
        ends += [own.new_date for own in self.changes if own.new_date]
        first, last = min(ends), max(ends)
        return [first + step * DAY for step in range((last - first).days + 1)]

    def published(self, meeting: int, day: date) -> Occurrence | None:
        """An occurrence as its version has it, before any change."""
        if plan := self.plan(day):
            schedule = plan.edition.schedule
            number = schedule.index.meeting_numbers.get(str(meeting), -1)
            placed = schedule.placed.get(number)
            if placed and placed.day == plan.day and schedule.weeks[number] >> plan.week - 1 & 1:
                return self._occurrences(day, plan, [number])[0]
        return None

    def changed(self, change: DatedChange) -> Occurrence:
        """What a change makes of its occurrence. It is refused if it makes no sense."""
        was = self.published(change.meeting, change.date)
        if was is None:
            raise ValidationError({"date": f"That meeting is not published for {change.date}."})
        told = was._replace(note=change.note, stamp=max(was.stamp, change.changed_at or was.stamp))
        if change.is_cancelled:
            return told._replace(status="cancelled")
        if was.status == "holiday" and not change.new_date:
            raise ValidationError({"new_date": f"{change.date} is a holiday. Give another date."})
        day, period = change.new_date or was.date, change.new_period or was.meeting.period
        starts_at, ends_at = self.clock(day, period, was.meeting.duration, like=was.date)
        index, weekday = self._find_bell_day(day, was.date)
        meeting = replace(
            was.meeting,
            period=period,
            period_number=index.numbering.get_number(weekday, period),
            starts_at=starts_at,
            ends_at=ends_at,
        )
        for noun, keys in (("teacher", change.teachers), ("room", change.rooms)):
            if keys is not None:
                mentions = [Mention(key, self.name(noun, key) or "Removed") for key in keys]
                meeting = replace(meeting, **{f"{noun}s": mentions})  # type: ignore[arg-type]
        return told._replace(date=day, meeting=meeting, status="changed", other=was)

    def clock(
        self, day: date, period: int, duration: int, like: date | None = None
    ) -> tuple[time, time]:
        """By the date's bells. One that has none borrows those of another date, or of day 1."""
        index, weekday = self._find_bell_day(day, like)
        number = index.numbering.get_number(weekday, period)
        if number is None:
            raise ValidationError({"new_period": f"That time is a break on {day}."})
        slots = (index.time_slots.get((weekday, period + step)) for step in range(duration))
        if not all(slot and not slot.is_break for slot in slots):
            message = f"From period {number}, it would run into a break or past the end of {day}."
            raise ValidationError({"new_period": message})
        return index.clock(weekday, period, duration)

    def _find_bell_day(self, day: date, like: date | None) -> tuple[Index, int]:
        """The index in force on `day`, and the day of its week whose time slots apply."""
        index = self.nearest_edition(day).schedule.index
        weekdays = [plan.day for own in (day, like) if own and (plan := self.plan(own))]
        taught = index.numbering.days
        return index, next(own for own in (*weekdays, *taught) if own in taught)

    @cached_property
    def _outcome(self) -> "Outcome":
        outcome = Outcome(defaultdict(list), defaultdict(set))
        for change in self.changes:
            try:
                now = self.changed(change)
            except ValidationError:
                continue  # it has lost its meeting, which the list of changes says
            outcome.by_date[now.date].append(now)
            if now.other:
                gone = now.other._replace(status="replaced", note=now.note, other=now)
                outcome.by_date[gone.date].append(gone)
            numbers = self.nearest_edition(change.date).schedule.index.meeting_numbers
            outcome.numbers[change.date].add(numbers[str(change.meeting)])
        return outcome

    def selects(self, selection: Selection, occurrence: Occurrence) -> bool:
        meeting = occurrence.meeting
        for key, mentions in (
            (selection.teacher, meeting.teachers),
            (selection.room, meeting.rooms),
        ):
            if key is not None and all(own.id != key for own in mentions):
                return False
        if selection.group is None:
            return selection.week in (None, occurrence.week)
        tree = self.nearest_edition(occurrence.published_on).schedule.index.tree
        attending = tree.leaves_of(str(own.id) for own in meeting.groups)
        is_attended = not attending.isdisjoint(tree.leaves_of([str(selection.group)]))
        return is_attended and selection.week in (None, occurrence.week)

    def name(self, noun: str, key: int) -> str | None:
        """Of a group, teacher or room that readers may know of."""
        named = (own.schedule.index.labels[f"{noun}s"].get(str(key)) for own in self.editions)
        if name := next(filter(None, named), None):
            return name
        return self.newcomers[noun].get(key)

    @cached_property
    def newcomers(self) -> dict[str, dict[int, str]]:
        """Those that a dated change brings in."""
        return {"group": {}} | {
            noun: {
                key: name
                for change in self.changes
                for key in getattr(change, f"{noun}s") or ()
                if (name := self.names[noun].get(key))
            }
            for noun in ("teacher", "room")
        }

    def subjects(self, noun: str) -> dict[int, str]:
        named = self.editions[0].schedule.index.labels[f"{noun}s"] if self.editions else {}
        return sort_labels(self.newcomers[noun] | {int(key): name for key, name in named.items()})

    @cached_property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.term.time_zone)

    def now(self) -> datetime:
        return timezone.localtime(timezone=self.zone).replace(tzinfo=None)

    @cached_property
    def tag(self) -> str:
        """It changes whenever an occurrence may have."""
        editions = [(own.key, own.stamp) for own in self.editions]
        changes = [(own.pk, own.changed_at) for own in self.changes]
        term = self.term.name, self.term.time_zone
        return digest([term, editions, self.special_days, changes, self.newcomers])


class Outcome(NamedTuple):
    """Of the dated changes."""

    by_date: dict[date, list[Occurrence]]
    numbers: dict[date, set[int]]  # the meetings that are not as published


def _by_day(selection: Selection, edition: Edition) -> dict[int, list[tuple[int, int]]]:
    """The selected meetings of each day, with their weeks."""
    schedule, days = edition.schedule, defaultdict(list)
    only = -1 if selection.week is None else 1 << selection.week - 1
    for number in schedule.numbers(replace(selection, week=None)):
        days[schedule.placed[number].day].append((number, schedule.weeks[number] & only))
    return days


def semester_of(term: Term) -> Semester:
    """The term must be freshly read, since its stamp says whether anything has changed."""
    return _semester(term, term.stamp)


@lru_cache(maxsize=8)
def _semester(term: Term, stamp: str) -> Semester:
    rows = term.publications.values_list("id", "effective_on", "published_at")
    return Semester(
        term,
        [published(*row) for row in rows],
        term.calendar_days(),
        list(term.datedchanges.all()),
        {noun: labels(f"{noun}s", term=term) for noun in ("teacher", "room")},
    )
