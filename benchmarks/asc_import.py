"""How long a large aSc file takes to become a stored term with its draft, by the API.

python -m benchmarks.asc_import [CLASH_COUNT]

The file has 7,000 cards. CLASH_COUNT of them are moved to a slot that their class already uses.
"""

import random
import sys
import time
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

from lxml import etree

from benchmarks.server import serving

CLASS_COUNT, DAY_COUNT, PERIOD_COUNT = 175, 5, 8
STUDENTS_PER_CLASS = 17  # rows that are not read, as in a real export
# Each lesson of a class: its group, and the days on which it has its period.
WHOLE_CLASS_LESSONS = (("all", range(3)), ("all", range(3, 5)))
DIVIDED_LESSONS = (("first", range(2)), ("second", range(2)), ("all", range(4, 5)))


def generate_asc_file(clash_count: int) -> bytes:
    """A school in which a teacher has one period of the day in each of several classes."""
    root = etree.Element("timetable")
    tables: dict[str, etree._Element] = {}
    generator = random.Random(1)
    ids: dict[object, str] = defaultdict(lambda: f"{generator.getrandbits(64):016X}")

    def add_row(table: str, **attributes: object) -> None:
        if table not in tables:
            tables[table] = etree.SubElement(root, table)
        etree.SubElement(tables[table], table[:-1], {k: str(v) for k, v in attributes.items()})

    for period in range(1, PERIOD_COUNT + 1):
        add_row("periods", period=period, starttime=f"{7 + period}:00", endtime=f"{7 + period}:45")
    for subject in range(3 * PERIOD_COUNT):
        add_row("subjects", id=ids["subject", subject], name=f"Subject {subject}", short=subject)
    for number in range(2 * CLASS_COUNT):
        add_row("teachers", id=ids["teacher", number], name=f"Teacher {number}", short=number)
        add_row("classrooms", id=ids["room", number], name=f"Room {number}", capacity=30)
    for number in range(CLASS_COUNT):
        class_id = ids["class", number]
        add_row("classes", id=class_id, name=f"Class {number}", classroomids=ids["room", number])
        for name in ("all", "first", "second"):
            is_entire = int(name == "all")
            division = {"entireclass": is_entire, "divisiontag": 1 - is_entire}
            add_row("groups", id=ids[number, name], classid=class_id, name=name, **division)
        for student in range(STUDENTS_PER_CLASS):
            add_row("students", id=ids[number, student], classid=class_id, name="A student")
        for period in range(PERIOD_COUNT):
            lessons = DIVIDED_LESSONS if period == PERIOD_COUNT - 1 else WHOLE_CLASS_LESSONS
            for index, (group, days) in enumerate(lessons):
                offset = CLASS_COUNT * (group == "second")
                lesson_id, room_id = ids[number, period, index], ids["room", number + offset]
                add_row(
                    "lessons",
                    id=lesson_id,
                    classids=class_id,
                    groupids=ids[number, group],
                    subjectid=ids["subject", 3 * period + index],
                    teacherids=ids["teacher", (number + period) % CLASS_COUNT + offset],
                    classroomids=room_id,
                    periodspercard=1,
                    periodsperweek=len(days),
                    **dict.fromkeys(("seminargroup", "capacity", "partner_id"), ""),
                )
                for day in days:
                    mask = "".join("01"[day == other] for other in range(DAY_COUNT))
                    slot = {"period": period + 1, "days": mask, "weeks": 1, "terms": 1}
                    add_row("cards", lessonid=lesson_id, classroomids=room_id, **slot)
    for card in generator.sample(list(tables["cards"]), clash_count):
        card.set("period", "2" if card.get("period") == "1" else "1")
    return etree.tostring(root, encoding="utf-8", xml_declaration=True, pretty_print=True)


def main() -> None:
    with TemporaryDirectory() as name, serving(directory := Path(name)) as server:
        server.add_user()
        file = directory / "school.xml"
        file.write_bytes(generate_asc_file(int(sys.argv[1]) if sys.argv[1:] else 0))
        for fields in ({"preview": "true"}, {}, {}, {}):
            start = time.perf_counter()
            answer = server.upload(file, "terms/import/", **fields)
            report, seconds = answer.get("report", answer), time.perf_counter() - start
            print(
                f"{'Preview' if fields else 'Import'} of {file.stat().st_size / 1e6:.1f} MB: "
                f"{report['placements']} placed, {len(report['conflicts'])} unplaced, "
                f"{seconds:.2f} s"
            )


if __name__ == "__main__":
    main()
