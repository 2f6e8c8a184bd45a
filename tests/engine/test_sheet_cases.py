"""Invented files in the forms that institutions' sheets have, each with its right result."""

import io
import json
import shlex

import pytest
import xlwt

from scheduler import cli, read_problem, solve
from scheduler.formats.sheets import get_remembered_options
from scheduler.study import diagnose
from tests.engine.sheeting import (
    as_ods,
    as_xlsx,
    cells,
    describe_lessons,
    describe_placements,
    get_changes,
    get_errors,
    get_questions,
    get_remarks,
    read_files,
    read_term,
)
from tests.paths import SHEETS

ONE_SLOT = {"days": 1, "periods": 1}
THREE_SLOTS = {"days": 3, "periods": 1}


def load(name):
    return name, (SHEETS / name).read_bytes()


def get_names(records):
    return [record.name for record in records]


def count_placed(problem):
    return len(solve(problem, generations=2).placements)


def get_timings(problem):
    return [lesson[5] for lesson in describe_lessons(problem)]


def test_joined_teachers_are_two_teachers():
    problem = read_term(load("joined-teachers.csv"), **ONE_SLOT)
    assert [len(lesson.teachers) for lesson in problem.lessons] == [2, 2, 2, 1]
    assert get_names(problem.teachers) == ["Nora Quill", "Ivo Marsh"]
    assert count_placed(problem) == 1


def test_rooms_parted_by_a_space_are_asked_about():
    file = load("rooms-together.csv")
    assert get_questions(file) == {"rooms-spaces": ["split", "either", "keep"]}
    together = read_term(file, answers={"rooms-spaces": "split"}, **ONE_SLOT)
    assert [need.rooms for need in together.lessons[0].room_needs] == [("R10",), ("R20",)]
    assert count_placed(together) == 1
    assert count_placed(read_term(file, answers={"rooms-spaces": "either"}, **ONE_SLOT)) == 2


@pytest.mark.parametrize("name", ["degrees-after-name.csv", "degrees-after-name-us.csv"])
def test_a_degree_is_no_teacher(name):
    problem = read_term(load(name), **THREE_SLOTS)
    assert (len(problem.teachers), count_placed(problem)) == (2, 6)


def test_a_subgroup_in_the_course_divides_the_group():
    problem = read_term(load("subgroup-in-course.csv"), **THREE_SLOTS)
    assert get_names(problem.courses) == ["Гравюра"]
    assert [group.parents for group in problem.groups] == [(), ("ХГ-11",), ("ХГ-11",)]
    assert count_placed(problem) == 6


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("weeks-is-a-count-weekly.csv", [[(1, "1-15")] * 2, [(1, "1-15")] * 3]),
        ("weeks-is-a-count.csv", [[(1, "1-17")], [(1, "1-18")]]),
    ],
)
def test_single_numbers_near_the_length_of_a_term_may_count_weeks(name, expected):
    assert get_questions(load(name)) == {"weeks": ["count", "number"]}
    assert get_timings(read_term(load(name), answers={"weeks": "count"})) == expected
    assert get_timings(read_term(load(name), columns={"Weeks": "week_count"})) == expected


@pytest.mark.parametrize(
    ("name", "lesson_count"), [("remote-is-a-room.csv", 2), ("placeholder-rooms.csv", 4)]
)
def test_a_placeholder_is_no_room_and_no_teacher(name, lesson_count):
    problem = read_term(load(name), **ONE_SLOT)
    assert (len(problem.rooms), len(problem.teachers)) == (0, 2)
    assert count_placed(problem) == lesson_count


def test_with_a_list_of_rooms_an_unknown_room_is_any_room_and_a_remote_one_is_none():
    rooms = "Room,Capacity\nR1,30"
    unknown = read_term(load("placeholder-rooms.csv"), rooms).lessons
    assert [[need.rooms for need in lesson.room_needs] for lesson in unknown] == [[()]] * 4
    assert not any(x.room_needs for x in read_term(load("remote-is-a-room.csv"), rooms).lessons)


