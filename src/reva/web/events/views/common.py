"""What the organiser's views share."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any, TypeVar

from django import forms
from django.contrib import messages
from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.http import content_disposition_header

from reva.core.errors import RevaError
from reva.web.access.audience import organiser_only
from reva.web.events import edits
from reva.web.events.models import Event

Row = TypeVar("Row")

PAGE_ROWS = 200
MEDIA_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "json": "application/json",
    "zip": "application/zip",
    "reva": "application/zip",
    "html": "text/html; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


def in_event(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """An organiser's view that takes the event named in the address."""

    @organiser_only
    @wraps(view)
    def with_event(request: HttpRequest, event: int, **rest: Any) -> HttpResponse:
        return view(request, get_object_or_404(Event, pk=event), **rest)

    return with_event


def show(request: HttpRequest, event: Event, template: str, tab: str, **context: Any) -> HttpResponse:
    """Render a page of an event. After a POST, that means a form has errors."""
    heading = f"{event.noun.capitalize()}s" if tab == "Scores" else tab
    context = {"event": event, "tab": tab, "heading": heading, "title": f"{heading} · {event.name}"} | context
    return render(request, f"events/{template}.html", context, status=400 if request.method == "POST" else 200)


def posted(request: HttpRequest, action: str | None = None) -> dict[str, Any]:
    """Arguments that bind a form if it is the one that was sent. A page with several names each by `action`."""
    sent = request.method == "POST" and (action is None or request.POST.get("action") == action)
    return {"data": request.POST, "files": request.FILES} if sent else {}


def attempt(request: HttpRequest, form: forms.BaseForm, act: Callable[[dict[str, Any]], str | None]) -> bool:
    """Act on a valid form and flash what `act` says. A refusal is shown on the form, which keeps what was typed."""
    if not form.is_valid():
        return False
    try:
        said = act(form.cleaned_data)
    except RevaError as error:
        form.add_error(None, edits.worded([error.note], {name: str(form[name].label) for name in form.fields})[0])
        return False
    if said:
        messages.success(request, said[:1500])  # it travels in a cookie
    return True


def page_of(request: HttpRequest, rows: QuerySet[Any, Row] | Sequence[Row]) -> Page[Row]:
    return Paginator(rows, PAGE_ROWS).get_page(request.GET.get("page"))


def download(name: str, content: str | bytes) -> HttpResponse:
    disposition = content_disposition_header(True, name) or ""
    return HttpResponse(content, MEDIA_TYPES[name.rpartition(".")[2]], headers={"Content-Disposition": disposition})
