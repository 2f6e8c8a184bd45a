"""A problem as a workbook that reads back with nothing lost."""

import io
import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from scheduler.formats.sheets.cells.notation import format_text
from scheduler.formats.sheets.records.draft import create_registers
from scheduler.formats.sheets.records.resources import DETAILS
from scheduler.formats.sheets.words import get_column_names, load_words
from scheduler.problem import Index, Lesson, Problem, RoomNeed
from scheduler.problem.problem import NAMED
from scheduler.rules import Rule
from scheduler.slots import WEEKDAYS

Cells = dict[str, Any]  # by what their columns mean; a list goes into one cell
Sheet = tuple[str, Iterable[Cells]]  # the meanings of its columns, and its rows

MEDIA_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
LONGEST_CELL = 30_000  # Excel cuts at 32,767 characters; a longer list goes on in another column
LONGEST_NOTE = LONGEST_CELL // 12  # each character may take that many to escape
SHEET_TITLES = (
    *("Lessons", "Rooms", "Teachers", "Groups", "Courses", "Time slots"),
    *("Rules", "Meetings", "Room needs", "Cross-listings", "Term"),
)
TEMPLATE: dict[str, tuple[str, list[tuple[Any, ...]]]] = {
    "Lessons": (
        "course kind teachers groups students per_week duration weeks room_type",
        [
            ("Calculus", "Lecture", "Ada Berg", "CS-1; CS-2", 56, 2, 1, "all", "Hall"),
            ("Programming", "Lab", "Emil Roy", "CS-1 subgroup 1", 14, 1, 2, "odd", "Lab"),
            ("Programming", "Lab", "Emil Roy", "CS-1 subgroup 2", 13, 1, 2, "even", "Lab"),
        ],
    ),
    "Rooms": (
        "rooms capacity room_type features building",
        [("Aula", 90, "Hall", "projector", "Main"), ("012", 16, "Lab", "", "Main")],
    ),
    "Availability": (
        "teachers groups rooms day periods availability",
        [
            ("Ada Berg", "", "", "Friday", "", "unavailable"),
            ("", "CS-1", "", "Mon-Fri", "6-7", "rather not"),
        ],
    ),
    "Time slots": (
        "day periods starts_at ends_at is_break",
        [("Mon-Fri", n, f"{8 + n:02}:00", f"{8 + n:02}:50", n == 4) for n in range(1, 8)],
    ),
}


def write_template() -> bytes:
    return _workbook(
        {
            title: (meanings, [dict(zip(meanings.split(), row, strict=True)) for row in rows])
            for title, (meanings, rows) in TEMPLATE.items()
        }
    )


def write_workbook(problem: Problem) -> bytes:
    return _workbook(Sheets(problem).all())


