"""A lesson's form, with a row for each meeting and each room that it needs."""

from typing import Any

from django import forms

from scheduler import limits
from timetable import models
from timetable.forms.base import RecordForm, TermForm
from timetable.forms.widgets import Suggesting, WordsField

MAX_CROSS_LISTINGS = 1_000


class MeetingRow(TermForm):
    id = forms.IntegerField(required=False, widget=forms.HiddenInput)

    class Meta:
        model = models.Meeting
        fields = ["duration", "weeks", "active"]
        labels = {"duration": "Periods"}
        help_texts = {"duration": "", "weeks": "", "active": ""}


class RoomNeedRow(TermForm):
    features = WordsField(help_text="With commas between them.")

    class Meta:
        model = models.RoomNeed
        fields = ["type", "features", "seats", "rooms", "optional"]
        labels = {"rooms": "One of these rooms"}
        help_texts = {"type": "Empty: any type."}

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["type"].widget = Suggesting(self.used_values(models.Room, "type"))


class CrossListingRow(TermForm):
    class Meta:
        model = models.CrossListing
        fields = ["group", "code"]
        labels = {"code": "Course code"}


class Rows(forms.BaseFormSet[TermForm]):
    def add_fields(self, form: TermForm, index: int | None) -> None:
        super().add_fields(form, index)
        form.fields["DELETE"].label = "Remove"
        form.empty_permitted = False  # an untouched row means one period, or any room

    def values(self) -> list[dict[str, Any]]:
        kept = (form.cleaned_data for form in self.forms if form not in self.deleted_forms)
        return [{name: value for name, value in row.items() if name != "DELETE"} for row in kept]


ROWS: dict[str, Any] = {
    prefix: forms.formset_factory(row, Rows, extra=0, can_delete=True, max_num=most)
    for prefix, row, most in (
        ("meetings", MeetingRow, limits.MEETINGS_OF_A_LESSON),
        ("room_needs", RoomNeedRow, limits.ROOMS_OF_A_LESSON),
        ("cross_listings", CrossListingRow, MAX_CROSS_LISTINGS),
    )
}


def new_row(term: models.Term, prefix: str, number: int) -> forms.BaseForm:
    row: forms.BaseForm = ROWS[prefix](prefix=prefix, form_kwargs={"term": term}).empty_form
    row.prefix = f"{prefix}-{number}"
    return row


class LessonForm(RecordForm):
    template_name = "forms/lesson.html"
    tags = WordsField(help_text="Your own labels, with commas between them.")

    class Meta:
        model = models.Lesson
        fields = ["course", "kind", "teachers", "groups", "students", "code", "tags"]

    def __init__(self, data: Any = None, **options: Any) -> None:
        super().__init__(data, **options)
        self.fields["kind"].widget = Suggesting(self.used_values(models.Lesson, "kind"))
        if not self.term.courses.exists():
            self.fields["course"].help_text = "There are none yet. Add a course first."
        self.rows: dict[str, Rows] = {
            prefix: rows(
                data, prefix=prefix, initial=self._stored(prefix), form_kwargs={"term": self.term}
            )
            for prefix, rows in ROWS.items()
            if prefix != "cross_listings" or self._has_cross_listings()
        }

    def _has_cross_listings(self) -> bool:
        """Their rows are shown only for a stored lesson of several groups."""
        if self.is_bound:
            return "cross_listings-TOTAL_FORMS" in self.data
        return bool(self.instance.pk) and self.instance.groups.count() > 1

    def _stored(self, prefix: str) -> list[dict[str, Any]]:
        if self.instance.pk:
            return [forms.model_to_dict(row) for row in getattr(self.instance, prefix).all()]
        has_row = prefix == "meetings" or (prefix == "room_needs" and self.term.rooms.exists())
        return [{}] if has_row else []

    def clean_tags(self) -> Any:
        """An imported tag may hold a comma, and rules depend on it, so untouched tags stay."""
        is_untouched = self.data.get("tags", "").strip() == ", ".join(self.instance.tags).strip()
        return self.instance.tags if is_untouched else self.cleaned_data["tags"]

    def is_valid(self) -> bool:
        return all([super().is_valid(), *(rows.is_valid() for rows in self.rows.values())])

    def values(self) -> dict[str, Any]:
        return self.cleaned_data | {prefix: rows.values() for prefix, rows in self.rows.items()}
