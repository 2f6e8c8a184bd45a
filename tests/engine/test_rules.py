"""Each kind of rule, counted by hand on one small week."""

import pytest

from scheduler import Problem, Rule, score
from scheduler.rules import KINDS, Wording
from scheduler.rules.__main__ import manual_tables
from tests.engine.building import at, lesson, problem
from tests.paths import ROOT

# Period 4 is a break. Ada teaches all of it to 7a:
#   Monday   1-2 Maths in Small, 6 Maths in Big
#   Tuesday  3 Art in Small
LESSONS = [
    lesson(
        "Maths",
        teachers=["Ada"],
        groups=["7a"],
        meetings=[2, 1],
        students=25,
        room_needs=[{}],
        tags=["hard"],
    ),
    lesson(
        "Art",
        teachers=["Ada"],
        groups=["7a"],
        tags=["messy"],
        room_needs=[{"type": "studio", "features": ["Sink", "kiln", "north light"]}],
    ),
]
ROOMS = [
    {"name": "Small", "capacity": 20, "features": ["sink"], "building": "Old"},
    {"name": "Big", "building": "New"},
]
PLACED = [at("Maths/1", 1, 1, "Small"), at("Maths/2", 1, 6, "Big"), at("Art", 2, 3, "Small")]

COUNTS = [
    ("unavailable", "teachers", {"slots": [(1, 1), (1, 2), (3, 1)]}, 2),
    ("unavailable", "rooms", {"slots": [(1, 6), (2, 3)]}, 2),
    ("unavailable", "groups", {"slots": [(1, 2)]}, 1),
    ("preferred_times", "lessons", {"slots": [(1, 1)]}, 3),
    ("room_capacity", "lessons", {}, 5),
    ("room_type", "lessons", {}, 1),
    ("room_features", "lessons", {}, 2),
    ("days_between_meetings", "lessons", {"least": 2}, 2),
    ("days_a_week", "courses", {"least": 2}, 2),
    ("gaps", "groups", {}, 2),
    ("gaps", "teachers", {"most": 1, "per": "day"}, 1),
    ("periods_a_day", "teachers", {"most": 1}, 2),
    ("periods_a_day", "groups", {"least": 3}, 2),
    ("even_days", "groups", {}, 2),
    ("isolated_lessons", "groups", {}, 2),
    ("same_room", "lessons", {}, 1),
    ("preferred_starts", "courses", {"slots": [(1, 1)]}, 2),
    ("occupied_slots", "lessons", {"most": 1, "slots": [(1, 2), (1, 3), (1, 6), (2, 3)]}, 2),
    ("at_once", "courses", {"most": 0, "slots": [(1, 1), (1, 2), (1, 3)]}, 2),
    ("periods_a_day", "groups", {"least": 2, "every_day": True}, 1 + 3 * 2),
    ("meetings_a_day", "teachers", {"most": 1}, 1),
    ("periods_in_a_row", "teachers", {"most": 1}, 1),
    ("day_span", "groups", {"most": 3, "spare": 1}, 2),
    ("early_start", "groups", {}, 1),
    ("days_a_week", "teachers", {"most": 1}, 1),
    ("long_days", "teachers", {"periods": 1}, 1),
    ("rest_between_days", "teachers", {"periods": 5}, 3),
    ("periods_between_meetings", "lessons", {"least": 5}, 2),
    ("periods_between_meetings", "groups", {"most": 0}, 3),
    ("periods_between_tags", "groups", {"first_tag": "hard", "second_tag": "hard", "least": 4}, 1),
    ("edge_of_day", "courses", {}, 1),
    ("preferred_rooms", "groups", {"rooms": ["Big"]}, 2),
    ("home_room", "groups", {"rooms": ["Big"]}, 1),
    ("home_room", "groups", {"rooms": ["Small"]}, 0),
    ("ordinary_rooms", "lessons", {}, 0),
    ("room_changes", "groups", {}, 1),
    ("place_changes", "teachers", {"most": 0}, 1),
    ("travel_time", "groups", {"periods": 4}, 1),
    ("travel_time", "groups", {"periods": 3}, 0),
]
ALL = ["Maths/1", "Maths/2", "Art/1"]
SCOPED_COUNTS = [
    ("no_meetings", {"only": ["Maths/1", "Art/1"]}, {}, 2),
    ("lock", {"only": ["Maths/1"]}, {"slots": [(1, 2)], "rooms": ["Big"]}, 2),
    ("same_time", {"only": ALL}, {}, 3),
    ("same_time", {"only": ALL}, {"same": "day"}, 2),
    ("same_time", {"covers": "lessons", "only": ["Maths", "Art"]}, {"same": "period"}, 1),
    ("consecutive", {"only": ALL}, {}, 2),
    ("consecutive", {"only": ALL}, {"any_order": True}, 3),
    ("ordered", {"only": ALL}, {}, 0),
    ("ordered", {"only": ALL[::-1]}, {}, 3),
    ("ordered", {"only": ALL[::-1]}, {"within_a_day": True}, 1),
    ("days_between_meetings", {"only": ALL}, {"least": 0, "most": 0}, 2),
    ("lunch_break", {"covers": "groups", "first_period": 1, "last_period": 3}, {"periods": 2}, 1),
    ("days_a_week", {"covers": "groups", "first_period": 5}, {"most": 0}, 1),
    ("periods_a_day", {"covers": "teachers", "tag": "messy"}, {"most": 0}, 1),
]


