"""Titles, heading rows and sheet names that say whose the rows below them are."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from scheduler.formats.sheets.cells.patterns import is_full_name, is_group_name, is_person
from scheduler.formats.sheets.report import Cell
from scheduler.formats.sheets.shapes.meanings import find_day_label
from scheduler.formats.sheets.shapes.table import TIMES, Row, Table
from scheduler.formats.sheets.words import IGNORE, find_meaning

HEADING_MEANINGS = ("groups", "teachers", "course", "rooms", "term", "year")


class Heading(NamedTuple):
    number: int  # of its row; 0 for the sheet's name
    text: str
    column_meaning: str = ""  # of the column that it stands in


def apply_headings(table: Table, items: Sequence[Row | Heading], has_twin: bool) -> None:
    """Give each row of `items` what the headings above it say. List the unused headings."""
    titles = [
        Heading(number, " | ".join(dict.fromkeys(filter(None, table.grid.rows[number - 1]))))
        for number in table.title_rows
        if any(table.grid.rows[number - 1])
    ]
    headings = [item for item in items if isinstance(item, Heading)]
    values: dict[Heading, dict[str, str]] = {}
    if table.kind == "lessons" and not table.is_exported:
        above = [Heading(0, table.grid.title), *titles, *_find_corner(table)]
        values = _interpret(table, above, items, has_twin)
        context: dict[str, str] = {}
        for item in (*above, *items):
            if isinstance(item, Heading):
                context |= values.get(item, {})
            else:
                for meaning, text in context.items():
                    item.cells[meaning] = item[meaning] or text
        table.meanings |= {meaning: None for meaning in context if meaning not in table}
    for unused, message in (
        (titles, "This stands above the header, and is left out."),
        (headings, "This looks like a heading or a note, and is left out."),
    ):
        if numbers := [heading.number for heading in unused if not values.get(heading)]:
            table.add_remark(message, *numbers)


def _find_corner(table: Table) -> list[Heading]:
    """A grid may name its class in the header of the column of periods."""
    first = table.columns[0]
    is_name = first.meaning in TIMES and not first.guess and is_group_name(first.header)
    return [Heading(table.header_row, first.header)] if is_name else []


def _interpret(
    table: Table, above: list[Heading], items: Sequence[Row | Heading], has_twin: bool
) -> dict[Heading, dict[str, str]]:
    values = {
        heading: {
            meaning: text
            for meaning, text in _parse(table, heading.text).items()
            if meaning not in table
        }
        for heading in above
    }
    unlabelled, following = list[Heading](), None
    for item in reversed(items):
        if isinstance(item, Row):
            following = item
        elif following:
            values[item] = _parse(table, item.text)
            if not values[item] and item.column_meaning and not following[item.column_meaning]:
                is_name = item.column_meaning in HEADING_MEANINGS
                values[item] = {item.column_meaning: item.text} if is_name else {}
            if not values[item]:
                unlabelled.insert(0, item)
    name, *titles = above
    if titles and not values[titles[-1]] and (unlabelled or _is_class(titles[-1].text)):
        is_like_the_rest = _guess(titles[-1:]) == _guess(unlabelled or titles[-1:])
        is_first = not items or isinstance(items[0], Row)
        unlabelled = [titles[-1], *unlabelled] if is_like_the_rest and is_first else unlabelled
    found = {meaning for value in values.values() for meaning in value}
    missing = [m for m in ("groups", "teachers") if m not in table and m not in found]
    if "teachers" in missing and table.has_any(("last_name", "teacher_codes")):
        missing.remove("teachers")
    if (
        unlabelled and (guess := _guess(unlabelled)) and guess in found
    ):  # “Class 7a”, and then just “7b”
        values |= {heading: {guess: heading.text} for heading in unlabelled}
    elif unlabelled and missing:
        meaning = _ask(
            table, "heading-rows", "What do these heading rows name?", unlabelled, missing
        )
        values |= {heading: {meaning: heading.text} for heading in unlabelled if meaning != IGNORE}
        missing = [other for other in missing if other != meaning]
    is_subject = "groups" in missing or (_guess([name]) in missing)
    is_subject |= "teachers" in missing and is_full_name(name.text)
    if not values[name] and (
        (has_twin and is_subject) or (_is_class(name.text) and "groups" in missing)
    ):
        meaning = _ask(
            table, "sheet-names", "What do the sheets' names stand for?", [name], missing
        )
        values[name] = {meaning: name.text} if meaning != IGNORE else {}
    return values


def _is_class(text: str) -> bool:
    return is_group_name(text) and (text[0].isdigit() or text.endswith("班") or "-" in text)


def _guess(headings: Sequence[Heading]) -> str | None:
    if all(_is_class(heading.text) for heading in headings):
        return "groups"
    return "teachers" if all(is_person(heading.text) for heading in headings) else None


def _ask(table: Table, key: str, text: str, headings: list[Heading], meanings: list[str]) -> str:
    cells = (Cell(table.name, heading.number, "", heading.text) for heading in headings)
    effects = {
        meaning: f"“{headings[0].text}” gives the {meaning} of the lessons under it."
        for meaning in meanings
    }
    guess = _guess(headings)
    assumed = guess if guess in meanings else IGNORE if guess else None
    return table.report.ask(key, text, cells, effects | {IGNORE: "They are not read."}, assumed)


def _parse(table: Table, text: str) -> dict[str, str]:
    """Read the labelled values in “Teacher: A. Berg”, “Timetable of class 7a” or “Monday”."""
    if table.has_any(TIMES) and find_meaning("days", day := find_day_label(text)):
        return {"day": day}
    values = {}
    text = re.sub(r"[:：]\s*\|?\s*", ": ", text[:300])
    for clause in re.split(r"\||\s{2,}|[,;]\s*(?=[^,;:]+:)|\s[–—-]\s", text):
        label, separator, value = (part.strip() for part in clause.rpartition(":"))
        meanings = (find_meaning("columns", word) for word in (label, *label.split()[-1:]))
        meaning = next(filter(None, meanings), None) if separator else None
        if meaning in HEADING_MEANINGS and value:
            values[str(meaning)] = value
        elif not separator or not meaning:
            values |= _parse_words(value.split())
    return values


def _parse_words(words: list[str]) -> dict[str, str]:
    for index, word in enumerate(words):
        meaning = find_meaning("columns", word.strip(","))
        after, before = words[index + 1 :], words[max(index - 2, 0) : index]
        if (
            meaning == "teachers"
            and is_full_name(name := " ".join(after))
            and (not index or is_person(name))
        ):
            return {meaning: name}
        if meaning == "term" and len(words) <= 3:
            return {meaning: " ".join(words)}
        if meaning in ("groups", "year"):
            for candidate in (after[:2], after[:1], before, before[-1:]):
                name = " ".join(candidate).strip(",.").replace("«", "").replace("»", "")
                if (
                    is_group_name(name)
                    and name[0].isalnum()
                    and not re.search(r"\d{4}", name)
                    and (len(candidate) == 1 or len(candidate[-1]) <= 3)
                ):
                    return {"groups": name}
                if re.fullmatch(r"\d\d?", name) and len(words) == 2:
                    return {meaning: name}
    if words and (match := re.fullmatch(r"(.{1,12}班)课程?表", words[-1])):
        return {"groups": match[1]}
    return {}
