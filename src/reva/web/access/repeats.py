"""A double click sends a form twice. The second is led to where the first went, and does nothing."""

from __future__ import annotations

import threading
import time
from concurrent.futures import Future
from typing import cast

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.middleware.csrf import CSRF_TOKEN_LENGTH
from django.utils.deprecation import MiddlewareMixin

from reva.web.access import audience, keys

REMEMBERED_SECONDS = 10


class Repeats(MiddlewareMixin):
    """Every rendering of a page masks its CSRF token afresh, so the same token and fields are the same sending."""

    def __init__(self, *arguments: object) -> None:
        super().__init__(*arguments)  # type: ignore[arg-type]
        self._lock = threading.Lock()
        self._sent: dict[str, tuple[float, Future[str | None]]] = {}

    def process_view(self, request: HttpRequest, *view: object) -> HttpResponse | None:
        if request.method != "POST" or not cast(audience.Request, request).is_organiser:
            return None
        if len(request.POST.get("csrfmiddlewaretoken", "")) != CSRF_TOKEN_LENGTH:
            return None
        files = [(file.name, file.size) for _, sent in request.FILES.lists() for file in sent]
        key, now = keys.digest(repr((request.get_full_path(), request.POST, files))), time.monotonic()
        own: Future[str | None] = Future()
        with self._lock:
            self._sent = {k: (at, led) for k, (at, led) in self._sent.items() if now - at < REMEMBERED_SECONDS}
            first = self._sent.setdefault(key, (now, own))[1]
        if first is own:
            request.META["reva.led_to"] = own
            return None
        return HttpResponseRedirect(led_to) if (led_to := first.result()) else None

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        if own := request.META.get("reva.led_to"):
            own.set_result(None if response.cookies.keys() & {audience.ORGANISER_COOKIE} else response.get("Location"))
        return response
