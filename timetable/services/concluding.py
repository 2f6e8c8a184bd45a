"""Ending a run once none of its islands is searching, and looking after those that fall silent."""

from django.db import transaction
from django.utils import timezone

from timetable.models import Island, Run
from timetable.services import fixes, snapshots, workers
from timetable.services.placements import from_json, store_timetable

MOST_ATTEMPTS = 3


def conclude(run_id: int) -> None:
    """It needs the term's lock. Islands that still wait for a worker are not waited for."""
    run = Run.objects.defer("start", "history").get(pk=run_id)
    islands = run.island_set.defer("checkpoint", "emigrant", "result")
    states = set(islands.values_list("state", flat=True))
    if Run.State.RUNNING in states:
        return
    if best := islands.filter(state=Run.State.FINISHED).order_by("unplaced", "soft").first():
        _keep(run, best)
    elif Run.State.QUEUED in states:
        run.state = Run.State.QUEUED
    else:
        run.state, run.message = Run.State.FAILED, islands[0].message
    if not run.is_active:
        run.finished_at = timezone.now()
        islands.delete()
    run.save()


def _keep(run: Run, best: Island) -> None:
    run.state = Run.State.CANCELLED if run.cancel_requested else Run.State.FINISHED
    run.message, run.progress = "", 1
    if not best.result:  # it was a search for fixes
        return
    score = best.result["score"]
    run.unplaced, run.hard, run.soft = score["unplaced"], score["hard"], score["soft"]
    placements = from_json(best.result["placements"])
    timetable = store_timetable(
        placements, term_id=run.term_id, snapshot_id=run.snapshot_id, run=run, score=score
    )
    if run.unplaced and not run.cancel_requested and snapshots.is_current(run.snapshot_id):
        fixes.look_for_fixes(timetable)


def sweep() -> None:
    """Queue again the islands whose worker was lost, and send again those whose message was."""
    silent = Island.objects.filter(heard_at__lt=workers.silent_since())
    for run_id, term_id in set(
        silent.filter(state=Run.State.RUNNING).values_list("run", "run__term")
    ):
        with transaction.atomic():
            snapshots.lock(term_id)
            lost = silent.filter(run=run_id, state=Run.State.RUNNING)
            message = f"Its worker stopped {MOST_ATTEMPTS} times before the search was done."
            failed = lost.filter(attempt__gte=MOST_ATTEMPTS).update(
                state=Run.State.FAILED, message=message
            )
            if lost.update(state=Run.State.QUEUED) or failed:
                conclude(run_id)
    forgotten = Run.objects.filter(pk__in=silent.filter(state=Run.State.QUEUED).values("run"))
    for run in forgotten.order_by("id").only("purpose", "seconds"):
        if workers.has_idle(workers.queue_for(run)):
            workers.wake(run)
