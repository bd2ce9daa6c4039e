"""How numbers, scales and times are written on pages."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache

from django import template
from django.utils.html import format_html, format_html_join

from reva.core.wording import percent

register = template.Library()


@register.filter
def fixed(value: float | None) -> str:
    return "" if value is None else f"{value:.2f}"


@register.filter
def chance(value: float | None) -> str:
    return "" if value is None else percent(value)


@register.filter
def along(value: float, scale: Sequence[float]) -> str:
    """Where a value lies on the scale, as an SVG length."""
    low, high = scale
    return f"{min(max((value - low) / (high - low), 0), 1):.1%}"


@register.simple_tag
def buttons(name: str, low: int, high: int, chosen: str | None) -> str:
    """A radio button for each step of the scale."""
    return _buttons(name, low, high, chosen)


@lru_cache(maxsize=256)
def _buttons(name: str, low: int, high: int, chosen: str | None) -> str:
    button = '<label><input type="radio" name="{0}" value="{1}" required{2}><span>{1}</span></label>'
    return format_html_join(
        "", button, [(name, n, " checked" if str(n) == chosen else "") for n in range(low, high + 1)]
    )


@register.filter
def moment(at: datetime) -> str:
    """The page's script rewrites this in the reader's time zone."""
    return format_html('<time datetime="{}">{}</time>', at.isoformat(timespec="seconds"), f"{at:%Y-%m-%d %H:%M} UTC")
