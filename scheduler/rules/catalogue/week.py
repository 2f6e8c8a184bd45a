"""The shape of a week."""

from typing import Self

from pydantic import Field, model_validator

from scheduler import limits
from scheduler.basics import plural
from scheduler.rules.families import DayMeasure, DayPattern, Family, PairRelation, Relation
from scheduler.rules.kind import Kind, Setting, Wording, check_bounds, describe_bounds, number


class DaysAWeek(Kind):
    """Bounds the days that have a meeting. Weeks with no meeting are skipped."""

    covers = ("teachers", "groups", "courses", "lessons")
    unit = "day too many or too few"
    takes_window = True
    least: int | None = number("The fewest days.", 1, limits.DAYS, None)
    most: int | None = number("The most days.", 0, limits.DAYS, None)

    @model_validator(mode="after")
    def _bounds_make_sense(self) -> Self:
        check_bounds(self.least, self.most, "days")
        return self

    @property
    def is_weekly_minimum(self) -> bool:
        return self.least is not None

    def demand(self, words: Wording) -> str:
        return f"have meetings on {describe_bounds(self.least, self.most, 'day')}"

    def lower(self, setting: Setting) -> list[Family]:
        families: list[Family] = []
        if self.least:
            families.append(DayPattern(DayMeasure.WORKED, weekly=-self.least))
        if self.most is not None:
            families.append(DayPattern(DayMeasure.LONG, weekly=self.most))
        return families


class LongDays(Kind):
    """Limits the days with more than so many periods, by however many."""

    covers = ("groups", "teachers", "courses", "lessons")
    unit = "long day too many"
    takes_window = True
    eased_by = {"most": 1, "periods": 1}
    periods: int = number("A day with more periods than this is long.", 0, limits.PERIODS)
    most: int = number("The long days allowed in a week.", 0, limits.DAYS, 0)

    def demand(self, words: Wording) -> str:
        days = f"at most {plural(self.most, 'day')}" if self.most else "no day"
        return f"have {days} of more than {plural(self.periods, 'period')}"

    def lower(self, setting: Setting) -> list[Family]:
        return [DayPattern(DayMeasure.LONG, self.periods, weekly=self.most)]


class EvenDays(Kind):
    """No day is longer than the week's periods shared among the open days, rounded up."""

    covers = ("groups", "teachers")
    unit = "period above the even share"

    def demand(self, words: Wording) -> str:
        return "have days of even length"

    def lower(self, setting: Setting) -> list[Family]:
        return [DayPattern(DayMeasure.OVER, daily=None)]


class RestBetweenDays(Kind):
    """A late end is not followed by an early start."""

    covers = ("teachers", "groups")
    unit = "period that a pair is too close"
    eased_by = {"periods": -1}
    periods: int = number(
        "The fewest free periods at the end of one day and the start of the next together.",
        1,
        limits.PERIODS,
    )
    around: bool = Field(False, description="The week's first day follows its last.")

    def demand(self, words: Wording) -> str:
        around = ", from the last to the first too" if self.around else ""
        return f"rest for {plural(self.periods, 'period')} between days{around}"

    def lower(self, setting: Setting) -> list[Family]:
        around = setting.days - 1 if self.around else 0
        return [PairRelation(Relation.REST, self.periods - setting.periods, around)]
