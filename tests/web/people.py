"""Test clients."""

from django.test import Client

from reva.web import keys
from reva.web.models import Key


def stranger(**options):
    return Client(headers={"host": "localhost"}, **options)


def signed_in(judge=None):
    """A client that has used a link: the judge's, or else the organiser's."""
    client = stranger()
    assert client.post("/in/", {"token": keys.issue(Key.Kind.LINK, judge=judge)}).status_code == 302
    return client
