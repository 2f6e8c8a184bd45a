"""From the rows of a finished timetable to lessons, with a placement for each meeting."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from scheduler import limits
from scheduler.basics import folded
from scheduler.formats.sheets.records.draft import Draft
from scheduler.formats.sheets.records.meetings import read_weeks
from scheduler.formats.sheets.records.rooms import RoomReader
from scheduler.formats.sheets.records.stated import StatedLesson
from scheduler.formats.sheets.shapes.table import TIMES, Row
from scheduler.problem import Lesson, Meeting, Placement, RoomNeed
from scheduler.slots import Slot
from scheduler.weeks import all_weeks, describe_weeks, week_choices


class Entry(NamedTuple):
    """One period of one lesson."""

    row: Row
    fields: dict[str, Any]
    slot: Slot
    weeks: int  # a mask
    teachers: tuple[str, ...]
    groups: tuple[str, ...]
    rooms: tuple[str, ...]

    @property
    def subject(self) -> Hashable:
        fields = self.fields
        return (
            fields["course"],
            folded(fields.get("kind", "")),
            fields.get("code"),
            self.row["section"],
        )


class TimetableBuilder:
    def __init__(self, draft: Draft, rooms: RoomReader) -> None:
        self.draft, self.rooms = draft, rooms
        self.entries: list[Entry] = []

    def add_row(self, row: Row, fields: dict[str, Any], slots: Sequence[Slot]) -> None:
        weeks = week_choices(read_weeks(self.draft, row), self.draft.week_count)[0]
        people = fields.get("teachers", ()), fields.get("groups", ())
        rooms = self.rooms.read_rooms(row)
        if not row.has_failed:
            self.entries += [Entry(row, fields, slot, weeks, *people, rooms) for slot in slots]

    def combine(self, listed: list[StatedLesson]) -> list[StatedLesson]:
        """Return the `listed` lessons, which have no times, together with the timetable's."""
        self._merge_entries()
        self._split_parallel_groups()
        by_lesson: dict[Hashable, list[Entry]] = defaultdict(list)
        for entry in self.entries:
            room_count = 0 if self.rooms.needs_no_room(entry.row) else max(len(entry.rooms), 1)
            by_lesson[
                entry.subject, frozenset(entry.teachers), frozenset(entry.groups), room_count
            ].append(entry)
        candidates: dict[Hashable, list[int]] = defaultdict(list)
        for index, lesson in enumerate(listed):
            candidates[lesson.fields["course"], frozenset(lesson.fields.get("groups", ()))].append(
                index
            )
        has_list = any(not lesson.row.table.has_any(TIMES) for lesson in listed)
        stated = listed.copy()
        for lesson in filter(None, map(self._create_lesson, by_lesson.values())):
            indexes = candidates[
                lesson.fields["course"], frozenset(lesson.fields.get("groups", ()))
            ]
            if (match := next((i for i in indexes if _agree(listed[i], lesson)), None)) is not None:
                indexes.remove(match)
                stated[match] = _place_listed(listed[match], lesson)
                continue
            stated.append(lesson)
            if has_list:
                lesson.row.add_remark(
                    "The sheet of lessons does not have this one, so it is added."
                )
        return stated

    def _merge_entries(self) -> None:
        """Entries of one course at one time are one lesson, if they share teachers or groups."""
        self._merge(lambda e: (e.slot, e.subject, e.teachers, e.groups, e.rooms))

        def get_joint_key(entry: Entry) -> Hashable:
            is_known = entry.teachers or entry.rooms
            return (
                (entry.slot, entry.weeks, entry.subject, entry.teachers, entry.rooms)
                if is_known
                else id(entry)
            )

        def get_team_key(entry: Entry) -> Hashable:
            return (
                (entry.slot, entry.weeks, entry.subject, frozenset(entry.groups))
                if entry.groups
                else id(entry)
            )

        for key, get_key, text in (
            (
                "joint-lessons",
                get_joint_key,
                "One teacher has a course with several groups at once.",
            ),
            ("team-teaching", get_team_key, "A group has a course with several teachers at once."),
        ):
            if sets := [alike for alike in self._group(get_key) if alike[1:]]:
                effects = {
                    "together": "These rows are one lesson.",
                    "clash": "They are lessons that clash.",
                }
                cells = (entry.row.summarize() for alike in sets for entry in alike)
                if self.draft.report.ask(key, text, cells, effects, "together") == "together":
                    self._merge(get_key)

    def _group(self, get_key: Callable[[Entry], Hashable]) -> list[list[Entry]]:
        alike: dict[Hashable, list[Entry]] = defaultdict(list)
        for entry in self.entries:
            alike[get_key(entry)].append(entry)
        return list(alike.values())

    def _merge(self, get_key: Callable[[Entry], Hashable]) -> None:
        merged = []
        for first, *others in self._group(get_key):
            for other in others:
                unions: dict[str, Any] = {
                    name: tuple(dict.fromkeys(getattr(first, name) + getattr(other, name)))
                    for name in ("teachers", "groups", "rooms")
                }
                fields = first.fields
                if unions["groups"] != first.groups and fields.get("students"):
                    fields = fields | {
                        "students": fields["students"] + (other.fields.get("students") or 0)
                    }
                first = first._replace(fields=fields, weeks=first.weeks | other.weeks, **unions)
            merged.append(first)
        self.entries = merged

    def _split_parallel_groups(self) -> None:
        """Different courses of one group at one time clash, or else they divide its students."""
        sets = [
            alike
            for alike in self._group(
                lambda entry: (entry.slot, entry.weeks, frozenset(entry.groups))
            )
            if alike[0].groups
            and len({entry.fields["course"] for entry in alike}) == len(alike) > 1
        ]
        effects = {
            "clash": "They clash, and all but one are left unplaced.",
            "subgroups": "Each takes a part of the group, which becomes a subgroup.",
        }
        cells = (entry.row.summarize() for alike in sets for entry in alike)
        text = "A group has several courses at once."
        if (
            not sets
            or self.draft.report.ask("parallel-lessons", text, cells, effects, "clash") == "clash"
        ):
            return
        groups, courses = self.draft.registers["groups"], self.draft.registers["courses"].records
        replaced = {}
        for alike in sets:
            names = [courses[entry.fields["course"]].name for entry in alike]
            split = " / ".join(sorted(names))[: limits.NAME_LENGTH]
            for entry, name in zip(alike, names, strict=True):
                with entry.row.catch_errors("groups"):
                    parts = (
                        groups.enter(
                            f"{groups.records[key].name} {name}", parents=(key,), split=split
                        )
                        for key in entry.groups
                    )
                    replaced[id(entry)] = entry._replace(groups=tuple(parts))
        self.entries = [replaced.get(id(entry), entry) for entry in self.entries]

    def _create_lesson(self, entries: list[Entry]) -> StatedLesson | None:
        first, week_count = entries[0], self.draft.week_count
        runs = list(_find_runs(entries))
        texts = [
            "all"
            if run[0].weeks == all_weeks(week_count)
            else describe_weeks(run[0].weeks, week_count)
            for run in runs
        ]
        fields = first.fields | {
            name: getattr(first, name) for name in ("teachers", "groups") if getattr(first, name)
        }
        fields["meetings"] = tuple(
            Meeting(duration=len(run), weeks=text) for run, text in zip(runs, texts, strict=True)
        )
        if (needs := self._create_needs(entries)) is not None:
            fields["room_needs"] = needs
        placements = [
            Placement(
                meeting="",
                day=run[0].slot[0],
                period=run[0].slot[1],
                weeks=text,
                rooms=run[0].rooms,
            )
            for run, text in zip(runs, texts, strict=True)
        ]
        with first.row.catch_errors():
            Lesson(**fields)
            return StatedLesson(first.row, fields, None, placements)
        return None

    def _create_needs(self, entries: list[Entry]) -> tuple[RoomNeed, ...] | None:
        """The lesson may take the rooms that it has somewhere in the timetable."""
        choices = zip(*(entry.rooms for entry in entries if entry.rooms), strict=True)
        needs = tuple(RoomNeed(rooms=tuple(dict.fromkeys(rooms))) for rooms in choices)
        return needs or self.rooms.read_needs(entries[0].row)


