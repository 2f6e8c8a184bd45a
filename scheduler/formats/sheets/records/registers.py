"""The courses, teachers, groups or rooms of an import, found by the way that people name them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any, Generic, TypeVar

from scheduler.basics import InputError, folded, listing
from scheduler.problem.records import Named

NamedRecord = TypeVar("NamedRecord", bound=Named)

# Cyrillic letters that look like Latin ones in either case.
HOMOGLYPHS = str.maketrans("авекмнорстухіё", "abekmhopctyxie")


def get_full_name(record: Named) -> str:
    return f"{record.name} ({record.code})" if record.code else record.name


def normalize_name(name: str) -> str:
    """The result is the same for names that differ only in spacing, case, dots or alphabet."""
    filler = r"[\s.,_'’()«»‐-―-]"
    parts = re.split(rf"(?<=\d){filler}+(?=\d)", folded(name))  # 1-11 is not 11-1
    return "-".join(re.sub(filler, "", part) for part in parts).translate(HOMOGLYPHS) or name


class Register(Generic[NamedRecord]):
    def __init__(
        self, model: type[NamedRecord], stored: Iterable[NamedRecord], same: Mapping[str, str]
    ) -> None:
        self.model, self.noun, self._same = model, model.__name__.lower(), same
        self.records: dict[str, NamedRecord] = {}
        self.named: dict[str, list[str]] = defaultdict(list)  # ids by name
        self._by_code: dict[str, str] = {}
        self._by_full_name: dict[str, str] = {}
        self._spellings: dict[str, str] = {}  # the first name, by its normal form
        self.merged: dict[str, str] = {}  # spellings that were taken for another name
        self.similar: dict[str, str] = {}  # names that could be another, and were asked about
        self.mentioned: set[str] = set()
        for record in stored:
            self._add(record)

    def _add(self, record: NamedRecord) -> None:
        if old := self.records.get(record.id):
            self.named[old.name].remove(old.id)
            self._by_full_name.pop(get_full_name(old), None)
        self.records[record.id] = record
        self.named[record.name].append(record.id)
        if not self.named.get(self._spellings.get(key := normalize_name(record.name), "")):
            self._spellings[key] = record.name
        if record.code:
            self._by_code[record.code] = self._by_full_name[get_full_name(record)] = record.id

    def has_name(self, name: str) -> bool:
        name = self._same.get(name, name)
        return bool(self.named.get(name)) or name in self._by_full_name

    def find(self, name: str) -> str | None:
        """Find an id by name, by name and code as in “Dahl (17)”, by code, or by spelling."""
        if name in self._same:
            return self._find_exactly(self._same[name])
        if key := self._find_exactly(name):
            return key
        spelling = self._spellings.get(normalize_name(name), "")
        if key := self._find_exactly(spelling):
            self.merged[name] = spelling
        return key

    def _find_exactly(self, name: str) -> str | None:
        namesakes = self.named.get(name, [])
        if namesakes[1:]:
            if uncoded := [key for key in namesakes if not self.records[key].code]:
                return uncoded[0]
            choices = [f"“{get_full_name(self.records[key])}”" for key in namesakes]
            raise InputError(
                f"Several {self.noun}s have this name. Write {listing(choices, last='or')}."
            )
        return (
            namesakes[0] if namesakes else self._by_full_name.get(name) or self._by_code.get(name)
        )

    def get_reference(self, key: str) -> str:
        """Return the shortest text by which `find` finds the record."""
        record = self.records[key]
        return get_full_name(record) if self.named[record.name][1:] else record.name

    def require(self, name: str) -> str:
        if not (key := self.find(name)):
            raise InputError(f"There is no {self.noun} “{name}”.")
        self.mentioned.add(key)
        return key

    def enter(self, name: str, code: str = "", is_listed: bool = False, **fields: Any) -> str:
        """Find the record or create it, and give it `fields`. A code outranks a name.

        In a list of such records each row is one, so a name there is no reference to another.
        """
        name, written = str(name if code else self._same.get(name, name)), name
        if code or is_listed:
            key = self._by_code.get(code) or self._find_unclaimed(name, code)
        else:
            key = self.find(written)
        if key is None:
            key = f"+{len(self.records)}" if (code or name) in self.records else code or name
            self._add(self.model(id=key, name=name or code, code=code, **fields))
        elif code or is_listed or fields:
            self._update(self.records[key], name, code, is_listed, fields)
        self.mentioned.add(key)
        return key

    def _find_unclaimed(self, name: str, code: str) -> str | None:
        """Find a stored namesake that only now gets its code, or whose code the sheet lacks."""
        namesakes = self.named.get(name, [])
        uncoded = [key for key in namesakes if not self.records[key].code]
        if not code and uncoded:
            return uncoded[0]
        spare = [key for key in (uncoded if code else namesakes) if key not in self.mentioned]
        return spare[0] if len(spare) == len(namesakes) == 1 else None

    def _update(
        self, old: NamedRecord, name: str, code: str, is_listed: bool, fields: dict[str, Any]
    ) -> None:
        if old.id in self.mentioned and is_listed:
            raise InputError(
                f"{get_full_name(old)} is listed twice. Give namesakes their own codes."
            )
        if old.id in self.mentioned and code and name:
            if normalize_name(name) != normalize_name(old.name):
                raise InputError(f"The code {code} is also that of “{old.name}”.")
            name = old.name
        if code or is_listed:
            fields = {"name": name or old.name, "code": code or old.code, **fields}
        self.change(old.id, **fields)

    def change(self, key: str, **fields: Any) -> None:
        old = self.records[key]
        if any(getattr(old, name) != value for name, value in fields.items()):
            self._add(self.model(**dict(old) | fields))


def find_lookalikes(records: Iterable[NamedRecord]) -> list[list[NamedRecord]]:
    """Return sets that may be one record, the one to keep first. Codes tell namesakes apart."""
    alike = defaultdict(list)
    for record in records:
        alike[normalize_name(record.name)].append(record)
    return [
        sorted(similar, key=lambda record: not record.code)
        for similar in alike.values()
        if similar[1:] and not all(record.code for record in similar)
    ]
