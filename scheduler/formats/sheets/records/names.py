"""The lists of teachers, groups or rooms in the cells of lessons.

Each way of joining names is decided once, on the evidence of all cells.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from typing import Any

from scheduler.basics import folded, listing
from scheduler.formats.sheets.cells.notation import ExactText, parse_list
from scheduler.formats.sheets.cells.patterns import (
    LETTER,
    is_placeholder,
)
from scheduler.formats.sheets.records.registers import Register
from scheduler.formats.sheets.report import Report
from scheduler.formats.sheets.shapes.table import Row
from scheduler.formats.sheets.words import build_word_pattern, find_meaning

Splits = dict[str, list[str]]  # a text, and the names that it may stand for


class NameLists(ABC):
    doubtful_separator: str  # that may also be a part of one name

    def __init__(
        self, kind: str, rows: Iterable[Row], register: Register[Any], report: Report
    ) -> None:
        self.kind, self.register, self.report = kind, register, report
        self.rows: dict[str, list[Row]] = {}  # by their cell
        for row in rows:
            if row[kind]:
                self.rows.setdefault(row[kind], []).append(row)
        self.names: Splits = {cell: [cell] for cell in self.rows}  # by cell
        self.joint_cells: set[str] = set()  # whose rooms are all used at once
        separators = report.options.separators
        plain = separators.replace(self.doubtful_separator, "")
        self._apply({text: parse_list(text, plain) for text in self._get_open_texts()})
        self._apply(self._propose(re.compile("[،؛]").split))  # Arabic; a known name may hold them
        self._split_names(has_separator=self.doubtful_separator in separators)
        self._drop_placeholders()

    @abstractmethod
    def _split_names(self, has_separator: bool) -> None:
        """`has_separator` says whether the user's separators include `doubtful_separator`."""

    def _get_open_texts(self) -> list[str]:
        """A quoted name, and one that the term or a list has, is never split."""
        texts = (text for names in self.names.values() for text in names)
        return [
            text
            for text in dict.fromkeys(text for text in texts if not isinstance(text, ExactText))
            if not self.register.has_name(text)
        ]

    def _apply(self, splits: Splits) -> None:
        for cell, names in self.names.items():
            parts = (
                [name] if isinstance(name, ExactText) else splits.get(name, [name])
                for name in names
            )
            self.names[cell] = list(dict.fromkeys(name for names in parts for name in names))

    def _propose(self, split: Callable[[str], list[str]]) -> Splits:
        splits = {text: [part.strip() for part in split(text)] for text in self._get_open_texts()}
        return {text: parts for text, parts in splits.items() if parts[1:] and all(parts)}

    def _get_lone_names(self) -> set[str]:
        return {
            folded(name) for names in (*self.names.values(), self.register.named) for name in names
        }

    def _confirm(
        self, pattern: str, splits: Splits, assumed: str | None, is_joint: bool = False
    ) -> None:
        """Apply `splits` if the user agrees. `is_joint` lets rooms be needed together."""
        if not splits:
            return
        text, parts = next(iter(splits.items()))
        quoted = listing([f"“{part}”" for part in parts])
        effects = {"split": f"“{text}” stands for {quoted}."}
        if is_joint and self.kind == "rooms":
            effects = {
                "split": f"The lesson takes all of {quoted} at once.",
                "either": f"The lesson takes one of {quoted}.",
            }
        cells = [cell for cell, names in self.names.items() if not splits.keys().isdisjoint(names)]
        answer = self.report.ask(
            f"{self.kind}-{pattern}",
            f"Is “{text}” one name or several?"
            if parts[1:]
            else f"Is “{text}” the same as {quoted}?",
            (self.rows[cell][0].get_cell(self.kind) for cell in cells),
            effects | {"keep": f"“{text}” is a name of its own."},
            assumed,
        )
        if answer != "keep":
            self._apply(splits)
        if answer == "split" and is_joint:
            self.joint_cells.update(cells)

    def _split_conjunctions(self, is_whole_name: Callable[[str], bool]) -> None:
        signs = self._propose(lambda text: re.split("[&+＋]", text))
        if self.kind != "teachers":  # “R&D” is one name
            signs = {text: complete_suffixes(parts) for text, parts in signs.items()}
            lone_names = self._get_lone_names()
            signs = {
                text: parts
                for text, parts in signs.items()
                if all(is_whole_name(part) or folded(part) in lone_names for part in parts)
            }
        self._confirm("joined", signs, "split", is_joint=True)
        words = self._propose(split_at_conjunctions)
        lone_names = self._get_lone_names()
        evident = {
            text: parts
            for text, parts in words.items()
            if all(map(is_whole_name, parts)) or not lone_names.isdisjoint(map(folded, parts))
        }
        self._confirm("joined", evident, "split", is_joint=True)

    def _is_placeholder(self, text: str) -> bool:
        is_vacant = self.kind == "teachers" and find_meaning("others", text) == "nobody"
        return is_vacant or is_placeholder(text) or text == "0"

    def _drop_placeholders(self) -> None:
        placeholders = {text for text in self._get_open_texts() if self._is_placeholder(text)}
        for cell, names in self.names.items():
            for name in placeholders.intersection(names):
                for row in self.rows[cell]:
                    row.add_remark(f"“{name}” is read like an empty cell.", self.kind)
        self._apply({text: [] for text in placeholders})


def split_at_conjunctions(text: str) -> list[str]:
    """They count in lower case only, since Dan and E are names too."""
    word = build_word_pattern("conjunction").replace("(?i:", "(?:")
    return re.split(rf"\s(?:{word}|AND)\s", text)


def complete_suffixes(names: list[str]) -> list[str]:
    """“7a, b” is 7a and 7b."""
    completed = names[:1]
    for name in names[1:]:
        match = re.fullmatch(rf"(\d+[ -]?){LETTER}", completed[-1])
        is_suffix = len(name) == 1 and name.isalpha() and not isinstance(name, ExactText)
        completed.append(match[1] + name if match and is_suffix else name)
    return completed
