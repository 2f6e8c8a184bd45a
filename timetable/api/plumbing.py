"""Paging, errors and strictness, alike for every endpoint."""

from collections.abc import Mapping
from typing import Any

from django.core import exceptions as django_exceptions
from drf_spectacular.utils import extend_schema_field
from rest_framework import (
    exceptions,
    pagination,
    serializers,
    status,
    views,
)
from rest_framework.response import Response

from timetable.services.refusals import Conflict


class Pages(pagination.PageNumberPagination):
    page_size = 500
    page_size_query_param = "page_size"
    max_page_size = 5000


def answer_refusals(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, Conflict):
        return Response({"detail": str(error)}, status.HTTP_409_CONFLICT)
    if isinstance(error, django_exceptions.ValidationError):
        detail = serializers.as_serializer_error(error)
        if general := detail.pop(django_exceptions.NON_FIELD_ERRORS, None):
            detail["non_field_errors"] = general
        error = exceptions.ValidationError(detail)
    return views.exception_handler(error, context)


# JSON Schema's own "time" demands an offset, which a bell does not have.
@extend_schema_field({"type": "string", "pattern": r"^\d\d:\d\d(:\d\d)?", "examples": ["09:00"]})
class ClockField(serializers.TimeField):
    pass


class Strict(serializers.Serializer[Any]):
    """Refuses fields that it does not know, so that a typo drops nothing silently."""

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, Mapping) and (unknown := set(data) - set(self.fields)):
            raise exceptions.ValidationError(
                {name: ["There is no such field."] for name in unknown}
            )
        return super().to_internal_value(data)


def keys(**options: Any) -> serializers.ListField:
    key = serializers.IntegerField(min_value=0, max_value=2**63 - 1)
    return serializers.ListField(child=key, **options)


def declared_field(schema: dict[str, Any], **options: Any) -> Any:
    """The field for a choice, a flag, a text or a number that the engine declares."""
    default = schema["default"]
    options |= {
        "default": default,
        "allow_null": default is None,
        "help_text": schema["description"],
    }
    if "enum" in schema:
        return serializers.ChoiceField(schema["enum"], **options)
    if schema["type"] == "boolean":
        return serializers.BooleanField(**options)
    if schema["type"] == "string":
        return serializers.CharField(allow_blank=True, **options)
    number = serializers.IntegerField if schema["type"] == "integer" else serializers.FloatField
    return number(min_value=schema.get("minimum"), max_value=schema.get("maximum"), **options)


def checked(shape: type[serializers.Serializer[Any]], data: Any) -> dict[str, Any]:
    given = shape(data=data)
    given.is_valid(raise_exception=True)
    return dict(given.validated_data)
