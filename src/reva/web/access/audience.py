"""Who is asking, and whom a view is for. `guards.Gate` enforces it, and takes an unmarked view as the organiser's."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Literal, TypeVar

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from reva.web.access import keys
from reva.web.access.models import Key
from reva.web.events.models import Judge

Audience = Literal["organiser", "judge", "public"]
View = TypeVar("View", bound=Callable[..., Any])

ORGANISER_COOKIE = "reva_organiser"
JUDGE_COOKIE = "reva_judge"


class Request(HttpRequest):
    """A request that has passed the gate."""

    is_organiser: bool
    judge: Judge  # in views for judges


def organiser_only(view: View) -> View:
    return _marked_for("organiser", view)


def judge_only(view: View) -> View:
    return _marked_for("judge", view)


def public(view: View) -> View:
    return _marked_for("public", view)


def of(view: Callable[..., Any]) -> Audience:
    return getattr(view, "audience", "organiser")


def is_organiser(request: HttpRequest) -> bool:
    key = keys.find(Key.Kind.COOKIE, request.COOKIES.get(ORGANISER_COOKIE, ""))
    return key is not None and key.judge is None


def judge_of(request: HttpRequest) -> Judge | None:
    key = keys.find(Key.Kind.COOKIE, request.COOKIES.get(JUDGE_COOKIE, ""))
    return key.judge if key and key.judge and not key.judge.revoked else None


def sign_in(response: HttpResponse, judge: Judge | None, token: str | None = None) -> HttpResponse:
    """Give the browser a cookie as `judge`, or else as the organiser. `token` is a cookie already issued."""
    response.set_cookie(
        JUDGE_COOKIE if judge else ORGANISER_COOKIE,
        token or keys.issue(Key.Kind.COOKIE, judge=judge),
        max_age=keys.COOKIE_AGE,
        secure=settings.HTTPS,
        httponly=True,
        samesite="Lax",
    )
    return response


def sign_out(request: HttpRequest, response: HttpResponse, cookie: str) -> HttpResponse:
    Key.objects.filter(kind=Key.Kind.COOKIE, digest=keys.digest(request.COOKIES.get(cookie, ""))).delete()
    response.delete_cookie(cookie, samesite="Lax")
    return response


def _marked_for(who: Audience, view: View) -> View:
    view.__dict__["audience"] = who
    return view
