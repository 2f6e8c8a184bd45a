"""People's names that may stand for other names: longer forms, short forms and lists."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from scheduler.basics import folded
from scheduler.formats.sheets.records.registers import normalize_name

MAX_WORDS = 12

Words = tuple[str, ...]


def find_similar_names(
    new_names: Sequence[str], known_names: Iterable[str]
) -> dict[str, list[str]]:
    """Return, for some of `new_names`, the other names that it may stand for."""
    by_words: dict[Words, str] = {}
    by_sorted_words: dict[Words, str] = {}
    by_initials: dict[tuple[str, Words], list[str]] = defaultdict(list)
    for name in (*known_names, *new_names):
        if len(name) > 1 and by_words.setdefault(words := _get_words(name), name) == name:
            by_sorted_words.setdefault(_sort_words(words), name)
            for surname in (
                set(words[:1] + words[-1:]) if all(len(word) > 1 for word in words) else ()
            ):
                by_initials[surname, tuple(word[0] for word in words if word != surname)].append(
                    name
                )
    contained = {name: _find_contained(_get_words(name), by_words) for name in new_names}
    # If “Berg” is within “Ada Berg” and “Bo Berg”, it is not known whom it means.
    counts = Counter(parts[0] for parts in contained.values() if len(parts) == 1)
    similar = {}
    for name, parts in contained.items():
        words = _get_words(name)
        surnames, initials = (
            [w for w in words if len(w) > 1],
            tuple(w for w in words if len(w) == 1),
        )
        reordered = by_sorted_words.get(_sort_words(words), name)
        full_names = (
            by_initials.get((surnames[0], initials), []) if initials and len(surnames) == 1 else []
        )
        if parts[1:] or (parts and counts[parts[0]] == 1):
            similar[name] = parts
        elif normalize_name(reordered) != normalize_name(name):
            similar[name] = [reordered]
        elif len(full_names) == 1:
            similar[name] = full_names
    return similar


def _get_words(name: str) -> Words:
    return tuple(re.findall(r"[\w'’-]+", folded(name)))[:MAX_WORDS]


def _sort_words(words: Words) -> Words:
    """The order of initials counts, and that of the other words does not."""
    return (
        *sorted(word for word in words if len(word) > 1),
        *(word for word in words if len(word) == 1),
    )


def _find_contained(words: Words, names: dict[Words, str]) -> list[str]:
    """Return the longest of `names` that stand within `words`, from left to right."""
    found, start = [], 0
    while start < len(words):
        stops = range(len(words) - (start == 0), start, -1)
        stop = next((stop for stop in stops if words[start:stop] in names), None)
        found += [names[words[start:stop]]] if stop else []
        start = stop or start + 1
    return found
