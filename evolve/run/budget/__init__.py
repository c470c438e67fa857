"""Keeping a run within its budget of games or of time."""
