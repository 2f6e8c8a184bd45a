"""What a reader makes of a set of files."""

from typing import NamedTuple

from scheduler.problem import Placement, Problem


class Source(NamedTuple):
    """A problem, with the timetable that its files hold.

    `placements` are as the files give them, so they may clash. `has_rules` is true if the files
    carry rules of their own, in which case no preset is applied by default.
    """

    problem: Problem
    placements: tuple[Placement, ...] = ()
    has_rules: bool = False
