"""The board, the rules of Go, and the state of a game."""
