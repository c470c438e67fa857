"""Games that external programs play: any script and GTP Go engines, and what they share with chess."""
