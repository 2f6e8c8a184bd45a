"""Invented sheets, and saving them as people do."""

import csv
import io

import xlsxwriter
import xlwt
from odf import opendocument, table, text

from scheduler.formats.sheets import Options, read_sheets
from scheduler.problem import Index
from scheduler.problem.changes import Changes

LESSONS = """\
Course,Kind,Teachers,Groups,Students,Per week,Duration,Weeks,Room type
Optics,Lecture,Zoë Brandt,P-1; P-2,50,2,1,1-16,Hall
Optics,Lab,Zoë Brandt; Ugo Peña,P-1,24,1,2,odd,Lab
Ethics,Seminar,,P-2,26,3,1,9-16,
"""
ROOMS = "Room,Capacity,Type,Building\nAula,90,Hall,Main\n007,30,Lab,Annex\n"


def cells(sheet):
    return list(csv.reader(io.StringIO(sheet)))


def as_csv(rows, separator=",", ending="\n", encoding="utf-8"):
    output = io.StringIO()
    csv.writer(output, delimiter=separator, lineterminator=ending).writerows(rows)
    return output.getvalue().encode(encoding)


def _typed(cell):
    return int(cell) if isinstance(cell, str) and cell.isdecimal() and cell[0] != "0" else cell


def as_xlsx(sheets, finish=lambda book: None):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"default_date_format": "d-mmm"}) as book:
        for title, rows in sheets.items():
            sheet = book.add_worksheet(title)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, map(_typed, row))
        finish(book)
    return file.getvalue()


def as_xls(sheets):
    file, book = io.BytesIO(), xlwt.Workbook()
    for title, rows in sheets.items():
        sheet = book.add_sheet(title)
        for number, row in enumerate(rows):
            for place, cell in enumerate(row):
                sheet.write(number, place, _typed(cell))
    book.save(file)
    return file.getvalue()


def as_ods(sheets, hidden_rows=()):
    file, book = io.BytesIO(), opendocument.OpenDocumentSpreadsheet()
    for title, rows in sheets.items():
        book.spreadsheet.addElement(sheet := table.Table(name=title))
        for number, row in enumerate(rows):
            visibility = "collapse" if number in hidden_rows else "visible"
            sheet.addElement(line := table.TableRow(visibility=visibility))
            for cell in row:
                line.addElement(box := table.TableCell(valuetype="string"))
                box.addElement(text.P(text=cell))
    book.save(file)
    return file.getvalue()


def meaning(problem):
    """All that a problem says, with places in its lists for ids."""
    data = problem.model_dump(mode="json")
    lists = {kind: data[kind] for kind in ("courses", "teachers", "groups", "rooms", "lessons")}
    lists["meetings"] = [meeting for lesson in data["lessons"] for meeting in lesson["meetings"]]
    places = {
        kind: {own.pop("id"): n for n, own in enumerate(rows)} for kind, rows in lists.items()
    }

    def renumber(record, field, kind, order=sorted):
        if field in record:
            record[field] = order(places[kind][key] for key in record[field])

    for group in data["groups"]:
        renumber(group, "parents", "groups")
    for room in data["rooms"]:
        room["parts"] = [sorted(places["rooms"][key] for key in part) for part in room["parts"]]
    for lesson in data["lessons"]:
        lesson["course"] = places["courses"][lesson["course"]]
        renumber(lesson, "teachers", "teachers")
        renumber(lesson, "groups", "groups")
        for listing in lesson["cross_listings"]:
            listing["group"] = places["groups"][listing["group"]]
        for need in lesson["room_needs"]:
            renumber(need, "rooms", "rooms")
    for rule in data["rules"]:
        renumber(rule, "only", rule["covers"], list)
        renumber(rule, "exempt", rule["covers"])
        renumber(rule["parameters"], "rooms", "rooms", list)
    return data


def read_files(*sheets, stored=None, remembered=None, **options):
    """A sheet is a name with its bytes, or the text of a CSV file."""
    files = [
        sheet if isinstance(sheet, tuple) else (f"{'abcde'[index]}.csv", sheet.encode())
        for index, sheet in enumerate(sheets)
    ]
    return read_sheets(files, Options(**options), stored, remembered)


def read_term(*sheets, **options):
    reading = read_files(*sheets, **options)
    assert list(map(str, reading.report.errors + reading.report.open_questions)) == []
    return reading.problem


def get_errors(*sheets, **options):
    reading = read_files(*sheets, **options)
    assert reading.problem is None
    return list(map(str, reading.report.errors))


def get_questions(*sheets, **options):
    reading = read_files(*sheets, **options)
    assert reading.problem is None
    return {question.key: list(question.effects) for question in reading.report.open_questions}


def get_remarks(reading):
    findings = (*reading.find_ignored_columns(), *reading.report.remarks, *reading.report.warnings)
    return "\n".join(map(str, findings))


def get_changes(stored, *sheets, **options):
    return [
        change[::3] if change.detail else change[:3]
        for change in Changes(stored, read_term(*sheets, stored=stored, **options))
    ]


def describe_lessons(problem):
    names = Index(problem).labels
    return [
        (
            names["courses"][lesson.course],
            lesson.kind,
            [names["teachers"][key] for key in lesson.teachers],
            [names["groups"][key] for key in lesson.groups],
            lesson.students,
            [(meeting.duration, meeting.weeks) for meeting in lesson.meetings],
            [need.type for need in lesson.room_needs],
        )
        for lesson in problem.lessons
    ]


def describe_placements(reading):
    """Return course, teachers, groups, day, period, duration, weeks and rooms of each."""
    assert list(map(str, reading.report.errors + reading.report.open_questions)) == []
    index = Index(reading.problem)

    def join_names(kind, keys):
        return "+".join(sorted(index.labels[kind][key] for key in keys))

    return sorted(
        (
            join_names("courses", [lesson.course]),
            join_names("teachers", lesson.teachers),
            join_names("groups", lesson.groups),
            placement.day,
            placement.period,
            meeting.duration,
            placement.weeks,
            join_names("rooms", placement.rooms),
        )
        for placement in reading.placements
        for meeting, lesson, *_ in [index.sittings[index.meeting_numbers[placement.meeting]]]
    )
