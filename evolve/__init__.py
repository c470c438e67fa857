"""The trainer: it evolves a game's weights by self-play."""
