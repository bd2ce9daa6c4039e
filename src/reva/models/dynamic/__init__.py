"""Strength as a process in time: a filter that learns its own settings, and a smoother for the history."""
