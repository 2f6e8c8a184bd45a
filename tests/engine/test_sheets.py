"""People's spreadsheets, and Termweave's workbook."""

import json
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scheduler import Problem, cli, plain_week, read_problem, solve
from scheduler.formats.sheets import write_template, write_workbook
from scheduler.rules import KINDS
from scheduler.weeks import week_choices, week_numbers
from tests.engine.sheeting import (
    LESSONS,
    ROOMS,
    as_csv,
    as_ods,
    as_xls,
    as_xlsx,
    cells,
    describe_lessons,
    get_changes,
    get_errors,
    get_questions,
    get_remarks,
    meaning,
    read_files,
    read_term,
)
from tests.engine.strategies import problems
from tests.paths import ROOT, SCHOOL

TITLE = [["Teaching load, autumn"], [], ["Approved", "", "the dean"]]


def test_lessons_and_rooms_mean_what_they_say_and_solve():
    problem = read_term(LESSONS, ROOMS)
    assert describe_lessons(problem) == [
        ("Optics", "Lecture", ["Zoë Brandt"], ["P-1", "P-2"], 50, [(1, "1-16")] * 2, ["Hall"]),
        ("Optics", "Lab", ["Zoë Brandt", "Ugo Peña"], ["P-1"], 24, [(2, "odd")], ["Lab"]),
        ("Ethics", "Seminar", [], ["P-2"], 26, [(1, "9-16")] * 3, [""]),
    ]
    rooms = [(room.name, room.capacity, room.type, room.building) for room in problem.rooms]
    assert rooms == [("Aula", 90, "Hall", "Main"), ("007", 30, "Lab", "Annex")]
    assert (problem.weeks, len(problem.time_slots)) == (16, 40)
    assert solve(problem, generations=2).score.complete


def test_without_rooms_lessons_get_times_only():
    reading = read_files(LESSONS)
    assert [own.room_needs for own in reading.problem.lessons] == [()] * 3
    assert "times only" in get_remarks(reading)


def test_a_russian_load_sheet():
    sheet = """\
Нагрузка, весенний семестр;;;;;
Дисциплина;Вид занятия;Преподаватель;Группы;Всего часов;Недели
Теория графов;Лекция;Орлова Н. В.;ПМ-21 / ПМ-22;64;1–16
;Практика;Орлова  Н.В.;ПМ-21;16;чис
;Лаб.;;ПМ-21 п/г 1;30;кр. 1 н.
;Лаб.;;ПМ-21 п/г 2;8;
Итого по дисциплине;;;;118;
"""
    reading = read_files(("a.csv", sheet.replace("\n", "\r\n").encode("cp1251")), period_hours=2)
    assert [own[1:6] for own in describe_lessons(reading.problem)] == [
        ("Лекция", ["Орлова Н. В."], ["ПМ-21", "ПМ-22"], None, [(1, "1-16")] * 2),
        ("Практика", ["Орлова Н. В."], ["ПМ-21"], None, [(1, "odd")]),
        ("Лаб.", [], ["ПМ-21 п/г 1"], None, [(1, "2-16")]),
        ("Лаб.", [], ["ПМ-21 п/г 2"], None, [(1, "1-4")]),
    ]
    assert [course.name for course in reading.problem.courses] == ["Теория графов"]
    assert [group.parents for group in reading.problem.groups] == [(), (), ("ПМ-21",), ("ПМ-21",)]
    assert "“Орлова Н. В.” and “Орлова  Н.В.” look alike" in str(*reading.lookalikes)
    assert "a.csv, row 7: This looks like a sum, and is left out." in get_remarks(reading)


