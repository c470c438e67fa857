"""Tic-tac-toe, whose exact answers prove the trainer."""
