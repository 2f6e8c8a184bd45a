from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.utils.cache import get_conditional_response
from django.utils.http import quote_etag

from timetable.services.semester import Semester
from timetable.services.versions import digest


def unless_known(
    request: HttpRequest, semester: Semester, answer: Callable[[], HttpResponse]
) -> HttpResponse:
    """304 for whoever has it already, before anything is expanded."""
    tag = quote_etag(digest([semester.tag, request.get_full_path()]))
    response = get_conditional_response(request, etag=tag) or answer()
    response["ETag"], response["Cache-Control"] = tag, "private, no-cache"
    return response
