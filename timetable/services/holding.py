"""What a meeting could do: its starts, its rooms, and the ways into a start that is blocked."""

from typing import Any

from django.core.exceptions import ValidationError

from scheduler.chains import make_room
from scheduler.comparison import Comparison, Side
from scheduler.diagnosis.unplaced import keeping_out
from scheduler.editing.arranging import Outcome, Wish
from scheduler.ordering import get_natural_key
from scheduler.scoring import DIGITS
from timetable.services.drafts import Draft
from timetable.services.editing import as_moves

MOST_SWAPS = 3


def starts(draft: Draft, meeting: int) -> dict[str, Any]:
    outcomes = dict(draft.arranger().starts(draft.number(meeting)))
    is_shut_out = all(outcome.breaches for outcome in outcomes.values())
    return {
        "starts": [
            {
                "day": day + 1,
                "period": period + 1,
                "period_number": draft.study.index.numbering.get_number(day + 1, period + 1),
                **_verdict(outcome),
            }
            for (day, period), outcome in outcomes.items()
        ],
        "kept_out_by": [own.sentence for own in keeping_out(outcomes.values()) if is_shut_out],
    }


def rooms(draft: Draft, meeting: int) -> list[dict[str, Any]]:
    """Each room that suits each need, at the meeting's present time."""
    number, index = draft.number(meeting), draft.study.index
    return [
        {
            "need": need,
            "room": int(index.rooms[room].id) if index.rooms[room].id else None,
            "name": index.labels["rooms"].get(index.rooms[room].id, index.rooms[room].name),
            "is_present": room == draft.spots[number].rooms[need],
            "moves": as_moves(draft, outcome.moves),
            **_verdict(outcome),
        }
        for need, outcomes in enumerate(
            draft.arranger().rooms(number) if number in draft.spots else ()
        )
        for room, outcome in sorted(
            outcomes.items(), key=lambda item: get_natural_key(index.rooms[item[0]].name)
        )
    ]


def offers(draft: Draft, meeting: int, day: int, period: int) -> list[dict[str, Any]]:
    """Swaps with what is in the way, and the shortest chain of moves that was found."""
    number, arranger = draft.number(meeting), draft.arranger()
    if (day, period) not in draft.study.index.time_slots:
        raise ValidationError({"period": f"The week has no period {period} on day {day}."})
    direct = arranger.arrange(arranger.carrying(number, Wish(day - 1, period - 1)))
    if not direct.breaches:
        return [_offer(draft, "move", direct)]
    rivals = dict.fromkeys(other for breach in direct.breaches for other in breach.others)
    there = [n for n in rivals if n in draft.spots and draft.spots[n][:2] == (day - 1, period - 1)]
    swaps = [arranger.swap(number, other) for other in there[:MOST_SWAPS] if number in draft.spots]
    found = [("swap", swap) for swap in swaps if not swap.breaches]
    chain = make_room(draft.study, draft.spots, number, day - 1, period - 1)
    if chain and all(
        len(chain.moves) <= len(own.moves) and chain.moves != own.moves for _, own in found
    ):
        found.append(("chain", chain))
    found.sort(key=lambda own: (len(own[1].moves), own[1].cost))
    return [_offer(draft, *own) for own in found]


def _offer(draft: Draft, kind: str, outcome: Outcome) -> dict[str, Any]:
    index = draft.study.index
    before = {number: draft.spots[number] for number in outcome.moves if number in draft.spots}
    after = {number: spot for number, spot in outcome.moves.items() if spot}
    sides = (Side(index, index.placements(spots)) for spots in (before, after))
    return {
        "kind": kind,
        "cost": _verdict(outcome)["cost"],
        "moves": as_moves(draft, outcome.moves),
        "changes": Comparison(*sides).moved(),
    }


def _verdict(outcome: Outcome) -> dict[str, Any]:
    return {
        "is_legal": not outcome.breaches,
        "cost": None if outcome.cost is None else round(outcome.cost, DIGITS) + 0,
        "reasons": list(dict.fromkeys(breach.sentence for breach in outcome.breaches)),
    }
