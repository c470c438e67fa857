"""Running external programs, with deadlines, so that none outlives its caller."""
