"""Lists of entries, of judges, and of pairs of the two."""
