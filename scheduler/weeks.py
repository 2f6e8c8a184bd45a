"""Sets of teaching weeks: text for people, and bit masks (bit 0 is week 1) for the engine."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby

from scheduler import limits
from scheduler.basics import InputError, plural

ODD = int("01" * limits.WEEKS, 2)
PARITIES = {None: (-1,), "odd": (ODD,), "even": (~ODD,), "every other week": (ODD, ~ODD)}
NOTATION = re.compile(r"(?:all|(?P<ranges>[\d,;\s-]*?)) ?(?P<parity>odd|even|every other week)?")
RANGE = re.compile(r"\s*(\d{1,4})\s*(?:-\s*(\d{1,4})\s*)?")


def all_weeks(count: int) -> int:
    return (1 << count) - 1


@lru_cache(maxsize=4096)
def week_choices(text: str, count: int) -> tuple[int, ...]:
    """The sets that a text allows in a term of `count` weeks: two for "every other week"."""
    match = NOTATION.fullmatch(" ".join(re.sub("[\u2010-\u2015]", "-", text).lower().split()))
    if not match:
        raise _unreadable(text)
    weeks = _ranges(match["ranges"], count) if match["ranges"] else all_weeks(count)
    choices = tuple(weeks & parity for parity in PARITIES[match["parity"]] if weeks & parity)
    if not choices:
        raise InputError(f"“{text}” leaves no week of the term.")
    return choices


def week_set(text: str, count: int) -> int:
    """The one set that a text names."""
    weeks, *others = week_choices(text, count)
    if others:
        raise InputError("Only a meeting can run every other week. Say odd or even here.")
    return weeks


def _ranges(text: str, count: int) -> int:
    weeks = 0
    for part in re.split("[,;]", text.strip(",;")):
        match = RANGE.fullmatch(part)
        if not match:
            raise _unreadable(text)
        first, last = int(match[1]), int(match[2] or match[1])
        if not 1 <= first <= last:
            raise InputError(f"“{part.strip()}” must run upwards, from week 1 or later.")
        if last > count:
            raise InputError(f"Week {last} is outside the term, which has {plural(count, 'week')}.")
        weeks |= all_weeks(last) & ~all_weeks(first - 1)
    return weeks


def _unreadable(text: str) -> InputError:
    return InputError(
        f"“{text}” is not a set of weeks. "
        "Write it like all, 1-8, 1-4,9-12, odd, even, 1-8 odd or every other week."
    )


def week_numbers(weeks: int) -> list[int]:
    return [week + 1 for week in range(weeks.bit_length()) if weeks >> week & 1]


@lru_cache(maxsize=4096)
def describe_weeks(weeks: int, count: int) -> str:
    """The shortest notation that reads back as the same set."""
    numbers = week_numbers(weeks)
    first, last = numbers[0], numbers[-1]
    if len(numbers) > 2 and numbers == list(range(first, last + 1, 2)):
        parity = "odd" if first % 2 else "even"
        return parity if first <= 2 and last >= count - 1 else f"{first}-{last} {parity}"
    return describe_ranges(numbers)


def describe_ranges(numbers: Iterable[int]) -> str:
    """Rising numbers as "1-3,7"."""
    runs = ([n for _, n in run] for _, run in groupby(enumerate(numbers), lambda p: p[1] - p[0]))
    return ",".join(f"{run[0]}-{run[-1]}" if run[1:] else f"{run[0]}" for run in runs)


def week_classes(weeks: int, sets: Iterable[int]) -> list[int]:
    """Split `weeks` into the fewest classes that lie wholly inside or outside each set."""
    classes = [weeks]
    for cut in set(sets):
        classes = [part for whole in classes for part in (whole & cut, whole & ~cut) if part]
    return sorted(classes)
