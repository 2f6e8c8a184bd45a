"""What an import leaves for the next one into the same term."""

from scheduler.formats.sheets.options import Options
from scheduler.formats.sheets.reading import Reading


def get_remembered_options(reading: Reading) -> Options:
    """Return the options of `reading` in a form that holds when the file is edited or renamed.

    Columns are kept by the layout of their table, sheets by their title, and rows by their content.
    """
    options = reading.options
    titles = {sheet.grid.name: sheet.grid.title for sheet in reading.sheets}
    keys = {
        reference: key for sheet in reading.sheets for reference, key in sheet.references.items()
    }
    layouts = options.layouts | {
        table.layout: options.layouts.get(table.layout, {}) | meanings
        for table in reading.tables
        if (
            meanings := {
                column.key: column.given_meaning for column in table.columns if column.given_meaning
            }
        )
    }
    return options.model_copy(
        update={
            "columns": {},
            "layouts": layouts,
            "skip": tuple(dict.fromkeys(titles.get(name, name) for name in options.skip)),
            "skip_rows": tuple(keys.get(reference, reference) for reference in options.skip_rows),
            "cells": {
                keys.get(reference, reference): text for reference, text in options.cells.items()
            },
        }
    )
