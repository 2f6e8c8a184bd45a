"""A table with its columns and rows. Cells are addressed by the meaning of their column."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

from pydantic import ValidationError

from scheduler.basics import InputError, faults
from scheduler.formats.sheets.cells.notation import parse_text
from scheduler.formats.sheets.files.grids import DateCell, ErrorCell, Grid
from scheduler.formats.sheets.report import Cell, Finding, Report
from scheduler.formats.sheets.words import IGNORE

Value = TypeVar("Value")

AMOUNTS = ("per_week", "weekly_hours", "fortnight_hours", "term_hours", "hours")
TIMES = ("day", "date", "periods", "time", "starts_at", "ends_at")
# Several columns may have one of these meanings; their cells are joined.
LISTS = set("teachers teacher_codes groups rooms features tags only exempt parents parts".split())
MAJORITY = 0.8  # of a column's cells, since sums and headings stand among them


def get_column_letter(index: int) -> str:
    letters, number = "", index + 1
    while number:
        number, remainder = divmod(number - 1, 26)
        letters = chr(ord("A") + remainder) + letters
    return letters


@dataclass(eq=False)
class Column:
    index: int
    parts: tuple[str, ...]  # the cells of its header, from the top
    key: str  # names it in the option `layouts`
    values: list[str]  # its cells that are not empty, in rows that have several
    guess: str | None = None  # what the header means, if it is known
    meaning: str = IGNORE
    given_meaning: str | None = None  # what the user has said
    # What the header says of each cell under it, by meaning: the course in a matrix, for example.
    labels: dict[str, str] = field(default_factory=dict)

    @cached_property
    def header(self) -> str:
        return " ".join(" ".join(self.parts).split())

    @property
    def letter(self) -> str:
        return get_column_letter(self.index)

    @cached_property
    def name(self) -> str:
        return f"{self.letter} ({self.header})" if self.header else self.letter

    @property
    def is_given(self) -> bool:
        return self.given_meaning is not None

    @property
    def is_unknown(self) -> bool:
        return self.meaning == IGNORE and not self.guess and not self.is_given

    def holds_mostly(self, predicate: Callable[[str], object], share: float = MAJORITY) -> bool:
        """Whether `predicate` holds for at least `share` of the first cells."""
        sample = self.values[:200]
        return bool(sample) and sum(map(bool, map(predicate, sample))) >= share * len(sample)


@dataclass(eq=False)
class Table:
    grid: Grid
    report: Report
    title_rows: range  # row numbers, like the next two
    header_rows: range
    body_rows: range
    layout: str  # the same for tables with the same headers
    is_exported: bool = False  # from Termweave's own workbook, so no shape is guessed
    kind: str | None = None  # what it lists; None if it is not read
    columns: list[Column] = field(default_factory=list)
    meanings: dict[str, Column | None] = field(default_factory=dict)  # that its rows have
    rows: list["Row"] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.grid.name

    @property
    def header_row(self) -> int:
        """0 if there is no header."""
        return self.header_rows[0] if self.header_rows else 0

    def __contains__(self, meaning: str) -> bool:
        return meaning in self.meanings

    def has_any(self, meanings: Iterable[str]) -> bool:
        return not self.meanings.keys().isdisjoint(meanings)

    def find_columns(self, *meanings: str) -> list[Column]:
        return [column for column in self.columns if column.meaning in meanings]

    def index_meanings(self) -> None:
        """Call it after a change of the columns' meanings, and before the rows are read."""
        self.meanings = {}
        for column in self.columns:
            for meaning in (column.meaning, *column.labels) if column.meaning != IGNORE else ():
                self.meanings.setdefault(meaning, column)

    def ignore(self, meaning: str) -> None:
        for column in self.find_columns(meaning):
            column.meaning = IGNORE
        self.meanings.pop(meaning, None)
        for row in self.rows:
            row.cells.pop(meaning, None)

    def join_columns(self, target: str, sources: tuple[str, ...], separator: str) -> None:
        self.meanings.setdefault(target, next(self.meanings[s] for s in sources if s in self))
        for row in self.rows:
            texts = dict.fromkeys(row.cells.pop(source, "") for source in sources)
            row.cells[target] = separator.join(filter(None, texts))

    def get_column_name(self, meaning: str) -> str:
        column = self.meanings.get(meaning)
        return column.name if column else ""

    def iterate_cells(self, column: Column) -> Iterator[Cell]:
        for number in self.body_rows:
            if text := get_text(self.grid.rows[number - 1], column.index):
                yield Cell(self.name, number, column.name, text)

    def iterate_headers(self, columns: Iterable[Column]) -> Iterator[Cell]:
        return (
            Cell(self.name, self.header_row, column.letter, column.header) for column in columns
        )

    def add_error(self, message: str, meaning: str = "") -> None:
        rows = [*self.header_rows[:1]]
        self.report.errors.append(Finding(message, self.name, rows, self.get_column_name(meaning)))

    def add_remark(self, message: str, *rows: int, meaning: str = "") -> None:
        self.report.add_remark(Finding(message, self.name, [*rows], self.get_column_name(meaning)))


