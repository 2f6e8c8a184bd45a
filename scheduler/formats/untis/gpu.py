"""Translates the GPU files of Untis into a Source. GPU002 has the lessons, GPU001 their times."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date

from scheduler import limits
from scheduler.formats.assembly.builder import UNREAD_DATA, SourceBuilder
from scheduler.formats.assembly.notes import Notes
from scheduler.formats.assembly.values import parse_date
from scheduler.formats.source import Source
from scheduler.formats.untis.couplings import add_lessons
from scheduler.formats.untis.gpu_master_data import (
    RoomChoices,
    read_master_data,
    read_slot,
    read_time_requests,
)
from scheduler.formats.untis.gpu_rows import GpuFiles, Row
from scheduler.formats.untis.lines import MAX_PERIOD_COUNT, UNASSIGNED, Line
from scheduler.formats.untis.term_calendar import TermCalendar

MAX_LESSON_NUMBER = 10**9 - 1

NO_WEEKS = "GPU001 has no weeks, so without GPU002 lessons of weeks A and B may appear to clash."
MATCHED_BY_CONTENT = "These lessons of GPU001 have another number in GPU002: {items}."
NOT_DECLARED = "These lessons of GPU001 are not in GPU002, and run in every week: {items}."
UNRELATED_LESSONS = "GPU002 does not match GPU001, so these lessons of it were left out: {items}."
LINES_NOT_PLACED = "Rows of these lessons in GPU002 are not in GPU001, and were left out: {items}."

LineKey = tuple[tuple[str, ...], tuple[str, ...], str]
Couplings = dict[int, list[Line]]  # by lesson number


def read_gpu_files(files: Sequence[tuple[str, bytes]], encoding: str | None = None) -> Source:
    """`files` are pairs of a name, such as GPU001.TXT, and its content. Errors name the file."""
    builder = SourceBuilder("Imported from Untis")
    tables = GpuFiles(files, encoding, builder.notes)
    room_choices = read_master_data(tables, builder)
    dates = [_read_dates(row) for row in tables.get_rows(2)]
    first_date = min((start for start, _ in dates if start), default=None)
    last_date = max((end for _, end in dates if end), default=None)
    calendar = TermCalendar(builder, first_date, last_date)
    declared: Couplings = defaultdict(list)
    for row, (start, end) in zip(tables.get_rows(2), dates, strict=True):
        with row.locate_errors():
            line = _read_declared_line(row, builder, calendar, room_choices)
        line.weeks &= calendar.get_date_weeks(start, end)
        declared[line.number].append(line)
    placed = _read_placed_lines(tables.get_rows(1), builder, calendar)
    if placed and not declared:
        builder.notes.add(NO_WEEKS)
    add_lessons(builder, _join_lines(placed, dict(declared), builder.notes))
    read_time_requests(tables, builder)
    builder.notes.add(UNREAD_DATA, *tables.list_unread())
    return builder.build()


def _read_dates(row: Row) -> tuple[date | None, date | None]:
    with row.locate_errors():
        start, end = (parse_date(row.get_text(n), f"value in column {n}") for n in (15, 16))
    return start, end


def _read_line(row: Row, builder: SourceBuilder, class_column: int, weeks: int) -> Line:
    teacher = builder.teachers.resolve_case(row.get_text(class_column + 1))
    return Line(
        number=row.get_required_integer(1, MAX_LESSON_NUMBER),
        location=row.location,
        classes=tuple(map(builder.groups.resolve_case, row.get_names(class_column))),
        teachers=() if teacher in ("", UNASSIGNED) else (teacher,),
        subject=builder.courses.resolve_case(row.get_text(class_column + 2)),
        weeks=weeks,
    )


def _read_declared_line(
    row: Row, builder: SourceBuilder, calendar: TermCalendar, room_choices: RoomChoices
) -> Line:
    lesson_weeks, line_weeks = (calendar.get_named_weeks(row.get_text(n)) for n in (12, 45))
    line = _read_line(row, builder, 5, lesson_weeks & line_weeks or line_weeks)
    line.period_count = row.get_integer(2, MAX_PERIOD_COUNT) or 0
    line.students = row.get_integer(10, limits.STUDENTS) or 0
    line.is_ignored, line.is_locked = (flag in row.get_text(24) for flag in "iX")
    # A class clash code allows the lesson beside others of its class, as a student group does.
    line.student_group = row.get_text(42) or (row.get_text(27) and f"{line.subject} {line.number}")
    minimum_doubles = row.get_integer(28, MAX_PERIOD_COUNT) or 0
    block_length = row.get_integer(30, limits.PERIODS) or 0
    line.block_lengths = (block_length,) * (block_length > 1) + (2,) * minimum_doubles
    home_rooms = row.get_names(20)
    rooms = row.get_names(8) or room_choices.subject_rooms.get(line.subject) or home_rooms
    line.candidate_rooms = tuple(
        map(room_choices.list_alternatives, map(builder.rooms.resolve_case, rooms))
    )
    return line


def _read_placed_lines(
    rows: Iterable[Row], builder: SourceBuilder, calendar: TermCalendar
) -> Couplings:
    lines: dict[tuple[int, LineKey], Line] = {}
    couplings: Couplings = defaultdict(list)
    for row in rows:
        with row.locate_errors():
            line = _read_line(row, builder, 2, calendar.all_weeks)
            line = lines.setdefault((line.number, _get_key(line)), line)
            line.add_slot(
                read_slot(row, 6), tuple(map(builder.rooms.resolve_case, row.get_names(5)))
            )
    for line in lines.values():
        couplings[line.number].append(line)
    return dict(couplings)


def _get_key(line: Line) -> LineKey:
    return line.classes, line.teachers, line.subject


def _is_same_line(first: Line, second: Line) -> bool:
    """The teacher may have changed between the exports."""
    return (first.classes, first.subject) == (second.classes, second.subject)


def _match_couplings(placed: Couplings, declared: Couplings, notes: Notes) -> Couplings:
    """Move the `declared` lines of each `placed` lesson to the result, by number or by content."""
    matches = {
        number: declared.pop(number)
        for number, lines in placed.items()
        if any(_is_same_line(line, other) for line in lines for other in declared.get(number, ()))
    }
    by_content: dict[frozenset[LineKey], list[int]] = defaultdict(list)
    for number, lines in sorted(declared.items()):
        by_content[frozenset(map(_get_key, lines))].append(number)
    for number in sorted(placed.keys() - matches.keys()):
        if numbers := by_content[frozenset(map(_get_key, placed[number]))]:
            matches[number] = declared.pop(numbers.pop(0))
            notes.add(MATCHED_BY_CONTENT, number)
    return matches


def _join_lines(placed: Couplings, declared: Couplings, notes: Notes) -> list[Line]:
    """GPU001 says who attends a placed lesson, and GPU002 supplies the rest."""
    has_declarations = bool(declared)
    matches, result = _match_couplings(placed, declared, notes), []
    for number, lines in sorted(placed.items()):
        if number not in matches:
            notes.add(NOT_DECLARED, *[number] * has_declarations)
            result += lines
            continue
        by_key = {_get_key(line): line for line in matches[number]}
        for line in lines:
            similar = (other for other in matches[number] if _is_same_line(line, other))
            template = by_key.get(_get_key(line)) or next(similar, matches[number][0])
            result.append(
                replace(
                    template,
                    number=number,
                    classes=line.classes,
                    teachers=line.teachers,
                    subject=line.subject,
                    rooms_by_slot=line.rooms_by_slot,
                )
            )
        if by_key.keys() - set(map(_get_key, lines)):
            notes.add(LINES_NOT_PLACED, number)
    if 2 * len(matches) < len(placed):
        notes.add(UNRELATED_LESSONS, *sorted(declared))
        return result
    spare_number = max((0, *placed, *declared))
    for number, lines in sorted(declared.items()):
        spare_number += number in placed
        result += [replace(x, number=spare_number if number in placed else number) for x in lines]
    return result
