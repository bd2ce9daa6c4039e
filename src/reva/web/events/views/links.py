"""Pages that hand out links."""

from __future__ import annotations

from urllib.parse import urlsplit

import segno
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from reva.web.access import keys
from reva.web.access.models import Key
from reva.web.addresses import is_loopback
from reva.web.events import passes
from reva.web.events.models import Event
from reva.web.events.views.common import in_event, show
from reva.web.pages import origin_for_phones

_DOORS = {"link": ("sign-in", ""), "join": ("join", "Scan to join as a judge"), "results": ("results", "Results")}


@in_event
@require_POST
def cards(request: HttpRequest, event: Event) -> HttpResponse:
    return redirect("sheet", event.pk, passes.for_judges(event))


@in_event
@require_POST
def reissue(request: HttpRequest, event: Event, judge: int) -> HttpResponse:
    return redirect("sheet", event.pk, passes.reissue(get_object_or_404(event.judges, pk=judge)))


@in_event
@require_POST
def joining(request: HttpRequest, event: Event) -> HttpResponse:
    if request.POST.get("action") == "open":
        return redirect("sheet", event.pk, passes.open_joining(event))
    passes.close_joining(event)
    messages.success(request, "Joining is closed. Judges who have joined stay signed in.")
    return redirect("judges", event.pk)


@in_event
@require_POST
def sharing(request: HttpRequest, event: Event, snapshot: int) -> HttpResponse:
    found = get_object_or_404(event.snapshots, pk=snapshot)
    if request.POST.get("action") == "open":
        return redirect("sheet", event.pk, passes.share(found))
    passes.stop_sharing(event)
    messages.success(request, "No link to this event's results works any more.")
    return redirect("publishing", event.pk)


@in_event
def sheet(request: HttpRequest, event: Event, sheet: str) -> HttpResponse:
    origin, found, shown = origin_for_phones(request), passes.on_sheet(event, sheet), []
    for key, token in found:
        route, heading = _DOORS[key.kind]
        link = keys.link(origin, token, route)
        # Trying all eight masks takes five times as long, and gains nothing on random text.
        code = segno.make_qr(link, error="m", mask=2).svg_data_uri(light="#fff")
        shown.append((key.judge.name if key.judge else heading, link, code))
    kinds = {key.kind for key, _ in found}
    return show(
        request,
        event,
        "cards",
        "Results" if Key.Kind.RESULTS in kinds else "Judges",
        cards=shown,
        personal=Key.Kind.LINK in kinds,
        unreachable=is_loopback(urlsplit(origin).hostname or ""),
    )