def _find_runs(entries: list[Entry]) -> Iterator[list[Entry]]:
    """Yield the entries of each meeting: periods in a row, in the same weeks and rooms."""
    ordered = sorted(
        entries, key=lambda entry: (entry.slot[0], entry.weeks, entry.rooms, entry.slot[1])
    )
    for _, run in groupby(
        enumerate(ordered),
        lambda pair: (pair[1].slot[0], pair[1].weeks, pair[1].rooms, pair[1].slot[1] - pair[0]),
    ):
        yield [entry for _, entry in run]


def _agree(listed: StatedLesson, placed: StatedLesson) -> bool:
    """Whether the two differ in no teacher, kind or section that both give."""
    pairs = [
        (set(listed.fields.get("teachers", ())), set(placed.fields.get("teachers", ()))),
        (folded(listed.fields.get("kind", "")), folded(placed.fields.get("kind", ""))),
        (listed.row["section"], placed.row["section"]),
    ]
    return all(first == second for first, second in pairs if first and second)


def _place_listed(listed: StatedLesson, placed: StatedLesson) -> StatedLesson:
    """The timetable gives the meetings. What it leaves of a listed lesson's hours is unplaced."""
    placed_periods = sum(meeting.duration for meeting in placed.fields["meetings"])
    covered = 0 if listed.row.table is placed.row.table else placed_periods
    unplaced = []
    for meeting in listed.fields["meetings"]:
        if meeting.duration > covered:
            unplaced.append(meeting.model_copy(update={"duration": meeting.duration - covered}))
        covered = max(0, covered - meeting.duration)
    fields = placed.fields | {name: value for name, value in listed.fields.items() if value}
    fields["meetings"] = (*placed.fields["meetings"], *unplaced)
    return StatedLesson(listed.row, fields, None, placed.placements)
