"""A model in which meetings would rather stay where they were than save any soft cost."""

import numpy as np

from scheduler.kernels.model import BANNED, LOCKED, NONE, Array, Model
from scheduler.search.stages import highest_stake

STAKES = 20  # that another room costs; another time costs twice as much


class Homes:
    def __init__(self, model: Model, genes: Array) -> None:
        """The genes say where each meeting was. They need not keep the rules."""
        self.genes, self.unit = genes, int(STAKES * highest_stake(model))
        self._housed = genes["start"] != NONE
        variants, needs = model.variants.copy(), model.needs.copy()
        meetings = variants["meeting"]
        costs = model.start_costs[variants["start_table"]]
        away = np.repeat(2 * self.unit * self._housed[meetings, None], costs.shape[1], axis=1)
        away[genes["variant"][self._housed], genes["start"][self._housed]] = 0
        variants["start_table"] = variants["twins"] = np.arange(len(variants))
        owners = np.repeat(np.arange(len(variants)), variants["needs"])
        places = np.arange(len(needs)) - variants["first_need"][owners]
        needs["home"] = genes["rooms"][meetings[owners], places]
        needs["away"] = self.unit * (needs["home"] != NONE)
        costs = np.minimum(costs + away, BANNED)
        self.model = model._replace(variants=variants, needs=needs, start_costs=costs)

    def moved(self, genes: Array) -> Array:
        """A mask of the meetings that had a place, and are not in it."""
        homes = self.genes
        differs = (genes["start"] != homes["start"]) | (genes["variant"] != homes["variant"])
        other_room = ((genes["rooms"] != homes["rooms"]) & (homes["rooms"] != NONE)).any(axis=1)
        moved: Array = self._housed & (differs | other_room)
        return moved

    def price(self, genes: Array) -> int:
        """The part of the genes' cost that is for moving."""
        placed = np.flatnonzero(self._housed & (genes["start"] != NONE))
        own, homes = genes[placed], self.genes[placed]
        times = (own["start"] != homes["start"]) | (own["variant"] != homes["variant"])
        needs = self.model.variants["needs"][own["variant"], None]
        counted = (homes["rooms"] != NONE) & (np.arange(homes["rooms"].shape[1]) < needs)
        return self.unit * int(2 * times.sum() + (counted & (own["rooms"] != homes["rooms"])).sum())


def pinned(model: Model, meeting: int, start: int) -> Model:
    """The model in which a meeting is locked to a start; it is not placeable if that is barred."""
    variants, meetings, lists = model.variants.copy(), model.meetings.copy(), [model.lists]
    leader, (first, end) = meetings["leader"][meeting], meetings["variants"][meeting]
    barred = np.full((end - first, len(model.slots)), BANNED)
    barred[:, start] = model.start_costs[variants["start_table"][first:end], start]
    variants["start_table"][first:end] = len(model.start_costs) + np.arange(end - first)

    def listed(numbers: Array) -> tuple[int, int]:
        lists.append(numbers)
        return (size := sum(map(len, lists))) - len(numbers), size

    for variant in variants[slice(*meetings["variants"][leader])]:
        positions = model.lists[slice(*variant["positions"])]
        positions = positions[model.lists[meetings["tied_starts"][meeting] + positions] == start]
        starts = np.unique(model.lists[meetings["tied_starts"][leader] + positions])
        variant["positions"], variant["starts"] = listed(positions), listed(starts)
    meetings["anchor"][leader] = LOCKED
    return model._replace(
        variants=variants,
        meetings=meetings,
        lists=np.concatenate(lists),
        start_costs=np.concatenate([model.start_costs, barred]),
        placeable=model.placeable[(model.placeable != leader) | any(map(len, lists[1:]))],
    )
