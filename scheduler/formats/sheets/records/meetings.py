"""How often and how long a lesson meets, from whichever columns a sheet has for that."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import timedelta
from statistics import mode
from typing import NamedTuple

from scheduler import limits
from scheduler.basics import InputError, folded
from scheduler.formats.sheets.cells import weeks
from scheduler.formats.sheets.cells.notation import parse_amount, parse_flag, parse_integer
from scheduler.formats.sheets.cells.times import find_length
from scheduler.formats.sheets.cells.weeks import Timing
from scheduler.formats.sheets.records.draft import Draft
from scheduler.formats.sheets.records.week import is_plain_week, subtract_times
from scheduler.formats.sheets.shapes.table import Row, Table
from scheduler.problem import Meeting
from scheduler.weeks import week_choices

MINUTE = timedelta(minutes=1)
MAX_HOURS = 10_000
DIVIDERS = {
    "per_week": weeks.divide_count,
    "weekly_hours": weeks.divide_weekly_periods,
    "term_hours": weeks.divide_term_periods,
}


class Load(NamedTuple):
    """What one row says. A field is None if the sheet has no column for it."""

    unit: str | None  # a key of DIVIDERS
    amount: float  # meetings or periods
    duration: int | None
    weeks: str | None
    periods_by_week: Sequence[float] | None = None
    durations: Sequence[int] = ()  # of each meeting, if the row spells them out

    def divide(self, week_count: int, duration: int = 1, weeks_text: str = "all") -> list[Timing]:
        """`duration` and `weeks_text` stand in for columns that the sheet lacks."""
        duration, weeks_text = self.duration or duration, self.weeks or weeks_text
        if self.durations:
            timings = [(length, weeks_text) for length in self.durations]
        elif self.periods_by_week is not None:
            timings = weeks.divide_periods_by_week(self.periods_by_week, duration)
        else:
            timings = DIVIDERS[self.unit or "per_week"](
                self.amount, duration, weeks_text, week_count
            )
        if len(timings) > limits.MEETINGS_OF_A_LESSON:
            raise InputError(f"A lesson has at most {limits.MEETINGS_OF_A_LESSON} meetings a week.")
        return timings


def read_duration(draft: Draft, row: Row) -> int:
    """A length such as “90 min” is counted in periods."""
    if row.table.is_exported or not (length := find_length(row["duration"])):
        return row.read("duration", parse_integer, 1, limits.PERIODS) or 1
    period = draft.period_length = draft.period_length or _get_period_length(draft, row.table)
    row.add_remark(f"This is counted in periods of {period.seconds // 60} minutes.", "duration")
    return max(1, round(length / period))


def _get_period_length(draft: Draft, table: Table) -> timedelta:
    """That of the week's usual period. With default periods, that of the shortest lesson."""
    if draft.has_table("time slots") or not is_plain_week(draft.time_slots):
        slots = [slot for slot in draft.time_slots if not slot.is_break] or draft.time_slots
        return max(MINUTE, mode(subtract_times(slot.ends_at, slot.starts_at) for slot in slots))
    return min(filter(None, (find_length(row["duration"]) for row in table.rows)))


def read_weeks(draft: Draft, row: Row) -> str:
    return row.read("weeks", weeks.parse_weeks, draft.week_count) or "all"


def has_hours_by_week(row: Row) -> bool:
    return ":" in folded(row["weeks"])


def read_load(draft: Draft, row: Row) -> Load:
    period_hours = draft.options.period_hours
    duration = read_duration(draft, row) if "duration" in row.table else None
    if has_hours_by_week(row):
        hours = row.read("weeks", weeks.parse_weekly_hours, draft.week_count) or []
        return Load(None, 0, duration, None, [count / period_hours for count in hours])
    weeks_text = read_weeks(draft, row) if "weeks" in row.table else None
    if durations := _parse_pattern(row["weekly_hours"] or row["per_week"]):
        return Load("weekly_hours", sum(durations), None, weeks_text, durations=durations)
    if (amount := row.read("fortnight_hours", parse_amount, MAX_HOURS)) is not None:
        return Load("weekly_hours", amount / 2 / period_hours, duration, weeks_text)
    for unit in DIVIDERS:
        if (amount := row.read(unit, parse_amount, MAX_HOURS)) is not None:
            amount /= 1 if unit == "per_week" else period_hours
            if unit == "term_hours" and amount % 1:
                row.add_remark(
                    "These hours make no whole number of periods, and are rounded.", unit
                )
            return Load(unit, amount, duration, weeks_text)
    if row["day_count"]:
        return Load("per_week", int(row["day_count"]), duration, weeks_text)
    return Load(None, 1, duration, weeks_text)


