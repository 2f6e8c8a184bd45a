"""Small random problems that use every part of the model."""

import pytest
from hypothesis import settings
from hypothesis import strategies as st

from scheduler import Placement, Problem, plain_week
from scheduler.rules import KINDS, Rule
from scheduler.weeks import describe_weeks, week_choices

WEEKS = 4
GROUPS = [
    {"name": "A"},
    {"name": "B"},
    *({"name": f"A{n}", "parents": ["A"], "split": "lab"} for n in "12"),
    *({"name": f"A{n}", "parents": ["A"], "split": "language"} for n in "xy"),
    *({"name": f"A1{n}", "parents": ["A1"]} for n in "ab"),
]
IDS = {
    "courses": ["Maths", "Art"],
    "teachers": ["Ada", "Emil", "Mei"],
    "groups": [group["name"] for group in GROUPS],
    "rooms": ["R1", "R2", "R3"],
}
TAGS = ["sport", "test"]
COMBINED = {"name": "Both", "building": "East", "parts": [["R1", "R2"], ["R1", "R3"]]}


def some(ids, most=2, least=0):
    return st.lists(st.sampled_from(ids), min_size=least, max_size=most, unique=True)


def mostly(usual, *others):
    return st.sampled_from([usual] * len(others) * 2 + list(others))


ROOM_QUALITIES = {"type": mostly("", "Lab"), "features": mostly([], ["sink"], ["sink", "gas"])}
NEEDS = st.fixed_dictionaries(
    {
        **ROOM_QUALITIES,
        "rooms": mostly([], ["R1"], ["R2", "R3"]),
        "seats": mostly(None, 12),
        "optional": mostly(False, True),
    }
)
COMBINED_NEEDS = st.sampled_from(
    [[{"rooms": ["Both"]}], [{"rooms": ["Both", "R2"], "optional": True}]]
)
MEETINGS = st.fixed_dictionaries(
    {
        "duration": st.sampled_from([1, 1, 1, 2, 2, 3]),
        "weeks": st.sampled_from(["all", "all", "odd", "even", "1-2", "2-4", "every other week"]),
        "active": st.sampled_from([True] * 9 + [False]),
    }
)
LESSONS = st.fixed_dictionaries(
    {
        "course": st.sampled_from(IDS["courses"]),
        "teachers": some(IDS["teachers"]),
        "groups": some(IDS["groups"]),
        "students": st.sampled_from([5, 15, 25]),
        "meetings": st.lists(MEETINGS, min_size=1, max_size=3),
        "tags": some(TAGS),
        "room_needs": st.lists(NEEDS, max_size=2)
        | st.lists(NEEDS, min_size=1, max_size=1)
        | COMBINED_NEEDS,
    }
)


