"""Safe XML parsing, with errors that name the line."""

import re

from lxml import etree

from scheduler.formats.text import DETECTED_ENCODINGS, at_line, decode_text

Element = etree._Element

ENCODING_DECLARATION = re.compile(rb"<\?xml[^>]*\bencoding\s*=")


def parse_xml(data: bytes, encoding: str | None = None) -> Element:
    """Return the root element. `encoding` overrides the declaration. Entities are rejected."""
    parser = etree.XMLParser(
        encoding=encoding, resolve_entities=False, remove_comments=True, remove_pis=True
    )
    try:
        root = etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        cause = re.sub(r", line \d+, column \d+$", "", error.msg)
        raise at_line(error.lineno or 1, f"This is not valid XML: {cause}.") from error
    if next(root.iter(etree.Entity), None) is not None:
        raise at_line(1, "The file defines XML entities, which timetable files never do.")
    return root


def decode_and_parse_xml(data: bytes, encoding: str | None = None) -> Element:
    """`parse_xml` for a format whose files may lack a declaration, or contradict it."""
    # The detection follows a declaration, which may name any encoding.
    candidates = None if ENCODING_DECLARATION.search(data, 0, 200) else DETECTED_ENCODINGS
    text, _ = decode_text(data, encoding, candidates)
    return parse_xml(text.lstrip().encode(), "utf-8")


def get_local_name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def get_line(element: Element) -> int:
    return element.sourceline or 1
