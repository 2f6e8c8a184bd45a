"""Finished timetables in spreadsheets."""

from datetime import date

import pytest

from tests.engine.sheeting import (
    as_xlsx,
    cells,
    describe_lessons,
    describe_placements,
    get_changes,
    get_questions,
    get_remarks,
    read_files,
    read_term,
)

HEADER = "Day,Period,Class,Subject,Teacher,Room\n"
EXPECTED = [
    ("Art", "Ms Fox", "7a", 1, 1, 2, "all", "R10"),
    ("Art", "Ms Fox", "7b", 2, 1, 1, "all", "R10"),
    ("Maths", "Mr Egan", "7a", 2, 2, 1, "all", "R20"),
    ("Maths", "Mr Egan", "7b", 1, 2, 1, "all", "R20"),
]
ART, MATHS = "Art\nMs Fox\nR10", "Maths\nMr Egan\nR20"


def get_clocks(problem, day):
    slots = (slot for slot in problem.time_slots if slot.day == day)
    return [f"{slot.starts_at:%H:%M}-{slot.ends_at:%H:%M}" + "*" * slot.is_break for slot in slots]


@pytest.mark.parametrize(
    "sheets",
    [
        {
            "All": cells(
                HEADER + "Mon,1-2,7a,Art,Ms Fox,R10\n"
                "Tue,1,7b,Art,Ms Fox,R10\n"
                "2,P2,7a,Maths,Mr Egan,R20\n"
                "MONDAY,2nd,7b,Maths,Mr Egan,R20"
            )
        },
        {
            "All": cells(
                HEADER + "Mon,1,7a,Art,Ms Fox,R10\n"
                ",2,7a,Art,Ms Fox,R10\n"
                ",,7b,Maths,Mr Egan,R20\n"
                "Tue,1,7b,Art,Ms Fox,R10\n"
                ",2,7a,Maths,Mr Egan,R20\n"
                ",3,7a,,,"
            )
        },
        {
            "All": cells(
                "Class,Subject,Teacher,Room,Time\n"
                "7a,Art,Ms Fox,R10,Mon 8:00-9:35\n"
                "7b,Art,Ms Fox,R10,Tue 8.00 - 8.45\n"
                "7a,Maths,Mr Egan,R20,Tue 8:50-9:35 am\n"
                "7b,Maths,Mr Egan,R20,Mon 0850-0935"
            )
        },
        {
            "7a": [
                ["", "Monday", "Tuesday"],
                [1, ART, ""],
                [2, ART, MATHS],
                ["", "Lunch", "Lunch"],
            ],
            "7b": [["", "Monday", "Tuesday"], [1, "", ART], [2, MATHS, ""]],
        },
        {
            "All": [
                *(
                    ["Timetable of class 7a"],
                    ["Period", "Mon", "Tue"],
                    [1, ART],
                    [2, ART, MATHS],
                    [],
                ),
                *(["Timetable of class 7b"], ["Period", "Mon", "Tue"], [1, "", ART], [2, MATHS]),
            ]
        },
        {
            "All": [
                ["Day", "Period", "7a", "7b"],
                ["Mon", 1, "Art (Ms Fox) R10", ""],
                ["", 2, "Art, Ms Fox, R10", "Maths / Mr Egan / R20"],
                ["Tue", 1, "", "Art Ms Fox R10"],
                ["", 2, MATHS, "-"],
            ]
        },
        {
            "All": [
                ["Class", "Monday", "", "", "Tuesday", "", ""],
                ["", 1, 2, 3, 1, 2, 3],
                ["7a", ART, ART, "", "", MATHS],
                ["7b", "", MATHS, "", ART],
            ]
        },
    ],
)
def test_each_shape_of_timetable_gives_the_same_placements(sheets):
    file = "a.xlsx", as_xlsx(sheets)
    reading = read_files(file)
    assert describe_placements(reading) == EXPECTED
    assert get_changes(reading.problem, file) == []


def test_a_merged_cell_is_a_double_period_or_a_joint_lesson():
    def merge_cells(book):
        book.worksheets()[0].merge_range(1, 2, 2, 3, ART)

    rows = [["Day", "Period", "7a", "7b"], ["Mon", 1], ["Mon", 2], ["Mon", 3, MATHS, ART]]
    placements = describe_placements(read_files(("a.xlsx", as_xlsx({"All": rows}, merge_cells))))
    assert placements[0] == ("Art", "Ms Fox", "7a+7b", 1, 1, 2, "all", "R10")


def test_parts_of_a_cell_with_no_evident_meaning_are_asked_about():
    sheet = 'Day,Period,7a,7b\nMon,1,"Art\nFox","Maths\nEgan"'
    assert get_questions(sheet) == {"cell-part-2": ["teachers", "rooms", "course"]}
    assert len(read_term(sheet, answers={"cell-part-2": "teachers"}).teachers) == 2


def test_rows_of_one_course_at_one_time_are_one_lesson():
    rows = "Mon,1,7a,PE,Bo,Gym\nMon,1,7b,PE,Bo,Gym\nMon,2,7a,Art,Al,R1\nMon,2,7a,Art,Cy,R2"
    assert describe_placements(read_files(HEADER + rows)) == [
        ("Art", "Al+Cy", "7a", 1, 2, 1, "all", "R1+R2"),
        ("PE", "Bo", "7a+7b", 1, 1, 1, "all", "Gym"),
    ]


