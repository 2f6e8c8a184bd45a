"""PDFs and workbooks, read back by other libraries."""

import unicodedata

import pytest
from pypdf import PdfReader
from python_calamine import CalamineWorkbook

from scheduler import Timetable, score, write_timetable
from scheduler.demo import invent_faculty
from scheduler.formats.printing.pages import classes
from scheduler.problem import Index
from tests.engine.building import at, lesson, problem

NAMES = ["高等数学与线性代数" * 5, "Теоретическая механика", "اللغة", "Long{nb}" * 25, "=1+1"]


def written(folder, extension, term, placements, by=None):
    timetable = Timetable(problem=term, placements=placements, score=score(term, placements))
    write_timetable(folder / f"out.{extension}", timetable, by)
    return folder / f"out.{extension}"


@pytest.fixture
def crowded():
    """Five halves of one class at once, so that every cell is narrow."""
    groups = ["7a", *({"name": f"Part {n}", "parents": ["7a"]} for n in range(5))]
    lessons = [lesson(name, id=str(n), groups=[f"Part {n}"]) for n, name in enumerate(NAMES)]
    lessons.append(lesson("All", groups=["7a"], meetings=[2, 2]))
    places = [*(at(str(n), 1, 1) for n in range(5)), at("All/1", 2, 1), at("All/2", 3, 5)]
    return problem(*lessons, groups=groups), places


def test_a_pdf_has_every_name_whole_and_on_its_page(tmp_path, crowded):
    [page], places = PdfReader(written(tmp_path, "pdf", *crowded)).pages, []
    text = page.extract_text(
        visitor_text=lambda text, _, at, *__: text.strip() and places.append(at[4:])
    )
    letters = "".join(unicodedata.normalize("NFKC", text).split())
    assert all(name.replace(" ", "") in letters for name in NAMES)
    assert all(0 < x < page.mediabox.width and 0 < y < page.mediabox.height for x, y in places)


def test_a_workbook_lists_the_meetings_and_keeps_names_as_text(tmp_path, crowded):
    book = CalamineWorkbook.from_path(written(tmp_path, "xlsx", *crowded))
    listed, grid = (
        book.get_sheet_by_name(name, load_merged_cells=False).to_python()
        for name in book.sheet_names
    )
    assert [row[0] for row in listed] == ["course", *NAMES, "All", "All"]
    assert grid[3][1:7] == [*(f"{name}\nPart {n}" for n, name in enumerate(NAMES)), "All"]


def test_sheets_of_namesakes_and_of_odd_names_get_names_that_excel_takes(tmp_path):
    names = ["a/b", "A:B", "'", "Meetings", "x" * 40, "x" * 41]
    lessons = [lesson("X", id=str(n), teachers=[name]) for n, name in enumerate(names)]
    file = written(tmp_path, "xlsx", problem(*lessons), [at(str(n), 1, 1) for n in range(6)])
    assert len(CalamineWorkbook.from_path(file).sheet_names) == 7


@pytest.mark.parametrize(("by", "pages"), [("groups", 4), ("rooms", None), ("wall", 1)])
def test_there_is_a_page_for_each_or_one_wall_sheet(tmp_path, by, pages):
    term, placements = invent_faculty(80)
    pages = len({room for own in placements for room in own.rooms}) if pages is None else pages
    assert len(PdfReader(written(tmp_path, "pdf", term, placements, by)).pages) == pages


def test_a_year_of_separate_classes_is_printed_class_by_class():
    groups = ["Year", *({"name": name, "parents": ["Year"]} for name in "AB")]
    lessons = [lesson(name, groups=[name], meetings=[1] * 3) for name in "AB"]
    assert classes(
        Index(problem(*lessons, lesson("Assembly", groups=["Year"]), groups=groups))
    ) == ["A", "B"]
