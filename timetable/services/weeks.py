"""One week of a published schedule, laid out for its reader."""

from datetime import date
from typing import NamedTuple

from scheduler.dates import DAY, WEEK, week_start
from scheduler.formats.lanes import hue_of
from scheduler.slots import day_name
from timetable.services.occurrences import Occurrence
from timetable.services.schedules import Mention, ScheduledMeeting, Selection
from timetable.services.semester import Semester

WORDS = {"teachers": ("In place of", "Taken by"), "rooms": ("Moved from", "Moved to")}


class Card(NamedTuple):
    occurrence: Occurrence
    marks: list[str]  # how it differs from what the reader expects

    @property
    def hue(self) -> int:
        return hue_of(self.occurrence.meeting.course.id)


class Day(NamedTuple):
    date: date
    remark: str
    cards: list[Card]


class Week:
    def __init__(self, semester: Semester, selection: Selection, day: date | None) -> None:
        """The week of a date, or of today; or the nearest one that the term has."""
        self._semester, self._selection, dates = semester, selection, semester.dates
        self.today = semester.now().date()
        self.first = self._start(min(max(day or self.today, dates[0]), dates[-1]))
        self.last = self.first + 6 * DAY
        self.previous = self.first - WEEK if self.first > dates[0] else None
        self.next = self.first + WEEK if self.last < dates[-1] else None
        self.edition = semester.nearest_edition(self.last)
        self.number = next(
            (self.edition.calendar[d][0] for d in self._dates() if d in self.edition.calendar), None
        )
        later = (own.effective_on for own in semester.editions if own.effective_on > self.last)
        starts = (
            own
            for own in later
            if (edition := semester.edition_on(own)) and edition.effective_on == own
        )
        self.next_version = min(starts, default=None) if semester.edition_on(self.last) else None

    def _start(self, day: date) -> date:
        return week_start(day, self._semester.nearest_edition(day).schedule.index.problem.day_names)

    def _dates(self) -> list[date]:
        return [self.first + step * DAY for step in range(7)]

    def days(self) -> list[Day]:
        """Those that have time slots or anything on them; and today."""
        taught = {day for day, _ in self.edition.schedule.index.time_slots}
        days = enumerate(map(self._day, self._dates()), 1)
        return [day for n, day in days if n in taught or day.cards or day.date == self.today]

    def _day(self, day: date) -> Day:
        semester, remark = self._semester, ""
        if special := semester.special_day(day):
            follows = special.follows_day and day_name(special.follows_day, semester.term.day_names)
            words = (
                [special.name, f"{follows}'s timetable"]
                if follows
                else [special.name or special.kind.title()]
            )
            remark = ": ".join(filter(None, words))
        found = semester.expand(self._selection, day, day, with_absent=True)
        return Day(
            day, remark, [Card(own, self._marks(own)) for own in found if not self._is_echo(own)]
        )

    def _is_echo(self, own: Occurrence) -> bool:
        """What was replaced needs no card if its replacement stands in the very same place."""
        if own.status != "replaced" or not own.other:
            return False
        return own.other.start == own.start and self._semester.selects(self._selection, own.other)

    def _marks(self, own: Occurrence) -> list[str]:
        if own.status == "cancelled":
            return ["Cancelled"]
        if own.status == "planned":
            return ["New in the timetable"] if self._is_new(own) else []
        return _differences(own, own.other) if own.other else []

    def _is_new(self, own: Occurrence) -> bool:
        """In the first week of a version that has it elsewhere than the one before did."""
        before = self._semester.edition_on(own.date - WEEK)
        if before is None or before is self._semester.edition_on(own.date):
            return False
        number = before.schedule.index.meeting_numbers.get(str(own.meeting.meeting), -1)
        if number not in before.schedule.placed:
            return True
        return _place(before.schedule.describe(number)) != _place(own.meeting)


def _differences(own: Occurrence, other: Occurrence) -> list[str]:
    """Between a changed occurrence and what it was, or a replaced one and what it became."""
    is_gone, marks = own.status == "replaced", []
    if other.start != own.start:
        when = f"{other.start:%a} {other.date.day} {other.start:%b, %H:%M}"
        if is_gone:
            return [f"Moved to {when}"]
        marks.append(f"Moved from {when}")
    for field, words in WORDS.items():
        known = _keys(getattr(own.meeting, field))
        if names := [name for key, name in getattr(other.meeting, field) if key not in known]:
            marks.append(f"{words[is_gone]} {', '.join(names)}")
    return marks


def _keys(mentions: list[Mention]) -> set[int]:
    return {own.id for own in mentions}


def _place(own: ScheduledMeeting) -> object:
    return own.day, own.starts_at, own.ends_at, _keys(own.rooms), _keys(own.teachers)
