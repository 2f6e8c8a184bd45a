"""Accumulates what a reader finds, and builds the Source."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Any

from scheduler import limits
from scheduler.formats.assembly.cards import SourceLesson, format_weeks
from scheduler.formats.assembly.notes import Notes
from scheduler.formats.assembly.registry import Registry
from scheduler.formats.assembly.room_needs import RoomPlan, plan_rooms
from scheduler.formats.assembly.time_grid import SourceSlot, TimeGrid
from scheduler.formats.assembly.values import locate_errors
from scheduler.formats.source import Source
from scheduler.problem import Course, Group, Lesson, Meeting, Placement, Problem, Room, Teacher
from scheduler.problem.index import lesson_label
from scheduler.problem.problem import check_meeting_count
from scheduler.problem.records import TimeSlot
from scheduler.problem.students import GroupTree
from scheduler.rules import Rule, standard_rules
from scheduler.rules.home_rooms import with_home_rooms
from scheduler.weeks import week_choices

DEFAULT_WEEK_COUNT = 16
NO_SUBJECT_ID, NO_SUBJECT_NAME = ":no-subject", "No subject"
MISSING_ROOM_WEIGHT = 1

UNREAD_DATA = "These data were not read: {items}."
NO_PERIODS = "These lessons have no periods, and were left out: {items}."
OVERSIZED = (
    "These lessons would fill the whole week or more, so their unplaced meetings are inactive: "
    "{items}."
)
TOO_MANY_ROOMS = f"Only the first {limits.ROOMS_OF_A_LESSON} rooms were kept for: {{items}}."
OPTIONAL_ROOMS = "These lessons have a meeting with a room missing, so it is optional: {items}."
REDUCED_SEATS = "These lessons have too small a room, so they ask for fewer seats: {items}."


class SourceBuilder:
    def __init__(self, name: str) -> None:
        self.notes = Notes()
        self.grid = TimeGrid()
        self.courses = Registry(Course, self.notes)
        self.teachers = Registry(Teacher, self.notes)
        self.groups = Registry(Group, self.notes)
        self.rooms = Registry(Room, self.notes)
        self.lessons: list[SourceLesson] = []
        self.home_rooms: dict[str, Sequence[str]] = {}
        self.problem_fields: dict[str, Any] = {"name": name[: limits.NAME_LENGTH]}
        self.week_count = DEFAULT_WEEK_COUNT
        # The subject ids of each rule, by its other fields. Slots have the source's numbers.
        self._rules: dict[tuple[Any, ...], list[str]] = defaultdict(list)
        self._requested_slots: set[SourceSlot] = set()
        self._allowed_days: dict[frozenset[int], list[str]] = defaultdict(list)
        self._meeting_count = 0

    def add_rule(
        self, kind: str, covers: str, subject_id: str, weight: float | None, **parameters: Any
    ) -> None:
        """Rules that differ only in `subject_id` become one. Parameters must be hashable."""
        self._requested_slots.update(parameters.get("slots", ()))
        self._rules[kind, covers, weight, tuple(parameters.items())].append(subject_id)

    def restrict_days(self, lesson_id: str, days: Iterable[int]) -> None:
        self._allowed_days[frozenset(days)].append(lesson_id)

    def add_lesson(self, lesson: SourceLesson) -> bool:
        """Returns False if `lesson` was left out because it has no meetings."""
        if not lesson.course:
            if NO_SUBJECT_ID not in self.courses.records:
                self.courses.add(NO_SUBJECT_ID, NO_SUBJECT_NAME)
            lesson.course = NO_SUBJECT_ID
        if not (lesson.cards or lesson.unplaced):
            self.notes.add(NO_PERIODS, self.describe_lesson(lesson))
            return False
        self._meeting_count += len(lesson.cards) + len(lesson.unplaced)
        check_meeting_count(self._meeting_count)
        self.lessons.append(lesson)
        return True

    def describe_lesson(self, lesson: SourceLesson) -> str:
        group_names = [self.groups.records[key].name for key in lesson.groups]
        return lesson_label(self.courses.records[lesson.course].name, lesson.kind, group_names)

    def build(self) -> Source:
        cards = (card for lesson in self.lessons for card in lesson.cards)
        used = {(c.day, c.period + offset) for c in cards for offset in range(c.duration)}
        self.grid.complete(used | self._requested_slots)
        time_slots = self.grid.build_time_slots(self.notes)
        period_offset = 1 - self.grid.first_period_number
        groups = tuple(self.groups.records.values())
        count_students = cache(GroupTree(groups).head_count)
        lessons, placements = [], list[Placement]()
        for source in self.lessons:
            with locate_errors(source.location):
                student_count = source.students or count_students(source.groups)
                plan = plan_rooms(source, student_count, self.rooms.records)
                self._record_room_plan(source, plan)
                lessons.append(self._build_lesson(source, plan, len(time_slots)))
                if source.is_active:
                    placements += self._build_placements(source, plan, period_offset)
        with locate_errors("the term"):
            rules = [*standard_rules(), *self._build_rules(period_offset)]
            rules += self._build_day_rules(time_slots)
            problem = Problem(
                **self.problem_fields,
                notes=self.notes.render(),
                weeks=self.week_count,
                time_slots=time_slots,
                first_period_number=1 - period_offset,
                courses=tuple(self.courses.records.values()),
                teachers=tuple(self.teachers.records.values()),
                groups=groups,
                rooms=tuple(self.rooms.records.values()),
                lessons=tuple(lessons),
                rules=tuple(with_home_rooms(rules, self.home_rooms)),
            )
        return Source(problem, tuple(placements), has_rules=False)

    def _record_room_plan(self, source: SourceLesson, plan: RoomPlan) -> None:
        conditions = {
            TOO_MANY_ROOMS: plan.is_truncated,
            OPTIONAL_ROOMS: any(need.optional for need in plan.needs),
            REDUCED_SEATS: any(need.seats is not None for need in plan.needs),
        }
        for template in filter(conditions.get, conditions):
            self.notes.add(template, self.describe_lesson(source))
        if conditions[OPTIONAL_ROOMS]:
            # Otherwise the search has no reason to give the lesson any room.
            rooms = tuple(sorted({key for need in plan.needs for key in need.rooms}))
            self.add_rule("preferred_rooms", "lessons", source.id, MISSING_ROOM_WEIGHT, rooms=rooms)

    def _build_lesson(self, source: SourceLesson, plan: RoomPlan, slot_count: int) -> Lesson:
        choices = week_choices(source.alternating_weeks or "all", self.week_count)
        specifications = [
            (card.duration, source.alternating_weeks, source.is_active)
            if source.alternating_weeks and card.weeks in choices
            else (card.duration, format_weeks(card.weeks, self.week_count), source.is_active)
            for card in source.cards
        ]
        is_oversized = sum(meeting.duration for meeting in source.unplaced) >= slot_count
        if is_oversized:
            self.notes.add(OVERSIZED, self.describe_lesson(source))
        unplaced = source.unplaced[: max(0, limits.MEETINGS_OF_A_LESSON - len(source.cards))]
        specifications += [
            (*meeting, source.is_active and not is_oversized) for meeting in unplaced
        ]
        return Lesson(
            id=source.id,
            code=source.code,
            course=source.course,
            kind=source.kind[: limits.NAME_LENGTH],
            teachers=source.teachers,
            groups=source.groups,
            students=source.students,
            meetings=tuple(
                Meeting(id=f"{source.id}/{number}", duration=duration, weeks=weeks, active=active)
                for number, (duration, weeks, active) in enumerate(specifications, 1)
            ),
            room_needs=plan.needs,
        )

    def _build_placements(
        self, source: SourceLesson, plan: RoomPlan, period_offset: int
    ) -> Iterator[Placement]:
        for number, (card, rooms) in enumerate(zip(source.cards, plan.card_rooms, strict=True), 1):
            meeting_id = f"{source.id}/{number}"
            if source.is_locked:
                self.add_rule("lock", "meetings", meeting_id, None, slots=(card[:2],))
            yield Placement(
                meeting=meeting_id,
                day=card.day,
                period=card.period + period_offset,
                weeks=format_weeks(card.weeks, self.week_count),
                rooms=rooms,
            )

    def _build_rules(self, period_offset: int) -> Iterator[Rule]:
        for (kind, covers, weight, items), subject_ids in self._rules.items():
            parameters = dict(items)
            if slots := parameters.get("slots"):
                parameters["slots"] = [(day, period + period_offset) for day, period in slots]
            # The availability grid and the editor's locks change only rules with one subject.
            is_individual = kind in ("unavailable", "lock")
            only = tuple(dict.fromkeys(subject_ids))
            for ids in [(key,) for key in only] if is_individual else [only]:
                yield Rule(kind=kind, covers=covers, only=ids, weight=weight, parameters=parameters)

    def _build_day_rules(self, time_slots: Sequence[TimeSlot]) -> Iterator[Rule]:
        for days, lesson_ids in self._allowed_days.items():
            slots = [(slot.day, slot.period) for slot in time_slots if slot.day in days]
            if 0 < len(slots) < len(time_slots):
                only, parameters = tuple(lesson_ids), {"slots": slots}
                yield Rule(
                    kind="preferred_times", covers="lessons", only=only, parameters=parameters
                )
