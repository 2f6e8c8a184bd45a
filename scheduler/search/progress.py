from dataclasses import dataclass

from scheduler.search.checkpoint import Checkpoint


@dataclass(frozen=True)
class Progress:
    generation: int
    seconds: float
    fraction: float
    unplaced: int
    soft: float
    mean_soft: float  # of the chromosomes that place the most
    population: int = 1
    crossovers: int = 0  # so far
    crossover_gains: int = 0  # children of those that beat their parent
    checkpoint: Checkpoint | None = None  # a repair has none: it starts again
