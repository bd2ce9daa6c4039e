"""The routes of events and their judges."""

from django.urls import URLPattern, URLResolver, include, path

from reva.web.events.views import doors, entries, events, judges, judging, links, results, rounds, scores

_event = [
    path("", events.overview, name="event"),
    path("settings/", events.settings, name="settings"),
    path("open/", events.set_open, name="set-open"),
    path("delete/", events.delete, name="delete-event"),
    path("rehearse/", events.rehearse, name="rehearse"),
    path("simulate/", events.simulate, name="simulate"),
    path("log/", events.log, name="log"),
    path("entries/", entries.index, name="entries"),
    path("entries/<int:entry>/", entries.detail, name="entry"),
    path("entries/<int:entry>/change/", entries.change, name="change-entry"),
    path("judges/", judges.index, name="judges"),
    path("judges/<int:judge>/", judges.detail, name="judge-detail"),
    path("judges/<int:judge>/change/", judges.change, name="change-judge"),
    path("judges/<int:judge>/link/", links.reissue, name="reissue"),
    path("judges/cards/", links.cards, name="cards"),
    path("judges/joining/", links.joining, name="joining"),
    path("conflicts/", judges.conflicts, name="conflicts"),
    path("conflicts/<int:conflict>/remove/", judges.remove_conflict, name="remove-conflict"),
    path("rounds/", rounds.index, name="rounds"),
    path("rounds/<int:round>/", rounds.change, name="change-round"),
    path("scores/", scores.index, name="scores"),
    path("scores/<int:judge>/<int:entry>/retract/", scores.retract, name="retract"),
    path("standings/", results.live, name="standings"),
    path("results/", results.index, name="publishing"),
    path("results/publish/", results.publish, name="publish"),
    path("results/<int:snapshot>/", results.snapshot, name="snapshot"),
    path("results/<int:snapshot>/files/", results.snapshot_files, name="snapshot-files"),
    path("results/<int:snapshot>/sharing/", links.sharing, name="sharing"),
    path("export/<str:name>", results.exported, name="export"),
]

urlpatterns: list[URLPattern | URLResolver] = [
    path("join/", doors.join, name="join"),
    path("results/", doors.results, name="results"),
    path("judge/", judging.next_up, name="judge"),
    path("judge/scores/", judging.history, name="judge-history"),
    path("judge/out/", judging.sign_out, name="judge-sign-out"),
    path("judge/<int:judge>/<int:entry>/", judging.entry, name="judge-entry"),
    path("judge/<int:judge>/<int:entry>/skip/", judging.skip, name="judge-skip"),
    path("events/", events.index, name="events"),
    path("events/new/", events.create, name="new-event"),
    path("events/<int:event>/", include(_event)),
]
