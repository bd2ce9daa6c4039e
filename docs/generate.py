"""Write the method and command references from the code: `make docs`. A test fails when they are stale."""

from __future__ import annotations

from enum import Enum
from pathlib import Path
from typing import Any

import typer

import reva
from reva.cli import build_app
from reva.ranking.registry import FAMILIES

NOTICE = "Generated from the code by `make docs`."


def table(headings: list[str], rows: list[list[str]]) -> str:
    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join("| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |" for line in lines)


def methods_page() -> str:
    parts = ["# Methods", f"{NOTICE} Pass an option as a keyword of `reva.rank`, or as `--set OPTION=VALUE`."]
    for family in FAMILIES:
        parts.append(f"## For {family}")
        for method in (method for method in reva.methods().values() if method.family == family):
            parts += [f"### {method.name}", method.description]
            rows = [[f"`{o.name}`", o.expects, f"`{o.default}`", o.help] for o in method.options.values()]
            if rows:
                parts.append(table(["Option", "Takes", "Default", "Meaning"], rows))
            parts += [f"Exempt from the {rule} guarantee: {why.rstrip('.')}." for rule, why in method.exempt.items()]
    return "\n\n".join(parts) + "\n"


def flag_row(parameter: Any) -> list[str]:
    is_argument = parameter.param_type_name == "argument"
    names = [] if is_argument else [", ".join([*parameter.opts, *parameter.secondary_opts])]
    choices = "|".join(type(parameter.default)) if isinstance(parameter.default, Enum) else ""
    value = "" if getattr(parameter, "is_flag", False) else parameter.metavar or choices or parameter.name.upper()
    has_default = parameter.default is not None and parameter.default is not False
    meaning = (parameter.help or "") + (f" Default: `{parameter.default}`." if has_default else "")
    return [f"`{' '.join([*names, value]).strip()}`", meaning]


def commands_page() -> str:
    parts = [
        "# Commands",
        f"{NOTICE} Results go to standard output; notes and progress go to standard error. "
        "A mistake in the input or the flags ends with one message and exit status 2.",
    ]
    first_seen: dict[str, str] = {}
    for name, command in typer.main.get_command(build_app()).commands.items():
        parts += [f"## reva {name}", command.help]
        panels: dict[str | None, list[list[str]]] = {}
        for parameter in command.params:
            panel = parameter.rich_help_panel
            panels.setdefault(panel if isinstance(panel, str) else None, []).append(flag_row(parameter))
        for panel, rows in panels.items():
            text = table([panel or "Flag", "Meaning"], rows)
            home = first_seen.setdefault(text, name)
            parts.append(text if home == name else f"{panel}: the same flags as [reva {home}](#reva-{home}).")
    return "\n\n".join(parts) + "\n"


PAGES = {"methods.md": methods_page, "commands.md": commands_page}

if __name__ == "__main__":
    for page, build in PAGES.items():
        Path(__file__).with_name(page).write_text(build(), encoding="utf-8")
