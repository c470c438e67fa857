"""Playouts: quick games to the end by an evolved policy, with which the search judges a position."""
