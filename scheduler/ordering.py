"""Natural order of names, for whatever people read: 7a sorts before 10a, in any letter case."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any, TypeVar

from natsort import natsort_keygen

from scheduler.basics import folded

Key = TypeVar("Key")

_get_natsort_key = natsort_keygen()


@lru_cache(maxsize=2**15)
def get_natural_key(name: str) -> tuple[Any, str]:
    """The name itself breaks ties, so the order does not depend on the input's."""
    return _get_natsort_key(folded(name)), name


def sort_names(names: Iterable[str]) -> list[str]:
    return sorted(names, key=get_natural_key)


def sort_labels(labels: Mapping[Key, str]) -> dict[Key, str]:
    return dict(sorted(labels.items(), key=lambda item: get_natural_key(item[1])))
