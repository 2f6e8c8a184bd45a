"""Lessons that lack a teacher, a room or a group: their counts, and the bulk edit."""

import pytest
from django.urls import reverse
from pytest_django.asserts import assertContains, assertNotContains

from scheduler.problem.completeness import find_incomplete_lessons
from tests.engine.building import lesson, problem
from timetable.models import RoomNeed, Timetable
from timetable.services import completeness, runs, searching, storing
from timetable.services.problems import problem_of
from timetable.views.paging import PAGE_SIZE

ROOMS = ["R1", {"name": "Lab", "type": "Lab"}]


def store_term(unstaffed_count=2, rooms=ROOMS):
    lessons = [
        lesson("Complete", teachers=["Ada"], groups=["7a"], room_needs=[{}] if rooms else []),
        lesson("Inactive", meetings=[{"active": False}]),
        lesson("Duty", teachers=["Emil"]),
        *(lesson(f"Art {number}", groups=["7a"]) for number in range(unstaffed_count)),
    ]
    return storing.store_problem(problem(*lessons, rooms=rooms))


def get_list(client, term, missing, **query):
    return client.get(reverse("records", args=[term.pk, "lessons"]), {"missing": missing} | query)


def post_change(client, term, missing, **data):
    url = reverse("change-many", args=[term.pk, "lessons"], query={"missing": missing})
    return client.post(url, data, follow=True)


@pytest.mark.parametrize(("rooms", "expected"), [(ROOMS, [2, 3, 1]), ([], [2, 0, 1])])
def test_the_engine_and_the_database_find_the_same_lessons(rooms, expected):
    term = store_term(rooms=rooms)
    found = find_incomplete_lessons(problem_of(term))
    assert [len(keys) for keys in found] == expected
    for missing in completeness.RELATIONS:
        stored = completeness.filter_incomplete_lessons(term, missing)
        assert {str(row.pk) for row in stored} == set(getattr(found, f"without_{missing}"))


def test_the_overview_counts_them_until_they_are_complete(admin_client):
    term = store_term()
    overview = reverse("term", args=[term.pk])
    for text in ("2 lessons have no teacher.", "3 lessons take no room", "1 lesson has no group."):
        assertContains(admin_client.get(overview), text)
    values = {"teachers": term.teachers.first().pk, "groups": term.groups.first().pk}
    for missing, action in completeness.RELATIONS.items():
        assertContains(admin_client.get(overview), f"?missing={missing}")
        keys = get_list(admin_client, term, missing).context["all_keys"]
        page = post_change(admin_client, term, missing, keys=keys, action=action, **values)
        assertContains(page, f"No lesson lacks a {missing}")
    assertNotContains(admin_client.get(overview), "?missing=")
    assert not any(find_incomplete_lessons(problem_of(term)))


def test_selecting_all_reaches_every_page_of_a_search(admin_client):
    term = store_term(PAGE_SIZE + 5)
    keys = get_list(admin_client, term, "room", q="art").context["all_keys"]
    lab = term.rooms.get(name="Lab").pk
    data = {"keys": keys, "action": "room_needs", "room_type": "Lab", "rooms": lab}
    assertContains(post_change(admin_client, term, "room", **data), f"{PAGE_SIZE + 5} lessons.")
    assert RoomNeed.objects.filter(type="Lab", rooms=lab).count() == PAGE_SIZE + 5
    assert completeness.count_incomplete_lessons(term)["room"] == 1


def test_a_stale_selection_does_not_overwrite_a_teacher(admin_client):
    term = store_term()
    ada, emil = term.teachers.all()
    keys = get_list(admin_client, term, "teacher").context["all_keys"]
    term.lessons.get(course__name="Art 0").teachers.add(ada)
    data = {"keys": keys, "action": "teachers", "teachers": emil.pk}
    assertContains(post_change(admin_client, term, "teacher", **data), "Changed 1 lesson.")
    assertContains(post_change(admin_client, term, "teacher", **data), "Nothing was changed")
    assert list(term.lessons.get(course__name="Art 0").teachers.all()) == [ada]


def test_a_term_without_teachers_offers_to_add_one(admin_client):
    term = storing.store_problem(problem(lesson("Art")))
    assertContains(get_list(admin_client, term, "teacher"), "no teachers to pick from")
    term.teachers.create(name="Ada")
    assertNotContains(get_list(admin_client, term, "teacher"), "no teachers to pick from")


def test_invalid_values_change_nothing(admin_client):
    term, other_term = store_term(), store_term()
    before, keys = problem_of(term), [row.pk for row in term.lessons.all()]
    for data, expected in (
        ({"action": "teachers"}, "Pick one or more teachers."),
        ({"action": "teachers", "teachers": other_term.teachers.first().pk}, "no longer in this"),
        ({"action": "groups", "groups": "x"}, "Enter a whole number."),
        ({"action": "room_needs", "rooms": 0}, "no longer in this term"),
        ({"action": "room_needs", "room_type": "Gym"}, "No room has the type “Gym”."),
    ):
        assertContains(post_change(admin_client, term, "", keys=keys, **data), expected)
    assert problem_of(term) == before


def test_a_timetable_counts_the_unstaffed_lessons_of_its_own_data(admin_client, api):
    term = store_term()
    searching.carry_out(runs.queue_run(term, generations=1).pk)
    key = Timetable.objects.get().pk
    url, page = f"/api/v1/timetables/{key}/", reverse("timetable", args=[key])
    assertContains(admin_client.get(page), "2 lessons in this timetable have no teacher.")
    assert api.post(f"{url}publish/").status_code == 201
    published = api.get("/api/v1/schedule/", {"term": term.pk}).json()
    keys = get_list(admin_client, term, "teacher").context["all_keys"]
    teacher = term.teachers.create(name="Mei").pk
    post_change(admin_client, term, "teacher", keys=keys, action="teachers", teachers=teacher)
    assert api.get(url).data["lessons_without_teacher"] == 2
    assert api.get("/api/v1/schedule/", {"term": term.pk}).json() == published
    assert api.post(f"{url}refresh/").data["lessons_without_teacher"] == 0
    assertNotContains(admin_client.get(page), "no teacher")