def test_a_listed_room_is_no_placeholder():
    [lesson] = read_term(
        "Course,Room,Per week\nArt,?; Remote,1", "Room,Seats\nRemote,9\n?,9"
    ).lessons
    assert lesson.room_needs[0].rooms == ("?", "Remote")


def test_a_meeting_that_is_listed_for_each_programme_is_one_lesson():
    reading = read_files(load("repeated-rows.csv"), columns={"Section": "groups"})
    assert describe_placements(reading) == [("Ethics", "Nora Quill", "ET-1", 2, 1, 1, "all", "")]


def test_rows_that_say_the_same_are_asked_about():
    sheet = "Course,Teacher,Group,Per week,Notes\nArt,Bo,7a,1,x\nArt,Bo,7a,1,y"
    assert get_questions(sheet) == {"repeated-rows": ["one", "each"]}
    for answer, count in (("one", 1), ("each", 2)):
        assert len(read_term(sheet, answers={"repeated-rows": answer}).lessons) == count


@pytest.mark.parametrize(
    ("name", "lesson_count", "remark"),
    [
        ("numbering-row.csv", 1, "row 2: This looks like the columns' numbers"),
        ("footer-signatures.csv", 1, "row 4: This looks like a signature"),
        ("subtotal-rows.xlsx", 4, "rows 4,7-8: This looks like a sum"),
    ],
)
def test_rows_that_are_no_lessons_are_left_out_and_listed(name, lesson_count, remark):
    reading = read_files(load(name))
    assert len(reading.problem.lessons) == lesson_count
    assert set(get_names(reading.problem.groups)) <= {"1A", "7A", "7B"}
    assert remark in get_remarks(reading)


@pytest.mark.parametrize("name", ["slots-sun-thu.csv", "slots-sun-thu-list.csv"])
def test_a_week_may_start_on_sunday(name):
    problem = read_term(load("lessons-odd.csv"), load(name))
    assert [slot.day for slot in problem.time_slots] == [1, 2, 3, 4, 5]
    assert problem.day_names[:5] == ("Sunday", "Monday", "Tuesday", "Wednesday", "Thursday")
    availability = "Teacher,Day,Availability\nNora Quill,Mon,unavailable"
    assert read_term(availability, stored=problem).rules[-1].slots == ((2, 1),)


@pytest.mark.parametrize("columns", [{}, {"Programme": "groups"}])
def test_a_programme_qualifies_the_name_of_a_group(columns):
    problem = read_term(load("group-in-two-columns.csv"), columns=columns, **ONE_SLOT)
    assert get_names(problem.groups) == ["Design 1A", "Software 1A"]
    assert count_placed(problem) == 2


def test_a_long_gap_is_a_break():
    files = load("lessons-double.csv"), load("slots-long-gap.csv")
    problem = read_term(*files)
    assert [slot.is_break for slot in problem.time_slots] == [False, True, False]
    assert count_placed(problem) == 0
    availability = "Teacher,Day,Periods,Availability\nNora Quill,Mon,2,unavailable"
    assert read_term(*files, availability).rules[-1].slots == ((1, 3),)
    unbroken = read_term(*files, answers={"long-gap": "none"})
    assert count_placed(unbroken) == 1
    assert get_changes(unbroken, *files) == []


@pytest.mark.parametrize("mapped", [[], ["Lectures"], ["Lectures", "Tutorials", "Practicals"]])
def test_hours_by_kind_make_a_lesson_for_each_kind(mapped):
    problem = read_term(load("hours-by-kind.csv"), columns=dict.fromkeys(mapped, "weekly_hours"))
    assert [(*lesson[:2], len(lesson[5])) for lesson in describe_lessons(problem)] == [
        ("Algebra", "Lectures", 3),
        ("Algebra", "Tutorials", 1),
        ("Circuits", "Lectures", 2),
        ("Circuits", "Practicals", 2),
        ("Workshop", "Practicals", 4),
    ]


