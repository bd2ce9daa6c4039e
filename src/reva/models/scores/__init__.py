"""Separate the items' quality from the judges' habits, given a few scores of each.

    score   = leniency[judge] + scale[judge] * quality[item] + noise of size noise[judge]
    quality = level + its own part + the sum of batch[judge] over its judges / sqrt(their number)

`batch` lets the items that one judge was dealt be alike, so that a strong room is not read as lenient judges.
docs/models/calibrated.md has the priors and the objective, and docs/measurements/scores.md what each constant gains.
"""

from reva.models.scores.extras import TEXTBOOK, Extras
from reva.models.scores.fit import PanelFit, fit_panel
from reva.models.scores.repeats import fit_repeats

__all__ = ["TEXTBOOK", "Extras", "PanelFit", "fit_panel", "fit_repeats"]
