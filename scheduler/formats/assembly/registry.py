"""The named records of one kind, with the unique codes that a Problem requires."""

from collections import defaultdict
from typing import Any, Generic, TypeVar

from scheduler import limits
from scheduler.basics import folded
from scheduler.formats.assembly.notes import Notes
from scheduler.problem.records import Named

NamedRecord = TypeVar("NamedRecord", bound=Named)

MAX_LABEL_LENGTH = limits.NAME_LENGTH - 10  # leaves room for a numeric suffix
DUPLICATE_ID = "These records are declared twice, and the first declaration was used: {items}."
UNDECLARED = "These short names are used but not declared, and became new records: {items}."
DUPLICATE_LABEL = "These records share a name or short name, so a number was added to it: {items}."


class Registry(Generic[NamedRecord]):
    def __init__(self, record_type: type[NamedRecord], notes: Notes) -> None:
        self.records: dict[str, NamedRecord] = {}
        self._record_type, self._notes = record_type, notes
        self._identities: set[tuple[bool, str]] = set()
        self._declared_ids: dict[str, list[str]] = defaultdict(list)  # by folded id

    def add(self, record_id: str, name: str = "", code: str = "", **fields: Any) -> str:
        """Add a record, and return `record_id`. A blank name defaults to the code, then the id."""
        if record_id not in self.records:
            self._declared_ids[folded(record_id)].append(record_id)
        return self._create(record_id, name, code, fields)

    def _create(self, record_id: str, name: str, code: str, fields: dict[str, Any]) -> str:
        name, code = (name or code or record_id)[:MAX_LABEL_LENGTH], code[:MAX_LABEL_LENGTH]
        if record_id in self.records:
            self._notes.add(DUPLICATE_ID, name)
            return record_id
        label = unique_label = code or name
        suffix = 1
        while (bool(code), unique_label) in self._identities:
            suffix += 1
            unique_label = f"{label} ({suffix})"
        self._identities.add((bool(code), unique_label))
        if suffix > 1:
            self._notes.add(DUPLICATE_LABEL, unique_label)
        fields |= {"name": name, "code": unique_label} if code else {"name": unique_label}
        self.records[record_id] = self._record_type(id=record_id, **fields)
        return record_id

    def ensure(self, code: str) -> str:
        """Add a record whose id, name and code are `code`, unless it exists."""
        if code in self.records:
            return code
        if self._declared_ids:
            self._notes.add(UNDECLARED, code)
        return self._create(code, "", code, {})

    def resolve_case(self, record_id: str) -> str:
        """The declared id that equals `record_id` in any letter case, if there is exactly one."""
        matches = self._declared_ids.get(folded(record_id), ())
        return matches[0] if len(matches) == 1 else record_id
