"""The period numbers that people read, and the indexes that programs read."""

import json
import re

import pytest
from django.urls import reverse
from pytest_django.asserts import assertContains

from tests.engine.building import lesson, lock, problem, rule
from tests.engine.test_period_numbering import build_week
from timetable.models import Term, Timetable
from timetable.services import exporting, publishing, runs, searching, storing

API = "/api/v1/"


def test_the_first_period_number_is_stored_exported_and_copied(api, admin_client, term):
    url = f"{API}terms/{term.pk}/"
    assert api.get(url).json()["first_period_number"] == 1
    assert api.patch(url, {"first_period_number": 2}).status_code == 400
    assert api.patch(url, {"first_period_number": 0}).json()["first_period_number"] == 0
    term.refresh_from_db()
    assert json.loads(exporting.export_term(term, "json").content)["first_period_number"] == 0
    assert exporting.copy_term(term, "Copy", term.starts_on, term.ends_on).first_period_number == 0

    fields = {name: getattr(term, name) for name in ("name", "starts_on", "ends_on", "time_zone")}
    for posted, expected in (({}, 0), ({"first_period_number": 1}, 1)):
        assert admin_client.post(f"/terms/{term.pk}/edit/", fields | posted).status_code == 302
        assert Term.objects.get(pk=term.pk).first_period_number == expected


@pytest.fixture
def draft():
    """Periods count from 0. Art is on Monday at index 3, which follows a break, so it is period 1.

    Wednesday's break is at index 4 instead, so its index 3 is period 2.
    """
    term = storing.store_problem(
        problem(
            lesson("Art", teachers=["Ada"], groups=["7a"], room_needs=[{}]),
            time_slots=build_week({(1, 2), (2, 2), (3, 4)}),
            first_period_number=0,
            rooms=["R1"],
            starts_on="2027-03-01",
            ends_on="2027-03-12",
            weeks=2,
            rules=[lock("Art/1", 1, 3), rule("gaps", "groups", weight=1) | {"last_period": 9}],
        )
    )
    searching.carry_out(runs.queue_run(term, generations=1).pk)
    return Timetable.objects.get()


def get_row_labels(page):
    rows = re.findall(r'<th scope="row">(.*?)</th>', page.text)
    return [re.sub("<.*?>", "", row) for row in rows]


def test_the_api_gives_the_index_and_the_number(api, draft):
    def get_pairs(rows):
        return [(row["period"], row["period_number"]) for row in rows]

    slots = api.get(f"{API}time-slots/").data["results"]
    assert get_pairs(slots[:5]) == [(1, 0), (2, None), (3, 1), (4, 2), (5, 3)]
    [meeting] = api.get(f"{API}timetables/{draft.pk}/meetings/").data["results"]
    assert get_pairs([meeting]) == [(3, 1)]
    url = f"{API}timetables/{draft.pk}/meetings/{meeting['meeting']}/starts/"
    starts = api.get(url).data["starts"]
    assert get_pairs(starts[-4:]) == [(1, 0), (2, 1), (3, 2), (5, 3)]
    assert "Monday period 1" in starts[0]["reasons"][0]
    assert "Monday period 1" in api.get(f"{API}rules/").data["results"][0]["sentence"]


def test_the_planners_pages_agree(admin_client, draft):
    term, expected = draft.term, ["0", "1", "1/2", "2", "3"]
    grid = admin_client.get(reverse("timetable", args=[draft.pk]))
    assert [row.label for row in grid.context["grid"].periods] == expected
    assertContains(grid, "Period 1 · 10:00")
    lock_rule, window_rule = term.rules.all()
    for url in (
        reverse("availability", args=[term.pk, "teachers", term.teachers.get().pk]),
        reverse("edit-record", args=[term.pk, "rules", lock_rule.pk]),
        reverse("blocked-slots", args=[draft.pk, draft.placements.get().meeting]),
    ):
        assert get_row_labels(admin_client.get(url)) == expected
    slots = admin_client.get(reverse("records", args=[term.pk, "time-slots"])).context["rows"]
    assert [cells[0] for _, cells, _ in slots[:3]] == [
        "Monday period 0",
        "Monday break after period 0",
        "Monday period 1",
    ]
    heat_map = admin_client.get(reverse("quality", args=[draft.pk]), {"of": "rooms"})
    assert [number for _, number in heat_map.context["slots"]] == [0, 1, 2, 3] * 3
    form = admin_client.get(reverse("edit-record", args=[term.pk, "rules", window_rule.pk]))
    assertContains(form, '<option value="5">3 (12:00)</option>')
    assertContains(form, '<option value="9" selected>7 (not in the week)</option>')


def test_dated_changes_and_free_rooms_use_the_numbers_of_their_date(admin_client, api, draft):
    publishing.publish(draft)
    term, meeting = draft.term_id, draft.placements.get().meeting
    option = '<option value="3">Monday and Tuesday: 1 (10:00); Wednesday: 2 (10:00)</option>'
    assertContains(admin_client.get(reverse("free-rooms", args=[term]), {"period": 1}), option)
    change = {"term": term, "meeting": meeting, "date": "2027-03-01"}
    refusal = api.post(f"{API}dated-changes/", change | {"new_period": 2})
    assert refusal.data["new_period"] == ["That time is a break on 2027-03-01."]
    assert api.post(f"{API}dated-changes/", change | {"new_date": "2027-03-03"}).status_code == 201
    occurrences = api.get(f"{API}schedule/", {"term": term}).json()["results"]
    assert [(row["period"], row["period_number"]) for row in occurrences] == [(3, 2), (3, 1)]
