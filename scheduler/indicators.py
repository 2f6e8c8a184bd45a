"""The figures by which a timetable is usable. Each is the unit count of a rule that allows none."""

from dataclasses import replace
from typing import NamedTuple

from scheduler.encoding.checks import Checks
from scheduler.problem.classes import find_classes, skip_period_zero
from scheduler.problem.index import Index, Spots
from scheduler.rules import Rule
from scheduler.rules.families import DayMeasure, DayPattern, Family, Tally, TallyMeasure
from scheduler.scoring import DIGITS, Scorer


class Indicator(NamedTuple):
    name: str
    rule: Rule
    total_family: Family | None = None  # counts the cases of which the units are a part


class Measurement(NamedTuple):
    indicator: Indicator
    value: float  # in the mean week; a split group counts as its mean student
    total: float | None


INDICATORS = (
    Indicator("group_gaps", Rule(kind="gaps", covers="groups", weight=1)),
    Indicator(
        "late_starts",
        Rule(kind="early_start", covers="groups", weight=1),
        DayPattern(DayMeasure.LONG),
    ),
    Indicator("uneven_periods", Rule(kind="even_days", covers="groups", weight=1)),
    Indicator(
        "room_changes",
        Rule(kind="room_changes", covers="groups", weight=1),
        Tally(TallyMeasure.MEETINGS, daily=1),
    ),
    Indicator("special_room_meetings", Rule(kind="ordinary_rooms", covers="lessons", weight=1)),
    Indicator("group_building_changes", Rule(kind="travel_time", covers="groups", weight=1)),
    Indicator(
        "single_period_days",
        Rule(kind="periods_a_day", covers="teachers", parameters={"least": 2}, weight=1),
    ),
    Indicator("teacher_gaps", Rule(kind="gaps", covers="teachers", weight=1)),
    Indicator("teacher_building_changes", Rule(kind="travel_time", covers="teachers", weight=1)),
)


def measure_indicators(checks: Checks, spots: Spots) -> list[Measurement]:
    scorer, group_ids = Scorer(checks, spots), _list_counted_groups(checks.index)

    def count_units(rule: Rule, family: Family | None = None) -> float:
        only = group_ids if rule.covers == "groups" else ()
        check = checks.lowered(
            skip_period_zero(rule, checks.index.problem).model_copy(update={"only": only})
        )
        check = replace(check, families=[family]) if family else check
        return round(
            sum(violation.units for violation in scorer.violations(check, check.tracks)), DIGITS
        )

    return [
        Measurement(
            indicator,
            count_units(indicator.rule),
            count_units(indicator.rule, indicator.total_family) if indicator.total_family else None,
        )
        for indicator in INDICATORS
    ]


def _list_counted_groups(index: Index) -> tuple[str, ...]:
    """The top-level groups; in place of one that consists of classes, such as a year, these."""
    tree = index.tree
    class_ids = [school_class.group_id for school_class in find_classes(index)]
    class_leaves = tree.leaves_of(class_ids)
    other_roots = [root for root in tree.roots if not tree.leaves_of([root]) <= class_leaves]
    other_leaves = tree.leaves_of(other_roots)
    return (*other_roots, *(key for key in class_ids if not tree.leaves_of([key]) & other_leaves))
