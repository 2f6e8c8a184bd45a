from typing import Any

from django import forms

from scheduler.rules.availability import Availability
from scheduler.slots import PeriodNumbering, Slot, day_name
from timetable.models import Named
from timetable.services.availability import availability_of, covers_of, version_of
from timetable.services.loads import Closures

STATES = {"free": "Free", "rather_not": "Rather not", "unavailable": "Unavailable"}


class AvailabilityForm(forms.Form):
    """A choice for each time slot."""

    def __init__(self, data: Any, record: Named) -> None:
        super().__init__(data)
        self.record, self.stored = record, availability_of(record)
        self.slots = {f"{slot.day}-{slot.period}": slot for slot in record.term.timeslots.all()}
        self.numbering = PeriodNumbering(self.slots.values(), record.term.first_period_number)
        self.seen = data.get("version") if data else version_of(self.stored)
        for name, slot in self.slots.items():
            states = (
                own
                for own, slots in self.stored._asdict().items()
                if (slot.day, slot.period) in slots
            )
            self.fields[name] = forms.ChoiceField(choices=STATES, initial=next(states, "free"))

    def wanted(self) -> Availability:
        def painted(state: str) -> set[Slot]:
            slots = (slot for name, slot in self.slots.items() if self.cleaned_data[name] == state)
            return {(slot.day, slot.period) for slot in slots}

        return Availability(*map(painted, Availability._fields))

    def grid(self) -> dict[str, Any]:
        term, days = self.record.term, sorted({slot.day for slot in self.slots.values()})
        closures = Closures(term, covers_of(self.record))
        closed = closures.week - closures.open_to([self.record.pk]) - self.stored.unavailable
        rows = [
            (
                self.numbering.get_row_label(period),
                [self._cell(day, period, (day, period) in closed) for day in days],
            )
            for period in sorted({slot.period for slot in self.slots.values()})
        ]
        return {
            "days": [day_name(day, term.day_names) for day in days],
            "rows": rows,
            "states": STATES,
            "has_closed": bool(closed),
        }

    def _cell(self, day: int, period: int, is_closed: bool) -> dict[str, Any] | None:
        name = f"{day}-{period}"
        if name not in self.slots:
            return None
        return {
            "name": name,
            "slot": self.slots[name],
            "label": self.slots[name].get_label(self.numbering),
            "number": self.numbering.get_number(day, period),
            "shows_number": self.numbering.has_row_conflict(period),
            "state": self[name].value(),
            "is_closed": is_closed,
        }
