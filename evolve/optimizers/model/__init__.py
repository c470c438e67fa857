"""What all the games so far say of each weight: the model from which the default genetic algorithm breeds."""
