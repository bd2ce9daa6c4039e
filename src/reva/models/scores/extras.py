"""The parts of the model that can be turned off."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Extras:
    screening: bool = True
    """Set wild scores aside, and bring a judge who used another scale onto the panel's."""
    leniency: bool = True
    habits: bool = True
    """Each judge's own scale and noise."""
    batches: bool = True
    priors: bool = True
    """On the variances. Without them the estimates are those of restricted maximum likelihood."""


TEXTBOOK = Extras(screening=False, habits=False, batches=False, priors=False)
"""score ~ 1 + (1 | item) + (1 | judge), as lme4 writes it."""
