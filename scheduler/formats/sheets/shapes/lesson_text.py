"""Cells that hold several things at once, such as “Algebra, Dr A. Berg, R10”."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from scheduler.basics import InputError
from scheduler.formats.sheets.cells.notation import parse_list
from scheduler.formats.sheets.cells.patterns import (
    LETTER,
    get_subgroup_pattern,
    is_full_name,
    is_group_name,
    is_person,
    is_placeholder,
    is_room_name,
    is_title,
)
from scheduler.formats.sheets.cells.weeks import parse_weeks
from scheduler.formats.sheets.shapes.table import MAJORITY, Row, Table
from scheduler.formats.sheets.words import build_word_pattern, find_meaning
from scheduler.limits import WEEKS

Part = tuple[str, str]  # a meaning, or "" if it is not evident; and the text
SEPARATORS = re.compile(r"\s[/|–—-]\s|[,;|()\[\]（），]")
MAX_CELL_HEIGHT = 3  # further rows of one period in a grid
INITIALS = rf"(?:{LETTER}\. ?){{1,2}}"


def split_lesson_texts(table: Table) -> None:
    if table.is_exported:
        return
    courses = [row["course"] for row in table.rows if row["course"]]
    person_count = sum(_has_teacher(text) for text in courses) if "teachers" not in table else 0
    if person_count > len(courses) / 2:
        for row in table.rows:
            row.cells["lesson_text"] = row.cells.pop("course", "")
        table.meanings["lesson_text"] = table.meanings["course"]
    if "lesson_text" in table:
        _join_continuations(table)
        _split_short_names(table)
        _distribute_parts(table)
    for row in table.rows:
        if match := get_subgroup_pattern().fullmatch(row["course"]):
            row.cells["course"] = match["whole"]
            row.add_text("subgroup", match["before"] or match["after"])
            table.meanings.setdefault("subgroup", table.meanings.get("course"))


def _has_teacher(text: str) -> bool:
    return any(meaning == "teachers" for meaning, _ in _parse_parts(text, True)[1:])


def _join_continuations(table: Table) -> None:
    """A grid may give each period several rows: the course, then the teacher, then the room."""
    first_rows: dict[tuple[tuple[str, str], ...], Row] = {}
    rows = []
    for row in table.rows:
        key = tuple(item for item in row.cells.items() if item[0] != "lesson_text")
        first = first_rows.setdefault(key, row)
        if first is row or not row.columns or row.number - first.number > MAX_CELL_HEIGHT:
            rows.append(row)
        elif row["lesson_text"] != first["lesson_text"]:
            first.cells["lesson_text"] += "\n" + row["lesson_text"]
    table.rows = rows


def _split_short_names(table: Table) -> None:
    """Where nearly all cells are like “Ma Hei 104”, spaces part the course, teacher and room."""
    rows = [
        row
        for row in table.rows
        if re.fullmatch(r"\w{1,5} \w{2,5}( [\w.-]{1,6})?", row["lesson_text"])
    ]
    if len(rows) >= MAJORITY * len(table.rows):
        for row in rows:
            row.cells["lesson_text"] = "\n".join(row["lesson_text"].split())


def _distribute_parts(table: Table) -> None:
    has_groups, rows = "groups" in table, []
    unclear: dict[int, list[tuple[Row, str]]] = defaultdict(list)  # by their order in the cell
    for row in table.rows:
        text = row["lesson_text"]
        if find_meaning("others", text) == "break" or is_placeholder(text):
            row.add_remark("This looks like a break, and is left out.", "lesson_text")
            continue
        for parts in _split_lessons(text, has_groups) if text else [[]]:
            rows.append(new := row.copy())
            others = [text for meaning, text in parts if not meaning]
            for meaning, part in [("course", other) for other in others[:1]] + parts:
                _add_part(new, meaning, part)
            for order, part in enumerate(others[1:], 2):
                unclear[min(order, 4)].append((new, part))
    table.rows = rows
    taken = {"course"}
    for order, parts_of_rows in sorted(unclear.items()):
        taken.add(meaning := _ask_meaning(table, order, parts_of_rows, taken))
        for row, part in parts_of_rows:
            if meaning == "course":
                row.cells["course"] += f" ({part})"
            _add_part(row, meaning, part)
    for row in rows:
        row.cells.pop("lesson_text", None)


def _add_part(row: Row, meaning: str, text: str) -> None:
    if meaning:
        row.add_text(meaning, text)
        row.table.meanings.setdefault(meaning, row.table.meanings["lesson_text"])
        if "lesson_text" in row.columns:
            row.columns.setdefault(meaning, row.columns["lesson_text"])


def _ask_meaning(table: Table, order: int, parts: list[tuple[Row, str]], taken: set[str]) -> str:
    meanings = [
        meaning
        for meaning in ("teachers", "groups", "rooms")
        if meaning not in taken and sum(bool(row[meaning]) for row, _ in parts) <= len(parts) / 2
    ]
    if not meanings:
        return "course"
    example = parts[0][1]
    effects = {meaning: f"“{example}” is one of the {meaning}." for meaning in meanings}
    effects["course"] = f"“{example}” belongs to the name of the course."
    are_people = "teachers" in meanings and all(is_full_name(text) for _, text in parts)
    # Rooms with a name, such as “Gym”, stand where the other cells have a number.
    are_rooms = meanings == ["rooms"] and "rooms" in table
    return table.report.ask(
        f"cell-part-{order}",
        f"These cells hold more than a course. What is “{example}”?",
        (row.get_cell("lesson_text") for row, _ in parts),
        effects,
        "teachers" if are_people else "rooms" if are_rooms else None,
    )


def _split_lessons(text: str, has_groups: bool) -> Iterator[list[Part]]:
    """One cell may hold several lessons: after an empty line, or each with its teacher."""
    for chunk in re.split(r"\n\s*[-_=]*\s*\n", text):
        parts, lesson = _parse_parts(chunk, has_groups), list[Part]()
        for index, part in enumerate(parts):
            is_complete = {"", "teachers"} <= {meaning for meaning, _ in lesson}
            if not part[0] and is_complete and any(m == "teachers" for m, _ in parts[index:]):
                yield lesson
                lesson = []
            lesson.append(part)
        yield lesson


@lru_cache(maxsize=2**14)
def _parse_parts(text: str, has_groups: bool) -> list[Part]:
    """Lines are parts. In a cell of several lines, a line is split only at evident parts."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    parts: list[Part] = []
    for line in lines:
        if meaning := _find_part_meaning(line, has_groups, is_whole_line=True):
            parts.append((meaning, line))
            continue
        pieces = [
            (_find_part_meaning(piece, has_groups), piece)
            for piece in _split_line(line, has_groups)
        ]
        is_kept_whole = lines[1:] and not any(meaning for meaning, _ in pieces)
        parts += [("", line)] if is_kept_whole else pieces
    if all(meaning for meaning, _ in parts):
        parts[:1] = [("", text) for _, text in parts[:1]]
    return [(meaning, _strip_label(meaning, text)) for meaning, text in parts]


