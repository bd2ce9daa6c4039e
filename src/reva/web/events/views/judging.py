"""The judge's pages. They read this judge's own tasks and answers, and nothing else."""

from __future__ import annotations

import math
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from reva.web.access import audience, keys
from reva.web.access.audience import Request, judge_only
from reva.web.events import dealing, log, queries, tasks
from reva.web.events.forms.answering import AnswerForm
from reva.web.events.models import Entry, Event, Judge, Line, Task
from reva.web.events.views.common import attempt
from reva.web.events.views.entries import served
from reva.web.pages import posted

SKIPPED = {
    Line.Kind.BUSY: "{} will come back later.",
    Line.Kind.ABSENT: "The organiser is told that {} is absent.",
    Line.Kind.CONFLICT: "You will not get {} again.",
}


@judge_only
def next_up(request: Request) -> HttpResponse:
    judge = request.judge
    turn = dealing.next_turn(judge)
    if notice := _take_notice(judge):
        messages.warning(request, notice)
    if isinstance(turn, Task):
        entries = queries.entries(turn.shown)
        return _task(request, turn, entries, AnswerForm(judge.event, entries))
    return _render(request, "waiting", why=turn, skipped=_unanswered(judge) if turn == "away" else ())


@judge_only
def answer(request: Request, judge: int, shown: tuple[int, ...]) -> HttpResponse:
    """Answer a task that this judge was dealt, also after its release, or correct the answer."""
    who, event = request.judge, request.judge.event
    if (task := _own_task(request, judge, shown)) is None:
        return _gone(request)
    entries = queries.entries(shown)
    if task.state != Task.State.OPEN and (barred := who.conflicts.filter(entry__in=shown).first()):
        _take_notice(who)
        messages.warning(
            request, f"You have a conflict with {barred.entry}, so no {event.noun} of it is taken from you."
        )
        return _onwards(request)
    saved = log.current(task.question) if task.state == Task.State.DONE else None
    form = AnswerForm(event, entries, saved, **posted(request))

    def record(_: object) -> str:
        log.answer(who, shown, *form.answer, stamp=_stamp(request))
        if not saved:
            _take_notice(who)
        return f"Saved your score for {entries[0]}." if event.is_scored else f"Saved your {event.noun}."

    return _onwards(request) if attempt(request, form, record) else _task(request, task, entries, form, saved)


@judge_only
@require_POST
def skip(request: Request, judge: int, shown: tuple[int, ...]) -> HttpResponse:
    if (task := _own_task(request, judge, shown)) is None:
        return _gone(request)
    entries = {str(entry.pk): entry for entry in queries.entries(shown)}
    entry, reason = entries.get(request.POST.get("entry", str(shown[-1]))), request.POST.get("reason")
    if entry and reason in SKIPPED:
        dealing.skip(task, entry, Line.Kind(reason), _stamp(request))
        _take_notice(request.judge)
        messages.info(request, SKIPPED[Line.Kind(reason)].format(entry.name))
    return _onwards(request)


@judge_only
def file(request: Request, entry: int) -> HttpResponse:
    """Only the work that she has been dealt."""
    judge = request.judge
    if not tasks.showing(judge.tasks.all(), entry).exists() or judge.conflicts.filter(entry=entry).exists():
        raise Http404
    response = served(Entry.objects.get(pk=entry))
    response["Cache-Control"] = "private, max-age=3600"  # its address changes with the file
    return response


@judge_only
def history(request: Request) -> HttpResponse:
    judge = request.judge
    own = log.own_judgments(judge)
    answered = (log.latest_orders(own) if judge.event.is_ordered else own)[::-1]
    title = f"Your {judge.event.noun}s"
    return _render(request, "history", answered=answered, unanswered=_unanswered(judge), title=title)


@judge_only
@require_POST
def set_break(request: Request) -> HttpResponse:
    dealing.set_break(request.judge, request.POST.get("action") != "back")
    return redirect("judge")


@judge_only
@require_POST
def sign_out(request: Request) -> HttpResponse:
    dealing.leave(request.judge)
    return audience.sign_out(request, redirect("sign-in"), audience.JUDGE_COOKIE)


def _onwards(request: Request) -> HttpResponse:
    """The page's script asks for the next page in the same answer, which saves a round trip on a poor network."""
    return next_up(request) if "Reva-Next" in request.headers else redirect("judge")


def _own_task(request: Request, judge: int, shown: tuple[int, ...]) -> Task | None:
    """The address names the judge, so that a tab left open on a shared phone cannot answer as the next person."""
    if judge != request.judge.pk:
        raise Http404
    return queries.task_of((judge, *shown))


def _gone(request: Request) -> HttpResponse:
    _take_notice(request.judge)
    messages.warning(request, "That is not among your tasks any more, so nothing was saved.")
    return _onwards(request)


def _take_notice(judge: Judge) -> str:
    notice, judge.notice = judge.notice, ""
    if notice:
        judge.save(update_fields=["notice"])
    return notice


def _unanswered(judge: Judge) -> list[tuple[Task, list[Entry]]]:
    """What is due, and what she skipped or lost and may still answer."""
    event, own = judge.event, list(judge.tasks.order_by("since", "id"))
    done = [task.question for task in own if task.state == Task.State.DONE]
    if judge.load is not None and len(done) >= judge.load:
        return []
    if event.is_placing:
        order = log.order_of(judge)
        own = [task for task in own if log.extends(task.shown, order)]
    allowed = set(tasks.permitted(event, (task.question for task in own), done, within_loads=False))
    entries = event.entries.only("name", "table", "event").in_bulk({entry for _, *shown in allowed for entry in shown})
    return [(task, [entries[entry] for entry in task.shown]) for task in own if task.question in allowed]


def _stamp(request: Request) -> str:
    return keys.digest(stamp)[:32] if (stamp := request.POST.get("stamp")) else ""


def _task(
    request: Request, task: Task, entries: list[Entry], form: AnswerForm, saved: Line | None = None
) -> HttpResponse:
    unseen = tasks.unseen(request.judge, task.shown)
    new = [entry for entry in entries if entry.pk in unseen]
    return _render(
        request,
        "score" if request.judge.event.is_scored else "place" if form.is_placing else "compare",
        form.is_bound,
        task=task,
        entries=entries,
        new=new,
        is_step=request.judge.event.ask == Event.Ask.WALK and new == entries[1:] and not saved,
        has_work=any(entry.text or entry.file_id for entry in entries),
        form=form,
        saved=saved,
        stamp=keys.new_token(),
        title=" · ".join(entry.name for entry in entries),
    )


def _render(request: Request, template: str, refused: bool = False, **context: Any) -> HttpResponse:
    judge = request.judge
    context = {"judge": judge, "event": judge.event, "title": judge.event.name} | _progress(judge) | context
    return render(request, f"events/judging/{template}.html", context, status=400 if refused else 200)


def _progress(judge: Judge) -> dict[str, int | None]:
    """How far she is with her load or her round; or else her `share` of what the floor lacks, and what is `left`."""
    event, counts = judge.event, queries.task_counts(judge)
    done = counts.get(Task.State.DONE, 0)
    if not event.is_continuous:
        return {"done": done, "due": done + counts.get(Task.State.OPEN, 0)}
    if judge.load is not None:
        return {"done": done, "due": max(judge.load, done)}
    (reviews, judges), left = queries.owed(event), tasks.left(judge, done)
    share = math.ceil(reviews / event.visits / max(judges, 1))
    return {"done": done, "left": left, "share": share if left is None else min(share, left)}
