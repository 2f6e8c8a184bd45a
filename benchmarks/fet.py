"""Run FET's examples through `fet-cl` and through Termweave, on one core each.

python -m benchmarks.fet [FOLDER] [--seconds 30] [--parts peer scored first full floor]

`peer` runs fet-cl. Where it completes, `scored` gives its timetable to `score`, and `first` times
`solve --first`. `full` gives `solve` all the seconds. The independent checker judges each complete
timetable. `floor` works out a soft cost that cannot be avoided.
"""

import json
import re
import shutil
import subprocess
import time
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from pathlib import Path
from statistics import fmean, geometric_mean
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks import check_fet
from benchmarks.floors import floor
from benchmarks.log import RESULTS, Log
from benchmarks.server import MANAGE

DEBIAN_EXAMPLES = Path("/usr/share/doc/fet-data/examples")
SLOW = 5  # seconds that FET needs, from which the speeds are compared
TOLERANCE = 0.006  # FET prints totals rounded

Row = dict[str, Any]


def run_peer(file: Path, kept: Path, options: Namespace) -> Row:
    with TemporaryDirectory() as folder:
        command = ["fet-cl", f"--inputfile={file}", f"--outputdir={folder}", "--language=en_US"]
        command += [f"--timelimitseconds={options.seconds}"]
        command += [f"--writetimetables{name}=false" for name in check_fet.UNWANTED_OUTPUTS]
        command += [f"--randomseeds{n}={n + options.seed}" for n in (10, 11, 12, 20, 21, 22)]
        started, said = time.perf_counter(), b""
        with suppress(subprocess.TimeoutExpired):  # it can overrun its own limit
            said = subprocess.run(
                command,
                cwd=folder,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=options.seconds + 5,
                check=False,
            ).stdout
        row: Row = {"seconds": time.perf_counter() - started, "complete": b"successful" in said}
        if row["complete"]:
            [timetable] = Path(folder).rglob("*_activities.xml")
            [conflicts] = Path(folder).rglob("*_soft_conflicts.txt")
            shutil.copy(timetable, kept)
            row["soft"] = float(check_fet.find_all(conflicts, r"^Total soft conflicts: (\S+)")[0])
        return row


def termweave(*arguments: object) -> Row:
    started = time.perf_counter()
    command = [*MANAGE, *map(str, arguments), "--json"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    row = {"seconds": time.perf_counter() - started, "complete": done.returncode == 0}
    if not done.stdout:
        return row | {"error": done.stderr}
    said = json.loads(done.stdout)
    return row | {name: said[name] for name in ("unplaced", "hard", "soft")}


def run_ours(file: Path, kept: Path, options: Namespace, *more: str) -> Row:
    settings = [f"--seconds={options.seconds}", f"--seed={options.seed}", "--threads=1"]
    row = termweave("solve", file, *settings, f"--output={kept}", *more)
    if row["complete"]:
        try:
            row["checker"] = check_fet.judge(file, kept)
        except (check_fet.Invalid, check_fet.NoVerdict) as error:
            row["checker"] = str(error)
    return row


def agrees(figure: object, row: Row) -> bool:
    return row["complete"] and isinstance(figure, float) and abs(figure - row["soft"]) < TOLERANCE


def summarise(names: list[str], logs: dict[str, Log]) -> bool:
    """Print the comparison. False if a checker and the product disagree."""
    peer, first, full, scored = (logs[part] for part in ("peer", "first", "full", "scored"))
    solved = [name for name in names if peer.get(name, {}).get("complete")]
    print(f"\nFET completes {len(solved)} of {len(names)}.")
    wrong = [
        name for name in solved if name in scored and not agrees(peer[name]["soft"], scored[name])
    ]
    print(f"`score` differs from FET on FET's timetables: {wrong or 'none'}")
    for part, log in (("--first", first), ("the full time", full)):
        rows = {name: log[name] for name in names if name in log}
        complete = [name for name, row in rows.items() if row["complete"]]
        refused = [name for name in complete if not agrees(rows[name]["checker"], rows[name])]
        missed = [name for name in solved if name in rows and name not in complete]
        wrong += refused + [name for name, row in rows.items() if "error" in row]
        print(f"With {part}, Termweave completes {len(complete)} of {len(rows)}.")
        print(
            f"  The checker differs: {refused or 'none'}\n  Only FET completes: {missed or 'none'}"
        )
    if slow := [name for name in solved if peer[name]["seconds"] >= SLOW and name in first]:
        gain = geometric_mean(peer[name]["seconds"] / first[name]["seconds"] for name in slow)
        print(f"On the {len(slow)} that take FET {SLOW} s or more, --first is {gain:.1f}x as fast.")
    both = [name for name in solved if full.get(name, {}).get("complete")]
    compare_costs(both, peer, full, logs["floor"])
    return not wrong


def compare_costs(names: list[str], peer: Log, full: Log, floors: Log) -> None:
    worse = [name for name in names if full[name]["soft"] > peer[name]["soft"] + TOLERANCE]
    print(f"Termweave's soft total is above FET's: {worse or 'none'}")
    print(f"{'':40} {'FET':>8} {'ours':>8} {'floor':>8}")
    rows = [
        (name, peer[name]["soft"], full[name]["soft"], floors.get(name, {}).get("soft", 0))
        for name in names
        if peer[name]["soft"]
    ]
    for name, *costs in rows:
        print(f"{Path(name).name:40.40}", *(f"{cost:8.2f}" for cost in costs))
    if rows:
        ours, least = (fmean(row[column] / row[1] for row in rows) for column in (2, 3))
        print(f"On these {len(rows)}, ours is {ours:.2f} of FET's, and the floor {least:.2f}.")
        print(f"{sum(row[2] < row[3] + TOLERANCE for row in rows)} of ours are at the floor.")


def main() -> int:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", default=DEBIAN_EXAMPLES)
    parser.add_argument("--only", default="", help="a regular expression for the paths")
    parser.add_argument("--seconds", type=int, default=30)
    parser.add_argument("--seed", type=int, default=0)
    parts = ["peer", "scored", "first", "full", "floor"]
    parser.add_argument("--parts", nargs="*", choices=parts, default=parts)
    parser.add_argument("--results", type=Path, default=RESULTS)
    options = parser.parse_args()
    found = sorted(options.folder.resolve().glob("FET-*-official/**/*.fet"))
    files = {str(file.relative_to(options.folder.resolve())): file for file in found}
    files = {name: file for name, file in files.items() if re.search(options.only, name)}
    if not files:
        parser.error(f"{options.folder} has no such file under FET-*-official")
    results = options.results / f"fet-{options.seconds}s-seed-{options.seed}"
    logs = {part: Log(results / f"{part}.jsonl") for part in parts}
    for name, file in files.items():
        kept = {part: results / f"{name.replace('/', '_')}.{part}.xml" for part in parts}
        for part in (part for part in options.parts if name not in logs[part]):
            if part == "peer":
                row = run_peer(file, kept[part], options)
            elif part == "floor":
                row = {"soft": floor(file)}
            elif part == "full":
                row = run_ours(file, kept[part], options)
            elif not kept["peer"].exists():
                continue
            elif part == "first":
                row = run_ours(file, kept[part], options, "--first")
            else:
                row = termweave("score", file, kept["peer"])
            logs[part].add(name, row)
            print(f"{file.name:40.40} {part:6} {json.dumps(row)}", flush=True)
    return 0 if summarise(list(files), logs) else 1


if __name__ == "__main__":
    raise SystemExit(main())
