"""A cache that whoever has just made a thing can fill, so that nobody reads it back."""

from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import Generic, TypeVar

Thing = TypeVar("Thing")


class Recent(Generic[Thing]):
    def __init__(self, size: int) -> None:
        self._box: Callable[[Hashable], list[Thing]] = lru_cache(size)(lambda key: [])

    def get(self, key: Hashable, make: Callable[[], Thing]) -> Thing:
        if not (box := self._box(key)):
            box.append(make())
        return box[0]
