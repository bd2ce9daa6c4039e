"""What the views of every app share."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypeVar
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib import messages
from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.http import content_disposition_header

from reva.web.addresses import is_loopback, origins

Row = TypeVar("Row")

PAGE_ROWS = 200
MOST_FLASHED = 1500  # characters, as a message travels in a cookie
MEDIA_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "json": "application/json",
    "zip": "application/zip",
    "reva": "application/zip",
    "html": "text/html; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


def posted(request: HttpRequest, action: str | None = None) -> dict[str, Any]:
    """Arguments that bind a form if it is the one that was sent. A page with several names each by `action`."""
    sent = request.method == "POST" and (action is None or request.POST.get("action") == action)
    return {"data": request.POST, "files": request.FILES} if sent else {}


def posted_token(request: HttpRequest) -> str:
    """A link's secret. People without scripts paste the whole link."""
    return request.POST.get("token", "").rpartition("#")[2].strip()


def flash(request: HttpRequest, text: str) -> None:
    """Say on the next page what was done, which may name any number of entries."""
    messages.success(request, text[:MOST_FLASHED])


def page_of(request: HttpRequest, rows: QuerySet[Any, Row] | Sequence[Row]) -> Page[Row]:
    return Paginator(rows, PAGE_ROWS).get_page(request.GET.get("page"))


def download(name: str, content: str | bytes) -> HttpResponse:
    disposition = content_disposition_header(True, name) or ""
    return HttpResponse(content, MEDIA_TYPES[name.rpartition(".")[2]], headers={"Content-Disposition": disposition})


def report_response(page: bytes, policy: str) -> HttpResponse:
    """A report's own policy admits its one style and script by their hashes, and nothing else."""
    policy += "; base-uri 'none'; form-action 'none'; frame-ancestors 'self'"
    return HttpResponse(page, headers={"Content-Security-Policy": policy})


def origin_for_phones(request: HttpRequest) -> str:
    """The organiser's own address, unless that is `localhost`, which on a phone is the phone."""
    own = f"{request.scheme}://{request.get_host()}"
    host = urlsplit(own).hostname or ""
    local = is_loopback(host) or host == settings.HOST
    return settings.PUBLIC_URL or (origins(settings.HOST, request.get_port())[0] if local else own)
