"""Rooms."""

from functools import cache
from typing import TYPE_CHECKING

from pydantic import Field

from scheduler.basics import folded
from scheduler.rules.families import Family, RoomTable
from scheduler.rules.kind import Grouping, Kind, Setting, Wording
from scheduler.rules.room_catalog import meets_need

if TYPE_CHECKING:
    from scheduler.problem.records import Room, RoomNeed


class RoomCapacity(Kind):
    """A room seats the lesson's students. A room with no stated capacity seats anyone."""

    covers = ("lessons",)
    unit = "student without a seat"
    grouping = Grouping.ALONE
    implied = True

    def demand(self, words: Wording) -> str:
        return "have a seat for each student"

    def lower(self, setting: Setting) -> list[Family]:
        return [RoomTable(_missing_seats)]


def _missing_seats(need: "RoomNeed", room: "Room") -> int:
    return 0 if room.capacity is None else max(0, (need.seats or 0) - room.capacity)


class RoomType(Kind):
    """A room is of the type that the lesson asks for, in any letter case."""

    covers = ("lessons",)
    unit = "room of another type"
    grouping = Grouping.ALONE
    implied = True

    def demand(self, words: Wording) -> str:
        return "get the type of room that it asks for"

    def lower(self, setting: Setting) -> list[Family]:
        return [RoomTable(_wrong_type)]


def _wrong_type(need: "RoomNeed", room: "Room") -> int:
    return bool(need.type and room.id) and folded(need.type) not in ("", folded(room.type))


class RoomFeatures(Kind):
    """A room has the features that the lesson asks for, in any letter case."""

    covers = ("lessons",)
    unit = "missing feature"
    grouping = Grouping.ALONE
    implied = True

    def demand(self, words: Wording) -> str:
        return "get the room features that it asks for"

    def lower(self, setting: Setting) -> list[Family]:
        return [RoomTable(_missing_features)]


def _missing_features(need: "RoomNeed", room: "Room") -> int:
    if not (need.features and room.id):
        return 0
    return len({*map(folded, need.features)} - {*map(folded, room.features)})


class PreferredRooms(Kind):
    """Keeps meetings that need a room to the chosen ones, such as a class's home room."""

    covers = ("courses", "lessons", "meetings", "teachers", "groups")
    unit = "other room, or none"
    grouping = Grouping.ALONE
    rooms: tuple[str, ...] = Field(min_length=1, description="The rooms to use.")

    def demand(self, words: Wording) -> str:
        return f"meet in {words.names('rooms', self.rooms, 'or')}"

    def lower(self, setting: Setting) -> list[Family]:
        return [RoomTable(self._is_another)]

    def _is_another(self, need: "RoomNeed", room: "Room") -> int:
        return not need.is_part and room.id not in self.rooms


class HomeRoom(Kind):
    """Keeps a class in its own room. A lesson that this room does not suit costs nothing."""

    covers = ("groups",)
    unit = "ordinary meeting elsewhere"
    grouping = Grouping.ALONE
    rooms: tuple[str, ...] = Field(min_length=1, description="The home room, or several.")
    automatic: bool = Field(False, description="A preset chose the room, and may choose another.")

    def demand(self, words: Wording) -> str:
        return f"have its ordinary lessons in {words.names('rooms', self.rooms, 'or')}"

    def lower(self, setting: Setting) -> list[Family]:
        catalog = setting.room_catalog

        @cache
        def fits_home_room(need: "RoomNeed") -> bool:
            rooms = (catalog.rooms[room_id] for room_id in self.rooms)
            return catalog.is_ordinary_need(need) and any(meets_need(room, need) for room in rooms)

        return [RoomTable(lambda need, room: room.id not in self.rooms and fits_home_room(need))]


class OrdinaryRooms(Kind):
    """Keeps lessons that an ordinary room suits out of gyms, labs and other special rooms."""

    covers = ("lessons", "courses")
    unit = "ordinary meeting in a special room"
    grouping = Grouping.ALONE

    def demand(self, words: Wording) -> str:
        return "keep out of special rooms, such as gyms and labs, unless it needs one"

    def lower(self, setting: Setting) -> list[Family]:
        catalog = setting.room_catalog

        def is_misused(need: "RoomNeed", room: "Room") -> bool:
            return room.id in catalog.special_room_ids and catalog.is_ordinary_need(need)

        return [RoomTable(is_misused)]
