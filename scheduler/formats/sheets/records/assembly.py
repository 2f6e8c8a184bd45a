"""Reading all tables into a draft, and turning that into a valid problem."""

from collections.abc import Iterator
from typing import Any

from pydantic import ValidationError

from scheduler.basics import InputError, faults, plural
from scheduler.dates import teaching_weeks
from scheduler.formats.sheets.cells.weeks import find_last_week
from scheduler.formats.sheets.options import USUAL_WEEKS
from scheduler.formats.sheets.records import dates, resources, rules, week
from scheduler.formats.sheets.records.draft import Draft
from scheduler.formats.sheets.records.lessons import LessonReader
from scheduler.formats.sheets.records.matching import merge_lessons
from scheduler.formats.sheets.records.times import read_slots
from scheduler.formats.sheets.report import Finding
from scheduler.problem import Index, Problem
from scheduler.problem.problem import NAMED
from scheduler.rules.home_rooms import is_unedited_home_room, with_home_rooms


def read_new_details(draft: Draft, default_name: str) -> None:
    """Only for a new term: an import never changes a term's own name or dates."""
    resources.read_details(draft)
    details = draft.details
    details.setdefault("name", default_name[:100] or draft.stored.name)
    if {"starts_on", "ends_on"} <= set(details):
        with draft.sources["ends_on"].catch_errors("value"):
            calendar = map(draft.get_detail, ("starts_on", "ends_on", "day_names", "special_days"))
            details["weeks"] = len(teaching_weeks(*calendar))
    rows = draft.iterate_rows("lessons", "meetings", "rules")
    last_week = find_last_week(row["weeks"] for row in rows)
    details.setdefault("weeks", draft.options.weeks or max(USUAL_WEEKS, last_week))


def read_tables(draft: Draft) -> None:
    row_dates = dates.read_dates(draft)
    week.choose_first_weekday(draft)
    if row_dates:
        dates.number_weeks(draft, row_dates)
    week.read_time_slots(draft)
    slots = read_slots(draft, list(draft.iterate_rows("lessons")))
    resources.read_named_records(draft)
    reader = LessonReader(draft, slots)
    stated = reader.read()
    if draft.has_table("lessons"):
        merge_lessons(draft, stated, reader.rooms.has_list)
    elif (
        draft.has_table("rooms")
        and draft.lessons
        and not any(lesson.room_needs for lesson in draft.lessons)
    ):
        message = "No lesson takes a room. Import the lessons again to give them one."
        draft.report.warnings.append(Finding(message))
    if not draft.report.errors:  # else rules would miss the lessons that have failed
        rules.read_rules(draft)
    rules.read_availability(draft)
    if draft.home_rooms:
        draft.rules = with_home_rooms(draft.rules, draft.home_rooms)


def build_problem(draft: Draft) -> Problem | None:
    """Return None if there is an error, which the report then has."""
    if not draft.report.errors:
        draft.report.errors += _find_orphaned_rules(draft)
    if draft.report.errors:
        return None
    records = _select_kept_records(draft)
    group_ids, room_ids = ({record.id for record in records[kind]} for kind in ("groups", "rooms"))
    kept_rules = [
        rule
        for rule in draft.rules
        if not is_unedited_home_room(rule)
        or (rule.only[0] in group_ids and rule.rooms[0] in room_ids)
    ]
    parts = {"time_slots": draft.time_slots, "lessons": draft.lessons, "rules": kept_rules}
    fields = dict(draft.stored) | draft.details | records | parts
    try:
        return Problem.model_validate(fields)
    except ValidationError as error:
        _locate_fault(draft, fields, faults(error)[0])
        return None


def _select_kept_records(draft: Draft) -> dict[str, list[Any]]:
    """A teacher and so on is removed only if a list of them leaves it out and nothing uses it."""
    used = {kind: set(register.mentioned) for kind, register in draft.registers.items()}
    for lesson in draft.lessons:
        used["courses"].add(lesson.course)
        used["teachers"].update(lesson.teachers)
        used["groups"].update(lesson.groups)
        used["rooms"].update(key for need in lesson.room_needs for key in need.rooms)
    # A home room that a preset chose goes with its group or its room.
    for rule in (rule for rule in draft.rules if not is_unedited_home_room(rule)):
        used.get(rule.covers, set()).update(rule.only, rule.exempt)
        used["rooms"].update(rule.rooms)
    records = {kind: register.records for kind, register in draft.registers.items()}
    used["rooms"].update(
        key for room in list(used["rooms"]) for part in records["rooms"][room].parts for key in part
    )
    queue = list(used["groups"])
    for key in queue:
        queue += [
            parent for parent in records["groups"][key].parents if parent not in used["groups"]
        ]
        used["groups"].update(records["groups"][key].parents)
    is_complete = {kind: draft.has_table(kind) and not draft.options.keep_missing for kind in NAMED}
    return {
        kind: [
            record
            for key, record in records[kind].items()
            if key in used[kind] or not is_complete[kind]
        ]
        for kind in NAMED
    }


def _find_orphaned_rules(draft: Draft) -> Iterator[Finding]:
    """A rule is never dropped for its lesson's sake."""
    remaining = {
        "lessons": {lesson.id for lesson in draft.lessons},
        "meetings": {meeting.id for lesson in draft.lessons for meeting in lesson.meetings},
    }
    wording = None
    for rule in (rule for rule in draft.rules if rule.covers in remaining):
        if lost := [key for key in (*rule.only, *rule.exempt) if key not in remaining[rule.covers]]:
            wording = (
                wording
                or Index(draft.stored.model_copy(update={"time_slots": draft.time_slots})).wording
            )
            yield Finding(
                f"The sheets no longer have {plural(len(lost), rule.covers[:-1])} that this rule "
                f"names: {rule.sentence(wording)} Change the rule first, or keep what is missing."
            )


def _locate_fault(draft: Draft, fields: dict[str, Any], fault: InputError) -> None:
    match fault.path:
        case ("rules", int(index), *rest):
            row = draft.sources.get(id(fields["rules"][index]))
        case (str(kind), int(index), *rest) if kind in (*NAMED, "lessons"):
            row = draft.sources.get((kind, fields[kind][index].id))
        case path:
            row, rest = draft.sources.get(path[0] if path else None), []
    if row is None:
        draft.report.errors.append(Finding(f"This does not fit the rest of the term. {fault}"))
    elif fault.path[0] == "time_slots":
        draft.report.errors.append(Finding(str(fault), row.table.name))
    else:
        row.add_fault(InputError(str(fault), *rest))
