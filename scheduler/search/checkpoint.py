"""Enough of a search for it to go on in another process, or for another search to learn from."""

import io
import zlib
from dataclasses import astuple, dataclass, replace
from typing import Any, get_args

import numpy as np

from scheduler.genetic import Fitness
from scheduler.kernels.model import GENE, Array, Model
from scheduler.search.stages import Stage


def fingerprint(model: Model) -> int:
    """Genes only make sense in the model that they came from, and an upgrade may change that."""
    parts = (model.lists, model.start_costs, model.room_costs, np.array(str(GENE)))
    return zlib.crc32(np.array([zlib.crc32(part.tobytes()) for part in parts]).tobytes())


@dataclass(frozen=True)
class Checkpoint:
    genes: Array  # the population, with each meeting's weight
    best: Array  # so far
    fitness: Fitness  # of that
    generation: int
    seconds: float
    stage: Stage
    placeable: Array  # the leaders that have not been set aside
    fingerprint: int

    def emigrant(self) -> "Checkpoint":
        """Without its population."""
        return replace(self, genes=self.genes[:0], placeable=self.placeable[:0])

    def to_bytes(self) -> bytes:
        stage = [get_args(Stage).index(type(self.stage)), *astuple(self.stage)]
        arrays: dict[str, Any] = vars(self) | {"stage": stage, "fitness": astuple(self.fitness)[:2]}
        np.savez(file := io.BytesIO(), **arrays)
        return file.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Checkpoint | None":
        if not data:
            return None
        with np.load(io.BytesIO(data)) as arrays:
            fields = {name: own if own.ndim else own.item() for name, own in arrays.items()}
        (number, *stage), (hard, soft) = fields["stage"].tolist(), fields["fitness"].tolist()
        fields |= {
            "stage": get_args(Stage)[int(number)](*stage),
            "fitness": Fitness(int(hard), soft),
        }
        return cls(**fields)
