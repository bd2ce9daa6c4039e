"""Servers, scratch databases and page checks for the web tests."""

import os
import secrets
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import pytest

PHONE = {"width": 390, "height": 844}
DESKTOP = {"width": 1280, "height": 800}
REVA = Path(sys.executable).with_name("reva")


def need(found, reason):
    """`found`, or else a skip; on CI nothing may be skipped."""
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    return found


def scratch_url():
    """A new database's URL on DATABASE_URL's server, so that tests never touch the one it names. Empty for SQLite."""
    url = os.environ.get("DATABASE_URL", "")
    return url and urlsplit(url)._replace(path=f"/reva_test_{secrets.token_hex(6)}").geturl()


@contextmanager
def scratch_database(url):
    if not url:
        yield url
        return
    import psycopg

    name = urlsplit(url).path[1:]
    with psycopg.connect(os.environ["DATABASE_URL"], autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name}")
        try:
            yield url
        finally:
            server.execute(f"DROP DATABASE {name} WITH (FORCE)")


class Served:
    """`reva serve` on a free port of loopback."""

    def __init__(self, data, database_url, *options):
        self.command = [REVA, "serve", "--data", data, "--port", "0", *options]
        self.environment = os.environ | {"DATABASE_URL": database_url}

    def __enter__(self):
        self.errors = tempfile.TemporaryFile("a+")
        self.process = subprocess.Popen(
            self.command, env=self.environment, stdout=subprocess.PIPE, stderr=self.errors, text=True
        )
        printed = self.process.stdout.readline()
        if "sign-in link" not in printed:
            log = self.log()
            self.__exit__()
            pytest.fail(log)
        self.link = printed.split()[-1]
        self.url, _, self.token = self.link.partition("/in/#")
        return self

    def log(self):
        self.errors.seek(0)
        return self.errors.read()

    def __exit__(self, *_):
        self.process.kill()
        self.process.communicate()
        self.errors.close()


def check_page(page, name):
    """The page has a heading, fits its window and labels its controls. SCREENSHOTS=DIR keeps a picture of it."""
    page.wait_for_load_state()
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=Path(folder, f"{name}-{page.viewport_size['width']}.png"), full_page=True)
    assert page.locator("h1").count() == 1
    assert page.evaluate("() => document.documentElement.scrollWidth <= innerWidth"), f"{name} scrolls sideways"
    unlabelled = page.evaluate(
        """() => [...document.querySelectorAll("input:not([type=hidden]), select, textarea, progress, button, a")]
            .filter((e) => !e.labels?.length && !e.ariaLabel && !(e.matches("button, a") && e.textContent.trim()))
            .map((e) => e.outerHTML)"""
    )
    assert not unlabelled
