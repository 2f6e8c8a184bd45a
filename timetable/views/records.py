"""The forms of what a term holds."""

from functools import partial
from typing import get_args

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from scheduler.basics import InputError
from scheduler.rules import KINDS, Covers
from scheduler.weeks import all_weeks, describe_weeks, week_choices, week_numbers
from timetable.forms.base import showing_refusals
from timetable.forms.lessons import ROWS, new_row
from timetable.forms.records import BellScheduleForm, SplitForm
from timetable.models import Group, Rule, Term
from timetable.services import bulk, finding, records
from timetable.services.indicators import fill_suggested_values
from timetable.services.loads import loads
from timetable.views.deleting import confirm_deletion
from timetable.views.paging import query_of
from timetable.views.sections import render_in_term, section_or_404


def edit_record(
    request: HttpRequest, term_id: int, slug: str, key: int | None = None
) -> HttpResponse:
    term, section = get_object_or_404(Term, pk=term_id), section_or_404(slug)
    stored = section.records(term)
    record = stored.model(term=term) if key is None else get_object_or_404(stored, pk=key)
    if isinstance(record, Rule) and key is None:
        record.kind, record.covers = request.GET.get("kind", ""), request.GET.get("covers", "")
        if record.kind not in KINDS or record.covers not in KINDS[record.kind].covers:
            return redirect("rule-kinds", term.pk)
        if "suggested" in request.GET:
            fill_suggested_values(record)
    title = str(record) if key or isinstance(record, Rule) else f"New {section.noun}"
    form = section.form(request.POST or None, instance=record, term=term)
    if key is None:
        form.visible_fields()[0].field.widget.attrs["autofocus"] = True
    load = loads(term, [record])[0] if key and section.has_availability else None
    if form.submit():
        messages.success(request, f"Saved {record}.")
        if "another" in request.POST:
            return redirect(request.get_full_path())
        return redirect("records", term.pk, slug)
    return render_in_term(
        request,
        term,
        "records/edit.html",
        section=section,
        form=form,
        title=title,
        key=key,
        load=load,
    )


def delete_record(request: HttpRequest, term_id: int, slug: str, key: int) -> HttpResponse:
    term, section = get_object_or_404(Term, pk=term_id), section_or_404(slug)
    record = get_object_or_404(section.records(term), pk=key)
    return confirm_deletion(
        request,
        term,
        str(record),
        partial(records.delete, record),
        reverse("records", args=[term.pk, slug]),
        obstacle=records.why_in_use(record),
        section=section,
    )


def bell_schedule(request: HttpRequest, term_id: int) -> HttpResponse:
    term, section = get_object_or_404(Term, pk=term_id), section_or_404("time-slots")
    form = BellScheduleForm(request.POST) if request.POST else BellScheduleForm.showing(term)
    if form.is_valid():
        with showing_refusals(form):
            records.apply_bell_schedule(term, **form.cleaned_data)
            messages.success(request, "Saved the week.")
            return redirect("records", term.pk, section.slug)
    return render_in_term(request, term, "records/bell_schedule.html", section=section, form=form)


def split_group(request: HttpRequest, term_id: int, key: int) -> HttpResponse:
    group, section = get_object_or_404(Group, term=term_id, pk=key), section_or_404("groups")
    form = SplitForm(request.POST or None)
    if form.is_valid():
        with showing_refusals(form):
            parts = bulk.split_group(group, **form.cleaned_data)
            messages.success(request, f"Split {group} into {len(parts)}.")
            return redirect("records", term_id, section.slug)
    return render_in_term(
        request, group.term, "records/split.html", section=section, form=form, group=group
    )


def choices(request: HttpRequest, term_id: int, covers: str) -> HttpResponse:
    """What a picker offers for the letters typed so far."""
    if covers not in get_args(Covers):
        raise Http404
    term = get_object_or_404(Term, pk=term_id)
    return JsonResponse({"choices": finding.choices(term, covers, query_of(request))})


def weeks(request: HttpRequest, term_id: int) -> HttpResponse:
    """For a strip of weeks: the weeks that a text names, and the shortest text for them."""
    count = get_object_or_404(Term, pk=term_id).weeks
    try:
        mask = sum(week_choices(query_of(request), count))
    except InputError:
        return JsonResponse({"weeks": []})
    text = "all" if mask == all_weeks(count) else describe_weeks(mask, count)
    return JsonResponse({"weeks": week_numbers(mask), "text": text})


def lesson_row(request: HttpRequest, term_id: int, prefix: str) -> HttpResponse:
    """One more meeting or room for a lesson's form."""
    term, count = get_object_or_404(Term, pk=term_id), request.GET.get(f"{prefix}-TOTAL_FORMS", "")
    if prefix not in ROWS or not (count.isdecimal() and len(count) < 4):
        raise Http404
    context = {"row": new_row(term, prefix, int(count)), "prefix": prefix, "count": int(count) + 1}
    return render(request, "forms/new_row.html", context)


def rule_kinds(request: HttpRequest, term_id: int) -> HttpResponse:
    term, section = get_object_or_404(Term, pk=term_id), section_or_404("rules")
    kinds = [
        (kind.topic, kind.name, kind.title, kind.__doc__, kind.covers) for kind in KINDS.values()
    ]
    return render_in_term(request, term, "records/rule_kinds.html", section=section, kinds=kinds)
