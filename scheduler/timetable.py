"""A timetable: placements, with how well they answer their problem."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from scheduler.basics import Record, listing, plural
from scheduler.diagnosis.unplaced import LeftOut, Unplaced
from scheduler.problem import Placement, Problem
from scheduler.problem.index import Spots
from scheduler.scoring import DIGITS, RuleCost, Scorer, rule_cost
from scheduler.study import Study

CAUSES_NAMED = 4
NOT_IN_SOURCE = "The imported files give it no time."


class Score(Record):
    meetings: int
    unplaced: int
    hard: int
    soft: float
    reasons: tuple[str, ...]  # why it is not complete
    left_out: tuple[LeftOut, ...]
    rules: tuple[RuleCost, ...]  # each stated one, and those always in force that are broken

    @property
    def complete(self) -> bool:
        return self.unplaced == self.hard == 0

    def get_source_conflicts(self) -> dict[str, str]:
        """The `source_conflict` of each unplaced meeting that has one, by meeting id."""
        return {own.meeting: own.source_conflict for own in self.left_out if own.source_conflict}

    def with_source_conflicts(self, reasons: Mapping[str, str]) -> "Score":
        """A copy whose unplaced meetings have `reasons`, by meeting id, as `source_conflict`."""
        left_out = tuple(
            own.model_copy(update={"source_conflict": reasons[own.meeting]})
            if own.meeting in reasons
            else own
            for own in self.left_out
        )
        return self.model_copy(update={"left_out": left_out})


class Timetable(Record):
    problem: Problem
    placements: tuple[Placement, ...]
    score: Score


def score(problem: Problem, placements: Iterable[Placement]) -> Score:
    """Score placements that were made anywhere."""
    study = Study(problem)
    return score_spots(study, study.index.spots(placements))


def timetable_of(study: Study, spots: Spots) -> Timetable:
    placements = study.index.placements(spots)
    return Timetable.model_construct(
        problem=study.problem, placements=placements, score=score_spots(study, spots)
    )


def score_imported_spots(study: Study, spots: Spots, conflicts: Mapping[str, str]) -> Score:
    """Score `spots` that satisfy the hard rules, without diagnosing the unplaced meetings.

    `conflicts` has the reason for each placement that was not kept, by meeting id.
    """
    scorer, index = Scorer(study.checks, spots), study.index
    costs = [
        rule_cost(check, () if check.weight is None else scorer.violations(check, check.tracks))
        for check in study.checks.all
    ]
    left_out = [
        LeftOut(
            meeting=meeting.id,
            lesson=lesson.id,
            label=index.labels["lessons"][lesson.id],
            is_proven=False,
            reason=conflicts.get(meeting.id, NOT_IN_SOURCE),
            causes=(),
            source_conflict=conflicts.get(meeting.id, ""),
        )
        for number, (meeting, lesson, *_) in enumerate(index.sittings)
        if number not in spots
    ]
    return score_spots(study, spots, costs, left_out)


def score_spots(
    study: Study, spots: Spots, costs: Iterable[RuleCost] = (), left_out: Sequence[LeftOut] = ()
) -> Score:
    """`costs` are those of every check, and `left_out` every unplaced meeting, if known."""
    meetings, costs = len(study.index.sittings), costs or Scorer(study.checks, spots).rule_costs()
    rules = tuple(cost for cost in costs if cost.rule is not None or cost.units)
    broken = [rule for rule in rules if rule.weight is None and rule.units]
    if len(spots) < meetings and not left_out:
        left_out = Unplaced(study.proofs, spots).all(examine=not broken)
    reasons = [
        *_reasons(left_out),
        *(
            f"{own.label} breaks a hard rule {plural(own.units, 'time')}: {rule.sentence}"
            for rule in broken
            for own in rule.violations
        ),
    ]
    return Score(
        meetings=meetings,
        unplaced=len(left_out),
        hard=round(sum(rule.units for rule in broken)),
        soft=round(sum(rule.cost for rule in rules), DIGITS),
        reasons=tuple(reasons),
        left_out=tuple(left_out),
        rules=rules,
    )


def _reasons(left_out: Iterable[LeftOut]) -> Iterator[str]:
    alike = Counter((own.label, own.is_proven, own.reason, own.causes) for own in left_out)
    for (label, is_proven, reason, causes), count in alike.items():
        rules = listing([f"“{cause.sentence[:-1]}”" for cause in causes], CAUSES_NAMED)
        verdict, because = (
            ("Proven impossible: ", "Rules") if is_proven else ("", "It is kept out by")
        )
        told = f"{label}: {plural(count, 'meeting')} unplaced. {verdict}{reason}"
        yield f"{told} {because}: {rules}." if causes else told
