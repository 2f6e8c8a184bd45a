"""The database, backup, JSON files and workbook of the first release open whole."""

import gzip
import json
import os
import re
import sqlite3
import subprocess
import sys
from contextlib import closing
from io import StringIO
from operator import itemgetter

import pytest
from django.apps import apps
from django.conf import global_settings
from django.contrib.contenttypes.models import ContentType
from django.core.management import call_command
from django.db import connection
from django.urls import reverse
from rest_framework.test import APIClient

from scheduler.formats import native
from scheduler.problem import Index
from scheduler.study import Study
from scheduler.timetable import timetable_of
from tests.paths import FILES, ROOT
from timetable import models
from timetable.services import searching
from timetable.views.sections import SECTIONS

RELEASE = FILES / "release-1"
API = "/api/v1/"
DUMP_COMMAND = ("dumpdata", "auth.user", "timetable", "--natural-foreign")
# Sentences that the current code renders. Their wording is free to change.
RENDERED_FIELDS = {"sentence", "reason", "trouble", "message"}
MICROSECONDS = re.compile(r"(?<=:\d\d)\.\d{6}(?=Z$)")  # a backup keeps only milliseconds


def read_compressed(name):
    return gzip.decompress((RELEASE / name).read_bytes())


EXPECTED = json.loads(read_compressed("expected.json.gz"))


def load_backup(tmp_path):
    call_command("loaddata", RELEASE / "backup.json.gz", verbosity=0)


def load_database(tmp_path):
    """Migrate the stored database. On PostgreSQL, then move it there as the manual says."""
    database, backup = tmp_path / "termweave.sqlite3", tmp_path / "moved.json"
    database.write_bytes(read_compressed(database.name + ".gz"))
    if connection.vendor == "sqlite":
        connection.ensure_connection()
        with closing(sqlite3.connect(database)) as source:
            source.backup(connection.connection)
        ContentType.objects.clear_cache()
        call_command("migrate", verbosity=0)
        return
    environment = os.environ | {"TERMWEAVE_DATA_DIR": str(tmp_path), "DATABASE_URL": ""}
    environment["DJANGO_SETTINGS_MODULE"] = "timetable.settings"
    for arguments in (["migrate"], [*DUMP_COMMAND, "--output", backup]):
        command = [sys.executable, ROOT / "manage.py", *arguments]
        subprocess.run(command, env=environment, check=True, capture_output=True)
    call_command("loaddata", backup, verbosity=0)


@pytest.fixture(params=[load_database, load_backup])
def _release_data(request, tmp_path):
    request.param(tmp_path)


def create_api_client(token=EXPECTED["token"]):
    client = APIClient(SERVER_NAME="localhost")
    client.credentials(HTTP_AUTHORIZATION=f"Token {token}")
    return client


def assert_includes(actual, expected, path):
    """`actual` may have more keys than `expected`, and list its records in another order."""
    if isinstance(expected, dict):
        for key in expected.keys() - RENDERED_FIELDS:
            assert_includes(actual[key], expected[key], f"{path}.{key}")
    elif isinstance(expected, list):
        assert len(actual) == len(expected), path
        first_row = expected[0] if expected and isinstance(expected[0], dict) else {}
        if keys := [key for key in ("id", "meeting", "lesson") if key in first_row]:
            actual, expected = (sorted(rows, key=itemgetter(*keys)) for rows in (actual, expected))
        for index, pair in enumerate(zip(actual, expected, strict=True)):
            assert_includes(*pair, f"{path}[{index}]")
    elif isinstance(expected, str):
        assert MICROSECONDS.sub("", actual) == MICROSECONDS.sub("", expected), path
    else:
        assert actual == expected, path


def index_rows(dump):
    return {(row["model"], row["pk"]): row["fields"] for row in json.loads(dump)}


@pytest.mark.usefixtures("_release_data")
def test_every_stored_value_is_kept_and_new_fields_have_their_defaults():
    output = StringIO()
    call_command(*DUMP_COMMAND, stdout=output)
    actual, expected = index_rows(output.getvalue()), index_rows(read_compressed("backup.json.gz"))
    assert actual.keys() == expected.keys()
    for (label, key), old_fields in expected.items():
        for name, value in actual[label, key].items():
            field = apps.get_model(label)._meta.get_field(name)
            if field.many_to_many:
                assert sorted(value) == sorted(old_fields.get(name, [])), (label, key, name)
            else:
                assert value == old_fields.get(name, field.get_default()), (label, key, name)
        assert old_fields.keys() <= actual[label, key].keys()


@pytest.mark.usefixtures("_release_data")
def test_the_api_and_the_feeds_answer_as_the_release_did():
    client = create_api_client()
    for path, expected in EXPECTED["responses"].items():
        response = client.get(path)
        assert response.status_code == 200, path
        if isinstance(expected, str):
            assert remove_timestamps(response.text) == remove_timestamps(expected), path
        else:
            assert_includes(response.json(), expected, path)
    reader = create_api_client(EXPECTED["read_only_token"])
    assert reader.get(f"{API}terms/1/").status_code == 200
    assert reader.delete(f"{API}terms/1/").status_code == 403


def remove_timestamps(text):
    return [line for line in text.splitlines() if not line.startswith("DTSTAMP")]


