from datetime import timedelta

import pytest
from django.utils import timezone

from scheduler import score, solve
from scheduler.demo import invent_faculty
from scheduler.formats import native
from scheduler.problem import Index
from scheduler.search.progress import Progress
from timetable.models import Basis, Island, Run, Snapshot, Timetable
from timetable.services import concluding, runs, searching, snapshots, storing, workers

API = "/api/v1/"


def fall_silent(**fields):
    Island.objects.update(heard_at=timezone.now() - timedelta(minutes=1), **fields)
    concluding.sweep()
    return Run.objects.get()


def test_a_run_is_queued_and_ends_with_a_timetable(api, term):
    queued = api.post(f"{API}runs/", {"term": term.pk, "seconds": 0.5, "seed": 4})
    assert (queued.status_code, queued.data["state"]) == (202, "queued")
    assert queued.data["timetable"] is None
    for _ in ("delivered", "twice"):
        searching.carry_out(queued.data["id"])
    run = api.get(f"{API}runs/{queued.data['id']}/").data
    assert (run["state"], run["unplaced"], run["hard"], run["soft"]) == ("finished", 0, 0, 0)
    assert run["timetable"] == Timetable.objects.get().pk
    assert run["history"][-1]["unplaced"] == 0


def test_a_term_that_is_not_ready_says_what_is_missing(api, term):
    term.lessons.all().delete()
    response = api.post(f"{API}runs/", {"term": term.pk})
    assert response.data == {"non_field_errors": ["Add at least one lesson."]}


def test_a_run_records_its_settings_and_repeats_with_a_generation_limit(api):
    term = storing.store_problem(invent_faculty(120).problem)
    wanted = {
        "generations": 6,
        "seed": 1,
        "population": 5,
        "crossover": "uniform",
        "crossover_rate": 1,
    }
    ends = []
    for _ in range(2):
        queued = api.post(f"{API}runs/", {"term": term.pk, **wanted}).data
        searching.carry_out(queued["id"])
        run = api.get(f"{API}runs/{queued['id']}/").data
        ends.append(api.get(f"{API}timetables/{run['timetable']}/export/csv/").content)
    assert run.items() >= {**wanted, "selection": "tournament", "stagnation": None}.items()
    assert (run["generation"], run["chromosomes"], run["crossovers"]) == (6, 5, 10)
    assert [point["generation"] for point in run["history"]] == [1, 2, 3, 4, 5, 6]
    assert all(point["best"] <= point["mean"] for point in run["history"])
    assert ends[0] == ends[1]


def test_a_long_history_is_thinned_evenly(term):
    attempt = searching.Attempt(searching.claim(runs.queue_run(term).pk))
    for generation in range(1, 1001):
        attempt._note(Progress(generation, 0, 0, 0, 0, 0, 4, 0, 0, None))
    assert [point["generation"] for point in attempt.run.history] == [*range(1, 1000, 4), 1000]


@pytest.mark.parametrize(
    "field",
    [
        {"seconds": 0},
        {"seconds": "NaN"},
        {"seed": -1},
        {"isles": 2},
        {"islands": 65},
        {"population": 0},
        {"selection": "lottery"},
        {"mutation_rate": 1.5},
        {"target": "NaN"},
        {"generations": 10**9},
    ],
)
def test_bad_settings_are_refused(api, term, field):
    assert set(api.post(f"{API}runs/", {"term": term.pk, **field}).data) == set(field)
    assert not Run.objects.exists()


def test_a_run_that_is_cancelled_in_the_queue_never_starts(api, term):
    run = runs.queue_run(term)
    assert api.delete(f"{API}runs/{run.pk}/").status_code == 409
    assert api.post(f"{API}runs/{run.pk}/cancel/").data["state"] == "cancelled"
    searching.carry_out(run.pk)
    assert not Timetable.objects.exists()
    assert api.delete(f"{API}runs/{run.pk}/").status_code == 204
    api.patch(f"{API}terms/{term.pk}/", {"name": "Renamed"})
    assert runs.queue_run(term).snapshot == Snapshot.objects.get()


def test_a_run_whose_worker_is_lost_is_queued_again_but_not_for_ever(term):
    runs.queue_run(term)
    assert fall_silent(state="running", attempt=2).state == "queued"
    failed = fall_silent(state="running", attempt=3)
    assert (failed.state, failed.message[:26]) == ("failed", "Its worker stopped 3 times")


def test_a_worker_that_was_given_up_stores_nothing(term):
    island = searching.claim(runs.queue_run(term, seconds=0.5).pk)
    Island.objects.update(attempt=2)
    searching.Attempt(island).search()
    assert (Run.objects.get().state, Timetable.objects.count()) == ("running", 0)


