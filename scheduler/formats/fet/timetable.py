"""FET's Activities_Timetable: each activity's id with the names of its day, hour and room."""

from collections.abc import Iterable, Sequence
from itertools import count

from lxml import etree

from scheduler.basics import InputError
from scheduler.formats.fet.nodes import Node
from scheduler.problem import Index, Placement
from scheduler.slots import day_name

ROOT = "Activities_Timetable"


class Names:
    """What FET calls a problem's meetings, days, periods and rooms."""

    def __init__(self, index: Index) -> None:
        problem = index.problem
        self.days = [day_name(day, problem.day_names) for day in range(1, index.days + 1)]
        unnamed = range(len(problem.period_names) + 1, index.periods + 1)
        self.hours = [*problem.period_names, *map(str, unnamed)]
        self.rooms = {"": "", **index.labels["rooms"]}
        meetings = [meeting for lesson in problem.lessons for meeting in lesson.meetings]
        owners = {m.code: m.id for m in reversed(meetings) if m.code.isascii() and m.code.isdigit()}
        spare = (str(number) for number in count(1) if str(number) not in owners)
        self.ids = {m.id: m.code if owners.get(m.code) == m.id else next(spare) for m in meetings}


def check_fits(index: Index) -> None:
    """Refuse a problem whose timetable this format would garble."""
    for sitting in index.sittings:
        if sitting.choices != (index.all_weeks,) or sitting.needs[1:]:
            raise InputError(
                "FET's timetable holds meetings of every week, with at most one need for a room. "
                f"{index.labels['lessons'][sitting.lesson.id]} does not fit that. Use JSON or CSV."
            )
    names = Names(index)
    for words in (names.days, names.hours, list(names.rooms.values())):
        if len(set(words)) < len(words):
            raise InputError(
                "FET's timetable needs a name of its own for each day, period and room."
            )
        try:
            etree.Element("Name").text = "".join(words)
        except ValueError as error:
            raise InputError("XML cannot hold a name that has a control character.") from error


def write_placements(index: Index, placements: Iterable[Placement]) -> str:
    check_fits(index)
    names, root = Names(index), etree.Element(ROOT)
    for placement in sorted(placements, key=lambda own: int(names.ids[own.meeting])):
        room, *parts = [names.rooms[key] for key in placement.rooms] or [""]
        entry = etree.SubElement(root, "Activity")
        for tag, text in (
            ("Id", names.ids[placement.meeting]),
            ("Day", names.days[placement.day - 1]),
            ("Hour", names.hours[placement.period - 1]),
            ("Room", room),
            *(("Real_Room", part) for part in parts),
        ):
            etree.SubElement(entry, tag).text = text
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True).decode()


def read_placements(data: bytes, index: Index) -> tuple[Placement, ...]:
    check_fits(index)
    names = Names(index)
    sittings = {names.ids[sitting.meeting.id]: sitting for sitting in index.sittings}
    rooms = {name: key for key, name in names.rooms.items()}
    placements: dict[int, Placement] = {}
    for node in Node.parse(data, ROOT).nodes("Activity"):
        if (number := node.number("Id")) in placements:
            raise node.error(f"Activity {number} is placed twice.")
        if not (sitting := sittings.get(str(number))):
            raise node.error(f"There is no active activity {number}.")
        if not node.text("Day", ""):  # FET lists an unplaced activity with no time
            continue
        room = rooms[node.text("Room", "") and node.known("Room", rooms, "room")]
        parts = [rooms[name] for name in node.all_known("Real_Room", rooms, "room")]
        lists = index.rooms[index.room_numbers[room]].parts
        placements[number] = Placement(
            meeting=sitting.meeting.id,
            day=names.days.index(node.known("Day", names.days, "day")) + 1,
            period=names.hours.index(node.known("Hour", names.hours, "hour")) + 1,
            rooms=(room, *_matched(parts, lists)) if room or sitting.needs else (),
        )
        try:
            index.spots([placements[number]])
        except InputError as error:
            raise node.error(error) from error
    return tuple(placements.values())


def _matched(rooms: list[str], lists: Sequence[Sequence[str]]) -> list[str]:
    """The rooms in an order in which each is from the list at its place, if there is one."""
    places: dict[str, int] = {}

    def fill(place: int, tried: set[str]) -> bool:
        for room in (room for room in rooms if room in lists[place] and room not in tried):
            tried.add(room)
            if room not in places or fill(places[room], tried):
                places[room] = place
                return True
        return False

    is_matched = len(rooms) == len(lists) and all(fill(n, set()) for n in range(len(lists)))
    return sorted(rooms, key=places.__getitem__) if is_matched else rooms
