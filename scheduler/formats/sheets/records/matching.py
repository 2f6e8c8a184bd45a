"""Which stored lesson each row is, so that it keeps its id and its meetings keep theirs."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import count
from typing import Any, TypeVar

from scheduler.basics import folded
from scheduler.formats.sheets.records.draft import Draft
from scheduler.formats.sheets.records.meetings import adapt_meetings, create_meetings
from scheduler.formats.sheets.records.stated import StatedLesson
from scheduler.problem import Lesson, Meeting, RoomNeed
from scheduler.weeks import week_choices

Item = TypeVar("Item")


def pair_up(
    new: Sequence[Item], old: Sequence[Item], *keys: Callable[[Item], Hashable | None]
) -> list[Item | None]:
    """For each new item an old one, or None: those equal by the first key, then by the next."""
    partners: dict[int, int] = {}
    for key in keys:
        if len(partners) in (len(old), len(new)):
            break
        waiting, taken = defaultdict[Hashable, deque[int]](deque), set(partners.values())
        for index in (index for index in range(len(old)) if index not in taken):
            waiting[key(old[index])].append(index)
        waiting.pop(None, None)
        for index, item in enumerate(new):
            if index not in partners and (alike := waiting.get(key(item))):
                partners[index] = alike.popleft()
    return [old[partners[index]] if index in partners else None for index in range(len(new))]


def merge_lessons(draft: Draft, stated: Sequence[StatedLesson], has_room_list: bool) -> None:
    stored = draft.stored.lessons
    ids = _generate_ids(
        {lesson.id for lesson in stored} | {m.id for lesson in stored for m in lesson.meetings}
    )
    had_rooms = any(lesson.room_needs for lesson in stored)
    lessons = []
    for (row, fields, load, placements), old in zip(stated, _match(draft, stated), strict=True):
        fields = fields.copy()
        if old and load and not row["ref"] and not (load.duration and load.weeks and load.unit):
            fields["meetings"] = create_meetings(adapt_meetings(draft, row, load, old.meetings))
        if not (old and had_rooms):
            fields.setdefault("room_needs", _get_default_needs(draft, fields, has_room_list))
        base = old or Lesson(id=next(ids), course="")
        new = _update_lesson(base, fields, ids, draft.week_count, "ref" in row.table)
        if row["ref"] and draft.refs.setdefault(row.read_text("ref"), new) is not new:
            row.add_error("Another lesson has this ref.", "ref")
        draft.sources["lessons", new.id] = row
        draft.placements += [
            placement.model_copy(update={"meeting": meeting.id})
            for placement, meeting in zip(placements, new.meetings, strict=False)
        ]
        lessons.append(new)
    matched = {lesson.id for lesson in lessons}
    missing = [lesson for lesson in stored if lesson.id not in matched]
    draft.lessons = lessons + missing * draft.options.keep_missing


def _match(draft: Draft, stated: Sequence[StatedLesson]) -> list[Lesson | None]:
    """By code, or else by course, kind and groups. The rest only tells such equals apart."""
    if not draft.stored.lessons:
        return [None] * len(stated)
    given = {name for lesson in stated for name in lesson.fields}

    def get_identity(lesson: Lesson) -> Hashable:
        kind, groups = folded(lesson.kind), frozenset(lesson.groups)
        return lesson.course, "kind" in given and kind, "groups" in given and groups

    def get_staffing(lesson: Lesson) -> Hashable:
        return get_identity(lesson), frozenset(lesson.teachers)

    def get_load(lesson: Lesson) -> Hashable:
        timings = (_get_timing(meeting, draft.week_count) for meeting in lesson.meetings)
        return get_identity(lesson), tuple(sorted(timings))

    def get_everything(lesson: Lesson) -> Hashable:
        return get_load(lesson), frozenset(lesson.teachers), lesson.students, lesson.tags

    lessons = [Lesson.model_construct(**lesson.fields) for lesson in stated]
    keys = (get_everything, get_staffing, get_load, get_identity)
    return pair_up(lessons, draft.stored.lessons, lambda lesson: lesson.code or None, *keys)


def _get_default_needs(
    draft: Draft, fields: dict[str, Any], has_room_list: bool
) -> tuple[RoomNeed, ...]:
    """With no list of rooms, the only room known to suit a lesson is its class's home room."""
    if has_room_list:
        return (RoomNeed(),)
    rooms = [room for key in fields.get("groups", ()) for room in draft.home_rooms.get(key, ())]
    return (RoomNeed(rooms=tuple(dict.fromkeys(rooms))),) if rooms else ()


def _update_lesson(
    old: Lesson, fields: dict[str, Any], ids: Iterator[str], weeks: int, is_whole: bool
) -> Lesson:
    """Unless the sheet tells all, as an exported one does, what it cannot say stays as it is."""
    meetings: Sequence[Meeting] = fields.get("meetings", old.meetings)
    partners = pair_up(
        meetings,
        [meeting for meeting in old.meetings if meeting.id],
        lambda meeting: meeting.code or None,
        lambda meeting: _get_timing(meeting, weeks),
        lambda meeting: meeting.duration,
        lambda meeting: 0,
    )
    fields["meetings"] = tuple(
        _update_meeting(meeting, partner, weeks, is_whole)
        if partner
        else meeting.model_copy(update={"id": next(ids)})
        for meeting, partner in zip(meetings, partners, strict=True)
    )
    if not is_whole and len(needs := fields.get("room_needs", ())) == 1 and old.room_needs:
        first, *others = old.room_needs
        said = needs[0].model_dump(exclude_unset=True)
        fields["room_needs"] = (first.model_copy(update=said), *others)
    groups, listings = (
        fields.get("groups", old.groups),
        fields.get("cross_listings", old.cross_listings),
    )
    fields["cross_listings"] = tuple(listing for listing in listings if listing.group in groups)
    return old.model_copy(update=fields)


def _update_meeting(new: Meeting, old: Meeting, weeks: int, is_whole: bool) -> Meeting:
    same_weeks = week_choices(new.weeks, weeks) == week_choices(old.weeks, weeks)
    timing = {"duration": new.duration, "weeks": old.weeks if same_weeks else new.weeks}
    return (new if is_whole else old).model_copy(update={"id": old.id, **timing})


def _get_timing(meeting: Meeting, weeks: int) -> tuple[int, tuple[int, ...]]:
    return meeting.duration, week_choices(meeting.weeks, weeks)


def _generate_ids(taken: set[str]) -> Iterator[str]:
    return (key for key in map(str, count(1)) if key not in taken)
