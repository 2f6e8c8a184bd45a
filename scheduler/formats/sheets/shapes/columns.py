"""What each column of a table means: by the user's word, its header, or its cells."""

import re
from collections import defaultdict
from itertools import combinations, pairwise
from statistics import median

from scheduler.formats.sheets.cells.notation import find_hours, find_number
from scheduler.formats.sheets.cells.patterns import is_chinese_name, is_full_name, is_title
from scheduler.formats.sheets.shapes.meanings import (
    get_given_meanings,
    get_header_key,
    guess_cell_meaning,
)
from scheduler.formats.sheets.shapes.table import (
    AMOUNTS,
    LISTS,
    TIMES,
    Column,
    Table,
    get_text,
)
from scheduler.formats.sheets.shapes.time_columns import recognize_times
from scheduler.formats.sheets.words import IGNORE, get_column_names

MAX_WEEKLY_HOURS = 40  # of one lesson
COURSE_CODE = re.compile(r"[A-Z&]{2,4}(?:[A-Z]{0,2}[ -]?\d+\w?)?")
UNIT_EFFECTS = {
    "weekly_hours": "“{value}” is {value} hours in every week.",
    "term_hours": "“{value}” is {value} hours in the whole term, spread over its weeks.",
}


def assign_meanings(table: Table, is_only_table: bool) -> None:
    options = table.report.options
    by_reference = get_given_meanings(options, table.grid, layout="")
    headers = {get_header_key(column.header) for column in table.columns}
    guesses = {column.guess for column in table.columns} - {None}
    # A letter with no sheet before it is meant for the lessons.
    takes_letters = is_only_table or "course" in guesses or not guesses
    for column in table.columns:
        letter = column.letter.lower()
        is_qualified = f"{table.grid.title}!{letter}".lower() in map(str.lower, options.columns)
        column.given_meaning = (
            (
                by_reference.get(letter)
                if letter not in headers and (takes_letters or is_qualified)
                else None
            )
            or by_reference.get(get_header_key(column.header))
            or options.layouts.get(table.layout, {}).get(column.key)
        )
        column.meaning = column.given_meaning or column.guess or IGNORE
    if not table.is_exported:
        recognize_times(table)
        _recognize_names(table)
    table.index_meanings()


def _recognize_names(table: Table) -> None:
    """“Name” beside a course is the teacher's, and may be merged over two columns."""
    for column in table.find_columns("name"):
        if column.is_given:
            continue
        if column.holds_mostly(is_title):
            column.meaning = IGNORE
        elif courses := table.find_columns("course"):
            is_person = column.holds_mostly(
                lambda cell: is_full_name(cell) or is_chinese_name(cell), 0.5
            )
            if courses[0].holds_mostly(COURSE_CODE.fullmatch) and not table.find_columns(
                "course_code"
            ):
                column.meaning = "course"
            elif is_person and not table.find_columns("teachers", "last_name"):
                column.meaning = "teachers"
    for column, following in pairwise(table.columns):
        width = table.grid.merged_widths.get((table.header_row, column.index), 1)
        if (
            column.meaning == "teachers"
            and width == 2
            and following.is_unknown
            and not following.parts
        ):
            column.meaning, following.meaning = "first_name", "last_name"


def ask_about_unknown_columns(table: Table) -> None:
    """Ask about a column that is not read, if it could be one that the lessons lack."""
    for column in (column for column in table.columns if column.is_unknown and column.values):
        effects = {}
        if column.holds_mostly(lambda cell: find_number(cell) is not None):
            is_counter = column.values[:3] == ["1", "2", "3"] and column.index == 0
            if not table.has_any((*AMOUNTS, *TIMES, "weeks")) and not is_counter:
                value = column.values[0]
                effects = {"per_week": f"“{value}” is {value} meetings a week."}
                effects |= {unit: text.format(value=value) for unit, text in UNIT_EFFECTS.items()}
        elif not column.header or column.holds_mostly(is_full_name, 0.5):
            missing = ("teachers", "groups", "rooms") if not column.header else ("teachers",)
            is_filled = 2 * len(column.values) >= len(table.body_rows)
            effects = {
                meaning: f"It gives each lesson's {meaning}."
                for meaning in missing
                if meaning not in table and is_filled
            }
        if effects and list(effects) != ["rooms"]:
            column.meaning = table.report.ask(
                f"column-{column.key}",
                f"What does column {column.name} hold?",
                table.iterate_cells(column),
                effects | {IGNORE: "It is not read."},
            )
            table.index_meanings()


