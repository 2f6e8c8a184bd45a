"""Moves by hand, chains, repairs and fixes, each against the naive evaluator."""

from itertools import product
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scheduler import Problem, find_fixes, fixing, solve
from scheduler.chains import make_room
from scheduler.comparison import Comparison, Side
from scheduler.demo import invent_faculty
from scheduler.editing.arranging import Arranger
from scheduler.editing.board import Board
from scheduler.editing.settling import settle
from scheduler.ledger import Ledger
from scheduler.problem import Index
from scheduler.problem.index import Spot
from scheduler.quality import room_use, weeks_of
from scheduler.study import Study
from scheduler.timetable import score_spots
from tests.engine.building import at, lesson, lock, problem, rule
from tests.engine.strategies import a_share, each_mix, placements, problems
from tests.naive import evaluate


def judged(study, spots):
    return evaluate(study.problem, study.index.placements(spots))


@each_mix
@a_share
@given(st.data())
def test_a_held_meeting_shows_what_is_legal_and_what_it_costs(kinds, data):
    study = Study(data.draw(problems(kinds)))
    index = study.index
    board = Board(study.bonds, index.spots(data.draw(placements(study.problem))))
    settle(board)
    before = dict(board.spots)
    assert judged(study, before).hard == 0
    if not index.sittings:
        return
    number, arranger = data.draw(st.integers(0, len(index.sittings) - 1)), Arranger(board)
    sitting, starts = index.sittings[number], dict(arranger.starts(number))
    day, period = data.draw(st.sampled_from(sorted(starts)))
    legal = [own for own in starts.values() if not own.breaches]
    rooms = arranger.rooms(number) if number in before else []
    for outcome in legal[:2] + [own for need in rooms for own in need.values() if not own.breaches]:
        after = judged(study, before | outcome.moves)
        assert after.hard == 0
        if number in before:  # the scorer forgives soft costs that an unplaced meeting may mend
            assert after.soft - judged(study, before).soft == pytest.approx(outcome.cost, abs=1e-3)
    if starts[day, period].breaches and not arranger._tied(number) if number in before else False:
        plain = [room for room in range(len(index.rooms)) if not index.rooms[room].parts]
        for weeks, rooms in product(sitting.choices, product(plain, repeat=len(sitting.needs))):
            assert judged(study, before | {number: Spot(day, period, weeks, rooms)}).hard
    assert board.spots == before


@a_share
@given(st.data())
def test_a_repair_keeps_the_rules_and_leaves_a_sound_timetable_alone(data):
    term = data.draw(problems())
    repaired = solve(term, start_from=data.draw(placements(term)), generations=3)
    assert evaluate(term, repaired.placements).hard == 0
    if repaired.score.complete:
        assert solve(term, start_from=repaired.placements, generations=3) == repaired


def test_a_repair_moves_only_what_a_closed_day_makes_illegal():
    faculty, before = invent_faculty()
    teacher = faculty.lessons[0].teachers[0]
    own = {
        m.id for lesson in faculty.lessons if teacher in lesson.teachers for m in lesson.meetings
    }
    day = next(placement.day for placement in before if placement.meeting in own)
    fields, slots = faculty.model_dump(), [(day, period) for period in range(1, 9)]
    fields["rules"] += (rule("unavailable", "teachers", teacher, slots=slots),)
    after = solve(Problem(**fields), start_from=before, generations=60)
    illegal = {p.meeting for p in before if p.meeting in own and p.day == day}
    moved = Comparison(Side(Index(faculty), before), Side(Index(after.problem), after.placements))
    assert after.score.complete
    assert illegal <= {own.meeting for own in moved.moved()}
    assert len(moved.moved()) <= 2 * len(illegal)


def test_a_repair_keeps_the_time_of_a_meeting_whose_room_is_gone():
    term = problem(lesson("X", room_needs=[{}]), lesson("Y"), rooms=["New"])
    repaired = solve(term, start_from=[at("X", 3, 4, "Old"), at("Gone", 1, 1)], generations=5)
    assert repaired.placements[0] == at("X", 3, 4, "New", weeks="1-16")
    assert repaired.score.complete


def chain_study(*rules):
    # X can take Y's start only if Y goes to period 3 and Z leaves that for period 1.
    lessons = [lesson(name, groups=["7a"]) for name in "XYZW"]
    closed = rule("preferred_times", "lessons", "Y", slots=[(1, 2), (1, 3)])
    study = Study(problem(*lessons, days=1, periods=4, rules=[closed, *rules]))
    return study, study.index.spots([at(name, 1, n) for n, name in enumerate("XYZW", 1)])


def test_the_shortest_chain_makes_room():
    chain = make_room(*chain_study(), 0, 0, 1)
    assert {number: spot.period + 1 for number, spot in chain.moves.items()} == {0: 2, 1: 3, 2: 1}


@pytest.mark.parametrize("locked", [lock("Z/1", 1, 3), lock("Y/1", 1, 2), lock("X/1", 1, 1)])
def test_no_chain_moves_what_is_locked(locked):
    assert make_room(*chain_study(locked), 0, 0, 1) is None


def test_tied_meetings_move_together():
    study = Study(
        problem(*map(lesson, "XY"), rules=[rule("consecutive", "meetings", "X/1", "Y/1")])
    )
    arranger = Arranger(Board(study.bonds, study.index.spots([at("X", 1, 1), at("Y", 1, 2)])))
    starts = dict(arranger.starts(0))
    assert [spot[:2] for spot in starts[2, 3].moves.values()] == [(2, 3), (2, 4)]
    assert starts[2, 5].breaches


