from django.contrib.auth.decorators import login_required
from django.urls import path
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView
from rest_framework.routers import DefaultRouter

from timetable.api import presets, publishing, records, runs, schedule, terms, timetables, users

router = DefaultRouter()
router.include_format_suffixes = False
router.register("terms", terms.Terms)
router.register("time-slots", records.TimeSlots)
router.register("special-days", records.SpecialDays)
router.register("courses", records.Courses)
router.register("teachers", records.Teachers)
router.register("groups", records.Groups)
router.register("rooms", records.Rooms)
router.register("lessons", records.Lessons)
router.register("rules", records.Rules)
router.register("rule-kinds", records.RuleKinds, basename="rule-kind")
router.register("users", users.Users)
router.register("runs", runs.Runs)
router.register("timetables", timetables.Timetables)
router.register("publications", publishing.Publications)
router.register("dated-changes", publishing.DatedChanges)
router.register("shares", publishing.Shares)
router.register("schedule", schedule.PublishedSchedule, basename="schedule")
router.register("tokens", users.Tokens)

urlpatterns = [
    path("schema/", SpectacularAPIView.as_view(), name="schema"),
    path(
        "docs/",
        login_required(SpectacularSwaggerSplitView.as_view(template_name="api.html")),
        name="api-docs",
    ),
    path("password/", users.Password.as_view(), name="password"),
    path("terms/<int:pk>/preset/", presets.TermPreset.as_view(), name="term-preset"),
    *router.urls,
]
