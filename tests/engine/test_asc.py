from datetime import time

import pytest

from scheduler.basics import InputError
from scheduler.formats.school_exports import read_xml_source
from scheduler.problem import Index
from tests.engine.exports import list_conflicts, list_meetings, list_rules

DEFAULT_TABLES = {
    "subjects": [{"id": "s", "name": "Art"}],
    "teachers": [{"id": "t", "name": "Ann"}],
    "classes": [{"id": "c", "name": "5a"}],
    "classrooms": [{"id": key, "name": key} for key in ("r1", "r2", "r3")],
    "weeksdefs": [{"id": mask, "weeks": mask.replace("/", ",")} for mask in ("11", "10", "10/01")],
}


def read_tables(options="", **tables):
    """A table that is None is omitted."""
    lines = [f'<timetable options="{options}">']
    for name, rows in (DEFAULT_TABLES | tables).items():
        if rows is not None:
            attributes = (" ".join(f'{k}="{v}"' for k, v in row.items()) for row in rows)
            lines += [f"<{name}>", *(f"<row {item}/>" for item in attributes), f"</{name}>"]
    return read_xml_source("\n".join([*lines, "</timetable>"]).encode())


def make_lesson(periods=1, **attributes):
    return {"id": "l", "subjectid": "s", "periodsperweek": periods} | attributes


def make_card(period, days="10000", **attributes):
    return {"lessonid": "l", "period": period, "days": days} | attributes


@pytest.mark.parametrize(
    ("lesson", "cards", "expected"),
    [
        pytest.param(
            make_lesson(5, periodspercard=2),
            [make_card(2), make_card(1)],
            [(2, "all", 1, 1), (2, "all", 0, 0), (1, "all", 0, 0)],
            id="partly placed doubles",
        ),
        pytest.param(
            make_lesson(2),
            [make_card(1), make_card(2)],
            [(1, "all", 1, 1), (1, "all", 1, 2)],
            id="adjacent singles",
        ),
        pytest.param(
            make_lesson(1, periodspercard=2, weeksdefid="10"),
            [],
            [(2, "odd", 0, 0)],
            id="fortnightly double",
        ),
        pytest.param(
            make_lesson(1, weeksdefid="10/01"),
            [make_card(1, weeks="01")],
            [(1, "every other week", 1, 1), (1, "every other week", 0, 0)],
            id="either week",
        ),
        pytest.param(
            make_lesson("1,5"), [], [(1, "all", 0, 0), (1, "every other week", 0, 0)], id="fraction"
        ),
        pytest.param(
            make_lesson(1, weeksdefid="11"),
            [make_card(1, weeks="01")],
            [(1, "even", 1, 1)],
            id="card disagrees with weeks",
        ),
        pytest.param(
            make_lesson(1),
            [make_card(1, "10100")],
            [(1, "all", 1, 1), (1, "all", 3, 1)],
            id="more cards than stated",
        ),
        pytest.param(
            make_lesson(3, periodspercard=3),
            [make_card(2, durationperiods=3)],
            [(3, "all", 1, 2)],
            id="durationperiods",
        ),
        pytest.param(
            make_lesson(1),
            [make_card(1, terms="10"), make_card(2, terms="01")],
            [(1, "1-18", 1, 1), (1, "19-36", 1, 2)],
            id="terms",
        ),
        pytest.param(
            make_lesson(1),
            [make_card(1, weeks="001")],
            [(1, "3,6,9,12,15", 1, 1)],
            id="three-week cycle",
        ),
    ],
)
def test_cards_become_meetings(lesson, cards, expected):
    source = read_tables(lessons=[lesson], cards=cards)
    assert [meeting[1:] for meeting in list_meetings(source)] == expected
    assert not list_conflicts(source)


@pytest.mark.parametrize(("options", "first_day"), [("", 0), ("daynumbering1", 1)])
def test_2008_form_with_one_card_for_a_double(options, first_day):
    names = ("Sunday", "Monday", "Tuesday")
    source = read_tables(
        options,
        weeksdefs=None,
        days=[{"day": day, "name": name} for day, name in enumerate(names, first_day)],
        subjects=[{"id": "*1", "name": "Art"}],
        classes=[{"id": "*1", "name": "5a"}],
        groups=[{"id": "*1", "classid": "*1", "name": "Boys", "divisiontag": 1}],
        lessons=[
            make_lesson(2, id="*1", subjectid="*1", groupids="*1", periodspercard=2, weeks="1"),
            make_lesson(1, id="*2", subjectid="*1", classids="*1", weeks="10"),
        ],
        cards=[
            {"lessonid": "*1", "day": first_day, "period": 1},
            {"lessonid": "*2", "day": first_day + 2, "period": 1},
        ],
    )
    assert list_meetings(source) == [("Art", 2, "all", 1, 1), ("Art", 1, "odd", 3, 1)]
    assert source.problem.day_names == names
    assert [group.name for group in source.problem.groups] == ["5a", "5a Boys"]


def read_divided_class(division_count, concurrent_ids):
    ids = [f"{tag}{part}" for tag in range(division_count) for part in "abc"]
    return read_tables(
        groups=[{"id": key, "classid": "c", "name": key, "divisiontag": key[:-1]} for key in ids],
        lessons=[make_lesson(id=key, groupids=key, classids="c") for key in ids],
        cards=[make_card(1, lessonid=key) for key in concurrent_ids],
    )


