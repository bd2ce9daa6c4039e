"""An event's entries."""

from __future__ import annotations

from django.contrib import messages
from django.forms import model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from reva.web.events import imports, log, roster
from reva.web.events.forms import EntryForm, ImportForm
from reva.web.events.models import Entry, Event
from reva.web.events.views.common import attempt, in_event, page_of, posted, show


@in_event
def index(request: HttpRequest, event: Event) -> HttpResponse:
    many, one = ImportForm(**posted(request, "import")), EntryForm(**posted(request, "add"))
    if attempt(request, many, lambda given: imports.entries(event, **given)) or attempt(
        request, one, lambda fields: roster.add_one(event, Entry, fields)
    ):
        return redirect("entries", event.pk)
    return show(request, event, "entries", "Entries", many=many, one=one, page=page_of(request, event.entries.all()))


@in_event
def detail(request: HttpRequest, event: Event, entry: int) -> HttpResponse:
    found = get_object_or_404(event.entries, pk=entry)
    form = EntryForm(**posted(request), initial=model_to_dict(found))
    if attempt(request, form, lambda fields: roster.edit(event.entries.get(pk=entry), fields)):
        messages.success(request, "Saved.")
        return redirect("entry", event.pk, entry)
    return show(request, event, "entry", "Entries", entry=found, form=form, page=log.judgments(event, entry=found))


@in_event
@require_POST
def change(request: HttpRequest, event: Event, entry: int) -> HttpResponse:
    found, action = get_object_or_404(event.entries, pk=entry), request.POST.get("action")
    if action == "present":
        roster.set_present(found)
    elif action in ("withdraw", "reinstate"):
        roster.set_withdrawn(found, action == "withdraw")
    return redirect("entry", event.pk, entry)
