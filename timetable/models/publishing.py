import secrets

from django.db import models

from scheduler import limits
from timetable.models import fields
from timetable.models.snapshots import Snapshot
from timetable.models.terms import TermRecord


class Publication(TermRecord):
    """A timetable, frozen. On any date, the last one published that has begun is in force."""

    name = models.CharField(max_length=limits.NAME_LENGTH)
    effective_on = models.DateField()
    published_at = models.DateTimeField(auto_now_add=True)
    unplaced = models.IntegerField()
    snapshot = models.ForeignKey(Snapshot, models.RESTRICT, related_name="publications")
    placements = models.JSONField()

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.name


class DatedChange(TermRecord):
    """What is different about one occurrence. Whatever is null stays as it is published."""

    # Keys, not references, as in a placement.
    meeting = models.BigIntegerField()
    date = models.DateField(help_text="On which the meeting is published.")
    is_cancelled = models.BooleanField(default=False)
    new_date = models.DateField(null=True, blank=True)
    new_period = fields.period("In which it starts instead.")
    rooms = models.JSONField(null=True, blank=True)
    teachers = models.JSONField(null=True, blank=True)
    note = fields.optional_text("Readers see it.")
    label = models.TextField(editable=False)  # the meeting's, for when it is gone
    changed_at = models.DateTimeField(auto_now=True)

    class Meta:
        ordering = ["date", "id"]
        constraints = [
            models.UniqueConstraint(
                fields=["term", "meeting", "date"],
                name="one_change_an_occurrence",
                violation_error_message="That occurrence has a change already. Edit that one.",
            )
        ]

    def __str__(self) -> str:
        return f"{self.label} on {self.date}"


def new_secret() -> str:
    return secrets.token_urlsafe(24)


class Share(TermRecord):
    """A link that shows one group's, teacher's or room's schedule without a login."""

    NOUNS = ("group", "teacher", "room")

    noun = models.CharField(max_length=10, choices=[(own, own) for own in NOUNS])
    subject = models.BigIntegerField(help_text="The id of the group, teacher or room.")
    secret = models.CharField(max_length=32, unique=True, default=new_secret, editable=False)

    class Meta:
        ordering = ["noun", "subject"]
        constraints = [
            models.UniqueConstraint(fields=["term", "noun", "subject"], name="one_link_a_subject")
        ]

    def __str__(self) -> str:
        return f"The link for {self.noun} {self.subject}"
