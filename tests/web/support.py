"""Scratch databases and page checks for the web tests."""

import os
import secrets
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import pytest

PHONE = {"width": 390, "height": 844}
DESKTOP = {"width": 1280, "height": 800}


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


def check_page(page, name):
    """The page has a heading, fits its window and labels its controls. SCREENSHOTS=DIR keeps a picture of it."""
    page.wait_for_load_state()
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=Path(folder, f"{name}-{page.viewport_size['width']}.png"), full_page=True)
    headings, fits, unlabelled = page.evaluate(
        """() => [
            document.querySelectorAll("h1").length,
            document.documentElement.scrollWidth <= innerWidth,
            [...document.querySelectorAll("input:not([type=hidden]), select, textarea, progress, button, a")]
                .filter((e) => !e.labels?.length && !e.ariaLabel && !(e.matches("button, a") && e.textContent.trim()))
                .map((e) => e.outerHTML),
        ]"""
    )
    assert headings == 1
    assert fits, f"{name} scrolls sideways"
    assert not unlabelled
