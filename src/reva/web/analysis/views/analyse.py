"""Upload a file, confirm how it is read, and rank it."""

from __future__ import annotations

from pathlib import PurePath
from typing import Any

from django.contrib import messages
from django.db.models import Sum
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from reva.report.terminal import printable
from reva.web.analysis import runner, storage
from reva.web.analysis.forms import MethodsForm, UploadForm
from reva.web.analysis.models import DataSet, Job
from reva.web.analysis.reading_form import ReadingForm, described
from reva.web.analysis.views.jobs import readable, state_of
from reva.web.pages import download, page_of, posted, report_response

DOWNLOADS = {"html": "Report", "xlsx": "Excel", "csv": "CSV", "json": "JSON"}


def index(request: HttpRequest) -> HttpResponse:
    form = UploadForm(**posted(request))
    if form.is_valid():
        dataset = DataSet.objects.create(name=printable(form.cleaned_data["file"].name))
        storage.save(dataset, "data", form.cleaned_data["file"].read())
        return _reread(dataset, {})
    runner.warm_up(Job.Task.PREVIEW)
    page, summaries = page_of(request, DataSet.objects.annotate(size=Sum("files__size")).order_by("-pk")), readable()
    rows = [(dataset, summaries.get(dataset.pk)) for dataset in page]
    context = {"title": "Analyse", "form": form, "page": page, "rows": rows}
    return render(request, "analysis/datasets.html", context, status=400 if form.errors else 200)


def dataset(request: HttpRequest, dataset: int) -> HttpResponse:
    found = get_object_or_404(DataSet, pk=dataset)
    if request.POST.get("action") == "reset":
        return _reread(found, {})
    previews, analyses = (found.jobs.filter(task=task).order_by("-pk") for task in ("preview", "analyse"))
    latest = previews.values_list("pk", flat=True).first()
    context: dict[str, Any] = state_of(previews, latest) if latest else {"problem": "This file has not been read yet."}
    context |= {"title": found.name, "dataset": found, "analyses": [_report_row(job) for job in analyses]}
    if latest and (preview := context["job"].result) is not None:
        previewed, offered = context["job"].settings["options"], dict(enumerate(preview.get("readings", ())))
        if (number := request.POST.get("reading", "")).isdecimal() and int(number) in offered:
            return _reread(found, previewed | offered[int(number)]["options"])
        reading = ReadingForm(preview, previewed, **posted(request))
        ranking = MethodsForm(preview, found.choices, **posted(request)) if "summary" in preview else None
        if ranking and ranking.is_valid():
            DataSet.objects.filter(pk=found.pk).update(choices=ranking.settings())
        to_rank = ranking if request.POST.get("action") == "rank" else None
        if reading.is_valid() and not (to_rank and to_rank.errors):
            return _preview_or_rank(found, previewed, reading, to_rank)
        context |= {"preview": preview, "reading": reading, "ranking": ranking}
        runner.warm_up(Job.Task.ANALYSE)
    return render(request, "analysis/dataset.html", context, status=400 if request.method == "POST" else 200)


def _report_row(job: Job) -> dict[str, Any]:
    methods = [f"{name} ({', '.join(described(own))})" if own else name for name, own in job.settings["methods"]]
    settings = described(job.settings["shared"]) + described(job.settings["options"])
    return {"job": job, "methods": ", ".join(methods), "settings": "; ".join(settings)}


def _preview_or_rank(
    dataset: DataSet, previewed: dict[str, Any], reading: ReadingForm, ranking: MethodsForm | None
) -> HttpResponse:
    """A ranking uses the reading options that were sent with it, also if they were never previewed."""
    options, teams = reading.options(), reading.cleaned_data.get("teams")
    if teams:
        storage.save(dataset, "teams", teams.read())
    if ranking is None:
        return _reread(dataset, options)
    if teams or options != previewed:
        _reread(dataset, options)
    return redirect("analysis", runner.start(Job.Task.ANALYSE, dataset, options=options, **ranking.settings()).pk)


def _reread(dataset: DataSet, options: dict[str, Any]) -> HttpResponse:
    runner.start(Job.Task.PREVIEW, dataset, options=options)
    return redirect("dataset", dataset.pk)


@require_POST
def delete(request: HttpRequest, dataset: int) -> HttpResponse:
    found = get_object_or_404(DataSet, pk=dataset)
    storage.delete(found)
    messages.success(request, f"Deleted {found.name} and its reports.")
    return redirect("analyse")


def analysis(request: HttpRequest, job: int) -> HttpResponse:
    context = state_of(Job.objects.filter(task=Job.Task.ANALYSE), job)
    endings = set(context["job"].files.values_list("role", flat=True))
    context["downloads"] = {ending: label for ending, label in DOWNLOADS.items() if ending in endings}
    return render(request, "analysis/analysis.html", context | {"title": context["job"].dataset.name})


def report(request: HttpRequest, job: int) -> HttpResponse:
    found, content = _output(job, "html")
    assert found.result
    return report_response(content, found.result["policy"])


def output(request: HttpRequest, job: int, ending: str) -> HttpResponse:
    found, content = _output(job, ending)
    assert found.dataset
    kind = "ranking" if len(found.settings["methods"]) == 1 else "comparison"
    return download(f"{PurePath(found.dataset.name).stem}-{kind}.{ending}", content)


def _output(job: int, ending: str) -> tuple[Job, bytes]:
    found = get_object_or_404(Job, pk=job, task=Job.Task.ANALYSE, result__isnull=False)
    if ending not in DOWNLOADS or (content := storage.load(found, ending)) is None:
        raise Http404
    return found, content
