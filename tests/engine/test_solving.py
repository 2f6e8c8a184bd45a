"""Whole searches. Most count generations, so that no result depends on the clock."""

import runpy
from threading import Event

import pytest

from scheduler import solve, standard_rules
from scheduler.demo import invent_faculty
from scheduler.problem import Index
from scheduler.search.checkpoint import Checkpoint
from tests.engine.building import lesson, problem
from tests.naive import evaluate
from tests.paths import ROOT


@pytest.fixture(scope="module")
def faculty():
    return invent_faculty()


def solved(*lessons, **fields):
    return solve(problem(*lessons, **fields), generations=3)


def test_the_demo_is_believable_and_can_be_solved(faculty):
    index = Index(faculty.problem)
    periods = [s.meeting.duration * s.choices[0].bit_count() / 16 for s in index.sittings]
    in_rooms = sum(n * len(s.needs) for n, s in zip(periods, index.sittings, strict=True))
    of_students = sum(periods[meeting] for leaf in index.of_leaf for meeting in leaf)
    assert len(periods) == 400
    assert in_rooms / 40 / len(faculty.problem.rooms) == pytest.approx(0.75, abs=0.03)
    assert of_students / 40 / len(index.of_leaf) == pytest.approx(0.70, abs=0.03)
    assert evaluate(*faculty)[:2] == (0, 0)


@pytest.mark.parametrize("meetings", [40, 120, 520])
def test_the_generator_makes_a_solvable_problem_of_any_size(meetings):
    term, proof = invent_faculty(meetings, seed=3)
    assert len(proof) == meetings
    assert evaluate(term, proof)[:2] == (0, 0)
    assert invent_faculty(meetings, seed=3).problem == term


def test_the_search_completes_and_improves_the_demo(faculty):
    first = solve(faculty.problem, first=True, generations=50)
    better = solve(faculty.problem, generations=12)
    for timetable in (first, better):
        naive = evaluate(faculty.problem, timetable.placements)
        assert naive == pytest.approx((0, 0, timetable.score.soft), abs=1e-3)
    assert better.score.soft < first.score.soft / 3


def test_a_seed_gives_the_same_timetable_on_any_number_of_threads(faculty):
    one, three, other = (
        solve(faculty.problem, generations=5, seed=seed, threads=threads).placements
        for seed, threads in ((7, 1), (7, 3), (8, 1))
    )
    assert one == three != other


def test_cancelling_keeps_a_complete_timetable(faculty):
    cancel = Event()
    timetable = solve(
        faculty.problem,
        seconds=3600,
        cancel=cancel,
        report=lambda progress: progress.unplaced or cancel.set(),
    )
    assert timetable.score.complete


def test_a_search_goes_on_from_its_checkpoint(faculty):
    reports, resumed = [], []
    solve(faculty.problem, generations=8, report=reports.append)
    saved = Checkpoint.from_bytes(reports[-1].checkpoint.to_bytes())
    solve(faculty.problem, seconds=saved.seconds, resume=saved, report=resumed.append)
    assert resumed[0].seconds >= saved.seconds
    assert resumed[0].soft <= reports[-1].mean_soft * 1.1 < reports[0].soft


def test_a_group_never_gets_two_courses_in_one_slot():
    timetable = solved(lesson("X", groups=["A"]), lesson("Y", groups=["A"]), days=1, periods=1)
    assert len(timetable.placements) == 1


def test_what_is_placed_is_improved_although_the_rest_does_not_fit(faculty):
    crowded = [lesson(faculty.problem.courses[0].id, id="extra", meetings=[4] * 11)]
    term = faculty.problem.model_validate(
        {**faculty.problem.model_dump(), "lessons": [*faculty.problem.lessons, *crowded]}
    )
    reports = []
    score = solve(term, generations=40, report=reports.append).score
    assert score.unplaced == 1
    assert score.soft < reports[0].soft / 2


