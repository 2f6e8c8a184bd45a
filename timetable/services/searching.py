"""A worker's side of a run: claim an island, search, trade with the others, hand in the result."""

import logging
import time
from threading import Event, Thread
from typing import Any

from django.conf import settings
from django.db import DatabaseError, connection, transaction
from django.db.models import Q
from django.utils import timezone

import scheduler
from scheduler.search.checkpoint import Checkpoint
from scheduler.search.progress import Progress
from scheduler.solver import COMPILING_NOTICE, kernels_are_compiled
from timetable.models import Island, Run
from timetable.services import concluding, fixes, snapshots, workers
from timetable.services.placements import as_json, from_json

HEARTBEAT_SECONDS = 0.3
CHECKPOINT_SECONDS = 2
CHART_POINTS = 300
SEEDS = 2**31  # between those of two islands

log = logging.getLogger(__name__)


def carry_out(run_id: int) -> None:
    """Do one queued island of a run. A message that is delivered twice finds none left to claim."""
    if island := claim(run_id):
        Attempt(island).search()


@transaction.atomic
def claim(run_id: int) -> Island | None:
    snapshots.lock(Run.objects.filter(pk=run_id).values_list("term", flat=True).first() or 0)
    queued = Island.objects.filter(run=run_id, state=Run.State.QUEUED)
    if island := queued.select_related("run").only("run", "number", "attempt").first():
        island.attempt += 1
        queued.filter(pk=island.pk).update(
            state=Run.State.RUNNING,
            attempt=island.attempt,
            worker=workers.NAME,
            heard_at=timezone.now(),
        )
        message = "" if kernels_are_compiled() else COMPILING_NOTICE
        Run.objects.filter(pk=run_id).update(state=Run.State.RUNNING, message=message)
    return island


class Attempt:
    def __init__(self, island: Island) -> None:
        self.run, self.number = island.run, island.number
        self.all = Island.objects.filter(run=island.run)
        self.ours = self.all.filter(pk=island.pk, state=Run.State.RUNNING, attempt=island.attempt)
        self.cancel, self.done = Event(), Event()
        # The search and the heartbeat pass these to each other, each replaced whole.
        self.news: dict[str, Any] = {}
        self.checkpoint: Checkpoint | None = None
        self.immigrant: Checkpoint | None = None

    def search(self) -> None:
        heartbeat = Thread(target=self._beat, daemon=True)
        heartbeat.start()
        try:
            found = self._find_fixes() if self.run.purpose == Run.Purpose.FIX else self._solve()
            self._hand_in(state=Run.State.FINISHED, **found)
        except Exception as error:
            log.exception("Run %s failed", self.run.pk)
            connection.close()
            self._hand_in(state=Run.State.FAILED, message=f"The search failed: {error!r}")
        finally:
            self.done.set()
            heartbeat.join()

    def _solve(self) -> dict[str, Any]:
        # An island that starts late, or again, joins the search where it has got to.
        run, furthest = self.run, self.all.order_by("-seconds").values_list("checkpoint", flat=True)
        result = scheduler.solve(
            snapshots.thaw(run.snapshot_id),
            start_from=from_json(run.start) if run.purpose == Run.Purpose.REPAIR else None,
            seconds=run.seconds,
            seed=run.seed + SEEDS * self.number,
            threads=settings.THREADS,
            report=self._note,
            cancel=self.cancel,
            resume=Checkpoint.from_bytes(bytes(furthest.first() or b"")),
            immigrant=lambda: self.immigrant,
            **run.strategy,
        )
        score = result.score
        whole = {"placements": as_json(result.placements), "score": score.model_dump(mode="json")}
        return {"unplaced": score.unplaced, "soft": score.soft, "result": whole}

    def _find_fixes(self) -> dict[str, Any]:
        self.run.fixes.all().delete()  # of an attempt that was cut off
        for fix in fixes.tested(self.run, self.cancel):
            with transaction.atomic():
                snapshots.lock(self.run.term_id)
                if self.ours.exists():
                    fix.save()
        return {}

    @transaction.atomic
    def _hand_in(self, **fields: Any) -> None:
        snapshots.lock(self.run.term_id)
        if self.ours.exists():
            self._report()
            self.ours.update(**fields)
            concluding.conclude(self.run.pk)

    def _note(self, progress: Progress) -> None:
        run = self.run
        if progress.unplaced == 0 and run.complete_after is None:
            run.complete_after = round((timezone.now() - run.created_at).total_seconds(), 2)
        point = {
            "generation": progress.generation,
            "seconds": round(progress.seconds, 3),
            "unplaced": progress.unplaced,
            "best": round(progress.soft, 4),
            "mean": round(progress.mean_soft, 4),
        }
        # A run that is resumed goes back to the generation of its checkpoint.
        earlier = [own for own in run.history if own["generation"] < progress.generation]
        step = 2 ** (progress.generation // CHART_POINTS).bit_length()
        run.history = [*(own for own in earlier if (own["generation"] - 1) % step == 0), point]
        self.checkpoint = progress.checkpoint
        self.news = {
            "message": "",
            "progress": progress.fraction,
            "generation": progress.generation,
            "chromosomes": progress.population,
            "crossovers": run.crossovers + progress.crossovers,
            "crossover_gains": run.crossover_gains + progress.crossover_gains,
            "unplaced": progress.unplaced,
            "hard": 0,  # the search leaves a meeting out before it breaks a hard rule
            "soft": point["best"],
            "complete_after": run.complete_after,
            "history": run.history,
        }

    def _beat(self) -> None:
        saved = 0.0
        while not self.done.is_set():
            fields: dict[str, Any] = {"heard_at": timezone.now()}
            checkpoint = self.checkpoint
            if checkpoint and time.monotonic() - saved >= CHECKPOINT_SECONDS:
                fields |= {"checkpoint": checkpoint.to_bytes(), "seconds": checkpoint.seconds}
                saved = time.monotonic()
            try:
                if self.ours.update(**fields) and not self._is_over():
                    self._report()
                    self._trade(checkpoint)
                else:
                    self.cancel.set()
            except DatabaseError:
                log.exception("Run %s missed a heartbeat", self.run.pk)
                connection.close()
            self.done.wait(HEARTBEAT_SECONDS)
        connection.close()

    def _is_over(self) -> bool:
        return self.all.filter(Q(run__cancel_requested=True) | Q(state=Run.State.FINISHED)).exists()

    def _report(self) -> None:
        """The first island that is running speaks for the run."""
        if (
            self.news
            and not self.all.filter(state=Run.State.RUNNING, number__lt=self.number).exists()
        ):
            Run.objects.filter(pk=self.run.pk, state=Run.State.RUNNING).update(**self.news)

    def _trade(self, checkpoint: Checkpoint | None) -> None:
        """Offer ours if it is the best of all, and else take that."""
        if checkpoint is None or self.run.islands == 1:
            return
        unplaced, soft = checkpoint.fitness.hard, checkpoint.fitness.soft
        offers = self.all.filter(unplaced__isnull=False).order_by("unplaced", "soft")
        best = offers.values_list("unplaced", "soft", "id").first()
        if best is None or (unplaced, soft) < best[:2]:
            self.ours.update(
                unplaced=unplaced, soft=soft, emigrant=checkpoint.emigrant().to_bytes()
            )
        elif best[:2] < (unplaced, soft):
            emigrant = offers.filter(pk=best[2]).values_list("emigrant", flat=True).first()
            self.immigrant = Checkpoint.from_bytes(bytes(emigrant or b""))