def _split_line(line: str, has_groups: bool) -> Iterator[str]:
    pending = ""  # a title waits for its name
    for piece in filter(None, map(str.strip, SEPARATORS.split(line))):
        if is_title(piece) and piece[-1] == ".":
            pending += f"{piece} "
            continue
        yield from _split_words(pending + piece, has_groups)
        pending = ""
    yield from [pending.strip()] if pending else []


def _split_words(text: str, has_groups: bool) -> list[str]:
    """Split off a leading class, and a final person or room, where only a space parts them."""
    words = text.split()
    if words[1:] and not has_groups and re.fullmatch(rf"\d\d?{LETTER}", words[0]):
        return [words[0], *_split_words(" ".join(words[1:]), True)]
    for count in (2, 1):
        head, tail = " ".join(words[:-count]), " ".join(words[-count:])
        # A bare number may belong to the course, as in “MATH 101”.
        if head and is_room_name(tail) and (tail[0].isalpha() or is_person(head)):
            return [*_split_words(head, has_groups), tail]
    title = rf"(?:{build_word_pattern('title')})\.? ?"
    if re.match(rf"{title}(?<=[. ])", text):
        return [text]
    match = re.fullmatch(
        rf"(.{{3,200}}?) ((?:{title})+(?<=[. ])\S.*|{INITIALS}[\w'-]+|[\w'-]+ {INITIALS})", text
    )
    return (
        [match[1], match[2]]
        if match and is_person(match[2]) and not is_title(match[1]) and not is_person(match[1])
        else [text]
    )


def _find_part_meaning(text: str, has_groups: bool, is_whole_line: bool = False) -> str:
    items = parse_list(text, ",;/+")
    if find_meaning("kinds", text):
        return "kind"
    if get_subgroup_pattern().fullmatch(f"x {text}") and len(text.split()) <= 2:
        return "subgroup"
    if _is_weeks(text):
        return "weeks"
    if not has_groups and all(is_group_name(item) and item[0].isdigit() for item in items):
        return "groups"
    if all(is_room_name(item) and (has_groups or not is_group_name(item)) for item in items):
        return "rooms"
    is_teacher = all(is_person(item) and _split_words(item, True) == [item] for item in items)
    return "teachers" if is_teacher and (not is_whole_line or not re.search(r"[(（]", text)) else ""


def _is_weeks(text: str) -> bool:
    """Weeks are evident only with a word, since a bare number may be a room."""
    try:
        return bool(re.search(r"[^\W\d]{3}|[周н]", text) and parse_weeks(text, WEEKS) != "")
    except InputError:
        return False


def _strip_label(meaning: str, text: str) -> str:
    if meaning == "subgroup":
        return re.sub(r"\D", "", text)
    labelled = re.fullmatch(rf"({LETTER}+)[. ]+(.*\d.*)", text)
    if meaning == "rooms" and labelled and find_meaning("columns", labelled[1]) == "rooms":
        return labelled[2]
    return text
