"""From one generation to the next: the elite stay, and children replace the others."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from scheduler.genetic.population import Costs, Genes, Population

Select = Callable[[Costs, Generator], int]
Cross = Callable[[Genes, Genes, Generator], Genes]
Change = Callable[[Genes, Generator], None]  # in place

MOST_MUTATIONS = 10  # of one child; a small problem may have no new chromosome left


@dataclass
class Breeding:
    select: Select
    cross: Cross
    mutate: Change
    repair: Change = lambda genes, random: None  # follows each mutation
    crossover_rate: float = 0.9
    elite: float = 0.05  # the share that stays; unless it is 0, at least the fittest does

    def renew(self, population: Population) -> None:
        parents, costs, random = population.genes.copy(), population.costs(), population.random
        ranking, kept = population.ranking(), max(self.elite > 0, int(self.elite * len(parents)))
        taken = {parents[place].tobytes() for place in ranking[:kept]}
        population.crossed = {}
        for place in ranking[kept:]:
            child, parent = population.genes[place], self.select(costs, random)
            child[:] = parents[parent]
            if len(parents) > 1 and random.random() < self.crossover_rate:
                mate = self.select(np.delete(costs, parent), random)
                child[:] = self.cross(child, parents[mate + (mate >= parent)], random)
                population.crossed[place] = parent
            for _ in range(MOST_MUTATIONS):
                self.mutate(child, random)
                self.repair(child, random)
                if child.tobytes() not in taken:
                    break
            taken.add(child.tobytes())
