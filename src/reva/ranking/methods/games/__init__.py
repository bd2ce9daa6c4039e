"""Methods made for games and pairwise votes."""
