"""A timetable's quality indicators, each with a link to the term's rule for it."""

from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import urlencode

from django.urls import reverse

import scheduler
from scheduler.indicators import Measurement
from scheduler.presets.definitions import get_measure_key, get_preset_rules
from scheduler.rules import KINDS
from timetable.models import Rule, Term

LABELS = {
    "group_gaps": "Gaps of groups",
    "late_starts": "Days of groups that start late",
    "uneven_periods": "Periods above a group's even day",
    "room_changes": "Room changes between ordinary lessons",
    "special_room_meetings": "Ordinary lessons in special rooms",
    "group_building_changes": "Back-to-back building changes of groups",
    "single_period_days": "Days of teachers with a single period",
    "teacher_gaps": "Gaps of teachers",
    "teacher_building_changes": "Back-to-back building changes of teachers",
}


class LinkedIndicator(NamedTuple):
    name: str
    title: str
    value: float
    total: float | None
    rules: list[int]  # keys of the term's current rules
    url: str  # of the rule's form, the list of several rules, or the form that adds one


def link_indicators(term: Term, measurements: Sequence[Measurement]) -> list[LinkedIndicator]:
    kinds = {measurement.indicator.rule.kind for measurement in measurements}
    stored_rules = list(term.rules.filter(kind__in=kinds))
    linked = []
    for (name, counted, _), value, total in measurements:
        rules = [rule for rule in stored_rules if _has_same_measure(rule, counted)]
        url = _get_rule_url(term, rules, counted)
        linked.append(LinkedIndicator(name, LABELS[name], value, total, [r.pk for r in rules], url))
    return linked


def fill_suggested_values(rule: Rule) -> None:
    """Give the unsaved `rule` the weight and parameters that the school preset has for its kind."""
    for suggested in get_preset_rules("school"):
        if (suggested.kind, suggested.covers) == (rule.kind, rule.covers):
            rule.weight, rule.parameters = suggested.weight, dict(suggested.parameters)


def _has_same_measure(rule: Rule, counted: scheduler.Rule) -> bool:
    is_same_kind = (rule.kind, rule.covers) == (counted.kind, counted.covers)
    return is_same_kind and get_measure_key(rule.parameters) == get_measure_key(counted.parameters)


def _get_rule_url(term: Term, rules: Sequence[Rule], counted: scheduler.Rule) -> str:
    if not rules:
        query = urlencode({"kind": counted.kind, "covers": counted.covers, "suggested": 1})
        return f"{reverse('new-record', args=[term.pk, 'rules'])}?{query}"
    general_rules = [rule for rule in rules if not rule.only]
    if general_rules or len(rules) == 1:
        return reverse("edit-record", args=[term.pk, "rules", (general_rules or rules)[0].pk])
    query = urlencode({"q": KINDS[rules[0].kind].title})
    return f"{reverse('records', args=[term.pk, 'rules'])}?{query}"
