"""FET's files. `fet-cl` 6.8.5 gives toy.xml the same total as is counted here."""

import re

import pytest

from scheduler import InputError, read_placements, read_problem, score, solve, write_timetable
from scheduler.basics import Unsupported
from scheduler.formats import WRITERS, native, parse_problem
from scheduler.problem import Index
from tests.engine.building import lesson, problem
from tests.paths import FILES

TOY = (FILES / "toy.fet").read_text(encoding="utf-8")
# Two Maths on Monday; both halves of 7a have three periods that day; one Art has no studio.
TOY_COST = 0.95 + 2 * 0.5 + 0.8
# None can be avoided: Ada has two days, 7a has seven periods, and the Art lessons run together.


def read(text, encoding="utf-8", **options):
    return parse_problem("toy.fet", text.encode(encoding), **options)


def constraint(name, weight=100, active="true", **fields):
    lists = {tag: value if isinstance(value, list) else [value] for tag, value in fields.items()}
    body = "".join(f"<{tag}>{value}</{tag}>" for tag, values in lists.items() for value in values)
    head = f"<Weight_Percentage>{weight}</Weight_Percentage><Active>{active}</Active>"
    return f"<Constraint{name}>{head}{body}</Constraint{name}>"


def toy_with(*constraints):
    return TOY.replace(
        "</Space_Constraints_List>", "\n".join(constraints) + "</Space_Constraints_List>"
    )


def score_toy(term):
    return score(term, read_placements(FILES / "toy.xml", term))


def times(*slots):
    return [f"<Day>{day}</Day><Hour>{hour}</Hour>" for day, hour in slots]


def test_names_splits_virtual_rooms_locks_and_inactive_items_survive():
    term = read(TOY)
    assert (term.name, term.day_names[0], term.period_names[3]) == (
        "Harbour School",
        "Sunday",
        "Lunch",
    )
    assert [(s.day, s.period) for s in term.time_slots if s.is_break] == [(1, 4), (2, 4), (3, 4)]
    assert {group.name: group.parents for group in term.groups}["7a1"] == ("7a",)
    assert term.rooms[-1].parts == (("Gym", "Field"), ("Gym",))
    meetings = [[(m.code, m.duration, m.active) for m in x.meetings] for x in term.lessons[:2]]
    assert meetings == [
        [("1", 2, True), ("2", 1, True), ("3", 1, True)],
        [("4", 1, True), ("5", 1, False)],
    ]
    sentences = {rule.sentence(Index(term).wording): rule.active for rule in term.rules}
    assert sentences["Sport for 7 must stay at Tuesday period 1."]
    assert sentences["Maths for 7a must meet in 101."]
    assert sentences["Maths for 7a and Maths for 7b should meet on different days."]
    assert sentences["Every teacher must have no gaps."] is False
    assert native.read_problem(native.write_problem(term)).model_dump() == term.model_dump()


def test_a_timetable_costs_what_fet_says():
    result = score_toy(read(TOY))
    assert (result.complete, result.meetings, result.soft) == (True, 7, pytest.approx(TOY_COST))


def test_a_solved_file_is_written_and_read_back(tmp_path):
    term = read_problem(FILES / "toy.fet")
    timetable = solve(term, generations=4)
    assert (timetable.score.complete, timetable.score.soft) == (True, pytest.approx(TOY_COST))
    write_timetable(tmp_path / "out.xml", timetable)
    again = read_placements(tmp_path / "out.xml", term)
    assert [p.rooms for p in again if p.meeting == "6"] == [("Sports", "Field", "Gym")]
    assert score(term, again) == timetable.score


