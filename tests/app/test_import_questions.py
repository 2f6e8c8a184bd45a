"""Questions, remembered options, confirmed removals and imported timetables."""

import pytest
from pytest_django.asserts import assertContains, assertNotContains

from tests.app.test_sheets import API, files, upload
from tests.paths import FILES, SHEETS
from timetable.models import Term, Timetable
from timetable.services import runs, searching

COUNTED_WEEKS = "Course,Teacher,Group,Weeks,Per week\nArt,Bo,7a,15,2\nPE,Al,7a,15,1"
TIMETABLE = "Day,Period,Class,Subject,Teacher\nMon,1,7a,Art,Bo\nMon,2,7a,Art,Bo\nMon,1,7b,PE,Bo"


def load(name):
    return name, (SHEETS / name).read_bytes()


def create_term(api, *sheets, **options):
    response = upload(api, *sheets, **options)
    assert response.status_code == 201, response.data
    return Term.objects.get(pk=response.data["id"])


def test_a_question_blocks_the_import_and_names_its_option(api):
    [question] = upload(api, COUNTED_WEEKS, preview=True).data["questions"]
    assert (question["option"], question["key"], question["answer"]) == ("answers", "weeks", None)
    assert question["cells"][0] == {"sheet": "0.csv", "row": 2, "column": "D (Weeks)", "text": "15"}
    assert question["effects"]["count"] == "“15” is weeks 1 to 15."
    refusal = upload(api, COUNTED_WEEKS)
    assert refusal.status_code == 400
    assert 'answers={"weeks": "count"}' in refusal.data["file"][0]
    assert upload(api, COUNTED_WEEKS, answers='{"weeks": "maybe"}').status_code == 400
    assert not Term.objects.exists()


@pytest.mark.parametrize(
    ("sheet", "options"),
    [
        (COUNTED_WEEKS, {"answers": '{"weeks": "count"}'}),
        (load("two-terms.csv"), {"where": '{"Term": "Fall"}'}),
        (
            load("no-header.csv"),
            {"columns": '{"A": "groups", "B": "course", "C": "per_week", "D": "teachers"}'},
        ),
        (load("odd-hours-in-pairs.csv"), {"period_hours": 2, "weeks": 17}),
        (load("legacy-cp1250.csv"), {"encoding": "latin-1"}),
        ('Course,Teacher,Per week\nArt,"Berg, Ada",1', {"separators": ";"}),
        ("Course,Group,Teacher\nArt,7a,Bo\nPE,,Bo", {"repeat": "groups"}),
        (
            "Course,Group,Per week\nArt,7a,twice\nPE,7a,?",
            {"cells": '{"C2": "2"}', "skip_rows": ["3"]},
        ),
    ],
)
def test_every_answer_and_option_is_remembered(api, sheet, options):
    term = create_term(api, sheet, **options)
    for _ in range(2):
        assert upload(api, sheet, into=term).data["changes"] == []
    assert (
        upload(api, sheet, preview=True).data["digest"]
        != upload(api, sheet, preview=True, **options).data["digest"]
    )


def test_a_remembered_option_can_be_changed_and_a_copy_keeps_all_but_the_filter(api):
    sheet = "Term,Course,Group,Hours per week\nFall,Art,7a,4\nSpring,Art,7a,8"
    term = create_term(api, sheet, period_hours=2, where='{"Term": "Fall"}')
    details = {"name": "Next", "starts_on": "2028-02-07", "ends_on": "2028-07-01"}
    copy = Term.objects.get(pk=api.post(f"{API}terms/{term.pk}/copy/", details).data["id"])
    assert upload(api, sheet, into=copy, preview=True).data["questions"][0]["key"] == "Term"
    upload(api, sheet, into=copy, where='{"Term": "Spring"}')
    assert copy.lessons.get().meetings.count() == 4
    upload(api, sheet, into=term, period_hours=4)
    assert upload(api, sheet, into=term).data["changes"] == []
    assert term.lessons.get().meetings.count() == 1


def test_a_removal_needs_the_digest_of_its_preview(api):
    term = create_term(api, "Course,Group\nArt,7a\nPE,7a")
    refusal = upload(api, "Course,Group\nArt,7a", into=term)
    assert (refusal.status_code, term.lessons.count()) == (409, 2)
    report = refusal.data["report"]
    assert [(change["action"], change["what"]) for change in report["changes"]] == [
        ("removed", "PE for 7a")
    ]
    assert upload(api, "Course,Group\nPE,7a", into=term, digest=report["digest"]).status_code == 409
    assert (
        upload(api, "Course,Group\nArt,7a", into=term, digest=report["digest"]).status_code == 200
    )
    assert term.lessons.count() == 1


def test_a_preset_comes_with_the_first_lessons_and_not_again(api):
    response = upload(api, load("school.xlsx"))
    term = Term.objects.get(pk=response.data["id"])
    assert response.data["report"]["preset"] == "school"
    term.rules.filter(kind="early_start").get().delete()
    report = upload(api, load("school.xlsx"), into=term).data
    assert (report["preset"], report["changes"]) == (None, [])
    bare = create_term(api, load("school.xlsx"), preset="none")
    assert not bare.rules.filter(weight__isnull=False).exists()


