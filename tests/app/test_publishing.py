"""From a timetable to dates: versions, special days, dated changes, links and calendars."""

from datetime import date, datetime

import pytest
import recurring_ical_events
from django.contrib.auth.models import User
from django.urls import reverse
from django.utils import timezone
from icalendar import Calendar
from pytest_django.asserts import assertContains, assertNotContains

from tests.engine.building import lesson, problem
from timetable.models import Meeting, Run, Term
from timetable.services import searching, storing

API = "/api/v1/"
ODD_NAME = 'Art, "x"; \\ <b>\n=1+1 ' + "й" * 60
GROUPS = ["7b", "7a", {"name": "Left", "parents": ["7a"]}, {"name": "Right", "parents": ["7a"]}]


class School:
    """Eight weeks from Monday 8 March 2027, an even ISO week. Oslo's clocks change on the 28th.

    Maths is on Mondays at 9 and Tuesdays at 8, and Left's Lab on odd Wednesdays at 8.
    """

    def __init__(self, api, **fields):
        lessons = [
            lesson(
                "Maths", teachers=["Ada"], groups=["7a", "7b"], meetings=[1, 1], room_needs=[{}]
            ),
            lesson(
                ODD_NAME,
                teachers=["Emil"],
                groups=["Left"],
                meetings=[{"weeks": "odd"}],
                room_needs=[{}],
            ),
        ]
        dates = {"starts_on": "2027-03-08", "ends_on": "2027-04-30", "weeks": 8}
        named = {"groups": GROUPS, "rooms": ["R1", "R2"], "time_zone": "Europe/Oslo"}
        self.api = api
        self.term = storing.store_problem(problem(*lessons, periods=3, **dates | named | fields))
        self.monday, self.tuesday, self.lab = (
            own.pk for own in Meeting.objects.filter(lesson__term=self.term)
        )
        self.keys = {
            own.name: own.pk
            for records in (self.term.teachers, self.term.groups, self.term.rooms)
            for own in records.all()
        }
        run = api.post(f"{API}runs/", {"term": self.term.pk, "generations": 2}).data["id"]
        searching.carry_out(run)
        self.draft = f"{API}timetables/{Run.objects.get(pk=run).timetable.pk}/"
        self.move((self.monday, 1, 2), (self.tuesday, 2, 1), (self.lab, 3, 1))

    def move(self, *moves):
        rooms = [self.keys["R1"]]
        body = [{"meeting": m, "day": d, "period": p, "rooms": rooms} for m, d, p in moves]
        assert self.api.post(f"{self.draft}moves/", {"moves": body}).status_code == 200

    def publish(self, **body):
        return self.api.post(f"{self.draft}publish/", body)

    def add(self, path, **body):
        return self.api.post(f"{API}{path}/", {"term": self.term.pk, **body})

    def change(self, meeting, day, **body):
        return self.add("dated-changes", meeting=meeting, date=f"2027-{day}", **body)

    def schedule(self, **query):
        query = {name.strip("_"): self.keys.get(own, own) for name, own in query.items()}
        return self.api.get(f"{API}schedule/", {"term": self.term.pk, **query}).json()["results"]

    def dates(self, meeting, **query):
        return [own["date"][5:] for own in self.schedule(**query) if own["meeting"] == meeting]

    def feed(self, noun, name):
        return self.add("shares", noun=noun, subject=self.keys[name]).data["calendar"]


@pytest.fixture
def school(api):
    school = School(api)
    assert school.publish().status_code == 201
    return school


def events(text):
    found = recurring_ical_events.of(Calendar.from_ical(text)).between((2020,), (2040,))
    return sorted(found, key=lambda event: event.start)


def test_a_draft_is_in_no_schedule(api):
    school = School(api)
    assert school.schedule() == school.schedule(teacher="Ada") == []
    assert api.get(f"{API}schedule/terms/").data["count"] == 0
    assert api.get(f"{API}schedule/export/ics/?term={school.term.pk}").status_code == 400


def test_odd_weeks_follow_the_terms_teaching_weeks_across_a_recess(school):
    assert school.dates(school.lab) == ["03-10", "03-24", "04-07", "04-21"]
    school.api.patch(f"{API}terms/{school.term.pk}/", {"ends_on": "2027-05-07"})
    school.add("special-days", kind="recess", first_day="2027-04-17", last_day="2027-04-25")
    assert school.dates(school.lab) == ["03-10", "03-24", "04-07"]
    school.publish(effective_on="2027-04-01")
    assert school.dates(school.lab) == ["03-10", "03-24", "04-07", "04-28"]
    assert Term.objects.get().weeks == 8
    assert school.dates(school.monday)[-3:] == ["04-12", "04-26", "05-03"]