def resolve_hours(table: Table) -> None:
    """Decide whether columns that only say “Hours” count a week or the term."""
    columns = table.find_columns("hours")
    values = [
        number for column in columns for cell in column.values if (number := find_hours(cell))
    ]
    if not values:
        return
    assumed = None
    if max(values) > MAX_WEEKLY_HOURS and median(values) >= 16:
        assumed = "term_hours"
    elif median(values) <= 6 and sorted(values)[len(values) * 3 // 4] <= 10:
        assumed = "weekly_hours"
    example = f"{values[0]:g}"
    unit = table.report.ask(
        "hours" if columns[0].labels else f"hours-{columns[0].key}",
        "Are these hours a week or for the whole term?",
        (cell for column in columns for cell in table.iterate_cells(column)),
        {unit: text.format(value=example) for unit, text in UNIT_EFFECTS.items()},
        assumed,
    )
    for column in columns:
        column.meaning = unit
    table.index_meanings()


def resolve_duplicates(table: Table) -> None:
    """Where columns with one meaning disagree, ask which one to read."""
    alike: dict[tuple[object, ...], list[Column]] = defaultdict(list)
    for column in table.columns:
        if column.meaning != IGNORE and not table.is_exported:
            alike[column.meaning, *column.labels.items()].append(column)
    for columns in alike.values():
        meaning = columns[0].meaning
        if columns[1:] and meaning not in LISTS and _disagree(table, columns):
            name = get_column_names()[meaning]
            answer = table.report.ask(
                f"which-{meaning}",
                f"Several columns could give “{name}”. Which one does?",
                (next(table.iterate_cells(column)) for column in columns if column.values),
                {column.key: f"Column {column.name} is read." for column in columns},
            )
            for column in columns:
                column.meaning = meaning if column.key == answer else IGNORE
    table.index_meanings()


def _disagree(table: Table, columns: list[Column]) -> bool:
    rows = (table.grid.rows[number - 1] for number in table.body_rows)
    pairs = (
        (get_text(cells, first.index), get_text(cells, second.index))
        for cells in rows
        for first, second in combinations(columns[:10], 2)
    )
    return any(all(pair) and pair[0] != pair[1] for pair in pairs)


def recognize_compounds(table: Table) -> None:
    """Reinterpret columns that seem to mean the same, but are parts of one value."""
    courses, groups = table.find_columns("course"), table.find_columns("groups")
    if len(courses) == 2 and not table.find_columns("course_code"):
        codes = [c for c in courses if c.holds_mostly(COURSE_CODE.fullmatch)]
        if len(codes) == 1 and not codes[0].labels:
            codes[0].meaning = "course_code"
    qualifiers = [column for column in groups if column.guess in ("programme", "year", "section")]
    if len(groups) > len(qualifiers) > 0:
        for column in qualifiers:
            column.meaning = column.guess or IGNORE
    elif qualifiers[1:] or len({guess_cell_meaning(column.header) for column in groups}) > 1:
        effects = {"one-name": "Together they name one group.", "several": "Each names a group."}
        cells = (next(table.iterate_cells(column)) for column in groups if column.values)
        text = "Several columns give the groups. Do they name one group together?"
        if table.report.ask("group-columns", text, cells, effects) == "one-name":
            for column, meaning in zip(groups[:-1], ("programme", "year"), strict=False):
                column.meaning = meaning
    table.index_meanings()
