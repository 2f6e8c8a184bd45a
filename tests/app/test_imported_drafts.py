import pytest
from django.urls import reverse

from scheduler.formats.school_exports import read_gpu_files
from scheduler.problem.changes import Changes
from tests.engine.building import at, lesson, problem
from tests.engine.exports import load_gpu_sample
from timetable.models import Meeting, Room
from timetable.services import drafts, runs, searching
from timetable.services.imported_drafts import store_imported_draft
from timetable.services.problems import problem_of
from timetable.services.storing import store_changes, store_problem_with_keys

PLACEMENTS = (at("Art", 1, 1, "R2"), at("Maths", 1, 1), at("Music", 2, 1))
REASON = "Maths cannot stay on Monday period 1: Ann has Art then."


@pytest.fixture
def stored():
    names = ("Art", "Maths", "Music")
    lessons = (lesson(name, teachers=["Ann"], room_needs=[{}]) for name in names)
    return store_problem_with_keys(problem(*lessons, rooms=["R1", "R2"]))


@pytest.fixture
def imported(stored):
    term, keys = stored
    return store_imported_draft(term, PLACEMENTS, keys)


def test_draft_has_the_legal_placements(imported):
    first, second = imported.timetable.placements.all()
    assert Meeting.objects.get(pk=first.meeting).lesson.course.name == "Art"
    assert first.rooms == [Room.objects.get(name="R2").pk]
    assert (second.day, len(second.rooms)) == (2, 1)
    assert [conflict.reason for conflict in imported.conflicts] == [REASON]
    assert not drafts.draft_of(imported.timetable).is_out_of_date


def test_conflict_stays_on_the_unplaced_page_after_an_edit(imported, admin_client):
    url = reverse("unplaced", args=[imported.timetable.pk])
    assert REASON in admin_client.get(url).text
    drafts.draft_of(imported.timetable).save({})
    assert REASON in admin_client.get(url).text


def test_same_placements_create_one_draft(stored, imported):
    term, keys = stored
    repeated = store_imported_draft(term, PLACEMENTS, keys)
    assert (repeated.timetable, repeated.is_new) == (imported.timetable, False)
    assert store_imported_draft(term, [at("Art", 3, 3)], keys).is_new
    assert term.timetables.count() == 2


def test_update_returns_the_keys_of_stored_records(stored):
    term, keys = stored
    current = problem_of(term)
    placement = at("Art", 1, 1).model_copy(update={"meeting": str(keys["meetings"]["Art/1"])})
    result = store_imported_draft(term, [placement], store_changes(term, Changes(current, current)))
    assert result.placed_count == 1


def test_no_placements_create_no_draft(stored):
    term, keys = stored
    assert store_imported_draft(term, [], keys) is None
    assert not term.timetables.exists()


def test_page_shows_a_generated_cost_beside_the_draft(imported, admin_client):
    draft = imported.timetable
    url = reverse("timetable", args=[draft.pk])
    assert "to see its cost beside" in admin_client.get(url).text
    searching.carry_out(runs.queue_run(draft.term, seconds=0.2).pk)
    generated = draft.term.timetables.exclude(run=None).get()
    response = admin_client.get(url)
    assert response.context["generated_cost"] == (generated.pk, str(generated), 0, 0, True)
    assert f"compare/?before={generated.pk}" in response.text
    generated_page = admin_client.get(reverse("timetable", args=[generated.pk]))
    assert generated_page.context["generated_cost"] is None


def test_api_gives_the_conflict_and_a_generated_cost(imported, api):
    draft = imported.timetable
    url = f"/api/v1/timetables/{draft.pk}/"
    body = api.get(url).json()
    assert [item["source_conflict"] for item in body["score"]["left_out"]] == [REASON]
    assert body["generated_cost"] is None
    searching.carry_out(runs.queue_run(draft.term, seconds=0.2).pk)
    assert api.get(url).json()["generated_cost"]["is_comparable"]
    rule = {"term": draft.term_id, "kind": "gaps", "covers": "teachers", "weight": 1}
    assert api.post("/api/v1/rules/", rule).status_code == 201
    drafts.bring_up_to_date(draft)
    assert not api.get(url).json()["generated_cost"]["is_comparable"]


def test_repair_places_the_conflict_and_moves_nothing_else(imported, admin_client):
    draft = imported.timetable
    repair_url = reverse("repair", args=[draft.pk])
    assert repair_url in admin_client.get(reverse("unplaced", args=[draft.pk])).text
    admin_client.post(repair_url)
    searching.carry_out(draft.later_runs.get().pk)
    repaired = draft.term.timetables.exclude(run=None).get()
    assert repaired.score["unplaced"] == 0
    before, after = (
        set(t.placements.values_list("meeting", "day", "period")) for t in (draft, repaired)
    )
    assert before < after


def test_untis_draft_can_be_published(api):
    source = read_gpu_files(list(load_gpu_sample().items()))
    term, keys = store_problem_with_keys(source.problem)
    draft = store_imported_draft(term, source.placements, keys).timetable
    assert (draft.score["meetings"], draft.score["unplaced"]) == (18, 0)
    assert api.post(f"/api/v1/timetables/{draft.pk}/publish/").status_code == 201