def test_a_lesson_stays_at_nine_across_a_clock_change(school):
    starts = [own["starts_at"] for own in school.schedule(from_="2027-03-22", to="2027-03-29")]
    assert (starts[0], starts[-1]) == ("2027-03-22T09:00:00+01:00", "2027-03-29T09:00:00+02:00")


def test_a_week_that_starts_on_sunday_gets_those_dates(api):
    names = ["الأحد", "الاثنين", "الثلاثاء", "الأربعاء", "الخميس"]
    school = School(api, day_names=names, starts_on="2027-03-07", ends_on="2027-04-29")
    school.publish()
    assert school.dates(school.monday)[:2] == ["03-07", "03-14"]


def test_days_that_may_be_a_rotation_get_no_dates(api):
    refusal = School(api, day_names=list("ABCDEF"), days=6).publish()
    assert "“A” is not known as a weekday" in refusal.data["non_field_errors"][0]


def test_a_group_gets_its_shared_lectures_and_its_subgroups_lessons(school):
    counts = {name: len(school.schedule(group=name)) for name in ("7a", "Left", "Right", "7b")}
    assert counts == {"7a": 20, "Left": 20, "Right": 16, "7b": 16}
    assert school.api.get(f"{API}schedule/", {"room": school.keys["R1"]}).json()["count"] == 20


def test_pages_of_a_schedule_add_up_to_the_whole(school):
    school.change(school.tuesday, "03-09", new_date="2027-03-08", new_period=1)
    pages = [school.schedule(page_size=3, page=page) for page in range(1, 8)]
    assert [own for page in pages for own in page] == school.schedule()
    assert [own["meeting"] for own in pages[0]] == [school.tuesday, school.monday, school.lab]


def test_a_teacher_loses_tuesday_from_week_seven(school, api):
    before = school.schedule()
    closed = {"kind": "unavailable", "parameters": {"slots": [[2, 1], [2, 2], [2, 3]]}}
    school.add("rules", covers="teachers", only=[school.keys["Ada"]], weeks="7-8", **closed)
    assert school.schedule() == before
    assert set(school.publish().data) == {"accept_unplaced"}
    run = school.add("runs", start_from=int(school.draft.split("/")[-2])).data["id"]
    searching.carry_out(run)
    school.draft = f"{API}timetables/{Run.objects.get(pk=run).timetable.pk}/"
    preview = api.get(f"{school.draft}publish/", {"effective_on": "2027-04-19"}).data
    assert [own["meeting"] for own in preview["moved"]] == [school.tuesday]
    assert {"Ada", "7a", "7b"} < {own["name"] for own in preview["affected"]}
    assert school.publish(effective_on="2027-04-12", digest=preview["digest"]).status_code == 409
    school.publish(effective_on="2027-04-19", digest=preview["digest"])
    after = school.schedule()
    assert {own["id"] for own in after} == {own["id"] for own in before}
    assert [(own["meeting"], own["week"]) for own in before if own not in after] == [
        (school.tuesday, 7),
        (school.tuesday, 8),
    ]
    latest, first = api.get(f"{API}publications/").data["results"]
    api.post(f"{API}publications/{first['id']}/publish/", {"effective_on": "2027-04-26"})
    assert [own["week"] for own in before if own not in school.schedule()] == [7]
    api.delete(f"{API}publications/{latest['id']}/")
    assert school.schedule() == before


def test_a_later_version_begins_with_the_coming_week(school, monkeypatch):
    monkeypatch.setattr(timezone, "now", lambda: datetime.fromisoformat("2027-03-17T12:00Z"))
    assert school.publish().data["effective_on"] == "2027-03-22"


def test_a_meeting_that_a_change_of_version_repeats_within_a_week_has_two_ids(school):
    school.move((school.monday, 5, 1))
    school.publish(effective_on="2027-03-17")
    ids = [own["id"] for own in school.schedule()]
    assert school.dates(school.monday)[:4] == ["03-08", "03-15", "03-19", "03-26"]
    assert len(set(ids)) == len(ids)


def test_a_saturday_follows_monday_and_one_of_its_lessons_is_replaced(school):
    before = school.schedule()
    school.add("special-days", kind="make_up", first_day="2027-03-20", follows_day=1)
    assert school.change(school.monday, "03-20", teachers=[school.keys["Emil"]]).status_code == 201
    [saturday] = [own for own in school.schedule() if own not in before]
    assert len(school.schedule()) == len(before) + 1
    assert (saturday["starts_at"], saturday["status"]) == ("2027-03-20T09:00:00+01:00", "changed")
    assert school.schedule(teacher="Emil", from_="2027-03-20", to="2027-03-20") == [saturday]
    assert "03-20" not in school.dates(school.monday, teacher="Ada")


