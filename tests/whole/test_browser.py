"""A new user, a real browser, a real server and a real worker."""

from itertools import pairwise

import pytest
from playwright.sync_api import expect

from benchmarks.server import serving
from tests.engine.test_fet import constraint, toy_with
from tests.whole.using import PATIENCE, become_admin, fill, pick, press


def add(page, noun, **values):
    press(page, f"{noun.capitalize()}s")
    press(page, f"Add a {noun}")
    if parent := values.pop("parent", None):
        pick(page, "Part of", parent)
    fill(page, **values)
    press(page, "Save")
    expect(page.get_by_role("status")).to_contain_text("Saved")


def add_lesson(page, course, people, meetings):
    press(page, "Lessons")
    press(page, "Add a lesson")
    pick(page, "Course", course)
    for label, name in people.items():
        pick(page, label, name)
    for number, (periods, weeks) in enumerate(meetings):
        if number:
            press(page, "Add a meeting")
        fill(page.locator("#meetings-rows .row").nth(number), Periods=periods, Weeks=weeks)
    press(page, "Save")
    expect(page.get_by_role("status")).to_contain_text("Saved")


def test_from_an_empty_install_through_the_forms_to_the_grid(page, tmp_path):
    with serving(tmp_path) as server:
        become_admin(page, server)
        press(page, "New term")
        fill(page, Name="Spring", Starts_on="2027-02-01", Ends_on="2027-03-26")
        press(page, "Save")
        expect(page.get_by_text("Add at least one lesson.")).to_be_visible()

        press(page, "Next: set up the week")
        for day in ("Wednesday", "Thursday", "Friday"):
            page.get_by_label(day).uncheck()
        fill(page, Periods="9:00-9:45\n09.50 - 10.35")
        press(page, "Save")
        for name in ("Maths", "<b>Art</b>"):
            add(page, "course", Name=name)
        add(page, "teacher", Name="Ada")
        add(page, "group", Name="7a", Size=24)
        for half in ("Left", "Right"):
            add(page, "group", Name=half, parent="7a", Split="Halves")
        for name in ("101", "102"):
            add(page, "room", Name=name, Capacity=30)
        add_lesson(page, "Maths", {"Teachers": "Ada", "Groups": "7a"}, [(2, "all")])
        add_lesson(page, "<b>Art</b>", {"Groups": "Left"}, [(2, "odd"), (2, "even")])
        add_lesson(page, "<b>Art</b>", {"Groups": "Right"}, [(2, "all")])
        press(page, "Rules")
        press(page, "Add a rule")
        press(page, "Unavailable for teachers")
        page.get_by_label("Monday period 1").check()
        press(page, "Save")
        expect(
            page.get_by_text("Every teacher must keep clear of Monday period 1.")
        ).to_be_visible()

        press(page, "Overview")
        press(page, "Generate")
        expect(page.get_by_text("4 meetings, no clashes")).to_be_visible(timeout=PATIENCE)

        monday, tuesday = page.locator("section.day").all()
        expect(tuesday.locator(".meeting")).to_contain_text(["Maths"])
        expect(monday.locator(".meeting strong")).to_have_text(["<b>Art</b>"] * 3)
        cards = [card.bounding_box() for card in monday.locator(".meeting").all()]
        assert len({card["y"] for card in cards}) == 1
        assert all(a["x"] + a["width"] <= b["x"] for a, b in pairwise(cards))
        rows = sum(slot.bounding_box()["height"] for slot in monday.locator(".slot").all())
        assert cards[0]["height"] == pytest.approx(rows, abs=8)

        page.get_by_label("Week", exact=True).select_option("2")
        expect(page.locator(".meeting em")).to_have_text(["even weeks"])
        page.get_by_label("View by").get_by_text("Teachers").click()
        expect(page.locator(".meeting")).to_have_count(1)


def test_watching_and_stopping_the_demo_and_reading_the_api_docs(page, tmp_path):
    with serving(tmp_path, "--demo") as server:
        become_admin(page, server)
        page.get_by_text("Demo: Faculty of Science").click()
        page.get_by_label("Search for").select_option(label="30 minutes")
        press(page, "Generate")
        expect(page.get_by_text("Every meeting is placed")).to_be_visible(timeout=PATIENCE)
        expect(page.locator("#chart canvas")).to_be_visible()
        press(page, "Stop and keep the best so far")
        expect(page.get_by_text("400 meetings, no clashes")).to_be_visible(timeout=PATIENCE)
        press(page, "Rules and costs")
        expect(page.get_by_text("Every group should have no gaps.")).to_be_visible()
        press(page, "API")
        operation = page.get_by_role("button", name="POST /api/v1/courses/", exact=True)
        expect(operation).to_be_visible(timeout=PATIENCE)


def test_advanced_settings_are_checked_used_and_shown(page, tmp_path):
    with serving(tmp_path, "--demo") as server:
        become_admin(page, server)
        page.get_by_text("Demo: Faculty of Science").click()
        expect(page.get_by_label("Population")).to_be_hidden()
        page.get_by_text("Advanced").click()
        page.get_by_label("Selection").select_option(label="monte carlo")
        page.get_by_label("Generations").fill("12")
        page.get_by_label("Population").fill("999")
        press(page, "Generate")
        expect(page.get_by_text("less than or equal to 200")).to_be_visible()
        page.get_by_label("Population").fill("6")
        press(page, "Generate")
        expect(page.get_by_text("400 meetings, no clashes")).to_be_visible(timeout=PATIENCE)
        page.goto(f"{server.address}/runs/1/")
        expect(page.locator(".tile").nth(2)).to_have_text("12generations")
        expect(page.locator(".tile").nth(3)).to_have_text("6chromosomes")
        expect(page.locator(".facts")).to_contain_text("Selectionmonte carlo")
        expect(page.locator("#chart")).to_contain_text("Mean of the population")


def test_a_fet_file_is_imported_without_what_cannot_be_honoured(page, tmp_path):
    file = tmp_path / "school.fet"
    file.write_text(toy_with(constraint("ActivitiesMaxHourlySpan")), encoding="utf-8")
    with serving(tmp_path) as server:
        become_admin(page, server)
        press(page, "Import a file")
        page.get_by_label("Files", exact=True).set_input_files(file)
        press(page, "Import")
        expect(page.get_by_role("listitem")).to_contain_text(["ActivitiesMaxHourlySpan (line "])
        press(page, "Import without these")
        expect(page.get_by_text("Left out, since Termweave cannot honour")).to_be_visible()
        press(page, "Generate")
        expect(page.get_by_text("7 meetings, no clashes")).to_be_visible(timeout=PATIENCE)
        expect(page.locator("section.day h3")).to_have_text(["Sunday", "Monday", "Tuesday"])
        press(page, "Print and export")
        with page.expect_download() as download:
            press(page, "FET XML")
        assert "<Real_Room>Field</Real_Room>" in download.value.path().read_text()
