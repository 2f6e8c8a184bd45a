"""Find the shortest tour of 30 cities. They lie on a circle, so it goes once around."""

import numpy as np

from scheduler import genetic as ga

CITIES = np.exp(2j * np.pi * np.arange(30) / 30)  # points as complex numbers


def length(tour):
    return abs(CITIES[tour] - CITIES[np.roll(tour, 1)]).sum()


def cross(one, other, random):
    """The start of one tour, and then the remaining cities in the other's order."""
    start = one[: random.integers(1, len(one))]
    return np.append(start, other[~np.isin(other, start)])


def mutate(tour, random):
    """Begin anywhere, and reverse the first stretch."""
    tour[:] = np.roll(tour, random.integers(len(tour)))
    end = random.integers(len(tour))
    tour[:end] = tour[:end][::-1]


random = np.random.default_rng(0)
last = ga.evolve(
    ga.Population.of(np.array([random.permutation(30) for _ in range(60)]), random),
    assess=lambda tour, _: ga.Fitness(soft=length(tour)),
    breeding=ga.Breeding(ga.tournament(2), cross, mutate, crossover_rate=0.3, elite=0.3),
    stop=ga.on_stagnation(100),
)
print(f"{length(last.best_genes):.3f}:", *last.best_genes)
