"""A timetable as a file to download."""

from django.http import HttpResponse

from scheduler.formats import WRITERS
from scheduler.formats.printing.pages import By, Layout
from timetable.exports import dated
from timetable.models import Publication, Timetable
from timetable.services.editions import edition_of
from timetable.services.exporting import attachment, check_format
from timetable.services.publishing import semester_of_draft
from timetable.services.refusals import refusing
from timetable.services.schedules import Schedule, Selection, schedule_of

MEDIA_TYPES = {name: writer.media_type for name, writer in WRITERS.items()} | dated.MEDIA_TYPES
OF_DRAFTS = (*WRITERS, "ics")
FOR_READERS = ("pdf", "xlsx", "csv")  # JSON would tell them the rules, and everybody's availability


def draft_file(
    timetable: Timetable, extension: str, selection: Selection, by: By | None = None
) -> HttpResponse:
    schedule = schedule_of(timetable)
    check_format(extension, OF_DRAFTS)
    if extension == "ics":
        semester = semester_of_draft(timetable, schedule)
        return dated.dated_file(semester, extension, schedule.checked(selection))
    return _weekly_file(schedule, str(timetable), extension, selection, by)


def published_file(
    publication: Publication, extension: str, selection: Selection, by: By | None = None
) -> HttpResponse:
    check_format(extension, FOR_READERS)
    remark = f"from {publication.effective_on}"
    return _weekly_file(edition_of(publication).schedule, remark, extension, selection, by)


def _weekly_file(
    schedule: Schedule, remark: str, extension: str, selection: Selection, by: By | None
) -> HttpResponse:
    index, writer = schedule.index, WRITERS[extension]
    placements = [schedule.placed[own] for own in schedule.numbers(schedule.checked(selection))]
    remark += f", week {selection.week}" if selection.week else ""
    layout, whose = Layout(by, None, remark), str(by or "")
    if selection.subjects and not by:
        noun, key = next(iter(selection.subjects.items()))
        layout = Layout(f"{noun}s", str(key), remark)  # type: ignore[arg-type]
        whose = index.labels[f"{noun}s"][str(key)]
    with refusing("format"):
        content = writer.write(index, placements, layout)
    return attachment(
        f"{index.problem.name} {remark} {whose}", extension, content, writer.media_type
    )