def test_a_chinese_load_sheet():
    sheet = """\
课程名称,教师工号,任课教师,教学班组成,教学班人数,开课周次学时,连排节次,指定教室类型,指定教室,开课校区
线性代数,00031,李明,化工1班、化工2班,70,1-18:4,2,多媒体教室,,东区
有机化学,00502,李明,化工1班,35,"3-6:2,11-14:4",2,,B201,
"""
    rooms = "教室,座位数,教室类型,校区\nA101,80,多媒体教室,东区\nB201,40,,西区\n"
    problem = read_term(("a.csv", sheet.encode("gb18030")), rooms)
    assert [own[2:6] for own in describe_lessons(problem)] == [
        (["李明 (00031)"], ["化工1班", "化工2班"], 70, [(2, "1-18")] * 2),
        (["李明 (00502)"], ["化工1班"], 35, [(2, "3-6,11-14"), (2, "11-14")]),
    ]
    assert [own.room_needs[0].rooms for own in problem.lessons] == [("A101",), ("B201",)]
    assert problem.weeks == 18


def test_a_ukrainian_load_sheet():
    sheet = (
        "Дисципліна,Викладач,Група,Підгрупа,Годин на тиждень,Тривалість\nХімія,Ґудзь Є.,Х-1,2,3,2\n"
    )
    assert describe_lessons(read_term(sheet))[0][2:6] == (
        ["Ґудзь Є."],
        ["Х-1 subgroup 2"],
        None,
        [(2, "all"), (1, "all")],
    )


def shouted(rows):
    return [
        [cell.upper() for cell in rows[0]],
        *([*row[:7], row[7].upper(), row[8]] for row in rows[1:]),
    ]


@pytest.mark.parametrize(
    ("name", "save"),
    [
        ("a.csv", lambda rows: as_csv(rows, ";", "\r\n", "cp1252")),
        ("a.csv", lambda rows: as_csv(rows, "\t", "\r", "utf-16")),
        ("a.CSV", lambda rows: as_csv(shouted(rows), encoding="utf-8-sig")),
        (
            "a.csv",
            lambda rows: as_csv([*TITLE, rows[0], [], *rows[1:3], [""] * 9, rows[0], rows[3]], ";"),
        ),
        (
            "a.csv",
            lambda rows: as_csv([["", *(f" {cell} " for cell in row[::-1]), "x"] for row in rows]),
        ),
        ("a.xlsx", lambda rows: as_xlsx({"Load": [*TITLE * 3, *rows], "Empty": []})),
        ("a.xls", lambda rows: as_xls({"Load": [*TITLE, *rows]})),
        ("a.ods", lambda rows: as_ods({"Load": [*TITLE, *rows]})),
    ],
)
def test_the_same_data_saved_another_way_is_the_same_term(name, save):
    assert read_term((name, save(cells(LESSONS))), ROOMS) == read_term(LESSONS, ROOMS)


def test_a_merged_cell_holds_for_its_rows_and_a_hidden_sheet_is_left_out():
    def finish(book):
        book.worksheets()[0].merge_range(1, 1, 2, 1, "Ada")
        book.worksheets()[1].hide()

    rows = cells("Course,Teacher,Group\nArt,,7a\nMusic,,7a\nDrama,,7b")
    problem = read_term(("a.xlsx", as_xlsx({"Now": rows, "Old": rows}, finish)))
    assert [own.teachers for own in problem.lessons] == [("Ada",), ("Ada",), ()]


@pytest.mark.parametrize(
    ("cell", "weeks"),
    [
        ("1–4", [1, 2, 3, 4]),
        ("1, 5", [1, 5]),
        ("1-4周", [1, 2, 3, 4]),
        ("单周", [1, 3, 5]),
        ("双周", [2, 4, 6]),
        ("1-3(单)", [1, 3]),
        ("第1-2周，3-6周（双）", [1, 2, 4, 6]),
        ("знам", [2, 4, 6]),
        ("Нечет", [1, 3, 5]),
        ("чет.", [2, 4, 6]),
        ("кр. 1 н.", [2, 3, 4, 5, 6]),
        ("1-5 кр. 2,3", [1, 4, 5]),
        ("Weeks 2-3", [2, 3]),
        ("Odd weeks", [1, 3, 5]),
    ],
)
def test_weeks_as_people_write_them(cell, weeks):
    [lesson] = read_term(f'Course,Per week,Weeks\nArt,1,"{cell}"', weeks=6).lessons
    assert week_numbers(*week_choices(lesson.meetings[0].weeks, 6)) == weeks


