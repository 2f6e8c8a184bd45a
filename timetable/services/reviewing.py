"""Judging timetables: one beside another, and each by its teachers, groups and rooms."""

from functools import cache, cached_property, lru_cache
from typing import Any, Literal

from django.core.exceptions import ValidationError

from scheduler import Score, quality
from scheduler.comparison import Comparison, Side, costs_side_by_side
from scheduler.indicators import Measurement, measure_indicators
from scheduler.ordering import get_natural_key
from scheduler.scoring import RuleCost
from timetable.models import Timetable
from timetable.services.schedules import Schedule, schedule_of


def side_of(timetable: Timetable) -> Side:
    schedule = schedule_of(timetable)
    return Side(schedule.index, schedule.placed.values())


def get_rule_costs(timetable: Timetable) -> list[RuleCost]:
    """The stored costs, with sentences rendered anew: an earlier version numbered breaks too."""
    index = schedule_of(timetable).index
    rules, wording = index.problem.rules, index.wording
    return [
        cost
        if cost.rule is None
        else cost.model_copy(update={"sentence": rules[cost.rule].sentence(wording)})
        for cost in Score.model_validate(timetable.score).rules
    ]


def compare(before: Timetable, after: Timetable) -> dict[str, Any]:
    if before.term_id != after.term_id:
        raise ValidationError({"before": f"{before} belongs to another term."})
    comparison = Comparison(side_of(before), side_of(after))
    rules = map(get_rule_costs, (before, after))
    return {
        "moved": comparison.moved(),
        "affected": comparison.affected(),
        "costs": costs_side_by_side(*rules),
    }


class Quality:
    def __init__(self, schedule: Schedule) -> None:
        self.weeks_of, self.rooms = cache(self._weeks_of), cache(self._rooms)
        self._study, self.index = schedule.study, schedule.index
        self._spots = schedule.spots

    @cached_property
    def measurements(self) -> list[Measurement]:
        return measure_indicators(self._study.checks, self._spots)

    def _weeks_of(self, covers: Literal["teachers", "groups"]) -> list[quality.Week]:
        weeks = quality.weeks_of(self._study.checks, self._spots, covers)
        return sorted(weeks, key=lambda week: get_natural_key(week.label))

    def _rooms(self) -> list[dict[str, Any]]:
        """Each room's use in each teaching slot, in the order of `slots`, and in the mean."""
        use, labels = quality.room_use(self.index, self._spots), self.index.labels["rooms"]
        days, periods = zip(*((day - 1, period - 1) for day, period in self.slots), strict=True)
        rooms = zip(labels.items(), use[:, days, periods], strict=True)
        return [
            {
                "room": int(key),
                "label": label,
                "mean": own.mean().round(3),
                "use": own.round(3).tolist(),
            }
            for (key, label), own in sorted(rooms, key=lambda room: get_natural_key(room[0][1]))
        ]

    @property
    def slots(self) -> list[tuple[int, int]]:
        return sorted(key for key, slot in self.index.time_slots.items() if not slot.is_break)


_quality = lru_cache(maxsize=2)(Quality)


def quality_of(timetable: Timetable) -> Quality:
    return _quality(schedule_of(timetable))
