"""Displayed period numbers skip breaks."""

import pytest
from pydantic import ValidationError
from pypdf import PdfReader
from python_calamine import CalamineWorkbook

from scheduler import Rule
from scheduler.formats.printing.pages import Layout, Pages
from scheduler.problem import Index, plain_week
from scheduler.slots import PeriodNumbering, describe_slots
from tests.engine.building import at, lesson, problem
from tests.engine.test_printing import written


def build_week(breaks, missing=()):
    return [
        slot.model_copy(update={"is_break": (slot.day, slot.period) in breaks})
        for slot in plain_week(3, 5)
        if (slot.day, slot.period) not in missing
    ]


@pytest.mark.parametrize("first_number", [0, 1])
def test_each_day_skips_its_own_breaks_in_both_directions(first_number):
    numbering = PeriodNumbering(build_week({(1, 3), (2, 1), (2, 4)}), first_number)
    for day, teaching_periods in {1: [1, 2, 4, 5], 2: [2, 3, 5], 3: [1, 2, 3, 4, 5]}.items():
        expected = {period: number for number, period in enumerate(teaching_periods, first_number)}
        for period in range(1, 6):
            assert numbering.get_number(day, period) == expected.get(period)
        assert [numbering.get_period(day, n) for n in expected.values()] == teaching_periods
        assert numbering.get_period(day, first_number - 1) is None
        assert numbering.get_period(day, first_number + len(expected)) is None


def test_a_day_that_starts_late_agrees_with_the_other_days():
    week = build_week({(1, 2), (2, 2)}, missing={(3, 1), (3, 2)})
    numbering = PeriodNumbering(week)
    assert [numbering.get_number(day, 3) for day in (1, 2, 3)] == [2, 2, 2]
    assert numbering.get_period(3, 1) is None


COMMON_BREAK = {(1, 3), (2, 3), (3, 3)}
UNEVEN_BREAKS = {(1, 2), (2, 2), (3, 4)}


@pytest.mark.parametrize(
    ("slots", "expected"),
    [
        ([(1, 2), (1, 3), (1, 4)], "Monday periods 1-2"),
        ([(1, 5), (2, 5), (3, 5)], "Monday to Wednesday period 3"),
        ([(1, 3)], "Monday break after period 1"),
    ],
)
def test_slots_are_described_by_their_numbers(slots, expected):
    assert describe_slots(slots, (), PeriodNumbering(build_week(COMMON_BREAK), 0)) == expected


@pytest.mark.parametrize(
    ("breaks", "first", "last", "expected"),
    [
        (COMMON_BREAK, 2, 5, "periods 2 to 4"),
        (COMMON_BREAK, 3, None, "periods 3 to the last"),
        (COMMON_BREAK, 3, 3, "Monday to Wednesday break after period 2"),
        (UNEVEN_BREAKS, None, 5, "periods 1 to 4"),
        (UNEVEN_BREAKS, 3, 4, "Monday periods 2-3, Tuesday periods 2-3 and Wednesday period 3"),
    ],
)
def test_a_window_is_described_by_its_numbers(breaks, first, last, expected):
    rule = Rule(kind="gaps", covers="groups", first_period=first, last_period=last)
    wording = Index(problem(time_slots=build_week(breaks))).wording
    assert rule.sentence(wording).endswith(f"({expected}).")


def test_an_overlap_names_the_displayed_numbers():
    week = build_week(COMMON_BREAK)
    week[3] = week[3].model_copy(update={"starts_at": week[2].starts_at})
    with pytest.raises(ValidationError, match="period 2 starts before the break after period 1"):
        problem(time_slots=week, first_period_number=0)


def test_print_skips_breaks_and_csv_keeps_the_index(tmp_path):
    week = build_week(COMMON_BREAK)
    term = problem(lesson("Art", groups=["7a"]), time_slots=week, first_period_number=0)
    files = {end: written(tmp_path, end, term, [at("Art", 1, 4)]) for end in ("pdf", "xlsx", "csv")}
    book = CalamineWorkbook.from_path(files["xlsx"])
    meetings, grid = (
        book.get_sheet_by_name(name, load_merged_cells=False).to_python()
        for name in book.sheet_names
    )
    assert [row[0].split()[0] for row in grid[3:]] == ["0", "1", "Break", "2", "3"]
    assert meetings[1][3:5] == ["Monday", 2]
    assert "Break" in PdfReader(files["pdf"]).pages[0].extract_text()
    assert ",Monday,4," in files["csv"].read_text()


def test_print_shows_each_days_own_breaks_and_numbers():
    term = problem(lesson("Art", groups=["7a"]), time_slots=build_week(UNEVEN_BREAKS))
    [week], [wall] = (
        Pages(Index(term), [at("Art", 3, 3, weeks="1-16")], Layout(by)).all(10)
        for by in ("groups", "wall")
    )
    assert [row.label.split()[0] for row in week.rows] == ["1", "2", "2/3", "3", "4"]
    assert [(cell.lanes.start, cell.rows.start, cell.lines) for cell in week.cells] == [
        (0, 1, ["Break"]),
        (1, 1, ["Break"]),
        (2, 3, ["Break"]),
        (2, 2, ["Art", "Period 3"]),
    ]
    labels = " ".join(row.label.split()[0] for row in wall.rows)
    assert labels == "Monday 1 Break 2 3 4 Tuesday 1 Break 2 3 4 Wednesday 1 2 3 Break 4"


def test_a_meeting_in_a_break_is_printed_instead_of_the_break():
    term = problem(lesson("Art", groups=["7a"]), time_slots=build_week({(1, 2)}))
    [page] = Pages(Index(term), [at("Art", 1, 2)], Layout()).all(10)
    assert [cell.lines[0] for cell in page.cells] == ["Art"]


def test_a_period_name_that_only_repeats_a_number_is_not_printed():
    names = ["Early", "2", "Lunch", "3", "5"]
    term = problem(time_slots=build_week(COMMON_BREAK), period_names=names)
    [page] = Pages(Index(term), [], Layout()).all(10)
    assert [row.label for row in page.rows] == ["1 Early", "2", "Break Lunch", "3", "4"]
