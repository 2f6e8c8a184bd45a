"""Spreadsheets in and out of stored terms."""

import io
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from pytest_django.asserts import assertContains

from scheduler import read_problem
from tests.engine.sheeting import LESSONS, ROOMS, meaning
from tests.paths import ROOT, SCHOOL
from timetable.models import Meeting, Term, Timetable
from timetable.services import records, runs, searching
from timetable.services.problems import problem_of
from timetable.services.storing import store_problem

API = "/api/v1/"


def files(*sheets):
    named = (
        own if isinstance(own, tuple) else (f"{n}.csv", own.encode())
        for n, own in enumerate(sheets)
    )
    return [SimpleUploadedFile(*own) for own in named]


def upload(api, *sheets, into=None, **options):
    address = f"{API}terms/{into.pk}/import/" if into else f"{API}terms/import/"
    return api.post(address, {"file": files(*sheets), **options}, format="multipart")


@pytest.fixture
def faculty(api):
    response = upload(api, LESSONS, ROOMS)
    assert response.status_code == 201
    return Term.objects.get(pk=response.data["id"])


def test_a_preview_stores_nothing_and_says_all(api):
    report = upload(api, LESSONS.replace("Students", "Köpfe"), preview=True).data
    assert report["counts"]["lessons"] == {"created": 3, "changed": 0, "removed": 0}
    assert report["sheets"][0]["columns"][4] == {
        "letter": "E",
        "header": "Köpfe",
        "meaning": "ignore",
    }
    faulty = upload(api, LESSONS.replace("odd", "soon"), preview=True).data["problems"]
    assert [(own["sheet"], own["row"], own["column"]) for own in faulty] == [
        ("0.csv", 3, "H (Weeks)")
    ]
    assert not Term.objects.exists()


def test_a_changed_teacher_is_one_change_and_the_rule_the_lock_and_the_timetable_stay(api, faculty):
    meeting = Meeting.objects.filter(lesson__kind="Lecture").last()
    lock = {
        "kind": "lock",
        "covers": "meetings",
        "only": [meeting.pk],
        "parameters": {"slots": [[2, 2]]},
    }
    for rule in (lock, {"kind": "days_a_week", "covers": "teachers", "parameters": {"most": 4}}):
        assert api.post(f"{API}rules/", {"term": faculty.pk, **rule}).status_code == 201
    searching.carry_out(runs.queue_run(faculty, generations=2).pk)
    before = [list(own.values()) for own in (faculty.rules, Meeting.objects, Timetable.objects)]
    changed = LESSONS.replace("Lecture,Zoë Brandt", "Lecture,Ugo Peña")
    assert upload(api, changed, ROOMS, into=faculty).data["changes"] == [
        {
            "action": "changed",
            "kind": "lessons",
            "what": "Optics (Lecture) for P-1 and P-2",
            "detail": "teachers: Zoë Brandt → Ugo Peña",
        }
    ]
    assert [own.name for own in meeting.lesson.teachers.all()] == ["Ugo Peña"]
    assert [
        list(own.values()) for own in (faculty.rules, Meeting.objects, Timetable.objects)
    ] == before
    assert upload(api, changed, ROOMS, into=faculty).data["changes"] == []


def test_what_is_stored_is_what_the_preview_promised(api, faculty):
    sheets = (
        "Course,Kind,Teachers,Groups,Per week,Duration,Room\nOptics,Lab,Ida,P-1,2,3,B2\n"
        "Optics,Lecture,,P-1; P-2,1,1,\nArt,,,P-1 subgroup 1,1,1,No room",
        "Room,Seats\nAula,95\nB2,20",
        "Start,End\n9:00,9:45\n10:00,10:45",
        "Teacher,Day,Status\nIda,Mon,unavailable",
    )
    digest = upload(api, *sheets, into=faculty, preview=True).data["digest"]
    counts = upload(api, *sheets, into=faculty, digest=digest).data["counts"]
    assert counts["lessons"] == {"created": 1, "changed": 2, "removed": 1}
    assert (faculty.timeslots.count(), faculty.rooms.count(), Meeting.objects.count()) == (10, 2, 4)
    assert upload(api, *sheets, into=faculty, preview=True).data["changes"] == []
    assert upload(api, *sheets, into=faculty, digest=digest).status_code == 409


