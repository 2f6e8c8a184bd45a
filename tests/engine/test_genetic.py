"""The genetic library, on problems that are no timetables."""

import runpy
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import pytest

from scheduler import genetic as ga
from scheduler.genetic import Fitness
from tests.paths import ROOT


def bits(text):
    return np.array(list(map(int, text)))


def gather_ones(stop, seed=0, size=20, length=30, spread=map, **breeding):
    """The last generation; and the genes and the lowest cost of each."""
    random, history = np.random.default_rng(seed), []
    operators = {"select": ga.roulette(), "cross": ga.uniform, "mutate": ga.per_gene(0.05, ga.flip)}
    last = ga.evolve(
        ga.Population.of(random.integers(0, 2, (size, length)), random),
        lambda genes, _: Fitness(soft=length - genes.sum()),
        ga.Breeding(**operators | breeding),
        stop,
        lambda now: history.append((now.population.genes.tolist(), min(now.population.fitness))),
        spread,
    )
    return last, *zip(*history, strict=True)


def test_the_textbook_roulette():
    draws = SimpleNamespace(random=iter(np.array([79, 44, 9, 74, 44, 86, 48, 23]) / 100).__next__)
    gains, spin = np.array([7, 6, 8, 3, 4, 5, 8, 5]), ga.roulette(ga.negated)
    assert [spin(-gains, draws) + 1 for _ in range(8)] == [7, 3, 1, 7, 3, 7, 4, 2]


def test_the_textbook_cut():
    one, other = bits("001100111010"), bits("101011011011")
    assert ga.splice(one, other, [4]).tolist() == bits("001111011011").tolist()
    assert ga.splice(other, one, [4]).tolist() == bits("101000111010").tolist()


def test_the_textbook_shares_of_errors():
    shares = ga.shares(np.array([84, 24, 26, 133, 28]), ga.inverse)
    assert (100 * shares).round(1).tolist() == [8.8, 30.8, 28.4, 5.6, 26.4]


@pytest.mark.parametrize(
    ("select", "costs", "chances"),
    [
        (ga.roulette(), [303, 300, 304, 304], [0.2, 0.8, 0, 0]),
        (ga.roulette(), [5, 5], [0.5, 0.5]),
        (ga.roulette(ga.inverse), [0, 3, 0], [0.5, 0, 0.5]),
        (ga.monte_carlo(ga.inverse), [1, 2, 2], [0.5, 0.25, 0.25]),
        (ga.monte_carlo(), [5, 5], [0.5, 0.5]),
        (ga.tournament(2), [3, 1, 2], [0, 2 / 3, 1 / 3]),
        (ga.tournament(9), [3, 1, 2], [0, 1, 0]),
        (ga.truncation(0.5), [4, 1, 3, 2], [0, 0.5, 0, 0.5]),
    ],
)
def test_each_selection_picks_with_its_own_chances(select, costs, chances):
    random = np.random.default_rng(0)
    picks = [select(np.array(costs, float), random) for _ in range(2000)]
    assert np.bincount(picks, minlength=len(costs)) / 2000 == pytest.approx(chances, abs=0.03)


def test_a_worth_below_zero_is_refused():
    with pytest.raises(ValueError, match="0 or more"):
        ga.shares(np.array([-1.0, 2.0]), ga.inverse)


def test_selection_ranks_hard_cost_first_and_then_promise():
    population = ga.Population.of(np.zeros((3, 1)), np.random.default_rng(0))
    population.fitness = [Fitness(1, 0), Fitness(0, 50, promise=90), Fitness(0, 70)]
    assert population.ranking() == [2, 1, 0]
    assert population.mean_soft() == 60


@pytest.mark.parametrize(("points", "length", "cuts"), [(1, 9, 1), (4, 9, 4), (4, 3, 2), (1, 1, 0)])
def test_a_child_changes_parent_at_each_cut(points, length, cuts):
    random = np.random.default_rng(0)
    for _ in range(20):
        child = ga.n_point(points)(np.zeros(length), np.ones(length), random)
        assert np.count_nonzero(np.diff(child)) == cuts


def test_uniform_crossover_and_mutation_treat_each_gene_alone():
    random, genes = np.random.default_rng(0), np.zeros(10_000, int)
    assert np.diff(ga.uniform(genes, genes + 1, random)).var() == pytest.approx(0.5, abs=0.02)
    ga.per_gene(0.1, ga.flip)(genes, random)
    assert genes.mean() == pytest.approx(0.1, abs=0.01)


