"""The conflict-clearing mutation: unplaced meetings wait in a pool and force their way in.

A meeting gains weight whenever it meets resistance, and may only evict about its own weight.
So the meetings that are hard to place end up keeping their places.
"""

from typing import NamedTuple

import numpy as np

from scheduler.kernels.annealing import anneal
from scheduler.kernels.compiling import entry, inlined, pasted
from scheduler.kernels.evicting import forget_noted, retract, weight_of
from scheduler.kernels.inserting import insert, note_clashes, tied_start
from scheduler.kernels.model import HEAVIEST, NONE, Array, Model, listed, spanned
from scheduler.kernels.state import State, below, fraction

LONGEST_EXILE = 3  # steps before a meeting may return to the start that it was evicted from
DEBT = 2  # temperatures that a shake pays for each unit left to unplaced meetings to mend
PROBED_PAIRS = 16  # of a meeting that count toward the bound of an option


class Tactics(NamedTuple):
    shakes: int  # swaps after each step that meets resistance
    slack: float  # of its own weight that a meeting may evict on top
    noise: float  # of its own weight, added at random to each option, against cycles
    on_top: float  # of the evicted are tried next; the others go anywhere in the pool


def open_pool(model: Model, state: State) -> None:
    """Gather the unplaced meetings, the heaviest on top."""
    leaders = model.placeable[state.genes["start"][model.placeable] == NONE]
    weights = state.genes["weight"][leaders] + model.meetings["anchor"][leaders]
    state.pool[: len(leaders)] = leaders[np.argsort(weights, kind="stable")]
    state.counters["pooled"] = len(leaders)
    state.counters["waiting"] = np.diff(model.meetings["tied"][leaders]).sum()
    state.counters["fewest_waiting"] = len(state.genes)


@entry
def clear_conflicts(
    model: Model, state: State, tactics: Tactics, temperature: float, care: float, steps: int
) -> int:
    """Insert from the open pool for so many steps.

    Returns the fewest meetings that the pool has held; `state.fullest` is that timetable.
    """
    counters = state.counters[0]
    counters.care, counters.debt = care, DEBT * temperature
    for _ in range(steps):
        if counters.pooled == 0:
            break
        counters.steps += 1
        if not _step(model, state, tactics, state.pool[counters.pooled - 1]):
            anneal(model, state, temperature, tactics.shakes)
    _keep_if_fullest(state)
    counters.debt = 0
    return int(counters.fewest_waiting)


@pasted
def _step(model: Model, state: State, tactics: Tactics, leader: int) -> bool:
    """Insert the meeting on top of the pool, unless it is too light. True if nothing resisted."""
    counters, gene = state.counters[0], state.genes[leader]
    tied = listed(model, model.meetings[leader].tied)
    counters.inserting = NONE
    limit = weight_of(model, state, leader) * (1 + tactics.slack) + 2
    counters.inserting = leader
    for meeting in tied:
        variants = model.meetings[meeting].variants
        state.genes[meeting].variant = variants[0] + below(state, variants[1] - variants[0])
    count = _list_options(model, state, leader, limit, tactics.noise * gene.weight)
    chosen = _lightest_option(model, state, leader, limit, count)
    if chosen != NONE:
        if state.options[chosen].bound > 0:
            _keep_if_fullest(state)
        if _try(model, state, leader, chosen, limit) == np.inf:
            retract(model, state, leader)
    counters.pooled -= 1
    counters.waiting -= len(tied)
    if gene.start != NONE and counters.evicted == 0:
        return True
    gene.weight = min(gene.weight + model.meetings[leader].duration * len(tied), HEAVIEST)
    if gene.start == NONE:
        _return_to_pool(model, state, leader, tactics.on_top)
    for other in state.evicted[: counters.evicted]:
        state.exiles[other].until = counters.steps + 1 + below(state, LONGEST_EXILE)
        _return_to_pool(model, state, other, tactics.on_top)
    return False


@pasted
def _lightest_option(model: Model, state: State, leader: int, limit: float, count: int) -> int:
    """The place with the least burden, noise included, of those whose burden is below the limit.

    Places are tried for real in the order of their bounds, and only while they can still win.
    The winner's bound becomes its true burden.
    """
    best, lightest = NONE, np.inf
    for _ in range(count):
        trial = _lowest_bound(state.options[:count])
        option = state.options[trial]
        if option.bound >= lightest:
            break
        to_win = max(lightest - option.noise, min(lightest, 1))  # no eviction weighs less than 1
        burden = _try(model, state, leader, trial, min(limit, to_win))
        if state.counters[0].evicted:
            burden += option.noise
        retract(model, state, leader)
        option.bound = np.inf
        if burden < lightest:
            best, lightest = trial, burden
    if best != NONE:
        state.options[best].bound = lightest
    return best


@inlined
def _list_options(model: Model, state: State, leader: int, limit: float, noise: float) -> int:
    """Clashes give each place a cheap lower bound of its burden. Returns how many are listed."""
    counters, gene, count = state.counters[0], state.genes[leader], 0
    exile = state.exiles[leader]
    barred = exile.start if counters.steps <= exile.until else NONE
    for variant in spanned(model.meetings[leader].variants):
        gene.variant = variant
        for position in listed(model, model.variants[variant].positions):
            forget_noted(state)
            for meeting in listed(model, model.meetings[leader].tied):
                if counters.burden < limit:
                    start = tied_start(model, meeting, position)
                    note_clashes(model, state, meeting, start, PROBED_PAIRS)
            start = tied_start(model, leader, position)
            if counters.burden >= limit or _only_swaps_twins(model, state, variant, start):
                continue
            place = below(state, count + 1)  # shuffled, so that ties fall at random
            state.options[count] = state.options[place]
            option, count = state.options[place], count + 1
            option.variant, option.position = variant, position
            option.noise = np.inf if start == barred else noise * fraction(state)
            option.bound = counters.burden + (option.noise if counters.evicted else 0)
    forget_noted(state)
    return count


@inlined
def _only_swaps_twins(model: Model, state: State, variant: int, start: int) -> bool:
    if state.counters[0].evicted != 1:
        return False
    other = state.genes[state.evicted[0]]
    is_twin = model.variants[other.variant].twins == model.variants[variant].twins
    return bool(is_twin and other.start == start)


@pasted
def _try(model: Model, state: State, leader: int, option: int, limit: float) -> float:
    state.genes[leader].variant = state.options[option].variant
    for meeting in listed(model, model.meetings[leader].tied):
        state.genes[meeting].rooms[:] = NONE
    return insert(model, state, leader, state.options[option].position, limit)


@inlined
def _lowest_bound(options: Array) -> int:
    lowest = 0
    for place in range(1, len(options)):
        if options[place].bound < options[lowest].bound:
            lowest = place
    return lowest


@inlined
def _return_to_pool(model: Model, state: State, leader: int, on_top: float) -> None:
    counters = state.counters[0]
    is_on_top = fraction(state) <= on_top
    place = counters.pooled if is_on_top else below(state, counters.pooled + 1)
    state.pool[counters.pooled] = state.pool[place]
    state.pool[place] = leader
    counters.pooled += 1
    counters.waiting += len(listed(model, model.meetings[leader].tied))


@inlined
def _keep_if_fullest(state: State) -> None:
    counters = state.counters[0]
    if counters.waiting <= counters.fewest_waiting:
        counters.fewest_waiting = counters.waiting
        for meeting in range(len(state.genes)):
            state.fullest[meeting] = state.genes[meeting]
