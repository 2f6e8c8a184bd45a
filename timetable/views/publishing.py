"""The planners' side of publishing: versions, dated changes, links and hours."""

import re
from functools import partial

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from scheduler.ordering import get_natural_key
from timetable.forms.base import showing_refusals
from timetable.forms.publishing import DatedChangeForm, PublishForm
from timetable.models import DatedChange, Publication, Share, Term, Timetable
from timetable.services import dated_changes, publishing, sharing
from timetable.services.hours import hours_of
from timetable.services.semester import semester_of
from timetable.services.versions import version
from timetable.views.deleting import confirm_deletion
from timetable.views.paging import page_of
from timetable.views.published import date_of, published_or_404
from timetable.views.refusals import telling_refusals
from timetable.views.sections import render_in_term


def publish(request: HttpRequest, timetable_id: int) -> HttpResponse:
    return _publish(request, get_object_or_404(Timetable.objects.defer("score"), pk=timetable_id))


def restore(request: HttpRequest, publication_id: int) -> HttpResponse:
    return _publish(
        request, get_object_or_404(Publication.objects.defer("placements"), pk=publication_id)
    )


def _publish(request: HttpRequest, source: publishing.Source) -> HttpResponse:
    form, proposal = PublishForm(request.POST or request.GET), None
    if form.is_valid():
        given = dict(form.cleaned_data)
        if request.method == "POST":
            with showing_refusals(form):
                publication, _ = publishing.publish(source, **given)
                messages.success(
                    request, f"Published {publication}, from {publication.effective_on}."
                )
                return redirect("publishing", source.term_id)
        with showing_refusals(form):
            proposal = publishing.propose(source, given["effective_on"])
    page = page_of(request, proposal.moved if proposal and not proposal.is_first else [])
    context = {"source": source, "form": form, "proposal": proposal, "page": page}
    return render_in_term(
        request, source.term, "publishing/publish.html", is_published=True, **context
    )


def withdraw(request: HttpRequest, publication_id: int) -> HttpResponse:
    publication = get_object_or_404(Publication.objects.defer("placements"), pk=publication_id)
    return confirm_deletion(
        request,
        publication.term,
        f"the version {publication}",
        partial(publishing.withdraw, publication),
        reverse("publishing", args=[publication.term_id]),
        warning="Its dates, past ones too, go back to the version before it, if there is one.",
    )


def _render(request: HttpRequest, term: Term, tab: str, **context: object) -> HttpResponse:
    return render_in_term(
        request, term, f"publishing/{tab}.html", tab=tab, is_published=True, **context
    )


def overview(request: HttpRequest, term_id: int) -> HttpResponse:
    term = get_object_or_404(Term, pk=term_id)
    semester, versions = semester_of(term), []
    current = semester.edition_on(semester.now().date())
    for publication in term.publications.defer("placements"):
        first = semester.edition_on(publication.effective_on)
        is_used = first is not None and first.key == publication.pk
        versions.append(
            (publication, is_used, current is not None and current.key == publication.pk)
        )
    return _render(
        request, term, "versions", versions=versions, troubles=dated_changes.troubles(semester)
    )


def changes(request: HttpRequest, term_id: int) -> HttpResponse:
    semester = semester_of(get_object_or_404(Term, pk=term_id))
    page = page_of(request, semester.changes[::-1])
    rows = [dated_changes.recheck(semester, change) for change in page]
    return _render(request, semester.term, "changes", page=page, rows=rows)


def edit_change(request: HttpRequest, term_id: int, meeting: int) -> HttpResponse:
    semester, day = published_or_404(term_id), date_of(request)
    if day is None or (published := semester.published(meeting, day)) is None:
        raise Http404
    keys = {"term": semester.term, "meeting": meeting, "date": day}
    change = DatedChange.objects.filter(**keys).first() or DatedChange(**keys)
    form = DatedChangeForm(request.POST or None, semester, published, change)
    seen = request.POST.get("version", version(change) if change.pk else "")
    back = f"{_came_from(request, term_id)}?date={day}"
    if "look" not in request.POST and form.is_valid():
        with showing_refusals(form):
            dated_changes.save_change(change, form.values(), seen)
            messages.success(request, f"Changed {change}.")
            return redirect(back)
    context = {"form": form, "published": published, "change": change, "seen": seen, "back": back}
    return _render(request, semester.term, "change", **context)


def _came_from(request: HttpRequest, term_id: int) -> str:
    for noun in Share.NOUNS:
        if re.fullmatch("[0-9]{1,18}", key := request.GET.get(noun, "")):
            return reverse("schedule", args=[term_id, noun, key])
    return reverse("dated-changes", args=[term_id])


@require_POST
def delete_change(request: HttpRequest, change_id: int) -> HttpResponse:
    change = get_object_or_404(DatedChange, pk=change_id)
    with telling_refusals(request):
        dated_changes.delete_change(change)
        messages.success(request, f"Took back the change to {change}.")
    return redirect("dated-changes", change.term_id)


def hours(request: HttpRequest, term_id: int) -> HttpResponse:
    semester = semester_of(get_object_or_404(Term, pk=term_id))
    report = hours_of(semester)
    totals = {name: sum(getattr(own, name) for own in report) for name in ("planned", "held")}
    short = sum(own.difference < 0 for own in report)
    return _render(
        request, semester.term, "hours", page=page_of(request, report), short=short, **totals
    )


def links(request: HttpRequest, term_id: int) -> HttpResponse:
    term = get_object_or_404(Term, pk=term_id)
    if (noun := request.POST.get("noun", "")) in Share.NOUNS:
        sharing.share_all(term, noun)
        return redirect("links", term.pk)
    semester = semester_of(term)
    rows = [(share, semester.name(share.noun, share.subject)) for share in term.shares.all()]
    rows.sort(key=lambda row: (row[0].noun, get_natural_key(row[1] or "")))
    page = page_of(request, rows)
    return _render(request, term, "links", page=page, rows=list(page), nouns=Share.NOUNS)


@require_POST
def share(request: HttpRequest, term_id: int, noun: str, key: int) -> HttpResponse:
    if noun not in Share.NOUNS:
        raise Http404
    with telling_refusals(request):
        sharing.share(published_or_404(term_id).term, noun, key)
    return redirect(f"{reverse('schedule', args=[term_id, noun, key])}#keep")


@require_POST
def revoke(request: HttpRequest, share_id: int) -> HttpResponse:
    link = get_object_or_404(Share, pk=share_id)
    link.delete()
    messages.success(request, "The link and its calendar no longer work.")
    return redirect("links", link.term_id)