class Sheets:
    def __init__(self, problem: Problem) -> None:
        self.problem, self.registers = problem, create_registers(problem, {})
        self.wording = Index(problem).wording
        self.refs = {"lessons": {own.id: str(n) for n, own in enumerate(problem.lessons, 1)}}
        self.refs["meetings"] = {
            meeting.id: f"{number}#{place}"
            for number, lesson in enumerate(problem.lessons, 1)
            for place, meeting in enumerate(lesson.meetings, 1)
        }

    def all(self) -> dict[str, Sheet]:
        problem = self.problem
        lessons = list(enumerate(problem.lessons, 1))
        meetings = [
            dict(own, lesson_ref=ref, code=format_text(own.code))
            for ref, lesson in lessons
            if not _has_plain_meetings(lesson)
            for own in lesson.meetings
        ]
        needs = [
            dict(self._need(own), lesson_ref=ref, capacity=own.seats, optional=own.optional)
            for ref, lesson in lessons
            if not _has_plain_need(lesson)
            for own in lesson.room_needs
        ]
        listings = [
            {
                "lesson_ref": ref,
                "groups": self._names("groups", [listing.group]),
                "course_code": format_text(listing.code),
            }
            for ref, lesson in lessons
            for listing in lesson.cross_listings
        ]
        named = {kind: map(self._named, getattr(problem, kind)) for kind in NAMED}
        return {
            "Lessons": (
                "course kind teachers groups students per_week duration weeks "
                "rooms room_type features tags code ref",
                (self._lesson(lesson, ref) for ref, lesson in lessons),
            ),
            "Rooms": ("name code capacity room_type features building parts", named["rooms"]),
            "Teachers": ("name code", named["teachers"]),
            "Groups": ("name code students parents split", named["groups"]),
            "Courses": ("name code", named["courses"]),
            "Time slots": ("day periods starts_at ends_at is_break", self._time_slots()),
            "Rules": (
                "sentence rule covers only exempt tags first_period last_period "
                "parameters rooms weight weeks active",
                map(self._rule, problem.rules),
            ),
            "Meetings": ("lesson_ref duration weeks code active", meetings),
            "Room needs": ("lesson_ref rooms room_type features capacity optional", needs),
            **({"Cross-listings": ("lesson_ref groups course_code", listings)} if listings else {}),
            "Term": ("setting value", self._details()),
        }

    def _names(self, covers: str, keys: Iterable[str]) -> list[str]:
        if covers in self.refs:
            return [self.refs[covers][key] for key in keys]
        return [format_text(self.registers[covers].get_reference(key)) for key in keys]

    def _lesson(self, lesson: Lesson, ref: int) -> Cells:
        cells = {
            "course": self._names("courses", [lesson.course]),
            "teachers": self._names("teachers", lesson.teachers),
            "groups": self._names("groups", lesson.groups),
            "kind": format_text(lesson.kind),
            "code": format_text(lesson.code),
            "tags": list(map(format_text, lesson.tags)),
            "students": lesson.students,
            "ref": ref,
        }
        if _has_plain_meetings(lesson):
            first = lesson.meetings[0]
            cells |= {
                "per_week": len(lesson.meetings),
                "duration": first.duration,
                "weeks": first.weeks,
            }
        if not lesson.room_needs:
            return cells | {"rooms": load_words()["others"]["no_room"][0]}
        return cells | (self._need(lesson.room_needs[0]) if _has_plain_need(lesson) else {})

    def _need(self, need: RoomNeed) -> Cells:
        rooms, features = self._names("rooms", need.rooms), list(map(format_text, need.features))
        return {"rooms": rooms, "room_type": format_text(need.type), "features": features}

    def _named(self, record: Any) -> Cells:
        own = dict(record)
        cells = {
            name: format_text(own.get(name, "")) for name in ("name", "code", "split", "building")
        }
        return cells | {
            "capacity": own.get("capacity"),
            "students": own.get("size"),
            "room_type": format_text(own.get("type", "")),
            "features": list(map(format_text, own.get("features", ()))),
            "parents": self._names("groups", own.get("parents", ())),
            "parts": Lines("; ".join(self._names("rooms", part)) for part in own.get("parts", ())),
        }

    def _time_slots(self) -> Iterator[Cells]:
        for slot in self.problem.time_slots:
            is_weekday = slot.day <= len(WEEKDAYS) and not self.problem.day_names
            times = {
                name: str(getattr(slot, name)).removesuffix(":00")
                for name in ("starts_at", "ends_at")
            }
            day = WEEKDAYS[slot.day - 1] if is_weekday else slot.day
            yield {"day": day, "periods": slot.period, "is_break": slot.is_break or None, **times}

    def _rule(self, rule: Rule) -> Cells:
        parameters = {name: value for name, value in rule.parameters.items() if name != "rooms"}
        return dict(
            rule,
            sentence=rule.sentence(self.wording)[:1000],
            rule=rule.kind,
            only=self._names(rule.covers, rule.only),
            exempt=self._names(rule.covers, rule.exempt),
            tags=format_text(rule.tag),
            parameters=json.dumps(parameters, separators=(",", ":")) if parameters else None,
            rooms=self._names("rooms", rule.rooms),
        )

    def _details(self) -> Iterator[Cells]:
        for name in DETAILS:
            value = getattr(self.problem, name)
            if name == "special_days":
                value = tuple(own.model_dump_json(exclude_none=True) for own in value)
            if name == "first_period_number":
                value = "0" if value == 0 else None
            if name == "notes":
                value = tuple(
                    value[at : at + LONGEST_NOTE] for at in range(0, len(value), LONGEST_NOTE)
                )
            for own in value if isinstance(value, tuple) else filter(None, [value]):
                yield {
                    "setting": name.replace("_", " ").capitalize(),
                    "value": format_text(str(own)),
                }


class Lines(list[str]):
    """A list that has a line for each item."""


def _has_plain_meetings(lesson: Lesson) -> bool:
    kinds = {(own.duration, own.weeks, own.code, own.active) for own in lesson.meetings}
    return len(kinds) == 1 and kinds.pop()[2:] == ("", True)


def _has_plain_need(lesson: Lesson) -> bool:
    needs = lesson.room_needs
    return not needs[1:] and all(need.seats is None and not need.optional for need in needs)


def _workbook(sheets: dict[str, Sheet]) -> bytes:
    from xlsxwriter import Workbook  # commands that write none need not wait for it to load

    file = io.BytesIO()
    with Workbook(file, {"in_memory": True}) as book:
        # As text, a spreadsheet neither runs what is typed there nor turns 1-8 into a date.
        as_text = book.add_format({"num_format": "@"})
        heading = book.add_format({"bold": True, "bottom": 1})
        for title, (meanings, rows) in sheets.items():
            sheet, table, place = book.add_worksheet(title), list(rows), 0
            sheet.freeze_panes(1, 0)
            for meaning in meanings.split():
                cells = [_pieces(row.get(meaning)) for row in table]
                for piece in range(max([1, *map(len, cells)])):
                    column = {n: own[piece] for n, own in enumerate(cells, 1) if own[piece:]}
                    width = max(
                        len(str(own)) for own in (get_column_names()[meaning], *column.values())
                    )
                    sheet.set_column(place, place, min(width + 3, 45), as_text)
                    sheet.write_string(0, place, get_column_names()[meaning], heading)
                    for number, value in column.items():
                        write = sheet.write_string if isinstance(value, str) else sheet.write_number
                        write(number, place, value)
                    place += 1
    return file.getvalue()


def _pieces(value: Any) -> Sequence[Any]:
    """What a value takes: no cell, one, or several for a very long list."""
    if isinstance(value, bool):
        return ["yes" if value else "no"]
    if not isinstance(value, list):
        return [] if value in (None, "") else [value]
    joint, pieces = "\n" if isinstance(value, Lines) else "; ", [list[str]()]
    length = 0
    for item in value:
        if length and length + len(item) > LONGEST_CELL:
            pieces, length = [*pieces, []], 0
        pieces[-1].append(item)
        length += len(item) + len(joint)
    return [joint.join(piece) for piece in pieces if piece]
