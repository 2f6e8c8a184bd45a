"""Weekly grids as pages of cells, which the PDF and the workbook both draw."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from colorsys import hls_to_rgb
from typing import Literal, NamedTuple

from scheduler.formats.lanes import hue_of, lanes
from scheduler.ordering import sort_labels, sort_names
from scheduler.problem import Index, Placement
from scheduler.slots import BREAK_LABEL, day_name, get_period_name

By = Literal["groups", "teachers", "rooms", "wall"]
Colour = tuple[int, ...]

MOST_NAMED = 8  # groups or teachers in one cell
BREAK_COLOUR = (241, 243, 246)


class Layout(NamedTuple):
    by: By | None = None  # None: the first of groups, teachers and rooms that the term has
    only: str | None = None  # the id of the one to print
    remark: str = ""


class Row(NamedTuple):
    label: str
    kind: Literal["period", "break", "heading"]


class Cell(NamedTuple):
    rows: range
    lanes: range  # counted across all columns
    lines: list[str]  # the first is the course
    colour: Colour


class Page(NamedTuple):
    title: str
    subtitle: str
    columns: list[tuple[str, range]]  # each with its lanes
    rows: list[Row]
    cells: list[Cell]


class Column(NamedTuple):
    label: str
    subject: tuple[str, str]  # what its cells need not repeat
    placements: list[tuple[int, Placement]]  # each with its first row


class Pages:
    def __init__(self, index: Index, placements: Iterable[Placement], layout: Layout) -> None:
        self._index, self._layout = index, layout
        self._placed = {index.meeting_numbers[own.meeting]: own for own in placements}
        self._days = sorted({day for day, _ in index.time_slots})
        self._subtitle = " · ".join(filter(None, [index.problem.name, layout.remark]))
        self._clocks = defaultdict(set)
        for (_, period), slot in index.time_slots.items():
            self._clocks[period].add(f"{slot.starts_at:%H:%M}–{slot.ends_at:%H:%M}")
        self._days_agree = all(len(own) == 1 for own in self._clocks.values())

    def all(self, widest: int) -> list[Page]:
        """A wall sheet goes on in another page after so many lanes."""
        index, by = self._index, self._layout.by
        if by == "wall" and (pages := list(self._wall(widest))):
            return pages
        covers: str = by or next(
            (own for own in ("groups", "teachers", "rooms") if index.labels[own]), ""
        )
        subjects = self._subjects(covers) if covers in index.labels else {}
        pages = [
            self._week(index.labels[covers][key], (covers, key), own)
            for key, own in subjects.items()
        ]
        return pages or [self._week("All meetings", ("", ""), list(self._placed.values()))]

    def _subjects(self, covers: str) -> dict[str, list[Placement]]:
        index, only, found = self._index, self._layout.only, defaultdict(list)
        everyone = classes(index) if covers == "groups" else list(sort_labels(index.labels[covers]))
        keys = [only] if only else everyone
        if covers == "rooms":
            for placement in self._placed.values():
                for room in set(placement.rooms):
                    found[room].append(placement)
        else:
            for key in keys:
                found[key] = [
                    self._placed[n] for n in index.meetings_of(covers, key) if n in self._placed
                ]
        return {key: found[key] for key in keys if only or found[key]}

    def _week(self, title: str, subject: tuple[str, str], own: list[Placement]) -> Page:
        columns = [
            Column(self._day(day), subject, [(p.period - 1, p) for p in own if p.day == day])
            for day in self._days
        ]
        page = self._page(title, columns, self._rows(self._days))
        return page._replace(cells=[*self._build_break_cells(page), *page.cells])

    def _build_break_cells(self, page: Page) -> Iterator[Cell]:
        """For the breaks of a week's page in rows where other days teach."""
        for (day, period), slot in self._index.time_slots.items():
            if not slot.is_break or page.rows[period - 1].kind != "period":
                continue
            day_lanes = page.columns[self._days.index(day)][1]
            # A timetable from another program may have a meeting in a break.
            if not any(period - 1 in c.rows and c.lanes.start in day_lanes for c in page.cells):
                yield Cell(range(period - 1, period), day_lanes, [BREAK_LABEL], BREAK_COLOUR)

    def _wall(self, widest: int) -> Iterator[Page]:
        rows, first_rows = list[Row](), {}
        for day in self._days:
            first_rows[day] = len(rows)
            last = max(period for own, period in self._index.time_slots if own == day)
            rows += [Row(self._day(day), "heading"), *self._rows([day])[:last]]
        chunks: list[list[Column]] = []
        width = widest
        for key, own in self._subjects("groups").items():
            placed = [(first_rows[p.day] + p.period, p) for p in own]
            column = Column(self._index.labels["groups"][key], ("groups", key), placed)
            count = len(self._page("", [column], rows).columns[0][1])
            if (width := width + count) > widest:
                chunks, width = [*chunks, []], count
            chunks[-1].append(column)
        for number, columns in enumerate(chunks, 1):
            title = f"All groups, {number} of {len(chunks)}" if chunks[1:] else "All groups"
            yield self._page(title, columns, rows)

    def _day(self, day: int) -> str:
        return day_name(day, self._index.problem.day_names)

    def _rows(self, days: Sequence[int]) -> list[Row]:
        index, rows = self._index, []
        for period in range(1, index.periods + 1):
            number, names = index.numbering.get_row_label(period, days), index.problem.period_names
            name = get_period_name(period, number, names)
            clock = (
                "".join(self._clocks[period]) if self._days_agree and period > len(names) else ""
            )
            is_taught = any(index.teaching[day - 1] >> period - 1 & 1 for day in days)
            label = " ".join(filter(None, [number, name or clock]))
            rows.append(Row(label, "period" if is_taught else "break"))
        return rows

    def _page(self, title: str, columns: Iterable[Column], rows: list[Row]) -> Page:
        index, heads, cells, first = self._index, [], [], 0
        for label, subject, placements in columns:
            lengths = [index.durations[index.meeting_numbers[p.meeting]] for _, p in placements]
            spans = sorted(
                zip(placements, lengths, strict=True),
                key=lambda own: (own[0][0], -own[1], own[0][1].weeks, own[0][1].meeting),
            )
            places = lanes((row, length) for (row, _), length in spans)
            width = max((count for _, count in places), default=1)
            for ((row, own), length), (lane, count) in zip(spans, places, strict=True):
                left, right = (first + edge * width // count for edge in (lane, lane + 1))
                cells.append(
                    Cell(range(row, row + length), range(left, right), *self._card(own, subject))
                )
            heads.append((label, range(first, first := first + width)))
        return Page(title, self._subtitle, heads, rows, cells)

    def _card(self, placement: Placement, subject: tuple[str, str]) -> tuple[list[str], Colour]:
        index = self._index
        meeting, lesson, *_ = index.sittings[index.meeting_numbers[placement.meeting]]

        def names(covers: str, keys: Sequence[str]) -> str:
            if [(covers, key) for key in keys] == [subject]:
                return ""
            named = [index.labels[covers][key] for key in keys if key]
            named = named if covers == "rooms" else sort_names(named)  # rooms follow their needs
            more = f" (+{len(named) - MOST_NAMED})" if named[MOST_NAMED:] else ""
            return ", ".join(named[:MOST_NAMED]) + more

        lines = [
            index.get_course_label(lesson, subject[1] if subject[0] == "groups" else None),
            " · ".join(filter(None, [lesson.kind, names("rooms", placement.rooms)])),
            names("teachers", lesson.teachers),
            names("groups", lesson.groups),
            f"Weeks: {placement.weeks}" if placement.weeks != index.every_week else "",
        ]
        if self._layout.by != "wall" and index.numbering.has_row_conflict(placement.period):
            lines.append(f"Period {index.numbering.get_number(placement.day, placement.period)}")
        if not self._days_agree:
            clock = index.clock(placement.day, placement.period, meeting.duration)
            lines.append("–".join(f"{own:%H:%M}" for own in clock))
        colour = tuple(
            round(255 * own) for own in hls_to_rgb(hue_of(lesson.course) / 360, 0.93, 0.7)
        )
        return [" ".join(line.split()) for line in lines if line], colour


def classes(index: Index) -> list[str]:
    """The groups that deserve a page: the largest whose students mostly sit together."""
    parts = defaultdict(list)
    for group in index.problem.groups:
        for parent in group.parents:
            parts[parent].append(group.id)
    chosen, waiting = set(), set(index.tree.roots)
    while waiting:
        key = waiting.pop()
        weeks = [set(index.of_leaf[leaf]) for leaf in index.tree.leaves_of([key])] or [set()]
        if parts[key] and 2 * len(set.intersection(*weeks)) < max(map(len, weeks)):
            waiting.update(parts[key])
        else:
            chosen.add(key)
    return [key for key in sort_labels(index.labels["groups"]) if key in chosen]


def row_heights(page: Page, least: dict[str, float], needs: Iterable[float]) -> list[float]:
    """Each row at least as high as its kind, and each cell as high as it needs."""
    heights = [least[row.kind] for row in page.rows]
    for cell, need in sorted(zip(page.cells, needs, strict=True), key=lambda own: len(own[0].rows)):
        lacking = max(0.0, need - sum(heights[row] for row in cell.rows))
        for row in cell.rows:
            heights[row] += lacking / len(cell.rows)
    return heights
