"""The rooms that the rows of lessons name or ask for."""

from collections.abc import Sequence
from typing import Any

from scheduler.basics import folded
from scheduler.formats.sheets.cells.notation import ExactText, parse_flag, parse_list, parse_text
from scheduler.formats.sheets.records.code_lists import CodeLists
from scheduler.formats.sheets.records.draft import Draft
from scheduler.formats.sheets.records.resources import read_head_count
from scheduler.formats.sheets.shapes.compounds import BUILDING_SEPARATOR
from scheduler.formats.sheets.shapes.table import Row
from scheduler.formats.sheets.words import find_meaning
from scheduler.problem import RoomNeed

ROOM_COLUMNS = ("rooms", "room_type", "features", "building")


class RoomReader:
    def __init__(self, draft: Draft, rows: Sequence[Row]) -> None:
        self.draft, self.register = draft, draft.registers["rooms"]
        needs = [need for lesson in draft.stored.lessons for need in lesson.room_needs]
        # Rooms that only lessons have named are no list of all the rooms that there are.
        are_listed = not needs or any(not need.rooms for need in needs)
        self.has_list = any(draft.iterate_rows("rooms")) or (
            bool(draft.stored.rooms) and are_listed
        )
        rows = [row for row in rows if not self.needs_no_room(row)]
        self.lists = CodeLists("rooms", rows, self.register, draft.report)
        self.adds_rooms = not self.has_list or self._confirm_new_rooms()

    def _confirm_new_rooms(self) -> bool:
        unknown = [
            (name, self.lists.rows[cell][0])
            for cell, names in self.lists.names.items()
            for name in names
            if not self.register.has_name(name) and not self.register.find(name)
        ]
        if not unknown:
            return False
        effects = {
            "add": f"“{unknown[0][0]}” is added as a room, with no capacity.",
            "any": f"The lesson takes any room in place of “{unknown[0][0]}”.",
        }
        cells = (row.get_cell("rooms") for _, row in unknown)
        text = "These rooms are not in the list of rooms. What is to be done?"
        return self.draft.report.ask("unlisted-rooms", text, cells, effects) == "add"

    def needs_no_room(self, row: Row) -> bool:
        name = parse_text(row["rooms"])
        is_keyword = find_meaning("others", name) == "no_room" and not isinstance(name, ExactText)
        return is_keyword and not any(map(self.register.has_name, parse_list(row["rooms"])))

    def read_rooms(self, row: Row) -> tuple[str, ...]:
        """Return the ids of the rooms that the row names."""
        names = row.read("rooms", lambda cell: self.lists.names.get(cell, [])) or []
        with row.catch_errors("rooms"):
            known = [name for name in names if self.adds_rooms or self.register.find(name)]
            new: dict[str, Any] = {"building": row.read_text("building")}
            keys = (
                self.register.enter(name, **({} if self.register.find(name) else new))
                for name in known
            )
            return tuple(dict.fromkeys(keys))
        return ()

    def read_needs(self, row: Row) -> tuple[RoomNeed, ...] | None:
        """Return None if the row says nothing of rooms."""
        if self.needs_no_room(row):
            return ()
        rooms = self.read_rooms(row)
        if not row.table.has_any(ROOM_COLUMNS) or not (self.has_list or rooms or row["ref"]):
            return None
        is_joint = rooms and row["rooms"] in self.lists.joint_cells
        needs = (
            self.read_need(row, choices)
            for choices in ([(room,) for room in rooms] if is_joint else [rooms])
        )
        return tuple(filter(None, needs))

    def read_need(self, row: Row, rooms: tuple[str, ...]) -> RoomNeed | None:
        """Only what the sheet has a column for counts as set."""
        rooms = rooms or self._find_in_building(row)
        values = {
            ("rooms", "rooms"): rooms,
            ("building", "rooms"): rooms,
            ("room_type", "type"): row.read_text("room_type"),
            ("features", "features"): tuple(self.draft.read_list(row, "features")),
            ("capacity", "seats"): read_head_count(row, "capacity"),
            ("optional", "optional"): bool(row.read("optional", parse_flag)),
        }
        with row.catch_errors("rooms"):
            return RoomNeed(**row.select_stated(values))
        return None

    def _find_in_building(self, row: Row) -> tuple[str, ...]:
        building, rooms = row.read_text("building"), self.register.records.values()
        if not building:
            return ()
        if not any(room.building for room in rooms):
            row.table.add_remark("No room has a building, so this is not read.", meaning="building")
            return ()
        expected = set(folded(building).split(BUILDING_SEPARATOR))
        keys = [
            room.id
            for room in rooms
            if expected <= set(folded(room.building).split(BUILDING_SEPARATOR))
        ]
        if not keys:
            row.add_error(f"No room is in the building “{building}”.", "building")
        return tuple(keys)