def test_a_finished_timetable_keeps_its_times(tmp_path, capsys):
    file, output = str(SHEETS / "finished-timetable.csv"), tmp_path / "out.csv"
    assert cli.main(["solve", file, "--keep-times", "--seconds=1", f"--output={output}"]) == 0
    assert [row[:1] + row[3:6] for row in cells(output.read_text())[1:]] == [
        ["Algebra", "Wednesday", "3", "2"],
        ["Biology", "Friday", "2", "1"],
    ]
    assert cli.main(["solve", file, "--generations=1"]) == 0
    assert "Add --keep-times" in capsys.readouterr().err
    assert cli.main(["solve", str(SHEETS / "lessons-min.csv"), "--keep-times"]) == 2


def test_a_column_with_no_header_is_asked_about_or_mapped_by_its_letter():
    file = load("unheaded-teacher-column.csv")
    assert get_questions(file) == {"column-d": ["teachers", "rooms", "ignore"]}
    assert get_names(read_term(file, columns={"D": "teachers"}).teachers) == ["Nora Quill"]


def test_a_sheet_with_no_header_is_mapped_by_letters():
    assert "There is no header row" in get_errors(load("no-header.csv"))[1]
    columns = {"A": "groups", "B": "course", "C": "per_week", "D": "teachers"}
    lessons = describe_lessons(read_term(load("no-header.csv"), columns=columns))
    assert [(lesson[0], *lesson[2], *lesson[3], len(lesson[5])) for lesson in lessons] == [
        ("Algebra", "Nora Quill", "1A", 3),
        ("Algebra", "Nora Quill", "1B", 3),
        ("Biology", "Ivo Marsh", "1A", 2),
    ]


@pytest.mark.parametrize("name", ["stream-column.csv", "stream-same-code.csv"])
def test_rows_with_a_common_stream_or_code_are_one_lesson(name):
    assert [lesson.groups for lesson in read_term(load(name)).lessons] == [("1A", "1B")]


def test_lectures_that_differ_only_in_their_group_are_asked_about():
    sheet = "Course,Kind,Teacher,Group,Students\nArt,Lecture,Bo,1A,20\nArt,Lecture,Bo,1B,25"
    assert get_questions(sheet) == {"shared-lectures": ["together", "apart"]}
    [lesson] = read_term(sheet, answers={"shared-lectures": "together"}).lessons
    assert (lesson.groups, lesson.students) == (("1A", "1B"), 45)
    assert len(read_term(sheet.replace("Lecture", "Lab")).lessons) == 2


def test_rows_are_chosen_by_a_value():
    file = load("two-terms.csv")
    assert get_questions(file) == {"Term": ["Fall", "Spring", "*"]}
    assert count_placed(read_term(file, where={"term": "fall"}, **THREE_SLOTS)) == 3
    assert len(read_term(file, where={"Term": "*"}).lessons) == 2
    assert "no lesson" in get_errors(file, where={"Term": "Winter"})[0]
    assert (
        "No sheet has the column “Campus”"
        in get_errors(file, where={"Term": "Fall", "Campus": "North"})[0]
    )


def test_sheets_with_the_same_lessons_may_be_different_terms():
    sheets = {
        title: cells(f"Course,Group,Per week\nArt,7a,{count}\nPE,7a,{count}")
        for title, count in (("Autumn", 1), ("Spring", 2))
    }
    file = "a.xlsx", as_xlsx(sheets)
    assert get_questions(file) == {"term": ["Autumn", "Spring", "*"]}
    assert list(map(len, get_timings(read_term(file, where={"term": "Spring"})))) == [2, 2]


@pytest.mark.parametrize("columns", [{}, {"Дисципліна, викладач": "course"}])
def test_a_teacher_is_split_from_the_course(columns):
    problem = read_term(load("teacher-in-course.csv"), columns=columns, **ONE_SLOT)
    assert get_names(problem.courses) == ["Алгебра", "Логіка"]
    assert [lesson.teachers for lesson in problem.lessons] == [("доц. О.П. Ясенко",)] * 2


