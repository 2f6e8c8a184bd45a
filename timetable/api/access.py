"""Who is asking, and whether they may."""

from typing import Any

from rest_framework import authentication, exceptions, permissions
from rest_framework.request import Request

from timetable.models import Token
from timetable.services.roles import PLANNERS, role_of
from timetable.services.tokens import find_token


class TokenAuthentication(authentication.TokenAuthentication):
    def authenticate_credentials(self, key: str) -> tuple[Any, Token]:
        token = find_token(key)
        if token is None or not token.user.is_active:
            raise exceptions.AuthenticationFailed("That token is not known, or was revoked.")
        return token.user, token


class HasRole(permissions.BasePermission):
    """An endpoint is for planners and admins, unless its `roles` say otherwise."""

    message = "Your role does not allow this."

    def has_permission(self, request: Request, view: Any) -> bool:
        is_writing = request.method not in permissions.SAFE_METHODS
        if is_writing and getattr(request.auth, "is_read_only", False):
            raise exceptions.PermissionDenied("This token is read-only.")
        roles = getattr(view, "roles", PLANNERS)
        return request.user.is_authenticated and role_of(request.user) in roles
