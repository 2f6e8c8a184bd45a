"""A term while sheets are read into it: what it had, and what they have said so far."""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from functools import cached_property
from typing import Any

from scheduler.formats.sheets.cells.notation import parse_list
from scheduler.formats.sheets.records.registers import Register
from scheduler.formats.sheets.report import Report
from scheduler.formats.sheets.shapes.table import Row, Table
from scheduler.problem import Course, Group, Lesson, Placement, Problem, Room, Teacher, TimeSlot
from scheduler.rules import Rule
from scheduler.slots import PeriodNumbering, Slot

MODELS = {"courses": Course, "teachers": Teacher, "groups": Group, "rooms": Room}


def create_registers(problem: Problem, same: dict[str, dict[str, str]]) -> dict[str, Register[Any]]:
    return {
        kind: Register(model, getattr(problem, kind), same.get(kind, {}))
        for kind, model in MODELS.items()
    }


class Draft:
    def __init__(self, stored: Problem, tables: Sequence[Table], report: Report) -> None:
        """`stored` may lack time slots."""
        self.stored, self.tables, self.report, self.options = stored, tables, report, report.options
        self.details: dict[str, Any] = {}  # the term's name, dates and so on, where they are new
        self.time_slots: Sequence[TimeSlot] = stored.time_slots
        # Where the sheets give the periods: the slot's period, by day and the sheets' number.
        self.numbered_periods: dict[Slot, int] | None = None
        self.period_length: timedelta | None = None  # by which minutes are counted in periods
        self.registers = create_registers(stored, self.options.same)
        self.home_rooms: dict[str, tuple[str, ...]] = {}  # by group
        self.lessons: Sequence[Lesson] = stored.lessons
        self.placements: list[Placement] = []
        self.refs: dict[str, Lesson] = {}
        self.rules: list[Rule] = list(stored.rules)
        self.sources: dict[object, Row] = {}  # by a rule's identity, or a kind and an id

    def get_detail(self, name: str) -> Any:
        return self.details.get(name, getattr(self.stored, name))

    @property
    def week_count(self) -> int:
        return int(self.get_detail("weeks"))

    @cached_property
    def numbering(self) -> PeriodNumbering:
        """Use it only once the time slots are final."""
        return PeriodNumbering(self.time_slots, self.get_detail("first_period_number"))

    def has_table(self, kind: str) -> bool:
        return any(table.kind == kind for table in self.tables)

    def iterate_rows(self, *kinds: str) -> Iterator[Row]:
        return (row for table in self.tables if table.kind in kinds for row in table.rows)

    def read_list(self, row: Row, meaning: str, kind: str = "") -> list[str]:
        """A cell that is the name of a record of `kind` is not split."""
        if kind and self.registers[kind].has_name(row[meaning]):
            return [row[meaning]]
        return row.read(meaning, parse_list, self.options.separators) or []
