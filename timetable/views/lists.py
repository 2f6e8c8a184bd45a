"""The list of each kind of record: searching, sorting, and acting on many."""

from functools import partial
from typing import Any

from django.contrib import messages
from django.db.models import QuerySet
from django.forms import BooleanField
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from scheduler.basics import plural
from timetable.forms.bulk import LESSON_ACTIONS, LessonBulkForm
from timetable.models import Term
from timetable.services import bulk, completeness, finding
from timetable.services.loads import loads
from timetable.services.ordering import get_sorted_keys
from timetable.views.deleting import confirm_deletion
from timetable.views.paging import page_of, query_of
from timetable.views.refusals import telling_refusals
from timetable.views.sections import Section, render_in_term, section_or_404


def record_list(request: HttpRequest, term_id: int, slug: str) -> HttpResponse:
    term, section = get_object_or_404(Term, pk=term_id), section_or_404(slug)
    query, order = query_of(request), request.GET.get("sort", "")
    found, missing = _filter_records(request, section, term), _get_missing(request, section)
    if query and slug != "time-slots":
        found = finding.matching(found, term, query)
    is_sortable = order.removeprefix("-") in filter(None, section.columns.values())
    keys = get_sorted_keys(found, order if is_sortable else "")
    page = page_of(request, keys)
    records = section.records(term).prefetch_related(*section.prefetch).in_bulk(page.object_list)
    shown = [records[key] for key in page if key in records]
    own_loads = loads(term, shown) if section.has_availability else [None] * len(shown)
    return render_in_term(
        request,
        term,
        "records/list.html",
        section=section,
        page=page,
        rows=list(zip(shown, section.rows(shown), own_loads, strict=True)),
        query=query,
        headings=[_heading(title, field, order) for title, field in section.columns.items()],
        actions=_actions(section),
        missing=missing,
        suggested_action=completeness.RELATIONS.get(missing),
        all_keys=",".join(map(str, keys)) if missing else "",
        bulk_form=LessonBulkForm(term) if section.slug == "lessons" else None,
    )


def _get_missing(request: HttpRequest, section: Section) -> str:
    """The `missing` parameter of the list of lessons, or "" if it is absent or invalid."""
    missing = request.GET.get("missing", "")
    return missing if section.slug == "lessons" and missing in completeness.RELATIONS else ""


def _filter_records(request: HttpRequest, section: Section, term: Term) -> QuerySet[Any]:
    missing = _get_missing(request, section)
    if missing:
        return completeness.filter_incomplete_lessons(term, missing)
    return section.records(term)


def _heading(title: str, field: str, order: str) -> dict[str, str]:
    direction = {field: "ascending", f"-{field}": "descending"}.get(order, "") if field else ""
    return {
        "title": title,
        "direction": direction,
        "sort": f"-{field}" if direction == "ascending" else field,
    }


def _actions(section: Section) -> dict[str, str]:
    """By the field that each sets. A flag has two, which need no value."""
    actions: dict[str, str] = {}
    for name in section.bulk:
        if isinstance(section.form.base_fields[name], BooleanField):
            word = name.removeprefix("is_").replace("break", "a break")
            actions |= {f"{name}=true": f"Make {word}", f"{name}=false": f"Make not {word}"}
        else:
            actions[name] = f"Set {name} to"
    return actions | (LESSON_ACTIONS if section.slug == "lessons" else {})


def _chosen(request: HttpRequest, section: Section, term: Term) -> QuerySet[Any]:
    """The selected records that still pass the list's filter. One value may hold several keys."""
    values = ",".join(request.POST.getlist("keys")).split(",")
    keys = [key for key in values if key.isdecimal() and len(key) < 19]
    return _filter_records(request, section, term).filter(pk__in=keys)


@require_POST
def change_many(request: HttpRequest, term_id: int, slug: str) -> HttpResponse:
    term, section = get_object_or_404(Term, pk=term_id), section_or_404(slug)
    chosen, action = _chosen(request, section, term), request.POST.get("action", "")
    if not chosen.exists():
        messages.error(request, "Nothing was changed, since nothing selected is in this list now.")
    elif action in _actions(section):
        with telling_refusals(request, "Nothing was changed. "):
            count = _apply_action(request, section, term, chosen, action)
            messages.success(request, f"Changed {plural(count, section.noun)}.")
    return redirect(_back(request, term, slug))


def _apply_action(
    request: HttpRequest, section: Section, term: Term, chosen: QuerySet[Any], action: str
) -> int:
    """Returns the number of records that were changed."""
    if action in LESSON_ACTIONS:
        values = LessonBulkForm(term, request.POST).get_values()
        if action == "room_needs":
            return bulk.set_room_need(term, chosen, values["room_type"], values["rooms"])
        return bulk.set_lesson_links(term, chosen, action, values[action])
    name, _, value = action.partition("=")
    value = section.form.base_fields[name].clean(value or request.POST.get("value", ""))
    bulk.change_all(list(chosen), {name: value})
    return len(chosen)


@require_POST
def delete_many(request: HttpRequest, term_id: int, slug: str) -> HttpResponse:
    term, section = get_object_or_404(Term, pk=term_id), section_or_404(slug)
    chosen, back = list(_chosen(request, section, term)), _back(request, term, slug)
    if not chosen:
        return redirect(back)
    name, delete = plural(len(chosen), section.noun), partial(bulk.delete_all, chosen)
    keys = [record.pk for record in chosen]
    return confirm_deletion(request, term, name, delete, back, keys=keys, section=section)


def _back(request: HttpRequest, term: Term, slug: str) -> str:
    return reverse("records", args=[term.pk, slug], query=request.GET)
