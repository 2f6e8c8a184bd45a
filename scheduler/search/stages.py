"""The stages of a search: placing every meeting, rebuilding with care, and cooling.

A stage is plain data, so that a checkpoint can hold it. Progress is the part of the budget used.
"""

from dataclasses import dataclass

import numpy as np

from scheduler.kernels.model import BANNED, Array, Model

REBUILDING_SHARE = 0.65  # of the budget that is left
RELUCTANCE = 120  # the weight that a meeting gains before it accepts a usual soft cost

BOILING = 1e12  # a temperature at which soft cost counts for nothing
HOT = 0.1  # of the highest stake
WARM = 0.33  # of the usual weight; after rebuilding, whose work more heat would undo
MILD = 0.15  # of the usual weight
COLD = 0.12  # of the smallest weight, unless that is slight beside the stakes
SLIGHT = 0.04  # of the usual stake
FROZEN = 0.03  # of the smallest weight
QUENCH = 0.94  # of the cooling; the rest goes quickly from cold to frozen
WIDEST_RANGE = 300  # from hot to cold
ROOMS_LOOSE, ROOMS_SET = 0.27, 0.19  # of a room set's weight: it counts for nothing, and in full


@dataclass(frozen=True)
class Placing:
    """Soft cost counts for nothing."""

    def temperature(self, progress: float) -> float:
        return BOILING


@dataclass(frozen=True)
class Rebuilding:
    """Costly meetings are placed anew, with a care for soft cost that fades to nothing."""

    begun: float
    usual_weight: float

    @classmethod
    def fitted(cls, model: Model, begun: float) -> "Rebuilding":
        return cls(begun, float(np.median(_soft_weights(model))))

    @property
    def ends(self) -> float:
        return self.begun + REBUILDING_SHARE * (1 - self.begun)

    def temperature(self, progress: float) -> float:
        return MILD * self.usual_weight

    def care(self, progress: float) -> float:
        left = max(0.0, self.ends - progress) / (self.ends - self.begun)
        return left * RELUCTANCE / self.usual_weight


@dataclass(frozen=True)
class Cooling:
    """Geometric, over the part of the budget that was left when it began."""

    begun: float
    hot: float
    cold: float
    frozen: float
    is_stiff: bool  # most swaps break a hard rule

    @classmethod
    def fitted(cls, model: Model, begun: float, is_stiff: bool) -> "Cooling":
        """Hot enough to move the meetings with most at stake; cold enough for the least weight."""
        weights, stakes = _soft_weights(model), _stakes(model)
        least, usual = float(weights.min()), float(np.median(weights))
        if is_stiff:
            hot, cold = WARM * usual, max(COLD * least, WARM * usual / 10)
        else:
            hot = HOT * max(float(stakes.max()), 8 * least)
            cold = max(COLD * max(least, SLIGHT * float(np.median(stakes))), hot / WIDEST_RANGE)
        return cls(begun, hot, cold, FROZEN * least, is_stiff)

    def part_done(self, progress: float) -> float:
        return (progress - self.begun) / (1 - self.begun)

    def temperature(self, progress: float) -> float:
        corners = np.log([self.hot, self.cold, self.frozen])
        return float(np.exp(np.interp(self.part_done(progress), [0, QUENCH, 1], corners)))

    def loosened(self, model: Model, progress: float) -> Model:
        """The model with lighter room sets while it is hot.

        Times freeze first, and move more freely if a lesson may change rooms on the way.
        """
        if self.is_stiff:
            return model
        room_sets, temperature = model.room_sets.copy(), self.temperature(progress)
        weights = room_sets["weight"]
        heat = temperature / np.maximum(weights, self.cold / COLD)
        share = np.interp(heat, [ROOMS_SET, ROOMS_LOOSE], [1, 0])
        room_sets["weight"] = np.where(weights == BANNED, weights, (share * weights).astype(int))
        return model._replace(room_sets=room_sets)


Stage = Placing | Rebuilding | Cooling


def highest_stake(model: Model) -> float:
    """About the most soft cost that the place of one meeting decides."""
    return float(max(_stakes(model).max(), _soft_weights(model).max()))


def _soft_weights(model: Model) -> Array:
    """Every soft weight and price; or just 1 if there is none."""
    weights = np.concatenate(
        [
            *(
                part["weight"]
                for part in (model.terms, model.pairs, model.tallies, model.room_sets)
            ),
            *(t.ravel() for t in (model.start_costs, model.room_costs, model.room_hours)),
        ]
    )
    weights = weights[(weights > 0) & (weights < BANNED)]
    return weights if len(weights) else np.ones(1)


def _stakes(model: Model) -> Array:
    """For each variant, the soft weights that its time bears on, one unit of each."""
    variants = model.variants
    of_rows = _sums(_soft(model.terms["weight"]), model.rows["terms"])
    # The lists hold other numbers too; the spans that are summed hold rows alone.
    listed = np.append(of_rows, 0)[np.minimum(model.lists, len(of_rows))]
    stakes: Array = (
        _sums(listed, variants["pattern_rows"])
        + _sums(_soft(model.pairs["weight"]), variants["pairs"])
        + _soft(model.start_costs).max(axis=1)[variants["start_table"]]
    )
    return stakes


def _soft(weights: Array) -> Array:
    return np.where(weights < BANNED, weights, 0.0)


def _sums(values: Array, spans: Array) -> Array:
    running = np.append(0, np.cumsum(values))
    sums: Array = running[spans[:, 1]] - running[spans[:, 0]]
    return sums
