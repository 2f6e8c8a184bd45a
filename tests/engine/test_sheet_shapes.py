"""Random terms, rendered in random shapes of sheet, read back equal."""

from itertools import groupby
from typing import NamedTuple

from hypothesis import given, note
from hypothesis import strategies as st

from scheduler.editing.source_placements import resolve_source_placements
from scheduler.formats.sheets.words import load_words
from tests.engine.sheeting import (
    LESSONS,
    as_csv,
    as_xlsx,
    describe_lessons,
    describe_placements,
    read_files,
    read_term,
)

COURSES = ["Algebra", "Géographie", "Chemie 2", "История", "体育", "Art and Design", "Music"]
TEACHERS = ["Ms Dunn", "Mr Egan", "Dr Ada Berg", "Орлова Н.В.", "Ç. Işıklı", "Mrs van der Dam"]
GROUPS = ["7a", "7b", "8c", "10a", "11B"]
WORDS = load_words()


class Entry(NamedTuple):
    group: str
    course: str
    teachers: tuple[str, ...]
    hours: int


@st.composite
def draw_entries(draw):
    """Each group has each of at least three courses, as a matrix needs to be evident."""
    groups = draw(st.lists(st.sampled_from(GROUPS), min_size=2, max_size=4, unique=True))
    courses = draw(st.lists(st.sampled_from(COURSES), min_size=3, max_size=5, unique=True))
    teachers = st.lists(st.sampled_from(TEACHERS), min_size=1, max_size=2, unique=True)
    return [
        Entry(group, course, tuple(draw(teachers)), draw(st.integers(1, 5)))
        for group in groups
        for course in courses
    ]


def draw_header(draw, meaning):
    word = draw(st.sampled_from(WORDS["columns"][meaning]))
    return draw(st.sampled_from([word, word.upper() if word.isascii() else word, f" {word} "]))


def draw_teachers(draw, entry, joints=("; ", " & ", " and ", "+", " / ", ", ", "\n")):
    return draw(st.sampled_from(joints)).join(entry.teachers)


def render_list(draw, entries):
    order = draw(st.permutations(range(4)))
    header = [draw_header(draw, name) for name in ("groups", "course", "teachers", "weekly_hours")]
    rows = [
        [entry.group, entry.course, draw_teachers(draw, entry), entry.hours] for entry in entries
    ]
    numbering = [[1, 2, 3, 4]] * draw(st.booleans())
    table = [[row[index] for index in order] for row in (header, *rows)]
    return [table[0], *numbering, *table[1:]]


def render_blocks(draw, entries):
    has_headings, has_sums = draw(st.booleans()), draw(st.booleans())
    header = [draw_header(draw, name) for name in ("course", "teachers", "weekly_hours")]
    rows = [header if has_headings else [draw_header(draw, "groups"), *header]]
    for group, block in groupby(entries, lambda entry: entry.group):
        lines = [[entry.course, draw_teachers(draw, entry), entry.hours] for entry in block]
        total = [
            [draw(st.sampled_from(WORDS["others"]["total"])), "", sum(line[2] for line in lines)]
        ] * has_sums
        if has_headings:
            rows += [
                [draw(st.sampled_from(["Class {}", "{}", "Klasse: {}"])).format(group)],
                *lines,
                *total,
            ]
        else:
            rows += [[group * (index == 0), *line] for index, line in enumerate(lines + total)]
        rows += [[]] * draw(st.booleans())
    return rows


def render_two_row_header(draw, entries):
    upper = [draw_header(draw, "groups"), draw_header(draw, "course"), "Allocation", "", ""]
    lower = ["", "", draw_header(draw, "teachers"), "Notes", draw_header(draw, "weekly_hours")]
    rows = [
        [entry.group, entry.course, draw_teachers(draw, entry), "", entry.hours]
        for entry in entries
    ]
    return [upper, lower, *rows]


def render_matrix(draw, entries):
    is_transposed = draw(st.booleans())
    texts = {
        entry[:2][
            :: -1 if is_transposed else 1
        ]: f"{entry.hours} {draw_teachers(draw, entry, ('; ', ' & '))}"
        for entry in entries
    }
    rows, columns = (list(dict.fromkeys(axis)) for axis in zip(*texts, strict=True))
    corner = draw(st.sampled_from(["", draw_header(draw, "course" if is_transposed else "groups")]))
    return [
        [corner, *columns],
        *([row, *(texts[row, column] for column in columns)] for row in rows),
    ]


def save_rows(draw, rows):
    titles = draw(st.sampled_from([[], [["Riverside School"], []], [[], ["Spring 2027"]]]))
    margin = [""] * draw(st.integers(0, 1))
    rows = [margin + row for row in titles + rows]
    if draw(st.integers(0, 9)) == 0:  # a workbook takes a process of its own
        return "a.xlsx", as_xlsx({"Plan": rows})
    separator, ending = draw(st.sampled_from(",;\t")), draw(st.sampled_from(["\n", "\r\n"]))
    encoding = draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
    return "a.csv", as_csv(rows, separator, ending, encoding)


