"""The player that people and matches meet: it picks the move, decides when to pass, and explains itself."""
