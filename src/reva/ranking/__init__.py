"""Running a method, and its result."""