def test_one_error_stores_nothing(api, faculty):
    before = problem_of(faculty)
    response = upload(api, LESSONS + "Art,,Ida,P-3,5,1,1,17,\n", into=faculty)
    assert response.data == {
        "file": ["0.csv, row 5, column H (Weeks): Week 17 is outside the term, which has 16 weeks."]
    }
    assert problem_of(faculty) == before


def test_an_empty_term_gets_a_week_with_its_lessons(api):
    term = records.save(Term(), {"name": "New", "starts_on": "2027-02-01", "ends_on": "2027-06-01"})
    assert upload(api, LESSONS, into=term, days=6, periods=4).status_code == 200
    assert (term.timeslots.count(), term.lessons.count()) == (24, 3)


def test_corrected_columns_and_spellings_are_remembered(api):
    sheet = "Oppiaine,Teacher,Per week\nArt,A. Berg,1\nMusic,Adda Bergh,1"
    corrections = {
        "columns": '{"Oppiaine": "course"}',
        "same": '{"teachers": {"Adda Bergh": "A. Berg"}}',
    }
    term = Term.objects.get(pk=upload(api, sheet, **corrections).data["id"])
    assert upload(api, sheet, into=term).data["changes"] == []
    assert term.teachers.count() == 1
    assert upload(api, sheet).data["report"]["counts"]["teachers"]["created"] == 2
    assert upload(api, sheet.replace("Teacher", "Group")).status_code == 400


@pytest.mark.parametrize(
    "option", [{"columns": '{"a": "b"}'}, {"columns": "[1]"}, {"same": '{"cats": {}}'}, {"days": 0}]
)
def test_a_bad_option_is_refused_by_its_name(api, option):
    assert set(upload(api, LESSONS, **option).data) == set(option)


@pytest.mark.parametrize("extension", ["xlsx", "json"])
@pytest.mark.parametrize("source", [SCHOOL, ROOT / "tests" / "files" / "toy.fet"])
def test_a_term_that_is_exported_and_imported_does_not_differ(api, source, extension):
    term = store_problem(read_problem(source))
    file = (f"a.{extension}", api.get(f"{API}terms/{term.pk}/export/{extension}/").content)
    again = Term.objects.get(pk=upload(api, file).data["id"])
    assert meaning(problem_of(again)) == meaning(problem_of(term))
    if extension == "xlsx":
        assert upload(api, file, into=term).data["changes"] == []


def test_a_name_like_a_formula_is_exported_as_text(api, term):
    term.courses.filter(name="Maths").update(name="=1+1")
    book = zipfile.ZipFile(io.BytesIO(api.get(f"{API}terms/{term.pk}/export/xlsx/").content))
    assert b"<t>=1+1</t>" in book.read("xl/sharedStrings.xml")
    assert not any(b"<f>" in book.read(name) for name in book.namelist())


def test_a_copy_has_all_that_was_entered_and_no_run(api, term, timetable):
    details = {"name": "Next", "starts_on": "2028-02-07", "ends_on": "2028-07-01"}
    copy = Term.objects.get(pk=api.post(f"{API}terms/{term.pk}/copy/", details).data["id"])
    assert meaning(problem_of(copy)) == meaning(problem_of(term)) | details | {"weeks": 21}
    assert not copy.runs.exists()
    Meeting.objects.filter(lesson__term=term).update(weeks="1-3")
    refusal = api.post(f"{API}terms/{term.pk}/copy/", details | {"ends_on": "2028-02-10"}).data
    assert "runs in weeks 1-3" in refusal["ends_on"][0]
    assert Term.objects.count() == 2


def test_the_preview_keeps_what_a_sheet_says_as_text(admin_client):
    marked = "Course,Teacher,<i>,Per week\nArt,<i>a,<i>,1\nArt,<i> a,,"
    for sheet in (marked + "1", marked + "<i>"):
        response = admin_client.post("/terms/import/", {"file": files(sheet)})
        assertContains(response, "&lt;i&gt;")
        assert "<i>" not in response.text
