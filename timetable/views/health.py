"""For whatever watches the server."""

from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.cache import never_cache

from timetable import celery
from timetable.services.workers import workers_for


@login_not_required
@never_cache
def health(request: HttpRequest) -> HttpResponse:
    """Only a lost database is a failure: without a broker or workers, the pages still work."""
    try:
        workers = {queue: workers_for(queue).count() for queue in celery.QUEUES}
    except DatabaseError:
        return JsonResponse({"database": False}, status=503)
    return JsonResponse({"database": True, "broker": celery.broker_answers(), "workers": workers})
