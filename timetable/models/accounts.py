from django.conf import settings
from django.db import models

from timetable.models import fields


class Role(models.TextChoices):
    ADMIN = "admin", "Admin: plans, and manages users"
    PLANNER = "planner", "Planner: edits terms and generates timetables"
    TEACHER = "teacher", "Teacher: reads what is published, and sets their own availability"
    VIEWER = "viewer", "Viewer: reads what is published"


class Profile(models.Model):
    """A user without one is a viewer, or an admin if a superuser."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="profile")
    role = models.CharField(max_length=10, choices=Role)
    teacher = fields.optional_text(
        "For a teacher: their code in the terms' lists, or their name if they have no code."
    )

    def __str__(self) -> str:
        return f"{self.user}: {self.role}"


class Token(models.Model):
    """Lets a program use the API as its user. Only a hash of the secret is stored."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="tokens")
    name = fields.optional_text("What it is for.")
    is_read_only = models.BooleanField("read-only", default=False)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name or f"Token {self.pk}"
