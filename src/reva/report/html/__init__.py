"""A result as one self-contained web page, or as a fragment for a notebook."""

from __future__ import annotations

import base64
import hashlib
from functools import cache
from importlib import import_module
from typing import Any

import jinja2

from reva import __version__
from reva.core.notes import in_words
from reva.core.result import Result
from reva.core.wording import counted
from reva.report.places import ordinal

_MOST_PRINTED = 1_000  # A longer table stays folded on paper.


def page(result: Result, *, title: str | None = None) -> str:
    """A whole page that asks for nothing from outside, and needs no script."""
    return _render(result, brief=False, title=title)


def fragment(result: Result) -> str:
    """The first rows and the notes, styled so as to leave the rest of a notebook alone."""
    return _render(result, brief=True)


@cache
def policy() -> str:
    """The strictest content security policy under which a page looks right and its search box works."""
    style, script = (
        base64.b64encode(hashlib.sha256(_templates().get_template(name).render().encode()).digest()).decode()
        for name in ("report.css", "search.js")
    )
    return f"default-src 'none'; img-src data:; style-src 'sha256-{style}'; script-src 'sha256-{script}'"


def _render(result: Result, brief: bool, **given: Any) -> str:
    name = type(result).__name__.lower()
    view = import_module(f"{__name__}.{name}").view(result, brief)
    frame = "fragment.html" if brief else "page.html"
    notes = [note.worded(in_words) for note in result.notes]
    shared = {"frame": frame, "brief": brief, "notes": notes, "input": result.info.get("input")}
    return rendered(f"{name}.html", **shared | view | given)


def rendered(template: str, **view: Any) -> str:
    return _templates().get_template(template).render(view, policy=policy())


@cache
def _templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__name__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters |= {"counted": counted, "grouped": "{:,}".format, "ordinal": ordinal}
    environment.globals |= {"version": __version__, "most_printed": _MOST_PRINTED}
    return environment
