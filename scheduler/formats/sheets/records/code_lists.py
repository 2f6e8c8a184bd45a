"""Lists of groups or rooms, which have names such as 7a and R10."""

import re

from scheduler.basics import folded
from scheduler.formats.sheets.cells.notation import parse_list
from scheduler.formats.sheets.cells.patterns import (
    ROOM_NUMBER,
    get_shape,
    is_group_name,
)
from scheduler.formats.sheets.records.names import (
    NameLists,
    complete_suffixes,
)
from scheduler.formats.sheets.records.related_groups import expand_range, find_members
from scheduler.formats.sheets.words import build_word_pattern


class CodeLists(NameLists):
    doubtful_separator = "/"

    def _split_names(self, has_separator: bool) -> None:
        self._apply(self._propose(re.compile(rf"\s{build_word_pattern('alternative')}\s").split))
        if has_separator:
            slashed = self._propose(lambda text: complete_suffixes(parse_list(text, "/")))
            # “7a/1” is a part of 7a.
            slashed = {
                text: parts
                for text, parts in slashed.items()
                if self.kind == "rooms" or parts[0].isdecimal() or not parts[-1].isdecimal()
            }
            lone_names = self._get_lone_names()
            lists = {
                text: parts
                for text, parts in slashed.items()
                if len({get_shape(part) + str(len(part) > 2) for part in parts}) == 1
                or not lone_names.isdisjoint(map(folded, parts))
                or not re.search(r"\w/\w", text)
                or not re.search(r"\d", text)
            }
            self._apply(lists)
            self._confirm(
                "slash", {text: slashed[text] for text in slashed if text not in lists}, "keep"
            )
        self._split_conjunctions(lambda part: bool(re.search(r"\d", part)))
        if self.kind == "groups":
            self.names = {cell: complete_suffixes(names) for cell, names in self.names.items()}
        is_code = is_group_name if self.kind == "groups" else ROOM_NUMBER.fullmatch
        lone_names = self._get_lone_names()
        spaced = {
            text: parts
            for text, parts in self._propose(str.split).items()
            if all(folded(part) in lone_names for part in parts)
            or (
                all(is_code(part) and len(part) > 1 for part in parts)
                and len(set(map(get_shape, parts))) == 1
            )
        }
        self._confirm("spaces", spaced, "split" if self.kind == "groups" else None, is_joint=True)
        if self.kind == "groups":
            self._confirm("range", self._propose(expand_range), "split")
            texts = [text for text in self._get_open_texts() if not self._is_placeholder(text)]
            names = [*(name for name, keys in self.register.named.items() if keys), *texts]
            members = {text: found for text in texts if (found := find_members(text, names))}
            # “All” may stand for “Year 7”, which stands for its classes.
            members = {
                text: [name for name in found if name not in members]
                for text, found in members.items()
            }
            self._confirm(
                "collective", {text: found for text, found in members.items() if found}, None
            )
