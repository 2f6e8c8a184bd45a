"""Lists, pickers, availability, loads, and two people at once."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from pytest_django.asserts import assertContains

from scheduler.demo import invent_faculty
from tests.app.test_pages import address, lesson_data
from timetable.models import Meeting
from timetable.services import records
from timetable.services.loads import loads
from timetable.services.storing import store_problem
from timetable.views.sections import SECTIONS

API = "/api/v1/"


def listed(client, term, slug, **query):
    return [
        cells[0] for _, cells, _ in client.get(address(term, f"{slug}/"), query).context["rows"]
    ]


def test_a_search_finds_every_word_in_any_case_and_alphabet(admin_client, term):
    term.teachers.create(name="Ольга Орлова (a+b)")
    assert listed(admin_client, term, "teachers", q="орлова ОЛЬ (a+") == ["Ольга Орлова (a+b)"]
    assert listed(admin_client, term, "lessons", q="RENÉE 7a") == ["Maths"]
    [rule] = listed(admin_client, term, "rules", q="dahl unavail")
    assert "must keep clear of Tuesday" in rule


def test_every_column_sorts_both_ways(admin_client, term):
    for section in SECTIONS:
        for field in filter(None, section.columns.values()):
            up, down = (listed(admin_client, term, section.slug, sort=s + field) for s in ("", "-"))
            assert sorted(map(str, up)) == sorted(map(str, down))
    assert listed(admin_client, term, "lessons", sort="-teachers__name")[0] == "Maths"
    assert listed(admin_client, term, "rooms", sort="-capacity") == [
        own.name for own in term.rooms.order_by("-capacity")
    ]
    assert listed(admin_client, term, "rooms", sort="term__name") == listed(
        admin_client, term, "rooms"
    )


def test_a_bulk_change_is_all_or_nothing(admin_client, term):
    def change(slug, keys, action, value=""):
        return admin_client.post(
            address(term, f"{slug}/change/"),
            {"keys": keys, "action": action, "value": value},
            follow=True,
        )

    rooms, rules = ([own.pk for own in rows.all()] for rows in (term.rooms, term.rules))
    change("rooms", rooms, "features", "sink, board")
    assert [room.features for room in term.rooms.all()] == [["sink", "board"]] * len(rooms)
    change("rules", rules[:2], "active=false")
    assert [rule.pk for rule in term.rules.filter(active=False)] == rules[:2]
    assertContains(change("rules", rules, "weeks", "99"), "Nothing was changed.")
    assertContains(change("rooms", rooms, "capacity", "many"), "Enter a whole number.")
    assert not term.rules.exclude(weeks="all").exists()


def test_a_bulk_delete_asks_first_and_is_all_or_nothing(admin_client, api, term):
    whole = term.groups.create(name="9z", size=25)
    parts = api.post(f"{API}groups/{whole.pk}/split/", {"split": "Labs", "parts": ["A", "B"]}).data
    assert [(own["name"], own["size"], own["parents"]) for own in parts] == [
        ("9z A", 13, [whole.pk]),
        ("9z B", 12, [whole.pk]),
    ]
    assert (
        "split"
        in api.post(f"{API}groups/{whole.pk}/split/", {"split": "labs", "parts": ["C", "D"]}).data
    )
    page, keys, count = (
        address(term, "groups/delete/"),
        [whole.pk, *(own["id"] for own in parts)],
        term.groups.count(),
    )
    assertContains(admin_client.post(page, {"keys": keys, "ask": ""}), "Delete 3 groups?")
    assertContains(
        admin_client.post(page, {"keys": [*keys, term.groups.get(name="7a").pk]}), "7a is used by"
    )
    assert term.groups.count() == count
    admin_client.post(page, {"keys": keys})
    assert term.groups.count() == count - 3


def test_a_picker_offers_the_exact_name_first_however_many_match(admin_client, term):
    for name in (*(f"A Li {n}" for n in range(40)), "Li"):
        term.teachers.create(name=name)
    choices = admin_client.get(address(term, "choices/teachers/"), {"q": "li"}).json()["choices"]
    assert (len(choices), choices[0][1]) == (20, "Li")
    meetings = admin_client.get(address(term, "choices/meetings/"), {"q": "maths"}).json()[
        "choices"
    ]
    assert [label for _, label in meetings] == ["Maths for 7a [1/2]", "Maths for 7a [2/2]"]


def test_painting_keeps_a_weight_and_the_rules_that_it_does_not_show(api, term):
    teacher = term.teachers.get(name="Omar Tan")
    own = {"term": term.pk, "kind": "unavailable", "covers": "teachers", "only": [teacher.pk]}
    api.post(f"{API}rules/", own | {"parameters": {"slots": [[1, 1], [1, 2]]}, "weight": 7})
    api.post(f"{API}rules/", own | {"parameters": {"slots": [[2, 2]]}, "weeks": "odd"})
    endpoint, open_before = (
        f"{API}teachers/{teacher.pk}/availability/",
        term.timeslots.filter(is_break=False).count(),
    )
    wanted = {"unavailable": [(1, 1)], "rather_not": [(1, 2), (2, 1)]}
    assert api.put(endpoint, wanted).data == wanted | {"load": 2, "open": open_before - 1}
    rules = term.rules.filter(only=[teacher.pk], covers="teachers").values_list(
        "weight", "weeks", "parameters__slots"
    )
    assert list(rules) == [
        (None, "odd", [[2, 2]]),
        (None, "all", [[1, 1]]),
        (7, "all", [[1, 2], [2, 1]]),
    ]
    assert (
        "The week has no"
        in api.put(endpoint, wanted | {"unavailable": [(7, 9)]}).data["unavailable"][0]
    )
    assert api.put(endpoint, wanted | {"unavailable": [(1, 2)]}).status_code == 400


def test_loads_are_those_of_the_busiest_week(term):
    def periods(rows):
        return {row.name: load.periods for row, load in zip(rows, loads(term, rows), strict=True)}

    # Maths has 2 periods for all of 7a. Each half has 2 of Chemistry every other week.
    assert periods(list(term.teachers.all())) == {"Omar Tan": 2, "Renée Dahl": 2}
    assert periods(list(term.groups.all())) == {"7a": 3, "7a left": 3, "7a right": 3}
    assert periods(list(term.rooms.all())) == {"101": 1, "Lab": 3}


def test_the_second_of_two_editors_is_told_and_overwrites_nothing(admin_client, term):
    lesson = term.lessons.get(course__name="Maths")
    page = address(term, f"lessons/{lesson.pk}/")
    seen = {"version": admin_client.get(page).context["form"].seen}
    assert admin_client.post(page, lesson_data(lesson, {"duration": 3}) | seen).status_code == 302
    for _ in ("once", "again"):
        second = admin_client.post(page, lesson_data(lesson, {"weeks": "2-3"}) | seen)
        for text in ("Somebody else has changed this", 'value="2-3"', f'value="{seen["version"]}"'):
            assertContains(second, text)
    assert list(lesson.meetings.values_list("duration", "weeks")) == [(3, "all")]


@pytest.mark.parametrize(
    ("path", "method", "change"),
    [
        ("", "patch", {"name": "Other"}),
        ("availability/", "put", {"unavailable": [[2, 1]], "rather_not": []}),
    ],
)
def test_the_api_refuses_a_change_to_an_older_version(api, term, path, method, change):
    endpoint = f"{API}teachers/{term.teachers.first().pk}/{path}"
    headers = {"If-Match": api.get(endpoint)["ETag"]}
    assert [
        getattr(api, method)(endpoint, change, headers=headers).status_code for _ in range(2)
    ] == [200, 409]


def test_a_change_to_one_field_does_not_undo_that_of_another(term):
    one, other = (term.rooms.get(name="Lab") for _ in range(2))
    records.save(one, {"capacity": 99})
    records.save(other, {"building": "West"})
    assert term.rooms.values_list("capacity", "building").get(name="Lab") == (99, "West")


def test_no_page_needs_more_queries_for_a_larger_term(admin_client):
    def counts(meetings):
        term, found = store_problem(invent_faculty(meetings).problem), {}
        term.specialdays.create(first_day=term.ends_on)
        for section in SECTIONS:
            first = section.records(term).order_by("id").first().pk
            paths = [
                "",
                "?q=a",
                "new/",
                f"{first}/",
                *[f"{first}/availability/"] * section.has_availability,
            ]
            for place, path in enumerate(paths):
                with CaptureQueriesContext(connection) as queries:
                    admin_client.get(address(term, f"{section.slug}/{path}"))
                found[section.slug, place] = len(queries)
        return found

    small, large = counts(200), counts(2000)
    assert {page: count for page, count in large.items() if count > small[page]} == {}


def test_a_query_takes_more_keys_than_sqlite_takes_parameters(term):
    lessons = list(term.lessons.values_list("id", flat=True))
    keys = [*lessons[1:], *range(10**6, 10**6 + 300_000)]
    assert term.lessons.filter(pk__in=keys).count() == len(lessons) - 1
    assert set(Meeting.objects.exclude(lesson__in=keys).values_list("lesson")) == {(lessons[0],)}
