"""Live standings, published snapshots and downloads."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from django.db.models import Count
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from reva.web.events import export, snapshots, standings, tables
from reva.web.events.models import Event
from reva.web.events.views.common import in_event, show
from reva.web.pages import download, page_of

SCREEN_ROWS = 10


@in_event
def live(request: HttpRequest, event: Event) -> HttpResponse:
    now, track = standings.recent(event), request.GET.get("track", "")
    board, scale = now.board(track if track in now.tracks else ""), (event.low, event.high) if event.is_scored else None
    return _board(request, event, "standings", "Standings", board, scale, tracks=now.tracks)


@in_event
def index(request: HttpRequest, event: Event) -> HttpResponse:
    published = event.snapshots.defer("inputs", "boards").annotate(links=Count("keys")).order_by("-id")
    shared = next((one for one in published if one.links), None)
    files = {"main": f"{tables.main_name(event)}.csv", "commands": export.commands(event)}
    return show(request, event, "publish", "Results", snapshots=published, shared=shared, **files)


@in_event
@require_POST
def publish(request: HttpRequest, event: Event) -> HttpResponse:
    return redirect("snapshot", event.pk, snapshots.publish(event).pk)


@in_event
def snapshot(request: HttpRequest, event: Event, snapshot: int) -> HttpResponse:
    found = get_object_or_404(event.snapshots.defer("inputs"), pk=snapshot)
    boards = {board["track"]: board for board in found.boards}
    board = boards.get(request.GET.get("track", ""), boards[""])
    shared = event.snapshots.filter(keys__isnull=False).exists()
    about = {"snapshot": found, "tracks": list(boards)[1:], "shared": shared}
    return _board(request, event, "snapshot", "Results", board, found.settings.get("scale"), **about)


@in_event
def snapshot_files(request: HttpRequest, event: Event, snapshot: int) -> HttpResponse:
    archive = snapshots.archive(get_object_or_404(event.snapshots, pk=snapshot))
    return download(export.file_name(event, f"results-{snapshot}.zip"), archive)


@in_event
def exported(request: HttpRequest, event: Event, name: str) -> HttpResponse:
    if (make := export.files(event).get(name)) is None:
        raise Http404
    return download(export.file_name(event, name), make(event))


def _board(
    request: HttpRequest,
    event: Event,
    template: str,
    tab: str,
    board: standings.Board,
    scale: Sequence[float] | None,
    **context: Any,
) -> HttpResponse:
    """Comparisons have no `scale` of their own, so their ranges are drawn on one that holds them all."""
    ends = [row[end] for row in board["rows"] for end in ("low", "high") if row.get(end) is not None]
    context |= {"board": board, "scale": scale, "axis": scale or (min([-1, *ends]), max([1, *ends]))}
    if "screen" in request.GET:
        rows = [row for at, row in enumerate(board["rows"]) if at < SCREEN_ROWS or row["rank"] <= board["top"]]
        return show(request, event, "screen", tab, page=rows, **context)
    return show(request, event, template, tab, page=page_of(request, board["rows"]), **context)
