"""A term's data, frozen; and the lock under which that data changes."""

import hashlib

from django.db import transaction
from pydantic import TypeAdapter

from scheduler.formats import native
from scheduler.rules import Rule
from scheduler.study import Study
from timetable.models import Basis, CurrentSnapshot, Snapshot, Term
from timetable.models.terms import new_stamp
from timetable.services.problems import problem_of, rules_of
from timetable.services.recent import Recent

RULES = TypeAdapter(list[Rule])

_studies, _bare_studies = Recent[Study](4), Recent[Study](3)  # by digest


def lock(term_id: int) -> None:
    """Work on one term takes turns, so that what one has checked stays true."""
    Term.objects.select_for_update().filter(pk=term_id).values_list("pk").first()


def restamp(term_id: int) -> None:
    """For whatever may change the published schedule. It takes the lock too."""
    Term.objects.filter(pk=term_id).update(stamp=new_stamp())


def lock_to_change(term_id: int, only_rules: bool = False) -> None:
    """For whatever may change the term's Problem."""
    restamp(term_id)
    current = CurrentSnapshot.objects.filter(term=term_id)
    if only_rules:
        current.update(has_same_rules=False)
    else:
        current.delete()


def is_current(snapshot_id: int) -> bool:
    """As far as is known without reading the term's data."""
    return CurrentSnapshot.objects.filter(snapshot=snapshot_id, has_same_rules=True).exists()


def freeze(term: Term) -> Snapshot:
    """The snapshot of the data as it is now. The data is read only once after each change."""
    return _current(term) or _frozen_anew(term)


def _current(term: Term) -> Snapshot | None:
    return term.snapshots.filter(current__has_same_rules=True).defer("rules").first()


@transaction.atomic
def _frozen_anew(term: Term) -> Snapshot:
    lock(term.pk)
    if snapshot := _current(term):
        return snapshot
    current = term.bases.filter(snapshots__current__isnull=False).defer("content").first()
    basis, rules = current or _basis_anew(term), rules_of(term)
    content = RULES.dump_json(rules, exclude_defaults=True).decode()
    snapshot, _ = term.snapshots.defer("rules").get_or_create(
        {"term": term, "basis": basis, "rules": content}, digest=_digest(basis.digest + content)
    )
    _studies.get(snapshot.digest, lambda: _bare(basis.digest).with_rules(rules))
    CurrentSnapshot(term=term, snapshot=snapshot).save()
    forget_unused(term.pk)
    return snapshot


def _basis_anew(term: Term) -> Basis:
    problem = problem_of(Term.objects.get(pk=term.pk), with_rules=False)
    # Only a recess bears on a timetable; a holiday or a make-up day applies to every version.
    recesses = tuple(own for own in problem.special_days if own.kind == "recess")
    problem = problem.model_copy(update={"special_days": recesses})
    content = native.write_problem(problem)
    basis, _ = term.bases.defer("content").get_or_create(
        {"term": term, "content": content}, digest=_digest(content)
    )
    _bare_studies.get(basis.digest, lambda: Study(problem))
    return basis


def _digest(content: str) -> str:
    return hashlib.sha256(content.encode()).hexdigest()


def forget_unused(term_id: int) -> None:
    users = dict.fromkeys(("runs", "timetables", "publications", "current"))
    Snapshot.objects.filter(term=term_id, **users).only("id").delete()
    Basis.objects.filter(term=term_id, snapshots=None).only("id").delete()


def thaw(snapshot_id: int) -> Study:
    fields = Snapshot.objects.values_list

    def read() -> Study:
        basis, rules = fields("basis__digest", "rules").get(pk=snapshot_id)
        return _bare(basis).with_rules(RULES.validate_json(rules))

    return _studies.get(fields("digest", flat=True).get(pk=snapshot_id), read)


def _bare(digest: str) -> Study:
    contents = Basis.objects.filter(digest=digest).values_list("content", flat=True)
    return _bare_studies.get(digest, lambda: Study(native.read_problem(contents[0])))
