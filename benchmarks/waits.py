"""Time what a user waits for: every page, endpoint, import, export and command.

python -m benchmarks.waits [MEETINGS ...]

Each size is a faculty from the demo's generator, with a seed that nothing was tuned on. A figure is
the median of three repeats; the first call follows in brackets where it took much longer.
"""

import os
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.server import MANAGE, Server, serving
from scheduler.demo import invent_faculty
from scheduler.formats import native

SEED = 2027
EXAMPLE = Path(__file__).parents[1] / "examples" / "school.json"
KINDS = ("time-slots", "courses", "teachers", "groups", "rooms", "lessons", "rules", "special-days")
DATA_PAGES = [
    *"/ /account/ /users/ /users/1/ /terms/new/ /terms/import/ /terms/template/ /health/".split(),
    *(
        f"/terms/1/{kind}/{page}"
        for kind in KINDS
        for page in ("", "?q=a", "1/", "1/delete/", "new/")
    ),
    *(
        f"/terms/1/{page}"
        for page in """? edit/ copy/ delete/ import/ findings/ rules/kinds/ time-slots/week/
        groups/1/split/ lessons/?sort=teachers__name teachers/1/availability/ groups/1/availability/
        rooms/1/availability/ choices/teachers/?q=a choices/meetings/?q=a
        rules/new/?kind=consecutive&covers=meetings""".split()
    ),
]
DRAFT_PAGES = """? ?teacher ?room costs/ quality/ quality/?of=teachers quality/?of=rooms compare/
    unplaced/ unplaced/1/ export/ rename/ publish/"""
PUBLISHED_PAGES = "? group/1/ teacher/1/ room/1/ free-rooms/ versions/ changes/ hours/ links/"
ENDPOINTS = """terms/ terms/1/findings/ runs/ runs/1/ timetables/ timetables/1/
    timetables/1/meetings/ timetables/1/meetings/?group=1 timetables/1/meetings/1/starts/
    timetables/1/meetings/1/rooms/ timetables/1/meetings/1/offers/?day=1&period=1
    timetables/1/conflicts/ timetables/1/quality/ timetables/1/compare/?before=2
    timetables/1/publish/ teachers/1/availability/ rule-kinds/ schema/ publications/
    dated-changes/ shares/ terms/1/hours/ schedule/?group=1 schedule/?teacher=1 schedule/?room=1
    schedule/?term=1 schedule/subjects/?term=1"""
EXPORTS = """terms/1/export/json/ terms/1/export/xlsx/ timetables/1/export/json/
    timetables/1/export/csv/ timetables/1/export/xlsx/ timetables/1/export/pdf/
    timetables/1/export/pdf/?by=wall timetables/1/export/pdf/?group=1 schedule/export/ics/?group=1
    schedule/export/ics/?room=1 schedule/export/csv/?term=1"""


