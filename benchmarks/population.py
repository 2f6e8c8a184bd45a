"""Does the population earn its keep? Four ways to spend the same time, on the same seeds.

python -m benchmarks.population CTT_FOLDER [--seconds 30] [--seeds 5]

An independent checker judges every timetable.
"""

from argparse import ArgumentParser
from pathlib import Path
from statistics import fmean, stdev
from tempfile import TemporaryDirectory

from benchmarks import check_ctt, check_fet
from benchmarks.fet import DEBIAN_EXAMPLES, TOLERANCE, termweave
from benchmarks.log import RESULTS, Log

UNIVERSITIES = ["comp03", "comp05", "comp06", "comp12", "comp20", "comp21"]
SCHOOLS = ["Lom_high_school_2007-2008", "highschool-Ancona"]
# Each way's options, and the number of runs that share the time. The best of those counts.
WAYS: dict[str, tuple[list[str], int]] = {
    "default": ([], 1),
    "no crossover": (["--crossover-rate=0"], 1),
    "one chromosome": (["--population=1"], 1),
    "one, restarted": (["--population=1"], 5),
}


def checked_cost(file: Path, *options: str) -> float:
    with TemporaryDirectory() as folder:
        is_ctt = file.suffix == ".ctt"
        output = Path(folder, "out.sol" if is_ctt else "out.xml")
        claimed = termweave("solve", file, "--threads=1", f"--output={output}", *options)
        if not claimed["complete"]:
            return float("inf")
        cost: float = (check_ctt.cost if is_ctt else check_fet.judge)(file, output)
    if abs(cost - claimed["soft"]) > TOLERANCE:
        raise SystemExit(f"{file.name}: the checker gives {cost}, not {claimed['soft']}.")
    return cost


def best_of(file: Path, way: str, seconds: float, seed: int) -> float:
    options, runs = WAYS[way]
    seeds = range(seed * runs, (seed + 1) * runs)
    return min(
        checked_cost(file, *options, f"--seconds={seconds / runs}", f"--seed={own}")
        for own in seeds
    )


def summarise(files: list[Path], seeds: range, results: Log) -> None:
    def costs(some: list[Path], way: str) -> list[float]:
        return [results[f"{file.stem} {seed} {way}"]["soft"] for file in some for seed in seeds]

    print(f"\n{'':28}", *(f"{way:>15}" for way in WAYS))
    for file in files:
        print(f"{file.stem:28}", *(f"{fmean(costs([file], way)):15.1f}" for way in WAYS))
    for suffix in (".ctt", ".fet"):
        some = [file for file in files if file.suffix == suffix]
        for way in list(WAYS)[1:]:
            pairs = zip(costs(some, "default"), costs(some, way), strict=True)
            gains = [round(other - default, 2) for default, other in pairs]
            error = stdev(gains) / len(gains) ** 0.5
            print(
                f"{suffix}: the default is {fmean(gains):.1f} ± {error:.1f} "
                f"lower than {way}; it wins {sum(gain > 0 for gain in gains)}, "
                f"ties {gains.count(0)} and loses {sum(gain < 0 for gain in gains)}."
            )


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--fet-folder", type=Path, default=DEBIAN_EXAMPLES)
    parser.add_argument("--seconds", type=float, default=30)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--results", type=Path, default=RESULTS)
    options = parser.parse_args()
    files = [options.folder / f"{name}.ctt" for name in UNIVERSITIES]
    files += [
        next(options.fet_folder.resolve().glob(f"FET-*-official/**/{name}.fet")) for name in SCHOOLS
    ]
    results = Log(options.results / f"population-{options.seconds:g}s.jsonl")
    for seed in range(options.seeds):
        for file in files:
            for way in WAYS:
                if (name := f"{file.stem} {seed} {way}") not in results:
                    results.add(name, {"soft": best_of(file, way, options.seconds, seed)})
                    print(f"{name:50} {results[name]['soft']:g}", flush=True)
    summarise(files, range(options.seeds), results)


if __name__ == "__main__":
    main()
