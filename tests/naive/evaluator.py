"""Whom each rule covers, and how its weeks add up."""

from collections import Counter, namedtuple
from itertools import product, zip_longest
from math import ceil

from scheduler import Rule
from scheduler.weeks import week_choices, week_numbers
from tests.naive.counting import Counting, slots

Held = namedtuple("Held", "id lesson day periods rooms")
Verdict = namedtuple("Verdict", "unplaced hard soft")
ROOM_KINDS = ("room_capacity", "room_type", "room_features")
TIME_KINDS = ("unavailable", "preferred_times")
OF_SINGLE_MEETINGS = (*TIME_KINDS, "preferred_starts", "lock", "preferred_rooms", "edge_of_day")
OF_SINGLE_MEETINGS += ("no_meetings", "home_room", "ordinary_rooms")
OF_ALL_TOGETHER = ("not_overlapping", "at_once", "occupied_slots")


def evaluate(problem, placements):
    return Naive(problem, placements).verdict()


class Naive:
    def __init__(self, problem, placements):
        self.problem = problem
        self.placed = {placement.meeting: placement for placement in placements}
        self.meetings = self.of(problem.lessons)
        self.rules = [rule for rule in problem.rules if rule.active]
        self.weeks = range(1, problem.weeks + 1)
        self.last_day = max(slot.day for slot in problem.time_slots)
        self.periods = max(slot.period for slot in problem.time_slots)
        self.teaching = {(s.day, s.period) for s in problem.time_slots if not s.is_break}
        self.rooms = {room.id: room for room in problem.rooms}
        self.groups = {group.id: group for group in problem.groups}
        roots = [group.id for group in problem.groups if not group.parents]
        self.students = {root: self.kinds_of_student(root) for root in roots}
        self.personal_rules = [
            (
                rule,
                {own[0] for s in self.subjects(rule.covers, rule.only, rule.exempt) for own in s},
            )
            for rule in self.rules
            if rule.covers in ("teachers", "groups") and not rule.tag
        ]

    def kinds_of_student(self, group):
        """Each as the set of groups that the student is in."""
        splits = {}
        for part in self.problem.groups:
            if group in part.parents:
                splits.setdefault(part.split, []).extend(self.kinds_of_student(part.id))
        return [frozenset({group}).union(*parts) for parts in product(*splits.values())]

    def share(self, one, other, through):
        if through == "teachers":
            return set(one.teachers) & set(other.teachers)
        students = (student for kinds in self.students.values() for student in kinds)
        return any(
            student & set(one.groups) and student & set(other.groups) for student in students
        )

    def week_list(self, text):
        return {
            w for choice in week_choices(text, self.problem.weeks) for w in week_numbers(choice)
        }

    def held(self, meetings, week):
        for lesson, meeting in meetings:
            at = self.placed.get(meeting.id)
            if at and week in self.week_list(at.weeks or meeting.weeks):
                periods = range(at.period, at.period + meeting.duration)
                yield Held(meeting.id, lesson, at.day, periods, at.rooms)

    def of(self, lessons):
        return [(x, meeting) for x in lessons for meeting in x.meetings if meeting.active]

    def subjects(self, covers, only=(), exempt=(), whole_courses=False):
        """For each subject, a list of tracks: (person, meetings, share)."""
        lessons = self.problem.lessons
        everyone = self.students if covers == "groups" else getattr(self.problem, covers, ())
        for key in only or [getattr(record, "id", record) for record in everyone]:
            if covers == "groups":
                own = [s for kinds in self.students.values() for s in kinds if key in s]
                yield [
                    (
                        student,
                        self.of([x for x in lessons if student & set(x.groups)]),
                        1 / len(own),
                    )
                    for student in own
                    if not student & set(exempt)
                ]
            elif key in exempt:
                continue
            elif covers == "teachers":
                yield [(key, self.of([x for x in lessons if key in x.teachers]), 1)]
            elif covers == "lessons":
                yield [(None, self.of([x for x in lessons if x.id == key]), 1)]
            elif covers == "meetings":
                yield [(None, [(x, m) for x, m in self.meetings if m.id == key], 1)]
            elif covers == "rooms":
                yield [(key, self.meetings, 1)]
            elif whole_courses:
                yield [(None, self.of([x]), 1) for x in lessons if x.course == key]
            else:
                yield self.course_tracks([x for x in lessons if x.course == key])

    def course_tracks(self, lessons):
        mixes = set()
        for kinds in self.students.values():
            attended = [tuple(self.of([x for x in lessons if s & set(x.groups)])) for s in kinds]
            attended = [own for own in attended if own]
            mixes.add(frozenset((own, n / len(attended)) for own, n in Counter(attended).items()))
        alone = [(None, self.of([x]), 1) for x in lessons if not x.groups]
        return alone + [(None, own, share) for mix in mixes for own, share in mix]

    def covered(self, rule):
        whole_courses = rule.kind in (*OF_SINGLE_MEETINGS, *OF_ALL_TOGETHER)
        subjects = [
            [
                (person, [(x, m) for x, m in meetings if rule.tag in ("", *x.tags)], share)
                for person, meetings, share in tracks
            ]
            for tracks in self.subjects(rule.covers, rule.only, rule.exempt, whole_courses)
        ]
        lists = [meetings for tracks in subjects for _, meetings, _ in tracks]
        is_one_set = rule.covers == "meetings" and rule.kind not in OF_SINGLE_MEETINGS
        if is_one_set or rule.kind in OF_ALL_TOGETHER:
            return [[(None, [meeting for meetings in lists for meeting in meetings], 1)]]
        if rule.kind == "same_time":
            return [[(None, list(filter(None, step)), 1) for step in zip_longest(*lists)]]
        return subjects

    def verdict(self):
        hard = soft = 0
        combined = [room.id for room in self.problem.rooms if room.parts]
        for covers in ("teachers", "groups", "rooms", "lessons"):
            for tracks in self.subjects(covers, exempt=combined):
                hard += self.worst(covers, tracks, self.weeks, clashes)
        for lesson, tracks in zip(self.problem.lessons, self.subjects("lessons"), strict=True):
            for measure in (self.off_hours, self.unlisted_rooms):
                hard += self.worst("lessons", tracks, self.weeks, measure)
            for kind in ROOM_KINDS:
                weeks = set(self.weeks) - self.weeks_ruled(kind, lesson)
                implied = self.measure(Rule(kind=kind, covers="lessons"))
                hard += self.worst("lessons", tracks, weeks, implied)
        for rule in self.rules:
            measure, weeks = self.measure(rule), self.week_list(rule.weeks)
            for tracks in self.covered(rule):
                if rule.weight is None:
                    hard += self.worst(rule.covers, tracks, weeks, measure)
                    continue
                for track, week in product(tracks, weeks):
                    units = self.units(rule.covers, track, week, measure)
                    soft += rule.weight * track[2] * units / len(self.weeks)
        return Verdict(sum(m.id not in self.placed for _, m in self.meetings), hard, soft)

    def weeks_ruled(self, kind, lesson):
        return {
            week
            for rule in self.rules
            if rule.kind == kind and lesson.id in (rule.only or [lesson.id])
            if lesson.id not in rule.exempt and rule.tag in ("", *lesson.tags)
            for week in self.week_list(rule.weeks)
        }

    def worst(self, covers, tracks, weeks, measure):
        return max((self.units(covers, t, w, measure) for t in tracks for w in weeks), default=0)

    def units(self, covers, track, week, measure):
        person, self.track, _ = track
        held = list(self.held(self.track, week))
        if covers == "rooms":
            held = [meeting for meeting in held for room in meeting.rooms if room == person]
        return measure(held, person, week)

    def measure(self, rule):
        def units(held, person, week):
            due = [(x, m) for x, m in self.track if week in self.week_list(m.weeks)]
            counting = Counting(self, rule, person, due, held, week)
            return getattr(counting, rule.kind)(**rule.parameters)

        return units

    def off_hours(self, held, *_):
        return sum(slot not in self.teaching for slot in slots(held))

    def unlisted_rooms(self, held, *_):
        count = 0
        plain = [room.id for room in self.problem.rooms if not room.parts]
        for meeting in (meeting for meeting in held if meeting.rooms):
            lists = [[*(n.rooms or plain), *[""] * n.optional] for n in meeting.lesson.room_needs]
            lists += self.rooms[meeting.rooms[0]].parts if meeting.rooms[0] else ()
            count += sum(room not in own for room, own in zip(meeting.rooms, lists, strict=True))
        return count

    def seats(self, lesson, need):
        if need.seats is not None:
            return need.seats
        students = lesson.students
        if students is None:
            students = sum(self.groups[group].size for group in lesson.groups)
        stated = [n.seats for n in lesson.room_needs if n.seats is not None]
        return ceil(max(0, students - sum(stated)) / (len(lesson.room_needs) - len(stated)))

    def own_rules(self, person, week, kinds):
        for rule, people in self.personal_rules:
            if rule.kind in kinds and person in people and week in self.week_list(rule.weeks):
                yield rule

    def open_slots(self, person, week):
        closed = set()
        for rule in self.own_rules(person, week, TIME_KINDS):
            if rule.weight is None:
                named = set(map(tuple, rule.parameters["slots"]))
                closed |= named if rule.kind == "unavailable" else self.teaching - named
        return self.teaching - closed

    def lunch(self, person, week):
        for rule in self.own_rules(person, week, ["lunch_break"]):
            return range(rule.first_period, rule.last_period + 1), rule.parameters["periods"]
        return (), 0


def clashes(held, *_):
    return len(slots(held)) - len(set(slots(held)))
