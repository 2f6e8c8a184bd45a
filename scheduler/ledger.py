"""After a change of placements or of rules, measure only what the change can bear on."""

from collections.abc import Iterable

from scheduler.encoding.checks import Check
from scheduler.encoding.tracks import Person, Track
from scheduler.problem.index import Spots
from scheduler.scoring import RuleCost, Scorer, rule_cost
from scheduler.study import Study


class Ledger:
    def __init__(self, old: Study, was: Spots, new: Study, now: Spots) -> None:
        """The old spots keep the old hard rules. If more than rules differ, all is measured."""
        self._checks, self._spots = new.checks, now
        self._earlier: dict[str, Check] = {}
        self._moved, self._rooms, self._persons = set[int](), set[str](), set[Person]()
        if new.shares_data_with(old):
            index = new.index
            self._earlier = {check.identity: check for check in old.checks.all}
            self._moved = {number for number in was | now if was.get(number) != now.get(number)}
            spots = (own[number] for own in (was, now) for number in self._moved if number in own)
            self._rooms = {index.rooms[room].id for spot in spots for room in spot.rooms}
            self._persons = {
                person
                for person in (*index.of_teacher, *range(len(index.of_leaf)))
                if old.checks.time_off(person) != new.checks.time_off(person)
            }

    def in_doubt(self, check: Check) -> list[Track]:
        """All the tracks of each subject that may measure otherwise than it did."""
        if check.identity not in self._earlier or (check.looks_beyond and self._moved):
            return check.tracks
        subjects = self._rooms
        if check.covers != "rooms":
            subjects = {
                track.subject
                for track in check.tracks
                if track.person in self._persons or not self._moved.isdisjoint(track.meetings)
            }
        return [track for track in check.tracks if track.subject in subjects] if subjects else []

    def rule_costs(self, old_costs: Iterable[RuleCost]) -> list[RuleCost]:
        scorer, costs = Scorer(self._checks, self._spots), []
        known = {cost.rule: cost.violations for cost in old_costs}
        for check in self._checks.all:
            tracks, earlier = self.in_doubt(check), self._earlier.get(check.identity)
            doubted = {track.subject for track in tracks}
            before = known.get(earlier.rule, ()) if earlier else ()
            kept = [own for own in before if own.subject not in doubted]
            costs.append(rule_cost(check, kept + scorer.violations(check, tracks)))
        return costs
