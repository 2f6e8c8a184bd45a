"""The rules of each preset that do not depend on a term's data."""

from collections.abc import Hashable, Mapping
from functools import cache
from typing import Any, Literal, get_args

from scheduler.rules import KINDS, Rule

PresetName = Literal["school", "university", "none"]
PRESET_NAMES: tuple[PresetName, ...] = get_args(PresetName)
PERIOD_ZERO_WEIGHT = 10


@cache
def get_preset_rules(name: PresetName) -> tuple[Rule, ...]:
    implied = tuple(Rule(kind=key, covers="lessons") for key, kind in KINDS.items() if kind.implied)
    match name:
        case "school":
            return (*implied, *_build_school_rules())
        case "university":
            return (*implied, *_build_university_rules())
        case "none":
            return implied


def get_measure_key(parameters: Mapping[str, Any]) -> Hashable:
    """Distinguishes rules of one kind: a minimum from a maximum, and rooms from buildings."""
    return "least" in parameters, parameters.get("to")


def _build_school_rules() -> list[Rule]:
    return [
        Rule(kind="gaps", covers="groups", weight=12),
        Rule(kind="early_start", covers="groups", weight=10),
        Rule(kind="even_days", covers="groups", weight=3),
        Rule(kind="days_between_meetings", covers="lessons", weight=4),
        Rule(kind="days_between_meetings", covers="courses", weight=1),
        Rule(kind="room_changes", covers="groups", weight=2),
        # Below HOME_ROOM_WEIGHT, so that a class whose given home room is a lab stays there.
        Rule(kind="ordinary_rooms", covers="lessons", weight=3),
        Rule(kind="periods_a_day", covers="teachers", parameters={"least": 2}, weight=8),
        Rule(kind="gaps", covers="teachers", weight=1),
        Rule(kind="travel_time", covers="groups", weight=3),
        Rule(kind="travel_time", covers="teachers", weight=3),
    ]


def _build_university_rules() -> list[Rule]:
    return [
        Rule(kind="gaps", covers="groups", weight=4),
        Rule(kind="even_days", covers="groups", weight=2),
        Rule(kind="days_between_meetings", covers="lessons", weight=4),
        Rule(kind="days_between_meetings", covers="courses", weight=1),
        Rule(kind="ordinary_rooms", covers="lessons", weight=4),
        Rule(kind="same_room", covers="lessons", weight=0.5),
        Rule(kind="periods_a_day", covers="teachers", parameters={"least": 2}, weight=2),
        Rule(kind="gaps", covers="teachers", weight=1),
        Rule(kind="travel_time", covers="groups", weight=1),
        Rule(kind="travel_time", covers="teachers", weight=1),
    ]
