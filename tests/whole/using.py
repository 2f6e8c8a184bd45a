"""What a user does in the browser."""

PATIENCE = 60_000


def press(page, name):
    either = page.get_by_role("button", name=name, exact=True)
    either.or_(page.get_by_role("link", name=name, exact=True)).first.click()


def fill(where, **values):
    for label, value in values.items():
        where.get_by_label(label.replace("_", " "), exact=True).fill(str(value))


def pick(page, label, typed):
    page.get_by_role("combobox", name=label).fill(typed)
    page.get_by_role("listbox").get_by_role("option").first.click()


def become_admin(page, server):
    page.goto(server.setup_link)
    fill(page, Username="registrar", Password="tall-otter-9", Password_confirmation="tall-otter-9")
    press(page, "Create admin")
