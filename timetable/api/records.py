"""Endpoints for what a term owns."""

from typing import Any

from django.utils.http import quote_etag
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_view
from rest_framework import status, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from scheduler.rules import KINDS
from timetable import models
from timetable.api import record_serializers as shapes
from timetable.api.plumbing import checked
from timetable.services import bulk, records
from timetable.services.availability import availability_of, set_availability, version_of
from timetable.services.loads import loads
from timetable.services.roles import PLANNERS, STAFF, may_set_availability
from timetable.services.versions import version
from timetable.services.wording import rule_sentences

IF_MATCH = OpenApiParameter(
    "If-Match",
    location=OpenApiParameter.HEADER,
    description="The ETag that you read. If it has changed since, the answer is 409.",
)


def seen_version(request: Request) -> str | None:
    tag = request.headers.get("If-Match", "*")
    return None if tag == "*" else tag.removeprefix("W/").strip('"')


@extend_schema_view(
    update=extend_schema(parameters=[IF_MATCH]), partial_update=extend_schema(parameters=[IF_MATCH])
)
class RecordViewSet(viewsets.ModelViewSet[Any]):
    filterset_fields = ["term"]

    def retrieve(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        tag = version(self.get_object())  # first, so that it is never newer than the content
        response = super().retrieve(request, *args, **kwargs)
        response["ETag"] = quote_etag(tag)
        return response

    def perform_create(self, serializer: Any) -> None:
        serializer.instance = records.save(serializer.Meta.model(), serializer.validated_data)

    def perform_update(self, serializer: Any) -> None:
        records.save(serializer.instance, serializer.validated_data, seen_version(self.request))

    def perform_destroy(self, instance: Any) -> None:
        records.delete(instance)


class WithAvailability(RecordViewSet):
    @extend_schema(
        parameters=[IF_MATCH],
        request=shapes.AvailabilitySerializer,
        responses=shapes.AvailabilitySerializer,
    )
    @action(["GET", "PUT"], detail=True)
    def availability(self, request: Request, pk: str) -> Response:
        """Its own unavailable slots and those it would rather not have, with its load.

        A user with the role of teacher can read and set their own.
        """
        record = self.get_object()
        if not may_set_availability(request.user, record):
            self.permission_denied(request, "You can see and set only your own availability.")
        if request.method == "PUT":
            wanted = checked(shapes.AvailabilitySerializer, request.data)
            slots = {name: map(tuple, own) for name, own in wanted.items()}
            set_availability(record, **slots, seen=seen_version(request))
        stored, [load] = availability_of(record), loads(record.term, [record])
        answer = {name: sorted(slots) for name, slots in stored._asdict().items()}
        headers = {"ETag": quote_etag(version_of(stored))}
        return Response(answer | {"load": load.periods, "open": load.open}, headers=headers)


class TimeSlots(RecordViewSet):
    queryset = models.TimeSlot.objects.order_by("term_id", "day", "period")
    serializer_class = shapes.TimeSlotSerializer


class SpecialDays(RecordViewSet):
    """Holidays, recesses and make-up days."""

    queryset = models.SpecialDay.objects.all()
    serializer_class = shapes.SpecialDaySerializer


class Courses(RecordViewSet):
    queryset = models.Course.objects.order_by("id")
    serializer_class = shapes.CourseSerializer


class Teachers(WithAvailability):
    queryset = models.Teacher.objects.order_by("id")
    serializer_class = shapes.TeacherSerializer

    @property
    def roles(self) -> frozenset[models.Role]:
        return STAFF if self.action_map.get("get") == "availability" else PLANNERS


class Groups(WithAvailability):
    queryset = models.Group.objects.order_by("id").prefetch_related("parents")
    serializer_class = shapes.GroupSerializer

    @extend_schema(
        request=shapes.SplitSerializer, responses={201: shapes.GroupSerializer(many=True)}
    )
    @action(["POST"], detail=True, pagination_class=None, filter_backends=[])
    def split(self, request: Request, pk: str) -> Response:
        """Make subgroups that are named after the group and share its students evenly."""
        parts = bulk.split_group(self.get_object(), **checked(shapes.SplitSerializer, request.data))
        return Response(self.get_serializer(parts, many=True).data, status.HTTP_201_CREATED)


class Rooms(WithAvailability):
    queryset = models.Room.objects.order_by("id")
    serializer_class = shapes.RoomSerializer


class Lessons(RecordViewSet):
    queryset = models.Lesson.objects.order_by("id").prefetch_related(
        "teachers", "groups", "meetings", "room_needs__rooms", "cross_listings"
    )
    serializer_class = shapes.LessonSerializer


class Rules(RecordViewSet):
    """A rule with no `weight` is hard. `rule-kinds/` lists the kinds and their parameters."""

    queryset = models.Rule.objects.all()
    serializer_class = shapes.RuleSerializer

    def get_serializer(self, *args: Any, **kwargs: Any) -> Any:
        if kwargs.get("many") and args:  # word a whole page with a few queries
            keys = [rule.pk for rule in args[0]]
            kwargs["context"] = {"sentences": dict(zip(keys, rule_sentences(args[0]), strict=True))}
        return super().get_serializer(*args, **kwargs)


class RuleKinds(viewsets.ViewSet):
    @extend_schema(responses=shapes.RuleKindSerializer(many=True))
    def list(self, request: Request) -> Response:
        """The catalogue of rules."""
        return Response(shapes.RuleKindSerializer(KINDS.values(), many=True).data)
