"""Endpoints for publishing: versions, dated changes and shared links."""

from typing import Any

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, permissions, status, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from timetable.api import publishing_serializers as shapes
from timetable.api.files import EXPORT, SendsFiles, file_schema
from timetable.api.plumbing import checked
from timetable.api.records import RecordViewSet, seen_version
from timetable.api.timetable_serializers import ExportSerializer, exported
from timetable.exports import files
from timetable.models import DatedChange, Publication, Role, Share
from timetable.services import dated_changes, publishing, sharing
from timetable.services.roles import EVERYONE, PLANNERS


class Publishes(viewsets.GenericViewSet[Any]):
    """For drafts, and for earlier versions to go back to."""

    @extend_schema(parameters=[shapes.EffectiveSerializer], responses=shapes.ProposalSerializer)
    @action(["GET"], detail=True, filter_backends=[], url_path="publish", url_name="publish")
    def preview(self, request: Request, pk: str) -> Response:
        """What publishing it would change, and for whom."""
        source, given = self.get_object(), checked(shapes.EffectiveSerializer, request.query_params)
        return Response(shapes.ProposalSerializer(publishing.propose(source, **given)).data)

    @extend_schema(request=shapes.PublishSerializer, responses={201: shapes.PublishedSerializer})
    @preview.mapping.post
    def publish(self, request: Request, pk: str) -> Response:
        """Put it in force from a date. Earlier dates keep the version that they had."""
        source, given = self.get_object(), checked(shapes.PublishSerializer, request.data)
        publication, proposal = publishing.publish(source, **given)
        troubles = shapes.TroubleSerializer(proposal.troubles, many=True).data
        answer = shapes.PublicationSerializer(publication).data | {"troubles": troubles}
        return Response(answer, status.HTTP_201_CREATED)


class Publications(
    SendsFiles, Publishes, mixins.DestroyModelMixin, viewsets.ReadOnlyModelViewSet[Any]
):
    """On any date, the last one published that has begun is in force. Deleting withdraws it."""

    queryset = Publication.objects.defer("placements")
    serializer_class = shapes.PublicationSerializer
    filterset_fields = ["term"]

    @property
    def roles(self) -> frozenset[Role]:
        is_reading = self.request.method in permissions.SAFE_METHODS and self.action != "preview"
        return EVERYONE if is_reading else PLANNERS

    def perform_destroy(self, instance: Publication) -> None:
        publishing.withdraw(instance)

    @file_schema(files.FOR_READERS, ExportSerializer)
    @action(["GET"], detail=True, url_path=EXPORT, filter_backends=[])
    def export(self, request: Request, pk: str, extension: str) -> HttpResponse:
        """Its weekly grids, or a line for each meeting."""
        return files.published_file(self.get_object(), extension, *exported(request.query_params))


class DatedChanges(RecordViewSet):
    """What differs about one occurrence. A clash is refused; deleting takes the change back."""

    queryset = DatedChange.objects.select_related("term")
    serializer_class = shapes.DatedChangeSerializer
    filterset_fields = ["term", "date"]

    def perform_create(self, serializer: Any) -> None:
        self._save(serializer, DatedChange())

    def perform_update(self, serializer: Any) -> None:
        self._save(serializer, serializer.instance)

    def _save(self, serializer: Any, change: DatedChange) -> None:
        dated_changes.save_change(change, serializer.validated_data, seen_version(self.request))
        serializer.instance = self.get_queryset().get(pk=change.pk)

    def perform_destroy(self, instance: DatedChange) -> None:
        dated_changes.delete_change(instance)


class Shares(
    mixins.CreateModelMixin, mixins.DestroyModelMixin, viewsets.ReadOnlyModelViewSet[Share]
):
    """Links to one schedule and its calendar, which need no login. Deleting one revokes it."""

    queryset = Share.objects.order_by("id")
    serializer_class = shapes.ShareSerializer
    filterset_fields = ["term", "noun"]

    def perform_create(self, serializer: Any) -> None:
        serializer.instance = sharing.share(**serializer.validated_data)
