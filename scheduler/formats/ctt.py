"""Curriculum-based timetabling files of ITC-2007 (.ctt), and their extended form (.ectt)."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from pydantic import ValidationError

from scheduler import limits
from scheduler.basics import InputError, faults, plural
from scheduler.formats.text import at_line
from scheduler.problem import Problem, plain_week
from scheduler.problem.problem import check_meeting_count

# Each section, with the header field that counts its lines and the columns of a line.
PLAIN = {
    "COURSES": ("Courses", "course, teacher, lectures, minimum days, students"),
    "ROOMS": ("Rooms", "room, capacity"),
    "CURRICULA": ("Curricula", ""),
    "UNAVAILABILITY_CONSTRAINTS": ("Constraints", "course, day, period"),
}
EXTENDED = {
    **PLAIN,
    "COURSES": ("Courses", f"{PLAIN['COURSES'][1]}, double lectures"),
    "ROOMS": ("Rooms", "room, capacity, site"),
    "UNAVAILABILITY_CONSTRAINTS": ("UnavailabilityConstraints", "course, day, period"),
    "ROOM_CONSTRAINTS": ("RoomConstraints", "course, room"),
}
EXTENDED_NOTE = (
    "This file is scored by the ITC-2007 rules (UD2). They do not use its daily lecture limits, "
    "double lectures, travel between sites or its {unsuitable} unsuitable rooms, "
    "so those are not rules of this term."
)


class Line(NamedTuple):
    number: int
    words: list[str]

    def error(self, cause: object) -> InputError:
        return at_line(self.number, cause)

    def expect(self, columns: str) -> None:
        count = columns.count(",") + 1
        if len(self.words) != count:
            raise self.error(f"Expected {count} values ({columns}), but found {len(self.words)}.")

    def integer(self, place: int, what: str, least: int, most: int) -> int:
        word = self.words[place] if place < len(self.words) else ""
        if not (word.isdecimal() and len(word) < 10 and least <= int(word) <= most):
            raise self.error(f"{what} must be a whole number from {least} to {most}, not “{word}”.")
        return int(word)

    def known(self, place: int, noun: str, names: Collection[str]) -> str:
        if self.words[place] not in names:
            raise self.error(f"There is no {noun} “{self.words[place]}”.")
        return self.words[place]

    def slot(self, place: int, days: int, periods: int) -> tuple[int, int]:
        day = self.integer(place, "The day", 0, days - 1)
        return day + 1, self.integer(place + 1, "The period", 0, periods - 1) + 1


def split_lines(text: str) -> Iterator[Line]:
    for number, line in enumerate(text.splitlines(), 1):
        if words := line.split():
            yield Line(number, words)


def read_ctt(text: str) -> Problem:
    header, sections = _outline(text)
    days = header["days"].integer(0, "Days", 1, limits.DAYS)
    periods = header["periods_per_day"].integer(0, "Periods_per_day", 1, limits.PERIODS)
    courses, rooms, curricula = sections["COURSES"], sections["ROOMS"], sections["CURRICULA"]
    names = dict.fromkeys(line.words[0] for line in courses)
    teachers = list(dict.fromkeys(line.words[1] for line in courses))
    groups_of = _groups_of_courses(curricula, names)
    unsuitable = sections.get("ROOM_CONSTRAINTS")
    data = {
        "name": " ".join(header["name"].words),
        "notes": "" if unsuitable is None else EXTENDED_NOTE.format(unsuitable=len(unsuitable)),
        "time_slots": plain_week(days, periods),
        "courses": [line.words[0] for line in courses],
        "teachers": teachers,
        "groups": [line.words[0] for line in curricula],
        "rooms": [_room(line) for line in rooms],
        "lessons": _lessons(courses, groups_of),
        "rules": [
            {"kind": "room_capacity", "covers": "lessons", "weight": 1},
            {"kind": "isolated_lessons", "covers": "groups", "weight": 2},
            {"kind": "same_room", "covers": "lessons", "weight": 1},
            *_minimum_days(courses),
            *_unavailability(sections["UNAVAILABILITY_CONSTRAINTS"], names, days, periods),
        ],
    }
    try:
        return Problem.model_validate(data)
    except ValidationError as error:
        fault = faults(error)[0]
        sources = {"courses": courses, "lessons": courses, "rooms": rooms, "groups": curricula}
        match fault.path:
            case ("teachers", int(place), *_):
                line = next(line for line in courses if line.words[1] == teachers[place])
            case (str(name), int(place), *_) if name in sources:
                line = sources[name][place]
            case path:
                line = header.get(str(path[0]), Line(1, []))
        raise line.error(fault) from error


def _outline(text: str) -> tuple[dict[str, Line], dict[str, list[Line]]]:
    """The header's fields and the sections' lines, in the numbers that the header promises."""
    header: dict[str, Line] = {}
    sections: dict[str, list[Line]] = {}
    section: list[Line] | None = None
    last = Line(1, [])
    for line in split_lines(text):
        if _is_end(last):
            raise line.error("There is text after END.")
        last, title = line, line.words[0].upper().removesuffix(":")
        if title in EXTENDED and len(line.words) == 1:
            section = sections.setdefault(title, [])
        elif section is None:
            field, colon, value = " ".join(line.words).partition(":")
            if not colon:
                raise line.error("Expected a header field such as “Days: 5”, or “COURSES:”.")
            header[field.strip().lower()] = Line(line.number, value.split())
        elif not _is_end(line):
            section.append(line)
    layout = EXTENDED if "roomconstraints" in header or "ROOM_CONSTRAINTS" in sections else PLAIN
    for field in ("Name", "Days", "Periods_per_day", *(field for field, _ in layout.values())):
        if field.lower() not in header:
            raise at_line(1, f"The header has no “{field}:” line.")
    for title, (field, columns) in layout.items():
        lines, promise = sections.setdefault(title, []), header[field.lower()]
        for line in lines if columns else ():
            line.expect(columns)
        if promise.integer(0, field, 0, 10**8) != len(lines):
            found = plural(len(lines), "line")
            raise promise.error(f"{field} is {promise.words[0]}, but {title} has {found}.")
    return header, sections


def _is_end(line: Line) -> bool:
    return len(line.words) == 1 and line.words[0].upper() in ("END.", "END")


def _groups_of_courses(curricula: list[Line], courses: Collection[str]) -> dict[str, list[str]]:
    groups = defaultdict(list)
    for line in curricula:
        count, listed = line.integer(1, "The course count", 0, 10**6), len(line.words) - 2
        if count != listed:
            raise line.error(f"The curriculum says {plural(count, 'course')} but lists {listed}.")
        for course in {line.known(place, "course", courses) for place in range(2, 2 + count)}:
            groups[course].append(line.words[0])
    return groups


def _room(line: Line) -> dict[str, Any]:
    capacity = line.integer(1, "The capacity", 0, limits.STUDENTS)
    building = f"Site {line.words[2]}" if line.words[2:] else ""
    return {"name": line.words[0], "capacity": capacity, "building": building}


def _lessons(courses: list[Line], groups_of: dict[str, list[str]]) -> list[dict[str, Any]]:
    counts = [line.integer(2, "Lectures", 1, limits.MEETINGS_OF_A_LESSON) for line in courses]
    check_meeting_count(sum(counts))
    return [
        {
            "id": line.words[0],
            "course": line.words[0],
            "teachers": [line.words[1]],
            "groups": groups_of[line.words[0]],
            "students": line.integer(4, "Students", 0, limits.STUDENTS),
            "meetings": [{"id": f"{line.words[0]}/{n}"} for n in range(1, count + 1)],
            "room_needs": [{}],
        }
        for line, count in zip(courses, counts, strict=True)
    ]


def _minimum_days(courses: list[Line]) -> Iterator[dict[str, Any]]:
    by_days = defaultdict(list)
    for line in courses:
        by_days[line.integer(3, "Minimum days", 0, limits.DAYS)].append(line.words[0])
    for days, only in sorted(by_days.items()):
        if days > 1:  # one day is a given
            rule = {"kind": "days_a_week", "covers": "courses", "only": only, "weight": 5}
            yield {**rule, "parameters": {"least": days}}


def _unavailability(
    lines: list[Line], courses: Collection[str], days: int, periods: int
) -> Iterator[dict[str, Any]]:
    """One rule for all the courses that share a pattern."""
    closed = defaultdict(set)
    for line in lines:
        closed[line.known(0, "course", courses)].add(line.slot(1, days, periods))
    by_slots = defaultdict(list)
    for course, slots in closed.items():
        by_slots[tuple(sorted(slots))].append(course)
    for pattern, only in by_slots.items():
        rule = {"kind": "unavailable", "covers": "lessons", "only": only}
        yield {**rule, "parameters": {"slots": pattern}}
