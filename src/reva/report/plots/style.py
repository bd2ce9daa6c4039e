"""The look that all plots share, and text that is safe to draw."""

from __future__ import annotations

import io
import re
import threading
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

import matplotlib
import numpy as np
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.transforms import offset_copy

from reva.arrays import Floats
from reva.report.terminal import printable

INK, SOFT, LINE, ACCENT, AGAINST = "#191c2b", "#5a6076", "#e2e5ee", "#3d47c9", "#b8433a"
VERDICTS = {"in": "#0b7a5c", "borderline": "#d98200", "out": "#8a90a5", "plain": ACCENT}
SERIES = (ACCENT, "#d98200", "#0b7a5c", AGAINST, "#8a4fbf", "#1596c2", "#7d5a3c", "#d0569b", "#6f8f1d", SOFT)
SIZE, ROW = 9, 0.2  # points of text, and inches for a row of it

_FONT, _LAST_RESORT = "DejaVu Sans", "Last Resort High-Efficiency"  # both come with matplotlib
_svg_settings = threading.Lock()


class Plot(Figure):
    """A Figure that a notebook shows without pyplot."""

    def _repr_png_(self) -> bytes:
        buffer = io.BytesIO()
        self.savefig(buffer, format="png", dpi=100)
        return buffer.getvalue()


def figure(title: str, width: float, height: float) -> Plot:
    drawn = Plot(figsize=(width, height), layout=ConstrainedLayoutEngine(w_pad=0.12, h_pad=0.08), facecolor="white")
    FigureCanvasAgg(drawn)
    drawn.suptitle(title, x=0.12 / width, ha="left", **lettering([title], size=12))
    return drawn


def axes(drawn: Figure, *where: Any, grid: str | None = None) -> Axes:
    """A frameless panel with grid lines along `x` or `y`. `where` is as in `Figure.add_subplot`."""
    panel: Axes = drawn.add_subplot(*where, facecolor="white")
    panel.spines[:].set_visible(False)
    panel.tick_params(length=0, labelsize=SIZE, labelcolor=SOFT)
    panel.grid(False)
    if grid:
        getattr(panel, f"{grid}axis").grid(True, color=LINE, linewidth=0.8)
    panel.set_axisbelow(True)
    return panel


def short(name: object, most: int = 32) -> str:
    text = re.sub(r"[\ufffe\uffff]", "", printable(str(name)))
    return text if len(text) <= most else f"{text[: most * 2 // 3]}…{text[1 + most * 2 // 3 - most :]}"


def lettering(texts: Iterable[str] = (), size: float = SIZE, color: str = INK) -> dict[str, Any]:
    """Keywords for drawing these texts as they are: never as mathematics, and in whichever fonts have their letters."""
    missing = {ord(letter) for text in texts if not text.isascii() for letter in text}
    families = [_FONT]
    if missing := missing - _letters(font_manager.findfont(_FONT)):
        for family, path in _installed_fonts().items():
            if found := missing & _letters(path):
                families.append(family)
                if not (missing := missing - found):
                    break
    # Named outright, the font of last resort draws a sign of the letter's script instead of warning.
    families += ["sans-serif", _LAST_RESORT] if missing else ["sans-serif"]
    return {"fontfamily": families, "fontsize": size, "color": color, "parse_math": False, "usetex": False}


@cache
def _installed_fonts() -> dict[str, str]:
    fonts = sorted(font_manager.fontManager.ttflist, key=lambda font: ("Sans" not in font.name, font.name))
    plain = (font for font in fonts if font.style == "normal" and font.weight in (400, "normal"))
    return {font.name: font.fname for font in plain if not font.name.startswith(("Last Resort", "cm"))}


@cache
def _letters(path: str) -> frozenset[int]:
    return frozenset(FT2Font(path).get_charmap())


def name_rows(panel: Axes, names: Sequence[str]) -> None:
    """Names down the left side, the first on top at height 0."""
    write_column(panel, names, np.arange(len(names)), x=0, side="left")
    panel.set(yticks=[], ylim=(len(names) - 0.4, -0.6))


def write_column(
    panel: Axes, names: Sequence[str], heights: Iterable[float], x: float, side: str, colors: Sequence[str] = ()
) -> None:
    """Names on one `side` of `x`, a share of the panel's width. Plain texts draw much faster than tick labels."""
    style, gap = lettering(names), -4 if side == "left" else 4
    place = offset_copy(panel.get_yaxis_transform(), panel.get_figure(root=True), x=gap, units="points")
    for at, (name, y) in enumerate(zip(names, heights, strict=True)):
        own = style | {"color": colors[at]} if colors else style
        panel.text(x, y, name, transform=place, va="center", ha="right" if side == "left" else "left", **own)


def apart(wanted: Floats, gap: float, low: float, high: float) -> Floats:
    """Heights for labels: near the wanted ones and in their order, at least `gap` apart, from `low` to `high`."""
    order, steps = np.argsort(wanted, kind="stable"), gap * np.arange(len(wanted))
    slack = wanted[order] - steps
    pooled = (np.maximum.accumulate(slack) + np.minimum.accumulate(slack[::-1])[::-1]) / 2
    placed = np.empty(len(wanted))
    placed[order] = pooled.clip(low, high - steps.max(initial=0)) + steps
    return placed


def svg_with_text(drawn: Figure) -> bytes:
    """Letters stay letters, so a browser sets them with its own fonts. The same plot gives the same bytes."""
    buffer = io.BytesIO()
    with _svg_settings, matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "reva"}):
        drawn.savefig(buffer, format="svg", metadata=dict.fromkeys(["Date", "Creator", "Format", "Type"]))
    return buffer.getvalue()
