"""Choosing rows by the value of a column."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from scheduler.basics import folded
from scheduler.formats.sheets.options import ALTERNATIVE_SEPARATOR, ANY_VALUE
from scheduler.formats.sheets.shapes.meanings import get_header_key
from scheduler.formats.sheets.shapes.table import TIMES, Row, Table, get_text
from scheduler.formats.sheets.words import find_meaning

TERM = "term"  # names the terms of headings and of headers such as “Semester 1”, too
MAX_TERMS = 12  # that a question offers


def filter_rows(table: Table) -> set[str]:
    """Apply the option `where`, and return its keys that name a column of `table`."""
    used_keys = set()
    for key, expected in table.report.options.where.items():
        if (values := get_values(table, key)) is None:
            continue
        used_keys.add(key)
        if expected not in ("", ANY_VALUE):
            accepted = {folded(expected), *map(folded, expected.split(ALTERNATIVE_SEPARATOR))}
            is_kept = {row: folded(value) in accepted for row, value in values.items()}
            _keep(table, is_kept, f"This does not have {key} = {expected}, and is left out.")
    if "enabled" in table:
        is_kept = {row: find_meaning("flags", row["enabled"]) != "no" for row in table.rows}
        _keep(table, is_kept, "This is not in use, and is left out.")
    return used_keys


def get_values(table: Table, key: str) -> dict[Row, str] | None:
    """Return each row's cell in the column that `key` names by its header or letter."""
    header_key = get_header_key(key)
    columns = [column for column in table.columns if get_header_key(column.header) == header_key]
    if table.kind == "lessons":
        columns += [column for column in table.columns if column.letter == key.upper()]
    if not columns:
        is_term = header_key == TERM and TERM in table
        return {row: row[TERM] for row in table.rows} if is_term else None
    index, meaning = columns[0].index, columns[0].meaning
    return {row: get_text(row.raw_cells, index) or row[meaning] for row in table.rows}


def _keep(table: Table, is_kept: dict[Row, bool], message: str) -> None:
    table.rows = [row for row in table.rows if is_kept[row]]
    kept_numbers = {row.number for row in table.rows}
    if numbers := sorted({row.number for row in is_kept} - kept_numbers):
        table.add_remark(message, *numbers)


def ask_about_terms(tables: Sequence[Table]) -> None:
    """Ask which term to read, if the lessons belong to several. Call it before `filter_rows`."""
    if not any(row[TERM] for table in tables for row in table.rows) and _have_same_lessons(tables):
        for table in tables:
            table.meanings.setdefault(TERM, None)
            for row in table.rows:
                row.cells[TERM] = table.grid.title
    rows = [row for table in tables for row in table.rows if row[TERM]]
    counts = Counter(row[TERM] for row in rows)
    if len(counts) < 2:
        return
    table, given = rows[0].table, rows[0].table.report.options.where
    column = table.meanings[TERM]
    key = column.header if column and column.header and not column.labels else TERM
    key = next((name for name in given if get_values(table, name) == get_values(table, key)), key)
    effects = _describe_terms(counts)
    if given.get(key):
        effects.setdefault(given[key], f"The rows of “{given[key]}” are read.")
    cells = {row[TERM]: row.get_cell(TERM) for row in reversed(rows)}
    text = "These rows belong to several terms. Which are to be read?"
    assumed = ANY_VALUE if _are_parallel(rows) else None
    table.report.ask(key, text, sorted(cells.values()), effects, assumed, "where")


def _have_same_lessons(tables: Sequence[Table]) -> bool:
    """Whether most lessons stand in several sheets of one layout, as with one for each term."""
    sheets = defaultdict(set)
    for table in (table for table in tables if not table.has_any(TIMES)):
        for row in table.rows:
            if row["groups"]:
                sheets[table.layout, row["groups"], row["course"], row["kind"]].add(table.name)
    return sum(len(names) > 1 for names in sheets.values()) > len(sheets) / 2


def _describe_terms(counts: Counter[str]) -> dict[str, str]:
    effects = {term: f"Only the rows of “{term}” are read." for term in list(counts)[:MAX_TERMS]}
    for parity in (1, 0) if all(map(str.isdecimal, counts)) else ():
        alike = sorted(term for term in counts if int(term) % 2 == parity)
        if 1 < len(alike) < len(counts):
            effects[ALTERNATIVE_SEPARATOR.join(alike)] = f"The rows of {', '.join(alike)} are read."
    return effects | {ANY_VALUE: "All rows are read, as lessons of one term."}


def _are_parallel(rows: Sequence[Row]) -> bool:
    """Semesters 1, 3 and 5 of different groups run at the same time."""
    if not all(row[TERM].isdecimal() for row in rows):
        return False
    pairs = {(row["groups"], row[TERM]) for row in rows}
    return len({int(term) % 2 for _, term in pairs}) == 1 and len(pairs) == len(dict(pairs))
