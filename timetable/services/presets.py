"""Previews a preset for a stored term, and applies it."""

from typing import Any, NamedTuple

from django.db import transaction

from scheduler import Problem, plain_week, standard_rules
from scheduler.presets import PresetName, apply_preset, detect_preset, get_applied_preset
from scheduler.presets.room_report import find_unrequested_rooms, list_classes_without_home
from scheduler.problem.changes import Changes
from scheduler.rules.home_rooms import is_automatic_home_room
from timetable.models import Run, Term
from timetable.services import runs, snapshots, versions
from timetable.services.problems import problem_of, rules_of
from timetable.services.refusals import Conflict, refusing
from timetable.services.storing import store_changes

MAX_DETECTED_MEETINGS = 3000  # the overview does not load a larger term to detect its preset


class PresetPreview(NamedTuple):
    preset: PresetName
    suggested: PresetName
    added: list[str]  # rule sentences
    removed: list[str]
    classes_without_home_room: list[str]
    unrequested_rooms: list[str]
    changes: Changes

    @property
    def digest(self) -> str:
        """Stays the same while applying the preset would change the same rules."""
        return versions.digest([self.preset, self.added, self.removed])


class PresetOffer(NamedTuple):
    preset: PresetName | None  # None: the term is too large to detect it in passing
    adds_only_home_rooms: bool = False


def preview_preset(term: Term, name: PresetName | None = None) -> PresetPreview:
    """The effect of the preset `name` on `term`; by default, of the suggested preset."""
    # A Problem needs time slots, although no preset rule names any.
    problem = problem_of(term, None if term.timeslots.exists() else plain_week(5, 8))
    suggested = detect_preset(problem)
    name = name or suggested
    with refusing():
        result = apply_preset(problem, name)
    changes = Changes(problem, result)
    sentences: dict[str, list[str]] = {"created": [], "removed": []}
    for change in changes:
        sentences[change.action].append(change.label)
    return PresetPreview(
        preset=name,
        suggested=suggested,
        added=sentences["created"],
        removed=sentences["removed"],
        classes_without_home_room=list_classes_without_home(result) if name == "school" else [],
        unrequested_rooms=find_unrequested_rooms(result) if name != "none" else [],
        changes=changes,
    )


@transaction.atomic
def store_preset(term: Term, name: PresetName | None = None, digest: str = "") -> PresetPreview:
    """Apply the preset `name` to `term`; with `digest`, only if that preview still holds."""
    snapshots.lock_to_change(term.pk, only_rules=True)
    preview = preview_preset(term, name)
    if digest and digest != preview.digest and (preview.added or preview.removed):
        raise Conflict("The term has changed since that preview, so no rule was changed.")
    store_changes(term, preview.changes)
    return preview


@transaction.atomic
def queue_run_with_preset(term: Term, name: PresetName | None, settings: dict[str, Any]) -> Run:
    """Apply the preset `name`, if any, and queue a run. A refused run changes no rule."""
    if name:
        store_preset(term, name)
    return runs.queue_run(term, **settings)


def get_preset_offer(term: Term) -> PresetOffer | None:
    """The preset to offer beside Generate, for a term that has all that a run needs.

    It is offered while the standard rules are unedited, and again when the school preset would
    choose a home room for a new class.
    """
    rules = rules_of(term)
    applied = get_applied_preset(rules)
    has_standard_rules = applied is None and all(rule in rules for rule in standard_rules())
    if not has_standard_rules and applied != "school":
        return None
    if runs.count_meetings(term) > MAX_DETECTED_MEETINGS:
        return PresetOffer(None) if has_standard_rules else None
    problem = snapshots.thaw(snapshots.freeze(term).pk).problem
    if has_standard_rules:
        return PresetOffer(detect_preset(problem))
    return (
        PresetOffer("school", adds_only_home_rooms=True)
        if _has_unassigned_home_rooms(problem)
        else None
    )


def _has_unassigned_home_rooms(problem: Problem) -> bool:
    """Whether the school preset would choose home rooms, and change no other rule."""
    added, _, removed = Changes(problem, apply_preset(problem, "school")).of["rules"]
    return bool(added) and all(map(is_automatic_home_room, added + removed))
