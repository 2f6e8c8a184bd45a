"""Weeks as people write them, and the meetings that hours in those weeks come to."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache, lru_cache, reduce
from math import ceil
from operator import or_

from scheduler import limits
from scheduler.basics import InputError, folded
from scheduler.formats.sheets.cells.notation import DASHES
from scheduler.formats.sheets.words import find_meaning, load_words
from scheduler.weeks import (
    all_weeks,
    describe_ranges,
    describe_weeks,
    week_choices,
    week_numbers,
    week_set,
)

Timing = tuple[int, str]  # a duration and its weeks

WEEK_LETTERS = {"a": "odd", "b": "even", "ab": "all", "а": "odd", "б": "even"}


@cache
def _compile_word_pattern() -> re.Pattern[str]:
    words = {folded(word) for words in load_words()["weeks"].values() for word in words}
    return re.compile("|".join(map(re.escape, sorted(words, key=len, reverse=True))))


def find_last_week(cells: Iterable[str]) -> int:
    """The highest week that the cells name."""
    texts = (re.sub(r":[\d.]+", "", folded(cell)) for cell in set(cells))
    numbers = (int(digits) for text in texts for digits in re.findall(r"\d{1,4}", text))
    return max((number for number in numbers if number <= limits.WEEKS), default=0)


@lru_cache(maxsize=4096)
def parse_weeks(cell: str, count: int) -> str:
    """The weeks in Termweave's own notation."""
    plain = folded(cell.replace("\n", ",")).translate(DASHES)
    with suppress(InputError):
        week_choices(plain, count)
        return plain
    if (meaning := find_meaning("weeks", plain)) in ("all", "odd", "even", "every other week"):
        return meaning
    plain = _compile_word_pattern().sub(lambda word: f" {find_meaning('weeks', word[0])} ", plain)
    plain = re.sub(r"filler|[().\[\]{}]", " ", plain)
    plain = WEEK_LETTERS.get(re.sub(r"[\s/+,&-]", "", plain), plain)
    plain = re.sub(r"(?<=\d)\s+all\b", "", plain)  # “3-17, every week”
    if re.search(r"\d\.\d", cell):
        raise _build_weeks_error(cell)
    try:
        kept, is_cut, dropped = (" ".join(part.split()) for part in plain.partition("except"))
        if not is_cut and "," not in kept:
            week_choices(kept, count)
            return kept
        mask = _parse_mask(kept or "all", count) & ~(_parse_mask(dropped, count) if is_cut else 0)
    except InputError as error:
        raise _build_weeks_error(cell) if "not a set" in str(error) else error from None
    if not mask:
        raise InputError(f"“{cell}” leaves no week of the term.")
    return describe_weeks(mask, count)


def parse_weekly_hours(cell: str, count: int) -> list[float]:
    """The hours in each week, from a cell such as 5-8:2,13-16:2."""
    hours, rest = [0.0] * count, folded(cell).translate(DASHES)
    while rest:
        if not (match := re.match(r"([^:]+): ?(\d+(?:\.\d+)?) ?(?:,|$)", rest)):
            raise InputError(f"“{cell}” is not weeks with their hours. Write it like 1-8:4,9-16:2.")
        mask, rest = week_set(parse_weeks(match[1], count), count), rest[match.end() :]
        for week in week_numbers(mask):
            hours[week - 1] += float(match[2])
    return hours


def _parse_mask(parts: str, count: int) -> int:
    """Here each range has its own odd or even."""
    return reduce(or_, (week_set(part, count) for part in parts.split(",") if part.strip()), 0)


def _build_weeks_error(cell: str) -> InputError:
    return InputError(
        f"“{cell}” is not a set of weeks. Write it like 1-16, 1,5,9,13, odd or 1-8 even."
    )


def divide_count(per_week: float, duration: int, text: str, count: int) -> list[Timing]:
    """Half a meeting a week is one every other week."""
    full, part = divmod(per_week, 1)
    if part not in (0, 0.5):
        raise InputError(f"{per_week:g} meetings a week cannot be placed. Use whole or half ones.")
    halves = [(duration, _get_alternating_weeks(text, count))] if part else []
    return [(duration, text)] * int(full) + halves


def divide_weekly_periods(periods: float, duration: int, text: str, count: int) -> list[Timing]:
    """Whole meetings, and a shorter one for what is left."""
    full, rest = divmod(periods, duration)
    if rest % 1:
        return divide_count(periods / duration, duration, text, count)
    return [(duration, text)] * int(full) + [(int(rest), text)] * bool(rest)


def divide_term_periods(periods: float, duration: int, text: str, count: int) -> list[Timing]:
    """As evenly as can be. What does not fill a round goes every other week, or else first.

    A fraction of a period is rounded.
    """
    choices = week_choices(text, count)
    numbers = week_numbers(choices[0])
    per_week = periods / duration / len(numbers)
    if periods % 1 and per_week % 1 == 0.5 and not choices[1:]:
        return divide_count(per_week, duration, text, count)
    full, rest = divmod(ceil(periods), duration * len(numbers))
    meetings = [(duration, text)] * full
    if not rest:
        return meetings
    if choices[1:]:
        raise InputError(f"{periods:g} periods do not divide evenly among the weeks “{text}”.")
    if 2 * rest == duration * len(numbers) == 2 * duration * sum(n % 2 for n in numbers):
        return [*meetings, (duration, _get_alternating_weeks(text, count))]
    left = [0] * count
    for week in numbers:
        left[week - 1] = min(rest, duration)
        rest -= left[week - 1]
    return meetings + divide_periods_by_week(left, duration)


def divide_periods_by_week(periods: Sequence[float], duration: int) -> list[Timing]:
    """Each week's first meeting is one and the same where it is as long, and so on."""
    masks: dict[tuple[int, int], int] = defaultdict(int)
    for week, period_count in enumerate(periods):
        if period_count % 1 or period_count > limits.PERIODS * limits.DAYS:
            raise InputError(f"A week cannot have {period_count:g} periods of a lesson.")
        for index, (length, _) in enumerate(divide_weekly_periods(period_count, duration, "", 0)):
            masks[index, length] |= 1 << week
    return [
        (length, describe_weeks(mask, len(periods))) for (_, length), mask in sorted(masks.items())
    ]


def _get_alternating_weeks(text: str, count: int) -> str:
    mask = week_set(text, count)
    ranges = "" if mask == all_weeks(count) else describe_ranges(week_numbers(mask))
    return f"{ranges} every other week".strip()
