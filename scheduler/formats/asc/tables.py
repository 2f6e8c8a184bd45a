"""aSc's tables: one element for each row, with its values in attributes."""

import re
from collections.abc import Iterator
from contextlib import AbstractContextManager
from functools import lru_cache

from scheduler.basics import InputError
from scheduler.formats.assembly.values import locate_errors, normalize_text
from scheduler.formats.xml_parsing import Element, get_line, get_local_name

MASK = re.compile("[01]{1,64}")
UNSET_VALUES = ("", "*")


@lru_cache(maxsize=4096)
def _parse_list(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(normalize_text, text.split(",")))))


@lru_cache(maxsize=256)
def _parse_masks(text: str, attribute: str) -> tuple[str, ...]:
    for mask in (masks := _parse_list(text)):
        if not MASK.fullmatch(mask):
            raise InputError(f"The {attribute} must be a mask such as 10, and not “{mask}”.")
    return masks


class Row:
    def __init__(self, element: Element, read_attributes: set[str]) -> None:
        self._element, self._read_attributes = element, read_attributes
        self.location = f"line {get_line(element)}"

    def get_text(self, attribute: str) -> str:
        self._read_attributes.add(attribute)
        return normalize_text(self._element.get(attribute, ""))

    def get_id(self) -> str:
        if row_id := self.get_text("id"):
            return row_id
        raise InputError(f"<{get_local_name(self._element)}> has no id.")

    def get_list(self, attribute: str) -> tuple[str, ...]:
        """The distinct values of a comma-separated list."""
        self._read_attributes.add(attribute)
        return _parse_list(self._element.get(attribute, ""))

    def get_masks(self, attribute: str) -> tuple[str, ...]:
        """Alternative masks, each with a digit for every day, week or term."""
        self._read_attributes.add(attribute)
        return _parse_masks(self._element.get(attribute, ""), attribute)

    def locate_errors(self) -> AbstractContextManager[None]:
        return locate_errors(self.location)


class Tables:
    """Records which attributes are read, so that the others can be reported."""

    def __init__(self, root: Element) -> None:
        self.options = root.get("options", "")
        self._elements: dict[str, list[Element]] = {}
        for table in root:
            self._elements.setdefault(get_local_name(table), []).extend(table)
        self._read_attributes: dict[str, set[str]] = {}

    def __contains__(self, name: str) -> bool:
        return name in self._elements

    def get_rows(self, name: str) -> list[Row]:
        read_attributes = self._read_attributes.setdefault(name, set())
        return [Row(element, read_attributes) for element in self._elements.get(name, ())]

    def list_unread(self) -> Iterator[str]:
        """Each table with rows that was not read, and the filled attributes of the others."""
        for name, elements in sorted(self._elements.items()):
            if name not in self._read_attributes:
                yield from [f"<{name}>"] * bool(elements)
                continue
            pairs = (pair for element in elements for pair in element.items())
            filled = {str(attribute) for attribute, value in pairs if value not in UNSET_VALUES}
            if unread := sorted(filled - self._read_attributes[name]):
                yield f"<{name}> ({', '.join(unread)})"
