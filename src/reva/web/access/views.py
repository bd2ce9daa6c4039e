"""The pages that a link opens. Each shows a button and acts on the POST, so a link preview signs nobody in."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from reva.web.access import audience, keys
from reva.web.access.audience import organiser_only, public
from reva.web.access.models import Key
from reva.web.pages import posted_token


@public
def home(request: HttpRequest) -> HttpResponse:
    if audience.is_organiser(request):
        return redirect("events")
    return redirect("judge" if audience.judge_of(request) else "sign-in")


@public
def sign_in(request: HttpRequest) -> HttpResponse:
    page = {"title": "Welcome", "lead": "Your link signs this browser in. Keep it to yourself.", "button": "Sign in"}
    key = posted_key(request, Key.Kind.LINK)
    if key is None or is_looking(request):
        return door(request, key, page, "This link is not valid any more. Ask the organiser for a new one.")
    return audience.sign_in(redirect("judge" if key.judge else "events"), key.judge)


@organiser_only
@require_POST
def sign_out_others(request: HttpRequest) -> HttpResponse:
    Key.objects.filter(kind__in=[Key.Kind.LINK, Key.Kind.COOKIE], judge=None).delete()
    messages.success(request, "Every other organiser is signed out, and the organiser's link is dead.")
    return audience.sign_in(redirect("events"), None)


@organiser_only
@require_POST
def sign_out(request: HttpRequest) -> HttpResponse:
    return audience.sign_out(request, redirect("sign-in"), audience.ORGANISER_COOKIE)


def posted_key(request: HttpRequest, kind: Key.Kind) -> Key | None:
    return keys.find(kind, posted_token(request))


def is_looking(request: HttpRequest) -> bool:
    """The server never sees a link's secret on a GET, so the door's script sends it to ask where it leads."""
    return "look" in request.POST


def door(
    request: HttpRequest, key: Key | None, page: Mapping[str, Any], refusal: str, status: int = 200
) -> HttpResponse:
    """The page with the button. It names the key's event and whoever is signed in, or gives the `refusal`."""
    context = {"key": key, "signed_in": audience.judge_of(request), **page}
    if key is not None:
        context["token"] = request.POST["token"]
    elif request.method == "POST":
        context["error"], status = refusal, 403
    return render(request, "access/door.html", context, status=status)
