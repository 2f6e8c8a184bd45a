"""Who shares students with whom."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from graphlib import CycleError, TopologicalSorter

from scheduler import limits
from scheduler.basics import InputError, folded, listing
from scheduler.problem.records import Group

Leaf = frozenset[str]  # all the groups that one student is in


class GroupTree:
    """Groups with their splits, resolved into leaves: students who always move together."""

    def __init__(self, groups: Sequence[Group]) -> None:
        self.groups = {group.id: group for group in groups}
        self.roots = [group.id for group in groups if not group.parents]
        self._splits: dict[str, dict[str, list[str]]] = {group.id: {} for group in groups}
        for group in groups:
            for parent in group.parents:
                self._splits[parent].setdefault(folded(group.split), []).append(group.id)
        downwards = self._parents_first()
        self._lineage: dict[str, Leaf] = {}
        self._depth: dict[str, int] = {}
        for key in downwards:
            parents = self.groups[key].parents
            self._lineage[key] = frozenset([key]).union(*(self._lineage[p] for p in parents))
            self._depth[key] = 1 + max((self._depth[parent] for parent in parents), default=0)
            if self._depth[key] > limits.GROUP_LEVELS:
                name = self.groups[key].name
                raise InputError(
                    f"{name} is more than {limits.GROUP_LEVELS} levels of groups deep."
                )
        self._sizes: dict[str, int] = {}
        for key in reversed(downwards):
            size = self.groups[key].size
            sums = (sum(map(self._sizes.__getitem__, p)) for p in self._splits[key].values())
            self._sizes[key] = max(sums, default=0) if size is None else size
        self.leaves = self._find_leaves()
        self._leaves_of: dict[str, list[int]] = defaultdict(list)
        for number, leaf in enumerate(self.leaves):
            for key in leaf:
                self._leaves_of[key].append(number)

    def leaves_of(self, groups: Iterable[str]) -> set[int]:
        return {leaf for key in groups for leaf in self._leaves_of[key]}

    def head_count(self, groups: Iterable[str]) -> int:
        """The students of these groups, each counted once.

        Sizes do not tell how parts of different splits overlap, so such parts add up to at
        most the group that holds them.
        """
        named = set(groups)
        tops = {key for key in named if len(self._lineage[key] & named) == 1}
        counts: dict[str, int] = defaultdict(int)
        counted: set[str] = set()
        for key in sorted(tops):
            counts[key] = max(0, self._sizes[key] - self._recounted(key, counted))
        total = 0
        above = {ancestor for key in tops for ancestor in self._lineage[key]}
        for key in sorted(above, key=self._depth.__getitem__, reverse=True):
            count = min(counts[key], self._sizes[key])
            if parents := self.groups[key].parents:
                counts[parents[0]] += count
            else:
                total += count
        return total

    def _recounted(self, key: str, counted: set[str]) -> int:
        """The students of a group that were counted already, as part of another."""
        if key in counted:
            return self._sizes[key]
        counted.add(key)
        splits = self._splits[key].values()
        return max((sum(self._recounted(p, counted) for p in parts) for parts in splits), default=0)

    def _parents_first(self) -> list[str]:
        parents = {key: group.parents for key, group in self.groups.items()}
        try:
            return list(TopologicalSorter(parents).static_order())
        except CycleError as error:
            names = listing([self.groups[key].name for key in error.args[1][1:]])
            raise InputError(f"A group cannot be a part of itself: see {names}.") from error

    def _find_leaves(self) -> list[Leaf]:
        """From each unsplit group, take one part of every split above it, in all ways."""
        waiting = [self._lineage[key] for key, splits in self._splits.items() if not splits]
        seen, leaves = set(waiting), []
        while waiting:
            leaf = waiting.pop()
            branches = self._branches(leaf)
            if not branches:
                leaves.append(leaf)
            waiting += [branch for branch in branches if branch not in seen]
            seen.update(branches)
            if len(leaves) > limits.LEAVES:
                raise InputError(
                    f"The groups' splits combine in more than {limits.LEAVES:,} ways. "
                    "Use fewer splits of one group."
                )
        return leaves[::-1]

    def _branches(self, leaf: Leaf) -> list[Leaf]:
        """The ways to settle the first split of which the leaf has no part yet."""
        taken = self._settled(leaf)
        for key in sorted(leaf):
            for split, parts in self._splits[key].items():
                if (key, split) in taken:
                    continue
                additions = [self._lineage[part] - leaf for part in parts]
                if branches := [leaf | new for new in additions if not self._settled(new) & taken]:
                    return branches
        return []

    def _settled(self, groups: Leaf) -> set[tuple[str, str]]:
        parts = (self.groups[key] for key in groups)
        return {(parent, folded(part.split)) for part in parts for parent in part.parents}
