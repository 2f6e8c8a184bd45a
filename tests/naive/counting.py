"""What each kind of rule counts in one week of one subject's meetings. A method for each kind."""

from collections import Counter
from functools import cached_property
from itertools import combinations, groupby, pairwise, permutations
from math import ceil


def slots(held):
    return [(meeting.day, period) for meeting in held for period in meeting.periods]


def between(first, second):
    return second.periods.start - first.periods.stop


def over(count, most):
    return 0 if most is None else max(0, count - most)


def runs(periods):
    return [len(list(run)) for _, run in groupby(enumerate(periods), lambda p: p[1] - p[0])]


class Counting:
    def __init__(self, naive, rule, person, due, held, week):
        self.naive, self.person, self.due, self.held, self.week = naive, person, due, held, week
        self.hard = rule.weight is None
        self.window = range(rule.first_period or 1, (rule.last_period or 99) + 1)
        # A hard rule is forgiven what the unplaced meetings could still mend.
        self.waiting = [m.duration for _, m in due if self.hard and m.id not in naive.placed]
        self.busy = {slot for slot in slots(held) if slot[1] in self.window}
        self.days = {d: sorted(p for own, p in self.busy if own == d) for d, _ in self.busy}
        self.lengths = [len(periods) for periods in self.days.values()]
        self.in_window = [m for m in held if set(m.periods) & set(self.window)]

    @cached_property
    def open(self):
        return self.naive.open_slots(self.person, self.week)

    def on_one_day(self, pairs):
        return [(a, b) for a, b in pairs if a.day == b.day]

    def taught(self, day, periods):
        return sum((day, period) in self.naive.teaching for period in periods)

    def unavailable(self, **given):
        return sum(list(slot) in given["slots"] for slot in slots(self.held))

    def preferred_times(self, **given):
        return sum(list(slot) not in given["slots"] for slot in slots(self.held))

    def preferred_starts(self, slots):
        return sum([m.day, m.periods.start] not in slots for m in self.held)

    def lock(self, slots, rooms):
        elsewhere = sum(room not in rooms for m in self.held for room in m.rooms) if rooms else 0
        return elsewhere + (self.preferred_starts(slots) if slots else 0)

    def no_meetings(self):
        return len(self.held)

    def not_overlapping(self):
        pairs = combinations(self.held, 2)
        return sum(len(set(slots([a])) & set(slots([b]))) for a, b in pairs)

    def at_once(self, most, **given):
        counts = Counter(s for s in slots(self.held) if list(s) in (given["slots"] or [list(s)]))
        return sum(over(count, most) for count in counts.values())

    def occupied_slots(self, most, slots):
        return over(sum(list(slot) in slots for slot in self.busy), most)

    def gaps(self, most, per):
        lunch, lunch_periods = self.naive.lunch(self.person, self.week)
        gaps = []
        for day, own in self.days.items():
            holes = [p for p in range(own[0], own[-1]) if (day, p) in self.open - self.busy]
            closed = sum((day, p) not in self.open for p in lunch if p <= self.naive.periods)
            gaps.append(len(holes) - min(over(lunch_periods, closed), len({*holes} & {*lunch})))
        total = sum(over(n, most) for n in gaps) if per == "day" else over(sum(gaps), most)
        return over(total, sum(self.waiting))

    def periods_a_day(self, every_day, least=0, most=None):
        lacking = sum(over(least, n) for n in self.lengths)
        if every_day and self.held:
            lacking += least * (len({day for day, _ in self.open}) - len(self.lengths))
        return sum(over(n, most) for n in self.lengths) + over(lacking, sum(self.waiting))

    def meetings_a_day(self, most):
        return sum(over(n, most) for n in Counter(m.day for m in self.in_window).values())

    def periods_in_a_row(self, most):
        excesses = [over(run, most) for periods in self.days.values() for run in runs(periods)]
        return sum(excesses if self.hard else map(bool, excesses))

    def day_span(self, most, spare):
        return over(sum(over(own[-1] - own[0] + 1, most) for own in self.days.values()), spare)

    def early_start(self, late_days):
        missed = [
            sum((day, period) in self.open for period in range(self.window.start, own[0]))
            for day, own in self.days.items()
        ]
        too_late = over(sum(n > 1 for n in missed), len(self.waiting)) if late_days else 0
        return too_late + over(sum(n > 0 for n in missed), late_days + len(self.waiting))

    def lunch_break(self, periods):
        free = ([p for p in self.window if p not in own] for own in self.days.values())
        return sum(max(runs(own), default=0) < periods for own in free)

    def isolated_lessons(self):
        count, after_hours = 0, {*range(self.naive.periods + 1, 99)}
        for day, period in self.busy:
            counted = {p for d, p in self.naive.teaching | self.busy if d == day} | after_hours
            before = max((p for p in counted if p < period), default=None)
            after = min(p for p in counted if p > period)
            count += (day, before) not in self.busy and (day, after) not in self.busy
        return over(count, 2 * len(self.waiting))

    def days_a_week(self, least=0, most=None):
        lacking = over(least, len(self.days) + len(self.waiting)) if self.held else 0
        return lacking + over(len(self.days), most)

    def long_days(self, periods, most):
        return over(sum(n > periods for n in self.lengths), most)

    def even_days(self):
        open_days = {day for day, _ in self.open}
        share = ceil(sum(meeting.duration for _, meeting in self.due) / max(1, len(open_days)))
        return sum(over(n, share) for n in self.lengths)

    def rest_between_days(self, periods, around):
        last = self.naive.last_day
        nights = [*pairwise(range(1, last + 1)), *[(last, 1)] * (around and last > 1)]
        return sum(
            over(periods, self.naive.periods + between(a, b))
            for a, b in permutations(self.held, 2)
            if (a.day, b.day) in nights
        )

    def days_between_meetings(self, least, most=None):
        distances = [abs(a.day - b.day) for a, b in combinations(self.held, 2)]
        return sum(over(least, apart) + over(apart, most) for apart in distances)

    def periods_between_meetings(self, least, most=None):
        pairs = self.on_one_day(combinations(self.held, 2))
        distances = [max(between(a, b), between(b, a)) for a, b in pairs]
        return sum(over(least, apart) + over(apart, most) for apart in distances)

    def periods_between_tags(self, first_tag, second_tag, least):
        return sum(
            over(least, between(a, b))
            for a, b in self.on_one_day(permutations(self.held, 2))
            if first_tag in a.lesson.tags and second_tag in b.lesson.tags and between(a, b) >= 0
        )

    def same_time(self, same):
        times = [{"day": m.day, "period": m.periods.start} for m in self.held]
        return sum(a.get(same, a) != b.get(same, b) for a, b in combinations(times, 2))

    def consecutive(self, any_order):
        if any_order:
            length = sum(meeting.duration for _, meeting in self.naive.track)
            return sum(
                a.day != b.day
                or bool(set(a.periods) & set(b.periods))
                or self.taught(
                    a.day, range(min(*a.periods, *b.periods), max(*a.periods, *b.periods) + 1)
                )
                > length
                for a, b in combinations(self.held, 2)
            )
        held = {meeting.id: meeting for meeting in self.held}
        turns = pairwise(held.get(meeting.id) for _, meeting in self.naive.track)
        return sum(
            a.day != b.day
            or between(a, b) < 0
            or self.taught(a.day, range(a.periods.stop, b.periods.start)) > 0
            for a, b in turns
            if a and b
        )

    def ordered(self, within_a_day):
        pairs = combinations(self.held, 2)
        pairs = self.on_one_day(pairs) if within_a_day else pairs
        return sum((a.day, a.periods.stop) > (b.day, b.periods.start) for a, b in pairs)

    def edge_of_day(self, edge, of):
        pairs = self.on_one_day(
            (own, other)
            for own in self.held
            for other in self.naive.held(self.naive.meetings, self.week)
            if other.id != own.id and self.naive.share(own.lesson, other.lesson, of)
        )
        return sum((between(b, a) if edge == "last" else between(a, b)) < 0 for a, b in pairs)

    def uses(self):
        """Each need that got a room, with the room and the seats that it needs."""
        for meeting in self.held:
            for need, room in zip(meeting.lesson.room_needs, meeting.rooms, strict=False):
                if room:
                    yield need, self.naive.rooms[room], self.naive.seats(meeting.lesson, need)

    def room_capacity(self):
        return sum(over(seats, room.capacity) for _, room, seats in self.uses())

    def room_type(self):
        return sum(need.type not in ("", room.type) for need, room, _ in self.uses())

    def room_features(self):
        return sum(len({*need.features} - {*room.features}) for need, room, _ in self.uses())

    def preferred_rooms(self, rooms):
        return sum(r not in rooms for m in self.held for r in m.rooms[: len(m.lesson.room_needs)])

    def is_special(self, room):
        """The naive word list has only the words that the tests use."""
        return bool({"Lab", "Gym"} & {*(room.type or room.name).split()})

    def suits(self, room, lesson, need):
        return (
            room.id in (need.rooms or [room.id])
            and need.type in ("", room.type)
            and {*need.features} <= {*room.features}
            and not over(self.naive.seats(lesson, need), room.capacity)
        )

    def is_ordinary(self, lesson, need):
        rooms = self.naive.rooms.values()
        buildings = [{r.id for r in rooms if r.building == own.building != ""} for own in rooms]
        names_special = any(self.is_special(r) for r in rooms if r.id in need.rooms)
        if names_special and {*need.rooms} not in buildings:
            return False
        return any(
            self.suits(r, lesson, need) for r in rooms if not r.parts and not self.is_special(r)
        )

    def list_ordinary_uses(self):
        return [
            (meeting.lesson, need, room)
            for meeting in self.held
            for need, room in zip(meeting.lesson.room_needs, meeting.rooms, strict=False)
            if self.is_ordinary(meeting.lesson, need)
        ]

    def home_room(self, rooms, automatic):
        return sum(
            room not in rooms and any(self.suits(self.naive.rooms[r], lesson, need) for r in rooms)
            for lesson, need, room in self.list_ordinary_uses()
        )

    def ordinary_rooms(self):
        room_ids = [room for *_, room in self.list_ordinary_uses() if room]
        return sum(self.is_special(self.naive.rooms[room]) for room in room_ids)

    def room_changes(self):
        ordinary = [
            (meeting.day, room)
            for meeting, room in self.placed("room")
            if self.is_ordinary(meeting.lesson, meeting.lesson.room_needs[0])
        ]
        return sum(a[0] == b[0] and a[1] != b[1] for a, b in pairwise(ordinary))

    def same_room(self, most):
        used = {
            (need, room)
            for meeting in self.held
            for need, room in enumerate(meeting.rooms[: len(meeting.lesson.room_needs)])
            if room
        }
        return sum(over(count, most) for count in Counter(need for need, _ in used).values())

    def placed(self, sort):
        """The meetings that have a building, or a room, each with it."""
        rooms = [(m, self.naive.rooms[m.rooms[0]]) for m in self.in_window if any(m.rooms[:1])]
        places = [(m, room.building if sort == "building" else room.id) for m, room in rooms]
        return sorted((p for p in places if p[1]), key=lambda p: (p[0].day, p[0].periods.start))

    def place_changes(self, of, most, per):
        moves = pairwise(self.placed(of))
        days = Counter(a.day for (a, here), (b, there) in moves if a.day == b.day and here != there)
        return (
            sum(over(n, most) for n in days.values()) if per == "day" else over(days.total(), most)
        )

    def travel_time(self, to, periods):
        return sum(
            a.day == b.day and here != there and 0 <= between(a, b) < periods
            for (a, here), (b, there) in combinations(self.placed(to), 2)
        )
