"""Fixes that are known to work: each relaxation is solved, if possible by a repair."""

import time
from collections.abc import Iterable, Iterator
from threading import Event
from typing import NamedTuple

from scheduler.diagnosis.candidates import Candidates
from scheduler.diagnosis.relaxing import Relaxation, Relaxer
from scheduler.editing.board import Board
from scheduler.search.repairing import LATEST_FILLING
from scheduler.solver import load_kernels, solve
from scheduler.study import Study
from scheduler.timetable import Timetable, score

SECONDS = 28
MOST_FIXES = 3
# Shares of the time:
ONE_TRY, AFRESH, STEPS, ENOUGH = 0.08, 0.3, 0.5, 0.3  # the last, once there is a fix
NO_CHANGE = Relaxation(sentence="Change no rule but move some meetings")


class Fix(NamedTuple):
    relaxation: Relaxation
    timetable: Timetable  # of the relaxed problem

    @property
    def is_whole(self) -> bool:
        return self.timetable.score.complete


def find_fixes(
    timetable: Timetable, seconds: float = SECONDS, cancel: Event | None = None
) -> Iterator[Fix]:
    """Those that mend everything, or one of several findings; or else those that help most."""
    load_kernels()
    return Trials(timetable, seconds, cancel or Event()).fixes()


class Trials:
    def __init__(self, timetable: Timetable, seconds: float, cancel: Event) -> None:
        self._base, self._seconds, self._cancel = timetable, seconds, cancel
        self._began = time.monotonic()
        self._study = Study(timetable.problem)
        self._partial: list[Fix] = []
        self._cut_short: list[Relaxation] = []

    def fixes(self) -> Iterator[Fix]:
        if self._base.score.complete:
            return
        study = self._study
        accounted_for = study.proofs.least_unplaced(range(len(study.index.sittings)))
        if self._base.score.unplaced > accounted_for:
            # Or a relaxation would get the credit for what only took more time.
            if (fix := self._try(NO_CHANGE, 2 * ONE_TRY)).is_whole:
                yield fix
                return
            self._base = fix.timetable if self._partial else self._base
        spots = study.index.spots(self._base.placements)
        candidates = Candidates(study.proofs.facts, spots, self._base.score.left_out)
        whole, partial = 0, 0
        for step in candidates.steps():
            share = ENOUGH if whole or partial else STEPS
            if MOST_FIXES in (whole, partial) or self._used() > share:
                break
            fix = self._try(step, ONE_TRY)
            if fix.is_whole or (not whole and self._leaves_other_findings(fix)):
                whole, partial = whole + fix.is_whole, partial + (not fix.is_whole)
                yield fix
        if not (whole or partial):
            helpful = self._most_helpful()
            found = self._softened(candidates.relaxers()) or self._solved_afresh()
            yield from found or helpful or self._most_helpful()

    def _leaves_other_findings(self, fix: Fix) -> bool:
        """It mends one thing that is proven impossible, and only others are left."""
        before, after = self._base.score, fix.timetable.score
        was, now = ({own.reason for own in s.left_out if own.is_proven} for s in (before, after))
        return bool(now) and now < was and after.unplaced < before.unplaced

    def _softened(self, relaxers: Iterable[Relaxer]) -> list[Fix]:
        for relaxer in relaxers:
            if self._used() < 1 and (fix := self._try(relaxer.softening(), 2 * ONE_TRY)).is_whole:
                return [*self._narrowed(relaxer, fix.timetable), fix]
        return []

    def _narrowed(self, relaxer: Relaxer, timetable: Timetable) -> Iterator[Fix]:
        """Opening just the slots that a softened rule's meetings went on to take."""
        study, index, cause = self._study, self._study.index, relaxer.cause
        board = Board(study.bonds, index.spots(timetable.placements))
        check = next(check for check in study.checks.all if check.rule == cause.rule)
        starts = [
            ((board.spots[n].day + 1, board.spots[n].period + 1), index.durations[n])
            for track in check.tracks
            if check.is_table and track.subject == cause.subject
            for n in track.meetings or board.in_room[track.subject]
            if board.breach(n, check, track)
        ]
        for opening in relaxer.opening(*starts):
            problem = opening.applied(study.problem)
            if (result := score(problem, timetable.placements)).complete:
                rescored = timetable.model_copy(update={"problem": problem, "score": result})
                yield Fix(opening, rescored)

    def _solved_afresh(self) -> list[Fix]:
        """A repair can be stuck for good where a search from nothing is quick."""
        for relaxation in self._cut_short:
            if self._used() < 1:
                problem, seconds = relaxation.applied(self._base.problem), self._allowed(AFRESH)
                found = solve(problem, seconds=seconds, first=True, threads=1, cancel=self._cancel)
                if found.score.complete:
                    return [Fix(relaxation, found)]
        return []

    def _most_helpful(self) -> list[Fix]:
        return sorted(self._partial, key=lambda fix: fix.timetable.score.unplaced)[:MOST_FIXES]

    def _try(self, relaxation: Relaxation, share: float) -> Fix:
        problem, seconds = relaxation.applied(self._base.problem), self._allowed(share)
        start, began = self._base.placements, time.monotonic()
        repaired = solve(problem, start_from=start, seconds=seconds, cancel=self._cancel)
        if time.monotonic() - began >= LATEST_FILLING * seconds:
            self._cut_short.append(relaxation)
        fix = Fix(relaxation, repaired)
        if fix.timetable.score.unplaced < self._base.score.unplaced:
            self._partial.append(fix)
        return fix

    def _allowed(self, share: float) -> float:
        return max(0.1, min(share, 1 - self._used()) * self._seconds)

    def _used(self) -> float:
        return 1 if self._cancel.is_set() else (time.monotonic() - self._began) / self._seconds
