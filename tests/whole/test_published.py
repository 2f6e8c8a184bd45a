"""Publishing and reading in a real browser, what axe says of the pages, and the manual's curl."""

import json
import os
import re
import subprocess

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from benchmarks.server import serving
from tests.paths import ROOT, SCHOOL
from tests.whole.conftest import installed
from tests.whole.using import PATIENCE, become_admin, fill, press

PAGES = """/ /account/ /users/ /terms/import/ /terms/1/ /terms/1/edit/ /terms/1/lessons/
    /terms/1/lessons/1/ /terms/1/teachers/ /terms/1/teachers/1/availability/ /terms/1/rules/kinds/
    /terms/1/rules/1/ /terms/1/special-days/new/ /runs/1/ /timetables/1/ /timetables/1/costs/
    /timetables/1/quality/ /timetables/1/quality/?of=rooms /timetables/1/unplaced/1/
    /timetables/1/export/ /timetables/1/publish/ /published/1/ /published/1/group/1/
    /published/1/free-rooms/ /published/1/versions/ /published/1/changes/ /published/1/hours/
    /published/1/links/"""


def serious_faults(page):
    faults = Axe().run(page).response["violations"]
    return [
        (page.url, own["id"], own["nodes"][0]["html"])
        for own in faults
        if own["impact"] in ("serious", "critical")
    ]


def test_publishing_changing_one_lesson_and_sharing_with_pages_that_axe_accepts(page, tmp_path):
    with serving(tmp_path) as server:
        page.goto(server.address)
        faults = serious_faults(page)
        become_admin(page, server)
        press(page, "Import a file")
        page.get_by_label("Files", exact=True).set_input_files(SCHOOL)
        press(page, "Import")
        press(page, "Generate")
        expect(page.get_by_text("no clashes")).to_be_visible(timeout=PATIENCE)
        page.locator("[data-meeting]").first.click()
        expect(page.locator(".target").first).to_be_visible()
        faults += serious_faults(page)
        press(page, "Publish")
        expect(page.get_by_text("readers get 4 weekly meetings")).to_be_visible()
        press(page, "Publish")
        press(page, "Open the schedules")
        press(page, "7a")

        page.get_by_role("link", name="Change Maths on Monday").first.click()
        expect(page.get_by_label("Teacher").locator("option")).to_contain_text(["Omar Tan"])
        faults += serious_faults(page)
        page.get_by_label("Teacher").select_option(label="Omar Tan")
        fill(page, Note="Bring a ruler")
        press(page, "Save")
        expect(page.get_by_text("In place of Renée Dahl")).to_be_visible()
        page.get_by_role("link", name="Change Chemistry").first.click()
        page.get_by_label("Cancel this one").check()
        press(page, "Save")
        press(page, "Share by link")
        link = server.address + page.get_by_text("its shared link").get_attribute("href")
        for path in PAGES.split():
            page.goto(server.address + path)
            faults += serious_faults(page)
        assert faults == []

        press(page, "Sign out")
        page.set_viewport_size({"width": 360, "height": 700})
        page.goto(f"{link}?date=2000-01-01")
        expect(page.locator(".meeting .mark")).to_have_text(["In place of Renée Dahl", "Cancelled"])
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        assert serious_faults(page) == []


def test_the_walk_through_of_the_manual_runs(tmp_path):
    installed("curl"), installed("jq")
    script = re.search(r"```sh\n(.*?)```", (ROOT / "docs" / "api.md").read_text(), re.DOTALL)[1]
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    with serving(tmp_path) as server:
        server.add_user()
        variables = os.environ | {"TOKEN": server.token, "SERVER": server.address, "no_proxy": "*"}
        command = ["bash", "-e", "-o", "pipefail", "-c", script]
        said = subprocess.check_output(command, cwd=tmp_path, env=variables, text=True, timeout=120)
    changed = json.loads(said.splitlines()[-1])
    assert changed == ["cancelled", "planned"]
    assert (tmp_path / "groups.pdf").read_bytes().startswith(b"%PDF")
    assert "BEGIN:VEVENT" in (tmp_path / "7a.ics").read_text()