def parameters(kind, slots):
    def one_of(*values):
        return st.sampled_from(values)

    number, few, yes = st.integers(1, 3), st.integers(0, 1), st.booleans()
    most_slots = some(slots, len(slots), least=len(slots) // 2)
    rooms, place, per = (
        some(IDS["rooms"], least=1),
        one_of("room", "building"),
        one_of("day", "week"),
    )
    bounds = one_of({"most": 2}, {"least": 2}, {"least": 1, "most": 1}, {"least": 3, "most": 4})
    match kind:
        case "days_between_meetings" | "days_a_week":
            return bounds
        case "periods_between_meetings":
            return bounds | st.just({"most": 0})
        case "periods_a_day":
            return bounds | one_of({"least": 1, "every_day": True}, {"least": 2, "every_day": True})
        case "lock":
            return st.fixed_dictionaries({"rooms": rooms}) | st.fixed_dictionaries(
                {"slots": some(slots, 1, least=1)}, optional={"rooms": rooms}
            )
    fields = {
        "unavailable": {"slots": some(slots, 4, least=1)},
        "preferred_times": {"slots": most_slots},
        "preferred_starts": {"slots": most_slots},
        "at_once": {"most": st.integers(0, 2), "slots": some(slots, 6)},
        "occupied_slots": {"most": number, "slots": most_slots},
        "gaps": {"most": few, "per": per},
        "meetings_a_day": {"most": number},
        "periods_in_a_row": {"most": number},
        "day_span": {"most": number, "spare": few},
        "early_start": {"late_days": few},
        "lunch_break": {"periods": one_of(1, 2)},
        "long_days": {"periods": st.integers(0, 2), "most": few},
        "rest_between_days": {"periods": number, "around": yes},
        "periods_between_tags": {
            "first_tag": one_of(*TAGS),
            "second_tag": one_of(*TAGS),
            "least": number,
        },
        "same_time": {"same": one_of("start", "day", "period")},
        "consecutive": {"any_order": yes},
        "ordered": {"within_a_day": yes},
        "edge_of_day": {"edge": one_of("first", "last"), "of": one_of("groups", "teachers")},
        "preferred_rooms": {"rooms": some([*IDS["rooms"], "Both"], 3, least=1)},
        "home_room": {"rooms": rooms, "automatic": yes},
        "same_room": {"most": one_of(1, 2)},
        "place_changes": {"of": place, "most": few, "per": per},
        "travel_time": {"to": place, "periods": one_of(1, 2)},
    }
    return st.fixed_dictionaries(fields.get(kind, {}))


@st.composite
def rules(draw, kind, ids, slots, weights):
    covers, given = draw(st.sampled_from(KINDS[kind].covers)), draw(parameters(kind, slots))
    must_name = covers == "meetings" or kind == "same_time"
    only = draw(some(ids[covers], 4, least=2) if must_name else some(ids[covers]))
    first, last = None, None
    if KINDS[kind].needs_window:
        first, last = draw(st.sampled_from([(2, 3), (1, 4)]))
    elif KINDS[kind].takes_window and not KINDS[kind](**given).is_weekly_minimum:
        first, last = draw(mostly((None, None), (2, None), (None, 3)))
    return Rule(
        kind=kind,
        covers=covers,
        only=only,
        exempt=[key for key in draw(some(ids[covers], 1)) if key not in only],
        tag="" if covers == "rooms" else draw(mostly("", "sport")),
        first_period=first,
        last_period=last,
        parameters=given,
        weight=draw(st.sampled_from(weights)),
        weeks=draw(mostly("all", "odd", "3-4")),
        active=draw(st.sampled_from([True] * 9 + [False])),
    )


@st.composite
def problems(draw, kinds=tuple(KINDS), weights=(None, 1, 2.5)):
    week = plain_week(draw(st.integers(2, 4)), draw(st.integers(3, 6)))
    breaks = draw(some(range(len(week)), 3))
    week = [slot.model_copy(update={"is_break": n in breaks}) for n, slot in enumerate(week)]
    week = week[: -draw(st.integers(1, 2))]  # a short last day
    lessons = draw(st.lists(LESSONS, min_size=2, max_size=7))
    ids = {**IDS, "lessons": [str(n) for n in range(1, len(lessons) + 1)]}
    ids["meetings"] = [
        f"{n}/{place + 1}" for n, x in enumerate(lessons, 1) for place in range(len(x["meetings"]))
    ]
    slots = [(slot.day, slot.period) for slot in week]
    sizes, buildings = st.sampled_from([None, 10, 20]), st.sampled_from(["East", "West", ""])
    room = st.fixed_dictionaries({**ROOM_QUALITIES, "capacity": sizes, "building": buildings})
    chosen = draw(st.lists(st.sampled_from(kinds), min_size=1, max_size=8))
    return Problem(
        weeks=WEEKS,
        time_slots=week,
        courses=IDS["courses"],
        teachers=IDS["teachers"],
        groups=GROUPS,
        rooms=[*({"name": name, **draw(room)} for name in IDS["rooms"]), COMBINED],
        lessons=lessons,
        rules=[draw(rules(kind, ids, slots, weights)) for kind in chosen],
    )


@st.composite
def placements(draw, problem):
    """Any placements, clashing ones too, with some meetings left out."""
    chosen = []
    for lesson in problem.lessons:
        for meeting in lesson.meetings:
            if meeting.active and draw(mostly(True, False)):
                slot = draw(st.sampled_from(problem.time_slots))
                weeks = draw(st.sampled_from(week_choices(meeting.weeks, WEEKS)))
                room = st.sampled_from([*IDS["rooms"], ""])
                rooms = [draw(room) for _ in lesson.room_needs]
                if len(rooms) == 1 and draw(mostly(False, True)):
                    rooms = ["Both", draw(room), draw(room)]
                chosen.append(
                    Placement(
                        meeting=meeting.id,
                        day=slot.day,
                        period=slot.period,
                        weeks=describe_weeks(weeks, WEEKS),
                        rooms=rooms,
                    )
                )
    return chosen


# Each kind alone, and then those that bear on each other, and all.
MIXES = [
    *([kind] for kind in KINDS),
    ["gaps", "early_start", "periods_a_day", "days_a_week", "unavailable", "lunch_break"],
    ["same_time", "consecutive", "lock", "same_room"],
    list(KINDS),
]
each_mix = pytest.mark.parametrize("kinds", MIXES, ids=lambda kinds: f"{kinds[0]}-{len(kinds)}")
a_share = settings(max_examples=settings().max_examples // 8)
