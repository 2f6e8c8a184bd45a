"""What an import takes, and the report that it answers with."""

from typing import Any

from rest_framework import serializers

from scheduler.formats.sheets import PlainOptions
from scheduler.presets import PRESET_NAMES
from timetable.api.plumbing import Strict, declared_field
from timetable.api.record_serializers import TermSerializer

MAPPINGS = {
    "columns": 'What headers or column letters mean: {"Hours": "term_hours", "D": "teachers"}.',
    "answers": 'By the key of each question: {"weeks": "count"}.',
    "where": 'The rows to read: {"Term": "Fall"}.',
    "header_rows": 'By sheet, or "" for all; 0 is no header: {"Load": 10}.',
    "cells": 'Corrections: {"Load!D12": "4"}.',
    "same": 'Spellings: {"teachers": {"A.Berg": "Ada Berg"}}.',
}
LISTS = {"skip": "Sheets to leave out.", "skip_rows": "Rows to leave out, such as Load!12."}


class SheetsSerializer(Strict):
    """An option that is not sent is as the term remembers it, or else has its default."""

    file = serializers.ListField(
        child=serializers.FileField(), allow_empty=False, help_text="One or more spreadsheets."
    )
    preview = serializers.BooleanField(default=False, help_text="Only say what it would do.")
    digest = serializers.CharField(
        default="", help_text="A preview's: apply only if it still holds. A removal needs it."
    )
    preset = serializers.ChoiceField(
        PRESET_NAMES,
        required=False,
        help_text="The starting rules. By default a term's first lessons choose them.",
    )

    def get_fields(self) -> dict[str, Any]:
        fields = super().get_fields()
        for name, schema in PlainOptions.schemas().items():
            fields[name] = declared_field(schema)
        for name, text in MAPPINGS.items():
            fields[name] = serializers.JSONField(required=False, help_text=text)
        for name, text in LISTS.items():
            child = serializers.CharField(allow_blank=True)
            fields[name] = serializers.ListField(child=child, required=False, help_text=text)
        return fields

    def validate(self, values: dict[str, Any]) -> dict[str, Any]:
        sent = self.initial_data
        unsent = {name for name in PlainOptions.model_fields if name not in sent}
        return {name: value for name, value in values.items() if name not in unsent}


class ImportSerializer(SheetsSerializer):
    file = serializers.ListField(
        child=serializers.FileField(),
        allow_empty=False,
        help_text="Spreadsheets; Untis GPU files; or one aSc or Untis .xml, .fet, .ctt, .ectt or "
        "Termweave .json file.",
    )
    skip_unsupported = serializers.BooleanField(
        default=False, help_text="Go on without what a refusal listed under `unsupported`."
    )


class FindingSerializer(serializers.Serializer[Any]):
    sheet = serializers.CharField()
    row = serializers.IntegerField(allow_null=True, help_text="The first of `rows`.")
    rows = serializers.ListField(child=serializers.IntegerField())
    column = serializers.CharField()
    message = serializers.CharField()


class CellSerializer(serializers.Serializer[Any]):
    sheet = serializers.CharField()
    row = serializers.IntegerField()
    column = serializers.CharField()
    text = serializers.CharField()


class QuestionSerializer(serializers.Serializer[Any]):
    option = serializers.CharField(help_text="`answers` or `where`: it takes {key: answer}.")
    key = serializers.CharField()
    text = serializers.CharField()
    cells = CellSerializer(many=True)
    effects = serializers.DictField(child=serializers.CharField(), help_text="By answer.")
    answer = serializers.CharField(allow_null=True, help_text="Null blocks the import.")
    is_assumed = serializers.BooleanField()


class ColumnSerializer(serializers.Serializer[Any]):
    letter = serializers.CharField()
    header = serializers.CharField()
    meaning = serializers.CharField(help_text="`ignore` if it is not read.")


class TableSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    kind = serializers.CharField(allow_null=True, help_text="Null if it is not read.")
    header_row = serializers.IntegerField(help_text="0 if it has no header.")
    columns = ColumnSerializer(many=True)


class ChangeSerializer(serializers.Serializer[Any]):
    action = serializers.CharField(help_text="created, changed or removed.")
    kind = serializers.CharField()
    what = serializers.CharField(source="label")
    detail = serializers.CharField()


class ReportSerializer(serializers.Serializer[Any]):
    sheets = TableSerializer(many=True, source="reading.tables")
    problems = FindingSerializer(many=True, source="reading.report.errors")
    questions = QuestionSerializer(
        many=True, source="reading.report.open_questions", help_text="They block the import."
    )
    answered = QuestionSerializer(many=True, source="reading.report.answered_questions")
    warnings = FindingSerializer(many=True, source="reading.report.warnings")
    remarks = FindingSerializer(many=True, source="reading.report.remarks")
    lookalikes = serializers.ListField(child=serializers.CharField(), source="reading.lookalikes")
    preset = serializers.CharField(allow_null=True, help_text="Null if the rules stay as they are.")
    placements = serializers.IntegerField(source="placement_count", help_text="That are kept.")
    conflicts = serializers.ListField(
        child=serializers.CharField(), help_text="Placements that are left unplaced."
    )
    timetable = serializers.IntegerField(
        source="timetable.pk",
        allow_null=True,
        help_text="The draft with the placements, once applied.",
    )
    counts = serializers.DictField(child=serializers.DictField(child=serializers.IntegerField()))
    changes = ChangeSerializer(many=True)
    digest = serializers.CharField()


class UnconfirmedSerializer(serializers.Serializer[Any]):
    detail = serializers.CharField()
    report = ReportSerializer(required=False, help_text="For a removal that lacks a `digest`.")


class ImportedSerializer(TermSerializer):
    report = ReportSerializer(required=False, read_only=True, help_text="Where there is a preview.")

    class Meta(TermSerializer.Meta):
        fields = [*TermSerializer.Meta.fields, "report"]
