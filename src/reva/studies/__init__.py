"""Distances, comparisons and simulations."""
