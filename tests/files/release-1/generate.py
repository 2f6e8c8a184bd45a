"""Writes the fixtures beside this file. It runs on the code of f9de7a5 only; see README.md."""

import gzip
import json
import os
import sqlite3
from pathlib import Path
from unittest.mock import patch

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "timetable.settings"
django.setup()

from django.apps import apps  # noqa: E402
from django.conf import settings  # noqa: E402
from django.contrib.auth.models import User  # noqa: E402
from django.core.files.uploadedfile import SimpleUploadedFile  # noqa: E402
from django.core.management import call_command  # noqa: E402
from django.utils import timezone  # noqa: E402
from rest_framework.test import APIClient  # noqa: E402

from scheduler.rules import KINDS  # noqa: E402
from timetable import models  # noqa: E402
from timetable.services import searching, tokens  # noqa: E402

OUTPUT_DIRECTORY = Path(__file__).parent
PASSWORD = "tall-otter-9"
API = "/api/v1/"
client = APIClient(SERVER_NAME="localhost")

# Monday to Thursday have a break at index 3, and a long gap with no break after index 5.
BELLS = ["08:00-08:45", "08:50-09:35", "09:35-10:00 break", "10:00-10:45", "10:55-11:40"]
BELLS += ["14:00-14:45", "14:50-15:35"]
FRIDAY_BELLS = ["08:00-08:45", "08:50-09:35", "09:40-10:25", "10:25-10:50 break", "10:50-11:35"]


def build_lesson(code, course, teachers, groups, meetings, room_needs=({},), **fields):
    """A `code` that starts with an underscore is only the lesson's id."""
    identity = {"id": code} if code.startswith("_") else {"code": code}
    fields |= {"teachers": teachers, "groups": groups, "room_needs": list(room_needs)}
    return identity | {"course": course, "meetings": meetings} | fields


def build_rule(kind, covers, only=(), weight=1, parameters=None, **fields):
    fields |= {"only": list(only), "weight": weight, "parameters": parameters or {}}
    return {"kind": kind, "covers": covers} | fields


def build_rules():
    rule, pair = build_rule, ["M7/1", "M7/2"]
    tags = {"first_tag": "sport", "second_tag": "core", "least": 1}
    return [
        rule("unavailable", "teachers", ["SD"], None, {"slots": [[1, 1], [1, 4], [5, 5]]}),
        rule("unavailable", "teachers", ["N/A"], 2, {"slots": [[2, 6], [2, 7]]}, weeks="1-4"),
        rule("unavailable", "rooms", ["Gym"], None, {"slots": [[3, 1]]}),
        rule("preferred_times", "courses", ["MA"], 0.5, {"slots": [[1, 2], [2, 2], [3, 4]]}),
        rule("preferred_starts", "lessons", ["_sport"], 1, {"slots": [[4, 4]]}),
        rule("lock", "meetings", ["M10/1"], None, {"slots": [[2, 4]], "rooms": ["R10"]}),
        rule("no_meetings", "meetings", ["_lab1/1"], weeks="2"),
        rule("not_overlapping", "courses", ["Total", "Art, subgroup 1"], None),
        rule("at_once", "courses", ["MA"], 1, {"most": 1, "slots": [[1, 2]]}),
        rule("occupied_slots", "lessons", ["M7"], 1, {"most": 1, "slots": [[1, 6], [2, 6]]}),
        rule("gaps", "groups", (), 4, {"most": 1, "per": "day"}, exempt=["Total"]),
        rule("periods_a_day", "teachers", (), 1, {"least": 2, "most": 5}, tag="core"),
        rule("meetings_a_day", "lessons", (), 2, {"most": 1}),
        rule("periods_in_a_row", "teachers", (), 1, {"most": 3}, first_period=4),
        rule("day_span", "groups", ["10a"], 1, {"most": 5, "spare": 1}),
        rule("early_start", "groups", (), 3, {"late_days": 1}),
        rule("lunch_break", "groups", (), 1, {"periods": 1}, first_period=5, last_period=6),
        rule("isolated_lessons", "teachers", active=False),
        rule("days_a_week", "teachers", ["A & B"], 1, {"most": 2}, last_period=2),
        rule("long_days", "groups", (), 1, {"periods": 4, "most": 1}),
        rule("even_days", "groups", weeks="odd"),
        rule("rest_between_days", "teachers", (), 1, {"periods": 2, "around": True}),
        rule("days_between_meetings", "lessons", (), 4, {"least": 1}),
        rule("periods_between_meetings", "meetings", pair, 1, {"least": 1}),
        rule("periods_between_tags", "groups", (), 1, tags),
        rule("same_time", "lessons", ["_twin1", "_twin2"], 1, {"same": "day"}),
        rule("consecutive", "meetings", ["_art/1", "_art/2"], 1, {"any_order": True}),
        rule("ordered", "meetings", pair[::-1], 1),
        rule("edge_of_day", "lessons", ["_sport"]),
        rule("room_capacity", "lessons", (), 0.25),
        rule("room_type", "lessons", (), None),
        rule("room_features", "lessons", (), 0),
        rule("preferred_rooms", "groups", ["7a"], 1, {"rooms": ["R10", "R10 R20"]}),
        rule("same_room", "lessons", (), 0.5),
        rule("place_changes", "teachers", (), 1, {"of": "building", "most": 1}),
        rule("travel_time", "groups", (), 1, {"to": "building", "periods": 1}),
    ]


