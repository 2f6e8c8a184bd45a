"""Collects what a reader omitted or changed, as one sentence for each cause."""

from scheduler.basics import listing

MAX_LISTED_ITEMS = 12


class Notes:
    def __init__(self) -> None:
        self._items: dict[str, dict[str, None]] = {}

    def add(self, template: str, *items: object) -> None:
        """Add `items` to the list that replaces `{items}` in `template`."""
        self._items.setdefault(template, {}).update(dict.fromkeys(map(str, items)))

    def render(self) -> str:
        return "\n".join(
            template.format(items=listing(list(items), MAX_LISTED_ITEMS))
            for template, items in self._items.items()
            if items or "{items}" not in template
        )
