"""An event's judges and their conflicts."""

from __future__ import annotations

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from reva.web.access.models import Key
from reva.web.events import coverage, log, passes, roster, standings
from reva.web.events.forms.organising import ConflictForm, JudgeForm
from reva.web.events.models import Conflict, Event, Judge
from reva.web.events.views.common import attempt, in_event, show
from reva.web.events.views.imports import Importing
from reva.web.pages import page_of, posted


@in_event
def index(request: HttpRequest, event: Event) -> HttpResponse:
    importing, one = Importing(request, event, "judges"), JudgeForm(**posted(request, "add"))
    if preview := importing.preview():
        return preview
    if attempt(request, one, lambda _: f"Added {roster.add(event, Judge, [one.values])[0]}."):
        return redirect("judges", event.pk)
    page = page_of(request, coverage.judges(event))
    joining = event.keys.filter(kind=Key.Kind.JOIN).exists()
    return show(request, event, "judges", "Judges", importing=importing, one=one, page=page, joining=joining)


@in_event
def detail(request: HttpRequest, event: Event, judge: int) -> HttpResponse:
    found = get_object_or_404(event.judges, pk=judge)
    form = JudgeForm(found, **posted(request))
    if attempt(request, form, lambda given: roster.edit(event.judges.get(pk=judge), form.values, given["shown"])):
        messages.success(request, "Saved.")
        return redirect("judge-detail", event.pk, judge)
    page, habits = page_of(request, log.judgments(event, judge=found)), standings.habits(found)
    return show(request, event, "judge", "Judges", judge=found, form=form, page=page, habits=habits)


@in_event
@require_POST
def change(request: HttpRequest, event: Event, judge: int) -> HttpResponse:
    found, action = get_object_or_404(event.judges, pk=judge), request.POST.get("action")
    if action == "delete":
        roster.delete(event, [found])
        messages.success(request, f"Deleted {found}.")
        return redirect("judges", event.pk)
    if action == "revoke":
        passes.revoke(found)
    elif action in ("void", "restore"):
        roster.set_voided(found, action == "void")
    return redirect("judge-detail", event.pk, judge)


@in_event
def conflicts(request: HttpRequest, event: Event) -> HttpResponse:
    def add(pair: dict[str, Any]) -> str:
        roster.add_conflicts(event, [(pair["judge"].pk, pair["entry"].pk)])
        return f"{pair['judge']} will not be dealt {pair['entry']}."

    importing, one = Importing(request, event, "conflicts"), ConflictForm(event, **posted(request, "add"))
    if preview := importing.preview():
        return preview
    if attempt(request, one, add):
        return redirect("conflicts", event.pk)
    rows = Conflict.objects.filter(judge__event=event).select_related("judge", "entry").order_by("judge", "entry")
    return show(request, event, "conflicts", "Conflicts", importing=importing, one=one, page=page_of(request, rows))


@in_event
@require_POST
def remove_conflict(request: HttpRequest, event: Event, conflict: int) -> HttpResponse:
    roster.remove_conflicts(
        event, Conflict.objects.filter(judge__event=event, pk=conflict).values_list("judge", "entry")
    )
    return redirect("conflicts", event.pk)
