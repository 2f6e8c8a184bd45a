"""Invented, model-written files in the forms of timetable offices, in each known language."""

import pytest

from tests.engine.sheeting import get_changes, read_files
from tests.paths import SHEETS

TEACHERS = {"cell-part-2": "teachers"}
# By file: the counts of lessons, periods, teachers and groups; and the answers that it needs.
LOADS = {
    "en-staffing-blocks.xlsx": ((7, 24, 2, 2), {}),
    "en-matrix-initials.xlsx": ((17, 58, 5, 4), {}),
    "en-office-workbook.xlsx": ((5, 12, 5, 2), {}),
    "zh-teaching-tasks.xlsx": ((6, 14, 3, 2), {}),
    "zh-assignment-matrix.xlsx": ((12, 56, 6, 4), {}),
    "ru-department-load.xlsx": ((5, 14, 2, 3), {"heading-rows": "teachers"}),
    "ru-school-load.csv": ((16, 58, 3, 4), {}),
    "uk-college-load.csv": ((4, 11, 2, 2), {"term": "І семестр"}),
    "es-reparto.csv": ((6, 23, 3, 3), {}),
    "pt-matriz.xlsx": ((11, 29, 0, 3), {}),
    "fr-maquette.xlsx": ((8, 13, 3, 0), {}),
    "de-verteilung.csv": ((7, 25, 4, 2), {}),
    "pl-przydzial.csv": ((8, 23, 2, 4), {"subgroups": "by-course"}),
    "tr-ders-dagilimi.csv": ((6, 26, 3, 3), {}),
    "ar-load.csv": ((5, 26, 2, 3), {}),
    "id-pembagian-tugas.xlsx": ((10, 44, 3, 4), {}),
    "vi-phan-cong.xlsx": ((5, 20, 3, 3), {}),
}
TIMETABLES = {
    "en-us-registrar.csv": ((6, 13, 3, 0), {}),
    "en-us-day-columns.xlsx": ((5, 13, 3, 0), {}),
    "en-sheet-per-class.xlsx": ((11, 31, 4, 2), {}),
    "zh-master-grid.xlsx": ((12, 27, 4, 3), TEACHERS),
    "zh-schedule-export.csv": ((6, 18, 4, 2), {}),
    "ru-groups-grid.xlsx": ((8, 8, 4, 2), {}),
    "uk-faculty-list.xlsx": ((6, 6, 3, 2), {}),
    "es-day-columns.xlsx": ((5, 22, 3, 2), {}),
    "es-grid-legend.xlsx": ((5, 15, 3, 1), {}),
    "pt-grade.xlsx": ((12, 18, 4, 3), TEACHERS),
    "fr-sheet-per-teacher.xlsx": ((4, 10, 2, 2), {"cell-part-2": "rooms"}),
    "de-stacked-grids.xlsx": ((8, 26, 4, 2), TEACHERS),
    "de-vorlesungen.csv": ((5, 7, 3, 2), {"programme-is-group": "groups"}),
    "pl-zjazdy.xlsx": ((4, 4, 3, 2), {}),
    "tr-ders-programi.xlsx": ((5, 10, 4, 2), {}),
    "ar-class-grid.xlsx": ((4, 16, 4, 1), {}),
    "ar-sections.csv": ((5, 8, 3, 0), {}),
    "id-jadwal-kuliah.csv": ((6, 6, 3, 3), {"SMT": "*"}),
    "vi-tkb.xlsx": ((15, 18, 4, 3), TEACHERS),
    "vi-lop-hoc-phan.csv": ((5, 14, 3, 2), {"column-sốtiết": "duration"}),
}


@pytest.mark.parametrize("name", LOADS | TIMETABLES)
def test_a_form_gives_its_term_after_just_its_questions(name):
    expected, answers = (LOADS | TIMETABLES)[name]
    file = name, (SHEETS / "forms" / name).read_bytes()
    options = {"answers": {}, "where": {}}
    for question in read_files(file).report.open_questions:
        options[question.option][question.key] = answers[question.key]
    assert options["answers"] | options["where"] == answers
    reading = read_files(file, **options)
    problem = reading.problem
    periods = sum(meeting.duration for lesson in problem.lessons for meeting in lesson.meetings)
    assert (len(problem.lessons), periods, len(problem.teachers), len(problem.groups)) == expected
    assert bool(reading.placements) == (name in TIMETABLES)
    assert get_changes(problem, file, **options) == []
