"""What the endpoints that answer with a file have in common."""

from collections.abc import Callable, Collection
from typing import Any, TypeVar

from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import views
from rest_framework.request import Request

from timetable.exports.files import MEDIA_TYPES

EXPORT = r"export/(?P<extension>\w+)"

View = TypeVar("View", bound=Callable[..., Any])


class SendsFiles(views.APIView):
    """The address picks a file's type, whatever the client says that it accepts."""

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        is_file = getattr(self, "action", "") in ("export", "template")
        return super().perform_content_negotiation(request, force or is_file)


def file_schema(extensions: Collection[str], *queries: Any) -> Callable[[View], View]:
    extension = OpenApiParameter("extension", location=OpenApiParameter.PATH, enum=list(extensions))
    responses = {
        (200, MEDIA_TYPES[own]): OpenApiTypes.OBJECT if own == "json" else OpenApiTypes.BINARY
        for own in extensions
    }
    return extend_schema(parameters=[*queries, extension], responses=responses)
