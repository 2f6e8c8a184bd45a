"""What imports remember: a term's options and spellings, and the meanings of headers."""

from collections import defaultdict

from scheduler.formats import sheets
from timetable.models import ColumnMapping, ImportOptions, Spelling, Term


def load_options(term: Term | None) -> sheets.Options:
    layouts = dict(ColumnMapping.objects.values_list("layout", "columns"))
    same: dict[str, dict[str, str]] = defaultdict(dict)
    for spelling in term.spellings.all() if term else ():
        same[spelling.kind][spelling.written] = spelling.meant
    stored = ImportOptions.objects.filter(term=term).first() if term else None
    options = sheets.Options.model_construct(layouts=layouts, same=dict(same))
    return options.override(sheets.Options(**stored.values)) if stored else options


def save_options(term: Term, reading: sheets.Reading) -> None:
    """The headers of a layout mean the same in any term. All else is one term's own."""
    options = sheets.get_remembered_options(reading)
    values = options.model_dump(mode="json", exclude_defaults=True, exclude={"same", "layouts"})
    stored = ImportOptions.objects.filter(term=term).first()
    values["layouts"] = stored.values.get("layouts", {}) if stored else {}
    for table in (table for table in reading.tables if table.layout in options.layouts):
        meanings = values["layouts"][table.layout] = options.layouts[table.layout]
        keys = {column.key for column in table.columns if column.key != column.letter.lower()}
        if columns := {key: meaning for key, meaning in meanings.items() if key in keys}:
            ColumnMapping.objects.update_or_create({"columns": columns}, layout=table.layout)
    ImportOptions.objects.update_or_create({"values": values}, term=term)
    term.spellings.all().delete()
    Spelling.objects.bulk_create(
        Spelling(term=term, kind=kind, written=written, meant=meant)
        for kind, spellings in options.same.items()
        for written, meant in spellings.items()
    )


def copy_options(source: Term, target: Term) -> None:
    """The filter of rows is not copied, since it may well choose the rows of `source` alone."""
    Spelling.objects.bulk_create(
        Spelling(term=target, **row) for row in source.spellings.values("kind", "written", "meant")
    )
    for stored in ImportOptions.objects.filter(term=source):
        ImportOptions.objects.create(term=target, values=stored.values | {"where": {}})
