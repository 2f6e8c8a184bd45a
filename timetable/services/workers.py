"""Which workers there are, waking them, and what a queued run is waiting for."""

import logging
import secrets
import socket
from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone
from kombu.exceptions import OperationalError

from scheduler.basics import listing, plural
from timetable import celery
from timetable.models import Island, Run, Worker

NAME = f"{socket.gethostname()[:80]} {secrets.token_hex(4)}"  # of this process
SHORT_SECONDS = 60  # a repair of up to this length does not wait behind the runs
NO_BROKER = "The task queue does not answer. The run starts when it is back."

log = logging.getLogger(__name__)


def silent_since() -> datetime:
    """A worker or a message that has not been heard of since then counts as lost."""
    return timezone.now() - timedelta(seconds=settings.SILENCE_SECONDS)


def announce(queue: str) -> None:
    """That this process is a worker, for one queue or (with "") for both."""
    Worker.objects.update_or_create({"queue": queue, "heard_at": timezone.now()}, name=NAME)
    Worker.objects.filter(heard_at__lt=silent_since()).delete()


def workers_for(queue: str) -> QuerySet[Worker]:
    return Worker.objects.filter(queue__in=[queue, ""], heard_at__gte=silent_since())


def has_idle(queue: str) -> bool:
    busy = Island.objects.filter(state=Run.State.RUNNING).values("worker")
    return workers_for(queue).exclude(name__in=busy).exists()


def queue_for(run: Run) -> str:
    is_short = run.purpose != Run.Purpose.GENERATE and run.seconds <= SHORT_SECONDS
    return str(celery.SHORT_JOBS if is_short else celery.RUNS)


def wake(run: Run) -> None:
    """A message for each of its queued islands."""
    queued, run.message = Island.objects.filter(run=run, state=Run.State.QUEUED), ""
    try:
        for _ in range(queued.update(heard_at=timezone.now())):
            celery.app.send_task(celery.GENERATE, args=[run.pk], queue=queue_for(run))
    except OperationalError as error:
        log.warning("Run %s could not be sent to the task queue: %s", run.pk, error)
        run.message = NO_BROKER
    Run.objects.filter(pk=run.pk, state=Run.State.QUEUED).update(message=run.message)


def status_of(run: Run) -> str:
    """What it waits for, or why it failed."""
    if run.message or run.state != Run.State.QUEUED:
        return run.message
    if not (workers := workers_for(queue := queue_for(run))):
        return "Waiting for a worker: none is running. `termweave worker` starts one."
    if has_idle(queue):
        return "Waiting for a free worker to pick it up."
    busy = Island.objects.filter(state=Run.State.RUNNING, worker__in=workers.values("name"))
    ahead = Run.objects.filter(pk__in=busy.values("run")).only("seconds", "progress")
    going = listing(
        [f"{own} (about {own.seconds * (1 - own.progress):.0f} s left)" for own in ahead]
    )
    earlier = Run.objects.filter(state=Run.State.QUEUED, pk__lt=run.pk).only("purpose", "seconds")
    count = sum(queue_for(own) == queue for own in earlier)
    then = f", and then for {plural(count, 'more run')}" if count else ""
    return f"Waiting for {going}{then}."
