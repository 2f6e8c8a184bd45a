"""The rows that a workbook hides or filters out, which python-calamine does not report."""

import io
import posixpath
import zipfile
from collections.abc import Iterator, Mapping

from lxml import etree

from scheduler.basics import InputError

ODS_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
XLS_SIGNATURE = b"\xd0\xcf\x11\xe0"


def find_hidden_rows(data: bytes, row_counts: Mapping[str, int]) -> dict[str, set[int]]:
    """Return hidden row numbers by sheet, for the sheets and rows that `row_counts` gives."""
    hidden: dict[str, set[int]] = {title: set() for title in row_counts}
    if data.startswith(XLS_SIGNATURE):
        rows = _read_xls(data, row_counts)
    else:
        archive = zipfile.ZipFile(io.BytesIO(data))
        read = _read_ods if "content.xml" in archive.namelist() else _read_xlsx
        rows = read(archive, row_counts)
    try:
        for title, number in rows:
            hidden[title].add(number)
    except (etree.XMLSyntaxError, KeyError, ValueError) as error:
        raise InputError(f"This cannot be read as a workbook: {error}.") from error
    return hidden


def _iterate_elements(content: bytes, *tags: str) -> Iterator[etree._Element]:
    events = etree.iterparse(io.BytesIO(content), tag=tags, resolve_entities=False)
    for _, element in events:
        yield element
        element.clear()


def _read_xlsx(archive: zipfile.ZipFile, titles: Mapping[str, int]) -> Iterator[tuple[str, int]]:
    relationships = _iterate_elements(archive.read("xl/_rels/workbook.xml.rels"), "{*}Relationship")
    targets = {link.get("Id"): link.get("Target", "") for link in relationships}
    for sheet in _iterate_elements(archive.read("xl/workbook.xml"), "{*}sheet"):
        if (title := sheet.get("name", "")) not in titles:
            continue
        key = next((value for name, value in sheet.items() if name.endswith("}id")), None)
        content = archive.read(posixpath.join("/xl", targets[key]).lstrip("/"))
        if b'hidden="1"' in content or b'hidden="true"' in content:
            number = 0
            for row in _iterate_elements(content, "{*}row"):
                number = int(row.get("r", number + 1))
                if row.get("hidden") in ("1", "true"):
                    yield title, number


def _read_ods(archive: zipfile.ZipFile, row_counts: Mapping[str, int]) -> Iterator[tuple[str, int]]:
    content, last_number = archive.read("content.xml"), 0
    if b"visibility" not in content:
        return
    for element in _iterate_elements(content, f"{ODS_TABLE}table", f"{ODS_TABLE}table-row"):
        if element.tag == f"{ODS_TABLE}table":
            last_number = 0
            continue
        first_number = last_number + 1
        last_number += int(element.get(f"{ODS_TABLE}number-rows-repeated", 1))
        if element.get(f"{ODS_TABLE}visibility", "visible") != "visible":
            title = next(element.iterancestors(f"{ODS_TABLE}table")).get(f"{ODS_TABLE}name", "")
            for number in range(first_number, min(last_number, row_counts.get(title, 0)) + 1):
                yield title, number


def _read_xls(data: bytes, titles: Mapping[str, int]) -> Iterator[tuple[str, int]]:
    import xlrd  # other files need not wait for it to load

    try:
        book = xlrd.open_workbook(
            file_contents=data, formatting_info=True, on_demand=True, logfile=io.StringIO()
        )
        for title in titles:
            rows = book.sheet_by_name(title).rowinfo_map
            yield from ((title, index + 1) for index, row in rows.items() if row.hidden)
    except (xlrd.XLRDError, xlrd.compdoc.CompDocError) as error:
        raise ValueError(error) from error
