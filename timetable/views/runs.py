"""Watching and stopping a run."""

from functools import partial

from django.forms.utils import pretty_name
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from scheduler.search.settings import Strategy
from timetable.models import Run
from timetable.services import runs, workers
from timetable.views.deleting import confirm_deletion
from timetable.views.sections import render_in_term


def _run(run_id: int) -> Run:
    run = get_object_or_404(runs.listed_runs(), pk=run_id)
    run.message = workers.status_of(run)
    return run


def run_page(request: HttpRequest, run_id: int) -> HttpResponse:
    run = _run(run_id)
    return render_in_term(request, run.term, "runs/run.html", run=run, settings=_settings(run))


def _settings(run: Run) -> list[tuple[str, str]]:
    def worded(name: str, value: object) -> str:
        if value is None:
            return "automatic" if name in ("population", "crossover_rate") else "no limit"
        if isinstance(value, bool):
            return "yes" if value else "no"
        return f"{value:g}" if isinstance(value, float) else str(value).replace("_", " ")

    return [(pretty_name(name), worded(name, run.strategy[name])) for name in Strategy.model_fields]


def run_progress(request: HttpRequest, run_id: int) -> HttpResponse:
    """Polled by the run's page. Whoever is watching when it ends is taken to the timetable."""
    run = _run(run_id)
    if run.is_active:
        return render(request, "runs/progress.html", {"run": run})
    if hasattr(run, "timetable"):
        return HttpResponseClientRedirect(reverse("timetable", args=[run.timetable.pk]))
    return HttpResponseClientRedirect(reverse("run", args=[run.pk]))


@require_POST
def stop_run(request: HttpRequest, run_id: int) -> HttpResponse:
    return redirect("run", runs.cancel_run(_run(run_id)).pk)


def delete_run(request: HttpRequest, run_id: int) -> HttpResponse:
    run = _run(run_id)
    delete, home = partial(runs.delete_run, run), reverse("term", args=[run.term_id])
    warning = "Its timetable stays."
    return confirm_deletion(request, run.term, str(run), delete, home, warning=warning)
