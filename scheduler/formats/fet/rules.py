"""Drafts of rules, checked and gathered so that what FET repeats for each lesson is said once."""

from scheduler.formats.fet.constraints import Constraint, Draft
from scheduler.formats.fet.nodes import Node
from scheduler.rules import KINDS, Rule
from scheduler.rules.kind import Grouping


def is_idle(draft: Draft) -> bool:
    """It names nobody, no slot, or one meeting where it takes two. `only` is None for all."""
    is_set = draft["covers"] == "meetings" and KINDS[draft["kind"]].grouping != Grouping.ALONE
    if draft["only"] is not None and len(draft["only"]) < 1 + is_set:
        return True
    return draft.get("slots") == [] and draft["kind"] in (
        "unavailable",
        "at_once",
        "occupied_slots",
    )


class Rules:
    def __init__(self) -> None:
        self._drafts: list[tuple[Node, Draft]] = []
        self._open: dict[object, list[dict[str, None]]] = {}  # `only` of those that can take more

    def add(self, constraint: Constraint, draft: Draft) -> None:
        draft = {"weight": constraint.weight, "active": constraint.active, **draft}
        only = dict.fromkeys(draft.pop("only") or ())
        is_each = KINDS[draft["kind"]].grouping_for(draft["covers"]) == Grouping.EACH
        if only and is_each:
            alike = self._open.setdefault(tuple(draft.items()), [])
            if others := next((own for own in alike if own.keys().isdisjoint(only)), None):
                others.update(only)
                return
            alike.append(only)
        self._drafts.append((constraint.node, draft | {"only": only}))

    def finished(self) -> tuple[Rule, ...]:
        rules = []
        for node, draft in self._drafts:
            own = {name: draft.pop(name) for name in Rule.model_fields if name in draft}
            with node.blamed():
                rules.append(Rule(**own | {"only": tuple(own["only"])}, parameters=draft))
        return tuple(rules)
