"""Tables that are laid out for the eye, rewritten with tabs. Every line keeps its number."""

from __future__ import annotations

import re

from reva.core.errors import RevaError
from reva.reading.cells import is_number
from reva.reading.columns import roles_named

_SAMPLE_CHARACTERS = 20_000
_RULE = re.compile(r"(?m)^ *\|? *:?-+:? *(?:\| *:?-+:? *)+\|? *$")
_BAR = re.compile(r"(?<!\\)\|")
_EMPHASIS = re.compile(r"(\*\*|__|`)(.+)\1")
_GAPS = r"  +", r" +"


def with_tabs(text: str, source: str) -> str | None:
    """A Markdown table, or columns parted by spaces. None for any other text."""
    sample = text[:_SAMPLE_CHARACTERS]
    # After an open quote, the table is within a cell of CSV, such as a model's answer.
    if (rule := _RULE.search(sample)) and rule.start() and text.count('"', 0, rule.start()) % 2 == 0:
        return _markdown(text.split("\n"), text.count("\n", 0, rule.start()), source)
    if re.search(r'[\t;|"]|,\D', sample):
        return None
    lines = [line.strip() for line in sample.split("\n")[: -1 if len(text) > len(sample) else None] if line.strip()]
    if len(lines) < 2:
        return None
    gap = next((gap for gap in _GAPS if _is_table([re.split(gap, line) for line in lines])), None)
    return None if gap is None else re.sub(gap, "\t", re.sub(r"(?m)^ +| +$", "", text))


def _markdown(lines: list[str], rule: int, source: str) -> str:
    """The table round the rule under its header, without the prose above and below."""
    end = next((at for at in range(rule, len(lines)) if "|" not in lines[at]), len(lines))
    if any(map(_RULE.match, lines[rule + 1 :])):
        raise RevaError(f"{source} holds several tables. Save the one that is wanted on its own.", kind="no-layout")
    rows = [_markdown_row(line) if at != rule and at >= rule - 1 else "" for at, line in enumerate(lines[:end])]
    return "\n".join(rows)


def _markdown_row(line: str) -> str:
    cells = (cell.strip().replace("\\|", "|") for cell in _BAR.split(line.strip().removeprefix("|").removesuffix("|")))
    bare = (emphasised[2] if (emphasised := _EMPHASIS.fullmatch(cell)) else cell for cell in cells)
    return "\t".join('"{}"'.format(cell.replace('"', '""')) if '"' in cell else cell for cell in bare)


def _is_table(rows: list[list[str]]) -> bool:
    """Names have spaces too, so it takes equal rows of three or more, a column of numbers, and a header or no words."""
    header, *body = rows
    if len(header) < 3 or any(len(row) != len(header) for row in body):
        return False
    numeric = [all(map(is_number, column)) for column in zip(*body, strict=True)]
    is_headed = roles_named(header) > 0 and any(
        of_numbers and not is_number(name) for of_numbers, name in zip(numeric, header, strict=True)
    )
    return is_headed or all(numeric)
