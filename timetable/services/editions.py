"""A version of a term's timetable, with the dates that its own calendar gives its weeks."""

from collections.abc import Callable
from datetime import date, datetime
from functools import cached_property, lru_cache
from typing import cast

from scheduler.dates import DAY, teaching_weeks
from timetable.models import Publication
from timetable.services.placements import from_json
from timetable.services.schedules import Schedule
from timetable.services.snapshots import thaw


class Edition:
    def __init__(
        self, key: int | None, effective_on: date, stamp: datetime, load: Callable[[], Schedule]
    ) -> None:
        """`key` is its publication's. It is loaded only when one of its dates is asked for."""
        self.key, self.effective_on, self.stamp, self._load = key, effective_on, stamp, load

    @cached_property
    def schedule(self) -> Schedule:
        return self._load()

    @cached_property
    def span(self) -> tuple[date, date]:
        problem = self.schedule.index.problem
        return cast(date, problem.starts_on), cast(date, problem.ends_on)  # a term has them

    @cached_property
    def calendar(self) -> dict[date, tuple[int, int]]:
        """The week and the day, both from 1, of each date that has them."""
        problem, (first, last) = self.schedule.index.problem, self.span
        weeks = teaching_weeks(first, last, problem.day_names, problem.special_days)
        return {
            day: (week, offset + 1)
            for week, start in enumerate(weeks, 1)
            for offset in range(7)
            if first <= (day := start + offset * DAY) <= last
        }


def edition_of(publication: Publication) -> Edition:
    return published(publication.pk, publication.effective_on, publication.published_at)


@lru_cache(maxsize=16)
def published(key: int, effective_on: date, stamp: datetime) -> Edition:
    def load() -> Schedule:
        snapshot, placements = Publication.objects.values_list("snapshot", "placements").get(pk=key)
        return Schedule(thaw(snapshot), from_json(placements))

    return Edition(key, effective_on, stamp, load)
