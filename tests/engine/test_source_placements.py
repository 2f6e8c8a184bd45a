import pytest
from hypothesis import given
from hypothesis import strategies as st

from scheduler import score
from scheduler.basics import InputError
from scheduler.editing.source_placements import resolve_source_placements
from scheduler.study import Study
from scheduler.timetable import score_imported_spots
from tests.engine import strategies
from tests.engine.building import at, lesson, problem, rule
from tests.naive import evaluate


def resolve(term, *placements):
    """The rooms of each kept meeting, and the reasons for the others."""
    kept, conflicts = resolve_source_placements(term, placements)
    assert score(term, kept).hard == 0
    assert len(kept) + len(conflicts) == len(placements)
    return {item.meeting: item.rooms for item in kept}, [item.reason for item in conflicts]


def test_clash_names_the_meeting_its_time_and_the_other_meeting():
    term = problem(lesson("Art", teachers=["Ann"]), lesson("Maths", teachers=["Ann"]))
    assert resolve(term, at("Art", 2, 3), at("Maths", 2, 3)) == (
        {"Art/1": ()},
        ["Maths cannot stay on Tuesday period 3: Ann has Art then."],
    )


def test_meeting_is_kept_if_its_only_clash_was_removed_for_another_reason():
    term = problem(
        lesson("A", groups=["x"]),
        lesson("B", teachers=["Ann"], groups=["x"]),
        lesson("C", teachers=["Ann"]),
    )
    kept, _ = resolve(term, at("A", 1, 1), at("B", 1, 1), at("C", 1, 1))
    assert set(kept) == {"A/1", "C/1"}


@pytest.mark.parametrize(
    ("placement", "expected"),
    [
        (at("Art", 6, 1), "does not fit in the term's week"),
        (at("Art", 1, 6), "does not fit in the term's week"),
        (at("Art", 1, 2), "must keep to teaching periods"),
        (at("Art", 1, 1, weeks="odd"), "not its own weeks"),
        (at("Art", 1, 1, weeks="99"), "not its own weeks"),
        (at("Art/2", 1, 1), "is inactive"),
        (at("Art", 5, 1), "Ann must"),
    ],
)
def test_illegal_placement_is_reported(placement, expected):
    art = lesson("Art", teachers=["Ann"], meetings=[2, {"active": False}])
    unavailable = rule("unavailable", "teachers", "Ann", slots=[(5, 1)])
    kept, (reason,) = resolve(problem(art, breaks=[3], rules=[unavailable]), placement)
    assert not kept
    assert expected in reason


def test_second_placement_of_a_meeting_is_reported():
    kept, (reason,) = resolve(problem(lesson("Art")), at("Art", 1, 1), at("Art", 2, 1))
    assert set(kept) == {"Art/1"}
    assert reason.startswith("Art cannot also be on Tuesday period 1")


def test_missing_rooms_are_chosen_around_given_and_special_ones():
    term = problem(
        *(lesson(name, room_needs=[{}]) for name in ("Art", "Maths", "Music")),
        lesson("Physics", room_needs=[{"type": "lab"}]),
        rooms=[{"name": "Lab", "type": "lab"}, "R1", "R2"],
    )
    placements = at("Art", 1, 1), at("Maths", 1, 1, "R1"), at("Music", 1, 1), at("Physics", 1, 1)
    assert resolve(term, *placements) == (
        {"Art/1": ("R2",), "Maths/1": ("R1",), "Physics/1": ("Lab",)},
        ["Music cannot stay on Monday period 1: Every room that would do is taken or closed."],
    )


def test_alternating_meetings_share_a_slot():
    meetings = [{"weeks": "every other week"}]
    term = problem(*(lesson(name, groups=["x"], meetings=meetings) for name in "AB"))
    assert resolve(term, at("A", 1, 1), at("B", 1, 1, weeks="odd"))[1] == []


@pytest.mark.parametrize("placement", [at("Latin", 1, 1), at("Art", 1, 1, "Attic")])
def test_unknown_id_is_an_error(placement):
    with pytest.raises(InputError, match="There is no"):
        resolve_source_placements(problem(lesson("Art")), [placement])


def test_meeting_with_the_most_clashes_is_the_one_left_unplaced():
    term = problem(
        lesson("A", teachers=["Ann"], groups=["x"]),
        lesson("B", teachers=["Ann"]),
        lesson("C", groups=["x"]),
    )
    kept, _ = resolve(term, at("A", 1, 1), at("B", 1, 1), at("C", 1, 1))
    assert set(kept) == {"B/1", "C/1"}


@strategies.each_mix
@strategies.a_share
@given(st.data())
def test_kept_placements_are_legal_for_the_naive_evaluator(kinds, data):
    term = data.draw(strategies.problems(kinds))
    source = [
        item.model_copy(update={"rooms": ()}) if data.draw(st.booleans()) else item
        for item in data.draw(strategies.placements(term))
    ]
    kept, conflicts = resolve_source_placements(term, source)
    accounted = [*kept, *(conflict.placement for conflict in conflicts)]
    assert sorted((item.meeting, item.day, item.period) for item in accounted) == sorted(
        (item.meeting, item.day, item.period) for item in source
    )
    study = Study(term)
    result = score_imported_spots(study, study.index.spots(kept), {})
    assert (result.unplaced, 0, result.soft) == pytest.approx(tuple(evaluate(term, kept)), abs=1e-3)
