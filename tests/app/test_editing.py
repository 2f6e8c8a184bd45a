"""Editing, locking, repairing and fixing a timetable, through the API."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.db import connection

from scheduler import score
from tests.engine.building import lesson, problem, rule
from timetable.models import Meeting, Run, Timetable
from timetable.services import editing, runs, searching, snapshots, storing
from timetable.services.placements import read_placements
from timetable.services.problems import problem_of
from timetable.services.recent import Recent
from timetable.services.refusals import Conflict

API = "/api/v1/"


class Desk:
    """A timetable of two days with three periods, in which Ada teaches 7a Art and Maths."""

    def __init__(self, api, *more, **fields):
        lessons = [
            lesson(name, teachers=["Ada"], groups=["7a"], room_needs=[{}])
            for name in ("Art", "Maths")
        ]
        fields = {"rules": [rule("gaps", "groups", weight=4)], "rooms": ["R1", "R2"]} | fields
        self.api = api
        self.term = storing.store_problem(problem(*lessons, *more, days=2, periods=3, **fields))
        self.art, self.maths, *self.more = Meeting.objects.values_list("id", flat=True)
        self.ada = self.term.teachers.get(name="Ada").pk
        self.generate()

    def generate(self, **options):
        run = self.api.post(f"{API}runs/", {"term": self.term.pk, "generations": 8, **options}).data
        searching.carry_out(run["id"])
        self.key = Run.objects.get(pk=run["id"]).timetable.pk

    def get(self, path="", **query):
        return self.api.get(f"{API}timetables/{self.key}/{path}", query).json()

    def post(self, path, **body):
        return self.api.post(f"{API}timetables/{self.key}/{path}/", body)

    def move(self, *moves):
        keys = ("meeting", "day", "period", "rooms")
        return self.post("moves", moves=[dict(zip(keys, own, strict=False)) for own in moves])

    def places(self):
        return {
            own["meeting"]: (own["day"], own["period"]) for own in self.get("meetings/")["results"]
        }

    def close(self, *slots):
        body = {"unavailable": slots, "rather_not": []}
        assert self.api.put(f"{API}teachers/{self.ada}/availability/", body).status_code == 200


@pytest.fixture
def desk(api):
    desk = Desk(api)
    assert desk.move((desk.art, 1, 1), (desk.maths, 1, 2)).status_code == 200
    return desk


def test_each_start_says_what_it_costs_or_why_it_is_blocked(desk):
    starts = desk.get(f"meetings/{desk.maths}/starts/")["starts"]
    assert [own["cost"] for own in starts] == [None, 0, 4, 0, 0, 0]
    assert starts[0]["reasons"] == ["Ada has Art for 7a then.", "7a has Art for 7a then."]
    edit = desk.move((desk.maths, 1, 3)).data
    assert (edit["soft"], desk.get()["score"]["soft"]) == (4, 4)
    assert edit["sentence"].startswith("Put Maths for 7a on Monday 10:00–11:00, R")


def test_a_blocked_start_is_refused_and_offers_a_swap(desk):
    before = desk.get()
    refusal = desk.move((desk.maths, 1, 1))
    assert (refusal.status_code, desk.get()) == (409, before)
    assert "Ada has Art for 7a then." in refusal.data["detail"]
    offers = desk.get(f"meetings/{desk.maths}/offers/", day=1, period=1)
    swap = next(offer for offer in offers if offer["kind"] == "swap")
    assert desk.post("moves", moves=swap["moves"]).status_code == 200
    assert desk.places() == {desk.maths: (1, 1), desk.art: (1, 2)}
    desk.post("swap", meetings=[desk.art, desk.maths])
    assert desk.places() == {desk.art: (1, 1), desk.maths: (1, 2)}


def test_a_room_is_changed_unless_it_is_taken(api):
    desk = Desk(api, lesson("Choir", room_needs=[{}]))
    first, second = desk.term.rooms.values_list("id", flat=True)
    desk.move(
        (desk.art, 1, 1, [first]), (desk.maths, 1, 2, [first]), (desk.more[0], 1, 1, [second])
    )
    taken = desk.get(f"meetings/{desk.art}/rooms/")
    assert {own["name"]: own["reasons"] for own in taken} == {
        "R1": [],
        "R2": ["R2 has Choir then."],
    }
    free = next(own for own in desk.get(f"meetings/{desk.maths}/rooms/") if not own["is_present"])
    desk.post("moves", moves=free["moves"])
    assert len(desk.get("meetings/", room=second)["results"]) == 2


def test_undo_and_redo_walk_through_the_edits(desk):
    states = [desk.places()]
    for move in ((desk.maths, 2, 1), (desk.art,)):
        desk.move(move)
        states.append(desk.places())
    assert desk.get()["score"]["unplaced"] == 1
    for verb, state in (("undo", 1), ("undo", 0), ("redo", 1), ("redo", 2), ("undo", 1)):
        desk.post(verb)
        assert desk.places() == states[state]
    desk.move((desk.art, 2, 2))
    assert desk.post("redo").data == {"detail": "There is nothing to redo."}


@pytest.mark.parametrize(
    "move",
    [
        {"meeting": 0},
        {"day": 3, "period": 1},
        {"day": 1},
        {"day": 2, "period": 1, "rooms": []},
        {"day": 2, "period": 1, "rooms": [0, 0]},
        {"day": 2, "period": 1, "weeks": "odd"},
        {"dy": 2},
    ],
)
def test_a_move_that_makes_no_sense_is_refused(desk, move):
    before = desk.places()
    assert desk.post("moves", moves=[{"meeting": desk.art, **move}]).status_code == 400
    assert desk.places() == before


def test_of_two_simultaneous_edits_into_one_slot_one_is_refused(desk):
    together = Barrier(2)

    def move(meeting, period):
        timetable = Timetable.objects.get(pk=desk.key)
        together.wait()
        try:
            return bool(editing.move(timetable, [{"meeting": meeting, "day": 2, "period": period}]))
        except Conflict:
            return False
        finally:
            connection.close()

    for period in (1, 2, 3):
        with ThreadPoolExecutor(2) as pool:
            assert sum(pool.map(move, (desk.art, desk.maths), (period, period))) == 1
    timetable = Timetable.objects.get(pk=desk.key)
    term = snapshots.thaw(timetable.snapshot_id).problem
    assert score(term, read_placements(timetable.placements.all())).complete


def test_what_is_stored_after_any_change_scores_as_it_would_from_scratch(
    api, timetable, monkeypatch
):
    term, address = timetable.term, f"{API}timetables/{timetable.pk}/"
    first, *_, last = api.get(f"{address}meetings/").json()["results"]
    teacher, slot = first["teachers"][0]["id"], [first["day"], first["period"]]
    closing = {"kind": "unavailable", "covers": "teachers", "only": [teacher], "term": term.pk}
    changes = [
        lambda: api.post(f"{address}moves/", {"moves": [{"meeting": last["meeting"]}]}),
        lambda: api.post(f"{API}rules/", closing | {"parameters": {"slots": [slot]}}),
        lambda: api.delete(f"{API}rules/{term.rules.filter(kind='gaps').first().pk}/"),
        lambda: api.post(f"{address}lock/", {"teacher": teacher}),
        lambda: api.post(f"{API}lessons/", {"term": term.pk, "course": first["course"]["id"]}),
        lambda: api.post(f"{address}unlock/", {"teacher": teacher}),
    ]
    for change, unplaced, bases in zip(
        changes, [1, 2, 2, 2, 3, 3], [1, 1, 1, 1, 2, 2], strict=True
    ):
        assert change().status_code < 300
        stored = api.post(f"{address}refresh/").json()["score"]
        afresh = score(problem_of(term), read_placements(timetable.placements.all()))
        assert stored == afresh.model_dump(mode="json")
        assert (afresh.unplaced, term.bases.count()) == (unplaced, bases)
    for name in ("_studies", "_bare_studies"):  # as in another process
        monkeypatch.setattr(snapshots, name, Recent(4))
    assert snapshots.thaw(snapshots.freeze(term).pk).problem == problem_of(term)


def test_locks_hold_against_edits_and_runs_until_they_are_taken_off(api):
    desk = Desk(api, lesson("Lab", teachers=["Ada"], meetings=[{"weeks": "every other week"}]))
    desk.move((desk.art, 1, 1), (desk.maths, 1, 3), (desk.more[0], 2, 2))
    assert desk.post("lock", teacher=desk.ada).data == {"meetings": 3}
    assert desk.post("lock", meetings=[desk.art]).data == {"meetings": 0}
    assert not desk.get("conflicts/")["is_out_of_date"]
    assert "must stay at Monday period 1" in desk.move((desk.art, 2, 1)).data["detail"]
    assert "is locked" in desk.move((desk.art,)).data["detail"]
    locked = desk.get("meetings/")
    for seed in range(4):
        desk.generate(seed=seed)
        assert desk.get("meetings/") == locked
    assert desk.post("unlock", meetings=[desk.art], parts=["time"]).data == {"meetings": 1}
    assert desk.move((desk.art, 2, 1)).status_code == 200
    assert sum(own["is_legal"] for own in desk.get(f"meetings/{desk.art}/rooms/")) == 1
    desk.post("unlock", teacher=desk.ada)
    assert list(desk.term.rules.values_list("kind", flat=True)) == ["gaps"]


def test_a_draft_says_what_no_longer_fits_and_a_repair_moves_only_that(desk):
    desk.close([1, 1])
    old, reason = desk.key, "Ada must keep clear of Monday period 1."
    assert desk.get("conflicts/") == {
        "is_out_of_date": True,
        "conflicts": [{"meeting": desk.art, "what": "Art for 7a", "reason": reason}],
        "unplaced": 1,
    }
    desk.generate(start_from=old)
    difference = desk.get("compare/", before=old)
    assert [own["meeting"] for own in difference["moved"]] == [desk.art]
    assert {"Ada", "7a"} < {own["name"] for own in difference["affected"]}
    assert desk.get()["score"]["unplaced"] == desk.get()["score"]["soft"] == 0


def test_an_edit_moves_an_out_of_date_draft_onto_the_current_data(desk):
    desk.close([1, 1])
    assert desk.move((desk.maths, 1, 1)).status_code == 409
    assert len(desk.places()) == 2
    desk.move((desk.maths, 2, 1))
    assert desk.places() == {desk.maths: (2, 1)}
    assert not desk.get("conflicts/")["is_out_of_date"]


def test_a_timetable_is_named_copied_and_deleted(api, desk):
    address = f"{API}timetables/{desk.key}/"
    assert api.patch(address, {"name": "Plan A"}).data["name"] == "Plan A"
    assert api.patch(address, {"name": "x" * 201}).status_code == 400
    copy = desk.post("copy").data
    desk.move((desk.maths, 1, 3))
    assert copy["name"] == "Copy of Plan A"
    costs = desk.get("compare/", before=copy["id"])["costs"]
    assert costs == [{"sentence": "Every group should have no gaps.", "before": 0, "after": 4}]
    assert desk.get("quality/")["teachers"] == [
        {"id": desk.ada, "name": "Ada", "periods": 2, "days": 1, "gaps": 1}
    ]
    runs.delete_run(Run.objects.get())
    assert api.delete(address).status_code == 204
    assert Timetable.objects.get().placements.count() == 2


def test_a_finding_leads_to_its_form_and_a_tested_fix_mends_it(api, admin_client, desk):
    desk.close([1, 2], [1, 3], [2, 1], [2, 2], [2, 3])
    [finding] = api.get(f"{API}terms/{desk.term.pk}/findings/").data["results"]
    assert finding["sentence"] == "Ada has 2 periods a week, but only 1 open."
    assert finding["causes"][0]["form"].endswith(f"/teachers/{desk.ada}/availability/")
    assert admin_client.get(finding["form"]).status_code == 200
    desk.generate()
    assert desk.get("fixes/") == {"state": "queued", "fixes": []}
    searching.carry_out(Run.objects.get(purpose="fix").pk)
    first, second, _ = desk.get("fixes/")["fixes"]
    assert first["sentence"] == "Open Monday period 2 for Ada, and everything fits."
    fixed = desk.post(f"fixes/{first['id']}/apply").data
    assert (fixed["score"]["unplaced"], fixed["score"]["hard"]) == (0, 0)
    assert len(api.get(f"{API}teachers/{desk.ada}/availability/").data["unavailable"]) == 4
    assert desk.post(f"fixes/{second['id']}/apply").status_code == 409
    desk.key = fixed["id"]
    assert not desk.get("conflicts/")["is_out_of_date"]
    assert desk.post("fixes").status_code == 409
    assert api.get(f"{API}runs/").data["count"] == 2
