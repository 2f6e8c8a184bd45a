from pathlib import Path

ROOT = Path(__file__).parents[1]
FILES = ROOT / "tests" / "files"
TOY = FILES / "toy.ctt"
SCHOOL = ROOT / "examples" / "school.json"
SHEETS = FILES / "sheets"
