"""Selects the reader for the exports of aSc Timetables and Untis."""

from scheduler.basics import InputError
from scheduler.formats.asc import read_asc
from scheduler.formats.source import Source
from scheduler.formats.untis import read_gpu_files, read_untis_xml
from scheduler.formats.xml_parsing import decode_and_parse_xml, get_local_name

__all__ = ["read_gpu_files", "read_xml_source"]

READERS = {"timetable": read_asc, "document": read_untis_xml}  # by root element
REJECTIONS = {
    "Activities_Timetable": "This is a timetable from FET, which has no lessons of its own. "
    "Import the .fet file instead.",
    "fet": "This is a FET file, so its name must end in .fet.",
}
UNKNOWN_ROOT = "The root element is <{root}>, but aSc has <timetable> and Untis has <document>."


def read_xml_source(data: bytes, encoding: str | None = None) -> Source:
    """Read an aSc or Untis XML file. `encoding` overrides the one that it declares."""
    root = decode_and_parse_xml(data, encoding)
    name = get_local_name(root)
    if name not in READERS:
        raise InputError(REJECTIONS.get(name) or UNKNOWN_ROOT.format(root=name))
    return READERS[name](root)
