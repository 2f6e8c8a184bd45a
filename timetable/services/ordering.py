"""Natural order of stored records. It is computed here, since databases collate differently."""

from typing import Any

from django.db.models import QuerySet

from scheduler.ordering import get_natural_key
from timetable.models import Lesson

LESSON_ORDER = ("course__name", "groups__name")


def get_sorted_keys(records: QuerySet[Any], order: str = "") -> list[int]:
    """Primary keys by `order` (a field, descending after "-"), then by the model's own order."""
    keys = list(records.order_by("id").values_list("id", flat=True))
    model = records.model
    fields = [order, *(LESSON_ORDER if model is Lesson else model._meta.ordering)]
    for field in reversed(fields):  # each sort is stable
        if field not in ("", "id"):
            values = _read_sort_values(records, field.removeprefix("-"))
            present = (key for key in keys if key in values)
            keys = [
                *sorted(present, key=values.__getitem__, reverse=field.startswith("-")),
                *(key for key in keys if key not in values),
            ]
    return keys


def _read_sort_values(records: QuerySet[Any], field: str) -> dict[int, Any]:
    """By primary key, without nulls. A many-to-many field gives its least value."""
    values: dict[int, Any] = {}
    for key, value in records.order_by().values_list("id", field):
        if value is not None:
            value = get_natural_key(value) if isinstance(value, str) else value
            values[key] = min(value, values.get(key, value))
    return values
