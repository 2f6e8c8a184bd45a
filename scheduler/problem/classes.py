"""Finds the classes among a term's groups, which may also be years or parts of classes."""

from statistics import fmean
from typing import NamedTuple

from scheduler.problem.index import Index, Sitting
from scheduler.problem.problem import Problem
from scheduler.rules import Rule

MIN_COMMON_SHARE = 0.5  # of a student's periods, which the whole class attends


class SchoolClass(NamedTuple):
    group_id: str
    meetings: tuple[int, ...]  # that all of its students attend
    weekly_periods: float  # of its mean student


def find_classes(index: Index) -> list[SchoolClass]:
    """The largest disjoint groups whose students attend at least half of their periods together."""
    tree = index.tree
    periods = [get_weekly_periods(index, sitting) for sitting in index.sittings]
    leaf_periods = [sum(periods[number] for number in meetings) for meetings in index.of_leaf]
    leaves_by_group = {group_id: tree.leaves_of([group_id]) for group_id in tree.groups}
    classes: dict[str, SchoolClass] = {}
    assigned_leaves: set[int] = set()
    for group_id, leaves in sorted(leaves_by_group.items(), key=lambda item: -len(item[1])):
        if not leaves or leaves & assigned_leaves:
            continue
        common = set.intersection(*(set(index.of_leaf[leaf]) for leaf in leaves))
        weekly_periods = fmean(leaf_periods[leaf] for leaf in leaves)
        if common and sum(periods[n] for n in common) >= MIN_COMMON_SHARE * weekly_periods:
            classes[group_id] = SchoolClass(group_id, tuple(sorted(common)), weekly_periods)
            assigned_leaves |= leaves
    return [classes[group_id] for group_id in tree.groups if group_id in classes]


def get_weekly_periods(index: Index, sitting: Sitting) -> float:
    """The periods that `sitting` takes in the term's mean week."""
    return sitting.meeting.duration * sitting.choices[0].bit_count() / index.problem.weeks


def skip_period_zero(rule: Rule, problem: Problem) -> Rule:
    """Where `problem` has a period 0, make a rule of an early start count from period 1."""
    if rule.kind != "early_start" or problem.first_period_number != 0:
        return rule
    return Rule(**{**rule.model_dump(), "first_period": 2})
