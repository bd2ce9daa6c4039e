"""Scores, games and lists, built from arrays. Nothing here guesses."""
