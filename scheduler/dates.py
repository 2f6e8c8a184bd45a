"""From a term's numbered weeks and days to dates."""

from collections.abc import Iterable, Sequence
from datetime import date, timedelta
from typing import Literal, Self

from pydantic import Field, model_validator

from scheduler import limits
from scheduler.basics import InputError, Record, Text, folded

DAY, WEEK, WORKING_WEEK = timedelta(days=1), timedelta(weeks=1), timedelta(days=4)
# What the first day of a week is called, by its weekday from Monday = 0.
FIRST_DAYS = {
    0: "monday, mon, mo, montag, lundi, lunes, lunedi, lunedì, luni, dilluns, segunda, "
    "segunda-feira, maandag, mandag, måndag, hétfő, poniedziałek, pondělí, pazartesi, senin, "
    "thứ 2, thứ hai, δευτέρα, понедельник, понеділок, понеделник, пн, 周一, 星期一, 月曜日, "
    "월요일, الاثنين, الإثنين",
    5: "saturday, sat, samedi, السبت, شنبه",
    6: "sunday, sun, dimanche, domingo, ahad, الأحد, الاحد, ראשון, יום ראשון",
}
WEEKDAY_OF = {folded(name): day for day, names in FIRST_DAYS.items() for name in names.split(",")}


class SpecialDay(Record):
    """A holiday closes dates. A recess also takes its whole weeks out of the numbering."""

    kind: Literal["holiday", "recess", "make_up"] = "holiday"
    name: Text = ""
    first_day: date
    last_day: date | None = None
    follows_day: int | None = Field(None, ge=1, le=7)  # whose timetable a make-up day has,
    follows_week: int | None = Field(None, ge=1, le=limits.WEEKS)  # if not in its own week

    @model_validator(mode="after")
    def _suits_its_kind(self) -> Self:
        if self.last < self.first_day:
            raise InputError("The last day cannot be before the first.", "last_day")
        if self.kind == "make_up" and self.last != self.first_day:
            raise InputError("A make-up day is one day. Add one for each.", "last_day")
        if self.kind == "make_up" and not self.follows_day:
            raise InputError("Say whose timetable it follows.", "follows_day")
        if self.kind != "make_up" and (self.follows_day or self.follows_week):
            raise InputError("Only a make-up day follows another day.", "follows_day")
        return self

    @property
    def last(self) -> date:
        return self.last_day or self.first_day

    def holds(self, first: date, last: date | None = None) -> bool:
        return self.first_day <= first and (last or first) <= self.last


def first_weekday(day_names: Sequence[str]) -> int | None:
    """None if the first day's name is not known as a weekday's."""
    return WEEKDAY_OF.get(folded(day_names[0]).rstrip(".")) if day_names else 0


def week_start(day: date, day_names: Sequence[str]) -> date:
    return day - (day.weekday() - (first_weekday(day_names) or 0)) % 7 * DAY


def teaching_weeks(
    starts_on: date, ends_on: date, day_names: Sequence[str], special_days: Iterable[SpecialDay]
) -> list[date]:
    """The first date of each week that the term touches and that no recess takes."""
    if ends_on < starts_on:
        raise InputError("The term cannot end before it starts.", "ends_on")
    for name, day in (("starts_on", starts_on), ("ends_on", ends_on)):
        if day.year not in limits.YEARS:
            raise InputError(
                f"The year must be from {limits.YEARS[0]} to {limits.YEARS[-1]}.", name
            )
    first = week_start(starts_on, day_names)
    if (count := (ends_on - first) // WEEK + 1) > limits.WEEKS:
        raise InputError(f"A term has at most {limits.WEEKS} weeks, not {count}.", "ends_on")
    recesses = [own for own in special_days if own.kind == "recess"]
    weeks = (first + number * WEEK for number in range(count))
    return [w for w in weeks if not any(own.holds(w, w + WORKING_WEEK) for own in recesses)]


def check_special_days(
    starts_on: date, ends_on: date, day_names: Sequence[str], special_days: Sequence[SpecialDay]
) -> None:
    weeks, made_up = teaching_weeks(starts_on, ends_on, day_names, special_days), set()
    if not weeks:
        raise InputError("The recess leaves the term no week.")
    for own in special_days:
        what = f"The {own.kind.replace('_up', '-up day')} of {own.first_day}"
        if own.last < starts_on or own.first_day > ends_on:
            raise InputError(f"{what} is outside the term.")
        if own.kind == "recess":
            with_it, without = (
                teaching_weeks(starts_on, ends_on, day_names, s) for s in ([own], [])
            )
            if with_it == without:
                raise InputError(f"{what} covers no whole week. Make it a holiday.")
        if own.kind == "make_up":
            if own.first_day in made_up:
                raise InputError(f"{what} exists already.")
            if (own.follows_week or 0) > len(weeks):
                raise InputError(f"{what} follows week {own.follows_week} of only {len(weeks)}.")
            if not own.follows_week and week_start(own.first_day, day_names) not in weeks:
                raise InputError(f"{what} is in a recess, so say which week it follows.")
            made_up.add(own.first_day)


def check_datable(days: int, day_names: Sequence[str]) -> None:
    """Six days called A to F are more likely a rotation than Monday to Saturday."""
    if days > 7:
        raise InputError(f"A week of {days} days cannot be given dates. It may have at most 7.")
    if days > 5 and first_weekday(day_names) is None:
        raise InputError(
            f"“{day_names[0]}” is not known as a weekday, so its {days} days get no dates. "
            "If they are weekdays, name the first Monday, Saturday or Sunday in the term's details."
        )
