"""Scores, games and lists, and how frames become them."""
