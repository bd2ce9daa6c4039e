"""The public doors to an event: joining it as a judge, and its shared results."""

from __future__ import annotations

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from reva.core.errors import RevaError
from reva.web.access import audience, keys
from reva.web.access.audience import public
from reva.web.access.models import Key
from reva.web.access.views import door, posted_key
from reva.web.events import roster


@public
def join(request: HttpRequest) -> HttpResponse:
    key = posted_key(request, Key.Kind.JOIN)
    stamp, name = request.POST.get("stamp") or keys.new_token(), request.POST.get("name", "")
    page = {"title": "Join as a judge", "button": "Join", "stamp": stamp, "name": name}
    if key is None or key.event is None:
        return door(request, page, "Joining is closed. Ask the organiser for a link.")
    judge = audience.judge_of(request)
    if judge and judge.event == key.event and judge.folded == roster.folded([name])[0]:
        return redirect("judge")
    try:
        return audience.sign_in(redirect("judge"), *roster.join(key.event, name, stamp))
    except RevaError as error:
        page |= {"error": str(error), "token": request.POST["token"]}
        return render(request, "access/door.html", page, status=400)


@public
def results(request: HttpRequest) -> HttpResponse:
    key = posted_key(request, Key.Kind.RESULTS)
    if key is None or key.snapshot is None:
        return door(request, {"title": "Results", "button": "Show the results"}, "These results are no longer shared.")
    return render(request, "events/results.html", {"snapshot": key.snapshot, "title": "Results"})
