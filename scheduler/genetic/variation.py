"""Crossovers and mutations for any array of genes."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.random import Generator

from scheduler.genetic.breeding import Change, Cross
from scheduler.genetic.population import Genes

Redraw = Callable[[Genes, Generator], Genes]  # new values for the genes that it is given


def splice(one: Genes, other: Genes, cuts: Sequence[int]) -> Genes:
    """Genes of one up to the first cut, of the other up to the next, and so on."""
    cuts_passed = np.searchsorted(np.sort(cuts), np.arange(len(one)), side="right")
    return np.where(cuts_passed % 2, other, one)


def n_point(points: int) -> Cross:
    def cross(one: Genes, other: Genes, random: Generator) -> Genes:
        joints = len(one) - 1
        cuts = 1 + random.choice(joints, min(points, joints), replace=False)
        return splice(one, other, cuts.tolist())

    return cross


one_point = n_point(1)


def uniform(one: Genes, other: Genes, random: Generator) -> Genes:
    return np.where(random.random(len(one)) < 0.5, other, one)


def per_gene(rate: float, redraw: Redraw) -> Change:
    """Each gene is redrawn with this probability."""

    def mutate(genes: Genes, random: Generator) -> None:
        struck = random.random(len(genes)) < rate
        genes[struck] = redraw(genes[struck], random)

    return mutate


def flip(bits: Genes, _random: Generator) -> Genes:
    return 1 - bits


def integers(least: int, most: int) -> Redraw:
    return lambda genes, random: random.integers(least, most, len(genes), endpoint=True)


def as_reals(bits: Genes, count: int, least: float, most: float) -> Genes:
    """Read a bit string as so many real numbers of equal length.

    They are in Gray code, in which the next number up or down is always one flip away.
    """
    binary = np.bitwise_xor.accumulate(bits.reshape(count, -1), axis=1)
    values = 2.0 ** np.arange(binary.shape[1])[::-1]
    reals: Genes = least + (most - least) * (binary @ values) / values.sum()
    return reals
