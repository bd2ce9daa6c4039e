"""Who should judge what next: in rounds with `assign`, or one task at a time with `Judging`."""

from reva.assignment.judging import Judging
from reva.assignment.plan import Plan
from reva.assignment.planning import STRATEGIES, assign
from reva.assignment.task import Task

__all__ = ["STRATEGIES", "Judging", "Plan", "Task", "assign"]
