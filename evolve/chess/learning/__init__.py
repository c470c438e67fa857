"""Learning a chess engine's evaluation from positions, with no trace from the engine and no word on its layout.

The engine's own score of a quiet position stands for all that it knows, and only the change to it is fitted. The
features come from probing: builds with slightly different numbers score the same position.
"""
