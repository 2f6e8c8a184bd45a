"""Days, periods, clock times and dates as people write them."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, time, timedelta
from functools import lru_cache
from typing import NamedTuple

from scheduler import limits
from scheduler.basics import InputError, folded
from scheduler.formats.sheets.cells.notation import DASHES, parse_integer, parse_ranges, parse_word
from scheduler.formats.sheets.words import build_word_pattern, find_meaning

WEEK_LENGTH = 7
EARLIEST_HOUR = 7  # “1:15” is in the afternoon
# The day codes of American catalogues: MWF, TTh, TuTh, TR.
DAY_CODES = {"m": 1, "mo": 1, "t": 2, "tu": 2, "w": 3, "we": 3, "r": 4, "th": 4, "f": 5, "fr": 5}
DAY_CODES |= {"s": 6, "sa": 6, "u": 7, "su": 7}
DAY_CODE = re.compile("|".join(sorted(DAY_CODES, key=len, reverse=True)))
CLOCK = re.compile(
    r"(?P<hour>\d\d?)(?:(?:[:.hg]|(?=\d\d(?!\d)))(?P<minute>\d\d|(?<=\.)\d)?"
    r"(?::(?P<second>\d\d(?:\.\d+)?))?)? ?(?:(?P<half>[ap])\.?(?:m\.?)?|uhr|h)?"
)
DAY_HALVES = str.maketrans("صم", "ap")  # in Arabic
ROMAN_NUMERALS = "i ii iii iv v vi vii viii ix x xi xii".split()


class ClockRange(NamedTuple):
    starts_at: time
    ends_at: time | None = None


def parse_clock(cell: str) -> time:
    match = CLOCK.fullmatch(
        re.sub(r"\d", lambda digit: str(int(digit[0])), folded(cell)).translate(DAY_HALVES)
    )
    if match and not re.fullmatch(r"(?i)\d\d? ?[.ap]?", cell):  # 7a is a class
        hour = int(match["hour"])
        if match["half"]:
            hour = hour % 12 + 12 * (match["half"] == "p")
        elif 0 < hour < EARLIEST_HOUR and len(match["hour"]) == 1:
            hour += 12
        minute = (match["minute"] or "").ljust(2, "0")  # a spreadsheet stores 8.30 as 8.3
        with suppress(ValueError):
            return time.fromisoformat(f"{hour:02}:{minute}:{match['second'] or '00'}")
    raise InputError(f"“{cell}” is not a time. Write it like 08:30.")


@lru_cache(maxsize=4096)
def parse_clock_range(cell: str) -> ClockRange:
    """Read “8:30”, “8:30-9:50” or “9-10:15 am”."""
    first, *rest = re.split(
        r" ?- ?| (?:to|a|às|à|bis|до) ", folded(cell).translate(DASHES), maxsplit=1
    )
    if not rest:
        return ClockRange(parse_clock(first))
    ends_at = parse_clock(rest[0])
    starts_at = parse_clock(f"{first}:00" if re.fullmatch(r"\d\d?", first) else first)
    if re.search(r"p\.?m?\.?$", rest[0]) and first[-1].isdigit() and starts_at.hour < 12:
        afternoon = starts_at.replace(hour=starts_at.hour + 12)
        starts_at = afternoon if afternoon < ends_at else starts_at
    if ends_at <= starts_at:
        raise InputError(f"“{cell}” must end after it starts.")
    return ClockRange(starts_at, ends_at)


def find_length(cell: str) -> timedelta | None:
    """Return the length in a cell such as “1:30”, “2h00” or “90 min”, or None for a count."""
    if match := re.fullmatch(r"(\d\d?)[:h](\d\d)(?::00)?", folded(cell)):
        return timedelta(hours=int(match[1]), minutes=int(match[2]))
    match = re.fullmatch(r"([2-9]\d|[1-4]\d\d) ?(?:m|min|mins|minutes|мин|хв)?\.?", folded(cell))
    return timedelta(minutes=int(match[1])) if match else None


def is_clock_range(cell: str) -> bool:
    with suppress(InputError):
        return bool(
            re.search(r"\d[:.hg]\d\d|\d{4}|\d ?[aph]", folded(cell)) and parse_clock_range(cell)
        )
    return False


@lru_cache(maxsize=4096)
def parse_periods(cell: str) -> list[int]:
    """Read “3”, “3-4”, “P3”, “3rd period”, “第1-2节” or “II”, as the sheet numbers them."""
    word = rf"(?<![a-zа-я]){build_word_pattern('period')}(?![a-zа-я])"
    text = re.sub(rf"{word}|(?<=\d)(?:st|nd|rd|th|-?[йя]\b)|[.°ºª]", " ", cell.casefold())

    def parse_number(number: str) -> int:
        if number in ROMAN_NUMERALS:
            return ROMAN_NUMERALS.index(number) + 1
        return parse_integer(find_meaning("ordinals", number) or number, 0, limits.PERIODS)

    with suppress(InputError):
        return [parse_integer(cell, 0, limits.PERIODS)]
    periods = parse_ranges(
        text, lambda first, last: [*range(parse_number(first), parse_number(last) + 1)]
    )
    if not periods:
        raise InputError(f"“{cell}” is not a period. Write it like 3 or 3-4.")
    return sorted(periods)


def is_periods(cell: str) -> bool:
    with suppress(InputError):
        return bool(parse_periods(cell))
    return False


@lru_cache(maxsize=4096)
def parse_weekdays(cell: str) -> list[int]:
    """Read names such as “Mon, Wed”, “Sun-Thu” or “MWF”, in their order. Monday is 1."""
    if weekday := find_meaning("days", cell):
        return [int(weekday)]
    letters = folded(cell).replace(" ", "")
    codes = DAY_CODE.findall(letters)
    if codes and "".join(codes) == letters:
        return list(dict.fromkeys(DAY_CODES[code] for code in codes))
    if len(words := cell.split()) > 1 and all(find_meaning("days", word) for word in words):
        return [int(parse_word("days", word)) for word in words]

    def parse_name(name: str) -> int:
        return int(find_meaning("days", name) or DAY_CODES.get(name) or parse_word("days", name))

    def expand(first: str, last: str) -> list[int]:
        if weekday := find_meaning("days", f"{first}{last}"):  # “segunda-feira”
            return [int(weekday)]
        start, end = parse_name(first), parse_name(last)
        offsets = range((end - start) % WEEK_LENGTH + 1)
        return [(start - 1 + offset) % WEEK_LENGTH + 1 for offset in offsets]

    return parse_ranges(cell, expand)


def find_weekdays(cell: str) -> list[int]:
    with suppress(InputError):
        return parse_weekdays(cell)
    return []


def parse_days(cell: str, day_names: Sequence[str], first_weekday: int) -> list[int]:
    """Read day numbers, the term's `day_names`, or weekdays of a week from `first_weekday`."""
    numbers = {folded(name): number for number, name in enumerate(day_names, 1)}

    def parse_day(name: str) -> int:
        # “Day 6” is day 6, but “Thứ 6” is a weekday.
        words = [word for word in name.split() if find_meaning("columns", word) != "day"]
        words = [name] if find_meaning("days", name) else words
        return numbers.get(name) or parse_integer(" ".join(words), 1, limits.DAYS)

    if folded(cell) in numbers and not cell.isdecimal():
        return [numbers[folded(cell)]]
    try:
        return parse_ranges(
            cell, lambda first, last: [*range(parse_day(first), parse_day(last) + 1)]
        )
    except InputError:
        if not re.search(r"[^\W\d]", cell):
            raise
    return [(weekday - first_weekday) % WEEK_LENGTH + 1 for weekday in parse_weekdays(cell)]


