"""The cached fit that continuous dealing uses. It is refreshed in the background, so no judge ever waits for one."""

from __future__ import annotations

import logging
import threading
import time
from dataclasses import dataclass

from django.db import connection

from reva.assignment.dealer import Dealer
from reva.web.events import tables
from reva.web.events.models import Event
from reva.web.events.transactions import one_moment

LEAST_REST = 1.0  # seconds between fits
REST_PER_SECOND = 9  # so that fitting takes at most a tenth of the time


@dataclass
class _Fit:
    dealer: Dealer
    version: int = -1
    rest_until: float = 0.0


_fits: dict[int, _Fit] = {}
_fitting = threading.Lock()


def dealer(event: Event) -> Dealer:
    """The latest dealer. Until the first fit is in, that is one which spreads reviews evenly."""
    fit = _cached(event)
    if fit.version != event.version and time.monotonic() > fit.rest_until and _fitting.acquire(blocking=False):
        threading.Thread(target=_refit_in_background, args=[event.pk], daemon=True).start()
    return fit.dealer


def refit(event: Event) -> None:
    fit, started = _cached(event), time.monotonic()
    try:
        with one_moment():
            event.refresh_from_db()
            frame, aim = tables.scores(event), tables.aim(event)
        fit.dealer = Dealer(**aim, scores=tables.as_scores(event, frame), seed=event.version)
        fit.version = event.version
    finally:
        fit.rest_until = time.monotonic() + max(LEAST_REST, REST_PER_SECOND * min(time.monotonic() - started, 3))


def forget(event: Event) -> None:
    """For when the fit is wrong, and not merely behind."""
    _fits.pop(event.pk, None)


def _cached(event: Event) -> _Fit:
    return _fits.get(event.pk) or _fits.setdefault(event.pk, _Fit(Dealer(**tables.aim(event))))


def _refit_in_background(event_id: int) -> None:
    try:
        for event in Event.objects.filter(pk=event_id):
            refit(event)
    except Exception:
        logging.getLogger(__name__).exception("The fit could not be refreshed. Dealing goes on with the last one.")
    finally:
        connection.close()
        _fitting.release()