def test_odd_hours_in_pairs_alternate():
    reading = read_files(load("odd-hours-in-pairs.csv"), period_hours=2, weeks=17)
    assert get_timings(reading.problem) == [
        [(1, "every other week")],
        [(1, "all"), (1, "every other week")],
    ]
    assert "are rounded" in get_remarks(reading)


def test_campus_and_building_go_together_and_a_disabled_room_is_not_used():
    files = load("campus-lessons.csv"), load("campus-rooms.csv")
    problem = read_term(*files)
    assert [(room.code, room.building, room.capacity) for room in problem.rooms] == [
        ("E101", "东校区 / 一号楼", 30)
    ]
    assert problem.lessons[0].room_needs[0].rooms == ("E101",)
    assert diagnose(problem)
    reading = read_files(*files, columns={"最大上课容纳人数": "ignore"})
    assert "No column gives the rooms' capacity" in get_remarks(reading)


@pytest.mark.parametrize(
    ("name", "codes", "meeting_counts"),
    [
        ("us-subject-code.csv", ["MATH 101", "MATH 205"], [3, 3]),
        ("us-catalogue.csv", ["MATH 101", "STAT 101"], [3, 2]),
    ],
)
def test_subject_and_number_make_the_code(name, codes, meeting_counts):
    problem = read_term(load(name))
    assert [course.code for course in problem.courses] == codes
    assert problem.courses[0].name == "Algebra"
    assert get_names(problem.teachers) == ["Nora Quill", "Ivo Marsh"]
    assert list(map(len, get_timings(problem))) == meeting_counts


@pytest.mark.parametrize(
    "header",
    [
        "Fach;Lehrer;Klasse;Wochenstunden;Raum",
        "Ders;Öğretmen;Sınıf;Haftalık ders saati;Derslik",
        "DERS;ÖĞRETMEN;SINIF;HAFTALIK DERS SAATİ;DERSLİK",
        "Asignatura;Profesor;Grupo;Horas semanales;Aula",
        "Disciplina;Professor;Turma;Aulas por semana;Sala",
        "Matiere;Enseignant;Classe;Heures par semaine;Salle",
        "Przedmiot;Nauczyciel;Klasa;Godziny tygodniowo;Sala",
        "المادة;المعلم;الصف;الحصص الأسبوعية;القاعة",
        "Mata pelajaran;Guru;Kelas;Jam per minggu;Ruang",
        "Môn học;Giáo viên;Lớp;Số tiết/tuần;Phòng",
    ],
)
def test_headers_are_known_in_each_language(header):
    expected = read_term(load("header-de.csv"))
    assert describe_lessons(expected) == [
        ("Mathe", "", ["Quill"], ["5a"], None, [(1, "all")] * 4, [""])
    ]
    assert read_term(f"{header}\nMathe;Quill;5a;4;R10").lessons == expected.lessons


def test_period_zero_is_accepted():
    problem = read_term(load("lessons-min.csv"), load("slots-zero-period.csv"))
    assert problem.first_period_number == 0
    assert [(slot.period, slot.starts_at.hour) for slot in problem.time_slots[:2]] == [
        (1, 7),
        (2, 8),
    ]
    availability = "Teacher,Day,Periods,Availability\nNora Quill,Mon,0,unavailable"
    assert read_term(availability, stored=problem).rules[-1].slots == ((1, 1),)


def test_weeks_by_letter_and_with_a_suffix():
    assert get_timings(read_term(load("weeks-a-b.csv"))) == [[(1, "odd")], [(1, "even")]]
    assert get_timings(read_term(load("weeks-every-suffix.csv"))) == [[(1, "3-17")]]


def test_a_number_with_an_exponent():
    assert read_term(load("exponent.csv")).lessons[0].students == 29


@pytest.mark.parametrize("separators", [" ", "x", "1"])
def test_letters_digits_and_spaces_are_no_separators(separators, capsys):
    assert cli.main(["solve", str(SHEETS / "rooms-together.csv"), "--separators", separators]) == 2
    assert "--separators: Letters, digits and spaces cannot be" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("name", "teacher"),
    [("legacy-cp1250.csv", "Łucja Żółć"), ("legacy-cp1254.csv", "Çağrı Işıklı")],
)
def test_a_code_page_is_detected_and_can_be_given(name, teacher):
    assert read_term(load(name)).teachers[0].name == teacher
    assert read_term(load(name), encoding=name[7:13]).teachers[0].name == teacher
    assert read_term(load(name), encoding="latin-1").teachers[0].name != teacher


