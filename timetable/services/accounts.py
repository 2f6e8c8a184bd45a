"""The first admin's one-time link."""

from datetime import timedelta

from django.contrib.auth.models import User
from django.core import signing

SALT = "first admin"
LINK_LIFETIME = timedelta(days=1)


def setup_key() -> str | None:
    """The secret of the link that creates the first admin, while there is no user."""
    return None if User.objects.exists() else signing.dumps(1, salt=SALT)


def opens_setup(key: str) -> bool:
    try:
        signing.loads(key, salt=SALT, max_age=LINK_LIFETIME)
    except signing.BadSignature:
        return False
    return not User.objects.exists()
