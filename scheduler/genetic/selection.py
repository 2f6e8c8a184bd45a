"""Ways to choose a parent, given each chromosome's cost."""

import math
from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from scheduler.genetic.breeding import Select
from scheduler.genetic.population import Costs

Worth = Callable[[Costs], Costs]  # higher is fitter, and none is below 0


def above_worst(costs: Costs) -> Costs:
    """Tells 300 from 303 as well as 0 from 3."""
    margins: Costs = costs.max() - costs
    return margins


def inverse(costs: Costs) -> Costs:
    """For errors. Those of 0, if there are any, get everything."""
    return 1 / costs if costs.all() else (costs == 0).astype(float)


def negated(costs: Costs) -> Costs:
    """For gains, which were negated to make them costs."""
    return -costs


def shares(costs: Costs, worth: Worth) -> Costs:
    """Each chromosome's part of the wheel."""
    worths = worth(costs)
    if worths.min() < 0:
        raise ValueError("Selection in proportion to fitness needs worths of 0 or more.")
    return worths / worths.sum() if worths.any() else np.full(len(costs), 1 / len(costs))


def roulette(worth: Worth = above_worst) -> Select:
    """One spin of a wheel on which each has a sector in proportion to its worth."""

    def select(costs: Costs, random: Generator) -> int:
        ends = np.cumsum(shares(costs, worth))
        return int(np.searchsorted(ends, random.random() * ends[-1], side="right"))

    return select


def monte_carlo(worth: Worth = above_worst) -> Select:
    """Draw one and keep it with a probability in proportion to its worth, or else draw again."""

    def select(costs: Costs, random: Generator) -> int:
        chances = shares(costs, worth)
        while True:
            drawn = int(random.integers(len(costs)))
            if random.random() * chances.max() < chances[drawn]:
                return drawn

    return select


def tournament(size: int) -> Select:
    """The fittest of so many, drawn at random."""

    def select(costs: Costs, random: Generator) -> int:
        drawn = random.choice(len(costs), min(size, len(costs)), replace=False)
        return int(drawn[costs[drawn].argmin()])

    return select


def truncation(share: float) -> Select:
    """Any one of the fittest share."""

    def select(costs: Costs, random: Generator) -> int:
        return int(random.choice(np.argsort(costs)[: math.ceil(share * len(costs))]))

    return select
