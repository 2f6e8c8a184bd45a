from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from timetable.models import Term
from timetable.services.refusals import Conflict
from timetable.views.sections import render_in_term


def confirm_deletion(
    request: HttpRequest,
    term: Term | None,
    name: str,
    delete: Callable[[], None],
    then: str,
    **context: Any,
) -> HttpResponse:
    """Ask first. `context` may hold a `warning`, or an `obstacle` that is known already."""
    if request.method == "POST" and "ask" not in request.POST:
        try:
            delete()
        except Conflict as conflict:
            context["obstacle"] = str(conflict)
        else:
            messages.success(request, f"Deleted {name}.")
            return redirect(then)
    context |= {"name": name, "back": then}
    if term is None:
        return render(request, "delete.html", context)
    return render_in_term(request, term, "delete.html", **context)
