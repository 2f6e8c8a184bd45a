"""Getting data in, in a real browser."""

import re

from playwright.sync_api import expect

from benchmarks.server import serving
from tests.whole.using import PATIENCE, become_admin, fill, press

SHEET = "Load\nOppiaine;Teacher;Group;Hours\nArt;A. Berg;7a;2\nMusic;A.Berg;7a;1\n"


def choose(page, sheet):
    file = {"name": "load.csv", "mimeType": "text/csv", "buffer": sheet.encode()}
    page.get_by_label("Files", exact=True).set_input_files(file)


def test_a_sheet_is_corrected_previewed_applied_and_imported_again(page, tmp_path):
    with serving(tmp_path) as server:
        become_admin(page, server)
        press(page, "Import a file")
        choose(page, SHEET)
        press(page, "Import")
        page.get_by_label("A (Oppiaine)").select_option(label="Course")
        expect(page.locator("summary", has_text="“2” is 2 hours in every week.")).to_be_visible()
        expect(page.locator(".tile", has_text="Teachers")).to_contain_text("1 created")
        page.get_by_label("“A.Berg” is the teacher “A. Berg”").uncheck()
        expect(page.locator(".tile", has_text="Teachers")).to_contain_text("2 created")
        press(page, "Apply")
        expect(page.get_by_text("3 meetings to place")).to_be_visible()

        press(page, "Import sheets")
        choose(page, SHEET.replace("7a;1", "7a;2"))
        press(page, "Preview")
        expect(page.locator(".changes summary")).to_have_text(["1 changed"])
        press(page, "Apply")
        press(page, "Generate")
        expect(page.get_by_text("4 meetings, no clashes")).to_be_visible(timeout=PATIENCE)


def test_lessons_are_added_from_the_keyboard_alone(page, tmp_path):
    with serving(tmp_path, "--demo") as server:
        become_admin(page, server)
        page.goto(f"{server.address}/terms/1/teachers/new/")
        for name in ("Xaver Qist", "Yara Qist"):
            expect(page.get_by_label("Name")).to_be_focused()
            page.keyboard.type(name)
            page.keyboard.press("Control+Enter")
            expect(page.get_by_role("status")).to_contain_text(name)
        page.goto(f"{server.address}/terms/1/lessons/new/")
        expect(page.get_by_role("combobox", name="Course")).to_be_focused()
        page.keyboard.type("a\n")
        expect(page.locator(".chip")).to_have_count(1)
        page.keyboard.press("Tab")
        page.keyboard.type("Retreat")
        page.keyboard.press("Tab")
        page.keyboard.type("qist")
        expect(page.get_by_role("listbox").get_by_role("option")).to_have_count(2)
        for key in ("ArrowDown", "Enter"):
            page.keyboard.press(key)
        expect(page.locator(".chip").last).to_contain_text("Yara Qist")
        page.keyboard.press("Control+Enter")
        expect(page.get_by_role("status")).to_contain_text("(Retreat)")
        expect(page.get_by_role("combobox", name="Course")).to_be_focused()

        weeks = page.get_by_label("Weeks", exact=True)
        weeks.fill("1-3")
        expect(page.locator("week-strip [aria-pressed=true]")).to_have_text(["1", "2", "3"])
        page.get_by_label("Week 4", exact=True).drag_to(page.get_by_label("Week 5", exact=True))
        expect(weeks).to_have_value("1-5")


def test_a_teacher_paints_their_own_availability(page, tmp_path):
    with serving(tmp_path, "--demo") as server:
        become_admin(page, server)
        page.goto(f"{server.address}/terms/1/teachers/new/")
        fill(page, Name="Xaver Qist")
        press(page, "Save")
        press(page, "Users")
        press(page, "Add a user")
        page.get_by_label("Teacher: reads").check()
        fill(page, Username="xq", Password="tall-otter-9", Teacher="Xaver Qist")
        press(page, "Save")
        press(page, "Sign out")
        fill(page, Username="xq", Password="tall-otter-9")
        press(page, "Sign in")
        page.get_by_text("Say when Xaver Qist can teach").click()

        press(page, "Friday")
        page.get_by_role("radio", name="Rather not").check()
        page.get_by_label("Monday period 1,").drag_to(page.get_by_label("Monday period 2,"))
        for key in ("ArrowRight", "Space"):
            page.keyboard.press(key)
        press(page, "Save")
        expect(page.locator(".load")).to_have_text("0 of 32")
        for slot in ("Monday period 1", "Monday period 2", "Tuesday period 1"):
            expect(page.get_by_label(f"{slot},")).to_have_accessible_name(re.compile("Rather not"))
        expect(page.get_by_role("link", name="Lessons")).to_have_count(0)
