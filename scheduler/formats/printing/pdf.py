"""Weekly grids as a PDF. A grid that A4 cannot hold in small type gets a larger page."""

from collections.abc import Iterable
from itertools import accumulate
from typing import NamedTuple

from fpdf import FPDF

from scheduler.formats.printing.pages import Cell, Layout, Page, Pages, row_heights
from scheduler.formats.printing.typesetting import LEADING, Typesetter
from scheduler.problem import Index, Placement

# In millimetres:
A4, MARGIN, PADDING, LABELS, NARROWEST, TALLEST = (297.0, 210.0), 10, 1.2, 17.5, 19, 26
WALL_LANE, WALL_LANES = 30, 26  # together as wide as A1
SIZES = (9, 8, 7, 6.2)  # in points
INK, LINE, SHADE = (29, 39, 51), (190, 198, 208), (241, 243, 246)


class Measures(NamedTuple):
    size: float
    edges: list[float]  # of the lanes
    heights: list[float]  # of the rows
    head: float  # the height of the columns' labels


def write_pdf(index: Index, placements: Iterable[Placement], layout: Layout) -> bytes:
    printer = Printer(WALL_LANE if layout.by == "wall" else NARROWEST)
    printer.pdf.set_title(index.problem.name)
    for page in Pages(index, placements, layout).all(WALL_LANES):
        printer.add(page)
    return bytes(printer.pdf.output())


class Printer:
    def __init__(self, narrowest: float) -> None:
        self.pdf, self._narrowest = FPDF(), narrowest
        self.pdf.set_auto_page_break(False)
        self._text = Typesetter(self.pdf)

    def add(self, page: Page) -> None:
        pdf, edges = self.pdf, self._edges(page)
        width = edges[-1] + MARGIN
        titles = self._text.wrap(page.title, width - 2 * MARGIN, 15, True)
        subtitles = self._text.wrap(page.subtitle, width - 2 * MARGIN, 9)
        top = MARGIN + LEADING * (15 * len(titles) + 9 * len(subtitles)) + 3
        for size in SIZES[-2:-1] if width > A4[0] + 1 else SIZES:
            measures = self._measures(page, edges, size)
            if (spare := A4[1] - MARGIN - top - measures.head - sum(measures.heights)) >= 0:
                break
        pdf.add_page(format=(width, A4[1] - min(0, spare)))
        pdf.start_section(page.title)
        self._lines(subtitles, MARGIN, self._lines(titles, MARGIN, MARGIN, 15, True), 9)
        share = max(0, spare) / max(1, sum(row.kind == "period" for row in page.rows))
        heights = [
            max(height, min(height + share, TALLEST)) if row.kind == "period" else height
            for row, height in zip(page.rows, measures.heights, strict=True)
        ]
        levels = list(accumulate(heights, initial=top + measures.head))
        self._frame(page, measures, top, levels)
        for cell in page.cells:
            self._cell(cell, measures, levels)

    def _edges(self, page: Page) -> list[float]:
        """A column with more lanes is wider, but not in proportion if there is room."""
        shares = [(len(own) + 1) / (2 * len(own)) for _, own in page.columns for _ in own]
        room = A4[0] - 2 * MARGIN - LABELS
        widths = [room * share / sum(shares) for share in shares]
        if min(widths) < self._narrowest:
            widths = [max(self._narrowest, room / len(shares))] * len(shares)
        return list(accumulate(widths, initial=float(MARGIN + LABELS)))

    def _measures(self, page: Page, edges: list[float], size: float) -> Measures:
        def height(lines: int) -> float:
            return lines * LEADING * size + 2 * PADDING

        labels = [self._label(row.label, size) for row in page.rows if row.kind != "heading"]
        least = {"period": height(max(map(len, labels))), "heading": height(1)}
        least["break"] = least["period"]
        needs = (
            height(sum(map(len, self._wrapped(cell, edges, size)))) + 0.6 for cell in page.cells
        )
        heads = (self._text.wrap(name, _room(edges, own), size, True) for name, own in page.columns)
        return Measures(size, edges, row_heights(page, least, needs), height(max(map(len, heads))))

    def _label(self, label: str, size: float) -> list[str]:
        return self._text.wrap(label, LABELS - 1.5, min(size, 7))

    def _wrapped(self, cell: Cell, edges: list[float], size: float) -> list[list[str]]:
        width = _room(edges, cell.lanes)
        return [self._text.wrap(line, width, size, not n) for n, line in enumerate(cell.lines)]

    def _frame(self, page: Page, measures: Measures, top: float, levels: list[float]) -> None:
        pdf, (size, edges, *_) = self.pdf, measures
        pdf.set_draw_color(*LINE)
        pdf.set_line_width(0.15)
        for row, y, below in zip(page.rows, levels, levels[1:], strict=False):
            pdf.set_fill_color(*SHADE)
            pdf.rect(
                MARGIN, y, edges[-1] - MARGIN, below - y, "D" if row.kind == "period" else "DF"
            )
            is_heading = row.kind == "heading"
            lines = [" ".join(row.label.split())] if is_heading else self._label(row.label, size)
            self._lines(
                lines, MARGIN + 1, y + PADDING, size if is_heading else min(size, 7), is_heading
            )
        for name, own in page.columns:
            pdf.line(edges[own.start], top, edges[own.start], levels[-1])
            lines = self._text.wrap(name, _room(edges, own), size, True)
            self._lines(lines, edges[own.start] + PADDING, top + PADDING, size, True)

    def _cell(self, cell: Cell, measures: Measures, levels: list[float]) -> None:
        pdf, (size, edges, *_) = self.pdf, measures
        x, y = edges[cell.lanes.start], levels[cell.rows.start]
        pdf.set_fill_color(*cell.colour)
        pdf.rect(
            x + 0.3,
            y + 0.3,
            edges[cell.lanes.stop] - x - 0.6,
            levels[cell.rows.stop] - y - 0.6,
            "DF",
        )
        y += PADDING
        for number, lines in enumerate(self._wrapped(cell, edges, size)):
            y = self._lines(lines, x + PADDING, y, size, not number)

    def _lines(
        self, lines: list[str], x: float, y: float, size: float, is_bold: bool = False
    ) -> float:
        """Returns the level below them."""
        self.pdf.set_text_color(*INK)
        for line in lines:
            self._text.write(line, x, y, size, is_bold)
            y += LEADING * size
        return y


def _room(edges: list[float], lanes: range) -> float:
    return round(edges[lanes.stop] - edges[lanes.start] - 2 * PADDING, 1)
