"""The demo: draw one sample, and set each method beside the truth."""

from __future__ import annotations

import secrets
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from reva.web.analysis import runner
from reva.web.analysis.board import board
from reva.web.analysis.demo_form import DemoForm
from reva.web.analysis.models import DataSet, Job
from reva.web.analysis.views.jobs import readable, state_of
from reva.web.pages import posted

MODES = {
    "": ("Thin panel", "A few judges score a few items each. How near does each method come to the truth?"),
    "layered": ("Layered", "Judges sit in layers, and each takes a run of neighbours in the order so far."),
    "adaptive": ("Adaptive", "Once every item has two reviews, the rest go where the cut is most in doubt."),
    "random": ("Random", "Every item gets as many reviews as any other, whatever its scores."),
}


def index(request: HttpRequest) -> HttpResponse:
    dealing = request.GET.get("dealing") if request.GET.get("dealing") in MODES else None
    form = _form(dealing or None, **posted(request))
    if not form.is_valid():
        runner.warm_up(Job.Task.DEMO)
        return _page(request, form, dealing)
    settings, chosen = form.settings(), form.cleaned_data.get("dataset")
    dataset = get_object_or_404(DataSet, pk=chosen) if chosen else None
    if settings["seed"] is None:
        settings["seed"] = secrets.randbelow(100_000)
    preview = dataset.jobs.filter(task=Job.Task.PREVIEW).order_by("pk").last() if dataset else None
    job = runner.start(Job.Task.DEMO, dataset, options=preview.settings["options"] if preview else {}, **settings)
    return redirect("demo-sample", job.pk)


def sample(request: HttpRequest, job: int) -> HttpResponse:
    state = state_of(Job.objects.filter(task=Job.Task.DEMO), job)
    found: Job = state["job"]
    settings = found.settings
    initial = settings | settings["sizes"] | {"seed": None, "dataset": found.dataset_id}
    if found.result is not None:
        rounds = range(1, len(found.result["steps"]) + 1)
        round_ = next((number for number in rounds if str(number) == request.GET.get("round")), 1)
        state |= {"board": board(found.result, round_), "rounds": rounds, "round": round_}
    return _page(request, _form(settings["dealing"], initial=initial), settings["dealing"], **state)


def _form(dealing: str | None, **given: Any) -> DemoForm:
    datasets = DataSet.objects.filter(pk__in=readable("scores")).order_by("-pk")
    return DemoForm(dealing, {str(dataset.pk): dataset.name for dataset in datasets}, **given)


def _page(request: HttpRequest, form: DemoForm, dealing: str | None, **context: Any) -> HttpResponse:
    context |= {
        "title": "Demo",
        "form": form,
        "modes": MODES,
        "dealing": dealing or "",
        "about": MODES[dealing or ""][1],
    }
    return render(request, "analysis/demo.html", context, status=400 if form.errors else 200)
