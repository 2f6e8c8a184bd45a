"""A timetable on the term's data as it is now; and naming, copying and deleting it."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.db import transaction

from scheduler import limits
from scheduler.editing.arranging import Arranger
from scheduler.editing.board import Board, Breach
from scheduler.editing.settling import settled
from scheduler.ledger import Ledger
from scheduler.problem.index import Spots
from scheduler.study import Study
from scheduler.timetable import Score, score_spots
from timetable.models import Snapshot, Timetable
from timetable.models.terms import new_stamp
from timetable.services import snapshots
from timetable.services.placements import (
    read_placements,
    replace_placements,
    reread,
    store_timetable,
)
from timetable.services.schedules import Schedule, schedule_of


class Misfit(NamedTuple):
    meeting: int
    label: str
    reason: str


@dataclass(frozen=True)
class Draft:
    timetable: Timetable
    stored: Schedule
    snapshot: Snapshot
    study: Study
    spots: Spots  # they keep the hard rules; other requests share them, so they never change
    conflicts: dict[int, Breach]  # the meetings whose places the data no longer allows

    @property
    def is_out_of_date(self) -> bool:
        return self.timetable.snapshot_id != self.snapshot.pk

    @property
    def unplaced(self) -> int:
        return len(self.study.index.sittings) - len(self.spots)

    def arranger(self) -> Arranger:
        return Arranger(Board(self.study.bonds, self.spots))

    def number(self, meeting: int) -> int:
        number = self.study.index.meeting_numbers.get(str(meeting))
        if number is None:
            raise ValidationError({"meeting": f"The term has no active meeting {meeting}."})
        return number

    def key(self, number: int) -> int:
        return int(self.study.index.sittings[number].meeting.id)

    def misfits(self) -> list[Misfit]:
        label, conflicts = self.study.index.label, sorted(self.conflicts.items())
        return [Misfit(self.key(n), label(n), breach.sentence) for n, breach in conflicts]

    def save(self, spots: Spots) -> None:
        """Store these in place of its placements, on the current data. It needs the term's lock."""
        timetable, stored = self.timetable, self.stored
        ledger = Ledger(stored.study, stored.spots, self.study, spots)
        previous_score = Score.model_validate(timetable.score)
        score = score_spots(self.study, spots, ledger.rule_costs(previous_score.rules))
        score = score.with_source_conflicts(previous_score.get_source_conflicts())
        if score.hard:
            raise AssertionError(f"An edit would break a hard rule: {score.reasons[-1]}")
        schedule = stored.changed(self.study, spots)
        replace_placements(timetable, stored.placed.values(), schedule.placed.values())
        timetable.snapshot, timetable.version = self.snapshot, new_stamp()
        timetable.score = score.model_dump(mode="json")
        timetable.save(update_fields=["snapshot", "version", "score"])
        schedule_of(timetable, saved=schedule)
        snapshots.forget_unused(timetable.term_id)


def draft_of(timetable: Timetable) -> Draft:
    stored, snapshot = schedule_of(timetable), snapshots.freeze(timetable.term)
    if snapshot.pk == timetable.snapshot_id:
        return Draft(timetable, stored, snapshot, stored.study, stored.spots, {})
    study = snapshots.thaw(snapshot.pk)
    return Draft(timetable, stored, snapshot, study, *_carried(stored, study))


def locked_draft(timetable: Timetable) -> Draft:
    """For a change, inside its transaction."""
    snapshots.lock(timetable.term_id)
    return draft_of(reread(timetable))


@lru_cache(maxsize=2)
def _carried(stored: Schedule, study: Study) -> tuple[Spots, dict[int, Breach]]:
    spots = stored.spots
    if not study.shares_data_with(stored.study):
        spots = study.index.carried(stored.placed.values())
    return settled(study.bonds, spots, Ledger(stored.study, stored.spots, study, spots).in_doubt)


@transaction.atomic
def bring_up_to_date(timetable: Timetable) -> Timetable:
    """Move it onto the current data. Meetings that no longer fit are unplaced."""
    draft = locked_draft(timetable)
    if draft.is_out_of_date:
        draft.save(draft.spots)
    return draft.timetable


def rename(timetable: Timetable, name: str) -> Timetable:
    timetable.name = name
    timetable.clean_fields(exclude=["score"])
    Timetable.objects.filter(pk=timetable.pk).update(name=name)
    return timetable


@transaction.atomic
def copy_timetable(timetable: Timetable, name: str = "") -> Timetable:
    snapshots.lock(timetable.term_id)
    source = reread(timetable)
    fields = {name: getattr(source, name) for name in ("term_id", "snapshot_id", "score")}
    copy = store_timetable(read_placements(source.placements.all()), **fields)
    return rename(copy, name or f"Copy of {source}"[: limits.NAME_LENGTH])


@transaction.atomic
def delete_timetable(timetable: Timetable) -> None:
    snapshots.lock(timetable.term_id)
    timetable.later_runs.filter(purpose="fix").delete()
    timetable.delete()
    snapshots.forget_unused(timetable.term_id)
