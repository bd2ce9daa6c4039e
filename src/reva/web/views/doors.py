"""The pages that a link opens. Each shows a button and acts on the POST, so a link preview signs nobody in."""

from __future__ import annotations

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from reva.core.errors import RevaError
from reva.web import access, keys
from reva.web.access import organiser_only, public
from reva.web.events import roster
from reva.web.models import Key
from reva.web.throttle import too_many_wrong


@public
def home(request: HttpRequest) -> HttpResponse:
    if access.is_organiser(request):
        return redirect("events")
    return redirect("judge" if access.judge_of(request) else "sign-in")


@public
def sign_in(request: HttpRequest) -> HttpResponse:
    page = {"title": "Welcome", "lead": "Your link signs this browser in. Keep it to yourself.", "button": "Sign in"}
    key = _key(request, Key.Kind.LINK)
    if key is None:
        return _door(request, page, "This link is not valid any more. Ask the organiser for a new one.")
    return access.sign_in(redirect("judge" if key.judge else "events"), key.judge)


@public
def join(request: HttpRequest) -> HttpResponse:
    key = _key(request, Key.Kind.JOIN)
    stamp, name = request.POST.get("stamp") or keys.new_token(), request.POST.get("name", "")
    page = {"title": "Join as a judge", "button": "Join", "stamp": stamp, "name": name}
    if key is None or key.event is None:
        return _door(request, page, "Joining is closed. Ask the organiser for a link.")
    judge = access.judge_of(request)
    if judge and judge.event == key.event and judge.folded == roster.folded([name])[0]:
        return redirect("judge")
    try:
        return access.sign_in(redirect("judge"), *roster.join(key.event, name, stamp))
    except RevaError as error:
        page |= {"error": str(error), "token": request.POST["token"]}
        return render(request, "web/door.html", page, status=400)


@public
def results(request: HttpRequest) -> HttpResponse:
    key = _key(request, Key.Kind.RESULTS)
    if key is None or key.snapshot is None:
        return _door(request, {"title": "Results", "button": "Show the results"}, "These results are no longer shared.")
    return render(request, "web/results.html", {"snapshot": key.snapshot, "title": "Results"})


@organiser_only
@require_POST
def sign_out_others(request: HttpRequest) -> HttpResponse:
    Key.objects.filter(kind__in=[Key.Kind.LINK, Key.Kind.COOKIE], judge=None).delete()
    messages.success(request, "Every other organiser is signed out, and the organiser's link is dead.")
    return access.sign_in(redirect("events"), None)


@organiser_only
@require_POST
def sign_out(request: HttpRequest) -> HttpResponse:
    return access.sign_out(request, redirect("sign-in"), access.ORGANISER_COOKIE)


def _key(request: HttpRequest, kind: Key.Kind) -> Key | None:
    """The posted key. People without scripts paste the whole link."""
    return keys.find(kind, request.POST.get("token", "").rpartition("#")[2].strip())


def _door(request: HttpRequest, page: dict[str, str], refusal: str) -> HttpResponse:
    """The page with the button: fresh on a GET, and with `refusal` after a wrong link."""
    if request.method != "POST":
        return render(request, "web/door.html", page)
    if too_many_wrong(request.META["REMOTE_ADDR"]):
        return render(request, "web/door.html", page | {"error": "Too many wrong links. Wait a minute."}, status=429)
    return render(request, "web/door.html", page | {"error": refusal}, status=403)
