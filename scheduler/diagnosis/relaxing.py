"""Small changes to a problem, after which more of it may fit."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from pydantic import ValidationError

from scheduler.basics import Record, folded, listing
from scheduler.encoding.bonds import Cause
from scheduler.problem import Index, Lesson, Problem, Room
from scheduler.problem.index import Sitting
from scheduler.rules import Rule
from scheduler.slots import Slot

SOFT_WEIGHT = 100  # so that a rule which was hard is broken as seldom as can be


class Relaxation(Record):
    sentence: str  # an order, with no full stop
    rule: int | None = None  # the place of the rule that goes
    rules: tuple[Rule, ...] = ()  # that come
    lesson: Lesson | None = None  # in place of the one with its id

    def applied(self, problem: Problem) -> Problem:
        rules = [rule for number, rule in enumerate(problem.rules) if number != self.rule]
        changed = {self.lesson.id: self.lesson} if self.lesson else {}
        lessons = tuple(changed.get(lesson.id, lesson) for lesson in problem.lessons)
        return problem.model_copy(update={"rules": (*rules, *self.rules), "lessons": lessons})


class Relaxer:
    """Eases a stated rule for the subject of one cause, and for nobody else."""

    def __init__(self, index: Index, cause: Cause) -> None:
        assert cause.rule is not None
        self.cause, self.rule, self._words = cause, index.problem.rules[cause.rule], index.wording
        self._who, self._said = index.labels[cause.covers][cause.subject], cause.sentence[:-1]

    def opening(self, *starts: tuple[Slot, int]) -> Iterator[Relaxation]:
        """So that meetings of these lengths may start there, if this rule keeps them from it."""
        meaning, listed = self.rule.terms.slots_are, set(self.rule.slots)
        slots = {
            (day, period + step)
            for (day, period), length in starts
            for step in range(1 if meaning == "starts" else length)
        }
        if meaning and (shut := slots & listed if meaning == "closed" else slots - listed):
            sentence = f"Open {self._words.slots(sorted(shut))} for {self._who}"
            left = sorted(listed ^ shut)
            yield self._instead(sentence, self._own(slots=left) if left else None)

    def allowing(self, room: Room) -> Relaxation:
        """For a rule of preferred rooms."""
        sentence = f"Allow {self._words.names('rooms', [room.id])} for {self._who}"
        return self._instead(sentence, self._own(rooms=[*self.rule.rooms, room.id]))

    def steps(self) -> Iterator[Relaxation]:
        """Each limit moved by one; or a lock taken off."""
        rule = self.rule
        if rule.kind == "lock":
            for field, part in (("slots", "time"), ("rooms", "rooms")):
                if getattr(rule, field):
                    rest = self._own(**{field: []}) if rule.slots and rule.rooms else None
                    yield self._instead(f"Unlock the {part} of {self._who}", rest)
        for name, step in rule.terms.eased_by.items():
            # Where nothing would be left of the rule, that is for softening to try.
            with suppress(ValidationError):
                if name in rule.parameters:
                    own = self._own(**{name: rule.parameters[name] + step})
                    demand = own.terms.demand(self._words)
                    yield self._instead(f"Change “{self._said}” to “{demand}”", own)

    def softening(self) -> Relaxation:
        soft = self._own().model_copy(update={"weight": SOFT_WEIGHT})
        return self._instead(f"Make “{self._said}” a soft rule", soft)

    def _own(self, **parameters: Any) -> Rule:
        rule = self.rule
        changes: dict[str, Any] = {"parameters": rule.parameters | parameters}
        if rule.is_for_each:
            exempt = rule.exempt if rule.covers == "groups" else ()  # they may be its parts
            changes |= {"only": (self.cause.subject,), "exempt": exempt}
        return Rule.model_validate(rule.model_dump() | changes)

    def _instead(self, sentence: str, own: Rule | None) -> Relaxation:
        rule, subject, rules = self.rule, self.cause.subject, [own] if own else []
        if rule.is_for_each and rule.only != (subject,):
            only = tuple(key for key in rule.only if key != subject)
            rest = {"only": only} if rule.only else {"exempt": (*rule.exempt, subject)}
            rules.insert(0, Rule.model_validate(rule.model_dump() | rest))
        return Relaxation(sentence=sentence, rule=self.cause.rule, rules=tuple(rules))


def allowing_room(
    index: Index, sitting: Sitting, place: int, room: Room, fitting: Iterable[Room]
) -> Relaxation:
    """One need of a lesson, asking for just so much less that the room meets it too."""
    lesson, wanted = sitting.lesson, sitting.needs[place]
    changes: dict[str, Any] = {}
    flaws = []
    if wanted.type and folded(wanted.type) != folded(room.type):
        changes["type"] = ""
        flaws.append(f"is not of the type “{wanted.type}”")
    if lacking := [own for own in wanted.features if folded(own) not in map(folded, room.features)]:
        changes["features"] = tuple(own for own in wanted.features if own not in lacking)
        flaws.append(f"lacks {listing([f'“{own}”' for own in lacking])}")
    if changes or wanted.rooms:
        named = wanted.rooms or [own.id for own in fitting if own.id]
        changes["rooms"] = tuple(dict.fromkeys([*named, room.id]))
    if room.capacity is not None and room.capacity < (wanted.seats or 0):
        changes["seats"] = room.capacity
        flaws.append(f"seats only {room.capacity} of {wanted.seats}")
    needs = list(lesson.room_needs)
    needs[place] = needs[place].model_copy(update=changes)
    sentence = f"Allow {index.labels['rooms'][room.id]} for {index.labels['lessons'][lesson.id]}"
    return Relaxation(
        sentence=f"{sentence}, although it {listing(flaws)}" if flaws else sentence,
        lesson=lesson.model_copy(update={"room_needs": tuple(needs)}),
    )
