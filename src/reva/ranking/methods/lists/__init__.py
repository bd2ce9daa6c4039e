"""Methods made for ranked lists."""
