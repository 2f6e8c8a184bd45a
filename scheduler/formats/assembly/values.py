"""Parses the scalar values of an export. `field` names the value in an error message."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import date, datetime, time
from functools import lru_cache

from pydantic import ValidationError

from scheduler import limits
from scheduler.basics import InputError, faults

NUMBER = re.compile(r"[+-]?[0-9]{1,9}(?:[.,][0-9]*)?")
CLOCK_TIME = re.compile(r"([01]?[0-9]|2[0-3])[:.]?([0-5][0-9])(?::00)?")
DATE_FORMATS = ("%Y%m%d", "%Y-%m-%d", "%d.%m.%Y")


@contextmanager
def locate_errors(location: str) -> Iterator[None]:
    """Prefix `location` to input errors, and convert validation errors to input errors."""
    try:
        yield
    except ValidationError as error:
        fault = faults(error)[0]
        field = next((f"{step}: " for step in reversed(fault.path) if isinstance(step, str)), "")
        raise InputError(f"{location}: {field}{fault}") from error
    except InputError as error:
        raise InputError(f"{location}: {error}") from error


def normalize_text(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def parse_number(text: str, field: str) -> float | None:
    """None if `text` is empty. The decimal separator is a point or a comma."""
    if text and not NUMBER.fullmatch(text):
        raise InputError(f"The {field} must be a number, and not “{text}”.")
    return float(text.replace(",", ".")) if text else None


@lru_cache(maxsize=1024)
def parse_integer(text: str, field: str, maximum: int, minimum: int = 0) -> int | None:
    """None if `text` is empty."""
    if not text:
        return None
    value = parse_number(text, field) or 0.0
    if not (value.is_integer() and minimum <= value <= maximum):
        raise InputError(
            f"The {field} must be a whole number from {minimum} to {maximum}, and not “{text}”."
        )
    return int(value)


def parse_period(text: str) -> int | None:
    """A period number as the source counts it, which may be from 0."""
    return parse_integer(text, "period", limits.PERIODS - 1)


def parse_day(text: str) -> int | None:
    return parse_integer(text, "day", limits.DAYS, minimum=1)


def parse_clock_time(text: str) -> time | None:
    """Read 8:00 or 0800. None for any other text, since a bell time can be replaced."""
    match = CLOCK_TIME.fullmatch(text)
    return time(int(match[1]), int(match[2])) if match else None


def parse_date(text: str, field: str) -> date | None:
    """None if `text` is empty or 0."""
    if not text.strip("0"):
        return None
    for date_format in DATE_FORMATS:
        with suppress(ValueError):
            if (day := datetime.strptime(text, date_format).date()).year in limits.YEARS:
                return day
    raise InputError(f"The {field} must be a date such as 20260907, and not “{text}”.")
