"""From the preset offer beside Generate to the quality indicators, in the browser."""

from playwright.sync_api import expect

from benchmarks.server import serving
from scheduler.demo import generate_school
from scheduler.formats import native
from tests.whole.using import PATIENCE, become_admin, press


def test_generate_with_the_offered_preset_gives_a_usable_timetable(page, tmp_path):
    school_path = tmp_path / "school.json"
    school_path.write_text(native.write_problem(generate_school(4)), encoding="utf-8")
    with serving(tmp_path) as server:
        become_admin(page, server)
        server.add_user()
        page.goto(f"{server.address}/terms/{server.upload(school_path)['id']}/")
        press(page, "See the changes")
        expect(page.get_by_text("7a should have its ordinary lessons in")).to_be_visible()
        page.go_back()
        expect(page.get_by_label("Apply the school preset first")).to_be_checked()
        page.get_by_text("Advanced").click()
        page.get_by_label("Generations").fill("10")
        page.get_by_label("Seed").fill("1")
        press(page, "Generate")
        expect(page.get_by_text("meetings, no clashes")).to_be_visible(timeout=PATIENCE)
        press(page, "Quality")
        late_starts = page.locator(".tile", has_text="start late")
        expect(late_starts).to_contain_text("0 of 20")
        late_starts.get_by_role("link", name="Edit the rule").click()
        expect(page.get_by_role("heading", name="Early start for groups")).to_be_visible()
