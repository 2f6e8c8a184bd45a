"""Each operator and stop rule of the genetic library, at work on a timetable."""

from threading import Event

import numpy as np
import pytest

from scheduler import InputError, solve
from scheduler.demo import invent_faculty
from scheduler.encoding.checks import Checks
from scheduler.encoding.packing import Encoding
from scheduler.genetic import Fitness, Population
from scheduler.kernels.model import NONE
from scheduler.problem import Index
from scheduler.search.clusters import clusters
from scheduler.search.evolution import Evolution
from scheduler.search.settings import Settings
from scheduler.search.sizing import Sizing
from scheduler.search.stages import Cooling, Placing
from scheduler.study import Study
from tests.engine.building import lesson, problem
from tests.naive import evaluate

TERM = invent_faculty(120, seed=1).problem
STUDY = Study(TERM)
INDEX, ENCODING = STUDY.index, STUDY.encoding


def search(term=TERM, **settings):
    reports = []
    return solve(term, report=reports.append, **settings), reports


def evolution(**settings):
    return Evolution(STUDY, Settings(**settings), lambda _: None, Event(), None)


def counted(genes):
    return evaluate(TERM, INDEX.placements(ENCODING.spots(genes)))


@pytest.fixture(scope="module")
def parents():
    """The second is the better, so that it has a cluster worth taking."""
    return [evolution(generations=count, seed=count).run() for count in (2, 12)]


@pytest.fixture(scope="module")
def plain():
    return search(generations=10, population=6)


@pytest.mark.parametrize(
    "choice",
    [
        {"selection": "roulette"},
        {"selection": "monte_carlo"},
        {"selection": "truncation"},
        {"tournament_size": 1},
        {"elite": 0},
        {"crossover": "one_point"},
        {"crossover": "n_point", "crossover_points": 5},
        {"crossover": "uniform"},
        {"crossover_rate": 0},
        {"mutation_rate": 0.05},
    ],
    ids=str,
)
def test_each_choice_steers_the_search_to_another_good_timetable(choice, plain):
    timetable, reports = search(generations=10, population=6, **choice)
    assert evaluate(TERM, timetable.placements)[:2] == (0, 0)
    assert timetable.score.soft < reports[0].soft / 2
    assert timetable.placements != plain[0].placements
    assert {report.population for report in reports} == {6}


@pytest.mark.parametrize("crossover", ["cluster", "one_point", "n_point", "uniform"])
def test_a_child_has_genes_of_both_parents_and_breaks_no_rule(crossover, parents):
    breeding, random = evolution(crossover=crossover).mating.breeding, np.random.default_rng(0)
    one, other = parents
    child = breeding.cross(one, other, random)
    is_placed = child["start"] != NONE
    of_one, of_other = (child["start"] == parent["start"] for parent in parents)
    assert (of_one | of_other)[is_placed].all()
    assert (of_one & ~of_other).any()
    assert (of_other & ~of_one).any()
    assert counted(child).hard == 0


def test_mutation_moves_genes_and_repair_places_what_that_evicts(parents):
    breeding, random = evolution(mutation_rate=0.2).mating.breeding, np.random.default_rng(0)
    child = parents[0].copy()
    breeding.mutate(child, random)
    unplaced, hard, _ = counted(child)
    moved = np.count_nonzero(child["start"] != parents[0]["start"]) - unplaced
    assert (hard, unplaced > 0, 10 < moved < 40) == (0, True, True)
    breeding.repair(child, random)
    assert counted(child)[:2] == (0, 0)


def test_copies_of_one_timetable_breed_no_two_alike(parents):
    population = Population.of(np.stack([parents[0]] * 8), np.random.default_rng(0))
    population.fitness = [Fitness(0, 1)] * 8
    evolution().mating.breeding.renew(population)
    assert len({genes["start"].tobytes() for genes in population.genes}) == 8
    assert (population.genes[0] == parents[0]).all()


