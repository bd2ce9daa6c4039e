"""The list of events, and an event's overview, settings, rehearsal and log."""

from __future__ import annotations

from django.contrib import messages
from django.db.models import Count, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from reva.core.errors import RevaError
from reva.web.access.audience import organiser_only
from reva.web.events import coverage, lifecycle, rehearsal, standings
from reva.web.events.forms.organising import EventForm
from reva.web.events.log import written
from reva.web.events.models import Event, Line
from reva.web.events.views.common import attempt, in_event, show
from reva.web.pages import page_of, posted


@organiser_only
def index(request: HttpRequest) -> HttpResponse:
    events = Event.objects.annotate(size=Count("entries", Q(entries__withdrawn=False))).order_by("-id")
    return render(request, "events/events.html", {"events": events, "title": "Events"})


@organiser_only
def create(request: HttpRequest) -> HttpResponse:
    form = EventForm(**posted(request))
    if form.is_valid():
        return redirect("event", Event.objects.create(**form.values).pk)
    return render(
        request, "events/new_event.html", {"form": form, "title": "New event"}, status=400 if form.errors else 200
    )


@in_event
def overview(request: HttpRequest, event: Event) -> HttpResponse:
    found = rehearsal.winners_found(event) if event.is_rehearsal else None
    return show(
        request, event, "overview", "Overview", coverage=coverage.of(event), found=found, now=standings.recent(event)
    )


@in_event
def settings(request: HttpRequest, event: Event) -> HttpResponse:
    form = EventForm(event, **posted(request))
    if attempt(request, form, lambda given: lifecycle.configure(event, form.values, given["shown"])):
        messages.success(request, "Settings saved.")
        return redirect("event", event.pk)
    return show(request, event, "settings", "Settings", form=form)


@in_event
@require_POST
def set_open(request: HttpRequest, event: Event) -> HttpResponse:
    lifecycle.set_open(event, request.POST.get("action") == "open")
    return redirect("event", event.pk)


@in_event
@require_POST
def delete(request: HttpRequest, event: Event) -> HttpResponse:
    if not event.is_rehearsal and request.POST.get("name", "").split() != event.name.split():
        raise RevaError("Nothing was deleted: the name that you typed is not the event's.")
    lifecycle.delete(event)
    messages.success(request, f"Deleted {event.name}.")
    return redirect("events")


@in_event
@require_POST
def rehearse(request: HttpRequest, event: Event) -> HttpResponse:
    return redirect("event", rehearsal.copy_of(event).pk)


@in_event
@require_POST
def simulate(request: HttpRequest, event: Event) -> HttpResponse:
    messages.success(request, rehearsal.play(event))
    return redirect("event", event.pk)


@in_event
def log(request: HttpRequest, event: Event) -> HttpResponse:
    lines: QuerySet[Line] = event.lines.select_related("judge").reverse()
    page = page_of(request, lines)
    names = dict(event.entries.values_list("pk", "name"))
    named = [[names.get(entry, "") for entry in line.shown] for line in page]
    rows = [(line, entries, written(line.marks, entries)) for line, entries in zip(page, named, strict=True)]
    return show(request, event, "log", "Log", page=page, rows=rows)
