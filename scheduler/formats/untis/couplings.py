"""Translates coupled Untis lines into lessons."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import TypeVar

from scheduler import limits
from scheduler.formats.assembly.builder import SourceBuilder
from scheduler.formats.assembly.cards import (
    Card,
    SourceLesson,
    UnplacedMeeting,
    format_weeks,
    merge_cards,
    split_periods,
)
from scheduler.formats.assembly.time_grid import SourceSlot
from scheduler.formats.assembly.values import locate_errors
from scheduler.formats.untis.lines import Line
from scheduler.formats.untis.student_groups import assign_student_groups
from scheduler.weeks import all_weeks

Value = TypeVar("Value")

MERGED_WEEKS = "The lines of these lessons differ in weeks, and each got the weeks of all: {items}."
SEPARATED_LINES = "These lessons were divided, as their lines do not always meet together: {items}."
INACTIVE = "These lessons are ignored in Untis or lie outside the term, and are inactive: {items}."
TIMES_TRUSTED = "These lessons have more placed periods than stated, and keep them all: {items}."


def add_lessons(builder: SourceBuilder, lines: Iterable[Line]) -> None:
    couplings: dict[int, list[Line]] = defaultdict(list)
    for line in lines:
        couplings[line.number].append(line)
    lessons: list[tuple[SourceLesson, Sequence[Line]]] = []
    for number, coupled in sorted(couplings.items()):
        with locate_errors(coupled[0].location):
            parts = [
                part
                for same_weeks in _partition_by_weeks(builder, coupled)
                for part in _build_lessons(builder, same_weeks)
            ]
            for index, (lesson, _) in enumerate(parts, 1):
                lesson.id = lesson.code = f"{number}.{index}" if index > 1 else str(number)
            lessons += [part for part in parts if builder.add_lesson(part[0])]
        if len(parts) > 1:
            builder.notes.add(SEPARATED_LINES, number)
    assign_student_groups(builder, lessons)


def _list_distinct(sequences: Iterable[Iterable[Value]]) -> tuple[Value, ...]:
    return tuple(dict.fromkeys(value for values in sequences for value in values))


def _partition_by_weeks(builder: SourceBuilder, lines: list[Line]) -> list[list[Line]]:
    """Lines that share no week are separate lessons, and so are inactive ones."""
    partitions: dict[int, list[Line]] = defaultdict(list)
    for line in lines:
        partitions[0 if line.is_ignored else line.weeks].append(line)
    inactive = [partitions.pop(0)] if 0 in partitions else []
    if any(first & second for first, second in combinations(partitions, 2)):
        builder.notes.add(MERGED_WEEKS, lines[0].number)
        return [[line for line in lines if line.weeks and not line.is_ignored], *inactive]
    return [*partitions.values(), *inactive]


def _build_lessons(
    builder: SourceBuilder, lines: list[Line]
) -> list[tuple[SourceLesson, Sequence[Line]]]:
    """A lesson for each set of `lines` that meets together. The full set gets what is unplaced."""
    number, weeks = lines[0].number, 0
    for line in lines:
        weeks |= line.weeks
    is_active = bool(weeks) and not lines[0].is_ignored
    if not is_active:
        builder.notes.add(INACTIVE, number)
    weeks = weeks or all_weeks(builder.week_count)
    slots: Sequence[SourceSlot] = _list_distinct(line.rooms_by_slot for line in lines)
    cards: dict[tuple[Line, ...], list[Card]] = defaultdict(list)
    for slot in sorted(slots):
        present = tuple(x for x in lines if slot in x.rooms_by_slot or not x.rooms_by_slot)
        rooms = _list_distinct(line.rooms_by_slot.get(slot, ()) for line in present)
        cards[present].append(Card(*slot, weeks, rooms))
    period_count = max(line.period_count for line in lines)
    if 0 < period_count < len(slots):
        builder.notes.add(TIMES_TRUSTED, number)
    block_lengths = max(line.block_lengths for line in lines)
    max_duration = max(block_lengths, default=limits.PERIODS)
    merged = {
        present: merge_cards(part_cards, max_duration) for present, part_cards in cards.items()
    }
    placed_lengths = Counter(card.duration for part_cards in merged.values() for card in part_cards)
    unplaced_blocks = list((Counter(block_lengths) - placed_lengths).elements())
    durations = split_periods(period_count - len(slots), unplaced_blocks)
    if durations or not merged:
        merged.setdefault(tuple(lines), [])
    lessons: list[tuple[SourceLesson, Sequence[Line]]] = []
    for present, part_cards in merged.items():
        lesson = _build_lesson(builder, present, part_cards)
        lesson.is_active = is_active
        if len(present) == len(lines):
            text = format_weeks(weeks, builder.week_count)
            lesson.unplaced = [UnplacedMeeting(duration, text) for duration in durations]
        lessons.append((lesson, present))
    return lessons


def _build_lesson(builder: SourceBuilder, lines: Sequence[Line], cards: list[Card]) -> SourceLesson:
    """The first subject is the course, and the others are named in the lesson's kind."""
    subjects = dict.fromkeys(builder.courses.ensure(x.subject) for x in lines if x.subject)
    course, *other_subjects = subjects or [""]
    candidate_rooms = list(_list_distinct(line.candidate_rooms for line in lines))
    for room in _list_distinct((*candidate_rooms, *(card.rooms for card in cards))):
        builder.rooms.ensure(room)
    students = {(line.classes, line.student_group): line.students for line in lines}
    return SourceLesson(
        id="",
        location=lines[0].location,
        course=course,
        kind=" ".join(f"+ {builder.courses.records[key].name}" for key in other_subjects),
        teachers=tuple(map(builder.teachers.ensure, _list_distinct(x.teachers for x in lines))),
        groups=tuple(map(builder.groups.ensure, _list_distinct(x.classes for x in lines))),
        cards=cards,
        candidate_rooms=candidate_rooms,
        students=sum(students.values()) if all(students.values()) else None,
        is_locked=any(line.is_locked for line in lines),
    )
