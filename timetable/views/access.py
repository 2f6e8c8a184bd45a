"""Every page is for planners and admins, unless it says otherwise."""

from collections.abc import Callable
from typing import Any, TypeVar

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.utils.deprecation import MiddlewareMixin

from timetable.models import Role
from timetable.services.roles import ADMINS, PLANNERS, role_of

View = TypeVar("View", bound=Callable[..., Any])


def open_to(roles: frozenset[Role]) -> Callable[[View], View]:
    def mark(view: View) -> View:
        view.roles = roles  # type: ignore[attr-defined]
        return view

    return mark


class RoleMiddleware(MiddlewareMixin):
    def process_view(self, request: HttpRequest, view: Any, *_: Any) -> None:
        # What needs no login here is open to all, or is the API, which has its own check.
        is_guarded = getattr(view, "login_required", True)
        if is_guarded and role_of(request.user) not in getattr(view, "roles", PLANNERS):
            raise PermissionDenied


def abilities(request: HttpRequest) -> dict[str, bool]:
    """For the navigation of every page."""
    role = role_of(request.user)
    return {"can_plan": role in PLANNERS, "can_manage_users": role in ADMINS}
