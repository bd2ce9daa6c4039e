"""Preview, deal and close rounds."""

from __future__ import annotations

from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from reva.web.events import rounds
from reva.web.events.forms.organising import RoundForm
from reva.web.events.models import Event, Round, Task
from reva.web.events.views.common import attempt, in_event, show
from reva.web.pages import page_of, posted


@in_event
def index(request: HttpRequest, event: Event) -> HttpResponse:
    form = RoundForm(event, **posted(request), initial={"each": rounds.suggested_size(event)})
    if attempt(request, form, lambda options: rounds.preview(event, **options)):
        return redirect("rounds", event.pk)
    preview = event.rounds.filter(state=Round.State.PREVIEW).first()
    dealt = event.rounds.exclude(state=Round.State.PREVIEW).defer("plan").order_by("-number")
    progress = dealt.annotate(
        done=Count("tasks", Q(tasks__state=Task.State.DONE)),
        missing=Count("tasks", Q(tasks__state=Task.State.OPEN)),
    )
    page = page_of(request, rounds.by_judge(preview) if preview else [])
    return show(request, event, "rounds", "Rounds", form=form, preview=preview, page=page, rounds=progress)


@in_event
@require_POST
def change(request: HttpRequest, event: Event, round: int) -> HttpResponse:
    acts = {"deal": rounds.deal, "close": rounds.close, "discard": rounds.discard}
    if act := acts.get(request.POST.get("action", "")):
        messages.success(request, act(event, round))
    return redirect("rounds", event.pk)
