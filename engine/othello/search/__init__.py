"""Looking ahead: alpha-beta in the middle game, and an exact solver at the end."""
