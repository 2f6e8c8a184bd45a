"""What an import tells and asks: errors, warnings, remarks and questions."""

import shlex
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import islice
from typing import Literal, NamedTuple

from scheduler.basics import InputError
from scheduler.formats.sheets.options import Options
from scheduler.weeks import describe_ranges

EXAMPLE_COUNT, CANDIDATE_COUNT = 5, 200  # cells that a question shows, and chooses them from

AnswerOption = Literal["answers", "where"]


@dataclass
class Finding:
    """A message with a location that is as exact as it can be."""

    message: str
    sheet: str = ""
    rows: list[int] = field(default_factory=list)
    column: str = ""

    @property
    def row(self) -> int | None:
        return self.rows[0] if self.rows else None

    @property
    def location(self) -> str:
        rows = f"{'rows' if self.rows[1:] else 'row'} {describe_ranges(sorted(set(self.rows)))}"
        parts = [self.sheet, rows if self.rows else "", self.column and f"column {self.column}"]
        return ", ".join(filter(None, parts))

    def __str__(self) -> str:
        return f"{self.location}: {self.message}" if self.location else self.message


class Cell(NamedTuple):
    sheet: str
    row: int
    column: str
    text: str

    @property
    def location(self) -> str:
        return Finding("", self.sheet, [self.row] if self.row else [], self.column).location

    def __str__(self) -> str:
        return f"{self.location}: “{' '.join(self.text.split())}”"


@dataclass
class Question:
    """A column or pattern with several readings. `options.<option>[key]` answers it."""

    key: str
    text: str
    cells: list[Cell]
    effects: dict[str, str]  # by answer
    option: AnswerOption
    answer: str | None  # None blocks the import
    is_assumed: bool  # `answer` is the only plausible one, and the user has given none

    @property
    def choices(self) -> list[tuple[str, str]]:
        return list(self.effects.items())

    @property
    def effect(self) -> str:
        return self.effects.get(self.answer or "", "")

    def get_argument(self, answer: str) -> str:
        """Return the option of the command that gives `answer`."""
        name = {"answers": "--answer", "where": "--where"}[self.option]
        return f"{name} {shlex.quote(f'{self.key}={answer}')}"

    def __str__(self) -> str:
        if self.answer is None:
            choices = [f"{self.get_argument(key)}: {text}" for key, text in self.effects.items()]
            return "\n  ".join([f"Question: {self.text}", *map(str, self.cells), *choices])
        others = " or ".join(self.get_argument(key) for key in self.effects if key != self.answer)
        message = f"{self.text} {self.effect} Otherwise add {others}."
        return f"{self.cells[0].location}: {message}" if self.cells else message


class OpenQuestions(InputError):
    """The sheets cannot be read until `questions` are answered."""

    def __init__(self, questions: list[Question]) -> None:
        super().__init__("\n".join(map(str, questions)))
        self.questions = questions


class Report:
    """Collects all that one pass over the sheets finds."""

    def __init__(self, options: Options) -> None:
        self.options = options
        self.errors: list[Finding] = []
        self.warnings: list[Finding] = []  # the outcome is valid, but looks wrong
        self._remarks: dict[tuple[str, str, str], Finding] = {}
        self._questions: dict[str, Question] = {}

    @property
    def remarks(self) -> list[Finding]:
        return list(self._remarks.values())

    @property
    def questions(self) -> list[Question]:
        return list(self._questions.values())

    @property
    def open_questions(self) -> list[Question]:
        return [question for question in self.questions if question.answer is None]

    @property
    def answered_questions(self) -> list[Question]:
        return [question for question in self.questions if question.answer is not None]

    def add_remark(self, remark: Finding) -> None:
        """Remarks that differ only in their rows become one."""
        first = self._remarks.setdefault((remark.message, remark.sheet, remark.column), remark)
        if first is not remark and remark.rows != first.rows[-1:]:
            first.rows += remark.rows

    def ask(
        self,
        key: str,
        text: str,
        cells: Iterable[Cell],
        effects: Mapping[str, str],
        assumed: str | None = None,
        option: AnswerOption = "answers",
    ) -> str:
        """Return the user's answer, or else `assumed`.

        With neither, the question blocks the import. The first answer of `effects` is returned
        then, so that the same pass finds the remaining questions.
        """
        while key in self._questions and self._questions[key].effects.keys() != effects.keys():
            key += "+"  # another table has the same pattern, with other answers
        given = getattr(self.options, option).get(key)
        answer = assumed if given is None else given if given in effects else None
        examples = _select_examples(cells)
        is_assumed = given is None and assumed is not None
        question = Question(key, text, examples, dict(effects), option, answer, is_assumed)
        first = self._questions.setdefault(key, question)
        if first is not question:
            first.cells = _select_examples(first.cells + examples)
            if first.answer != answer:
                first.answer, first.is_assumed = None, False
        return answer or next(iter(effects))


def _select_examples(cells: Iterable[Cell]) -> list[Cell]:
    """Return the first cells, with no text more than twice."""
    counts, examples = Counter[str](), []
    for cell in islice(cells, CANDIDATE_COUNT):
        counts[cell.text] += 1
        if counts[cell.text] <= 2:
            examples.append(cell)
    return examples[:EXAMPLE_COUNT]
