"""Fields that carry the engine's limits."""

from typing import Any

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

from scheduler import limits


def between(least: float, most: float) -> list[Any]:
    return [MinValueValidator(least), MaxValueValidator(most)]


def optional_text(help_text: str = "") -> models.CharField[str, str]:
    return models.CharField(
        max_length=limits.NAME_LENGTH, blank=True, default="", help_text=help_text
    )


def students(help_text: str) -> models.IntegerField[int | None, int | None]:
    return models.IntegerField(
        null=True, blank=True, validators=between(0, limits.STUDENTS), help_text=help_text
    )


def period(help_text: str) -> models.IntegerField[int | None, int | None]:
    return models.IntegerField(
        null=True, blank=True, validators=between(1, limits.PERIODS), help_text=help_text
    )


def weeks(help_text: str) -> models.CharField[str, str]:
    return models.CharField(max_length=limits.NAME_LENGTH, default="all", help_text=help_text)