def _parse_pattern(cell: str) -> list[int]:
    """“2+1” is a double and a single period, and “2x2” two double periods."""
    if match := re.fullmatch(r"([1-9]) ?[x×*] ?([1-9])", cell):
        return [int(match[2])] * int(match[1])
    is_sum = re.fullmatch(r"\d(?: ?\+ ?\d)+", cell)
    return [int(digit) for digit in re.findall("[1-9]", cell)] if is_sum else []


def create_meetings(timings: Sequence[Timing]) -> tuple[Meeting, ...]:
    meetings = {timing: Meeting(duration=timing[0], weeks=timing[1]) for timing in set(timings)}
    return tuple(meetings[timing] for timing in timings)


def read_meeting(draft: Draft, row: Row) -> Meeting | None:
    """Read a row of the sheet of meetings."""
    with row.catch_errors():
        return Meeting(
            duration=read_duration(draft, row),
            weeks=read_weeks(draft, row),
            code=row.read_text("code"),
            active=row.read("active", parse_flag) is not False,
        )
    return None


def adapt_meetings(draft: Draft, row: Row, load: Load, old: Sequence[Meeting]) -> list[Timing]:
    """Return the timings of `load` that keep what the sheet cannot say of the `old` meetings."""
    week_count, timings = draft.week_count, [(meeting.duration, meeting.weeks) for meeting in old]
    plain = load.divide(week_count)
    if (
        load.periods_by_week is None
        and not load.durations
        and not _are_equal(plain, timings, week_count)
    ):
        kept = [(load.duration or duration, load.weeks or text) for duration, text in timings]
        if _has_amount(draft, row, load, kept):
            return kept
    if _are_equal(plain, timings, week_count):
        return plain
    duration = Counter(duration for duration, _ in timings).most_common(1)[0][0]
    texts = {text for _, text in timings if len(week_choices(text, week_count)) == 1}
    has_common_weeks = len(texts) == 1 and load.unit != "term_hours"
    try:
        return load.divide(week_count, duration, texts.pop() if has_common_weeks else "all")
    except InputError:
        return plain


def _are_equal(first: Sequence[Timing], second: Sequence[Timing], week_count: int) -> bool:
    counts = (
        Counter((duration, week_choices(text, week_count)) for duration, text in timings)
        for timings in (first, second)
    )
    return next(counts) == next(counts)


def _has_amount(draft: Draft, row: Row, load: Load, timings: Sequence[Timing]) -> bool:
    """Whether meetings with these `timings` come to the amount of `load`."""
    if load.unit is None:
        return True
    choices = [week_choices(text, draft.week_count) for _, text in timings]
    durations = [duration for duration, _ in timings]
    if load.unit == "term_hours":
        return load.amount == sum(
            d * c[0].bit_count() for d, c in zip(durations, choices, strict=True)
        )
    shares = [1 / len(alternatives) for alternatives in choices]
    averages = [
        0.5 if text in ("odd", "even") and not load.weeks else share
        for (_, text), share in zip(timings, shares, strict=True)
    ]
    periods = {
        sum(map(float.__mul__, weights, map(float, durations))) for weights in (shares, averages)
    }
    if load.unit == "weekly_hours":
        return load.amount in periods
    if load.amount in (sum(shares), sum(averages)):
        return True
    if load.amount not in periods or load.duration:
        return False
    effects = {
        "periods": "It counts periods, and the lesson stays.",
        "meetings": "It counts meetings.",
    }
    text = "The term has these lessons in double periods. What does the sheet's number count?"
    return (
        draft.report.ask("double-periods", text, [row.get_cell("per_week")], effects, "periods")
        == "periods"
    )
