"""Warnings about an outcome that is valid, but that a person would doubt."""

from collections import Counter

from scheduler.basics import listing
from scheduler.formats.sheets.cells.patterns import is_placeholder
from scheduler.formats.sheets.records.draft import Draft
from scheduler.formats.sheets.report import Finding
from scheduler.formats.sheets.words import find_meaning
from scheduler.problem import Problem
from scheduler.weeks import week_choices

OVERLOAD_FACTOR = 1.25  # times the week's periods
MAX_NAMED = 5  # overloaded teachers, and groups


def check_outcome(draft: Draft, problem: Problem) -> None:
    if any(table.is_exported for table in draft.tables):
        return
    _check_missing(draft, problem)
    _check_placeholders(draft, problem)
    _check_unlisted(draft, problem)
    _check_loads(draft, problem)
    _check_capacities(draft, problem)


def _check_missing(draft: Draft, problem: Problem) -> None:
    for field, message in (
        ("teachers", "No teacher is given for {count} of the {total} lessons, the first here."),
        ("groups", "No group is given for {count} of the {total} lessons, the first here."),
    ):
        rows = [
            draft.sources.get(("lessons", lesson.id))
            for lesson in problem.lessons
            if not getattr(lesson, field)
        ]
        if row := next(filter(None, rows), None):
            text = message.format(count=len(rows), total=len(problem.lessons))
            draft.report.warnings.append(row.create_finding(text, field))


def _check_placeholders(draft: Draft, problem: Problem) -> None:
    """A name such as “Vacancy 2” or “Room TBA” counts as one real teacher or room."""
    for kind, message in (
        ("teachers", "“{name}” looks like a placeholder, but is read as one teacher."),
        ("rooms", "“{name}” looks like a placeholder, but is read as one room."),
    ):
        register = draft.registers[kind]
        for record in getattr(problem, kind):
            words = [record.name, *(word for word in record.name.split() if len(word) > 2)]
            is_doubtful = any(
                is_placeholder(word) or find_meaning("others", word) in ("nobody", "no_room")
                for word in words
            )
            if is_doubtful and record.id in register.mentioned:
                draft.report.warnings.append(Finding(message.format(name=record.name)))


def _check_unlisted(draft: Draft, problem: Problem) -> None:
    """Beside a list of teachers or groups, a name that it lacks may be a typing error."""
    for kind, message in (
        ("teachers", "The list of teachers lacks these, so they are added: {names}."),
        ("groups", "The list of groups lacks these, so they are added: {names}."),
    ):
        stored_ids = {record.id for record in getattr(draft.stored, kind)}
        names = [
            f"“{record.name}”"
            for record in getattr(problem, kind)
            if (kind, record.id) not in draft.sources and record.id not in stored_ids
            if not getattr(record, "parents", ())
        ]
        if names and draft.has_table(kind):
            draft.report.warnings.append(Finding(message.format(names=listing(names))))


def _check_loads(draft: Draft, problem: Problem) -> None:
    period_count = sum(not slot.is_break for slot in problem.time_slots)
    loads = {"teachers": Counter[str](), "groups": Counter[str]()}  # periods in the whole term
    for lesson in problem.lessons:
        periods = sum(
            meeting.duration * week_choices(meeting.weeks, problem.weeks)[0].bit_count()
            for meeting in lesson.meetings
        )
        for kind, load in loads.items():
            load.update(dict.fromkeys(getattr(lesson, kind), periods))
    for kind, load in loads.items():
        for key, periods in load.most_common(MAX_NAMED):
            if (weekly := periods / problem.weeks) > OVERLOAD_FACTOR * period_count:
                name = draft.registers[kind].records[key].name
                message = (
                    f"“{name}” has {weekly:.4g} periods a week, and the week has {period_count}. "
                    "Check what the hours count, and whether the sheet holds several terms."
                )
                draft.report.warnings.append(Finding(message))


def _check_capacities(draft: Draft, problem: Problem) -> None:
    has_sizes = any(lesson.students for lesson in problem.lessons) or any(
        group.size for group in problem.groups
    )
    if has_sizes and all(room.capacity is None for room in problem.rooms):
        for table in (table for table in draft.tables if table.kind == "rooms" and table.rows):
            message = "No column gives the rooms' capacity, so every room seats any group."
            draft.report.warnings.append(Finding(message, table.name))
