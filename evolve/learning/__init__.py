"""Learning from positions, which a child does before it plays and keeps: a memetic, or Lamarckian, algorithm."""
