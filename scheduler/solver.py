"""From a problem to a scored timetable."""

from collections.abc import Callable, Iterable
from functools import cache
from threading import Event
from typing import Any

from scheduler.editing.settling import settled
from scheduler.kernels.annealing import anneal
from scheduler.kernels.clearing import clear_conflicts
from scheduler.kernels.compiling import CACHE_FOLDER
from scheduler.kernels.grafting import graft
from scheduler.kernels.model import blank_chromosome
from scheduler.kernels.placing import load, soft_cost
from scheduler.kernels.state import new_state
from scheduler.kernels.unsettling import unsettle
from scheduler.problem import Lesson, Placement, Problem, plain_week
from scheduler.search.checkpoint import Checkpoint
from scheduler.search.evolution import Evolution
from scheduler.search.goal import Goal
from scheduler.search.homes import Homes
from scheduler.search.operators import CAREFUL
from scheduler.search.progress import Progress
from scheduler.search.repairing import Repair
from scheduler.search.settings import Settings
from scheduler.study import Study
from scheduler.timetable import Timetable, timetable_of

COMPILED = CACHE_FOLDER / "compiled"
COMPILING_NOTICE = "Compiling the search for this computer. That takes about a minute, once."


def solve(
    problem: Problem | Study,
    *,
    start_from: Iterable[Placement] | None = None,
    report: Callable[[Progress], None] = lambda progress: None,
    cancel: Event | None = None,
    resume: Checkpoint | None = None,
    immigrant: Callable[[], Checkpoint | None] = lambda: None,
    **options: Any,
) -> Timetable:
    """Search for the best timetable. The options are the fields of `Settings`.

    With `start_from` it repairs those placements, and moves as few as it can.
    Setting `cancel` ends the search within a second, with the best timetable so far.
    `immigrant` is asked in each generation for the best of other searches of the same problem.
    """
    settings, cancel = Settings(**options), cancel or Event()
    study = problem if isinstance(problem, Study) else Study(problem)
    settings.check_fits(len(study.index.sittings))
    load_kernels()
    if not len(study.encoding.model.placeable):
        return timetable_of(study, {})
    if start_from is None:
        genes = Evolution(study, settings, report, cancel, resume, immigrant).run()
    else:
        genes = _repair_of(study, start_from, settings.seed).run(settings, report, cancel)
    return timetable_of(study, study.encoding.spots(genes))


def _repair_of(study: Study, placements: Iterable[Placement], seed: int) -> Repair:
    model, homes = study.encoding.model, study.index.carried(placements)
    kept, _ = settled(study.bonds, homes)
    return Repair(Homes(model, study.encoding.genes(homes)), kept, Goal(study, model), seed)


def kernels_are_compiled() -> bool:
    return COMPILED.exists()


@cache
def load_kernels() -> None:
    """Compile the kernels or read them from their cache, so that no search's time goes on it."""
    lessons = (Lesson(course="Any"),)
    problem = Problem.model_validate(
        {"time_slots": plain_week(1, 1), "courses": ["Any"], "lessons": lessons, "rules": ()}
    )
    model = Study(problem).encoding.model
    state, genes = new_state(model), blank_chromosome(model)
    load(model, state, genes, seed=0)
    clear_conflicts(model, state, CAREFUL, 1.0, 0.0, 1)
    unsettle(model, state, model.placeable)
    anneal(model, state, 1.0, 1)
    graft(model, state, genes, model.placeable)
    soft_cost(model, state)
    if CACHE_FOLDER.is_dir() and not kernels_are_compiled():
        COMPILED.touch()
