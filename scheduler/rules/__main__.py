"""`python -m scheduler.rules` prints the catalogue as the tables in docs/rules.md."""

from itertools import groupby

from scheduler.rules import KINDS, Kind

HEAD = [["Kind", "Covers", "Meaning", "Parameters", "A unit is each"], ["---"] * 5]


def manual_tables() -> str:
    lines = []
    for topic, kinds in groupby(KINDS.values(), lambda kind: kind.topic):
        rows = [*HEAD, *map(_row, kinds)]
        lines += [f"### {topic}", "", *(f"| {' | '.join(row)} |" for row in rows), ""]
    return "\n".join(lines)


def _row(kind: type[Kind]) -> list[str]:
    parameters = " ".join(f"`{key}`: {f.description}" for key, f in kind.model_fields.items())
    name = f"`{kind.name}`{' †' * kind.takes_window}"
    return [name, ", ".join(kind.covers), f"{kind.__doc__}", parameters, kind.unit]


if __name__ == "__main__":
    print(manual_tables())