@given(draw_entries(), st.data())
def test_lessons_read_back_from_any_shape(entries, data):
    shapes = [render_list, render_blocks, render_two_row_header, render_matrix]
    rows = data.draw(st.sampled_from(shapes))(data.draw, entries)
    note(rows)
    lessons = describe_lessons(read_term(save_rows(data.draw, rows)))
    assert sorted(
        Entry(*groups, course, tuple(teachers), len(meetings))
        for course, _, teachers, groups, _, meetings, _ in lessons
    ) == sorted(entries)


@given(draw_entries(), st.data())
def test_a_timetable_reads_back_from_any_shape(entries, data):
    draw = data.draw
    days = [draw(st.sampled_from(WORDS["days"][str(day)])) for day in range(1, 6)]
    groups = list(dict.fromkeys(entry.group for entry in entries))
    # One meeting a day for each group, in a period of its own, so that no two are joined.
    placed = {
        (entry.group, day, groups.index(entry.group) + 1): entry
        for group in groups
        for day, entry in enumerate((entry for entry in entries if entry.group == group), 1)
    }
    periods = range(1, len(groups) + 1)

    def render_cell(*key):
        entry = placed.get(key)
        return f"{entry.course}\n{' / '.join(entry.teachers)}" if entry else ""

    shape = draw(st.sampled_from(["list", "classes in columns", "grid for each class"]))
    if shape == "list":
        header = [
            draw_header(draw, name) for name in ("day", "periods", "groups", "course", "teachers")
        ]
        body = [
            [days[day - 1], period, group, entry.course, draw_teachers(draw, entry)]
            for (group, day, period), entry in placed.items()
        ]
        rows = [header, *draw(st.permutations(body))]
    elif shape == "classes in columns":
        rows = [[draw_header(draw, "day"), draw_header(draw, "periods"), *groups]]
        rows += [
            [name * (period == 1), period, *(render_cell(group, day, period) for group in groups)]
            for day, name in enumerate(days, 1)
            for period in periods
        ]
    else:
        rows, corner = [], draw_header(draw, "periods")
        for group in groups:
            rows += [[f"Class {group}"], [corner, *days]]
            rows += [
                [period, *(render_cell(group, day, period) for day in range(1, 6))]
                for period in periods
            ]
    note(rows)
    assert describe_placements(read_files(save_rows(draw, rows))) == sorted(
        (entry.course, "+".join(sorted(entry.teachers)), group, day, period, 1, "all", "")
        for (group, day, period), entry in placed.items()
    )


HEADERS = [words[0] for words in WORDS["columns"].values()] + ["", "7a", "Mon", "Lectures", "1"]
CELLS = [
    *("", "", "", "0", "1", "2", "3", "17", "0.5", "99", "-", "x", "TBA", "Total", "Lunch", '"'),
    *("7a", "7a+7b", "Art", "Art, subgroup 1", "Ms Fox", "Fox, Eve", "R10 R20", "Lecture", "odd"),
    *("Mon", "Sun-Thu", "Tue 9:00", "8:00-8:45", "23:59", "1-3", "1-8:2", "2027-02-01", "1/2/2027"),
    *("Class 7b", "Teacher: Ms Fox", "Art\nMs Fox\nR10", "4 Fox", "Semester 1", "A; B", "(", "²"),
]


@st.composite
def draw_arbitrary_sheet(draw):
    """Headers and cells that each mean something, in combinations that may not."""
    usual = ["Course", "Groups", "Teachers", "Day", "Periods", "Time", "Per week", "Tue", "7b"]
    header = draw(
        st.lists(st.sampled_from(usual) | st.sampled_from(HEADERS), min_size=1, max_size=7)
    )
    columns = [
        st.sampled_from(draw(st.lists(st.sampled_from(CELLS), min_size=1, max_size=3)))
        for _ in header
    ]
    return as_csv([header, *draw(st.lists(st.tuples(*columns), max_size=5))])


@given(st.lists(draw_arbitrary_sheet(), min_size=1, max_size=2), st.data())
def test_any_sheet_gives_a_term_or_says_why_not(sheets, data):
    files = [(f"{index}.csv", sheet) for index, sheet in enumerate(sheets)]
    stored = data.draw(st.sampled_from([None, read_term(LESSONS)]))
    options = {"answers": {}, "where": {}}
    for _ in range(10):
        reading = read_files(*files, stored=stored, **options)
        if not reading.report.open_questions:
            break
        for question in reading.report.open_questions:
            options[question.option][question.key] = data.draw(st.sampled_from([*question.effects]))
    assert bool(reading.problem) != bool(reading.report.errors)
    if reading.problem:
        resolve_source_placements(reading.problem, reading.placements)
