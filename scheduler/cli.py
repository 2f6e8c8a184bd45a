"""The `solve` and `score` commands. They need no database."""

import json
import re
import signal
import sys
import time
from argparse import ArgumentParser, Namespace, _ActionsContainer
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from threading import Event
from typing import Any, TextIO, get_args

from pydantic import ValidationError

from scheduler import formats
from scheduler.basics import InputError, Record, Unsupported, faults, plural
from scheduler.editing.source_placements import resolve_source_placements
from scheduler.formats.printing.pages import By
from scheduler.formats.sheets import Options, PlainOptions
from scheduler.formats.sheets.options import ALTERNATIVE_SEPARATOR
from scheduler.formats.source import Source
from scheduler.presets import PRESET_NAMES
from scheduler.problem import Placement
from scheduler.search.progress import Progress
from scheduler.search.settings import Settings, Strategy
from scheduler.solver import COMPILING_NOTICE, kernels_are_compiled, solve
from scheduler.timetable import Score, score

COMPLETE, INCOMPLETE, BAD_INPUT = 0, 1, 2
MOST_LINES = 20
# The options of spreadsheets that may be given several times, by their field of `Options`.
REPEATED_OPTIONS = {
    "columns": ("--column", "HEADER=MEANING", "such as Hours=term_hours, or D=teachers"),
    "where": ("--where", "HEADER=VALUE", "read only these rows"),
    "answers": ("--answer", "QUESTION=ANSWER", "as the question prints it"),
    "header_rows": ("--header-row", "[SHEET=]N", "where the header is; 0 if there is none"),
    "cells": ("--cell", "[SHEET!]D12=TEXT", "read this text in that cell"),
    "skip_rows": ("--skip-row", "[SHEET!]N", "leave that row out"),
    "skip": ("--skip", "SHEET", "leave that sheet out"),
}
TYPES: dict[str, Callable[[str], object]] = {"integer": int, "number": float, "string": str.lower}


def main(arguments: list[str], program: str = "termweave") -> int:
    options = _parser(program).parse_args(arguments)
    started = time.monotonic()
    try:
        result: Score = options.command(options)
    except (InputError, OSError) as error:
        cause = f"{error.filename}: {error.strerror}." if isinstance(error, OSError) else error
        _say(str(cause), sys.stderr)
        if isinstance(error, Unsupported):
            _say("Add --skip-unsupported to go on without that.", sys.stderr)
        return BAD_INPUT
    seconds = round(time.monotonic() - started, 2)
    _say(_as_json(result, seconds) if options.json else _as_text(result, seconds), sys.stdout)
    return COMPLETE if result.complete else INCOMPLETE


def _say(text: str, stream: TextIO) -> None:
    """Names from a file neither steer the terminal nor fail on its encoding."""
    text = re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", lambda code: ascii(code[0])[1:-1], text)
    encoding = stream.encoding or "utf-8"
    print(text.encode(encoding, "backslashreplace").decode(encoding), file=stream)


def _parser(program: str) -> ArgumentParser:
    parser = ArgumentParser(prog=program)
    commands = parser.add_subparsers(required=True)
    solving = commands.add_parser("solve", description="Build a timetable for a problem file.")
    scoring = commands.add_parser("score", description="Score a timetable, rule by rule.")
    for command, run in ((solving, _solve), (scoring, _score)):
        command.set_defaults(command=run)
        about = f"the problem, or several spreadsheets: .{', .'.join(formats.PROBLEM_EXTENSIONS)}"
        command.add_argument("files", nargs="+", metavar="file", help=about)
        _add_sheet_options(command.add_argument_group("spreadsheets"))
        command.add_argument(
            "--preset",
            choices=PRESET_NAMES,
            type=str.lower,
            help="the starting rules; by default chosen from the data, unless the file has its own",
        )
        command.add_argument("--json", action="store_true", help="print one JSON object")
        command.add_argument(
            "--skip-unsupported", action="store_true", help="go on without what cannot be honoured"
        )
    scoring.add_argument("solution", help=f"a timetable: .{', .'.join(formats.PLACEMENT_READERS)}")
    solving.add_argument("--output", help=f"write the timetable: .{', .'.join(formats.WRITERS)}")
    solving.add_argument("--by", choices=get_args(By), help="whose grids to print")
    start = solving.add_mutually_exclusive_group()
    start.add_argument("--start-from", metavar="TIMETABLE", help="repair it, moving few meetings")
    start.add_argument(
        "--keep-times", action="store_true", help="likewise, for the timetable in the files"
    )
    advanced = solving.add_argument_group("advanced")
    for name, schema in Settings.schemas().items():
        _add_setting(advanced if name in Strategy.model_fields else solving, name, schema)
    return parser


def _add_sheet_options(parser: _ActionsContainer) -> None:
    for name, schema in PlainOptions.schemas().items():
        if name != "keep_missing":  # there is no term to keep anything of
            _add_setting(parser, name, schema)
    for field, (flag, metavar, about) in REPEATED_OPTIONS.items():
        parser.add_argument(flag, dest=field, action="append", metavar=metavar, help=about)


