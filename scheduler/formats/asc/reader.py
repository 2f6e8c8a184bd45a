"""Translates an aSc file into a Source."""

from scheduler.basics import InputError
from scheduler.formats.asc.cycle import Cycle
from scheduler.formats.asc.lessons import (
    LessonRow,
    has_one_card_per_block,
    has_unaveraged_periods,
    read_lessons,
)
from scheduler.formats.asc.resources import get_known_ids, read_groups, read_resources, read_week
from scheduler.formats.asc.tables import Row, Tables
from scheduler.formats.assembly.builder import UNREAD_DATA, SourceBuilder
from scheduler.formats.assembly.cards import (
    Card,
    SourceLesson,
    UnplacedMeeting,
    format_weeks,
    merge_cards,
)
from scheduler.formats.source import Source
from scheduler.formats.xml_parsing import Element
from scheduler.weeks import describe_ranges, week_numbers

ROUNDING_TOLERANCE = 0.1  # of a period: aSc writes a third as 0.33

NO_LESSONS = (
    "This aSc file has no lessons, like the timetable.xml of an HTML export. "
    "Export the timetable as “aSc Timetables 2012 XML” instead."
)
NO_DATES = "aSc exports no dates, so the term has {items} weeks until its dates are set."
TERMS_AS_WEEKS = "The file's terms became these ranges of weeks: {items}."
ONE_CARD_PER_BLOCK = "The file has one card for a block of periods, which was read as its start."
FIRST_ALTERNATIVE = "These unplaced lessons have a choice of weeks, and got the first: {items}."
CARDS_TRUSTED = "These lessons have more periods on cards than stated, and keep them all: {items}."


def read_asc(root: Element) -> Source:
    tables = Tables(root)
    if "lessons" not in tables:
        raise InputError(NO_LESSONS)
    return AscReader(tables).read()


