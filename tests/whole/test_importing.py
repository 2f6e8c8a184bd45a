"""From an empty installation, through a school's own files, to a timetable on the screen."""

from playwright.sync_api import expect

from benchmarks.server import serving
from tests.engine.sheeting import as_xlsx
from tests.paths import FILES
from tests.whole.using import PATIENCE, become_admin, press

CLASSES = ["7a", "7b", "10a"]
# A subject, its teacher in each class, and its hours.
SUBJECTS = [
    ("Maths", ["Berg, Ada", "BERG, Ada", "Cole, Ben"], 5),
    ("English", ["Fox, Eve", "Fox, Eve", "Fox, Eve"], 5),
    ("Science", ["Dunn, Ida & Egan, Tom", "Dunn, Ida", "Egan, Tom"], 4),
    ("History", ["Roy, Emil", "Roy, Emil", "TBA"], 4),
    ("French", ["Lind, Noa", "Lind, Noa", "Lind, Noa"], 4),
    ("PE", ["Oke, Sam", "Oke, Sam", "Oke, Sam"], 3),
]


def build_untidy_workbook():
    rows = [["Riverside School"], ["Teaching allocation"], []]
    rows.append(
        ["Class", "Subject", "Taught by", "Lessons per week", "Weeks", "Room type", "Notes"]
    )
    for index, name in enumerate(CLASSES):
        for number, (subject, teachers, hours) in enumerate(SUBJECTS):
            count = "four" if (name, subject) == ("7b", "French") else hours
            room_type = "Gym" if subject == "PE" else ""
            rows.append([name * (number == 0), subject, teachers[index], count, 18, room_type])
        rows += [[f"{name} total", "", "", 25], []]
    rows += [["10a", "Latin", "Roy, Emil", 2, 18, "", "dropped"], [], ["Approved:", "", "I. Marsh"]]
    rooms = [["Room", "Seats", "Type"], *([f"R{n}", 30] for n in (1, 2, 3)), ["Hall", 90, "Gym"]]
    bells = [["Period", "Time"], [1, "8:00-8:45"], [2, "8:50-9:35"], [3, "9:40-10:25"]]
    bells += [["Break", "10:25-10:45"], [4, "10:45-11:30"], [5, "11:35-12:20"], [6, "12:25-13:10"]]

    def hide_latin(book):
        book.worksheets()[0].set_row(len(rows) - 3, options={"hidden": True})

    return as_xlsx({"Allocation": rows, "Rooms": rooms, "Bells": bells}, hide_latin)


def choose_workbook(page, data):
    file = {"name": "riverside.xlsx", "mimeType": "application/octet-stream", "buffer": data}
    page.get_by_label("Files", exact=True).set_input_files(file)


def test_an_untidy_workbook_becomes_a_usable_timetable(page, tmp_path):
    workbook = build_untidy_workbook()
    with serving(tmp_path) as server:
        become_admin(page, server)
        press(page, "Import a file")
        choose_workbook(page, workbook)
        press(page, "Import")
        expect(page.get_by_role("heading", name="2 questions")).to_be_visible()
        expect(page.get_by_role("button", name="Apply")).to_have_count(0)
        page.get_by_label("The hidden rows are left out.").check()
        expect(page.get_by_role("heading", name="1 question")).to_be_visible()
        page.get_by_label("“18” is weeks 1 to 18.").check()
        faulty_row = page.locator(".row-editor", has_text="“four” is not a number")
        faulty_row.get_by_label("D (Lessons per week)").fill("4")
        page.keyboard.press("Tab")
        expect(page.get_by_text("No teacher is given for 1 of the 18 lessons")).to_be_visible()
        expect(page.locator(".tile", has_text="Teachers")).to_contain_text("8 created")
        expect(page.get_by_role("radio", name="School")).to_be_checked()
        press(page, "Apply")
        expect(page.get_by_text("75 meetings to place")).to_be_visible()

        press(page, "Import sheets")
        choose_workbook(page, workbook)
        press(page, "Preview")
        expect(page.get_by_role("heading", name="Nothing differs")).to_be_visible()
        press(page, "Apply")

        press(page, "Generate")
        expect(page.get_by_text("75 meetings, no clashes")).to_be_visible(timeout=PATIENCE)
        page.goto(f"{server.address}/timetables/1/")
        cards = page.locator(".meeting")
        expect(cards).to_have_count(25)
        home_room = cards.filter(has_text="Maths").first.inner_text().split("R")[-1][0]
        expect(cards.filter(has_text=f"R{home_room}")).to_have_count(22)
        expect(cards.filter(has_text="Hall")).to_have_count(3)
        meetings = page.request.get(f"{server.address}/api/v1/timetables/1/meetings/").json()
        periods = {}
        for meeting in meetings["results"]:
            key = meeting["groups"][0]["name"], meeting["day"]
            periods.setdefault(key, []).append(meeting["period_number"])
        assert list(periods.values()) == [[1, 2, 3, 4, 5]] * 15


def test_an_asc_export_opens_as_a_draft(page, tmp_path):
    with serving(tmp_path) as server:
        become_admin(page, server)
        press(page, "Import a file")
        page.get_by_label("Files", exact=True).set_input_files(FILES / "asc-2012.xml")
        press(page, "Import")
        expect(page.locator(".tile", has_text="Lessons")).to_contain_text("10 created")
        press(page, "Apply")
        expect(page.get_by_role("heading", name="Imported timetable")).to_be_visible()
        expect(page.locator(".meeting").first).to_be_visible()
