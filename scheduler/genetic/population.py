"""Chromosomes and their fitness."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

Genes = NDArray[Any]
Costs = NDArray[np.float64]


@dataclass(frozen=True, order=True)
class Fitness:
    """Lower is fitter, and no soft gain makes up for a hard loss. To maximise, negate."""

    hard: int = 0
    soft: float = 0
    # What selection judges in place of `soft`, where that is too noisy to breed by.
    promise: float | None = field(default=None, compare=False)


@dataclass
class Population:
    genes: Genes  # [chromosome, gene]
    streams: list[Generator]  # one a chromosome, so that threads cannot change the outcome
    random: Generator  # for breeding
    fitness: list[Fitness] = field(default_factory=list)
    crossed: dict[int, int] = field(default_factory=dict)  # such children, and their first parents

    @classmethod
    def of(cls, genes: Genes, random: Generator) -> "Population":
        return cls(genes, random.spawn(len(genes)), random)

    def refill(self, genes: Genes, fitness: Fitness, size: int) -> None:
        """Make the population so many copies of one chromosome."""
        self.genes = np.stack([genes] * size)
        self.fitness = [Fitness(fitness.hard, fitness.soft)] * size
        self.streams, self.crossed = self.random.spawn(size), {}

    def costs(self) -> Costs:
        """One number for each chromosome, in which a hard unit outweighs any soft difference."""
        soft = np.array([own.soft if own.promise is None else own.promise for own in self.fitness])
        hard = np.array([own.hard for own in self.fitness])
        costs: Costs = soft + (hard - hard.min()) * (np.ptp(soft) + 1.0)
        return costs

    def ranking(self) -> list[int]:
        return list(map(int, np.argsort(self.costs(), kind="stable")))

    def mean_soft(self) -> float:
        """Of the chromosomes with the least hard cost; others' soft costs do not compare."""
        least = min(self.fitness).hard
        return float(np.mean([own.soft for own in self.fitness if own.hard == least]))