class AscReader:
    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self._builder = builder = SourceBuilder("Imported from aSc")
        self._notes = builder.notes
        read_resources(tables, builder)
        self._class_ids = set(builder.groups.records)
        self._groups = read_groups(tables, builder)
        self._lessons = read_lessons(tables, builder)
        lessons = self._lessons.values()
        cards = [card for lesson in lessons for card in lesson.cards]
        read_week(tables, builder, {card.day for card in cards})
        self._cycle = Cycle(
            {c.week_mask for c in cards} | {mask for x in lessons for mask in x.masks["weeks"]},
            {c.term_mask for c in cards} | {mask for x in lessons for mask in x.masks["terms"]},
        )
        self._has_block_cards = has_one_card_per_block(lessons)
        self._is_averaged = "weeksdefs" in tables or not has_unaveraged_periods(lessons)

    def read(self) -> Source:
        builder, cycle = self._builder, self._cycle
        builder.week_count = cycle.week_count
        self._notes.add(NO_DATES, cycle.week_count)
        for index in range(cycle.term_count if cycle.term_count > 1 else 0):
            weeks = cycle.get_weeks("", "0" * index + "10")
            self._notes.add(TERMS_AS_WEEKS, format_weeks(weeks, cycle.week_count))
        if self._has_block_cards:
            self._notes.add(ONE_CARD_PER_BLOCK)
        for lesson_id, lesson in self._lessons.items():
            with lesson.row.locate_errors():
                self._add_lesson(lesson_id, lesson)
        self._notes.add(UNREAD_DATA, *self._tables.list_unread())
        return builder.build()

    def _add_lesson(self, lesson_id: str, lesson: LessonRow) -> None:
        builder, row, notes = self._builder, lesson.row, self._notes
        candidates = get_known_ids(row, "classroomids", builder.rooms.records, notes)
        source = SourceLesson(
            id=lesson_id,
            location=row.location,
            course=next(iter(get_known_ids(row, "subjectid", builder.courses.records, notes)), ""),
            teachers=get_known_ids(row, "teacherids", builder.teachers.records, notes),
            groups=self._read_group_ids(row),
            cards=self._build_cards(lesson),
            candidate_rooms=[candidates] if candidates else [],
        )
        week_mask, term_mask = lesson.get_first_mask("weeks"), lesson.get_first_mask("terms")
        if sorted(lesson.masks["weeks"]) == ["01", "10"] and self._cycle.length == 2:
            source.alternating_weeks = self._format_alternating_weeks(term_mask)
        weeks = self._cycle.get_weeks(week_mask, term_mask)
        counted_weeks = self._cycle.get_weeks("", term_mask) if self._is_averaged else weeks
        placed = sum(card.duration * card.weeks.bit_count() for card in source.cards)
        missing = (lesson.weekly_periods * counted_weeks.bit_count() - placed) / weeks.bit_count()
        source.unplaced = self._build_unplaced(lesson, source, missing)
        if not builder.add_lesson(source):
            return
        if missing < -ROUNDING_TOLERANCE and lesson.weekly_periods:
            notes.add(CARDS_TRUSTED, builder.describe_lesson(source))
        has_week_choice = lesson.masks["weeks"][1:] and not source.alternating_weeks
        if source.unplaced and (has_week_choice or lesson.masks["terms"][1:]):
            notes.add(FIRST_ALTERNATIVE, builder.describe_lesson(source))
        self._restrict_days(lesson, source)

    def _read_group_ids(self, row: Row) -> tuple[str, ...]:
        """A class of which the lesson names no group attends as a whole."""
        group_ids = get_known_ids(row, "groupids", self._groups, self._notes)
        class_ids = get_known_ids(row, "classids", self._class_ids, self._notes)
        pairs = [self._groups[key] for key in group_ids]
        whole_classes = (key for key in class_ids if key not in dict(pairs))
        return tuple(dict.fromkeys((*(group_id for _, group_id in pairs), *whole_classes)))

    def _build_cards(self, lesson: LessonRow) -> list[Card]:
        default_duration = lesson.block_length if self._has_block_cards else 1
        cards = (
            Card(
                card.day,
                card.period,
                self._cycle.get_weeks(
                    card.week_mask or lesson.get_first_mask("weeks"),
                    card.term_mask or lesson.get_first_mask("terms"),
                ),
                card.rooms,
                card.duration or default_duration,
            )
            for card in lesson.cards
        )
        return merge_cards(cards, lesson.block_length)

    def _build_unplaced(
        self, lesson: LessonRow, source: SourceLesson, missing_periods: float
    ) -> list[UnplacedMeeting]:
        """`missing_periods` is for each week in which the lesson runs."""
        week_mask, term_mask = lesson.get_first_mask("weeks"), lesson.get_first_mask("terms")
        weeks = source.alternating_weeks or format_weeks(
            self._cycle.get_weeks(week_mask, term_mask), self._cycle.week_count
        )
        period_count = max(0, int(missing_periods + ROUNDING_TOLERANCE))
        block_count, remainder = divmod(period_count, lesson.block_length)
        durations = [lesson.block_length] * block_count + [remainder] * bool(remainder)
        meetings = [UnplacedMeeting(duration, weeks) for duration in durations]
        # If it has cards, a fraction only shows that they disagree with the lesson's weeks.
        if missing_periods - period_count > ROUNDING_TOLERANCE and not source.cards:
            is_weekly = "0" not in week_mask
            weeks = self._format_alternating_weeks(term_mask) if is_weekly else weeks
            meetings.append(UnplacedMeeting(1, weeks))
        return meetings

    def _format_alternating_weeks(self, term_mask: str) -> str:
        ranges = describe_ranges(week_numbers(self._cycle.get_weeks("", term_mask)))
        return f"{ranges} every other week" if "0" in term_mask else "every other week"

    def _restrict_days(self, lesson: LessonRow, source: SourceLesson) -> None:
        masks = lesson.masks["days"]
        days = {day for mask in masks for day, bit in enumerate(mask, 1) if bit == "1"}
        if days:
            self._builder.restrict_days(source.id, days | {card.day for card in source.cards})
