"""Values that are written once for a block of rows."""

from itertools import pairwise

from scheduler.formats.sheets.shapes.table import TIMES, Row, Table, get_text

COURSE = ("course", "course_code", "course_number")
BLOCKS = {"groups": ("groups",), "teachers": ("teachers", "teacher_codes")}


def fill_blocks(table: Table) -> None:
    """Fill the empty cells that stand for the cell above them."""
    is_pivoted = any(column.labels for column in table.columns)
    subjects = [c.index for c in table.find_columns(*COURSE, "lesson_text", "name")]
    first_subject = min(subjects or [c.index for c in table.columns if c.labels] or [0])
    leading = {c.meaning for c in table.columns if c.index < first_subject and not c.labels}
    for meaning in ("term", "programme", "year", "campus", "building"):
        if meaning in leading and _starts_blocks(table.rows, meaning):
            _fill(table.rows, (meaning,))
    if table.kind != "lessons":
        return
    for meanings in (TIMES[:2], TIMES[2:]):
        if leading & set(meanings):
            _fill(table.rows, meanings)
    if table.has_any(TIMES) and not is_pivoted:  # a time with no lesson is a free period
        details = (*COURSE, "lesson_text", "kind", *({"teachers", "rooms"} - leading))
        table.rows = [row for row in table.rows if row.has_any(details)]
    for name, block in BLOCKS.items():
        is_forced = table.report.options.repeat in (name, "all")
        if is_forced or (
            table.meanings.get(name) and _confirm_blocks(table, name, name in leading)
        ):
            _fill(table.rows, block)
    # In a timetable, a row with no course is a further meeting of the lesson above.
    _fill(table.rows, COURSE, ("code", "section") if table.has_any(TIMES) else ())


def _fill(rows: list[Row], meanings: tuple[str, ...], followers: tuple[str, ...] = ()) -> None:
    for above, row in pairwise(rows):
        if not row.has_any(meanings):
            row.cells |= {
                name: above[name]
                for name in (*meanings, *followers)
                if above[name] and not row[name]
            }


def _starts_blocks(rows: list[Row], meaning: str) -> bool:
    """Whether the first row has a value, some row has none, and no value follows itself."""
    values = [row[meaning] for row in rows if row[meaning]]
    has_repeats = any(first == second for first, second in pairwise(values))
    return len(values) < len(rows) and bool(rows[0][meaning]) and not has_repeats


def _confirm_blocks(table: Table, meaning: str, is_leading: bool) -> bool:
    rows = table.rows
    if table.is_exported or not rows or not rows[0][meaning]:
        return False
    empty = [row for row in rows if not row[meaning]]
    values = [row[meaning] for row in rows if row[meaning]]
    follows_course = bool(empty) and empty == [row for row in rows if not row.has_any(COURSE)]
    is_sparse = len(set(values)) == len(values) > 1 + (not is_leading) and len(empty) >= len(values)
    is_first = meaning == next(iter(table.meanings)) or (is_leading and meaning == "groups")
    if not follows_course and not (_starts_blocks(rows, meaning) and (is_first or is_sparse)):
        return False
    is_evident = (is_leading or follows_course) if meaning == "groups" else is_leading and is_sparse
    for column in table.columns[:1] if is_leading else ():  # the blocks may be numbered
        is_numbered = empty == [row for row in rows if not get_text(row.raw_cells, column.index)]
        is_evident |= is_numbered and column.guess == "row_number"
    effects = {
        "repeat": f"They have the {meaning} of the row above, such as “{values[0]}”.",
        "none": f"They have no {meaning}.",
    }
    answer = table.report.ask(
        f"empty-{meaning}",
        f"Some rows have an empty cell for their {meaning}. What does that mean?",
        (row.summarize() for row in empty),
        effects,
        "repeat" if is_evident else None,
    )
    return answer == "repeat"
