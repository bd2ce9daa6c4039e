"""Web tests run on the real settings and a real database: SQLite, or a scratch one on DATABASE_URL's server."""

import atexit
import os
import shutil
import tempfile
from pathlib import Path
from unittest import mock

import pytest
from web.support import DESKTOP, PHONE, need, scratch_database, scratch_url
from web.wire import Served

from reva.web import start

pytest.register_assert_rewrite("web.people")

# The pages' pauses, for a second tap, a resend or a refresh, pass five times as fast. Their time limits stay.
HURRY = """{ const wait = setTimeout;
    window.setTimeout = (act, ms, ...rest) => wait(act, ms >= 500 && ms <= 5000 ? ms / 5 : ms, ...rest); }"""

DATA = Path(tempfile.mkdtemp(prefix="reva-web-"))
atexit.register(shutil.rmtree, DATA, ignore_errors=True)
DATABASE_URL = scratch_url()
with mock.patch.dict(os.environ, DATABASE_URL=DATABASE_URL):  # other tests' subprocesses must not inherit the settings
    start.configure(DATA)


@pytest.fixture(scope="session")
def database():
    from django.db import connections
    from django.test.utils import setup_test_environment

    setup_test_environment()  # gives responses their .context
    with scratch_database(DATABASE_URL):
        start.migrate()
        yield
        connections.close_all()


@pytest.fixture(autouse=True)
def empty_database(database, monkeypatch):
    from django.core.management import call_command

    from reva.web.events import fits, standings

    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")  # Playwright keeps an event loop in this thread
    call_command("flush", interactive=False, verbosity=0, reset_sequences=False, inhibit_post_migrate=True)
    yield
    with fits._fitting:  # no fit may outlive its test, as a restore makes the ids start again
        standings._latest.clear()


@pytest.fixture
def client():
    """A stranger."""
    from web.people import stranger

    return stranger()


@pytest.fixture
def organiser():
    """A test client that is signed in as the organiser."""
    from web.people import signed_in

    return signed_in()


@pytest.fixture
def send(organiser):
    from web.people import poster

    return poster(organiser)


@pytest.fixture(scope="session")
def live_server(database):
    """`reva serve` in a process of its own, on the tests' database. Its address is `.url`."""
    with Served(DATA, DATABASE_URL) as served:
        yield served


@pytest.fixture(scope="package")
def browser():
    from playwright.sync_api import sync_playwright

    chromium = need(shutil.which("chromium") or shutil.which("chromium-browser"), "Chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--no-proxy-server", "--disable-gpu"])


@pytest.fixture
def new_page(browser, live_server):
    """`new_page(PHONE)` opens a browser with no cookies. A script error or a breach of the policy fails the test."""
    contexts, faults = [], []

    def open_page(size=DESKTOP, **options):
        contexts.append(
            browser.new_context(viewport=size, base_url=live_server.url, reduced_motion="reduce", **options)
        )
        contexts[-1].add_init_script(HURRY)
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def organiser_page(new_page, live_server):
    """A desktop browser that is signed in as the organiser."""
    from web.people import signed_in

    return _with_cookies(new_page(), signed_in(), live_server.url, "/events/")


@pytest.fixture
def judge_page(new_page, live_server):
    """`judge_page(judge)` is a phone that she has signed in on."""
    from web.people import signed_in

    return lambda judge: _with_cookies(new_page(PHONE), signed_in(judge), live_server.url, "/judge/")


def _with_cookies(page, client, url, path):
    """Spares each test the sign-in page, which test_a_whole_event and test_outside_world.py go through."""
    page.context.add_cookies([{"name": name, "value": one.value, "url": url} for name, one in client.cookies.items()])
    page.goto(path)
    return page
