"""Othello: its strength against outside players, its speed, and what each part of its training adds."""
