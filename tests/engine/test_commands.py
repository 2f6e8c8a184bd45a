import json
import os
import subprocess
import sys

import pytest

from benchmarks import check_ctt
from scheduler import cli
from tests.paths import FILES, ROOT, SCHOOL, TOY


def run(capsys, *arguments):
    code = cli.main([str(argument) for argument in arguments])
    return code, *capsys.readouterr()


def test_solve_writes_what_the_independent_checker_accepts_at_the_same_cost(tmp_path, capsys):
    output = tmp_path / "toy.sol"
    code, out, _ = run(capsys, "solve", TOY, "--generations", 5, "--output", output, "--json")
    result = json.loads(out)
    assert (code, result["meetings"], result["unplaced"], result["reasons"]) == (0, 6, 0, [])
    assert result["soft"] == check_ctt.cost(TOY, output) == 19


def test_score_reads_the_json_that_solve_wrote(tmp_path, capsys):
    run(capsys, "solve", SCHOOL, "--first", "--output", tmp_path / "out.json")
    code, out, _ = run(capsys, "score", SCHOOL, tmp_path / "out.json")
    assert code == 0
    assert out.startswith("Complete: 4 of 4 meetings placed")


def test_solve_repairs_a_timetable_with_one_move(tmp_path, capsys):
    clashing, output = tmp_path / "clash.sol", tmp_path / "out.sol"
    clashing.write_text((FILES / "toy.sol").read_text().replace("Chess Den 1 2", "Chess Den 0 1"))
    assert run(capsys, "solve", TOY, "--start-from", clashing, "--output", output)[0] == 0
    assert len(set(output.read_text().splitlines()) - set(clashing.read_text().splitlines())) == 1


def test_score_names_a_clash_and_exits_with_1(tmp_path, capsys):
    clashing = tmp_path / "clash.sol"
    clashing.write_text((FILES / "toy.sol").read_text().replace("Chess Den 1 2", "Chess Den 0 1"))
    code, out, _ = run(capsys, "score", TOY, clashing)
    assert code == 1
    assert "Dahl breaks a hard rule 1 time: Every teacher must be in one place" in out
    with pytest.raises(check_ctt.Invalid, match="Dahl is booked twice"):
        check_ctt.cost(TOY, clashing)


def test_an_incomplete_timetable_is_still_written(tmp_path, capsys):
    source, output = tmp_path / "small.json", tmp_path / "out.csv"
    source.write_text(SCHOOL.read_text().replace('"capacity": 14', '"capacity": 10'))
    code, out, _ = run(capsys, "solve", source, "--first", "--output", output)
    assert code == 1
    assert "left needs 13 seats, and the largest suitable room has 10." in out
    assert len(output.read_text().splitlines()) == 1 + 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.ctt"], "missing.ctt: No such file"),
        (
            [ROOT / "LICENSE"],
            "must end in one of: .csv, .xlsx, .xls, .ods, .xml, .txt, .fet, .ctt, .ectt, .json",
        ),
        ([TOY, "--mutation-rate", "2"], "--mutation-rate: Input should be less than or equal to 1"),
        ([TOY, "--seconds", "0"], "--seconds: Input should be greater than 0"),
        ([TOY, "--seconds", "60", "--output", "out.doc"], "out.doc: The name must end in"),
        ([TOY, "--seconds", "60", "--output", "no/where.csv"], "a folder that exists"),
        ([SCHOOL, "--seconds", "60", "--output", "out.sol"], "Use JSON or CSV"),
    ],
)
def test_bad_input_exits_with_2_before_any_search(arguments, message, capsys):
    code, out, err = run(capsys, "solve", *arguments)
    assert (code, out) == (2, "")
    assert message in err


def test_solve_is_repeatable_across_processes_and_leaves_no_data_folder(tmp_path):
    for salt in "12":
        environment = {"TERMWEAVE_DATA_DIR": str(tmp_path / "data"), "PYTHONHASHSEED": salt}
        command = ["solve", TOY, "--generations", "3", "--output", tmp_path / f"{salt}.csv"]
        subprocess.run(
            [sys.executable, ROOT / "manage.py", *command], env=os.environ | environment, check=True
        )
    assert (tmp_path / "1.csv").read_text() == (tmp_path / "2.csv").read_text()
    assert not (tmp_path / "data").exists()


def test_a_name_cannot_steer_the_terminal(tmp_path, capsys):
    (tmp_path / "x.ctt").write_text(TOY.read_text().replace("Chess 2 2", "\x1b[2JChess 2 2"))
    assert "There is no course “\\x1b[2JChess”" in run(capsys, "solve", tmp_path / "x.ctt")[2]
