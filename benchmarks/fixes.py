"""Tighten one rule in each of FET's examples until it is impossible, and ask for a fix.

python -m benchmarks.fixes [FOLDER] [--files 50] [--seed 0]

The files come in random order; one that is not complete in 10 s is passed over. They take turns
at five ways of tightening, a step at a time, until the problem is proven impossible.
"""

import time
from argparse import ArgumentParser
from bisect import bisect_left
from collections.abc import Callable
from pathlib import Path
from random import Random
from statistics import median
from typing import Any

from benchmarks.fet import DEBIAN_EXAMPLES
from benchmarks.log import RESULTS, Log
from scheduler import Problem, Rule, Timetable, diagnose, find_fixes, read_problem, score, solve
from scheduler.problem import Index
from scheduler.rules import Covers

LIMIT = 30  # seconds for the first fix


def closing(covers: Covers) -> Callable[[Index, dict[str, list[str]], Random], list[Rule]]:
    def steps(index: Index, used: dict[str, list[str]], random: Random) -> list[Rule]:
        only, slots = (
            random.choices(used[covers]),
            random.sample([*index.time_slots], len(index.time_slots)),
        )
        return [
            Rule(kind="unavailable", covers=covers, only=only, parameters={"slots": slots[:count]})
            for count in range(1, len(slots) + 1)
        ]

    return steps


def lowering(kind: str) -> Callable[[Index, dict[str, list[str]], Random], list[Rule]]:
    def steps(index: Index, used: dict[str, list[str]], random: Random) -> list[Rule]:
        only, limits = (
            random.choices(used["teachers"]),
            range(max(index.days, index.periods), -1, -1),
        )
        return [
            Rule(kind=kind, covers="teachers", only=only, parameters={"most": n}) for n in limits
        ]

    return steps


WAYS = {
    "a teacher's slots": ("teachers", closing("teachers")),
    "a group's slots": ("groups", closing("groups")),
    "a room's slots": ("rooms", closing("rooms")),
    "periods a day": ("teachers", lowering("periods_a_day")),
    "days a week": ("teachers", lowering("days_a_week")),
}


def tightened(timetable: Timetable, turn: int, random: Random) -> tuple[str, Problem] | None:
    """By the way whose turn it is, or by the next one that makes it impossible."""
    problem = timetable.problem
    used = {
        "teachers": [key for lesson in problem.lessons for key in lesson.teachers],
        "groups": [key for lesson in problem.lessons for key in lesson.groups],
        "rooms": [key for placement in timetable.placements for key in placement.rooms if key],
    }
    names = [*WAYS] * 2
    for name in names[turn % len(WAYS) :][: len(WAYS)]:
        covers, way = WAYS[name]
        rules = way(Index(problem), used, random) if used[covers] else []
        steps = [problem.model_copy(update={"rules": (*problem.rules, rule)}) for rule in rules]
        first = bisect_left(steps, True, key=lambda step: bool(diagnose(step)))
        if first < len(steps):
            return name, steps[first]
    return None


def measure(file: Path, turn: int, seed: int) -> dict[str, Any]:
    solved = solve(read_problem(file, skip_unsupported=True), first=True, threads=1)
    case = solved.score.complete and tightened(solved, turn, Random(f"{seed} {file.name}"))
    if not case:
        return {}
    timetable = solve(case[1], first=True, threads=1)
    began = time.perf_counter()
    fix = next((fix for fix in find_fixes(timetable) if fix.is_whole), None)
    row: dict[str, Any] = {
        "way": case[0],
        "unplaced": timetable.score.unplaced,
        "seconds": time.perf_counter() - began,
    }
    if fix is None:
        return row | {"works": False}
    relaxed = Problem.model_validate(fix.relaxation.applied(case[1]).model_dump())
    works = score(relaxed, fix.timetable.placements).complete and row["seconds"] <= LIMIT
    is_soft = any(rule.weight is not None for rule in fix.relaxation.rules)
    return row | {"works": works, "is_soft": is_soft, "fix": fix.relaxation.sentence[:120]}


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", default=DEBIAN_EXAMPLES)
    parser.add_argument("--files", type=int, default=50)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--results", type=Path, default=RESULTS)
    options = parser.parse_args()
    files = sorted(options.folder.glob("FET-*-official/**/*.fet"))
    log, rows = Log(options.results / f"fixes-seed-{options.seed}.jsonl"), list[dict[str, Any]]()
    for file in Random(options.seed).sample(files, len(files)):
        if len(rows) == options.files:
            break
        if (name := str(file.relative_to(options.folder))) not in log:
            log.add(name, measure(file, len(rows), options.seed))
            print(f"{file.name:30.30}", *list(log[name].values())[1:], flush=True)
        rows += [log[name]] * ("way" in log[name])
    fixed = [row for row in rows if row["works"]]
    print(f"A fix that makes everything fit came within {LIMIT} s for {len(fixed)} of {len(rows)}.")
    print(f"{sum(row['is_soft'] for row in fixed)} of them make a rule soft.")
    print(f"The median time is {median(row['seconds'] for row in fixed):.1f} s.")


if __name__ == "__main__":
    main()
