"""Separate the items' quality from the judges' habits, given a few scores of each.

    score   = leniency[judge] + scale[judge] * quality[item] + noise of size noise[judge]
    quality = level + its own part + the sum of batch[judge] over its judges / sqrt(their number)

`batch` lets the items that one judge was dealt be alike, so that a strong room is not read as lenient judges.
"""

from reva.models.scores.fit import PanelFit, fit_panel

__all__ = ["PanelFit", "fit_panel"]