def build_school():
    lesson = build_lesson
    alternating = [{"duration": 2, "weeks": "every other week"}]
    lab = [{"type": "Lab", "features": ["sink"]}]
    art = [{"code": "41", "weeks": "1-3,6"}, {"weeks": "odd"}, {"active": False}]
    two_rooms = [{"rooms": ["R2", "R10 R20"], "seats": 20}, {"optional": True}]
    return {
        "version": 1,
        "name": "Fjord School, spring",
        "notes": "Invented data.\nA second line, with “quotes”; and a comma.",
        "starts_on": "2027-03-01",
        "ends_on": "2027-04-30",
        "weeks": 8,
        "time_zone": "Europe/Oslo",
        "special_days": [
            {"name": "Easter", "kind": "holiday", "first_day": "2027-03-26"},
            {
                "name": "Pause",
                "kind": "recess",
                "first_day": "2027-03-29",
                "last_day": "2027-04-04",
            },
            {"kind": "make_up", "first_day": "2027-04-10", "follows_day": 5, "follows_week": 4},
        ],
        "time_slots": [
            {"day": day, "period": period, "starts_at": bell[:5], "ends_at": bell[6:11]}
            | {"is_break": bell.endswith("break")}
            for day in range(1, 6)
            for period, bell in enumerate(FRIDAY_BELLS if day == 5 else BELLS, 1)
        ],
        "courses": [
            {"name": "Maths", "code": "MA"},
            *["Art, subgroup 1", "Total", "Chemistry", "Sport", "Русский язык", "语文", "Unused"],
        ],
        "teachers": [
            {"name": "Dahl, Søren", "code": "SD"},
            {"name": "Kim Lee", "code": "K1"},
            {"name": "Kim Lee", "code": "K2"},
            *["A & B", "A", "B", "N/A", "Ola Berg, PhD", "王芳", "TBA"],
        ],
        "groups": [
            {"name": "10a", "size": 28, "code": "X", "id": "10a"},
            {"name": "7a", "size": 26},
            {"name": "7b", "size": 24},
            {"name": "Total"},
            {"name": "7a left", "size": 13, "parents": ["7a"], "split": "Labs"},
            {"name": "7a right", "size": 13, "parents": ["7a"], "split": "Labs"},
            {"name": "Choir 7a+7b", "size": 8, "parents": ["7a", "7b"], "split": "Music"},
        ],
        "rooms": [
            {"name": "R10", "capacity": 30, "building": "Main", "features": ["projector"]},
            {"name": "R20", "capacity": 30, "building": "Main"},
            {"name": "R2", "capacity": 30, "building": "Main"},
            {"name": "R10 R20", "capacity": 32, "building": "Annex"},
            {
                "name": "Lab",
                "code": "L1",
                "capacity": 14,
                "type": "Lab",
                "features": ["sink", "gas"],
            },
            {"name": "Gym", "type": "Gym", "building": "Annex"},
            {"name": "Online"},
            {"name": "Double hall", "capacity": 60, "parts": [["R10"], ["R20", "R2"]]},
        ],
        "lessons": [
            lesson("M7", "MA", ["SD"], ["7a"], [1, 1, 1], tags=["core"], kind="Lecture"),
            lesson("M10", "MA", ["K1"], ["10a"], [1, 2], tags=["core", "exam year"]),
            lesson("_twin1", "Русский язык", ["K2"], ["7a"], [1, 1]),
            lesson("_twin2", "Русский язык", ["K2"], ["7b"], [1, 1]),
            lesson("_art", "Art, subgroup 1", ["A & B"], ["7b"], art, [{"rooms": ["R10 R20"]}]),
            lesson("_total", "Total", ["A", "B"], ["Total"], [1], two_rooms, students=35),
            lesson("_lab1", "Chemistry", ["N/A"], ["7a left"], alternating, lab, kind="Lab"),
            lesson("_lab2", "Chemistry", ["N/A"], ["7a right"], alternating, lab, kind="Lab"),
            lesson("_sport", "Sport", ["TBA"], ["10a"], [2], [{"type": "Gym"}], tags=["sport"]),
            lesson("_hall", "语文", ["王芳"], ["7a", "7b"], [1], [{"rooms": ["Double hall"]}]),
            lesson("_choir", "Total", ["Ola Berg, PhD"], ["Choir 7a+7b"], [1], []),
            lesson("_unstaffed", "语文", [], ["10a"], [1], [{"rooms": ["Online"]}]),
            lesson("_no_group", "Sport", ["SD"], [], [1], []),
        ],
        "rules": build_rules(),
    }