def test_a_shared_lecture_takes_the_room_that_seats_both_groups():
    timetable = solved(
        lesson("X", groups=["A", "B"], room_needs=[{}]),
        groups=[{"name": name, "size": 30} for name in "AB"],
        rooms=[{"name": str(seats), "capacity": seats} for seats in (40, 70)],
    )
    assert timetable.placements[0].rooms == ("70",)


def test_a_practical_occupies_both_its_labs():
    lessons = lesson("X", room_needs=[{}, {}]), lesson("Y", room_needs=[{}])
    both, single = solved(*lessons, days=1, periods=2, rooms=["L1", "L2"]).placements
    assert set(both.rooms) == {"L1", "L2"}
    assert both.period != single.period


def test_the_search_picks_odd_and_even_weeks_to_share_a_slot():
    lessons = [lesson(x, groups=["A"], meetings=[{"weeks": "every other week"}]) for x in "XY"]
    assert {p.weeks for p in solved(*lessons, days=1, periods=1).placements} == {"odd", "even"}


def test_two_lessons_of_a_day_are_adjacent_by_default():
    lessons = [lesson(x, groups=["A"]) for x in "XY"]
    one, other = solved(*lessons, days=1, rules=standard_rules()).placements
    assert abs(one.period - other.period) == 1


def test_a_school_with_no_slack_meets_its_hard_day_rules():
    lessons = [
        lesson(f"{group}{teacher}", teachers=[teacher], groups=[group], meetings=[2, 1, 1])
        for group in "ABCDE"
        for teacher in "vwxyz"
    ]
    rules = [
        {"kind": "gaps", "covers": "groups"},
        {"kind": "gaps", "covers": "teachers", "parameters": {"most": 1}},
        {"kind": "periods_a_day", "covers": "groups", "parameters": {"least": 4, "most": 4}},
        {"kind": "days_between_meetings", "covers": "lessons"},
    ]
    term = problem(*lessons, rules=rules)
    assert evaluate(term, solve(term, first=True, generations=200).placements) == (0, 0, 0)


def test_a_problem_with_no_lessons_is_complete():
    assert solved().score.complete


def test_the_documented_example_runs(capsys):
    example = ROOT / "examples" / "first_timetable.py"
    runpy.run_path(str(example))
    assert len(capsys.readouterr().out.splitlines()) == 4
    assert example.read_text() in (ROOT / "docs" / "engine.md").read_text()


def test_tied_meetings_are_placed_together_across_a_break():
    lessons = [lesson(name, teachers=[name]) for name in "ABCD"]
    rules = [
        {"kind": "consecutive", "covers": "meetings", "only": ["A/1", "B/1"]},
        {"kind": "same_time", "covers": "lessons", "only": ["B", "C"]},
        {
            "kind": "consecutive",
            "covers": "meetings",
            "only": ["D/1", "C/1"],
            "parameters": {"any_order": True},
        },
    ]
    timetable = solved(*lessons, days=1, periods=3, breaks=[2], rules=rules)
    assert [placement.period for placement in timetable.placements] == [1, 3, 3, 1]


def test_a_locked_meeting_keeps_its_place_when_not_all_fit():
    lock = {
        "kind": "lock",
        "covers": "meetings",
        "only": ["A/1"],
        "parameters": {"slots": [(1, 2)]},
    }
    lessons = lesson("A", groups=["7a"]), lesson("B", groups=["7a"], meetings=[2])
    [placement] = solved(*lessons, days=1, periods=3, rules=[lock]).placements
    assert (placement.meeting, placement.period) == ("A/1", 2)


def test_one_need_does_not_take_the_only_room_of_another():
    needs = [{}, {"rooms": ["Lab"]}]
    [placement] = solved(lesson("X", room_needs=needs), rooms=["Lab", "Hall"]).placements
    assert placement.rooms == ("Hall", "Lab")
