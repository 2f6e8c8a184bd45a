from django.db import models

from scheduler import limits
from timetable.models.fields import optional_text
from timetable.models.runs import Run
from timetable.models.snapshots import Snapshot
from timetable.models.terms import Term, new_stamp


class Timetable(models.Model):
    term = models.ForeignKey(Term, models.CASCADE, related_name="timetables")
    name = optional_text()
    run = models.OneToOneField(
        Run, models.SET_NULL, null=True, blank=True, related_name="timetable"
    )
    snapshot = models.ForeignKey(Snapshot, models.RESTRICT, related_name="timetables")
    version = models.CharField(
        max_length=32, default=new_stamp, help_text="It changes with every edit."
    )
    created_at = models.DateTimeField(auto_now_add=True)
    score = models.JSONField()

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.name or f"Timetable {self.pk}"


class Placement(models.Model):
    timetable = models.ForeignKey(Timetable, models.CASCADE, related_name="placements")
    # Keys, not references: the timetable outlives a meeting or a room that is deleted.
    meeting = models.BigIntegerField()
    rooms = models.JSONField(default=list)  # null where a need goes without
    day = models.IntegerField()
    period = models.IntegerField()
    weeks = models.CharField(max_length=limits.NAME_LENGTH)

    class Meta:
        ordering = ["day", "period", "meeting"]
        constraints = [
            models.UniqueConstraint(fields=["timetable", "meeting"], name="one_place_a_meeting")
        ]

    def __str__(self) -> str:
        return f"Meeting {self.meeting} on day {self.day}, period {self.period}"


class Edit(models.Model):
    """Moves that were made by hand, kept so that they can be undone and redone."""

    timetable = models.ForeignKey(Timetable, models.CASCADE, related_name="edits")
    sentence = models.TextField()
    before = models.JSONField()  # a move for each meeting, to where it was
    after = models.JSONField()
    is_undone = models.BooleanField(default=False)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.sentence
