"""Pages. Each view reads a form, calls `reva.web.events` and renders."""