def test_a_remembered_encoding_does_not_garble_unicode():
    name, data = load("legacy-cp1250.csv")
    remembered = get_remembered_options(read_files((name, data), encoding="latin-1"))
    assert read_term((name, data), remembered=remembered).teachers[0].name.startswith("£ucja")
    resaved = data.decode("cp1250")
    assert read_term(resaved, remembered=remembered).teachers[0].name == "Łucja Żółć"


@pytest.mark.parametrize("names", [("王岚", "赵启明"), ("李娜", "刘洋", "陈静"), ("孙若谷",)])
def test_a_few_chinese_names_in_gb18030(names):
    rows = [f"Course {number},{name},7a,1" for number, name in enumerate(names)]
    sheet = "\n".join(["Course,Teacher,Group,Per week", *rows]).encode("gb18030")
    assert get_names(read_term(("a.csv", sheet)).teachers) == list(names)


def test_a_no_break_space_is_a_space():
    reading = read_files(load("no-break-space.csv"))
    assert (get_names(reading.problem.teachers), reading.lookalikes) == (["Nora Quill"], [])


def test_teachers_with_an_ampersand():
    problem = read_term(load("teachers-with-ampersand.xlsx"))
    assert get_names(problem.teachers) == ["Ms Dunn", "Mr Egan", "Ms Fox"]


@pytest.mark.parametrize(
    ("name", "groups", "change"),
    [
        ("class-once-per-block", ["7A"] * 3 + ["7B"] * 3, "teachers: Mr Cole → Mr Egan"),
        ("surname-first", ["7A", "7A", "7B"], "teachers: Cole, Ben → Berg, Ada"),
    ],
)
def test_the_changed_twin_makes_one_change(name, groups, change):
    stored = read_term(load(f"{name}.xlsx"))
    assert [group for lesson in stored.lessons for group in lesson.groups] == groups
    changes = get_changes(stored, load(f"{name}-changed.xlsx"))
    assert [other for other in changes if other[:2] != ("created", "teachers")] == [
        ("changed", change)
    ]


@pytest.mark.parametrize(
    ("index", "timings"),
    [(3, [(2, "odd")]), (2, [(2, "odd"), (1, "all")]), (2, [(2, "odd")]), (0, [(2, "all")] * 2)],
)
def test_a_sheet_with_no_duration_leaves_durations_and_weeks_alone(index, timings):
    file = load("no-duration-column.xlsx")
    problem = read_term(file)
    assert problem.lessons[0].teachers == ("Mrs Berg",)
    lessons = list(problem.lessons)
    meetings = [
        meeting.model_copy(update={"duration": duration, "weeks": weeks})
        for meeting, (duration, weeks) in zip(lessons[index].meetings, timings, strict=False)
    ]
    lessons[index] = lessons[index].model_copy(update={"meetings": tuple(meetings)})
    assert get_changes(problem.model_copy(update={"lessons": tuple(lessons)}), file) == []


def test_a_new_count_keeps_the_duration_and_weeks_that_the_sheet_lacks():
    stored = read_term("Course,Group,Per week,Duration,Weeks\nArt,7a,1,2,odd\nPE,7a,2.5,1,")
    problem = read_term("Course,Group,Per week\nArt,7a,3\nPE,7a,3", stored=stored)
    assert get_timings(problem) == [[(2, "odd")] * 3, [(1, "all")] * 3]


def test_a_heading_row_gives_the_class():
    problem = read_term(load("class-heading-rows.xlsx"))
    assert [lesson.groups for lesson in problem.lessons] == [("7A",), ("7A",), ("7B",)]


