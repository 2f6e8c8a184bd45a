"""The main job by API, on real workers and both brokers."""

from benchmarks import check_ctt
from benchmarks.server import serving
from tests.paths import TOY


def upload_run_and_check(server, folder):
    server.add_user()
    run = server.generate(server.upload(TOY)["id"], seconds=1, seed=1)
    assert (run["state"], run["unplaced"], run["hard"]) == ("finished", 0, 0)
    (folder / "toy.sol").write_bytes(server.fetch(f"timetables/{run['timetable']}/export/sol/"))
    assert check_ctt.cost(TOY, folder / "toy.sol") == run["soft"]


def test_a_file_is_solved_on_the_embedded_broker(tmp_path):
    with serving(tmp_path) as server:
        upload_run_and_check(server, tmp_path)
    assert (tmp_path / "data" / "broker.sqlite3").exists()


def test_a_file_is_solved_on_redis(tmp_path, broker):
    with serving(tmp_path, REDIS_URL=broker.url) as server:
        upload_run_and_check(server, tmp_path)
    assert broker.client.info("commandstats")["cmdstat_lpush"]["calls"] >= 1
    assert not (tmp_path / "data" / "broker.sqlite3").exists()


def test_behind_a_proxy_the_first_admins_link_leads_through_it(tmp_path):
    variables = {"TERMWEAVE_HTTPS": "1", "TERMWEAVE_HOSTS": "timetable.example,other.example"}
    with serving(tmp_path, "--no-workers", **variables) as server:
        assert server.setup_link.startswith("https://timetable.example/setup/")
