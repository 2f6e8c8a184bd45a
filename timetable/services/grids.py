"""Laying out a week: meetings that share a time stand side by side."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import time
from typing import NamedTuple

from scheduler import Problem, TimeSlot
from scheduler.formats.lanes import hue_of, lanes
from scheduler.slots import PeriodNumbering, day_name, get_period_name
from timetable.services.schedules import ScheduledMeeting


@dataclass
class Card:
    meeting: ScheduledMeeting
    lane: int  # from 0
    lanes: int = 1  # that share the day's width at this time
    locks: Sequence[str] = ()
    conflicts: bool = False  # with the data as it is now

    @property
    def hue(self) -> int:
        return hue_of(self.meeting.course.id)


class Day(NamedTuple):
    number: int
    name: str
    slots: list[tuple[TimeSlot, int | None]]  # each with its displayed number
    cards: list[Card]
    lanes: int


class Period(NamedTuple):
    position: int  # the slots' `period`
    label: str  # its displayed numbers
    name: str  # shown in place of the clock
    is_named: bool  # even if `name` is empty because it only repeats a number
    clock: tuple[time, time] | None  # None where the days disagree
    is_break: bool  # on every day


class Grid(NamedTuple):
    days: list[Day]
    periods: list[Period]
    conflicting_rows: set[int]  # positions whose number differs by day

    @property
    def days_agree(self) -> bool:
        has_clocks = all(period.clock or period.is_named for period in self.periods)
        return has_clocks and not self.conflicting_rows


def lay_out(problem: Problem, meetings: Sequence[ScheduledMeeting]) -> Grid:
    slots, days = problem.time_slots, []
    numbering = PeriodNumbering(slots, problem.first_period_number)
    for day in sorted({slot.day for slot in slots}):
        cards = _cards([meeting for meeting in meetings if meeting.day == day])
        widest = max((card.lanes for card in cards), default=1)
        name = day_name(day, problem.day_names)
        numbered = [(s, numbering.get_number(day, s.period)) for s in slots if s.day == day]
        days.append(Day(day, name, numbered, cards, widest))
    periods = []
    for position in range(1, max(slot.period for slot in slots) + 1):
        row = [slot for slot in slots if slot.period == position]
        clocks = {(slot.starts_at, slot.ends_at) for slot in row}
        clock = clocks.pop() if len(clocks) == 1 else None
        label = numbering.get_row_label(position)
        name = get_period_name(position, label, problem.period_names)
        is_named, is_break = position <= len(problem.period_names), all(s.is_break for s in row)
        periods.append(Period(position, label, name, is_named, clock, is_break))
    conflicts = {row.position for row in periods if numbering.has_row_conflict(row.position)}
    return Grid(days, periods, conflicts)


def _cards(meetings: list[ScheduledMeeting]) -> list[Card]:
    meetings.sort(key=lambda own: (own.period, -own.duration, own.week_numbers))
    places = lanes((own.period, own.duration) for own in meetings)
    return [Card(meeting, *place) for meeting, place in zip(meetings, places, strict=True)]