@pytest.mark.parametrize(
    ("column", "amount", "meetings"),
    [
        ("Per week", '"1,5"', [(2, "all"), (2, "every other week")]),
        ("Hours per week", 5, [(2, "all"), (2, "all"), (1, "all")]),
        ("Hours per week", "2+1", [(2, "all"), (1, "all")]),
        ("Hours per week", "2 x 3", [(3, "all"), (3, "all")]),
        ("Periods per fortnight", 6, [(2, "all"), (1, "all")]),
        ("Total hours", 48, [(2, "all"), (2, "every other week")]),
        ("Total hours", 39, [(2, "all"), (1, "4"), (2, "1-3")]),
    ],
)
def test_hours_come_to_meetings_exactly(column, amount, meetings):
    assert (
        describe_lessons(read_term(f"Course,{column},Duration\nArt,{amount},2"))[0][5] == meetings
    )


@pytest.mark.parametrize(
    ("cell", "names"),
    [
        ("A, B; C/D、E\nF", list("ABCDEF")),
        ("Dahl, S., Berg, A. K.", ["Dahl, S.", "Berg, A. K."]),
        ("7/1, 7/2", ["7/1", "7/2"]),
        ('"Dahl, Søren"; Berg', ["Dahl, Søren", "Berg"]),
        ("奔抄尺涪" * 4, ["奔抄尺涪" * 4]),
        ("TBA", []),
        ("Ada Berg; N/A", ["Ada Berg"]),
        ("???", []),
        ("Ada Berg & Emil Roy + Jo Dam", ["Ada Berg", "Emil Roy", "Jo Dam"]),
        ("Frau Berg und Herr Roy", ["Frau Berg", "Herr Roy"]),
        ("Орлова Н.В. и Лукин Д.О.", ["Орлова Н.В.", "Лукин Д.О."]),
        ("доц., к.т.н. Орлова Н.В.", ["доц., к.т.н. Орлова Н.В."]),
        ("Ada Berg, PhD, Emil Roy, MSc", ["Ada Berg, PhD", "Emil Roy, MSc"]),
        ("Ada Dan Berg", ["Ada Dan Berg"]),
        ("李明 王芳", ["李明", "王芳"]),
        ('"Berg & Roy"', ["Berg & Roy"]),
        ("-", []),
    ],
)
def test_lists_in_a_cell(cell, names):
    sheet = as_csv([["Course", "Teachers", "Per week"], ["Art", cell, 1]])
    assert describe_lessons(read_term(("a.csv", sheet)))[0][2] == names


def test_a_comma_in_a_name_is_asked_about_unless_other_cells_decide():
    sheet = 'Course,Instructor,Per week\nArt,"Dahl, Søren",1'
    assert get_questions(sheet) == {"teachers-comma": ["split", "keep"]}
    assert get_questions(sheet + "\nMusic,Dahl,1") == {"teachers-comma": ["split", "keep"]}
    for files, options, expected in [
        ([sheet], {"answers": {"teachers-comma": "keep"}}, ["Dahl, Søren"]),
        ([sheet], {"answers": {"teachers-comma": "split"}}, ["Dahl", "Søren"]),
        ([sheet], {"separators": ";"}, ["Dahl, Søren"]),
        ([sheet, 'Teacher\n"Dahl, Søren"'], {}, ["Dahl, Søren"]),
        ([sheet + "\nMusic,Dahl,1\nDrama,Søren,1"], {}, ["Dahl", "Søren"]),
    ]:
        assert describe_lessons(read_term(*files, **options))[0][2] == expected


def test_a_name_that_contains_others_is_asked_about_once():
    rows = ["Art,Ada Berg", "Music,Emil Roy", "Drama,Ada Berg with Emil Roy", "Chess,Dr Ada Berg"]
    sheet = "\n".join(["Course,Teacher", *rows])
    assert get_questions(sheet) == {"teachers-contained": ["split", "keep"]}
    problem = read_term(sheet, answers={"teachers-contained": "split"})
    assert [lesson.teachers for lesson in problem.lessons[2:]] == [
        ("Ada Berg", "Emil Roy"),
        ("Ada Berg",),
    ]


