"""The static player, which scores each move as a weighted sum of its features and doesn't search."""
