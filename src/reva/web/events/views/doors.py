"""The public doors to an event: joining it as a judge, and its shared results."""

from __future__ import annotations

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from reva.core.errors import RevaError
from reva.web.access import audience, keys
from reva.web.access.audience import public
from reva.web.access.models import Key
from reva.web.access.views import door, is_looking, posted_key
from reva.web.events import passes, roster


@public
def join(request: HttpRequest) -> HttpResponse:
    """Someone who is signed in to this event becomes a second judge only by saying that she is another person."""
    key, judge = posted_key(request, Key.Kind.JOIN), audience.judge_of(request)
    stamp, name = request.POST.get("stamp") or keys.new_token(), request.POST.get("name", "")
    page: dict[str, Any] = {"title": "Join as a judge", "button": "Join", "stamp": stamp, "name": name}
    if key is None or key.event is None:
        return door(request, None, page, "Joining is closed. Ask the organiser for a link.")
    if judge and judge.event == key.event:
        page["has_joined"] = True
        if not is_looking(request) and judge.folded == roster.folded([name])[0]:
            return redirect("judge")
        if request.POST.get("other") != str(judge.pk):
            return door(request, key, page, "")
    if is_looking(request):
        return door(request, key, page, "")
    try:
        return audience.sign_in(redirect("judge"), *passes.join(key.event, name, stamp))
    except RevaError as error:
        return door(request, key, page | {"error": str(error)}, "", status=400)


@public
def results(request: HttpRequest) -> HttpResponse:
    key = posted_key(request, Key.Kind.RESULTS)
    if key is None or key.snapshot is None or is_looking(request):
        page = {"title": "Results", "button": "Show the results"}
        return door(request, key, page, "These results are no longer shared.")
    return render(request, "events/results.html", {"snapshot": key.snapshot, "title": "Results"})
