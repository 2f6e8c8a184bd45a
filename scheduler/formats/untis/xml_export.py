"""Translates an Untis XML file into a Source."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import AbstractContextManager
from datetime import date

from scheduler import limits
from scheduler.basics import InputError
from scheduler.formats.assembly.builder import UNREAD_DATA, SourceBuilder
from scheduler.formats.assembly.values import (
    locate_errors,
    normalize_text,
    parse_clock_time,
    parse_date,
    parse_day,
    parse_integer,
    parse_period,
)
from scheduler.formats.source import Source
from scheduler.formats.untis.couplings import add_lessons
from scheduler.formats.untis.lines import MAX_PERIOD_COUNT, UNASSIGNED, Line
from scheduler.formats.untis.term_calendar import TermCalendar
from scheduler.formats.xml_parsing import Element, get_line, get_local_name

LESSON_ID = re.compile(r"LS_([0-9]{1,9})[0-9]{2}")
# These repeat what the time periods and the lessons say.
REDUNDANT_ELEMENTS = {"assigned_starttime", "assigned_endtime", "lesson_date_scheme"}
REDUNDANT_ELEMENTS |= {"lesson_date_schemes", "studentgroups"}

NOT_UNTIS = "This <document> has neither <lessons> nor <timeperiods>, so it is not from Untis."
OTHER_TIME_GRIDS = "The bell times of these further time grids were not used: {items}."


class Node:
    """An element whose children are accessed by local name. The names are recorded in `read`."""

    def __init__(self, element: Element, read: dict[str, set[str]]) -> None:
        self._element, self._read, self._tag = element, read, get_local_name(element)
        self.location = f"line {get_line(element)}"
        self._children: dict[str, list[Element]] = defaultdict(list)
        for child in element:
            self._children[get_local_name(child)].append(child)

    def _get_children(self, name: str) -> list[Element]:
        self._read.setdefault(self._tag, set()).add(name)
        return self._children.get(name, [])

    def get_nodes(self, name: str, *path: str) -> list["Node"]:
        nodes = [Node(element, self._read) for element in self._get_children(name)]
        return [leaf for node in nodes for leaf in node.get_nodes(*path)] if path else nodes

    def get_text(self, name: str) -> str:
        return next((normalize_text(value.text or "") for value in self._get_children(name)), "")

    def get_date(self, name: str) -> date | None:
        return parse_date(self.get_text(name), f"<{name}>")

    def get_id(self, prefix: str = "") -> str:
        if short_name := normalize_text(self._element.get("id", "")).removeprefix(prefix).strip():
            return short_name
        raise InputError(f"<{self._tag}> has no id.")

    def get_references(self, name: str, prefix: str) -> tuple[str, ...]:
        """The short names in an id list. They may contain spaces, so `prefix` separates them."""
        ids = normalize_text(" ".join(value.get("id", "") for value in self._get_children(name)))
        short_names = (value.strip() for value in re.split(f"(?:^| ){prefix}", ids))
        return tuple(dict.fromkeys(value for value in short_names if value not in ("", UNASSIGNED)))

    def locate_errors(self) -> AbstractContextManager[None]:
        return locate_errors(self.location)


def read_untis_xml(root: Element) -> Source:
    read: dict[str, set[str]] = {}
    document = Node(root, read)
    if not (document.get_nodes("lessons") or document.get_nodes("timeperiods")):
        raise InputError(NOT_UNTIS)
    general = next(iter(document.get_nodes("general")), document)
    name = " ".join(filter(None, map(general.get_text, ("schoolname", "termname"))))
    builder = SourceBuilder(name or "Imported from Untis")
    with general.locate_errors():
        year_start, year_end = map(general.get_date, ("schoolyearbegindate", "schoolyearenddate"))
        start = general.get_date("termbegindate") or year_start
        end = general.get_date("termenddate") or year_end
        periodicity = general.get_text("week_periodicity")
        cycle_length = parse_integer(periodicity, "<week_periodicity>", limits.WEEKS) or 0
    calendar = TermCalendar(builder, start, end, max(2, cycle_length))
    teaching_days = _read_time_periods(document, builder)
    _read_resources(document, builder)
    nodes, lines = document.get_nodes("lessons", "lesson"), []
    for node in nodes:
        with node.locate_errors():
            lines.append(_read_line(node, calendar, year_start))
    if year_start:
        occurrences = {node.get_text("occurence").upper() for node in nodes} - {""}
        holidays = calendar.find_holidays(occurrences, year_start, teaching_days or range(1, 6))
        builder.problem_fields["special_days"] = tuple(holidays)
    add_lessons(builder, lines)
    builder.notes.add(UNREAD_DATA, *_list_unread(root, read))
    return builder.build()


def _read_time_periods(document: Node, builder: SourceBuilder) -> set[int]:
    """Returns the teaching days. The grid that most lessons use supplies the bell times."""
    periods = document.get_nodes("timeperiods", "timeperiod")
    usage = Counter(node.get_text("timegrid") for node in document.get_nodes("lessons", "lesson"))
    grids = sorted(dict.fromkeys(p.get_text("timegrid") for p in periods), key=lambda g: -usage[g])
    builder.notes.add(OTHER_TIME_GRIDS, *(f"“{grid}”" for grid in grids[1:]))
    days = set()
    for node in sorted(periods, key=lambda node: node.get_text("timegrid") != grids[0]):
        with node.locate_errors():
            day, period = parse_day(node.get_text("day")), parse_period(node.get_text("period"))
        start, end = (parse_clock_time(node.get_text(name)) for name in ("starttime", "endtime"))
        if day and period is not None:
            builder.grid.add_period(day, period, start, end)
            days.add(day)
    return days


def _read_resources(document: Node, builder: SourceBuilder) -> None:
    for node in document.get_nodes("subjects", "subject"):
        with node.locate_errors():
            builder.courses.add(key := node.get_id("SU_"), node.get_text("longname"), key)
    for node in document.get_nodes("teachers", "teacher"):
        with node.locate_errors():
            name = f"{node.get_text('forename')} {node.get_text('surname')}".strip()
            if (key := node.get_id("TR_")) != UNASSIGNED:
                builder.teachers.add(key, name, key)
    for node in document.get_nodes("rooms", "room"):
        with node.locate_errors():
            builder.rooms.add(key := node.get_id("RM_"), node.get_text("longname"), key)
    for node in document.get_nodes("classes", "class"):
        with node.locate_errors():
            builder.groups.add(key := node.get_id("CL_"), node.get_text("longname"), key)
            if rooms := node.get_references("class_room", "RM_"):
                builder.home_rooms[key] = tuple(map(builder.rooms.ensure, rooms))


def _read_line(node: Node, calendar: TermCalendar, year_start: date | None) -> Line:
    match = LESSON_ID.fullmatch(node.get_id())
    if not match:
        raise InputError(f"A lesson's id must be like LS_1200, and not “{node.get_id()}”.")
    blocks = filter(None, map(str.strip, node.get_text("block").split(",")))
    line = Line(
        number=int(match[1]),
        location=node.location,
        classes=node.get_references("lesson_classes", "CL_"),
        teachers=node.get_references("lesson_teacher", "TR_"),
        subject=next(iter(node.get_references("lesson_subject", "SU_")), ""),
        weeks=calendar.get_date_weeks(
            node.get_date("effectivebegindate"), node.get_date("effectiveenddate")
        ),
        period_count=parse_integer(node.get_text("periods"), "<periods>", MAX_PERIOD_COUNT) or 0,
        block_lengths=tuple(
            parse_integer(value, "<block>", limits.PERIODS) or 1 for value in blocks
        ),
        student_group="/".join(node.get_references("lesson_studentgroups", "SG_")),
    )
    for time in node.get_nodes("times", "time"):
        day_text = time.get_text("assigned_day").lstrip("0")
        day, period = parse_day(day_text), parse_period(time.get_text("assigned_period"))
        if day and period is not None:
            line.add_slot((day, period), time.get_references("assigned_room", "RM_"))
    days = frozenset(day for day, _ in line.rooms_by_slot)
    occurrence, week_name = node.get_text("occurence").upper(), node.get_text("week")
    held = year_start and calendar.get_occurrence_weeks(occurrence, year_start, days, line.weeks)
    line.weeks = held or line.weeks & calendar.get_named_weeks(week_name)
    return line


def _list_unread(root: Element, read: dict[str, set[str]]) -> Iterator[str]:
    """The filled children that were not accessed, of each kind of element that was read."""
    unread: dict[str, set[str]] = defaultdict(set)
    pending = [root]
    while pending:
        tag = get_local_name(parent := pending.pop())
        for child in parent:
            name = get_local_name(child)
            if name in read.get(tag, ()):
                pending.append(child)
            elif len(child) or child.get("id") or (child.text or "").strip():
                unread[tag] |= {name} - REDUNDANT_ELEMENTS
    for tag, names in sorted(unread.items()):
        if names:
            yield f"<{tag}> ({', '.join(sorted(names))})"
