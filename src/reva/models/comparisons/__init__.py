"""Models of wins and margins."""
