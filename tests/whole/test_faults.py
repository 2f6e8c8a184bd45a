"""Real servers, workers, Redis and PostgreSQL, which are killed, frozen and restored."""

import re
import shlex
import signal
import subprocess
import time

import psutil
import pytest

from benchmarks.server import MANAGE, OPENER, Server, serving
from tests.paths import ROOT, SCHOOL
from tests.whole.conftest import eventually

QUICK = {"TERMWEAVE_SILENCE_SECONDS": "4", "TERMWEAVE_THREADS": "1"}
MANUAL = (ROOT / "docs" / "deployment.md").read_text()


def until(server, run, condition):
    return next(seen for seen in server.watch(run["id"], 120) if condition(seen))


def has_ended(run):
    return run["state"] not in ("queued", "running")


def alive(processes):
    return [own for own in processes if own.is_running() and own.status() != psutil.STATUS_ZOMBIE]


def expect_to_go_on(server, before):
    seen = list(server.watch(before["id"], 120))
    assert (seen[-1]["state"], seen[-1]["unplaced"]) == ("finished", 0)
    assert (before["progress"] - min(run["progress"] for run in seen)) * before["seconds"] <= 5
    assert server.get("timetables/")["count"] == 1


def test_a_run_goes_on_when_its_worker_is_killed(tmp_path):
    with serving(tmp_path, "--demo", **QUICK) as server:
        server.add_user()
        before = until(
            server, server.post("runs/", term=1, seconds=10), lambda r: r["progress"] > 0.7
        )
        for worker in psutil.Process(server.process.pid).children():
            worker.kill()
        expect_to_go_on(server, before)


def test_a_run_goes_on_when_the_whole_server_is_killed(tmp_path):
    with serving(tmp_path, "--demo", **QUICK) as first:
        first.add_user()
        before = until(
            first, first.post("runs/", term=1, seconds=10), lambda r: r["progress"] > 0.7
        )
        workers = psutil.Process(first.process.pid).children()
        first.process.kill()
        eventually(lambda: not alive(workers))
    with serving(tmp_path, "--demo", **QUICK) as second:
        second.token = first.token
        expect_to_go_on(second, before)
        assert second.get("terms/")["count"] == 2


def test_ctrl_c_leaves_no_process_behind(tmp_path):
    with serving(tmp_path, "--demo") as server:
        server.add_user()
        until(server, server.post("runs/", term=1, seconds=600), lambda run: run["generation"])
        workers = psutil.Process(server.process.pid).children(recursive=True)
        server.process.send_signal(signal.SIGINT)
        assert (server.process.wait(30), len(workers)) == (0, 2)
        eventually(lambda: not alive(workers))


def test_a_run_that_keeps_killing_its_worker_fails(tmp_path):
    with serving(tmp_path, "--demo", "--no-workers", **QUICK) as server:
        server.add_user()
        run, count = (
            server.post("runs/", term=1, seconds=600),
            "print(Island.objects.get().attempt)",
        )
        for attempt in (1, 2, 3):
            worker = server.start_worker()
            eventually(
                lambda n=attempt: server.manage("shell", "-v0", "-c", count).strip() == str(n)
            )
            worker.kill()
        server.start_worker()
        failed = until(server, run, has_ended)
    assert (failed["state"], failed["message"][:26]) == ("failed", "Its worker stopped 3 times")


def test_redis_may_be_stopped_frozen_or_emptied(tmp_path, broker):
    def generate():
        started = time.monotonic()
        run = server.post("runs/", term=1, seconds=0.5)
        assert time.monotonic() - started < 5
        assert b"Sign in" in OPENER.open(f"{server.address}/login/").read()
        return run

    with serving(tmp_path, "--demo", "--no-workers", REDIS_URL=broker.url, **QUICK) as server:
        server.add_user()
        lost = generate()
        broker.client.flushall()
        server.start_worker()
        assert until(server, lost, has_ended)["state"] == "finished"
        freeze, thaw = (
            lambda s=own: broker.process.send_signal(s) for own in (signal.SIGSTOP, signal.SIGCONT)
        )
        for fail, recover in ((broker.stop, broker.start), (freeze, thaw)):
            fail()
            waiting = generate()
            assert "does not answer" in waiting["message"]
            assert server.health()["broker"] is False
            recover()
            assert until(server, waiting, has_ended)["state"] == "finished"
        assert server.get("timetables/")["count"] == 3


