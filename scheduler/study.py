"""A problem with all that is worked out from it, each part when it is first needed."""

from collections.abc import Iterable
from functools import cached_property

from scheduler.diagnosis.findings import Finding, Proofs
from scheduler.encoding.bonds import Bonds
from scheduler.encoding.checks import Checks
from scheduler.encoding.packing import Encoding
from scheduler.encoding.tracks import Tracks
from scheduler.problem import Index, Problem
from scheduler.rules import Rule


class Study:
    def __init__(self, problem: Problem) -> None:
        self.index = Index(problem)
        self._tracks = Tracks(self.index)

    @property
    def problem(self) -> Problem:
        return self.index.problem

    def with_rules(self, rules: Iterable[Rule]) -> "Study":
        """It shares all that does not depend on the rules. They must be sound for this problem."""
        other = Study.__new__(Study)
        other.index, other._tracks = self.index.with_rules(rules), self._tracks
        return other

    def shares_data_with(self, other: "Study") -> bool:
        """Then only their rules can differ, and the same spots mean the same in both."""
        return self._tracks is other._tracks

    @cached_property
    def checks(self) -> Checks:
        return Checks(self.index, self._tracks)

    @cached_property
    def bonds(self) -> Bonds:
        return Bonds(self.checks)

    @cached_property
    def proofs(self) -> Proofs:
        return Proofs(self.bonds)

    @cached_property
    def encoding(self) -> Encoding:
        return Encoding(self.checks)


def diagnose(problem: Problem) -> tuple[Finding, ...]:
    """What is proven impossible, without a search."""
    return Study(problem).proofs.findings