def test_the_hours_report_counts_holidays_cancellations_and_what_is_made_up(school):
    school.add("special-days", first_day="2027-03-29", last_day="2027-03-30", name="Easter")
    assert school.api.get(f"{school.draft}conflicts/").data["is_out_of_date"] is False
    school.change(school.monday, "03-29", new_date="2027-04-01")
    school.change(school.monday, "04-05", is_cancelled=True)
    maths, lab = school.api.get(f"{API}terms/{school.term.pk}/hours/").data["results"]
    figures = ("planned", "holidays", "cancelled", "held", "difference")
    assert [[own[name] for name in figures] for own in (maths, lab)] == [
        [16, 1, 1, 14, -2],
        [4, 0, 0, 4, 0],
    ]
    absent = school.schedule(from_="2027-03-29", to="2027-04-05", with_absent=True)
    assert [own["status"] for own in absent] == ["replaced", "holiday", "changed", "cancelled"]


@pytest.mark.parametrize(
    ("change", "status", "words"),
    [
        ({"new_date": "2027-03-10", "new_period": 1, "rooms": []}, 409, "7a has Art"),
        ({"new_date": "2027-03-09", "new_period": 1}, 409, "Ada has Maths at 08:00 on 2027-03-09"),
        ({"new_period": 4}, 400, "past the end"),
        ({"new_date": "2028-01-01"}, 400, "The term runs from"),
        ({"rooms": [0]}, 400, "no room 0"),
        ({"is_cancelled": True, "new_period": 1}, 400, "no other change"),
        ({}, 400, "Nothing is different"),
        ({"date": "2027-03-09", "is_cancelled": True}, 400, "not published for 2027-03-09"),
    ],
)
def test_a_change_that_clashes_or_makes_no_sense_is_refused(school, change, status, words):
    refusal = school.add(
        "dated-changes", **{"meeting": school.monday, "date": "2027-03-08"} | change
    )
    assert (refusal.status_code, words in str(refusal.data)) == (status, True)
    assert not school.term.datedchanges.exists()


def test_a_change_cannot_be_taken_back_into_a_place_that_is_taken(school):
    first = school.change(school.monday, "03-08", is_cancelled=True).data["id"]
    second = school.change(school.tuesday, "03-09", new_date="2027-03-08", new_period=2).data["id"]
    codes = [
        school.api.delete(f"{API}dated-changes/{key}/").status_code
        for key in (first, second, first)
    ]
    assert codes == [409, 204, 204]


def test_publishing_again_lists_the_changes_that_clash_or_are_lost(school):
    school.change(school.monday, "03-15", rooms=[school.keys["R2"]])
    school.change(school.lab, "03-24", new_date="2027-03-25")
    school.change(school.tuesday, "03-30", is_cancelled=True)
    school.move((school.tuesday, 4, 1))
    clash, lost = school.publish(effective_on="2027-03-08").data["troubles"]
    assert clash["trouble"].startswith("It clashes. Left has Maths at 08:00 on 2027-03-25.")
    assert lost["trouble"].startswith("It has lost its meeting.")
    assert school.schedule(room="R2")[0]["date"] == "2027-03-15"


def test_the_free_are_neither_booked_nor_closed(school):
    def free(what, period):
        query = {"term": school.term.pk, "date": "2027-03-08", "period": period}
        return [own["name"] for own in school.api.get(f"{API}schedule/free-{what}/", query).data]

    for noun, name in (("rooms", "R2"), ("teachers", "Emil")):
        closed = {"unavailable": [[1, 3]], "rather_not": []}
        school.api.put(f"{API}{noun}/{school.keys[name]}/availability/", closed)
    school.publish(effective_on="2027-03-08")
    newcomer = school.add("teachers", name="Mei").data["id"]
    assert [free("rooms", period) for period in (1, 2, 3)] == [["R1", "R2"], ["R2"], ["R1"]]
    assert [free("teachers", period) for period in (2, 3)] == [["Emil", "Mei"], ["Ada", "Mei"]]
    school.change(school.monday, "03-08", teachers=[newcomer])
    assert school.schedule(teacher=newcomer)[0]["teachers"] == [{"id": newcomer, "name": "Mei"}]
    assert school.api.delete(f"{API}teachers/{newcomer}/").status_code == 409


@pytest.mark.parametrize(("noun", "name"), [("group", "7a"), ("teacher", "Emil"), ("room", "R1")])
def test_an_independent_reader_finds_the_apis_occurrences_in_a_feed(school, client, noun, name):
    school.add("special-days", first_day="2027-04-05")
    school.add("special-days", kind="make_up", first_day="2027-03-27", follows_day=3)
    school.change(school.lab, "03-10", is_cancelled=True)
    school.change(school.monday, "03-22", new_date="2027-04-02", rooms=[school.keys["R2"]])
    school.move((school.tuesday, 5, 3))
    school.publish(effective_on="2027-04-12")
    read = [
        (
            own["uid"].split("@")[0],
            own.start.isoformat(),
            own.end.isoformat(),
            own["summary"],
            own["location"],
        )
        for own in events(client.get(school.feed(noun, name)).text)
    ]
    assert len(read) > 3
    assert read == [
        (
            own["id"],
            own["starts_at"],
            own["ends_at"],
            own["course"]["name"],
            own["rooms"][0]["name"],
        )
        for own in school.schedule(**{noun: name})
    ]


