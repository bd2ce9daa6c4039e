"""Drive the Analyse pages with a test client."""

import re
import time

from django.core.files.uploadedfile import SimpleUploadedFile
from web.people import text_of


def settled(client, response):
    """The page that a form led to, once its job has ended."""
    assert response.status_code == 302, text_of(response)
    deadline = time.monotonic() + 180
    while "data-live" in (page := client.get(response.url)).text:
        assert time.monotonic() < deadline, "the job never ended"
        time.sleep(0.03)
    page.url = response.url
    return page


def upload(client, content, name="reviews.csv"):
    return settled(client, client.post("/analyse/", {"file": SimpleUploadedFile(name, content)}))


def send(client, page, action, kind="scores", ranking=(), **reading):
    fields = {"action": action, "kind": kind, **reading, **{f"ranking-{name}": v for name, v in dict(ranking).items()}}
    return settled(client, client.post(page.url, fields))


def ticked(page, weights):
    """The fields that tick these criteria and give their weights. A weight of None leaves one unticked, at 9."""
    fields = {}
    for name, weight in weights.items():
        at = re.search(rf'name="criterion-(\d+)"[^>]*> {name}<', page.text)[1]
        fields |= {f"weight-{at}": 9} if weight is None else {f"criterion-{at}": "on", f"weight-{at}": weight}
    return fields
