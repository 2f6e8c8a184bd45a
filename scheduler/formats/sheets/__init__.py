"""People's own spreadsheets, and Termweave's workbook."""

from scheduler.formats.sheets.memory import get_remembered_options
from scheduler.formats.sheets.options import Options, PlainOptions
from scheduler.formats.sheets.reading import File, Reading, read_sheets
from scheduler.formats.sheets.report import Finding, OpenQuestions, Question, Report
from scheduler.formats.sheets.writing import MEDIA_TYPE, write_template, write_workbook

__all__ = [
    "MEDIA_TYPE",
    "File",
    "Finding",
    "OpenQuestions",
    "Options",
    "PlainOptions",
    "Question",
    "Reading",
    "Report",
    "get_remembered_options",
    "read_sheets",
    "write_template",
    "write_workbook",
]
