"""How services say no. Pages and the API show the same words."""

from collections.abc import Iterator
from contextlib import contextmanager

import pydantic
from django.core.exceptions import NON_FIELD_ERRORS, ValidationError

from scheduler.basics import InputError, faults


class Conflict(Exception):
    """The request is well formed, but what is stored stands in its way."""


@contextmanager
def refusing(field: str | None = None, prefix: str = "") -> Iterator[None]:
    """Turn the engine's complaints into Django's, on this field or the one that they name."""
    try:
        yield
    except (InputError, pydantic.ValidationError) as error:
        fault = error if isinstance(error, InputError) else faults(error)[0]
        path = [step for step in fault.path if isinstance(step, str)]
        if field is None and path[1:]:
            prefix += f"{path[-1]}: "
        name = field or (path[0] if path else NON_FIELD_ERRORS)
        raise ValidationError({name: f"{prefix}{fault}"}) from error
