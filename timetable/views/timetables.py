"""A timetable's weekly grids, in which it is edited; its files; and keeping it."""

from contextlib import suppress
from functools import partial
from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from scheduler.formats.lanes import hue_of
from scheduler.ordering import sort_labels
from timetable.exports.files import draft_file
from timetable.forms.base import showing_refusals
from timetable.forms.runs import ExportForm, NameForm
from timetable.models import Timetable
from timetable.services import drafts, runs
from timetable.services.completeness import count_unstaffed_lessons
from timetable.services.generated_costs import get_generated_cost
from timetable.services.grids import lay_out
from timetable.services.locks import locks_of
from timetable.services.schedules import Selection, schedule_of
from timetable.views.deleting import confirm_deletion
from timetable.views.refusals import telling_refusals
from timetable.views.sections import render_in_term

VIEWS = ("group", "teacher", "room")
WAITING_SHOWN = 24


def draft_or_none(timetable: Timetable) -> drafts.Draft | None:
    """None while the term's data makes no problem at all, as with no time slots."""
    with suppress(ValidationError):
        return drafts.draft_of(timetable)
    return None


def render_timetable(
    request: HttpRequest, timetable: Timetable, template: str, **context: Any
) -> HttpResponse:
    context |= {"timetable": timetable, "tab": template}
    context["unstaffed_count"] = count_unstaffed_lessons(timetable)
    context["generated_cost"] = get_generated_cost(timetable)
    context["draft"] = context.get("draft") or draft_or_none(timetable)
    return render_in_term(request, timetable.term, f"timetables/{template}.html", **context)


def grid(request: HttpRequest, timetable_id: int) -> HttpResponse:
    timetable = get_object_or_404(Timetable, pk=timetable_id)
    schedule = schedule_of(timetable)
    problem, labels = schedule.index.problem, schedule.index.labels
    views = [view for view in VIEWS if labels[f"{view}s"]]
    view = next((view for view in views if view in request.GET), views[0] if views else None)
    subjects = sort_labels(labels[f"{view}s"]) if view else {}
    subject = request.GET.get(view or "") or next(iter(subjects), None)
    filters = {view or "": subject, "week": request.GET.get("week")}
    numbers = None
    with suppress(ValueError, ValidationError):
        selection = Selection(**{name: int(value) for name, value in filters.items() if value})
        numbers = schedule.numbers(schedule.checked(selection))
    if numbers is None:
        raise Http404
    week = lay_out(problem, [schedule.describe_for(number, selection) for number in numbers])
    draft = draft_or_none(timetable)
    if draft:
        locks, conflicts = locks_of(draft.study.problem), {own.meeting for own in draft.misfits()}
        for card in (card for day in week.days for card in day.cards):
            card.locks = sorted(locks.get(card.meeting.meeting, ()))
            card.conflicts = card.meeting.meeting in conflicts
    return render_timetable(
        request,
        timetable,
        "grid",
        draft=draft,
        views=views,
        view=view,
        subjects=subjects,
        subject=subject,
        subject_name=subjects.get(subject or "", "All meetings"),
        weeks=range(1, problem.weeks + 1),
        week=selection.week,
        grid=week,
        is_empty=not numbers,
        term_weeks=problem.weeks,
        waiting=_waiting(draft, view, subject) if draft else [],
        to_undo=timetable.edits.filter(is_undone=False).last(),
        to_redo=timetable.edits.filter(is_undone=True).first(),
    )


def _waiting(draft: drafts.Draft, view: str | None, subject: str | None) -> list[dict[str, Any]]:
    """The unplaced meetings of a teacher or a group; in any other view, all."""
    index = draft.study.index
    numbers = list(range(len(index.sittings)))
    if subject and view in ("teacher", "group") and subject in index.labels[f"{view}s"]:
        numbers = sorted(index.meetings_of(f"{view}s", subject))
    unplaced = [n for n in numbers if n not in draft.spots and n not in draft.conflicts]
    return [
        {
            "key": draft.key(number),
            "label": index.label(number),
            "duration": index.durations[number],
            "hue": hue_of(index.sittings[number].lesson.course),
        }
        for number in unplaced[:WAITING_SHOWN]
    ]


def export(request: HttpRequest, timetable_id: int) -> HttpResponse:
    return render_timetable(request, get_object_or_404(Timetable, pk=timetable_id), "export")


def download(request: HttpRequest, timetable_id: int, extension: str) -> HttpResponse:
    timetable = get_object_or_404(Timetable, pk=timetable_id)
    with telling_refusals(request):
        return draft_file(timetable, extension, *ExportForm(request.GET).wanted())
    return redirect("timetable", timetable.pk)


def rename(request: HttpRequest, timetable_id: int) -> HttpResponse:
    timetable = get_object_or_404(Timetable, pk=timetable_id)
    form = NameForm(request.POST or None, initial={"name": timetable.name})
    if form.is_valid():
        with showing_refusals(form):
            return redirect("timetable", drafts.rename(timetable, **form.cleaned_data).pk)
    return render_in_term(
        request, timetable.term, "timetables/rename.html", timetable=timetable, form=form
    )


@require_POST
def copy(request: HttpRequest, timetable_id: int) -> HttpResponse:
    timetable = get_object_or_404(Timetable, pk=timetable_id)
    with telling_refusals(request):
        timetable = drafts.copy_timetable(timetable)
        messages.success(request, "This is the copy.")
    return redirect("timetable", timetable.pk)


def delete(request: HttpRequest, timetable_id: int) -> HttpResponse:
    timetable = get_object_or_404(Timetable, pk=timetable_id)
    remove = partial(drafts.delete_timetable, timetable)
    home = reverse("term", args=[timetable.term_id])
    return confirm_deletion(request, timetable.term, str(timetable), remove, home)


@require_POST
def repair(request: HttpRequest, timetable_id: int) -> HttpResponse:
    timetable = get_object_or_404(Timetable, pk=timetable_id)
    with telling_refusals(request):
        return redirect("run", runs.queue_run(timetable.term, start_from=timetable).pk)
    return redirect("timetable", timetable.pk)


@require_POST
def refresh(request: HttpRequest, timetable_id: int) -> HttpResponse:
    timetable = get_object_or_404(Timetable, pk=timetable_id)
    with telling_refusals(request):
        drafts.bring_up_to_date(timetable)
    return redirect("timetable", timetable.pk)
