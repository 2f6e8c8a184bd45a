"""Classifies a term's rooms as ordinary or special, and its room needs likewise."""

import re
import tomllib
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache, cached_property, lru_cache
from importlib.resources import files
from typing import TYPE_CHECKING

from scheduler.basics import folded

if TYPE_CHECKING:
    from scheduler.problem.records import Lesson, Room, RoomNeed


class RoomCatalog:
    def __init__(self, rooms: Sequence["Room"], lessons: Sequence["Lesson"]) -> None:
        self.rooms = {room.id: room for room in rooms}
        self._lessons = lessons
        self.is_ordinary_need = cache(self._has_ordinary_candidate)

    @cached_property
    def special_room_ids(self) -> frozenset[str]:
        """The rooms whose type, or else name, denotes a gym, a lab or the like.

        A type that the word lists lack is special if a lesson requests it and another type has
        more rooms.
        """
        needs = (need for lesson in self._lessons for need in lesson.room_needs)
        requested_types = {folded(need.type) for need in needs} - {""}
        type_counts = Counter(folded(room.type) for room in self.rooms.values())
        highest_count = max(type_counts.values(), default=0)
        rare_types = {name for name in requested_types if type_counts[name] < highest_count}

        def is_special(room: "Room") -> bool:
            if category := classify_text(room.type):
                return category == "special"
            return classify_text(room.name) == "special" or folded(room.type) in rare_types

        return frozenset(room.id for room in self.rooms.values() if is_special(room))

    @cached_property
    def ordinary_rooms(self) -> list["Room"]:
        rooms = self.rooms.values()
        return [room for room in rooms if not room.parts and room.id not in self.special_room_ids]

    def _has_ordinary_candidate(self, need: "RoomNeed") -> bool:
        """Whether an ordinary room meets `need`, and `need` does not name a special room."""
        if need.is_part:
            return False
        named_ids = frozenset(need.rooms)
        if named_ids & self.special_room_ids and named_ids not in self._building_room_ids:
            return False
        return any(meets_need(room, need) for room in self.ordinary_rooms)

    @cached_property
    def _building_room_ids(self) -> set[frozenset[str]]:
        """A need that lists all rooms of a building requests the building, not its gym."""
        room_ids = defaultdict(set)
        for room in self.rooms.values():
            if room.building:
                room_ids[folded(room.building)].add(room.id)
        return set(map(frozenset, room_ids.values()))


def meets_need(room: "Room", need: "RoomNeed") -> bool:
    """Whether `room` has the type, features and seats of `need`, and is among its named rooms."""
    return (
        (not need.rooms or room.id in need.rooms)
        and folded(need.type) in ("", folded(room.type))
        and (room.capacity is None or room.capacity >= (need.seats or 0))
        and {*map(folded, need.features)} <= {*map(folded, room.features)}
    )


@lru_cache(maxsize=4096)
def classify_text(text: str) -> str | None:
    """The first category of `room_words.toml` that has a word of `text`."""
    words = _normalize_text(text)
    patterns = _load_patterns().items() if words else ()
    return next((category for category, pattern in patterns if pattern.search(words)), None)


@cache
def _load_patterns() -> dict[str, re.Pattern[str]]:
    source = files(__package__).joinpath("room_words.toml").read_text(encoding="utf-8")
    return {
        category: re.compile(
            "|".join(
                _build_pattern(f"*{entry}*" if language == "zh" else entry)
                for language, entries in languages.items()
                for entry in entries
            )
        )
        for category, languages in tomllib.loads(source).items()
    }


def _build_pattern(entry: str) -> str:
    start = "" if entry.startswith("*") else r"\b"
    end = "" if entry.endswith("*") else r"\b"
    return f"{start}{re.escape(_normalize_text(entry))}{end}"


def _normalize_text(text: str) -> str:
    """The words of `text` in lower case, without accents, digits or punctuation."""
    characters = unicodedata.normalize("NFD", folded(text))
    unaccented = "".join(char for char in characters if not unicodedata.combining(char))
    return " ".join(re.findall(r"[^\W\d_]+", unaccented))
