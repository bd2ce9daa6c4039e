"""An event's judges and their conflicts."""

from __future__ import annotations

from typing import Any

from django.contrib import messages
from django.forms import model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from reva.web.access.models import Key
from reva.web.events import coverage, imports, log, roster, standings
from reva.web.events.forms import ImportForm, JudgeForm, PairForm
from reva.web.events.models import Conflict, Event, Judge
from reva.web.events.views.common import attempt, in_event, page_of, posted, show


@in_event
def index(request: HttpRequest, event: Event) -> HttpResponse:
    many, one = ImportForm(**posted(request, "import")), JudgeForm(**posted(request, "add"))
    if attempt(request, many, lambda given: imports.judges(event, **given)) or attempt(
        request, one, lambda fields: roster.add_one(event, Judge, fields)
    ):
        return redirect("judges", event.pk)
    page = page_of(request, coverage.judges(event))
    joining = event.keys.filter(kind=Key.Kind.JOIN).exists()
    return show(request, event, "judges", "Judges", many=many, one=one, page=page, joining=joining)


@in_event
def detail(request: HttpRequest, event: Event, judge: int) -> HttpResponse:
    found = get_object_or_404(event.judges, pk=judge)
    form = JudgeForm(**posted(request), initial=model_to_dict(found))
    if attempt(request, form, lambda fields: roster.edit(event.judges.get(pk=judge), fields)):
        messages.success(request, "Saved.")
        return redirect("judge-detail", event.pk, judge)
    page, habits = page_of(request, log.judgments(event, judge=found)), standings.habits(found)
    return show(request, event, "judge", "Judges", judge=found, form=form, page=page, habits=habits)


@in_event
@require_POST
def change(request: HttpRequest, event: Event, judge: int) -> HttpResponse:
    found, action = get_object_or_404(event.judges, pk=judge), request.POST.get("action")
    if action == "revoke":
        roster.revoke(found)
    elif action in ("void", "restore"):
        roster.set_voided(found, action == "void")
    return redirect("judge-detail", event.pk, judge)


@in_event
def conflicts(request: HttpRequest, event: Event) -> HttpResponse:
    def add(pair: dict[str, Any]) -> str:
        roster.add_conflicts(event, [(pair["judge"].pk, pair["entry"].pk)])
        return f"{pair['judge']} will not be dealt {pair['entry']}."

    many, one = ImportForm(**posted(request, "import")), PairForm(event, **posted(request, "add"))
    if attempt(request, many, lambda given: imports.conflicts(event, **given)) or attempt(request, one, add):
        return redirect("conflicts", event.pk)
    rows = Conflict.objects.filter(judge__event=event).select_related("judge", "entry").order_by("judge", "entry")
    return show(request, event, "conflicts", "Conflicts", many=many, one=one, page=page_of(request, rows))


@in_event
@require_POST
def remove_conflict(request: HttpRequest, event: Event, conflict: int) -> HttpResponse:
    for found in Conflict.objects.filter(judge__event=event, pk=conflict):
        roster.remove_conflict(found)
    return redirect("conflicts", event.pk)
