"""Infers the divisions of classes, which Untis does not declare.

Lessons that are only for some students of a class, and that meet at the same time, are taken to
be for disjoint subgroups. Every other lesson occupies its whole class.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations

from scheduler.formats.assembly.builder import SourceBuilder
from scheduler.formats.assembly.cards import SourceLesson
from scheduler.formats.assembly.divisions import Subgroup, add_divisions
from scheduler.formats.assembly.time_grid import SourceSlot
from scheduler.formats.untis.lines import Line

INFERRED_DIVISIONS = (
    "Student groups that meet at the same time were taken to share no student, in: {items}."
)


def assign_student_groups(
    builder: SourceBuilder, lessons: Iterable[tuple[SourceLesson, Sequence[Line]]]
) -> None:
    """Replace a class by a subgroup in the `groups` of such lessons."""
    by_class: dict[str, dict[str, list[SourceLesson]]] = defaultdict(lambda: defaultdict(list))
    for lesson, lines in lessons:
        for class_id in lesson.groups if lesson.is_active else ():
            names = sorted({line.student_group for line in lines if class_id in line.classes})
            if all(names):
                by_class[class_id]["/".join(names)].append(lesson)
    for class_id, by_name in by_class.items():
        divisions = {
            f"Division {number}": [Subgroup(f"{class_id}:{name}", name) for name in names]
            for number, names in enumerate(_find_concurrent_sets(by_name), 1)
        }
        add_divisions(builder.groups, class_id, divisions, builder.notes)
        for subgroup in (part for parts in divisions.values() for part in parts):
            builder.notes.add(INFERRED_DIVISIONS, builder.groups.records[class_id].name)
            for lesson in by_name[subgroup.name]:
                lesson.groups = tuple(subgroup.id if k == class_id else k for k in lesson.groups)


def _find_concurrent_sets(lessons: dict[str, list[SourceLesson]]) -> list[list[str]]:
    """The connected components, of two or more, of the student groups that meet at once."""
    occupants: dict[SourceSlot, list[tuple[str, int]]] = defaultdict(list)
    for name, members in lessons.items():
        for card in (card for lesson in members for card in lesson.cards):
            for offset in range(card.duration):
                occupants[card.day, card.period + offset].append((name, card.weeks))
    components = {name: {name} for name in lessons}
    for present in occupants.values():
        for (first, first_weeks), (second, second_weeks) in combinations(present, 2):
            if first_weeks & second_weeks and second not in components[first]:
                union = components[first] | components[second]
                components.update(dict.fromkeys(union, union))
    distinct = {tuple(sorted(names)) for names in components.values() if len(names) > 1}
    return [list(names) for names in sorted(distinct)]
