from typing import Any, get_args

from django import forms

from scheduler.formats.printing.pages import By
from scheduler.search.settings import Strategy
from timetable.forms.base import DeclaredForm
from timetable.models import Run
from timetable.services.schedules import Selection


class GenerateForm(DeclaredForm):
    """How long to search, and the advanced settings."""

    declared = Strategy
    seconds = forms.TypedChoiceField(
        label="Search for",
        coerce=int,
        choices=[(10, "10 seconds"), (60, "1 minute"), (300, "5 minutes"), (1800, "30 minutes")],
    )

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["seed"] = forms.IntegerField(
            required=False, min_value=0, help_text="Of the random numbers. By default a new one."
        )
        self.fields["islands"] = forms.IntegerField(
            required=False,
            initial=1,
            min_value=1,
            help_text=Run._meta.get_field("islands").help_text,
        )

    def advanced(self) -> list[forms.BoundField]:
        return [field for field in self if field.name != "seconds"]


class NameForm(forms.Form):
    name = forms.CharField(required=False, help_text="Such as “With Friday afternoons free”.")


class ExportForm(forms.Form):
    """Whose grids a file holds."""

    by = forms.ChoiceField(required=False, choices=[(own, own) for own in get_args(By)])
    teacher, group, room, week = (forms.IntegerField(required=False) for _ in range(4))

    def wanted(self) -> tuple[Selection, By | None]:
        if not self.is_valid():
            raise forms.ValidationError("There is no such selection.")
        filters = dict(self.cleaned_data)
        by = filters.pop("by") or None
        return Selection(**filters), by
