"""Times."""

from typing import Self

from pydantic import Field, model_validator

from scheduler import limits
from scheduler.basics import InputError, plural
from scheduler.rules.families import Family, RoomTable, StartTable, Tally, TallyMeasure
from scheduler.rules.kind import Grouping, Kind, Setting, Wording, number
from scheduler.slots import Slot, day_masks, other_slots


class Unavailable(Kind):
    """Keeps time slots free. As a soft rule it means “rather not”."""

    covers = ("teachers", "groups", "rooms", "courses", "lessons", "meetings")
    unit = "period in those slots"
    grouping = Grouping.ALONE
    slots_are = "closed"
    slots: tuple[Slot, ...] = Field(min_length=1, description="The slots to keep free.")

    def demand(self, words: Wording) -> str:
        return f"keep clear of {words.slots(self.slots)}"

    def lower(self, setting: Setting) -> list[Family]:
        return [StartTable(day_masks(self.slots, setting.days))]


class PreferredTimes(Kind):
    """Keeps meetings inside the chosen time slots."""

    covers = Unavailable.covers
    unit = "period outside those slots"
    grouping = Grouping.ALONE
    slots_are = "open"
    slots: tuple[Slot, ...] = Field(min_length=1, description="The slots to use.")

    def demand(self, words: Wording) -> str:
        return f"keep to {words.slots(self.slots)}"

    def lower(self, setting: Setting) -> list[Family]:
        return [StartTable(other_slots(self.slots, setting.days))]


class PreferredStarts(Kind):
    """Starts meetings in the chosen time slots, wherever they end."""

    covers = ("courses", "lessons", "meetings", "teachers", "groups")
    unit = "meeting that starts elsewhere"
    grouping = Grouping.ALONE
    slots_are = "starts"
    slots: tuple[Slot, ...] = Field(min_length=1, description="The slots to start in.")

    def demand(self, words: Wording) -> str:
        return f"start only in {words.slots(self.slots)}"

    def lower(self, setting: Setting) -> list[Family]:
        return [StartTable(other_slots(self.slots, setting.days), starts_only=True)]


class Lock(Kind):
    """Fixes a meeting's start, its rooms, or both."""

    covers = ("meetings",)
    unit = "other start or room"
    grouping = Grouping.ALONE
    slots: tuple[Slot, ...] = Field((), max_length=1, description="The one slot to start in.")
    rooms: tuple[str, ...] = Field(
        (), description="All its rooms; for a combined room, its parts too."
    )

    @model_validator(mode="after")
    def _fixes_something(self) -> Self:
        if not (self.slots or self.rooms):
            raise InputError("Give a time slot, rooms, or both.", "slots")
        return self

    def demand(self, words: Wording) -> str:
        when = [f"at {words.slots(self.slots)}"] if self.slots else []
        where = [f"in {words.names('rooms', self.rooms)}"] if self.rooms else []
        return " ".join(["stay", *when, *where])

    def lower(self, setting: Setting) -> list[Family]:
        time = PreferredStarts(slots=self.slots).lower(setting) if self.slots else []
        rooms = RoomTable(lambda need, room: room.id not in self.rooms)
        return [*time, rooms] if self.rooms else time


class NoMeetings(Kind):
    """Keeps the rule's weeks free. For a meeting of every other week, that picks odd or even."""

    covers = ("meetings",)
    unit = "meeting in those weeks"
    grouping = Grouping.ALONE

    def demand(self, words: Wording) -> str:
        return "not take place"

    def lower(self, setting: Setting) -> list[Family]:
        return [StartTable(other_slots((), setting.days), starts_only=True)]


class NotOverlapping(Kind):
    """No two of these meet at once, as for electives that any student may combine."""

    covers = ("courses", "lessons", "meetings")
    unit = "period that a pair shares"
    grouping = Grouping.TOGETHER

    def demand(self, words: Wording) -> str:
        return "not overlap with the others"

    def lower(self, setting: Setting) -> list[Family]:
        return [Tally(TallyMeasure.OVERLAPS)]


class AtOnce(Kind):
    """Limits how many of these meet at the same time, as for a shared set of laptops."""

    covers = ("courses", "lessons", "meetings")
    unit = "meeting too many in a period"
    grouping = Grouping.TOGETHER
    most: int = number("The most meetings at once.", 0, limits.MEETINGS)
    slots: tuple[Slot, ...] = Field((), description="Where that holds; if none, everywhere.")

    def demand(self, words: Wording) -> str:
        where = f" in {words.slots(self.slots)}" if self.slots else ""
        return f"together have at most {plural(self.most, 'meeting')} at once{where}"

    def lower(self, setting: Setting) -> list[Family]:
        counted = day_masks(self.slots, setting.days) if self.slots else None
        return [Tally(TallyMeasure.AT_ONCE, daily=self.most, counted=counted)]


class OccupiedSlots(Kind):
    """Limits how many of the chosen time slots these take between them."""

    covers = ("courses", "lessons", "meetings")
    unit = "slot too many"
    grouping = Grouping.TOGETHER
    most: int = number("The most slots to take.", 0, limits.DAYS * limits.PERIODS)
    slots: tuple[Slot, ...] = Field(min_length=1, description="The slots that count.")

    def demand(self, words: Wording) -> str:
        return f"together take at most {plural(self.most, 'slot')} of {words.slots(self.slots)}"

    def lower(self, setting: Setting) -> list[Family]:
        counted = day_masks(self.slots, setting.days)
        return [Tally(TallyMeasure.OCCUPIED, weekly=self.most, counted=counted)]
