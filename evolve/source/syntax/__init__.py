"""As much of each language as it takes to find a number, and to know its type."""
