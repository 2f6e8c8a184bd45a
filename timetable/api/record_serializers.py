"""The shapes of what an admin enters. The services judge the content."""

from functools import cached_property
from typing import Any, get_args

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from scheduler import limits
from scheduler.rules import KINDS, Covers, Kind
from scheduler.slots import PeriodNumbering
from timetable import models
from timetable.api.plumbing import ClockField, Strict, keys
from timetable.services.wording import rule_sentences

NAMED = ["id", "term", "name", "code"]


def exact_text(**options: Any) -> serializers.CharField:
    """An imported tag or name may differ from another by a space alone."""
    return serializers.CharField(max_length=limits.NAME_LENGTH, trim_whitespace=False, **options)


def words(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=exact_text(), required=False, **options)


def parameters_schema(kind: type[Kind]) -> dict[str, Any]:
    """Here the ids of rooms are numbers."""
    schema = kind.model_json_schema()
    if "rooms" in schema["properties"]:
        schema["properties"]["rooms"]["items"] = {"type": "integer"}
    return schema


class RecordSerializer(Strict, serializers.ModelSerializer[Any]):
    def get_validators(self) -> list[Any]:
        return []  # the service checks uniqueness, in the same words as the pages


class TermSerializer(RecordSerializer):
    weeks = serializers.IntegerField(read_only=True)
    day_names = words(max_length=limits.DAYS)
    period_names = words(max_length=limits.PERIODS)

    class Meta:
        model = models.Term
        fields = (
            "id name starts_on ends_on time_zone weeks notes day_names period_names "
            "first_period_number"
        ).split()


class SpecialDaySerializer(RecordSerializer):
    class Meta:
        model = models.SpecialDay
        fields = "id term kind name first_day last_day follows_day follows_week".split()


class TimeSlotSerializer(RecordSerializer):
    starts_at = ClockField()
    ends_at = ClockField()
    period_number = serializers.SerializerMethodField(
        help_text="`period` as pages and print show it; null for a break."
    )

    class Meta:
        model = models.TimeSlot
        fields = [
            "id",
            "term",
            "day",
            "period",
            "period_number",
            "starts_at",
            "ends_at",
            "is_break",
        ]

    def get_period_number(self, slot: models.TimeSlot) -> int | None:
        if slot.term_id not in self._numberings:
            self._numberings[slot.term_id] = slot.term.get_period_numbering()
        return self._numberings[slot.term_id].get_number(slot.day, slot.period)

    @cached_property
    def _numberings(self) -> dict[int, PeriodNumbering]:
        """By term id, for the slots of one response."""
        return {}


class CourseSerializer(RecordSerializer):
    class Meta:
        model = models.Course
        fields = NAMED


class TeacherSerializer(RecordSerializer):
    class Meta:
        model = models.Teacher
        fields = NAMED


class GroupSerializer(RecordSerializer):
    class Meta:
        model = models.Group
        fields = [*NAMED, "size", "parents", "split"]


class RoomSerializer(RecordSerializer):
    features = words()
    parts = serializers.ListField(
        child=keys(allow_empty=False),
        required=False,
        max_length=limits.ROOMS_OF_A_LESSON - 1,
        help_text="Of a combined room, which takes one room from each of these lists.",
    )

    class Meta:
        model = models.Room
        fields = [*NAMED, "capacity", "type", "features", "building", "parts"]


class MeetingSerializer(Strict, serializers.ModelSerializer[models.Meeting]):
    id = serializers.IntegerField(required=False, help_text="Give it to change that meeting.")

    class Meta:
        model = models.Meeting
        fields = ["id", "code", "duration", "weeks", "active"]


class RoomNeedSerializer(Strict, serializers.ModelSerializer[models.RoomNeed]):
    features = words()

    class Meta:
        model = models.RoomNeed
        fields = ["type", "features", "seats", "rooms", "optional"]


class CrossListingSerializer(Strict, serializers.ModelSerializer[models.CrossListing]):
    class Meta:
        model = models.CrossListing
        fields = ["group", "code"]


class LessonSerializer(RecordSerializer):
    tags = words()
    meetings = MeetingSerializer(
        many=True, required=False, help_text="By default one period every week."
    )
    room_needs = RoomNeedSerializer(
        many=True, required=False, help_text="One for each room at once; {} is any room."
    )
    cross_listings = CrossListingSerializer(
        many=True, required=False, help_text="The course's code for each group, if they differ."
    )

    class Meta:
        model = models.Lesson
        fields = [
            *"id term course kind code tags teachers groups students".split(),
            *"meetings room_needs cross_listings".split(),
        ]


@extend_schema_field({"anyOf": list(map(parameters_schema, KINDS.values()))})
class ParametersField(serializers.DictField):
    pass


class RuleSerializer(RecordSerializer):
    kind = serializers.ChoiceField(list(KINDS))
    covers = serializers.ChoiceField(get_args(Covers))
    only = keys(required=False, help_text="Ids. Empty: all of them.")
    exempt = keys(required=False)
    tag = exact_text(required=False, allow_blank=True, help_text="Only lessons with it count.")
    parameters = ParametersField(required=False)
    sentence = serializers.SerializerMethodField()

    class Meta:
        model = models.Rule
        fields = [
            *"id term kind covers only exempt tag first_period last_period".split(),
            *"parameters weight weeks active sentence".split(),
        ]

    def get_sentence(self, rule: models.Rule) -> str:
        return self.context.get("sentences", {}).get(rule.pk) or rule_sentences([rule])[0]


class RuleKindSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    title = serializers.CharField()
    topic = serializers.CharField()
    description = serializers.CharField(source="__doc__")
    covers = serializers.ListField(child=serializers.CharField())
    unit = serializers.CharField(help_text="What a soft rule pays its weight for.")
    takes_window = serializers.BooleanField(help_text="It takes a first and a last period.")
    takes_order = serializers.BooleanField(help_text="The order of `only` matters.")
    parameters = serializers.SerializerMethodField(help_text="A JSON Schema.")

    def get_parameters(self, kind: type[Kind]) -> dict[str, Any]:
        return parameters_schema(kind)


def slots() -> serializers.ListField:
    number = serializers.IntegerField(min_value=1, max_value=max(limits.DAYS, limits.PERIODS))
    slot = serializers.ListField(child=number, min_length=2, max_length=2)
    return serializers.ListField(child=slot, help_text="Each a day and a period.")


class AvailabilitySerializer(Strict):
    unavailable = slots()
    rather_not = slots()
    load = serializers.FloatField(read_only=True, help_text="Periods in its busiest week.")
    open = serializers.IntegerField(read_only=True, help_text="Periods that no hard rule closes.")


class SplitSerializer(Strict):
    split = serializers.CharField(max_length=limits.NAME_LENGTH, help_text="Such as Labs.")
    parts = serializers.ListField(child=serializers.CharField(), help_text="Such as A and B.")


class CopySerializer(RecordSerializer):
    class Meta:
        model = models.Term
        fields = ["name", "starts_on", "ends_on"]


class BellSerializer(TimeSlotSerializer):
    class Meta(TimeSlotSerializer.Meta):
        fields = ["starts_at", "ends_at", "is_break"]


class BellScheduleSerializer(Strict):
    days = serializers.ListField(
        child=serializers.IntegerField(min_value=1, max_value=limits.DAYS), allow_empty=False
    )
    periods = serializers.ListField(
        child=BellSerializer(), allow_empty=False, max_length=limits.PERIODS
    )