MONDAY = times(("Monday", "8:00"), ("Monday", "9:00"))
UNITS = [
    ("TeacherMaxDaysPerWeek", {"Teacher_Name": "Ada", "Max_Days_Per_Week": 1}, 1),
    ("TeachersMinDaysPerWeek", {"Minimum_Days_Per_Week": 2}, 1),
    ("TeachersMaxHoursDaily", {"Maximum_Hours_Daily": 1}, 3),
    (
        "TeachersActivityTagMaxHoursDaily",
        {"Activity_Tag_Name": "loud", "Maximum_Hours_Daily": 1},
        1,
    ),
    ("StudentsSetMaxHoursContinuously", {"Students": "7a", "Maximum_Hours_Continuously": 1}, 6),
    ("StudentsSetMinHoursDaily", {"Students": "7b", "Minimum_Hours_Daily": 1}, 1),
    ("StudentsEarlyMaxBeginningsAtSecondHour", {"Max_Beginnings_At_Second_Hour": 0}, 1),
    ("TeachersMaxSpanPerDay", {"Max_Span": 2}, 1),
    ("TeachersMinRestingHours", {"Minimum_Resting_Hours": 3, "Circular": "false"}, 2),
    ("TeachersMaxRoomChangesPerDay", {"Max_Room_Changes_Per_Day": 0}, 0),
    ("StudentsMinGapsBetweenRoomChanges", {"Min_Gaps_Between_Room_Changes": 1}, 1),
    (
        "TeachersIntervalMaxDaysPerWeek",
        {"Interval_Start_Hour": "9:00", "Interval_End_Hour": "10:00", "Max_Days_Per_Week": 0},
        3,
    ),
    ("ActivitiesPreferredTimeSlots", {"Students_Name": "7a1", "Preferred_Time_Slot": MONDAY}, 5),
    (
        "ActivitiesPreferredStartingTimes",
        {"Subject": "Maths", "Preferred_Starting_Time": MONDAY},
        2,
    ),
    (
        "SubactivitiesPreferredStartingTimes",
        {"Component_Number": 1, "Teacher_Name": "Ada", "Preferred_Starting_Time": MONDAY},
        2,
    ),
    ("ActivityEndsStudentsDay", {"Activity_Id": 3}, 2),
    ("MaxDaysBetweenActivities", {"Activity_Id": [1, 6], "MaxDays": 1}, 1),
    ("MinGapsBetweenActivities", {"Activity_Id": [2, 7], "MinGaps": 3}, 2),
    ("ActivitiesSameStartingHour", {"Activity_Id": [1, 2, 3]}, 2),
    ("ActivitiesNotOverlapping", {"Activity_Id": [7, 8]}, 1),
    ("TwoActivitiesConsecutive", {"First_Activity_Id": 3, "Second_Activity_Id": 2}, 1),
    ("TwoActivitiesGrouped", {"First_Activity_Id": 3, "Second_Activity_Id": 2}, 0),
    ("TwoActivitiesOrdered", {"First_Activity_Id": 6, "Second_Activity_Id": 1}, 1),
    (
        "ActivitiesOccupyMaxTimeSlotsFromSelection",
        {
            "Activity_Id": [2, 3],
            "Selected_Time_Slot": MONDAY,
            "Max_Number_of_Occupied_Time_Slots": 1,
        },
        1,
    ),
    ("ActivitiesSameRoomIfConsecutive", {"Activity_Id": [3, 7, 8]}, 1),
    (
        "ActivitiesOccupyMaxDifferentRooms",
        {"Activity_Id": [1, 7, 8], "Max_Number_of_Different_Rooms": 1},
        1,
    ),
    ("RoomNotAvailableTimes", {"Room": "101", "Not_Available_Time": MONDAY}, 2),
    ("TeacherHomeRoom", {"Teacher": "Mei", "Room": "101"}, 0),  # the preferred studio does too
]


@pytest.mark.parametrize(("name", "fields", "units"), UNITS, ids=[name for name, *_ in UNITS])
def test_a_soft_constraint_adds_its_units(name, fields, units):
    result = score_toy(read(toy_with(constraint(name, 10, **fields))))
    assert (result.hard, result.soft) == (0, pytest.approx(TOY_COST + 0.1 * units))


def test_min_days_keeps_its_hard_side_effects_at_weight_0():
    fields = {"Activity_Id": [2, 3, 7], "MinDays": 1}
    assert score_toy(read(toy_with(constraint("MinDaysBetweenActivities", 0, **fields)))).hard == 1
    fields = {"Activity_Id": [2, 7], "MinDays": 1, "Consecutive_If_Same_Day": "true"}
    assert score_toy(read(toy_with(constraint("MinDaysBetweenActivities", 0, **fields)))).hard == 1


def test_an_exact_repeat_costs_once():
    repeated = constraint("MinDaysBetweenActivities", 10, Activity_Id=[2, 3], MinDays=1)
    assert score_toy(read(toy_with(repeated, repeated))).soft == pytest.approx(TOY_COST + 0.1)


def test_a_lock_on_real_rooms_keeps_their_virtual_room():
    lock = constraint(
        "ActivityPreferredRoom", Activity_Id=4, Room="Sports", Real_Room=["Gym", "Field"]
    )
    term = read(toy_with(lock))
    assert term.lessons[1].room_needs[0].rooms == ("Sports",)
    rooms = {p.meeting: p.rooms for p in solve(term, generations=1).placements}
    assert rooms["4"] == ("Sports", "Field", "Gym")


def test_a_hard_preferred_room_sets_a_home_room_aside():
    term = read(toy_with(constraint("ActivityPreferredRoom", Activity_Id=2, Room="Gym")))
    rooms = {p.meeting: p.rooms for p in solve(term, generations=1).placements}
    assert (rooms["2"], rooms["3"], rooms["4"]) == (("Gym",), ("101",), ())


