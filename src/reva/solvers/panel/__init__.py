"""Separate the items' quality from the judges' habits, given a few scores of each.

    score   = leniency[judge] + scale[judge] * quality[item] + noise of size noise[judge]
    quality = expected level + the item's own part + the average of batch[judge] over its judges

`batch` lets the items that one judge was dealt be alike, so that a strong room is not read as lenient judges.
"""

from reva.solvers.panel.fit import PanelFit, fit_panel

__all__ = ["PanelFit", "fit_panel"]
