"""The periods planned for each lesson, against those that will really take place."""

from collections import Counter, defaultdict
from functools import lru_cache
from typing import NamedTuple

from scheduler.ordering import get_natural_key
from timetable.services.occurrences import HELD
from timetable.services.semester import Semester


class Hours(NamedTuple):
    lesson: int
    name: str
    planned: int  # by the latest version's lessons: each meeting in each of its weeks
    holidays: int
    cancelled: int
    held: int

    @property
    def difference(self) -> int:
        return self.held - self.planned


@lru_cache(maxsize=2)
def hours_of(semester: Semester) -> list[Hours]:
    """Those that fall furthest short come first."""
    periods: dict[int, Counter[str]] = defaultdict(Counter)
    for (key, status), count in semester.periods().items():
        periods[key]["held" if status in HELD else status] += count
    if not semester.editions:
        return []
    latest = semester.editions[0].schedule
    for number, (meeting, lesson, choices, _) in enumerate(latest.index.sittings):
        weeks = latest.weeks.get(number, choices[0])
        periods[int(lesson.id)]["planned"] += meeting.duration * weeks.bit_count()
    report = [
        Hours(
            key,
            _label(semester, key),
            own["planned"],
            own["holiday"],
            own["cancelled"],
            own["held"],
        )
        for key, own in periods.items()
    ]
    return sorted(report, key=lambda own: (own.difference, get_natural_key(own.name)))


def _label(semester: Semester, lesson: int) -> str:
    labels = (own.schedule.index.labels["lessons"] for own in semester.editions)
    return next(own[str(lesson)] for own in labels if str(lesson) in own)