def seconds_of(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


class Timings(defaultdict[str, list[str]]):
    """For each thing that is timed, a figure for each size."""

    def __init__(self) -> None:
        super().__init__(list)

    def note(self, name: str, figure: str) -> None:
        self[name].append(figure)
        print(f"{figure:>14}  {name}", file=sys.stderr, flush=True)

    def once(self, name: str, action: Callable[[], object]) -> None:
        self.note(name, f"{seconds_of(action):.3f}")

    def repeat(self, name: str, action: Callable[[], object]) -> None:
        first, usual = seconds_of(action), median(seconds_of(action) for _ in range(3))
        self.note(name, f"{usual:.3f}" + (f" ({first:.2f})" if first > 2 * usual + 0.1 else ""))


def faculty_file(folder: Path, meetings: int) -> Path:
    file = folder / "faculty.json"
    file.write_text(native.write_problem(invent_faculty(meetings, SEED).problem), encoding="utf-8")
    return file


def command(*arguments: object) -> float:
    """Returns its peak memory in MB."""
    with subprocess.Popen([*MANAGE, *map(str, arguments)], stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"{arguments} failed.")
    return usage.ru_maxrss / 1024


def time_commands(timings: Timings, file: Path) -> None:
    output = file.with_name("timetable.json")
    timings.once(
        "solve --first",
        partial(command, "solve", file, "--first", "--seconds=120", f"--output={output}"),
    )
    timings.once("score", partial(command, "score", file, output))
    timings.note("MB at the peak of solve", f"{command('solve', file, '--seconds=15'):.0f}")


def time_generating(timings: Timings, server: Server, file: Path) -> None:
    timings.once("import of JSON", partial(server.upload, file))
    server.post("special-days/", term=1, first_day=server.get("terms/1/")["ends_on"])

    def until_complete() -> None:
        run = server.post("runs/", term=1, seconds=120)["id"]
        next(seen for seen in server.watch(run) if seen["unplaced"] == 0)

    timings.once("from Generate to a complete timetable", until_complete)
    server.post("runs/1/cancel/")
    timings.once("from Stop to the stored timetable", lambda: list(server.watch(1)))
    timings.once("POST timetables/1/copy/", partial(server.post, "timetables/1/copy/"))
    timings.once("POST timetables/1/publish/", partial(server.post, "timetables/1/publish/"))


def time_reading(timings: Timings, server: Server) -> None:
    server.open("/")  # which signs in
    pages = [*DATA_PAGES, "/runs/1/", *(f"/timetables/1/{own}" for own in DRAFT_PAGES.split())]
    for path in (*pages, *(f"/published/1/{own}" for own in PUBLISHED_PAGES.split())):
        timings.repeat(f"page {path.rstrip('?')}", partial(server.open, path))
    for path in (*(f"{kind}/?term=1" for kind in KINDS), *ENDPOINTS.split(), *EXPORTS.split()):
        timings.repeat(f"GET {path}", partial(server.fetch, path))


def time_changing(timings: Timings, server: Server) -> None:
    def post(path: str, **data: object) -> None:
        timings.once(f"POST {path}", partial(server.post, path, **data))

    placed = server.get("timetables/1/meetings/")["results"][::10]
    holds = [
        partial(server.fetch, f"timetables/1/meetings/{own['meeting']}/starts/") for own in placed
    ]
    timings.note("the slowest held meeting of every tenth", f"{max(map(seconds_of, holds)):.3f}")
    post("timetables/1/moves/", moves=[{"meeting": placed[0]["meeting"]}])
    timings.once("page after that", partial(server.open, "/timetables/1/"))
    post("timetables/1/undo/")
    first = server.get("schedule/?group=1")["results"][0]
    post("dated-changes/", term=1, meeting=first["meeting"], date=first["date"], is_cancelled=True)
    post("timetables/1/lock/", group=1)
    post("timetables/1/unlock/", group=1)
    slots = [[own["day"], own["period"]] for own in server.get("time-slots/")["results"]]
    closed = {"slots": [own for own in slots if own[0] == placed[-1]["day"]]}
    teacher = placed[-1]["teachers"][0]["id"]
    post("rules/", term=1, kind="unavailable", covers="teachers", only=[teacher], parameters=closed)
    timings.once("page after that rule", partial(server.open, "/timetables/1/"))
    timings.once("findings after that rule", partial(server.fetch, "terms/1/findings/"))
    post("lessons/", term=1, course=1, teachers=[1])
    timings.once("page after that lesson", partial(server.open, "/timetables/1/"))
    timings.once("findings after that lesson", partial(server.fetch, "terms/1/findings/"))
    timings.once("repairing that teacher's day", partial(server.generate, 1, start_from=1))
    post("timetables/1/refresh/")


def time_workbooks(timings: Timings, server: Server, file: Path) -> None:
    file.write_bytes(server.fetch("terms/1/export/xlsx/"))
    timings.once("preview of its workbook", partial(server.upload, file, preview="true"))
    timings.once("import of its workbook", partial(server.upload, file))
    timings.once("import into the term", partial(server.upload, file, "terms/1/import/"))
    dates = {name: server.get("terms/1/")[name] for name in ("starts_on", "ends_on")}
    timings.once("POST terms/1/copy/", partial(server.post, "terms/1/copy/", name="Copy", **dates))
    timings.once("DELETE terms/1/", partial(server.fetch, "terms/1/", method="DELETE"))


def main() -> None:
    timings, sizes = Timings(), sys.argv[1:] or ["200", "2000", "20000"]
    with TemporaryDirectory() as cache:
        os.environ["NUMBA_CACHE_DIR"] = cache
        timings.repeat("solve on a tiny file", partial(command, "solve", EXAMPLE, "--first"))
        for meetings in map(int, sizes):
            with TemporaryDirectory() as name, serving(folder := Path(name)) as server:
                server.add_user()
                time_commands(timings, file := faculty_file(folder, meetings))
                time_generating(timings, server, file)
                time_reading(timings, server)
                time_changing(timings, server)
                time_workbooks(timings, server, folder / "faculty.xlsx")
    for name, figures in {"Seconds, by meetings": sizes, **timings}.items():
        print(f"{name:58}", *(f"{own:>14}" for own in figures))


if __name__ == "__main__":
    main()
