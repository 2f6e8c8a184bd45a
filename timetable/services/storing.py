"""From a Problem to the database. Only what differs from the stored one is written."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Model
from django.utils import timezone

import scheduler
from scheduler.basics import Record
from scheduler.dates import WEEK, week_start
from scheduler.problem.changes import Changes, compare, differing_fields
from timetable.models import (
    CrossListing,
    Group,
    Lesson,
    Meeting,
    Room,
    RoomNeed,
    Rule,
    SpecialDay,
    Term,
    TimeSlot,
)
from timetable.models.terms import default_time_zone
from timetable.services.bulk_insert import insert_rows
from timetable.services.problems import plain_fields
from timetable.services.wording import NAMED

Keys = dict[str, dict[str, int]]  # "teachers" and so on, then the id in the problem


def store_problem(problem: scheduler.Problem) -> Term:
    return store_problem_with_keys(problem)[0]


@transaction.atomic
def store_problem_with_keys(problem: scheduler.Problem) -> tuple[Term, Keys]:
    """Store a new term, and return it with the database key of each id in `problem`."""
    today = timezone.localdate()
    starts_on = problem.starts_on or week_start(today, problem.day_names) + WEEK
    term = Term.objects.create(
        name=problem.name,
        notes=problem.notes,
        day_names=problem.day_names,
        period_names=problem.period_names,
        first_period_number=problem.first_period_number,
        time_zone=problem.time_zone or default_time_zone(),
        starts_on=starts_on,
        ends_on=problem.ends_on or starts_on + timedelta(weeks=problem.weeks, days=-1),
    )
    SpecialDay.objects.bulk_create(
        SpecialDay(term=term, **dict(own)) for own in problem.special_days
    )
    return term, store_changes(term, Changes(None, problem))


def store_changes(term: Term, changes: Changes) -> Keys:
    """Write `changes`, and return the database key of each id in `changes.new`.

    The old problem, if there is one, must be the term's own, read under its lock.
    """
    writer = Writer(term, changes)
    writer.write()
    return writer.keys


class Writer:
    def __init__(self, term: Term, changes: Changes) -> None:
        self.term, self.changes = term, changes
        stored = {kind: getattr(changes.old, kind, ()) for kind in (*NAMED, "lessons")}
        stored["meetings"] = [own for lesson in stored["lessons"] for own in lesson.meetings]
        self.keys: Keys = {k: {own.id: int(own.id) for own in old} for k, old in stored.items()}

    def write(self) -> None:
        self._time_slots()
        self._remove(Lesson, self.changes.of["lessons"].removed)  # first, to free their codes
        for kind, model in NAMED.items():
            self._save(model, kind, [(own, {"term": self.term}) for own in self._written(kind)])
        groups = self._written("groups", "parents")
        self._link(Group.parents, {self.keys["groups"][g.id]: g.parents for g in groups}, "groups")
        for room in self._written("rooms", "parts"):
            parts = [[self.keys["rooms"][key] for key in choices] for choices in room.parts]
            Room.objects.filter(pk=self.keys["rooms"][room.id]).update(parts=parts)
        self._lessons()
        self._rules()
        for kind, model in NAMED.items():
            self._remove(model, self.changes.of[kind].removed)

    def _written(self, kind: str, field: str = "") -> list[Any]:
        """The records that are new or changed; or only those in which this field is."""
        created, changed, _ = self.changes.of[kind]
        return [
            *(own for own in created if not field or getattr(own, field)),
            *(own for was, own in changed if not field or field in differing_fields(was, own)),
        ]

    def _time_slots(self) -> None:
        created, _, removed = self.changes.of["time_slots"]
        for slot in removed:
            self.term.timeslots.filter(day=slot.day, period=slot.period).delete()
        TimeSlot.objects.bulk_create(TimeSlot(term=self.term, **dict(slot)) for slot in created)

    def _lessons(self) -> None:
        keys, courses = self.keys["lessons"], self.keys["courses"]
        owners = [
            (x, {"term": self.term, "course_id": courses[x.course]})
            for x in self._written("lessons")
        ]
        self._save(Lesson, "lessons", owners)
        for kind in ("teachers", "groups"):
            links = {keys[x.id]: getattr(x, kind) for x in self._written("lessons", kind)}
            self._link(getattr(Lesson, kind), links, kind)
        for was, lesson in self.changes.of["lessons"].changed:
            self._remove(Meeting, compare(was.meetings, lesson.meetings).removed)
        lessons = self._written("lessons", "meetings")
        meetings = [(own, {"lesson_id": keys[x.id]}) for x in lessons for own in x.meetings]
        self._save(Meeting, "meetings", meetings)
        lessons = self._written("lessons", "room_needs")
        RoomNeed.objects.filter(lesson__in=[keys[x.id] for x in lessons]).delete()
        needs = [(own, {"lesson_id": keys[x.id]}) for x in lessons for own in x.room_needs]
        stored = zip(RoomNeed.objects.bulk_create(_rows(RoomNeed, needs)), needs, strict=True)
        self._link(RoomNeed.rooms, {row.pk: need.rooms for row, (need, _) in stored}, "rooms")
        lessons = self._written("lessons", "cross_listings")
        CrossListing.objects.filter(lesson__in=[keys[lesson.id] for lesson in lessons]).delete()
        rows = (
            (keys[lesson.id], self.keys["groups"][listing.group], listing.code)
            for lesson in lessons
            for listing in lesson.cross_listings
        )
        insert_rows(CrossListing, ("lesson_id", "group_id", "code"), rows)

    def _rules(self) -> None:
        created, _, removed = self.changes.of["rules"]
        alike = defaultdict(list)
        for row in self.term.rules.all() if removed else ():
            alike[row.as_engine_rule().model_dump_json()].append(row.pk)
        Rule.objects.filter(pk__in=[alike[own.model_dump_json()].pop() for own in removed]).delete()
        store_rules(self.term, created, self.keys)

    def _save(
        self, model: type[Model], kind: str, records: Sequence[tuple[Any, dict[str, Any]]]
    ) -> None:
        """Store each record with its references, and note the keys of the new ones."""
        keys = self.keys[kind]
        rows = _rows(model, [(own, more | {"id": keys.get(own.id)}) for own, more in records])
        stored, new = [row for row in rows if row.pk], [row for row in rows if not row.pk]
        fields = [
            field.name for field in model._meta.concrete_fields if field.name not in ("id", "parts")
        ]
        manager = model._default_manager
        # An insert that meets its own key is many times quicker than `bulk_update`.
        manager.bulk_create(
            stored, update_conflicts=True, unique_fields=["id"], update_fields=fields
        )
        manager.bulk_create(new)
        keys.update((own.id, row.pk) for (own, _), row in zip(records, rows, strict=True))

    def _link(self, relation: Any, links: dict[int, Sequence[str]], kind: str) -> None:
        source, target = relation.field.m2m_column_name(), relation.field.m2m_reverse_name()
        if self.changes.old:
            relation.through.objects.filter(**{f"{source}__in": list(links)}).delete()
        keys = self.keys[kind]
        rows = ((owner, keys[other]) for owner, others in links.items() for other in others)
        insert_rows(relation.through, (source, target), rows)

    def _remove(self, model: type[Model], records: Sequence[Any]) -> None:
        model._default_manager.filter(pk__in=[int(own.id) for own in records]).delete()


def _rows(model: Any, records: Sequence[tuple[Record, dict[str, Any]]]) -> list[Any]:
    fields = plain_fields(model, type(records[0][0])) if records else []
    return [model(**{name: getattr(own, name) for name in fields}, **more) for own, more in records]


def store_rules(term: Term, rules: Iterable[scheduler.Rule], keys: Keys) -> None:
    rows = [Rule(term=term, **dict(rule.model_dump(), weeks=rule.weeks or "all")) for rule in rules]
    for row in rows:
        row.only = [keys[row.covers][key] for key in row.only]
        row.exempt = [keys[row.covers][key] for key in row.exempt]
        if row.rooms:
            row.parameters["rooms"] = [keys["rooms"][key] for key in row.parameters["rooms"]]
    Rule.objects.bulk_create(rows)
