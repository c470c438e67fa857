"""Reading and checking jobs."""
