"""The endpoint that previews a preset for a term, and applies it."""

from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from scheduler.presets import PRESET_NAMES
from timetable.api.plumbing import Strict, checked
from timetable.models import Term
from timetable.services import presets


class PresetQuerySerializer(Strict):
    preset = serializers.ChoiceField(
        PRESET_NAMES, required=False, help_text="By default the suggested one."
    )


class PresetRequestSerializer(PresetQuerySerializer):
    digest = serializers.CharField(
        default="", help_text="A preview's: apply only if it still holds."
    )


class PresetPreviewSerializer(serializers.Serializer[Any]):
    preset = serializers.ChoiceField(PRESET_NAMES)
    suggested = serializers.CharField(help_text="The preset that the term's data suggests.")
    added = serializers.ListField(child=serializers.CharField(), help_text="Rule sentences.")
    removed = serializers.ListField(child=serializers.CharField(), help_text="Rule sentences.")
    classes_without_home_room = serializers.ListField(child=serializers.CharField())
    unrequested_rooms = serializers.ListField(
        child=serializers.CharField(), help_text="Special rooms that no lesson needs."
    )
    digest = serializers.CharField()


class TermPreset(APIView):
    @extend_schema(parameters=[PresetQuerySerializer], responses=PresetPreviewSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """The rules that a preset would add and remove."""
        term = get_object_or_404(Term, pk=pk)
        query = checked(PresetQuerySerializer, request.query_params)
        preview = presets.preview_preset(term, query.get("preset"))
        return Response(PresetPreviewSerializer(preview).data)

    @extend_schema(request=PresetRequestSerializer, responses=PresetPreviewSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Replace the unedited starting rules with a preset's. Every other rule stays."""
        term = get_object_or_404(Term, pk=pk)
        body = checked(PresetRequestSerializer, request.data)
        preview = presets.store_preset(term, body.get("preset"), body["digest"])
        return Response(PresetPreviewSerializer(preview).data)
