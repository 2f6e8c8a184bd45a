"""Moving between rooms."""

from typing import Literal

from pydantic import Field

from scheduler import limits
from scheduler.basics import plural
from scheduler.rules.families import Family, RoomCount, Tally, TallyMeasure
from scheduler.rules.kind import Kind, Setting, Wording, number

Place = Literal["building", "room"]


class SameRoom(Kind):
    """Keeps all meetings of a week in one room, or in a few."""

    covers = ("lessons", "groups", "teachers", "meetings")
    unit = "further room"
    most: int = number("The most different rooms.", 1, limits.ROOMS, 1)

    def demand(self, words: Wording) -> str:
        return "stay in one room" if self.most == 1 else f"use at most {self.most} rooms"

    def lower(self, setting: Setting) -> list[Family]:
        return [RoomCount(self.most)]


class PlaceChanges(Kind):
    """Limits the moves to another building, or room, in the course of a day."""

    covers = ("groups", "teachers")
    unit = "change too many"
    takes_window = True
    of: Place = Field("building", description="What counts as another place.")
    most: int = number("The changes allowed.", 0, limits.DAYS * limits.PERIODS, 1)
    per: Literal["day", "week"] = Field("day", description="Whether that is a day or a week.")

    def demand(self, words: Wording) -> str:
        if self.most == 0:
            return f"not change {self.of} within a day"
        return f"change {self.of} at most {plural(self.most, 'time')} a {self.per}"

    def lower(self, setting: Setting) -> list[Family]:
        daily, weekly = (self.most, 0) if self.per == "day" else (0, self.most)
        return [Tally(TallyMeasure.CHANGES, daily, weekly, by_building=self.of == "building")]


class RoomChanges(Kind):
    """Avoids a change of room from one ordinary lesson of a day to the next ordinary one."""

    covers = ("groups", "teachers")
    unit = "change of room"
    ordinary_only = True

    def demand(self, words: Wording) -> str:
        return "not change room between ordinary lessons"

    def lower(self, setting: Setting) -> list[Family]:
        return [Tally(TallyMeasure.CHANGES)]


class TravelTime(Kind):
    """Leaves time to reach another building, or room. A break counts as such time."""

    covers = ("groups", "teachers", "lessons", "meetings")
    unit = "pair with too little time"
    takes_window = True
    to: Place = Field("building", description="What counts as another place.")
    eased_by = {"periods": -1}
    periods: int = number("The fewest periods between.", 1, limits.PERIODS, 1)

    def demand(self, words: Wording) -> str:
        return f"leave {plural(self.periods, 'period')} for any change of {self.to}"

    def lower(self, setting: Setting) -> list[Family]:
        return [Tally(TallyMeasure.HURRIES, self.periods, by_building=self.to == "building")]
