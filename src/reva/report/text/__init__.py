"""Results as text for a terminal: a module a class of result, each with `text(result, most_rows=...)`."""
