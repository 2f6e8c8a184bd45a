"""Why something does not fit, and the fixes for it."""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from scheduler.diagnosis.unplaced import LeftOut, Unplaced
from scheduler.slots import day_name
from scheduler.timetable import Score
from timetable.models import Fix, Term, Timetable
from timetable.services import fixes, holding
from timetable.services.drafts import Draft
from timetable.services.findings import Forms, findings_of
from timetable.views.paging import page_of
from timetable.views.refusals import telling_refusals
from timetable.views.sections import render_in_term
from timetable.views.timetables import draft_or_none, render_timetable

FINDINGS_AT_HOME, EXPLAINED_A_PAGE = 4, 12


def findings(request: HttpRequest, term_id: int) -> HttpResponse:
    """The term's home page loads the first few by itself, so that it need not wait for them."""
    term = get_object_or_404(Term, pk=term_id)
    found = findings_of(term)
    if "brief" in request.GET:
        context = {"term": term, "findings": found[:FINDINGS_AT_HOME], "count": len(found)}
        return render(request, "diagnosis/brief.html", context)
    page = page_of(request, found)
    return render_in_term(request, term, "diagnosis/findings.html", page=page, findings=page)


def unplaced(request: HttpRequest, timetable_id: int) -> HttpResponse:
    timetable = get_object_or_404(Timetable, pk=timetable_id)
    if not ((draft := draft_or_none(timetable)) and draft.unplaced):
        return render_timetable(request, timetable, "unplaced", draft=draft)
    numbers = [n for n in range(len(draft.study.index.sittings)) if n not in draft.spots]
    proofs = draft.study.proofs
    reasons = Score.model_validate(timetable.score).get_source_conflicts()
    source_conflicts = {n: reasons.get(str(draft.key(n)), "") for n in numbers}
    numbers.sort(key=lambda n: (not source_conflicts[n], n not in proofs.of_meeting))
    page = page_of(request, numbers, EXPLAINED_A_PAGE)
    diagnosis = Unplaced(proofs, draft.spots)
    rows = [
        _explained(draft, n, diagnosis.explain(n)) | {"source_conflict": source_conflicts[n]}
        for n in page
    ]
    search = fixes.search_for(draft)
    return render_timetable(
        request, timetable, "unplaced", draft=draft, page=page, rows=rows, search=search
    )


def _explained(draft: Draft, number: int, left_out: LeftOut) -> dict[str, Any]:
    index, forms = draft.study.index, Forms(draft.timetable.term, draft.study)
    lesson = index.sittings[number].lesson
    whose = {"group": lesson.groups, "teacher": lesson.teachers}
    return dict(left_out) | {
        "label": index.label(number),
        "form": forms.of("lessons", lesson.id),
        "causes": forms.pointers(left_out.causes),
        "conflict": draft.conflicts.get(number),
        "grid": next((f"{noun}={keys[0]}" for noun, keys in whose.items() if keys), "room"),
    }


def blocked_slots(request: HttpRequest, timetable_id: int, meeting: int) -> HttpResponse:
    timetable = get_object_or_404(Timetable, pk=timetable_id)
    draft = draft_or_none(timetable)
    if draft is None or str(meeting) not in draft.study.index.meeting_numbers:
        raise Http404
    index, answer = draft.study.index, holding.starts(draft, meeting)
    starts = {(own["day"], own["period"]): own for own in answer["starts"]}
    days, periods = (sorted(set(own)) for own in zip(*starts, strict=True)) if starts else ([], [])
    return render_timetable(
        request,
        timetable,
        "blocked",
        draft=draft,
        label=index.label(draft.number(meeting)),
        kept_out_by=answer["kept_out_by"],
        days=[day_name(day, index.problem.day_names) for day in days],
        rows=[
            (
                index.numbering.get_row_label(period),
                index.numbering.has_row_conflict(period),
                [starts.get((day, period)) for day in days],
            )
            for period in periods
        ],
    )


def fix_search(request: HttpRequest, timetable_id: int) -> HttpResponse:
    """Starts a search; and is polled while one goes on."""
    timetable = get_object_or_404(Timetable.objects.defer("score"), pk=timetable_id)
    if request.method == "POST":
        with telling_refusals(request):
            fixes.look_for_fixes(timetable)
        return redirect("unplaced", timetable.pk)
    draft = draft_or_none(timetable)
    context = {"timetable": timetable, "search": draft and fixes.search_for(draft)}
    return render(request, "diagnosis/fixes.html", context)


@require_POST
def apply_fix(request: HttpRequest, timetable_id: int, fix_id: int) -> HttpResponse:
    fix = get_object_or_404(Fix, run__start_from=timetable_id, pk=fix_id)
    with telling_refusals(request):
        timetable = fixes.apply_fix(fix)
        messages.success(request, f"Done: {fix}")
        return redirect("unplaced" if fix.unplaced else "timetable", timetable.pk)
    return redirect("unplaced", timetable_id)
