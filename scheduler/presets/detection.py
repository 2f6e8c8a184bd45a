"""Chooses a problem's default preset from the lessons of its classes."""

from collections import defaultdict
from collections.abc import Callable
from statistics import median

from scheduler.presets.definitions import PresetName
from scheduler.problem import Index, Problem
from scheduler.problem.classes import find_classes, get_weekly_periods
from scheduler.problem.index import Sitting

FULL_OCCUPANCY, HALF_OCCUPANCY = 0.8, 0.5  # of a week's teaching periods
MIN_JOINT_SHARE = 0.3  # this and the following are shares of all classes' periods
MIN_MULTI_KIND_SHARE = 0.5
MIN_LONG_SHARE = 0.7
MIN_FREQUENT_SHARE = 0.3
FREQUENT_MEETING_COUNT = 3  # in a week


def detect_preset(problem: Problem) -> PresetName:
    """Return "school" or "university".

    Classes that are nearly full all week are a school's. Otherwise joint lectures, courses of
    several kinds, or mostly long meetings indicate a university. Without those, it is a school if
    its classes are half full or have subjects that meet on most days.
    """
    index = Index(problem)
    classes = find_classes(index)
    slot_count = sum(mask.bit_count() for mask in index.teaching)
    if not classes or not slot_count:
        return "university"
    occupancy = median(school_class.weekly_periods for school_class in classes) / slot_count
    if occupancy >= FULL_OCCUPANCY:
        return "school"

    sittings = [
        index.sittings[number] for school_class in classes for number in school_class.meetings
    ]
    class_counts: dict[str, int] = defaultdict(int)
    for school_class in classes:
        for number in school_class.meetings:
            class_counts[index.sittings[number].meeting.id] += 1
    course_kinds = defaultdict(set)
    for lesson in problem.lessons:
        course_kinds[lesson.course].add(lesson.kind)

    def get_share(predicate: Callable[[Sitting], bool]) -> float:
        periods = [get_weekly_periods(index, sitting) for sitting in sittings]
        matching = (n for n, sitting in zip(periods, sittings, strict=True) if predicate(sitting))
        return sum(matching) / sum(periods)

    if (
        get_share(lambda item: class_counts[item.meeting.id] > 1) >= MIN_JOINT_SHARE
        or get_share(lambda item: len(course_kinds[item.lesson.course]) > 1) >= MIN_MULTI_KIND_SHARE
        or get_share(lambda item: item.meeting.duration > 1) >= MIN_LONG_SHARE
    ):
        return "university"
    frequent_share = get_share(lambda item: len(item.lesson.meetings) >= FREQUENT_MEETING_COUNT)
    is_school = occupancy >= HALF_OCCUPANCY or frequent_share >= MIN_FREQUENT_SHARE
    return "school" if is_school else "university"
