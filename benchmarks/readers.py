"""How many schedule requests a default server holds, on a published term with dated changes.

python -m benchmarks.readers [MEETINGS]

It needs `wrk`. Each request is for a group or a teacher that is drawn at random.
"""

import re
import subprocess
import sys
from datetime import date, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.server import Server, serving
from benchmarks.waits import faculty_file

CHANGES = 200
REQUESTS = """
request = function()
  local noun = math.random(2) == 1 and "group" or "teacher"
  return wrk.format(nil, "/api/v1/schedule/?" .. noun .. "=" .. math.random(%d) .. "%s")
end
"""


def load(server: Server, script: Path, query: str) -> float:
    script.write_text(REQUESTS % (server.get("teachers/?page_size=1")["count"], query))
    command = ["wrk", "-t1", "-c8", "-d15s", "-s", str(script), server.address]
    said = subprocess.check_output([*command, f"-HAuthorization: Token {server.token}"], text=True)
    if "Non-2xx" in said:
        raise RuntimeError(said)
    return float(re.findall(r"Requests/sec: +(.*)", said)[0])


def main() -> None:
    with TemporaryDirectory() as name, serving(folder := Path(name)) as server:
        server.add_user()
        term = server.upload(faculty_file(folder, int(sys.argv[1]) if sys.argv[1:] else 20000))
        server.generate(1, seconds=120, first=True)
        server.post("timetables/1/publish/")
        monday = date.fromisoformat(term["starts_on"]) + timedelta(weeks=3)
        some = server.get(f"schedule/?term=1&page_size=5000&from={monday}")["results"][::20]
        for own in some[:CHANGES]:
            occurrence = {"meeting": own["meeting"], "date": own["date"]}
            server.post("dated-changes/", term=1, is_cancelled=True, **occurrence)
        spans = {"a week": f"&from={monday}&to={monday + timedelta(days=6)}", "the whole term": ""}
        for span, query in spans.items():
            print(f"{load(server, folder / 'load.lua', query):.0f} schedules of {span} a second")


if __name__ == "__main__":
    main()
