"""A term's data as a file, or as another term."""

from collections.abc import Collection
from datetime import date

from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.db import transaction
from django.http import HttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

import scheduler
from scheduler.formats import native, sheets
from timetable.models import Term
from timetable.services import records, snapshots
from timetable.services.import_options import copy_options
from timetable.services.problems import problem_of
from timetable.services.storing import store_problem

FORMATS = {"xlsx": sheets.MEDIA_TYPE, "json": "application/json"}


def attachment(title: str, extension: str, content: str | bytes, media_type: str) -> HttpResponse:
    name = f"{slugify(title, allow_unicode=True) or 'term'}.{extension}"
    return HttpResponse(
        content,
        content_type=f"{media_type}; charset=utf-8" if isinstance(content, str) else media_type,
        headers={"Content-Disposition": content_disposition_header(True, name)},
    )


def check_format(extension: str, known: Collection[str]) -> None:
    if extension not in known:
        raise ValidationError({"format": f"The formats are {', '.join(known)}."})


def template() -> HttpResponse:
    return attachment("Termweave template", "xlsx", sheets.write_template(), sheets.MEDIA_TYPE)


def export_term(term: Term, extension: str) -> HttpResponse:
    check_format(extension, FORMATS)
    write = sheets.write_workbook if extension == "xlsx" else native.write_problem
    return attachment(term.name, extension, write(_whole(term)), FORMATS[extension])


@transaction.atomic
def _whole(term: Term) -> scheduler.Problem:
    snapshots.lock(term.pk)
    if not term.timeslots.exists():
        raise ValidationError({NON_FIELD_ERRORS: "Add the week's time slots first."})
    return problem_of(term)


@transaction.atomic
def copy_term(term: Term, name: str, starts_on: date, ends_on: date) -> Term:
    """All that was entered, with no run or timetable, and no special day: those have dates."""
    copy = store_problem(_whole(term))
    copy.specialdays.all().delete()
    copy_options(term, copy)
    return records.save(copy, {"name": name, "starts_on": starts_on, "ends_on": ends_on})
