"""Queueing, cancelling and deleting runs."""

import secrets
from functools import partial
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from scheduler import limits
from scheduler.search.settings import Strategy
from timetable.models import Island, Meeting, Run, Term, Timetable
from timetable.services.placements import as_json, read_placements, reread
from timetable.services.refusals import Conflict, refusing
from timetable.services.snapshots import forget_unused, freeze, lock
from timetable.services.workers import wake


def listed_runs() -> QuerySet[Run]:
    """Without their bulky fields. A search for fixes is shown with its timetable instead."""
    runs = Run.objects.exclude(purpose=Run.Purpose.FIX).select_related("timetable")
    return runs.defer("start", "timetable__score")


def what_is_missing(term: Term) -> list[str]:
    """What a term must have before a run makes sense."""
    present = {
        "Add the week's time slots.": term.timeslots.filter(is_break=False).exists(),
        "Add at least one lesson.": term.lessons.exists(),
    }
    return [sentence for sentence, exists in present.items() if not exists]


def count_meetings(term: Term) -> int:
    return Meeting.objects.filter(lesson__term=term, active=True).count()


def queue_run(
    term: Term,
    seconds: float = 10,
    seed: int | None = None,
    islands: int = 1,
    start_from: Timetable | None = None,
    **options: Any,
) -> Run:
    """The options are the fields of the engine's Strategy."""
    if start_from and start_from.term_id != term.pk:
        raise ValidationError({"start_from": f"{start_from} belongs to another term."})
    if start_from and islands > 1:
        raise ValidationError({"islands": "A repair takes one worker."})
    if Run.objects.filter(state=Run.State.QUEUED).count() >= limits.WAITING_RUNS:
        raise Conflict(f"{limits.WAITING_RUNS} runs are waiting already. Stop one, or try later.")
    run = Run(term=term, start_from=start_from, seconds=seconds, islands=islands)
    run.purpose = Run.Purpose.REPAIR if start_from else Run.Purpose.GENERATE
    run.seed = secrets.randbelow(10**6) if seed is None else seed
    return queue(run, **options)


@transaction.atomic
def queue(run: Run, **options: Any) -> Run:
    lock(run.term_id)
    if missing := what_is_missing(run.term):
        raise ValidationError(missing)
    with refusing():
        strategy = Strategy(**options)
        strategy.check_fits(count_meetings(run.term))
    run.snapshot, run.strategy = freeze(run.term), strategy.model_dump()
    if run.start_from:
        start = reread(run.start_from)
        run.start = as_json(read_placements(start.placements.all()))
        run.start_version = start.version
    run.full_clean()
    run.save()
    Island.objects.bulk_create(Island(run=run, number=number) for number in range(run.islands))
    transaction.on_commit(partial(wake, run))
    return run


@transaction.atomic
def cancel_run(run: Run) -> Run:
    """A running search winds down and keeps its best timetable. A finished one is left alone."""
    lock(run.term_id)
    this = Run.objects.filter(pk=run.pk)
    this.filter(state__in=[Run.State.QUEUED, Run.State.RUNNING]).update(cancel_requested=True)
    if not run.island_set.filter(seconds__gt=0).exists() and this.filter(
        state=Run.State.QUEUED
    ).update(state=Run.State.CANCELLED, finished_at=timezone.now(), message=""):
        run.island_set.all().delete()
    return this.first() or run


@transaction.atomic
def delete_run(run: Run) -> None:
    """Delete a run that has ended. Its timetable stays."""
    lock(run.term_id)
    if run.is_active:
        raise Conflict(f"{run} is still going. Stop it first.")
    run.delete()
    forget_unused(run.term_id)
