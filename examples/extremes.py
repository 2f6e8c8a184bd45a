"""Find the minimum and the maximum of x² + y² for x and y from 0 to 4, each in 16 bits."""

import numpy as np

from scheduler import genetic as ga


def lowest_point(sign):
    def assess(bits, _random):
        x, y = ga.as_reals(bits, 2, least=0, most=4)
        return ga.Fitness(soft=sign * (x**2 + y**2))

    random = np.random.default_rng(0)
    population = ga.Population.of(random.integers(0, 2, (30, 32)), random)
    breeding = ga.Breeding(ga.monte_carlo(), ga.n_point(2), ga.per_gene(0.03, ga.flip), elite=0.3)
    last = ga.evolve(population, assess, breeding, stop=ga.on_stagnation(50))
    return ga.as_reals(last.best_genes, 2, least=0, most=4)


for name, sign in (("minimum", 1), ("maximum", -1)):
    x, y = lowest_point(sign)
    print(f"The {name} is {x**2 + y**2:.3f}, at ({x:.3f}, {y:.3f}).")
