from datetime import date, time

import pytest

from scheduler.basics import InputError
from scheduler.formats.school_exports import read_xml_source
from tests.engine.exports import list_conflicts, list_meetings

HELD, SKIPPED, FREE = "11111FF", "00000FF", "FFFFFFF"
SIX_WEEKS = (
    "<general><schoolyearbegindate>20260907</schoolyearbegindate>"
    "<termenddate>20261016</termenddate></general>"
)


def read_document(*lessons, other=SIX_WEEKS):
    return read_xml_source(
        f'<document xmlns="https://untis.at/untis/XmlInterface">{other}\n'
        f"<lessons>{''.join(lessons)}</lessons></document>".encode()
    )


def make_lesson(line_id, slots=((1, 1),), periods=1, room="", references=(), **children):
    times = "".join(
        f"<time><assigned_day>{day}</assigned_day><assigned_period>{period}</assigned_period>"
        f'<assigned_room id="{room}"/></time>'
        for day, period in slots
    )
    children |= {"periods": periods, "times": times}
    content = [f"<{name}>{value}</{name}>" for name, value in children.items()]
    content += [f'<lesson_{name} id="{ids}"/>' for name, ids in dict(references).items()]
    return f'<lesson id="LS_{line_id}">{"".join(content)}</lesson>'


def test_id_lists_have_spaces_and_undeclared_classes():
    references = {"classes": " CL_6 a CL_6 b", "teacher": "", "subject": "SU_ Art"}
    source = read_document(make_lesson(100, room="RM_Lab 1 RM_Lab 2", references=references))
    (lesson,) = source.problem.lessons
    assert (lesson.groups, lesson.teachers, lesson.course) == (("6 a", "6 b"), (), "Art")
    assert source.placements[0].rooms == ("Lab 1", "Lab 2")


@pytest.mark.parametrize(
    ("children", "expected"),
    [
        ({"week": "B"}, "even"),
        ({"week": "B", "occurence": (HELD + SKIPPED) * 3}, "odd"),
        ({"occurence": HELD * 2 + FREE + HELD * 3}, "all"),
        ({"occurence": HELD + SKIPPED + FREE + HELD + SKIPPED + HELD}, "1,4,6"),
        ({"effectivebegindate": 20260921, "effectiveenddate": 20270101}, "3-6"),
    ],
)
def test_weeks(children, expected):
    assert list_meetings(read_document(make_lesson(100, **children)))[0][2] == expected


def test_free_dates_become_holidays():
    source = read_document(make_lesson(100, occurence=HELD + FREE + "F1111FF" + HELD * 3))
    assert [(item.first_day, item.last_day) for item in source.problem.special_days] == [
        (date(2026, 9, 14), date(2026, 9, 21))
    ]


def test_lesson_outside_the_term_is_inactive():
    source = read_document(make_lesson(100, effectivebegindate=20270201))
    assert not source.placements
    assert not source.problem.lessons[0].meetings[0].active


def test_fewer_or_more_times_than_periods():
    source = read_document(
        make_lesson(100, [(1, 1), (1, 2)], periods=5, block="2,2"),
        make_lesson(200, [(2, 1), (3, 1)]),
        other="",
    )
    expected = [(2, 1), (2, 0), (1, 0), (1, 2), (1, 3)]
    assert [(item[1], item[3]) for item in list_meetings(source)] == expected
    assert "more placed periods than stated, and keep them all: 2." in source.problem.notes


def test_student_groups_of_different_lessons_meet_at_once():
    lessons = (
        make_lesson(number, references={"classes": "CL_5a", "studentgroups": f"SG_{name}"})
        for number, name in ((100, "Latin"), (200, "Greek"))
    )
    source = read_document(*lessons)
    assert [group.name for group in source.problem.groups] == ["5a", "5a Greek", "5a Latin"]
    assert not list_conflicts(source)


def test_time_grid_of_most_lessons_gives_the_bell_times():
    periods = "".join(
        f"<timeperiod><day>1</day><period>1</period><starttime>{start}</starttime>"
        f"<endtime>0900</endtime><timegrid>{grid}</timegrid></timeperiod>"
        for grid, start in (("Early", "0745"), ("Main", "0815"))
    )
    other = f"<timeperiods>{periods}</timeperiods><students><student/></students>"
    problem = read_document(make_lesson(100, timegrid="Main"), other=other).problem
    assert [slot.starts_at for slot in problem.time_slots] == [time(8, 15)]
    assert "“Early”" in problem.notes
    assert "<document> (students)" in problem.notes


@pytest.mark.parametrize(
    ("lesson", "message"),
    [
        (make_lesson("x"), "id must be like LS_1200"),
        (make_lesson(100, periods="two"), "<periods> must be a number"),
        (make_lesson(100, [(99, 1)]), "day must be a whole number"),
    ],
)
def test_bad_value_is_reported_with_its_line(lesson, message):
    with pytest.raises(InputError, match=f"^line 2: .*{message}"):
        read_document(lesson)
