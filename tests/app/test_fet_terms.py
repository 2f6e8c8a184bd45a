"""A FET file becomes an ordinary term, and the rules that it brings can be edited."""

from html.parser import HTMLParser

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from pytest_django.asserts import assertContains

import scheduler
from scheduler.rules import KINDS
from tests.engine.test_fet import TOY, TOY_COST, constraint, toy_with
from tests.paths import FILES
from timetable.models import Meeting, Term, Timetable
from timetable.services import runs, searching
from timetable.services.problems import problem_of


def upload(api, text, **more):
    file = SimpleUploadedFile("toy.fet", text.encode())
    return api.post("/api/v1/terms/import/", {"file": file, **more}, format="multipart")


@pytest.fixture
def term(api):
    return Term.objects.get(pk=upload(api, TOY).data["id"])


class Untouched(HTMLParser):
    """What a browser sends for a page's form if nothing in it is changed."""

    def __init__(self, response):
        super().__init__()
        self.data, self.field, self.is_text = {}, None, False
        self.feed(response.content.decode())

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        is_off = attrs.get("type") in ("checkbox", "radio") and "checked" not in attrs
        if tag in ("select", "textarea"):
            self.field, self.is_text = attrs["name"], tag == "textarea"
        elif (
            tag == "option" and self.field and ("selected" in attrs or self.field not in self.data)
        ):
            self.data[self.field] = attrs["value"]
        elif tag == "input" and "name" in attrs and not is_off:
            usual = "on" if "checked" in attrs else ""
            self.data.setdefault(attrs["name"], []).append(attrs.get("value", usual))

    def handle_data(self, data):
        if self.is_text:
            self.data[self.field] = data.removeprefix("\n")

    def handle_endtag(self, tag):
        if tag in ("select", "textarea"):
            self.field, self.is_text = None, False


def test_an_upload_is_solved_and_exported_for_the_original_file(api, admin_client, term, tmp_path):
    searching.carry_out(runs.queue_run(term, seconds=0.5).pk)
    timetable = Timetable.objects.get()
    exported = tmp_path / "out.xml"
    exported.write_bytes(api.get(f"/api/v1/timetables/{timetable.pk}/export/xml/").content)
    original = scheduler.read_problem(FILES / "toy.fet")
    result = scheduler.score(original, scheduler.read_placements(exported, original))
    assert result.complete
    assert result.soft == timetable.score["soft"] == pytest.approx(TOY_COST)
    gym = term.rooms.get(name="Gym")
    [sport] = api.get(f"/api/v1/timetables/{timetable.pk}/meetings/?room={gym.pk}").data["results"]
    assert [room["name"] for room in sport["rooms"]] == ["Sports", "Field", "Gym"]
    assertContains(admin_client.get(f"/timetables/{timetable.pk}/"), "<h3>Sunday</h3>")


def test_what_cannot_be_honoured_stops_the_import_until_the_user_agrees(api):
    text = toy_with(constraint("ActivitiesMaxHourlySpan"))
    refusal = upload(api, text)
    assert refusal.status_code == 400
    assert refusal.data["unsupported"][0].startswith("ActivitiesMaxHourlySpan (line ")
    assert not Term.objects.exists()
    assert "ActivitiesMaxHourlySpan" in upload(api, text, skip_unsupported=True).data["notes"]


