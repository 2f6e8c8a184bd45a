"""The sheets of rules and of availability."""

import json
from collections import defaultdict
from functools import partial
from typing import Any, cast

from scheduler import limits
from scheduler.basics import InputError, folded
from scheduler.formats.sheets.cells import notation
from scheduler.formats.sheets.cells.times import parse_periods
from scheduler.formats.sheets.records.draft import Draft
from scheduler.formats.sheets.records.matching import pair_up
from scheduler.formats.sheets.records.meetings import read_weeks
from scheduler.formats.sheets.records.week import find_periods, parse_term_days
from scheduler.formats.sheets.shapes.table import Row
from scheduler.rules import Covers, Rule
from scheduler.rules.availability import Availability, is_painted, repainted
from scheduler.slots import Slot, day_name


def read_rules(draft: Draft) -> None:
    """They are added, or change a rule's weight. None is removed for not being listed."""
    rules = [(row, rule) for row in draft.iterate_rows("rules") if (rule := _read_rule(draft, row))]
    keys = (get_identity, lambda rule: get_identity(rule, "weight", "active"))
    partners = pair_up([rule for _, rule in rules], draft.rules, *keys)
    indexes = {id(rule): index for index, rule in enumerate(draft.rules)}
    for (row, rule), old in zip(rules, partners, strict=True):
        draft.sources[id(rule)] = row
        if old is None:
            draft.rules.append(rule)
        elif get_identity(old) != get_identity(rule):
            draft.rules[indexes[id(old)]] = rule


def get_identity(rule: Rule, *ignored: str) -> str:
    plain = rule.model_copy(update={"weeks": folded(rule.weeks) or "all"})
    return plain.model_dump_json(exclude=set(ignored))


def _read_rule(draft: Draft, row: Row) -> Rule | None:
    covers = folded(row["covers"])
    parameters = row.read("parameters", _parse_parameters) or {}
    if rooms := _read_keys(draft, row, "rooms", "rooms"):
        parameters["rooms"] = rooms
    fields = {
        "kind": folded(row["rule"]).replace(" ", "_"),
        "covers": covers,
        "only": _read_keys(draft, row, "only", covers),
        "exempt": _read_keys(draft, row, "exempt", covers),
        "tag": row.read_text("tags"),
        "first_period": row.read("first_period", notation.parse_integer, 1, limits.PERIODS),
        "last_period": row.read("last_period", notation.parse_integer, 1, limits.PERIODS),
        "parameters": parameters,
        "weight": row.read("weight", notation.parse_amount, limits.WEIGHT),
        "weeks": read_weeks(draft, row),
        "active": row.read("active", notation.parse_flag) is not False,
    }
    with row.catch_errors():
        return None if row.has_failed else Rule.model_validate(fields)
    return None


def _parse_parameters(cell: str) -> dict[str, Any]:
    try:
        return dict(json.loads(cell))
    except (ValueError, TypeError, RecursionError) as error:
        raise InputError('Parameters are written as JSON, like {"most": 2}.') from error


def _read_keys(draft: Draft, row: Row, meaning: str, covers: str) -> list[str]:
    with row.catch_errors(meaning):
        if covers in draft.registers:
            return list(map(draft.registers[covers].require, draft.read_list(row, meaning, covers)))
        return [_find_by_ref(draft, ref, covers) for ref in draft.read_list(row, meaning)]
    return []


def _find_by_ref(draft: Draft, ref: str, covers: str) -> str:
    """A lesson goes by its ref, and its second meeting by that and “#2”."""
    lesson_ref, _, number = ref.partition("#")
    if lesson_ref not in draft.refs:
        raise InputError(f"No lesson has the ref “{lesson_ref}”.")
    meetings = draft.refs[lesson_ref].meetings
    if covers == "meetings":
        return meetings[notation.parse_integer(number, 1, len(meetings)) - 1].id
    return draft.refs[lesson_ref].id


def read_availability(draft: Draft) -> None:
    """It replaces that of those whom it names. Who has times that are “available” has no others."""
    for table in (table for table in draft.tables if table.kind == "availability"):
        if "availability" not in table:
            table.add_error(
                "Add a column Availability, to say whether these times are free or taken."
            )
            return
    week = {(slot.day, slot.period) for slot in draft.time_slots if not slot.is_break}
    stated: dict[tuple[str, str], dict[str, set[Slot]]] = defaultdict(lambda: defaultdict(set))
    for row in draft.iterate_rows("availability"):
        state = row.read("availability", partial(notation.parse_word, "availability"))
        slots = _read_slots(draft, row)
        subjects = [
            (covers, key)
            for covers in ("teachers", "groups", "rooms")
            for key in _read_subjects(draft, row, covers)
        ]
        if not row["availability"]:
            row.add_error("Write unavailable, rather not or available.", "availability")
        elif not subjects and not row.has_failed:
            row.add_error("Name a teacher, a group or a room.")
        for subject in subjects:
            stated[subject][state or ""] |= slots & week
    painted: dict[tuple[str, ...], list[Rule]] = defaultdict(list)
    for rule in filter(is_painted, draft.rules):
        painted[rule.covers, *rule.only].append(rule)
    draft.rules = [r for r in draft.rules if not (is_painted(r) and (r.covers, *r.only) in stated)]
    for (covers, key), slots_by_state in stated.items():
        possible = (
            slots_by_state["available"] | slots_by_state["rather_not"]
            if slots_by_state["available"]
            else week
        )
        closed = slots_by_state["unavailable"] | (week - possible)
        availability = Availability(closed, slots_by_state["rather_not"] - closed)
        draft.rules += repainted(painted[covers, key], cast(Covers, covers), key, availability)


def _read_subjects(draft: Draft, row: Row, covers: str) -> list[str]:
    """A slip in a name must not make a new teacher, who would be unavailable in vain."""
    codes = draft.read_list(row, "teacher_codes") if covers == "teachers" else []
    with row.catch_errors(covers):
        return list(
            map(draft.registers[covers].require, codes or draft.read_list(row, covers, covers))
        )
    return []


def _read_slots(draft: Draft, row: Row) -> set[Slot]:
    """An empty day is every day, and empty periods are all."""
    days, numbers = row.read("day", parse_term_days, draft), row.read("periods", parse_periods)
    slots = {(slot.day, slot.period) for slot in draft.time_slots if not days or slot.day in days}
    week_days = {day for day, _ in slots}
    if missing_days := set(days or ()) - week_days:
        name = day_name(min(missing_days), draft.get_detail("day_names"))
        row.add_error(f"The week has no {name}.", "day")
    if not numbers:
        return slots
    periods = {day: find_periods(draft, row, day, numbers) for day in week_days}
    for number, *found in zip(numbers, *periods.values(), strict=True):
        if not any(found) and not row.has_failed:
            row.add_error(f"The week has no period {number} there.", "periods")
    return {(day, period) for day, period in slots if period in periods[day]}