def build_overfull_term():
    """Three meetings and two open slots, so a run leaves one unplaced and finds fixes."""
    slot = {"day": 1, "starts_at": "09:00", "ends_at": "10:00"}
    return {
        "version": 1,
        "name": "Evening courses",
        "starts_on": "2027-09-05",
        "ends_on": "2027-10-02",
        "weeks": 4,
        "day_names": ["Sunday", "Monday", "Tuesday"],
        "period_names": ["Morning"],
        "time_slots": [slot | {"day": day, "period": 1} for day in (1, 2, 3)],
        "courses": ["Pottery"],
        "teachers": ["A. Berg"],
        "groups": ["Adults"],
        "lessons": [build_lesson("P", "Pottery", ["A. Berg"], ["Adults"], [1, 1, 1], [])],
        "rules": [build_rule("unavailable", "teachers", (), None, {"slots": [[3, 1]]})],
    }


def post(path, body=None, format="json"):
    response = client.post(f"{API}{path}/", body, format=format)
    assert response.status_code < 300, (path, response.content)
    return response.json()


def get(path):
    response = client.get(f"{API}{path}")
    assert response.status_code == 200, (path, response.content)
    return response


def import_term(document):
    upload = SimpleUploadedFile("term.json", json.dumps(document).encode())
    return post("terms/import", {"file": upload}, "multipart")["id"]


def run_search(term, **options):
    run = post("runs", {"term": term, "seconds": 2, "seed": 1} | options)["id"]
    searching.carry_out(run)
    return models.Run.objects.get(pk=run).timetable.pk


def move_meeting(draft, meeting):
    path = f"timetables/{draft}"
    placed = models.Placement.objects.get(timetable=draft, meeting=meeting)
    starts = get(f"{path}/meetings/{meeting}/starts/").json()["starts"]
    start = next(s for s in starts if s["is_legal"] and s["period"] > 4 and s["day"] != placed.day)
    move = {"meeting": meeting, "day": start["day"], "period": start["period"]}
    post(f"{path}/moves", {"moves": [move]})


def create_dated_changes(term):
    """One of each sort, on the first occurrences that accept it."""
    occurrences = iter(get(f"schedule/?term={term}&from=2027-03-08").json()["results"])
    substitute = models.Teacher.objects.get(term=term, name="Ola Berg, PhD").pk
    room = models.Room.objects.get(term=term, name="Online").pk
    for values in (
        {"is_cancelled": True, "note": "School trip"},
        {"new_date": "2027-03-18", "new_period": 7},
        {"teachers": [substitute]},
        {"rooms": [room], "note": "Heating repair"},
    ):
        for occurrence in occurrences:
            body = {"term": term, "meeting": occurrence["meeting"], "date": occurrence["date"]}
            if client.post(f"{API}dated-changes/", body | values, format="json").status_code == 201:
                break
    assert models.DatedChange.objects.count() == 4


def create_school():
    term = import_term(build_school())
    draft = run_search(term)
    meetings = list(models.Meeting.objects.filter(lesson__code="M7").values_list("id", flat=True))
    post(f"timetables/{draft}/publish", {"effective_on": "2027-03-01"})
    move_meeting(draft, meetings[0])
    post(f"timetables/{draft}/lock", {"meetings": meetings[:1]})
    move_meeting(draft, meetings[1])
    post(f"timetables/{draft}/undo")
    post(f"timetables/{draft}/copy", {"name": "After Easter"})
    post(f"timetables/{draft}/publish", {"effective_on": "2027-04-12"})
    create_dated_changes(term)
    for model, name in ((models.Group, "7a"), (models.Teacher, "A & B"), (models.Room, "R10")):
        subject = model.objects.get(term=term, name=name).pk
        post("shares", {"term": term, "noun": model._meta.model_name, "subject": subject})
    run_search(term, start_from=draft)
    cancelled = post("runs", {"term": term, "islands": 2})["id"]
    post(f"runs/{cancelled}/cancel")
    return term


