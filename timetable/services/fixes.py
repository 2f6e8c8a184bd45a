"""Looking for fixes to an incomplete timetable, and applying one."""

from collections.abc import Iterator
from threading import Event

from django.db import transaction

from scheduler import find_fixes, fixing
from scheduler.basics import plural
from scheduler.diagnosis.relaxing import Relaxation
from scheduler.editing.settling import settled
from scheduler.problem.changes import Changes
from scheduler.timetable import timetable_of
from timetable.models import Fix, Run, Timetable
from timetable.services import runs, snapshots, workers
from timetable.services.drafts import Draft, locked_draft
from timetable.services.placements import as_json, from_json, store_timetable
from timetable.services.refusals import Conflict
from timetable.services.storing import store_changes


def search_for(draft: Draft) -> Run | None:
    """The latest search for fixes, unless the timetable or the data has changed since."""
    timetable = draft.timetable
    searches = timetable.later_runs.filter(purpose=Run.Purpose.FIX, snapshot=draft.snapshot)
    if search := searches.filter(start_version=timetable.version).defer("start").first():
        search.message = workers.status_of(search)
    return search


@transaction.atomic
def look_for_fixes(timetable: Timetable) -> Run:
    draft = locked_draft(timetable)
    if not draft.unplaced:
        raise Conflict("Every meeting has a place, so there is nothing to fix.")
    if (search := search_for(draft)) and search.is_active:
        return search
    timetable.later_runs.filter(purpose=Run.Purpose.FIX).delete()
    search = Run(term=timetable.term, purpose=Run.Purpose.FIX, start_from=timetable)
    search.seconds, search.seed = fixing.SECONDS, 0
    return runs.queue(search)


def tested(search: Run, cancel: Event) -> Iterator[Fix]:
    """A worker's side of it."""
    study = snapshots.thaw(search.snapshot_id)
    spots, _ = settled(study.bonds, study.index.carried(from_json(search.start)))
    start = timetable_of(study, spots)
    for relaxation, result in find_fixes(start, search.seconds, cancel):
        unplaced = result.score.unplaced
        gain = f"there is room for {plural(start.score.unplaced - unplaced, 'more meeting')}"
        yield Fix(
            run=search,
            sentence=f"{relaxation.sentence}, and {gain if unplaced else 'everything fits'}.",
            unplaced=unplaced,
            moved=len(set(start.placements) - set(result.placements)),
            relaxation=relaxation.model_dump(mode="json"),
            placements=as_json(result.placements),
        )


@transaction.atomic
def apply_fix(fix: Fix) -> Timetable:
    """Change the data, and keep the fix's timetable as a new draft."""
    term = fix.run.term
    snapshots.lock(term.pk)
    if snapshots.freeze(term).pk != fix.run.snapshot_id:
        raise Conflict("The data has changed since this fix was tested. Look for fixes again.")
    old = snapshots.thaw(fix.run.snapshot_id).problem
    snapshots.lock_to_change(term.pk)
    store_changes(term, Changes(old, Relaxation.model_validate(fix.relaxation).applied(old)))
    snapshot = snapshots.freeze(term)
    study = snapshots.thaw(snapshot.pk)
    result = timetable_of(study, study.index.spots(from_json(fix.placements)))
    score = result.score.model_dump(mode="json")
    timetable = store_timetable(result.placements, term=term, snapshot=snapshot, score=score)
    if result.score.unplaced:
        look_for_fixes(timetable)
    return timetable