def get_text(cells: list[str], index: int) -> str:
    return cells[index] if index < len(cells) else ""


class Row:
    """Its methods record an error and go on, so that one pass finds all errors."""

    def __init__(self, table: Table, number: int) -> None:
        self.table, self.number, self.has_failed = table, number, False
        self.cells: dict[str, str] = {}
        self.columns: dict[str, Column] = {}  # where they are not the table's, by meaning

    @property
    def raw_cells(self) -> list[str]:
        return self.table.grid.rows[self.number - 1]

    def copy(self) -> "Row":
        row = Row(self.table, self.number)
        row.cells, row.columns = self.cells.copy(), self.columns.copy()
        return row

    def add_text(self, meaning: str, text: str) -> None:
        """A list gets another line. Any other meaning keeps its first text."""
        if not parse_text(text):
            return
        if not (current := self[meaning]):
            self.cells[meaning] = text
        elif meaning in LISTS and text != current:
            self.cells[meaning] = f"{current}\n{text}"

    def __getitem__(self, meaning: str) -> str:
        return self.cells.get(meaning, "")

    def has_any(self, meanings: Iterable[str]) -> bool:
        return any(map(self.cells.get, meanings))

    def read(self, meaning: str, parse: Callable[..., Value], *arguments: Any) -> Value | None:
        """Return None if the cell is empty or faulty."""
        if not (cell := self.cells.get(meaning)):
            return None
        try:
            if isinstance(cell, ErrorCell):
                raise InputError(f"The cell holds the error {cell}.")
            if isinstance(cell, DateCell) and meaning not in ("value", "date"):
                raise InputError(
                    f"The spreadsheet has turned this into the date {cell}. "
                    "Format the column as text, and type it again."
                )
            return parse(cell, *arguments)
        except (InputError, ValidationError) as error:
            self.add_fault(error, meaning)
        return None

    def read_text(self, meaning: str) -> str:
        return str(self.read(meaning, parse_text) or "")

    def select_stated(self, values: Mapping[tuple[str, str], Any]) -> dict[str, Any]:
        """Of `values` by meaning and field, return those that the table has, by field."""
        return {name: value for (meaning, name), value in values.items() if meaning in self.table}

    def get_column_name(self, meaning: str) -> str:
        column = self.columns.get(meaning)
        return column.name if column else self.table.get_column_name(meaning)

    def get_cell(self, meaning: str) -> Cell:
        return Cell(self.table.name, self.number, self.get_column_name(meaning), self[meaning])

    def summarize(self) -> Cell:
        """Return the whole row as one cell."""
        texts = filter(None, self.cells.values())
        return Cell(self.table.name, self.number, "", " | ".join(texts))

    def create_finding(self, message: str, meaning: str = "") -> Finding:
        return Finding(message, self.table.name, [self.number], self.get_column_name(meaning))

    def add_remark(self, message: str, meaning: str = "") -> None:
        self.table.report.add_remark(self.create_finding(message, meaning))

    def add_error(self, message: str, meaning: str = "") -> None:
        self.has_failed = True
        self.table.report.errors.append(self.create_finding(message, meaning))

    def add_fault(self, error: InputError | ValidationError, meaning: str = "") -> None:
        fault = error if isinstance(error, InputError) else faults(error)[0]
        fields = [step for step in fault.path if isinstance(step, str)]
        column = meaning or next((name for name in fields if name in self.table), "")
        self.add_error(str(fault) if column or not fields else f"{fields[-1]}: {fault}", column)

    @contextmanager
    def catch_errors(self, meaning: str = "") -> Iterator[None]:
        try:
            yield
        except (InputError, ValidationError) as error:
            self.add_fault(error, meaning)