def create_evening_courses():
    term = import_term(build_overfull_term())
    draft = run_search(term)
    searching.carry_out(models.Run.objects.get(purpose="fix").pk)
    post(f"timetables/{draft}/publish", {"accept_unplaced": True})
    sheet = "Course,Led by,Group,Hours\nWeaving,A.Berg,Adults,1\n"
    options = {
        "file": SimpleUploadedFile("more.csv", sheet.encode()),
        "columns": json.dumps({"Led by": "teachers", "Hours": "weekly_hours"}),
        "same": json.dumps({"teachers": {"A.Berg": "A. Berg"}}),
        "keep_missing": True,
    }
    post(f"terms/{term}/import", options, "multipart")


def create_interrupted_run(term):
    """A run whose worker stopped after a checkpoint, and which the sweeper queued again."""
    run = post("runs", {"term": term, "seconds": 3, "seed": 2, "islands": 2})["id"]
    with patch.object(searching.Attempt, "_hand_in"):
        searching.carry_out(run)
    models.Island.objects.filter(run=run).update(state="queued")
    models.Run.objects.filter(pk=run).update(state="queued")
    models.Worker.objects.create(name="host:1", queue="runs", heard_at=timezone.now())


def record_responses():
    paths = "terms time-slots special-days courses teachers groups rooms lessons rules users tokens"
    paths = [f"{path}/" for path in f"{paths} runs timetables publications dated-changes".split()]
    paths += ["shares/", "schedule/terms/"]
    for key in models.Term.objects.values_list("id", flat=True):
        paths += [f"schedule/?term={key}&with_absent=true", f"schedule/subjects/?term={key}"]
        paths += [f"terms/{key}/hours/", f"schedule/export/csv/?term={key}"]
    for key in models.Timetable.objects.values_list("id", flat=True):
        paths += [f"timetables/{key}/{end}/" for end in ("meetings", "conflicts", "export/csv")]
    paths = [f"{API}{path}" for path in paths]
    paths += [f"/shared/{share.secret}/schedule.ics" for share in models.Share.objects.all()]
    responses = {path: client.get(path) for path in paths}
    assert {response.status_code for response in responses.values()} == {200}
    return {
        path: response.json() if "json" in response["Content-Type"] else response.content.decode()
        for path, response in responses.items()
    }


def write_compressed(name, content):
    (OUTPUT_DIRECTORY / name).write_bytes(gzip.compress(content, mtime=0))


def main():
    call_command("migrate", verbosity=0)
    admin = User.objects.create_superuser("admin", "admin@example.org", PASSWORD)
    secret = tokens.make_token(admin, "Scripts")[1]
    read_only_secret = tokens.make_token(admin, "Hall screens", is_read_only=True)[1]
    client.credentials(HTTP_AUTHORIZATION=f"Token {secret}")
    for role, teacher in (("planner", ""), ("teacher", "SD"), ("viewer", "")):
        post("users", {"username": role, "password": PASSWORD, "role": role, "teacher": teacher})
    with patch("timetable.services.runs.wake"):
        term = create_school()
        create_evening_courses()
        create_interrupted_run(term)
    assert set(models.Rule.objects.values_list("kind", flat=True)) == set(KINDS)
    assert all(model.objects.exists() for model in apps.get_app_config("timetable").get_models())

    for extension in ("json", "xlsx"):
        content = get(f"terms/{term}/export/{extension}/").content
        (OUTPUT_DIRECTORY / f"term.{extension}").write_bytes(content)
    draft = models.Timetable.objects.get(name="After Easter")
    write_compressed("timetable.json.gz", get(f"timetables/{draft.pk}/export/json/").content)
    expected = {"password": PASSWORD, "token": secret, "read_only_token": read_only_secret}
    expected |= {"score": draft.score, "responses": record_responses()}
    write_compressed("expected.json.gz", json.dumps(expected).encode())
    backup = str(OUTPUT_DIRECTORY / "backup.json.gz")
    call_command("dumpdata", "auth.user", "timetable", "--natural-foreign", "--output", backup)
    compacted = settings.DATA_DIR / "compacted.sqlite3"
    sqlite3.connect(settings.DATABASES["default"]["NAME"]).execute(f"VACUUM INTO '{compacted}'")
    write_compressed("termweave.sqlite3.gz", compacted.read_bytes())


main()
