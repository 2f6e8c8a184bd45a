"""Completing a timetable with as few moves as can be found.

Unplaced meetings are cleared in, in ever longer attempts: gently, and late in the time roughly.
Then some of those that moved are taken out and cleared in again, over and over, for a way that
moves fewer.
"""

import time
from collections.abc import Callable, Collection, Iterator
from itertools import count
from threading import Event
from typing import NamedTuple

import numpy as np

from scheduler.kernels.annealing import anneal
from scheduler.kernels.clearing import Tactics, clear_conflicts, open_pool
from scheduler.kernels.grafting import graft
from scheduler.kernels.model import NONE, SCALE, Array, blank_chromosome
from scheduler.kernels.placing import load, soft_cost
from scheduler.kernels.state import new_state
from scheduler.search.budget import budget_for
from scheduler.search.goal import Goal, count_unplaced, set_aside
from scheduler.search.homes import Homes
from scheduler.search.operators import STEPS_A_SLICE, changing_tactics
from scheduler.search.progress import Progress
from scheduler.search.settings import Settings

GENTLE = Tactics(shakes=20, slack=0.3, noise=0.5, on_top=0.5)
AT_HOME = 10  # the weight of a meeting that has not moved; the others have 1
CARE = 5.0  # the burden of one unit of moving
COOL, WARM, SCALDING = 0.1, 0.4, 1000.0  # temperatures, in units of moving
STEPS_A_MEETING, MOVES_A_MEETING, MOST_MOVES = 100, 60, 8000
GENTLE_SHARE, LATEST_FILLING = 0.45, 0.8  # of the budget
PATIENCE = 60  # steps without a gain, for each meeting that has moved


class Standing(NamedTuple):
    unplaced: int
    moved: int
    cost: int  # with the price of moving


class Repair:
    def __init__(self, homes: Homes, kept: Collection[int], goal: Goal, seed: int) -> None:
        """`kept` are the meetings whose homes are still legal."""
        self._homes, self._goal, self._random = homes, goal, np.random.default_rng(seed)
        self._model = model = homes.model
        self._state = new_state(model)
        self._load(blank_chromosome(model))
        staying = model.placeable[np.isin(model.placeable, list(kept))]
        graft(model, self._state, homes.genes, staying)
        self.genes, self.standing = self._state.genes.copy(), self._standing()
        self._is_filling, self._fraction = True, 0.0  # of the budget

    @property
    def soft(self) -> float:
        return (self.standing.cost - self._homes.price(self.genes)) / SCALE

    def run(self, settings: Settings, report: Callable[[Progress], None], cancel: Event) -> Array:
        budget, steps, began = budget_for(settings, cancel), self.steps(), time.monotonic()
        for generation in count(1):
            is_over = not all(next(steps, False) is None for _ in budget.slices(1))
            fraction = budget.progress(generation)
            unplaced, soft = self.standing.unplaced, self.soft
            report(Progress(generation, time.monotonic() - began, fraction, unplaced, soft, soft))
            if is_over or fraction >= 1 or (settings.first and not self._is_filling):
                break
            self._fraction = fraction
        return self.genes

    def steps(self) -> Iterator[None]:
        """Yields every few milliseconds. It ends when fewer moves have long been sought in vain."""
        stalled = 0
        for attempt in count():
            if self._fraction >= LATEST_FILLING or self._goal.is_reached(self.genes, stalled):
                break
            unplaced = self.standing.unplaced
            yield from self._fill(2**attempt)
            stalled = stalled + 1 if self.standing.unplaced == unplaced else 0
        self._is_filling, self._model = False, set_aside(self._model, self.genes)
        idle = 0
        while idle < PATIENCE * len(strays := self._strays(self.genes)):
            moved = self.standing.moved
            self._bring_back(strays)
            idle = idle + 1 if self.standing.moved == moved else 0
            yield

    def _fill(self, slices: int) -> Iterator[None]:
        model, state, unit = self._model, self._state, self._homes.unit
        self._load(self.genes)
        open_pool(model, state)
        for _, rough in zip(range(slices), changing_tactics(self._random), strict=False):
            gently = GENTLE, COOL * unit, CARE / unit
            manner = gently if self._fraction < GENTLE_SHARE else (rough, SCALDING * unit, 0.0)
            fewest = clear_conflicts(model, state, *manner, STEPS_A_SLICE)
            if fewest == 0 or self._fraction >= LATEST_FILLING:
                break
            yield
        self._load(state.fullest.copy())
        self._keep_if_better()
        yield

    def _bring_back(self, strays: Array) -> None:
        model, state, random, unit = self._model, self._state, self._random, self._homes.unit
        size = min(len(strays), random.geometric(0.2) + 1)
        taken = np.isin(model.meetings["leader"], random.choice(strays, size, replace=False))
        genes = self.genes.copy()
        if is_rebuilt := random.random() < 0.7:
            genes["start"][taken] = NONE
        self._load(genes)
        open_pool(model, state)
        if is_rebuilt and clear_conflicts(
            model, state, GENTLE, COOL * unit, CARE / unit, STEPS_A_MEETING * size
        ):
            return
        for temperature in (0.0,) if is_rebuilt else (WARM * unit, COOL * unit, 0.0):
            if len(focus := self._strays(state.genes)):
                moves = min(MOVES_A_MEETING * len(focus), MOST_MOVES)
                anneal(model._replace(placeable=focus), state, temperature, moves)
        self._keep_if_better()

    def _strays(self, genes: Array) -> Array:
        """The leaders of the placed meetings that have moved, or had no place before."""
        is_stray = self._homes.moved(genes) | (self._homes.genes["start"] == NONE)
        leaders = self._model.meetings["leader"][is_stray & (genes["start"] != NONE)]
        return np.unique(leaders).astype(np.int64)

    def _load(self, genes: Array) -> None:
        load(self._model, self._state, genes, int(self._random.integers(2**63)))
        is_home = genes["start"] == self._homes.genes["start"]
        self._state.genes["weight"] = np.where(is_home & (genes["start"] != NONE), AT_HOME, 1)

    def _standing(self) -> Standing:
        genes = self._state.genes
        moved = int(self._homes.moved(genes).sum())
        return Standing(count_unplaced(genes), moved, soft_cost(self._model, self._state))

    def _keep_if_better(self) -> None:
        if (standing := self._standing()) <= self.standing:
            self.genes, self.standing = self._state.genes.copy(), standing
