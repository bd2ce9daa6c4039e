"""The words that a decision's notes, pages and letters share."""

from __future__ import annotations

from reva.core.wording import counted


def entries(count: int) -> str:
    return counted(count, "entry", "entries")


def money(amount: float) -> str:
    """`120,000`, or `99.50`."""
    text = f"{amount:z,.6f}".rstrip("0").rstrip(".")
    return f"{text}0" if text[-2:-1] == "." else text


def odds(probability: float) -> str:
    """A lottery's probability, which unlike a chance may be exactly 0% or 100%."""
    digits = 1 if 0.001 <= probability <= 0.999 or probability in (0, 1) else 3
    return f"{100 * probability:.{digits}f}".removesuffix(".0") + "%"


def bounds(least: int, most: int | None) -> str:
    if most is None:
        return f"at least {least:,}" if least else "any number"
    return f"exactly {most:,}" if least == most else f"{least:,} to {most:,}" if least else f"at most {most:,}"
