"""Solutions of ITC-2007: a line a lecture, with course, room, day and period counted from 0."""

from collections import defaultdict, deque
from collections.abc import Iterable

from scheduler.basics import InputError
from scheduler.formats.ctt import split_lines
from scheduler.problem import Index, Placement
from scheduler.problem.records import Named


def check_fits(index: Index) -> None:
    """Refuse a problem whose timetable this format would garble."""
    problem, courses = index.problem, set()
    for lesson in problem.lessons:
        sittings = [index.sittings[number] for number in index.of_lesson[lesson.id]]
        plain = all(s.meeting.duration == 1 and s.choices == (index.all_weeks,) for s in sittings)
        if not plain or len(lesson.room_needs) != 1 or lesson.course in courses:
            raise InputError(
                "A .sol file holds one lesson a course, of weekly single periods in one room. "
                f"{index.labels['lessons'][lesson.id]} does not fit that. Use JSON or CSV."
            )
        courses.add(lesson.course)
    for records in (problem.courses, problem.rooms):
        words = list(_words(records).values())
        if len(set(words)) < len(words) or any(len(word.split()) != 1 for word in words):
            raise InputError(
                "A .sol file needs a code or name of its own, with no space, "
                "for each course and room. Use JSON or CSV."
            )


def read_placements(text: str, index: Index) -> tuple[Placement, ...]:
    problem = index.problem
    check_fits(index)
    courses = _words(problem.courses)
    rooms = {word: key for key, word in _words(problem.rooms).items()}
    waiting: dict[str, deque[str]] = defaultdict(deque)
    for sitting in index.sittings:
        waiting[courses[sitting.lesson.course]].append(sitting.meeting.id)
    placements = []
    for line in split_lines(text):
        line.expect("course, room, day, period")
        course, room = line.known(0, "course", waiting), line.known(1, "room", rooms)
        day, period = line.slot(2, index.days, index.periods)
        if not waiting[course]:
            raise line.error(f"This is one lecture more than {course} has.")
        meeting = waiting[course].popleft()
        placements.append(Placement(meeting=meeting, day=day, period=period, rooms=(rooms[room],)))
    return tuple(placements)


def write_placements(index: Index, placements: Iterable[Placement]) -> str:
    problem = index.problem
    check_fits(index)
    courses, rooms = _words(problem.courses), _words(problem.rooms)
    course_of = {
        m.id: courses[lesson.course] for lesson in problem.lessons for m in lesson.meetings
    }
    return "".join(
        f"{course_of[p.meeting]} {rooms[p.rooms[0]]} {p.day - 1} {p.period - 1}\n"
        for p in placements
    )


def _words(records: Iterable[Named]) -> dict[str, str]:
    return {record.id: record.code or record.name for record in records}
