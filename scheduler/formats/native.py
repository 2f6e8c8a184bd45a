"""Termweave's own JSON: a problem, with its placements if the file is a timetable."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from json import JSONDecodeError, JSONDecoder
from typing import Any

from pydantic import ValidationError
from pydantic_core import to_json

from scheduler.basics import InputError, Path, Record, faults
from scheduler.formats.text import at_line
from scheduler.problem import Index, Placement, Problem

VERSION = 1
FILLER = re.compile(r"[\s,:]*")


class Placements(Record):
    placements: tuple[Placement, ...]


def read_problem(text: str) -> Problem:
    with _located(text):
        document = _document(text)
        document.pop("placements", None)
        return Problem.model_validate(document)


def read_placements(text: str, index: Index) -> tuple[Placement, ...]:
    with _located(text):
        document = _document(text)
        if "placements" not in document:
            raise InputError("This file has no placements, so it is not a timetable.")
        placements = Placements(placements=document["placements"]).placements
        index.spots(placements)
        return placements


def write_problem(problem: Problem, **more: Any) -> str:
    fields = problem.model_dump(mode="json", exclude_defaults=True)
    # Even the standard rules are written out, so that the file keeps its meaning if they change.
    fields["rules"] = [rule.model_dump(exclude_defaults=True) for rule in problem.rules]
    return to_json({"version": VERSION, **fields, **more}, indent=1).decode() + "\n"


def write_placements(index: Index, placements: Iterable[Placement]) -> str:
    return write_problem(index.problem, placements=[p.model_dump() for p in placements])


def _document(text: str) -> dict[str, Any]:
    document = json.loads(text, object_pairs_hook=_without_repeats)
    if not isinstance(document, dict) or "version" not in document:
        raise InputError(f'A Termweave file is one JSON object that has "version": {VERSION}.')
    if (version := document.pop("version")) != VERSION:
        raise InputError(f"This Termweave reads version {VERSION}, not {version!r}.", "version")
    return document


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """JSON readers keep the last of two equal keys, which could drop a whole list of rules."""
    fields = dict(pairs)
    if len(fields) < len(pairs):
        seen: set[str] = set()
        for key, _ in pairs:
            if key in seen:
                raise InputError(f"The field “{key}” is given twice in one object.", key)
            seen.add(key)
    return fields


@contextmanager
def _located(text: str) -> Iterator[None]:
    try:
        yield
    except JSONDecodeError as error:
        raise at_line(error.lineno, f"This is not valid JSON: {error.msg}.") from error
    except RecursionError as error:
        raise at_line(1, "The JSON is nested too deeply.") from error
    except ValueError as error:
        fault = faults(error)[0] if isinstance(error, ValidationError) else error
        path = getattr(fault, "path", ())
        field = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in path)
        cause = f"{field[1:]}: {fault}" if field else fault
        raise at_line(_line_of(text, path), cause) from error


def _line_of(text: str, path: Path) -> int:
    """The line of the value at a path, or of the nearest value around it that exists."""
    position = _skip(text, 0)
    for step in path:
        position = next((at for key, at in _members(text, position) if key == step), position)
    return text.count("\n", 0, position) + 1


def _members(text: str, position: int) -> Iterator[tuple[str | int, int]]:
    """The keys and value positions of the object or array at a position."""
    opening, decoder, key = text[position], JSONDecoder(), -1
    position = _skip(text, position + 1)
    while opening in "[{" and text[position] not in "]}":
        key, position = (
            decoder.raw_decode(text, position) if opening == "{" else (key + 1, position)
        )
        position = _skip(text, position)
        yield key, position
        position = _skip(text, decoder.raw_decode(text, position)[1])


def _skip(text: str, position: int) -> int:
    filler = FILLER.match(text, position)
    return filler.end() if filler else position
