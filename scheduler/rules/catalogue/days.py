"""The shape of a day."""

from typing import Literal, Self

from pydantic import Field, model_validator

from scheduler import limits
from scheduler.basics import plural
from scheduler.rules.families import DayMeasure, DayPattern, Family, Tally, TallyMeasure
from scheduler.rules.kind import Kind, Setting, Wording, check_bounds, describe_bounds, number


class Gaps(Kind):
    """Limits free periods between meetings. Breaks, closed slots and lunch are not gaps."""

    covers = ("groups", "teachers")
    unit = "gap too many"
    takes_window = True
    most: int = number("The gaps allowed.", 0, limits.DAYS * limits.PERIODS, 0)
    per: Literal["week", "day"] = Field("week", description="Whether that is a week or a day.")

    def demand(self, words: Wording) -> str:
        if self.most == 0:
            return "have no gaps"
        return f"have at most {plural(self.most, 'gap')} a {self.per}"

    def lower(self, setting: Setting) -> list[Family]:
        if self.per == "day":
            return [DayPattern(DayMeasure.GAPS, daily=self.most)]
        return [DayPattern(DayMeasure.GAPS, weekly=self.most)]


class PeriodsADay(Kind):
    """Bounds the periods of teaching in a day."""

    covers = ("groups", "teachers", "courses", "lessons")
    unit = "period too many or too few"
    takes_window = True
    least: int | None = number("The fewest periods.", 1, limits.PERIODS, None)
    most: int | None = number("The most periods.", 0, limits.PERIODS, None)
    every_day: bool = Field(False, description="The fewest hold for every open day: none is free.")

    @model_validator(mode="after")
    def _bounds_make_sense(self) -> Self:
        check_bounds(self.least, self.most, "periods")
        return self

    @property
    def is_weekly_minimum(self) -> bool:
        return self.every_day and self.least is not None

    def demand(self, words: Wording) -> str:
        days = "every day" if self.every_day else "on a working day"
        return f"have {describe_bounds(self.least, self.most, 'period')} {days}"

    def lower(self, setting: Setting) -> list[Family]:
        families: list[Family] = []
        if self.least and self.every_day:
            families.append(DayPattern(DayMeasure.FILLED, self.least, weekly=None))
        elif self.least:
            families.append(DayPattern(DayMeasure.UNDER, self.least))
        if self.most is not None:
            families.append(DayPattern(DayMeasure.OVER, self.most))
        return families


class MeetingsADay(Kind):
    """Limits the meetings in a day, however long each is."""

    covers = ("lessons", "courses", "groups", "teachers", "meetings")
    unit = "meeting too many"
    takes_window = True
    most: int = number("The most meetings.", 1, limits.PERIODS)

    def demand(self, words: Wording) -> str:
        return f"have at most {plural(self.most, 'meeting')} a day"

    def lower(self, setting: Setting) -> list[Family]:
        return [Tally(TallyMeasure.MEETINGS, daily=self.most)]


class PeriodsInARow(Kind):
    """Limits teaching without a pause. A free period or a break is a pause."""

    covers = ("groups", "teachers", "courses", "lessons")
    unit = "run that is too long"
    takes_window = True
    most: int = number("The most periods in a row.", 1, limits.PERIODS)

    def demand(self, words: Wording) -> str:
        return f"have at most {plural(self.most, 'period')} in a row"

    def lower(self, setting: Setting) -> list[Family]:
        # A run that loses its middle may become two, and a hard measure must never rise that way.
        return [DayPattern(DayMeasure.OVERRUN if setting.hard else DayMeasure.LONG_RUNS, self.most)]


class DaySpan(Kind):
    """Limits the time from a day's first meeting to the end of its last, pauses included."""

    covers = ("groups", "teachers")
    unit = "period too many"
    takes_window = True
    eased_by = {"spare": 1, "most": 1}
    most: int = number("The most periods.", 1, limits.PERIODS)
    spare: int = number("Further periods for the whole week.", 0, limits.PERIODS, 0)

    def demand(self, words: Wording) -> str:
        spare = f", with {self.spare} to spare a week" if self.spare else ""
        return f"have days that span at most {plural(self.most, 'period')}{spare}"

    def lower(self, setting: Setting) -> list[Family]:
        return [DayPattern(DayMeasure.SPAN, self.most, weekly=self.spare)]


class EarlyStart(Kind):
    """A working day starts in its first open period."""

    covers = ("groups", "teachers")
    unit = "late start"
    takes_window = True
    eased_by = {"late_days": 1}
    late_days: int = number("Days a week that may start one period later.", 0, limits.DAYS, 0)

    def demand(self, words: Wording) -> str:
        later = f", or in the second on at most {plural(self.late_days, 'day')}"
        return f"start the day in its first open period{later if self.late_days else ''}"

    def lower(self, setting: Setting) -> list[Family]:
        late = DayPattern(DayMeasure.LATE, weekly=self.late_days)
        return [late, DayPattern(DayMeasure.LATE, daily=1)] if self.late_days else [late]


class LunchBreak(Kind):
    """Leaves time for lunch somewhere in a window of each day. A break counts as such time."""

    covers = ("groups", "teachers")
    unit = "day without it"
    takes_window = needs_window = True
    eased_by = {"periods": -1}
    periods: int = number("The free periods in a row.", 1, limits.PERIODS, 1)

    def demand(self, words: Wording) -> str:
        return f"have {plural(self.periods, 'period')} free for lunch"

    def lower(self, setting: Setting) -> list[Family]:
        return [DayPattern(DayMeasure.NO_PAUSE, self.periods)]


class IsolatedLessons(Kind):
    """Avoids a single period with nothing next to it. A break does not part neighbours."""

    covers = ("groups", "teachers")
    unit = "isolated period"
    takes_window = True

    def demand(self, words: Wording) -> str:
        return "have no isolated lessons"

    def lower(self, setting: Setting) -> list[Family]:
        return [DayPattern(DayMeasure.ISOLATED)]
