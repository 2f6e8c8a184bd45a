"""Locking meetings where they are. A lock is a rule of the term, so every later run keeps it."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction

from scheduler import Problem
from scheduler.weeks import describe_weeks
from timetable.models import Rule, Timetable
from timetable.services import snapshots
from timetable.services.drafts import Draft, bring_up_to_date, locked_draft
from timetable.services.placements import keyed

PARTS = {"time": "slots", "rooms": "rooms"}  # with the parameter of each


def locks_of(problem: Problem) -> dict[int, set[str]]:
    """The parts that are locked, by the meeting's key."""
    locks: dict[int, set[str]] = defaultdict(set)
    for rule in problem.rules:
        if rule.kind == "lock" and rule.active and rule.weight is None:
            for meeting in rule.only:
                locks[int(meeting)].update(p for p, name in PARTS.items() if getattr(rule, name))
    return locks


@transaction.atomic
def lock_meetings(timetable: Timetable, parts: Collection[str], **whose: Any) -> int:
    """Returns how many got a new lock. What has no place, or no room, has none to lock."""
    draft = locked_draft(timetable)
    snapshots.lock_to_change(timetable.term_id, only_rules=True)
    locks = locks_of(draft.study.problem)
    rules = [
        Rule(term=timetable.term, covers="meetings", only=[meeting], **fields)
        for meeting in sorted(_chosen(draft, **whose))
        for fields in _rules(draft, draft.number(meeting), set(parts) - locks[meeting])
    ]
    Rule.objects.bulk_create(rules)
    bring_up_to_date(timetable)
    return sum(rule.kind == "lock" for rule in rules)


def _chosen(draft: Draft, meetings: Collection[int] = (), **named: int) -> set[int]:
    """Meetings by their keys; or those of a `teacher` or a `group`."""
    index, numbers = draft.study.index, set(map(draft.number, meetings))
    for noun, key in named.items():
        if str(key) not in index.labels[f"{noun}s"]:
            raise ValidationError({noun: f"The term has no {noun} {key}."})
        numbers |= index.meetings_of(f"{noun}s", str(key))
    return set(map(draft.key, numbers))


def _rules(draft: Draft, number: int, parts: set[str]) -> Iterator[dict[str, object]]:
    if (spot := draft.spots.get(number)) is None:
        return
    index = draft.study.index
    place = keyed(index.placements({number: spot})[0])
    slots = [[place["day"], place["period"]]] if "time" in parts else []
    rooms = list(dict.fromkeys(place["rooms"])) if "rooms" in parts and all(place["rooms"]) else []
    if slots or rooms:
        yield {"kind": "lock", "parameters": {"slots": slots, "rooms": rooms}}
    for weeks in index.sittings[number].choices if slots else ():
        if weeks != spot.weeks:
            yield {"kind": "no_meetings", "weeks": describe_weeks(weeks, index.problem.weeks)}


@transaction.atomic
def unlock_meetings(timetable: Timetable, parts: Collection[str], **whose: Any) -> int:
    """Returns how many lost a lock."""
    wanted, unlocked = _chosen(locked_draft(timetable), **whose), set[int]()
    snapshots.lock_to_change(timetable.term_id, only_rules=True)
    kinds = ["lock", "no_meetings"] if "time" in parts else ["lock"]
    rules, gone, new = timetable.term.rules.filter(kind__in=kinds, weight=None, active=True), [], []
    for rule in (rule for rule in rules if wanted.intersection(rule.only)):
        left = rule.parameters | {PARTS[part]: [] for part in parts}
        if rule.kind == "lock" and not any(rule.parameters.get(PARTS[part]) for part in parts):
            continue
        own, others = ([k for k in rule.only if (k in wanted) == side] for side in (True, False))
        unlocked.update(own)
        gone.append(rule.pk)
        new += [_copy(rule, only=others)] if others else []
        new += [_copy(rule, only=own, parameters=left)] if any(left.values()) else []
    Rule.objects.filter(pk__in=gone).delete()
    Rule.objects.bulk_create(new)
    bring_up_to_date(timetable)
    return len(unlocked)


def _copy(rule: Rule, **changes: object) -> Rule:
    fields = {field.attname: getattr(rule, field.attname) for field in Rule._meta.fields}
    return Rule(**fields | {"id": None} | changes)
