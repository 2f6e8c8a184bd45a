"""When a teacher, a group or a room can be used."""

from collections.abc import Iterable
from typing import cast

from django.core.exceptions import ValidationError
from django.db import transaction

import scheduler
from scheduler.rules import Covers
from scheduler.rules.availability import Availability, is_painted, repainted
from scheduler.slots import Slot, describe_slots
from timetable.models import Named, Rule
from timetable.services.snapshots import lock_to_change
from timetable.services.storing import store_rules
from timetable.services.versions import check_unchanged, digest, version

HAVE_AVAILABILITY = ("teachers", "groups", "rooms")


def covers_of(record: Named) -> Covers:
    return cast(Covers, f"{record._meta.model_name}s")


def _painted(record: Named) -> dict[int, scheduler.Rule]:
    rows = record.term.rules.filter(kind="unavailable", covers=covers_of(record), only=[record.pk])
    return {row.pk: rule for row in rows if is_painted(rule := row.as_engine_rule())}


def availability_of(record: Named) -> Availability:
    return Availability.of(_painted(record).values())


def version_of(availability: Availability) -> str:
    return digest([sorted(slots) for slots in availability])


@transaction.atomic
def set_availability(
    record: Named, unavailable: Iterable[Slot], rather_not: Iterable[Slot], seen: str | None = None
) -> None:
    term, wanted = record.term, Availability(set(unavailable), set(rather_not))
    lock_to_change(term.pk, only_rules=True)
    version(record)  # it is still there
    stored = _painted(record)
    check_unchanged(seen, version_of(Availability.of(stored.values())))
    week = set(term.timeslots.values_list("day", "period"))
    for name, slots in wanted._asdict().items():
        if lost := slots - week:
            raise ValidationError(
                {name: f"The week has no {describe_slots(lost, term.day_names)}."}
            )
    if both := wanted.unavailable & wanted.rather_not:
        raise ValidationError(f"{describe_slots(both, term.day_names)} cannot be both.")
    covers, key, old = covers_of(record), str(record.pk), list(stored.values())
    new = repainted(old, covers, key, wanted)
    Rule.objects.filter(pk__in=[pk for pk, rule in stored.items() if rule not in new]).delete()
    store_rules(term, (rule for rule in new if rule not in old), {covers: {key: record.pk}})
