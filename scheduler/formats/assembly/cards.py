"""A lesson as a source gives it, and the merging of its per-period cards into meetings."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from scheduler.weeks import all_weeks, describe_weeks


class Card(NamedTuple):
    """Consecutive periods of a lesson in the source's timetable."""

    day: int
    period: int  # as the source numbers it
    weeks: int  # a mask of the term's weeks
    rooms: tuple[str, ...]
    duration: int = 1


class UnplacedMeeting(NamedTuple):
    duration: int
    weeks: str


@dataclass
class SourceLesson:
    id: str
    location: str  # for error messages
    course: str  # empty: it has no subject
    teachers: tuple[str, ...]
    groups: tuple[str, ...]
    cards: list[Card]  # one for each placed meeting
    unplaced: list[UnplacedMeeting] = field(default_factory=list)
    # For each room that it needs. The last list also applies to any further rooms of its cards.
    candidate_rooms: list[tuple[str, ...]] = field(default_factory=list)
    alternating_weeks: str = ""  # the notation of its choice between odd and even weeks, if any
    code: str = ""
    kind: str = ""
    students: int | None = None
    is_active: bool = True
    is_locked: bool = False


def merge_cards(cards: Iterable[Card], max_duration: int) -> list[Card]:
    """Join consecutive cards with equal weeks and rooms, up to `max_duration` periods each."""
    runs: dict[tuple[int, int, frozenset[str]], list[Card]] = defaultdict(list)
    for card in sorted(cards):
        run = runs[card.day, card.weeks, frozenset(card.rooms)]
        is_adjacent = run and run[-1].period + run[-1].duration == card.period
        if is_adjacent and run[-1].duration + card.duration <= max_duration:
            run[-1] = run[-1]._replace(duration=run[-1].duration + card.duration)
        else:
            run.append(card)
    return sorted(card for run in runs.values() for card in run)


def split_periods(period_count: int, block_lengths: Sequence[int]) -> list[int]:
    """Durations that sum to `period_count`: the `block_lengths` that fit, then single periods."""
    durations = []
    for length in block_lengths:
        if length <= period_count:
            durations.append(length)
            period_count -= length
    return durations + [1] * period_count


def format_weeks(weeks: int, week_count: int) -> str:
    return "all" if weeks == all_weeks(week_count) else describe_weeks(weeks, week_count)
