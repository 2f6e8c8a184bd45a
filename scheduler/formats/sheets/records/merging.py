"""Several rows that are one lesson: repeated rows, and a row for each group of a lecture."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

from scheduler.formats.sheets.cells.notation import find_number, parse_list
from scheduler.formats.sheets.report import Report
from scheduler.formats.sheets.shapes.table import AMOUNTS, Row, Table
from scheduler.formats.sheets.words import find_meaning

PER_GROUP = ("groups", "students", "home_room")  # what differs between a lecture's rows


def recognize_course_codes(table: Table) -> None:
    """A column “Code” that has one value for each course, in different lessons, is the course's."""
    if table.is_exported or "code" not in table or "course_code" in table:
        return
    rows = [row for row in table.rows if row["code"]]
    codes, courses = {row["code"] for row in rows}, {row["course"] for row in rows}
    lessons = {(row["code"], row["teachers"], row["kind"], row["section"]) for row in rows}
    if (
        len(codes)
        == len(courses)
        == len({(row["code"], row["course"]) for row in rows})
        < len(lessons)
    ):
        for column in table.find_columns("code"):
            column.meaning = "course_code"
        table.meanings["course_code"] = table.meanings.pop("code")
        for row in rows:
            row.cells["course_code"] = row.cells.pop("code")


def merge_rows(rows: Sequence[Row], report: Report) -> list[Row]:
    """`rows` are lessons with no time."""
    dropped: set[Row] = set()
    open_rows = [row for row in rows if not row["ref"]]
    if repeats := _group_rows(open_rows):
        effects = {"one": "They are one lesson.", "each": "Each row is a lesson."}
        cells = (row.summarize() for alike in repeats for row in alike)
        text = "These rows say the same. Are they one lesson?"
        if report.ask("repeated-rows", text, cells, effects) == "one":
            for _, *others in repeats:
                dropped.update(others)
                for row in others:
                    row.add_remark("This repeats an earlier row, and is left out.")
    open_rows = [
        row for row in open_rows if row not in dropped and row["groups"] and not row["subgroup"]
    ]
    for first, *others in _find_shared(open_rows, report):
        dropped.update(others)
        _join_groups(first, others)
    return [row for row in rows if row not in dropped]


def _group_rows(rows: Sequence[Row], *ignored: str) -> list[list[Row]]:
    """Return the sets of several rows that are equal in all but the `ignored` meanings."""
    alike: dict[Hashable, list[Row]] = defaultdict(list)
    for row in rows:
        alike[
            frozenset(item for item in row.cells.items() if item[1] and item[0] not in ignored)
        ].append(row)
    return [equal for equal in alike.values() if equal[1:]]


def _is_lecture(row: Row) -> bool:
    return find_meaning("kinds", row["kind"]) == "lecture"


def _find_shared(rows: Sequence[Row], report: Report) -> list[list[Row]]:
    """A common stream or code makes rows one lesson. For lectures without one, it is asked."""
    lecture_streams = {row["stream"] for row in rows if _is_lecture(row)}
    streamed = [
        row
        for row in rows
        if row["stream"] and (_is_lecture(row) or row["stream"] not in lecture_streams)
    ]
    # A stream's hours may stand in its first row alone.
    shared = [
        alike
        for candidates in _group_rows(streamed, *PER_GROUP, *AMOUNTS)
        for alike in (
            [candidates]
            if not any(row.has_any(AMOUNTS) for row in candidates[1:])
            else _group_rows(candidates, *PER_GROUP)
        )
    ]
    unstreamed = [row for row in rows if "stream" not in row.table]
    coded = _group_rows([row for row in unstreamed if row["code"]], *PER_GROUP)
    lists_groups = any(parse_list(row["groups"])[1:] for row in unstreamed)
    lectures = [
        row for row in unstreamed if _is_lecture(row) and row["teachers"] and not row["code"]
    ]
    # If every course has one code, that may just as well be the course's.
    courses = {row["course"] for row in unstreamed}
    is_lesson_code = len(coded) < 3 or len({row["code"] for row in unstreamed}) > len(courses)
    for key, sets, assumed in (
        ("same-code", coded, "together" if is_lesson_code else None),
        ("shared-lectures", [] if lists_groups else _group_rows(lectures, *PER_GROUP), None),
    ):
        if sets := [alike for alike in sets if len({row["groups"] for row in alike}) == len(alike)]:
            effects = {
                "together": "They are one lesson for all these groups.",
                "apart": "Each group has its own lesson.",
            }
            cells = (row.summarize() for alike in sets for row in alike)
            text = "These rows differ only in their group. Are the groups taught together?"
            shared += sets if report.ask(key, text, cells, effects, assumed) == "together" else []
    return shared


def _join_groups(first: Row, others: list[Row]) -> None:
    sizes = [find_number(row["students"]) for row in (first, *others)]
    first.cells["students"] = f"{sum(filter(None, sizes)):g}" if all(sizes) else first["students"]
    for row in others:
        first.add_text("groups", row["groups"])
        row.add_remark("This group joins the lesson of an earlier row.")