def test_neighbouring_reals_are_one_flip_apart():
    assert ga.as_reals(bits("00011110"), 4, least=-3, most=3).tolist() == [-3, -1, 1, 3]


@pytest.mark.parametrize(("rate", "expected"), [(0, 0), (0.3, 300), (1, 1000)])
def test_the_crossover_rate_is_the_share_of_children_with_two_parents(rate, expected):
    crossed = []

    def cross(one, other, _):
        crossed.append(one)
        return other

    gather_ones(ga.after(generations=51), cross=cross, crossover_rate=rate, elite=0)
    assert len(crossed) == pytest.approx(expected, rel=0.15)


@pytest.mark.parametrize(("elite", "is_kept"), [(0.01, True), (0, False)])
def test_only_elitism_never_loses_the_fittest(elite, is_kept):
    wild = ga.per_gene(0.3, ga.flip)
    last, _, lowest = gather_ones(ga.after(generations=30), elite=elite, mutate=wild)
    assert (list(lowest) == sorted(lowest, reverse=True)) == is_kept
    assert last.best == min(lowest)


def test_a_duplicate_is_mutated_again_but_not_for_ever():
    stop, copies = ga.after(generations=20), {"select": ga.truncation(0.1), "crossover_rate": 0}
    _, generations, _ = gather_ones(stop, **copies)
    assert {len(set(map(tuple, genes))) for genes in generations} == {20}
    assert gather_ones(stop, length=2, **copies)[0].number == 20


def test_each_child_is_repaired_after_its_mutation():
    _, generations, _ = gather_ones(
        ga.after(generations=2), elite=0, repair=lambda genes, _: genes[:3].fill(0)
    )
    assert {tuple(genes[:3]) for genes in generations[1]} == {(0, 0, 0)}


def test_each_stop_rule_stops_when_it_first_holds():
    *_, lowest = gather_ones(ga.on_target(Fitness(soft=3)))
    assert lowest[-1].soft <= 3 < lowest[-2].soft
    *_, lowest = gather_ones(ga.on_stagnation(7))
    assert lowest[-9] > lowest[-8] == lowest[-1]
    _, generations, _ = gather_ones(ga.on_convergence(1.5), elite=0.8)
    spreads = [np.sum(genes, axis=1).max() - np.sum(genes) / 20 for genes in generations]
    assert spreads[-1] <= 1.5 < min(spreads[:-1])
    assert gather_ones(ga.after(seconds=0.05))[0].seconds >= 0.05
    assert gather_ones(ga.any_of(ga.after(seconds=60), ga.after(generations=4)))[0].number == 4


def test_a_seed_gives_the_same_generations_on_threads():
    stop = ga.after(generations=10)
    with ThreadPoolExecutor(3) as pool:
        assert gather_ones(stop)[1] == gather_ones(stop, spread=pool.map)[1]
    assert gather_ones(stop)[1] != gather_ones(stop, seed=1)[1]


def output_of(example, capsys):
    script = ROOT / "examples" / f"{example}.py"
    assert len(script.read_text(encoding="utf-8").splitlines()) <= 40
    runpy.run_path(str(script))
    return capsys.readouterr().out.strip()


@pytest.mark.parametrize(
    ("example", "answer"),
    [
        ("most_ones", "64 ones"),
        ("phrase", "No clashes today!"),
        (
            "extremes",
            "The minimum is 0.000, at (0.000, 0.000).\nThe maximum is 32.000, at (4.000, 4.000).",
        ),
        ("xor_network", "0 xor 0 = 0.0\n0 xor 1 = 1.0\n1 xor 0 = 1.0\n1 xor 1 = 0.0"),
        # Each project's least, and then the most for each in the order of their returns.
        ("budget", "20 5 15 3 10 5 6 18 2 16 returns 782"),
    ],
)
def test_an_example_reaches_its_known_answer(example, answer, capsys):
    assert output_of(example, capsys) == answer


def test_the_manual_shows_an_example_as_it_is():
    example = (ROOT / "examples" / "most_ones.py").read_text(encoding="utf-8")
    assert example in (ROOT / "docs" / "algorithm.md").read_text(encoding="utf-8")


def test_the_equation_is_solved(capsys):
    a, b, c, d = map(int, output_of("equation", capsys).split())
    assert a + 2 * b + 3 * c + 4 * d == 30


def test_the_tour_visits_each_city_once_by_the_shortest_way(capsys):
    length, cities = output_of("tour", capsys).split(":")
    assert (length, sorted(map(int, cities.split()))) == (
        f"{60 * np.sin(np.pi / 30):.3f}",
        list(range(30)),
    )
