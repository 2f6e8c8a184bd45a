import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from pytest_django.asserts import assertContains, assertNotContains

from scheduler import read_problem
from scheduler.rules import KINDS
from tests.engine.test_rules import COUNTS
from tests.paths import SCHOOL, TOY
from timetable.models import DatedChange, Term, Timetable
from timetable.services import dated_changes, drafts, publishing, runs, searching, sharing, storing
from timetable.services.schedules import Selection
from timetable.services.semester import semester_of
from timetable.views.sections import SECTIONS

MARKUP = "<script>alert(1)</script>"


def address(term, path=""):
    return f"/terms/{term.pk}/{path}"


def generate(term):
    searching.carry_out(runs.queue_run(term, seconds=0.3).pk)
    return Timetable.objects.get()


def test_every_page_opens_and_keeps_names_as_text(admin_client, tmp_path):
    text = SCHOOL.read_text()
    for name in ("Spring term", "Maths", "Omar Tan", "7a left", "101", "Labs"):
        text = text.replace(f'"{name}"', f'"{name}{MARKUP}"')
    (tmp_path / "marked.json").write_text(text)
    term = storing.store_problem(read_problem(tmp_path / "marked.json"))
    term.specialdays.create(name=MARKUP, first_day=term.ends_on)
    timetable = generate(term)
    pages = ["/", *(address(term, path) for path in ("", "edit/", "delete/", "rules/kinds/"))]
    pages += [f"/runs/{timetable.run_id}/{path}" for path in ("", "delete/")]
    drafts.copy_timetable(timetable, MARKUP)
    paths = ["", "?teacher", "?room", "costs/", "compare/", "rename/", "delete/", "unplaced/"]
    paths += [f"quality/?of={of}" for of in ("groups", "teachers", "rooms")]
    paths += [f"unplaced/{own.meeting}/" for own in timetable.placements.all()]
    pages += [f"/timetables/{timetable.pk}/{path}" for path in paths]
    version, _ = publishing.publish(timetable)
    first = semester_of(Term.objects.get()).expand(Selection())[0]
    change = DatedChange(term=term, meeting=first.meeting.meeting, date=first.date)
    dated_changes.save_change(change, {"note": MARKUP})
    link = sharing.share(Term.objects.get(), "group", first.meeting.groups[0].id)
    paths = ["", "?of=room", "versions/", "changes/", "hours/", "links/", "free-rooms/"]
    paths += [f"group/{link.subject}/", f"changes/{change.meeting}/?date={change.date}"]
    pages += [f"/published/{term.pk}/{path}" for path in paths]
    pages += [f"/shared/{link.secret}/", f"/versions/{version.pk}/restore/"]
    pages += [f"/timetables/{timetable.pk}/{path}" for path in ("publish/", "export/")]
    for section in SECTIONS:
        key = section.records(term).first().pk
        paths = ("", "?q=a", "new/", f"{key}/", f"{key}/delete/")
        pages += [address(term, f"{section.slug}/{path}") for path in paths]
    for page in pages:
        response = admin_client.get(page, follow=True)
        assertContains(response, "&lt;script&gt;")
        assertNotContains(response, MARKUP)


@pytest.mark.parametrize(("kind", "covers", "parameters", "_"), COUNTS)
def test_each_kind_of_rule_has_a_form_that_saves_it(
    admin_client, term, kind, covers, parameters, _
):
    term.lessons.update(tags=["hard"])
    parameters = KINDS[kind](**parameters).model_dump(mode="json", exclude_none=True)
    own = {"slots": [[1, 1], [2, 2]], "rooms": [term.rooms.first().pk]}
    parameters |= {name: value for name, value in own.items() if name in parameters}
    data = {"strength": "soft", "weight": "2.5", "weeks": "1-4"}
    for name, value in parameters.items():
        data[f"parameter_{name}"] = list(map(str, value)) if name == "slots" else value
    admin_client.post(address(term, f"rules/new/?kind={kind}&covers={covers}"), data)
    rule = term.rules.last()
    assert (rule.kind, rule.parameters, rule.weight) == (kind, parameters, 2.5)
    form = admin_client.get(address(term, f"rules/{rule.pk}/")).context["form"]
    assert {name: str(form[name].value()) for name in data} == {n: str(v) for n, v in data.items()}


