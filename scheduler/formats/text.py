"""What the readers of text files share."""

from collections.abc import Sequence

from scheduler.basics import InputError

UNICODE_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
# Each further candidate makes the detection of short files less accurate.
DETECTED_ENCODINGS = (
    *UNICODE_ENCODINGS,
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1256", "gb18030"),
)


def at_line(line: int, cause: object) -> InputError:
    return InputError(f"line {line}: {cause}")


def decode(data: bytes) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise at_line(line, "This is not UTF-8 text. Save the file as UTF-8.") from error


def decode_text(
    data: bytes, encoding: str | None = None, candidates: Sequence[str] | None = DETECTED_ENCODINGS
) -> tuple[str, str]:
    """Return the text of `data` without a byte order mark, and the name of its encoding.

    If `encoding` is not given, it is detected among `candidates`; None allows any.
    """
    import chardet  # imported here, since most formats do not need it

    name = encoding or chardet.detect(
        data,
        max_bytes=len(data) + 1,
        include_encodings=candidates,
        compat_names=False,
        no_match_encoding=None,
    ).get("encoding")
    if name is None:
        raise InputError("This is not text in a known encoding. Save it as UTF-8.")
    try:
        text = data.decode(name)
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        message = f"This is not {name} text. Give the file's encoding, or save it as UTF-8."
        raise at_line(line, message) from error
    except (LookupError, ValueError) as error:
        message = f"“{name}” is not a text encoding. Use a name such as utf-8 or windows-1250."
        raise InputError(message, "encoding") from error
    if "\0" in text:
        raise InputError(f"This is not {name} text, since it contains a NUL character.")
    return text.removeprefix("\ufeff"), name