def test_islands_on_redis_and_postgresql_outlive_a_worker_and_edits(tmp_path, broker, postgres_url):
    variables = {"REDIS_URL": broker.url, "DATABASE_URL": postgres_url, **QUICK}
    with serving(tmp_path, "--demo", "--no-workers", **variables) as server:
        server.add_user()
        run = server.post("runs/", term=1, seconds=12, islands=3)
        for message in broker.client.lrange("runs", 0, -1):  # each is delivered twice
            broker.client.lpush("runs", message)
        doomed, _ = (server.start_worker("--queue", "runs") for _ in range(2))
        offers = "print(Island.objects.exclude(seconds=0).count())"
        eventually(lambda: server.manage("shell", "-v0", "-c", offers).strip() == "2")
        server.post("lessons/", term=1, course=1)
        doomed.kill()
        done = until(server, run, has_ended)
        assert (done["state"], done["unplaced"], server.get("timetables/")["count"]) == (
            "finished",
            0,
            1,
        )
        assert server.get("timetables/1/conflicts/") == {
            "is_out_of_date": True,
            "conflicts": [],
            "unplaced": 1,
        }

        server.start_worker("--queue", "short-jobs")
        other = server.upload(SCHOOL)["id"]
        long = until(server, server.post("runs/", term=1, seconds=3600), lambda r: r["generation"])
        queued = server.post("runs/", term=other, seconds=1)
        assert server.generate(1, start_from=1)["unplaced"] == 0
        assert f"Waiting for Run {long['id']}" in server.get(f"runs/{queued['id']}/")["message"]
        server.fetch("terms/1/", method="DELETE")
        assert until(server, queued, has_ended)["state"] == "finished"
        assert [own["term"] for own in server.get("timetables/")["results"]] == [other]
        assert server.health() == {
            "database": True,
            "broker": True,
            "workers": {"runs": 1, "short-jobs": 1},
        }

        secure = server.environment | {"TERMWEAVE_HTTPS": "1", "TERMWEAVE_HOSTS": "a.example"}
        subprocess.run(
            [*MANAGE, "check", "--deploy", "--fail-level", "WARNING"], env=secure, check=True
        )


def everything(server):
    kinds = """terms time-slots special-days courses teachers groups rooms lessons rules runs
        timetables publications dated-changes users tokens"""
    paths = [f"{kind}/" for kind in kinds.split()]
    paths += [
        "schedule/?term=1",
        "timetables/1/meetings/",
        "timetables/1/export/json/",
        "timetables/1/conflicts/",
    ]
    read = {path: server.fetch(path).decode() for path in paths}
    read["feed"] = OPENER.open(server.get("shares/1/")["calendar"]).read().decode()
    # The dump keeps times to the millisecond, and PostgreSQL reorders the keys of JSON.
    return {
        path: sorted(re.split(r"[,{}]", re.sub(r"\.\d+Z", "Z", own))) for path, own in read.items()
    }


@pytest.mark.parametrize("into", ["sqlite", "postgres_url"])
def test_the_manuals_backup_brings_back_everything(tmp_path, request, into):
    [backup], restore = (
        re.findall(rf"^termweave ((?:{verbs}).*)", MANUAL, re.MULTILINE)
        for verbs in ("dumpdata", "migrate|loaddata")
    )
    with serving(tmp_path) as first:
        first.add_user()
        first.upload(SCHOOL)
        first.generate(1, seconds=0.5)
        first.post("timetables/1/moves/", moves=[{"meeting": 1}])
        first.post("timetables/1/publish/", accept_unplaced=True)
        own = first.get("schedule/?term=1")["results"][-1]
        first.post(
            "dated-changes/", term=1, meeting=own["meeting"], date=own["date"], note="Привет"
        )
        first.post("special-days/", term=1, first_day=first.get("terms/1/")["starts_on"])
        first.post("shares/", term=1, noun="group", subject=1)
        before = everything(first)
    (folder := tmp_path / "new").mkdir()
    variables = {} if into == "sqlite" else {"DATABASE_URL": request.getfixturevalue(into)}
    environment = Server.environment_for(folder, variables)
    for command, own in ((backup, first.environment), *((step, environment) for step in restore)):
        subprocess.run([*MANAGE, *shlex.split(command)], env=own, cwd=tmp_path, check=True)
    with serving(folder, "--no-workers", **variables) as second:
        second.token = first.token
        assert everything(second) == before
        assert second.post("timetables/1/undo/")["unplaced"] == 0
        assert second.post("courses/", term=1, name="New")["id"] == 3
