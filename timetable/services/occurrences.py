"""What takes place on a date."""

from collections.abc import Callable, Iterator, Sequence
from datetime import date as Date
from datetime import datetime
from itertools import chain
from typing import Literal, NamedTuple, overload

from timetable.services.schedules import ScheduledMeeting

# One that is replaced has another time, room or teacher instead.
Status = Literal["planned", "changed", "cancelled", "replaced", "holiday"]
HELD = ("planned", "changed")


class Occurrence(NamedTuple):
    id: str  # the same in every version, and wherever it is moved to
    date: Date
    week: int  # of the timetable that it follows
    meeting: ScheduledMeeting
    stamp: datetime  # when it was published or changed
    status: Status = "planned"
    note: str = ""
    other: "Occurrence | None" = None  # what a changed one was; what a replaced one became

    @property
    def is_held(self) -> bool:
        return self.status in HELD

    @property
    def published_on(self) -> Date:
        return self.other.date if self.other and self.status == "changed" else self.date

    @property
    def start(self) -> datetime:
        return datetime.combine(self.date, self.meeting.starts_at)

    @property
    def end(self) -> datetime:
        return datetime.combine(self.date, self.meeting.ends_at)


class OfDate(NamedTuple):
    size: int
    make: Callable[[], list[Occurrence]]


class Occurrences(Sequence[Occurrence]):
    """In order of time. A date's are made when they are read, so any one page is quick."""

    def __init__(self, dates: list[OfDate]) -> None:
        self._dates = dates

    def __len__(self) -> int:
        return sum(own.size for own in self._dates)

    def __iter__(self) -> Iterator[Occurrence]:
        return chain.from_iterable(own.make() for own in self._dates if own.size)

    @overload
    def __getitem__(self, place: int) -> Occurrence: ...
    @overload
    def __getitem__(self, place: slice) -> list[Occurrence]: ...
    def __getitem__(self, place: int | slice) -> Occurrence | list[Occurrence]:
        if isinstance(place, int):
            return self[place : place + 1 or None][0]
        (start, stop, _), found = place.indices(len(self)), []
        for size, make in self._dates:
            if size and start < size and stop > 0:
                found += make()[max(0, start) : stop]
            start, stop = start - size, stop - size
        return found
