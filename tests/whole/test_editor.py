"""Dragging, the keyboard, undo, locks, a repair and a fix, in a real browser."""

import re

import pytest
from playwright.sync_api import expect

from benchmarks.server import serving
from scheduler.formats import native
from tests.engine.building import lesson, problem, rule
from tests.whole.using import PATIENCE, become_admin, press

LESSONS = [lesson(x, teachers=["Ada"], groups=["7a"], room_needs=[{}]) for x in ("Art", "Maths")]


def generate(page, server, folder, *rules):
    term = problem(*LESSONS, days=2, periods=3, rooms=["R1", "R2"], rules=rules)
    (folder / "term.json").write_text(native.write_problem(term))
    become_admin(page, server)
    press(page, "Import a file")
    page.get_by_label("Files", exact=True).set_input_files(folder / "term.json")
    press(page, "Import")
    expect(page.get_by_text(re.compile("found nothing impossible|cannot fit$"))).to_be_visible()
    press(page, "Generate")
    expect(page.locator("#week")).to_be_visible(timeout=PATIENCE)


@pytest.fixture
def editor(page, tmp_path):
    """Art is on Monday in period 1, and Maths after it."""
    wishes = [
        rule("preferred_times", "lessons", name, weight=1, slots=[(1, period)])
        for period, name in enumerate(("Art", "Maths"), 1)
    ]
    with serving(tmp_path) as server:
        generate(page, server, tmp_path, rule("gaps", "groups", weight=4), *wishes)
        yield page


def card(page, name):
    return page.locator(".meeting", has_text=name)


def target(page, day, period):
    return page.locator(f'.target[data-day="{day}"][data-period="{period}"]')


def expect_at(page, name, day, period):
    expect(
        card(page, name).and_(page.locator(f'[data-day="{day}"][data-period="{period}"]'))
    ).to_be_visible()


def drag(page, name, day, period):
    card(page, name).hover()
    page.mouse.down()
    page.mouse.move(5, 5, steps=3)
    target(page, day, period).hover()
    said = page.locator("#said").inner_text()
    page.mouse.up()
    return said


def test_dragging_undoing_and_making_room(editor):
    assert drag(editor, "Maths", 1, 3) == "Monday period 3. Free. Cost +5."
    expect_at(editor, "Maths", 1, 3)
    expect(editor.get_by_text("soft cost 5")).to_be_visible()
    press(editor, "Undo")
    expect_at(editor, "Maths", 1, 2)
    press(editor, "Redo")
    expect_at(editor, "Maths", 1, 3)

    assert "Ada has Art for 7a then." in drag(editor, "Maths", 1, 1)
    press(editor, "Leave it as it is")
    editor.keyboard.press("Escape")
    expect_at(editor, "Maths", 1, 3)
    drag(editor, "Maths", 1, 1)
    press(editor, "Move it and 1 other")
    expect_at(editor, "Maths", 1, 1)
    expect(editor.get_by_text("2 meetings, no clashes · soft cost 2")).to_be_visible()


def test_the_keyboard_rooms_locks_and_a_repair(editor):
    card(editor, "Maths").focus()
    editor.keyboard.press("Enter")
    expect(target(editor, 1, 2)).to_be_focused()
    for key in ("ArrowRight", "ArrowDown", "Enter"):
        editor.keyboard.press(key)
    expect_at(editor, "Maths", 2, 3)
    expect(card(editor, "Maths")).to_be_focused()
    editor.keyboard.press("Enter")
    editor.keyboard.press("Delete")
    expect(editor.locator(".waiting")).to_contain_text("Maths for 7a")
    editor.keyboard.press("Control+z")
    expect_at(editor, "Maths", 2, 3)

    other = "R2" if "R1" in card(editor, "Art").inner_text() else "R1"
    card(editor, "Art").click()
    editor.get_by_label("Room", exact=True).select_option(label=f"{other} (0)")
    expect(card(editor, "Art")).to_contain_text(other)
    card(editor, "Art").click()
    editor.get_by_label("Lock time").click()
    expect(card(editor, "Art")).to_contain_text("Locked time")
    card(editor, "Art").click()
    expect(editor.locator(".target.blocked")).to_have_count(5)
    press(editor, "Lock all")
    expect(editor.locator(".meeting .locked")).to_have_text(["Locked", "Locked"])
    press(editor, "Unlock all")
    expect(editor.locator(".meeting .locked")).to_have_count(0)

    grid = editor.url
    editor.goto(grid.replace("timetables/1/", "terms/1/teachers/1/availability/"))
    editor.locator(".paint th button", has_text="Tuesday").click()
    press(editor, "Save")
    editor.goto(grid)
    expect(editor.get_by_text("1 meeting no longer fits")).to_be_visible()
    press(editor, "Repair")
    editor.get_by_role("link", name="see what moved").click(timeout=PATIENCE)
    expect(editor.get_by_text("1 meeting differs")).to_be_visible()


def test_a_tested_fix_is_applied_with_one_click(page, tmp_path):
    with serving(tmp_path) as server:
        generate(page, server, tmp_path, rule("preferred_times", "teachers", slots=[(1, 1)]))
        press(page, "Reasons and fixes")
        expect(page.get_by_text("Proven impossible")).to_be_visible()
        fix = page.locator("form", has_text="Open Monday period 2 for Ada, and everything fits.")
        fix.get_by_role("button", name="Apply").click(timeout=PATIENCE)
        expect(page.get_by_text("2 meetings, no clashes")).to_be_visible()
        press(page, "Rules")
        expect(page.get_by_text("Ada must keep to Monday periods 1-2.")).to_be_visible()
