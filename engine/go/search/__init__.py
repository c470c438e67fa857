"""Monte Carlo tree search with RAVE and progressive bias, whose priors come from the static player's features."""
