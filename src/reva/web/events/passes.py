"""The links that let judges in, and the public see results.

Only their hashes are stored. Each follows from the server's secret and a random `sheet` in the address of the page that
shows it, so that the organiser can reload that page or go back to it.
"""

from __future__ import annotations

from reva.core.errors import RevaError
from reva.web.access import keys
from reva.web.access.models import Key
from reva.web.events import log, roster, snapshots, tasks
from reva.web.events.models import Event, Judge, Snapshot
from reva.web.events.transactions import locked


def for_judges(event: Event) -> str:
    """A sheet with one more link for each judge. Earlier ones go on working, so printing twice spoils no card."""
    sheet = keys.new_token()
    with locked(event):
        for judge in event.judges.filter(revoked=False):
            keys.issue(Key.Kind.LINK, keys.derived(sheet, judge.pk), judge=judge)
    return sheet


def reissue(judge: Judge) -> str:
    """A sheet with a link that replaces all of the judge's links and sign-ins."""
    sheet = keys.new_token()
    with locked(judge.event):
        judge.keys.all().delete()
        Judge.objects.filter(pk=judge.pk).update(revoked=False)
        log.change(judge.event, "Link reissued", judge=judge)
        keys.issue(Key.Kind.LINK, keys.derived(sheet, judge.pk), judge=judge)
    return sheet


def revoke(judge: Judge) -> None:
    """Sign the judge out everywhere and deal them nothing more. Their judgments stand."""
    with locked(judge.event):
        judge.keys.all().delete()
        Judge.objects.filter(pk=judge.pk).update(revoked=True)
        tasks.release(judge.tasks.all())
        log.change(judge.event, "Access revoked", judge=judge)


def open_joining(event: Event) -> str:
    sheet = keys.new_token()
    with locked(event):
        keys.issue(Key.Kind.JOIN, keys.derived(sheet), event=event)
        log.remark(event, "Made a link for joining")
    return sheet


def close_joining(event: Event) -> None:
    with locked(event):
        if event.keys.filter(kind=Key.Kind.JOIN).delete()[0]:
            log.remark(event, "Closed joining")


def share(snapshot: Snapshot) -> str:
    sheet = keys.new_token()
    with locked(snapshot.event):
        keys.issue(Key.Kind.RESULTS, keys.derived(sheet), snapshot=snapshot)
        log.remark(snapshot.event, f"Shared {snapshots.named(snapshot)}")
    return sheet


def stop_sharing(event: Event) -> None:
    """End the links to all of the event's results, so that none to an earlier snapshot is forgotten."""
    with locked(event):
        if Key.objects.filter(snapshot__event=event).delete()[0]:
            log.remark(event, "Stopped sharing results")


def on_sheet(event: Event, sheet: str) -> list[tuple[Key, str]]:
    """The sheet's links that still work, each with its token."""
    tokens = [keys.derived(sheet, holder) for holder in (0, *event.judges.values_list("pk", flat=True))]
    by_digest = {keys.digest(token): token for token in tokens}
    found = Key.objects.filter(digest__in=by_digest).select_related("judge").order_by("judge")
    return [(key, by_digest[key.digest]) for key in found if key.owning_event == event]


def join(event: Event, name: str, stamp: str) -> tuple[Judge, str]:
    """Add a judge who came by the join code, and give them a cookie.

    The cookie follows from the form's secret `stamp` and the name. So a resend finds the same judge, and the next
    person to fill in that form on a shared phone does not.
    """
    (known_as,) = roster.folded([name])
    cookie = keys.digest(f"{event.pk}:{stamp}:{known_as}")
    with locked(event):
        if (key := keys.find(Key.Kind.COOKIE, cookie)) and key.judge:
            return key.judge, cookie
        if event.judges.filter(folded=known_as).exists():
            raise RevaError(
                "That name is taken. If it is you, ask the organiser for your link. If not, add an initial."
            )
        (judge,) = roster.add(event, Judge, [{"name": name}])
        return judge, keys.issue(Key.Kind.COOKIE, cookie, judge=judge)
