"""The values of the bulk actions that set a lesson's teachers, groups or room."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from scheduler.ordering import sort_names
from timetable.forms.widgets import KeysField
from timetable.models import Term

LESSON_ACTIONS = {
    "teachers": "Set teachers to",
    "groups": "Set groups to",
    "room_needs": "Set room to",
}


class LessonBulkForm(forms.Form):
    def __init__(self, term: Term, data: Any = None) -> None:
        super().__init__(data)
        types = term.rooms.exclude(type="").order_by().values_list("type", flat=True)
        self.fields["room_type"] = forms.ChoiceField(
            choices=[("", "Any type"), *((name, name) for name in sort_names(types.distinct()))],
            required=False,
            error_messages={"invalid_choice": "No room has the type “%(value)s”."},
        )
        for covers in ("teachers", "groups", "rooms"):
            self.fields[covers] = KeysField(term, covers)

    def get_values(self) -> dict[str, Any]:
        """Raises the form's errors, since a list has no field to show them beside."""
        if not self.is_valid():
            raise ValidationError(
                [error for own in self.errors.as_data().values() for error in own]
            )
        return self.cleaned_data
