"""Decisions on an event or an analysis: the rules, the draw, the record and the entrants' feedback."""
