from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.db.models import Model

from scheduler.basics import Record
from timetable.forms.widgets import Picker, WeeksInput
from timetable.models import Term
from timetable.services import records
from timetable.services.refusals import Conflict
from timetable.services.versions import version


@contextmanager
def showing_refusals(form: forms.BaseForm) -> Iterator[None]:
    """Put a service's refusal beside the field that it names, or else above the form."""
    try:
        yield
    except ValidationError as error:
        for name, messages in error.update_error_dict({}).items():
            form.add_error(name if name in form.fields else None, ValidationError(messages))
    except Conflict as conflict:
        form.add_error(None, ValidationError(str(conflict), "conflict"))


def plain_field(schema: dict[str, Any]) -> forms.Field:
    """The field for a choice, a flag, a text or a number that the engine declares."""
    if "enum" in schema:
        return forms.ChoiceField(choices=[(own, own.replace("_", " ")) for own in schema["enum"]])
    if schema["type"] == "boolean":
        return forms.BooleanField()
    if schema["type"] == "string":
        return forms.CharField()
    number = forms.IntegerField if schema["type"] == "integer" else forms.FloatField
    return number(min_value=schema.get("minimum"), max_value=schema.get("maximum"))


class TermForm(forms.ModelForm[Any]):
    """A model form whose choices come from one term."""

    def __init__(self, *args: Any, term: Term, **options: Any) -> None:
        super().__init__(*args, **options)
        self.term = term
        for field in self.fields.values():
            if isinstance(field, forms.ModelChoiceField) and field.queryset is not None:
                field.queryset = field.queryset.filter(term=term)
                is_list = isinstance(field, forms.ModelMultipleChoiceField)
                field.widget = Picker(term, f"{field.queryset.model._meta.model_name}s", is_list)
        if "weeks" in self.fields:
            self.fields["weeks"].widget = WeeksInput(term)

    def used_values(self, model: type[Model], name: str) -> Any:
        values = model._default_manager.filter(term=self.term).exclude(**{name: ""})
        return values.order_by(name).values_list(name, flat=True).distinct()


class RecordForm(TermForm):
    @property
    def seen(self) -> str | None:
        """The version that the user is editing. The page sends it back with the form."""
        if self.is_bound:
            return self.data.get("version")
        return version(self.instance) if self.instance.pk else None

    def values(self) -> dict[str, Any]:
        return self.cleaned_data

    def submit(self) -> bool:
        """Save through the service. False, with the errors in the form, if that is refused."""
        if not self.is_valid():
            return False
        key = self.instance.pk
        with showing_refusals(self):
            records.save(self.instance, self.values(), self.seen)
            return True
        self.instance.pk = key  # the refusal took back the row that it may have been given
        return False


class DeclaredForm(forms.Form):
    """Has a field for each of an engine's record, in which a blank means the default."""

    declared: type[Record]

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        for name, schema in self.declared.schemas().items():
            field = self.fields[name] = plain_field(schema)
            field.required, field.initial = False, schema["default"]
            field.help_text = schema["description"]

    def given(self) -> dict[str, Any]:
        return {name: value for name, value in self.cleaned_data.items() if value not in (None, "")}
