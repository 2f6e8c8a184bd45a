"""What a piece of text looks like: a person, a class, a room, a sum or a placeholder."""

import re
from functools import cache, lru_cache

from scheduler.basics import folded
from scheduler.formats.sheets.words import build_word_pattern, find_meaning

DITTO_MARKS = {'"', "''", "〃", "“", "”", "„", '-"-', "-//-", "-„-"}
LETTER = r"[^\W\d_]"
CJK = r"[\u3400-\u9fff]"
# 7a, 10 B, 5-А, 7/1, CS-1, ИТ-11м, XI IPA 2, 机械1班
GROUP_NAME = re.compile(
    rf"\d\d?(?:[ ./°º-]*{LETTER}{{1,3}}\d?|[./-]\d\d?)"
    rf"|{LETTER}{{1,6}}[ -]?\d{{1,4}}(?:[./-]?\w{{1,3}})?"
    rf"|[IVX]{{1,4}}[ -]\w{{1,4}}(?:[ -]\d)?|.{{1,12}}班"
)
# 012, R10, B-2.14, 101a, 3/214, 东101
ROOM_NUMBER = re.compile(rf"(?:{LETTER}{{1,3}}[.-]?)?\d{{1,4}}(?:[./-]\d{{1,4}})?{LETTER}?")


@cache
def get_subgroup_pattern() -> re.Pattern[str]:
    """It matches “CS-1 subgroup 2” and “CS-1 (2 subgroup)”."""
    mark = rf"{build_word_pattern('subgroup')}\.?"
    return re.compile(
        rf"(?P<whole>.{{1,200}}?)[\s(,-]+(?:(?P<before>\d)\s*)?(?P<mark>{mark})"
        r"(?(before)|\s*(?P<after>\d{1,2}))\)?"
    )


@lru_cache(maxsize=2**14)
def has_total_label(cell: str) -> bool:
    """Whether `cell` is a word for a sum, or begins or ends with one."""
    words = cell.split()
    candidates = (cell, *words[:1], *words[-1:])
    return not cell.startswith('"') and any(_is_word(word, "total") for word in candidates)


def has_signature_label(cell: str) -> bool:
    words = re.split(r"[\s:：]+", cell)
    return any(_is_word(" ".join(words[:count]), "signature") for count in range(1, 5))


def _is_word(text: str, meaning: str) -> bool:
    return find_meaning("others", text) == meaning


def is_placeholder(text: str) -> bool:
    """Whether `text` stands for a value that is not known yet, such as TBA or ???."""
    return _is_word(text, "unknown") or bool(re.fullmatch(r"[?？*_.-]+|[xх]{3,}", folded(text)))


def is_ditto_mark(text: str) -> bool:
    """Whether `text` stands for the cell above it."""
    return text in DITTO_MARKS or (text.isalpha() and _is_word(text, "ditto"))


def is_title(text: str) -> bool:
    """Whether `text` has only titles and degrees, such as “PhD” or “S.Pd.”."""
    if find_meaning("others", text) in ("degree", "title"):
        return True
    words = text.split()
    if words[1:]:  # “prof. UŁ” is a rank at a university
        is_rank = (
            len(words) == 2
            and words[0].islower()
            and re.fullmatch(f"{LETTER}{{2,5}}", words[1])
            and words[1].isupper()
        )
        return all(map(is_title, words[:1] if is_rank else words))
    return bool(
        re.fullmatch(r"[A-Z][a-z]?(?:\.[A-Z][A-Za-z]{1,3}|\.[A-Z](?=\.[A-Z][a-z]))+\.?", text)
    )


@lru_cache(maxsize=2**14)
def is_person(text: str) -> bool:
    """Whether `text` has the title or the initials of a person's name."""
    words = text.replace(".", ". ").split()
    if not words[1:] or any(map(str.isdigit, text)):
        return False
    prefixes = (" ".join(words[:count]) for count in range(1, min(len(words), 3)))
    return any(_is_word(prefix, "title") for prefix in prefixes) or any(
        len(word) == 2 and word[0].isupper() and word[1] == "." for word in words
    )


def is_full_name(text: str) -> bool:
    """Whether `text` could be a person's whole name, with or without a title."""
    words = text.split()
    has_capitals = 2 <= len(words) <= 5 and words[0][0].isupper() and words[-1][0].isupper()
    return is_person(text) or (has_capitals and not any(map(str.isdigit, text)))


def is_chinese_name(text: str) -> bool:
    return bool(re.fullmatch(f"{CJK}{{2,4}}", text))


def is_group_name(text: str) -> bool:
    return bool(GROUP_NAME.fullmatch(text))


@lru_cache(maxsize=2**14)
def is_room_name(text: str) -> bool:
    """Whether `text` is a room's number, with or without a word such as “Room” before it."""
    labelled = re.fullmatch(rf"({LETTER}+)[. ]+(.*\d.*)", text)
    is_labelled = labelled and find_meaning("columns", labelled[1]) == "rooms"
    return bool(is_labelled or ROOM_NUMBER.fullmatch(text)) or _is_word(text, "no_room")


def get_shape(text: str) -> str:
    """Return `text` with “a” for each run of letters and “9” for each run of digits."""
    return re.sub(r"\d+", "9", re.sub(f"{LETTER}+", "a", text))
