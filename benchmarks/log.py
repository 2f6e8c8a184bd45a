"""Results that are appended to a file as they come, so a pass that was cut off can go on."""

import json
from pathlib import Path
from typing import Any

RESULTS = Path(__file__).parent / "results"


class Log(dict[str, dict[str, Any]]):
    """A row for each input file, by its name."""

    def __init__(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
        super().__init__(
            (row["file"], row) for row in map(json.loads, path.read_text().splitlines())
        )
        self._path = path

    def add(self, file: str, row: dict[str, Any]) -> None:
        self[file] = {"file": file, **row}
        with self._path.open("a") as lines:
            print(json.dumps(self[file]), file=lines)
