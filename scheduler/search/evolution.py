"""One search: the genetic loop, given the timetable's operators and steered as time passes."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import numpy as np

from scheduler import genetic, limits
from scheduler.genetic import Fitness, Generation, Population
from scheduler.genetic.loop import Stop
from scheduler.kernels.model import NONE, Array, blank_chromosome
from scheduler.search.budget import budget_for
from scheduler.search.checkpoint import Checkpoint, fingerprint
from scheduler.search.goal import Goal, set_aside
from scheduler.search.mating import Mating
from scheduler.search.operators import Operators
from scheduler.search.progress import Progress
from scheduler.search.settings import Settings
from scheduler.search.sizing import Sizing
from scheduler.search.stages import Cooling, Placing, Rebuilding
from scheduler.study import Study

LATEST_COOLING = 0.87  # of the budget; then the search settles for what is placed
FIRST_RESTART = 4  # generations without placing more; a quarter more each time
FAR_OFF = 0.15  # of the meetings unplaced, at which one such generation is enough
COOLED_EARLY = 0.5  # of the budget, if a stop rule waits for the cold


class Evolution:
    def __init__(
        self,
        study: Study,
        settings: Settings,
        report: Callable[[Progress], None],
        cancel: Event,
        resume: Checkpoint | None = None,
        immigrant: Callable[[], Checkpoint | None] = lambda: None,
    ) -> None:
        model = study.encoding.model
        self.model, self.settings, self.report, self.cancel = model, settings, report, cancel
        self.sizing, self.goal = Sizing(model, settings), Goal(study, model)
        self.immigrant, self.fingerprint = immigrant, fingerprint(model)
        if resume is None or resume.fingerprint != self.fingerprint:
            blank = np.tile(blank_chromosome(model), (self.sizing.size(Placing(), 0), 1))
            nothing = blank[0].copy(), Fitness(len(model.meetings) + 1)
            resume = Checkpoint(blank, *nothing, 0, 0, Placing(), model.placeable, self.fingerprint)
        self.best_genes, self.best = resume.best, resume.fitness
        random = np.random.default_rng([settings.seed, resume.generation])
        self.population, self.origin = Population.of(resume.genes.copy(), random), resume
        self.budget = budget_for(settings, cancel, resume.seconds)
        self.operators = Operators(model._replace(placeable=resume.placeable), self.budget)
        self.operators.stage = resume.stage
        self.mating = Mating(settings, self.operators)
        self.cold_rules = _cold_rules(settings)
        self.fewest_since_restart = len(model.meetings)
        self.since_record, self.stalled, self.restart_after = 0, 0, FIRST_RESTART
        self._advance(resume.generation)
        self._share_time()

    def run(self) -> Array:
        """The genes of the best timetable."""
        target = np.inf if self.settings.first else self.settings.target
        when_cold = genetic.any_of(*self.cold_rules)
        stop = genetic.any_of(
            lambda _: self.best <= Fitness(self.operators.hopeless, target),
            lambda _: not len(self.operators.model.placeable),
            lambda _: self.fraction >= 1,
            lambda generation: self.operators.progress >= 1 and when_cold(generation),
            genetic.after(seconds=limits.SECONDS),
        )
        improve, breeding = self.operators.improve, self.mating.breeding
        with ThreadPoolExecutor(self.sizing.threads) as pool:
            genetic.evolve(self.population, improve, breeding, stop, self._after, pool.map)
        return self.best_genes

    def _after(self, generation: Generation) -> None:
        population, mating, operators = self.population, self.mating, self.operators
        number = self.origin.generation + generation.number
        seconds = self.origin.seconds + generation.seconds
        mean, size = population.mean_soft(), len(population.genes)
        self._advance(number)
        mating.learn(population)
        if generation.best < self.best:
            self.best_genes, self.best = generation.best_genes, generation.best
        self._admit(self.immigrant())
        best = self.best
        self.since_record = (self.since_record + 1) * (best.hard >= operators.fewest_unplaced)
        operators.fewest_unplaced = best.hard
        if self.fraction < 1:
            self._steer()
        mating.pace(population, self.budget.stride)
        self._share_time()
        state = number, seconds, operators.stage, operators.model.placeable, self.fingerprint
        checkpoint = Checkpoint(population.genes.copy(), self.best_genes, best, *state)
        figures = best.hard, best.soft, mean, size, mating.crossovers, mating.gains
        self.report(Progress(number, seconds, self.fraction, *figures, checkpoint))

    def _admit(self, other: Checkpoint | None) -> None:
        """Another island's best, if it beats ours. A lone chromosome keeps to its own path."""
        if other is None or other.fingerprint != self.fingerprint or other.fitness >= self.best:
            return
        self.best_genes, self.best = other.best, other.fitness
        population, (fittest, *others) = self.population, self.population.ranking()
        if others and isinstance(self.operators.stage, Cooling):
            population.genes[others[-1]] = other.best
            population.fitness[others[-1]] = population.fitness[fittest]  # until it has been judged

    def _advance(self, generations: int) -> None:
        self.fraction = self.budget.progress(generations)
        self.operators.progress = min(1, self.fraction / (COOLED_EARLY if self.cold_rules else 1))

    def _share_time(self) -> None:
        self.operators.rounds = -(-len(self.population.genes) // self.sizing.threads)

    def _steer(self) -> None:
        operators, progress = self.operators, min(self.operators.progress, 0.99)
        population = self.population
        is_placing = isinstance(operators.stage, Placing)
        if is_full := is_placing and self.goal.is_reached(self.best_genes, self.since_record):
            operators.model = set_aside(operators.model, self.best_genes)
        is_late = progress >= LATEST_COOLING or self.cancel.is_set()
        match operators.stage:
            case Placing() if is_full and (
                self.settings.first or not len(operators.model.placeable)
            ):
                pass
            case Placing() if (is_full or is_late) and not self.settings.first:
                is_stiff = operators.is_stiff(self.best_genes, population.random)
                if is_stiff and is_full:
                    operators.stage = Rebuilding.fitted(self.model, progress)
                else:
                    operators.stage = Cooling.fitted(self.model, progress, is_stiff)
                population.refill(self.best_genes, self.best, self._due_size())
            case Placing():
                self._restart_if_stuck()
            case Rebuilding() as stage if progress >= stage.ends:
                operators.stage = Cooling.fitted(self.model, progress, is_stiff=True)
                population.refill(self.best_genes, self.best, self._due_size())
            case Cooling() if len(population.genes) != (size := self._due_size()):
                fittest = population.ranking()[0]
                population.refill(population.genes[fittest], population.fitness[fittest], size)

    def _restart_if_stuck(self) -> None:
        """Early choices can rule out the rest. A restart places the heaviest meetings first."""
        unplaced = min(self.population.fitness).hard
        haste = FIRST_RESTART if unplaced > FAR_OFF * len(self.model.meetings) else 1
        self.stalled = 0 if unplaced < self.fewest_since_restart else self.stalled + haste
        self.fewest_since_restart = min(unplaced, self.fewest_since_restart)
        if self.stalled >= self.restart_after:
            self.population.genes["start"] = NONE
            self.population.genes["weight"] -= self.population.genes["weight"] // 2
            self.fewest_since_restart = len(self.model.meetings)
            self.restart_after += self.restart_after // 4

    def _due_size(self) -> int:
        if self.cancel.is_set():  # there is little time left to cool even one
            return 1
        return self.sizing.size(self.operators.stage, self.operators.progress)


def _cold_rules(settings: Settings) -> list[Stop]:
    """While it is hot, a population seldom sets a record, and its spread says nothing."""
    rules = [genetic.on_stagnation(settings.stagnation)] if settings.stagnation else []
    if settings.convergence is not None:
        rules.append(genetic.on_convergence(settings.convergence))
    return rules
