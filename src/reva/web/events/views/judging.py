"""The judge's pages. They read this judge's own tasks and scores, and nothing else."""

from __future__ import annotations

from typing import Any

from django.contrib import messages
from django.db.models import BigIntegerField
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from reva.web.access import audience, keys
from reva.web.access.audience import Request, judge_only
from reva.web.events import dealing, log, queries
from reva.web.events.forms import ScoreForm
from reva.web.events.models import Judge, Line, Task
from reva.web.events.views.common import attempt, posted

SKIPPED = {
    Line.Kind.BUSY: "{} will come back later.",
    Line.Kind.ABSENT: "The organiser is told that {} is absent.",
    Line.Kind.CONFLICT: "You will not get {} again.",
}


@judge_only
def next_up(request: Request) -> HttpResponse:
    judge = request.judge
    if task := dealing.next_task(judge):
        return _task(request, task, ScoreForm(judge.event))
    return _render(request, "waiting", finished=not dealing.remaining(judge))


@judge_only
def entry(request: Request, judge: int, entry: int) -> HttpResponse:
    """Score an entry that this judge was dealt, also after its release, or correct the score."""
    task = _own_task(request, judge, entry)
    if task.state != Task.State.OPEN and request.judge.conflicts.filter(entry=entry).exists():
        raise Http404
    line = log.current(request.judge, task.entry) if request.method != "POST" else None
    form = ScoreForm(task.judge.event, **posted(request), initial=line and ScoreForm.initial_for(line.marks, line.note))

    def record(_: object) -> str:
        log.score(request.judge, task.entry, *form.judgment, stamp=_stamp(request))
        return f"Saved your score for {task.entry.name}."

    return _onwards(request) if attempt(request, form, record) else _task(request, task, form)


@judge_only
@require_POST
def skip(request: Request, judge: int, entry: int) -> HttpResponse:
    task = _own_task(request, judge, entry)
    if (reason := request.POST.get("reason")) in SKIPPED:
        dealing.skip(task, Line.Kind(reason), _stamp(request))
        messages.info(request, SKIPPED[Line.Kind(reason)].format(task.entry.name))
    return _onwards(request)


@judge_only
def history(request: Request) -> HttpResponse:
    judge = request.judge
    if request.method == "POST":
        dealing.take_break(judge)
        messages.info(request, "Enjoy your break. Tap Next entry when you are back.")
        return redirect("judge-history")
    scored = [one for one in reversed(log.judgments(judge.event, judge=judge)) if one.left_out != "conflict"]
    others = judge.tasks.exclude(state=Task.State.DONE).exclude(entry__conflicts__judge=judge)
    unscored = others.filter(entry__withdrawn=False).select_related("entry").order_by("since", "id")
    return _render(request, "history", scored=scored, unscored=unscored, title="Your scores")


@judge_only
@require_POST
def sign_out(request: Request) -> HttpResponse:
    dealing.take_break(request.judge)
    return audience.sign_out(request, redirect("sign-in"), audience.JUDGE_COOKIE)


def _onwards(request: Request) -> HttpResponse:
    """The page's script asks for the next page in the same answer, which saves a round trip on a poor network."""
    return next_up(request) if "Reva-Next" in request.headers else redirect("judge")


def _own_task(request: Request, judge: int, entry: int) -> Task:
    """The address names the judge, so that a tab left open on a shared phone cannot score as the next person."""
    if judge != request.judge.pk or entry > BigIntegerField.MAX_BIGINT:
        raise Http404
    return get_object_or_404(request.judge.tasks.select_related("entry"), entry=entry)


def _stamp(request: Request) -> str:
    return keys.digest(stamp)[:32] if (stamp := request.POST.get("stamp")) else ""


def _task(request: Request, task: Task, form: ScoreForm) -> HttpResponse:
    return _render(request, "task", form.is_bound, task=task, form=form, stamp=keys.new_token(), title=task.entry.name)


def _render(request: Request, template: str, refused: bool = False, **context: Any) -> HttpResponse:
    judge = request.judge
    context = {"judge": judge, "event": judge.event, "title": judge.event.name} | _progress(judge) | context
    return render(request, f"events/judging/{template}.html", context, status=400 if refused else 200)


def _progress(judge: Judge) -> dict[str, int | None]:
    counts = queries.task_counts(judge)
    done = counts.get(Task.State.DONE, 0)
    return {"done": done, "due": judge.load if judge.event.is_continuous else done + counts.get(Task.State.OPEN, 0)}
