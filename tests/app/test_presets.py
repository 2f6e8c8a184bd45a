"""Presets on stored terms, the quality indicators, and the demo terms."""

import pytest

from scheduler.demo import generate_school
from scheduler.presets import get_applied_preset
from timetable.models import Group, Lesson, Room, Run, Term
from timetable.services import demos, publishing, records, runs, searching, storing
from timetable.services.problems import rules_of
from timetable.services.refusals import Conflict


@pytest.fixture
def school():
    return storing.store_problem(generate_school(2))


def get_preset_url(term):
    return f"/api/v1/terms/{term.pk}/preset/"


def list_home_rooms(term):
    return {rule.only[0]: rule.rooms[0] for rule in term.rules.filter(kind="home_room")}


def generate_timetable(term):
    searching.carry_out(runs.queue_run(term, generations=3, seed=1).pk)
    return term.timetables.get()


def test_preview_changes_nothing_and_apply_is_idempotent(api, school):
    rules_before = rules_of(school)
    preview = api.get(get_preset_url(school)).json()
    assert (preview["preset"], preview["suggested"]) == ("school", "school")
    assert "Every lesson should stay in one room. Weight 0.5." in preview["removed"]
    assert sum("its ordinary lessons in" in sentence for sentence in preview["added"]) == 2
    assert rules_of(school) == rules_before

    assert api.post(get_preset_url(school), {"digest": preview["digest"]}).json() == preview
    assert get_applied_preset(rules_of(school)) == "school"
    rule_keys = list(school.rules.values_list("id", flat=True))
    repeated = api.post(get_preset_url(school), {"digest": preview["digest"]}).json()
    assert (repeated["added"], repeated["removed"]) == ([], [])
    assert list(school.rules.values_list("id", flat=True)) == rule_keys


def test_stale_digest_and_unknown_preset_are_refused(api, admin_client, school):
    digest = api.get(get_preset_url(school)).json()["digest"]
    records.delete(school.rules.get(kind="same_room"))
    assert api.post(get_preset_url(school), {"digest": digest}).status_code == 409
    assert api.post(get_preset_url(school), {"preset": "college"}).status_code == 400
    data = {"preset": "school", "digest": digest}
    page = admin_client.post(f"/terms/{school.pk}/rules/preset/", data, follow=True)
    assert "has changed since that preview" in page.text
    assert get_applied_preset(rules_of(school)) is None


def test_preset_page_works_for_an_empty_term(api, admin_client):
    dates = {"starts_on": "2027-03-01", "ends_on": "2027-06-30"}
    term = Term.objects.get(pk=api.post("/api/v1/terms/", {"name": "New", **dates}).json()["id"])
    path = f"/terms/{term.pk}/rules/preset/"
    assert path in admin_client.get(f"/terms/{term.pk}/rules/").text
    assert "first open period" in admin_client.get(f"{path}?preset=school").text
    admin_client.post(path, {"preset": "school"})
    assert get_applied_preset(rules_of(term)) == "school"
    assert not term.timeslots.exists()


def test_generate_applies_the_offered_preset_only_if_selected(admin_client, school):
    path = f"/terms/{school.pk}/"
    assert 'name="preset" value="school" checked' in admin_client.get(path).text
    admin_client.post(path, {"seconds": 10})
    assert get_applied_preset(rules_of(school)) is None
    admin_client.post(path, {"seconds": 10, "preset": "school"})
    assert "home_room" in Run.objects.latest("id").snapshot.rules
    assert 'name="preset"' not in admin_client.get(path).text


def test_refused_run_applies_no_preset(admin_client, school):
    school.timeslots.all().delete()
    school.rules.filter(kind="unavailable").delete()
    admin_client.post(f"/terms/{school.pk}/", {"seconds": 10, "preset": "school"})
    assert get_applied_preset(rules_of(school)) is None


def test_no_offer_after_a_standard_rule_is_edited(admin_client, school):
    records.save(school.rules.get(kind="even_days"), {"weight": 9})
    assert 'name="preset"' not in admin_client.get(f"/terms/{school.pk}/").text


def test_new_class_is_offered_a_home_room_and_others_keep_theirs(api, admin_client, school):
    api.post(get_preset_url(school))
    homes_before = list_home_rooms(school)
    group = records.save(Group(term=school), {"name": "9z", "size": 20})
    records.save(Room(term=school), {"name": "R1", "capacity": 20})
    lesson_values = {"course": school.courses.first(), "groups": [group], "room_needs": [{}]}
    records.save(Lesson(term=school), lesson_values)
    assert "Choose a home room for each class" in admin_client.get(f"/terms/{school.pk}/").text
    api.post(get_preset_url(school))
    assert list_home_rooms(school) == {**homes_before, group.pk: school.rooms.get(name="R1").pk}


def test_deleting_a_room_removes_its_chosen_home_rule_but_not_an_edited_one(api, school):
    api.post(get_preset_url(school))
    chosen, edited = school.rules.filter(kind="home_room")
    records.save(edited, {"weight": 7})
    records.delete(school.rooms.get(pk=chosen.rooms[0]))
    with pytest.raises(Conflict, match="ordinary lessons in"):
        records.delete(school.rooms.get(pk=edited.rooms[0]))
    assert list(school.rules.filter(kind="home_room")) == [edited]


def test_indicators_link_to_the_current_rules_also_after_publishing(api, admin_client, school):
    timetable = generate_timetable(school)
    publishing.publish(timetable)

    def get_indicators():
        quality = api.get(f"/api/v1/timetables/{timetable.pk}/quality/").json()
        return {indicator["name"]: indicator for indicator in quality["indicators"]}

    before = get_indicators()
    assert before["late_starts"]["total"] == 10
    assert before["group_gaps"]["rules"] == [school.rules.get(kind="gaps", covers="groups").pk]
    assert before["single_period_days"]["rules"] == []
    form = admin_client.get(before["single_period_days"]["url"]).context["form"]
    assert (form["parameter_least"].value(), form["strength"].value()) == (2, "soft")

    api.post(get_preset_url(school))
    page = admin_client.get(f"/timetables/{timetable.pk}/quality/").text
    for name, indicator in get_indicators().items():
        assert indicator["value"] == before[name]["value"]
        assert indicator["rules"]
        assert indicator["url"] in page
        assert admin_client.get(indicator["url"]).status_code == 200


@pytest.mark.parametrize(("name", "preset"), [("school", "school"), ("faculty", "university")])
def test_demo_button_adds_a_term_with_its_preset(admin_client, name, preset):
    assert name in demos.DEMO_NAMES
    response = admin_client.post("/terms/demo/", {"demo": name})
    term = Term.objects.get()
    assert response.url == f"/terms/{term.pk}/"
    assert get_applied_preset(rules_of(term)) == preset
