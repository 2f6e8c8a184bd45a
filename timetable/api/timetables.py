"""Endpoints for reading, judging and keeping timetables."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import mixins, status
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from timetable.api import timetable_serializers as shapes
from timetable.api.editing import Editing
from timetable.api.files import EXPORT, SendsFiles, file_schema
from timetable.api.plumbing import checked
from timetable.api.publishing import Publishes
from timetable.exports import files
from timetable.models import Fix, Run, Timetable
from timetable.services import drafts, fixes, reviewing
from timetable.services.indicators import link_indicators
from timetable.services.schedules import Selection, schedule_of


class Timetables(SendsFiles, Publishes, mixins.UpdateModelMixin, mixins.DestroyModelMixin, Editing):
    serializer_class = shapes.TimetableSerializer
    filterset_fields = ["term"]

    def perform_update(self, serializer: Any) -> None:
        timetable = serializer.instance
        drafts.rename(timetable, serializer.validated_data.get("name", timetable.name))

    def perform_destroy(self, instance: Timetable) -> None:
        drafts.delete_timetable(instance)

    @extend_schema(responses={201: shapes.TimetableSerializer})
    @action(["POST"], detail=True)
    def copy(self, request: Request, pk: str) -> Response:
        copy = drafts.copy_timetable(
            self.timetable(), **checked(self.serializer_class, request.data)
        )
        return Response(self.get_serializer(copy).data, status.HTTP_201_CREATED)

    @extend_schema(
        parameters=[shapes.SelectionSerializer],
        responses=shapes.ScheduledMeetingSerializer(many=True),
    )
    @action(["GET"], detail=True, filter_backends=[])
    def meetings(self, request: Request, pk: str) -> Response:
        """The weekly schedule, in order of day and period."""
        schedule = schedule_of(self.timetable())
        selection = Selection(**checked(shapes.SelectionSerializer, request.query_params))
        page: Any = self.paginate_queryset(schedule.numbers(schedule.checked(selection)))
        described = [schedule.describe_for(number, selection) for number in page]
        meetings = shapes.ScheduledMeetingSerializer(described, many=True)
        return self.get_paginated_response(meetings.data)

    @file_schema(files.OF_DRAFTS, shapes.ExportSerializer)
    @action(["GET"], detail=True, url_path=EXPORT, filter_backends=[])
    def export(self, request: Request, pk: str, extension: str) -> HttpResponse:
        """The timetable, or the selected part of it, as a file."""
        return files.draft_file(self.timetable(), extension, *shapes.exported(request.query_params))

    @extend_schema(parameters=[shapes.BeforeSerializer], responses=shapes.ComparisonSerializer)
    @action(["GET"], detail=True, filter_backends=[])
    def compare(self, request: Request, pk: str) -> Response:
        """What has moved since another timetable, whom that affects, and each rule's cost."""
        timetable, given = self.get_object(), checked(shapes.BeforeSerializer, request.query_params)
        return Response(
            shapes.ComparisonSerializer(reviewing.compare(after=timetable, **given)).data
        )

    @extend_schema(responses=shapes.QualitySerializer)
    @action(["GET"], detail=True)
    def quality(self, request: Request, pk: str) -> Response:
        """The indicators, each teacher's and group's mean week, and each room's use."""
        timetable = self.timetable()
        quality = reviewing.quality_of(timetable)
        indicators = {"indicators": link_indicators(timetable.term, quality.measurements)}
        figures = {"teachers": quality.weeks_of("teachers"), "groups": quality.weeks_of("groups")}
        rooms = {"slots": quality.slots, "rooms": quality.rooms()}
        return Response(shapes.QualitySerializer({**indicators, **figures, **rooms}).data)

    @extend_schema(responses=shapes.FixSearchSerializer)
    @action(["GET"], detail=True)
    def fixes(self, request: Request, pk: str) -> Response:
        """The tested fixes that have been found so far."""
        return _search(fixes.search_for(self.draft()), status.HTTP_200_OK)

    @extend_schema(request=None, responses={202: shapes.FixSearchSerializer})
    @fixes.mapping.post
    def look_for_fixes(self, request: Request, pk: str) -> Response:
        """Start a search for fixes. An incomplete run does so by itself."""
        return _search(fixes.look_for_fixes(self.timetable()), status.HTTP_202_ACCEPTED)

    @extend_schema(
        parameters=[OpenApiParameter("fix", int, OpenApiParameter.PATH)],
        request=None,
        responses={201: shapes.TimetableSerializer},
    )
    @action(["POST"], detail=True, url_path=r"fixes/(?P<fix>[0-9]{1,18})/apply")
    def apply_fix(self, request: Request, pk: str, fix: str) -> Response:
        """Change the term's data as the fix says, and keep its timetable as a new one."""
        chosen = get_object_or_404(Fix, run__start_from=self.timetable(), pk=fix)
        return Response(self.get_serializer(fixes.apply_fix(chosen)).data, status.HTTP_201_CREATED)


def _search(run: Run | None, code: int) -> Response:
    found = run.fixes.defer("placements", "relaxation") if run else []
    return Response(
        shapes.FixSearchSerializer({"state": run and run.state, "fixes": found}).data, code
    )
