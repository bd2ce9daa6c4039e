"""What the views of an event share."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from reva.core.errors import RevaError
from reva.web.access.audience import organiser_only
from reva.web.events.models import Event
from reva.web.events.wording import worded
from reva.web.pages import flash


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


def attempt(request: HttpRequest, form: forms.BaseForm, act: Callable[[dict[str, Any]], str | None]) -> bool:
    """Act on a valid form and flash what `act` says. A refusal is shown on the form, which keeps what was typed."""
    if not form.is_valid():
        return False
    try:
        said = act(form.cleaned_data)
    except RevaError as error:
        form.add_error(None, worded([error.note], {name: str(form[name].label) for name in form.fields})[0])
        return False
    if said:
        flash(request, said)
    return True
