"""Endpoints for whole terms: their files in and out, their week, and copies."""

from typing import Any

from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import status
from rest_framework.decorators import action
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from scheduler.formats.sheets import MEDIA_TYPE
from timetable.api import record_serializers as shapes
from timetable.api.files import EXPORT, SendsFiles, file_schema
from timetable.api.import_serializers import (
    ImportedSerializer,
    ImportSerializer,
    ReportSerializer,
    SheetsSerializer,
    UnconfirmedSerializer,
)
from timetable.api.plumbing import checked
from timetable.api.publishing_serializers import HoursSerializer
from timetable.api.records import RecordViewSet
from timetable.api.timetable_serializers import ImpossibilitySerializer
from timetable.models import Term
from timetable.services import exporting, importing, records
from timetable.services.findings import findings_of
from timetable.services.hours import hours_of
from timetable.services.semester import semester_of


class Terms(SendsFiles, RecordViewSet):
    """A term owns everything else. Deleting it deletes all of that."""

    queryset = Term.objects.prefetch_related("specialdays")
    serializer_class = shapes.TermSerializer
    filterset_fields = []

    @extend_schema(
        request=ImportSerializer, responses={200: ReportSerializer, 201: ImportedSerializer}
    )
    @action(
        ["POST"],
        detail=False,
        url_path="import",
        url_name="import",
        parser_classes=[MultiPartParser],
    )
    def import_(self, request: Request) -> Response:
        """Create a term from files. A fault stores nothing."""
        given = checked(ImportSerializer, request.data)
        files, skip = given.pop("file"), given.pop("skip_unsupported")
        if given.pop("preview"):
            return _preview(files, None, given)
        if importing.have_preview(files):
            term, preview = importing.apply_import(files, None, **given)
            answer = self.get_serializer(term).data | {"report": ReportSerializer(preview).data}
        else:
            answer = self.get_serializer(
                importing.import_whole(files, skip, given.get("preset"))
            ).data
        return Response(answer, status.HTTP_201_CREATED)

    @extend_schema(
        request=SheetsSerializer,
        responses={200: ReportSerializer, 409: UnconfirmedSerializer},
        operation_id="terms_import_into",
    )
    @action(["POST"], detail=True, url_path="import", parser_classes=[MultiPartParser])
    def import_into(self, request: Request, pk: str) -> Response:
        """Change what differs from these spreadsheets. A removal needs a preview's `digest`."""
        term, given = self.get_object(), checked(SheetsSerializer, request.data)
        files = given.pop("file")
        if given.pop("preview"):
            return _preview(files, term, given)
        try:
            return Response(ReportSerializer(importing.apply_import(files, term, **given)[1]).data)
        except importing.UnconfirmedRemoval as error:
            answer = {"detail": str(error), "report": ReportSerializer(error.preview).data}
            return Response(answer, status.HTTP_409_CONFLICT)

    @extend_schema(responses={(200, MEDIA_TYPE): OpenApiTypes.BINARY})
    @action(["GET"], detail=False)
    def template(self, request: Request) -> HttpResponse:
        """A workbook to fill in."""
        return exporting.template()

    @file_schema(exporting.FORMATS)
    @action(["GET"], detail=True, url_path=EXPORT)
    def export(self, request: Request, pk: str, extension: str) -> HttpResponse:
        """All that was entered, in a file that imports back."""
        return exporting.export_term(self.get_object(), extension)

    @extend_schema(responses=ImpossibilitySerializer(many=True))
    @action(["GET"], detail=True)
    def findings(self, request: Request, pk: str) -> Response:
        """What is proven impossible in the data as it is now. It does not block a run."""
        page: Any = self.paginate_queryset(findings_of(self.get_object()))
        return self.get_paginated_response(ImpossibilitySerializer(page, many=True).data)

    @extend_schema(responses=HoursSerializer(many=True))
    @action(["GET"], detail=True)
    def hours(self, request: Request, pk: str) -> Response:
        """The periods planned for each lesson, against those that are published to take place."""
        page: Any = self.paginate_queryset(hours_of(semester_of(self.get_object())))
        return self.get_paginated_response(HoursSerializer(page, many=True).data)

    @extend_schema(request=shapes.CopySerializer, responses={201: shapes.TermSerializer})
    @action(["POST"], detail=True)
    def copy(self, request: Request, pk: str) -> Response:
        """A new term with all that was entered in this one, and no run or timetable."""
        copy = exporting.copy_term(
            self.get_object(), **checked(shapes.CopySerializer, request.data)
        )
        return Response(self.get_serializer(copy).data, status.HTTP_201_CREATED)

    @extend_schema(request=shapes.BellScheduleSerializer, responses={204: None})
    @action(["POST"], detail=True, url_path="bell-schedule")
    def bell_schedule(self, request: Request, pk: str) -> Response:
        """Give several days the same periods, in place of those that they have."""
        records.apply_bell_schedule(
            self.get_object(), **checked(shapes.BellScheduleSerializer, request.data)
        )
        return Response(status=status.HTTP_204_NO_CONTENT)


def _preview(files: Any, term: Term | None, given: dict[str, Any]) -> Response:
    del given["digest"]
    return Response(ReportSerializer(importing.preview_import(files, term, **given)).data)
