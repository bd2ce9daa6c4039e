"""The pages, all for the organiser."""
