import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command

from scheduler import read_problem, score
from scheduler.demo import invent_faculty
from scheduler.problem import Index
from scheduler.rules import KINDS
from tests.paths import SCHOOL, TOY
from timetable import models
from timetable.services.problems import problem_of
from timetable.services.storing import store_problem

API = "/api/v1/"


def key(records, name):
    return records.get(name=name).pk


def test_a_term_is_built_by_api(api):
    def create(path, **data):
        response = api.post(f"{API}{path}/", data)
        assert response.status_code == 201, response.data
        return response.data["id"]

    term = create("terms", name="Autumn", starts_on="2027-09-01", ends_on="2027-12-17")
    bells = [{"starts_at": "09:00", "ends_at": "10:00"}, {"starts_at": "10:00", "ends_at": "11:00"}]
    api.post(f"{API}terms/{term}/bell-schedule/", {"days": [1, 2], "periods": bells})
    create("time-slots", term=term, day=6, period=1, starts_at="10:00", ends_at="11:00")
    teacher, room = create("teachers", term=term, name="Ada"), create("rooms", term=term, name="R")
    create(
        "lessons",
        term=term,
        course=create("courses", term=term, name="Maths"),
        teachers=[teacher],
        groups=[create("groups", term=term, name="7a", size=20)],
        meetings=[{"duration": 2}, {"weeks": "odd"}],
        room_needs=[{"rooms": [room]}],
    )
    rule = create("rules", term=term, kind="gaps", covers="teachers", only=[teacher])

    assert api.get(f"{API}rules/{rule}/").data["sentence"] == "Ada must have no gaps."
    problem = problem_of(models.Term.objects.get())
    assert (problem.weeks, len(problem.time_slots)) == (16, 5)
    assert [(m.duration, m.weeks) for m in problem.lessons[0].meetings] == [(2, "all"), (1, "odd")]
    assert problem.lessons[0].room_needs[0].rooms == (str(room),)
    assert "even_days" in {rule.kind for rule in problem.rules}


def test_lists_are_filtered_by_term_and_paged(api, term):
    store_problem(read_problem(TOY))
    first = api.get(f"{API}groups/?term={term.pk}&page_size=2").data
    last = api.get(first["next"]).data
    assert [g["name"] for g in first["results"] + last["results"]] == ["7a", "7a left", "7a right"]
    assert last["next"] is None


@pytest.mark.parametrize(
    "path", ["terms", "time-slots", "courses", "teachers", "groups", "rooms", "lessons", "rules"]
)
def test_what_is_read_can_be_put_back_unchanged(api, term, path):
    for record in api.get(f"{API}{path}/").json()["results"]:
        assert api.put(f"{API}{path}/{record['id']}/", record).json() == record


def test_meetings_keep_their_keys_through_a_change(api, term):
    lesson = term.lessons.get(course__name="Maths")
    first, second = lesson.meetings.values_list("id", flat=True)
    address = f"{API}lessons/{lesson.pk}/"
    changed = api.patch(address, {"meetings": [{"duration": 2}, {}, {}]}).data["meetings"]
    assert [meeting["id"] for meeting in changed[:2]] == [first, second]
    kept = api.patch(address, {"meetings": [{"id": second, "weeks": "odd"}]}).data["meetings"]
    assert kept == [{"id": second, "code": "", "duration": 1, "weeks": "odd", "active": True}]


@pytest.mark.parametrize(
    ("path", "change", "message"),
    [
        ("terms", {"ends_on": "2020-01-01"}, "cannot end before it starts"),
        ("terms", {"time_zone": "Nowhere"}, "not a time zone"),
        ("time-slots", {"ends_at": "10:00"}, "Monday period 2 starts before period 1 ends"),
        ("time-slots", {"period": 2}, "already exists"),
        ("courses", {"name": "Chemistry"}, "This name is taken"),
        ("rooms", {"seats": 3}, "There is no such field"),
        ("rooms", {"capacity": -1}, "greater than or equal to 0"),
        ("lessons", {"kind": "Lab", "meetings": [{"weeks": "1-13"}]}, "Week 13 is outside"),
        ("lessons", {"meetings": []}, "from 1 to 100 meetings"),
        ("lessons", {"meetings": [{"id": 0}]}, "not this lesson's"),
        ("rules", {"only": [0]}, "There is no teacher “0”"),
        ("rules", {"parameters": {"slots": [[7, 1]]}}, "The week has no Sunday period 1"),
        ("rules", {"parameters": {"slots": [[1, 1]], "days": 2}}, "days: There is no such field"),
        ("rules", {"weeks": "every other week"}, "Only a meeting can run every other week"),
        ("rules", {"kind": "gaps", "covers": "rooms"}, "is for groups and teachers"),
    ],
)
def test_a_bad_change_says_why_and_changes_nothing(api, term, path, change, message):
    before = problem_of(term)
    record = api.get(f"{API}{path}/").data["results"][0]
    response = api.patch(f"{API}{path}/{record['id']}/", change)
    assert response.status_code == 400
    assert message in response.text
    assert problem_of(models.Term.objects.get()) == before


