"""Taking costly meetings out of a timetable, so that conflict clearing finds better places."""

from scheduler.kernels.compiling import entry, kernel
from scheduler.kernels.evicting import unplace
from scheduler.kernels.model import BANNED, NONE, Array, Model, listed, spanned
from scheduler.kernels.placing import own_cost, units_added
from scheduler.kernels.rooms import need_of
from scheduler.kernels.state import State
from scheduler.kernels.tallies import week_tally


@entry
def unsettle(model: Model, state: State, leaders: Array) -> None:
    """Unplace each of these that, when its turn comes, still costs something."""
    for leader in leaders:
        for meeting in listed(model, model.meetings[leader].tied):
            if state.genes[meeting].start != NONE and _costs(model, state, meeting):
                unplace(model, state, leader)


@kernel
def _costs(model: Model, state: State, meeting: int) -> bool:
    gene = state.genes[meeting]
    variant, day = model.variants[gene.variant], model.slots[gene.start].day
    cost = own_cost(model, state, meeting, len(state.genes))
    for number in range(variant.needs):  # what the cheapest room costs cannot be saved
        need = need_of(model, gene, number)
        cost -= model.room_costs[need.room_table, listed(model, need.candidates)[0]]
    for row in listed(model, variant.pattern_rows):
        for number in spanned(model.rows[row].terms):
            if model.terms[number].weight != BANNED:
                cost += units_added(model, state, number, gene) > 0
    for number in listed(model, variant.tallies):
        if model.tallies[number].weight != BANNED:
            cost += week_tally(model, state, model.tallies[number], 1 << day)
    return bool(cost > 0)
