"""A group's home rooms, as a view of the `home_room` rules."""

from collections.abc import Iterable, Mapping, Sequence

from scheduler.rules.rule import Rule

HOME_ROOM_WEIGHT = 4


def build_home_room_rule(group_id: str, room_ids: Sequence[str], automatic: bool = False) -> Rule:
    return Rule(
        kind="home_room",
        covers="groups",
        only=(group_id,),
        parameters={"rooms": list(room_ids), "automatic": automatic},
        weight=HOME_ROOM_WEIGHT,
    )


def is_automatic_home_room(rule: Rule) -> bool:
    """Whether a preset chose the room of `rule`."""
    return rule.kind == "home_room" and bool(rule.parameters["automatic"])


def is_unedited_home_room(rule: Rule) -> bool:
    """Whether `rule` is just as a preset writes it, for one group and one room."""
    if not (is_automatic_home_room(rule) and rule.only):
        return False
    return rule == build_home_room_rule(rule.only[0], rule.rooms[:1], automatic=True)


def with_home_rooms(rules: Iterable[Rule], home_rooms: Mapping[str, Sequence[str]]) -> list[Rule]:
    """Return `rules` with the room ids in `home_rooms` as the home rooms of each group id.

    An existing rule keeps its index and weight, and is unchanged if it has the same rooms. An empty
    sequence removes the group's rule, unless a preset chose its room.
    """
    result: list[Rule] = []
    pending = {group_id: list(dict.fromkeys(rooms)) for group_id, rooms in home_rooms.items()}
    for rule in rules:
        if not _is_for_one_group(rule) or rule.only[0] not in pending:
            result.append(rule)
            continue
        room_ids = pending.pop(rule.only[0])
        if set(room_ids) == set(rule.rooms) or (not room_ids and is_automatic_home_room(rule)):
            result.append(rule)
        elif room_ids:
            result.append(Rule(**{**rule.model_dump(), "parameters": {"rooms": room_ids}}))
    return result + [build_home_room_rule(key, rooms) for key, rooms in pending.items() if rooms]


def _is_for_one_group(rule: Rule) -> bool:
    """Whether `rule` is the home room of a single group, for all lessons and weeks."""
    is_unrestricted = not rule.tag and rule.weeks.lower() in ("", "all")
    return rule.kind == "home_room" and len(rule.only) == 1 and is_unrestricted
