"""Seeds, paired games and their statistics."""
