from django.db import models

import scheduler
from scheduler import limits
from timetable.models import fields
from timetable.models.terms import TermRecord


class Rule(TermRecord):
    # The catalogue checks these two, so that a new kind needs no migration.
    kind = models.CharField(max_length=limits.NAME_LENGTH)
    covers = models.CharField(max_length=limits.NAME_LENGTH)
    only = models.JSONField(default=list, blank=True)  # keys of what it covers; empty: all
    exempt = models.JSONField(default=list, blank=True)
    tag = fields.optional_text("Only lessons with this tag count.")
    first_period = fields.period("Only the periods from this one count.")
    last_period = fields.period("Only the periods up to this one count.")
    parameters = models.JSONField(default=dict, blank=True)
    weight = models.FloatField(
        null=True,
        blank=True,
        validators=fields.between(0, limits.WEIGHT),
        help_text="The cost of each unit broken. A rule with no weight is hard.",
    )
    weeks = fields.weeks("The weeks in which it applies, such as all, 1-8 or odd.")
    active = models.BooleanField(default=True, help_text="If not, it is kept but has no effect.")

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{scheduler.rules.KINDS[self.kind].title} for {self.covers}"

    @property
    def rooms(self) -> list[int]:
        """The keys of the rooms that its parameters name."""
        return list(self.parameters.get("rooms", ()))

    def as_engine_rule(self) -> scheduler.Rule:
        return scheduler.Rule.model_validate(
            {
                **{name: getattr(self, name) for name in scheduler.Rule.model_fields},
                "only": [str(key) for key in self.only],
                "exempt": [str(key) for key in self.exempt],
            }
        )
