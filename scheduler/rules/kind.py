"""What a kind of rule declares. Its form, API schema, JSON and manual entry derive from that."""

import re
import sys
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from enum import Enum, auto
from typing import Any, ClassVar, Literal, NamedTuple

from pydantic import ConfigDict, Field

from scheduler.basics import InputError, Record, listing, plural
from scheduler.rules.families import Family
from scheduler.rules.room_catalog import RoomCatalog
from scheduler.slots import PeriodNumbering, Slot, describe_slots

Covers = Literal["teachers", "groups", "rooms", "courses", "lessons", "meetings"]

KINDS: dict[str, type["Kind"]] = {}


class Grouping(Enum):
    """Which of the meetings that a rule covers are measured with each other."""

    ALONE = auto()  # none: each meeting has its own cost
    EACH = auto()  # those of each teacher, lesson and so on; named meetings are all one set
    TOGETHER = auto()  # all of them
    IN_STEP = auto()  # the lessons' first meetings, their second meetings, and so on


class Setting(NamedTuple):
    """What lowering may depend on."""

    days: int
    periods: int
    hard: bool
    room_catalog: RoomCatalog


class Wording(NamedTuple):
    """What things are called."""

    labels: Mapping[str, Mapping[str, str]]  # by what is covered, and then by id
    day_names: Sequence[str] = ()
    numbering: PeriodNumbering = PeriodNumbering()

    def slots(self, slots: Sequence[Slot]) -> str:
        return describe_slots(slots, self.day_names, self.numbering)

    def names(self, covers: Covers, keys: Sequence[str], last: str = "and") -> str:
        return listing([self.labels[covers][key] for key in keys], last=last)


class Kind(Record):
    """Subclasses are the catalogue. The docstring is the help text; fields are parameters.

    Parameters named `slots` and `rooms`, and those that end in `tag`, refer to the term's own.
    """

    model_config = ConfigDict(coerce_numbers_to_str=True)  # a database's ids are numbers

    name: ClassVar[str]
    title: ClassVar[str]
    topic: ClassVar[str]  # the heading that it stands under: its module's docstring
    covers: ClassVar[tuple[Covers, ...]]
    unit: ClassVar[str]  # what a soft rule pays its weight for
    grouping: ClassVar[Grouping] = Grouping.EACH
    implied: ClassVar[bool] = False  # holds as a hard rule for lessons that no such rule covers
    takes_window: ClassVar[bool] = False  # it can be limited to some periods of the day
    needs_window: ClassVar[bool] = False
    ordinary_only: ClassVar[bool] = False  # it ignores meetings that need a special room
    takes_order: ClassVar[bool] = False  # the order in which meetings are named matters
    slots_are: ClassVar[Literal["closed", "open", "starts", ""]] = ""  # if more can be opened
    eased_by: ClassVar[dict[str, int]] = {"most": 1, "least": -1}  # a step for each limit

    @classmethod
    def __pydantic_init_subclass__(cls, **kwargs: object) -> None:
        cls.name = re.sub(r"\B([A-Z])", r"_\1", cls.__name__).lower()
        cls.title = cls.name.replace("_", " ").capitalize()
        cls.topic = (sys.modules[cls.__module__].__doc__ or "").rstrip(".")
        KINDS[cls.name] = cls

    @classmethod
    def grouping_for(cls, covers: str) -> Grouping:
        is_one_set = covers == "meetings" and cls.grouping != Grouping.ALONE
        return Grouping.TOGETHER if is_one_set else cls.grouping

    @classmethod
    def singles_out(cls, covers: str) -> bool:
        """It may treat two meetings of one lesson differently, so it must name what it covers."""
        return covers == "meetings" or cls.grouping == Grouping.IN_STEP

    @property
    def is_weekly_minimum(self) -> bool:
        return False

    @abstractmethod
    def demand(self, words: Wording) -> str:
        """The end of the sentence "Every teacher must ..."."""

    @abstractmethod
    def lower(self, setting: Setting) -> list[Family]:
        """What to measure."""


def number(description: str, least: int, most: int, default: Any = ...) -> Any:
    return Field(default, ge=least, le=most, description=description)


def check_bounds(least: int | None, most: int | None, nouns: str) -> None:
    if least is None and most is None:
        raise InputError(f"Give the fewest {nouns}, the most, or both.", "most")
    if least is not None and most is not None and least > most:
        raise InputError(f"The most {nouns} cannot be below the fewest.", "most")


def describe_bounds(least: int | None, most: int | None, noun: str) -> str:
    if least is not None and least == most:
        return f"exactly {plural(least, noun)}"
    bounds = [("at least", least), ("at most", most)]
    return " and ".join(f"{words} {plural(n, noun)}" for words, n in bounds if n is not None)