@pytest.mark.parametrize(
    "respell",
    [
        lambda text: re.sub(r"Preferred_(Day|Hour)>", r"\1>", text).replace('"6.8.5"', '"7.5.5"'),
        lambda text: text.replace("<Mode>Official</Mode>", "").replace('"6.8.5"', '"5.41.0"'),
        lambda text: "\ufeff" + text.replace("\n", "\r\n").replace("<Year>", "<!-- x --><Year>"),
        lambda text: text.replace(">true<", ">yes<").replace(">false<", "> FALSE <"),
    ],
)
def test_other_versions_and_spellings_give_the_same_term(respell):
    assert read(respell(TOY)) == read(TOY)


def test_the_encoding_that_a_file_declares_is_used():
    assert read(TOY.replace("UTF-8", "ISO-8859-1"), "latin-1") == read(TOY)


@pytest.mark.parametrize(
    ("text", "item"),
    [
        (TOY.replace("Official", "Terms"), "the mode Terms"),
        (
            TOY.replace("<Mode>Official</Mode>", "").replace("6.8.5", "5.44.0-ma9"),
            "the mode 5.44.0-ma9",
        ),
        (toy_with(constraint("ActivitiesMaxHourlySpan")), r"ActivitiesMaxHourlySpan \(line \d+\)"),
        (
            toy_with(constraint("TeachersMaxGapsPerDay", Max_Gaps=1, Count_Only="true")),
            "TeachersMaxGapsPerDay with Count_Only",
        ),
    ],
    ids=["mode", "custom version", "constraint", "field"],
)
def test_what_cannot_be_honoured_is_listed_and_can_be_left_out(text, item):
    with pytest.raises(Unsupported, match=item):
        read(text)
    term = read(text, skip_unsupported=True)
    assert re.match(f"Left out, since Termweave cannot honour them: {item}", term.notes)
    assert term.rules == read(TOY).rules


def test_an_inactive_unknown_constraint_is_only_noted():
    term = read(toy_with(constraint("ActivitiesMaxHourlySpan", active="false")))
    assert "inactive and have no equivalent: ActivitiesMaxHourlySpan" in term.notes


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("<Teacher>Mei", "<Teacher>May", "There is no teacher “May”."),
        ("<Duration>2", "<Duration>two", "<Duration> must be a whole number"),
        ("<Duration>2", "<Duration>0", "duration: Input should be greater"),
        ("<Id>8<", "<Id>7<", "Two activities have the id 7."),
        ("<Activity_Id>8<", "<Activity_Id>80<", "There is no activity “80”."),
        ("<Preferred_Day>Tuesday", "<Preferred_Day>Friday", "There is no day “Friday”."),
        ("<Weight_Percentage>50", "<Weight_Percentage>150", "must be from 0 to 100"),
        ("<Maximum_Hours_Daily>2</Maximum_Hours_Daily>", "", "has no <Maximum_Hours_Daily>"),
        ("<Name>Mei<", "<Name>Ada<", "have the name “Ada”"),
        ("Art &amp; Craft", "Art & Craft", "This is not valid XML"),
    ],
)
def test_a_fault_is_named_with_its_line(old, new, cause):
    line = TOY[: TOY.index(old)].count("\n") + 1
    with pytest.raises(InputError, match=f"toy.fet: line {line}: .*{re.escape(cause)}"):
        read(TOY.replace(old, new, 1))


def test_entities_are_refused():
    text = TOY.replace("<fet ", '<!DOCTYPE fet [<!ENTITY a "Ada">]><fet ').replace(">Ada<", ">&a;<")
    with pytest.raises(InputError, match="entities"):
        read(text)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("<Id>4<", "<Id>5<", "no active activity 5"),
        ("<Id>4<", "<Id>3<", "placed twice"),
        ("<Room>Studio", "<Room>Attic", "no room “Attic”"),
        ("<Real_Room>Gym</Real_Room>", "", "needs 3 rooms, not 2"),
    ],
)
def test_a_faulty_timetable_is_refused(old, new, cause, tmp_path):
    file = tmp_path / "toy.xml"
    file.write_text((FILES / "toy.xml").read_text().replace(old, new))
    with pytest.raises(InputError, match=rf"line \d+: .*{cause}"):
        read_placements(file, read(TOY))


def test_a_term_with_weeks_does_not_fit_the_format():
    with pytest.raises(InputError, match="every week"):
        WRITERS["xml"].check_fits(Index(problem(lesson("Optics", meetings=[{"weeks": "odd"}]))))