def test_no_mutation_moves_or_evicts_a_locked_meeting():
    lock = {
        "kind": "lock",
        "covers": "meetings",
        "only": ["A/1"],
        "parameters": {"slots": [(1, 2)]},
    }
    costly = {
        "kind": "unavailable",
        "covers": "groups",
        "weight": 1,
        "parameters": {"slots": [(1, 1)]},
    }
    lessons = lesson("A", groups=["7a"]), lesson("B", groups=["7a"], meetings=[2])
    term = problem(
        *lessons,
        lesson("C", groups=["7a"], meetings=[1, 1]),
        days=1,
        periods=3,
        rules=[lock, costly],
    )
    timetable, _ = search(term, generations=20, mutation_rate=1, elite=0, crossover="uniform")
    assert ("A/1", 2) in [(own.meeting, own.period) for own in timetable.placements]


def test_clusters_follow_the_groups():
    lessons = [lesson(f"{g}{n}", groups=[g], teachers=["Ada"]) for g in "AB" for n in range(4)]
    term = problem(*lessons, rules=[{"kind": "gaps", "covers": "groups", "weight": 1}])
    labels = clusters(Encoding(Checks(Index(term))).model, np.random.default_rng(0))
    assert len(set(labels[:4])) == len(set(labels[4:])) == 1 < len(set(labels))


@pytest.mark.parametrize(
    ("settings", "childs_cost", "rate"),
    [({}, 9, 0.05), ({}, 1, 0.9), ({"crossover_rate": 0.3}, 9, 0.3)],
)
def test_the_crossover_rate_follows_its_success_unless_it_is_set(settings, childs_cost, rate):
    mating, population = (
        evolution(**settings).mating,
        Population.of(np.zeros((2, 1)), np.random.default_rng(0)),
    )
    population.fitness, population.crossed = [Fitness(0, 5), Fitness(0, childs_cost)], {1: 0}
    for _ in range(30):
        mating.learn(population)
    assert (mating.rate, mating.crossovers) == (rate, 30)


def test_a_long_run_breeds_by_the_mean_promise_of_several_generations(parents):
    mating, population = (
        evolution(elite=0.5).mating,
        Population.of(np.stack(parents), np.random.default_rng(0)),
    )
    survivors = []
    for promises in ((1, 9), (1, 9), (6, 5)):
        population.fitness = [Fitness(0, 0, promise) for promise in promises]
        mating.pace(population, stride=3)
        mating.breeding.renew(population)
        survivors.append((population.genes == np.stack(parents)).all(axis=1).tolist())
    assert survivors == [[True, True], [True, True], [True, False]]


def test_a_cancelled_search_by_generations_still_cools(plain):
    cancel = Event()
    timetable = solve(
        TERM,
        generations=100_000,
        cancel=cancel,
        report=lambda now: now.generation == 4 and cancel.set(),
    )
    assert timetable.score.soft < 2 * plain[0].score.soft


@pytest.mark.parametrize(
    ("seconds", "threads", "sizes"),
    [(1, 1, [1, 1, 4]), (1, 3, [3, 3, 6]), (10, 1, [1, 5, 5]), (600, 2, [2, 64, 64])],
)
def test_the_population_grows_with_the_time_and_ends_with_at_least_four(seconds, threads, sizes):
    sizing = Sizing(ENCODING.model, Settings(seconds=seconds, threads=threads))
    cooling = Cooling.fitted(ENCODING.model, 0, is_stiff=False)
    assert [sizing.size(*when) for when in ((Placing(), 0), (cooling, 0), (cooling, 0.9))] == sizes


def test_a_default_search_breeds_four_chromosomes_and_crosses_some():
    last = search(invent_faculty().problem, threads=1)[1][-1]
    assert last.population >= 4
    assert last.crossovers > 0


def test_a_target_stops_the_search(plain):
    target = 2 * plain[0].score.soft
    _, reports = search(generations=10, population=6, target=target)
    assert reports[-1].soft <= target < reports[-2].soft


def test_stagnation_counts_only_once_cooled():
    _, reports = search(generations=60, stagnation=2)
    assert 32 <= len(reports) < 60
    assert reports[-3].soft == reports[-1].soft


def test_convergence_counts_only_once_cooled():
    assert len(search(generations=20, convergence=1e6)[1]) == 10


def test_a_population_that_is_too_large_for_the_term_is_refused():
    term = problem(*(lesson(f"X{n}", meetings=[1] * 100) for n in range(51)))
    with pytest.raises(InputError, match="With 5,100 meetings, the population can be at most 196"):
        solve(term, population=200)
