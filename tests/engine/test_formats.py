import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scheduler import InputError, limits, read_placements, read_problem, score
from scheduler.formats import native, parse_problem, sol, table
from scheduler.problem import Index
from tests.engine.building import at, lesson, problem
from tests.engine.strategies import placements, problems
from tests.paths import FILES, SCHOOL, TOY


def parse(path, text):
    return parse_problem(path.name, text.encode() if isinstance(text, str) else text)


@pytest.mark.parametrize("name", ["toy.ctt", "toy.ectt"])
def test_a_ctt_timetable_costs_what_the_competition_says(name):
    term = read_problem(FILES / name)
    result = score(term, read_placements(FILES / "toy.sol", term))
    # Seats: 3 x 5 and 5. Botany is isolated twice on Wednesday, and has 2 rooms. Algebra: 2 days.
    assert [rule.cost for rule in result.rules if rule.cost] == [20, 2 * 2, 1, 5]
    assert result.complete


def test_an_extended_file_says_what_it_leaves_unused():
    assert "1 unsuitable rooms" in read_problem(FILES / "toy.ectt").notes


@pytest.mark.parametrize(
    "retype",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: "\n\n" + text.replace(" ", " \t").replace("\n", " \n\n"),
        lambda text: text.replace("ROOMS:", "Rooms:").replace("Days", "DAYS").replace("END.", ""),
    ],
)
def test_a_ctt_file_as_people_save_it_reads_the_same(retype):
    assert parse(TOY, retype(TOY.read_text())) == read_problem(TOY)


@pytest.mark.parametrize(
    ("path", "old", "new", "message"),
    [
        (TOY, "Tan 2 2 20", "Tan two 2 20", "line 11: Lectures must be a whole number"),
        (TOY, "Tan 2 2 20", "Tan 2 2", "line 11: Expected 5 values"),
        (TOY, "Courses: 3", "Courses: 4", "line 2: Courses is 4, but COURSES has 3 lines"),
        (TOY, "Den 15", "Aula 15", "line 16: Two rooms have the name “Aula”"),
        (TOY, "Botany Chess", "Botany Go", "line 20: There is no course “Go”"),
        (TOY, "Second 2", "Second 3", "line 20: The curriculum says 3 courses but lists 2"),
        (TOY, "Chess 2 2", "Chess 3 2", "line 24: The day must be a whole number from 0 to 2"),
        (TOY, "Days: 3\n", "", "line 1: The header has no “Days:”"),
        (TOY, "END.", "END.\nChess 1 1", "line 27: There is text after END"),
        (SCHOOL, '"weeks": 12,', '"weeks": 12', "line 5: This is not valid JSON"),
        (SCHOOL, '"version": 1', '"version": 2', "line 2: version: This Termweave reads version 1"),
        (SCHOOL, '["RD"], "g', '["XX"], "g', "line 20: lessons[0].teachers: There is no teacher"),
        (
            SCHOOL,
            '"capacity": 14',
            '"seats": 14',
            "line 18: rooms[1].seats: There is no such field",
        ),
        (SCHOOL, "[[2, 1]]", "[[6, 1]]", "line 27: rules[0].parameters.slots: The week has no Sat"),
        (
            SCHOOL,
            '"weight": 4',
            '"weight": -4',
            "line 28: rules[1].weight: Input should be greater",
        ),
        (SCHOOL, '"weeks": 12,', '"rules": [],', "line 4: rules: The field “rules” is given twice"),
    ],
)
def test_a_fault_is_named_with_its_line(path, old, new, message):
    assert old in path.read_text()
    with pytest.raises(InputError) as error:
        parse(path, path.read_text().replace(old, new))
    assert str(error.value).startswith(f"{path.name}: {message}")


def test_text_in_another_encoding_is_refused_at_its_line():
    with pytest.raises(InputError, match="line 12: This is not UTF-8"):
        parse(SCHOOL, SCHOOL.read_text().encode("latin-1"))


def test_a_file_past_the_limit_is_refused(tmp_path):
    (tmp_path / "large.ctt").write_bytes(b" " * (limits.FILE_BYTES + 1))
    with pytest.raises(InputError, match="at most 32 MB"):
        read_problem(tmp_path / "large.ctt")


@pytest.mark.parametrize("path", [TOY, FILES / "toy.ectt", SCHOOL])
@given(st.data())
def test_a_damaged_file_gives_a_problem_or_a_message_with_a_line(path, data):
    text = path.read_text()
    start = data.draw(st.integers(0, len(text)))
    patch = data.draw(st.sampled_from(["", "0", "999999", "-1", "\n", " ", "x", '"', "[]", "\0"]))
    damaged = text[:start] + patch + text[start + data.draw(st.integers(0, 12)) :]
    try:
        outcome = score(parse(path, damaged), []).reasons[0]
    except InputError as error:
        outcome = str(error)
    assert "unplaced" in outcome or outcome.startswith(f"{path.name}: line ")


@given(problems(), st.data())
def test_json_keeps_a_problem_and_its_placements_whole(term, data):
    placed = tuple(data.draw(placements(term)))
    text = native.write_placements(Index(term), placed)
    assert native.read_problem(text) == term
    assert native.read_placements(text, Index(term)) == placed


def test_sol_reads_back_what_it_writes():
    index, text = Index(read_problem(TOY)), (FILES / "toy.sol").read_text()
    assert sol.write_placements(index, sol.read_placements(text, index)) == text
    with pytest.raises(InputError, match="line 7: This is one lecture more than Chess has"):
        sol.read_placements(text + "Chess Den 0 0", index)


def test_sol_refuses_what_it_would_garble():
    with pytest.raises(InputError, match="Chemistry for 7a left does not fit"):
        sol.write_placements(Index(read_problem(SCHOOL)), [])


def test_csv_keeps_names_as_text():
    term = problem(lesson("=1+1", id="X", teachers=['Dahl, "Ada"', "Tan"], meetings=[2]))
    text = table.write_placements(Index(term), [at("X", 2, 3, weeks="1-16")])
    assert list(csv.reader(io.StringIO(text))) == [
        ["course", "teachers", "groups", "day", "period", "duration", "weeks", "room"],
        ["'=1+1", 'Dahl, "Ada"; Tan', "", "Tuesday", "3", "2", "1-16", ""],
    ]
