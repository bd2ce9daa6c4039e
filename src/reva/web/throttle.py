"""The rate limit on links. Only wrong ones count, so a hall behind one address is never locked out."""

from __future__ import annotations

import time

from django.core.cache import cache

WRONG_A_MINUTE = 30


def too_many_wrong(address: str) -> bool:
    """Count one wrong link from `address`."""
    name = f"wrong:{address}"
    now = time.time()
    recent = [at for at in cache.get(name, []) if at > now - 60][-WRONG_A_MINUTE:]
    cache.set(name, [*recent, now], 60)
    return len(recent) >= WRONG_A_MINUTE
