"""Speed against other tools, one module a subject."""
