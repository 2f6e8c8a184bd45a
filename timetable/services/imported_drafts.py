"""Stores the timetable that imported files hold as a draft of their term."""

from collections.abc import Sequence
from typing import NamedTuple

from django.db import transaction

from scheduler import Placement
from scheduler.editing.source_placements import SourceConflict, resolve_source_spots
from scheduler.timetable import score_imported_spots
from timetable.models import Snapshot, Term, Timetable
from timetable.services import snapshots
from timetable.services.placements import read_placements, store_timetable
from timetable.services.storing import Keys

DEFAULT_NAME = "Imported timetable"


class ImportedDraft(NamedTuple):
    timetable: Timetable
    placed_count: int
    conflicts: list[SourceConflict]  # their ids are database keys
    is_new: bool  # False: an identical timetable existed, and none was stored


@transaction.atomic
def store_imported_draft(
    term: Term, placements: Sequence[Placement], keys: Keys, name: str = DEFAULT_NAME
) -> ImportedDraft | None:
    """Store the legal `placements` as a draft. Returns None if `placements` is empty.

    `keys` maps the ids in `placements` to database keys, as `store_problem_with_keys` and
    `store_changes` return it.
    """
    if not placements:
        return None
    snapshots.lock(term.pk)
    snapshot = snapshots.freeze(term)
    study = snapshots.thaw(snapshot.pk)
    translated = [_translate_ids(placement, keys) for placement in placements]
    spots, conflicts = resolve_source_spots(study.bonds, translated)
    kept = study.index.placements(spots)
    if existing := _find_identical_timetable(snapshot, kept):
        return ImportedDraft(existing, len(kept), conflicts, is_new=False)
    reasons = {conflict.placement.meeting: conflict.reason for conflict in conflicts}
    score = score_imported_spots(study, spots, reasons)
    timetable = store_timetable(
        kept, term=term, name=name, snapshot=snapshot, score=score.model_dump(mode="json")
    )
    return ImportedDraft(timetable, len(kept), conflicts, is_new=True)


def _translate_ids(placement: Placement, keys: Keys) -> Placement:
    meeting = str(keys["meetings"][placement.meeting])
    rooms = tuple(room and str(keys["rooms"][room]) for room in placement.rooms)
    day, period, weeks = placement.day, placement.period, placement.weeks
    return Placement(meeting=meeting, day=day, period=period, weeks=weeks, rooms=rooms)


def _find_identical_timetable(
    snapshot: Snapshot, placements: Sequence[Placement]
) -> Timetable | None:
    """A timetable with `placements` on the same data. Its rules may have changed since."""
    expected = set(placements)
    candidates = Timetable.objects.filter(snapshot__basis=snapshot.basis_id).defer("score")
    for timetable in candidates:
        rows = timetable.placements.all()
        if rows.count() == len(expected) and set(read_placements(rows)) == expected:
            return timetable
    return None
