"""`reva methods`."""

from __future__ import annotations

from typing import Annotated

import typer

from reva.cli.common import emit


def command(
    name: Annotated[str | None, typer.Argument(metavar="[NAME]", help="A method to describe in full.")] = None,
) -> None:
    """List the ranking methods, or describe one with its options.

    Example: reva methods calibrated
    """
    from reva.ranking.registry import FAMILIES, find_method, methods

    if name is not None:
        method = find_method(name)
        options = [
            f"\n--set {o.name}=... ({o.expects}; default {o.default})\n    {o.help}" for o in method.options.values()
        ]
        emit("\n".join([f"{method.name}, for {method.family}\n\n{method.description}", *options]))
        return
    known = methods()
    width = max(map(len, known))
    for family in FAMILIES:
        rows = [f"  {m.name:{width}}  {m.summary}" for m in known.values() if m.family == family]
        emit("\n".join([f"For {family}:", *rows, "\n"]))
    emit("A method also takes any input that converts to its own. `reva methods NAME` gives its options.")
