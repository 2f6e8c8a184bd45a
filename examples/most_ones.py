"""Find the string of 64 bits with the most ones."""

import numpy as np

from scheduler import genetic as ga

BITS = 64

random = np.random.default_rng(0)
last = ga.evolve(
    ga.Population.of(random.integers(0, 2, (40, BITS)), random),
    assess=lambda bits, _: ga.Fitness(soft=-bits.sum()),
    breeding=ga.Breeding(ga.roulette(), ga.one_point, ga.per_gene(1 / BITS, ga.flip)),
    stop=ga.any_of(ga.on_target(ga.Fitness(soft=-BITS)), ga.after(generations=500)),
)
print(last.best_genes.sum(), "ones")
