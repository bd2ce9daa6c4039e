"""Canvas's gradebook, as a class list."""

from __future__ import annotations

from reva.reading.table import Table

_NOBODY = ["", "Points Possible", "Student, Test", "Test Student"]


def students(table: Table) -> Table:
    """Without the rows that describe the assignments, and the account with which a teacher previews the course."""
    if not {"Student", "ID", "SIS Login ID"} <= set(table.columns):
        return table
    names = table.text("Student").fill_null("")
    return table.without(names.is_in(_NOBODY).to_numpy(), "of no student")
