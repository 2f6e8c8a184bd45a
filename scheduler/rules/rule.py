"""A rule: a kind from the catalogue, whom it covers, and how much it matters."""

from functools import cached_property
from typing import Any, Self

from pydantic import Field, ValidationInfo, field_validator, model_validator

from scheduler import limits
from scheduler.basics import InputError, Record, Text, listing, plural
from scheduler.rules.kind import KINDS, Covers, Grouping, Kind, Wording
from scheduler.slots import Period, Slot, describe_window


class Rule(Record):
    kind: str
    covers: Covers
    only: tuple[str, ...] = ()  # empty: all of them
    exempt: tuple[str, ...] = ()
    tag: Text = ""  # only lessons with it count
    first_period: Period | None = None  # only this window of each day counts
    last_period: Period | None = None
    parameters: dict[str, Any] = Field({}, validate_default=True)
    weight: float | None = Field(None, ge=0, le=limits.WEIGHT)  # None: a hard rule
    weeks: str = "all"
    active: bool = True

    @cached_property
    def terms(self) -> Kind:
        """The kind with its parameters filled in."""
        return KINDS[self.kind](**self.parameters)

    @property
    def slots(self) -> tuple[Slot, ...]:
        return getattr(self.terms, "slots", ())

    @property
    def rooms(self) -> tuple[str, ...]:
        return getattr(self.terms, "rooms", ())

    @property
    def grouping(self) -> Grouping:
        return KINDS[self.kind].grouping_for(self.covers)

    @property
    def is_for_each(self) -> bool:
        """It holds for each of its subjects apart, so one of them can be treated otherwise."""
        return self.grouping in (Grouping.ALONE, Grouping.EACH)

    @property
    def has_window(self) -> bool:
        return bool(self.first_period or self.last_period)

    @property
    def window(self) -> int:
        """The mask of the periods that count."""
        return (1 << (self.last_period or limits.PERIODS)) - (1 << (self.first_period or 1) - 1)

    @field_validator("kind")
    @classmethod
    def _is_known(cls, kind: str) -> str:
        if kind not in KINDS:
            raise InputError(f"“{kind}” is not one of {', '.join(KINDS)}.")
        return kind

    @field_validator("covers")
    @classmethod
    def _suits_its_kind(cls, covers: Covers, earlier: ValidationInfo) -> Covers:
        kind = KINDS.get(earlier.data.get("kind", ""))
        if kind and covers not in kind.covers:
            raise InputError(f"This kind of rule is for {listing(kind.covers)}.")
        return covers

    @field_validator("exempt")
    @classmethod
    def _are_not_covered(cls, exempt: tuple[str, ...], earlier: ValidationInfo) -> tuple[str, ...]:
        if set(exempt) & set(earlier.data.get("only", ())):
            raise InputError("Nobody can be both covered and exempt.")
        return exempt

    @field_validator("parameters")
    @classmethod
    def _as_plain_json(cls, given: dict[str, Any], earlier: ValidationInfo) -> dict[str, Any]:
        kind = KINDS.get(earlier.data.get("kind", ""))
        return kind(**given).model_dump(mode="json", exclude_none=True) if kind else given

    @model_validator(mode="after")
    def _has_a_sound_scope(self) -> Self:
        kind = KINDS[self.kind]
        if kind.singles_out(self.covers):
            least = 1 if self.grouping == Grouping.ALONE else 2
            if len(self.only) < least:
                raise InputError(f"Name at least {plural(least, self.covers[:-1])}.", "only")
            if least > 1 and len(self.only) > limits.COMPARED:
                raise InputError(
                    f"One rule compares at most {limits.COMPARED:,} {self.covers}.", "only"
                )
        if self.tag and self.covers == "rooms":
            raise InputError("A rule for rooms cannot be limited to a tag.", "tag")
        if self.has_window and not kind.takes_window:
            raise InputError("This kind of rule cannot be limited to a window.", "first_period")
        if self.has_window and self.terms.is_weekly_minimum:
            raise InputError("This minimum cannot be limited to a window.", "first_period")
        if kind.needs_window and not (self.first_period and self.last_period):
            raise InputError("Give the first and the last period of the window.", "first_period")
        if self.window <= 0:
            raise InputError("The last period cannot be before the first.", "last_period")
        if kind.needs_window and self.window.bit_count() < self.parameters["periods"]:
            raise InputError("The window is shorter than the break.", "last_period")
        return self

    def sentence(self, words: Wording) -> str:
        who = words.names(self.covers, self.only) or f"Every {self.covers[:-1]}"
        if self.exempt:
            who += f" except {words.names(self.covers, self.exempt)}"
        return f"{who} {self.predicate(words)}"

    def predicate(self, words: Wording) -> str:
        """The sentence without its subject."""
        verb = "must" if self.weight is None else "should"
        scopes = [f"lessons tagged “{self.tag}”"] if self.tag else []
        if self.has_window:
            bounds = self.first_period, self.last_period
            scopes.append(describe_window(*bounds, words.day_names, words.numbering))
        if self.weeks.lower() not in ("", "all"):
            scopes.append(f"weeks: {self.weeks}")
        scope = f" ({'; '.join(scopes)})" if scopes else ""
        return f"{verb} {self.terms.demand(words)}{scope}."


def standard_rules() -> tuple[Rule, ...]:
    """What a new term starts with: rooms that fit, and a livable week."""
    return (
        *(Rule(kind=name, covers="lessons") for name, kind in KINDS.items() if kind.implied),
        Rule(kind="gaps", covers="groups", weight=4),
        Rule(kind="gaps", covers="teachers", weight=1),
        Rule(kind="days_between_meetings", covers="lessons", weight=4),
        Rule(kind="days_between_meetings", covers="courses", weight=1),
        Rule(kind="even_days", covers="groups", weight=2),
        Rule(kind="same_room", covers="lessons", weight=0.5),
    )
