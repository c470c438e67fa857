"""Weights in an engine's own source: finding them, rewriting them, and building a copy for each player."""
