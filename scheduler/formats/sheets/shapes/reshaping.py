"""The stages that turn the tables of all sheets into rows of one record each."""

from collections import Counter
from collections.abc import Sequence

from scheduler.formats.sheets.shapes import columns, filters, pivots
from scheduler.formats.sheets.shapes.blocks import fill_blocks
from scheduler.formats.sheets.shapes.compounds import join_compounds
from scheduler.formats.sheets.shapes.kinds import assign_kind
from scheduler.formats.sheets.shapes.lesson_text import split_lesson_texts
from scheduler.formats.sheets.shapes.rows import read_rows
from scheduler.formats.sheets.shapes.table import Table


def reshape_tables(tables: Sequence[Table]) -> set[str]:
    """Set each table's kind and rows. Return the keys of `where` that have found their column."""
    sheet_counts = Counter(layout for layout, _ in {(table.layout, table.name) for table in tables})
    for table in tables:
        _interpret_columns(table, is_only_table=len(tables) == 1)
        if table.kind:
            read_rows(table, has_twin=sheet_counts[table.layout] > 1)
            fill_blocks(table)
            pivots.unpivot(table)
    filters.ask_about_terms([table for table in tables if table.kind == "lessons"])
    used_filters = set()
    for table in (table for table in tables if table.kind):
        used_filters |= filters.filter_rows(table)
        if table.kind == "lessons":
            split_lesson_texts(table)
        join_compounds(table)
    return used_filters


def _interpret_columns(table: Table, is_only_table: bool) -> None:
    columns.assign_meanings(table, is_only_table)
    if not table.is_exported:
        pivots.assign_labels(table)
        columns.recognize_compounds(table)
    assign_kind(table, is_only_table)
    if table.kind == "lessons":
        if not table.is_exported:
            columns.ask_about_unknown_columns(table)
        columns.resolve_hours(table)
    if table.kind:
        columns.resolve_duplicates(table)
