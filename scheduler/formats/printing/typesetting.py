"""Text on a PDF page, in any of the scripts that the bundled fonts have, wrapped and never cut."""

import unicodedata
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from fpdf import FPDF

FONTS = Path(__file__).parent / "fonts"
LEADING = 0.43  # millimetres from line to line, for each point of size
JOINED = ("R", "AL", "NSM")  # classes of letters that must be shaped


class Typesetter:
    def __init__(self, pdf: FPDF) -> None:
        self._pdf, self._has_fallback = pdf, False
        pdf.add_font("text", "", FONTS / "DejaVuSans.ttf")
        pdf.add_font("text", "B", FONTS / "DejaVuSans-Bold.ttf")
        pdf.alias_nb_pages(None)  # type: ignore[arg-type]  # or “{nb}” in a name would be replaced
        pdf.c_margin = 0
        self._letters = set.intersection(*(set(font.cmap) for font in pdf.fonts.values()))  # type: ignore[union-attr]
        self._width, self.wrap = cache(self._measure), cache(self._wrap)

    def write(self, line: str, x: float, y: float, size: float, is_bold: bool = False) -> None:
        pdf = self._pdf
        if self._select(line, size, is_bold):
            pdf.text(x, y + 0.78 * LEADING * size, line)  # many times quicker than a cell
        else:
            pdf.set_xy(x, y)
            pdf.cell(h=LEADING * size, text=line)

    def _select(self, text: str, size: float, is_bold: bool) -> bool:
        """Returns whether the main font has the text, letter by letter."""
        pdf, has_letters = self._pdf, self._letters.issuperset(map(ord, text))
        if not (has_letters or self._has_fallback):
            pdf.add_font("east", "", FONTS / "wqy-microhei.ttc")
            pdf.set_fallback_fonts(["east"], exact_match=False)
            self._has_fallback = True
        is_joined = not text.isascii() and any(unicodedata.bidirectional(c) in JOINED for c in text)
        pdf.set_font("text", "B" if is_bold else "", size)
        if is_joined != bool(pdf.text_shaping):
            pdf.set_text_shaping(is_joined)
        return has_letters and not is_joined

    def _measure(self, word: str, is_bold: bool) -> float:
        """For each point of size."""
        self._select(word, 10, is_bold)
        return self._pdf.get_string_width(word) / 10

    def _wrap(self, text: str, width: float, size: float, is_bold: bool = False) -> list[str]:
        room, lines, used = width / size, [""], 0.0
        for word in text.split():
            gap = " " * bool(lines[-1])
            for piece in self._pieces(word, room, is_bold):
                length = self._width(piece, is_bold)
                if lines[-1] and used + self._width(gap, is_bold) + length > room:
                    lines, gap, used = [*lines, ""], "", 0.0
                lines[-1] += gap + piece
                used, gap = used + self._width(gap, is_bold) + length, ""
        return lines

    def _pieces(self, word: str, room: float, is_bold: bool) -> Iterator[str]:
        """A word that is too wide for any line, as Chinese often is, may break at any letter."""
        return iter([word] if self._width(word, is_bold) <= room else word)