def test_a_rule_with_senseless_bounds_is_refused(admin_client, term):
    data = {"strength": "hard", "weeks": "all", "parameter_least": 3, "parameter_most": 2}
    response = admin_client.post(address(term, "rules/new/?kind=periods_a_day&covers=groups"), data)
    assertContains(response, "cannot be below the fewest")


def lesson_data(lesson, *meetings):
    data = {"course": lesson.course_id, "room_needs-TOTAL_FORMS": 0, "room_needs-INITIAL_FORMS": 0}
    data |= {"meetings-TOTAL_FORMS": len(meetings), "meetings-INITIAL_FORMS": 0}
    for number, meeting in enumerate(meetings):
        row = {"duration": 1, "weeks": "all", **meeting}
        data |= {f"meetings-{number}-{name}": value for name, value in row.items()}
    return data


def test_removing_a_meeting_in_the_form_keeps_the_other_ones_key(admin_client, term):
    lesson = term.lessons.get(course__name="Maths")
    first, second = lesson.meetings.values_list("id", flat=True)
    data = lesson_data(lesson, {"id": first, "DELETE": "on"}, {"id": second, "duration": 2})
    admin_client.post(address(term, f"lessons/{lesson.pk}/"), data)
    assert list(lesson.meetings.values_list("id", "duration")) == [(second, 2)]


def test_a_refused_lesson_keeps_what_was_typed_and_saves_nothing(admin_client, term):
    data = lesson_data(term.lessons.first(), {}, {"weeks": "soon"})
    response = admin_client.post(address(term, "lessons/new/"), data)
    assertContains(response, "Meeting 2: “soon” is not a set of weeks.")
    assertContains(response, 'value="soon"')
    assert term.lessons.count() == 3


def test_a_form_refuses_in_the_words_of_the_api(admin_client, api, term):
    refusal = api.post("/api/v1/courses/", {"term": term.pk, "name": "Maths"}).data
    response = admin_client.post(address(term, "courses/new/"), {"name": "Maths"})
    assertContains(response, refusal["non_field_errors"][0])


@pytest.mark.parametrize(
    ("periods", "message"),
    [
        ("9:00-9:45\nten", "Line 2: write “ten” like 08:30-09:15"),
        ("9:00-9:45\n9:30-10:00", "Monday period 2 starts before period 1 ends"),
        ("9:00-8:45", "must end after it starts"),
    ],
)
def test_a_bad_bell_schedule_leaves_the_week_as_it_was(admin_client, term, periods, message):
    before = list(term.timeslots.values())
    data = {"days": [1], "periods": periods}
    assertContains(admin_client.post(address(term, "time-slots/week/"), data), message)
    assert list(term.timeslots.values()) == before


def test_a_bell_schedule_cannot_remove_a_slot_that_a_rule_names(admin_client, term):
    term.rules.filter(kind="unavailable").update(parameters={"slots": [[2, 2]]})
    data = {"days": [2], "periods": "9:00-9:45"}
    response = admin_client.post(address(term, "time-slots/week/"), data)
    assertContains(response, "Tuesday period 2 must stay, for this rule: Renée Dahl")


def test_the_page_says_what_uses_a_record_and_keeps_it(admin_client, term):
    course = term.courses.get(name="Maths")
    response = admin_client.post(address(term, f"courses/{course.pk}/delete/"))
    assertContains(response, "Maths is used by the lesson Maths for 7a.")
    assert term.courses.count() == 2


def test_an_upload_becomes_a_term_or_a_message(admin_client):
    def upload(content):
        file = SimpleUploadedFile("toy.ctt", content)
        return admin_client.post(reverse("import-term"), {"file": file}, follow=True)

    assertContains(upload(b"Name: x\nnonsense"), "toy.ctt: line 2: Expected a header field")
    assert not Term.objects.exists()
    assertContains(upload(TOY.read_bytes()), "6 meetings to place")


def test_unplaced_meetings_are_shown_with_their_reason(admin_client, term):
    term.rooms.filter(name="Lab").update(capacity=10)
    timetable = generate(term)
    pages = [f"/timetables/{timetable.pk}/{path}" for path in ("", "unplaced/")]
    for page in (*pages, address(term, "findings/"), address(term, "findings/?brief")):
        assertContains(admin_client.get(page), "Chemistry for 7a left needs 13 seats")


@pytest.mark.parametrize("query", ["?group=0", "?group=x", "?week=99"])
def test_a_grid_of_nobody_is_not_found(admin_client, timetable, query):
    assert admin_client.get(f"/timetables/{timetable.pk}/{query}").status_code == 404