def _add_setting(parser: _ActionsContainer, name: str, schema: dict[str, Any]) -> None:
    about, default = schema["description"], schema["default"]
    if schema["type"] == "boolean":
        parser.add_argument(_option(name), action="store_true", help=about)
    else:
        parser.add_argument(
            _option(name),
            type=TYPES[schema["type"]],
            choices=schema.get("enum"),
            metavar=None if schema["type"] == "string" else "N",
            help=about if default is None else f"{about} Default: {default}.",
        )


def _option(setting: str) -> str:
    if setting in REPEATED_OPTIONS:
        return REPEATED_OPTIONS[setting][0]
    return f"--{setting}".replace("_", "-")


def _given(options: Namespace, record: type[Record], **more: Any) -> dict[str, Any]:
    """Those of a record's fields that the user has set, checked."""
    values = {name: getattr(options, name, None) for name in record.model_fields} | more
    given = {name: value for name, value in values.items() if value is not None}
    try:
        record(**given)
    except ValidationError as error:
        fault = faults(error)[0]
        raise InputError(f"{_option(str(fault.path[0]))}: {fault}") from error
    return given


def _solve(options: Namespace) -> Score:
    given = _given(options, Settings)
    source = _read_source(options)
    problem = source.problem
    if options.output:
        formats.check_writable(options.output, problem)
    if options.start_from:
        given["start_from"] = formats.read_placements(options.start_from, problem)
    elif options.keep_times:
        given["start_from"] = _get_source_placements(source)
    elif source.placements:
        _say(
            "The files hold a timetable, which is not used. Add --keep-times to keep it.",
            sys.stderr,
        )
    if not kernels_are_compiled():
        _say(COMPILING_NOTICE, sys.stderr)
    with _progress_bar() as report, _stop_on_interrupt() as cancel:
        timetable = solve(problem, report=report, cancel=cancel, **given)
    if options.output:
        formats.write_timetable(options.output, timetable, options.by)
    return timetable.score


def _score(options: Namespace) -> Score:
    problem = _read_source(options).problem
    return score(problem, formats.read_placements(options.solution, problem))


def _read_source(options: Namespace) -> Source:
    names = ("columns", "where", "answers", "header_rows", "cells")
    mappings = {name: _parse_pairs(name, getattr(options, name) or ()) or None for name in names}
    source = formats.read_source(
        *options.files,
        skip_unsupported=options.skip_unsupported,
        preset=options.preset,
        **_given(options, Options, **mappings),
    )
    if source.problem.notes:
        _say(source.problem.notes, sys.stderr)
    return source


def _parse_pairs(field: str, arguments: Iterable[str]) -> dict[str, str]:
    pairs: dict[str, str] = {}
    for argument in arguments:
        has_free_value = field in ("where", "cells")
        key, separator, value = (
            argument.partition("=") if has_free_value else argument.rpartition("=")
        )
        if not separator and field != "header_rows":
            flag, metavar, _ = REPEATED_OPTIONS[field]
            raise InputError(f"{flag}: “{argument}” must be written as {metavar}.")
        is_alternative = field == "where" and key in pairs
        pairs[key] = pairs[key] + ALTERNATIVE_SEPARATOR + value if is_alternative else value
    return pairs


def _get_source_placements(source: Source) -> Sequence[Placement]:
    if not source.placements:
        raise InputError("--keep-times: The files hold no timetable.")
    kept, conflicts = resolve_source_placements(source.problem, source.placements)
    for conflict in conflicts:
        _say(conflict.reason, sys.stderr)
    return kept


@contextmanager
def _stop_on_interrupt() -> Iterator[Event]:
    """The first Ctrl-C keeps the best timetable so far; a second one quits."""
    cancel = Event()

    def stop(*_: object) -> None:
        cancel.set()
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    earlier = signal.signal(signal.SIGINT, stop)
    try:
        yield cancel
    finally:
        signal.signal(signal.SIGINT, earlier)


@contextmanager
def _progress_bar() -> Iterator[Callable[[Progress], None]]:
    if not sys.stderr.isatty():
        yield lambda progress: None
        return
    from rich import console, progress  # only a terminal pays for this import

    with progress.Progress(console=console.Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Starting", total=1)
        yield lambda now: bar.update(
            task, completed=now.fraction, description=f"{now.unplaced} unplaced, cost {now.soft:g}"
        )


def _as_json(result: Score, seconds: float) -> str:
    summary = result.model_dump(include={"meetings", "unplaced", "hard", "soft", "reasons"})
    rules = [rule.model_dump(exclude={"violations"}) for rule in result.rules if rule.units]
    return json.dumps({**summary, "seconds": seconds, "rules": rules})


def _as_text(result: Score, seconds: float) -> str:
    verdict = "Complete" if result.complete else "Incomplete"
    lines = [
        f"{verdict}: {result.meetings - result.unplaced} of {plural(result.meetings, 'meeting')} "
        f"placed, {plural(result.hard, 'hard violation')}, soft cost {result.soft:.10g} "
        f"({seconds:.1f} s)."
    ]
    costly = sorted((rule for rule in result.rules if rule.cost), key=lambda rule: -rule.cost)
    for section in (result.reasons, [f"{r.cost:8.6g}  {r.sentence}" for r in costly]):
        lines += [f"  {line}" for line in section[:MOST_LINES]]
        if len(section) > MOST_LINES:
            lines.append(f"  ... and {len(section) - MOST_LINES} more; --json lists them all.")
    return "\n".join(lines)