def test_calendar_ids_are_unique_and_the_same_each_time(api):
    ids = []
    for school in (School(api), School(api)):
        school.move((school.tuesday, 1, 3))
        once, again = (events(api.get(f"{school.draft}export/ics/").text) for _ in range(2))
        assert [own["uid"] for own in once] == [own["uid"] for own in again]
        ids += [own["uid"] for own in once]
    assert len(set(ids)) == len(ids) == 40


def test_an_etag_holds_until_the_schedule_changes(school):
    def ask(tag=""):
        return school.api.get(
            f"{API}schedule/?term={school.term.pk}", headers={"If-None-Match": tag}
        )

    tag = ask()["ETag"]
    school.move((school.lab, 5, 1))
    school.add("courses", name="Unused")
    assert ask(tag).status_code == 304
    school.add("special-days", first_day="2027-03-08")
    assert ask(tag).status_code == 200


def test_a_shared_link_shows_one_schedule_until_it_is_revoked(school, client):
    school.change(school.lab, "03-10", new_date="2027-03-11", note="<i>Trip</i>")
    link = school.add("shares", noun="teacher", subject=school.keys["Emil"]).data
    page = client.get(link["page"], {"date": "2027-03-09"})
    for words in (
        "Moved to Thu 11 Mar, 08:00",
        "Moved from Wed 10 Mar",
        "&lt;i&gt;Trip",
        "&lt;b&gt;",
    ):
        assertContains(page, words)
    assertNotContains(page, "Maths")
    assert client.get(f"{link['page']}schedule.pdf").content.startswith(b"%PDF")
    assert client.get(f"{link['page']}schedule.json").status_code == 404
    school.api.delete(f"{API}shares/{link['id']}/")
    assert client.get(link["page"]).status_code == client.get(link["calendar"]).status_code == 404


def test_a_reader_gets_today_and_nothing_of_a_later_draft(school, client, monkeypatch):
    monkeypatch.setattr(timezone, "now", lambda: datetime.fromisoformat("2027-03-21T23:30Z"))
    client.force_login(User.objects.create(username="viewer"))
    school.api.patch(f"{API}teachers/{school.keys['Ada']}/", {"name": "Secret"})
    school.move((school.monday, 5, 1))
    page = client.get(reverse("schedule", args=[school.term.pk, "group", school.keys["7b"]]))
    monday = page.context["week"].days()[0]
    assert (page.context["week"].today, monday.date, len(monday.cards)) == (
        date(2027, 3, 22),
    ) * 2 + (1,)
    assertNotContains(page, "Secret")
    assertNotContains(
        client.get(reverse("published", args=[school.term.pk]), {"of": "teacher"}), "Secret"
    )
    publication = school.term.publications.get().pk
    assert client.get(f"{API}publications/{publication}/export/json/").status_code == 400


@pytest.mark.parametrize(
    ("day", "words"),
    [
        ({"kind": "recess", "first_day": "2027-03-10", "last_day": "2027-03-16"}, "no whole week"),
        ({"kind": "make_up", "first_day": "2027-03-13"}, "whose timetable"),
        ({"first_day": "2027-03-13", "last_day": "2027-03-12"}, "before the first"),
        ({"first_day": "2028-03-13"}, "outside the term"),
    ],
)
def test_a_special_day_that_makes_no_sense_is_refused(school, day, words):
    assert words in str(school.add("special-days", **day).data)
    assert not school.term.specialdays.exists()


@pytest.mark.parametrize("extension", ["json", "xlsx"])
def test_special_days_survive_export_and_import(school, tmp_path, extension):
    school.add(
        "special-days", kind="recess", first_day="2027-04-26", last_day="2027-04-30", name='"A"'
    )
    school.add(
        "special-days", kind="make_up", first_day="2027-04-27", follows_day=1, follows_week=2
    )
    file = tmp_path / f"term.{extension}"
    file.write_bytes(school.api.get(f"{API}terms/{school.term.pk}/export/{extension}/").content)
    with file.open("rb") as upload:
        copy = school.api.post(f"{API}terms/import/", {"file": upload}, format="multipart").data
    assert len(days := Term.objects.get(pk=copy["id"]).calendar_days()) == 2
    assert (days, copy["weeks"]) == (school.term.calendar_days(), 7)
