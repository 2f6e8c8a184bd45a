"""The rows of lessons, with those of their meetings and room needs."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from scheduler import limits
from scheduler.basics import InputError
from scheduler.formats.sheets.cells.patterns import get_subgroup_pattern
from scheduler.formats.sheets.records import meetings
from scheduler.formats.sheets.records.code_lists import CodeLists
from scheduler.formats.sheets.records.draft import Draft
from scheduler.formats.sheets.records.merging import merge_rows, recognize_course_codes
from scheduler.formats.sheets.records.placements import TimetableBuilder
from scheduler.formats.sheets.records.related_groups import SUBGROUPS, link_subgroups
from scheduler.formats.sheets.records.resources import read_head_count, read_home_room
from scheduler.formats.sheets.records.rooms import ROOM_COLUMNS, RoomReader
from scheduler.formats.sheets.records.stated import StatedLesson
from scheduler.formats.sheets.records.teacher_lists import TeacherLists
from scheduler.formats.sheets.shapes.table import AMOUNTS, TIMES, Row, Table
from scheduler.problem import CrossListing, Lesson
from scheduler.slots import Slot


class LessonReader:
    def __init__(self, draft: Draft, slots: dict[Row, list[Slot]]) -> None:
        """`slots` are those of the rows that have a time."""
        self.draft, self.slots = draft, slots
        for table in (table for table in draft.tables if table.kind == "lessons"):
            recognize_course_codes(table)
        untimed = [row for row in draft.iterate_rows("lessons") if row not in slots]
        self.rows = self._drop_empty_loads(merge_rows(untimed, draft.report))
        all_rows = [*self.rows, *slots]
        self.teachers = TeacherLists(
            "teachers", all_rows, draft.registers["teachers"], draft.report
        )
        self.groups = CodeLists("groups", all_rows, draft.registers["groups"], draft.report)
        self.rooms = RoomReader(draft, [*all_rows, *draft.iterate_rows("room needs")])
        self.parts: dict[tuple[str | None, str], list[Row]] = defaultdict(list)
        for row in draft.iterate_rows("meetings", "room needs", "cross-listings"):
            self.parts[row.table.kind, row.read_text("lesson_ref")].append(row)

    def read(self) -> list[StatedLesson]:
        for table in (table for table in self.draft.tables if table.kind == "lessons"):
            self._check_columns(table)
        stated, meeting_count = [], 0
        for lesson in filter(None, map(self._read_lesson, self.rows)):
            stated.append(lesson)
            if (meeting_count := meeting_count + len(lesson.fields["meetings"])) > limits.MEETINGS:
                lesson.row.add_error(f"A term holds at most {limits.MEETINGS:,} meetings.")
                return []
        for unclaimed in self.parts.values():
            unclaimed[0].add_error("No lesson has this ref.", "lesson_ref")
        builder = TimetableBuilder(self.draft, self.rooms)
        for row, slots in self.slots.items():
            builder.add_row(row, self._read_fields(row), slots)
        stated = builder.combine(stated)
        self._assign_codes(stated)
        link_subgroups(self.draft, stated)
        return stated

    def _drop_empty_loads(self, rows: list[Row]) -> list[Row]:
        empty = [
            row
            for row in rows
            if row.table.has_any(AMOUNTS)
            and not row.has_any((*AMOUNTS, "ref", "day_count"))
            and not meetings.has_hours_by_week(row)
        ]
        effects = {"skip": "These rows are left out.", "once": "Each meets once a week."}
        text = "These rows do not say how often the lesson meets. What is to be done?"
        cells = (row.summarize() for row in empty)
        if not empty or self.draft.report.ask("no-hours", text, cells, effects) == "once":
            return rows
        for row in empty:
            row.add_remark("It has no hours, and is left out.")
        dropped = set(empty)
        return [row for row in rows if row not in dropped]

    def _check_columns(self, table: Table) -> None:
        if not table.rows and "ref" not in table and not any(self.draft.iterate_rows("lessons")):
            table.add_error("There is no lesson under this header.")
        amounts = [name for name in AMOUNTS if name in table]
        if amounts[1:]:
            outranked = table.get_column_name(amounts[1])
            table.add_remark(
                f"Where this is filled in, it outranks {outranked}.", meaning=amounts[0]
            )
        if amounts and any(row in self.slots for row in table.rows):
            table.add_remark("Where a row has a time, this is not read.", meaning=amounts[0])
        if not table.has_any((*AMOUNTS, *TIMES, "ref")) and not any(
            map(meetings.has_hours_by_week, table.rows)
        ):
            table.add_remark(
                "No column says how often a lesson meets, so a new one meets once a week."
            )
        if not self.rooms.has_list and any(
            row["room_type"] and not row["rooms"] for row in table.rows
        ):
            table.add_remark("No rooms are given, so lessons that name none get times only.")

    def _read_lesson(self, row: Row) -> StatedLesson | None:
        fields: dict[str, Any] = {}
        load = None
        if parts := self._pop_parts(row, "meetings", ("per_week", "duration", "weeks")):
            fields["meetings"] = tuple(
                filter(None, (meetings.read_meeting(self.draft, part) for part in parts))
            )
        else:
            load = meetings.read_load(self.draft, row)
            with row.catch_errors(load.unit or "weeks"):
                fields["meetings"] = meetings.create_meetings(load.divide(self.draft.week_count))
        if not row.has_failed and not fields["meetings"]:
            row.add_remark("It has no hours, and is left out.")
            return None
        if parts := self._pop_parts(row, "room needs", ROOM_COLUMNS):
            needs = (self.rooms.read_need(part, self.rooms.read_rooms(part)) for part in parts)
            fields["room_needs"] = tuple(filter(None, needs))
        elif (room_needs := self.rooms.read_needs(row)) is not None:
            fields["room_needs"] = room_needs
        fields |= self._read_fields(row)
        if row["ref"]:
            parts = self._pop_parts(row, "cross-listings", ())
            fields["cross_listings"] = tuple(filter(None, map(self._read_cross_listing, parts)))
        with row.catch_errors():
            if not row.has_failed:
                Lesson(**fields)
        return None if row.has_failed else StatedLesson(row, fields, load)

    def _pop_parts(self, row: Row, kind: str, replaced: Sequence[str]) -> list[Row]:
        """Return the lesson's rows in a further sheet, which stand for its `replaced` cells."""
        parts = self.parts.pop((kind, row.read_text("ref")), []) if row["ref"] else []
        for meaning in (meaning for meaning in replaced if parts and row[meaning]):
            row.add_error(f"The sheet of {kind} says this too. Clear one of the two.", meaning)
        return parts

    def _read_fields(self, row: Row) -> dict[str, Any]:
        """Read all but the meetings and the rooms."""
        fields: dict[str, Any] = {}
        groups, codes = self._read_groups(row), self.draft.read_list(row, "course_code")
        is_cross_listed = len(codes) == len(groups) > 1
        with row.catch_errors("course"):
            if not row["course"] and not row["course_code"]:
                raise InputError("The lesson has no course.")
            name = row.read_text("course")
            code = str(codes[0]) if is_cross_listed else row.read_text("course_code")
            if "course_code" in row.table:
                pairs = zip(groups, codes, strict=True) if is_cross_listed else ()
                fields["cross_listings"] = tuple(
                    CrossListing(group=group, code=text) for group, text in pairs
                )
            fields["course"] = (
                self.draft.registers["courses"].enter(name, code) if name or code else ""
            )
        if row.table.has_any(("teachers", "teacher_codes")):
            fields["teachers"] = self._read_teachers(row)
        values = {
            "groups": groups,
            "kind": row.read_text("kind"),
            "code": row.read_text("code"),
            "tags": tuple(self.draft.read_list(row, "tags")),
            "students": read_head_count(row, "students"),
        }
        return fields | {name: value for name, value in values.items() if name in row.table}

    def _read_cross_listing(self, row: Row) -> CrossListing | None:
        with row.catch_errors("groups"):
            group = self.draft.registers["groups"].require(row.read_text("groups"))
            return CrossListing(group=group, code=row.read_text("course_code"))
        return None

    def _read_teachers(self, row: Row) -> tuple[str, ...]:
        names = row.read("teachers", self.teachers.names.__getitem__) or []
        codes = self.draft.read_list(row, "teacher_codes")
        if len(names) == 1 < len(codes) and row["teachers"].count(names[0]) == len(codes):
            names = names * len(codes)  # namesakes who teach together
        if names and codes and len(names) != len(codes):
            row.add_error(f"There are {len(codes)} codes for {len(names)} names.", "teacher_codes")
        with row.catch_errors("teachers"):
            pairs = zip(names or [""] * len(codes), codes or [""] * len(names), strict=False)
            return tuple(
                dict.fromkeys(self.draft.registers["teachers"].enter(*pair) for pair in pairs)
            )
        return ()

    def _read_groups(self, row: Row) -> tuple[str, ...]:
        keys = []
        with row.catch_errors("groups"):
            for name in row.read("groups", self.groups.names.__getitem__) or []:
                suffix = f" subgroup {row.read_text('subgroup')}" if row["subgroup"] else ""
                keys.append(
                    self._enter_group(name + suffix, name) if suffix else self._enter_group(name)
                )
        read_home_room(self.draft, row, keys)
        return tuple(dict.fromkeys(keys))

    def _enter_group(self, name: str, parent: str | None = None) -> str:
        """A suffix such as “п/г 1” makes a part of the group before it."""
        register = self.draft.registers["groups"]
        if not register.find(name) and (match := get_subgroup_pattern().fullmatch(name)):
            parent = match["whole"]
            name = f"{parent} {match['mark'].lower()} {match['before'] or match['after']}"
        if parent is None or register.find(name):
            return register.enter(name)
        return register.enter(name, parents=(register.enter(parent),), split=SUBGROUPS)

    def _assign_codes(self, stated: Sequence[StatedLesson]) -> None:
        """A course and its section make a code. A code that several lessons have is none's."""
        for row, fields, *_ in stated:
            if row["section"] and not row["code"]:
                code = f"{row['course_code'] or row['course']} {row['section']}"
                fields["code"] = code[-limits.NAME_LENGTH :]
        counts = Counter(lesson.fields.get("code") for lesson in stated)
        for row, fields, *_ in stated:
            if fields.get("code") and counts[fields["code"]] > 1 and not row["ref"]:
                fields["code"] = ""
                row.add_remark(
                    "Several lessons have this, so it is not kept as a code.",
                    "code" if row["code"] else "section",
                )
