"""The options of a field that picks a period. Values are indexes; labels are displayed numbers."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import scheduler
from scheduler.basics import listing
from scheduler.slots import PeriodNumbering, describe_days


def get_period_choices(
    time_slots: Iterable[scheduler.TimeSlot],
    numbering: PeriodNumbering,
    day_names: Sequence[str],
    include_breaks: bool = False,
) -> list[tuple[int, str]]:
    rows = defaultdict(list)
    for slot in sorted(time_slots, key=lambda slot: (slot.period, slot.day)):
        rows[slot.period].append(slot)
    return [
        (period, _describe_row(slots, numbering, day_names))
        for period, slots in rows.items()
        if include_breaks or not all(slot.is_break for slot in slots)
    ]


def _describe_row(
    slots: Sequence[scheduler.TimeSlot], numbering: PeriodNumbering, day_names: Sequence[str]
) -> str:
    """Names the days only if the index has different numbers on them."""
    by_label = defaultdict(list)
    for slot in slots:
        by_label[numbering.get_row_label(slot.period, [slot.day])].append(slot)
    parts = []
    for label, alike in by_label.items():
        days = listing(describe_days([slot.day for slot in alike], day_names))
        text = f"{label} ({alike[0].starts_at:%H:%M})"
        parts.append(f"{days}: {text}" if len(by_label) > 1 else text)
    return "; ".join(parts)
