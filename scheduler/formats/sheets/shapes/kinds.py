"""What a table lists, and which columns each kind of table reads."""

from typing import NamedTuple

from scheduler.formats.sheets.shapes.meanings import NAMED, guess_cell_meaning
from scheduler.formats.sheets.shapes.table import AMOUNTS, TIMES, Table
from scheduler.formats.sheets.words import IGNORE


class TableKind(NamedTuple):
    meanings: str
    synonyms: dict[str, str]  # a meaning that stands for another, if no column has that one


PERSON = "last_name first_name"
KINDS = {
    "lessons": TableKind(
        "ref course course_code course_number lesson_text kind code section stream tags term "
        f"teachers teacher_codes {PERSON} groups programme year subgroup students home_room "
        f"{' '.join(AMOUNTS)} duration weeks week_count first_week last_week {' '.join(TIMES)} "
        "rooms room_type features building campus enabled",
        {"name": "course", "type": "kind", "capacity": "students"},
    ),
    "courses": TableKind("name code course_number", {"course": "name", "course_code": "code"}),
    "teachers": TableKind(
        f"name code {PERSON} enabled", {"teachers": "name", "teacher_codes": "code"}
    ),
    "groups": TableKind(
        "name code students parents split home_room programme year",
        {"groups": "name", "rooms": "home_room", "capacity": "students"},
    ),
    "rooms": TableKind(
        "name code capacity room_type features building campus parts enabled",
        {"rooms": "name", "type": "room_type", "kind": "room_type", "students": "capacity"},
    ),
    "time slots": TableKind(
        "day periods time starts_at ends_at is_break",
        {"row_number": "periods", "name": "periods", "hours": "periods", "type": "is_break"},
    ),
    "availability": TableKind("teachers teacher_codes groups rooms day periods availability", {}),
    "meetings": TableKind("lesson_ref duration weeks code active", {}),
    "cross-listings": TableKind("lesson_ref groups course_code", {}),
    "room needs": TableKind("lesson_ref rooms room_type features capacity optional", {}),
    "rules": TableKind(
        "rule covers only exempt tags first_period last_period parameters rooms weight weeks "
        "active sentence",
        {},
    ),
    "term": TableKind("setting value", {}),
}


def assign_kind(table: Table, is_only_table: bool) -> None:
    """Set `table.kind`, and ignore the columns that this kind does not read."""
    table.kind = _find_kind(table, is_only_table)
    if table.kind:
        meanings, synonyms = KINDS[table.kind]
        for column in table.columns:
            if column.meaning in synonyms and synonyms[column.meaning] not in table:
                column.meaning = synonyms[column.meaning]
            if column.meaning not in meanings.split():
                column.meaning = IGNORE
        table.index_meanings()


def _find_kind(table: Table, is_only_table: bool) -> str | None:
    """The columns show it; or the title, if they only say “Name”."""
    named = [kind for meaning, kind in NAMED.items() if meaning in table]
    has_load = table.has_any((*AMOUNTS, "duration", "weeks"))
    has_name = table.has_any(("name", "last_name"))
    titled = NAMED.get(guess_cell_meaning(table.grid.title) or "")
    has_times = table.has_any(TIMES)
    signs = {
        "rules": "rule" in table and "covers" in table,
        "term": "setting" in table and "value" in table,
        "cross-listings": "lesson_ref" in table and "course_code" in table,
        "room needs": "lesson_ref" in table and not has_load,
        "meetings": "lesson_ref" in table,
        "teachers": not has_times and _is_staff_list(table, titled, is_only_table),
        "courses": titled == "courses"
        and named in ([], ["courses"])
        and not is_only_table
        and table.has_any(("name", "course")),
        "lessons": "lesson_text" in table
        or ("course" in table and (has_load or has_times or bool(named[1:])))
        or ("course_code" in table and bool(named) and "course" not in table)
        or ("name" in table and (has_load or has_times) and bool(named or not has_times))
        or ("course" in table and is_only_table and any(c.is_unknown for c in table.columns)),
        "availability": "day" in table and bool(named),
        "time slots": ("starts_at" in table and "ends_at" in table)
        or ("time" in table and not named),
        "groups": "groups" in table
        and not has_load
        and not ("rooms" in table and (titled == "rooms" or next(iter(table.meanings)) == "rooms"))
        and not (titled == "teachers" and (has_name or "teachers" in table)),
        "rooms": "capacity" in table and table.has_any(("name", "rooms")),
    }
    if kind := next((kind for kind, holds in signs.items() if holds), None):
        return kind
    if titled and (has_name or titled in named):
        return titled
    return named[0] if len(named) == 1 else None


def _is_staff_list(table: Table, titled: str | None, is_only_table: bool) -> bool:
    """A list of staff may say what each teaches and how much, but not to whom."""
    names = table.find_columns("teachers", "last_name") or table.find_columns("name")
    if not names or table.has_any(("groups", "kind", "ref")):
        return False
    has_staff_columns = table.has_any(("email", "contract"))
    is_unique = len(set(names[0].values)) == len(names[0].values)
    if "course" not in table:
        return titled == "teachers" or has_staff_columns or "last_name" in table
    if not is_unique or (is_only_table and table.has_any(AMOUNTS)):
        return False
    is_evident = titled == "teachers" or (has_staff_columns and not table.has_any(AMOUNTS))
    if not is_evident and (
        is_only_table or table.has_any((*AMOUNTS, "duration", "weeks", "rooms"))
    ):
        return False
    effects = {
        "teachers": "Each row is a teacher.",
        "lessons": "Each row is a lesson with no group.",
    }
    text = "Does this sheet list teachers or lessons?"
    cells = table.iterate_cells(names[0])
    return is_evident or table.report.ask("staff-list", text, cells, effects) == "teachers"