def test_saving_any_record_untouched_changes_nothing(api, admin_client):
    text = toy_with(
        constraint(
            "TwoActivitiesOrdered", First_Activity_Id=6, Second_Activity_Id=2, active="false"
        ),
        constraint("TeachersActivityTagMaxHoursDaily", Activity_Tag="loud", Maximum_Hours_Daily=3),
        constraint(
            "TeachersIntervalMaxDaysPerWeek", Interval_Start_Hour="9:00", Max_Days_Per_Week=2
        ),
    ).replace("loud", "loud, messy ")
    term = Term.objects.get(pk=upload(api, text).data["id"])
    before = problem_of(term)
    paths = [
        f"{s}/{own.pk}/" for s in ("rules", "lessons", "rooms") for own in getattr(term, s).all()
    ]
    for path in (f"/terms/{term.pk}/{path}" for path in ["edit/", *paths]):
        response = admin_client.post(path, Untouched(admin_client.get(path)).data)
        assert response.status_code == 302, (path, response.context["form"].errors)
    term.refresh_from_db()
    assert problem_of(term).model_dump() == before.model_dump()


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_can_be_made_in_its_form(admin_client, term, kind):
    first, second = Meeting.objects.values_list("id", flat=True)[:2]
    covers = KINDS[kind].covers[-1] if KINDS[kind].takes_order else KINDS[kind].covers[0]
    typed = {
        "only": [second, first] if covers == "meetings" else [],
        "parameter_slots": "[1, 2]",
        "parameter_rooms": term.rooms.first().pk,
        **dict.fromkeys(["parameter_most", "parameter_periods"], 2),
    }
    if kind == "same_time":
        typed["only"] = list(term.lessons.values_list("id", flat=True)[:2])
    if kind == "lunch_break":
        typed |= {"first_period": 3, "last_period": 5}
    path = f"/terms/{term.pk}/rules/new/?kind={kind}&covers={covers}"
    response = admin_client.post(path, Untouched(admin_client.get(path)).data | typed)
    assert response.status_code == 302, response.context["form"].errors
    rule = problem_of(term).rules[-1]
    assert (rule.kind, rule.active) == (kind, True)
    if KINDS[kind].takes_order:
        assert rule.only == (str(second), str(first))


@pytest.mark.parametrize(
    ("records", "lookup", "use"),
    [
        ("rooms", {"name": "Field"}, "the combined room Sports"),
        ("rooms", {"name": "101"}, "the rule “Maths for 7a must meet in 101”"),
        ("lessons", {"course__name": "Sport"}, "must stay at Tuesday period 1"),
    ],
)
def test_what_a_rule_or_a_combined_room_names_cannot_be_deleted(api, term, records, lookup, use):
    response = api.delete(f"/api/v1/{records}/{getattr(term, records).get(**lookup).pk}/")
    assert response.status_code == 409
    assert use in response.data["detail"]


def test_a_meeting_that_a_rule_names_cannot_be_dropped(api, term):
    lesson = term.lessons.get(meetings__code="1")
    rule = {
        "term": term.pk,
        "kind": "lock",
        "covers": "meetings",
        "parameters": {"slots": [[1, 1]]},
    }
    made = api.post("/api/v1/rules/", rule | {"only": [lesson.meetings.last().pk]})
    assert made.data["sentence"] == "Maths for 7a [3/3] must stay at Sunday period 1."
    response = api.patch(f"/api/v1/lessons/{lesson.pk}/", {"meetings": [{"duration": 2}]})
    assert "is used by the rule" in response.data["meetings"][0]
    assert lesson.meetings.count() == 3


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ({"kind": "gaps", "tag": "Loud"}, "No lesson has the tag “Loud”."),
        ({"kind": "preferred_rooms", "parameters": {"rooms": [0]}}, "There is no room “0”."),
        ({"kind": "preferred_rooms", "parameters": {"rooms": ["Gym"]}}, "by their ids"),
    ],
)
def test_a_rule_may_name_only_what_the_term_has(api, term, rule, cause):
    response = api.post("/api/v1/rules/", {"term": term.pk, "covers": "groups", **rule})
    assert response.status_code == 400
    assert cause in str(response.data)


def test_combined_rooms_do_not_nest(api, term):
    gym, field = (term.rooms.get(name=name).pk for name in ("Gym", "Field"))
    response = api.patch(f"/api/v1/rooms/{gym}/", {"parts": [[field]]})
    assert "cannot be a part of a combined room" in response.data["parts"][0]
