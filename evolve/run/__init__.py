"""Whole runs: checking, starting, resuming and sweeping them."""
