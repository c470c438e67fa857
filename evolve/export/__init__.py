"""`evolve export`: a champion in the form that its user needs."""
