"""Moving meetings by hand. Edits take turns, and each is checked against all before it."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction

import scheduler
from scheduler.basics import plural
from scheduler.comparison import describe_place
from scheduler.editing.arranging import Moves, Outcome, Wish
from scheduler.weeks import week_set
from timetable.models import Edit, Timetable
from timetable.services.drafts import Draft, locked_draft
from timetable.services.locks import locks_of
from timetable.services.placements import keyed
from timetable.services.refusals import Conflict, refusing

# A meeting's key, with its day and period (or with neither, to unplace it); and perhaps with weeks
# and rooms.
Move = Mapping[str, Any]

EDITS_KEPT = 200


@transaction.atomic
def move(timetable: Timetable, moves: Sequence[Move]) -> Edit:
    """All of the moves or none. A single meeting takes along those that are tied to it."""
    draft = locked_draft(timetable)
    wishes, arranger = _wishes(draft, moves), draft.arranger()
    (number, wish), *others = wishes.items()
    if wish and not others:
        wishes = arranger.carrying(number, wish)
    return _record(draft, arranger.arrange(wishes))


@transaction.atomic
def swap(timetable: Timetable, one: int, other: int) -> Edit:
    draft = locked_draft(timetable)
    numbers = {draft.number(one), draft.number(other)}
    if len(numbers & draft.spots.keys()) < 2:
        raise Conflict("Only two meetings that both have a place can be swapped.")
    return _record(draft, draft.arranger().swap(draft.number(one), draft.number(other)))


@transaction.atomic
def undo(timetable: Timetable) -> Edit:
    draft = locked_draft(timetable)
    return _replay(draft, timetable.edits.filter(is_undone=False).last(), "undo")


@transaction.atomic
def redo(timetable: Timetable) -> Edit:
    draft = locked_draft(timetable)
    return _replay(draft, timetable.edits.filter(is_undone=True).first(), "redo")


def _replay(draft: Draft, edit: Edit | None, verb: str) -> Edit:
    if edit is None:
        raise Conflict(f"There is nothing to {verb}.")
    try:
        wishes = _wishes(draft, edit.after if edit.is_undone else edit.before)
    except ValidationError as error:
        raise Conflict(f"The data has changed since that edit. {error.messages[0]}") from error
    _apply(draft, draft.arranger().arrange(wishes))
    edit.timetable, edit.is_undone = draft.timetable, not edit.is_undone
    edit.save()
    return edit


def _record(draft: Draft, outcome: Outcome) -> Edit:
    _apply(draft, outcome)
    edits = draft.timetable.edits
    edits.filter(is_undone=True).delete()
    edits.filter(pk__in=list(edits.values_list("id", flat=True))[: 1 - EDITS_KEPT]).delete()
    return edits.create(
        sentence=_sentence(draft, outcome.moves),
        before=as_moves(draft, {number: draft.spots.get(number) for number in outcome.moves}),
        after=as_moves(draft, outcome.moves),
    )


def _apply(draft: Draft, outcome: Outcome) -> None:
    if outcome.breaches:
        raise Conflict(" ".join(dict.fromkeys(breach.sentence for breach in outcome.breaches)))
    locks = locks_of(draft.study.problem)
    for number in (number for number, spot in outcome.moves.items() if spot is None):
        if "time" in locks.get(draft.key(number), ()):
            raise Conflict(f"{draft.study.index.label(number)} is locked. Unlock it first.")
    draft.save({number: spot for number, spot in (draft.spots | outcome.moves).items() if spot})


def _sentence(draft: Draft, moves: Moves) -> str:
    index, ((number, spot), *others) = draft.study.index, moves.items()
    sentence = f"Unplaced {index.label(number)}"
    if spot:
        where = describe_place(index, index.placements({number: spot})[0])
        sentence = f"Put {index.label(number)} on {where}"
    return f"{sentence}, and moved {plural(len(others), 'other')}." if others else f"{sentence}."


def as_moves(draft: Draft, moves: Moves) -> list[dict[str, Any]]:
    placed = draft.study.index.placements
    return [
        keyed(placed({number: spot})[0]) if spot else {"meeting": draft.key(number)}
        for number, spot in moves.items()
    ]


def _wishes(draft: Draft, moves: Sequence[Move]) -> dict[int, Wish | None]:
    wishes = {draft.number(own["meeting"]): _wish(draft, own) for own in moves}
    if len(wishes) < len(moves):
        raise ValidationError({"moves": "A meeting is named twice."})
    return wishes


def _wish(draft: Draft, move: Move) -> Wish | None:
    index, number = draft.study.index, draft.number(move["meeting"])
    day, period, weeks, rooms = (move.get(name) for name in ("day", "period", "weeks", "rooms"))
    if day is None and period is None:
        return None
    if (day, period) not in index.time_slots or not (day and period):
        raise ValidationError({"moves": f"The week has no period {period} on day {day}."})
    sitting = index.sittings[number]
    with refusing("moves", f"{index.label(number)}: "):
        chosen = week_set(weeks, index.problem.weeks) if weeks else None
        if chosen and chosen not in sitting.choices:
            raise scheduler.InputError(f"Its weeks are “{sitting.meeting.weeks}”, not “{weeks}”.")
        numbers = None if rooms is None else index.rooms_for(sitting, [str(k or "") for k in rooms])
    return Wish(day - 1, period - 1, chosen, numbers)
