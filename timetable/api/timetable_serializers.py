"""The shapes of what the endpoints for timetables take and give."""

from typing import Any, get_args

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from scheduler import Score, limits
from scheduler.formats.printing.pages import By
from timetable.api.plumbing import ClockField, Strict, checked, keys
from timetable.models import Fix, Run, Timetable
from timetable.services.completeness import count_unstaffed_lessons
from timetable.services.generated_costs import get_generated_cost
from timetable.services.locks import PARTS
from timetable.services.schedules import Selection

Shape = serializers.Serializer[Any]


def sentences(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(), **options)


def build_period_number_field() -> serializers.IntegerField:
    return serializers.IntegerField(help_text="`period` as pages and print show it.")


@extend_schema_field(Score)  # type: ignore[arg-type]
class ScoreField(serializers.JSONField):
    pass


class GeneratedCostSerializer(Shape):
    timetable = serializers.IntegerField()
    name = serializers.CharField()
    unplaced = serializers.IntegerField()
    soft = serializers.FloatField()
    is_comparable = serializers.BooleanField(
        help_text="Both timetables were scored on the same data and rules."
    )


class TimetableSerializer(Strict, serializers.ModelSerializer[Timetable]):
    score = ScoreField(read_only=True)
    lessons_without_teacher = serializers.SerializerMethodField(
        help_text="How many of its lessons have no teacher."
    )
    generated_cost = serializers.SerializerMethodField(
        help_text="For an imported or copied timetable: the cost of the latest generated one."
    )

    class Meta:
        model = Timetable
        exclude = ["snapshot"]
        read_only_fields = ["term", "run", "version"]

    def get_lessons_without_teacher(self, timetable: Timetable) -> int:
        return count_unstaffed_lessons(timetable)

    @extend_schema_field(GeneratedCostSerializer(allow_null=True))
    def get_generated_cost(self, timetable: Timetable) -> dict[str, Any] | None:
        cost = get_generated_cost(timetable)
        return cost._asdict() if cost else None


class SelectionSerializer(Shape):
    teacher = serializers.IntegerField(required=False)
    group = serializers.IntegerField(
        required=False, help_text="Whatever any of the group's students attends."
    )
    room = serializers.IntegerField(required=False)
    week = serializers.IntegerField(required=False, help_text="A week of the term, from 1.")


class ExportSerializer(SelectionSerializer):
    by = serializers.ChoiceField(
        get_args(By),
        required=False,
        help_text="In a PDF or a workbook: a page for each of these, or all groups side by side.",
    )


def exported(query: Any) -> tuple[Selection, By | None]:
    given = checked(ExportSerializer, query)
    by = given.pop("by", None)
    return Selection(**given), by


class MentionSerializer(Shape):
    id = serializers.IntegerField()
    name = serializers.CharField()


class HousedMeetingSerializer(Shape):
    meeting = serializers.IntegerField()
    lesson = serializers.IntegerField()
    course = MentionSerializer()
    kind = serializers.CharField()
    teachers = MentionSerializer(many=True)
    groups = MentionSerializer(many=True)
    rooms = MentionSerializer(many=True)


class ScheduledMeetingSerializer(HousedMeetingSerializer):
    day = serializers.IntegerField(help_text="1 is Monday.")
    period = serializers.IntegerField(help_text="From 1, counting breaks.")
    period_number = build_period_number_field()
    duration = serializers.IntegerField()
    starts_at = ClockField()
    ends_at = ClockField()
    weeks = serializers.CharField()
    week_numbers = keys()


class StartSerializer(Shape):
    day = serializers.IntegerField()
    period = serializers.IntegerField()


class MoveSerializer(Strict):
    meeting = serializers.IntegerField()
    day = serializers.IntegerField(required=False, help_text="With no day and period: unplace it.")
    period = serializers.IntegerField(required=False)
    weeks = serializers.CharField(
        required=False, max_length=limits.NAME_LENGTH, help_text="Where it has a choice."
    )
    rooms = serializers.ListField(
        child=serializers.IntegerField(allow_null=True),
        required=False,
        help_text="One for each need. By default it keeps those that are free, and gets others.",
    )


class MovesSerializer(Strict):
    moves = serializers.ListField(child=MoveSerializer(), min_length=1, max_length=limits.MOVES)


class SwapSerializer(Strict):
    meetings = keys(min_length=2, max_length=2)


class EditSerializer(Shape):
    sentence = serializers.CharField()
    before = MoveSerializer(many=True)
    after = MoveSerializer(many=True)
    is_undone = serializers.BooleanField()
    unplaced = serializers.IntegerField(source="timetable.score.unplaced")
    soft = serializers.FloatField(source="timetable.score.soft")


class VerdictSerializer(Shape):
    is_legal = serializers.BooleanField()
    cost = serializers.FloatField(allow_null=True, help_text="The change in soft cost, if legal.")
    reasons = sentences()


