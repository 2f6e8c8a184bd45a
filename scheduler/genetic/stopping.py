"""Rules for when to stop."""

import math

from scheduler.genetic.loop import Generation, Stop
from scheduler.genetic.population import Fitness


def on_target(target: Fitness) -> Stop:
    return lambda generation: generation.best <= target


def after(*, seconds: float = math.inf, generations: float = math.inf) -> Stop:
    return lambda generation: generation.seconds >= seconds or generation.number >= generations


def on_stagnation(generations: int) -> Stop:
    """When the best has not improved in so many generations, from the first that it is asked."""
    first_seen: dict[Fitness, int] = {}

    def stop(generation: Generation) -> bool:
        since = first_seen.setdefault(generation.best, generation.number)
        return generation.number - since >= generations

    return stop


def on_convergence(within: float) -> Stop:
    """When all have the same hard cost, and their mean soft cost is this close to the lowest."""

    def stop(generation: Generation) -> bool:
        fitness = generation.population.fitness
        fittest = min(fitness)
        excess = sum(own.soft - fittest.soft for own in fitness)
        return fittest.hard == max(fitness).hard and excess <= within * len(fitness)

    return stop


def any_of(*rules: Stop) -> Stop:
    return lambda generation: any(rule(generation) for rule in rules)