def cost_of(*rules, **fields):
    term = problem(*LESSONS, breaks=[4], rooms=ROOMS, rules=rules, **fields)
    return score(term, PLACED).rules[-1]


@pytest.mark.parametrize(("kind", "covers", "parameters", "units"), COUNTS)
def test_a_rule_counts_the_same_units_hard_and_soft(kind, covers, parameters, units):
    rule = {"kind": kind, "covers": covers, "parameters": parameters}
    assert cost_of(rule).units == units
    assert cost_of({**rule, "weight": 3}).cost == 3 * units


@pytest.mark.parametrize(("kind", "scope", "parameters", "units"), SCOPED_COUNTS)
def test_a_rule_counts_only_within_its_scope(kind, scope, parameters, units):
    rule = {"kind": kind, "covers": "meetings", "parameters": parameters, **scope}
    assert cost_of(rule).units == units
    assert cost_of({**rule, "weight": 3}).cost == 3 * units


def test_overlaps_are_counted_for_each_pair():
    electives = [lesson(name, meetings=[2]) for name in "ABC"]
    term = problem(*electives, rules=[{"kind": "not_overlapping", "covers": "courses"}])
    assert score(term, [at("A", 1, 1), at("B", 1, 1), at("C", 1, 2)]).hard == 2 + 1 + 1


def test_every_kind_is_counted_above():
    assert {kind for kind, *_ in COUNTS + SCOPED_COUNTS} | {"not_overlapping"} == set(KINDS)


def test_a_closed_slot_is_no_gap_for_the_one_it_is_closed_to():
    away = {"kind": "unavailable", "covers": "teachers", "parameters": {"slots": [(1, 3)]}}
    assert cost_of(away, {"kind": "gaps", "covers": "teachers"}).units == 1
    assert cost_of(away, {"kind": "gaps", "covers": "groups"}).units == 2


def test_lunch_is_no_gap():
    lunch = {"kind": "lunch_break", "covers": "groups", "first_period": 5, "last_period": 6}
    assert cost_of(lunch, {"kind": "gaps", "covers": "groups"}).units == 1


def test_an_inactive_rule_counts_nothing():
    rules = [{"kind": "gaps", "covers": "groups", "weight": 1, "active": False}]
    assert score(problem(*LESSONS, rooms=ROOMS, rules=rules), PLACED).soft == 0


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ({"kind": "same_time", "covers": "meetings", "only": ["Art/1"]}, "at least 2 meetings"),
        ({"kind": "ordered", "covers": "meetings", "only": ["x"] * 1001}, "at most 1,000 meetings"),
        ({"kind": "lunch_break", "covers": "groups"}, "the first and the last period"),
        ({"kind": "even_days", "covers": "groups", "last_period": 3}, "cannot be limited"),
        ({"kind": "gaps", "covers": "groups", "first_period": 4, "last_period": 3}, "before"),
        ({"kind": "lock", "covers": "meetings", "only": ["Art/1"]}, "a time slot, rooms"),
        (
            {"kind": "preferred_rooms", "covers": "groups", "parameters": {"rooms": ["X"]}},
            "no room",
        ),
    ],
)
def test_a_rule_that_makes_no_sense_is_refused(rule, cause):
    with pytest.raises(ValueError, match=cause):
        cost_of(rule)


def test_soft_cost_is_the_mean_over_the_weeks():
    assert cost_of({"kind": "gaps", "covers": "groups", "weight": 1, "weeks": "1-4"}).cost == 0.5


def test_splitting_a_group_does_not_multiply_its_cost():
    parts = [
        {"name": name, "parents": ["7a"], "split": name[0]} for name in ("a1", "a2", "b1", "b2")
    ]
    rule = {"kind": "gaps", "covers": "groups", "weight": 1}
    assert cost_of(rule, groups=["7a", *parts]).cost == 2


def test_one_rule_can_exempt_some():
    assert cost_of({"kind": "gaps", "covers": "teachers", "exempt": ["Ada"]}).units == 0


def test_what_a_lesson_asks_of_its_room_is_hard_where_no_rule_speaks():
    assert score(problem(*LESSONS, rooms=ROOMS), PLACED).hard == 5 + 1 + 2


def test_a_rule_reads_as_a_sentence():
    rule = Rule(
        kind="periods_a_day", covers="teachers", exempt=["1"], parameters={"most": 6}, weeks="odd"
    )
    assert rule.sentence(Wording({"teachers": {"1": "Ada"}})) == (
        "Every teacher except Ada must have at most 6 periods on a working day (weeks: odd)."
    )


def test_a_problem_that_states_no_rules_gets_the_standard_ones():
    fields = problem(*LESSONS).model_dump(exclude={"rules"})
    assert "gaps" in {rule.kind for rule in Problem(**fields).rules}


def test_the_manual_lists_the_catalogue_as_it_is():
    assert manual_tables() in (ROOT / "docs" / "rules.md").read_text(encoding="utf-8")
