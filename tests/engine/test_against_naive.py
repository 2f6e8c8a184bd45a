"""The scorer and the kernels' running score, each against the naive evaluator."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scheduler import score
from scheduler.editing.settling import settled
from scheduler.encoding.checks import Checks
from scheduler.encoding.packing import Encoding
from scheduler.kernels.annealing import anneal
from scheduler.kernels.clearing import clear_conflicts, open_pool
from scheduler.kernels.grafting import graft
from scheduler.kernels.model import SCALE, blank_chromosome
from scheduler.kernels.placing import load, soft_cost
from scheduler.kernels.state import new_state
from scheduler.kernels.unsettling import unsettle
from scheduler.ledger import Ledger
from scheduler.problem import Index
from scheduler.rules import KINDS
from scheduler.scoring import Scorer
from scheduler.search.operators import CAREFUL
from scheduler.study import Study
from scheduler.timetable import score_spots
from tests.engine.strategies import a_share, each_mix, placements, problems
from tests.naive import evaluate

DERIVED = ("occupants", "busy", "totals", "waiting", "room_layers", "room_occupants", "set_uses")


@each_mix
@a_share
@given(st.data())
def test_any_placements_score_as_the_naive_evaluator_says(kinds, data):
    problem = data.draw(problems(kinds))
    chosen = data.draw(placements(problem))
    result = score(problem, chosen)
    expected = evaluate(problem, chosen)
    assert (result.unplaced, result.hard, result.soft) == pytest.approx(tuple(expected), abs=1e-3)


@each_mix
@a_share
@given(st.data())
def test_scoring_only_what_changed_gives_the_same_as_scoring_all(kinds, data):
    problem = data.draw(problems(kinds))
    whole = Study(problem)
    was, goal = (whole.index.spots(data.draw(placements(problem))) for _ in range(2))
    old, new = (
        whole.with_rules(rule for rule in problem.rules if data.draw(st.integers(0, 3)) < 3)
        for _ in range(2)
    )
    was, _ = settled(old.bonds, was)
    costs = score_spots(old, was).rules
    assert settled(new.bonds, was, Ledger(old, was, new, was).in_doubt) == settled(new.bonds, was)
    for number in (None, *was, *goal):
        now = {key: spot for key, spot in (was | {number: goal.get(number)}).items() if spot}
        afresh = Scorer(Study(new.problem).checks, now).rule_costs()
        assert Ledger(old, was, new, now).rule_costs(costs) == afresh


@pytest.mark.parametrize("kind", KINDS)
@a_share
@given(st.data())
def test_a_hard_rule_never_gets_worse_when_a_meeting_leaves(kind, data):
    problem = data.draw(problems(kinds=[kind], weights=[None]))
    chosen = data.draw(placements(problem))

    def units(kept):
        return np.array([r.units for r in score(problem, kept).rules if r.rule is not None])

    before = units(chosen)
    for leaving in chosen:
        assert (units([p for p in chosen if p is not leaving]) <= before).all()


@each_mix
@a_share
@given(st.data(), st.integers(0, 1000))
def test_the_search_keeps_every_hard_rule_and_knows_its_cost(kinds, data, seed):
    problem = data.draw(problems(kinds))
    index = Index(problem)
    encoding = Encoding(Checks(index))
    model, state, fresh = encoding.model, new_state(encoding.model), new_state(encoding.model)
    if not len(model.placeable):
        return

    def check(running_cost):
        naive = evaluate(problem, index.placements(encoding.spots(state.genes)))
        assert naive.hard == 0
        assert running_cost / SCALE == pytest.approx(naive.soft, abs=1e-3)
        load(model, fresh, state.genes, seed=0)
        for name in DERIVED:
            assert np.array_equal(getattr(state, name), getattr(fresh, name)), name

    load(model, state, blank_chromosome(model), seed)
    open_pool(model, state)
    clear_conflicts(model, state, CAREFUL, 1e12, 0.0, 60)
    donor, cost = state.genes.copy(), soft_cost(model, state)
    check(cost)
    for temperature in (np.inf, float(SCALE)):
        cost += anneal(model, state, temperature, 500)
        check(cost)
    unsettle(model, state, model.placeable)
    open_pool(model, state)
    clear_conflicts(model, state, CAREFUL, float(SCALE), 2 / SCALE, 60)
    check(soft_cost(model, state))
    graft(model, state, donor, model.placeable[::2].copy())
    check(soft_cost(model, state))
