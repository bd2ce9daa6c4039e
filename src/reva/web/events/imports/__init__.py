"""Imports: a worker reads the file, `plans` says what it would change, and `batches` applies that or undoes it."""
