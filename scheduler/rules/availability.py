"""When one teacher, group or room can be used: a simple view of its rules of unavailability."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from scheduler.rules.kind import Covers
from scheduler.rules.rule import Rule
from scheduler.slots import Slot

RATHER_NOT = 2  # the weight of a new soft rule


class Availability(NamedTuple):
    unavailable: set[Slot]
    rather_not: set[Slot]

    @classmethod
    def of(cls, rules: Iterable[Rule]) -> "Availability":
        hard, soft = set[Slot](), set[Slot]()
        for rule in rules:
            (hard if rule.weight is None else soft).update(rule.slots)
        return cls(hard, soft - hard)


def is_painted(rule: Rule) -> bool:
    """It is for one alone and for all of the term, so a week grid says all that there is to it."""
    is_general = not rule.tag and rule.weeks.lower() in ("", "all")
    return rule.kind == "unavailable" and len(rule.only) == 1 and rule.active and is_general


def repainted(rules: Sequence[Rule], covers: Covers, key: str, wanted: Availability) -> list[Rule]:
    """Its painted rules, changed as little as can be, so that a weight that was set stays."""
    result = []
    for weight, slots in ((None, wanted.unavailable), (RATHER_NOT, wanted.rather_not)):
        own = [rule for rule in rules if (rule.weight is None) == (weight is None)]
        parts = [(rule.weight, slots.intersection(rule.slots)) for rule in own] or [(weight, set())]
        parts[0][1].update(slots.difference(*(kept for _, kept in parts)))
        result += [
            Rule(
                kind="unavailable",
                covers=covers,
                only=(key,),
                weight=cost,
                parameters={"slots": sorted(kept)},
            )
            for cost, kept in parts
            if kept
        ]
    return result
