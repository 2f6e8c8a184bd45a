"""Names of groups that stand for several other groups, or for a part of one."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence

from scheduler import limits
from scheduler.basics import folded
from scheduler.formats.sheets.cells.patterns import LETTER
from scheduler.formats.sheets.records.draft import Draft
from scheduler.formats.sheets.records.stated import StatedLesson
from scheduler.formats.sheets.shapes.table import Row
from scheduler.formats.sheets.words import find_meaning

SUBGROUPS = "Subgroups"  # the split of numbered parts


def expand_range(text: str) -> list[str]:
    """“7a-c” and “7a-7c” are 7a, 7b and 7c."""
    match = re.fullmatch(rf"(\d\d?)({LETTER}) ?[–-] ?(?:\1)?({LETTER})", text)
    codes = range(ord(match[2]), ord(match[3]) + 1) if match else range(0)
    return [match[1] + chr(code) for code in codes] if match and len(codes) <= 12 else []


def find_members(text: str, names: Collection[str]) -> list[str]:
    """Return those of `names` that “All”, “Year 7”, “7” or “7ab” may stand for."""
    if find_meaning("weeks", text.split()[0]) == "all":
        return [
            name
            for name in names
            if name != text and find_meaning("weeks", name.split()[0]) != "all"
        ]
    words = [
        word for word in text.split() if find_meaning("columns", word) not in ("year", "groups")
    ]
    match = re.fullmatch(rf"(\d\d?)(?:th|\.)?|(\d\d?)({LETTER}{{2,8}})", "".join(words))
    if not match:
        return []
    year, letters = match[1] or match[2], folded(match[3] or "")
    pattern = re.compile(rf"{year}[ -]?([{letters}])" if letters else rf"{year}[ -]?{LETTER}")
    members = [name for name in names if pattern.fullmatch(folded(name))]
    return members if len(members) >= len(letters) else []


def link_subgroups(draft: Draft, stated: Sequence[StatedLesson]) -> None:
    """Ask whether a new group such as “7a boys” is a part of the group whose name it extends."""
    register, stored_ids = draft.registers["groups"], {group.id for group in draft.stored.groups}
    ids = {folded(group.name): key for key, group in register.records.items()}
    courses, rows = defaultdict(set), dict[str, Row]()
    for row, fields, *_ in stated:
        for key in fields.get("groups", ()) if not row["ref"] else ():
            courses[key].add(draft.registers["courses"].records[fields["course"]].name)
            rows.setdefault(key, row)
    parents = {
        key: parent
        for key in rows
        if key not in stored_ids and not register.records[key].parents
        if not (source := draft.sources.get(("groups", key))) or "parents" not in source.table
        if (parent := _find_parent(folded(register.records[key].name), ids))
    }
    if not parents:
        return
    part, whole = (register.records[key].name for key in next(iter(parents.items())))
    effects = {
        "by-course": "Yes. Parts that take the same course, or are numbered, can meet at once.",
        "parallel": "Yes, and no student is in two parts, so any of them can meet at once.",
        "separate": "No, they share no students.",
    }
    cells = (rows[key].get_cell("groups") for key in parents)
    answer = draft.report.ask("subgroups", f"Is “{part}” a part of “{whole}”?", cells, effects)
    for key, parent in parents.items() if answer != "separate" else ():
        is_numbered = register.records[key].name.rstrip(")")[-1:].isdigit()
        split = (
            SUBGROUPS if is_numbered or answer == "parallel" else ", ".join(sorted(courses[key]))
        )
        register.change(key, parents=(parent,), split=split[: limits.NAME_LENGTH])


def _find_parent(name: str, ids: dict[str, str]) -> str | None:
    prefixes = (name[: match.start()] for match in re.finditer(r"[ (/_.:-]+(?=\w)", name))
    return next((ids[prefix] for prefix in reversed([*prefixes]) if prefix in ids), None)
