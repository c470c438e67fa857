"""Positions and games as text: the contest's format and SGF."""
