"""What readers see: with a login, or one schedule by a shared link."""

from collections.abc import Callable
from datetime import date
from functools import partial

from django import forms
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from scheduler.basics import folded
from timetable.exports import dated, files
from timetable.exports.caching import unless_known
from timetable.forms.base import showing_refusals
from timetable.forms.publishing import FreeRoomsForm
from timetable.forms.runs import ExportForm
from timetable.models import Publication, Share, Term
from timetable.services.roles import EVERYONE
from timetable.services.schedules import Selection
from timetable.services.semester import Semester, semester_of
from timetable.services.vacancies import Vacancies, When
from timetable.services.weeks import Week
from timetable.views.access import open_to
from timetable.views.paging import page_of, query_of
from timetable.views.refusals import telling_refusals
from timetable.views.sections import render_in_term

NAMES_A_PAGE = 300


def published_or_404(term_id: int) -> Semester:
    semester = semester_of(get_object_or_404(Term, pk=term_id))
    if not semester.editions:
        raise Http404
    return semester


def date_of(request: HttpRequest) -> date | None:
    try:
        return forms.DateField(required=False).clean(request.GET.get("date"))  # type: ignore[no-any-return]
    except ValidationError as error:
        raise Http404 from error


def _in_force(semester: Semester, day: date | None) -> int | None:
    return semester.nearest_edition(day or semester.now().date()).key


@open_to(EVERYONE)
def index(request: HttpRequest, term_id: int) -> HttpResponse:
    semester, query = published_or_404(term_id), query_of(request)
    nouns = [noun for noun in Share.NOUNS if semester.subjects(noun)]
    noun = next(
        (own for own in nouns if own == request.GET.get("of")), nouns[0] if nouns else "group"
    )
    found = [
        (own, key, name)
        for own in (nouns if query else [noun])
        for key, name in semester.subjects(own).items()
        if all(word in folded(name) for word in folded(query).split())
    ]
    return render_in_term(
        request,
        semester.term,
        "published/index.html",
        nouns=nouns,
        noun=noun,
        query=query,
        page=page_of(request, found, NAMES_A_PAGE),
        publication=_in_force(semester, None),
        is_published=True,
    )


@open_to(EVERYONE)
def schedule(request: HttpRequest, term_id: int, noun: str, key: int) -> HttpResponse:
    semester = published_or_404(term_id)
    context = _week(
        request, semester, noun, key, partial(_address, "schedule-file", term_id, noun, key)
    )
    return render_in_term(
        request, semester.term, "published/schedule.html", is_published=True, **context
    )


@open_to(EVERYONE)
def schedule_file(
    request: HttpRequest, term_id: int, noun: str, key: int, extension: str
) -> HttpResponse:
    return _file(request, published_or_404(term_id), noun, key, extension)


@login_not_required
def shared(request: HttpRequest, secret: str) -> HttpResponse:
    share = get_object_or_404(Share, secret=secret)
    file = partial(_address, "shared-file", secret)
    context = _week(request, published_or_404(share.term_id), share.noun, share.subject, file)
    response = render(request, "published/schedule.html", context | {"is_shared": True})
    response["X-Robots-Tag"], response["Cache-Control"] = "noindex", "private, no-cache"
    return response


@login_not_required
def shared_file(request: HttpRequest, secret: str, extension: str) -> HttpResponse:
    share = get_object_or_404(Share, secret=secret)
    return _file(request, published_or_404(share.term_id), share.noun, share.subject, extension)


def _address(name: str, *arguments: object) -> str:
    return reverse(name, args=arguments)


def _selected(semester: Semester, noun: str, key: int) -> tuple[Selection, str]:
    if noun not in Share.NOUNS or (name := semester.name(noun, key)) is None:
        raise Http404
    return Selection(**{noun: key}), name


def _week(
    request: HttpRequest, semester: Semester, noun: str, key: int, file: Callable[[str], str]
) -> dict[str, object]:
    selection, name = _selected(semester, noun, key)
    week = Week(semester, selection, date_of(request))
    share = semester.term.shares.filter(noun=noun, subject=key).first()
    feed = share and request.build_absolute_uri(_address("shared-file", share.secret, "ics"))
    return {
        "semester": semester,
        "noun": noun,
        "key": key,
        "name": name,
        "week": week,
        "files": {extension: file(extension) for extension in ("pdf", "xlsx", "ics")},
        "share": share,
        "feed": feed,
        "subscription": feed and f"webcal:{feed.partition(':')[2]}",
    }


def _file(
    request: HttpRequest, semester: Semester, noun: str, key: int, extension: str
) -> HttpResponse:
    selection, _ = _selected(semester, noun, key)
    if extension in dated.MEDIA_TYPES:
        return unless_known(
            request, semester, partial(dated.dated_file, semester, extension, selection)
        )
    publication = Publication.objects.defer("placements").filter(
        pk=_in_force(semester, date_of(request)) or 0
    )
    try:
        return files.published_file(get_object_or_404(publication), extension, selection)
    except ValidationError as error:
        raise Http404 from error


@open_to(EVERYONE)
def print_all(request: HttpRequest, publication_id: int, extension: str) -> HttpResponse:
    publication = get_object_or_404(Publication.objects.defer("placements"), pk=publication_id)
    with telling_refusals(request):
        return files.published_file(publication, extension, *ExportForm(request.GET).wanted())
    return redirect("published", publication.term_id)


@open_to(EVERYONE)
def free_rooms(request: HttpRequest, term_id: int) -> HttpResponse:
    semester = published_or_404(term_id)
    form, vacancies, rooms = FreeRoomsForm(request.GET.dict(), semester), None, []
    if form.is_valid():
        with showing_refusals(form):
            *when, seats = form.cleaned_data.values()
            vacancies = Vacancies(semester, When(*when))
            rooms = vacancies.rooms(seats or 0)
    return render_in_term(
        request,
        semester.term,
        "published/free_rooms.html",
        form=form,
        vacancies=vacancies,
        page=page_of(request, rooms),
        is_published=True,
    )
