from django.db import models

from scheduler import limits
from scheduler.ordering import sort_names
from scheduler.problem.index import lesson_label
from timetable.models import fields
from timetable.models.resources import Course, Group, Room, Teacher
from timetable.models.terms import TermRecord


class Lesson(TermRecord):
    course = models.ForeignKey(Course, models.RESTRICT, related_name="lessons")
    kind = fields.optional_text("Such as Lecture or Lab.")
    code = fields.optional_text()
    tags = models.JSONField(default=list, blank=True)
    teachers = models.ManyToManyField(Teacher, related_name="lessons", blank=True)
    groups = models.ManyToManyField(Group, related_name="lessons", blank=True)
    students = fields.students("Leave it empty to count them from the groups.")

    class Meta:
        ordering = ["course__name", "id"]
        constraints = [
            models.UniqueConstraint(
                fields=["term", "code"],
                condition=~models.Q(code=""),
                name="lesson_code",
                violation_error_message="This code is taken.",
            )
        ]

    def __str__(self) -> str:
        groups = [group.name for group in self.groups.all()]
        return lesson_label(self.course.name, self.kind, groups)


class Meeting(models.Model):
    """One weekly sitting. Its key is permanent: placements refer to it."""

    lesson = models.ForeignKey(Lesson, models.CASCADE, related_name="meetings")
    duration = models.IntegerField(
        default=1, validators=fields.between(1, limits.PERIODS), help_text="In periods."
    )
    weeks = fields.weeks("Such as all, 1-8, odd, 5-8,13-16 or every other week.")
    code = fields.optional_text("Its id in a FET file.")
    active = models.BooleanField(default=True, help_text="If not, it is kept but never placed.")

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        remarks = [self.weeks] * (self.weeks != "all") + ["inactive"] * (not self.active)
        return f"{self.duration} ({', '.join(remarks)})" if remarks else f"{self.duration}"


class CrossListing(models.Model):
    """The code under which one of a lesson's groups knows its course."""

    lesson = models.ForeignKey(Lesson, models.CASCADE, related_name="cross_listings")
    group = models.ForeignKey(Group, models.CASCADE, related_name="cross_listings")
    code = models.CharField(max_length=limits.NAME_LENGTH)

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(
                fields=["lesson", "group"],
                name="one_code_a_group",
                violation_error_message="A group has one code for a lesson.",
            )
        ]

    def __str__(self) -> str:
        return self.code


class RoomNeed(models.Model):
    """One room that each meeting of a lesson takes."""

    lesson = models.ForeignKey(Lesson, models.CASCADE, related_name="room_needs")
    type = fields.optional_text()
    features = models.JSONField(default=list, blank=True)
    seats = fields.students("Empty: the lesson's students, shared among its rooms.")
    rooms = models.ManyToManyField(
        Room, related_name="needs", blank=True, help_text="Empty: any room."
    )
    optional = models.BooleanField(
        default=False, help_text="It may go without. A soft rule of preferred rooms sets the cost."
    )

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        named = " or ".join(sort_names(room.name for room in self.rooms.all()))
        wishes = f" with {', '.join(self.features)}" if self.features else ""
        return (named or self.type or "Any room") + wishes + " or none" * self.optional
