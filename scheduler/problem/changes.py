"""What differs between two states of a term whose records keep their ids."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from scheduler.basics import Record, listing, plural
from scheduler.problem.index import Index
from scheduler.problem.problem import NAMED, Problem

UNORDERED = ("teachers", "groups", "parents", "rooms", "cross_listings")


class Difference(NamedTuple):
    created: list[Any]
    changed: list[tuple[Any, Any]]  # as it was, and as it is
    removed: list[Any]


class Change(NamedTuple):
    action: str  # created, changed or removed
    kind: str
    label: str
    detail: str = ""


def compare(old: Sequence[Any], new: Sequence[Any]) -> Difference:
    before, after = ({record.id: record for record in own} for own in (old, new))
    pairs = ((before[key], record) for key, record in after.items() if key in before)
    return Difference(
        [record for key, record in after.items() if key not in before],
        [(was, record) for was, record in pairs if differing_fields(was, record)],
        [record for key, record in before.items() if key not in after],
    )


def differing_fields(old: Record, new: Record) -> list[str]:
    was, now = old.__dict__, new.__dict__
    unequal = (name for name in now if was[name] != now[name])
    return [name for name in unequal if _plain(name, was[name]) != _plain(name, now[name])]


def _plain(name: str, value: Any) -> Any:
    """Without any order that means nothing."""
    if name == "room_needs":
        return [{field: _plain(field, own) for field, own in need} for need in value]
    if name in ("meetings", "parts"):
        return Counter(own if name == "meetings" else frozenset(own) for own in value)
    return set(value) if name in UNORDERED else value


def compare_values(old: Sequence[Record], new: Sequence[Record]) -> Difference:
    """For rules and time slots, which have no id."""

    def surplus(these: Sequence[Record], those: Sequence[Record]) -> Iterator[Record]:
        spare = Counter(record.model_dump_json() for record in those)
        for record in these:
            spare[key := record.model_dump_json()] -= 1
            if spare[key] < 0:
                yield record

    return Difference(list(surplus(new, old)), [], list(surplus(old, new)))


class Changes:
    def __init__(self, old: Problem | None, new: Problem) -> None:
        self.old, self.new = old, new
        self.of = {
            kind: compare(getattr(old, kind, ()), getattr(new, kind))
            for kind in (*NAMED, "lessons")
        }
        for kind in ("time_slots", "rules"):
            self.of[kind] = compare_values(getattr(old, kind, ()), getattr(new, kind))

    @property
    def has_removals(self) -> bool:
        """Whether a record or a time slot goes. Rules are only ever replaced."""
        slots = {(slot.day, slot.period) for slot in self.new.time_slots}
        return any(self.of[kind].removed for kind in (*NAMED, "lessons")) or any(
            (slot.day, slot.period) not in slots for slot in self.of["time_slots"].removed
        )

    def __iter__(self) -> Iterator[Change]:
        for kind, (created, changed, removed) in self.of.items():
            nouns = kind.replace("_", " ")
            yield from (Change("created", nouns, _label(self._after, kind, own)) for own in created)
            for was, own in changed:
                details = (self._detail(name, was, own) for name in differing_fields(was, own))
                yield Change("changed", nouns, _label(self._after, kind, own), "; ".join(details))
            yield from (
                Change("removed", nouns, _label(self._before, kind, own)) for own in removed
            )

    def _detail(self, field: str, was: Record, record: Record) -> str:
        old, new = _worded(self._before, field, was), _worded(self._after, field, record)
        return f"{field.replace('_', ' ')}: {old} → {new}"

    @cached_property
    def _before(self) -> Index:
        old = self.old or self.new
        return Index(old.model_copy(update={"time_slots": old.time_slots or self.new.time_slots}))

    @cached_property
    def _after(self) -> Index:
        return Index(self.new)


def _label(index: Index, kind: str, record: Any) -> str:
    if kind == "rules":
        cost = "" if record.weight is None else f" Weight {record.weight:g}."
        return f"{record.sentence(index.wording)}{cost}{'' if record.active else ' Inactive.'}"
    if kind == "time_slots":
        slot = index.wording.slots([(record.day, record.period)])
        return f"{slot}, {record.starts_at:%H:%M}-{record.ends_at:%H:%M}"
    return index.labels[kind][record.id]


def _worded(index: Index, field: str, record: Any) -> str:
    def names(kind: str, keys: Sequence[str], last: str = "and") -> str:
        return listing([index.labels[kind][key] for key in keys], last=last)

    value = getattr(record, field)
    match field:
        case "course":
            return names("courses", [value])
        case "teachers" | "groups" | "parents":
            value = names("teachers" if field == "teachers" else "groups", value)
        case "meetings":
            value = " + ".join(f"{plural(own.duration, 'period')} ({own.weeks})" for own in value)
        case "parts":
            value = " + ".join(names("rooms", part, "or") for part in value)
        case "room_needs":
            wishes = ([names("rooms", n.rooms, "or"), n.type, *n.features] for n in value)
            value = " + ".join(", ".join(filter(None, own)) or "any room" for own in wishes)
        case "cross_listings":
            value = ", ".join(f"{item.code} for {names('groups', [item.group])}" for item in value)
        case "tags" | "features":
            value = ", ".join(value)
    return "none" if value in (None, "") else str(value)
