import pytest

from scheduler.basics import InputError
from scheduler.formats.school_exports import read_gpu_files
from tests.engine.exports import (
    list_conflicts,
    list_meetings,
    list_rules,
    load_gpu_sample,
    strip_notes,
)

COLUMNS = {"room": 8, "week": 12, "start": 15, "end": 16, "home_room": 20, "flags": 24}
COLUMNS |= {"clash_code": 27, "doubles": 28, "block": 30, "student_group": 42, "line_week": 45}


def read_texts(**texts):
    return read_gpu_files([(f"{name}.TXT", text.encode()) for name, text in texts.items()])


def make_row(number, periods, line="5a,Ann,Art", **fields):
    """A row of GPU002."""
    cells = [str(number), str(periods), "", "", *line.split(","), *[""] * 40]
    for name, value in fields.items():
        cells[COLUMNS[name] - 1] = str(value)
    return ",".join(cells) + "\n"


HEADERS = "Name,Long name,Text,Room,Day,Period,Min,Max\n"


@pytest.mark.parametrize(
    ("rewrite", "encodings"),
    [
        pytest.param(lambda text: text.replace(",", ";"), ["cp1252"], id="semicolons"),
        pytest.param(lambda text: text.replace(",", "\t"), ["utf-16"], id="tabs"),
        pytest.param(lambda text: text.replace('"', ""), ["utf-8-sig"], id="no quotes"),
        pytest.param(lambda text: text.replace("\r\n", "\n\n,,\n"), ["utf-8"], id="blank rows"),
        pytest.param(lambda text: text.replace(",", " , "), ["utf-8"], id="padding"),
        pytest.param(lambda text: text.replace("20260907", "07.09.2026"), ["utf-8"], id="dates"),
        pytest.param(lambda text: f"Export 2026\n\n{HEADERS}{text}", ["utf-8"], id="headers"),
        pytest.param(lambda text: f"sep=,\nExport,,,\n{text}Total,9", ["utf-8"], id="title, total"),
        pytest.param(lambda text: text, ["utf-8", "cp1252"], id="mixed encodings"),
    ],
)
def test_files_saved_another_way_give_the_same_term(rewrite, encodings):
    sample = list(load_gpu_sample().items())
    files = [
        (name.lower(), rewrite(data.decode("cp1252")).encode(encodings[index % len(encodings)]))
        for index, (name, data) in enumerate(reversed(sample))
    ]
    assert strip_notes(read_gpu_files(files)) == strip_notes(read_gpu_files(sample))


def test_gpu001_alone_has_no_weeks():
    source = read_gpu_files([("GPU001.TXT", load_gpu_sample()["GPU001.TXT"])])
    assert len(source.problem.lessons) == 9
    assert ("CH", 2, "all", 2, 1) in list_meetings(source)
    (reason,) = list_conflicts(source)
    assert reason == "MU for 6 a cannot stay on Thursday period 1: OST has KU for 6 a then."
    assert "GPU001 has no weeks" in source.problem.notes


def test_gpu002_alone_is_unplaced():
    source = read_gpu_files([("GPU002.TXT", load_gpu_sample()["GPU002.TXT"])])
    assert sum(meeting[1] for meeting in list_meetings(source)) == 19
    assert not source.placements


def test_short_names_match_their_declarations_in_any_unambiguous_case():
    source = read_texts(
        GPU001="1,5A,ann,d,lab,1,1\n2,5a,Anne,D,Lab,1,2",
        GPU003="5a,",
        GPU004="Ann,",
        GPU005="Lab,",
        GPU006="D,German\nd,Drama",
        GPU016="",
    )
    assert [(item.groups, item.teachers, item.course) for item in source.problem.lessons] == [
        (("5a",), ("Ann",), "d"),
        (("5a",), ("Anne",), "D"),
    ]
    assert len(source.problem.rooms) == 1
    assert "not declared, and became new records: Anne." in source.problem.notes
    assert "no rows: GPU016." in source.problem.notes


def test_encoding_option():
    files = [("GPU004.TXT", '"ŁUC","Żółć"'.encode("cp1250"))]
    assert "give the encoding" in read_gpu_files(files).problem.notes
    assert read_gpu_files(files, "cp1250").problem.teachers[0].name == "Żółć"


def test_unplaced_periods_follow_the_blocks():
    source = read_texts(
        GPU001="1,5a,Ann,Art,,1,1\n1,5a,Ann,Art,,1,2", GPU002=make_row(1, 8, doubles=2, block=3)
    )
    assert [(item[1], item[3]) for item in list_meetings(source)] == [
        (2, 1),
        (3, 0),
        (2, 0),
        (1, 0),
    ]


def test_irregular_rows():
    source = read_texts(GPU001='1,"07","?","Art, design","~172~230",1,0\n2,,"Ann",,,6,1')
    first, second = source.problem.lessons
    assert (first.groups, first.teachers, first.course) == (("07",), (), "Art, design")
    assert (second.groups, second.teachers, second.room_needs) == ((), ("Ann",), ())
    assert [(p.day, p.period, p.rooms) for p in source.placements] == [
        (1, 1, ("172", "230")),
        (6, 2, ()),
    ]
    assert source.problem.first_period_number == 0


def test_teacher_of_only_some_periods_is_free_in_the_others():
    rows = "1,5a,Ann,Art,,1,1\n1,5a,Bob,Art,,1,1\n1,5a,Ann,Art,,2,1\n2,5b,Bob,PE,,2,1"
    source = read_texts(GPU001=rows)
    assert [lesson.code for lesson in source.problem.lessons] == ["1", "1.2", "2"]
    assert not list_conflicts(source)


