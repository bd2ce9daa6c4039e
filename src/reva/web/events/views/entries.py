"""An event's entries, their work and their tracks."""

from __future__ import annotations

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_POST

from reva.web.events import log, roster
from reva.web.events.forms.organising import EntryForm, TrackForm, WorkForm
from reva.web.events.imports import batches
from reva.web.events.models import Entry, Event
from reva.web.events.transactions import locked
from reva.web.events.views.common import attempt, in_event, show
from reva.web.events.views.imports import Importing
from reva.web.pages import page_of, posted

# A PDF is left to the browser's own viewer, and an image was drawn anew. Neither may load or run anything.
WORK_POLICY = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'self'"
_ENDINGS = {"application/pdf": "pdf", "image/jpeg": "jpg", "image/png": "png"}


@in_event
def index(request: HttpRequest, event: Event) -> HttpResponse:
    importing, one = Importing(request, event, "entries"), EntryForm(**posted(request, "add"))
    work, track = WorkForm(**posted(request, "upload")), TrackForm(event, **posted(request, "track"))
    if preview := (
        importing.preview()
        or importing.preview_of(work, lambda given: batches.of_work(event, given["works"]))
        or importing.preview_of(track, lambda given: batches.of_track(event, **given))
    ):
        return preview
    if attempt(request, one, lambda _: _save(event, one)):
        return redirect("entries", event.pk)
    page = page_of(request, event.entries.defer("text", "attributes"))
    return show(request, event, "entries", "Entries", importing=importing, one=one, work=work, track=track, page=page)


@in_event
def detail(request: HttpRequest, event: Event, entry: int) -> HttpResponse:
    found = get_object_or_404(event.entries, pk=entry)
    form = EntryForm(found, **posted(request))
    if attempt(request, form, lambda _: _save(event, form, event.entries.get(pk=entry))):
        return redirect("entry", event.pk, entry)
    page = page_of(request, [one for one in log.judgments(event) if entry in one.shown])
    columns = sorted(found.attributes.items())
    return show(request, event, "entry", "Entries", entry=found, form=form, page=page, attributes=columns)


def _save(event: Event, form: EntryForm, entry: Entry | None = None) -> str:
    works = batches.prepared([given]) if (given := form.cleaned_data["work"]) else []
    with locked(event):
        fields = form.values | (batches.stored(event, *works) if works else {})
        if entry is None:
            return f"Added {roster.add(event, Entry, [fields])[0]}."
        roster.edit(entry, fields, form.cleaned_data["shown"])
        roster.drop_unused_files(event)
    return "Saved."


@in_event
@require_POST
def change(request: HttpRequest, event: Event, entry: int) -> HttpResponse:
    found, action = get_object_or_404(event.entries, pk=entry), request.POST.get("action")
    if action == "delete":
        roster.delete(event, [found])
        messages.success(request, f"Deleted {found}.")
        return redirect("entries", event.pk)
    if action == "present":
        roster.set_present(found)
    elif action in ("withdraw", "reinstate"):
        roster.set_withdrawn(found, action == "withdraw")
    elif action == "unfile":
        with locked(event):
            roster.edit(found, {"file_id": None})
            roster.drop_unused_files(event)
    return redirect("entry", event.pk, entry)


@in_event
def file(request: HttpRequest, event: Event, entry: int) -> HttpResponse:
    return served(get_object_or_404(event.entries, pk=entry))


def served(entry: Entry) -> HttpResponse:
    """The entry's file, under the entry's name: its own may give the author away."""
    if (upload := entry.file) is None:
        raise Http404
    disposition = content_disposition_header(False, f"{entry.name}.{_ENDINGS[upload.media_type]}") or ""
    headers = {"Content-Disposition": disposition, "Content-Security-Policy": WORK_POLICY}
    return HttpResponse(bytes(upload.content), upload.media_type, headers=headers)