def test_namesakes_need_a_code(api, term):
    namesake = {"term": term.pk, "name": "Omar Tan"}
    assert "Add a code" in api.post(f"{API}teachers/", namesake).text
    assert api.post(f"{API}teachers/", {**namesake, "code": "OT2"}).status_code == 201


def test_a_group_cannot_be_a_part_of_its_part(api, term):
    whole, part = key(term.groups, "7a"), key(term.groups, "7a left")
    assert "part of itself" in api.patch(f"{API}groups/{whole}/", {"parents": [part]}).text
    assert not term.groups.get(pk=whole).parents.exists()


def test_nothing_crosses_between_terms(api, term):
    other = store_problem(read_problem(TOY))
    lesson, stranger = f"{API}lessons/{term.lessons.first().pk}/", key(other.rooms, "Aula")
    assert "another term" in api.patch(lesson, {"room_needs": [{"rooms": [stranger]}]}).text
    assert "another term" in api.patch(lesson, {"course": key(other.courses, "Chess")}).text
    assert "another term" in api.patch(lesson, {"term": other.pk}).text


def test_a_term_cannot_shrink_past_weeks_that_are_in_use(api, term):
    models.Meeting.objects.filter(lesson__course__name="Maths").update(weeks="1-12")
    response = api.patch(f"{API}terms/{term.pk}/", {"ends_on": term.starts_on.isoformat()})
    assert "Maths for 7a runs in weeks 1-12" in response.data["ends_on"][0]


def test_deleting_what_is_in_use_says_what_uses_it(api, term):
    slot = term.timeslots.get(day=2, period=1).pk
    rule = "the rule “Renée Dahl (RD) must keep clear of Tuesday period 1”"
    for address, uses in {
        f"teachers/{key(term.teachers, 'Renée Dahl')}": f"the lesson Maths for 7a and {rule}",
        f"courses/{key(term.courses, 'Maths')}": "the lesson Maths for 7a",
        f"groups/{key(term.groups, '7a')}": "the subgroup 7a left",
        f"time-slots/{slot}": rule,
    }.items():
        response = api.delete(f"{API}{address}/")
        assert response.status_code == 409
        assert uses in response.data["detail"]
    assert api.delete(f"{API}rooms/{key(term.rooms, '101')}/").status_code == 204


def test_deleting_a_term_takes_all_that_it_owns(api, timetable):
    assert api.delete(f"{API}terms/{timetable.term_id}/").status_code == 204
    assert not any(m.objects.exists() for m in (models.Meeting, models.Snapshot, models.Placement))


def test_a_malformed_upload_names_its_line_and_stores_nothing(api):
    broken = SimpleUploadedFile("toy.ctt", TOY.read_bytes().replace(b"Den 15", b"Den many"))
    response = api.post(f"{API}terms/import/", {"file": broken}, format="multipart")
    assert response.status_code == 400
    assert response.data["file"][0].startswith("toy.ctt: line 16: The capacity must be")
    assert not models.Term.objects.exists()


def test_a_second_file_is_not_dropped_silently(api):
    files = [SimpleUploadedFile(path.name, path.read_bytes()) for path in (TOY, SCHOOL)]
    assert (
        "cannot go with other files"
        in api.post(f"{API}terms/import/", {"file": files}, format="multipart").text
    )


def test_a_problem_means_the_same_after_a_trip_through_the_database():
    original, proof = invent_faculty(120)
    before, after = Index(original), Index(problem_of(store_problem(original)))
    rooms = {room.name: number for number, room in enumerate(after.problem.rooms)}
    spots = {
        meeting: spot._replace(rooms=tuple(rooms[original.rooms[n].name] for n in spot.rooms))
        for meeting, spot in before.spots(proof).items()
    }
    scores = score(original, proof), score(after.problem, after.placements(spots))
    assert len({tuple((r.sentence, r.units) for r in s.rules) for s in scores}) == 1


def test_the_catalogue_is_listed(api):
    kinds = {kind["name"]: kind for kind in api.get(f"{API}rule-kinds/").json()}
    assert list(kinds) == list(KINDS)
    assert kinds["long_days"]["parameters"]["required"] == ["periods"]


def test_the_schema_is_valid_and_the_migrations_are_current(tmp_path):
    call_command("spectacular", validate=True, fail_on_warn=True, file=tmp_path / "schema.yaml")
    assert "/api/v1/runs/{id}/cancel/" in (tmp_path / "schema.yaml").read_text()
    call_command("makemigrations", check=True, dry_run=True)