def list_page_urls():
    for term in models.Term.objects.all():
        names = "term edit-term findings published free-rooms publishing dated-changes hours links"
        yield from (reverse(name, args=[term.pk]) for name in names.split())
        for section in SECTIONS:
            yield reverse("records", args=[term.pk, section.slug])
            records = section.records(term)
            for record in records if section.slug in ("lessons", "rules") else records[:1]:
                yield reverse("edit-record", args=[term.pk, section.slug, record.pk])
                if section.has_availability:
                    yield reverse("availability", args=[term.pk, section.slug, record.pk])
    for timetable in models.Timetable.objects.all():
        names = "timetable costs quality compare unplaced export publish"
        yield from (reverse(name, args=[timetable.pk]) for name in names.split())
    for run in models.Run.objects.exclude(purpose="fix"):
        yield reverse("run", args=[run.pk])
    for publication in models.Publication.objects.all():
        yield from (reverse("print-all", args=[publication.pk, end]) for end in ("pdf", "xlsx"))
    for change in models.DatedChange.objects.all():
        query = {"date": change.date.isoformat()}
        yield reverse("edit-change", args=[change.term_id, change.meeting], query=query)
    yield from (reverse("shared", args=[share.secret]) for share in models.Share.objects.all())


@pytest.mark.usefixtures("_release_data")
def test_every_user_signs_in_and_every_page_opens(client, settings):
    settings.PASSWORD_HASHERS = global_settings.PASSWORD_HASHERS
    for username in ("viewer", "teacher", "planner", "admin"):
        credentials = {"username": username, "password": EXPECTED["password"]}
        assert client.post(reverse("login"), credentials).status_code == 302
        assert "Fjord School, spring" in client.get("/").text
    for url in list_page_urls():
        assert client.get(url).status_code == 200, url


@pytest.mark.usefixtures("_release_data")
def test_stored_edits_and_an_interrupted_run_continue_and_a_stale_fix_is_refused():
    client = create_api_client()
    draft = f"{API}timetables/{models.Edit.objects.get(is_undone=True).timetable_id}/"
    for action in ("redo", "undo"):
        assert client.post(f"{draft}{action}/").status_code == 200
    fix = models.Fix.objects.first()
    url = f"{API}timetables/{fix.run.start_from_id}/fixes/{fix.pk}/apply/"
    assert client.post(url).status_code == 409  # an import changed its term afterwards
    run = models.Run.objects.get(state="queued")
    searching.carry_out(run.pk)
    run.refresh_from_db()
    assert (run.state, run.timetable.score["unplaced"]) == ("finished", 0)


@pytest.mark.usefixtures("_release_data")
def test_a_stored_score_is_shown_with_the_current_period_numbers(client):
    timetable = models.Timetable.objects.get(name="After Easter")
    assert "Monday periods 1,4 and Friday period 5" in str(timetable.score)
    client.force_login(models.Token.objects.first().user)
    page = client.get(reverse("costs", args=[timetable.pk]))
    assert "Monday periods 1,3 and Friday period 4" in page.text


def describe_term(text):
    """A JSON file's content with names in place of ids, and without any meaningless order."""
    problem = native.read_problem(text)
    names = {
        kind: {record.id: f"{record.name}|{record.code}" for record in getattr(problem, kind)}
        for kind in ("courses", "teachers", "groups", "rooms")
    }
    labels = Index(problem).labels
    names |= {kind: labels[kind] for kind in ("lessons", "meetings")}

    def get_names(kind, keys):
        return sorted(names[kind][key] for key in keys)

    content = problem.model_dump(mode="json")
    for group in content["groups"]:
        group["parents"] = get_names("groups", group["parents"])
    for room in content["rooms"]:
        room["parts"] = [get_names("rooms", keys) for keys in room["parts"]]
    for lesson in content["lessons"]:
        lesson["course"] = names["courses"][lesson["course"]]
        lesson |= {kind: get_names(kind, lesson[kind]) for kind in ("teachers", "groups")}
        for need in lesson["room_needs"]:
            need["rooms"] = get_names("rooms", need["rooms"])
        for meeting in lesson["meetings"]:
            del meeting["id"]
    for rule in content["rules"]:
        rule |= {key: [names[rule["covers"]][k] for k in rule[key]] for key in ("only", "exempt")}
        if "rooms" in rule["parameters"]:
            rule["parameters"]["rooms"] = get_names("rooms", rule["parameters"]["rooms"])
    for kind in ("courses", "teachers", "groups", "rooms", "lessons", "rules"):
        records = (record | {"id": None} for record in content[kind])
        content[kind] = sorted(json.dumps(record, sort_keys=True) for record in records)
    return content


@pytest.mark.parametrize("name", ["term.json", "term.xlsx"])
def test_an_exported_term_imports_as_the_same_term(api, name):
    with (RELEASE / name).open("rb") as file:
        response = api.post(f"{API}terms/import/", {"file": file}, format="multipart")
    assert response.status_code == 201, response.data
    exported = api.get(f"{API}terms/{response.data['id']}/export/json/").text
    assert describe_term(exported) == describe_term((RELEASE / "term.json").read_text("utf-8"))


def test_the_json_file_keeps_every_value():
    text = (RELEASE / "term.json").read_text("utf-8")
    assert json.loads(native.write_problem(native.read_problem(text))) == json.loads(text)


@pytest.mark.usefixtures("_release_data")
def test_the_workbook_changes_nothing_in_the_term_that_it_came_from():
    with (RELEASE / "term.xlsx").open("rb") as file:
        body = {"file": file, "preview": True}
        report = create_api_client().post(f"{API}terms/1/import/", body, format="multipart").json()
    assert (report["problems"], report["changes"]) == ([], [])


def test_an_exported_timetable_has_the_score_that_the_release_gave_it():
    text = read_compressed("timetable.json.gz").decode()
    study = Study(native.read_problem(text))
    spots = study.index.spots(native.read_placements(text, study.index))
    score = timetable_of(study, spots).score
    assert len(spots) == EXPECTED["score"]["meetings"]
    assert (score.unplaced, score.hard) == (0, 0)
    assert score.soft == pytest.approx(EXPECTED["score"]["soft"])
