"""What the kernels do to one chromosome: improve it, graft genes onto it, or repair it."""

import threading
from collections.abc import Iterable, Iterator
from itertools import repeat, takewhile
from statistics import fmean

import numpy as np
from numpy.random import Generator

from scheduler.genetic import Fitness
from scheduler.kernels.annealing import anneal
from scheduler.kernels.clearing import Tactics, clear_conflicts, open_pool
from scheduler.kernels.grafting import graft
from scheduler.kernels.model import BANNED, SCALE, Array, Model
from scheduler.kernels.placing import load, soft_cost
from scheduler.kernels.state import LONG_CHAIN, SHORT_CHAIN, State, new_state
from scheduler.kernels.unsettling import unsettle
from scheduler.search.budget import Budget
from scheduler.search.goal import count_unplaced
from scheduler.search.stages import BOILING, Cooling, Placing, Rebuilding, Stage

# One kernel call: a few milliseconds on a faculty.
MOVES_A_SLICE = 5_000
STEPS_A_SLICE = 200
MOVES_A_REBUILD = 20_000
CLEARING_SHARE = 0.25  # of a mutation, once the search is cooling
# No one of these suits every problem, so the search draws one anew every few slices.
TACTICS = [
    Tactics(shakes=200, slack=0.3, noise=0.5, on_top=0.2),
    Tactics(shakes=40, slack=0.05, noise=0.1, on_top=0.5),
    Tactics(shakes=200, slack=0.0, noise=0.0, on_top=0.2),
]
SLICES_A_TACTIC = 10
CAREFUL = Tactics(shakes=40, slack=0.3, noise=0.5, on_top=0.2)
TRIAL_MOVES, TRIAL_CHAIN = 30, 8  # for each meeting, to see how freely they move
STIFF = 0.85  # if a smaller share of them moves


