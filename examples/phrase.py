"""Evolve a phrase of 17 characters from random ones."""

import numpy as np

from scheduler import genetic as ga

PHRASE = np.array(list(b"No clashes today!"))
any_character = ga.integers(ord(" "), ord("~"))

random = np.random.default_rng(0)
last = ga.evolve(
    ga.Population.of(np.array([any_character(PHRASE, random) for _ in range(60)]), random),
    assess=lambda text, _: ga.Fitness(soft=(text != PHRASE).sum()),
    breeding=ga.Breeding(ga.truncation(0.25), ga.uniform, ga.per_gene(0.05, any_character)),
    stop=ga.any_of(ga.on_target(ga.Fitness(soft=0)), ga.after(generations=1000)),
)
print("".join(map(chr, last.best_genes)))
