"""What is proven impossible in a term's data, with the forms that can mend it."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from django.urls import reverse

from scheduler.encoding.bonds import Cause
from scheduler.rules.availability import is_painted
from scheduler.study import Study
from timetable.models import Term
from timetable.services import runs, snapshots


class Pointer(NamedTuple):
    sentence: str
    rule: int | None  # its key
    form: str  # the address


class Finding(NamedTuple):
    sentence: str
    noun: str  # of what the form is for
    form: str
    meetings: list[int]
    causes: list[Pointer]


class Forms:
    def __init__(self, term: Term, study: Study) -> None:
        """The study is of the term's current data."""
        self._term, self._index = term, study.index

    def pointers(self, causes: Iterable[Cause]) -> list[Pointer]:
        return [self._pointer(cause) for cause in causes]

    def _pointer(self, cause: Cause) -> Pointer:
        if cause.rule is None or (key := self._rule_keys.get(cause.rule)) is None:
            return Pointer(cause.sentence, None, self.of(cause.covers, cause.subject))
        form = self.of("rules", key)
        is_own = cause.covers in ("teachers", "groups", "rooms")
        if is_own and is_painted(self._index.problem.rules[cause.rule]):
            form = reverse("availability", args=[self._term.pk, cause.covers, cause.subject])
        return Pointer(cause.sentence, key, form)

    def of(self, covers: str, key: int | str) -> str:
        if covers == "meetings":
            sitting = self._index.sittings[self._index.meeting_numbers[str(key)]]
            covers, key = "lessons", sitting.lesson.id
        return reverse("edit-record", args=[self._term.pk, covers, key])

    @cached_property
    def _rule_keys(self) -> dict[int, int]:
        return dict(enumerate(self._term.rules.values_list("id", flat=True)))


def findings_of(term: Term) -> list[Finding]:
    if runs.what_is_missing(term):
        return []
    study = snapshots.thaw(snapshots.freeze(term).pk)
    forms = Forms(term, study)
    return [
        Finding(
            own.sentence,
            own.covers[:-1].replace("meeting", "lesson"),
            forms.of(own.covers, own.subject),
            list(map(int, own.meetings)),
            forms.pointers(own.causes),
        )
        for own in study.proofs.findings
    ]
