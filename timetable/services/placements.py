"""Timetables' placements into the database, and out of it."""

import json
from collections.abc import Iterable
from typing import Any

from django.db.models import QuerySet

import scheduler
from timetable.models import Placement, Timetable
from timetable.services.bulk_insert import insert_rows
from timetable.services.refusals import Conflict


def reread(timetable: Timetable) -> Timetable:
    """As it is now. Under the term's lock, it stays so."""
    if found := Timetable.objects.filter(pk=timetable.pk).defer("score").first():
        return found
    raise Conflict("Somebody else has deleted this timetable in the meantime.")


def read_placements(rows: QuerySet[Placement]) -> list[scheduler.Placement]:
    return [
        scheduler.Placement(
            meeting=str(meeting),
            day=day,
            period=period,
            weeks=weeks,
            rooms=tuple([str(key or "") for key in rooms]),
        )
        for meeting, day, period, weeks, rooms in rows.values_list(
            "meeting", "day", "period", "weeks", "rooms"
        )
    ]


def keyed(placement: scheduler.Placement) -> dict[str, Any]:
    """Its fields, with the database's keys."""
    rooms = [int(room) if room else None for room in placement.rooms]
    return dict(placement) | {"meeting": int(placement.meeting), "rooms": rooms}


def write_placements(timetable: Timetable, placements: Iterable[scheduler.Placement]) -> None:
    rows = (
        (timetable.pk, int(own.meeting), own.day, own.period, own.weeks, _dump_rooms(own.rooms))
        for own in placements
    )
    insert_rows(Placement, ("timetable_id", "meeting", "day", "period", "weeks", "rooms"), rows)


def _dump_rooms(rooms: Iterable[str]) -> str:
    return json.dumps([int(room) if room else None for room in rooms])


def replace_placements(
    timetable: Timetable, old: Iterable[scheduler.Placement], new: Iterable[scheduler.Placement]
) -> None:
    """Only what differs is written."""
    before, after = ({own.meeting: own for own in side} for side in (old, new))
    changed = [
        key
        for key in before | after
        if (was := before.get(key)) is not after.get(key) and was != after.get(key)
    ]
    timetable.placements.filter(meeting__in=changed).delete()
    write_placements(timetable, (after[key] for key in changed if key in after))


def store_timetable(placements: Iterable[scheduler.Placement], **fields: Any) -> Timetable:
    timetable = Timetable.objects.create(**fields)
    write_placements(timetable, placements)
    return timetable


def as_json(placements: Iterable[scheduler.Placement]) -> list[dict[str, Any]]:
    return [placement.model_dump(mode="json") for placement in placements]


def from_json(placements: Iterable[dict[str, Any]]) -> list[scheduler.Placement]:
    return [scheduler.Placement(**own) for own in placements]
