"""The genetic loop. It is handed its operators and knows nothing of what the genes mean."""

import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from numpy.random import Generator

from scheduler.genetic.breeding import Breeding
from scheduler.genetic.population import Fitness, Genes, Population


@dataclass(frozen=True)
class Generation:
    number: int
    seconds: float
    population: Population
    best: Fitness  # of all generations so far
    best_genes: Genes


Assess = Callable[[Genes, Generator], Fitness]
Stop = Callable[[Generation], bool]
Map = Callable[[Assess, Iterable[Genes], Iterable[Generator]], Iterator[Fitness]]


def evolve(
    population: Population,
    assess: Assess,
    breeding: Breeding,
    stop: Stop,
    report: Callable[[Generation], None] = lambda generation: None,
    spread: Map = map,
) -> Generation:
    """Assess all and breed the next generation, until told to stop.

    `assess` may first improve the genes in place. `spread` calls it for each chromosome; a thread
    pool's `map` does so side by side.
    """
    started, number = time.monotonic(), 0
    best: tuple[Fitness, Genes] | None = None
    while True:
        population.fitness = list(spread(assess, population.genes, population.streams))
        fittest = min(population.fitness)
        if best is None or fittest < best[0]:
            best = fittest, population.genes[population.fitness.index(fittest)].copy()
        number += 1
        generation = Generation(number, time.monotonic() - started, population, *best)
        report(generation)
        if stop(generation):
            return generation
        breeding.renew(population)
