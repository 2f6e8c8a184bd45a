"""Hostile and damaged files end in a message: under a memory cap, and never in a kernel."""

import io
import os
import re
import resource
import subprocess
import sys
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from xlsxwriter import Workbook

from scheduler import InputError, limits, read_placements, read_problem, score, solve
from scheduler.formats import sheets
from tests.paths import FILES, ROOT, SCHOOL, TOY

MEMORY = 1500 * 2**20  # of address space, of which the libraries alone take about half


def zipped(parts):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def unzipped(data):
    archive = zipfile.ZipFile(io.BytesIO(data))
    return {name: archive.read(name) for name in archive.namelist()}


def sparse_workbook(row, column):
    with Workbook(file := io.BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["Course", "Groups"])
        sheet.write(row, column, "far away")
    return file.getvalue()


def laughs():
    entities = "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 10 if n else "ha"}">' for n in range(12))
    return f"<!DOCTYPE fet [{entities}]><fet>&e11;</fet>".encode()


def school_with(old, new):
    return SCHOOL.read_text().replace(old, new, 1).encode()


LESSON = f'{{"course": "Maths", "meetings": {[1] * 100}}},'
BEYOND = {
    "large.csv": (lambda: b"a" * (limits.FILE_BYTES + 1), "at most 32 MB"),
    "rows.csv": (lambda: b"Course,Groups\n" + b"a,b\n" * 2_000_000, "at most 100,000 rows"),
    "columns.csv": (lambda: b"Course,Groups" + b"," * 30_000_000, "1,000 columns"),
    "meetings.csv": (
        lambda: b"Course,Groups,Per week\n" + b"".join(b"a,b%d,99\n" % n for n in range(90_000)),
        "at most 50,000",
    ),
    "bomb.xlsx": (lambda: zipped({"a": bytes(limits.UNPACKED_BYTES + 1)}), "unpack to at most"),
    "sparse.xlsx": (lambda: sparse_workbook(99_000, 990), "at most 100,000 rows"),
    "corner.xlsx": (lambda: sparse_workbook(1_048_575, 16_383), "Cell limit exceeded"),
    "entities.fet": (laughs, "XML"),
    "nested.json": (lambda: b"[" * 10**6, "nested too deeply"),
    "slots.json": (lambda: school_with('"period": 1', '"period": 1000000000'), "equal to 48"),
    "meetings.json": (
        lambda: school_with('"lessons": [', f'"lessons": [{LESSON * 49_000}'),
        "at most 50,000",
    ),
    "meetings.ctt": (
        lambda: re.sub(rb"(Chess \w+) \d+", rb"\1 999999999", TOY.read_bytes()),
        "100",
    ),
    "slots.ctt": (lambda: TOY.read_bytes().replace(b"Days: ", b"Days: 99999999"), "Days"),
}


@pytest.mark.parametrize("name", BEYOND)
def test_input_beyond_a_limit_is_refused_under_a_memory_cap(tmp_path, name):
    content, words = BEYOND[name]
    (tmp_path / name).write_bytes(content())
    done = subprocess.run(
        [sys.executable, ROOT / "manage.py", "solve", tmp_path / name],
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY)),
        capture_output=True,
        text=True,
        timeout=120,
        check=False,
    )
    assert (done.returncode, words in done.stderr) == (2, True), done.stderr[-500:]


PIECES = [b"", b"0", b"-1", b"99", b"1e9", b"\0", b"\xff", b'"', b"<", b",", b"\n", b"null", b"odd"]
LESSONS = "Course,Teachers,Groups,Per week,Duration,Weeks,Students\nArt,Ada,7a п/г 1,2,1,1-8:2,9\n"


@st.composite
def damaged(draw, content):
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(content)))
        copied = content[draw(st.integers(0, len(content))) :][: draw(st.integers(0, 60))]
        piece = draw(st.sampled_from([*PIECES, copied]))
        content = content[:start] + piece + content[start + draw(st.integers(0, 12)) :]
    return content


@st.composite
def damaged_workbook(draw):
    parts = unzipped(sheets.write_workbook(read_problem(SCHOOL)))
    name = draw(st.sampled_from([own for own in parts if "sheet" in own or "Strings" in own]))
    return zipped(parts | {name: draw(damaged(parts[name]))})


PROBLEMS = {
    "csv": damaged(LESSONS.encode()),
    "xlsx": damaged_workbook(),
    "json": damaged(SCHOOL.read_bytes()),
    **{own: damaged((FILES / f"toy.{own}").read_bytes()) for own in ("fet", "ctt", "ectt")},
}


@pytest.mark.parametrize("extension", PROBLEMS)
@given(st.data())
def test_a_damaged_problem_is_refused_or_solved(tmp_path_factory, extension, data):
    file = tmp_path_factory.getbasetemp() / f"damaged.{extension}"
    file.write_bytes(data.draw(PROBLEMS[extension]))
    try:
        problem = read_problem(file)
    except InputError as error:
        assert file.name in str(error) or "term" in str(error)  # noqa: PT017
    else:
        assert solve(problem, seconds=0.01, threads=1).score.hard == 0


@pytest.mark.parametrize(("source", "extension"), [(TOY, "sol"), (FILES / "toy.fet", "xml")])
@given(st.data())
def test_a_damaged_timetable_is_refused_or_scored(tmp_path_factory, source, extension, data):
    file, problem = tmp_path_factory.getbasetemp() / f"damaged.{extension}", read_problem(source)
    file.write_bytes(data.draw(damaged((FILES / f"toy.{extension}").read_bytes())))
    try:
        placements = read_placements(file, problem)
    except InputError as error:
        assert file.name in str(error)  # noqa: PT017
    else:
        assert score(problem, placements).meetings >= len(placements)