def test_only_groups_of_one_division_meet_at_once():
    assert not list_conflicts(read_divided_class(2, ["0a", "0b", "0c"]))
    assert len(list_conflicts(read_divided_class(2, ["0a", "1b"]))) == 1


def test_many_divisions_keep_their_overlaps_within_the_limit_on_combinations():
    problem = read_divided_class(12, []).problem
    tree = Index(problem).tree
    assert len(tree.leaves) == 13**2
    for first in problem.lessons:
        for second in problem.lessons:
            overlaps = bool(tree.leaves_of(first.groups) & tree.leaves_of(second.groups))
            assert overlaps == (first is second or first.id[:-1] != second.id[:-1])


def test_rooms_of_cards_are_trusted():
    source = read_tables(
        classrooms=[{"id": key, "name": key, "capacity": 10} for key in ("r1", "r2", "r3")],
        groups=[{"id": "g", "classid": "c", "entireclass": 1, "studentcount": 30}],
        lessons=[make_lesson(3, classroomids="r1", groupids="g")],
        cards=[make_card(1, classroomids="r2,r1"), make_card(2, classroomids="r3"), make_card(3)],
    )
    assert [item.rooms for item in source.placements] == [("r1", "r2"), ("r3", ""), ("", "")]
    assert not list_conflicts(source)
    assert "so they ask for fewer seats: Art for 5a." in source.problem.notes


def test_candidates_are_one_need():
    (lesson,) = read_tables(lessons=[make_lesson(classroomids="r1,r2")]).problem.lessons
    assert [need.rooms for need in lesson.room_needs] == [("r1", "r2")]


def test_period_0_and_overlapping_clock_times():
    times = [(0, "7:10", "7:55"), (1, "8:00", "9:00"), (2, "8:30", "9:15"), (3, "8:30", "9:10")]
    periods = [dict(zip(("period", "starttime", "endtime"), item, strict=True)) for item in times]
    source = read_tables(periods=periods, lessons=[make_lesson(2)], cards=map(make_card, (0, 4)))
    problem = source.problem
    assert problem.first_period_number == 0
    assert [item.period for item in source.placements] == [1, 5]
    assert [(s.starts_at, s.ends_at) for s in problem.time_slots[1:5]] == [
        (time(8), time(8, 30)),
        (time(8, 30), time(9, 15)),
        (time(9, 15), time(9, 55)),
        (time(9, 55), time(10, 40)),
    ]
    assert "which were adjusted: 1, 3 and 4." in problem.notes


def test_clash_is_a_conflict_and_not_an_error():
    source = read_tables(
        lessons=[make_lesson(id=key, teacherids="t") for key in "ab"],
        cards=[make_card(1, lessonid=key) for key in "ab"],
    )
    assert list_conflicts(source) == ["Art cannot stay on Monday period 1: Ann has Art then."]


def test_lesson_keeps_to_its_days():
    source = read_tables(
        daysdefs=[{"id": "d", "days": "010000,000001"}], lessons=[make_lesson(daysdefid="d")]
    )
    ((_, weight, parameters),) = list_rules(source, "preferred_times")
    assert (weight, {day for day, _ in parameters["slots"]}) == (None, {2, 6})


def test_irregular_names_and_references_are_noted():
    source = read_tables(
        teachers=[
            {"id": 1, "name": " Ann  Lee ", "short": "A"},
            {"id": 2, "name": "", "short": "A", "email": "a@example.org"},
        ],
        subjects=[{"id": key, "name": "Art"} for key in "ab"],
        students=[{"id": 1}],
        lessons=[make_lesson(subjectid="", teacherids="1,2,9"), make_lesson(0, id="empty")],
        cards=[make_card(1, lessonid="missing")],
    )
    problem = source.problem
    assert [(t.name, t.code) for t in problem.teachers] == [("Ann Lee", "A"), ("A", "A (2)")]
    assert [course.name for course in problem.courses] == ["Art", "Art (2)", "No subject"]
    assert [lesson.teachers for lesson in problem.lessons] == [("1", "2")]
    for expected in ("teacherids “9”", "<students>", "(email)", "no declared lesson", "no periods"):
        assert expected in problem.notes


@pytest.mark.parametrize(
    ("tables", "message"),
    [
        ({"lessons": [make_lesson("many")]}, "periodsperweek must be a number, and not “many”"),
        ({"lessons": [make_lesson(10**6)]}, "periodsperweek must be from 0"),
        ({"lessons": [make_lesson(), make_lesson()]}, "Two lessons have the id “l”"),
        ({"cards": [make_card(99)]}, "period must be a whole number from 0 to 47"),
        ({"cards": [make_card(1, "Mon")]}, "days must be a mask"),
        ({"teachers": [{"name": "Ann"}]}, "has no id"),
    ],
)
def test_bad_value_is_reported_with_its_line(tables, message):
    with pytest.raises(InputError, match=rf"^line \d+: .*{message}"):
        read_tables(**{"lessons": [make_lesson()]} | tables)
