"""The list of terms, and a term's own pages."""

from datetime import date, timedelta
from functools import partial

from django.contrib import messages
from django.db.models import Count, F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from timetable.forms.base import showing_refusals
from timetable.forms.records import CopyForm, TermDetailsForm
from timetable.forms.runs import GenerateForm
from timetable.models import Term
from timetable.services import demos, exporting, presets, reading, records, roles, runs
from timetable.services.completeness import count_incomplete_lessons
from timetable.services.semester import semester_of
from timetable.views.access import open_to
from timetable.views.deleting import confirm_deletion
from timetable.views.presets import parse_preset_name
from timetable.views.sections import SECTIONS, render_in_term

RUNS_SHOWN = 50


@open_to(roles.EVERYONE)
def term_list(request: HttpRequest) -> HttpResponse:
    if roles.role_of(request.user) not in roles.PLANNERS:
        teachers = (
            roles.own_teachers(request.user).select_related("term").order_by("-term__starts_on")
        )
        context = {
            "terms": reading.published_terms(),
            "own_schedules": [
                own for own in teachers if semester_of(own.term).name("teacher", own.pk)
            ],
            "teachers": teachers,
            "teacher_key": roles.teacher_key(request.user),
        }
        return render(request, "terms/published.html", context)
    terms = Term.objects.annotate(lesson_count=Count("lessons")).order_by("-starts_on", "-id")
    return render(request, "terms/list.html", {"terms": terms.prefetch_related("specialdays")})


def term_home(request: HttpRequest, term_id: int) -> HttpResponse:
    term = get_object_or_404(Term, pk=term_id)
    form = GenerateForm(request.POST or None)
    if form.is_valid():
        with showing_refusals(form):
            preset = parse_preset_name(request.POST.get("preset"))
            return redirect("run", presets.queue_run_with_preset(term, preset, form.given()).pk)
    missing = runs.what_is_missing(term)
    counts = [(section, section.records(term).count()) for section in SECTIONS]
    figures = {name: F(f"score__{name}") for name in ("unplaced", "soft")}
    return render_in_term(
        request,
        term,
        "terms/home.html",
        form=form,
        counts=counts,
        next_section=next((section for section, count in counts if not count), None),
        missing=missing,
        preset_offer=None if missing else presets.get_preset_offer(term),
        incomplete=count_incomplete_lessons(term),
        meetings=runs.count_meetings(term),
        runs=runs.listed_runs().filter(term=term)[:RUNS_SHOWN],
        timetables=term.timetables.defer("score").annotate(**figures),
    )


@require_POST
def add_demo(request: HttpRequest) -> HttpResponse:
    name = next((name for name in demos.DEMO_NAMES if name == request.POST.get("demo")), None)
    return redirect("term", demos.add_demo(name).pk) if name else redirect("terms")


def edit_term(request: HttpRequest, term_id: int | None = None) -> HttpResponse:
    term = Term() if term_id is None else get_object_or_404(Term, pk=term_id)
    form = TermDetailsForm(request.POST or None, instance=term, term=term)
    if form.submit():
        return redirect("term", term.pk)
    if term_id is None:
        return render(request, "terms/edit.html", {"form": form})
    return render_in_term(request, Term.objects.get(pk=term_id), "terms/edit.html", form=form)


def copy_term(request: HttpRequest, term_id: int) -> HttpResponse:
    term = get_object_or_404(Term, pk=term_id)
    year = timedelta(weeks=52)  # so that the days of the week stay
    latest = date.max - year
    initial = {name: min(getattr(term, name), latest) + year for name in ("starts_on", "ends_on")}
    form = CopyForm(request.POST or None, initial=initial)
    if form.is_valid():
        with showing_refusals(form):
            copy = exporting.copy_term(term, **form.cleaned_data)
            messages.success(request, f"Copied {term}.")
            return redirect("term", copy.pk)
    return render_in_term(request, term, "terms/copy.html", form=form)


def delete_term(request: HttpRequest, term_id: int) -> HttpResponse:
    term = get_object_or_404(Term, pk=term_id)
    warning = "Everything in the term goes with it: its lessons, rules and timetables."
    delete = partial(records.delete, term)
    return confirm_deletion(request, term, term.name, delete, reverse("terms"), warning=warning)
