"""What a planner should know about a problem's rooms before applying a preset."""

from scheduler.presets.home_assignment import HomeRoomAssigner
from scheduler.problem import Index, Problem
from scheduler.rules.room_catalog import RoomCatalog, meets_need


def list_classes_without_home(problem: Problem) -> list[str]:
    """The labels of the classes that have ordinary lessons, and no home room in the rules."""
    index = Index(problem)
    return [index.labels["groups"][key] for key in HomeRoomAssigner(index, problem.rules).class_ids]


def find_unrequested_rooms(problem: Problem) -> list[str]:
    """The labels of the special rooms that no lesson needs, and that a preset thus keeps empty."""
    index, catalog = Index(problem), RoomCatalog(problem.rooms, problem.lessons)
    needs = {need for sitting in index.sittings for need in sitting.needs}
    special_needs = [need for need in needs if not catalog.is_ordinary_need(need)]
    part_ids = {room_id for room in problem.rooms for part in room.parts for room_id in part}
    return [
        index.labels["rooms"][room.id]
        for room in problem.rooms
        if room.id in catalog.special_room_ids and room.id not in part_ids
        if not any(meets_need(room, need) for need in special_needs)
    ]
