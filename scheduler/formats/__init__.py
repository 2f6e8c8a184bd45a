"""Files to and from problems and timetables. A file's extension picks its format."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, TypeVar

from scheduler import limits
from scheduler.basics import InputError
from scheduler.formats import ctt, fet, native, sheets, sol, table
from scheduler.formats.printing.pages import By, Layout
from scheduler.formats.school_exports import read_xml_source
from scheduler.formats.source import Source
from scheduler.formats.text import decode
from scheduler.formats.untis import read_gpu_files
from scheduler.presets import PresetName
from scheduler.presets.imports import add_starting_rules
from scheduler.problem import Index, Placement, Problem
from scheduler.timetable import Timetable

FilePath = str | PathLike[str]
Format = TypeVar("Format")


class Writer(NamedTuple):
    write: Callable[[Index, Iterable[Placement], Layout], str | bytes]
    media_type: str
    check_fits: Callable[[Index], None] = lambda index: None


def _as_data(write: Callable[[Index, Iterable[Placement]], str]) -> Callable[..., str]:
    return lambda index, placements, _layout: write(index, placements)


def _printed(name: str) -> Callable[..., bytes]:
    """Only a command that prints should wait for its library to load."""
    module = f"{__name__}.printing.{name}"
    return lambda *given: bytes(getattr(import_module(module), f"write_{name}")(*given))


PROBLEM_READERS: dict[str, Callable[[bytes, bool], Problem]] = {
    "fet": fet.read_problem,
    "ctt": lambda data, _: ctt.read_ctt(decode(data)),
    "ectt": lambda data, _: ctt.read_ctt(decode(data)),
    "json": lambda data, _: native.read_problem(decode(data)),
}
SHEET_EXTENSIONS = ("csv", "xlsx", "xls", "ods")
SCHOOL_PROGRAM_EXTENSIONS = ("xml", "txt")  # the exports of aSc Timetables and Untis
PROBLEM_EXTENSIONS = (*SHEET_EXTENSIONS, *SCHOOL_PROGRAM_EXTENSIONS, *PROBLEM_READERS)
PLACEMENT_READERS: dict[str, Callable[[bytes, Index], tuple[Placement, ...]]] = {
    "xml": fet.read_placements,
    "sol": lambda data, index: sol.read_placements(decode(data), index),
    "json": lambda data, index: native.read_placements(decode(data), index),
}
WRITERS = {
    "csv": Writer(_as_data(table.write_placements), "text/csv"),
    "json": Writer(_as_data(native.write_placements), "application/json"),
    "sol": Writer(_as_data(sol.write_placements), "text/plain", sol.check_fits),
    "xml": Writer(_as_data(fet.write_placements), "application/xml", fet.check_fits),
    "pdf": Writer(_printed("pdf"), "application/pdf"),
    "xlsx": Writer(_printed("workbook"), sheets.MEDIA_TYPE),
}


def _get_extension(name: FilePath) -> str:
    return Path(name).suffix[1:].lower()


def is_sheet(name: FilePath) -> bool:
    return _get_extension(name) in SHEET_EXTENSIONS


def has_report(name: FilePath) -> bool:
    """Whether reading the file takes choices, which an import shows before it stores anything."""
    return _get_extension(name) in (*SHEET_EXTENSIONS, *SCHOOL_PROGRAM_EXTENSIONS)


def contents(files: Sequence[tuple[str, BinaryIO]]) -> list[tuple[str, bytes]]:
    """The names and bytes of one whole problem, or of any number of spreadsheets or GPU files."""
    if len(files) > limits.FILES:
        raise InputError(f"At most {limits.FILES} files go together.")
    read = []
    for name, file in files:
        with _naming(name):
            _format_of(name, dict.fromkeys(PROBLEM_EXTENSIONS))
            are_gpu_files = all(_get_extension(other) == "txt" for other, _ in files)
            if files[1:] and not is_sheet(name) and not are_gpu_files:
                raise InputError("It holds a whole term, so it cannot go with other files.")
            read.append((name, _content(file)))
    return read


def parse_problem(name: str, data: bytes, skip_unsupported: bool = False) -> Problem:
    with _naming(name):
        return _format_of(name, PROBLEM_READERS)(data, skip_unsupported)


def read_with_report(
    files: Sequence[sheets.File],
    options: sheets.Options,
    stored: Problem | None = None,
    remembered: sheets.Options | None = None,
) -> sheets.Reading:
    """Read files for which `has_report` holds. Only spreadsheets go into a `stored` problem."""
    name, data = files[0]
    if is_sheet(name):
        return sheets.read_sheets(files, options, stored, remembered)
    if _get_extension(name) == "txt":
        source = read_gpu_files(files, options.encoding or None)
    else:
        with _naming(name):
            source = read_xml_source(data, options.encoding or None)
    reading = sheets.Reading(sheets.Report(options), source.problem, source.placements)
    for note in source.problem.notes.splitlines():
        reading.report.add_remark(sheets.Finding(note))
    return reading


def read_source(
    *paths: FilePath,
    skip_unsupported: bool = False,
    preset: PresetName | None = None,
    **options: Any,
) -> Source:
    """Like `read_problem`, with the placements that the files hold."""
    with ExitStack() as stack:
        files = contents([(str(path), stack.enter_context(open(path, "rb"))) for path in paths])
    name, data = files[0]
    allowed = {"encoding"} if has_report(name) else set()
    if not is_sheet(name) and options.keys() - allowed:
        raise InputError(
            f"{name}: The option {min(options.keys() - allowed)} is only for spreadsheets."
        )
    if has_report(name):
        source = _get_source(read_with_report(files, sheets.Options(**options)))
    else:
        problem = parse_problem(name, data, skip_unsupported)
        has_placements = _get_extension(name) == "json" and b'"placements"' in data
        source = Source(problem, read_placements(name, problem) if has_placements else (), True)
    problem, _, warnings = add_starting_rules(source.problem, preset, source.has_rules)
    notes = "\n".join(filter(None, [problem.notes, *warnings]))
    return source._replace(problem=problem.model_copy(update={"notes": notes}))


def _get_source(reading: sheets.Reading) -> Source:
    report, problem = reading.report, reading.problem
    if report.open_questions:
        raise sheets.OpenQuestions(report.open_questions)
    if problem is None:
        raise InputError("\n".join(map(str, report.errors)))
    if reading.sheets:
        assumptions = [question for question in report.questions if question.is_assumed]
        remarks = (*reading.find_ignored_columns(), *report.remarks, *reading.lookalikes)
        notes = filter(None, [problem.notes, *map(str, (*remarks, *assumptions, *report.warnings))])
        problem = problem.model_copy(update={"notes": "\n".join(notes)})
    return Source(problem, reading.placements, reading.has_rules)


def read_problem(*paths: FilePath, skip_unsupported: bool = False, **options: Any) -> Problem:
    """One file, or several spreadsheets with their options. Its notes say what was left out.

    With `skip_unsupported`, that may be what a FET file asks for in vain. Files with no rules of
    their own get those of a `preset`, which by default is chosen from the data.
    """
    return read_source(*paths, skip_unsupported=skip_unsupported, **options).problem


def read_placements(path: FilePath, problem: Problem) -> tuple[Placement, ...]:
    with open(path, "rb") as file, _naming(path):
        return _format_of(path, PLACEMENT_READERS)(_content(file), Index(problem))


def check_writable(path: FilePath, problem: Problem) -> None:
    """Find out before a search, and not after it, that its result cannot be written."""
    with _naming(path):
        _format_of(path, WRITERS).check_fits(Index(problem))
        if Path(path).is_dir() or not Path(path).parent.is_dir():
            raise InputError("This must name a file in a folder that exists.")


def write_timetable(path: FilePath, timetable: Timetable, by: By | None = None) -> None:
    """`by` says whose grids a PDF or a workbook holds."""
    with _naming(path):
        write, index = _format_of(path, WRITERS).write, Index(timetable.problem)
        content = write(index, index.placements(index.spots(timetable.placements)), Layout(by))
    Path(path).write_bytes(content.encode() if isinstance(content, str) else content)


def _format_of(path: FilePath, formats: Mapping[str, Format]) -> Format:
    extension = _get_extension(path)
    if extension not in formats:
        raise InputError(f"The name must end in one of: .{', .'.join(formats)}.")
    return formats[extension]


def _content(file: BinaryIO) -> bytes:
    data = file.read(limits.FILE_BYTES + 1)
    if len(data) > limits.FILE_BYTES:
        raise InputError(f"A file may be at most {limits.FILE_BYTES >> 20} MB.")
    return data


@contextmanager
def _naming(path: FilePath) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        error.args = (f"{path}: {error}",)
        raise
