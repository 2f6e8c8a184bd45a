"""The form of an import. Its preview adds controls for questions, columns, rows and spellings."""

import json
from collections import defaultdict
from contextlib import suppress
from typing import Any

from django import forms

from scheduler.formats import PROBLEM_EXTENSIONS, SHEET_EXTENSIONS
from scheduler.formats.sheets import PlainOptions
from scheduler.presets import PRESET_NAMES
from timetable.forms.base import DeclaredForm
from timetable.models import Term


class FilesInput(forms.FileInput):
    allow_multiple_selected = True


class FilesField(forms.FileField):
    def clean(self, data: Any, initial: Any = None) -> list[Any]:
        clean_one = super().clean
        return [clean_one(file, initial) for file in data or [None]]


class OptionsForm(DeclaredForm):
    declared = PlainOptions

    def __init__(self, term: Term | None, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        unused = ["weeks"] if term else ["keep_missing"]
        for name in unused + ["days", "periods"] * bool(term and term.timeslots.exists()):
            del self.fields[name]


class ImportForm(OptionsForm):
    file = FilesField(label="Files")
    preset = forms.ChoiceField(choices=[(name, name) for name in PRESET_NAMES], required=False)

    def __init__(self, data: Any, files: Any, term: Term | None) -> None:
        super().__init__(term, data, files)
        extensions = SHEET_EXTENSIONS if term else PROBLEM_EXTENSIONS
        self.fields["file"].widget = FilesInput({"accept": ",".join(f".{e}" for e in extensions)})

    def given(self) -> dict[str, Any]:
        """What the page has not shown yet is left out, so it stays as the term remembers it."""
        data: Any = self.data
        has_preview = "has_preview" in data
        given = {
            name: value
            for name, value in super().given().items()
            if name != "file" and (has_preview or name in data)
        }
        if has_preview:
            given["encoding"] = self.cleaned_data.get("encoding", "")
        for name in ("skip", "skip_rows"):
            if has_preview or name in data:
                given[name] = data.getlist(name)
        return given | self._read_controls()

    def _read_controls(self) -> dict[str, Any]:
        """A control is named by its option and the keys within it, such as `answers:weeks`."""
        data: Any = self.data
        values: dict[str, dict[str, Any]] = defaultdict(dict)
        for name, value in data.items():
            match name.partition(":"):
                case ("layouts", ":", keys) if value:
                    layout, _, column = keys.partition(":")
                    values["layouts"].setdefault(layout, {})[column] = value
                case ("answers", ":", key) if value:
                    values["answers"][key] = value
                case ("where" | "cells" as option, ":", key):
                    values[option][key] = value
                case ("header_rows", ":", title):
                    values["header_rows"][title] = value or None
        if data.get("where_column") and data.get("where_value"):
            values["where"][data["where_column"]] = data["where_value"]
        for value in data.getlist("same"):
            with suppress(ValueError, TypeError):
                kind, written, meant = json.loads(value)
                values["same"].setdefault(kind, {})[written] = meant
        return values
