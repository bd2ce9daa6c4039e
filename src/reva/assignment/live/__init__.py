"""The parts of `Judging`, which deals one task at a time."""