def test_a_home_room_becomes_a_rule():
    problem = read_term(load("home-rooms.xlsx"))
    assert [(rule.only, rule.rooms) for rule in problem.rules if rule.rooms] == [
        (("7a",), ("101",))
    ]
    assert {placement.rooms for placement in solve(problem, generations=2).placements} == {("101",)}
    assert get_changes(problem, load("home-rooms.xlsx")) == []


def test_a_curriculum_matrix_is_the_same_in_either_orientation():
    matrix = read_term(load("curriculum-matrix.xlsx"))
    transposed = read_term(load("curriculum-matrix-transposed.xlsx"))
    assert (len(matrix.lessons), len(matrix.teachers)) == (224, 41)
    assert sorted(describe_lessons(matrix)) == sorted(describe_lessons(transposed))
    assert ("Maths", "", [], ["7a"], None, [(1, "all")] * 5, []) in describe_lessons(matrix)


def test_lessons_with_no_teacher_are_counted():
    notes = read_problem(SHEETS / "school-unstaffed.xlsx").notes
    assert "No teacher is given for 224 of the 224 lessons" in notes


def save_with_hidden_row(extension, rows):
    if extension == "xlsx":
        return as_xlsx(
            {"Load": rows}, lambda book: book.worksheets()[0].set_row(2, options={"hidden": True})
        )
    if extension == "ods":
        return as_ods({"Load": rows}, hidden_rows=[2])
    file, book = io.BytesIO(), xlwt.Workbook()
    sheet = book.add_sheet("Load")
    for number, row in enumerate(rows):
        for index, cell in enumerate(row):
            sheet.write(number, index, cell)
    sheet.row(2).hidden = True
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize("extension", ["xlsx", "ods", "xls"])
def test_hidden_rows_are_asked_about(extension):
    rows = cells("Course,Group\nArt,7a\nLatin,7a\nMusic,7a")
    file = f"a.{extension}", save_with_hidden_row(extension, rows)
    assert get_questions(file) == {"hidden-rows": ["skip", "read"]}
    assert get_names(read_term(file, answers={"hidden-rows": "skip"}).courses) == ["Art", "Music"]
    assert len(read_term(file, answers={"hidden-rows": "read"}).courses) == 3


def test_an_oversized_hidden_sheet_is_left_out():
    def add_archive(book):
        sheet = book.add_worksheet("Archive")
        sheet.write(0, 0, "old")
        sheet.write(900_000, 9_000, "old")
        sheet.hide()

    reading = read_files(("a.xlsx", as_xlsx({"Load": cells("Course,Group\nArt,7a")}, add_archive)))
    assert len(reading.problem.lessons) == 1
    assert "a.xlsx, Archive: It is hidden or skipped" in get_remarks(reading)


@pytest.mark.parametrize("name", ["weeks-is-a-count.csv", "two-terms.csv", "rooms-together.csv"])
def test_the_command_prints_an_option_for_each_answer(name, capsys):
    command = ["solve", str(SHEETS / name), "--generations=1", "--json"]
    assert cli.main(command) == 2
    lines = [line.strip() for line in capsys.readouterr().err.splitlines()]
    options = [shlex.split(line.partition(": ")[0]) for line in lines if line.startswith("--")]
    assert len(options) >= 2
    for option in options:
        assert cli.main([*command, *option]) in (0, 1)
        assert json.loads(capsys.readouterr().out)["meetings"]


def test_a_load_far_above_the_week_is_pointed_out():
    reading = read_files("Course,Teacher,Group,Hours per week\nArt,Bo,7a,64\nPE,Vacancy 2,7b,1")
    assert "“7a” has 64 periods a week, and the week has 40" in get_remarks(reading)
    assert "“Vacancy 2” looks like a placeholder" in get_remarks(reading)


def test_a_name_that_its_list_lacks_is_pointed_out():
    reading = read_files("Course,Teacher,Per week\nArt,Bergh,1\nPE,Roy,1", "Teacher\nBerg\nRoy")
    assert "The list of teachers lacks these, so they are added: “Bergh”." in get_remarks(reading)