@pytest.mark.parametrize(
    ("first", "second", "is_asked"),
    [
        ("Ada Berg", "Berg Ada", True),
        ("Ada Berg", "A. Berg", True),
        ("Ada Berg", "Ada Berg*", True),
        ("Орлова Нина Викторовна", "Орлова Н.В.", True),
        ("Н.В. Орлова", "Орлова Н.В.", True),
        ("Орлова В.Н.", "Орлова Н.В.", False),
        ("Ada Berg", "B. Berg", False),
        ("Mr Berg", "Mrs Berg", False),
    ],
)
def test_two_forms_of_one_name_are_asked_about(first, second, is_asked):
    sheet = f"Course,Teacher\nArt,{first}\nMusic,{second}"
    assert bool(read_files(sheet).report.open_questions) == is_asked
    problem = read_term(sheet, answers={"teachers-contained": "split"})
    assert [teacher.name for teacher in problem.teachers] == [first, second][: 2 - is_asked]
    kept_apart = read_files(sheet, answers={"teachers-contained": "keep"}).lookalikes
    assert kept_apart == [("teachers", second, first, False)] * is_asked


def test_a_faulty_cell_does_not_hide_a_column_of_hours():
    sheet = "Course,Teacher,Group,Lectures,Labs\nArt,Bo,7a,about 3,1\nPE,Al,7a,2,1"
    assert get_errors(sheet)[0].startswith("a.csv, row 2, column D (Lectures): “about 3” is not")


@pytest.mark.parametrize(
    ("cell", "names"),
    [
        ("7a+7b", ["7a", "7b"]),
        ("7a/b", ["7a", "7b"]),
        ("7a, b, c", ["7a", "7b", "7c"]),
        ("7a 7b", ["7a", "7b"]),
        ("7a، 7b", ["7a", "7b"]),
        ("7a-c", ["7a", "7b", "7c"]),
        ("7A-7B", ["7A", "7B"]),
        ("7a/1", ["7a/1"]),
        ("7a and 8b", ["7a", "8b"]),
        ("ИТ-11 ИТ-12", ["ИТ-11", "ИТ-12"]),
        ("R&D 1", ["R&D 1"]),
        ("Art and Design 1", ["Art and Design 1"]),
        ("10/A", ["10/A"]),
        ("XI IPA 2", ["XI IPA 2"]),
    ],
)
def test_lists_of_groups(cell, names):
    sheet = as_csv([["Course", "Groups", "Per week"], ["Art", cell, 1]])
    assert describe_lessons(read_term(("a.csv", sheet)))[0][3] == names


@pytest.mark.parametrize(
    ("sheet", "options", "expected"),
    [
        ("Group,Course\n7a,Art\n,Music", {}, ("7a",)),
        ("Group,Course\n7a,Art\n,Music", {"answers": {"empty-groups": "none"}}, ()),
        ("Course,Group,Teacher\nArt,7a,Bo\nMusic,,Bo", {}, ()),
        ("Course,Group,Teacher\nArt,7a,Bo\nMusic,,Bo", {"repeat": "groups"}, ("7a",)),
        ("Group,Course\n7a,Art\n7a,Drama\n,Music", {}, ()),
    ],
)
def test_a_group_holds_for_its_block_only_where_the_sheet_has_blocks(sheet, options, expected):
    assert read_term(sheet, **options).lessons[-1].groups == expected


def test_a_course_may_be_called_total():
    sheet = "Course,Group,Per week,Duration\nTotal Quality,7a,1,2\nTotal,,1,2\n,,1,2"
    assert [own.course for own in read_term(sheet).lessons] == ["Total Quality"]


