"""The samples of one school, and the selection of a reader."""

import pytest

from scheduler import score
from scheduler.basics import InputError
from scheduler.formats.school_exports import read_gpu_files, read_xml_source
from scheduler.weeks import week_set
from tests.engine.exports import list_conflicts, list_meetings, load_gpu_sample, strip_notes
from tests.paths import FILES

XML_SAMPLES = ("asc-2012.xml", "untis.xml")


def read_sample(name):
    if name in XML_SAMPLES:
        return read_xml_source((FILES / name).read_bytes())
    return read_gpu_files(list(load_gpu_sample().items()))


@pytest.mark.parametrize(
    ("name", "expected"),
    [("asc-2012.xml", (10, 21, 40)), ("untis.xml", (9, 19, 36)), ("untis", (9, 19, 36))],
)
def test_sample_has_its_counts_and_placements(name, expected):
    source = read_sample(name)
    problem, meetings = source.problem, list_meetings(source)
    fortnight_periods = sum(
        duration * (week_set(weeks, problem.weeks) & 0b11).bit_count()
        for _, duration, weeks, *_ in meetings
    )
    assert (len(problem.lessons), sum(item[1] for item in meetings), fortnight_periods) == expected
    classes = [group for group in problem.groups if not group.parents]
    records = problem.teachers, classes, problem.rooms, problem.courses, problem.time_slots
    assert list(map(len, records)) == [6, 3, 4, 7, 30]
    assert problem.teachers[0].name == "Jörg Mühlenau"
    assert {
        ("Chemie", 2, "all", 2, 1),
        ("Kunst", 1, "odd", 4, 1),
        ("Musik", 1, "even", 4, 1),
        ("Sport", 1, "all", 5, 2),
    } < set(meetings)
    assert sum(rule.kind == "home_room" for rule in problem.rules) == 3
    assert score(problem, source.placements).complete
    assert not list_conflicts(source)
    assert not source.has_rules


@pytest.mark.parametrize("name", XML_SAMPLES)
@pytest.mark.parametrize(
    ("declared", "encoding", "line_end"),
    [
        ("windows-1252", "cp1252", "\r\n"),
        ("ISO-8859-1", "latin-1", "\n"),
        ("UTF-8", "utf-8-sig", "\n\n"),
        ("UTF-16", "utf-16", "\n"),
        ("UTF-8", "utf-16", "\n"),
        (None, "utf-8", "\n"),
        (None, "cp1252", "\n"),
    ],
)
def test_xml_saved_another_way_gives_the_same_term(name, declared, encoding, line_end):
    _, *lines = (FILES / name).read_text("utf-8").splitlines()
    declaration = f'<?xml version="1.0" encoding="{declared}"?>' if declared else ""
    data = line_end.join([declaration, *lines]).encode(encoding)
    assert strip_notes(read_xml_source(data)) == strip_notes(read_sample(name))


def test_encoding_overrides_the_declaration():
    text = """<?xml version="1.0" encoding="windows-1252"?>
        <timetable><teachers><teacher id="1" name="Łucja"/></teachers><lessons/></timetable>"""
    assert read_xml_source(text.encode("cp1250")).problem.teachers[0].name == "£ucja"
    assert read_xml_source(text.encode("cp1250"), "cp1250").problem.teachers[0].name == "Łucja"


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ((FILES / "toy.xml").read_bytes(), "timetable from FET"),
        (b"<fet/>", "must end in .fet"),
        (b"<timetable><classes/></timetable>", "HTML export"),
        (b"<document><p/></document>", "not from Untis"),
        (b"<html/>", "root element is <html>"),
        (b"<timetable>\n<lessons>", "line 2: This is not valid XML"),
        (b"", "not valid XML"),
        (b'<!DOCTYPE a [<!ENTITY e "x">]><timetable>&e;</timetable>', "entities"),
    ],
)
def test_other_xml_is_rejected(data, message):
    with pytest.raises(InputError, match=message):
        read_xml_source(data)
