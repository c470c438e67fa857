"""Othello: bitboard rules, an evaluation by pattern tables, and an alpha-beta bot."""
