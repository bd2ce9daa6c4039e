"""Who should review what next: in rounds with `assign`, or one review at a time with a `Dealer`."""

from reva.assignment.dealer import Dealer
from reva.assignment.plan import Plan
from reva.assignment.planning import STRATEGIES, assign

__all__ = ["STRATEGIES", "Dealer", "Plan", "assign"]
