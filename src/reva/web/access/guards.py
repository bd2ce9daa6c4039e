"""What every request passes through: who may ask, how much they may send, and the headers of the answer."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, cast

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin

from reva.core.errors import RevaError
from reva.core.notes import in_words, worded_by
from reva.web.access import audience

POLICY = "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
FORM_BYTES = 128 << 10  # the most that anyone but the organiser may send


def problem(request: HttpRequest, status: int, title: str, text: str) -> HttpResponse:
    return render(request, "web/problem.html", {"title": title, "text": text}, status=status)


def headers(respond: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """A view that needs another content security policy sets its own."""

    def middleware(request: HttpRequest) -> HttpResponse:
        with worded_by(in_words):
            response = respond(request)
        response.setdefault("Content-Security-Policy", POLICY)
        response.setdefault("Cache-Control", "no-store")
        return response

    return middleware


class Gate(MiddlewareMixin):
    """Runs before the CSRF check, which is the first thing to read a request's body."""

    def process_view(self, asked: HttpRequest, view: Callable[..., Any], *_: object) -> HttpResponse | None:
        request, meant_for = cast(audience.Request, asked), audience.of(view)
        request.is_organiser = meant_for == "organiser" and audience.is_organiser(request)
        if meant_for == "organiser" and not request.is_organiser:
            return problem(request, 403, "For the organiser", "Open the sign-in link that reva serve printed.")
        if meant_for == "judge":
            judge = audience.judge_of(request)
            if judge is None:
                return problem(request, 403, "You are not signed in", "Open your link, or ask the organiser for one.")
            request.judge = judge
        most = settings.MAX_REQUEST_BYTES if request.is_organiser else FORM_BYTES
        if int(request.META.get("CONTENT_LENGTH") or 0) > most:
            megabytes = most >> 20 if most >= 1 << 20 else round(most / 2**20, 3)
            return problem(request, 413, "Too large", f"This page takes at most {megabytes} MB.")
        return None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return problem(request, 400, "That did not work", str(error)) if isinstance(error, RevaError) else None


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    return problem(
        request,
        403,
        "This form could not be checked",
        "Go back, reload the page and try again; cookies must be allowed. "
        "Behind a proxy, reva serve needs --public-url set to the address in the browser.",
    )


def page_context(request: HttpRequest) -> dict[str, Any]:
    return {"max_upload_bytes": settings.MAX_UPLOAD_BYTES, "max_upload_mb": settings.MAX_UPLOAD_BYTES >> 20}
