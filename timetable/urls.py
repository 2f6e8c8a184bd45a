from django.contrib.auth import views as auth
from django.urls import include, path

from timetable.services.roles import EVERYONE
from timetable.views import (
    accounts,
    availability,
    diagnosis,
    health,
    imports,
    lists,
    presets,
    published,
    publishing,
    records,
    reviewing,
    runs,
    terms,
    timetables,
    users,
)
from timetable.views.access import open_to

handler404 = "timetable.views.refusals.not_found"

of_timetable = [
    path("", timetables.grid, name="timetable"),
    path("rename/", timetables.rename, name="rename-timetable"),
    path("copy/", timetables.copy, name="copy-timetable"),
    path("delete/", timetables.delete, name="delete-timetable"),
    path("repair/", timetables.repair, name="repair"),
    path("refresh/", timetables.refresh, name="refresh-timetable"),
    path("publish/", publishing.publish, name="publish"),
    path("export/", timetables.export, name="export"),
    path("export/<extension>/", timetables.download, name="download"),
    path("costs/", reviewing.costs, name="costs"),
    path("quality/", reviewing.quality, name="quality"),
    path("compare/", reviewing.compare, name="compare"),
    path("unplaced/", diagnosis.unplaced, name="unplaced"),
    path("unplaced/<int:meeting>/", diagnosis.blocked_slots, name="blocked-slots"),
    path("fixes/", diagnosis.fix_search, name="fix-search"),
    path("fixes/<int:fix_id>/apply/", diagnosis.apply_fix, name="apply-fix"),
]

of_published = [
    path("", published.index, name="published"),
    path("free-rooms/", published.free_rooms, name="free-rooms"),
    path("versions/", publishing.overview, name="publishing"),
    path("changes/", publishing.changes, name="dated-changes"),
    path("changes/<int:meeting>/", publishing.edit_change, name="edit-change"),
    path("hours/", publishing.hours, name="hours"),
    path("links/", publishing.links, name="links"),
    path("<noun>/<int:key>/", published.schedule, name="schedule"),
    path("<noun>/<int:key>/share/", publishing.share, name="share"),
    path("<noun>/<int:key>/schedule.<extension>", published.schedule_file, name="schedule-file"),
]

urlpatterns = [
    path("", terms.term_list, name="terms"),
    path("health/", health.health, name="health"),
    path("login/", accounts.Login.as_view(), name="login"),
    path("logout/", open_to(EVERYONE)(auth.LogoutView.as_view()), name="logout"),
    path("setup/<key>/", accounts.setup, name="setup"),
    path("account/", accounts.account, name="account"),
    path("account/token/", accounts.new_token, name="new-token"),
    path("account/token/<int:key>/revoke/", accounts.revoke_token, name="revoke-token"),
    path("users/", users.user_list, name="users"),
    path("users/new/", users.edit_user, name="new-user"),
    path("users/<int:key>/", users.edit_user, name="edit-user"),
    path("users/<int:key>/delete/", users.delete_user, name="delete-user"),
    path("terms/template/", imports.template, name="template"),
    path("terms/new/", terms.edit_term, name="new-term"),
    path("terms/demo/", terms.add_demo, name="add-demo"),
    path("terms/import/", imports.import_files, name="import-term"),
    path("terms/<int:term_id>/", terms.term_home, name="term"),
    path("terms/<int:term_id>/edit/", terms.edit_term, name="edit-term"),
    path("terms/<int:term_id>/delete/", terms.delete_term, name="delete-term"),
    path("terms/<int:term_id>/copy/", terms.copy_term, name="copy-term"),
    path("terms/<int:term_id>/import/", imports.import_files, name="import-into"),
    path("terms/<int:term_id>/export/<extension>/", imports.export_term, name="export-term"),
    path("terms/<int:term_id>/choices/<covers>/", records.choices, name="choices"),
    path("terms/<int:term_id>/findings/", diagnosis.findings, name="findings"),
    path("terms/<int:term_id>/weeks/", records.weeks, name="weeks"),
    path("terms/<int:term_id>/groups/<int:key>/split/", records.split_group, name="split-group"),
    path("terms/<int:term_id>/time-slots/week/", records.bell_schedule, name="bell-schedule"),
    path("terms/<int:term_id>/lessons/row/<prefix>/", records.lesson_row, name="lesson-row"),
    path("terms/<int:term_id>/rules/preset/", presets.choose_preset, name="preset"),
    path("terms/<int:term_id>/rules/kinds/", records.rule_kinds, name="rule-kinds"),
    path("terms/<int:term_id>/<slug>/", lists.record_list, name="records"),
    path("terms/<int:term_id>/<slug>/change/", lists.change_many, name="change-many"),
    path("terms/<int:term_id>/<slug>/delete/", lists.delete_many, name="delete-many"),
    path(
        "terms/<int:term_id>/<slug>/<int:key>/availability/",
        availability.availability,
        name="availability",
    ),
    path("terms/<int:term_id>/<slug>/new/", records.edit_record, name="new-record"),
    path("terms/<int:term_id>/<slug>/<int:key>/", records.edit_record, name="edit-record"),
    path(
        "terms/<int:term_id>/<slug>/<int:key>/delete/", records.delete_record, name="delete-record"
    ),
    path("runs/<int:run_id>/", runs.run_page, name="run"),
    path("runs/<int:run_id>/progress/", runs.run_progress, name="run-progress"),
    path("runs/<int:run_id>/stop/", runs.stop_run, name="stop-run"),
    path("runs/<int:run_id>/delete/", runs.delete_run, name="delete-run"),
    path("timetables/<int:timetable_id>/", include(of_timetable)),
    path("published/<int:term_id>/", include(of_published)),
    path("versions/<int:publication_id>/restore/", publishing.restore, name="restore"),
    path("versions/<int:publication_id>/withdraw/", publishing.withdraw, name="withdraw"),
    path(
        "versions/<int:publication_id>/export/<extension>/", published.print_all, name="print-all"
    ),
    path("changes/<int:change_id>/delete/", publishing.delete_change, name="delete-change"),
    path("links/<int:share_id>/revoke/", publishing.revoke, name="revoke-link"),
    path("shared/<slug:secret>/", published.shared, name="shared"),
    path("shared/<slug:secret>/schedule.<extension>", published.shared_file, name="shared-file"),
    path("api/v1/", include("timetable.api.urls")),
]
