"""Replaces a problem's unedited starting rules with those of a preset."""

from collections.abc import Hashable, Sequence
from itertools import chain

from scheduler import limits
from scheduler.basics import InputError
from scheduler.presets.definitions import (
    PERIOD_ZERO_WEIGHT,
    PRESET_NAMES,
    PresetName,
    get_measure_key,
    get_preset_rules,
)
from scheduler.presets.home_assignment import HomeRoomAssigner
from scheduler.problem import Index, Problem
from scheduler.problem.classes import find_classes, skip_period_zero
from scheduler.rules import Rule, standard_rules
from scheduler.rules.home_rooms import build_home_room_rule, is_unedited_home_room


def apply_preset(problem: Problem, name: PresetName) -> Problem:
    """Return `problem` with the preset `name` in place of its unedited starting rules.

    Every other rule stays, and an edited starting rule overrides its counterpart in the preset.
    Applying a preset twice equals applying it once.
    """
    if name not in PRESET_NAMES:
        names = ", ".join(PRESET_NAMES)
        raise InputError(f"The preset must be one of {names}, not “{name}”.", "preset")
    index = Index(problem)
    rules_by_preset = {key: list(get_preset_rules(key)) for key in PRESET_NAMES}
    starting_rules = [*standard_rules(), *chain.from_iterable(rules_by_preset.values())]
    school_rules = _reserve_period_zero(rules_by_preset["school"], problem)
    rules_by_preset["school"] = _scale_group_weights(school_rules, index)
    starting_rules += rules_by_preset["school"]
    overridden = {_get_override_key(rule) for rule in problem.rules if rule not in starting_rules}
    preset_rules = [r for r in rules_by_preset[name] if _get_override_key(r) not in overridden]
    rules = [rule for rule in problem.rules if rule in preset_rules or rule not in starting_rules]
    rules += [rule for rule in preset_rules if rule not in rules]
    user_rules = [rule for rule in rules if not is_unedited_home_room(rule)]
    if name != "school":
        return problem.model_copy(update={"rules": tuple(user_rules)})
    previous = {rule.only[0]: rule.rooms[0] for rule in rules if is_unedited_home_room(rule)}
    home_room_ids = HomeRoomAssigner(index, user_rules).assign_rooms(previous)
    rules = [
        rule
        for rule in rules
        if not is_unedited_home_room(rule) or home_room_ids.get(rule.only[0]) == rule.rooms[0]
    ]
    rules += [
        build_home_room_rule(group_id, [room_id], automatic=True)
        for group_id, room_id in home_room_ids.items()
        if previous.get(group_id) != room_id
    ]
    return problem.model_copy(update={"rules": tuple(rules)})


def get_applied_preset(rules: Sequence[Rule]) -> PresetName | None:
    """The preset of which `rules` has every rule, at any weight; never "none"."""
    keys = set(map(_get_override_key, rules))
    for name in ("school", "university"):
        if keys.issuperset(map(_get_override_key, get_preset_rules(name))):
            return name
    return None


def _reserve_period_zero(rules: Sequence[Rule], problem: Problem) -> list[Rule]:
    """A school's day starts in period 1. Period 0 is for what fits nowhere else."""
    slots = [(slot.day, slot.period) for slot in problem.time_slots if slot.period == 1]
    if problem.first_period_number != 0 or not 0 < len(slots) < len(problem.time_slots):
        return list(rules)
    parameters = {"slots": slots}
    return [
        *(skip_period_zero(rule, problem) for rule in rules),
        Rule(kind="unavailable", covers="groups", parameters=parameters, weight=PERIOD_ZERO_WEIGHT),
    ]


def _scale_group_weights(rules: Sequence[Rule], index: Index) -> list[Rule]:
    """Multiply the weights for groups by the classes in a top-level group, such as a year.

    A top-level group costs the mean of its parts, which would otherwise divide each class's cost.
    """
    class_ids = [school_class.group_id for school_class in find_classes(index)]
    leaves = index.tree.leaves_of(class_ids)
    root_count = sum(not leaves.isdisjoint(index.tree.leaves_of([r])) for r in index.tree.roots)
    factor = max(1, round(len(class_ids) / max(1, root_count)))
    return [
        Rule(**{**rule.model_dump(), "weight": min(rule.weight * factor, limits.WEIGHT)})
        if rule.covers == "groups" and rule.weight
        else rule
        for rule in rules
    ]


def _get_override_key(rule: Rule) -> Hashable:
    """Equal for rules that limit the same measure for the same subjects, whatever the limit."""
    measure = get_measure_key(rule.parameters)
    window = None if rule.kind == "early_start" else rule.window
    return rule.kind, rule.covers, rule.only, rule.tag, window, measure