class Operators:
    def __init__(self, model: Model, budget: Budget) -> None:
        self.model, self.budget = model, budget
        self.stage: Stage = Placing()
        self.progress = 0.0
        self.fewest_unplaced = len(model.meetings)  # in any generation so far
        self.rounds = 1  # mutations that each thread does in a generation
        self._of_thread = threading.local()

    @property
    def hopeless(self) -> int:
        """The meetings that nothing tries to place."""
        model = self.model
        return len(model.meetings) - int(np.diff(model.meetings["tied"][model.placeable]).sum())

    @property
    def state(self) -> State:
        if not hasattr(self._of_thread, "state"):
            self._of_thread.state = new_state(self.model)
        state: State = self._of_thread.state
        return state

    @property
    def temperature(self) -> float:
        return self.stage.temperature(self.progress)

    def improve(self, genes: Array, random: Generator) -> Fitness:
        """The long mutation that every chromosome gets in every generation."""
        slices, promise = self.budget.slices(self.rounds), None
        self._load(genes, random)
        match self.stage:
            case Placing():
                self._clear(genes, slices, changing_tactics(random))
                if (
                    count_unplaced(genes) >= self.fewest_unplaced
                ):  # no record: walk on, and not back
                    genes[:] = self.state.genes
            case Rebuilding() as stage:
                self._rebuild(genes, slices, stage.care(self.progress), random)
            case Cooling() as stage:
                self._fill(genes, takewhile(lambda used: used < CLEARING_SHARE, slices), random)
                promise = self._anneal(genes, slices, stage.loosened(self.model, self.progress))
        return Fitness(count_unplaced(genes), self.charges(genes, random).sum() / SCALE, promise)

    def repair(self, genes: Array, random: Generator) -> None:
        """Clear a child's conflicts briefly, and shake it so that it is no mere copy."""
        self._load(genes, random)
        self._fill(genes, iter(()), random)
        anneal(self.model, self.state, self.temperature, len(genes))
        genes[:] = self.state.genes

    def graft(self, genes: Array, donor: Array, taken: Array, random: Generator) -> Array:
        """The genes with those of the donor that a mask takes. What is in their way is unplaced."""
        leaders = np.unique(self.model.meetings["leader"][taken & (genes != donor)])
        if len(leaders) == 0:
            return genes
        self._load(genes, random)
        graft(self.model, self.state, donor, random.permutation(leaders.astype(np.int64)))
        return self.state.genes.copy()

    def charges(self, genes: Array, random: Generator) -> Array:
        """Each meeting's part of the soft cost."""
        self._load(genes, random)
        soft_cost(self.model, self.state)
        return self.state.charges.copy()

    def _clear(
        self, genes: Array, slices: Iterator[float], tactics: Iterable[Tactics], care: float = 0.0
    ) -> bool:
        """Clear the state's conflicts, and give the genes the fullest result. True if all fit."""
        model, state = self.model, self.state
        open_pool(model, state)
        for own in tactics:
            fewest = clear_conflicts(model, state, own, self.temperature, care, STEPS_A_SLICE)
            if fewest == 0 or next(slices, None) is None:
                break
        genes[:] = state.fullest
        genes["weight"] = state.genes["weight"]
        return fewest == 0

    def _rebuild(
        self, genes: Array, slices: Iterator[float], care: float, random: Generator
    ) -> None:
        """Keep the cheapest rebuilt timetable; or one that is under way, to go on with it."""
        model, state, rebuilt, lowest = self.model, self.state, genes.copy(), None
        hopeless = self.hopeless
        for _ in slices:
            if count_unplaced(state.genes) <= hopeless:
                anneal(model, state, self.temperature, MOVES_A_REBUILD)
                state.genes["weight"] = 1
                unsettle(model, state, random.permutation(model.placeable))
            if self._clear(rebuilt, slices, repeat(CAREFUL), care):
                cost = soft_cost(model, state)
                if lowest is None or cost < lowest:
                    genes[:], lowest = rebuilt, cost
                if cost == 0:
                    return
            elif lowest is None:
                genes[:] = rebuilt

    def _fill(self, genes: Array, slices: Iterator[float], random: Generator) -> None:
        """Clear conflicts if meetings are unplaced, and keep the outcome if more of them fit."""
        if count_unplaced(genes) > self.hopeless:
            cleared = genes.copy()
            self._clear(cleared, slices, changing_tactics(random))
            if count_unplaced(cleared) < count_unplaced(genes):
                genes[:] = cleared
            genes["weight"] = cleared["weight"]
            self._load(genes, random)

    def _anneal(self, genes: Array, slices: Iterator[float], model: Model) -> float:
        """Returns the mean cost on the way, which says more than that of one hot moment."""
        costs, temperature = [soft_cost(model, self.state)], self.temperature
        for _ in slices:
            costs.append(costs[-1] + anneal(model, self.state, temperature, MOVES_A_SLICE))
        genes[:] = self.state.genes
        return fmean(costs[len(costs) // 3 :]) / SCALE

    def is_stiff(self, genes: Array, random: Generator) -> bool:
        """Whether blind swaps leave many meetings unmoved that are free to move.

        Among single periods that only must not clash, swaps reach far enough in any case.
        """
        model = self.model
        weights = (part["weight"] for part in (model.terms, model.pairs, model.tallies))
        if model.meetings["duration"].max() == 1 and not any(BANNED in own for own in weights):
            return False
        load(model, self.state, genes, int(random.integers(2**63)), TRIAL_CHAIN)
        anneal(model, self.state, BOILING, TRIAL_MOVES * len(model.placeable))
        free = model.placeable[model.meetings["anchor"][model.placeable] == 0]
        moved = self.state.genes["start"][free] != genes["start"][free]
        return bool(moved.sum() < STIFF * len(free))

    def _load(self, genes: Array, random: Generator) -> None:
        is_supple = isinstance(self.stage, Cooling) and not self.stage.is_stiff
        chain = SHORT_CHAIN if is_supple else LONG_CHAIN
        load(self.model, self.state, genes, int(random.integers(2**63)), chain)


def changing_tactics(random: Generator) -> Iterator[Tactics]:
    while True:
        yield from repeat(TACTICS[random.integers(len(TACTICS))], SLICES_A_TACTIC)
