"""Text, numbers and words in one cell. Text in double quotes is exact, as a JSON string."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache, lru_cache

from scheduler.basics import InputError, folded
from scheduler.formats.sheets.cells.patterns import get_subgroup_pattern, has_total_label
from scheduler.formats.sheets.options import SEPARATORS
from scheduler.formats.sheets.words import build_word_pattern, find_meaning, load_words

QUOTED = r'"(?:[^"\\]|\\.)*"'
DASHES = str.maketrans(dict.fromkeys("‐‑‒–—―−~", "-") | dict.fromkeys("、;،", ","))
WIDE_SEPARATORS = {",": "，", ";": "；"}


class ExactText(str):
    """Text that was quoted. It is never split, and never taken for a placeholder."""


def parse_text(cell: str) -> str:
    if cell.startswith('"'):
        with suppress(ValueError):
            return ExactText(json.loads(cell).encode(), "utf-8")  # a lone surrogate is refused
    return "" if cell in ("-", "–", "—") else cell


@cache
def _compile_list_pattern(separators: str) -> re.Pattern[str]:
    # Separators that belong to a name: “п/г 1”, “7/1”, “N/A” and “Dahl, S.”.
    words = load_words()["others"]
    slashed = [re.escape(word) for word in words["subgroup"] + words["unknown"] if "/" in word]
    unbroken = (
        rf"(?<![^\W\d])(?i:{'|'.join(slashed)})(?![^\W\d])|\d/\d(?!\w)"
        r"|,\s*(?:[^\W\d]\.\s*)+(?=$|[^\w\s])"
    )
    cuts = re.escape("".join(mark + WIDE_SEPARATORS.get(mark, "") for mark in separators) + "\r\n")
    return re.compile(rf"\s*({QUOTED}(?=\s*(?:$|[{cuts};]))|(?:{unbroken}|[^{cuts}])+);?")


def parse_list(cell: str, separators: str = SEPARATORS) -> list[str]:
    """Return each item once."""
    parts = _compile_list_pattern(separators).findall(cell)
    return list(dict.fromkeys(filter(None, (parse_text(part.strip()) for part in parts))))


@lru_cache(maxsize=2**14)
def format_text(name: str) -> str:
    """Return the cell that reads back as `name`, alone or in a list."""
    is_keyword = (
        find_meaning("others", name)
        or get_subgroup_pattern().fullmatch(name)
        or has_total_label(name)
    )
    is_plain = (
        name.isprintable() and parse_list(name) == [name] and not re.search(r'"|_x\w{4}_', name)
    )
    if not name or (is_plain and not is_keyword):
        return name
    quoted = json.dumps(name, ensure_ascii=not name.isprintable())
    return quoted.replace("_x", r"\u005fx")  # which a workbook would take for an escape of its own


@lru_cache(maxsize=4096)
def find_number(cell: str) -> float | None:
    """Return the number in a cell such as “2,5” or “4 h”, or None if it holds anything else."""
    match = re.fullmatch(r"(\d*[.,]?\d+(?:e[+-]\d\d?)?)(?: ?(?:h|ч|([^\W\d]+))\.?)?", folded(cell))
    if not match or (match[2] and find_meaning("columns", match[2]) not in ("hours", "periods")):
        return None
    return float(match[1].replace(",", "."))


def find_hours(cell: str) -> float | None:
    return find_number(split_hours(cell)[0])


def split_hours(cell: str) -> tuple[str, str]:
    """Split a cell such as “4 Berg” or “Berg (4)” into the hours and the teacher."""
    number, name = r"(\d+(?:[.,]\d+)?)", r"([^\W\d][^\d()]{1,400}?)"
    if find_number(cell) is None:
        if match := re.fullmatch(rf"{number}[\s(/:-]+{name}\)?", cell):
            return match[1], match[2]
        if match := re.fullmatch(rf"{name}[\s(/:-]+{number}\)?", cell):
            return match[2], match[1]
    return cell, ""


def parse_amount(cell: str, maximum: float) -> float:
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", cell):
        raise InputError(f"“{cell}” could be a fraction or thousands. Write it without a comma.")
    if (number := find_number(cell)) is None or number > maximum:
        raise InputError(f"“{cell}” is not a number from 0 to {maximum:,}.")
    return number


def parse_integer(cell: str, minimum: int, maximum: int) -> int:
    """Thousands may be set off, since a whole number has no decimals to confuse them with."""
    grouped = re.fullmatch(r"(\d{1,3}(?:[ ,.']\d{3}){1,2})(?:[.,]00?)?", folded(cell))
    is_grouped = grouped and not re.fullmatch(r"\d+\.000", cell)
    number = float(re.sub(r"\D", "", grouped[1])) if grouped and is_grouped else find_number(cell)
    if number is None or number % 1 or not minimum <= number <= maximum:
        raise InputError(f"“{cell}” is not a whole number from {minimum} to {maximum:,}.")
    return int(number)


def parse_flag(cell: str) -> bool:
    return parse_word("flags", cell) == "yes"


def parse_word(topic: str, cell: str) -> str:
    if (meaning := find_meaning(topic, cell)) is None:
        choices = ", ".join(words[0] for words in load_words()[topic].values())
        raise InputError(f"“{cell}” is not one of: {choices}.")
    return meaning


def parse_ranges(cell: str, expand: Callable[[str, str], list[int]]) -> list[int]:
    """Read a list of ranges, in its order. `expand` takes the two ends of one."""
    conjunction = rf"\n|[&+/]| {build_word_pattern('conjunction')} "
    numbers = []
    for part in filter(
        str.strip, folded(re.sub(conjunction, ",", cell)).translate(DASHES).split(",")
    ):
        first, _, last = part.partition("-")
        if not (run := expand(first.strip(), (last or first).strip())):
            raise InputError(f"“{part.strip()}” must run upwards.")
        numbers += run
    return list(dict.fromkeys(numbers))
