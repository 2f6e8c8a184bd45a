import secrets

from django.conf import settings
from django.db import models

from scheduler import dates, limits
from scheduler.slots import PeriodNumbering, describe_slots
from timetable.models.fields import between, optional_text


def default_time_zone() -> str:
    return str(settings.TIME_ZONE)


def new_stamp() -> str:
    return secrets.token_hex(8)


class Term(models.Model):
    name = models.CharField(max_length=limits.NAME_LENGTH)
    starts_on = models.DateField(help_text="The first day of teaching.")
    ends_on = models.DateField(help_text="The last day of teaching.")
    time_zone = models.CharField(max_length=limits.NAME_LENGTH, default=default_time_zone)
    notes = models.TextField(blank=True, default="")
    day_names = models.JSONField(default=list, blank=True)  # empty: Monday and so on
    period_names = models.JSONField(default=list, blank=True)  # empty: their clock times
    first_period_number = models.IntegerField(
        default=1,
        choices=[(1, "1"), (0, "0")],
        help_text="The number that pages and print give the first period of a day.",
    )
    uid = models.CharField(max_length=16, default=new_stamp, editable=False)  # in calendars' ids
    # It changes with all that the term owns, so that what is worked out from that can be kept.
    stamp = models.CharField(max_length=16, default=new_stamp, editable=False)

    class Meta:
        ordering = ["-starts_on", "-id"]

    def __str__(self) -> str:
        return self.name

    @property
    def weeks(self) -> int:
        special = self.calendar_days() if self.pk else ()
        return len(dates.teaching_weeks(self.starts_on, self.ends_on, self.day_names, special))

    def get_period_numbering(self) -> PeriodNumbering:
        return PeriodNumbering(self.timeslots.all(), self.first_period_number)

    def calendar_days(self) -> list[dates.SpecialDay]:
        return [own.as_engine_day() for own in self.specialdays.all()]


class TermRecord(models.Model):
    """Something that an admin enters, and that one term owns."""

    term = models.ForeignKey(Term, models.CASCADE, related_name="%(class)ss")

    class Meta:
        abstract = True


class SpecialDay(TermRecord):
    class Kind(models.TextChoices):
        HOLIDAY = "holiday", "Holiday: its lessons are lost"
        RECESS = "recess", "Recess: whole weeks that are not numbered"
        MAKE_UP = "make_up", "Make-up day: it follows another day's timetable"

    kind = models.CharField(max_length=10, choices=Kind, default=Kind.HOLIDAY)
    name = optional_text("Readers see it.")
    first_day = models.DateField()
    last_day = models.DateField(null=True, blank=True, help_text="Leave it empty for one day.")
    follows_day = models.IntegerField(
        null=True,
        blank=True,
        validators=between(1, 7),
        help_text="For a make-up day: whose timetable it has.",
    )
    follows_week = models.IntegerField(
        null=True,
        blank=True,
        validators=between(1, limits.WEEKS),
        help_text="For a make-up day: the week whose lessons it has, if not its own.",
    )

    class Meta:
        ordering = ["first_day", "id"]

    def __str__(self) -> str:
        return self.name or f"{self.get_kind_display().partition(':')[0]} of {self.first_day}"

    def as_engine_day(self) -> dates.SpecialDay:
        return dates.SpecialDay(
            **{name: getattr(self, name) for name in dates.SpecialDay.model_fields}
        )


class TimeSlot(TermRecord):
    day = models.IntegerField(validators=between(1, limits.DAYS), help_text="1 is Monday.")
    period = models.IntegerField(
        validators=between(1, limits.PERIODS),
        help_text="Its place in the day, from 1. Breaks count too.",
    )
    starts_at = models.TimeField()
    ends_at = models.TimeField()
    is_break = models.BooleanField("this is a break", default=False)

    class Meta:
        ordering = ["day", "period"]
        constraints = [
            models.UniqueConstraint(
                fields=["term", "day", "period"],
                name="one_slot_a_period",
            )
        ]

    def __str__(self) -> str:
        return self.get_label(self.term.get_period_numbering())

    def get_label(self, numbering: PeriodNumbering) -> str:
        """Like `str`, without a query for each slot."""
        return describe_slots([(self.day, self.period)], self.term.day_names, numbering)
