"""Close one teacher's day in a complete timetable, repair it, and count the meetings that move.

python -m benchmarks.repair [FILE...] [--cases 20]

With no file it takes an invented faculty of 1,400 lessons.
"""

import time
from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from random import Random
from statistics import fmean

from scheduler import Problem, Rule, Timetable, diagnose, read_problem, solve
from scheduler.demo import invent_faculty
from scheduler.problem import Index

MEETINGS_OF_1400_LESSONS = 2000


def closures(timetable: Timetable, random: Random) -> Iterator[tuple[Problem, int]]:
    """Problems with a working day closed, each with the meetings that this makes illegal."""
    problem, index = timetable.problem, Index(timetable.problem)
    spots = index.spots(timetable.placements)
    days = sorted({(key, spots[n].day) for key, own in index.of_teacher.items() for n in own})
    for teacher, day in random.sample(days, len(days)):
        slots = [slot for slot in index.time_slots if slot[0] == day + 1]
        rule = Rule(
            kind="unavailable", covers="teachers", only=(teacher,), parameters={"slots": slots}
        )
        closed = problem.model_copy(update={"rules": (*problem.rules, rule)})
        if not diagnose(closed):
            yield closed, sum(spots[number].day == day for number in index.of_teacher[teacher])


def measure(name: str, problem: Problem, cases: int) -> None:
    timetable, rows, failed = solve(problem, seconds=10, threads=1), [], 0
    if not timetable.score.complete:
        print(f"{name}: no complete timetable to start from.")
        return
    for _, (closed, illegal) in zip(range(cases), closures(timetable, Random(0)), strict=False):
        began = time.perf_counter()
        repaired = solve(closed, start_from=timetable.placements)
        moved = len(set(repaired.placements) - set(timetable.placements))
        if repaired.score.complete:
            rows.append((illegal, moved, time.perf_counter() - began))
        failed += not repaired.score.complete
    print(f"{name}: {len(problem.lessons)} lessons, {len(rows)} repaired, {failed} not.")
    if rows:
        made_illegal, moves, seconds = map(fmean, zip(*rows, strict=True))
        print(
            f"  {made_illegal:.1f} illegal and {moves:.1f} moved ({moves / made_illegal:.2f}x) in "
            f"{seconds:.1f} s on average, {max(row[2] for row in rows):.1f} s at most.",
            flush=True,
        )


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="*")
    parser.add_argument("--cases", type=int, default=20)
    options = parser.parse_args()
    for file in options.files:
        measure(file.name, read_problem(file), options.cases)
    if not options.files:
        measure("Invented", invent_faculty(MEETINGS_OF_1400_LESSONS).problem, options.cases)


if __name__ == "__main__":
    main()