def test_lookalikes_are_one_until_they_are_said_to_differ():
    sheet = "Course,Room,Per week\nC++,A-101,1\nC#,А 101,1\nDrama,A-1-01,1"
    reading = read_files(sheet)
    assert [room.name for room in reading.problem.rooms] == ["A-101", "A-1-01"]
    assert reading.lookalikes == [("rooms", "А 101", "A-101", True)]
    assert len(read_term(sheet, same={"rooms": {"А 101": "А 101"}}).rooms) == 3
    assert len(read_term(sheet, same={"rooms": {"A-1-01": "A-101"}}).rooms) == 1


def test_a_header_can_be_corrected_and_bare_hours_are_asked_about():
    sheet = "Oppiaine,Luokka,Hours,Notes\nArt,7a,32,fine"
    assert "There is no table of lessons" in get_errors(sheet)[0]
    assert "The headers found are A (Oppiaine), B (Luokka)" in get_errors(sheet)[1]
    columns = {"Oppiaine": "course", "LUOKKA": "groups"}
    assert get_questions(sheet, columns=columns) == {"hours-hours": ["weekly_hours", "term_hours"]}
    reading = read_files(sheet, columns=columns | {"Hours": "term_hours", "Sali": "rooms"})
    assert describe_lessons(reading.problem)[0][3:6] == (["7a"], None, [(1, "all")] * 2)
    assert get_remarks(reading).splitlines()[:2] == [
        "a.csv: Ignored columns: D (Notes).",
        "No sheet has the column “Sali”, so its meaning is not used.",
    ]


@pytest.mark.parametrize(("hours", "meeting_count"), [(3, 3), (64, 4)])
def test_bare_hours_are_not_asked_about_where_only_one_unit_is_plausible(hours, meeting_count):
    [lesson] = read_term(f"Course,Group,Hours\nArt,7a,{hours}").lessons
    assert len(lesson.meetings) == meeting_count


