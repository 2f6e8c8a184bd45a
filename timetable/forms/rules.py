"""A rule's form, derived from its kind's declaration."""

import json
from typing import Any

from django import forms

import scheduler
from scheduler.rules import KINDS
from scheduler.slots import PeriodNumbering, day_name, get_period_name
from timetable import models
from timetable.forms.base import RecordForm, plain_field
from timetable.forms.periods import get_period_choices
from timetable.forms.widgets import KeysField
from timetable.services.problems import tags_of, time_slots_of
from timetable.services.refusals import refusing

PARAMETER = "parameter_"


class SlotGrid(forms.CheckboxSelectMultiple):
    template_name = "forms/slot_grid.html"

    def __init__(self, slots: list[models.TimeSlot], term: models.Term) -> None:
        super().__init__()
        self.day_names, self.period_names = term.day_names, term.period_names
        self.slots = {(slot.day, slot.period): slot for slot in slots}
        self.numbering = PeriodNumbering(slots, term.first_period_number)

    def get_context(self, name: str, value: Any, attrs: dict[str, Any] | None) -> dict[str, Any]:
        ticked = set(self.format_value(value) or ())
        days = sorted({day for day, _ in self.slots})
        rows = [
            (
                self.numbering.get_row_label(period),
                [self._get_cell(day, period, f"[{day}, {period}]" in ticked) for day in days],
            )
            for period in sorted({period for _, period in self.slots})
        ]
        return {"name": name, "days": [day_name(day, self.day_names) for day in days], "rows": rows}

    def _get_cell(self, day: int, period: int, is_checked: bool) -> dict[str, Any] | None:
        if (slot := self.slots.get((day, period))) is None:
            return None
        number = self.numbering.get_number(day, period)
        return {
            "slot": slot,
            "label": slot.get_label(self.numbering),
            "is_checked": is_checked,
            "name": get_period_name(period, str(number), self.period_names),
            "number": number,
            "shows_number": self.numbering.has_row_conflict(period),
        }


class RuleForm(RecordForm):
    """The instance comes with its kind, and with what it covers."""

    strength = forms.ChoiceField(
        choices=[
            ("hard", "Hard: a meeting is left out sooner than break it"),
            ("soft", "Soft: it may be broken, at a cost"),
        ],
        widget=forms.RadioSelect,
    )

    class Meta:
        model = models.Rule
        fields = ["tag", "first_period", "last_period", "weight", "weeks", "active"]

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        rule, self.kind = self.instance, KINDS[self.instance.kind]
        self.about = self.kind.__doc__
        self.tags = tags_of(self.term)
        whom = self._add_whom()
        schemas = self.kind.schemas()
        for name, schema in schemas.items():
            self._add_parameter(name, schema)
        self.fields["tag"] = forms.ChoiceField(
            label="Only lessons tagged",
            choices=[
                ("", "Any"),
                *((tag, tag) for tag in dict.fromkeys([*self.tags, rule.tag]) if tag),
            ],
            required=False,
        )
        if not rule.tag and (rule.covers in ("rooms", "meetings") or not self.tags):
            del self.fields["tag"]
        for name in ("first_period", "last_period"):
            self.fields[name].required = self.kind.needs_window
            if not self.kind.takes_window:
                del self.fields[name]
            else:
                self.fields[name].widget = self._build_period_select(getattr(rule, name))
        self.fields["weight"].help_text = f"For a soft rule: the cost of each {self.kind.unit}."
        self.initial["strength"] = "hard" if rule.weight is None else "soft"
        self.initial["weight"] = 1 if rule.weight is None else f"{rule.weight:.15g}"
        what = [*(PARAMETER + name for name in schemas), "first_period", "last_period"]
        self.order_fields([*whom, "tag", *what, "strength"])

    def _build_period_select(self, stored: int | None) -> forms.Select:
        """A `stored` index that the week lacks stays an option, so that saving keeps it."""
        term, numbering = self.term, self.term.get_period_numbering()
        slots = time_slots_of(term)
        choices = dict(get_period_choices(slots, numbering, term.day_names, include_breaks=True))
        if stored and stored not in choices:
            choices[stored] = f"{numbering.get_row_label(stored)} (not in the week)"
        return forms.Select(choices=[("", ""), *sorted(choices.items())])

    def _add_whom(self) -> list[str]:
        rule, must_name = self.instance, self.kind.singles_out(self.instance.covers)
        hint = "" if must_name else "Pick none for all, and for those added later."
        hint = "In the order that they should have." if self.kind.takes_order else hint
        fields = {"only": (f"For these {rule.covers}", hint), "exempt": ("Except", "")}
        if must_name:
            del fields["exempt"]
        for name, (label, hint) in fields.items():
            self.fields[name] = KeysField(self.term, rule.covers, label=label, help_text=hint)
            self.initial[name] = getattr(rule, name)
        return list(fields)

    def _add_parameter(self, name: str, schema: dict[str, Any]) -> None:
        field = self.fields[PARAMETER + name] = self._field(name, schema)
        field.label, field.help_text = name.replace("_", " ").capitalize(), schema["description"]
        field.required = (
            schema.get("default", True) not in (None, []) and schema["type"] != "boolean"
        )
        value = self.instance.parameters.get(name, schema.get("default"))
        field.initial = list(map(json.dumps, value or ())) if name == "slots" else value

    def _field(self, name: str, schema: dict[str, Any]) -> forms.Field:
        if name.endswith("tag"):
            return forms.ChoiceField(choices=[(own, own) for own in self.tags])
        if schema["type"] != "array":
            return plain_field(schema)
        if name == "rooms":
            return KeysField(self.term, "rooms")
        slots = list(self.term.timeslots.all())
        grid = SlotGrid(slots, self.term)
        return forms.TypedMultipleChoiceField(
            choices=[
                (json.dumps([slot.day, slot.period]), slot.get_label(grid.numbering))
                for slot in slots
            ],
            coerce=json.loads,
            widget=grid,
            error_messages={"required": "Tick at least one time slot."},
        )

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if data.get("strength") == "hard":
            data["weight"] = None
        elif "weight" in data and data["weight"] is None:
            self.add_error("weight", "A soft rule needs a weight.")
        if not self.errors:
            with refusing("__all__"):
                self.kind(**self._parameters())
        return data

    def _parameters(self) -> dict[str, Any]:
        given = {name: self.cleaned_data[PARAMETER + name] for name in self.kind.model_fields}
        return {name: value for name, value in given.items() if value is not None}

    def values(self) -> dict[str, Any]:
        data = self.cleaned_data
        stated = {name: data[name] for name in scheduler.Rule.model_fields if name in data}
        return stated | {"parameters": self._parameters()}
