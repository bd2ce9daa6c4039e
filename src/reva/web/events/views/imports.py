"""Preview an import, then apply it, discard it or undo it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from django import forms
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from reva.core.errors import RevaError
from reva.web.events.forms.organising import ImportForm
from reva.web.events.imports import batches, plans
from reva.web.events.models import Batch, Event
from reva.web.events.views.common import attempt, in_event, show
from reva.web.pages import flash, page_of, posted

_PAGES = {"entries": "entries", "tracks": "entries", "judges": "judges", "conflicts": "conflicts", "answers": "scores"}


class Importing:
    """A list page's form for an import, and its earlier imports."""

    def __init__(self, request: HttpRequest, event: Event, kind: str) -> None:
        self._request, self._event, self._kind = request, event, kind
        self.form = ImportForm(auto_id="import_%s", **posted(request, "import"))

    def preview(self) -> HttpResponse | None:
        return self.preview_of(self.form, lambda given: batches.of_list(self._event, self._kind, **given))

    def preview_of(self, form: forms.Form, read: Callable[[dict[str, Any]], Batch]) -> HttpResponse | None:
        made: list[Batch] = []
        attempt(self._request, form, lambda given: made.append(read(given)))
        return redirect("batch", self._event.pk, made[0].pk) if made else None

    def earlier(self) -> QuerySet[Batch]:
        kinds = [kind for kind, page in _PAGES.items() if page == _PAGES[self._kind]]
        return self._event.batches.filter(kind__in=kinds).defer("rows", "changes", "notes")


@in_event
def detail(request: HttpRequest, event: Event, batch: int) -> HttpResponse:
    found = get_object_or_404(event.batches, pk=batch)
    acts, home = {"apply": batches.apply, "undo": batches.undo, "discard": batches.discard}, _PAGES[found.kind]
    if request.method == "POST":
        if act := acts.get(request.POST.get("action", "")):
            flash(request, act(found))
        return redirect(home, event.pk)
    changes, refusal = found.changes, ""
    if found.state == Batch.State.PREVIEW:
        try:
            changes = plans.of(found)
        except RevaError as error:
            refusal = str(error)
    page = page_of(request, sorted(changes, key=lambda one: (not one["after"], one["before"] is None)))
    summary = found.summary or batches.summary(event, changes)
    return show(request, event, "batch", home.capitalize(), batch=found, page=page, summary=summary, refusal=refusal)
