"""Games between any two contestants, outside programs included, played move by move."""