@pytest.mark.parametrize(
    ("first", "second", "conflict_count"),
    [
        ({}, {}, 1),
        ({"student_group": "a"}, {}, 1),
        ({"student_group": "a"}, {"student_group": "a"}, 1),
        ({"student_group": "a"}, {"student_group": "b"}, 0),
        ({"clash_code": 1}, {"clash_code": 1}, 0),
        ({"week": "Woche A"}, {"line_week": "b"}, 0),
        ({"week": "H1"}, {"week": "H2"}, 1),
        ({"start": 20260907, "end": 20270128}, {"start": 20270129, "end": 20270702}, 0),
    ],
)
def test_two_lessons_in_one_slot_of_a_class(first, second, conflict_count):
    source = read_texts(
        GPU001="1,5a,Ann,Art,,1,1\n2,5a,Bob,PE,,1,1",
        GPU002=make_row(1, 1, **first) + make_row(2, 1, "5a,Bob,PE", **second),
    )
    assert len(list_conflicts(source)) == conflict_count


def test_coupled_lines_of_different_weeks_are_separate_lessons():
    source = read_texts(
        GPU001="1,5a,Ann,Art,,1,1\n1,5a,Bob,PE,,1,1",
        GPU002=make_row(1, 1, line_week="A") + make_row(1, 1, "5a,Bob,PE", line_week="B"),
    )
    assert list_meetings(source) == [("Art", 1, "odd", 1, 1), ("PE", 1, "even", 1, 1)]


def test_gpu002_with_other_numbers_is_matched_by_content():
    source = read_texts(
        GPU001="1,5a,Ann,Art,,1,1", GPU002=make_row(1, 1, "5b,Bob,PE") + make_row(7, 1, week="B")
    )
    assert list_meetings(source) == [("Art", 1, "even", 1, 1), ("PE", 1, "all", 0, 0)]


def test_unrelated_gpu002_is_left_out():
    source = read_texts(GPU001="1,5a,Ann,Art,,1,1", GPU002=make_row(1, 3, "9c,Bob,PE"))
    assert list_meetings(source) == [("Art", 1, "all", 1, 1)]
    assert "GPU002 does not match GPU001" in source.problem.notes


def test_flags_and_placeholders():
    source = read_texts(
        GPU001="1,5a,Ann,Art,,2,3\n4,5a,Ann,Art,,3,3",
        GPU002=make_row(1, 1, flags="nX")
        + make_row(2, 1, flags="i")
        + make_row(3, 60)
        + make_row(4, 1, flags="Ix"),
    )
    active = [any(item.active for item in lesson.meetings) for lesson in source.problem.lessons]
    assert active == [True, False, False, True]
    assert list_rules(source, "lock") == [(("1/1",), None, {"slots": [[2, 3]], "rooms": []})]


def test_candidate_rooms_come_from_the_lesson_the_subject_or_the_class():
    source = read_texts(
        GPU002=make_row(1, 1, room="~R1~Lab", home_room="H")
        + make_row(2, 1, "5a,Bob,PE", home_room="H")
        + make_row(3, 1, home_room="H"),
        GPU005="R1,,R2\nR2,,R1",
        GPU006="PE,Sport,,Gym",
    )
    assert [[need.rooms for need in item.room_needs] for item in source.problem.lessons] == [
        [("R1", "R2"), ("Lab",)],
        [("Gym",)],
        [("H",)],
    ]


def test_time_requests_and_limits_become_rules():
    source = read_texts(
        GPU001="1,5a,Ann,Art,R,1,1",
        GPU003="5a,,,,,,4,7",
        GPU004="Ann,,,,,,,2,6,1,3,,,4",
        GPU016='"L","Ann",1,1,-3,\nR,R,2,9,-2\nF,Art,3,1,2\nK,9z,1,1,-3',
        GPU010="students",
    )
    assert list_rules(source, "unavailable") == [
        (("R",), 2, {"slots": [[2, 9]]}),
        (("Ann",), None, {"slots": [[1, 1]]}),
    ]
    assert list_rules(source, "preferred_times") == [(("Art",), 0.5, {"slots": [[3, 1]]})]
    limits = [(only, p["least"], p["most"]) for only, _, p in list_rules(source, "periods_a_day")]
    assert limits == [(("5a",), 4, 7), (("Ann",), 2, 6)]
    assert list_rules(source, "gaps")[0][2]["most"] == 3
    assert list_rules(source, "periods_in_a_row")[0][2]["most"] == 4
    assert "Ann must keep clear of Monday period 1" in list_conflicts(source)[0]
    for expected in ("GPU010", "minimum number of gaps", "left out: 9z"):
        assert expected in source.problem.notes


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        ({"GPU001": "1,a,b,c,,1,1\n2,a,b,c,,Mo,1"}, "GPU001.TXT: line 2: .* column 6 .* “Mo”"),
        ({"GPU001": "1,a,b,c,,1"}, "GPU001.TXT: line 1: Column 7 must have a number"),
        ({"GPU001": '1,"a,b,c,,1,1\n2,a,b,c,,1,1'}, "line 1: A quotation mark is not closed"),
        ({"GPU002": make_row(1, 1, start="1/2/2026")}, "line 1: .* column 15 must be a date"),
        ({"GPU016": "X,a,1,1,-3"}, "line 1: Column 1 must be L, K, R or F"),
        ({"GPU001": "", "gpu001": ""}, "gpu001.TXT: Another of the files is GPU001"),
        ({"GPU001": "\n"}, "There is no row"),
        ({"lessons": "a,b"}, "lessons.TXT: A .txt file must be from Untis"),
    ],
)
def test_bad_input_names_the_file_and_the_cause(texts, message):
    with pytest.raises(InputError, match=message):
        read_texts(**texts)
