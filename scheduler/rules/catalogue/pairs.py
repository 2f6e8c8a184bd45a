"""Between meetings."""

from typing import Literal, Self

from pydantic import Field, model_validator

from scheduler import limits
from scheduler.basics import plural
from scheduler.rules.families import Family, Fellows, PairRelation, Relation, Tagged
from scheduler.rules.kind import (
    Grouping,
    Kind,
    Setting,
    Wording,
    check_bounds,
    describe_bounds,
    number,
)


class DaysBetweenMeetings(Kind):
    """Spreads the meetings of a lesson, or those that a group has of a course, over the week."""

    covers = ("lessons", "courses", "meetings")
    unit = "day that a pair is too close or too far"
    least: int = number("With 1, on different days; with 2, a free day between.", 0, limits.DAYS, 1)
    most: int | None = number("The furthest apart; with 1, on neighbours.", 0, limits.DAYS, None)

    @model_validator(mode="after")
    def _bounds_make_sense(self) -> Self:
        check_bounds(self.least or None, self.most, "days")
        return self

    def demand(self, words: Wording) -> str:
        if (self.least, self.most) == (1, None):
            return "meet on different days"
        return f"meet {describe_bounds(self.least or None, self.most, 'day')} apart"

    def lower(self, setting: Setting) -> list[Family]:
        most = limits.DAYS if self.most is None else self.most
        return [PairRelation(Relation.DAYS, self.least, most)]


class PeriodsBetweenMeetings(Kind):
    """Bounds the periods, breaks included, between any two meetings that fall on one day."""

    covers = ("lessons", "courses", "meetings", "teachers", "groups")
    unit = "period that a pair is too close or too far"
    least: int = number("The fewest periods between.", 0, limits.PERIODS, 0)
    most: int | None = number("The most; with 0 they touch.", 0, limits.PERIODS, None)

    @model_validator(mode="after")
    def _bounds_make_sense(self) -> Self:
        check_bounds(self.least or None, self.most, "periods")
        return self

    def demand(self, words: Wording) -> str:
        if self.most == 0:
            return "meet back to back when on one day"
        return f"meet {describe_bounds(self.least or None, self.most, 'period')} apart on a day"

    def lower(self, setting: Setting) -> list[Family]:
        most = limits.PERIODS if self.most is None else self.most
        return [PairRelation(Relation.PERIODS, self.least, most)]


class PeriodsBetweenTags(Kind):
    """Leaves time after one sort of lesson before another, as after sport before a test."""

    covers = ("groups", "teachers")
    unit = "period that a pair is too close"
    first_tag: str = Field(min_length=1, description="The tag of the earlier lesson.")
    second_tag: str = Field(min_length=1, description="The tag of the later one.")
    least: int = number("The fewest periods between.", 1, limits.PERIODS, 1)

    def demand(self, words: Wording) -> str:
        tags = f"after “{self.first_tag}” before “{self.second_tag}”"
        return f"have at least {plural(self.least, 'period')} {tags}"

    def lower(self, setting: Setting) -> list[Family]:
        tags = Tagged(self.first_tag, self.second_tag)
        return [PairRelation(Relation.PAUSE, self.least, pairs=tags)]


class SameTime(Kind):
    """Runs meetings in parallel. Of lessons, it joins the first meetings, the second, and so on."""

    covers = ("lessons", "meetings")
    unit = "pair that differs"
    grouping = Grouping.IN_STEP
    same: Literal["start", "day", "period"] = Field(
        "start", description="What they share: the start, only the day, or only the period."
    )

    def demand(self, words: Wording) -> str:
        return {
            "start": "start at the same time",
            "day": "meet on the same day",
            "period": "start in the same period of their days",
        }[self.same]

    def lower(self, setting: Setting) -> list[Family]:
        return [PairRelation(Relation[f"SAME_{self.same.upper()}"])]


class Consecutive(Kind):
    """Meetings follow one another on one day, with nothing but breaks between."""

    covers = ("meetings",)
    unit = "pair that does not"
    takes_order = True
    any_order: bool = Field(False, description="They may come in any order.")

    def demand(self, words: Wording) -> str:
        return f"follow one another in {'any' if self.any_order else 'this'} order"

    def lower(self, setting: Setting) -> list[Family]:
        if self.any_order:
            return [PairRelation(Relation.BLOCK, most=None)]
        return [PairRelation(Relation.NEXT, pairs="in turn")]


class Ordered(Kind):
    """Each meeting ends before the next one starts, as a lecture before its lab."""

    covers = ("meetings",)
    unit = "pair out of order"
    takes_order = True
    within_a_day: bool = Field(False, description="Only those on one day are compared.")

    def demand(self, words: Wording) -> str:
        return f"come in this order {'when on one day' if self.within_a_day else 'in the week'}"

    def lower(self, setting: Setting) -> list[Family]:
        return [PairRelation(Relation.BEFORE_THAT_DAY if self.within_a_day else Relation.BEFORE)]


class EdgeOfDay(Kind):
    """A meeting is the last, or the first, of the day for all its students or teachers."""

    covers = ("courses", "lessons", "meetings")
    unit = "other meeting beyond it"
    grouping = Grouping.ALONE
    edge: Literal["last", "first"] = Field("last", description="Which end of the day.")
    of: Literal["groups", "teachers"] = Field("groups", description="Whose day.")

    def demand(self, words: Wording) -> str:
        return f"come {self.edge} in the day of its {self.of}"

    def lower(self, setting: Setting) -> list[Family]:
        fellows = Fellows(self.of, come_first=self.edge == "last")
        return [PairRelation(Relation.BEFORE_THAT_DAY, pairs=fellows)]
