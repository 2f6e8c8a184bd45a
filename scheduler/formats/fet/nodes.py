"""FET's XML, read with errors that name the line."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from functools import cache

from lxml import etree
from pydantic import ValidationError

from scheduler.basics import InputError, faults
from scheduler.formats.text import at_line
from scheduler.formats.xml_parsing import parse_xml

FLAGS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
# These say nothing about the timetable, or only count the elements that follow them.
INERT = re.compile(r"Comments|Permanently_Locked|Number_of_\w+")


@cache
def _plain(tag: str) -> str:
    """One name for a field that versions and constraints spell in several ways."""
    tag = re.sub(r"^(Teacher|Students|Subject|Activity_Tag)_Name$", r"\1", tag)
    tag = re.sub(r"^(?:Preferred_Starting|Preferred|Selected)_(Day|Hour|Room)$", r"\1", tag)
    return tag.replace("Number_Of_", "Number_of_")


class Node:
    def __init__(self, element: "etree._Element") -> None:
        self._element, self.tag = element, str(element.tag)
        self._fields: dict[str, list[etree._Element]] = {}
        for child in element:
            self._fields.setdefault(_plain(str(child.tag)), []).append(child)
        self._read: set[str] = set()

    @classmethod
    def parse(cls, data: bytes, root: str) -> "Node":
        element = parse_xml(data)
        if element.tag != root:
            raise cls(element).error(f"Expected <{root}> here, and not <{element.tag!s}>.")
        return cls(element)

    @property
    def line(self) -> int:
        return self._element.sourceline or 1

    def attribute(self, name: str) -> str:
        return self._element.get(name, "")

    def error(self, cause: object) -> InputError:
        return at_line(self.line, cause)

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Give this node's line to a record's refusal."""
        try:
            yield
        except ValidationError as error:
            fault = faults(error)[0]
            field = next((step for step in reversed(fault.path) if isinstance(step, str)), self.tag)
            raise self.error(f"<{self.tag}>, {field}: {fault}") from error

    def unread(self) -> list[str]:
        return [tag for tag in self._fields if tag not in self._read and not INERT.fullmatch(tag)]

    def _take(self, field: str) -> list["etree._Element"]:
        self._read.add(field)
        return self._fields.get(field, [])

    def nodes(self, field: str) -> list["Node"]:
        return [Node(element) for element in self._take(field)]

    def listed(self, section: str, field: str | None = None) -> list["Node"]:
        """The entries of a list that the file may lack: those of one name, or all."""
        return [Node(e) for whole in self._take(section) for e in whole.iterchildren(field)]

    def names(self, section: str) -> list[str]:
        return [name.text or "" for whole in self._take(section) for name in whole.iter("Name")]

    def texts(self, field: str) -> list[str]:
        return [element.text or "" for element in self._take(field)]

    def text(self, field: str, default: str | None = None) -> str:
        found = self._take(field)
        if found[1:]:
            raise at_line(found[1].sourceline or 1, f"<{self.tag}> has <{field}> twice.")
        if found:
            return found[0].text or ""
        if default is None:
            raise self.error(f"<{self.tag}> has no <{field}>.")
        return default

    def _fault(self, field: str, cause: str) -> InputError:
        elements = self._fields.get(field) or [self._element]
        return at_line(elements[0].sourceline or 1, cause)

    def number(self, field: str, default: int | None = None) -> int:
        text = self.text(field, None if default is None else "").strip()
        if not text and default is not None:
            return default
        if not re.fullmatch(r"[0-9]{1,10}", text):
            raise self._fault(field, f"<{field}> must be a whole number, and not “{text}”.")
        return int(text)

    def percentage(self, field: str) -> float:
        text = self.text(field).strip()
        with suppress(ValueError):
            if 0 <= (percentage := float(text)) <= 100:
                return percentage
        raise self._fault(field, f"<{field}> must be from 0 to 100, like 99.5, and not “{text}”.")

    def flag(self, field: str, default: bool = False) -> bool:
        text = self.text(field, "").strip()
        if text and text.lower() not in FLAGS:
            raise self._fault(field, f"<{field}> must be true or false, and not “{text}”.")
        return FLAGS.get(text.lower(), default)

    def known(self, field: str, names: Collection[str], noun: str) -> str:
        name = self.text(field)
        if name not in names:
            raise self._fault(field, f"There is no {noun} “{name}”.")
        return name

    def all_known(self, field: str, names: Collection[str], noun: str) -> tuple[str, ...]:
        for element in self._take(field):
            if (element.text or "") not in names:
                raise at_line(
                    element.sourceline or 1, f"There is no {noun} “{element.text or ''}”."
                )
        return tuple(dict.fromkeys(self.texts(field)))
