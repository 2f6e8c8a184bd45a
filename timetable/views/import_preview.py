"""The template context of an import's preview."""

import json
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from scheduler.formats.sheets import Finding, Reading
from scheduler.formats.sheets.shapes.corrections import CorrectedGrid
from scheduler.formats.sheets.shapes.kinds import KINDS
from scheduler.formats.sheets.shapes.table import Table, get_text
from scheduler.formats.sheets.words import IGNORE, get_column_names
from timetable.services.importing import Preview

MAX_LISTED = 300  # changes of each action, errors and remarks
MAX_EDITABLE_ROWS = 20
MAX_COLUMNS, SAMPLE_ROW_COUNT = 100, 6  # of a sheet as it is shown
MAX_OPEN_SHEETS = 3


class RowEditor(NamedTuple):
    sheet: str
    number: int
    key: str
    is_skipped: bool
    errors: list[Finding]
    cells: list[dict[str, Any]]


def build_context(preview: Preview) -> dict[str, Any]:
    reading, report = preview.reading, preview.reading.report
    actions: dict[str, list[Any]] = {"removed": [], "changed": [], "created": []}
    for change in preview.changes:
        actions[change.action].append(change)
    editors = list(_create_row_editors(reading))
    edited_rows = {(editor.sheet, editor.number) for editor in editors}
    question_keys = {question.key for question in report.questions if question.option == "where"}
    headers = (column.header for table in reading.tables for column in table.columns)
    return {
        "preview": preview,
        "report": report,
        "answers": [question for question in report.answered_questions if not question.is_assumed],
        "assumptions": [question for question in report.questions if question.is_assumed],
        "errors": [error for error in report.errors if (error.sheet, error.row) not in edited_rows],
        "row_editors": editors,
        "actions": {action: changes for action, changes in actions.items() if changes},
        "new_rules": [change.label for change in actions["created"] if change.kind == "rules"],
        "remarks": [*reading.find_ignored_columns(), *report.remarks],
        "sheets": [_describe_sheet(reading, sheet) for sheet in reading.sheets],
        "meanings": _get_meanings(),
        "spellings": list(_get_spellings(reading)),
        "filters": {
            key: value
            for key, value in reading.options.where.items()
            if value and key not in question_keys
        },
        "headers": list(dict.fromkeys(filter(None, headers)))[:MAX_COLUMNS],
        "most": MAX_LISTED,
        "first": f":{MAX_LISTED}",
    }


def _create_row_editors(reading: Reading) -> Iterator[RowEditor]:
    """There is one for each row that is corrected or left out, and for the first faulty ones."""
    errors: dict[tuple[str, int], list[Finding]] = defaultdict(list)
    for error in reading.report.errors:
        if (key := (error.sheet, error.row or 0)) in errors or len(errors) < MAX_EDITABLE_ROWS:
            errors[key].append(error)
    for sheet in reading.sheets:
        name = sheet.grid.name
        tables = [table for table in reading.tables if table.name == name and table.kind]
        numbers = {number for sheet_name, number in errors if sheet_name == name}
        numbers |= sheet.skipped_rows | {number for number, _ in sheet.corrected_cells}
        for number in sorted(numbers):
            if table := next((table for table in tables if number in table.body_rows), None):
                row_errors = errors.get((name, number), [])
                cells = list(_describe_cells(sheet, table, number, row_errors))
                is_skipped = number in sheet.skipped_rows
                yield RowEditor(
                    name, number, sheet.row_keys[number - 1], is_skipped, row_errors, cells
                )


def _describe_cells(
    sheet: CorrectedGrid, table: Table, number: int, errors: list[Finding]
) -> Iterator[dict[str, Any]]:
    faulty_columns = {error.column for error in errors}
    for column in table.columns:
        is_faulty, is_corrected = (
            column.name in faulty_columns,
            (number, column.index) in sheet.corrected_cells,
        )
        if is_faulty or is_corrected or (column.meaning != IGNORE and not column.labels):
            key = sheet.get_cell_key(number, column.index)
            grid = sheet.original if number in sheet.skipped_rows else sheet.grid
            text = get_text(grid.rows[number - 1], column.index)
            yield {"name": column.name, "key": key, "text": text, "is_faulty": is_faulty}


def _describe_sheet(reading: Reading, sheet: CorrectedGrid) -> dict[str, Any]:
    grid = sheet.grid
    tables = [table for table in reading.tables if table.name == grid.name]
    needs_attention = any(
        not table.kind or any(column.is_given for column in table.columns) for table in tables
    )
    header_row = reading.options.header_rows.get(grid.title)
    return {
        "name": grid.name,
        "title": grid.title,
        "is_skipped": reading.is_skipped(grid),
        "is_open": needs_attention
        or header_row is not None
        or len(reading.sheets) <= MAX_OPEN_SHEETS,
        "header_row": header_row,
        "tables": [_describe_table(table) for table in tables],
    }


def _describe_table(table: Table) -> dict[str, Any]:
    columns, rows, names = table.columns[:MAX_COLUMNS], table.grid.rows, get_column_names()
    body = [number for number in table.body_rows[:200] if any(rows[number - 1])]
    return {
        "table": table,
        "columns": [(column, names.get(column.meaning, "Ignored")) for column in columns],
        "rows": [
            (number, [(get_text(rows[number - 1], column.index), column) for column in columns])
            for number in (*table.header_rows, *body[:SAMPLE_ROW_COUNT])
        ],
    }


def _get_meanings() -> dict[str, str]:
    """Return those that people's own sheets may have, with their names."""
    kinds = ("lessons", "groups", "rooms", "time slots", "availability")
    meanings = {meaning for kind in kinds for meaning in KINDS[kind].meanings.split()} - {"ref"}
    names = get_column_names()
    return {IGNORE: "Ignored"} | {
        meaning: names[meaning] for meaning in sorted(meanings, key=names.__getitem__)
    }


def _get_spellings(reading: Reading) -> Iterator[dict[str, Any]]:
    """Those that the user has taken for one, and then those that look alike."""
    stated = [
        (kind, written, meant, True)
        for kind, spellings in reading.options.same.items()
        for written, meant in spellings.items()
        if written != meant
    ]
    for kind, written, meant, is_same in (*stated, *reading.lookalikes[:MAX_LISTED]):
        yield {
            "noun": kind[:-1],
            "written": written,
            "meant": meant,
            "is_same": is_same,
            "same": json.dumps([kind, written, meant]),
            "apart": json.dumps([kind, written, written]),
        }
