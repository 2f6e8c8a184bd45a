"""Endpoints for runs."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers, status, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from scheduler.search.settings import Strategy
from timetable.api.plumbing import Strict, checked, declared_field
from timetable.models import Run
from timetable.services import runs, workers


class WithStrategy(serializers.ModelSerializer[Run]):
    """Adds a field for each setting of the genetic algorithm."""

    def get_fields(self) -> dict[str, Any]:
        fields = super().get_fields()
        for name, schema in Strategy.schemas().items():
            fields[name] = declared_field(schema, source=f"strategy.{name}")
        return fields


class NewRunSerializer(Strict, WithStrategy):
    class Meta:
        model = Run
        fields = ["term", "seconds", "seed", "islands", "start_from"]
        extra_kwargs = {"seed": {"required": False, "help_text": "By default a random one."}}


class PointSerializer(serializers.Serializer[Any]):
    generation = serializers.IntegerField()
    seconds = serializers.FloatField()
    unplaced = serializers.IntegerField()
    best = serializers.FloatField()
    mean = serializers.FloatField()


class RunSerializer(WithStrategy):
    timetable: Any = serializers.PrimaryKeyRelatedField(read_only=True, allow_null=True)
    message = serializers.SerializerMethodField(help_text="What it waits for, or why it failed.")
    history = PointSerializer(many=True, help_text="The soft cost as the search went on.")

    class Meta:
        model = Run
        exclude = ["snapshot", "strategy", "start", "start_version"]

    def get_message(self, run: Run) -> str:
        return workers.status_of(run)


class Runs(mixins.DestroyModelMixin, viewsets.ReadOnlyModelViewSet[Run]):
    """A run is one search for a timetable. Deleting it keeps its timetable."""

    queryset = runs.listed_runs()
    serializer_class = RunSerializer
    filterset_fields = ["term", "state"]

    @extend_schema(request=NewRunSerializer, responses={202: RunSerializer})
    def create(self, request: Request) -> Response:
        """Queue a run on the term's data as it is now."""
        wanted = checked(NewRunSerializer, request.data)
        run = runs.queue_run(**wanted.pop("strategy"), **wanted)
        return Response(self.get_serializer(run).data, status.HTTP_202_ACCEPTED)

    @extend_schema(request=None)
    @action(["POST"], detail=True)
    def cancel(self, request: Request, pk: str) -> Response:
        """Stop a run. One that has begun keeps its best timetable, within about a second."""
        return Response(self.get_serializer(runs.cancel_run(self.get_object())).data)

    def perform_destroy(self, instance: Run) -> None:
        runs.delete_run(instance)
