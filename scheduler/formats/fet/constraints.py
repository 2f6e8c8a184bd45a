"""FET's constraints on people and on activities, each as rules from the catalogue.

A rule is drafted as one dictionary of its own fields and its parameters.
"""

import re
from collections.abc import Iterator
from typing import Any

from scheduler.formats.fet.lessons import Lessons, Scope, as_meetings, of_course
from scheduler.formats.fet.nodes import Node
from scheduler.formats.fet.school import Activity, School

Draft = dict[str, Any]

PEOPLE = re.compile(r"(Teachers|Teacher|StudentsSet|Students)(ActivityTag)?(\w+)")
TIMES = re.compile(r"(Activity|Activities|Subactivities)Preferred(StartingTimes|TimeSlots)")
EDGE = re.compile(r"(Activity|Activities)(End|Begin)s?(Students|Teachers)Day")
PLACE_CHANGES = re.compile(r"Max(Building|Room)ChangesPer(Day|Week)")
TRAVEL = re.compile(r"MinGapsBetween(Building|Room)Changes")
IN_ORDER = ("First_Activity_Id", "Second_Activity_Id", "Third_Activity_Id")


class Unknown(Exception):
    """The catalogue has no equivalent."""


class Constraint:
    def __init__(self, school: School, node: Node) -> None:
        self.school, self.node, self.name = school, node, node.tag.removeprefix("Constraint")
        percentage = node.percentage("Weight_Percentage")
        self.weight = None if percentage == 100 else round(percentage / 100, 9)
        self.active = node.flag("Active", True)

    def drafts(self, lessons: Lessons) -> list[Draft]:
        if match := PEOPLE.fullmatch(self.name):
            return [self._people(match[1], bool(match[2])) | self._on_people(match[1], match[3])]
        if self.name == "MinDaysBetweenActivities":
            return list(self._min_days(lessons))
        return [self._on_times(lessons) or self._on_sets(lessons)]

    def _people(self, who: str, is_tagged: bool) -> Scope:
        school, node = self.school, self.node
        tag = self._tag("Activity_Tag") if is_tagged else ""
        if who.startswith("Teacher"):
            only = [node.known("Teacher", school.teachers, "teacher")] if who == "Teacher" else None
            return {"covers": "teachers", "only": only, "tag": tag}
        only = [node.known("Students", school.groups, "students set")] if "Set" in who else None
        if self.weight is not None:  # FET charges each subgroup in full, and we a group once
            leaves = school.leaves_of(tuple(only or school.groups))
            parents = {parent for group in school.groups.values() for parent in group.parents}
            only = [min(school.tree.leaves[leaf] - parents) for leaf in sorted(leaves)]
        return {"covers": "groups", "only": only, "tag": tag}

    def _on_people(self, who: str, demand: str) -> Draft:
        number, flag = self.node.number, self.node.flag
        if match := PLACE_CHANGES.fullmatch(demand):
            place, per = match.groups()
            most = number(f"Max_{place}_Changes_Per_{per}")
            return {"kind": "place_changes", "of": place.lower(), "per": per.lower(), "most": most}
        if match := TRAVEL.fullmatch(demand):
            periods = number(f"Min_Gaps_Between_{match[1]}_Changes")
            return {"kind": "travel_time", "to": match[1].lower(), "periods": periods}
        match demand:
            case "NotAvailableTimes":
                return self._unavailable()
            case "MaxGapsPerWeek" | "MaxGapsPerDay":
                per = demand.removeprefix("MaxGapsPer").lower()
                return {"kind": "gaps", "most": number("Max_Gaps"), "per": per}
            case "MaxHoursDaily" | "MaxHoursDailyInInterval":
                most, window = number("Maximum_Hours_Daily"), self._window(demand)
                if self.weight is None:
                    return {"kind": "periods_a_day", "most": most, **window}
                return {"kind": "long_days", "periods": most, **window}  # it costs by the day
            case "MinHoursDaily":
                least, is_teacher = number("Minimum_Hours_Daily"), who.startswith("Teacher")
                every_day = not flag("Allow_Empty_Days", is_teacher)
                return {"kind": "periods_a_day", "least": least, "every_day": every_day}
            case "MaxHoursContinuously":
                return {"kind": "periods_in_a_row", "most": number("Maximum_Hours_Continuously")}
            case "MaxDaysPerWeek" | "IntervalMaxDaysPerWeek":
                most = number("Max_Days_Per_Week")
                return {"kind": "days_a_week", "most": most, **self._window(demand)}
            case "MinDaysPerWeek":
                return {"kind": "days_a_week", "least": number("Minimum_Days_Per_Week")}
            case "EarlyMaxBeginningsAtSecondHour":
                return {"kind": "early_start", "late_days": number("Max_Beginnings_At_Second_Hour")}
            case "MaxSpanPerDay":
                spare = int(flag("Allow_One_Day_Exception_of_Plus_One"))
                return {"kind": "day_span", "most": number("Max_Span"), "spare": spare}
            case "MinRestingHours":
                periods, around = number("Minimum_Resting_Hours"), flag("Circular", True)
                return {"kind": "rest_between_days", "periods": periods, "around": around}
            case "MinGapsBetweenOrderedPairOfActivityTags":
                return self._between_tags("First_Activity_Tag", "Second_Activity_Tag")
            case "MinGapsBetweenActivityTag":
                return self._between_tags("Activity_Tag", "Activity_Tag")
        raise Unknown

    def _on_times(self, lessons: Lessons) -> Draft | None:
        school, node = self.school, self.node
        if match := TIMES.fullmatch(self.name):
            kind, field = {
                "StartingTimes": ("preferred_starts", "Preferred_Starting_Time"),
                "TimeSlots": ("preferred_times", "Preferred_Time_Slot"),
            }[match[2]]
            return {
                "kind": kind,
                "slots": school.slots(node, field),
                **self._chosen(match[1], lessons),
            }
        if match := EDGE.fullmatch(self.name):
            edge = "last" if match[2] == "End" else "first"
            of = "groups" if match[3] == "Students" else "teachers"
            return {
                "kind": "edge_of_day",
                "edge": edge,
                "of": of,
                **self._chosen(match[1], lessons),
            }
        match self.name:
            case "ActivityPreferredStartingTime" | "ActivityPreferredDay":
                days = [school.day(node)] if node.text("Day", "") else school.days.values()
                hours = [school.hour(node)] if node.text("Hour", "") else school.hours.values()
                slots = [(day, hour) for day in days for hour in hours]
                kind = "preferred_starts" if slots[1:] or self.weight is not None else "lock"
                return {"kind": kind, "slots": slots, **as_meetings(school.named_activities(node))}
            case "BreakTimes":  # only one that is soft or switched off becomes a rule
                slots = school.slots(node, "Break_Time")
                return {"kind": "unavailable", "covers": "lessons", "only": None, "slots": slots}
            case "RoomNotAvailableTimes":
                room = node.known("Room", school.rooms, "room")
                return {"covers": "rooms", "only": [room], **self._unavailable()}
        return None

    def _on_sets(self, lessons: Lessons) -> Draft:
        school, node, number = self.school, self.node, self.node.number
        activities = school.named_activities(node, "Activity_Id", *IN_ORDER)
        meetings, one_lesson = as_meetings(activities), lessons.scope(activities, most_lessons=1)
        match self.name:
            case "MaxDaysBetweenActivities":
                bounds: Draft = {"least": 0, "most": number("MaxDays")}
                return {"kind": "days_between_meetings", **bounds, **one_lesson}
            case "MinGapsBetweenActivities":
                return {
                    "kind": "periods_between_meetings",
                    "least": number("MinGaps"),
                    **one_lesson,
                }
            case "ActivitiesSameStartingTime":
                return {"kind": "same_time", **meetings}
            case "ActivitiesSameStartingDay":
                return {"kind": "same_time", "same": "day", **meetings}
            case "ActivitiesSameStartingHour":
                return {"kind": "same_time", "same": "period", **meetings}
            case "ActivitiesNotOverlapping":
                return {"kind": "not_overlapping", **lessons.scope(activities)}
            case "TwoActivitiesConsecutive":
                return {"kind": "consecutive", **meetings}
            case "TwoActivitiesGrouped" | "ThreeActivitiesGrouped":
                are_active = self.active and all(a.meeting.active for a in activities)
                return {"kind": "consecutive", "any_order": True, "active": are_active, **meetings}
            case "TwoActivitiesOrdered":
                return {"kind": "ordered", **meetings}
            case "TwoActivitiesOrderedIfSameDay":
                return {"kind": "ordered", "within_a_day": True, **meetings}
            case "ActivitiesMaxSimultaneousInSelectedTimeSlots":
                most = number("Max_Number_of_Simultaneous_Activities")
                slots = school.slots(node, "Selected_Time_Slot")
                return {
                    "kind": "at_once",
                    "most": most,
                    "slots": slots,
                    **lessons.scope(activities),
                }
            case "ActivitiesOccupyMaxTimeSlotsFromSelection":
                most = number("Max_Number_of_Occupied_Time_Slots")
                bounds = {"most": most, "slots": school.slots(node, "Selected_Time_Slot")}
                return {"kind": "occupied_slots", **bounds, **lessons.scope(activities)}
            case "ActivitiesOccupyMaxDifferentRooms":
                most = number("Max_Number_of_Different_Rooms")
                return {"kind": "same_room", "most": most, **one_lesson}
            case "ActivitiesSameRoomIfConsecutive":
                return {"kind": "travel_time", "to": "room", **one_lesson}
        raise Unknown

    def _min_days(self, lessons: Lessons) -> Iterator[Draft]:
        """At any weight FET allows only two on a day, and perhaps only back to back."""
        activities = self.school.named_activities(self.node)
        scope = lessons.scope(activities, most_lessons=1)
        back_to_back = self.node.flag("Consecutive_If_Same_Day")
        yield {"kind": "days_between_meetings", "least": self.node.number("MinDays"), **scope}
        if self.weight is not None and back_to_back:
            yield {"kind": "periods_between_meetings", "most": 0, "weight": None, **scope}
        elif self.weight is not None and activities[2:]:
            yield {"kind": "meetings_a_day", "most": 2, "weight": None, **scope}

    def _chosen(self, how: str, lessons: Lessons) -> Scope:
        """One activity, or those that pass a filter in which an empty field passes all."""
        school, node = self.school, self.node
        if how == "Activity":
            return lessons.scope(school.named_activities(node))

        def given(field: str, names: Any, noun: str) -> str:
            return node.text(field, "") and node.known(field, names, noun)

        teacher = given("Teacher", school.teachers, "teacher")
        group = given("Students", school.groups, "students set")
        subject = given("Subject", school.courses, "subject")
        tag = given("Activity_Tag", school.tags, "activity tag")
        duration = node.number("Duration", 0)
        component = node.number("Component_Number") if how == "Subactivities" else 0
        if not (teacher or group or duration or component):
            return of_course(subject, tag)

        def passes(activity: Activity) -> bool:
            return (
                teacher in ("", *activity.teachers)
                and subject in ("", activity.subject)
                and tag in ("", *activity.tags)
                and duration in (0, activity.meeting.duration)
                and component in (0, activity.component)
            )

        activities = school.of_students(group) if group else school.activities.values()
        return lessons.scope(list(filter(passes, activities)))

    def _unavailable(self) -> Draft:
        return {"kind": "unavailable", "slots": self.school.slots(self.node, "Not_Available_Time")}

    def _between_tags(self, first: str, second: str) -> Draft:
        tags = {"first_tag": self._tag(first), "second_tag": self._tag(second)}
        return {"kind": "periods_between_tags", "least": self.node.number("MinGaps"), **tags}

    def _tag(self, field: str) -> str:
        return self.node.known(field, self.school.tags, "activity tag")

    def _window(self, demand: str) -> Draft:
        """FET's interval stops before its end hour, and an empty one is the end of the day."""
        if "Interval" not in demand:
            return {}
        school, node = self.school, self.node
        end = node.text("Interval_End_Hour", "") and school.hour(node, "Interval_End_Hour")
        last = end - 1 if isinstance(end, int) else len(school.hours)
        return {"first_period": school.hour(node, "Interval_Start_Hour"), "last_period": last}
