"""Secrets for links and cookies: 128 random bits each, of which only a hash is stored."""

from __future__ import annotations

import hashlib
import secrets
from datetime import timedelta

from django.db.models import Model
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.http import urlsafe_base64_encode

from reva.web.access.models import Key

COOKIE_AGE = timedelta(days=30)


def new_token() -> str:
    return secrets.token_urlsafe(16)


def digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def derived(sheet: str, holder: int = 0) -> str:
    """A token that only this server can work out again from the random `sheet`."""
    return urlsafe_base64_encode(salted_hmac("reva.link", f"{sheet}:{holder}", algorithm="sha256").digest()[:16])


def issue(kind: Key.Kind, token: str | None = None, **owner: Model | None) -> str:
    token = token or new_token()
    Key.objects.create(digest=digest(token), kind=kind, **owner)
    return token


def find(kind: Key.Kind, token: str) -> Key | None:
    if not token:
        return None
    try:
        key = Key.objects.select_related("judge__event").get(digest=digest(token), kind=kind)
    except Key.DoesNotExist:
        return None
    return None if kind == Key.Kind.COOKIE and key.created < timezone.now() - COOKIE_AGE else key


def new_organiser_link() -> str:
    """Replace the organiser's link, so that one left in an old terminal is dead. Browsers stay signed in."""
    Key.objects.filter(kind=Key.Kind.LINK, judge=None).delete()
    return issue(Key.Kind.LINK)


def link(origin: str, token: str, route: str = "sign-in") -> str:
    """The token goes after `#`, which browsers send to no server, proxy or Referer, and so to no log."""
    return f"{origin}{reverse(route)}#{token}"
