"""Endpoints for reading what is published."""

from datetime import date
from typing import Any

from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.http.response import HttpResponseBase
from drf_spectacular.utils import OpenApiResponse, extend_schema
from pydantic_core import to_json
from rest_framework import viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from timetable.api import publishing_serializers as shapes
from timetable.api.editing import UNPAGED
from timetable.api.files import EXPORT, SendsFiles, file_schema
from timetable.api.plumbing import checked
from timetable.api.timetable_serializers import MentionSerializer
from timetable.exports import dated
from timetable.exports.caching import unless_known
from timetable.models import Share, Term
from timetable.services import reading
from timetable.services.exporting import check_format
from timetable.services.roles import EVERYONE, PLANNERS
from timetable.services.schedules import Mention, Selection
from timetable.services.semester import Semester
from timetable.services.vacancies import Vacancies, When


class PublishedSchedule(SendsFiles, viewsets.GenericViewSet[Any]):
    queryset = Term.objects.none()
    filter_backends = ()
    roles = EVERYONE

    @extend_schema(
        parameters=[shapes.ScheduleQuerySerializer],
        responses={
            200: shapes.OccurrenceSerializer(many=True),
            304: OpenApiResponse(
                description="It is as it was when it had the `If-None-Match` ETag."
            ),
        },
    )
    def list(self, request: Request) -> HttpResponseBase:
        """The dated occurrences of what is published, in order of time."""
        given = checked(shapes.ScheduleQuerySerializer, request.query_params)
        semester, *chosen = _chosen(given)

        def answer() -> HttpResponse:
            page: Any = self.paginate_queryset(semester.expand(*chosen, given["with_absent"]))
            results = [dated.as_json(own, semester.zone) for own in page]
            # Several times quicker than a serializer and the usual renderer.
            body = to_json(self.get_paginated_response(results).data)
            return HttpResponse(body, content_type="application/json")

        return unless_known(request, semester, answer)

    @file_schema(dated.MEDIA_TYPES, shapes.RangeSerializer)
    @action(["GET"], detail=False, url_path=EXPORT)
    def export(self, request: Request, extension: str) -> HttpResponseBase:
        """The same occurrences, as a file."""
        check_format(extension, dated.MEDIA_TYPES)
        semester, *chosen = _chosen(checked(shapes.RangeSerializer, request.query_params))
        _check_published(semester)
        return unless_known(
            request, semester, lambda: dated.dated_file(semester, extension, *chosen)
        )

    @extend_schema(responses=shapes.PublishedTermSerializer(many=True))
    @action(["GET"], detail=False)
    def terms(self, request: Request) -> Response:
        """The terms that have something published."""
        page = self.paginate_queryset(reading.published_terms())
        return self.get_paginated_response(shapes.PublishedTermSerializer(page, many=True).data)

    @extend_schema(parameters=[shapes.TermQuerySerializer], responses=shapes.SubjectsSerializer)
    @action(["GET"], detail=False)
    def subjects(self, request: Request) -> Response:
        """The groups, teachers and rooms that a term's schedule can be asked for."""
        semester = _published(**checked(shapes.TermQuerySerializer, request.query_params))
        named = {f"{noun}s": semester.subjects(noun).items() for noun in Share.NOUNS}
        mentions = {name: [Mention(*own) for own in pairs] for name, pairs in named.items()}
        return Response(shapes.SubjectsSerializer(mentions).data)

    @extend_schema(
        parameters=[shapes.RoomQuerySerializer], responses=shapes.FreeRoomSerializer(many=True)
    )
    @action(["GET"], detail=False, url_path="free-rooms", **UNPAGED)
    def free_rooms(self, request: Request) -> Response:
        given = checked(shapes.RoomQuerySerializer, request.query_params)
        seats = given.pop("seats")
        return Response(shapes.FreeRoomSerializer(_vacancies(**given).rooms(seats), many=True).data)

    @extend_schema(
        parameters=[shapes.VacancyQuerySerializer], responses=MentionSerializer(many=True)
    )
    @action(["GET"], detail=False, url_path="free-teachers", roles=PLANNERS, **UNPAGED)
    def free_teachers(self, request: Request) -> Response:
        """For planners, since it tells when teachers are unavailable."""
        vacancies = _vacancies(**checked(shapes.VacancyQuerySerializer, request.query_params))
        return Response(MentionSerializer(vacancies.teachers(), many=True).data)


def _chosen(given: dict[str, Any]) -> tuple[Any, ...]:
    """The semester, the selection, and the first and the last date."""
    selection = Selection(**{noun: given.get(noun) for noun in Share.NOUNS})
    first, last = given.get("from", date.min), given.get("to", date.max)
    if first > last:
        raise ValidationError({"to": "The last date cannot be before the first."})
    return reading.semester_for(given.get("term"), selection), selection, first, last


def _published(term: int) -> Semester:
    _check_published(semester := reading.semester_for(term, Selection()))
    return semester


def _check_published(semester: Semester) -> None:
    if not semester.editions:
        raise ValidationError({"term": "Nothing is published for this term."})


def _vacancies(term: int, date: date, period: int, duration: int) -> Vacancies:
    return Vacancies(_published(term), When(date, period, duration))