def ada(meetings, **fields):
    return lesson("X", teachers=["Ada"], meetings=meetings, **fields)


DAY = {"days": 1, "periods": 3}
FIXES = {
    "Open Monday period 3 for Ada": problem(
        ada([1, 1, 1]),
        lesson("Y", teachers=["Emil"]),
        rules=[rule("unavailable", "teachers", slots=[(1, 3)])],
        **DAY,
    ),
    "Change “Ada must have at most 2 periods on a working day” to “have at most 3 periods on a "
    "working day”": problem(
        ada([1, 1, 1]), rules=[rule("periods_a_day", "teachers", most=2)], **DAY
    ),
    "Allow Hall for X, although it seats only 50 of 60": problem(
        ada([1], students=60, room_needs=[{}]),
        rooms=[{"name": "Cell", "capacity": 5}, {"name": "Hall", "capacity": 50}],
    ),
    "Allow B for X": problem(
        ada([1, 1], room_needs=[{"rooms": ["A"]}]),
        lesson("Y", room_needs=[{"rooms": ["A"]}]),
        rooms=["A", "B"],
        days=1,
        periods=2,
        rules=[lock("Y/1", 1, 1)],
    ),
    "Unlock the time of X [1/2]": problem(
        ada([1, 1]), rules=[lock("X/1", 1, 1), lock("X/2", 1, 1)]
    ),
    "Open Monday periods 2-3 for Ada": problem(
        ada([1, 1, 1]), rules=[rule("unavailable", "teachers", slots=[(1, 2), (1, 3)])], **DAY
    ),
    "Make “Ada must have at most 1 period on a working day” a soft rule": problem(
        ada([1, 1, 1]), rules=[rule("periods_a_day", "teachers", most=1)], **DAY
    ),
}


@pytest.mark.parametrize("sentence", FIXES)
def test_the_smallest_fix_that_works_is_offered(sentence):
    term = FIXES[sentence]
    fixes = {fix.relaxation.sentence: fix for fix in find_fixes(solve(term, generations=8), 600)}
    assert sentence in list(fixes)[:2]
    for fix in fixes.values():
        relaxed = Problem(**fix.relaxation.applied(term).model_dump())
        assert evaluate(relaxed, fix.timetable.placements)[:2] == (0, 0)


def test_a_fix_for_one_teacher_leaves_the_rule_as_it_is_for_the_others():
    term = FIXES["Open Monday period 3 for Ada"]
    [fix] = find_fixes(solve(term, generations=8), 600)
    index = Index(fix.timetable.problem)
    assert [own.sentence(index.wording) for own in index.problem.rules] == [
        "Every teacher except Ada must keep clear of Monday period 3."
    ]


def test_a_fix_that_no_repair_reaches_is_solved_afresh(monkeypatch):
    stuck, spent = solve(FIXES["Open Monday period 3 for Ada"], generations=8), []

    def with_repairs_stuck(relaxed, seconds, start_from=None, **options):
        spent.append(seconds)
        return stuck if start_from else solve(relaxed, seconds=seconds, **options)

    monkeypatch.setattr(fixing, "solve", with_repairs_stuck)
    monkeypatch.setattr(fixing, "time", SimpleNamespace(monotonic=lambda: sum(spent)))
    [fix] = find_fixes(stuck, 600)
    assert (fix.relaxation.sentence, fix.is_whole) == ("Open Monday period 3 for Ada", True)
    assert sum(spent) <= 600


def test_where_no_one_change_is_enough_those_that_help_are_offered():
    lessons = [lesson(name, teachers=[name], meetings=[1, 1, 1]) for name in "AB"]
    term = problem(*lessons, rules=[rule("periods_a_day", "teachers", most=2)], **DAY)
    fixes = list(find_fixes(solve(term, generations=8), 600))
    assert [fix.timetable.score.unplaced for fix in fixes] == [1, 1]


def test_gaps_days_load_and_room_use_are_means_over_the_term():
    odd = {"duration": 2, "weeks": "odd"}
    study = Study(problem(ada([1, 1, odd, 1], room_needs=[{}]), rooms=["R"]))
    places = at("X/1", 1, 1, "R"), at("X/2", 1, 4, "R"), at("X/3", 2, 1, "R")
    spots = study.index.spots(places)
    assert weeks_of(study.checks, spots, "teachers") == [("Ada", "Ada", 3, 1.5, 2)]
    assert room_use(study.index, spots)[0, :2, :4].tolist() == [[1, 0, 0, 1], [0.5, 0.5, 0, 0]]


def test_closing_a_teachers_gap_changes_the_cost_of_a_rule_that_stayed_the_same():
    rules = [rule("gaps", "teachers", weight=3), rule("unavailable", "teachers", slots=[(1, 2)])]
    closed = Study(problem(lesson("Art", teachers=["Ada"], meetings=[1, 1]), rules=rules))
    opened = closed.with_rules(closed.problem.rules[:1])
    spots = closed.index.spots([at("Art/1", 1, 1), at("Art/2", 1, 3)])
    before = score_spots(opened, spots)
    costs = Ledger(opened, spots, closed, spots).rule_costs(before.rules)
    assert (before.soft, score_spots(closed, spots, costs).soft) == (3, 0)
