"""Files into a new term, and spreadsheets into one that is there."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, BinaryIO, cast

from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from pydantic_core import to_json

from scheduler import formats
from scheduler.basics import Unsupported
from scheduler.editing.source_placements import SourceConflict, resolve_source_placements
from scheduler.formats import sheets
from scheduler.presets import PresetName, apply_preset
from scheduler.presets.imports import add_starting_rules
from scheduler.problem import Problem, plain_week
from scheduler.problem.changes import Change, Changes
from timetable.models import Term, Timetable
from timetable.services import versions
from timetable.services.import_options import load_options, save_options
from timetable.services.imported_drafts import ImportedDraft, store_imported_draft
from timetable.services.problems import problem_of
from timetable.services.refusals import Conflict, refusing
from timetable.services.snapshots import lock_to_change
from timetable.services.storing import store_changes, store_problem, store_problem_with_keys

Uploads = Sequence["UploadedFile[bytes]"]


@dataclass
class Preview:
    reading: sheets.Reading
    difference: Changes | None = None  # if there is no error and no open question
    preset: PresetName | None = None  # if one is applied
    draft: ImportedDraft | None = None  # once it is applied

    @cached_property
    def _resolution(self) -> tuple[int, list[SourceConflict]]:
        if self.draft:
            return self.draft.placed_count, self.draft.conflicts
        if self.difference is None or not self.reading.placements:
            return 0, []
        kept, conflicts = resolve_source_placements(self.difference.new, self.reading.placements)
        return len(kept), conflicts

    @property
    def placement_count(self) -> int:
        return self._resolution[0]

    @property
    def conflicts(self) -> list[str]:
        """Why each of the other placements is not kept."""
        return [conflict.reason for conflict in self._resolution[1]]

    @property
    def timetable(self) -> Timetable | None:
        return self.draft.timetable if self.draft else None

    @cached_property
    def changes(self) -> list[Change]:
        return list(self.difference or ())

    @property
    def counts(self) -> dict[str, dict[str, int]]:
        kinds = self.difference.of.items() if self.difference else ()
        return {
            kind.replace("_", " "): {
                action: len(items) for action, items in parts._asdict().items()
            }
            for kind, parts in kinds
            if any(parts)
        }

    @cached_property
    def digest(self) -> str:
        """It stays the same for as long as applying would do the same."""
        if self.difference is None:
            return versions.digest(None)
        removed = (
            [change for change in self.changes if change.action == "removed"]
            if self.difference.has_removals
            else []
        )
        placements = to_json(self.reading.placements)
        return versions.digest(
            [self.counts, self.difference.new.model_dump_json(), removed, placements]
        )


class UnconfirmedRemoval(Conflict):
    def __init__(self, preview: Preview) -> None:
        super().__init__(
            "This import removes records. Check the report, and send its digest to confirm that."
        )
        self.preview = preview


def have_preview(uploads: Uploads) -> bool:
    return all(formats.has_report(upload.name or "") for upload in uploads)


def import_whole(
    uploads: Uploads, skip_unsupported: bool = False, preset: PresetName | None = None
) -> Term:
    """What a file asks for in vain is refused under `unsupported`, or else noted in the term."""
    with refusing("file"):
        try:
            problem = formats.parse_problem(*_read_uploads(uploads)[0], skip_unsupported)
        except Unsupported as error:
            raise ValidationError({"file": str(error), "unsupported": list(error.items)}) from error
    return store_problem(apply_preset(problem, preset) if preset else problem)


def _read_uploads(uploads: Uploads) -> list[sheets.File]:
    for upload in uploads:
        upload.seek(0)
    return formats.contents([(upload.name or "", cast(BinaryIO, upload)) for upload in uploads])


def preview_import(
    uploads: Uploads, term: Term | None, preset: PresetName | None = None, **given: Any
) -> Preview:
    """`given` are fields of the engine's `sheets.Options`."""
    if term and not all(formats.is_sheet(upload.name or "") for upload in uploads):
        extensions = ", .".join(formats.SHEET_EXTENSIONS)
        raise ValidationError({"file": f"Only spreadsheets (.{extensions}) can do that."})
    if not have_preview(uploads):
        raise ValidationError({"file": "Only spreadsheets, aSc and Untis files have a preview."})
    with refusing():
        options = sheets.Options(**given)
    stored = _load_problem(term) if term else None
    with refusing("file"):
        reading = formats.read_with_report(
            _read_uploads(uploads), options, stored, load_options(term)
        )
    if (problem := reading.problem) is None:
        return Preview(reading)
    problem, preset, warnings = add_starting_rules(problem, preset, reading.has_rules, stored)
    reading.report.warnings += map(sheets.Finding, warnings)
    return Preview(reading, Changes(stored, problem), preset)


def _load_problem(term: Term) -> Problem:
    if term.timeslots.exists():
        return problem_of(term)
    return problem_of(term, plain_week(1, 1)).model_copy(update={"time_slots": ()})


@transaction.atomic
def apply_import(
    uploads: Uploads, term: Term | None, digest: str = "", **given: Any
) -> tuple[Term, Preview]:
    """All or nothing. With a preview's `digest`, only if it still does what that showed."""
    if term:
        lock_to_change(term.pk)
        term.refresh_from_db()
    preview = preview_import(uploads, term, **given)
    if preview.difference is None:
        report = preview.reading.report
        raise ValidationError(
            {"file": [*map(str, report.errors), *map(_format_question, report.open_questions)]}
        )
    if digest and digest != preview.digest:
        raise Conflict("The files, the options or the term have changed since that preview.")
    if not digest and preview.difference.has_removals:
        raise UnconfirmedRemoval(preview)
    problem = preview.difference.new
    if term:
        term.day_names, term.first_period_number = (
            list(problem.day_names),
            problem.first_period_number,
        )
        term.save(update_fields=["day_names", "first_period_number"])
        keys = store_changes(term, preview.difference)
    else:
        term, keys = store_problem_with_keys(problem)
    save_options(term, preview.reading)
    preview.draft = store_imported_draft(term, preview.reading.placements, keys)
    return term, preview


def _format_question(question: sheets.Question) -> str:
    choices = [
        f"{question.option}={json.dumps({question.key: answer}, ensure_ascii=False)}: {effect}"
        for answer, effect in question.effects.items()
    ]
    return "\n".join([question.text, *map(str, question.cells), *choices])
