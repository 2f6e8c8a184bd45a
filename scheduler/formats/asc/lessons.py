"""aSc's lessons and cards as they are written, and the conventions that a file follows."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from scheduler import limits
from scheduler.basics import InputError
from scheduler.formats.asc.resources import get_known_ids, read_day
from scheduler.formats.asc.tables import Row, Tables
from scheduler.formats.assembly.builder import SourceBuilder
from scheduler.formats.assembly.values import parse_integer, parse_number, parse_period

MAX_WEEKLY_PERIODS = limits.DAYS * limits.PERIODS
CARDS_WITHOUT_LESSON = "Cards that name no declared lesson were left out: {items}."


class CardRow(NamedTuple):
    day: int
    period: int
    week_mask: str  # empty: the lesson's
    term_mask: str
    rooms: tuple[str, ...]
    duration: int | None


@dataclass
class LessonRow:
    row: Row
    block_length: int
    weekly_periods: float
    masks: dict[str, tuple[str, ...]]  # the alternatives for "days", "weeks" and "terms"
    cards: list[CardRow] = field(default_factory=list)

    def get_first_mask(self, unit: str) -> str:
        return next(iter(self.masks[unit]), "")


def read_lessons(tables: Tables, builder: SourceBuilder) -> dict[str, LessonRow]:
    """The lessons by id, each with its cards."""
    definitions: dict[str, dict[str, tuple[str, ...]]] = {"days": {}, "weeks": {}, "terms": {}}
    for unit, masks in definitions.items():
        for row in tables.get_rows(f"{unit}defs"):
            with row.locate_errors():
                masks[row.get_text("id")] = row.get_masks(unit)
    lessons: dict[str, LessonRow] = {}
    for row in tables.get_rows("lessons"):
        with row.locate_errors():
            if (lesson_id := row.get_id()) in lessons:
                raise InputError(f"Two lessons have the id “{lesson_id}”.")
            lessons[lesson_id] = _read_lesson(row, definitions, builder)
    for row in tables.get_rows("cards"):
        with row.locate_errors():
            cards = _read_cards(row, tables, builder)
        if lesson := lessons.get(row.get_text("lessonid")):
            lesson.cards += cards
        else:
            builder.notes.add(CARDS_WITHOUT_LESSON, row.location)
    return lessons


def _read_lesson(
    row: Row, definitions: dict[str, dict[str, tuple[str, ...]]], builder: SourceBuilder
) -> LessonRow:
    masks = {}
    for unit, known in definitions.items():
        ids = get_known_ids(row, f"{unit}defid", known, builder.notes)
        masks[unit] = known[ids[0]] if ids else row.get_masks(unit)
    weekly_periods = parse_number(row.get_text("periodsperweek"), "periodsperweek") or 0
    if not 0 <= weekly_periods <= MAX_WEEKLY_PERIODS:
        raise InputError(
            f"The periodsperweek must be from 0 to {MAX_WEEKLY_PERIODS}, "
            f"and not {weekly_periods:g}."
        )
    return LessonRow(row, _read_duration(row, "periodspercard") or 1, weekly_periods, masks)


def _read_duration(row: Row, attribute: str) -> int | None:
    return parse_integer(row.get_text(attribute), attribute, limits.PERIODS)


def _read_cards(row: Row, tables: Tables, builder: SourceBuilder) -> list[CardRow]:
    """One card for each day that `row` selects; none if it is unplaced."""
    days = [n for mask in row.get_masks("days") for n, bit in enumerate(mask, 1) if bit == "1"]
    if day := read_day(row, tables):
        days = [day]
    period = parse_period(row.get_text("period"))
    if period is None:
        return []
    duration = _read_duration(row, "durationperiods")
    if max(days, default=0) > limits.DAYS or period + (duration or 1) > limits.PERIODS:
        raise InputError(f"A card must lie within {limits.DAYS} days of {limits.PERIODS} periods.")
    week_mask, term_mask = (next(iter(row.get_masks(unit)), "") for unit in ("weeks", "terms"))
    rooms = get_known_ids(row, "classroomids", builder.rooms.records, builder.notes)
    return [CardRow(day, period, week_mask, term_mask, rooms, duration) for day in days]


def has_one_card_per_block(lessons: Iterable[LessonRow]) -> bool:
    """Whether most lessons with blocks have one card for each block, and not for each period."""
    votes = 0
    for lesson in (row for row in lessons if row.block_length > 1):
        slots = {(card.day, card.period) for card in lesson.cards if not card.duration}
        if slots:
            votes += -1 if any((day, period + 1) in slots for day, period in slots) else 1
    return votes > 0


def has_unaveraged_periods(lessons: Iterable[LessonRow]) -> bool:
    """Whether `periodsperweek` counts a week in which the lesson runs, and not the cycle's mean.

    The 2008 form does not say, so the lessons that skip weeks decide by their cards.
    """
    votes = 0
    for lesson in (row for row in lessons if "0" in row.get_first_mask("weeks")):
        if not float(lesson.weekly_periods).is_integer():
            return False
        period_count = sum(card.duration or 1 for card in lesson.cards)
        if period_count:
            votes += 1 if period_count <= lesson.weekly_periods else -1
    return votes > 0
