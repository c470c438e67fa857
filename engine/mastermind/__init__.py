"""Mastermind: a codebreaker that looks one guess ahead, and the baselines that it must beat."""
