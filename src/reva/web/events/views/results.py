"""Live standings, published snapshots and downloads."""

from __future__ import annotations

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from reva.web.events import export, roster, snapshots, standings
from reva.web.events.models import Event
from reva.web.events.views.common import download, in_event, page_of, show

SCREEN_ROWS = 10


@in_event
def live(request: HttpRequest, event: Event) -> HttpResponse:
    tracks = roster.tracks_of(event.entries.filter(withdrawn=False))
    track = request.GET.get("track", "")
    board = standings.of(event).board(track if track in tracks else "")
    return _board(request, event, "standings", "Standings", board, tracks=tracks, scale=(event.low, event.high))


@in_event
def index(request: HttpRequest, event: Event) -> HttpResponse:
    published = event.snapshots.defer("inputs", "boards")
    return show(request, event, "publish", "Results", snapshots=published, commands=export.commands(event))


@in_event
@require_POST
def publish(request: HttpRequest, event: Event) -> HttpResponse:
    return redirect("snapshot", event.pk, snapshots.publish(event).pk)


@in_event
def snapshot(request: HttpRequest, event: Event, snapshot: int) -> HttpResponse:
    found = get_object_or_404(event.snapshots.defer("inputs"), pk=snapshot)
    boards = {board["track"]: board for board in found.boards}
    board = boards.get(request.GET.get("track", ""), boards[""])
    tracks, scale = list(boards)[1:], found.settings["scale"]
    return _board(request, event, "snapshot", "Results", board, snapshot=found, tracks=tracks, scale=scale)


@in_event
def snapshot_files(request: HttpRequest, event: Event, snapshot: int) -> HttpResponse:
    return download(f"results-{snapshot}.zip", snapshots.archive(get_object_or_404(event.snapshots, pk=snapshot)))


@in_event
def exported(request: HttpRequest, event: Event, name: str) -> HttpResponse:
    if name not in export.FILES:
        raise Http404
    return download(name, export.FILES[name](event))


def _board(
    request: HttpRequest, event: Event, template: str, tab: str, board: standings.Board, **context: Any
) -> HttpResponse:
    if "screen" in request.GET:
        return show(
            request, event, "screen", tab, board=board, page=board["rows"][: max(SCREEN_ROWS, board["top"])], **context
        )
    return show(request, event, template, tab, board=board, page=page_of(request, board["rows"]), **context)
