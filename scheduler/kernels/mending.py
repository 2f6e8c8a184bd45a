"""After an insertion, evicting until its patterns and tallies hold. No eviction breaks another."""

import numpy as np

from scheduler.kernels.compiling import inlined, kernel
from scheduler.kernels.evicting import evict_noted, note, weight_of
from scheduler.kernels.measures import day_units, week_units
from scheduler.kernels.model import BANNED, NONE, Entry, Model, listed, spanned
from scheduler.kernels.placing import day_change, hard_units, is_active, units_added
from scheduler.kernels.rooms import periods_of
from scheduler.kernels.state import State, fraction
from scheduler.kernels.tallies import is_counted, place_of, week_tally


@kernel
def mend(model: Model, state: State, meeting: int, limit: float) -> bool:
    """False if that cannot be done, or not with a burden below the limit."""
    gene, counters = state.genes[meeting], state.counters[0]
    for row in listed(model, model.meetings[meeting].strict_rows):
        for number in spanned(model.rows[row].terms):
            term = model.terms[number]
            while term.weight == BANNED and hard_units(state, term, state.totals[number], 0):
                victim, _ = _best_victim(model, state, number)
                if victim == NONE:
                    victim = _victim_of_lightest_day(model, state, term)
                if not _evict(model, state, victim, limit):
                    return False
    for number in listed(model, model.variants[gene.variant].tallies):
        tally = model.tallies[number]
        if tally.weight == BANNED and is_counted(model, tally, gene):
            while week_tally(model, state, tally, 1 << model.slots[gene.start].day):
                if not _evict(model, state, _tally_victim(model, state, tally, gene), limit):
                    return False
    if counters.care:
        _mend_or_pay(model, state, gene, limit)
    return bool(counters.burden < limit)


@kernel
def _evict(model: Model, state: State, victim: int, limit: float) -> bool:
    if victim == NONE or state.counters[0].burden + weight_of(model, state, victim) >= limit:
        return False
    note(model, state, victim)
    evict_noted(model, state)
    return True


@inlined
def _mend_or_pay(model: Model, state: State, gene: Entry, limit: float) -> None:
    """Where the gene adds to a soft pattern, evict if that is the lesser burden."""
    counters = state.counters[0]
    for row in listed(model, model.variants[gene.variant].pattern_rows):
        for number in spanned(model.rows[row].terms):
            term = model.terms[number]
            while term.weight != BANNED and state.totals[number]:
                added = units_added(model, state, number, gene)
                if added <= 0:
                    break
                victim, weight = _best_victim(model, state, number)
                price = counters.care * term.weight
                if weight >= price or not _evict(model, state, victim, limit):
                    counters.burden += price * added
                    break


@inlined
def _units(state: State, term: Entry, total: int, also_waiting: int) -> int:
    if term.weight == BANNED:
        return hard_units(state, term, total, also_waiting)
    return week_units(total, term.weekly)


@kernel
def _best_victim(model: Model, state: State, number: int) -> tuple[int, float]:
    """The meeting of a broken term's row with the least weight for each unit that it mends."""
    term, total = model.terms[number], state.totals[number]
    units = _units(state, term, total, 0)
    best, lightest = NONE, np.inf
    for variant in listed(model, model.rows[term.row].variants):
        if not is_active(model, state, variant):
            continue
        meeting = model.variants[variant].meeting
        gene, weight = state.genes[meeting], weight_of(model, state, meeting)
        if weight >= lightest * units:
            continue
        day = model.slots[gene.start].day
        change = day_change(
            model, state, term, day, state.busy[term.row, day], periods_of(model, gene)
        )
        mended = units - _units(state, term, total + change, model.meetings[meeting].duration)
        if mended > 0:
            weight = (weight + fraction(state) / 2) / mended  # ties fall at random
            if weight < lightest:
                best, lightest = meeting, weight
    return best, lightest


@kernel
def _victim_of_lightest_day(model: Model, state: State, term: Entry) -> int:
    """Where no one meeting mends anything, as for a day too many, a day is emptied one by one."""
    best, lightest = NONE, np.inf
    for day in range(model.day_masks.shape[1]):
        skipped = model.day_masks[term.skipped, day]
        if day_units(term, state.busy[term.row, day], skipped) <= 0:
            continue
        victim, least, burden, staying = NONE, np.inf, fraction(state) / 2, 0
        for variant in listed(model, model.rows[term.row].variants):
            meeting = model.variants[variant].meeting
            gene = state.genes[meeting]
            if not is_active(model, state, variant) or model.slots[gene.start].day != day:
                continue
            periods, weight = periods_of(model, gene), weight_of(model, state, meeting)
            if weight == np.inf:
                staying |= periods
            elif periods & term.window:
                burden += weight
                if weight < least:
                    victim, least = meeting, weight
        if burden < lightest and victim != NONE and day_units(term, staying, skipped) <= 0:
            best, lightest = victim, burden
    return best


@kernel
def _tally_victim(model: Model, state: State, tally: Entry, spared: Entry) -> int:
    """The lightest member that mends the tally alone, or else the lightest that may help."""
    day = model.slots[spared.start].day
    units = week_tally(model, state, tally, 1 << day)
    best, lightest, best_mends = NONE, np.inf, False
    for variant in listed(model, tally.variants):
        meeting = model.variants[variant].meeting
        gene = state.genes[meeting]
        if not is_active(model, state, variant) or not is_counted(model, tally, gene):
            continue
        weight, start = weight_of(model, state, meeting) + fraction(state) / 2, gene.start
        is_in_reach = tally.weekly or model.slots[start].day == day
        if weight == np.inf or not is_in_reach or (best_mends and weight >= lightest):
            continue
        gene.start = NONE
        mends = week_tally(model, state, tally, 1 << day) < units
        gene.start = start
        if not mends and place_of(model, tally, gene) == place_of(model, tally, spared):
            weight *= 2
        if mends > best_mends or (mends == best_mends and weight < lightest):
            best, lightest, best_mends = meeting, weight, mends
    return best
