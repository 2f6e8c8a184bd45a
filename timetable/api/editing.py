"""Endpoints for editing a timetable by hand. The grid's editor calls these too."""

from collections.abc import Callable
from typing import Any

from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from timetable.api import timetable_serializers as shapes
from timetable.api.plumbing import checked
from timetable.models import Timetable
from timetable.services import drafts, editing, holding, locks

MEETING = OpenApiParameter("meeting", int, OpenApiParameter.PATH)
OF_MEETING = r"meetings/(?P<meeting>[0-9]{1,18})"
UNPAGED: dict[str, Any] = {"pagination_class": None, "filter_backends": []}


class Editing(viewsets.ReadOnlyModelViewSet[Timetable]):
    queryset = Timetable.objects.all()

    def timetable(self) -> Timetable:
        self.queryset = Timetable.objects.defer("score")
        return self.get_object()

    def draft(self) -> drafts.Draft:
        return drafts.draft_of(self.timetable())

    @extend_schema(parameters=[MEETING], responses=shapes.StartsSerializer)
    @action(["GET"], detail=True, url_path=f"{OF_MEETING}/starts")
    def starts(self, request: Request, pk: str, meeting: str) -> Response:
        """For each start: whether it is legal and what it would cost, or why it is not."""
        return Response(holding.starts(self.draft(), int(meeting)))

    @extend_schema(parameters=[MEETING], responses=shapes.RoomVerdictSerializer(many=True))
    @action(["GET"], detail=True, url_path=f"{OF_MEETING}/rooms", **UNPAGED)
    def rooms(self, request: Request, pk: str, meeting: str) -> Response:
        """Likewise for each room that suits a placed meeting, at its present time."""
        return Response(holding.rooms(self.draft(), int(meeting)))

    @extend_schema(
        parameters=[MEETING, shapes.StartSerializer], responses=shapes.OfferSerializer(many=True)
    )
    @action(["GET"], detail=True, url_path=f"{OF_MEETING}/offers", **UNPAGED)
    def offers(self, request: Request, pk: str, meeting: str) -> Response:
        """Ways to make room at a start, the shortest first. Nothing is changed."""
        draft, start = self.draft(), checked(shapes.StartSerializer, request.query_params)
        offers = holding.offers(draft, int(meeting), **start)
        return Response(shapes.OfferSerializer(offers, many=True).data)

    @extend_schema(request=shapes.MovesSerializer, responses=shapes.EditSerializer)
    @action(["POST"], detail=True)
    def moves(self, request: Request, pk: str) -> Response:
        """Make all of these moves, or none: the answer is 409 if they break a hard rule."""
        timetable, given = self.timetable(), checked(shapes.MovesSerializer, request.data)
        return Response(shapes.EditSerializer(editing.move(timetable, **given)).data)

    @extend_schema(request=shapes.SwapSerializer, responses=shapes.EditSerializer)
    @action(["POST"], detail=True)
    def swap(self, request: Request, pk: str) -> Response:
        """Two meetings trade their starts."""
        timetable, given = self.timetable(), checked(shapes.SwapSerializer, request.data)
        return Response(shapes.EditSerializer(editing.swap(timetable, *given["meetings"])).data)

    @extend_schema(request=None, responses=shapes.EditSerializer)
    @action(["POST"], detail=True)
    def undo(self, request: Request, pk: str) -> Response:
        return Response(shapes.EditSerializer(editing.undo(self.timetable())).data)

    @extend_schema(request=None, responses=shapes.EditSerializer)
    @action(["POST"], detail=True)
    def redo(self, request: Request, pk: str) -> Response:
        return Response(shapes.EditSerializer(editing.redo(self.timetable())).data)

    @extend_schema(request=shapes.LockSerializer, responses=shapes.LockedSerializer)
    @action(["POST"], detail=True)
    def lock(self, request: Request, pk: str) -> Response:
        """Add rules that keep meetings where they are in this timetable."""
        return self._change_locks(locks.lock_meetings)

    @extend_schema(request=shapes.LockSerializer, responses=shapes.LockedSerializer)
    @action(["POST"], detail=True)
    def unlock(self, request: Request, pk: str) -> Response:
        return self._change_locks(locks.unlock_meetings)

    @extend_schema(responses=shapes.ConflictsSerializer)
    @action(["GET"], detail=True)
    def conflicts(self, request: Request, pk: str) -> Response:
        """Whether the data has changed since, and which meetings no longer fit."""
        return Response(shapes.ConflictsSerializer(self.draft()).data)

    @extend_schema(request=None, responses=shapes.TimetableSerializer)
    @action(["POST"], detail=True)
    def refresh(self, request: Request, pk: str) -> Response:
        """Move it onto the current data, as any edit does. What no longer fits is unplaced."""
        return Response(self.get_serializer(drafts.bring_up_to_date(self.timetable())).data)

    def _change_locks(self, change: Callable[..., int]) -> Response:
        timetable, given = self.timetable(), checked(shapes.LockSerializer, self.request.data)
        return Response({"meetings": change(timetable, **given)})