def test_a_list_of_rooms_may_name_classes():
    problem = read_term("Course,Group\nArt,7a", "Room,Seats,Class\nR1,30,7a\nR2,30,")
    assert get_names(problem.rooms) == ["R1", "R2"]


def test_rows_with_no_hours_are_asked_about_once():
    sheet = "Course,Group,Per week\nArt,7a,\nPE,7a,2\nChess,7a,"
    assert get_questions(sheet) == {"no-hours": ["skip", "once"]}
    assert len(read_term(sheet, answers={"no-hours": "skip"}).lessons) == 1
    assert len(read_term(sheet, answers={"no-hours": "once"}).lessons) == 3


def test_a_correction_follows_its_row_and_lapses_when_the_row_changes():
    header, faulty = "Course,Group,Per week\n", "Art,7a,twice\nPE,7a,?\nChess,7a,1\n"
    assert len(get_errors(header + faulty)) == 2
    first = read_files(header + faulty, cells={"C2": "2"}, skip_rows=["3"])
    assert get_timings(first.problem) == [[(1, "all")] * 2, [(1, "all")]]
    remembered = get_remembered_options(first)
    assert get_changes(first.problem, header + "Drama,7a,1\n" + faulty, remembered=remembered) == [
        ("created", "courses", "Drama"),
        ("created", "lessons", "Drama for 7a"),
    ]
    mended = read_term(header + faulty.replace("twice", "3"), remembered=remembered)
    assert len(mended.lessons[0].meetings) == 3
    assert "must name a row or cell" in get_errors(header + faulty, skip_rows=["9"])[0]


@pytest.mark.parametrize(
    ("name", "members"),
    [
        ("All", ("7a", "7b", "8a")),
        ("Year 7", ("7a", "7b")),
        ("7", ("7a", "7b")),
        ("7ab", ("7a", "7b")),
    ],
)
def test_a_name_that_may_stand_for_several_groups_is_asked_about(name, members):
    sheet = f"Course,Group\nArt,7a\nArt,7b\nArt,8a\nAssembly,{name}"
    assert get_questions(sheet) == {"groups-collective": ["split", "keep"]}
    assert read_term(sheet, answers={"groups-collective": "split"}).lessons[-1].groups == members


@pytest.mark.parametrize(
    ("answer", "placed_count"), [("by-course", 2), ("parallel", 3), ("separate", 4)]
)
def test_a_group_that_extends_the_name_of_another_may_be_its_part(answer, placed_count):
    sheet = "Course,Group\nArt,7a\nPE,7a boys\nPE,7a girls\nFrench,7a (French)"
    assert get_questions(sheet) == {"subgroups": ["by-course", "parallel", "separate"]}
    problem = read_term(sheet, answers={"subgroups": answer}, **ONE_SLOT)
    assert count_placed(problem) == placed_count
    assert get_changes(problem, sheet) == []


def test_a_ditto_mark_repeats_the_cell_above():
    problem = read_term('Class,Subject,Teacher\n7a,Art,Bo\n"""",PE,ditto')
    assert [(*lesson.groups, *lesson.teachers) for lesson in problem.lessons] == [("7a", "Bo")] * 2


def test_minutes_are_counted_in_periods():
    sheet = "Course,Group,Per week,Duration\nArt,7a,1,90\nPE,7a,1,45 min"
    assert get_timings(read_term(sheet)) == [[(2, "all")], [(1, "all")]]
    bells = "Period,Time\n1,8:00-9:30\n2,9:40-11:10"
    assert get_timings(read_term(sheet, bells)) == [[(1, "all")]] * 2


def test_tables_side_by_side_are_read_apart():
    sheet = (
        "7a,,,,7b,,\nSubject,Teacher,Hours,,Subject,Teacher,Hours\n"
        "Art,Bo,2,,PE,Al,1\nTotal,,2,,IT,Cy,1"
    )
    assert [
        (lesson[0], *lesson[2], *lesson[3]) for lesson in describe_lessons(read_term(sheet))
    ] == [
        ("Art", "Bo", "7a"),
        ("PE", "Al", "7b"),
        ("IT", "Cy", "7b"),
    ]
