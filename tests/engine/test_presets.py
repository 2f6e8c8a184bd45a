"""Detecting and applying presets, and the timetables that they give."""

import pytest

from benchmarks.presets import FigureCounter
from scheduler import InputError, Rule, score, solve, standard_rules
from scheduler.demo import generate_school, invent_faculty
from scheduler.indicators import measure_indicators
from scheduler.presets import PRESET_NAMES, apply_preset, detect_preset, get_applied_preset
from scheduler.presets.room_report import find_unrequested_rooms, list_classes_without_home
from scheduler.rules.home_rooms import with_home_rooms
from scheduler.rules.room_catalog import RoomCatalog, classify_text
from scheduler.study import Study
from tests.engine.building import at, lesson, problem, rule


def build_lesson(course, *groups, meetings=(1, 1, 1, 1), need=None, **fields):
    key = f"{course} {' '.join(groups)}"
    return lesson(
        course, id=key, groups=groups, meetings=meetings, room_needs=[need or {}], **fields
    )


def build_school(*lessons, **fields):
    return problem(*lessons, periods=8, **{"rules": standard_rules(), **fields})


def replace_rules(term, rules):
    return term.model_copy(update={"rules": tuple(rules)})


def get_home_rooms(term):
    return {item.only[0]: item.rooms[0] for item in term.rules if item.kind == "home_room"}


@pytest.mark.parametrize("seed", range(3))
def test_generated_terms_are_detected(seed):
    assert detect_preset(generate_school(8, seed)) == "school"
    assert detect_preset(invent_faculty(120, seed).problem) == "university"


@pytest.mark.parametrize(
    ("groups", "meetings", "course_count", "expected"),
    [
        (["7a"], [1, 1, 1, 1], 3, "school"),
        (["7a"], [1, 1], 11, "school"),
        (["7a"], [2, 2], 9, "school"),
        (["CS1"], [1, 1], 5, "university"),
        (["CS1"], [2, 2], 6, "university"),
        (["CS1", "CS2"], [1, 1, 1], 8, "university"),
        ([], [1, 1, 1], 8, "university"),
    ],
)
def test_detection_uses_occupancy_and_lesson_shape(groups, meetings, course_count, expected):
    lessons = [build_lesson(f"C{n}", *groups, meetings=meetings) for n in range(course_count)]
    assert detect_preset(build_school(*lessons)) == expected


@pytest.mark.parametrize("first", PRESET_NAMES)
@pytest.mark.parametrize("second", PRESET_NAMES)
def test_a_preset_replaces_the_previous_one_and_is_idempotent(first, second):
    school = generate_school(6)
    result = apply_preset(apply_preset(school, first), second)
    assert sorted(map(repr, result.rules)) == sorted(map(repr, apply_preset(school, second).rules))
    assert apply_preset(result, second).rules == result.rules
    assert get_applied_preset(result.rules) == (None if second == "none" else second)


def test_none_keeps_the_hard_room_rules_and_the_users_rules():
    school = generate_school(6)
    user_rules = with_home_rooms(school.rules[len(standard_rules()) :], {"7a": ["R103"]})
    school = replace_rules(school, [*standard_rules(), *user_rules])
    result = apply_preset(apply_preset(school, "school"), "none")
    assert list(result.rules) == [*standard_rules()[:3], *user_rules]


def test_an_edited_rule_overrides_its_counterpart_but_a_maximum_does_not_override_a_minimum():
    edited = [rule("gaps", "groups"), rule("periods_a_day", "teachers", most=6)]
    rules = apply_preset(build_school(build_lesson("Maths", "7a"), rules=edited), "school").rules
    assert [r.weight for r in rules if (r.kind, r.covers) == ("gaps", "groups")] == [None]
    assert sum(item.kind == "periods_a_day" for item in rules) == 2


def test_an_unknown_preset_is_refused():
    with pytest.raises(InputError, match="not “college”"):
        apply_preset(generate_school(1), "college")


def test_with_home_rooms_keeps_the_index_and_weight_of_a_rule():
    existing = Rule(**rule("home_room", "groups", "7a", weight=9, rooms=["A", "B"]))
    rules = [existing, *standard_rules()]
    assert with_home_rooms(rules, {"7a": ["B", "A"]}) == rules
    assert with_home_rooms(rules, {"7a": []}) == rules[1:]
    replaced, *_, added = with_home_rooms(rules, {"7a": ["C"], "7b": ["A"]})
    assert (replaced.rooms, replaced.weight) == (("C",), 9)
    assert (added.only, added.rooms) == (("7b",), ("A",))


