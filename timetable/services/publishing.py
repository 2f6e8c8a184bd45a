"""Putting a timetable in force from a date, after showing what that changes."""

from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property

from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.db import transaction
from django.utils import timezone

from scheduler.basics import plural
from scheduler.comparison import Affected, Comparison, Moved, Side
from scheduler.dates import WEEK, check_datable, first_weekday, week_start
from scheduler.slots import WEEKDAYS
from timetable.models import Publication, Term, Timetable
from timetable.services import dated_changes, snapshots
from timetable.services.drafts import draft_of
from timetable.services.editions import Edition, edition_of
from timetable.services.placements import as_json, reread
from timetable.services.refusals import Conflict, refusing
from timetable.services.schedules import Schedule
from timetable.services.semester import Semester, semester_of
from timetable.services.versions import digest

Source = Timetable | Publication  # a draft, or an earlier version to go back to


@dataclass
class Proposal:
    before: Semester
    name: str
    snapshot_id: int
    schedule: Schedule
    effective_on: date
    version: str

    @property
    def unplaced(self) -> int:
        return len(self.schedule.index.sittings) - len(self.schedule.placed)

    @property
    def is_first(self) -> bool:
        return self.before.edition_on(self.effective_on) is None

    @property
    def first_weekday(self) -> str:
        return WEEKDAYS[first_weekday(self.schedule.index.problem.day_names) or 0]

    @property
    def replaced(self) -> list[date]:
        """The dates from which later versions would have been in force."""
        return [e.effective_on for e in self.before.editions if e.effective_on > self.effective_on]

    @cached_property
    def moved(self) -> list[Moved]:
        return self._comparison.moved()

    @cached_property
    def affected(self) -> list[Affected]:
        return self._comparison.affected()

    @cached_property
    def troubles(self) -> list[dated_changes.Rechecked]:
        edition = Edition(None, self.effective_on, timezone.now(), lambda: self.schedule)
        return dated_changes.troubles(
            replace(self.before, editions=[edition, *self.before.editions])
        )

    @property
    def digest(self) -> str:
        """It stays the same for as long as publishing would do the same."""
        return digest([self.before.tag, self.snapshot_id, self.version, self.effective_on])

    @cached_property
    def _comparison(self) -> Comparison:
        edition, new = self.before.edition_on(self.effective_on), self.schedule
        old = Side(edition.schedule.index, edition.schedule.placed.values()) if edition else None
        return Comparison(old or Side(new.index, ()), Side(new.index, new.placed.values()))


def propose(source: Source, effective_on: date | None = None) -> Proposal:
    """A draft is taken as it stands on the current data, where what no longer fits is unplaced."""
    before = semester_of(Term.objects.get(pk=source.term_id))
    if isinstance(source, Publication):
        snapshot_id, schedule, version = source.snapshot_id, edition_of(source).schedule, ""
    else:
        draft = draft_of(source)
        snapshot_id, version = draft.snapshot.pk, source.version
        schedule = draft.stored.changed(draft.study, draft.spots)
    with refusing(NON_FIELD_ERRORS):
        check_datable(schedule.index.days, schedule.index.problem.day_names)
    term, effective_on = before.term, effective_on or usual_start(before)
    if effective_on > term.ends_on:
        raise ValidationError(
            {"effective_on": f"Give a date up to the term's end, {term.ends_on}."}
        )
    return Proposal(
        before, str(source), snapshot_id, schedule, max(effective_on, term.starts_on), version
    )


def usual_start(semester: Semester) -> date:
    """A later version begins with the coming week, so that no week is half one and half another."""
    term = semester.term
    coming = week_start(semester.now().date(), term.day_names) + WEEK
    return max(coming, term.starts_on) if semester.editions else term.starts_on


@transaction.atomic
def publish(
    source: Source,
    effective_on: date | None = None,
    accept_unplaced: bool = False,
    digest: str = "",
) -> tuple[Publication, Proposal]:
    """With a preview's digest, only if it still does what that showed."""
    snapshots.lock(source.term_id)
    proposal = propose(reread(source) if isinstance(source, Timetable) else source, effective_on)
    if digest and digest != proposal.digest:
        raise Conflict("The timetable, the term or the date has changed since that preview.")
    if proposal.unplaced and not accept_unplaced:
        count = plural(proposal.unplaced, "meeting")
        message = f"With {count} unplaced, confirm that it is to be published all the same."
        raise ValidationError({"accept_unplaced": message})
    publication = Publication.objects.create(
        term_id=source.term_id,
        name=proposal.name,
        effective_on=proposal.effective_on,
        unplaced=proposal.unplaced,
        snapshot_id=proposal.snapshot_id,
        placements=as_json(proposal.schedule.placed.values()),
    )
    snapshots.restamp(source.term_id)
    return publication, proposal


@transaction.atomic
def withdraw(publication: Publication) -> None:
    """As if it had never been published."""
    snapshots.restamp(publication.term_id)
    Publication.objects.filter(pk=publication.pk).only("id").delete()
    snapshots.forget_unused(publication.term_id)


def semester_of_draft(timetable: Timetable, schedule: Schedule) -> Semester:
    """The dates that a draft would have, were it the only version."""
    with refusing("format"):
        check_datable(schedule.index.days, schedule.index.problem.day_names)
    term = timetable.term
    edition = Edition(None, term.starts_on, timetable.created_at, lambda: schedule)
    return Semester(term, [edition], term.calendar_days())
