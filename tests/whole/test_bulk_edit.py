"""From the overview's counts to complete lessons, in a real browser."""

from playwright.sync_api import expect

from benchmarks.server import serving
from scheduler.formats import native
from tests.engine.building import lesson, problem
from tests.whole.using import become_admin, pick, press


def test_lessons_get_teachers_and_rooms_in_bulk(page, tmp_path):
    lessons = [lesson("Art", id=str(number), groups=[f"{number}a"]) for number in range(70)]
    content = native.write_problem(problem(*lessons, teachers=["Ada", "Emil"], rooms=["R1"]))
    with serving(tmp_path) as server:
        become_admin(page, server)
        press(page, "Import a file")
        file = {"name": "term.json", "mimeType": "application/json", "buffer": content.encode()}
        page.get_by_label("Files", exact=True).set_input_files(file)
        press(page, "Import")
        expect(page.get_by_text("70 lessons have no teacher.")).to_be_visible()

        press(page, "Set teachers")
        page.get_by_label("Select all 70, on every page").check()
        page.get_by_label("Select Art").first.uncheck()  # which leaves only this page's other rows
        pick(page, "Teachers", "emil")
        expect(page.get_by_label("Groups", exact=True)).to_be_hidden()
        press(page, "Change")
        expect(page.get_by_text("Changed 59 lessons.")).to_be_visible()

        press(page, "Overview")
        expect(page.get_by_text("11 lessons have no teacher.")).to_be_visible()
        press(page, "Set rooms")
        page.get_by_label("Select all 70, on every page").check()
        press(page, "Change")
        expect(page.get_by_text("No lesson lacks a room")).to_be_visible()
