"""The page that previews a preset for a term, and applies it."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse

from scheduler.presets import PRESET_NAMES, PresetName
from timetable.models import Term
from timetable.services import presets
from timetable.views.refusals import telling_refusals
from timetable.views.sections import render_in_term, section_or_404


def choose_preset(request: HttpRequest, term_id: int) -> HttpResponse:
    term = get_object_or_404(Term, pk=term_id)
    if request.method == "POST" and (name := parse_preset_name(request.POST.get("preset"))):
        with telling_refusals(request):
            applied = presets.store_preset(term, name, request.POST.get("digest", ""))
            _report_applied_preset(request, applied)
            return redirect("records", term.pk, "rules")
        return redirect(f"{reverse('preset', args=[term.pk])}?preset={name}")
    with telling_refusals(request):
        return render_in_term(
            request,
            term,
            "presets/preset.html",
            section=section_or_404("rules"),
            preview=presets.preview_preset(term, parse_preset_name(request.GET.get("preset"))),
            preset_names=PRESET_NAMES,
        )
    return redirect("records", term.pk, "rules")


def parse_preset_name(text: str | None) -> PresetName | None:
    return next((name for name in PRESET_NAMES if name == text), None)


def _report_applied_preset(request: HttpRequest, preview: presets.PresetPreview) -> None:
    if preview.added or preview.removed:
        messages.success(request, f"Applied the preset “{preview.preset}”.")
    else:
        messages.info(request, f"The term has the preset “{preview.preset}” already.")
