"""Why a review was dealt, in a few words."""

from __future__ import annotations

from reva.core.wording import counted, percent

EVEN = "spread evenly"
LINK = "links judges who share no item"
LINK_ITEMS = "links items that have not met"
UNSCORED = "no score yet"


def floor_reason(floor: int, exact: bool = False) -> str:
    return f"{'to reach' if exact else 'to reach the minimum of'} {counted(floor, 'review')}"


def chance_reason(chance: float, track: str | None) -> str:
    return f"{percent(chance)} to make the cut{in_track(track)}"


def range_reason(low: int, high: int, track: str | None) -> str:
    return (f"could rank {low} to {high}" if low < high else f"likely to rank {low}") + in_track(track)


def in_track(track: str | None) -> str:
    return f" in {track}" if track else ""
