"""Draw thin panels from a population, rank them, and measure the error against the truth."""
