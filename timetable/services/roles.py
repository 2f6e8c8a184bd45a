"""Who may do what, and managing users."""

from collections.abc import Mapping
from typing import Any

from django.contrib.auth import password_validation
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q, QuerySet

from timetable.models import Profile, Role, Teacher, TermRecord
from timetable.services.refusals import Conflict

ADMINS = frozenset({Role.ADMIN})
PLANNERS = ADMINS | {Role.PLANNER}
STAFF = PLANNERS | {Role.TEACHER}
EVERYONE = frozenset(Role)


def role_of(user: Any) -> Role:
    profile = getattr(user, "profile", None)
    if profile:
        return Role(profile.role)
    return Role.ADMIN if user.is_superuser else Role.VIEWER


def teacher_key(user: Any) -> str:
    profile = getattr(user, "profile", None)
    return profile.teacher if profile else ""


def own_teachers(user: Any) -> QuerySet[Teacher]:
    """The records that stand for a user, one a term. A code outranks a name."""
    if role_of(user) != Role.TEACHER or not (key := teacher_key(user)):
        return Teacher.objects.none()
    coded = Teacher.objects.filter(code=key)
    return Teacher.objects.filter(
        Q(code=key) | Q(code="", name=key) & ~Q(term__in=coded.values("term"))
    )


def may_set_availability(user: Any, record: TermRecord) -> bool:
    if role_of(user) in PLANNERS:
        return True
    return isinstance(record, Teacher) and own_teachers(user).filter(pk=record.pk).exists()


@transaction.atomic
def save_user(user: User, values: Mapping[str, Any]) -> User:
    """The values are any of `username`, `password`, `role` and `teacher`."""
    _lock_users()
    role, teacher = values.get("role", role_of(user)), values.get("teacher", teacher_key(user))
    if role == Role.TEACHER and not teacher:
        raise ValidationError({"teacher": "Say which teacher this is."})
    user.username, user.is_superuser = values.get("username", user.username), role == Role.ADMIN
    if password := values.get("password"):
        try:
            password_validation.validate_password(password, user)
        except ValidationError as error:
            raise ValidationError({"password": error.messages}) from error
        user.set_password(password)
    user.full_clean()
    user.save()
    user.profile, _ = Profile.objects.update_or_create(
        {"role": role, "teacher": teacher}, user=user
    )
    if not _has_admin():
        raise ValidationError({"role": "This is the last admin. Make another one first."})
    return user


@transaction.atomic
def delete_user(user: User) -> None:
    _lock_users()
    User.objects.filter(pk=user.pk).delete()
    if not _has_admin():
        raise Conflict("This is the last admin. Make another one first.")


def _lock_users() -> None:
    """Or two admins could each remove the other."""
    list(User.objects.select_for_update().filter(is_superuser=True).order_by("id"))


def _has_admin() -> bool:
    return User.objects.filter(is_superuser=True, is_active=True).exists()
