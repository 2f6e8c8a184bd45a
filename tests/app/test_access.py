import re
from itertools import product

import pytest
from django.contrib.auth.models import User
from django.db import transaction
from django.urls import URLResolver, get_resolver, reverse

from timetable.models import Profile, Token
from timetable.services import accounts, publishing, roles

PASSWORDS = {"password1": "tall-otter-9", "password2": "tall-otter-9"}

# Each address by its name, under the lowest role that may use it.
RANKS = ("nobody", "viewer", "teacher", "planner", "admin")
RECORDS = "term timeslot course teacher group room lesson rule run timetable".split()
RECORDS += ["specialday", "datedchange", "share"]
OF_A_TIMETABLE = """meetings export copy compare quality fixes apply-fix starts rooms offers
    moves swap undo redo lock unlock conflicts refresh publish"""
READ_BY_ALL = ("publication-list", "publication-detail", "publication-export")
LEAST_ROLE = {
    "nobody": "health login setup shared shared-file",
    "viewer": """terms logout account new-token revoke-token schema api-docs password token-list
        token-detail published free-rooms schedule schedule-file print-all schedule-list
        schedule-export schedule-terms schedule-subjects schedule-free-rooms """
    + " ".join(READ_BY_ALL),
    "teacher": "availability teacher-availability",
    "planner": """
        new-term import-term template term edit-term delete-term copy-term import-into export-term
        choices weeks split-group bell-schedule lesson-row rule-kinds records change-many
        delete-many new-record edit-record delete-record run run-progress stop-run delete-run
        timetable costs download api-root rule-kind-list term-import term-import-into term-template
        term-export term-copy term-bell-schedule group-availability room-availability group-split
        run-cancel findings term-findings rename-timetable copy-timetable delete-timetable repair
        publish export publishing dated-changes edit-change delete-change hours links share
        revoke-link restore withdraw publication-publish schedule-free-teachers term-hours
        preset term-preset add-demo
        refresh-timetable quality compare unplaced blocked-slots fix-search apply-fix """
    + "".join(f"timetable-{name} " for name in OF_A_TIMETABLE.split())
    + " ".join(f"{name}-list {name}-detail" for name in RECORDS),
    "admin": "users new-user edit-user delete-user user-list user-detail",
}
TABLE = {name: role for role, names in LEAST_ROLE.items() for name in names.split()}


def addresses(patterns, parameters=()):
    """Each name, with the names of its parameters."""
    for pattern in patterns:
        own = (*parameters, *pattern.pattern.regex.groupindex)
        is_nested = isinstance(pattern, URLResolver)
        yield from addresses(pattern.url_patterns, own) if is_nested else [(pattern.name, own)]


ADDRESSES = list(addresses(get_resolver().url_patterns))


def user_with(role, teacher="RD"):
    user = User.objects.create(username=role)
    Profile.objects.create(user=user, role=role, teacher=teacher)
    return user


def sign_in(client, name, password="tall-otter-9", address="127.0.0.1"):
    return client.post("/login/", {"username": name, "password": password}, REMOTE_ADDR=address)


def test_guessing_a_password_is_paused_for_that_name_and_address_alone(client):
    for name in ("ada", "emil"):
        User.objects.create_user(name, password="tall-otter-9")
    assert [sign_in(client, "ada", "guess").status_code for _ in range(5)] == [200] * 4 + [429]
    assert "Too many attempts" in sign_in(client, "ada").text
    assert (
        sign_in(client, "emil").status_code
        == sign_in(client, "ada", address="127.0.0.2").status_code
        == 302
    )


def test_the_table_has_every_address_and_no_other():
    assert sorted(name for name, _ in ADDRESSES) == sorted(TABLE)


@pytest.mark.parametrize("role", RANKS)
def test_every_page_and_endpoint_in_every_role(client, role, term, timetable):
    teacher, user = term.teachers.get(name="Renée Dahl"), role != "nobody" and user_with(role)
    words = {"slug": "teachers", "covers": "teachers", "extension": "json", "prefix": "meetings"}
    words["noun"] = "teacher"
    publishing.publish(timetable)
    keys = {"term_id": term.pk, "run_id": timetable.run_id, "timetable_id": timetable.pk}
    owned = {"term": term, "group": term.groups.first(), "room": term.rooms.first()}
    for (address, parameters), method in product(
        ADDRESSES, ("get", "post", "put", "patch", "delete")
    ):
        key = owned.get(address.partition("-")[0], teacher).pk
        given = {name: (words | keys).get(name, key) for name in parameters}
        with transaction.atomic():
            if user:
                client.force_login(user)
            response = getattr(client, method)(reverse(address, kwargs=given))
            transaction.set_rollback(True)
        client.cookies.clear()
        is_refused = response.status_code in (401, 403) or "/login/?next" in response.get(
            "Location", ""
        )
        least = "planner" if address in READ_BY_ALL and method != "get" else TABLE[address]
        may = RANKS.index(role) >= RANKS.index(least)
        assert response.status_code < 500
        assert is_refused != may, (address, method, response.status_code)


