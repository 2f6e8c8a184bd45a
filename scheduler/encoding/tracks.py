"""Whom a rule covers, as tracks: the sets of meetings that are measured together."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cache, cached_property
from itertools import chain, zip_longest
from typing import NamedTuple

from scheduler.problem import Index, Lesson
from scheduler.rules import Covers, Rule
from scheduler.rules.kind import Grouping

Person = str | int | None  # a teacher's id or a leaf's number


class Track(NamedTuple):
    subject: str  # the id of the teacher, group, room, course, lesson or (first) meeting
    meetings: tuple[int, ...]  # empty for a room, whose meetings the search chooses
    share: float = 1  # of the subject's cost, so that splitting a group does not multiply it
    person: Person = None


class Tracks:
    def __init__(self, index: Index) -> None:
        self.index = index
        self._of_all = cache(self._find)  # many rules cover everybody

    def of_rule(self, rule: Rule) -> list[Track]:
        if rule.covers == "courses" and rule.grouping != Grouping.EACH:
            tracks = [
                Track(course, self.index.of_lesson[lesson.id])
                for course in self._subjects("courses", rule.only, rule.exempt)
                for lesson in self._lessons[course]
            ]
        else:
            tracks = self.covered(rule.covers, rule.only, rule.exempt)
        if rule.tag:
            tracks = [t._replace(meetings=self.tagged(t.meetings, rule.tag)) for t in tracks]
        if rule.covers != "rooms":
            tracks = [track for track in tracks if track.meetings]
        sets = (track.meetings for track in tracks)
        if tracks and rule.grouping == Grouping.TOGETHER:
            return [Track(tracks[0].subject, tuple(dict.fromkeys(chain(*sets))))]
        if rule.grouping == Grouping.IN_STEP:
            steps = ([n for n in step if n is not None] for step in zip_longest(*sets))
            return [Track(tracks[0].subject, tuple(step)) for step in steps]
        return tracks

    def tagged(self, meetings: Sequence[int], tag: str) -> tuple[int, ...]:
        return tuple([n for n in meetings if tag in self.index.sittings[n].lesson.tags])

    def sharing(self, meeting: int, through: Covers) -> list[int]:
        """The other meetings of a meeting's teachers or students."""
        index, lesson = self.index, self.index.sittings[meeting].lesson
        if through == "teachers":
            sets = [index.of_teacher[teacher] for teacher in lesson.teachers]
        else:
            sets = [index.of_leaf[leaf] for leaf in index.tree.leaves_of(lesson.groups)]
        return sorted(set(chain(*sets)) - {meeting})

    def covered(
        self, covers: Covers, only: Sequence[str] = (), exempt: Collection[str] = ()
    ) -> list[Track]:
        return self._find(covers, only, exempt) if only or exempt else self._of_all(covers)

    def _find(
        self, covers: Covers, only: Sequence[str] = (), exempt: Collection[str] = ()
    ) -> list[Track]:
        index = self.index
        if covers == "groups":
            return list(self._of_groups(only or index.tree.roots, exempt))
        subjects = self._subjects(covers, only, exempt)
        match covers:
            case "teachers":
                return [Track(key, index.of_teacher[key], person=key) for key in subjects]
            case "lessons":
                return [Track(key, index.of_lesson[key]) for key in subjects]
            case "meetings":
                numbers = index.meeting_numbers
                return [Track(key, (numbers[key],)) for key in subjects if key in numbers]
            case "rooms":
                return [Track(key, ()) for key in subjects]
            case "courses":
                return [track for key in subjects for track in self._of_course(key)]

    def _subjects(self, covers: Covers, only: Sequence[str], exempt: Collection[str]) -> list[str]:
        spared = set(exempt)
        return [key for key in only or self.index.labels[covers] if key not in spared]

    def _of_groups(self, groups: Sequence[str], exempt: Collection[str]) -> Iterator[Track]:
        spared = self.index.tree.leaves_of(exempt)
        for group in groups:
            leaves = self.index.tree.leaves_of([group])
            for leaf in sorted(leaves - spared):
                yield Track(group, self.index.of_leaf[leaf], 1 / len(leaves), person=leaf)

    def _of_course(self, course: str) -> Iterator[Track]:
        """What each group attends of the course. Groups that attend the same count once."""
        tree = self.index.tree
        of_leaf: dict[int, tuple[int, ...]] = defaultdict(tuple)
        for lesson in self._lessons[course]:
            meetings = self.index.of_lesson[lesson.id]
            if not lesson.groups:
                yield Track(course, meetings)
            for leaf in tree.leaves_of(lesson.groups) if meetings else ():
                of_leaf[leaf] += meetings
        of_root: dict[str, list[tuple[int, ...]]] = defaultdict(list)
        for leaf, meetings in of_leaf.items():
            for root in tree.leaves[leaf] & self._roots:
                of_root[root].append(meetings)
        mixes = {
            tuple((meetings, n / len(leaves)) for meetings, n in sorted(Counter(leaves).items()))
            for leaves in {tuple(leaves) for leaves in of_root.values()}
        }
        for mix in sorted(mixes):
            yield from (Track(course, meetings, share) for meetings, share in mix)

    @cached_property
    def _roots(self) -> frozenset[str]:
        return frozenset(self.index.tree.roots)

    @cached_property
    def _lessons(self) -> dict[str, list[Lesson]]:
        lessons = defaultdict(list)
        for lesson in self.index.problem.lessons:
            lessons[lesson.course].append(lesson)
        return lessons
