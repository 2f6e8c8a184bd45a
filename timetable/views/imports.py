"""Files in and out of a term."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django_htmx.http import HttpResponseClientRedirect

from timetable.forms.base import showing_refusals
from timetable.forms.imports import ImportForm, OptionsForm
from timetable.models import Term, Timetable
from timetable.services import exporting, importing
from timetable.views.import_preview import build_context
from timetable.views.refusals import telling_refusals
from timetable.views.sections import render_in_term


def import_files(request: HttpRequest, term_id: int | None = None) -> HttpResponse:
    """The browser keeps the files, and sends them again with each preview and with Apply."""
    term = None if term_id is None else get_object_or_404(Term, pk=term_id)
    is_sent = request.method == "POST"
    form = ImportForm(request.POST if is_sent else None, request.FILES if is_sent else None, term)
    context: dict[str, Any] = {"form": form}
    form.is_valid()
    if files := getattr(form, "cleaned_data", {}).get("file"):
        has_preview = term is not None or importing.have_preview(files)
        with showing_refusals(form):
            if not has_preview:
                skip_unsupported = "skip_unsupported" in request.POST
                return _redirect_to(request, importing.import_whole(files, skip_unsupported))
            if (digest := request.POST.get("apply")) and not form.errors:
                stored, preview = importing.apply_import(files, term, digest, **form.given())
                return _redirect_to(request, stored, preview.timetable)
        if has_preview:
            context |= _build_preview(form, term)
    if term is None:
        return render(request, "imports/import.html", context)
    return render_in_term(request, term, "imports/import.html", **context)


def _build_preview(form: ImportForm, term: Term | None) -> dict[str, Any]:
    """A faulty option is left out, so that the page keeps the other controls."""
    files, given = form.cleaned_data.get("file", []), form.given()
    for _ in range(2) if files else ():
        with showing_refusals(form):
            preview = importing.preview_import(files, term, **given)
            options = OptionsForm(term, initial=dict(preview.reading.options))
            return build_context(preview) | {"options": options}
        if not form.errors.keys() & given.keys():
            break
        given = form.given()
    return {}


def _redirect_to(request: HttpRequest, term: Term, draft: Timetable | None = None) -> HttpResponse:
    messages.success(request, f"Imported {term}.")
    url = reverse("timetable", args=[draft.pk]) if draft else reverse("term", args=[term.pk])
    return HttpResponseClientRedirect(url) if "HX-Request" in request.headers else redirect(url)


def template(request: HttpRequest) -> HttpResponse:
    return exporting.template()


def export_term(request: HttpRequest, term_id: int, extension: str) -> HttpResponse:
    term = get_object_or_404(Term, pk=term_id)
    with telling_refusals(request):
        return exporting.export_term(term, extension)
    return redirect("term", term.pk)