def test_a_teacher_sets_only_their_own_availability(client, term):
    client.force_login(user_with("teacher"))
    own, other = (term.teachers.get(name=name) for name in ("Renée Dahl", "Omar Tan"))
    body = {"unavailable": [[2, 1]], "rather_not": []}
    for teacher, status in ((own, 200), (other, 403)):
        page = reverse("availability", args=[term.pk, "teachers", teacher.pk])
        endpoint = reverse("teacher-availability", args=[teacher.pk])
        assert client.get(page).status_code == client.post(page).status_code == status
        assert client.put(endpoint, body, "application/json").status_code == status
        assert (page in client.get("/").text) == (status == 200)
    group = reverse("availability", args=[term.pk, "groups", term.groups.first().pk])
    assert client.get(group).status_code == 403


def test_a_teacher_is_not_their_namesake_who_has_a_code(term):
    namesake = term.teachers.create(name="Omar Tan", code="17")
    assert namesake not in roles.own_teachers(user_with("teacher", "Omar Tan"))
    Profile.objects.update(teacher="17")
    assert list(roles.own_teachers(User.objects.get())) == [namesake]


def test_a_viewer_sees_no_draft_and_no_term(client, term, timetable):
    client.force_login(User.objects.create(username="without a profile"))
    page = client.get("/").text
    assert "Nothing is published" in page
    assert term.name not in page


def test_an_admin_manages_users_but_one_admin_stays(api, admin_client, admin_user, client):
    new = {"username": "pia", "password": "tall-otter-9", "role": "teacher"}
    assert set(api.post("/api/v1/users/", new).data) == {"teacher"}
    assert set(api.post("/api/v1/users/", new | {"password": "123", "role": "viewer"}).data) == {
        "password"
    }
    admin_client.post(reverse("new-user"), new | {"teacher": "17"})
    assert sign_in(client, "pia").status_code == 302
    pia = api.get("/api/v1/users/").data["results"][1]
    assert pia == {"id": pia["id"], "username": "pia", "role": "teacher", "teacher": "17"}
    own = f"/api/v1/users/{admin_user.pk}/"
    assert "last admin" in api.patch(own, {"role": "planner"}).data["role"][0]
    assert api.delete(own).status_code == 409
    api.patch(f"/api/v1/users/{pia['id']}/", {"role": "admin"})
    assert client.get(reverse("users")).status_code == 200
    assert api.delete(own).status_code == 204


def test_the_setup_link_creates_one_admin_and_then_no_more(client):
    link = reverse("setup", args=[accounts.setup_key()])
    client.post(link, {"username": "first", **PASSWORDS})
    assert client.get("/").status_code == 200
    client.logout()
    assert client.post(link, {"username": "second", **PASSWORDS}).url == "/login/"
    assert list(User.objects.values_list("username", "is_superuser")) == [("first", True)]
    assert accounts.setup_key() is None


def test_a_made_up_setup_link_creates_nobody(client):
    client.post(reverse("setup", args=["guess"]), {"username": "first", **PASSWORDS})
    assert not User.objects.exists()


def test_a_token_can_be_read_only_and_revoked(admin_client, client, term):
    def status(method, token):
        headers = {"Authorization": f"Token {token}"}
        return getattr(client, method)(f"/api/v1/terms/{term.pk}/", headers=headers).status_code

    reader, writer = (
        re.search(r'id="token">(\w+)', admin_client.post(reverse("new-token"), data).text)[1]
        for data in ({"is_read_only": "on"}, {})
    )
    assert (status("get", reader), status("delete", reader)) == (200, 403)
    assert reader not in str(list(Token.objects.values()))
    revoke = reverse("revoke-token", args=[Token.objects.first().pk])
    client.force_login(user_with("planner"))
    assert client.post(revoke).status_code == 404
    client.logout()
    admin_client.post(revoke)
    assert (status("get", reader), status("delete", writer)) == (401, 204)


def test_the_api_makes_tokens_and_changes_ones_own_password(api, client):
    made = api.post("/api/v1/tokens/", {"name": "Screens", "is_read_only": True}).data
    assert api.get(f"/api/v1/tokens/{made['id']}/").data == made | {"secret": None}
    wanted = {"old_password": "guess", "password": "tall-otter-9"}
    assert set(api.post("/api/v1/password/", wanted).data) == {"old_password"}
    api.post("/api/v1/password/", wanted | {"old_password": "password"})
    assert sign_in(client, "admin").status_code == 302
