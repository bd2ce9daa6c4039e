"""A real `reva serve` on loopback, and the least of a browser to talk to it. The load script uses these too."""

import http.client
import os
import re
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path
from urllib.parse import urlencode

REVA = Path(sys.executable).with_name("reva")
FORM = {"Content-Type": "application/x-www-form-urlencoded"}
EVENT = {"name": "Fair", "ask": "score", "criterion": ["Impact", "Design"], "weight": [2, 1], "low": 1, "high": 10}
EVENT |= {"order_size": 4, "top": 3, "track_top": 1, "mode": "continuous", "min_reviews": 2, "release_minutes": 15}


class Served:
    """`reva serve` on a free port."""

    def __init__(self, data, database_url, *options):
        self.command = [REVA, "serve", "--data", data, "--host", "127.0.0.1", "--port", "0", *options]
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("REVA_")}
        self.environment = inherited | {"DATABASE_URL": database_url}

    def __enter__(self):
        self.errors = tempfile.TemporaryFile("a+")
        self.process = subprocess.Popen(
            self.command, env=self.environment, stdout=subprocess.PIPE, stderr=self.errors, text=True
        )
        printed = self.process.stdout.readline()
        if "sign-in link" not in printed:
            log = self.log()
            self.__exit__()
            raise RuntimeError(log)
        self.link = printed.split()[-1]
        self.token = self.link.partition("#")[2]
        self.url = re.search(r"http://127\.0\.0\.1:\d+", self.log())[0]
        return self

    def log(self):
        self.errors.seek(0)
        return self.errors.read()

    def __exit__(self, *_):
        self.process.kill()
        self.process.communicate()
        self.errors.close()


class Visitor:
    """Someone who has signed in with a link. Keeps cookies, posts forms and follows redirects."""

    def __init__(self, url, token):
        self.url, self.cookies = url, {}
        self.ask("/in/")
        self.ask("/in/", token=token)

    def ask(self, path, **form):
        body = urlencode(form | {"csrfmiddlewaretoken": self.cookies["reva_csrf"]}, doseq=True) if form else None
        return self._send(path, body, {"Reva-Next": "1"})  # as the judge's page does

    def upload(self, path, name, text):
        parts = {'"csrfmiddlewaretoken"': self.cookies["reva_csrf"], f'"file"; filename="{name}"': text}
        body = "".join(f"--cut\r\nContent-Disposition: form-data; name={n}\r\n\r\n{v}\r\n" for n, v in parts.items())
        return self._send(path, f"{body}--cut--\r\n".encode(), {"Content-Type": "multipart/form-data; boundary=cut"})

    def _send(self, path, body, headers):
        """`self.at` is then the address that it led to."""
        self.at, cookies = path, "; ".join(map("=".join, self.cookies.items()))
        response, text = request(self.url, path, body, Cookie=cookies, **headers)
        if response.status >= 400:
            raise RuntimeError(f"{path} answered {response.status}")
        self.cookies |= dict(line.split(";")[0].split("=", 1) for line in response.headers.get_all("Set-Cookie", []))
        return self.ask(response.headers["Location"]) if response.status == 302 else text

    def start_event(self, entries, judges, **settings):
        """As the organiser of a new server: open event 1, with entries P0, P1, ... Returns each judge's token."""
        self.ask("/events/new/", **EVENT | settings)
        self.import_list("entries", "\n".join(f"P{n}\t{n}" for n in range(entries)))
        self.import_list("judges", "\n".join(f"judge-{n}" for n in range(judges)))
        self.ask("/events/1/open/", action="open")
        cards = self.ask("/events/1/judges/cards/", action="")
        return dict(re.findall(r"<h2>(judge-\d+)</h2>.*?/in/#([\w-]+)", cards, re.DOTALL))

    def import_list(self, page, text):
        """Paste a list on a page of event 1, and accept the preview."""
        preview = self.ask(f"/events/1/{page}/", action="import", text=text)
        self.ask(re.search(r'action="(/events/1/imports/\d+/)"', preview)[1], action="apply")

    def saved_scores(self):
        """Event 1's scores, as lines such as `judge-3,P17,7.0,4.0`."""
        return set(self.ask("/events/1/export/scores.csv").splitlines()[1:])


def request(url, path, body=None, **headers):
    with closing(http.client.HTTPConnection(url.removeprefix("http://"), timeout=300)) as server:
        server.request("POST" if body else "GET", path, body, FORM | headers)
        response = server.getresponse()
        return response, response.read().decode(errors="replace")


def entry_on(page):
    """Where the score form on a judge's page posts to, and the entry's name; or None."""
    found = re.search(r'action="(/judge/[\d/-]+)" data-send data-entry="([^"]*)"', page)
    return found and found.groups()
