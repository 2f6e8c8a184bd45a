from django.db import models

from scheduler import limits
from timetable.models import fields
from timetable.models.terms import TermRecord


class Named(TermRecord):
    name = models.CharField(max_length=limits.NAME_LENGTH)
    code = fields.optional_text("Tells namesakes apart.")

    class Meta:
        abstract = True
        ordering = ["name", "code"]
        constraints = [
            models.UniqueConstraint(
                fields=["term", "code"],
                condition=~models.Q(code=""),
                name="%(class)s_code",
                violation_error_message="This code is taken.",
            ),
            models.UniqueConstraint(
                fields=["term", "name"],
                condition=models.Q(code=""),
                name="%(class)s_name",
                violation_error_message="This name is taken. Add a code to tell the two apart.",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.name} ({self.code})" if self.code else self.name


class Course(Named):
    pass


class Teacher(Named):
    pass


class Room(Named):
    capacity = fields.students("Seats. Leave it empty if the room fits any group.")
    type = fields.optional_text("Such as Hall or Lab. Lessons can ask for a type.")
    features = models.JSONField(default=list, blank=True)
    building = fields.optional_text()
    parts = models.JSONField(default=list, blank=True)  # of a combined room: lists of rooms' keys


class Group(Named):
    size = fields.students("Students. Leave it empty to add up its parts.")
    parents = models.ManyToManyField(
        "self",
        symmetrical=False,
        related_name="parts",
        blank=True,
        verbose_name="part of",
        help_text="For a subgroup: the groups that all its students belong to.",
    )
    split = fields.optional_text(
        "For a subgroup: the way of dividing that it comes from, such as Labs or Languages. "
        "Parts of one split can be taught at the same time; parts of different splits cannot."
    )
