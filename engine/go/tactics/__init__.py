"""What is true of a position, whatever the weights: liberties, ladders, life, groups, influence and patterns."""
