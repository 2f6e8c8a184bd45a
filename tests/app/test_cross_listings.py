"""One lesson that each of its groups knows under its own course code."""

import io

import pytest
from pypdf import PdfReader
from pytest_django.asserts import assertContains, assertNotContains

from tests.app.test_import_questions import create_term, load
from tests.app.test_sheets import API, upload
from tests.engine.sheeting import meaning
from timetable.services import bulk, runs, searching
from timetable.services.problems import problem_of


@pytest.fixture
def lesson(api):
    return create_term(api, load("cross-listed.csv")).lessons.get()


def get_codes(lesson):
    return dict(lesson.cross_listings.values_list("group__name", "code"))


def test_each_group_sees_its_own_code(api, admin_client, lesson):
    term = lesson.term
    searching.carry_out(runs.queue_run(term, generations=2).pk)
    draft = term.timetables.get()
    assert api.post(f"{API}timetables/{draft.pk}/publish/", {}).status_code == 201
    for name, code, other in (("1A", "CS174", "CS111"), ("2B", "CS111", "CS174")):
        query, expected = {"group": term.groups.get(name=name).pk}, f"Programming ({code})"
        for path in (f"timetables/{draft.pk}/meetings/", "schedule/"):
            assert api.get(API + path, query).json()["results"][0]["course"]["name"] == expected
        for response in (
            api.get(f"{API}schedule/export/ics/", query),
            admin_client.get(f"/timetables/{draft.pk}/", query),
        ):
            assertContains(response, expected)
            assertNotContains(response, other)
        pdf = api.get(f"{API}timetables/{draft.pk}/export/pdf/", query).content
        text = PdfReader(io.BytesIO(pdf)).pages[0].extract_text()
        assert (code in text, other in text) == (True, False)
    teachers_view = api.get(f"{API}schedule/", {"teacher": term.teachers.get().pk}).json()
    assert teachers_view["results"][0]["course"]["name"] == "Programming (CS174 / CS111)"


@pytest.mark.parametrize("extension", ["xlsx", "json"])
def test_the_codes_are_exported_and_imported(api, lesson, extension):
    data = api.get(f"{API}terms/{lesson.term_id}/export/{extension}/").content
    again = create_term(api, (f"a.{extension}", data))
    assert get_codes(again.lessons.get()) == {"1A": "CS174", "2B": "CS111"}
    assert meaning(problem_of(again)) == meaning(problem_of(lesson.term))


def test_importing_again_changes_only_a_code_that_differs(api, lesson):
    name, data = load("cross-listed.csv")
    assert upload(api, (name, data), into=lesson.term).data["changes"] == []
    assert (
        len(upload(api, (name, data.replace(b"CS111", b"CS112")), into=lesson.term).data["changes"])
        == 1
    )
    assert get_codes(lesson) == {"1A": "CS174", "2B": "CS112"}


def test_a_code_goes_with_its_group(api, admin_client, lesson):
    first, second = lesson.groups.order_by("name")
    assertContains(
        admin_client.get(f"/terms/{lesson.term_id}/lessons/{lesson.pk}/"), 'value="CS111"'
    )
    url = f"{API}lessons/{lesson.pk}/"
    assert api.patch(url, {"groups": [first.pk]}).data["cross_listings"] == [
        {"group": first.pk, "code": "CS174"}
    ]
    for listings in ([{"group": second.pk, "code": "X"}], [{"group": first.pk, "code": "X"}] * 2):
        assert api.patch(url, {"cross_listings": listings}).status_code == 400
    assert get_codes(lesson) == {"1A": "CS174"}
    bulk.set_lesson_links(lesson.term, lesson.term.lessons.all(), "groups", [second.pk])
    assert problem_of(lesson.term).lessons[0].cross_listings == ()
