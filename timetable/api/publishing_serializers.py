"""The shapes of publishing, and of what is published."""

from typing import Any, get_args

from rest_framework import serializers
from rest_framework.reverse import reverse

from scheduler import limits
from timetable.api.plumbing import Strict, keys
from timetable.api.record_serializers import RecordSerializer
from timetable.api.timetable_serializers import (
    AffectedSerializer,
    HousedMeetingSerializer,
    MentionSerializer,
    MovedSerializer,
    Shape,
    build_period_number_field,
)
from timetable.models import DatedChange, Publication, Room, Share, Term
from timetable.services.dated_changes import recheck
from timetable.services.occurrences import Status
from timetable.services.semester import semester_of


def key(**options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=0, max_value=2**63 - 1, **options)


class EffectiveSerializer(Strict):
    effective_on = serializers.DateField(
        required=False, help_text="By default the term's start; for a later version, next week's."
    )


class PublishSerializer(EffectiveSerializer):
    accept_unplaced = serializers.BooleanField(default=False, help_text="Needed if there are any.")
    digest = serializers.CharField(default="", help_text="A preview's: only if it still holds.")


class TroubleSerializer(Shape):
    id = serializers.IntegerField(source="change.pk", help_text="Of the dated change.")
    what = serializers.CharField(source="change")
    trouble = serializers.CharField()


class ProposalSerializer(Shape):
    effective_on = serializers.DateField()
    unplaced = serializers.IntegerField()
    moved = MovedSerializer(many=True)
    affected = AffectedSerializer(many=True)
    troubles = TroubleSerializer(many=True, help_text="Dated changes that would clash or be lost.")
    digest = serializers.CharField()


class PublicationSerializer(serializers.ModelSerializer[Publication]):
    class Meta:
        model = Publication
        fields = ["id", "term", "name", "effective_on", "published_at", "unplaced"]


class PublishedSerializer(PublicationSerializer):
    troubles = TroubleSerializer(many=True, help_text="Dated changes that now clash or are lost.")

    class Meta(PublicationSerializer.Meta):
        fields = [*PublicationSerializer.Meta.fields, "troubles"]


class DatedChangeSerializer(RecordSerializer):
    rooms = keys(required=False, allow_null=True, max_length=limits.ROOMS_OF_A_LESSON)
    teachers = keys(required=False, allow_null=True, max_length=limits.MEETINGS_OF_A_LESSON)
    what = serializers.CharField(source="label", read_only=True)
    trouble = serializers.SerializerMethodField(help_text="Empty, unless it clashes or is lost.")

    class Meta:
        model = DatedChange
        fields = [
            *"id term meeting date is_cancelled new_date new_period rooms teachers".split(),
            *"note what trouble".split(),
        ]

    def get_trouble(self, change: DatedChange) -> str:
        return recheck(semester_of(change.term), change).trouble


class ShareSerializer(RecordSerializer):
    page = serializers.SerializerMethodField()
    calendar = serializers.SerializerMethodField()

    class Meta:
        model = Share
        fields = ["id", "term", "noun", "subject", "page", "calendar"]

    def get_page(self, share: Share) -> str:
        return reverse("shared", [share.secret], request=self.context["request"])

    def get_calendar(self, share: Share) -> str:
        return reverse("shared-file", [share.secret, "ics"], request=self.context["request"])


class HoursSerializer(Shape):
    lesson = serializers.IntegerField()
    name = serializers.CharField()
    planned = serializers.IntegerField(help_text="Periods, as are the others.")
    holidays = serializers.IntegerField()
    cancelled = serializers.IntegerField()
    held = serializers.IntegerField()
    difference = serializers.IntegerField()


class RangeSerializer(Shape):
    term = key(required=False, help_text="Needed unless a teacher, group or room is given.")
    teacher = key(required=False)
    group = key(required=False, help_text="Whatever any of the group's students attends.")
    room = key(required=False)
    to = serializers.DateField(required=False, help_text="The last date.")

    def get_fields(self) -> dict[str, Any]:
        first = serializers.DateField(required=False, help_text="The first date.")
        return super().get_fields() | {"from": first}


class ScheduleQuerySerializer(RangeSerializer):
    with_absent = serializers.BooleanField(
        default=False, help_text="Also what is cancelled, replaced or lost to a holiday."
    )


class OccurrenceSerializer(HousedMeetingSerializer):
    id = serializers.CharField(help_text="The same in every version, and wherever it is moved to.")
    starts_at = serializers.DateTimeField(help_text="In the term's time zone.")
    ends_at = serializers.DateTimeField()
    date = serializers.DateField()
    week = serializers.IntegerField(help_text="The teaching week whose timetable it follows.")
    period = serializers.IntegerField()
    period_number = build_period_number_field()
    duration = serializers.IntegerField()
    status = serializers.ChoiceField(get_args(Status), help_text="The first two take place.")
    published_on = serializers.DateField(help_text="Its date before any change.")
    note = serializers.CharField()


class PublishedTermSerializer(serializers.ModelSerializer[Term]):
    class Meta:
        model = Term
        fields = ["id", "name", "starts_on", "ends_on", "time_zone"]


class TermQuerySerializer(Shape):
    term = key()


class SubjectsSerializer(Shape):
    groups = MentionSerializer(many=True)
    teachers = MentionSerializer(many=True)
    rooms = MentionSerializer(many=True)


class VacancyQuerySerializer(TermQuerySerializer):
    date = serializers.DateField()
    period = serializers.IntegerField(min_value=1, max_value=limits.PERIODS)
    duration = serializers.IntegerField(min_value=1, max_value=limits.PERIODS, default=1)


class RoomQuerySerializer(VacancyQuerySerializer):
    seats = serializers.IntegerField(min_value=0, default=0)


class FreeRoomSerializer(serializers.ModelSerializer[Room]):
    class Meta:
        model = Room
        fields = ["id", "name", "code", "capacity", "type", "building"]
