"""What is proven impossible, and why meetings are unplaced."""

from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scheduler import Problem, diagnose, score, solve
from scheduler.demo import invent_faculty
from scheduler.diagnosis.facts import union
from scheduler.diagnosis.matching import overflowing
from scheduler.study import Study
from tests.engine.building import at, lesson, lock, problem, rule
from tests.engine.strategies import a_share, each_mix, problems
from tests.naive import evaluate

LABS = [{"name": name, "type": "Lab"} for name in ("L1", "L2")]
ROOM = [{"name": "R", "capacity": 50}]
MONDAY = [(1, period) for period in range(1, 7)]


def ada(course="X", **fields):
    return lesson(course, teachers=["Ada"], **fields)


# A problem, its one finding, the rules that this rests on, and the meetings that must stay out.
CASES = {
    "one room": (
        problem(
            *(lesson(x, teachers=[x], groups=[x], room_needs=[{}]) for x in "XY"),
            days=1,
            periods=1,
            rooms=["R"],
        ),
        "X for X and Y for Y: 2 periods a week must fit into 1 open in R.",
        [],
        1,
    ),
    "one group": (
        problem(*(lesson(x, groups=["7a"]) for x in "XY"), days=1, periods=1),
        "7a has 2 periods a week, but only 1 open.",
        [],
        1,
    ),
    "overloaded teacher": (
        problem(
            ada(meetings=[1, 1, 1]),
            rules=[rule("gaps", "teachers"), rule("preferred_times", "teachers", slots=MONDAY[:2])],
        ),
        "Ada has 3 periods a week, but only 2 open.",
        ["Ada must keep to Monday periods 1-2."],
        1,
    ),
    "in some weeks": (
        problem(*(ada(w, meetings=[{"weeks": w}]) for w in ("1-9", "9-16")), days=1, periods=1),
        "Ada has 2 periods in weeks 9, but only 1 open.",
        [],
        1,
    ),
    "some of a teacher's lessons": (
        problem(
            *map(ada, "XYZ"), rules=[rule("preferred_times", "lessons", "X", "Y", slots=[(1, 1)])]
        ),
        "X and Y: 2 periods of Ada a week must fit into 1 open.",
        ["X must keep to Monday period 1.", "Y must keep to Monday period 1."],
        1,
    ),
    "blocks": (
        problem(ada(meetings=[4] * 7)),
        "Ada has 7 blocks of 4 periods a week, but only 5 open.",
        [],
        2,
    ),
    "seats": (
        problem(
            lesson("X", students=60, room_needs=[{}]), lesson("Y", room_needs=[{}]), rooms=ROOM
        ),
        "X needs 60 seats, and the largest suitable room has 50.",
        [],
        1,
    ),
    "room type": (
        problem(lesson("X", meetings=[1, 1], room_needs=[{"type": "Pool"}]), rooms=ROOM),
        "X needs a room that is of the type “Pool”, and none does.",
        [],
        2,
    ),
    "two rooms": (
        problem(lesson("X", room_needs=[{}, {}]), rooms=ROOM),
        "X needs 2 rooms at once, and only 1 would do.",
        [],
        1,
    ),
    "closed room": (
        problem(
            lesson("X", room_needs=[{}]),
            days=1,
            rooms=ROOM,
            rules=[rule("unavailable", "rooms", slots=MONDAY)],
        ),
        "X has no suitable room that is open at a time when it can meet.",
        ["R must keep clear of Monday periods 1-6."],
        1,
    ),
    "too long": (
        problem(lesson("X", meetings=[7])),
        "X needs 7 periods in a row, and no day has that open to it and all who attend.",
        [],
        1,
    ),
    "overloaded room type": (
        problem(
            *(lesson(x, meetings=[1, 1], room_needs=[{"type": "lab"}]) for x in "XYZ"),
            days=1,
            periods=2,
            rooms=[*LABS, *ROOM],
        ),
        "X, Y and Z: 6 periods a week must fit into 4 open in the 2 rooms of the type “Lab”.",
        [],
        2,
    ),
    "clashing locks": (
        problem(*map(ada, "XYZ"), rules=[lock("X/1", 1, 1), lock("Y/1", 1, 1), lock("Z/1", 2, 1)]),
        "X and Y can only be at Monday period 1. But Ada must be in one place at a time.",
        ["X must stay at Monday period 1.", "Y must stay at Monday period 1."],
        1,
    ),
    "locks of a teacher and of a group": (
        problem(
            ada("X"),
            lesson("Y", groups=["7a"]),
            ada("Z", groups=["7a"]),
            days=1,
            periods=2,
            rules=[lock("X/1", 1, 1), lock("Y/1", 1, 2)],
        ),
        "Every time that is open to Z for 7a is taken by meetings that cannot move: "
        "X and Y for 7a.",
        ["X must stay at Monday period 1.", "Y for 7a must stay at Monday period 2."],
        1,
    ),
    "separate days and a daily minimum": (
        problem(
            ada(meetings=[1, 1, 1, 2]),
            rules=[
                rule("days_between_meetings", "lessons"),
                rule("days_a_week", "teachers", most=5),
                rule("periods_a_day", "teachers", least=2),
            ],
        ),
        "X: no days for meetings of 1, 1, 1 and 2 periods a week keep all their rules.",
        ["X must meet on different days.", "Ada must have at least 2 periods on a working day."],
        2,
    ),
    "too few days": (
        problem(ada(meetings=[1] * 6), rules=[rule("days_between_meetings", "lessons")]),
        "X: 6 meetings a week must be on different days, of 5 days open.",
        ["X must meet on different days."],
        1,
    ),
    "days and periods a day": (
        problem(
            ada(meetings=[1] * 13),
            rules=[
                rule("days_a_week", "teachers", most=3),
                rule("periods_a_day", "teachers", most=4),
            ],
        ),
        "Ada has 13 periods a week, but at most 12 fit into 3 days.",
        [
            "Ada must have meetings on at most 3 days.",
            "Ada must have at most 4 periods on a working day.",
        ],
        1,
    ),
    "in parallel with one teacher": (
        problem(*map(ada, "XY"), rules=[rule("same_time", "lessons", "X", "Y")]),
        "No times for X and Y keep all of their rules.",
        ["X and Y must start at the same time."],
        2,
    ),
    "an order that goes round": (
        problem(
            *map(lesson, "XY"),
            rules=[rule("ordered", "meetings", *own) for own in (["X/1", "Y/1"], ["Y/1", "X/1"])],
        ),
        "No times for X and Y keep all of their rules.",
        [
            "X and Y must come in this order in the week.",
            "Y and X must come in this order in the week.",
        ],
        1,
    ),
}


