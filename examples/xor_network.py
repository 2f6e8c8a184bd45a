"""Train a network of two hidden neurons and one output on XOR: nine weights from -10 to 10."""

import numpy as np

from scheduler import genetic as ga

INPUTS, WANTED = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]), np.array([0, 1, 1, 0])


def outputs(bits):
    def neuron(weights, one, other):
        return 1 / (1 + np.exp(-(weights[0] * one + weights[1] * other + weights[2])))

    left, right, last = ga.as_reals(bits, 9, least=-10, most=10).reshape(3, 3)
    return neuron(last, neuron(left, *INPUTS.T), neuron(right, *INPUTS.T))


random = np.random.default_rng(0)
last = ga.evolve(
    ga.Population.of(random.integers(0, 2, (100, 9 * 8)), random),
    assess=lambda bits, _: ga.Fitness(soft=np.sum((outputs(bits) - WANTED) ** 2)),
    breeding=ga.Breeding(ga.tournament(2), ga.n_point(2), ga.per_gene(0.1, ga.flip), elite=0.2),
    stop=ga.any_of(ga.on_target(ga.Fitness(soft=0.001)), ga.after(generations=1000)),
)
for (one, other), output in zip(INPUTS, outputs(last.best_genes), strict=True):
    print(f"{one} xor {other} = {output:.1f}")
