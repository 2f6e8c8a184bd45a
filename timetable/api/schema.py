"""What the OpenAPI schema says of every endpoint, beyond what its serializers declare."""

from typing import Any

from drf_spectacular.openapi import AutoSchema

DETAIL = {"type": "object", "properties": {"detail": {"type": "string"}}, "required": ["detail"]}
REFUSALS = {
    "400": ("Bad input, by field or under `non_field_errors`.", {"type": "object"}),
    "401": ("No valid token.", DETAIL),
    "403": ("The role or the token does not allow it.", DETAIL),
    "404": ("There is no such record or page.", DETAIL),
    "409": ("What is stored stands in the way.", DETAIL),
    "415": ("The body is not of a type that this takes.", DETAIL),
}


class Schema(AutoSchema):
    def get_operation(self, *args: Any, **options: Any) -> Any:
        operation = super().get_operation(*args, **options)
        for code, (description, shape) in REFUSALS.items():
            if operation and (self.method != "GET" or code not in ("409", "415")):
                content = {"application/json": {"schema": shape}}
                operation["responses"][code] = {"description": description, "content": content}
        return operation
