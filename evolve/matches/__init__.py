"""Matches and round robins between finished players."""
