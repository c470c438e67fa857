"""Loading a game, telling its players and files apart, and reporting its failures."""