def test_a_given_home_room_displaces_a_chosen_one():
    lessons = [build_lesson("Maths", name) for name in ("7a", "7b")]
    school = apply_preset(build_school(*lessons, rooms=["A", "B", "C"]), "school")
    assert get_home_rooms(school) == {"7a": "A", "7b": "B"}
    school = replace_rules(school, with_home_rooms(school.rules, {"7b": ["A"]}))
    assert get_home_rooms(apply_preset(school, "school")) == {"7a": "B", "7b": "A"}


def test_scarce_home_rooms_go_to_the_busiest_classes_by_capacity():
    school = build_school(
        build_lesson("Maths", "5a", meetings=[1]),
        build_lesson("Maths", "6a"),
        build_lesson("Maths", "7a"),
        groups=[{"name": "5a", "size": 20}, {"name": "6a", "size": 20}, {"name": "7a", "size": 30}],
        rooms=[{"name": "Large", "capacity": 30}, {"name": "Small", "capacity": 20}, "Gym"],
    )
    school = apply_preset(school, "school")
    assert get_home_rooms(school) == {"6a": "Small", "7a": "Large"}
    assert list_classes_without_home(school) == ["5a"]
    assert find_unrequested_rooms(school) == ["Gym"]


def test_home_rooms_go_to_classes_and_not_to_years_or_halves():
    school = build_school(
        build_lesson("Assembly", "7", meetings=[1]),
        *(build_lesson("Maths", name) for name in ("7a", "7b")),
        *(build_lesson("French", name, meetings=[1]) for name in ("7a1", "7a2")),
        groups=[
            "7",
            *({"name": name, "parents": [name[:-1]]} for name in ("7a", "7b", "7a1", "7a2")),
        ],
        rooms=list("ABCDE"),
    )
    result = apply_preset(school, "school")
    assert set(get_home_rooms(result)) == {"7a", "7b"}
    assert apply_preset(result, "school").rules == result.rules
    assert apply_preset(result, "none").rules == standard_rules()[:3]
    late_start = [at("Maths 7a", 1, 2, "A")]  # weight 10, 2 classes, 2 of 3 kinds of student
    assert score(result, late_start).soft == pytest.approx(10 * 2 * 2 / 3, abs=0.001)
    study = Study(result)
    assert measure_indicators(study.checks, study.index.spots(late_start))[1].value == 1


def test_a_closed_room_or_one_that_other_lessons_name_is_the_last_choice():
    school = build_school(
        build_lesson("Maths", "7a"),
        build_lesson("Maths", "7b", need={"rooms": ["A"]}),
        rooms=list("ABC"),
        rules=[rule("unavailable", "rooms", "B", slots=[(1, 1)])],
    )
    assert get_home_rooms(apply_preset(school, "school")) == {"7a": "C"}


def test_a_home_room_is_in_the_building_of_the_class_s_special_lessons():
    school = build_school(
        build_lesson("Maths", "7a"),
        build_lesson("Science", "7a", need={"type": "Lab"}),
        rooms=[
            {"name": "A", "building": "North"},
            {"name": "B", "building": "South"},
            {"name": "C", "building": "South", "type": "Lab"},
        ],
    )
    assert get_home_rooms(apply_preset(school, "school")) == {"7a": "B"}


@pytest.mark.parametrize(
    "name",
    "Gym|LAB2|Sports Hall|体育馆|物理实验室|Спортзал|Комп’ютерний клас|Gimnasio|Laboratorio 1|"
    "Ginásio|Gymnase|Turnhalle|Chemielabor|Sala gimnastyczna|SPOR SALONU|المختبر|Lapangan|"
    "Phòng thí nghiệm".split("|"),
)
def test_special_room_names(name):
    assert classify_text(name) == "special"


@pytest.mark.parametrize(
    "name",
    "R101|Lecture hall|Seminar room|Hörsaal 2|Aula 3|Smart room|Label|Кабинет 12|阶梯教室|"
    "Turner 101".split("|"),
)
def test_ordinary_room_names(name):
    assert classify_text(name) != "special"


