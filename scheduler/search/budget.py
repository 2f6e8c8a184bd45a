"""How much searching is left, as one fraction: of the generations if limited, else of the time."""

import time
from collections.abc import Iterator
from threading import Event

from scheduler.search.settings import Settings

GENERATIONS = 60  # in a timed run. Were they too long to follow, each is a `stride` of several
LONGEST_GENERATION = 1.0  # seconds
SLICES = 10  # kernel calls in one mutation when generations are counted
WIND_DOWN, WIND_DOWN_GENERATIONS = 0.4, 20  # seconds, and the steps of cooling in them


class TimeBudget:
    def __init__(self, seconds: float, cancel: Event, spent: float = 0) -> None:
        self._cancel = cancel
        self._start, self._span = time.monotonic() - spent, seconds
        self._winding_down = False
        self._generation = min(seconds / GENERATIONS, LONGEST_GENERATION)
        self.stride = round(seconds / GENERATIONS / self._generation)

    def progress(self, generation: int) -> float:
        now = time.monotonic()
        progress = min(1, (now - self._start) / self._span)
        left = self._start + self._span - now
        if self._cancel.is_set() and not self._winding_down and left > WIND_DOWN:
            # A search that is cut off while hot holds a poor timetable: run the rest quickly.
            self._winding_down = True
            self._span = WIND_DOWN / (1 - progress)
            self._start = now - progress * self._span
            self._generation = WIND_DOWN / WIND_DOWN_GENERATIONS
        return progress

    def slices(self, rounds: int) -> Iterator[float]:
        """One of a thread's `rounds` mutations: yields the part used before each kernel call."""
        begun, length = time.monotonic(), self._generation / rounds
        yield 0
        while (now := time.monotonic()) < min(begun + length, self._start + self._span):
            if self._cancel.is_set() and not self._winding_down:
                return
            yield (now - begun) / length


class GenerationBudget:
    """No decision depends on the clock, so a seed always gives the same timetable."""

    stride = 1

    def __init__(self, generations: int, cancel: Event) -> None:
        self._generations, self._cancel = generations, cancel
        self._skipped = 0.0
        self._skip: float | None = None  # with each generation, once it winds down

    def progress(self, generation: int) -> float:
        if self._skip is None and self._cancel.is_set():
            self._skip = (self._generations - generation) / WIND_DOWN_GENERATIONS
        self._skipped += self._skip or 0
        return min(1, (generation + self._skipped) / self._generations)

    def slices(self, rounds: int) -> Iterator[float]:
        return (number / SLICES for number in range(SLICES))


Budget = TimeBudget | GenerationBudget


def budget_for(settings: Settings, cancel: Event, spent: float = 0) -> Budget:
    if settings.generations:
        return GenerationBudget(settings.generations, cancel)
    return TimeBudget(settings.seconds, cancel, spent)
