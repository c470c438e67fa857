"""Learning a chess engine's material and piece-square tables, with no trace from the engine.

The engine's own score of a quiet position stands for all that it knows. Only the change in the tables is fitted.
"""
