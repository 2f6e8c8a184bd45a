"""API tokens."""

import hashlib
import secrets
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import QuerySet

from timetable.models import Token
from timetable.services.roles import ADMINS, role_of

MOST_TOKENS = 100  # of one user


def make_token(user: Any, name: str = "", is_read_only: bool = False) -> tuple[Token, str]:
    """With its secret, which cannot be had again."""
    if user.tokens.count() >= MOST_TOKENS:
        raise ValidationError(f"A user has at most {MOST_TOKENS} tokens. Revoke one first.")
    secret = secrets.token_hex(20)
    token = Token(user=user, name=name, is_read_only=is_read_only, digest=_digest(secret))
    token.full_clean()
    token.save()
    return token, secret


def find_token(secret: str) -> Token | None:
    tokens = Token.objects.select_related("user__profile")
    return next(iter(tokens.filter(digest=_digest(secret)).order_by()), None)


def revocable_by(user: Any) -> QuerySet[Token]:
    """One's own; for an admin, everybody's."""
    tokens = Token.objects.select_related("user")
    return tokens if role_of(user) in ADMINS else tokens.filter(user=user)


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
