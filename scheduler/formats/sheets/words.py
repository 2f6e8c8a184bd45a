"""Lookup in the word lists of `languages/`, which have a file for each language."""

import re
import tomllib
import unicodedata
from functools import cache, lru_cache
from importlib.resources import files

from scheduler.basics import folded

IGNORE = "ignore"  # the meaning of a column that is not read

_UNDECOMPOSED = str.maketrans({"ł": "l", "đ": "d", "ı": "i", "ё": "е", "أ": "ا", "إ": "ا"})
_LATIN_DIACRITICS = re.compile(r"(?<=[a-z])[\u0300-\u036f]+")


@cache
def load_words() -> dict[str, dict[str, list[str]]]:
    """Return the words of all languages by topic and meaning, with the English ones first."""
    words: dict[str, dict[str, list[str]]] = {}
    paths = files(__package__).joinpath("languages").iterdir()
    for path in sorted(paths, key=lambda path: (path.name != "en.toml", path.name)):
        for topic, meanings in tomllib.loads(path.read_text(encoding="utf-8")).items():
            for meaning, names in meanings.items():
                words.setdefault(topic, {}).setdefault(meaning, []).extend(names)
    return words


@cache
def get_column_names() -> dict[str, str]:
    """Return the header that Termweave writes for each meaning."""
    return {meaning: names[0] for meaning, names in load_words()["columns"].items()}


def strip_punctuation(text: str) -> str:
    """Keep only letters and digits, in one case."""
    return re.sub(r"[\W_]", "", folded(text))


@lru_cache(maxsize=2**15)
def get_word_key(text: str) -> str:
    """The key ignores case, spaces, punctuation and Latin diacritics."""
    if not text.isascii():
        decomposed = unicodedata.normalize("NFD", folded(text).translate(_UNDECOMPOSED))
        text = _LATIN_DIACRITICS.sub("", decomposed)
    return strip_punctuation(text) or text.strip()


@cache
def _index_topic(topic: str) -> dict[str, str]:
    meanings = load_words()[topic].items()
    return {get_word_key(word): meaning for meaning, words in meanings for word in words}


@lru_cache(maxsize=2**15)
def find_meaning(topic: str, text: str) -> str | None:
    return _index_topic(topic).get(get_word_key(text))


@cache
def build_word_pattern(meaning: str) -> str:
    """Return a regular expression for the words of `meaning` in `others`, without a final dot."""
    stems = {word.rstrip(".") for word in load_words()["others"][meaning]}
    words = sorted(stems, key=lambda word: (-len(word), word))
    return f"(?i:{'|'.join(map(re.escape, words))})"
