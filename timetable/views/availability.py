"""The week grid on which availability is painted."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from timetable.forms.availability import AvailabilityForm
from timetable.forms.base import showing_refusals
from timetable.services import roles
from timetable.services.availability import HAVE_AVAILABILITY, set_availability
from timetable.services.loads import loads
from timetable.services.wording import NAMED
from timetable.views.access import open_to
from timetable.views.sections import render_in_term, section_or_404


@open_to(roles.STAFF)
def availability(request: HttpRequest, term_id: int, slug: str, key: int) -> HttpResponse:
    if slug not in HAVE_AVAILABILITY:
        raise Http404
    record: Any = get_object_or_404(NAMED[slug], term=term_id, pk=key)
    if not roles.may_set_availability(request.user, record):
        raise PermissionDenied
    form = AvailabilityForm(request.POST or None, record)
    if form.is_valid():
        with showing_refusals(form):
            set_availability(record, *form.wanted(), form.seen)
            messages.success(request, f"Saved the availability of {record}.")
            return redirect(request.path)
    context = {"section": section_or_404(slug), "load": loads(record.term, [record])[0]}
    return render_in_term(
        request, record.term, "records/availability.html", form=form, record=record, **context
    )
