"""How timetables breed. Every operator ends in a graft, so that no child breaks a hard rule."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.random import Generator

from scheduler import genetic
from scheduler.genetic import Breeding, Population
from scheduler.kernels.model import Array
from scheduler.search.clusters import clusters
from scheduler.search.operators import Operators
from scheduler.search.settings import Strategy

TRUNCATION = 0.5  # the share that breeds
FIRST_RATE, LOWEST_RATE, HIGHEST_RATE = 0.5, 0.05, 0.9  # of crossover, once one has been tried
REWARD, PENALTY = 1.2, 0.8


class Mating:
    def __init__(self, strategy: Strategy, operators: Operators) -> None:
        self.strategy, self.operators = strategy, operators
        self.crossovers = self.gains = 0  # so far, and those that beat their parent
        self.rate = FIRST_RATE if strategy.crossover_rate is None else strategy.crossover_rate
        self._clusters: Array | None = None
        self._history: list[list[Any]] = []  # each one's promise, in each generation of a stride
        selections = {
            "tournament": genetic.tournament(strategy.tournament_size),
            "roulette": genetic.roulette(),
            "monte_carlo": genetic.monte_carlo(),
            "truncation": genetic.truncation(TRUNCATION),
        }
        self.breeding = Breeding(
            select=selections[strategy.selection],
            cross=self._cross_clusters if strategy.crossover == "cluster" else self._cross_blindly,
            mutate=self._mutate,
            repair=operators.repair,
        )

    def learn(self, population: Population) -> None:
        """Cross more often while crossed children beat their parents, and else more seldom."""
        costs = population.costs()
        for child, parent in population.crossed.items():
            is_gain = bool(costs[child] < costs[parent])
            self.crossovers, self.gains = self.crossovers + 1, self.gains + is_gain
            if self.strategy.crossover_rate is None:
                rate = self.rate * (REWARD if is_gain else PENALTY)
                self.rate = min(max(rate, LOWEST_RATE), HIGHEST_RATE)

    def pace(self, population: Population, stride: int) -> None:
        """While cooling, breed once in a stride of generations, by the promise of them all.

        More often, all would soon descend from one, long before their differences had settled.
        """
        breeding, promises = self.breeding, [own.promise for own in population.fitness]
        is_cooling = None not in promises
        # Until then the soft cost, by which clusters are chosen, is a matter of chance.
        automatic = (self.rate if self.crossovers else 1) if is_cooling else 0
        chosen = self.strategy.crossover_rate
        breeding.crossover_rate = automatic if chosen is None else chosen
        self._history = [*self._history, promises] if is_cooling else []
        breeding.elite = 1 if 0 < len(self._history) < stride else self.strategy.elite
        if len(self._history) >= stride:
            means = zip(population.fitness, np.mean(self._history, axis=0), strict=True)
            population.fitness = [replace(own, promise=mean) for own, mean in means]
            self._history = []

    def _cross_clusters(self, parent: Array, donor: Array, random: Generator) -> Array:
        """The parent, with the donor's one cluster that saves most, if any does."""
        operators = self.operators
        if self._clusters is None:
            self._clusters = clusters(operators.model, random)
        savings = operators.charges(parent, random) - operators.charges(donor, random)
        best = np.bincount(self._clusters, savings).argmax()
        return operators.graft(parent, donor, self._clusters == best, random)

    def _cross_blindly(self, parent: Array, donor: Array, random: Generator) -> Array:
        """The classical crossovers, which know nothing of what the genes mean."""
        cross = {
            "one_point": genetic.one_point,
            "n_point": genetic.n_point(self.strategy.crossover_points),
            "uniform": genetic.uniform,
        }[self.strategy.crossover]
        child = cross(parent, donor, random)
        return self.operators.graft(parent, child, child != parent, random)

    def _mutate(self, genes: Array, random: Generator) -> None:
        mutant = genes.copy()
        genetic.per_gene(self.strategy.mutation_rate, self._with_random_starts)(mutant, random)
        genes[:] = self.operators.graft(genes, mutant, mutant != genes, random)

    def _with_random_starts(self, genes: Array, random: Generator) -> Array:
        model = self.operators.model
        first, end = model.variants["starts"][genes["variant"]].T
        can_start = first < end
        genes["start"][can_start] = model.lists[random.integers(first[can_start], end[can_start])]
        return genes