def test_a_room_type_takes_precedence_over_its_name():
    rooms = [
        {"name": "Old lab", "type": "Classroom"},
        *({"name": name, "type": "T1"} for name in "AB"),
        {"name": "C", "type": "Pottery"},
    ]
    lessons = [build_lesson(name, "7a", need={"type": name}) for name in ("T1", "Pottery")]
    term = build_school(*lessons, rooms=rooms)
    assert RoomCatalog(term.rooms, term.lessons).special_room_ids == {"C"}


@pytest.mark.parametrize(
    ("need", "expected_units"),
    [
        ({}, 1),
        ({"rooms": ["A", "B", "Hall"]}, 1),
        ({"type": "Gym"}, 0),
        ({"rooms": ["Hall"]}, 0),
        ({"rooms": ["A", "Hall"]}, 0),
        ({"features": ["mats"]}, 0),
        ({"seats": 90}, 0),
    ],
)
def test_only_an_ordinary_lesson_pays_for_a_special_room(need, expected_units):
    term = build_school(
        lesson("PE", groups=["7a"], room_needs=[need]),
        rooms=[
            *({"name": name, "capacity": 30, "building": "Main"} for name in "AB"),
            {"name": "Hall", "type": "Gym", "features": ["mats"], "building": "Main"},
        ],
        rules=[
            rule("ordinary_rooms", "lessons", weight=1),
            rule("home_room", "groups", "7a", weight=1, rooms=["A"]),
        ],
    )
    costs = score(term, [at("PE", 1, 1, "Hall")]).rules
    assert [cost.units for cost in costs] == [expected_units] * 2


@pytest.mark.parametrize("preset", ["school", "university"])
def test_maths_keeps_out_of_the_gym_beside_a_free_classroom(preset):
    school = build_school(
        *(build_lesson(course, name) for course in ("Maths", "Art") for name in ("7a", "7b")),
        rooms=[{"name": "Gym", "capacity": 10}, "Lab 2", "Room 1", "Room 2"],
    )
    placements = solve(apply_preset(school, preset), generations=5).placements
    assert len(placements) == 16
    assert {placement.rooms[0] for placement in placements} <= {"Room 1", "Room 2"}


def test_a_class_stays_in_a_given_home_room_that_is_a_lab():
    rules = with_home_rooms(standard_rules(), {"7a": ["Lab"]})
    school = build_school(build_lesson("Maths", "7a"), rooms=["Room 1", "Lab"], rules=rules)
    placements = solve(apply_preset(school, "school"), generations=5).placements
    assert {placement.rooms for placement in placements} == {("Lab",)}


def test_the_school_preset_meets_its_targets():
    school = generate_school(8, seed=50)
    timetable = solve(apply_preset(school, "school"), generations=20)
    assert timetable.score.complete
    assert FigureCounter(school, timetable.placements).count_figures().meets_targets


def test_indicators_count_a_known_timetable():
    term = build_school(
        lesson("Maths", groups=["7a"], teachers=["Ada"], meetings=[1] * 4, room_needs=[{}]),
        rooms=[{"name": "A", "building": "North"}, {"name": "Gym", "building": "South"}],
    )
    slots = [(1, 1, "A"), (1, 2, "Gym"), (1, 5, "Gym"), (2, 3, "A")]
    study = Study(term)
    spots = study.index.spots(at(f"Maths/{n}", *slot) for n, slot in enumerate(slots, 1))
    measurements = measure_indicators(study.checks, spots)
    assert {item.indicator.name: (item.value, item.total) for item in measurements} == {
        "group_gaps": (2, None),
        "late_starts": (1, 2),
        "uneven_periods": (2, None),
        "room_changes": (1, 2),
        "special_room_meetings": (2, None),
        "group_building_changes": (1, None),
        "single_period_days": (1, None),
        "teacher_gaps": (2, None),
        "teacher_building_changes": (1, None),
    }


def test_a_school_with_a_period_zero_starts_in_period_one():
    lessons = [build_lesson(course, "7a", meetings=(1,) * 5) for course in "ABCD"]
    term = apply_preset(build_school(*lessons, rooms=["R1"], first_period_number=0), "school")
    assert (apply_preset(term, "school"), get_applied_preset(term.rules)) == (term, "school")
    placements = solve(term, generations=20).placements
    assert {placement.period for placement in placements} == {2, 3, 4, 5}
    study = Study(term)
    measurements = measure_indicators(study.checks, study.index.spots(placements))
    assert {item.indicator.name: item.value for item in measurements}["late_starts"] == 0
