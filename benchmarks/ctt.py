"""Solve a folder of ITC-2007 files, and have the independent checker judge each result.

python -m benchmarks.ctt FOLDER [--seconds 10] [--threads 1] [--islands N]
"""

import json
import subprocess
from argparse import ArgumentParser, Namespace
from contextlib import ExitStack
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks import check_ctt
from benchmarks.log import RESULTS, Log
from benchmarks.server import MANAGE, Server, serving

# Some published methods give no figure for comp11 and comp15.
COMP_MEAN = [f"comp{number:02}.ctt" for number in range(1, 22) if number not in (11, 15)]


def by_command(file: Path, output: Path, options: Namespace) -> Any:
    settings = [f"--{name}={getattr(options, name)}" for name in ("seconds", "threads", "seed")]
    command = [*MANAGE, "solve", str(file), *settings, f"--output={output}", "--json"]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout)


def by_api(server: Server, file: Path, output: Path, options: Namespace) -> Any:
    run = server.generate(
        server.upload(file)["id"],
        seconds=options.seconds,
        seed=options.seed,
        islands=options.islands,
    )
    output.write_bytes(server.fetch(f"timetables/{run['timetable']}/export/sol/"))
    return run


def judged(file: Path, output: Path, claimed: Any) -> dict[str, Any]:
    verdict: int | str
    try:
        verdict = check_ctt.cost(file.with_suffix(".ctt"), output)
    except check_ctt.Invalid as error:
        verdict = str(error)
    return {"soft": claimed["soft"], "checker": verdict}


def main() -> int:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", default="*ctt", help="a pattern of file names")
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument("--threads", type=int, default=1, help="of each search")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--islands", type=int, help="run by API, on so many workers")
    parser.add_argument("--results", type=Path, default=RESULTS)
    options = parser.parse_args()
    way = f"{options.threads}-threads" + f"-{options.islands}-islands" * bool(options.islands)
    results = Log(options.results / f"ctt-{way}-{options.seconds:g}s-seed-{options.seed}.jsonl")
    files = sorted(options.folder.glob(options.only))
    if not files:
        parser.error(f"{options.folder} has no file like {options.only}")
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory()))
        server = None
        if options.islands:
            threads = {"TERMWEAVE_THREADS": str(options.threads)}
            server = stack.enter_context(serving(folder, "--no-workers", **threads))
            server.add_user()
            for _ in range(options.islands):
                server.start_worker("--queue", "runs")
        for file in files:
            if file.name not in results:
                output = folder / f"{file.name}.sol"
                if server:
                    claimed = by_api(server, file, output, options)
                else:
                    claimed = by_command(file, output, options)
                results.add(file.name, judged(file, output, claimed))
            print(
                "{file:22} {soft:8g}   checker: {checker}".format(**results[file.name]), flush=True
            )
    agreed = sum(results[file.name]["soft"] == results[file.name]["checker"] for file in files)
    print(f"{agreed} of {len(files)} are complete at the cost that the checker gives.")
    if all(name in results for name in COMP_MEAN):
        print(f"Comp mean: {fmean(results[name]['soft'] for name in COMP_MEAN):.1f}")
    return 0 if agreed == len(files) else 1


if __name__ == "__main__":
    raise SystemExit(main())
