"""Solve a + 2b + 3c + 4d = 30 in whole numbers from 1 to 30."""

import numpy as np

from scheduler import genetic as ga

random = np.random.default_rng(0)
last = ga.evolve(
    ga.Population.of(random.integers(1, 31, (20, 4)), random),
    assess=lambda numbers, _: ga.Fitness(soft=abs(numbers @ [1, 2, 3, 4] - 30)),
    breeding=ga.Breeding(
        ga.roulette(ga.inverse), ga.one_point, ga.per_gene(0.2, ga.integers(1, 30))
    ),
    stop=ga.any_of(ga.on_target(ga.Fitness(soft=0)), ga.after(generations=1000)),
)
print(*last.best_genes)
