"""Lists of people, whose names may hold commas, titles and conjunctions."""

import re

from scheduler.basics import folded
from scheduler.formats.sheets.cells.notation import parse_list
from scheduler.formats.sheets.cells.patterns import (
    CJK,
    is_chinese_name,
    is_full_name,
    is_title,
)
from scheduler.formats.sheets.records.names import (
    NameLists,
    Splits,
    split_at_conjunctions,
)
from scheduler.formats.sheets.records.similar_names import find_similar_names
from scheduler.formats.sheets.shapes.table import MAJORITY


class TeacherLists(NameLists):
    doubtful_separator = ","

    def _split_names(self, has_separator: bool) -> None:
        self._split_conjunctions(lambda part: bool(part.split()[1:]))
        if has_separator:
            self._split_commas()
        doubtful = self._propose(split_at_conjunctions)  # as in “Ortega y Gasset”
        self._confirm(
            "conjunction",
            {text: parts for text, parts in doubtful.items() if "," not in text},
            None,
        )
        self._drop_numbers()
        spaced = self._propose(str.split).items()
        self._confirm(
            "spaces",
            {text: parts for text, parts in spaced if all(map(is_chinese_name, parts))},
            "split",
        )
        self._split_contained_names()

    def _split_commas(self) -> None:
        """A comma parts two teachers, or a surname from the given name."""
        splits = self._propose(lambda text: _attach_titles(parse_list(text, ",")))
        lone_names = self._get_lone_names()
        pairs = {text: parts for text, parts in splits.items() if len(parts) % 2 == 0}
        self._apply({text: parts for text, parts in splits.items() if text not in pairs})
        lists = {
            text: parts
            for text, parts in pairs.items()
            if all(map(_is_short_name, parts)) or lone_names.issuperset(map(folded, parts))
        }
        self._apply(lists)
        pairs = {text: parts for text, parts in pairs.items() if text not in lists}
        self._confirm("comma", pairs, self._assume_comma(pairs, len(splits) - len(pairs)))
        self._apply(
            {
                text: [", ".join(parts[index : index + 2]) for index in range(0, len(parts), 2)]
                for text, parts in pairs.items()
                if parts[2:]
            }
        )

    def _assume_comma(self, pairs: Splits, list_count: int) -> str | None:
        """Return the evident answer for `pairs`, given `list_count` other lists with commas."""
        names = {
            name
            for names in self.names.values()
            for name in names
            if not self._is_placeholder(name)
        }
        is_usual = sum("," in name for name in names) >= max(3, MAJORITY * len(names))
        full_count = sum(all(map(is_full_name, parts)) for parts in pairs.values())
        # In “Fox, Eve; Roy, Emil”, another sign parts the names.
        has_other_sign = any(cell[1:] and pairs.keys() >= set(cell) for cell in self.names.values())
        if (is_usual or has_other_sign) and 2 * full_count < len(pairs):
            return "keep"
        if not is_usual and full_count + list_count > len(pairs) - full_count:
            return "split"
        return None

    def _drop_numbers(self) -> None:
        """A staff or telephone number beside a name is no second teacher."""
        for cell, names in self.names.items():
            people = [
                name
                for name in names
                if not re.search(r"\d{6}", name) or self.register.has_name(name)
            ]
            if people and people != names:
                self.names[cell] = people
                for row in self.rows[cell]:
                    row.add_remark("The number beside the name is not read.", self.kind)

    def _split_contained_names(self) -> None:
        texts = [text for text in self._get_open_texts() if not self._is_placeholder(text)]
        similar = find_similar_names(texts, self.register.named)
        self._confirm("contained", similar, None)
        self.register.similar = {name: parts[0] for name, parts in similar.items() if not parts[1:]}


def _is_short_name(text: str) -> bool:
    """Initials, numbers and Chinese names are never written as “Surname, Given”."""
    return (len(text) <= 3 and text.isupper()) or bool(re.search(rf"\d|{CJK}", text))


def _attach_titles(parts: list[str]) -> list[str]:
    """Keep a degree with the name before it, and a leading title with the name after it."""
    if all(part.isupper() and "." not in part for part in parts):
        return parts  # initials such as MA are no degree
    names: list[str] = []
    has_name = False
    for part in parts:
        if names and (is_title(part) or not has_name):
            names[-1] += f", {part}"
        else:
            names.append(part)
        has_name = has_name or not is_title(part)
    return names
