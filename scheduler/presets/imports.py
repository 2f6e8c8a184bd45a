"""The rules that a problem gets when it is read from files."""

from typing import NamedTuple

from scheduler.basics import listing
from scheduler.presets.application import apply_preset, get_applied_preset
from scheduler.presets.definitions import PresetName
from scheduler.presets.detection import detect_preset
from scheduler.presets.room_report import find_unrequested_rooms
from scheduler.problem import Problem
from scheduler.rules import standard_rules
from scheduler.rules.home_rooms import is_unedited_home_room


class StartingRules(NamedTuple):
    problem: Problem
    preset: PresetName | None = None  # if one was applied
    warnings: tuple[str, ...] = ()


def add_starting_rules(
    problem: Problem, preset: PresetName | None, has_rules: bool, stored: Problem | None = None
) -> StartingRules:
    """Apply `preset`. By default the first lessons choose one, unless the files have rules.

    `stored` is the problem before the import. A later import applies no preset by default, since
    that would restore rules that the planner has deleted.
    """
    is_first = stored is None or (
        not stored.lessons and all(rule in stored.rules for rule in standard_rules())
    )
    if preset is None and is_first and problem.lessons and not has_rules:
        preset = detect_preset(problem)
    if preset is None:
        return StartingRules(
            _add_home_rooms(problem, stored) if stored and not has_rules else problem
        )
    problem = apply_preset(problem, preset)
    if preset == "none" or not (rooms := find_unrequested_rooms(problem)):
        return StartingRules(problem, preset)
    warning = (
        f"No lesson asks for these special rooms, so they are kept empty: {listing(rooms)}. "
        "Give the lessons that need them a room or a room type."
    )
    return StartingRules(problem, preset, (warning,))


def _add_home_rooms(problem: Problem, stored: Problem) -> Problem:
    """Choose a home room for each class that is new in a school."""
    new_ids = {group.id for group in problem.groups} - {group.id for group in stored.groups}
    if not new_ids or get_applied_preset(problem.rules) != "school":
        return problem
    rules = apply_preset(problem, "school").rules
    added = [rule for rule in rules if is_unedited_home_room(rule) and rule.only[0] in new_ids]
    return problem.model_copy(update={"rules": (*problem.rules, *added)})
