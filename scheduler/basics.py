"""What every part of the engine shares: the base of its data, and its error."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, StringConstraints, ValidationError
from pydantic_core import ErrorDetails

from scheduler import limits

Path = tuple[str | int, ...]

# No database stores a NUL.
Text = Annotated[str, StringConstraints(max_length=limits.NAME_LENGTH, pattern=r"^[^\x00]*$")]
Name = Annotated[Text, StringConstraints(min_length=1)]


class Record(BaseModel):
    """Validated, unchanging data. An unknown field is an error, so a typo drops nothing."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    @classmethod
    def schemas(cls) -> dict[str, dict[str, Any]]:
        """Each field's JSON Schema; for an optional one, with its type when it is given."""
        fields = cls.model_json_schema()["properties"]
        return {name: own | own.get("anyOf", [{}])[0] for name, own in fields.items()}


class InputError(ValueError):
    """Bad input. The message is for the user; the path leads to the value at fault."""

    def __init__(self, message: str, *path: str | int) -> None:
        super().__init__(message)
        self.path: Path = path


class Unsupported(InputError):
    """A sound file asks for what the product cannot do. The user may go on without it."""

    def __init__(self, items: Sequence[str]) -> None:
        super().__init__(
            f"Termweave cannot honour all that this file asks for: {'; '.join(items)}."
        )
        self.items = items


def faults(error: ValidationError) -> list[InputError]:
    """Pydantic's findings, each as a sentence with its path."""
    return [_fault(detail) for detail in error.errors()]


def _fault(detail: ErrorDetails) -> InputError:
    cause = detail.get("ctx", {}).get("error")
    if isinstance(cause, InputError):
        return InputError(str(cause), *detail["loc"], *cause.path)
    if detail["type"] == "extra_forbidden":
        return InputError("There is no such field.", *detail["loc"])
    if detail["type"] == "string_pattern_mismatch":
        return InputError("Text cannot hold a NUL character.", *detail["loc"])
    return InputError(f"{detail['msg']}.", *detail["loc"])


@lru_cache(maxsize=4096)
def folded(word: str) -> str:
    """A word for comparing, in which letter case, width and stray spaces do not count."""
    return " ".join(unicodedata.normalize("NFKC", word).casefold().split())


def plural(count: float, noun: str) -> str:
    return f"{count:g} {noun}{'' if count == 1 else 's'}"


def listing(words: Sequence[str], most: int = 6, last: str = "and") -> str:
    """Words as in a sentence: "a, b and c", or "a, b and 7 more"."""
    if len(words) > most:
        words = [*words[: most - 1], f"{len(words) - most + 1} more"]
    return f" {last} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