class DayAndTime(NamedTuple):
    """The parts of a cell such as “Tue 3 (10:00-10:45)”, as text. Each may be empty."""

    days: str
    periods: str
    clock: str


@lru_cache(maxsize=4096)
def split_day_and_time(cell: str) -> DayAndTime | None:
    """Return None if a part of `cell` is neither a day, a period nor a clock time."""
    text = " ".join(re.sub(r"[()（）]", " ", cell).split())
    if is_clock_range(text):
        return DayAndTime("", "", text)
    if is_periods(text):
        return DayAndTime("", text, "")
    if find_weekdays(text):
        return DayAndTime(text, "", "")
    for boundary in reversed(
        [*re.finditer(r"[ ,:]+|(?<=[^\W\d])-(?=\d)|(?<=[^\W\d])(?=[\d第])", text[:60])]
    ):
        head, tail = text[: boundary.start()], text[boundary.end() :]
        if head and is_periods(head) and is_clock_range(tail):
            return DayAndTime("", head, tail)
        if find_weekdays(head) and (rest := split_day_and_time(tail)) and not rest.days:
            return rest._replace(days=head)
    return None


def find_dates(cell: str) -> dict[str, date]:
    """Return the readings of a date by the order of its parts: `day-first` or `month-first`."""
    orders = {"day-first": (2, 1, 0), "month-first": (2, 0, 1)}
    match = re.fullmatch(
        r"(\d{1,4})([./年-]) ?(\d\d?)[./月-] ?(\d{1,4})日?\.?(?:[ T]00:00(?::00)?)?", cell
    )
    if not match:
        return {}
    numbers = [int(match[index]) for index in (1, 3, 4)]
    if len(match[1]) == 4:
        orders = dict.fromkeys(orders, (0, 1, 2))
    elif match[2] == ".":  # no country writes the month first with dots
        orders = dict.fromkeys(orders, orders["day-first"])
    dates = {}
    for name, order in orders.items():
        year, month, day = (numbers[index] for index in order)
        with suppress(ValueError):
            dates[name] = date(year + 2000 * (year < 100), month, day)
    return dates


def parse_date(cell: str) -> date:
    dates = set(find_dates(cell).values())
    if dates and len(dates) > 1:
        raise InputError(
            f"“{cell}” could have the day or the month first. Write it like 2027-02-01."
        )
    if not dates:
        raise InputError(f"“{cell}” is not a date. Write it like 2027-02-01.")
    return dates.pop()
