"""7a comes before 10a wherever people read a list of names."""

import io
import re

import pytest
from django.urls import reverse
from pypdf import PdfReader
from python_calamine import CalamineWorkbook

from scheduler.ordering import sort_names
from tests.app.test_entering import listed
from tests.engine.building import lesson, problem
from timetable.models import Group, Timetable
from timetable.services import publishing, runs, searching, sharing, storing
from timetable.views.paging import PAGE_SIZE

EXPECTED = ["7a", "7B", "9a", "10a"]
SHUFFLED = ["10a", "9a", "7B", "7a"]
KINDS = ("courses", "teachers", "groups", "rooms")


@pytest.fixture
def term():
    """Every kind of record has the same four names."""
    lessons = [
        lesson(name, teachers=[name], groups=[name], room_needs=[{"rooms": [name]}])
        for name in SHUFFLED
    ]
    return storing.store_problem(problem(*lessons, **dict.fromkeys(KINDS, SHUFFLED)))


@pytest.fixture
def draft(term):
    searching.carry_out(runs.queue_run(term, generations=1).pk)
    return Timetable.objects.get()


def test_names_of_any_form_are_comparable():
    expected = ["", "１班", "2", "10", "Ebba", "Émile", "R2", "r10", "Zoe", "ИВ-9", "ив-10"]
    assert sort_names(reversed(expected)) == expected


@pytest.mark.parametrize("kind", [*KINDS, "lessons"])
def test_lists_and_pickers(admin_client, term, kind):
    field = "teachers__name" if kind == "lessons" else "name"
    assert listed(admin_client, term, kind) == EXPECTED
    assert listed(admin_client, term, kind, sort=field) == EXPECTED
    assert listed(admin_client, term, kind, sort=f"-{field}") == EXPECTED[::-1]
    choices = admin_client.get(reverse("choices", args=[term.pk, kind])).json()["choices"]
    assert [label.split()[0] for _, label in choices] == EXPECTED


def test_the_order_holds_across_pages_with_empty_values_last(admin_client, term):
    names = [f"Year {number}" for number in range(PAGE_SIZE + 10)]
    Group.objects.bulk_create(Group(term=term, name=name, size=20) for name in reversed(names))
    for sort, expected in {"": EXPECTED + names, "-size": names + EXPECTED}.items():
        pages = [listed(admin_client, term, "groups", sort=sort, page=page) for page in (1, 2)]
        assert pages[0] + pages[1] == expected


def test_the_groups_of_one_lesson(admin_client, term):
    shared = term.lessons.first()
    shared.groups.set(term.groups.all())
    assert str(shared).endswith("for 7a (+3)")
    assert "7a, 7B, 9a, 10a" in admin_client.get(reverse("records", args=[term.pk, "lessons"])).text


@pytest.mark.parametrize("noun", ["group", "teacher", "room"])
def test_selectors_and_published_pages(admin_client, term, draft, noun):
    def get_context(name, key, **query):
        return admin_client.get(reverse(name, args=[key]), query).context

    grid = get_context("timetable", draft.pk, **{noun: ""})
    assert (list(grid["subjects"].values()), grid["subject_name"]) == (EXPECTED, "7a")
    publishing.publish(draft)
    term.refresh_from_db()
    sharing.share_all(term, noun)
    assert [name for *_, name in get_context("published", term.pk, of=noun)["page"]] == EXPECTED
    assert [name for _, name in get_context("links", term.pk)["rows"]] == EXPECTED
    free_rooms = get_context("free-rooms", term.pk, date=term.ends_on, period=1)["page"]
    assert [room.name for room in free_rooms] == EXPECTED


def test_printed_pages_and_the_wall_sheet(api, draft):
    def download(extension, by):
        url = f"/api/v1/timetables/{draft.pk}/export/{extension}/"
        return io.BytesIO(api.get(url, {"by": by}).content)

    for by in ("groups", "teachers", "rooms"):
        assert [entry.title for entry in PdfReader(download("pdf", by)).outline] == EXPECTED
        assert CalamineWorkbook.from_filelike(download("xlsx", by)).sheet_names[1:] == EXPECTED
    wall = PdfReader(download("pdf", "wall")).pages[0].extract_text()
    assert re.findall("|".join(EXPECTED), wall)[:4] == EXPECTED