def test_a_run_with_more_islands_than_workers_ends_with_those_that_ran(term):
    run = runs.queue_run(term, seconds=0.3, islands=3)
    first, second = (searching.Attempt(searching.claim(run.pk)) for _ in range(2))
    first.search()
    assert Run.objects.get().state == "running"
    second.search()
    assert (Run.objects.get().state, Timetable.objects.count()) == ("finished", 1)
    assert searching.claim(run.pk) is None


def test_a_run_ends_with_one_island_if_the_other_is_lost(term):
    run = runs.queue_run(term, seconds=0.3, islands=2)
    searching.claim(run.pk)
    searching.carry_out(run.pk)
    assert fall_silent().timetable.score["unplaced"] == 0


def test_islands_take_up_the_best_of_them(term):
    faculty, reports = storing.store_problem(invent_faculty(120).problem), []
    run = runs.queue_run(faculty, islands=2)
    ahead, behind = (searching.Attempt(searching.claim(run.pk)) for _ in range(2))
    study = snapshots.thaw(run.snapshot_id)
    best = solve(study, generations=15, report=reports.append)
    ahead._trade(reports[-1].checkpoint)
    behind._trade(reports[0].checkpoint)
    joined = solve(study, generations=1, immigrant=lambda: behind.immigrant)
    assert joined.placements == best.placements != solve(study, generations=1).placements


def test_a_queued_run_says_what_it_waits_for(api, term):
    def message(run):
        return api.get(f"{API}runs/{run.pk}/").data["message"]

    first, second, third = (runs.queue_run(term, seconds=600) for _ in range(3))
    assert "none is running" in message(first)
    workers.announce("runs")
    assert "to pick it up" in message(first)
    searching.claim(first.pk)
    assert message(second) == f"Waiting for {first} (about 600 s left)."
    assert message(third).endswith(", and then for 1 more run.")


def test_only_so_many_runs_may_wait(api, term):
    statuses = [api.post(f"{API}runs/", {"term": term.pk}).status_code for _ in range(51)]
    assert statuses == [202] * 50 + [409]


def test_a_search_that_fails_says_so(term):
    run = runs.queue_run(term)
    Snapshot.objects.update(digest="damaged")
    Basis.objects.update(content="{", digest="damaged")
    searching.carry_out(run.pk)
    run.refresh_from_db()
    assert run.state == "failed"
    assert "not valid JSON" in run.message


def test_meetings_are_selected_by_teacher_group_room_and_week(api, term, timetable):
    def courses(**names):
        query = {
            kind: name if kind == "week" else getattr(term, f"{kind}s").get(name=name).pk
            for kind, name in names.items()
        }
        meetings = api.get(f"{API}timetables/{timetable.pk}/meetings/", query).data["results"]
        return [meeting["course"]["name"] for meeting in meetings]

    assert courses() == courses(group="7a") == ["Maths", "Maths", "Chemistry", "Chemistry"]
    assert courses(group="7a left") == courses(week=2) == ["Maths", "Maths", "Chemistry"]
    assert courses(teacher="Renée Dahl") == ["Maths", "Maths"]
    assert courses(room="Lab", week=1) == ["Chemistry"]


def test_a_meeting_carries_its_clock_times(api, timetable):
    double = api.get(f"{API}timetables/{timetable.pk}/meetings/?week=1").json()["results"][-1]
    assert (double["starts_at"], double["ends_at"]) == ("09:00:00", "10:35:00")
    assert (double["weeks"], double["week_numbers"]) == ("odd", [1, 3, 5, 7, 9, 11])


@pytest.mark.parametrize(
    "address",
    ["meetings/?week=13", "meetings/?teacher=0", "meetings/?room=x", "export/doc/", "export/sol/"],
)
def test_a_selection_or_format_that_does_not_exist_is_refused(api, timetable, address):
    assert api.get(f"{API}timetables/{timetable.pk}/{address}").status_code == 400


def test_exports_hold_the_timetable(api, timetable):
    address = f"{API}timetables/{timetable.pk}/export"
    table = api.get(f"{address}/csv/?week=1", headers={"Accept": "text/csv"})
    assert table.text.splitlines()[1] == "Maths,Renée Dahl,7a,Monday,1,1,1-12,101"
    assert len(table.text.splitlines()) == 1 + 3
    text = api.get(f"{address}/json/").text
    problem = native.read_problem(text)
    assert score(problem, native.read_placements(text, Index(problem))).complete


def test_editing_the_data_does_not_change_a_timetable(api, term, timetable):
    address = f"{API}timetables/{timetable.pk}/meetings/"
    before = api.get(address).json()
    term.rooms.all().delete()
    term.lessons.all().delete()
    term.courses.filter(name="Maths").update(name="Sums")
    assert api.get(address).json() == before
