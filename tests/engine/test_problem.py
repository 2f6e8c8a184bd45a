"""Weeks, groups and clashes."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scheduler import Group, InputError, score
from scheduler.problem.students import GroupTree
from scheduler.weeks import describe_weeks, week_choices, week_numbers, week_set
from tests.engine.building import at, hard, lesson, problem

SPLIT = [
    Group(name="A", size=30),
    Group(name="B", size=20),
    *(Group(name=f"Half {n}", size=15, parents=["A"], split="labs") for n in "12"),
    Group(name="French", size=18, parents=["A"], split="languages"),
    Group(name="German", size=12, parents=["A"], split=" Languages"),
]
SHARED = [
    "Choir",
    "Band",
    Group(name="Singers", size=10, parents=["Choir"]),
    Group(name="Players", size=7, parents=["Band"]),
    Group(name="Both", size=4, parents=["Choir", "Band"]),
]


@pytest.mark.parametrize(
    ("text", "weeks"),
    [
        ("all", [[1, 2, 3, 4, 5, 6]]),
        (" 1 – 2; 5,", [[1, 2, 5]]),
        ("ODD", [[1, 3, 5]]),
        ("3-6 even", [[4, 6]]),
        ("1-4 Every other week", [[1, 3], [2, 4]]),
    ],
)
def test_week_notation(text, weeks):
    assert [week_numbers(choice) for choice in week_choices(text, 6)] == weeks


@pytest.mark.parametrize(
    ("text", "cause"),
    [("5-9", "Week 9 is outside"), ("4-2", "upwards"), ("1 3", "not a set"), ("2 odd", "no week")],
)
def test_bad_weeks_say_why(text, cause):
    with pytest.raises(InputError, match=cause):
        week_choices(text, 6)


@given(st.integers(1, 2**9 - 1))
def test_any_set_of_weeks_reads_back(weeks):
    assert week_set(describe_weeks(weeks, 9), 9) == weeks


@pytest.mark.parametrize(
    ("one", "other", "clashes"), [("1-8", "9-16", 0), ("odd", "even", 0), ("1-9", "9-16", 1)]
)
def test_meetings_share_a_room_unless_they_share_a_week(one, other, clashes):
    lessons = [
        lesson(name, meetings=[{"weeks": weeks}], room_needs=[{}])
        for name, weeks in (("Optics", one), ("Logic", other))
    ]
    term = problem(*lessons, rooms=["R"])
    assert hard(term, at("Optics", 1, 1, "R"), at("Logic", 1, 1, "R")) == clashes


@pytest.mark.parametrize(
    ("groups", "one", "other", "clash"),
    [
        (SPLIT, "Half 1", "Half 2", False),
        (SPLIT, "French", "German", False),
        (SPLIT, "Half 1", "A", True),
        (SPLIT, "Half 1", "French", True),
        (SHARED, "Choir", "Band", True),
        (SHARED, "Choir", "Players", False),
        (SHARED, "Both", "Singers", False),
    ],
)
def test_groups_clash_when_they_can_share_a_student(groups, one, other, clash):
    term = problem(lesson("X", groups=[one]), lesson("Y", groups=[other]), groups=groups)
    assert bool(hard(term, at("X", 1, 1), at("Y", 1, 1))) == clash


@pytest.mark.parametrize(
    ("groups", "named", "students"),
    [
        (SPLIT, ["A", "B"], 50),
        (SPLIT, ["A", "Half 1"], 30),
        (SPLIT, ["Half 1", "German"], 27),
        (SPLIT, ["Half 1", "French", "B"], 50),
        (SHARED, ["Choir"], 14),
        (SHARED, ["Choir", "Band"], 21),
    ],
)
def test_a_head_count_counts_each_student_once(groups, named, students):
    assert GroupTree([Group.model_validate(g) for g in groups]).head_count(named) == students


def test_lessons_with_no_teacher_do_not_clash():
    assert hard(problem(lesson("X"), lesson("Y")), at("X", 1, 1), at("Y", 1, 1)) == 0


@pytest.mark.parametrize("period", [2, 6])
def test_a_double_period_crosses_neither_a_break_nor_the_end_of_the_day(period):
    result = score(problem(lesson("X", meetings=[2]), breaks=[3]), [at("X", 1, period)])
    assert result.reasons == (
        "X breaks a hard rule 1 time: Every lesson must keep to teaching periods.",
    )


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"teachers": []}, "There is no teacher “Ada”"),
        ({"teachers": ["Ada", "Ada"]}, "Two teachers have the name “Ada”"),
        ({"groups": [{"name": "A", "parents": ["A"]}]}, "part of itself"),
        ({"rules": [{"kind": "gaps", "covers": "rooms"}]}, "is for groups and teachers"),
        ({"rules": [{"kind": "gaps", "covers": "groups", "hard": False}]}, "hard"),
        ({"time_zone": "Mars/Olympus"}, "not a time zone"),
        ({"starts_on": "2027-02-01", "ends_on": "2027-02-14"}, "span 2 weeks, not 16"),
    ],
)
def test_a_problem_that_does_not_hold_together_is_refused(fields, cause):
    with pytest.raises(ValueError, match=cause):
        problem(lesson("X", teachers=["Ada"]), **fields)


def test_groups_that_nest_without_end_are_refused():
    chain = [Group(name=str(n), parents=[str(n - 1)] if n else []) for n in range(5000)]
    with pytest.raises(InputError, match="more than 20 levels"):
        GroupTree(chain)


def test_splits_that_combine_without_end_are_refused():
    parts = [
        Group(name=f"{n}{x}", parents=["A"], split=str(n)) for n in range(20) for x in "abcdef"
    ]
    with pytest.raises(InputError, match="fewer splits"):
        GroupTree([Group(name="A"), *parts])