def test_chosen_home_rooms_follow_the_classes_and_rooms_of_a_later_import(api):
    def build_sheets(classes, rooms):
        lessons = [f"{course},{name},{course} {name},10" for name in classes for course in "XYZ"]
        return (
            "\n".join(["Course,Class,Teacher,Per week", *lessons]),
            "\n".join(["Class", *classes]),
            "\n".join(["Room,Seats", *(f"{name},30" for name in rooms)]),
        )

    def get_home_rooms():
        rules = term.rules.filter(kind="home_room")
        return {
            term.groups.get(pk=r.only[0]).name: term.rooms.get(pk=r.rooms[0]).name for r in rules
        }

    response = upload(api, *build_sheets(["7a", "7b"], ["R1", "R2", "Gym"]))
    assert "kept empty: Gym" in response.data["report"]["warnings"][0]["message"]
    term = Term.objects.get(pk=response.data["id"])
    kept_room = get_home_rooms()["7a"]
    sheets = build_sheets(["7a", "8a"], [kept_room, "R3"])
    digest = upload(api, *sheets, into=term, preview=True).data["digest"]
    assert upload(api, *sheets, into=term, digest=digest).status_code == 200
    assert get_home_rooms() == {"7a": kept_room, "8a": "R3"}
    assert (term.groups.count(), term.rooms.count()) == (2, 2)


def test_a_timetable_becomes_one_draft_with_its_clashes_unplaced(api):
    report = upload(api, TIMETABLE).data["report"]
    draft = Timetable.objects.get(pk=report["timetable"])
    assert (report["placements"], len(report["conflicts"])) == (1, 1)
    assert (draft.placements.count(), draft.score["unplaced"], draft.score["hard"]) == (1, 1, 0)
    assert upload(api, TIMETABLE, into=draft.term).data["timetable"] == draft.pk
    moved = upload(api, TIMETABLE.replace("Mon,1,7b", "Tue,1,7b"), into=draft.term).data
    assert (moved["changes"], moved["conflicts"]) == ([], [])
    assert Timetable.objects.get(pk=moved["timetable"]).placements.count() == 2


@pytest.mark.parametrize(
    ("pattern", "lesson_count"), [("asc-2012.xml", 10), ("untis.xml", 9), ("untis/*.TXT", 9)]
)
def test_the_exports_of_asc_and_untis_become_a_term_and_a_complete_draft(
    api, pattern, lesson_count
):
    exports = [(path.name, path.read_bytes()) for path in sorted(FILES.glob(pattern))]
    assert upload(api, *exports, preview=True).data["counts"]["lessons"]["created"] == lesson_count
    assert not Term.objects.exists()
    term = create_term(api, *exports)
    score = term.timetables.get().score
    assert (term.lessons.count(), score["unplaced"], score["hard"]) == (lesson_count, 0, 0)
    assert "Only spreadsheets" in upload(api, *exports, into=term).data["file"][0]


@pytest.mark.parametrize("is_new", [True, False])
def test_odd_weeks_of_a_term_that_starts_on_sunday_have_the_right_dates(api, is_new):
    sheets = load("lessons-odd.csv"), load("slots-sun-thu-list.csv")
    dates = {"starts_on": "2027-02-07", "ends_on": "2027-05-27"}
    if is_new:
        term = create_term(api, *sheets)
        assert api.patch(f"{API}terms/{term.pk}/", dates).status_code == 200
    else:
        term = Term.objects.get(pk=api.post(f"{API}terms/", {"name": "Spring", **dates}).data["id"])
        assert upload(api, *sheets, into=term).status_code == 200
    term.refresh_from_db()
    assert term.weeks == 16
    run = runs.queue_run(term, generations=2)
    searching.carry_out(run.pk)
    assert api.post(f"{API}timetables/{term.timetables.get().pk}/publish/", {}).status_code == 201
    schedule = api.get(
        f"{API}schedule/", {"term": term.pk, "from": "2027-02-07", "to": "2027-02-28"}
    )
    days = [int(occurrence["date"][-2:]) for occurrence in schedule.json()["results"]]
    assert days == [7, 8, 9, 10, 11, 21, 22, 23, 24, 25]


def test_the_page_offers_no_apply_until_the_question_is_answered(admin_client):
    page = admin_client.post("/terms/import/", {"file": files(COUNTED_WEEKS)})
    assertContains(page, 'name="answers:weeks" value="count"')
    assertNotContains(page, 'name="apply"')
    forced = admin_client.post("/terms/import/", {"file": files(COUNTED_WEEKS), "apply": "x"})
    assert (forced.status_code, Term.objects.count()) == (200, 0)
    page = admin_client.post(
        "/terms/import/", {"file": files(COUNTED_WEEKS), "answers:weeks": "count"}
    )
    assertContains(page, 'name="apply"')


def test_a_faulty_option_keeps_the_preview_and_its_answers(admin_client):
    data = {"file": files(COUNTED_WEEKS), "answers:weeks": "count", "separators": "x"}
    page = admin_client.post("/terms/import/", data)
    assertContains(page, "Letters, digits and spaces cannot be separators.")
    assertContains(page, 'name="answers:weeks" value="count" checked')
