"""Share a budget of 100 among ten projects, each within its limits, for the highest return."""

import numpy as np

from scheduler import genetic as ga

BUDGET = 100
RETURNS = np.array([7, 3, 9, 4, 12, 6, 2, 10, 5, 8])  # for each unit spent
LEAST = np.array([2, 5, 0, 3, 1, 4, 6, 0, 2, 1])
MOST = np.array([20, 25, 15, 30, 10, 20, 25, 18, 30, 16])


def repair(amounts, random):
    """Keep the limits, then add or take single units at random until the budget is met."""
    amounts[:] = amounts.clip(LEAST, MOST)
    while step := np.sign(BUDGET - amounts.sum()):
        amounts[random.choice(np.flatnonzero(amounts != (MOST if step > 0 else LEAST)))] += step


random = np.random.default_rng(0)
plans = random.integers(LEAST, MOST, (30, 10))
for plan in plans:
    repair(plan, random)
last = ga.evolve(
    ga.Population.of(plans, random),
    assess=lambda amounts, _: ga.Fitness(soft=-(amounts @ RETURNS)),
    breeding=ga.Breeding(
        ga.tournament(3), ga.uniform, ga.per_gene(0.1, ga.integers(0, 30)), repair
    ),
    stop=ga.on_stagnation(50),
)
print(*last.best_genes, "returns", last.best_genes @ RETURNS)
