from django.db import models

from scheduler import limits
from timetable.models.fields import between
from timetable.models.snapshots import Snapshot
from timetable.models.terms import Term


class Run(models.Model):
    class Purpose(models.TextChoices):
        GENERATE = "generate"
        REPAIR = "repair"
        FIX = "fix"  # a search for fixes

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        FINISHED = "finished"
        CANCELLED = "cancelled"
        FAILED = "failed"

    term = models.ForeignKey(Term, models.CASCADE, related_name="runs")
    snapshot = models.ForeignKey(Snapshot, models.RESTRICT, related_name="runs")
    purpose = models.CharField(max_length=10, choices=Purpose, default=Purpose.GENERATE)
    start_from = models.ForeignKey(
        "Timetable",
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="later_runs",
        help_text="A timetable to repair, with as few moves as can be found.",
    )
    # That timetable as it was when the run was queued.
    start_version = models.CharField(max_length=32, blank=True)
    start = models.JSONField(default=list, blank=True)
    seconds = models.FloatField(
        default=10, validators=between(0.1, limits.SECONDS), help_text="How long to search."
    )
    seed = models.IntegerField(validators=between(0, 2**31 - 1))
    islands = models.IntegerField(
        default=1,
        validators=between(1, limits.ISLANDS),
        help_text="Searches side by side, each on a worker of its own, which trade their best.",
    )
    strategy = models.JSONField(default=dict)  # every field of the engine's Strategy
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    message = models.TextField(blank=True, help_text="What it waits for, or why it failed.")
    cancel_requested = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)
    finished_at = models.DateTimeField(null=True, blank=True)

    progress = models.FloatField(default=0, help_text="From 0 to 1.")
    generation = models.IntegerField(default=0)
    chromosomes = models.IntegerField(default=0, help_text="In the last generation.")
    crossovers = models.IntegerField(default=0)
    crossover_gains = models.IntegerField(default=0, help_text="Those that beat their parent.")
    unplaced = models.IntegerField(null=True, blank=True)
    hard = models.IntegerField(null=True, blank=True)
    soft = models.FloatField(null=True, blank=True)
    complete_after = models.FloatField(
        null=True, blank=True, help_text="Seconds from queueing to the first complete timetable."
    )
    history = models.JSONField(default=list, blank=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"Run {self.pk}"

    @property
    def is_active(self) -> bool:
        return self.state in (self.State.QUEUED, self.State.RUNNING)


class Island(models.Model):
    """The part of a run that one worker does. It goes when the run ends."""

    run = models.ForeignKey(Run, models.CASCADE)
    number = models.IntegerField()
    state = models.CharField(max_length=10, choices=Run.State, default=Run.State.QUEUED)
    message = models.TextField(blank=True)  # why it failed
    worker = models.CharField(max_length=100, blank=True)
    # Each write of a worker checks the attempt, so one that was given up for dead changes nothing.
    attempt = models.IntegerField(default=0)
    heard_at = models.DateTimeField(auto_now_add=True)  # last sent, or last heartbeat
    checkpoint = models.BinaryField(default=b"")
    seconds = models.FloatField(default=0)  # of search, at that checkpoint
    # Its best: for the other islands while it runs, and for the run once it has finished.
    unplaced = models.IntegerField(null=True)
    soft = models.FloatField(null=True)
    emigrant = models.BinaryField(default=b"")
    result = models.JSONField(null=True)

    class Meta:
        ordering = ["number"]

    def __str__(self) -> str:
        return f"Island {self.number} of run {self.run_id}"


class Worker(models.Model):
    name = models.CharField(max_length=100, unique=True)
    queue = models.CharField(max_length=20, blank=True)  # empty: it takes from both
    heard_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.name


class Fix(models.Model):
    """A change to the data, with a timetable that shows what then fits."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="fixes")
    sentence = models.TextField()
    unplaced = models.IntegerField()
    moved = models.IntegerField(help_text="Meetings that it gives another place.")
    relaxation = models.JSONField()
    placements = models.JSONField()

    class Meta:
        ordering = ["unplaced", "id"]

    def __str__(self) -> str:
        return self.sentence
