"""Forms for a term, its week, and its courses, teachers, groups and rooms."""

import re
from collections import defaultdict
from typing import Any
from zoneinfo import available_timezones

from django import forms

from scheduler import limits
from scheduler.slots import WEEKDAYS, day_name
from timetable import models
from timetable.forms.base import RecordForm
from timetable.forms.widgets import KeysField, LinesField, Suggesting, WordsField

DATE, TIME = forms.DateInput({"type": "date"}), forms.TimeInput({"type": "time"}, "%H:%M")
CLOCK = r"([01]?\d|2[0-3])[:.]([0-5]\d)"
BELL = re.compile(rf"{CLOCK}\s*(?:[-–—]|to|\s)\s*{CLOCK}[\s,]*(break|lunch)?", re.IGNORECASE)
USUAL_BELLS = """\
08:30-09:15
09:25-10:10
10:20-11:05
11:15-12:00
12:00-12:45 break
12:45-13:30
13:40-14:25"""


class TermDetailsForm(RecordForm):
    time_zone = forms.CharField(
        widget=Suggesting(lambda: sorted(available_timezones())), help_text="Such as Europe/Oslo."
    )
    day_names = LinesField(limits.DAYS, help_text="A line each, if not Monday and so on.")
    period_names = LinesField(
        limits.PERIODS, help_text="A line each, if grids should show names and not clock times."
    )

    class Meta:
        model = models.Term
        fields = (
            "name starts_on ends_on time_zone notes day_names period_names first_period_number"
        ).split()
        widgets = {"starts_on": DATE, "ends_on": DATE, "notes": forms.Textarea({"rows": 3})}

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["first_period_number"].required = False

    def clean_first_period_number(self) -> int:
        """A request without the field keeps the stored value."""
        number = self.cleaned_data["first_period_number"]
        return int(self.instance.first_period_number if number == "" else number)


class SpecialDayForm(RecordForm):
    class Meta:
        model = models.SpecialDay
        fields = ["kind", "name", "first_day", "last_day", "follows_day", "follows_week"]
        widgets = {"first_day": DATE, "last_day": DATE}

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        days = [(day, day_name(day, self.term.day_names)) for day in range(1, 8)]
        self.fields["follows_day"].widget = forms.Select(choices=[("", ""), *days])


class TimeSlotForm(RecordForm):
    class Meta:
        model = models.TimeSlot
        fields = ["day", "period", "starts_at", "ends_at", "is_break"]
        widgets = {"starts_at": TIME, "ends_at": TIME}
        labels = {"period": "Position in the day"}
        help_texts = {
            "period": "From 1, counting breaks too. The period numbers that are shown skip breaks."
        }


class CourseForm(RecordForm):
    class Meta:
        model = models.Course
        fields = ["name", "code"]


class TeacherForm(RecordForm):
    class Meta:
        model = models.Teacher
        fields = ["name", "code"]


class GroupForm(RecordForm):
    class Meta:
        model = models.Group
        fields = ["name", "code", "size", "parents", "split"]

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["split"].widget = Suggesting(self.used_values(models.Group, "split"))


class RoomForm(RecordForm):
    template_name = "forms/room.html"
    features = WordsField(help_text="With commas between them: projector, sink.")

    class Meta:
        model = models.Room
        fields = ["name", "code", "capacity", "type", "features", "building"]

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        for name in ("type", "building"):
            self.fields[name].widget = Suggesting(self.used_values(models.Room, name))
        lists: list[Any] = [*self.instance.parts, [], []][: limits.ROOMS_OF_A_LESSON - 1]
        self.parts = [f"part_{number}" for number in range(1, len(lists) + 1)]
        for name, keys in zip(self.parts, lists, strict=True):
            self.fields[name] = KeysField(self.term, "rooms", initial=keys)

    def values(self) -> dict[str, Any]:
        values = dict(self.cleaned_data)
        parts = [values.pop(name) for name in self.parts]
        return values | {"parts": list(filter(None, parts))}


class BellScheduleForm(forms.Form):
    days = forms.TypedMultipleChoiceField(
        choices=list(enumerate(WEEKDAYS, 1)),
        coerce=int,
        initial=[1, 2, 3, 4, 5],
        widget=forms.CheckboxSelectMultiple({"class": "in-a-row"}),
        help_text="The periods below replace those that these days have. Other days stay.",
    )
    periods = forms.CharField(
        initial=USUAL_BELLS,
        widget=forms.Textarea({"rows": 10}),
        help_text="A line for each period. Write “break” after one in which nothing is taught; "
        "a double period cannot run across it.",
    )

    @classmethod
    def showing(cls, term: models.Term) -> "BellScheduleForm":
        """Filled in with the week's first day, and the days that are like it."""
        bells: dict[int, str] = defaultdict(str)
        for slot in term.timeslots.all():
            kind = " break" if slot.is_break else ""
            bells[slot.day] += f"{slot.starts_at:%H:%M}-{slot.ends_at:%H:%M}{kind}\n"
        if not bells:
            return cls()
        first = bells[min(bells)]
        return cls(initial={"periods": first, "days": [d for d in bells if bells[d] == first]})

    def clean_periods(self) -> list[dict[str, Any]]:
        periods = []
        for number, line in enumerate(self.cleaned_data["periods"].splitlines(), 1):
            if bell := BELL.fullmatch(line.strip()):
                clock = {"starts_at": f"{bell[1]}:{bell[2]}", "ends_at": f"{bell[3]}:{bell[4]}"}
                periods.append({**clock, "is_break": bool(bell[5])})
            elif line.strip():
                raise forms.ValidationError(
                    f"Line {number}: write “{line.strip()}” like 08:30-09:15, or 12:00-12:45 break."
                )
        if len(periods) > limits.PERIODS:
            raise forms.ValidationError(f"A day has at most {limits.PERIODS} periods.")
        return periods


class CopyForm(forms.ModelForm[models.Term]):
    class Meta:
        model = models.Term
        fields = ["name", "starts_on", "ends_on"]
        widgets = {"starts_on": DATE, "ends_on": DATE}


class SplitForm(forms.Form):
    split = forms.CharField(
        initial="Labs",
        max_length=limits.NAME_LENGTH,
        help_text="What it is split for. Parts of one split can be taught at the same time.",
    )
    parts = WordsField(
        initial="A, B", help_text="With commas between them. Each is named after the group."
    )