def test_every_error_is_named_by_sheet_row_and_column():
    rows = [
        *TITLE,
        ["Course", "Teacher", "Teacher code", "Per week", "Weeks", "Room", "Students"],
        ["", "Ada", "", 1],
        ["Art", "Ada", "1", "twice", "soon", "aula", "-3"],
        ["Art", "Bo", "1", "x", date(2027, 1, 8)],
        ["x" * 201, "Cy; Di", "3", 101],
    ]
    found = get_errors(("a.xlsx", as_xlsx({"Load": rows, "Rooms": cells(ROOMS + "Aula,1\n")})))
    assert sorted(own.partition(": ")[0].removeprefix("a.xlsx, ") for own in found) == [
        "Load, row 5, column A (Course)",
        "Load, row 6, column D (Per week)",
        "Load, row 6, column E (Weeks)",
        "Load, row 6, column G (Students)",
        "Load, row 7, column B (Teacher)",
        "Load, row 7, column D (Per week)",
        "Load, row 7, column E (Weeks)",
        "Load, row 8, column A (Course)",
        "Load, row 8, column C (Teacher code)",
        "Load, row 8, column D (Per week)",
        "Rooms, row 4",
    ]
    for cause in ("into the date 2027-01-08", "The code 1 is also that of “Ada”"):
        assert cause in "".join(found)


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (("a.xlsx", b"PK\3\4 broken"), "cannot be read as a workbook"),
        (("a.xls", b"Course,Group"), "cannot be read as a workbook"),
        (("a.csv", b"\0\0\0\1\2\xff" * 9), "not text in a known encoding"),
        (("a.csv", b""), "no table of lessons"),
        (("a.csv", b"Course,Group\n"), "no lesson under this header"),
        (("a.csv", b'Course,Group\n"Art,7a\nMusic,7b\n'), "line 2: This is not valid CSV"),
        (("a.csv", b"Course,Group\n" + b"," * 1000), "at most 100,000 rows and 1,000 columns"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(file, cause):
    assert cause in get_errors(file)[0]


def test_time_slots_and_availability():
    slots = "Day,Start,End,Break\nMon-Tue,8:00,8:45,\nMon-Tue,9.00,9.45,yes\nMon,1:00 PM,1:45 PM,"
    times = (
        "Teacher,Group,Day,Periods,Status\n"
        "Ugo Peña,,Пн,1-3,busy\n,P-1,,1,rather not\nZoë Brandt,,Mon,,available"
    )
    assert get_questions(LESSONS, slots, times) == {"period-numbers": ["shown", "counting-breaks"]}
    answers = {"period-numbers": "counting-breaks"}
    problem = read_term(LESSONS, slots, times, answers=answers)
    assert [(s.day, s.period, s.starts_at.hour, s.is_break) for s in problem.time_slots] == [
        (1, 1, 8, False), (1, 2, 9, True), (1, 3, 13, False), (2, 1, 8, False), (2, 2, 9, True)
    ]  # fmt: skip
    assert [(*rule.only, rule.weight, rule.slots) for rule in problem.rules[-3:]] == [
        ("Ugo Peña", None, ((1, 1), (1, 3))),
        ("P-1", 2, ((1, 1), (2, 1))),
        ("Zoë Brandt", None, ((2, 1),)),
    ]
    assert get_changes(problem, times, answers=answers) == []
    assert (
        "column A (Teacher): There is no teacher “Ugo”"
        in get_errors(LESSONS, times.replace(" Peña", ""))[0]
    )
    assert "no Sunday" in get_errors(LESSONS, times.replace("Пн", "Sun"))[0]
    assert "Add a column Availability" in get_errors(LESSONS, "Teacher,Day\nUgo Peña,Mon")[0]


def test_importing_again_changes_only_what_differs():
    stored = read_term(LESSONS, ROOMS)
    header, *rows = cells(LESSONS)
    assert get_changes(stored, ("a.csv", as_csv([header, *rows[::-1]]))) == []
    assert get_changes(
        stored, "Course,Kind,Groups,Students\nEthics,seminar,P-2,27", keep_missing=True
    ) == [("changed", "kind: Seminar → seminar; students: 26 → 27")]
    assert get_changes(stored, LESSONS.replace("Ethics,Seminar,,P-2", "Ethics,Seminar,,P-1")) == [
        ("created", "lessons", "Ethics (Seminar) for P-1"),
        ("removed", "lessons", "Ethics (Seminar) for P-2"),
    ]
    assert get_changes(stored, "Room,Seats\nAula,95") == [
        ("changed", "capacity: 90 → 95"),
        ("removed", "rooms", "007"),
    ]


def test_a_lesson_with_a_code_may_change_in_everything_else():
    stored = read_term("Code,Course,Group,Per week\n01,Art,7a,2\n02,Art,7a,2")
    again = read_term("Code,Course,Group,Per week\n02,Music,7b,3", stored=stored)
    assert again.lessons[0].id == stored.lessons[1].id
    assert again.lessons[0].meetings[:2] == stored.lessons[1].meetings


def test_a_lesson_that_a_rule_names_is_not_removed():
    first = read_term(LESSONS)
    lock = {
        "kind": "lock",
        "covers": "meetings",
        "only": [first.lessons[2].meetings[2].id],
        "parameters": {"slots": [(1, 1)]},
    }
    stored = Problem.model_validate(dict(first) | {"rules": [lock]})
    assert (
        "that this rule names: Ethics (Seminar) for P-2 [3/3] must stay"
        in get_errors(LESSONS.replace("26,3", "26,2"), stored=stored)[0]
    )


def test_a_row_and_a_further_sheet_cannot_both_say_when_a_lesson_meets():
    found = get_errors("Course,Per week,Termweave ref\nArt,2,1", "Lesson ref,Duration\n1,2\n,1")
    assert [own.partition(": ")[0] for own in found] == [
        "a.csv, row 2, column B (Per week)",
        "b.csv, row 3, column A (Lesson ref)",
    ]


def test_an_empty_sheet_of_rooms_gives_times_only():
    assert [own.room_needs for own in read_term(LESSONS, "Room,Capacity").lessons] == [()] * 3


def test_the_template_imports_without_a_remark_and_solves():
    reading = read_files(("a.xlsx", write_template()))
    assert (get_remarks(reading), reading.report.questions) == ("", [])
    assert {table.kind for table in reading.tables} == {
        "lessons",
        "rooms",
        "availability",
        "time slots",
    }
    assert solve(reading.problem, generations=2).score.complete


def assert_reads_back(problem):
    book = ("a.xlsx", write_workbook(problem))
    assert meaning(read_term(book)) == meaning(problem)
    assert get_changes(problem, book) == []


@pytest.mark.parametrize(
    "file", [SCHOOL, *(ROOT / "tests" / "files" / n for n in ("toy.fet", "toy.ectt"))]
)
def test_a_workbook_loses_nothing_of_a_file(file):
    assert_reads_back(read_problem(file))


def test_a_workbook_loses_nothing_of_lists_that_overflow_a_cell():
    keys = [f"{number:0150}" for number in range(300)]
    rule = {
        "kind": "unavailable",
        "covers": "teachers",
        "only": keys,
        "parameters": {"slots": [(1, 1)]},
    }
    assert_reads_back(
        Problem(time_slots=plain_week(1, 1), teachers=keys, rules=[rule], notes=" é\n" * 20_000)
    )


@settings(max_examples=settings().max_examples // 4)
@given(problems(list(KINDS)))
def test_a_workbook_loses_nothing_of_any_rule(problem):
    assert_reads_back(problem)


AWKWARD = [
    "=1+1",
    "Total",
    "TBA",
    "No room",
    "-",
    " a ",
    "a, b",
    '"a"',
    "a\nb",
    "7a subgroup 1",
    "007",
    "_x000D_",
    "Name",
    "a (1)",
    *("Stream", "Code", "Monday", "Lecture", "All", "ditto", "a & b", "7a-c", "7a", "7a boys"),
    "1",
]


@settings(max_examples=settings().max_examples // 2)
@given(
    st.lists(
        st.sampled_from(AWKWARD)
        | st.text(st.characters(min_codepoint=1, codec="utf-8"), min_size=1, max_size=6),
        min_size=3,
        max_size=3,
        unique=True,
    )
)
def test_a_workbook_keeps_any_name(names):
    one, other, code = names
    named = [
        {"name": one, "id": "1"},
        {"name": other, "id": "2"},
        {"name": one, "code": code, "id": "3"},
    ]
    need = {"rooms": ["1", "3"], "type": one, "features": names}
    lesson = {
        "course": "1",
        "teachers": ["2"],
        "groups": ["3", "1"],
        "kind": other,
        "code": code,
        "tags": names,
        "room_needs": [need],
    }
    lists = dict.fromkeys(("courses", "teachers", "groups", "rooms"), named)
    assert_reads_back(
        Problem(name=one, time_slots=plain_week(1, 1), day_names=[other], lessons=[lesson], **lists)
    )


def test_solve_takes_several_sheets_and_their_options(tmp_path, capsys):
    files = [tmp_path / "lessons.csv", tmp_path / "rooms.csv"]
    for file, sheet in zip(files, (LESSONS.replace("Per week", "Wie oft"), ROOMS), strict=True):
        file.write_text(sheet, encoding="utf-8")
    options = ["--days", "2", "--periods", "3", "--weeks", "20", "--column", "Wie oft=per_week"]
    output = tmp_path / "out.json"
    assert (
        cli.main(["solve", *map(str, files), *options, "--generations=2", f"--output={output}"])
        == 0
    )
    solved = json.loads(output.read_text(encoding="utf-8"))
    assert (solved["weeks"], len(solved["time_slots"]), len(solved["placements"])) == (20, 6, 6)
    assert cli.main(["solve", str(files[0]), "--weeks=8"]) == 2
    assert "row 2, column H (Weeks): Week 16 is outside the term" in capsys.readouterr().err
    assert cli.main(["solve", str(SCHOOL), "--days=3"]) == 2
    assert cli.main(["solve", str(SCHOOL), str(files[0])]) == 2
