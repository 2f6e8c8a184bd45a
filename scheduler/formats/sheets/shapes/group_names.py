"""Groups whose names take several columns, such as a programme, a year and a letter."""

import re
from collections import defaultdict

from scheduler.formats.sheets.cells.notation import parse_list
from scheduler.formats.sheets.shapes.table import Row, Table
from scheduler.formats.sheets.words import build_word_pattern, find_meaning


def _split_groups(cell: str) -> list[str]:
    return parse_list(re.sub(rf"[&+]|\s{build_word_pattern('conjunction')}\s", ",", cell))


def expand_kinds(table: Table) -> None:
    """A kind such as “Lecture” in place of a group stands for all groups of the course."""
    rows = [row for row in table.rows if find_meaning("kinds", row["groups"]) == "lecture"]
    effects = {
        "all": "It is the kind of lesson, and all groups of the course attend.",
        "group": "It is the name of a group.",
    }
    text = "These rows have a kind of lesson in place of a group. What does it mean?"
    cells = (row.get_cell("groups") for row in rows)
    if not rows or table.report.ask("kind-as-group", text, cells, effects, "all") != "all":
        return
    table.meanings.setdefault("kind", table.meanings["groups"])
    for row in rows:
        row.add_text("kind", row.cells.pop("groups"))
    groups: dict[str, list[str]] = defaultdict(list)
    for row in table.rows:
        groups[row["course"]] += filter(None, [row["groups"]])
    for row in rows:
        row.cells["groups"] = "\n".join(dict.fromkeys(groups[row["course"]]))


def qualify_groups(table: Table, target: str) -> None:
    """A programme, a year or a section may be part of a group's name, or the whole of it."""
    are_letters = all(len(name) == 1 for row in table.rows for name in _split_groups(row[target]))
    if (
        target in table
        and are_letters
        and "year" not in table
        and len({row["term"] for row in table.rows}) > 1
    ):
        table.meanings["year"] = table.meanings["term"]  # the students' semester, such as II or IV
        for row in table.rows:
            row.cells["year"] = row["term"]
    qualifiers = [meaning for meaning in ("programme", "year") if meaning in table]
    if "section" in table and _is_class_section(table, target, bool(qualifiers)):
        qualifiers.append("section")
    elif target not in table and qualifiers and not _confirm_names(table, qualifiers):
        qualifiers = []
    if target in table:
        qualifiers = [
            meaning for meaning in qualifiers if _confirm_qualifier(table, target, meaning)
        ]
    for meaning in {"programme", "year"} - set(qualifiers):
        table.ignore(meaning)
    if qualifiers:
        table.meanings.setdefault(target, table.meanings[qualifiers[-1]])
        for row in table.rows:
            row.cells[target] = _build_group_names(row, target, qualifiers)


def _build_group_names(row: Row, target: str, qualifiers: list[str]) -> str:
    texts = {meaning: row.cells.pop(meaning, "") for meaning in qualifiers}
    names = []
    for name in _split_groups(row[target]) or [""]:
        parts = [texts.get("programme"), texts.get("year"), name, texts.get("section")]
        # Year 7 and class a are 7a.
        names.append(re.sub(r"(?<=\d) (?=[^\W\d]$)", "", " ".join(filter(None, parts))))
    return "\n".join(names)


def _is_class_section(table: Table, target: str, has_qualifiers: bool) -> bool:
    """A section is a class that takes several courses, or else one offering of a course."""
    courses = defaultdict(set)
    for row in table.rows:
        courses[row["section"]].add(row["course"])
    courses.pop("", None)
    are_letters = all(len(section) == 1 and section.isalpha() for section in courses)
    if target in table or "year" in table:
        return are_letters and not any(re.search(r"\d\D|\D\d", row[target]) for row in table.rows)
    is_generic = all(
        re.fullmatch(r"[^\W\d]{0,3}-?0\d+|\d+|[^\W\d]{1,2}\d?", name) for name in courses
    )
    return not is_generic and not has_qualifiers and max(map(len, courses.values())) > 1


def _confirm_names(table: Table, qualifiers: list[str]) -> bool:
    example = (
        " ".join(filter(None, (table.rows[0][meaning] for meaning in qualifiers)))
        if table.rows
        else ""
    )
    effects = {
        "groups": f"“{example}” is a group, and its lessons do not overlap.",
        "ignore": "The lessons have no group.",
    }
    answer = table.report.ask(
        "programme-is-group",
        "No column names a group. Do the students of one programme or year attend all its lessons?",
        (row.get_cell(qualifiers[0]) for row in table.rows if row[qualifiers[0]]),
        effects,
    )
    return answer == "groups"


def _confirm_qualifier(table: Table, target: str, meaning: str) -> bool:
    """It is needed where one name stands under several programmes or years."""
    column = table.meanings[meaning]
    if meaning == "section" or (column and (column.is_given or column.guess != meaning)):
        return True
    lessons: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for row in table.rows:
        for name in _split_groups(row[target]) if row[meaning] else ():
            lessons[name][row[meaning]].add(f"{row['course']} {row['teachers']}")
    are_short = all(len(name) <= 3 for name in lessons)
    shared = [
        name
        for name, by_value in lessons.items()
        if len(by_value) > 1 and (are_short or len(set(map(frozenset, by_value.values()))) > 1)
    ]
    if not shared:
        return meaning == "year" and all(len(name) == 1 and name.isalpha() for name in lessons)
    name, (first, second, *_) = shared[0], lessons[shared[0]]
    effects = {
        "separate": f"“{first} {name}” and “{second} {name}” are separate groups.",
        "same": f"“{name}” is one group.",
    }
    answer = table.report.ask(
        f"groups-by-{meaning}",
        f"The group “{name}” stands under both “{first}” and “{second}”. Is it one group?",
        (row.summarize() for row in table.rows if name in _split_groups(row[target])),
        effects,
        "separate" if are_short else None,
    )
    return answer == "separate"
