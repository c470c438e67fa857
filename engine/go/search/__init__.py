"""Monte Carlo tree search with RAVE, over the static player's scores and an evolved playout policy."""
