"""Adds the divisions of a class as splits of its group."""

from collections.abc import Mapping, Sequence
from itertools import count, product
from math import prod
from typing import NamedTuple

from scheduler.formats.assembly.notes import Notes
from scheduler.formats.assembly.registry import Registry
from scheduler.problem import Group

MAX_COMBINATIONS = 256  # of one class
REDUCED_COMBINATIONS = (
    "These classes have so many divisions that numbered subgroups were added, which make any two "
    "groups of different divisions overlap: {items}."
)


class Subgroup(NamedTuple):
    id: str
    name: str
    size: int | None = None


def add_divisions(
    groups: Registry[Group],
    class_id: str,
    divisions: Mapping[str, Sequence[Subgroup]],
    notes: Notes,
) -> None:
    """`divisions` maps a split's name to its subgroups, which share no student."""
    class_name = groups.records[class_id].name
    for split, subgroups in divisions.items():
        for subgroup_id, name, size in subgroups:
            full_name = f"{class_name} {name}"
            groups.add(subgroup_id, full_name, parents=(class_id,), split=split, size=size)
    sizes = [len(subgroups) for subgroups in divisions.values()]
    order = _find_prime_from(max(2, len(sizes), *sizes))
    if prod(sizes) <= max(MAX_COMBINATIONS, order**2):
        return
    # An orthogonal array of strength 2: its order² rows contain every pair of subgroups from
    # two divisions, whereas all combinations would exceed `limits.LEAVES`.
    notes.add(REDUCED_COMBINATIONS, class_name)
    for number, (offset, step) in enumerate(product(range(order), repeat=2), 1):
        parents = tuple(
            subgroups[(offset + step * index) % order % len(subgroups)].id
            for index, subgroups in enumerate(divisions.values())
        )
        groups.add(f"{class_id}:#{number}", f"{class_name} #{number}", parents=parents)


def _find_prime_from(minimum: int) -> int:
    return next(n for n in count(minimum) if all(n % divisor for divisor in range(2, n)))
