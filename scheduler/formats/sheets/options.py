"""What a user may say about a spreadsheet, beyond what it holds."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import Field, StringConstraints, field_validator

from scheduler import limits
from scheduler.basics import InputError, Name, Record, Text
from scheduler.formats.sheets.words import IGNORE, get_column_names
from scheduler.problem.problem import NAMED

USUAL_WEEKS = 16
SEPARATORS = ",;/、"
ALTERNATIVE_SEPARATOR, ANY_VALUE = "|", "*"  # in a value of `where`

LongText = Annotated[str, StringConstraints(max_length=5_000, pattern=r"^[^\x00]*$")]
HeaderRow = Annotated[int, Field(ge=0, le=limits.SHEET_ROWS)]


class PlainOptions(Record):
    """Those that are one value each, and so one option of a command or field of a form."""

    days: int = Field(5, ge=1, le=limits.DAYS, description="In a week, if no time slots are given.")
    periods: int = Field(8, ge=1, le=limits.PERIODS, description="In a day, likewise.")
    weeks: int | None = Field(
        None,
        ge=1,
        le=limits.WEEKS,
        description=f"In the term. By default {USUAL_WEEKS}, or more if a lesson names more.",
    )
    period_hours: float = Field(
        1, ge=0.25, le=8, description="The hours that one period counts for: 2 if it is a pair."
    )
    separators: str = Field(
        SEPARATORS,
        max_length=10,
        description="What parts the names in a cell, besides a line break.",
    )
    repeat: Literal["course", "groups", "teachers", "all"] = Field(
        "course", description="Where an empty cell repeats the one above. The course always does."
    )
    keep_missing: bool = Field(False, description="Keep what the term has and the sheets do not.")
    encoding: Text = Field(
        "", description="Of a text file, such as windows-1250. By default it is detected."
    )

    @field_validator("separators")
    @classmethod
    def _check_separators(cls, separators: str) -> str:
        if re.search(r"[\w\s\x00]", separators):
            raise InputError("Letters, digits and spaces cannot be separators.")
        return separators


class Options(PlainOptions):
    """A sheet is named by its title. `SHEET!` before a column or row limits it to that sheet."""

    columns: dict[LongText, str] = {}  # the meaning of a header, or of a column letter
    layouts: dict[Text, dict[LongText, str]] = {}  # the same, but only in tables of one layout
    header_rows: dict[LongText, HeaderRow | None] = {}  # by sheet, "" for all; 0 is no header
    skip: tuple[LongText, ...] = ()  # sheets
    skip_rows: tuple[LongText, ...] = ()  # row numbers, or row keys
    cells: dict[LongText, LongText] = {}  # replacement text, by "D12" or by "ROW_KEY:D"
    where: dict[LongText, LongText] = {}  # the values to keep, by header or column letter
    answers: dict[LongText, LongText] = {}  # by the key of a question
    same: dict[str, dict[Name, Name]] = {}  # by kind: a spelling, and the name that it stands for

    def override(self, given: Self) -> Self:
        """Apply the fields that are set in `given`. Mappings are merged, the rest replaced."""
        values = {name: getattr(given, name) for name in given.model_fields_set}
        return self.model_copy(
            update={name: _merge(getattr(self, name), value) for name, value in values.items()}
        )

    @field_validator("layouts")
    @classmethod
    def _check_layouts(cls, layouts: dict[str, dict[str, str]]) -> dict[str, dict[str, str]]:
        return {layout: cls._check_meanings(columns) for layout, columns in layouts.items()}

    @field_validator("same")
    @classmethod
    def _check_kinds(cls, same: dict[str, dict[str, str]]) -> dict[str, dict[str, str]]:
        for kind in set(same) - set(NAMED):
            raise InputError(f"“{kind}” is not one of: {', '.join(NAMED)}.")
        return same

    @field_validator("columns")
    @classmethod
    def _check_meanings(cls, columns: dict[str, str]) -> dict[str, str]:
        meanings = [IGNORE, *get_column_names()]
        for meaning in set(columns.values()) - set(meanings):
            raise InputError(f"“{meaning}” is not one of: {', '.join(meanings)}.")
        return {header: meaning for header, meaning in columns.items() if header}


def _merge(old: Any, new: Any) -> Any:
    if isinstance(old, dict):
        return old | {key: _merge(old.get(key), value) for key, value in new.items()}
    return new
