"""A small, seeded genetic algorithm for any problem whose chromosome is an array."""

from scheduler.genetic.breeding import Breeding
from scheduler.genetic.loop import Generation, evolve
from scheduler.genetic.population import Fitness, Population
from scheduler.genetic.selection import (
    above_worst,
    inverse,
    monte_carlo,
    negated,
    roulette,
    shares,
    tournament,
    truncation,
)
from scheduler.genetic.stopping import after, any_of, on_convergence, on_stagnation, on_target
from scheduler.genetic.variation import (
    as_reals,
    flip,
    integers,
    n_point,
    one_point,
    per_gene,
    splice,
    uniform,
)

__all__ = [
    "Breeding",
    "Fitness",
    "Generation",
    "Population",
    "above_worst",
    "after",
    "any_of",
    "as_reals",
    "evolve",
    "flip",
    "integers",
    "inverse",
    "monte_carlo",
    "n_point",
    "negated",
    "on_convergence",
    "on_stagnation",
    "on_target",
    "one_point",
    "per_gene",
    "roulette",
    "shares",
    "splice",
    "tournament",
    "truncation",
    "uniform",
]
