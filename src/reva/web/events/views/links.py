"""Pages that hand out links. Only hashes are stored, so each link is shown once, in the answer to a POST."""

from __future__ import annotations

from typing import Any
from urllib.parse import urlsplit

import segno
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from reva.web.access import keys
from reva.web.access.models import Key
from reva.web.addresses import is_loopback, origins
from reva.web.events import roster
from reva.web.events.models import Event
from reva.web.events.views.common import in_event


@in_event
@require_POST
def cards(request: HttpRequest, event: Event) -> HttpResponse:
    links = [(judge.name, token) for judge, token in roster.further_links(event)]
    return _cards(request, event, "Judges", "sign-in", links)


@in_event
@require_POST
def reissue(request: HttpRequest, event: Event, judge: int) -> HttpResponse:
    found = get_object_or_404(event.judges, pk=judge)
    return _cards(request, event, "Judges", "sign-in", [(found.name, roster.reissue(found))])


@in_event
@require_POST
def joining(request: HttpRequest, event: Event) -> HttpResponse:
    if request.POST.get("action") == "open":
        return _cards(
            request, event, "Judges", "join", [("Scan to join as a judge", keys.issue(Key.Kind.JOIN, event=event))]
        )
    event.keys.filter(kind=Key.Kind.JOIN).delete()
    messages.success(request, "Joining is closed. Judges who have joined stay signed in.")
    return redirect("judges", event.pk)


@in_event
@require_POST
def sharing(request: HttpRequest, event: Event, snapshot: int) -> HttpResponse:
    found = get_object_or_404(event.snapshots, pk=snapshot)
    if request.POST.get("action") == "open":
        return _cards(request, event, "Results", "results", [("Results", keys.issue(Key.Kind.RESULTS, snapshot=found))])
    found.keys.all().delete()
    messages.success(request, "Links to these results no longer work.")
    return redirect("snapshot", event.pk, snapshot)


def origin_for_phones(request: HttpRequest) -> str:
    """The organiser's own address, unless that is `localhost`, which on a phone is the phone."""
    own = f"{request.scheme}://{request.get_host()}"
    host = urlsplit(own).hostname or ""
    local = is_loopback(host) or host == settings.HOST
    return settings.PUBLIC_URL or (origins(settings.HOST, request.get_port())[0] if local else own)


def _cards(request: HttpRequest, event: Event, tab: str, route: str, tokens: list[tuple[str, str]]) -> HttpResponse:
    origin = origin_for_phones(request)
    links = [(name, keys.link(origin, token, route)) for name, token in tokens]
    context: dict[str, Any] = {
        # Trying all eight masks takes five times as long, and gains nothing on random text.
        "cards": [
            (name, link, segno.make_qr(link, error="m", mask=2).svg_data_uri(light="#fff")) for name, link in links
        ],
        "personal": route == "sign-in",
        "unreachable": is_loopback(urlsplit(origin).hostname or ""),
    }
    return render(
        request, "events/cards.html", context | {"event": event, "tab": tab, "title": f"Links · {event.name}"}
    )
