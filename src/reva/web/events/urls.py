"""The routes of events and their judges."""

from django.urls import URLPattern, URLResolver, include, path, register_converter

from reva.web.events.models import MOST_ORDERED
from reva.web.events.views import doors, entries, events, imports, judges, judging, links, results, rounds, scores


class Shown:
    """A task's entries in an address, as `17` or `17-4`."""

    regex = rf"[0-9]{{1,18}}(?:-[0-9]{{1,18}}){{0,{MOST_ORDERED - 1}}}"

    def to_python(self, value: str) -> tuple[int, ...]:
        return tuple(map(int, value.split("-")))

    def to_url(self, value: tuple[int, ...]) -> str:
        return "-".join(map(str, value))


register_converter(Shown, "shown")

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
    path("entries/<int:entry>/file/", entries.file, name="entry-file"),
    path("imports/<int:batch>/", imports.detail, name="batch"),
    path("links/<slug:sheet>/", links.sheet, name="sheet"),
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
    path("scores/<int:judge>/<shown:shown>/", scores.correct, name="correct"),
    path("scores/<int:judge>/<shown:shown>/retract/", scores.retract, name="retract"),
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
    path("judge/break/", judging.set_break, name="judge-break"),
    path("judge/files/<int:entry>/", judging.file, name="judge-file"),
    path("judge/<int:judge>/<shown:shown>/", judging.answer, name="judge-answer"),
    path("judge/<int:judge>/<shown:shown>/skip/", judging.skip, name="judge-skip"),
    path("events/", events.index, name="events"),
    path("events/new/", events.create, name="new-event"),
    path("events/<int:event>/", include(_event)),
]
