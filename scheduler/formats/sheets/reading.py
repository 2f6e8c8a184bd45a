"""From spreadsheets, and the term that they go into, to the term that they make of it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import NamedTuple

from scheduler.basics import InputError, listing
from scheduler.formats.sheets.files.grids import Grid, read_grids
from scheduler.formats.sheets.options import ANY_VALUE, Options
from scheduler.formats.sheets.records import assembly
from scheduler.formats.sheets.records.checks import check_outcome
from scheduler.formats.sheets.records.draft import Draft
from scheduler.formats.sheets.records.registers import find_lookalikes, get_full_name
from scheduler.formats.sheets.report import Finding, Report
from scheduler.formats.sheets.shapes.corrections import CorrectedGrid
from scheduler.formats.sheets.shapes.headers import find_tables
from scheduler.formats.sheets.shapes.meanings import get_header_key
from scheduler.formats.sheets.shapes.reshaping import reshape_tables
from scheduler.formats.sheets.shapes.side_by_side import split_side_by_side
from scheduler.formats.sheets.shapes.table import Table
from scheduler.formats.sheets.words import IGNORE, get_column_names
from scheduler.formats.sheets.writing import SHEET_TITLES
from scheduler.problem import Placement, Problem
from scheduler.rules import standard_rules

File = tuple[str, bytes]


class Lookalike(NamedTuple):
    kind: str
    written: str
    meant: str
    is_merged: bool

    def __str__(self) -> str:
        names = f"The {self.kind} “{self.meant}” and “{self.written}”"
        if self.is_merged:
            return f"{names} look alike, and are read as one."
        return f"{names} look alike, and are kept apart."


@dataclass
class Reading:
    report: Report
    problem: Problem | None = None  # if there is no error and no open question
    placements: tuple[Placement, ...] = ()  # as the sheets give them, so they may clash
    sheets: list[CorrectedGrid] = field(default_factory=list)  # that are not empty or hidden
    tables: list[Table] = field(default_factory=list)
    lookalikes: list[Lookalike] = field(default_factory=list)

    @property
    def options(self) -> Options:
        return self.report.options

    @property
    def has_rules(self) -> bool:
        return any(table.kind == "rules" for table in self.tables)

    def is_skipped(self, grid: Grid) -> bool:
        return grid.name in self.options.skip or grid.title in self.options.skip

    def find_ignored_columns(self) -> Iterator[Finding]:
        for table in (table for table in self.tables if table.kind):
            if names := [column.name for column in table.columns if column.meaning == IGNORE]:
                yield Finding(f"Ignored columns: {', '.join(names)}.", table.name)


def read_sheets(
    files: Sequence[File],
    options: Options,
    stored: Problem | None = None,
    remembered: Options | None = None,
) -> Reading:
    """What the sheets leave unsaid stays as `stored` has it, and so do its ids.

    `stored` may lack time slots. `options` override those `remembered` from an earlier import.
    """
    reading = Reading(report := Report((remembered or Options()).override(options)))
    is_encoding_new = options.encoding not in ("", remembered and remembered.encoding)
    for name, data in files:
        try:
            _add_file(reading, name, data, is_encoding_new)
        except InputError as error:
            report.errors.append(Finding(str(error), name))
    if not report.errors:
        _check_options(reading, options, reshape_tables(reading.tables))
        _check_tables(reading, listing([name for name, _ in files]), is_new=stored is None)
    if not report.errors:
        _read_term(reading, stored, default_name=PurePath(files[0][0]).stem)
    if report.open_questions:  # the errors may only follow from the provisional answers
        reading.problem, report.errors, report.warnings = None, [], []
    order = {table.name: index for index, table in enumerate(reading.tables)}
    report.errors = list({str(error): error for error in report.errors}.values())
    report.errors.sort(key=lambda error: (order.get(error.sheet, -1), error.row or 0))
    return reading


def _add_file(reading: Reading, name: str, data: bytes, is_encoding_new: bool) -> None:
    encoding = reading.options.encoding
    grids = read_grids(name, data, encoding if is_encoding_new else "")
    # A remembered encoding would garble a file that has since been saved as Unicode.
    if encoding and not is_encoding_new and any(map(_has_code_page, grids)):
        grids = read_grids(name, data, encoding)
    is_exported = any(
        get_column_names()["ref"] in cells for grid in grids for cells in grid.rows[:1]
    )
    for grid in grids:
        if grid.is_hidden or reading.is_skipped(grid):
            reading.report.add_remark(
                Finding("It is hidden or skipped, and is left out.", grid.name)
            )
        if not any(map(any, grid.rows)):
            continue
        reading.sheets.append(sheet := CorrectedGrid(grid, reading.options))
        if reading.is_skipped(grid) or not any(map(any, sheet.grid.rows)):
            continue
        is_own_sheet = is_exported and grid.title in SHEET_TITLES
        for part in [sheet.grid] if is_own_sheet else split_side_by_side(sheet.grid):
            reading.tables += find_tables(part, reading.report, is_own_sheet)
        for numbers, message in (
            (sheet.skipped_rows, "This is left out, as you chose."),
            (
                {number for number, _ in sheet.corrected_cells} - sheet.skipped_rows,
                "This is read with your correction.",
            ),
        ):
            if numbers:
                reading.report.add_remark(Finding(message, grid.name, sorted(numbers)))
        if _has_code_page(grid) and not encoding:
            message = f"It is read as {grid.encoding}. If names look wrong, set the encoding."
            reading.report.add_remark(Finding(message, grid.name))


def _has_code_page(grid: Grid) -> bool:
    return not grid.encoding.lower().startswith(("utf", "ascii")) and bool(grid.encoding)


def _check_options(reading: Reading, given: Options, used_filters: set[str]) -> None:
    """No option that was given is dropped without a word."""
    report = reading.report
    if not report.open_questions:
        for key in given.where.keys() - used_filters:
            if given.where[key] not in ("", ANY_VALUE):
                report.errors.append(Finding(f"No sheet has the column “{key}” to choose rows by."))
    names = {
        name
        for table in reading.tables
        for column in table.columns
        if column.is_given
        for name in (get_header_key(column.header), column.letter.lower())
    }
    for reference in given.columns:
        if not {get_header_key(reference), get_header_key(reference.rpartition("!")[2])} & names:
            report.add_remark(
                Finding(f"No sheet has the column “{reference}”, so its meaning is not used.")
            )
    for reference in (*given.cells, *given.skip_rows):
        count = sum(reference in sheet.references for sheet in reading.sheets)
        if count != 1 and not reference.startswith("#"):
            message = f"“{reference}” must name a row or cell of one sheet, like Load!D12."
            report.errors.append(Finding(message))


def _check_tables(reading: Reading, file_names: str, is_new: bool) -> None:
    kinds = {table.kind for table in reading.tables} - {None}
    for table in (table for table in reading.tables if not table.kind):
        rows = [*table.header_rows, *table.body_rows]
        reading.report.add_remark(
            Finding("It is no table that is known, and is left out.", table.name, rows)
        )
    if "lessons" in kinds or (kinds and not is_new) or reading.report.errors:
        return
    message = (
        "There is no table of lessons. It needs a Course column, "
        "and one such as Teachers, Groups or Per week."
    )
    reading.report.errors.append(Finding(message, file_names))
    unknown = [
        table for table in reading.tables if any(column.is_unknown for column in table.columns)
    ]
    for table in (table for table in unknown if table.kind not in ("rooms", "time slots")):
        names = ", ".join(column.name for column in table.columns[:30])
        found = (
            f"The headers found are {names}." if table.header_rows else "There is no header row."
        )
        advice = (
            "Say what each column means, by header or letter (in the command: --column A=course)."
        )
        table.add_error(f"{found} {advice}")


def _read_term(reading: Reading, stored: Problem | None, default_name: str) -> None:
    blank = Problem.model_construct(
        time_slots=(), rules=() if reading.has_rules else standard_rules()
    )
    draft = Draft(stored or blank, reading.tables, reading.report)
    if stored is None:
        assembly.read_new_details(draft, default_name)
    assembly.read_tables(draft)
    if problem := assembly.build_problem(draft):
        reading.problem, reading.placements = problem, tuple(draft.placements)
        check_outcome(draft, problem)
        reading.lookalikes = list(_find_lookalikes(draft, problem))


def _find_lookalikes(draft: Draft, problem: Problem) -> Iterator[Lookalike]:
    for kind, register in draft.registers.items():
        yield from (Lookalike(kind, *pair, is_merged=True) for pair in register.merged.items())
        for written, meant in register.similar.items():
            if register.named.get(written):
                yield Lookalike(kind, written, meant, is_merged=False)
        stored_ids = {record.id for record in getattr(draft.stored, kind)}
        for first, *others in find_lookalikes(getattr(problem, kind)):
            for record in others:
                if not {first.id, record.id} <= stored_ids:
                    yield Lookalike(kind, get_full_name(record), first.name, is_merged=False)