class StartVerdictSerializer(StartSerializer, VerdictSerializer):
    period_number = build_period_number_field()


class StartsSerializer(Shape):
    starts = StartVerdictSerializer(many=True)
    kept_out_by = sentences(help_text="If no start is legal: a few rules that bar them all.")


class RoomVerdictSerializer(VerdictSerializer):
    need = serializers.IntegerField(help_text="Which of the meeting's rooms, from 0.")
    room = serializers.IntegerField(allow_null=True)
    name = serializers.CharField()
    is_present = serializers.BooleanField()
    moves = MoveSerializer(many=True)


class MovedSerializer(Shape):
    meeting = serializers.IntegerField()
    what = serializers.CharField(source="label")
    before = serializers.CharField(help_text="Empty if it had no place.")
    after = serializers.CharField()


class OfferSerializer(Shape):
    kind = serializers.CharField(help_text="move, swap or chain.")
    cost = serializers.FloatField()
    moves = MoveSerializer(many=True, help_text="To accept the offer, post these to `moves/`.")
    changes = MovedSerializer(many=True)


class LockSerializer(Strict):
    meetings = keys(required=False, max_length=limits.MEETINGS)
    teacher = serializers.IntegerField(
        required=False, help_text="In place of meetings: all theirs."
    )
    group = serializers.IntegerField(required=False)
    parts = serializers.ListField(
        child=serializers.ChoiceField(list(PARTS)), default=list(PARTS), allow_empty=False
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if len(attrs.keys() & {"meetings", "teacher", "group"}) != 1:
            raise serializers.ValidationError("Give one of meetings, teacher and group.")
        return attrs


class LockedSerializer(Shape):
    meetings = serializers.IntegerField(help_text="How many were changed.")


class MisfitSerializer(Shape):
    meeting = serializers.IntegerField()
    what = serializers.CharField(source="label")
    reason = serializers.CharField()


class ConflictsSerializer(Shape):
    is_out_of_date = serializers.BooleanField()
    conflicts = MisfitSerializer(many=True, source="misfits")
    unplaced = serializers.IntegerField(help_text="On the current data; the conflicts among them.")


class FixSerializer(serializers.ModelSerializer[Fix]):
    class Meta:
        model = Fix
        fields = ["id", "sentence", "unplaced", "moved"]


class FixSearchSerializer(Shape):
    state = serializers.ChoiceField(
        Run.State.choices, allow_null=True, help_text="Null if none was made since the last change."
    )
    fixes = FixSerializer(many=True)


class BeforeSerializer(Shape):
    before: Any = serializers.PrimaryKeyRelatedField(
        queryset=Timetable.objects.all(), help_text="The timetable to compare it with."
    )


class AffectedSerializer(Shape):
    covers = serializers.CharField(help_text="teachers, groups or rooms.")
    id = serializers.IntegerField(source="subject")
    name = serializers.CharField(source="label")
    meetings = serializers.IntegerField()


class CostsSerializer(Shape):
    sentence = serializers.CharField()
    before = serializers.FloatField(allow_null=True, help_text="Null if there was no such rule.")
    after = serializers.FloatField(allow_null=True)


class ComparisonSerializer(Shape):
    moved = MovedSerializer(many=True)
    affected = AffectedSerializer(many=True)
    costs = CostsSerializer(many=True)


class WeekSerializer(Shape):
    id = serializers.IntegerField(source="subject")
    name = serializers.CharField(source="label")
    periods = serializers.FloatField()
    days = serializers.FloatField()
    gaps = serializers.FloatField()


class RoomUseSerializer(Shape):
    id = serializers.IntegerField(source="room")
    name = serializers.CharField(source="label")
    mean = serializers.FloatField()
    use = serializers.ListField(
        child=serializers.FloatField(), help_text="For each of `slots`: its share of the weeks."
    )


class IndicatorSerializer(Shape):
    name = serializers.CharField()
    title = serializers.CharField()
    value = serializers.FloatField(help_text="The count in the mean week.")
    total = serializers.FloatField(
        allow_null=True, help_text="The cases that `value` is a part of."
    )
    rules = keys(help_text="The term's rules for it.")
    url = serializers.CharField(help_text="The page that edits those rules, or adds one.")


class QualitySerializer(Shape):
    indicators = IndicatorSerializer(many=True)
    teachers = WeekSerializer(many=True)
    groups = WeekSerializer(many=True)
    slots = serializers.ListField(child=keys(), help_text="Each a day and a period.")
    rooms = RoomUseSerializer(many=True)


class PointerSerializer(Shape):
    sentence = serializers.CharField()
    rule = serializers.IntegerField(allow_null=True)
    form = serializers.CharField(help_text="The address of the page that changes it.")


class ImpossibilitySerializer(Shape):
    sentence = serializers.CharField()
    form = serializers.CharField(help_text="The address of the page that is likeliest to mend it.")
    meetings = keys(help_text="They cannot all be placed.")
    causes = PointerSerializer(many=True)
