"""Meetings that hard rules fix to each other's start. The search moves each such set as one.

A set may have several *arrangements*, such as two meetings in either order. An arrangement with a
start for the set's leader is a *position*: arrangement * slots + slot.
"""

from collections import defaultdict
from functools import cache

from scheduler.encoding.checks import Link
from scheduler.encoding.gathering import Gathered
from scheduler.rules.families import TYING, Relation

MOST_ARRANGEMENTS = 100
NOWHERE = 2**32 - 1

Links = dict[int, dict[int, set[int]]]  # how many teaching periods later each partner may start


class Ties:
    def __init__(self, gathered: Gathered) -> None:
        self._index = gathered.index
        self._starts = cache(self._find_starts)
        self.leaders = list(range(len(self._index.sittings)))
        self.members = {meeting: [meeting] for meeting in self.leaders}  # by leader, who is first
        self._offsets: list[tuple[int, ...]] = [(0,)] * len(self.leaders)  # in each arrangement
        links = _links(gathered)
        while links:
            self._tie(min(links), links)

    def starts(self, meeting: int) -> tuple[int, ...]:
        """The meeting's start for each position of its set, or NOWHERE."""
        return self._starts(self._offsets[meeting])

    def _tie(self, leader: int, links: Links) -> None:
        """Take all that are linked to the leader out of the links, and make them a set."""
        arrangements = [{leader: 0}]
        for meeting in (members := [leader]):
            for other in (other for other in links[meeting] if other not in members):
                members.append(other)
                arrangements = [
                    {**offsets, other: offset}
                    for offsets in arrangements
                    for offset in (
                        offsets[meeting] + step for step in sorted(links[meeting][other])
                    )
                    if all(
                        offsets[n] - offset in to for n, to in links[other].items() if n in offsets
                    )
                ]
                if len(arrangements) > MOST_ARRANGEMENTS:
                    _keep_single_distances(links, members)
                    return
        for meeting in members:
            del self.members[meeting], links[meeting]
            self.leaders[meeting] = leader
            self._offsets[meeting] = tuple(offsets[meeting] for offsets in arrangements)
        self.members[leader] = members

    def _find_starts(self, offsets: tuple[int, ...]) -> tuple[int, ...]:
        periods, table = self._index.periods, []
        for offset in offsets:
            for day, teaching in enumerate(self._index.teaching):
                taught = [period for period in range(periods) if teaching >> period & 1]
                starts = [NOWHERE] * periods
                for place, period in enumerate(taught):
                    if 0 <= place + offset < len(taught):
                        starts[period] = day * periods + taught[place + offset]
                table += starts
        return tuple(table)


def _links(gathered: Gathered) -> Links:
    sittings = gathered.index.sittings
    links: Links = defaultdict(dict)
    for (one, other, link), is_hard in gathered.pairs:
        if is_hard and link.relation in TYING:
            first, second = gathered.variants[one].meeting, gathered.variants[other].meeting
            # With a choice of weeks the two may never share one, and then the rule is idle.
            if len(sittings[first].choices) == len(sittings[second].choices) == 1:
                own = _distances(link, *(sittings[n].meeting.duration for n in (first, second)))
                links[first][second] = own & links[first].get(second, own)
                links[second][first] = {-distance for distance in links[first][second]}
    return links


def _distances(link: Link, first: int, second: int) -> set[int]:
    """How much later the second of two meetings, of these lengths, may start."""
    if link.relation == Relation.BLOCK:
        return {*range(first, link.most - second + 1), *range(first - link.most, 1 - second)}
    return {first if link.relation == Relation.NEXT else 0}


def _keep_single_distances(links: Links, meetings: list[int]) -> None:
    """Loosen a set with too many arrangements. Its rules still hold, pair by pair."""
    for meeting in meetings:
        for other in [other for other, distances in links[meeting].items() if len(distances) > 1]:
            del links[meeting][other], links[other][meeting]