def test_different_courses_of_a_class_at_once_can_be_subgroups():
    sheet = HEADER + "Mon,1,7a,French,Bo,R1\nMon,1,7a,Latin,Al,R2"
    assert [lesson.groups for lesson in read_term(sheet).lessons] == [("7a",)] * 2
    divided = read_term(sheet, answers={"parallel-lessons": "subgroups"})
    assert [(group.name, group.split) for group in divided.groups[1:]] == [
        ("7a French", "French / Latin"),
        ("7a Latin", "French / Latin"),
    ]


def test_clock_times_that_overlap_make_periods_that_keep_each_time():
    sheet = (
        "Course,Instructor,Days,Start,End\nAlgebra,Bo,MWF,9:00 AM,9:50 AM\n"
        "Biology,Al,TR,9:30 AM,10:45 AM\nChoir,Cy,M,9:30 AM,11:00 AM\nDrama,Cy,M,1:00 PM,2:00 PM\n"
        "Ethics,Di,TBA,TBA,TBA"
    )
    reading = read_files(sheet)
    assert get_clocks(reading.problem, 1) == [
        *("09:00-09:30", "09:30-09:50", "09:50-11:00", "11:00-13:00*", "13:00-14:00")
    ]
    assert get_clocks(reading.problem, 4) == ["09:30-10:45"]
    assert [placement[:1] + placement[3:6] for placement in describe_placements(reading)] == [
        *(("Algebra", 1, 1, 2), ("Algebra", 3, 1, 1), ("Algebra", 5, 1, 1)),
        *(("Biology", 2, 1, 1), ("Biology", 4, 1, 1), ("Choir", 1, 2, 2), ("Drama", 1, 5, 1)),
    ]
    assert len(reading.problem.lessons) == 5


def test_a_bell_schedule_numbers_the_periods_and_may_overlap():
    bells = "Period,Time\n1,8:00-8:50\n2,8:45-9:30\nLunch,9:30-10:00\n3,10:00-10:45"
    reading = read_files(HEADER + "Mon,2-3,7a,Art,Bo,\nMon,9,7a,PE,Bo,", bells)
    assert get_clocks(reading.problem, 1) == [
        "08:00-08:45",
        "08:45-09:30",
        "09:30-10:00*",
        "10:00-10:45",
    ]
    assert [placement[4:6] for placement in describe_placements(reading)] == [(2, 1), (4, 1)]
    assert "row 3: The week has no such time, so this is left unplaced." in get_remarks(reading)
    later = HEADER + "Mon,3,7a,Art,Bo,"
    assert get_questions(later, stored=reading.problem) == {
        "period-numbers": ["shown", "counting-breaks"]
    }
    shown = read_files(later, stored=reading.problem, answers={"period-numbers": "shown"})
    assert describe_placements(shown)[0][4] == 4


def test_a_timetable_places_the_lessons_of_another_sheet():
    lessons = "Course,Teacher,Group,Per week\nArt,Bo,7a,3\nPE,Al,7a,1"
    reading = read_files(lessons, HEADER + "Mon,1-2,7a,Art,,")
    assert [lesson[5] for lesson in describe_lessons(reading.problem)] == [
        [(2, "all"), (1, "all")],
        [(1, "all")],
    ]
    assert describe_placements(reading) == [("Art", "Bo", "7a", 1, 1, 2, "all", "")]


@pytest.mark.parametrize(
    "dates",
    [
        ("2027-02-02", "2027-02-16", "2027-02-11"),
        ("2.2.2027", "16.2.2027", "11.02.27"),
        ("2/2/2027", "2/16/2027", "2/11/2027"),
        (date(2027, 2, 2), date(2027, 2, 16), date(2027, 2, 11)),
    ],
)
def test_dates_give_days_and_weeks(dates):
    rows = [["Date", "Period", "Course", "Group"], *([day, 1, "Art", "7a"] for day in dates)]
    reading = read_files(("a.xlsx", as_xlsx({"All": rows})))
    assert (reading.problem.starts_on, reading.problem.weeks) == (date(2027, 2, 2), 3)
    assert [(placement[3], placement[6]) for placement in describe_placements(reading)] == [
        (2, "1,3"),
        (4, "2"),
    ]


def test_dates_that_can_be_read_both_ways_are_asked_about():
    sheet = "Date,Period,Course,Group\n01/02/2027,1,Art,7a\n08/02/2027,1,Art,7a"
    assert get_questions(sheet) == {"dates": ["day-first", "month-first"]}


@pytest.mark.parametrize(
    "sheet",
    [
        "Slot,Class,Subject\nMon:1,7a,Art\nMon 2,7a,Art\nTue-3,7a,PE",
        "Day,Period,Class,Subject\nDay 1,1-2,7a,Art\nDay 2,3,7a,PE",
        "Period,Class,Subject\nMonday\n1,7a,Art\n2,7a,Art\nTuesday\n3,7a,PE",
        "Class 7a\nDay,8:00-8:45,8:50-9:35,9:40-10:25\nMonday,Art,Art,\nTuesday,,,PE",
    ],
)
def test_days_and_periods_in_other_forms(sheet):
    assert describe_placements(read_files(sheet)) == [
        ("Art", "", "7a", 1, 1, 2, "all", ""),
        ("PE", "", "7a", 2, 3, 1, "all", ""),
    ]
