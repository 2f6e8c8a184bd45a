"""What a header means, by its words and by the user's corrections."""

import hashlib
import re
from collections.abc import Sequence
from functools import lru_cache

from scheduler.formats.sheets.cells.times import find_dates, find_weekdays
from scheduler.formats.sheets.files.grids import Grid
from scheduler.formats.sheets.options import Options
from scheduler.formats.sheets.shapes.corrections import strip_sheet
from scheduler.formats.sheets.shapes.table import AMOUNTS, Column
from scheduler.formats.sheets.words import find_meaning, strip_punctuation

NAMED = {"course": "courses", "teachers": "teachers", "groups": "groups", "rooms": "rooms"}
CODES = {"course": "course_code", "teachers": "teacher_codes"}
CELL_PARTS = {"course", "teachers", "groups", "rooms", "kind"}  # that one cell may hold together


def get_header_key(header: str) -> str:
    return strip_punctuation(header) or header


def get_layout(headers: Sequence[str]) -> str:
    """The result is the same for tables with the same headers."""
    keys = sorted({get_header_key(header) for header in headers if header})
    return hashlib.sha256(repr(keys).encode()).hexdigest()[:16]


def get_given_meanings(options: Options, grid: Grid, layout: str) -> dict[str, str]:
    """Return the meanings that the user has set for this sheet, by header key or letter."""
    given = dict(options.layouts.get(layout, {}))
    for reference, meaning in options.columns.items():
        given[get_header_key(strip_sheet(reference, grid) or reference)] = meaning
    return given


@lru_cache(maxsize=2**14)
def guess_cell_meaning(header: str) -> str | None:
    """Also knows “Weeks (1-16)”, “Teacher 2”, “Name of teacher” and “Course / 课程”."""
    if len(header) > 100:
        return None
    if meaning := find_meaning("columns", header):
        return meaning
    if meaning := find_meaning("columns", re.sub(r"(?s)[(（].*|\s\d$", "", header)):
        return meaning
    first, *others = (find_meaning("columns", part) for part in re.split(r"[,/\n]", header))
    parts = {first, *others}
    if "course" in parts and len(parts & CELL_PARTS) > 1:
        return "lesson_text"
    if first and (
        parts <= {first, CODES.get(first)} or (first in NAMED and parts == {first, None})
    ):
        return first
    words = [find_meaning("columns", word) for word in re.sub("['’]s", "", header).split()]
    subjects = set(words) - {None, "name"}
    if "name" in words and len(words) <= 4 and len(subjects) == 1 and subjects <= NAMED.keys():
        return subjects.pop()
    return None


def guess_meaning(parts: Sequence[str]) -> str | None:
    """`parts` are the cells of one column's header, from the top."""
    if parts[1:] and (meaning := find_meaning("columns", " ".join(parts))):
        return meaning
    meanings = [meaning for meaning in map(guess_cell_meaning, parts) if meaning]
    if not meanings:
        return None
    upper, lower = meanings[0], meanings[-1]
    if lower in ("name", "last_name") and upper in NAMED:
        return upper
    if lower == "code":
        return CODES.get(upper, lower)
    amounts = [meaning for meaning in meanings if meaning in AMOUNTS and meaning != "hours"]
    return amounts[-1] if amounts and lower in (*AMOUNTS, "term") else lower


def get_free_label(column: Column) -> str:
    """Return the parts of the header that are no known word."""
    parts = [part for part in column.parts if not column.guess or not guess_cell_meaning(part)]
    return " ".join(" ".join(parts).split())


@lru_cache(maxsize=2**14)
def split_kind(header: str) -> tuple[str, str | None] | None:
    """Return the kind of lesson in a header such as “Lab hours per week”, and its unit."""
    text = re.sub(r"[(（),]", " ", header).strip()
    cuts = [match.start() for match in re.finditer(r"\s|(?<=[\u3400-\u9fff])", text[:60])]
    for head, tail in [(text, ""), *((text[:cut], text[cut:].strip()) for cut in cuts)]:
        for kind, rest in ((head, tail), (tail, head)):
            unit = find_meaning("columns", rest)
            if find_meaning("kinds", kind) and (not rest or unit in AMOUNTS):
                return " ".join(kind.split()), unit
    return None


@lru_cache(maxsize=4096)
def find_day_label(header: str) -> str:
    """Return the weekday in a header such as “Monday” or “Mon 01.02”, or an empty string."""
    words = re.sub(r"[(),]", " ", header).split()
    undated = [
        word for word in words if not (find_dates(word) or find_dates(f"{word.strip('.')}.2000"))
    ]
    label = header if undated == words else " ".join(undated)
    return label if len(find_weekdays(label)) == 1 else ""
