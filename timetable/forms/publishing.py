"""Forms for publishing, for a dated change, and for finding a free room."""

from contextlib import suppress
from typing import Any

from django import forms

from scheduler import limits
from timetable.forms.periods import get_period_choices
from timetable.forms.records import DATE
from timetable.models import DatedChange
from timetable.services.occurrences import Occurrence
from timetable.services.schedules import Mention
from timetable.services.semester import Semester
from timetable.services.vacancies import Vacancies, When


class PublishForm(forms.Form):
    effective_on = forms.DateField(required=False)
    accept_unplaced = forms.BooleanField(required=False)
    digest = forms.CharField(required=False)


def period_choices(semester: Semester) -> list[tuple[int, str]]:
    index = semester.editions[0].schedule.index
    return get_period_choices(index.problem.time_slots, index.numbering, index.problem.day_names)


class FreeRoomsForm(forms.Form):
    date = forms.DateField(widget=DATE)
    period = forms.TypedChoiceField(coerce=int)
    duration = forms.IntegerField(label="Periods", min_value=1, max_value=limits.PERIODS)
    seats = forms.IntegerField(min_value=0, required=False)

    def __init__(self, given: dict[str, Any], semester: Semester) -> None:
        """By default it asks about now, or about the nearest day of the term."""
        now, periods = semester.now(), period_choices(semester)
        slots = semester.editions[0].schedule.index.time_slots.values()
        coming = [own.period for own in slots if own.ends_at > now.time() and not own.is_break]
        day = min(max(now.date(), semester.dates[0]), semester.dates[-1])
        period = min(coming) if coming and day == now.date() else periods[0][0]
        super().__init__({"date": day, "period": period, "duration": 1} | given)
        self.fields["period"].choices = periods  # type: ignore[attr-defined]


class DatedChangeForm(forms.Form):
    """Its teachers and rooms are chosen from those that are free at the time that it shows."""

    is_cancelled = forms.BooleanField(label="Cancel this one", required=False)
    new_date = forms.DateField(label="Date", widget=DATE)
    new_period = forms.TypedChoiceField(label="Period", coerce=int)

    def __init__(
        self, data: Any, semester: Semester, published: Occurrence, change: DatedChange
    ) -> None:
        was = published.meeting
        initial: dict[str, Any] = {
            "is_cancelled": change.is_cancelled,
            "new_date": change.new_date or published.date,
            "new_period": change.new_period or was.period,
            "note": change.note,
        }
        super().__init__(data, initial=initial)
        self._published, self._places = published, dict[str, list[str]]()
        self.fields["new_period"].choices = period_choices(semester)  # type: ignore[attr-defined]
        for noun, free in self._free(semester).items():
            own: list[Mention] = getattr(was, f"{noun}s")
            chosen = getattr(change, f"{noun}s")
            chosen = [mention.id for mention in own] if chosen is None else chosen
            names = {mention.id: mention.name for mention in own} | dict(semester.names[noun])
            self._places[noun] = [f"{noun}_{n}" for n in range(max(1, len(own), len(chosen)))]
            # Whoever is named already stays in the list, so that nothing changes unseen.
            sent = [str((data or {}).get(name)) for name in self._places[noun]]
            kept = {*chosen, *(m.id for m in own), *(key for key in names if str(key) in sent)}
            taken = [(key, f"{names.get(key, 'Removed')} (not free)") for key in kept - free.keys()]
            for number, name in enumerate(self._places[noun]):
                self.fields[name] = forms.TypedChoiceField(
                    label=f"{noun.title()} {number + 1}" if number else noun.title(),
                    choices=[*taken, *free.items(), ("", "None")],
                    coerce=int,
                    required=False,
                    initial=chosen[number] if chosen[number:] else "",
                )
        self.fields["note"] = forms.CharField(
            required=False, max_length=limits.NAME_LENGTH, help_text="Readers see it."
        )

    def choosers(self) -> list[forms.BoundField]:
        return [self[name] for names in self._places.values() for name in names]

    def _free(self, semester: Semester) -> dict[str, dict[int, str]]:
        published = self._published
        with suppress(forms.ValidationError):
            day, period = (
                self.fields[n].clean(self[n].value()) for n in ("new_date", "new_period")
            )
            when = When(day, period, published.meeting.duration, like=published.date)
            vacancies = Vacancies(semester, when, ignoring=published.id)
            seated = (
                (r, f", {r.capacity} seats" * (r.capacity is not None)) for r in vacancies.rooms()
            )
            rooms = {room.pk: f"{room}{seats}" for room, seats in seated}
            return {"teacher": dict(vacancies.teachers()), "room": rooms}
        return {"teacher": {}, "room": {}}

    def values(self) -> dict[str, Any]:
        """Only what differs from what is published, so that the rest follows later versions."""
        given, was = self.cleaned_data, self._published.meeting
        wanted = {"new_date": given["new_date"], "new_period": given["new_period"]}
        usual: dict[str, Any] = {"new_date": self._published.date, "new_period": was.period}
        for noun, names in self._places.items():
            wanted[f"{noun}s"] = [given[name] for name in names if given[name] != ""]
            usual[f"{noun}s"] = [mention.id for mention in getattr(was, f"{noun}s")]
        is_cancelled = given["is_cancelled"]
        differing = {
            n: None if is_cancelled or own == usual[n] else own for n, own in wanted.items()
        }
        if differing["new_date"]:
            differing["new_period"] = wanted["new_period"]
        return differing | {"is_cancelled": is_cancelled, "note": given["note"]}
