"""How good a timetable is: by rule, by person and room, and beside another."""

from operator import attrgetter
from statistics import fmean
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from scheduler.slots import day_name
from timetable.models import Timetable
from timetable.services import reviewing
from timetable.services.indicators import link_indicators
from timetable.views.paging import page_of
from timetable.views.timetables import render_timetable

FIGURES = ("periods", "days", "gaps")


def costs(request: HttpRequest, timetable_id: int) -> HttpResponse:
    timetable = get_object_or_404(Timetable, pk=timetable_id)
    rules = sorted(reviewing.get_rule_costs(timetable), key=lambda rule: -rule.cost)
    broken, kept = ([rule for rule in rules if bool(rule.units) == side] for side in (True, False))
    return render_timetable(request, timetable, "costs", broken=broken, kept=kept)


def quality(request: HttpRequest, timetable_id: int) -> HttpResponse:
    timetable = get_object_or_404(Timetable, pk=timetable_id)
    figures, view = reviewing.quality_of(timetable), request.GET.get("of")
    indicators = link_indicators(timetable.term, figures.measurements)
    if view == "rooms":
        heat_map = _heat_map(request, figures)
        return render_timetable(
            request, timetable, "quality", view=view, indicators=indicators, **heat_map
        )
    weeks = figures.weeks_of("teachers" if view == "teachers" else "groups")
    order = request.GET.get("sort", "gaps")
    if order in FIGURES:
        weeks = sorted(weeks, key=attrgetter(order), reverse=True)
    busy = [week for week in weeks if week.periods]
    return render_timetable(
        request,
        timetable,
        "quality",
        view="teachers" if view == "teachers" else "groups",
        indicators=indicators,
        page=page_of(request, weeks),
        order=order,
        means={name: fmean(map(attrgetter(name), busy)) if busy else 0 for name in FIGURES},
        most={name: max(map(attrgetter(name), weeks), default=0) for name in FIGURES},
    )


def _heat_map(request: HttpRequest, figures: reviewing.Quality) -> dict[str, Any]:
    rooms, names = figures.rooms(), figures.index.problem.day_names
    in_all = [fmean(column) for column in zip(*(room["use"] for room in rooms), strict=True)]
    page = page_of(request, sorted(rooms, key=lambda room: -room["mean"]))
    total: list[dict[str, Any]] = (
        [{"label": "All rooms", "use": in_all, "mean": fmean(in_all)}] if in_all else []
    )
    return {
        "page": page,
        "slots": [
            (day_name(day, names), figures.index.numbering.get_number(day, period))
            for day, period in figures.slots
        ],
        "rows": [
            row | {"mean": f"{row['mean']:.0%}", "use": [f"{use:.0%}" for use in row["use"]]}
            for row in (*total, *page)
        ],
    }


def compare(request: HttpRequest, timetable_id: int) -> HttpResponse:
    timetable = get_object_or_404(Timetable, pk=timetable_id)
    others = list(timetable.term.timetables.exclude(pk=timetable.pk).defer("score"))
    wanted = request.GET.get("before") or str(timetable.run and timetable.run.start_from_id)
    before = next((other for other in others if str(other.pk) == wanted), None) or next(
        iter(others), None
    )
    found = reviewing.compare(before, timetable) if before else {"moved": []}
    page = page_of(request, found["moved"])
    return render_timetable(
        request, timetable, "compare", others=others, before=before, page=page, **found
    )