@pytest.mark.parametrize(("term", "sentence", "rules", "unplaced"), CASES.values(), ids=CASES)
def test_what_cannot_fit_is_proven_and_the_rest_is_solved(term, sentence, rules, unplaced):
    [finding] = diagnose(term)
    assert (finding.sentence, [cause.sentence for cause in finding.causes]) == (sentence, rules)
    reports = []
    result = solve(term, first=True, generations=1000, report=reports.append).score
    assert (result.unplaced, result.hard) == (unplaced, 0)
    assert len(reports) <= 6
    assert all(meeting.is_proven for meeting in result.left_out)
    assert f"Proven impossible: {sentence}" in result.reasons[0]


@each_mix
@a_share
@given(st.data())
def test_nothing_that_can_be_solved_is_called_impossible(kinds, data):
    term = data.draw(problems(kinds, weights=[None]))
    timetable = solve(term, first=True, generations=1, population=1)
    study = Study(term)
    assert study.proofs.least_unplaced(range(timetable.score.meetings)) <= timetable.score.unplaced
    # Without its unplaced meetings, and with some locks, a problem is solvable but has no slack.
    fields, placed = term.model_dump(), {own.meeting for own in timetable.placements}
    for meeting in (meeting for own in fields["lessons"] for meeting in own["meetings"]):
        meeting["active"] = meeting["id"] in placed
    locked = [own for own in timetable.placements if data.draw(st.booleans())]
    fields["rules"] += tuple(lock(own.meeting, own.day, own.period) for own in locked)
    if evaluate(tight := Problem(**fields), timetable.placements).hard == 0:
        assert diagnose(tight) == ()


@given(st.dictionaries(st.integers(1, 127), st.integers(1, 3), max_size=6))
def test_the_matching_finds_the_whole_shortfall(demands):
    def shortfall(masks):
        return sum(map(demands.get, masks)) - union(masks).bit_count()

    subsets = (own for size in range(len(demands) + 1) for own in combinations(demands, size))
    assert sum(map(shortfall, overflowing(demands))) == max(map(shortfall, subsets))


def test_the_budget_goes_on_the_rest():
    faculty = invent_faculty().problem
    assert diagnose(faculty) == ()
    teacher = faculty.lessons[0].teachers[0]
    fields = faculty.model_dump()
    fields["rules"] += (rule("days_a_week", "teachers", teacher, most=0),)
    reports = []
    result = solve(Problem(**fields), generations=40, report=reports.append).score
    assert result.unplaced == len(Study(faculty).index.of_teacher[teacher])
    assert reports[15].soft < reports[0].soft / 2


def test_what_is_not_proven_names_a_few_rules_that_bar_every_start():
    lessons = (
        ada("X", groups=["7a"]),
        ada("Y"),
        lesson("Z", groups=["7a"]),
        lesson("W", groups=["7a"]),
    )
    term = problem(
        *lessons, days=1, periods=4, rules=[rule("unavailable", "teachers", slots=[(1, 4)])]
    )
    result = score(term, [at("Y", 1, 1), at("Z", 1, 2), at("W", 1, 3)])
    assert not result.left_out[0].is_proven
    assert result.reasons == (
        "X for 7a: 1 meeting unplaced. No place was found for it, which is not to say that there "
        "is none. It is kept out by: “7a must be in one place at a time”, “Ada must be in one "
        "place at a time” and “Ada must keep clear of Monday period 4”.",
    )
    assert "a free place for it" in score(term, []).reasons[0]
