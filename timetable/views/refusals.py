from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.defaults import page_not_found

from timetable.services.refusals import Conflict


@contextmanager
def telling_refusals(request: HttpRequest, prefix: str = "") -> Iterator[None]:
    """Put a service's refusal at the top of the next page, where there is no form to show it."""
    try:
        yield
    except (ValidationError, Conflict) as error:
        messages.error(request, prefix + " ".join(getattr(error, "messages", [str(error)])))


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if request.path_info.startswith("/api/"):
        return JsonResponse({"detail": "There is no such address."}, status=404)
    return page_not_found(request, exception)
